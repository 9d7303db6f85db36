//! The logic of playing, over parts that are stored elsewhere.
//!
//! This file has the moves that everything else is made of: put the timer at a position, find the
//! frame there, aim the timer at whatever comes next, and announce the frame. Every public call
//! leaves the timer aimed or held, so between calls there is nothing to do until it wakes.
//!
//! | File | Adds to [`Driver`] |
//! |---|---|
//! | [`advance`] | Letting time pass, from one wake to the next |
//! | [`states`] | Taking transitions, with [`laps`] to get through endless rounds of them |
//! | [`controls`] | Play, pause, stop and the settings |
//! | [`reverse`] | Turning round within a clip |
//! | [`seek`] | Jumping, in silence or firing markers |

mod advance;
mod controls;
mod laps;
mod options;
mod reverse;
mod saved;
mod seek;
mod states;

use tempora_core::Time;

pub use options::PlayOptions;
pub use saved::SavedAnimator;

use crate::machine::State;
use crate::name_table::Asset;
use crate::playback::{DirectedClip, Flags, Phase, SubTickTime};
use crate::{
    Animator, AnimatorEventKind, Clip, ClipId, ClipSet, ClipSetId, Clips, Fade, Listener, Machine,
    Machines, StateMachine,
};

/// Everything that one animator stores, borrowed from wherever the host keeps it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parts<'a> {
    /// Its place in its clip.
    pub animator: &'a mut Animator,
    /// The state machine that steers it, if any.
    pub machine: Option<&'a mut StateMachine>,
    /// The timing of its cross-fade.
    pub fade: &'a mut Fade,
    /// The set in which its machine's clips are looked up first, if any.
    pub clip_set: Option<ClipSetId>,
}

impl<'a> Parts<'a> {
    /// Lends these parts together.
    pub fn new(
        animator: &'a mut Animator,
        machine: Option<&'a mut StateMachine>,
        fade: &'a mut Fade,
    ) -> Self {
        Self { animator, machine, fade, clip_set: None }
    }

    /// Sets the [`clip_set`](Self::clip_set).
    #[must_use]
    pub fn with_clip_set(self, clip_set: Option<ClipSetId>) -> Self {
        Self { clip_set, ..self }
    }
}

/// Steps and controls one animator. It holds only borrows, so make one whenever it is needed.
///
/// A step is [`advance_to`](Self::advance_to) and then [`decide`](Self::decide). Controls act at
/// the time that the driver has got to, and at once. All times are on the animator's clock.
#[derive(Debug)]
pub struct Driver<'a, L> {
    clips: &'a Clips,
    clip_set: Option<&'a ClipSet>,
    animator: &'a mut Animator,
    machine: Option<RunningMachine<'a>>,
    fade: &'a mut Fade,
    listener: &'a mut L,
    now: Time,
    /// Whether the animator began under this driver, and so has never seen other clips.
    began: bool,
}

/// A state machine, with its shared data looked up.
#[derive(Debug)]
struct RunningMachine<'a> {
    machine: &'a Machine,
    state: &'a State,
    instance: &'a mut StateMachine,
}

/// How a frame came to show. Its markers fire only if it was entered at its start.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FrameEntry {
    AtStart,
    PartWay,
}

impl<'a, L: Listener> Driver<'a, L> {
    /// A driver at `now`, the time that the animator was last brought up to.
    ///
    /// An animator or state machine that has not begun does so at that time.
    #[inline]
    pub fn new(
        clips: &'a Clips,
        machines: &'a Machines,
        parts: Parts<'a>,
        now: Time,
        listener: &'a mut L,
    ) -> Self {
        let Parts { animator, machine, fade, clip_set } = parts;
        let clip_set = clip_set.and_then(|set| clips.clip_set(set));
        let now = now.clamp(Time::ZERO, Time::LIMIT);
        let mut driver =
            Self { clips, clip_set, animator, machine: None, fade, listener, now, began: false };
        if let Some(instance) = machine {
            driver.attach(machines, instance);
        }
        if driver.is(Flags::NOT_BEGUN) {
            driver.begin();
        }
        driver
    }

