//! The offsets of one page: shakes, punches and additive tweens.
//!
//! An entity's offsets are applied from the oldest to the newest, and removed in the opposite order.
//! A running one gets its value from a lane. Any other keeps the value that it was last given.

use std::collections::BTreeMap;

use hecs::Entity;
use smallvec::SmallVec;

use super::{LaneAddress, PageMut, Pass, Track, TrackKey, local_id_of, stands};
use crate::field::{FieldId, Offset, PAGE_SIZE, PageValues, Selection};
use crate::slab::Slab;

/// Up to this many offsets of one entity are found by walking its ring.
const FEW: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Offsets {
    pub(crate) records: Slab<Offset>,
    /// By local id and age, the slot of each that is not among the [`FEW`] oldest on its entity.
    index: BTreeMap<(u16, (u64, u32)), u32>,
    /// Every field that has had one since there were none.
    fields: Vec<FieldId>,
    /// Whether those that matter to the work in hand have been taken off their fields.
    are_off: bool,
}

impl Offsets {
    pub(super) fn copy_from(&mut self, source: &Self) {
        self.records.copy_from(&source.records);
        self.index.clone_from(&source.index);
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
            self.index.remove(&(local_id_of(like.entity), like.age()));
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
            let local_id = local_id_of(like.entity);
            let slot = self.records.insert_sorted(local_id, like, Offset::age);
            // If it is not the newest, it may have pushed another out of the oldest few.
            if let Some(pushed) = self.records.ring(local_id).nth(FEW) {
                let key = |slot: u32| ((local_id, self.records[slot].age()), slot);
                self.index.extend([key(slot), key(pushed)]);
            }
            slot
        })
    }

    #[inline]
    fn find(&self, like: &Offset) -> Option<u32> {
        let local_id = local_id_of(like.entity);
        let mut oldest = self.records.ring(local_id).take(FEW);
        let found = oldest.find(|&slot| self.records[slot].age() == like.age());
        found.or_else(|| self.index.get(&(local_id, like.age())).copied())
    }

    /// The slots of an entity's offsets from the `serial` on, newest first.
    fn since(&self, local_id: u16, serial: u64) -> SmallVec<[u32; 16]> {
        let ring = self.records.ring_backwards(local_id);
        ring.take_while(|&slot| self.records[slot].serial >= serial).collect()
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
        self.beneath(local_id, 0, work)
    }

    /// [`on_base`](Self::on_base), for `work` on a tween, whose `serial` is given if it is additive.
    ///
    /// Where an entity has many offsets the older ones stay on, or each call would cost them all.
    #[inline]
    pub(crate) fn on_older_offsets<R>(
        &mut self,
        local_id: u16,
        serial: Option<u64>,
        work: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let is_crowded = |_: &u64| self.page.offsets.records.ring(local_id).nth(FEW).is_some();
        self.beneath(local_id, serial.filter(is_crowded).unwrap_or(0), work)
    }

    /// Runs `work` with the offsets of one entity off its fields, from the `serial` on.
    #[inline]
    fn beneath<R>(&mut self, local_id: u16, serial: u64, work: impl FnOnce(&mut Self) -> R) -> R {
        let were_on = !std::mem::replace(&mut self.page.offsets.are_off, true);
        if were_on && self.page.offsets.records.first(local_id).is_some() {
            self.remove_ring(local_id, serial);
        }
        let result = work(self);
        self.page.offsets.are_off = !were_on;
        if were_on && self.page.offsets.records.first(local_id).is_some() {
            self.apply_ring(local_id, serial, &mut |_| ());
        }
        result
    }

    /// Takes every offset of the page off its field.
    pub(crate) fn remove_offsets(&mut self) {
        let Offsets { records, fields, are_off, .. } = &mut self.page.offsets;
        *are_off = true;
        let mut remove = |&field: &FieldId| {
            let accessor = self.fields[field].accessor();
            accessor.remove_offsets(&mut self.access, records, Selection::Loners(field))
        };
        let loners = fields.iter().map(&mut remove).sum();
        self.for_each_crowd(loners, |page, local_id| page.remove_ring(local_id, 0));
    }

    /// Puts every offset of the page on again. `missed` gains the local ids that have lost a component.
    pub(crate) fn apply_offsets(&mut self, missed: &mut Vec<u16>) {
        let Offsets { records, fields, are_off, .. } = &mut self.page.offsets;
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
        self.for_each_crowd(loners, |page, local_id| page.apply_ring(local_id, 0, miss));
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

    fn remove_ring(&mut self, local_id: u16, serial: u64) {
        for slot in self.page.offsets.since(local_id, serial) {
            let records = &mut self.page.offsets.records;
            let accessor = self.fields[records[slot].field].accessor();
            accessor.remove_offsets(&mut self.access, records, Selection::Slot(slot));
        }
    }

    fn apply_ring(&mut self, local_id: u16, serial: u64, miss: &mut dyn FnMut(Entity)) {
        let in_step = self.in_step();
        let is_paused = |group| in_step && stands(self.clocks, self.missed_a_step, group);
        for slot in self.page.offsets.since(local_id, serial).into_iter().rev() {
            let records = &mut self.page.offsets.records;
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
