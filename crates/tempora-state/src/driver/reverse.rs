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
        let (directed, clip) = self.animator.direct(id, clip, !self.animator.is_reversed());
        let (position, shown) =
            (self.mirrored_position(old, clip), old.showing(self.animator.showing).pose);
        self.animator.clip = directed;
        self.animator.flags.remove(Flags::COMPLETE);
        if position.whole != self.animator.length(clip) {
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

    /// Where its position in `clip` lies in `mirror`, which is that clip or its opposite.
    fn mirrored_position(&self, clip: &Clip, mirror: &Clip) -> SubTickTime {
        let (position, length) = (self.position(), self.animator.length(clip));
        // A ping-pong is its own mirror image over an even number of legs, and its opposite's over an
        // odd number. A change of its looping may have left it with the wrong number, or past its end.
        let end = clip.length(Plays::Times(if std::ptr::eq(clip, mirror) { 2 } else { 3 }));
        let is_in_step = || (length - end).ticks() % clip.cycle().ticks() == 0;
        if self.is(Flags::COMPLETE) {
            SubTickTime::ZERO
        } else if length != Time::NEVER && position.whole < length && is_in_step() {
            position.until(length)
        } else {
            position.modulo(clip.cycle()).until(end).modulo(clip.cycle())
        }
    }
}
