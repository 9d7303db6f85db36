//! The description of a timeline.

use std::sync::Arc;

use tempora_core::{Ease, Name, Plays, Time};
use tempora_state::PlayOptions;

use super::position::{At, IntoAt};
use super::{CueValue, Target, Targets, Timeline, compile};
use crate::error::{TimelineError, TweenError};
use crate::event::Cue;
use crate::tween::{Tween, TweenOptions};

/// One thing in a timeline. A [`Tween`], a [`TimelineDef`] and a [`Timeline`] all convert to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Child(pub(crate) Kind);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Tween(Targets, Box<TweenOptions>),
    Wait(Time),
    Call(Name),
    Cue(Target, Cue),
    Label(Name),
    Timeline(Box<TimelineDef>),
}

impl Child {
    /// Takes this long and does nothing.
    pub fn wait(duration: Time) -> Self {
        Self(Kind::Wait(duration))
    }

    /// Raises an event with this name each time the playhead passes or lands on it.
    pub fn call(name: impl Into<Name>) -> Self {
        Self(Kind::Call(name.into()))
    }

    /// Names its position, for later children and for seeking. It takes no time.
    pub fn label(name: impl Into<Name>) -> Self {
        Self(Kind::Label(name.into()))
    }

    /// Plays a clip on the target's animator, from this exact time. It fires as a call does.
    pub fn play_clip(target: impl Into<Target>, clip: impl Into<Name>) -> Self {
        Self::play_clip_with(target, clip, PlayOptions::new())
    }

    /// Like [`play_clip`](Self::play_clip), with options. A cue always restarts its clip.
    pub fn play_clip_with(
        target: impl Into<Target>,
        clip: impl Into<Name>,
        options: PlayOptions,
    ) -> Self {
        Self(Kind::Cue(target.into(), Cue::PlayClip { clip: clip.into(), options }))
    }

    /// Sets a parameter of the target's state machine, which tries its transitions at this exact
    /// time. It fires as a call does.
    pub fn set_param(
        target: impl Into<Target>,
        param: impl Into<Name>,
        value: impl Into<CueValue>,
    ) -> Self {
        Self(Kind::Cue(target.into(), Cue::SetParam { param: param.into(), value: value.into() }))
    }

    /// Like [`set_param`](Self::set_param), for a trigger.
    pub fn trigger(target: impl Into<Target>, trigger: impl Into<Name>) -> Self {
        Self(Kind::Cue(target.into(), Cue::Trigger { trigger: trigger.into() }))
    }

    /// Puts the target's state machine in a state, from this exact time. It fires as a call does.
    pub fn enter(target: impl Into<Target>, state: impl Into<Name>) -> Self {
        Self(Kind::Cue(target.into(), Cue::Enter { state: state.into() }))
    }

    /// Bursts particles from one of the target's emitters, at this exact time. It fires as a call does.
    pub fn burst(target: impl Into<Target>, emitter: impl Into<Name>, count: u32) -> Self {
        Self(Kind::Cue(target.into(), Cue::Burst { emitter: emitter.into(), count }))
    }
}

impl<T: Into<Targets>> From<Tween<T>> for Child {
    fn from(tween: Tween<T>) -> Self {
        Self(Kind::Tween(tween.target.into(), Box::new(tween.options)))
    }
}

impl From<TimelineDef> for Child {
    fn from(def: TimelineDef) -> Self {
        Self(Kind::Timeline(Box::new(def)))
    }
}

impl From<&Timeline> for Child {
    fn from(timeline: &Timeline) -> Self {
        timeline.def().clone().into()
    }
}

