//! One entity's place in a clip, and its settings.

use serde::{Deserialize, Serialize};
use tempora_core::internal::Speed;
use tempora_core::{Group, PlayState, Plays, Rng, Time};

use super::{DirectedClip, FrameTimer};
use crate::clip::Showing;
use crate::{AnimatorError, AnimatorEventKind, Clip, ClipId, Clips, Listener, Pose};

/// Plays a clip. It is 40 bytes of plain data, and begins when it is first stepped or controlled.
///
/// The `with_` methods describe how it begins, so on a copy of a running animator they also rewind
/// it. The default has no clip: it waits to be given one, by a call or a
/// [`StateMachine`](crate::StateMachine).
///
/// ```
/// use tempora_core::{FrameId, Rng};
/// use tempora_state::{Animator, ClipDef, Clips};
///
/// let walk = Clips::new().insert(ClipDef::new("walk", (0..8).map(FrameId)))?;
/// let animator = Animator::new(walk).with_speed(1.5)?.with_random_phase(&mut Rng::new(7));
/// assert_eq!((animator.clip(), animator.speed()), (Some(walk), 1.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Animator {
    pub(crate) timer: FrameTimer,
    pub(crate) clip: DirectedClip,
    /// Which of the clip's [`Showing`]s is current. See [`Flags`] for before it has begun.
    pub(crate) showing: u32,
    /// The plays asked for by the last `play`, or zero.
    pub(crate) plays: u32,
    pub(crate) group: Group,
    pub(crate) flags: Flags,
}

bitflags::bitflags! {
    /// An animator's state and settings. These are the states, and what its other fields mean in
    /// them:
    ///
    /// | Flag | `timer` | `showing` |
    /// |---|---|---|
    /// | `NOT_BEGUN` | Due at once. Its goal is the offset to begin at | The [`Phase`] to begin at |
    /// | None of these | Aimed at the frame's end, or with `MID_FRAME` at an exit time | The current one |
    /// | Any of `FROZEN` | Held at the position | The current one |
    /// | `COMPLETE` | Held, or aimed at an exit time beyond the clip's end | The last one played |
    ///
    /// `PAUSED` and `STOPPED` exclude each other, as do the two `LOOP_` flags. `FROZEN` ones
    /// combine with `COMPLETE`, which is then held, and with `NOT_BEGUN`, which still begins. A
    /// speed of zero holds the timer too, but is not frozen: markers fire and transitions are
    /// taken.
    ///
    /// The `EXITS_` flags copy what the machine's state says, so that stepping a frame need not
    /// look the machine up.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub(crate) struct Flags: u16 {
        const NOT_BEGUN = 1 << 0;
        const PAUSED = 1 << 1;
        const STOPPED = 1 << 2;
        const DISABLED = 1 << 3;
        const COMPLETE = 1 << 4;
        /// The frame was entered while nothing could move, so its markers are still to fire.
        const MARKERS_OWED = 1 << 5;
        /// The timer's goal is an exit time, short of the frame's end.
        const MID_FRAME = 1 << 6;
        /// The machine's state has a transition with `Exit::Finish`.
        const EXITS_ON_FINISH = 1 << 7;
        /// The machine's state has a transition with `Exit::At`.
        const EXITS_AT_TIME = 1 << 8;
        const FRAME_EVENTS = 1 << 9;
        const LOOP_ALWAYS = 1 << 10;
        const LOOP_ONCE = 1 << 11;
        /// The last `play` asked for endless plays.
        const PLAY_FOREVER = 1 << 12;
        /// The clip is the choice of the machine's state, and was not played by hand.
        const STATE_CLIP = 1 << 13;
        /// It began at a phase, and its machine has yet to come to a state that it stays in for a
        /// step. Transitions keep the phase until then.
        const SETTLING = 1 << 14;
        /// The playhead or the machine has changed since the machine last decided, so an exit may be
        /// overdue. A parameter does not set this: it counts only at the end of a step.
        const MOVED = 1 << 15;

        const FROZEN = Self::PAUSED.bits() | Self::STOPPED.bits() | Self::DISABLED.bits();
    }
}

/// An animator's lasting say in how often its clips play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Looping {
    /// As each clip says.
    #[default]
    Clip,
    /// Forever.
    Always,
    /// Once.
    Once,
}

impl Animator {
    /// Plays `clip` from its start, at normal speed, in the default group.
    pub const fn new(clip: ClipId) -> Self {
        let (timer, group) = (FrameTimer::DUE, Group::DEFAULT);
        let clip = DirectedClip::forwards(clip);
        Self { timer, clip, showing: 0, plays: 0, group, flags: Flags::NOT_BEGUN }
    }

