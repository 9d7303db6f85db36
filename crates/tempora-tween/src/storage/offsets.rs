//! The offsets of one page: shakes, punches and additive tweens.
//!
//! An entity's offsets are applied from the oldest to the newest, and removed in the opposite order.
//! A running one gets its value from a lane. Any other keeps the value that it was last given.

use hecs::Entity;
use smallvec::SmallVec;

use super::{LaneAddress, PageMut, Pass, Track, TrackKey, local_id_of, stands};
use crate::field::{FieldId, Offset, PAGE_SIZE, PageValues, Selection};
use crate::slab::Slab;

#[derive(Debug, Default)]
pub(crate) struct Offsets {
    pub(crate) records: Slab<Offset>,
    /// Every field that has had one since there were none.
    fields: Vec<FieldId>,
    /// Whether those that matter to the work in hand have been taken off their fields.
    are_off: bool,
}

impl Offsets {
    pub(super) fn copy_from(&mut self, source: &Self) {
        self.records.copy_from(&source.records);
        self.fields.clone_from(&source.fields);
        self.are_off = source.are_off;
    }

    #[inline]
    pub(crate) fn are_off(&self) -> bool {
        self.are_off
    }

    /// The offset with the entity and owner of `like`, which is added if there is none.
    #[inline]
    pub(crate) fn entry(&mut self, like: Offset) -> &mut Offset {
        let slot = self.slot_for(like);
        &mut self.records[slot]
    }

    /// The place for the lane of the offset that [`entry`](Self::entry) finds.
    #[inline]
    pub(crate) fn lane_for(&mut self, like: Offset) -> LaneAddress {
        let (slot, Offset { field, kind, group, .. }) = (self.slot_for(like) as usize, like);
        let pass = Pass::Offsets((slot / PAGE_SIZE) as u32);
        let track = TrackKey { pass, field, scalars: kind.full(), group };
        LaneAddress { track, id: (slot % PAGE_SIZE) as u16 }
    }

    /// Ends an offset, which must be off its field and have no lane.
    pub(crate) fn withdraw(&mut self, like: Offset) {
        if let Some(slot) = self.find(&like) {
            self.records.remove(slot, local_id_of(like.entity));
        }
        if self.records.len() == 0 {
            self.fields.clear();
        }
    }

    /// Gives the offsets of `track`, which is for a `range` of slots, the `values` of their lanes.
    pub(crate) fn take_values(&mut self, range: u32, track: &Track, values: &PageValues) {
        let slots = track.ids().map(|id| range as usize * PAGE_SIZE + id);
        self.records
            .change_many(slots, |slot, offset| offset.value.offset = values.get(offset.kind, slot));
    }

    #[inline]
    fn slot_for(&mut self, like: Offset) -> u32 {
        self.find(&like).unwrap_or_else(|| {
            if !self.fields.contains(&like.field) {
                self.fields.push(like.field);
            }
            self.records.insert_sorted(local_id_of(like.entity), like, Offset::age)
        })
    }

    #[inline]
    fn find(&self, like: &Offset) -> Option<u32> {
        let mut ring = self.records.ring_backwards(local_id_of(like.entity));
        ring.find(|&slot| self.records[slot].age() == like.age())
    }

    /// The local id of `slot`, if that holds the first of several offsets on one entity.
    fn crowd_at(&self, slot: u32) -> Option<u16> {
        let local_id = local_id_of(self.records.get(slot)?.entity);
        let is_first = self.records.first(local_id) == Some(slot);
        (is_first && self.records.neighbours(slot).1 != slot).then_some(local_id)
    }
}

impl PageMut<'_> {
    /// Runs `work` with the offsets of one entity off its fields.
    #[inline]
    pub(crate) fn on_base<R>(&mut self, local_id: u16, work: impl FnOnce(&mut Self) -> R) -> R {
        let were_on = !std::mem::replace(&mut self.page.offsets.are_off, true);
        if were_on && self.page.offsets.records.first(local_id).is_some() {
            self.remove_ring(local_id);
        }
        let result = work(self);
        self.page.offsets.are_off = !were_on;
        if were_on && self.page.offsets.records.first(local_id).is_some() {
            self.apply_ring(local_id, &mut |_| ());
        }
        result
    }

    /// Takes every offset of the page off its field.
    pub(crate) fn remove_offsets(&mut self) {
        let Offsets { records, fields, are_off } = &mut self.page.offsets;
        *are_off = true;
        let mut remove = |&field: &FieldId| {
            let accessor = self.fields[field].accessor();
            accessor.remove_offsets(&mut self.access, records, Selection::Loners(field))
        };
        let loners = fields.iter().map(&mut remove).sum();
        self.for_each_crowd(loners, Self::remove_ring);
    }

    /// Puts every offset of the page on again. `missed` gains the local ids that have lost a component.
    pub(crate) fn apply_offsets(&mut self, missed: &mut Vec<u16>) {
        let Offsets { records, fields, are_off } = &mut self.page.offsets;
        *are_off = false;
        let is_paused = |group| stands(self.clocks, self.missed_a_step, group);
        let miss = &mut |entity| missed.push(local_id_of(entity));
        let mut apply = |&field: &FieldId| {
            let accessor = self.fields[field].accessor();
            accessor.apply_offsets(
                &mut self.access,
                records,
                Selection::Loners(field),
                &is_paused,
                miss,
            )
        };
        let loners = fields.iter().map(&mut apply).sum();
        self.for_each_crowd(loners, |page, local_id| page.apply_ring(local_id, miss));
    }

    /// Calls `work` for each entity with several offsets, given how many offsets are alone.
    fn for_each_crowd(&mut self, loners: usize, mut work: impl FnMut(&mut Self, u16)) {
        if loners < self.page.offsets.records.len() {
            for slot in 0..self.page.offsets.records.extent() {
                if let Some(local_id) = self.page.offsets.crowd_at(slot) {
                    work(self, local_id);
                }
            }
        }
    }

    fn remove_ring(&mut self, local_id: u16) {
        let records = &mut self.page.offsets.records;
        for slot in SmallVec::<[u32; 16]>::from_iter(records.ring_backwards(local_id)) {
            let accessor = self.fields[records[slot].field].accessor();
            accessor.remove_offsets(&mut self.access, records, Selection::Slot(slot));
        }
    }

    fn apply_ring(&mut self, local_id: u16, miss: &mut dyn FnMut(Entity)) {
        let in_step = self.in_step();
        let is_paused = |group| in_step && stands(self.clocks, self.missed_a_step, group);
        let records = &mut self.page.offsets.records;
        for slot in SmallVec::<[u32; 16]>::from_iter(records.ring(local_id)) {
            let accessor = self.fields[records[slot].field].accessor();
            accessor.apply_offsets(
                &mut self.access,
                records,
                Selection::Slot(slot),
                &is_paused,
                miss,
            );
        }
    }
}
