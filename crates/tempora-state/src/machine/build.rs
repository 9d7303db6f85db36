//! Checking a machine's definition and resolving its names.

use std::collections::{BTreeMap, BTreeSet};

use tempora_core::internal::ColdSort;
use tempora_core::{Name, Time, UnknownName};

use super::checked::{CheckedChoice, CheckedCondition, Input, NamedClip};
use super::{
    ClipChoice, Condition, Edge, Exit, Machine, MachineDef, MachineError, MachineFault, MachineId,
    Param, ParamKind, State, StateId, StateMachine, Transition,
};
use crate::clip::LONGEST_WAIT;
use crate::name_table::NameTable;
use crate::{ClipSetId, Clips};

/// What a definition's names can refer to, beyond itself.
pub(super) struct Scope<'a> {
    pub(super) clips: &'a Clips,
    pub(super) functions: &'a BTreeSet<Name>,
    /// The version that is being replaced, whose numbering is kept.
    pub(super) previous: Option<&'a Machine>,
}

pub(super) fn build(
    id: MachineId,
    def: MachineDef,
    scope: &Scope<'_>,
) -> Result<Machine, MachineError> {
    let error = |state: Option<&Name>, transition, fault| MachineError {
        machine: def.name.clone(),
        state: state.cloned(),
        transition,
        fault,
    };
    let clip_set = def.clip_set.as_ref().map(|name| scope.clips.clip_set_id(name)).transpose();
    let clip_set = clip_set.map_err(|unknown| error(None, None, unknown.into()))?;
    let mut builder = Builder::new(id, clip_set, scope);
    builder.declare_params(&def).map_err(|fault| error(None, None, fault))?;
    let mut states = scope.previous.map(|machine| machine.states.clone()).unwrap_or_default();
    builder.number_states(&def, &states).map_err(|(name, fault)| error(Some(name), None, fault))?;

    let initial = def.initial.as_ref().or(def.states.first().map(|state| &state.name));
    let initial = initial.ok_or(MachineFault::NoStates).and_then(|name| builder.state(name));
    let initial = initial.map_err(|fault| error(None, None, fault))?;
    let any_state =
        builder.edges(&def.any_state).map_err(|(index, fault)| error(None, Some(index), fault))?;
    let timed_any_state: Vec<_> = any_state.iter().filter(|edge| edge.exit.is_some()).collect();

    states.unlist_all();
    for state in &def.states {
        let name = &state.name;
        let id = builder.states[name];
        let choice = builder.choice(&state.clip).map_err(|fault| error(Some(name), None, fault))?;
        let edges = builder.edges(&state.transitions);
        let edges = edges.map_err(|(index, fault)| error(Some(name), Some(index), fault))?;
        let exits = || timed_any_state.iter().copied().chain(&edges).filter_map(|edge| edge.exit);
        let exits_on_finish = exits().any(|exit| exit == Exit::Finish);
        let exits_at_time = exits().any(|exit| exit != Exit::Finish);
        let state = State { id, name: name.clone(), choice, edges, exits_on_finish, exits_at_time };
        states.insert(name, state);
    }

    let Builder { layout, params, functions, .. } = builder;
    let functions = functions.into_iter().collect();
    Ok(Machine { id, def, states, any_state, initial, layout, params, functions })
}

struct Builder<'a> {
    id: MachineId,
    clip_set: Option<ClipSetId>,
    scope: &'a Scope<'a>,
    states: BTreeMap<Name, StateId>,
    layout: BTreeMap<Input, u16>,
    params: BTreeMap<Name, ParamKind>,
    functions: BTreeMap<Name, Param<bool>>,
}

impl<'a> Builder<'a> {
    fn new(id: MachineId, clip_set: Option<ClipSetId>, scope: &'a Scope<'a>) -> Self {
        let layout = scope.previous.map(|machine| machine.layout.clone()).unwrap_or_default();
        Self {
            id,
            clip_set,
            scope,
            states: BTreeMap::new(),
            layout,
            params: BTreeMap::new(),
            functions: BTreeMap::new(),
        }
    }

    fn declare_params(&mut self, def: &MachineDef) -> Result<(), MachineFault> {
        for param in &def.params {
            if self.params.insert(param.name.clone(), param.kind).is_some() {
                return Err(MachineFault::DuplicateParam(param.name.clone()));
            }
            self.place(Input::Param(param.name.clone(), param.kind))?;
        }
        Ok(())
    }

