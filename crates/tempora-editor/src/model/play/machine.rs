//! Watches and drives a state machine while it plays.

use glam::Vec2;
use tempora::{AnimatorControl, AnimatorError, Name, ParamKind, StateMachine};

use super::PlayingScene;

/// A running machine, as it is now.
#[derive(Clone, Debug, PartialEq)]
pub struct MachineView {
    /// Its states.
    pub states: Vec<Name>,
    /// The index of the one that it is in.
    pub active: Option<usize>,
    /// Its parameters.
    pub params: Vec<(Name, ParamState)>,
}

/// The value of a machine's parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParamState {
    /// A switch.
    Bool(bool),
    /// A number.
    Number(f32),
    /// A way to face.
    Direction(Vec2),
    /// Whether a trigger is waiting to be used.
    Trigger(bool),
}

impl PlayingScene {
    /// The machine of an entity, or of the first of its copies.
    pub fn machine(&self, entity: usize) -> Option<MachineView> {
        let running = self.player.world.get::<&StateMachine>(*self.copies(entity).first()?).ok()?;
        let machines = self.player.animations.machines();
        let machine = machines.get(running.machine())?;
        let def = machine.def();
        let index = |name: &str| def.states.iter().position(|state| state.name == name);

        let value = |name: &str, kind| -> Result<ParamState, AnimatorError> {
            Ok(match kind {
                ParamKind::Number => ParamState::Number(running.get(machine.param(name)?)?),
                ParamKind::Direction => ParamState::Direction(running.get(machine.param(name)?)?),
                ParamKind::Trigger => {
                    ParamState::Trigger(running.is_triggered(machine.param(name)?)?)
                }
                _ => ParamState::Bool(running.get(machine.param(name)?)?),
            })
        };
        let params = def.params.iter();
        Some(MachineView {
            states: def.states.iter().map(|state| state.name.clone()).collect(),
            active: running.state().and_then(|state| index(machines.state_name(state)?)),
            params: params
                .filter_map(|it| Some((it.name.clone(), value(&it.name, it.kind).ok()?)))
                .collect(),
        })
    }

    /// Sets a parameter of the machine of each of an entity's copies. It lasts through edits.
    ///
    /// # Errors
    /// If it has no machine, or that has no such parameter.
    pub fn set_param(
        &mut self,
        entity: usize,
        name: &str,
        to: ParamState,
    ) -> Result<(), AnimatorError> {
        if !matches!(to, ParamState::Trigger(_)) {
            self.tried.insert((entity, name.into()), to);
        }
        self.control_each(entity, |control| match to {
            ParamState::Bool(value) => control.set(name, value),
            ParamState::Number(value) => control.set(name, value),
            ParamState::Direction(value) => control.set(name, value),
            ParamState::Trigger(true) => control.trigger(name),
            ParamState::Trigger(false) => control.reset_trigger(name),
        })
    }

    /// Puts the machine of each of an entity's copies in a state.
    ///
    /// # Errors
    /// If it has no machine, or that has no such state.
    pub fn enter(&mut self, entity: usize, state: &str) -> Result<(), AnimatorError> {
        self.control_each(entity, |control| control.enter(state))
    }

    fn control_each(
        &mut self,
        entity: usize,
        act: impl Fn(&mut AnimatorControl<'_>) -> Result<(), AnimatorError>,
    ) -> Result<(), AnimatorError> {
        let copies = self.copies(entity).to_vec();
        copies.into_iter().try_for_each(|it| {
            act(&mut self.player.animations.animator(&mut self.player.world, it)?)
        })
    }
}
