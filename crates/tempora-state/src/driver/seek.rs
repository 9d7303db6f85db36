//! Seeking, with or without the markers on the way.

use tempora_core::{MAX_CYCLES_PER_STEP, Time};

use super::Driver;
use crate::playback::Flags;
use crate::{AnimatorError, AnimatorEventKind, Clip, Fade, Listener};

impl<L: Listener> Driver<'_, L> {
    /// Jumps, in silence, to `position` in the clip's own time, counted over all its plays.
    ///
    /// It ends any fade. At or past a finite clip's end, the clip is complete, with no event. A seek
    /// never sets anything going: an animator that was stopped or complete is paused after it.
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
        let slots = i64::from(clip.slot_count());
        // Frames are numbered on through the cycles.
        let number = |position: Time| {
            let position = position.min(length - Time::TICK);
            position.ticks() / clip.cycle().ticks() * slots + i64::from(clip.locate(position).slot)
        };
        let (mut at, to) = (number(self.position().whole), number(position));
        if length == Time::NEVER && to < at {
            at = to - to % slots + at % slots;
        }

        let fire = |driver: &mut Self, number: i64| {
            let slot = clip.slot((number % slots) as u32);
            driver.animator.report_markers(clip, slot, driver.now, driver.listener);
        };
        if self.is(Flags::MARKERS_OWED) {
            fire(self, at);
        }
        let (stride, mut fired) = ((to - at).signum(), 0);
        while at != to {
            let cycles_left = (to - at).abs() / slots;
            if fired == MAX_CYCLES_PER_STEP as i64 * slots && cycles_left > 0 {
                let count = cycles_left as u64 * clip.plays_per_cycle();
                self.report(AnimatorEventKind::Looped { clip: self.animator.clip, count });
                at += stride * cycles_left * slots;
            } else {
                (at, fired) = (at + stride, fired + 1);
                fire(self, at);
            }
        }
    }
}
