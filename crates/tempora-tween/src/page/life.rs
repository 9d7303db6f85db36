//! The life of a tween: starting, taking over, advancing and ending.

use hecs::Entity;
use smallvec::SmallVec;
use tempora_core::Time;

use super::records::Body;
use super::run::{Phase, Run};
use super::{Launch, PageMut, cell_of};
use crate::event::{CancelReason, ChainNews, Moment, TweenEventKind, TweenId, repeats};
use crate::field::AnyField;
use crate::layers::OffsetChange;
use crate::motion::Motion;
use crate::tween::{Spec, Timing};

impl PageMut<'_> {
    pub(crate) fn start(&mut self, launch: Launch<'_>) -> TweenId {
        self.start_packed(launch).unwrap_or_else(|| {
            let Launch { serial, target, spec, timing, .. } = launch;
            let id = self.create(serial, target, spec, timing);
            self.edit(id.slot, |page, run| page.launch(run, spec.beginning(page.clocks)));
            id
        })
    }

    /// Adds a checked tween without starting it.
    pub(crate) fn create(
        &mut self,
        serial: u64,
        target: Entity,
        spec: &Spec,
        timing: &Timing,
    ) -> TweenId {
        let id = self.page.next_id(serial);
        self.add(Run::new(id, target, spec, *timing));
        id
    }

    /// Starts `run` afresh at `at`: it waits out its delay, then reads its start values.
    pub(crate) fn launch(&mut self, run: &mut Run, at: Moment) {
        self.withdraw_offsets(run);
        let time = at.on(self.clocks, run.group);
        run.playhead.set_backwards(time, false);
        run.playhead.set_paused(time, false);
        run.playhead.seek(time, run.offset - run.delay);
        (run.phase, run.has_read, run.posed) = (Phase::Waiting, false, Time::ZERO);

        let begin = run.playhead.reaches(run.offset);
        let horizon = if self.in_step { time } else { self.clocks.now(run.group) };
        if begin == time && time <= horizon {
            // On a standing clock, a time to come is now.
            let host = at.host.min(self.clocks.host_now());
            self.begin(run, Moment { host, group: run.group, time });
        } else if begin <= horizon {
            self.begin(run, Moment::within_step(self.clocks, run.group, begin));
        }
    }

    /// Ends the delay of `run`, whose playhead is at its offset at `at`.
    pub(super) fn begin(&mut self, run: &mut Run, at: Moment) {
        if !self.claim(run, at) {
            return;
        }
        run.play = run.cycles.locate(std::mem::take(&mut run.offset)).play;
        self.raise(at.host, run.id, run.target, TweenEventKind::Started);
        let shown = if self.in_step { at.time } else { self.clocks.now(run.group) };
        let position = run.position(shown);
        // Its own clock may be standing, and then could not tell when in the step this was.
        if self.pose(run, position) && self.in_step && position == run.destination() {
            self.complete(run, at);
        }
    }

    /// Makes `run` the running owner of its scalars, or cancels it if its target is gone.
    pub(super) fn claim(&mut self, run: &mut Run, at: Moment) -> bool {
        if !run.has_target(&mut self.access) {
            self.lose_target(run);
            return false;
        }
        if !run.shape.additive {
            for index in 0..run.strands.len() {
                self.take_over(run, index, at);
            }
        }
        (run.phase, run.has_read) = (Phase::Running, true);
        true
    }

    fn take_over(&mut self, run: &mut Run, index: usize, at: Moment) {
        let (earlier, later) = run.strands.split_at_mut(index);
        let (strand, cell) = (&mut later[0], cell_of(run.target));
        let field = strand.part.field;
        for earlier in earlier {
            earlier.owned &= !earlier.part.field.overlap(field, field.full());
        }
        strand.owned = field.full();

        let mut inherited = None;
        let rivals: SmallVec<[u32; 4]> =
            self.page.rivals(&self.lanes.tweens, cell, field, field.full()).collect();
        for rival in rivals {
            self.edit(rival, |page, rival| {
                let time = if page.in_step {
                    at.on(page.clocks, rival.group)
                } else {
                    page.clocks.now(rival.group)
                };
                if page.in_step {
                    // The newcomer starts from where its rival is at this very instant.
                    page.advance(rival, time);
                }
                if rival.strands[0].part.field == field {
                    inherited = rival.velocity(rival.cycles.locate(rival.position(time)));
                }
                page.yield_scalars(rival, field, Moment { group: rival.group, time, ..at });
            });
        }
        if !run.has_read {
            strand.found = field.read(&mut self.access, run.target).unwrap_or_default();
            if let Motion::Spring { velocity, .. } = &mut strand.part.motion {
                *velocity = inherited.unwrap_or_default().as_vec4().to_array();
            }
        }
    }

    fn yield_scalars(&mut self, run: &mut Run, field: AnyField, at: Moment) {
        for strand in &mut run.strands {
            strand.owned &= !strand.part.field.overlap(field, field.full());
        }
        if run.strands.iter().all(|strand| strand.owned == 0) {
            self.cancel(run, CancelReason::Overwritten, at);
        }
    }

    /// Brings a running tween up to `time` on its clock: its values, its repeats and its end.
    pub(crate) fn advance(&mut self, run: &mut Run, time: Time) {
        if run.phase != Phase::Running || !run.is_moving() {
            return;
        }
        let position = run.position(time);
        if !self.pose(run, position) {
            return;
        }
        let point = run.cycles.locate(position);
        let backwards = run.playhead.is_backwards();
        let reached = if backwards { point.play.min(run.play) } else { point.play.max(run.play) };
        for (play, count) in repeats(std::mem::replace(&mut run.play, reached), reached) {
            let entry = if backwards {
                run.cycles.start_of(play + 1) - Time::TICK
            } else {
                run.cycles.start_of(play)
            };
            let host = self.clocks.host_time(run.group, run.playhead.reaches(entry));
            self.raise(host, run.id, run.target, TweenEventKind::Repeated(count));
        }
        if position == run.destination() {
            let end = run.playhead.reaches(position).min(time);
            self.complete(run, Moment::within_step(self.clocks, run.group, end));
        }
    }

    /// Writes the values at `position`, or cancels `run` if its target is gone.
    pub(super) fn pose(&mut self, run: &mut Run, position: Time) -> bool {
        // A single write reports a missing component by itself.
        let check_first = run.shape.additive || run.strands.len() > 1;
        let mut alive = !check_first || run.has_target(&mut self.access);
        let point = run.cycles.locate(position);
        for (strand, index) in run.strands.iter().zip(0..) {
            let field = strand.part.field;
            let value = strand.part.sample(&run.shape, strand.found, point, run.id.serial);
            if run.shape.additive {
                let key = (run.target, run.id.serial, index);
                self.output.offsets.push(OffsetChange { key, field, offset: Some(value) });
            } else {
                alive = alive && field.write(&mut self.access, run.target, value, strand.owned);
            }
        }
        run.posed = position;
        if !alive {
            self.lose_target(run);
        }
        alive
    }

    pub(super) fn report_update(&mut self, run: &Run, host_time: Time) {
        if run.reports_updates {
            let eased = run.shape.eased(run.cycles.locate(run.posed)) as f32;
            self.raise(host_time, run.id, run.target, TweenEventKind::Updated(eased));
        }
    }

    /// Ends `run`, which has been posed at its end.
    pub(super) fn complete(&mut self, run: &mut Run, at: Moment) {
        self.report_update(run, at.host);
        self.raise(at.host, run.id, run.target, TweenEventKind::Completed);
        self.withdraw_offsets(run);
        run.phase = Phase::Complete;
        self.output
            .chain_news
            .extend(run.followers.iter().map(|&follower| ChainNews::Due { at, follower }));
    }

    /// Ends `run` early, unless it has ended already. Unless it is kept, its chain breaks.
    pub(crate) fn cancel(&mut self, run: &mut Run, reason: CancelReason, at: Moment) {
        if !run.has_ended() {
            self.raise(at.host, run.id, run.target, TweenEventKind::Cancelled(reason));
            self.withdraw_offsets(run);
            (run.posed, run.phase) = (run.position(at.time), Phase::Stopped);
        }
        if !run.kept {
            self.output
                .chain_news
                .extend(run.followers.drain(..).map(|follower| ChainNews::Broken { at, follower }));
        }
    }

    /// Cancels and frees `run`, kept or not: there is nothing left for it to play on.
    pub(crate) fn lose_target(&mut self, run: &mut Run) {
        let at = Moment { host: self.host_turn(), ..Moment::now(self.clocks, run.group) };
        run.kept = false;
        self.cancel(run, CancelReason::TargetGone, at);
    }

    /// Cancels the tween in `slot` if its target is gone.
    pub(crate) fn check_target(&mut self, slot: u32) {
        let alive = match &self.page.records[slot].body {
            Body::Full { run, .. } => run.has_target(&mut self.access),
            Body::Packed(packed) => {
                let field = self.lanes.tweens[packed.track].field();
                field.read(&mut self.access, self.page.entity(packed.cell)).is_some()
            }
            Body::Free | Body::Open { .. } => true,
        };
        if !alive {
            self.edit(slot, Self::lose_target);
        }
    }

    fn withdraw_offsets(&mut self, run: &Run) {
        if run.shape.additive {
            self.output.offsets.extend(run.strands.iter().zip(0..).map(|(strand, index)| {
                OffsetChange {
                    key: (run.target, run.id.serial, index),
                    field: strand.part.field,
                    offset: None,
                }
            }));
        }
    }
}