    /// The animator.
    pub fn animator(&self) -> &Animator {
        self.animator
    }

    /// The state machine, for setting its parameters.
    pub fn machine_mut(&mut self) -> Option<&mut StateMachine> {
        self.machine.as_mut().map(|running| &mut *running.instance)
    }

    /// The listener.
    pub fn listener(&mut self) -> &mut L {
        self.listener
    }

    /// Fits the animator to clips and machines that were replaced since it was last driven.
    ///
    /// `earlier` is the registry of clips as it was then. The phase is kept, and nothing fires.
    pub fn refit(&mut self, earlier: &Clips) {
        self.refit_from(earlier.get(self.animator.clip.id()));
    }

    /// Like [`Self::refit`], given the animator's clip as it was.
    pub(crate) fn refit_from(&mut self, earlier: Option<&Clip>) {
        if self.began {
            return;
        }
        let mut id = self.animator.clip.id();
        if let Some(running) = self.machine.as_ref().filter(|_| self.is(Flags::STATE_CLIP)) {
            id = running.state.clip(running.instance, self.clip_set);
        }
        self.wake_machine();
        if let Some(old) = earlier.or(self.clip()) {
            self.swap_clip(id, old);
        }
    }

    /// Starts an animator that has not begun, at the offset and phase that it was made with.
    #[cold]
    fn begin(&mut self) {
        self.began = true;
        self.animator.flags.remove(Flags::NOT_BEGUN);
        *self.fade = Fade::NONE;
        if let Some(running) = &mut self.machine {
            running.instance.dirty = true;
            self.animator.clip =
                DirectedClip::forwards(running.state.clip(running.instance, self.clip_set));
            self.animator.flags.insert(Flags::STATE_CLIP);
            self.animator.flags.set(Flags::SETTLING, self.animator.showing != 0);
        }
        let Some(clip) = self.clip() else { return self.lose_clip(self.animator.clip.id()) };
        let span = clip.cycle().min(self.animator.length(clip));
        let position = self.animator.timer.goal + Phase(self.animator.showing).of(span);
        let entry = self.jump(clip, position);
        self.announce(clip, entry);
    }

    /// Gives up a clip that the registry does not have.
    #[cold]
    fn lose_clip(&mut self, clip: ClipId) {
        if clip != ClipId::NONE {
            self.report(AnimatorEventKind::UnknownClip { clip });
        }
        self.animator.clip = DirectedClip::NONE;
        *self.fade = Fade::NONE;
        self.animator.timer.place(self.now, SubTickTime::ZERO);
        self.animator.timer.hold();
    }

