//! The handle table of one page, with a list of the tweens on each entity.

use educe::Educe;

use super::packed::Packed;
use super::run::{Run, Wake};
use crate::field::AnyField;
use crate::prefetch::prefetch_whole;

const NONE: u32 = u32::MAX;

#[derive(Debug, Educe)]
#[educe(Clone)]
pub(super) enum Body {
    Free,
    Packed(Packed),
    Full {
        cell: u16,
        run: Box<Run>,
        /// Whether it is going unevaluated, so that only a sweep would notice a lost target.
        rests: bool,
        /// Its field among [`Records::field`], if it has just one. A sweep then need not load the run.
        sole_field: Option<u8>,
    },
    /// Its run is out being changed.
    Open {
        cell: u16,
    },
}

const _: () = assert!(size_of::<Record>() <= 48, "a plain tween's memory is mostly its record");

impl Body {
    #[inline]
    pub(super) fn cell(&self) -> Option<u16> {
        match *self {
            Self::Free => None,
            Self::Packed(Packed { cell, .. }) | Self::Full { cell, .. } | Self::Open { cell } => {
                Some(cell)
            }
        }
    }
}

#[derive(Debug, Educe)]
#[educe(Clone)]
pub(super) struct Record {
    pub(super) serial: u64,
    pub(super) body: Body,
    previous: u32,
    /// The next tween on the entity, or the next free slot.
    next: u32,
}

/// Each entity's tweens form a ring, with those that own scalars first. A beginning tween then
/// finds its rivals without passing any of the thousands that may be waiting.
#[derive(Debug, Educe)]
#[educe(Clone)]
pub(super) struct Records {
    slots: Vec<Record>,
    first_free: u32,
    /// For each cell, the first slot of its ring.
    rings: Vec<u32>,
    fields: Vec<AnyField>,
}

impl Default for Records {
    fn default() -> Self {
        Self { slots: Vec::new(), first_free: NONE, rings: Vec::new(), fields: Vec::new() }
    }
}

impl Records {
    /// The body that holds `run`.
    pub(super) fn full_body(&mut self, cell: u16, run: Box<Run>) -> Body {
        let rests = matches!(run.wake, Wake::Never | Wake::Alarm(_));
        let sole_field = match run.strands.as_slice() {
            [only] if rests => self.field_number(only.part.field),
            _ => None,
        };
        Body::Full { cell, run, rests, sole_field }
    }

    fn field_number(&mut self, field: AnyField) -> Option<u8> {
        let index =
            self.fields.iter().position(|&known| known == field).unwrap_or(self.fields.len());
        let number = index.try_into().ok()?;
        self.fields.extend((index == self.fields.len()).then_some(field));
        Some(number)
    }

    #[inline]
    pub(super) fn field(&self, number: u8) -> AnyField {
        self.fields[usize::from(number)]
    }

    /// One more than the highest slot.
    #[inline]
    pub(super) fn extent(&self) -> u32 {
        self.slots.len() as u32
    }

    /// The slot that [`insert`](Self::insert) will use.
    #[inline]
    pub(super) fn next_slot(&self) -> u32 {
        if self.first_free == NONE { self.extent() } else { self.first_free }
    }

    #[inline]
    pub(super) fn prefetch(&self, slot: u32) {
        prefetch_whole(&self[slot]);
    }

    /// The record in `slot`, if it still holds the tween with this serial.
    #[inline]
    pub(super) fn find(&self, slot: u32, serial: u64) -> Option<&Record> {
        self.slots
            .get(slot as usize)
            .filter(|record| record.serial == serial && record.body.cell().is_some())
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, serial: u64, cell: u16, body: Body, owns_scalars: bool) {
        let slot = self.next_slot();
        let record = Record { serial, body, previous: slot, next: slot };
        match self.slots.get_mut(slot as usize) {
            Some(free) => self.first_free = std::mem::replace(free, record).next,
            None => self.slots.push(record),
        }
        if self.rings.len() <= usize::from(cell) {
            self.rings.resize(usize::from(cell) + 1, NONE);
        }
        self.link(slot, cell, owns_scalars);
    }

    #[inline]
    pub(super) fn remove(&mut self, slot: u32, cell: u16) {
        self.unlink(slot, cell);
        self[slot].body = Body::Free;
        self[slot].next = std::mem::replace(&mut self.first_free, slot);
    }

    /// Moves a tween to the part of its ring where it now belongs.
    pub(super) fn relink(&mut self, slot: u32, cell: u16, owns_scalars: bool) {
        self.unlink(slot, cell);
        self.link(slot, cell, owns_scalars);
    }

    /// The slots of the tweens on `cell`.
    #[inline]
    pub(super) fn ring(&self, cell: u16) -> impl Iterator<Item = u32> {
        let first = self.rings.get(usize::from(cell)).copied().filter(|&first| first != NONE);
        std::iter::successors(first, move |&slot| {
            Some(self[slot].next).filter(|&next| Some(next) != first)
        })
    }

    #[inline]
    fn link(&mut self, slot: u32, cell: u16, in_front: bool) {
        let first = self.rings[usize::from(cell)];
        let (previous, next) =
            if first == NONE { (slot, slot) } else { (self[first].previous, first) };
        (self[slot].previous, self[slot].next) = (previous, next);
        self[previous].next = slot;
        self[next].previous = slot;
        if in_front || first == NONE {
            self.rings[usize::from(cell)] = slot;
        }
    }

    #[inline]
    fn unlink(&mut self, slot: u32, cell: u16) {
        let Record { previous, next, .. } = self[slot];
        self[previous].next = next;
        self[next].previous = previous;
        let first = &mut self.rings[usize::from(cell)];
        if *first == slot {
            *first = if next == slot { NONE } else { next };
        }
    }
}

impl std::ops::Index<u32> for Records {
    type Output = Record;

    #[inline]
    fn index(&self, slot: u32) -> &Record {
        &self.slots[slot as usize]
    }
}

impl std::ops::IndexMut<u32> for Records {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut Record {
        &mut self.slots[slot as usize]
    }
}
