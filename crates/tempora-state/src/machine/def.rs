//! A state machine as people write and edit it.

use glam::Vec2;
use tempora_core::Name;

use super::{ParamKind, Transition};

/// An editable state machine. [`Machines::insert`](crate::Machines::insert) checks it.
///
/// ```
/// use tempora_core::ms;
/// use tempora_state::{MachineDef, Transition};
///
/// let to = Transition::to;
/// let hero = MachineDef::new("hero")
///     .number("speed")
///     .trigger("strike")
///     .state("idle", "idle", [to("walk").when_gt("speed", 0.1).fade(ms(100))])
///     .state("walk", "walk", [to("idle").when_lte("speed", 0.1)])
///     .state("attack", "attack", [to("idle").on_finish()])
///     .any_state(to("attack").when_triggered("strike"));
/// assert_eq!(hero.states[2].name, "attack");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MachineDef {
    /// What the machine is registered as.
    pub name: Name,
    /// The values that the host sets and conditions read.
    pub params: Vec<ParamDef>,
    /// The states. There must be at least one.
    pub states: Vec<StateDef>,
    /// Transitions out of every state, tried before the state's own.
    pub any_state: Vec<Transition>,
    /// The state to begin in. `None` is the first.
    pub initial: Option<Name>,
    /// The [clip set](crate::ClipSet) in which its clips' names are looked up first. Those clips
    /// play for an entity that has no set of its own, or whose set lacks one.
    pub clip_set: Option<Name>,
}

impl MachineDef {
    /// A machine with no parameters or states yet.
    pub fn new(name: impl Into<Name>) -> Self {
        let (params, states, any_state) = Default::default();
        Self { name: name.into(), params, states, any_state, initial: None, clip_set: None }
    }

    /// Declares a bool parameter, which is false until set.
    #[must_use]
    pub fn bool(self, name: impl Into<Name>) -> Self {
        self.param(name, ParamKind::Bool)
    }

    /// Declares a number parameter, which is 0 until set.
    #[must_use]
    pub fn number(self, name: impl Into<Name>) -> Self {
        self.param(name, ParamKind::Number)
    }

    /// Declares a trigger, which stays set until a transition takes it or it is reset.
    #[must_use]
    pub fn trigger(self, name: impl Into<Name>) -> Self {
        self.param(name, ParamKind::Trigger)
    }

    /// Declares a direction parameter, for [`ClipChoice::by_direction`].
    #[must_use]
    pub fn direction(self, name: impl Into<Name>) -> Self {
        self.param(name, ParamKind::Direction)
    }

    /// Adds a state that plays `clip`, a name or a [`ClipChoice`], with its ways out in the order
    /// that they are tried.
    #[must_use]
    pub fn state(
        mut self,
        name: impl Into<Name>,
        clip: impl Into<ClipChoice>,
        transitions: impl IntoIterator<Item = Transition>,
    ) -> Self {
        let transitions = transitions.into_iter().collect();
        self.states.push(StateDef { name: name.into(), clip: clip.into(), transitions });
        self
    }

    /// Adds a transition out of every state but its own target. See [`Transition::reenter`].
    #[must_use]
    pub fn any_state(mut self, transition: Transition) -> Self {
        self.any_state.push(transition);
        self
    }

    /// Sets the state to begin in, in place of the first.
    #[must_use]
    pub fn initial(mut self, state: impl Into<Name>) -> Self {
        self.initial = Some(state.into());
        self
    }

    /// Sets the [`clip_set`](Self::clip_set).
    #[must_use]
    pub fn clip_set(mut self, set: impl Into<Name>) -> Self {
        self.clip_set = Some(set.into());
        self
    }

    fn param(mut self, name: impl Into<Name>, kind: ParamKind) -> Self {
        self.params.push(ParamDef::new(name, kind));
        self
    }
}

/// A parameter of a [`MachineDef`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParamDef {
    /// Its name, which no other parameter of the machine has.
    pub name: Name,
    /// What it holds.
    pub kind: ParamKind,
}

impl ParamDef {
    /// A parameter of any kind.
    pub fn new(name: impl Into<Name>, kind: ParamKind) -> Self {
        Self { name: name.into(), kind }
    }
}

/// A state of a [`MachineDef`], made by [`MachineDef::state`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateDef {
    /// Its name, which no other state of the machine has.
    pub name: Name,
    /// What it plays.
    pub clip: ClipChoice,
    /// Its ways out, in the order that they are tried.
    pub transitions: Vec<Transition>,
}

/// What a state plays. When its choice changes, the new clip takes over at the same phase.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClipChoice {
    /// Always this clip.
    One(Name),
    /// See [`by_number`](Self::by_number).
    ByNumber {
        /// The number parameter that chooses.
        param: Name,
        /// Each clip, after its threshold.
        clips: Vec<(f32, Name)>,
    },
    /// See [`by_direction`](Self::by_direction).
    ByDirection {
        /// The direction parameter that chooses.
        param: Name,
        /// Each clip, after the way that it faces.
        clips: Vec<(Vec2, Name)>,
    },
}

impl ClipChoice {
    /// The clip with the highest threshold that a number has reached, or else the lowest.
    ///
    /// ```
    /// let gait = tempora_state::ClipChoice::by_number("speed", [(0.0, "walk"), (90.0, "run")]);
    /// ```
    pub fn by_number(
        param: impl Into<Name>,
        clips: impl IntoIterator<Item = (f32, impl Into<Name>)>,
    ) -> Self {
        Self::ByNumber { param: param.into(), clips: named(clips) }
    }

    /// The clip that faces nearest to a direction. Ties, and a direction never set, give the first.
    ///
    /// ```
    /// use glam::Vec2;
    ///
    /// let ways = [(Vec2::X, "walk_east"), (Vec2::NEG_X, "walk_west")];
    /// let walk = tempora_state::ClipChoice::by_direction("facing", ways);
    /// ```
    pub fn by_direction(
        param: impl Into<Name>,
        clips: impl IntoIterator<Item = (Vec2, impl Into<Name>)>,
    ) -> Self {
        Self::ByDirection { param: param.into(), clips: named(clips) }
    }
}

fn named<K>(clips: impl IntoIterator<Item = (K, impl Into<Name>)>) -> Vec<(K, Name)> {
    clips.into_iter().map(|(key, clip)| (key, clip.into())).collect()
}

impl<T: Into<Name>> From<T> for ClipChoice {
    fn from(clip: T) -> Self {
        Self::One(clip.into())
    }
}
