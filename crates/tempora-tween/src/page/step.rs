//! One step of one page.

use tempora_core::{Simd, Time};

use super::packed::Turning;
use super::records::{Body, Records};
use super::run::{Phase, Wake};
use super::{PAGE_SIZE, Page, PageMut};
use crate::event::TweenId;
use crate::field::Access;
use crate::lanes::{PageLanes, WriteBuffers};
use crate::timeline::{LocalPlayers, Stage};

/// Every tween that is not being evaluated has its target checked once in this many steps.
const SWEEP_STEPS: u32 = 64;

// Rough costs, which decide only whether a step is worth sharing between threads.
const NANOS_PER_LANE: usize = 3;
const NANOS_PER_SCALAR_TWEEN: usize = 60;
const NANOS_PER_TIMELINE: usize = 8;

/// What every page needs to know about a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepPlan {
    pub(crate) simd: Simd,
    /// The step was too long for lanes to tell which of them have ended.
    pub(crate) wake_all: bool,
    /// How many steps came before.
    pub(crate) number: u64,
}

/// Working space, one for each thread.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    slots: Vec<u32>,
    lost: Vec<u32>,
    write: WriteBuffers,
}

impl Page {
    #[inline]
    pub(crate) fn estimated_nanos(&self, lanes: &PageLanes) -> usize {
        lanes.len() * NANOS_PER_LANE
            + self.every_step.len() * NANOS_PER_SCALAR_TWEEN
            + self.players.len() * NANOS_PER_TIMELINE
    }

    fn alarm_applies(records: &Records, time: Time, id: TweenId) -> bool {
        let body = records.find(id.slot, id.serial).map(|record| &record.body);
        matches!(body, Some(Body::Full { run, .. }) if run.wake == Wake::Alarm(time))
    }
}

impl PageMut<'_> {
    /// Brings every tween and timeline of the page up to the clocks.
    pub(crate) fn step(&mut self, plan: StepPlan, buffers: &mut Buffers) {
        if self.page.runs > 0 {
            self.ring_alarms(self.clocks.host_now());
            self.sweep(plan.number, &mut buffers.slots);
        }
        let Page { alarms, records, .. } = &mut *self.page;
        alarms.prune(|time, id| Page::alarm_applies(records, time, id));

        // From here on no tween begins, so each owns its scalars alone and order does not matter.
        buffers.slots.clone_from(&self.page.every_step);
        self.lanes.tweens.collect_due(self.clocks, plan.simd, plan.wake_all, &mut buffers.slots);
        buffers.slots.iter().for_each(|&slot| self.page.records.prefetch(slot));
        buffers.slots.retain(|&slot| self.wake(slot, plan));
        if let Access::Shard(shard) = &mut self.access {
            let lost = |slot| buffers.lost.push(slot);
            self.lanes.tweens.write(
                self.clocks,
                plan.simd,
                shard,
                self.page.cells(),
                &mut buffers.write,
                lost,
            );
        }
        for slot in buffers.lost.drain(..) {
            self.edit(slot, Self::lose_target);
        }
        buffers.slots.drain(..).for_each(|slot| self.report_turn(slot));

        if self.page.players.len() > 0 {
            let (players, mut stage) = self.timelines();
            players.step(&mut stage, &mut buffers.slots);
            if let Access::Shard(shard) = &mut self.access {
                // A timeline skips dead targets.
                self.lanes.timelines.write(
                    self.clocks,
                    plan.simd,
                    shard,
                    self.page.cells(),
                    &mut buffers.write,
                    drop,
                );
            }
        }
    }

    /// The page's timelines, and the stage that they play on.
    pub(crate) fn timelines(&mut self) -> (&mut LocalPlayers, Stage<'_>) {
        let stage = Stage {
            access: self.access.reborrow(),
            clocks: self.clocks,
            output: self.output,
            lanes: Some(&mut self.lanes.timelines),
        };
        (&mut self.page.players, stage)
    }

    /// Ends the delays that run out by the host time `until`, in order of time.
    pub(crate) fn ring_alarms(&mut self, until: Time) {
        while let Some((at, id)) = self.page.alarms.take_due(self.clocks, until) {
            if Page::alarm_applies(&self.page.records, at.time, id) {
                self.edit(id.slot, |page, run| {
                    run.wake = Wake::Never;
                    if run.phase == Phase::Waiting {
                        page.begin(run, at);
                    }
                });
            }
        }
    }

    /// Returns whether the tween has a turn to report once lanes have been written.
    #[inline]
    fn wake(&mut self, slot: u32, plan: StepPlan) -> bool {
        match if plan.wake_all { Turning::NotSimple } else { self.turn_packed(slot) } {
            Turning::NotYet => false,
            Turning::Turned => true,
            Turning::NotSimple => {
                self.wake_run(slot);
                false
            }
        }
    }

    #[inline(never)]
    fn wake_run(&mut self, slot: u32) {
        self.edit(slot, |page, run| {
            page.advance(run, page.clocks.now(run.group));
            if run.phase == Phase::Running {
                page.report_update(run, page.clocks.host_now());
            }
        });
    }

    /// Checks the targets of a share of the tweens that nothing else will look at.
    ///
    /// The share goes by entity, not by slot, so that a loaded game notices a loss at the same step.
    /// Neighbours go together, so that the sweep streams through memory.
    fn sweep(&mut self, step: u64, slots: &mut Vec<u32>) {
        const CELLS: u16 = (PAGE_SIZE / SWEEP_STEPS) as u16;
        let (first, page) = ((step % u64::from(SWEEP_STEPS)) as u16 * CELLS, &*self.page);
        for cell in first..first + CELLS {
            slots.extend(page.records.ring(cell).filter(|&slot| {
                match page.records[slot].body {
                    Body::Full { rests: true, sole_field, .. } => !sole_field
                        .map(|number| page.records.field(number))
                        .is_some_and(|field| field.exists(&mut self.access, page.entity(cell))),
                    _ => false,
                }
            }));
        }
        slots.drain(..).for_each(|slot| self.check_target(slot));
    }
}