    /// Gives each state the index that it has in `known`, or will get when inserted in order.
    fn number_states<'d>(
        &mut self,
        def: &'d MachineDef,
        known: &NameTable<State>,
    ) -> Result<(), (&'d Name, MachineFault)> {
        let mut count = known.len();
        for name in def.states.iter().map(|state| &state.name) {
            let mut index = known.index_for(name);
            if index == known.len() {
                index = count;
                count += 1;
            }
            if index >= usize::from(StateMachine::NOT_BEGUN) {
                return Err((name, MachineFault::TooMany("states")));
            }
            if self.states.insert(name.clone(), StateId::new(self.id, index as u16)).is_some() {
                return Err((name, MachineFault::DuplicateState));
            }
        }
        Ok(())
    }

    /// The index at which instances keep `input`: the one that it had before, or else a new one.
    fn place(&mut self, input: Input) -> Result<u16, MachineFault> {
        let next = self.layout.len() as u16;
        match *self.layout.entry(input).or_insert(next) {
            u16::MAX => Err(MachineFault::TooMany("parameters")),
            index => Ok(index),
        }
    }

    fn state(&self, name: &str) -> Result<StateId, MachineFault> {
        let unknown = || UnknownName::new("state", name, self.states.keys()).into();
        self.states.get(name).copied().ok_or_else(unknown)
    }

    fn param(&mut self, name: &Name, wanted: ParamKind) -> Result<u16, MachineFault> {
        let unknown = || UnknownName::new("parameter", name, self.params.keys());
        let declared = *self.params.get(name).ok_or_else(unknown)?;
        if declared != wanted {
            return Err(MachineFault::ParamKind { param: name.clone(), declared, wanted });
        }
        self.place(Input::Param(name.clone(), declared))
    }

    fn function(&mut self, name: &Name) -> Result<u16, MachineFault> {
        if !self.scope.functions.contains(name) {
            return Err(UnknownName::new("function", name, self.scope.functions).into());
        }
        let index = self.place(Input::Function(name.clone()))?;
        self.functions.insert(name.clone(), Param::new(self.id, index));
        Ok(index)
    }

    fn clip(&self, name: &Name) -> Result<NamedClip, MachineFault> {
        Ok(NamedClip { name: name.clone(), default: self.scope.clips.id_in(self.clip_set, name)? })
    }

    fn choice(&mut self, choice: &ClipChoice) -> Result<CheckedChoice, MachineFault> {
        match choice {
            ClipChoice::One(clip) => Ok(CheckedChoice::One(self.clip(clip)?)),
            ClipChoice::ByNumber { param, clips } => {
                let mut clips = self.keyed(clips, |threshold, _| finite(threshold, param))?;
                clips.cold_sort_by(|a, b| a.0.total_cmp(&b.0));
                Ok(CheckedChoice::ByNumber(self.param(param, ParamKind::Number)?, clips))
            }
            ClipChoice::ByDirection { param, clips } => {
                let clips = self.keyed(clips, |direction, clip| {
                    direction.try_normalize().ok_or_else(|| MachineFault::Direction(clip.clone()))
                })?;
                Ok(CheckedChoice::ByDirection(self.param(param, ParamKind::Direction)?, clips))
            }
        }
    }

    /// Resolves the clips of a choice, and checks the number or direction that picks each.
    fn keyed<K: Copy>(
        &self,
        clips: &[(K, Name)],
        check: impl Fn(K, &Name) -> Result<K, MachineFault>,
    ) -> Result<Box<[(K, NamedClip)]>, MachineFault> {
        if clips.is_empty() {
            return Err(MachineFault::NoClips);
        }
        clips.iter().map(|(key, clip)| Ok((check(*key, clip)?, self.clip(clip)?))).collect()
    }

    fn edges(&mut self, transitions: &[Transition]) -> Result<Box<[Edge]>, (usize, MachineFault)> {
        let edge = |(index, transition)| self.edge(transition).map_err(|fault| (index, fault));
        transitions.iter().enumerate().map(edge).collect()
    }

    fn edge(&mut self, transition: &Transition) -> Result<Edge, MachineFault> {
        let &Transition { exit, fade, keep_phase, reenter, .. } = transition;
        if let Some(Exit::At(time)) = exit
            && !(Time::TICK..=LONGEST_WAIT).contains(&time)
        {
            return Err(MachineFault::ExitTime(time));
        }
        let to = self.state(&transition.to)?;
        let fade = fade.check().map_err(MachineFault::Fade)?;
        let conditions = transition.conditions.iter().map(|condition| self.condition(condition));
        Ok(Edge {
            to,
            exit,
            fade,
            keep_phase,
            reenter,
            conditions: conditions.collect::<Result<_, _>>()?,
        })
    }

    fn condition(&mut self, condition: &Condition) -> Result<CheckedCondition, MachineFault> {
        Ok(match condition {
            Condition::Bool { param, value } => {
                CheckedCondition::Bool(self.param(param, ParamKind::Bool)?, *value)
            }
            Condition::Number { param, compare, value } => CheckedCondition::Number(
                self.param(param, ParamKind::Number)?,
                *compare,
                finite(*value, param)?,
            ),
            Condition::Trigger(param) => {
                CheckedCondition::Trigger(self.param(param, ParamKind::Trigger)?)
            }
            Condition::Function(name) => CheckedCondition::Bool(self.function(name)?, true),
        })
    }
}

fn finite(value: f32, param: &Name) -> Result<f32, MachineFault> {
    if value.is_finite() { Ok(value) } else { Err(MachineFault::NotFinite(param.clone())) }
}