/// A timeline being put together. [`build`](Self::build) checks it and gives a [`Timeline`].
///
/// ```
/// # use tempora_core::{Ease, ms};
/// # use tempora_tween::{Slot, TimelineDef, Tween, field};
/// # struct Card { x: f32, y: f32 }
/// # let (x, y) = (field!(Card, x), field!(Card, y));
/// let staged = TimelineDef::new()
///     .default_duration(ms(200))
///     .default_ease(Ease::CubicOut)
///     .then(Tween::to(Slot(0), x, 50.0, None))
///     .together([Tween::to(Slot(0), y, 50.0, None), Tween::to(Slot(1), y, 80.0, ms(300))])
///     .wait(ms(100))
///     .build()?;
/// assert_eq!(staged.duration(), ms(600));
/// # Ok::<(), tempora_tween::TimelineError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a timeline does nothing until it is built and started"]
pub struct TimelineDef {
    pub(crate) children: Vec<(Result<At, TweenError>, Child)>,
    pub(crate) is_parallel: bool,
    pub(crate) default_duration: Option<Time>,
    pub(crate) default_ease: Option<Ease>,
    pub(crate) plays: Plays,
    pub(crate) yoyo: bool,
    pub(crate) gap: Time,
}

impl TimelineDef {
    /// An empty timeline, whose children follow each other.
    pub fn new() -> Self {
        Self {
            children: Vec::new(),
            is_parallel: false,
            default_duration: None,
            default_ease: None,
            plays: Plays::ONCE,
            yoyo: false,
            gap: Time::ZERO,
        }
    }

    /// An empty group, whose children start together. Unless it repeats, it shares its parent's labels.
    pub fn parallel() -> Self {
        Self { is_parallel: true, ..Self::new() }
    }

    /// Adds a child at the end so far, or at the start of a parallel group.
    pub fn then(self, child: impl Into<Child>) -> Self {
        self.at(At::END, child)
    }

    /// Adds a child at a position.
    pub fn at(mut self, position: impl IntoAt, child: impl Into<Child>) -> Self {
        self.children.push((position.into_at(), child.into()));
        self
    }

    /// Adds children that start together. What follows waits for the longest.
    pub fn together(self, children: impl IntoIterator<Item = impl Into<Child>>) -> Self {
        self.then(children.into_iter().fold(Self::parallel(), Self::then))
    }

    /// Adds a [wait](Child::wait).
    pub fn wait(self, duration: Time) -> Self {
        self.then(Child::wait(duration))
    }

    /// Adds a [call](Child::call).
    pub fn call(self, name: impl Into<Name>) -> Self {
        self.then(Child::call(name))
    }

    /// Adds a [label](Child::label).
    pub fn label(self, name: impl Into<Name>) -> Self {
        self.then(Child::label(name))
    }

    /// Sets the duration of the tweens inside that have none, at any depth.
    pub fn default_duration(self, duration: Time) -> Self {
        Self { default_duration: Some(duration), ..self }
    }

    /// Sets the ease of the tweens inside that have none, at any depth.
    pub fn default_ease(self, ease: Ease) -> Self {
        Self { default_ease: Some(ease), ..self }
    }

    /// Sets the total number of plays. Each leg of a yoyo is one.
    pub fn plays(self, plays: impl Into<Plays>) -> Self {
        Self { plays: plays.into(), ..self }
    }

    /// Plays until stopped. Such a timeline cannot be nested.
    pub fn forever(self) -> Self {
        self.plays(Plays::Forever)
    }

    /// Runs every second play backwards.
    pub fn yoyo(self) -> Self {
        Self { yoyo: true, ..self }
    }

    /// Holds the pose this long between plays.
    pub fn repeat_delay(self, delay: Time) -> Self {
        Self { gap: delay, ..self }
    }

    /// Checks everything and lays it out.
    ///
    /// # Errors
    /// If a position, time, tween or number of plays is bad, a child would start before zero or is
    /// endless, or an endless timeline has no length. The error says which child.
    pub fn build(self) -> Result<Timeline, TimelineError> {
        compile::compile(self).map(|layout| Timeline(Arc::new(layout)))
    }
}

impl Default for TimelineDef {
    fn default() -> Self {
        Self::new()
    }
}