    #[inline]
    fn clip(&self) -> Option<&'a Clip> {
        self.animator.clip.get(self.clips)
    }

    #[inline]
    fn is(&self, any_of: Flags) -> bool {
        self.animator.flags.intersects(any_of)
    }

    fn report(&mut self, kind: AnimatorEventKind) {
        self.listener.event(self.now, kind);
    }

    fn position(&self) -> SubTickTime {
        self.animator.timer.position(self.now)
    }

    /// Reports the frame that has just come to show, and any markers that are due.
    ///
    /// A frozen animator owes its markers until it moves again.
    fn announce(&mut self, clip: &Clip, entry: FrameEntry) {
        let entered = entry == FrameEntry::AtStart;
        let showing = clip.showing(self.animator.showing);
        let owed = entered && self.is(Flags::FROZEN);
        self.animator.flags.set(Flags::MARKERS_OWED, owed);
        self.animator.report_frame(showing, self.now, self.listener);
        if entered && !owed {
            self.animator.report_markers(clip, showing, self.now, self.listener);
        }
    }

    /// Moves to `position`, or to the end if that comes first.
    fn jump(&mut self, clip: &Clip, position: Time) -> FrameEntry {
        let length = self.animator.length(clip);
        self.animator.flags.set(Flags::COMPLETE, position >= length);
        if position >= length {
            self.animator.showing = clip.locate(length - Time::TICK).showing;
        }
        self.settle(clip, SubTickTime::at(position.min(length)))
    }

    /// Puts the timer at `position` now, and aims it.
    fn settle(&mut self, clip: &Clip, position: SubTickTime) -> FrameEntry {
        self.animator.timer.place(self.now, position);
        self.relocate(clip)
    }

    /// Shows the frame that the timer's goal is in, and aims on from there.
    fn relocate(&mut self, clip: &Clip) -> FrameEntry {
        if self.is(Flags::COMPLETE) {
            self.aim(clip, Time::NEVER);
            return FrameEntry::PartWay;
        }
        let goal = self.animator.timer.goal;
        let place = clip.locate(goal);
        self.animator.showing = place.showing;
        self.aim(clip, place.end);
        if place.start == goal { FrameEntry::AtStart } else { FrameEntry::PartWay }
    }

    /// Aims the timer at `frame_end` or an earlier exit time, or holds it if it cannot move.
    #[inline]
    fn aim(&mut self, clip: &Clip, frame_end: Time) {
        let state = self.machine.as_ref().map(|running| running.state);
        let exits_at_time = state.is_some_and(|state| state.exits_at_time);
        let exit = if exits_at_time { self.next_exit_time(clip, |_| true) } else { Time::NEVER };
        let Animator { timer, flags, .. } = &mut *self.animator;
        flags.set(Flags::EXITS_ON_FINISH, state.is_some_and(|state| state.exits_on_finish));
        flags.set(Flags::EXITS_AT_TIME, exits_at_time);
        flags.set(Flags::MID_FRAME, exit < frame_end);
        let goal = frame_end.min(exit);
        if goal == Time::NEVER || flags.intersects(Flags::FROZEN) || !timer.has_speed() {
            timer.hold();
        } else {
            timer.aim(goal - timer.goal);
        }
    }

    /// Starts clip `id` with the timer's goal at `from`: its start, or where a kept phase puts it.
    fn start(&mut self, id: DirectedClip, clip: &Clip, from: Time, fade: Time) -> FrameEntry {
        *self.fade = Fade::NONE;
        if let Some(outgoing) = self.animator.pose(self.clips).filter(|_| fade > Time::ZERO) {
            *self.fade = Fade::new(self.now, fade);
            self.listener.fade_began(outgoing);
        }
        let ended = Flags::PAUSED | Flags::STOPPED | Flags::COMPLETE | Flags::SETTLING;
        self.animator.flags.remove(ended);
        if self.is(Flags::DISABLED) {
            self.fade.hold(self.now);
        }
        self.animator.clip = id;
        self.animator.timer.goal = from;
        self.wake_machine();
        self.relocate(clip)
    }

    /// The place in the first cycle of `clip` that has the phase that `position` has now.
    ///
    /// `None` if there is no phase to keep: no clip, or one that is stopped or complete.
    fn same_phase(&self, clip: &Clip, position: SubTickTime) -> Option<SubTickTime> {
        let old = self.clip().filter(|_| !self.is(Flags::STOPPED | Flags::COMPLETE))?;
        let position = position.modulo(old.cycle()).stretched(old.cycle(), clip.cycle());
        Some(position.modulo(self.animator.length(clip)))
    }

    /// Carries on in clip `id` as far through as it was in `old`, whether playing or not.
    fn swap_clip(&mut self, id: ClipId, old: &Clip) {
        let Some(clip) = self.clips.get(id) else { return };
        let (id, clip) = self.animator.direct(id, clip, self.animator.is_reversed());
        let position = self.position();
        self.animator.clip = id;
        let length = self.animator.length(clip);
        if self.is(Flags::COMPLETE) && length != Time::NEVER {
            // Any time already spent waiting for an exit beyond the end still counts.
            let waited = (position.whole - self.animator.length(old)).max(Time::ZERO);
            self.animator.showing = clip.locate(length - Time::TICK).showing;
            let end = if clip.is_like(old) { position } else { SubTickTime::at(length + waited) };
            self.settle(clip, end);
        } else {
            self.animator.flags.remove(Flags::COMPLETE);
            self.settle(clip, position.stretched(old.cycle(), clip.cycle()));
        }
    }
}
