//! The ways from one state to another, as people write them.

use std::fmt;

use serde::{Deserialize, Serialize};
use tempora_core::{Name, Time};

/// A way into a state. With no conditions and no exit, it is taken in the first step that tries it.
///
/// An ordinary transition is tried once a step, after the clip has advanced. One with an [`Exit`]
/// is *timed*: it is tried at the exact moment of the exit, and the new clip gets the rest of the
/// step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transition {
    /// The state that it leads to.
    pub to: Name,
    /// What must all hold.
    pub conditions: Vec<Condition>,
    /// The moment in the clip at which it is tried, if it is timed.
    pub exit: Option<Exit>,
    /// How long the old frame takes to fade out. The default is zero: a cut.
    pub fade: Time,
    /// Whether the new clip starts at the old one's phase, and not at its first frame.
    pub keep_phase: bool,
    /// For an any-state transition, whether it is also tried in its own target.
    pub reenter: bool,
}

impl Transition {
    /// A cut to `state`, with no conditions yet.
    pub fn to(state: impl Into<Name>) -> Self {
        Self {
            to: state.into(),
            conditions: Vec::new(),
            exit: None,
            fade: Time::ZERO,
            keep_phase: false,
            reenter: false,
        }
    }

    /// Requires a bool to be true.
    #[must_use]
    pub fn when(self, param: impl Into<Name>) -> Self {
        self.condition(Condition::Bool { param: param.into(), value: true })
    }

    /// Requires a bool to be false.
    #[must_use]
    pub fn unless(self, param: impl Into<Name>) -> Self {
        self.condition(Condition::Bool { param: param.into(), value: false })
    }

    /// Requires a number to equal `value`.
    #[must_use]
    pub fn when_eq(self, param: impl Into<Name>, value: f32) -> Self {
        self.number(param, Compare::Eq, value)
    }

    /// Requires a number to be above `value`.
    #[must_use]
    pub fn when_gt(self, param: impl Into<Name>, value: f32) -> Self {
        self.number(param, Compare::Gt, value)
    }

    /// Requires a number to be at least `value`.
    #[must_use]
    pub fn when_gte(self, param: impl Into<Name>, value: f32) -> Self {
        self.number(param, Compare::Gte, value)
    }

    /// Requires a number to be below `value`.
    #[must_use]
    pub fn when_lt(self, param: impl Into<Name>, value: f32) -> Self {
        self.number(param, Compare::Lt, value)
    }

    /// Requires a number to be at most `value`.
    #[must_use]
    pub fn when_lte(self, param: impl Into<Name>, value: f32) -> Self {
        self.number(param, Compare::Lte, value)
    }

    /// Requires a trigger to be set. Taking the transition resets it.
    #[must_use]
    pub fn when_triggered(self, param: impl Into<Name>) -> Self {
        self.condition(Condition::Trigger(param.into()))
    }

    /// Requires the host's function of this name to return true.
    #[must_use]
    pub fn when_fn(self, function: impl Into<Name>) -> Self {
        self.condition(Condition::Function(function.into()))
    }

    /// Adds any condition.
    #[must_use]
    pub fn condition(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    /// Times it by [`Exit::Finish`].
    #[must_use]
    pub fn on_finish(mut self) -> Self {
        self.exit = Some(Exit::Finish);
        self
    }

    /// Times it by [`Exit::At`].
    #[must_use]
    pub fn at(mut self, exit_time: Time) -> Self {
        self.exit = Some(Exit::At(exit_time));
        self
    }

    /// Fades the old frame out over `duration`.
    #[must_use]
    pub fn fade(mut self, duration: Time) -> Self {
        self.fade = duration;
        self
    }

    /// Starts the new clip at the old one's phase.
    #[must_use]
    pub fn keep_phase(mut self) -> Self {
        self.keep_phase = true;
        self
    }

    /// Lets an any-state transition restart its own target.
    #[must_use]
    pub fn reenter(mut self) -> Self {
        self.reenter = true;
        self
    }

    fn number(self, param: impl Into<Name>, compare: Compare, value: f32) -> Self {
        self.condition(Condition::Number { param: param.into(), compare, value })
    }
}

/// The moment at which a timed transition is tried.
///
/// Once a clip is complete, its transitions whose moment has passed are tried like ordinary ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Exit {
    /// When the clip completes. For an endless clip, at the end of every play.
    Finish,
    /// When the clip's own time, counted over all its plays, reaches this: from one tick to one
    /// hour. If the conditions fail then, at the same point of each later cycle, and on completion.
    /// It may lie beyond the clip's end, which holds the last frame until then.
    At(Time),
}

/// Something that must hold for a [`Transition`] to be taken.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Condition {
    /// A bool parameter has a value.
    Bool {
        /// The parameter's name.
        param: Name,
        /// The value that it must have.
        value: bool,
    },
    /// A number parameter compares with a value.
    Number {
        /// The parameter's name.
        param: Name,
        /// How it must compare.
        compare: Compare,
        /// What it is compared with.
        value: f32,
    },
    /// The trigger of this name is set.
    Trigger(Name),
    /// The host's function of this name returned true when sampled for this step.
    Function(Name),
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool { param, value: true } => write!(f, "{param}"),
            Self::Bool { param, value: false } => write!(f, "not {param}"),
            Self::Number { param, compare, value } => write!(f, "{param} {compare} {value}"),
            Self::Trigger(param) => write!(f, "{param}!"),
            Self::Function(name) => write!(f, "{name}()"),
        }
    }
}

/// How a number parameter is compared with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Compare {
    /// Exactly equal.
    Eq,
    /// Above.
    Gt,
    /// At least.
    Gte,
    /// Below.
    Lt,
    /// At most.
    Lte,
}

impl Compare {
    #[inline]
    pub(super) fn holds(self, number: f32, value: f32) -> bool {
        match self {
            Self::Eq => number == value,
            Self::Gt => number > value,
            Self::Gte => number >= value,
            Self::Lt => number < value,
            Self::Lte => number <= value,
        }
    }
}

impl fmt::Display for Compare {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Eq => "=",
            Self::Gt => ">",
            Self::Gte => ">=",
            Self::Lt => "<",
            Self::Lte => "<=",
        })
    }
}
