//! A state machine in the form that runs: every name resolved to a number.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec2;
use tempora_core::{Name, Time, UnknownName};

use super::param::sealed::Bits;
use super::{
    Compare, Exit, MachineDef, MachineId, Param, ParamKind, ParamType, StateId, StateMachine,
};
use crate::name_table::{Asset, NameTable};
use crate::{AnimatorError, ClipId, ClipSet, Machines};

/// A checked, immutable state machine, as held by [`Machines`](crate::Machines).
#[derive(Clone, Debug)]
pub struct Machine {
    pub(super) id: MachineId,
    pub(super) def: MachineDef,
    /// It holds the states of earlier versions too, unlisted, so that a state keeps its id.
    pub(super) states: NameTable<State>,
    pub(super) any_state: Box<[Edge]>,
    pub(super) initial: StateId,
    /// Where each value is kept in an instance. This only ever grows, so that instances and
    /// handles outlive a replacement untouched.
    pub(super) layout: BTreeMap<Input, u16>,
    pub(super) params: BTreeMap<Name, ParamKind>,
    pub(super) functions: Box<[(Name, Param<bool>)]>,
}

/// Something that an instance keeps a value for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Input {
    Param(Name, ParamKind),
    Function(Name),
}

impl Machine {
    /// The name that it is registered as.
    pub fn name(&self) -> &str {
        &self.def.name
    }

    /// The definition that it was built from.
    pub fn def(&self) -> &MachineDef {
        &self.def
    }

    /// The state that instances begin in.
    pub fn initial(&self) -> StateId {
        self.initial
    }

    /// The id of the state called `name`.
    ///
    /// # Errors
    /// If there is none.
    pub fn state(&self, name: &str) -> Result<StateId, UnknownName> {
        self.states.find("state", name).map(|index| StateId::new(self.id, index as u16))
    }

    /// The parameter called `name`.
    ///
    /// # Errors
    /// If there is none, or it does not hold a `T`.
    pub fn param<T: ParamType>(&self, name: &str) -> Result<Param<T>, AnimatorError> {
        let unknown = || UnknownName::new("parameter", name, self.params.keys());
        let (param, &declared) = self.params.get_key_value(name).ok_or_else(unknown)?;
        let param = param.clone();
        if declared != T::KIND {
            return Err(AnimatorError::ParamKind { param, declared, wanted: T::KIND });
        }
        Ok(Param::new(self.id, self.layout[&Input::Param(param, declared)]))
    }

    /// The functions that its conditions name, each with the parameter that holds its result.
    ///
    /// The host calls them and sets those parameters, once before each step.
    pub fn functions(&self) -> &[(Name, Param<bool>)] {
        &self.functions
    }

    /// The states that no chain of transitions leads to from the initial one, in the order
    /// declared.
    ///
    /// They are allowed, since a state can be entered directly, but are often a slip.
    pub fn unreachable_states(&self) -> Vec<&str> {
        let mut reached = vec![false; self.states.len()];
        let mut frontier = vec![self.initial];
        frontier.extend(self.any_state.iter().map(|edge| edge.to));
        while let Some(id) = frontier.pop() {
            if !std::mem::replace(&mut reached[usize::from(id.index)], true) {
                frontier.extend(self.get(id).iter().flat_map(|s| &s.edges).map(|edge| edge.to));
            }
        }
        let names = self.def.states.iter().map(|state| state.name.as_str());
        names.filter(|name| !reached[self.states.index_for(name)]).collect()
    }

    /// The clips that its states name and `set` lacks, in order of name.
    ///
    /// An entity with that set plays the machine's own for those. That suits a clip that all
    /// characters share, and is otherwise a slip.
    pub fn clips_missing_from(&self, set: &ClipSet) -> Vec<&str> {
        let names = self.states.iter().flat_map(|(_, state)| state.choice.names());
        Vec::from_iter(BTreeSet::from_iter(names.filter(|name| set.get(name).is_none())))
    }

    /// A state of this version of this machine.
    #[inline]
    pub(crate) fn get(&self, id: StateId) -> Option<&State> {
        self.states.get_listed(id.index.into()).filter(|_| id.machine() == self.id)
    }

    /// The ways out of `state`, in the order that they are tried.
    #[inline]
    pub(crate) fn edges<'a>(&'a self, state: &'a State) -> impl Iterator<Item = &'a Edge> {
        let any_state = self.any_state.iter().filter(|edge| edge.reenter || edge.to != state.id);
        any_state.chain(&state.edges)
    }
}

impl Asset for Arc<Machine> {
    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(self, other)
    }

    fn is_like(&self, other: &Self) -> bool {
        // One definition can come to other clips, if it is added over another registry of them.
        let mut states = self.states.iter().zip(other.states.iter());
        self.is_same(other)
            || self.def == other.def && states.all(|((_, a), (_, b))| a.choice == b.choice)
    }
}

