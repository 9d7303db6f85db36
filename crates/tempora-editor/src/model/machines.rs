//! A machine as a graph, and the conditions on its arrows.

use std::f32::consts::{PI, TAU};
use std::fmt;

use glam::{Vec2, vec2};
use tempora::assets::document::{MachineDoc, TransitionDoc};
use tempora::{Name, ParamKind};

/// Somewhere that a transition can leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    /// The state with this index.
    State(usize),
    /// Every state.
    Any,
}

impl Node {
    /// Every node with its place. Those that the file does not place lie on a ring.
    pub fn places(machine: &MachineDoc) -> Vec<(Self, Vec2)> {
        let states = machine.states.iter().enumerate();
        let states = states.map(|(index, (name, _))| {
            (Self::State(index), machine.graph.states.get(name).copied())
        });
        let count = machine.states.0.len() + 1;
        let radii = vec2(50.0, 20.0) * count.max(4) as f32;
        let nodes = [(Self::Any, machine.graph.any_state)].into_iter().chain(states).enumerate();
        let place = |(nth, (node, saved)): (usize, (Self, Option<Vec2>))| {
            let on_ring = Vec2::from_angle(PI + TAU * nth as f32 / count as f32) * radii;
            (node, saved.filter(|it| it.is_finite()).unwrap_or(on_ring.round() + 0.0))
        };
        nodes.map(place).collect()
    }

    /// Its ways out, in the order that they are tried.
    pub fn transitions(self, machine: &MachineDoc) -> &[TransitionDoc] {
        match self {
            Self::State(index) => {
                machine.states.0.get(index).map_or(&[], |(_, it)| &it.transitions)
            }
            Self::Any => &machine.any_state,
        }
    }

    pub(crate) fn name(self, machine: &MachineDoc) -> &str {
        match self {
            Self::State(index) => machine.states.0.get(index).map_or("", |(name, _)| name),
            Self::Any => "any state",
        }
    }
}

/// One item of a transition's `when`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    /// A parameter, or a function of the game's.
    pub(crate) subject: Name,
    pub(crate) test: Test,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Test {
    Set,
    Unset,
    /// With one of [`Condition::SIGNS`].
    Compare(&'static str, f32),
    Call,
}

impl Condition {
    /// Each comes before any that is part of it.
    pub(crate) const SIGNS: [&str; 5] = [">=", "<=", ">", "<", "="];

    /// A condition on a parameter, if its kind can be tested.
    pub(crate) fn on(param: &Name, kind: ParamKind) -> Option<Self> {
        let test = match kind {
            ParamKind::Bool | ParamKind::Trigger => Test::Set,
            ParamKind::Number => Test::Compare(">", 0.0),
            _ => return None,
        };
        Some(Self { subject: param.clone(), test })
    }

    /// Text that is no condition reads as the name of a parameter, which a scene then refuses.
    pub(crate) fn parse(text: &str) -> Self {
        let text = text.trim();
        let call = || Some((text.strip_suffix("()")?, Test::Call));
        let comparison = || {
            let (sign, (subject, value)) =
                Self::SIGNS.iter().find_map(|sign| Some((sign, text.split_once(sign)?)))?;
            Some((subject, Test::Compare(sign, value.trim_start_matches('=').trim().parse().ok()?)))
        };
        let negation = || Some((text.strip_prefix("not ")?, Test::Unset));
        let (subject, test) =
            call().or_else(comparison).or_else(negation).unwrap_or((text, Test::Set));
        Self { subject: subject.trim().into(), test }
    }

    pub(super) fn reads(&self, param: &Name) -> bool {
        self.subject == *param && self.test != Test::Call
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = &self.subject;
        match self.test {
            Test::Set => write!(f, "{subject}"),
            Test::Unset => write!(f, "not {subject}"),
            Test::Compare(sign, value) => write!(f, "{subject} {sign} {value}"),
            Test::Call => write!(f, "{subject}()"),
        }
    }
}

/// When a transition is taken, in a few words.
pub(crate) fn describe(transition: &TransitionDoc) -> String {
    let finish = transition.on_finish.then(|| "on finish".to_owned());
    let time = transition.at.map(|time| format!("at {time}"));
    let parts: Vec<_> = transition.when.iter().cloned().chain(finish).chain(time).collect();
    if parts.is_empty() { "at once".into() } else { parts.join(", ") }
}
