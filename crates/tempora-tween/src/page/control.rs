//! What the host can do to a tween between steps.

use tempora_core::Time;

use super::PageMut;
use super::run::{Phase, Run};
use crate::event::{CancelReason, Moment};
use crate::field::Raw;
use crate::motion::Motion;
use crate::tween::cycles_ending_at;

impl PageMut<'_> {
    pub(crate) fn now(&self, run: &Run) -> Moment {
        Moment::now(self.clocks, run.group)
    }

    pub(crate) fn restart(&mut self, run: &mut Run) {
        let now = self.now(run);
        run.playhead.set_backwards(now.time, false);
        run.playhead.set_paused(now.time, false);
        run.playhead.seek(now.time, Time::ZERO);
        run.offset = Time::ZERO;
        self.begin(run, now);
    }

    pub(crate) fn play(&mut self, run: &mut Run) {
        let now = self.now(run);
        match run.phase {
            Phase::Idle => self.launch(run, now),
            Phase::Stopped if !run.has_read => self.launch(run, now),
            Phase::Complete if !run.playhead.is_backwards() => self.restart(run),
            Phase::Waiting => run.playhead.set_paused(now.time, false),
            _ => self.head(run, false),
        }
    }

    /// Sets `run` going in a direction, from where it is.
    pub(crate) fn head(&mut self, run: &mut Run, backwards: bool) {
        let now = self.now(run);
        self.revive(run);
        run.playhead.set_backwards(now.time, backwards);
        run.playhead.set_paused(now.time, false);
    }

    pub(crate) fn seek(&mut self, run: &mut Run, position: Time) {
        let now = self.now(run);
        let holds_still = matches!(run.phase, Phase::Idle | Phase::Stopped);
        self.revive(run);
        if holds_still {
            run.playhead.set_paused(now.time, true);
        }
        let position = position.min(run.cycles.total());
        run.playhead.seek(now.time, position);
        run.play = run.cycles.locate(position).play;
        self.pose(run, position);
    }

    pub(crate) fn finish(&mut self, run: &mut Run) {
        if run.has_ended() {
            return;
        }
        self.revive(run);
        let now = self.now(run);
        let cycles = run.cycles;
        if run.destination() == Time::NEVER {
            run.cycles = cycles_ending_at(cycles, run.position(now.time));
        }
        self.pose(run, run.destination());
        self.complete(run, now);
        run.cycles = cycles;
    }

    pub(crate) fn stop(&mut self, run: &mut Run) {
        self.cancel(run, CancelReason::Stopped, self.now(run));
    }

    /// Gives the spring that `run` has in its first strand a new goal.
    pub(crate) fn retarget(&mut self, run: &mut Run, new_goal: Raw) {
        let now = self.now(run);
        let point = run.cycles.locate(run.position(now.time));
        let carried = run.velocity(point).unwrap_or_default();
        let is_running = run.phase == Phase::Running;
        let strand = &mut run.strands[0];
        let value = strand.part.sample(&run.shape, strand.found, point, run.id.serial);
        if let Motion::Spring { goal, velocity, .. } = &mut strand.part.motion {
            (*goal, *velocity) = (new_goal, carried.as_vec4().to_array());
        }
        if is_running {
            strand.found = value;
            self.seek(run, Time::ZERO);
        } else if run.phase != Phase::Waiting {
            self.launch(run, now);
        }
    }

    /// Makes `run` a running tween, at the position that it shows.
    fn revive(&mut self, run: &mut Run) {
        let now = self.now(run);
        if run.phase == Phase::Running {
            // A tween started late may be past its end until the next step completes it.
            if run.playhead.at(now.time) != run.position(now.time) {
                run.playhead.seek(now.time, run.position(now.time));
            }
        } else if run.has_read {
            run.playhead.seek(now.time, run.posed);
            run.play = run.cycles.locate(run.posed).play;
            if self.claim(run, now) {
                self.pose(run, run.posed);
            }
        } else {
            run.playhead.seek(now.time, run.offset);
            self.begin(run, now);
        }
    }
}
