//! The short ways through a step, for an animator that only enters its next frame.
//!
//! That is nearly all that a crowd ever does. The results are the same as a driver's. Neither
//! shortcut is for an animator whose state machine is due.

use tempora_core::Time;

use crate::playback::{Flags, FrameTimer};
use crate::{Animator, AnimatorEventKind, Clips, Listener, Pose, StateMachine};

/// Any of these means that the timer's next two goals may not be plain ends of frames.
const IRREGULAR: Flags =
    Flags::NOT_BEGUN.union(Flags::COMPLETE).union(Flags::MID_FRAME).union(Flags::EXITS_AT_TIME);

/// Whether an animator has anything to do by the time that its clock shows `now`: one compare.
#[inline]
pub fn is_animator_due(animator: &Animator, now: Time) -> bool {
    animator.is_due(now)
}

/// Whether a machine's transitions have to be tried in the next step.
#[inline]
pub const fn is_machine_due(machine: &StateMachine) -> bool {
    machine.dirty
}

/// A number that changes whenever an animator comes to another frame or clip. It is `u32::MAX` for
/// one with no clip.
#[inline]
pub const fn pose_key(animator: &Animator) -> u32 {
    animator.clip.forward_id().0.rotate_left(16) ^ animator.showing
}

/// Brings a due animator up to `now`, if that only enters its next frame, with no event.
///
/// Otherwise this changes nothing and returns `None`.
#[inline]
pub fn try_quiet_frame(animator: &mut Animator, clips: &Clips, now: Time) -> Option<Pose> {
    if animator.flags.intersects(IRREGULAR.union(Flags::FRAME_EVENTS)) {
        return None;
    }
    let showing = clips.get(animator.clip.forward_id())?.quiet_showing_after(animator.showing)?;
    animator.timer.aim_past(showing.duration, now).then_some(())?;
    animator.showing += 1;
    Some(showing.pose)
}

/// Brings a due animator up to `now`, if that only enters its next frame.
///
/// Otherwise this changes nothing and returns `None`: use a [`Driver`](crate::Driver).
#[inline]
pub fn try_next_frame(
    animator: &mut Animator,
    clips: &Clips,
    now: Time,
    listener: &mut impl Listener,
) -> Option<Pose> {
    if animator.flags.intersects(IRREGULAR) {
        return None;
    }
    let clip = clips.get(animator.clip.forward_id())?;
    let (index, showing) = clip.after(animator.showing);
    let mut timer = animator.timer;
    timer.aim_past(showing.duration, now).then_some(())?;
    let FrameTimer { wake, goal, .. } = animator.timer;
    if clip.ends_play(showing, goal) {
        // Only a plain loop is handled here. Completing or leaving the state takes a driver.
        let end = animator.length(clip).min(Time::LIMIT);
        if goal >= end || animator.flags.contains(Flags::EXITS_ON_FINISH) {
            return None;
        }
        listener
            .event(wake, AnimatorEventKind::Looped { clip: animator.clip.forward_id(), count: 1 });
    }
    animator.report_frame(showing, wake, listener);
    animator.report_markers(clip, showing, wake, listener);
    animator.timer = timer;
    animator.showing = index;
    Some(showing.pose)
}