/// Whether `instance`, with its parameters as they are, may come to a transition that is taken at
/// the end of a step. If not, the length of its steps cannot matter.
pub fn awaits_end_of_step(instance: &StateMachine, machines: &Machines) -> bool {
    let Some(machine) = machines.get(instance.machine()) else { return false };
    let (mut frontier, mut reached) = (Vec::from_iter(instance.state()), BTreeSet::new());
    while let Some(state) = frontier.pop().and_then(|id| machine.get(id)) {
        for edge in machine.edges(state).filter(|edge| edge.holds(instance)) {
            if edge.exit.is_none() {
                return true;
            }
            frontier.extend(reached.insert(edge.to).then_some(edge.to));
        }
    }
    instance.dirty
}

/// A checked [`StateDef`](crate::StateDef).
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) id: StateId,
    pub(super) name: Name,
    pub(super) choice: CheckedChoice,
    pub(super) edges: Box<[Edge]>,
    /// Whether a way out, any-state ones included, has [`Exit::Finish`].
    pub(crate) exits_on_finish: bool,
    /// Whether one has [`Exit::At`].
    pub(crate) exits_at_time: bool,
}

/// A checked [`ClipChoice`](crate::ClipChoice). Each `u16` is a parameter's index, and no list is
/// empty.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum CheckedChoice {
    One(NamedClip),
    /// In rising order of threshold.
    ByNumber(u16, Box<[(f32, NamedClip)]>),
    /// With directions of length 1.
    ByDirection(u16, Box<[(Vec2, NamedClip)]>),
}

/// A clip as a state names it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct NamedClip {
    pub(super) name: Name,
    /// What the name means where no clip set says otherwise.
    pub(super) default: ClipId,
}

impl CheckedChoice {
    #[inline]
    fn pick(&self, instance: &StateMachine) -> &NamedClip {
        match self {
            Self::One(clip) => clip,
            Self::ByNumber(param, clips) => {
                let number = f32::decode(instance.bits(*param));
                let reached = clips.partition_point(|&(threshold, _)| threshold <= number);
                &clips[reached.saturating_sub(1)].1
            }
            Self::ByDirection(param, clips) => {
                let facing = Vec2::decode(instance.bits(*param));
                let scored = clips.iter().map(|(direction, clip)| (direction.dot(facing), clip));
                scored.fold((f32::MIN, &clips[0].1), |a, b| if b.0 > a.0 { b } else { a }).1
            }
        }
    }

    fn names(&self) -> Vec<&str> {
        match self {
            Self::One(clip) => vec![&clip.name],
            Self::ByNumber(_, clips) => clips.iter().map(|(_, clip)| &*clip.name).collect(),
            Self::ByDirection(_, clips) => clips.iter().map(|(_, clip)| &*clip.name).collect(),
        }
    }
}

impl State {
    /// The clip that it plays for this instance, whose entity has `set`.
    #[inline]
    pub(crate) fn clip(&self, instance: &StateMachine, set: Option<&ClipSet>) -> ClipId {
        let clip = self.choice.pick(instance);
        set.and_then(|set| set.get(&clip.name)).unwrap_or(clip.default)
    }
}

/// A checked [`Transition`](crate::Transition).
#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub(crate) to: StateId,
    pub(crate) exit: Option<Exit>,
    pub(crate) fade: Time,
    pub(crate) keep_phase: bool,
    pub(super) reenter: bool,
    pub(super) conditions: Box<[CheckedCondition]>,
}

/// A checked [`Condition`](crate::Condition). Each `u16` is a parameter's index.
#[derive(Clone, Copy, Debug)]
pub(super) enum CheckedCondition {
    Bool(u16, bool),
    Number(u16, Compare, f32),
    Trigger(u16),
}

impl Edge {
    /// Whether all its conditions hold.
    #[inline]
    pub(crate) fn holds(&self, instance: &StateMachine) -> bool {
        self.conditions.iter().all(|&condition| match condition {
            CheckedCondition::Bool(param, value) => bool::decode(instance.bits(param)) == value,
            CheckedCondition::Number(param, compare, value) => {
                compare.holds(f32::decode(instance.bits(param)), value)
            }
            CheckedCondition::Trigger(param) => bool::decode(instance.bits(param)),
        })
    }

    /// Resets its triggers, and says whether it has any.
    pub(crate) fn consume_triggers(&self, instance: &mut StateMachine) -> bool {
        let mut consumed = false;
        for &condition in &self.conditions {
            if let CheckedCondition::Trigger(param) = condition {
                instance.set_bits(param, 0);
                consumed = true;
            }
        }
        consumed
    }
}
