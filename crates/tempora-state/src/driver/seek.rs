//! Seeking, with or without the markers on the way.

use tempora_core::{MAX_CYCLES_PER_STEP, Time};

use super::Driver;
use crate::playback::Flags;
use crate::{AnimatorError, AnimatorEventKind, Clip, Fade, Listener};

impl<L: Listener> Driver<'_, L> {
    /// Jumps, in silence, to `position` in the clip's own time, counted over all its plays.
    ///
    /// It ends any fade. At or past a finite clip's end, the clip is complete, with no event. A
    /// seek never sets anything going: an animator that was stopped or complete is paused after it.
    ///
    /// # Errors
    /// If `position` is NaN, negative or huge.
    pub fn seek(&mut self, position: Time) -> Result<(), AnimatorError> {
        let position = position.check()?;
        let Some(clip) = self.clip() else { return Ok(()) };
        let reopens = self.is(Flags::COMPLETE) && position < self.animator.length(clip);
        if reopens || self.is(Flags::STOPPED) {
            self.animator.flags.insert(Flags::PAUSED);
        }
        self.animator.flags.remove(Flags::STOPPED | Flags::MARKERS_OWED);
        *self.fade = Fade::NONE;
        self.jump(clip, position);
        self.wake_machine();
        Ok(())
    }

    /// Like [`seek`](Self::seek), but fires the markers of each frame entered on the way, forwards
    /// or backwards. An endless clip never goes back through whole cycles.
    ///
    /// # Errors
    /// If `position` is NaN, negative or huge.
    pub fn seek_firing(&mut self, position: Time) -> Result<(), AnimatorError> {
        let position = position.check()?;
        if let Some(clip) = self.clip() {
            self.fire_on_the_way(clip, position);
        }
        self.seek(position)
    }

    fn fire_on_the_way(&mut self, clip: &Clip, position: Time) {
        let length = self.animator.length(clip);
        let showings = i64::from(clip.showing_count());
        // Frames are numbered on through the cycles.
        let number = |position: Time| {
            let position = position.min(length - Time::TICK);
            position.ticks() / clip.cycle().ticks() * showings
                + i64::from(clip.locate(position).showing)
        };
        let (mut at, to) = (number(self.position().whole), number(position));
        if length == Time::NEVER && to < at {
            // Going back, start from the same frame of the target's own cycle.
            at = to - to % showings + at % showings;
        }

        let fire = |driver: &mut Self, number: i64| {
            let showing = clip.showing((number % showings) as u32);
            driver.animator.report_markers(clip, showing, driver.now, driver.listener);
        };
        if self.is(Flags::MARKERS_OWED) {
            fire(self, at);
        }
        let (stride, mut fired) = ((to - at).signum(), 0);
        while at != to {
            let cycles_left = (to - at).abs() / showings;
            if fired == MAX_CYCLES_PER_STEP as i64 * showings && cycles_left > 0 {
                let count = cycles_left as u64 * clip.plays_per_cycle();
                self.report(AnimatorEventKind::Looped { clip: self.animator.clip.id(), count });
                at += stride * cycles_left * showings;
            } else {
                at += stride;
                fired += 1;
                fire(self, at);
            }
        }
    }
}
