//! Pages: everything that animates 4,096 consecutive entity ids.
//!
//! Delays, overwriting, completion and events all concern one entity at a time, so a page runs
//! them by itself, and pages run in parallel.

mod control;
mod life;
mod packed;
mod records;
mod run;
mod saved;
mod schedule;
mod step;

use std::num::NonZeroU32;

use educe::Educe;
use hecs::Entity;
pub(crate) use packed::Launch;
use records::{Body, Records};
pub(crate) use run::{Phase, Run, Status};
pub(crate) use saved::SavedTween;
pub(crate) use step::{Buffers, StepPlan};
use tempora_core::{Clocks, Time};

use crate::alarms::Alarms;
use crate::columns::{self, CHUNK};
use crate::event::{Output, TweenEvent, TweenEventKind, TweenId};
use crate::field::{Access, AnyField, Cells, Mask};
use crate::lanes::{PageLanes, Tracks};
use crate::timeline::LocalPlayers;

/// The number of entity ids in a page. One page's lanes and components fit in a core's L2 cache.
pub(crate) const PAGE_SIZE: u32 = 4096;

#[inline]
pub(crate) fn page_of(entity: Entity) -> u32 {
    entity.id() / PAGE_SIZE
}

#[inline]
pub(crate) fn cell_of(entity: Entity) -> u16 {
    (entity.id() % PAGE_SIZE) as u16
}

/// A page's bookkeeping, which lives outside the world. Its lanes live inside.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Page {
    index: u32,
    /// For each cell, the generation of the entity that its tweens and timeline are aimed at.
    generations: Vec<NonZeroU32>,
    records: Records,
    /// How many tweens are not packed.
    runs: usize,
    spare_runs: SpareRuns,
    alarms: Alarms,
    /// The slots of the tweens that scalar code evaluates at every step.
    every_step: Vec<u32>,
    pub(crate) players: LocalPlayers,
}

/// Allocations to reuse. They are not state, so a copy of a page has none.
#[derive(Debug, Default)]
#[expect(clippy::vec_box, reason = "the boxes are what is being saved")]
struct SpareRuns(Vec<Box<Run>>);

impl Clone for SpareRuns {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}

impl Page {
    pub(crate) fn new(index: u32) -> Self {
        Self { index, ..Self::default() }
    }

    #[inline]
    pub(crate) fn contains(&self, id: TweenId) -> bool {
        self.records.find(id.slot, id.serial).is_some()
    }

    /// The tween `id`, if it lives and is not packed.
    pub(crate) fn run(&self, id: TweenId) -> Option<&Run> {
        match &self.records.find(id.slot, id.serial)?.body {
            Body::Full { run, .. } => Some(run),
            _ => None,
        }
    }

    /// Every tween, with its target.
    pub(crate) fn tweens(&self) -> impl Iterator<Item = (TweenId, Entity)> {
        (0..self.records.extent())
            .filter_map(|slot| Some((self.id(slot), self.entity(self.records[slot].body.cell()?))))
    }

    /// The tweens whose target has the id of `entity`.
    pub(crate) fn tweens_at(&self, entity: Entity) -> impl Iterator<Item = TweenId> {
        self.records.ring(cell_of(entity)).map(|slot| self.id(slot))
    }

    /// The target of `id`, if that lives.
    pub(crate) fn target(&self, id: TweenId) -> Option<Entity> {
        Some(self.entity(self.records.find(id.slot, id.serial)?.body.cell()?))
    }

    /// Whether the cell of `entity` is aimed at it, and not at an earlier holder of its id.
    #[inline]
    pub(crate) fn knows(&self, entity: Entity) -> bool {
        self.cells().entity(cell_of(entity)) == Some(entity)
    }

    /// Aims the cell of `entity` at it. Nothing may be left in that cell.
    #[inline]
    pub(crate) fn adopt(&mut self, entity: Entity) {
        let cell = usize::from(cell_of(entity));
        if self.generations.len() <= cell {
            self.generations.resize((cell + 1).next_multiple_of(CHUNK), NonZeroU32::MAX);
        }
        self.generations[cell] = columns::generation(entity);
    }

    /// Whether nothing at all is in the cell of `entity`, whoever it is aimed at.
    #[inline]
    pub(crate) fn has_nothing_at(&self, entity: Entity) -> bool {
        self.tweens_at(entity).next().is_none() && self.players.slot_at(entity).is_none()
    }

    /// The slots of the tweens on `cell` that own any of the `scalars` of `field`.
    #[inline]
    fn rivals(
        &self,
        tracks: &Tracks,
        cell: u16,
        field: AnyField,
        scalars: Mask,
    ) -> impl Iterator<Item = u32> {
        let clashes =
            move |theirs: AnyField, owned: Mask| theirs.overlap(field, scalars) & owned != 0;
        let owners =
            self.records.ring(cell).map_while(move |slot| match &self.records[slot].body {
                Body::Packed(packed) => {
                    Some(clashes(tracks[packed.track].field(), Mask::MAX).then_some(slot))
                }
                Body::Full { run, .. } if run.owns_scalars() => Some(
                    run.strands
                        .iter()
                        .any(|strand| clashes(strand.part.field, strand.owned))
                        .then_some(slot),
                ),
                Body::Open { .. } => Some(None),
                Body::Full { .. } | Body::Free => None,
            });
        owners.flatten()
    }

    /// The handle of the next tween to be added.
    #[inline]
    fn next_id(&self, serial: u64) -> TweenId {
        TweenId { serial, page: self.index, slot: self.records.next_slot() }
    }

    #[inline]
    fn cells(&self) -> Cells<'_> {
        Cells { first_id: self.index * PAGE_SIZE, generations: &self.generations }
    }

    #[inline]
    fn entity(&self, cell: u16) -> Entity {
        self.cells().entity(cell).expect("a cell is adopted before anything is put in it")
    }

    #[inline]
    fn id(&self, slot: u32) -> TweenId {
        TweenId { serial: self.records[slot].serial, page: self.index, slot }
    }
}

/// A page, with everything that changing it takes.
pub(crate) struct PageMut<'a> {
    pub(crate) page: &'a mut Page,
    pub(crate) lanes: &'a mut PageLanes,
    pub(crate) access: Access<'a>,
    pub(crate) clocks: &'a Clocks,
    pub(crate) output: &'a mut Output,
    /// Within a step, components lag behind the clocks. Between steps they are up to date.
    pub(crate) in_step: bool,
}

impl PageMut<'_> {
    #[inline]
    fn raise(&mut self, time: Time, tween: TweenId, target: Entity, kind: TweenEventKind) {
        self.output.tween_events.push(TweenEvent { time, tween, target, kind });
    }

    /// The host time of the latest moment at which the host could have changed the world.
    fn host_turn(&self) -> Time {
        self.clocks.host_now() - if self.in_step { self.clocks.host_dt() } else { Time::ZERO }
    }
}