    /// Sets the speed, which scales per-frame durations too. Zero holds the frame.
    ///
    /// # Errors
    /// If `speed` is not from 0 to 5,000.
    pub fn with_speed(self, speed: f64) -> Result<Self, AnimatorError> {
        let speed = Speed::new(speed)?;
        Ok(self.begin_with(|animator| animator.timer.set_speed(speed)))
    }

    /// Begins `offset` into the clip, in its own time.
    ///
    /// # Errors
    /// If `offset` is NaN, negative or huge.
    pub fn with_offset(self, offset: Time) -> Result<Self, AnimatorError> {
        Ok(self.begin_at(offset.check()?, Phase(0)))
    }

    /// Begins at a fraction of the clip's cycle.
    ///
    /// # Errors
    /// If `phase` is not at least 0 and below 1.
    pub fn with_phase(self, phase: f64) -> Result<Self, AnimatorError> {
        Ok(self.begin_at(Time::ZERO, Phase::new(phase)?))
    }

    /// Begins anywhere in the clip's cycle, so that a crowd does not march in step.
    ///
    /// Like any phase, it is kept through the transitions that a state machine takes at once.
    #[must_use]
    pub fn with_random_phase(self, rng: &mut Rng) -> Self {
        self.begin_at(Time::ZERO, Phase(rng.below(Phase::WHOLE.into()) as u32))
    }

    /// Follows the clock of `group`.
    #[must_use]
    pub fn with_group(self, group: Group) -> Self {
        self.begin_with(|animator| animator.group = group)
    }

    /// Sets how often its clips play, whatever they say.
    #[must_use]
    pub fn with_looping(self, looping: Looping) -> Self {
        self.begin_with(|animator| animator.set_looping(looping))
    }

    /// With `false`, it begins paused.
    #[must_use]
    pub fn with_playing(self, playing: bool) -> Self {
        self.begin_with(|animator| {
            animator.flags.remove(Flags::STOPPED);
            animator.flags.set(Flags::PAUSED, !playing);
        })
    }

    /// With `false`, it begins disabled: it does not move, and leaves its sprite alone.
    #[must_use]
    pub fn with_enabled(self, enabled: bool) -> Self {
        self.begin_with(|animator| animator.flags.set(Flags::DISABLED, !enabled))
    }

    /// With `true`, it reports each frame that it enters. That is off by default.
    #[must_use]
    pub fn with_frame_events(self, wanted: bool) -> Self {
        self.begin_with(|animator| animator.flags.set(Flags::FRAME_EVENTS, wanted))
    }

    /// The current clip.
    #[inline]
    pub fn clip(&self) -> Option<ClipId> {
        (self.clip != DirectedClip::NONE).then_some(self.clip.id())
    }

    /// Whether its clip runs backwards. Its [`time`](Self::time) then counts from the clip's end.
    pub const fn is_reversed(&self) -> bool {
        self.clip.is_backwards()
    }

    /// What it shows, or `None` if it has no clip or has not begun.
    #[inline]
    pub fn pose(&self, clips: &Clips) -> Option<Pose> {
        let clip = self.clip.get(clips).filter(|_| !self.flags.contains(Flags::NOT_BEGUN))?;
        Some(clip.showing(self.showing).pose)
    }

    /// The clip's own time, counted over all its plays, when the animator's clock shows `now`.
    ///
    /// It stops on completion, unless a state is waiting for a later exit time.
    pub fn time(&self, now: Time) -> Time {
        let begun = !self.flags.contains(Flags::NOT_BEGUN);
        if begun { self.timer.position(now).whole } else { self.timer.goal }
    }

    /// What it is doing.
    pub fn state(&self) -> PlayState {
        match self.flags {
            _ if self.clip == DirectedClip::NONE => PlayState::Idle,
            flags if flags.contains(Flags::STOPPED) => PlayState::Stopped,
            flags if flags.contains(Flags::PAUSED) => PlayState::Paused,
            flags if flags.contains(Flags::COMPLETE) => PlayState::Complete,
            _ => PlayState::Active,
        }
    }

    /// Its speed. The default is 1.
    pub fn speed(&self) -> f64 {
        self.timer.speed()
    }

    /// The group whose clock it follows.
    #[inline]
    pub const fn group(&self) -> Group {
        self.group
    }

    /// Its lasting loop setting.
    pub fn looping(&self) -> Looping {
        match self.flags {
            flags if flags.contains(Flags::LOOP_ALWAYS) => Looping::Always,
            flags if flags.contains(Flags::LOOP_ONCE) => Looping::Once,
            _ => Looping::Clip,
        }
    }

