//! What the host can do to a player between steps.

use tempora_core::{PlayState, Time};

use super::{Player, Stage, check_slots};
use crate::error::TweenError;
use crate::event::CancelReason;
use crate::timeline::Timeline;
use crate::tween::cycles_ending_at;

impl Player {
    /// Leaves it with no lanes and due at the next step, which plans afresh.
    pub(in crate::timeline) fn interrupt(&mut self, stage: &mut Stage<'_>) {
        let now = stage.clocks.now(self.group);
        if self.has_ended() || !self.playhead.is_moving() {
            // If it has yet to start, that will be no sooner than this.
            self.unannounced = self.unannounced.and(Some(stage.clocks.host_now()));
        } else if now < self.wake {
            // It has slept past nothing, but may now turn round and pass where it fell asleep.
            self.position = self.time(now);
        }
        self.drop_lanes(stage);
        self.wake = Time::ZERO;
    }

    /// Writes its values, so that the next frame drawn is right. Its events wait for the step.
    pub(crate) fn show_unless_paused(&mut self, stage: &mut Stage<'_>) {
        if self.state() == PlayState::Active {
            self.show_now(stage);
        }
    }

    /// Shows what [`extend`](Self::extend) added, unless it has ended or has yet to show anything.
    pub(crate) fn show_additions(&mut self, stage: &mut Stage<'_>) {
        if self.shown.is_some() && !self.has_ended() {
            self.show_now(stage);
        }
    }

    fn show_now(&mut self, stage: &mut Stage<'_>) {
        self.show(stage, *self.cycles(), self.time(stage.clocks.now(self.group)), false);
    }

    pub(crate) fn resume(&mut self, stage: &mut Stage<'_>) {
        self.playhead.set_paused(stage.clocks.now(self.group), false);
        self.show_unless_paused(stage);
    }

    /// Sets it going in a direction, from where it is.
    pub(crate) fn head(&mut self, stage: &mut Stage<'_>, backwards: bool) {
        if self.ending == Some(PlayState::Complete) && !backwards && !self.playhead.is_backwards() {
            return self.restart(stage);
        }
        let now = stage.clocks.now(self.group);
        if self.time(now) != self.playhead.at(now) {
            self.playhead.seek(now, self.time(now));
        }
        self.ending = None;
        self.playhead.set_backwards(now, backwards);
        self.resume(stage);
    }

    pub(crate) fn restart(&mut self, stage: &mut Stage<'_>) {
        let now = stage.clocks.now(self.group);
        self.seek(stage, Time::ZERO, false);
        self.playhead.set_backwards(now, false);
        self.playhead.set_paused(now, false);
        (self.is_fresh, self.unannounced) = (true, Some(stage.clocks.host_now()));
    }

    pub(crate) fn seek(&mut self, stage: &mut Stage<'_>, to: Time, fires: bool) {
        let (now, host_now) = (stage.clocks.now(self.group), stage.clocks.host_now());
        let to = to.min(self.cycles().total());
        if self.ending.take() == Some(PlayState::Stopped) {
            self.playhead.set_paused(now, true);
        }
        self.playhead.seek(now, to);
        self.show_now(stage);
        if fires {
            self.fire(stage, to, false, |_| host_now);
        } else if to != self.position {
            (self.position, self.is_fresh) = (to, false);
        }
    }

    pub(crate) fn finish(&mut self, stage: &mut Stage<'_>) {
        if self.has_ended() {
            return;
        }
        let mut cycles = *self.cycles();
        if self.destination() == Time::NEVER {
            cycles = cycles_ending_at(cycles, self.time(stage.clocks.now(self.group)));
        }
        self.position = self.destination().min(cycles.total());
        self.show(stage, cycles, self.position, false);
        self.end(stage, stage.clocks.host_now(), None);
    }

    pub(crate) fn cancel(&mut self, stage: &mut Stage<'_>, reason: CancelReason) {
        if !self.has_ended() {
            self.position = self.time(stage.clocks.now(self.group));
            self.end(stage, stage.clocks.host_now(), Some(reason));
        }
    }

    /// Swaps in `timeline`, which is its own with more children at the end.
    pub(crate) fn extend(&mut self, timeline: Timeline) -> Result<(), TweenError> {
        check_slots(&timeline, &self.slots)?;
        self.found.resize(timeline.0.leaves.len(), None);
        (self.timeline, self.reached, self.wake) = (timeline, 0, Time::ZERO);
        Ok(())
    }
}
