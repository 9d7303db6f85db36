//! Turning round within a clip.

use tempora_core::{Plays, Time};

use super::{Driver, FrameEntry, PlayOptions};
use crate::playback::{DirectedClip, Flags, SubTickTime};
use crate::{AnimatorEventKind, Clip, Listener};

impl<L: Listener> Driver<'_, L> {
    /// Runs the current clip backwards from where it is, or from its end if it is stopped.
    ///
    /// Markers fire as their frames are entered, and a finite clip completes on its first frame.
    /// Meanwhile its time, seeks and exit times count from the clip's end.
    pub fn reverse(&mut self) {
        // This fails only for an animator that has no clip, and so nothing to reverse.
        _ = self.play(self.animator.clip.id(), PlayOptions::new().backwards());
    }

    /// Goes on from the same place in the other direction.
    pub(super) fn turn_round(&mut self) {
        let id = self.animator.clip.id();
        let Some((old, clip)) = self.clip().zip(self.clips.get(id)) else { return };
        let (position, shown) =
            (self.mirrored_position(old), old.showing(self.animator.showing).pose);
        let (directed, clip) = self.animator.direct(id, clip, !self.animator.is_reversed());
        self.animator.clip = directed;
        self.animator.flags.remove(Flags::COMPLETE);
        if position.whole < self.animator.length(clip) {
            self.settle(clip, position);
        } else {
            self.jump(clip, position.whole);
            self.report(AnimatorEventKind::Completed { clip: id });
        }
        // On a boundary, the frame that it has just left is the one that it now enters.
        if clip.showing(self.animator.showing).pose.index != shown.index {
            self.announce(clip, FrameEntry::AtStart);
        }
        self.wake_machine();
    }

    /// Forgets the direction. The timer must then be placed again.
    pub(super) fn face_forwards(&mut self) {
        self.animator.clip = DirectedClip::forwards(self.animator.clip.id());
    }

    /// Where its position in `clip` lies in the mirror image of that.
    fn mirrored_position(&self, clip: &Clip) -> SubTickTime {
        let (position, length) = (self.position(), self.animator.length(clip));
        if self.is(Flags::COMPLETE) {
            SubTickTime::ZERO
        } else if length != Time::NEVER && position.whole < length {
            position.until(length)
        } else {
            // With no end to count from, the end of one cycle's plays serves.
            let end = clip.length(Plays::Times(clip.plays_per_cycle() as u32));
            position.modulo(clip.cycle()).until(end).modulo(clip.cycle())
        }
    }
}
