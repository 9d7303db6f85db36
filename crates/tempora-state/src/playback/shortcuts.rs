//! The short ways through a step, for an animator that only enters its next frame.
//!
//! That is nearly all that a crowd ever does. The results are the same as a driver's.

use tempora_core::Time;

use super::{Animator, Cursor, Flags};
use crate::clip::Slot;
use crate::{AnimatorEventKind, Clips, Listener, Pose};

/// Any of these means that the cursor's next two goals may not be plain ends of frames.
const IRREGULAR: Flags =
    Flags::NOT_BEGUN.union(Flags::COMPLETE).union(Flags::MID_FRAME).union(Flags::EXITS_AT_TIME);

/// Shortcuts for those who step crowds. Neither is for an animator whose state machine is due.
impl Animator {
    /// Brings a due animator up to `now`, if that only enters its next frame, with no event.
    ///
    /// Otherwise this changes nothing and returns `None`.
    #[doc(hidden)]
    #[inline]
    pub fn try_quiet_frame(&mut self, clips: &Clips, now: Time) -> Option<Pose> {
        if self.flags.intersects(IRREGULAR.union(Flags::FRAME_EVENTS)) {
            return None;
        }
        let slot = clips.get(self.clip)?.quiet_slot_after(self.slot)?;
        self.cursor = self.cursor_in(slot, now)?;
        self.slot += 1;
        Some(slot.pose)
    }

    /// Brings a due animator up to `now`, if that only enters its next frame.
    ///
    /// Otherwise this changes nothing and returns `None`: use a [`Driver`](crate::Driver).
    #[doc(hidden)]
    #[inline]
    pub fn try_next_frame(
        &mut self,
        clips: &Clips,
        now: Time,
        listener: &mut impl Listener,
    ) -> Option<Pose> {
        if self.flags.intersects(IRREGULAR) {
            return None;
        }
        let clip = clips.get(self.clip)?;
        let (index, slot) = clip.after(self.slot);
        let cursor = self.cursor_in(slot, now)?;
        let Cursor { wake, goal, .. } = self.cursor;
        if clip.ends_play(slot, goal) {
            let end = self.length(clip).min(Time::LIMIT);
            if goal >= end || self.flags.contains(Flags::EXITS_ON_FINISH) {
                return None;
            }
            listener.event(wake, AnimatorEventKind::Looped { clip: self.clip, count: 1 });
        }
        self.report_frame(slot, wake, listener);
        self.report_markers(clip, slot, wake, listener);
        (self.cursor, self.slot) = (cursor, index);
        Some(slot.pose)
    }

    /// The cursor, aimed at the end of `next`, if that is the slot to show at `now`.
    #[inline]
    fn cursor_in(&self, next: &Slot, now: Time) -> Option<Cursor> {
        // No clock goes further, and a cursor that stands must not seem due.
        let now = now.min(Time::LIMIT);
        let mut cursor = self.cursor;
        if cursor.wake > now {
            return None;
        }
        cursor.aim(next.duration);
        (cursor.wake > now).then_some(cursor)
    }
}