    /// Whether it is enabled.
    #[inline]
    pub const fn is_enabled(&self) -> bool {
        !self.flags.contains(Flags::DISABLED)
    }

    /// Whether it has anything to do by the time that its clock shows `now`. This is one compare.
    #[inline]
    pub(crate) fn is_due(&self, now: Time) -> bool {
        self.timer.wake <= now
    }

    #[inline]
    pub(crate) fn report_frame(&self, showing: &Showing, time: Time, listener: &mut impl Listener) {
        if self.flags.contains(Flags::FRAME_EVENTS) {
            let (clip, frame) = (self.clip.id(), showing.pose.index);
            listener.event(time, AnimatorEventKind::Frame { clip, frame });
        }
    }

    #[inline]
    pub(crate) fn report_markers(
        &self,
        clip: &Clip,
        showing: &Showing,
        time: Time,
        listener: &mut impl Listener,
    ) {
        for &marker in clip.markers(showing) {
            let (clip, frame) = (self.clip.id(), showing.pose.index);
            listener.event(time, AnimatorEventKind::Marker { marker, clip, frame });
        }
    }

    /// How long `clip` lasts for this animator: [`Time::NEVER`] if endless.
    #[inline]
    pub(crate) fn length(&self, clip: &Clip) -> Time {
        clip.length(self.plays_of(clip))
    }

    /// The clip `id`, which is `clip`, as this animator plays it in a direction.
    pub(crate) fn direct<'c>(
        &self,
        id: ClipId,
        clip: &'c Clip,
        backwards: bool,
    ) -> (DirectedClip, &'c Clip) {
        let forwards = DirectedClip::forwards(id);
        match backwards {
            false => (forwards, clip),
            true if clip.is_palindrome(self.plays_of(clip)) => (forwards.backwards(), clip),
            true => (forwards.opposite(), clip.opposite()),
        }
    }

    #[inline]
    fn plays_of(&self, clip: &Clip) -> Plays {
        // The last `play` outranks the loop setting, which outranks the clip.
        match self.flags {
            _ if self.plays > 0 => Plays::Times(self.plays),
            flags if flags.intersects(Flags::PLAY_FOREVER | Flags::LOOP_ALWAYS) => Plays::Forever,
            flags if flags.contains(Flags::LOOP_ONCE) => Plays::ONCE,
            _ => clip.plays(),
        }
    }

    pub(crate) fn override_plays(&mut self, plays: Option<Plays>) {
        self.plays = plays.and_then(Plays::count).unwrap_or(0);
        self.flags.set(Flags::PLAY_FOREVER, plays == Some(Plays::Forever));
    }

    pub(crate) fn set_looping(&mut self, looping: Looping) {
        self.flags.set(Flags::LOOP_ALWAYS, looping == Looping::Always);
        self.flags.set(Flags::LOOP_ONCE, looping == Looping::Once);
    }

    fn begin_at(self, position: Time, phase: Phase) -> Self {
        self.begin_with(|animator| {
            animator.timer.goal = position;
            animator.showing = phase.0;
        })
    }

    fn begin_with(self, change: impl FnOnce(&mut Self)) -> Self {
        let mut animator = self.rewound();
        change(&mut animator);
        animator
    }

    /// This animator with its settings, yet to begin.
    pub(crate) fn rewound(mut self) -> Self {
        if !self.flags.contains(Flags::NOT_BEGUN) {
            self.timer = self.timer.rewound();
            self.showing = 0;
            self.flags.remove(Flags::COMPLETE);
            self.flags.insert(Flags::NOT_BEGUN);
        }
        self
    }
}

impl Default for Animator {
    fn default() -> Self {
        Self::new(ClipId::NONE)
    }
}

/// A fraction of a cycle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Phase(pub(crate) u32);

impl Phase {
    /// Makes decimals and thirds exact, so that a phase of 0.3 is not a tick short of its frame.
    pub(crate) const WHOLE: u32 = 3_600_000_000;

    fn new(phase: f64) -> Result<Self, AnimatorError> {
        if !(0.0..1.0).contains(&phase) {
            return Err(AnimatorError::Phase(phase));
        }
        Ok(Self(((phase * f64::from(Self::WHOLE)).round() as u32).min(Self::WHOLE - 1)))
    }

    pub(crate) fn of(self, span: Time) -> Time {
        let ticks = i128::from(span.ticks()) * i128::from(self.0) / i128::from(Self::WHOLE);
        Time::from_ticks(ticks as i64)
    }
}
