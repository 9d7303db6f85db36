//! Copies and descriptions of the engine, and descriptions of a world's animators.

use std::sync::Arc;

use hecs::{Entity, Or, World};
use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::Fault;
use tempora_core::{Clocks, Time};
use tempora_state::internal::{SavedAnimator, SavedEventKind, SavedMachine};
use tempora_state::{Animator, Clips, Machines, StateMachine};

use super::{AnimatorEvent, Animators};

/// The engine's state. Its clips and machines are assets, and stay as they are on a restore.
#[derive(Debug, Default)]
pub(crate) struct AnimatorSnapshot {
    /// What the animators were fitted to, so that they can be fitted to any replacements.
    fitted: Option<(Arc<Clips>, Arc<Machines>)>,
    stepped_to: Time,
    events: Vec<AnimatorEvent>,
    pending: Vec<AnimatorEvent>,
}

impl AnimatorSnapshot {
    pub(crate) fn take(&mut self, engine: &Animators) {
        let current = || (engine.clips.clone(), engine.machines.clone());
        self.fitted = Some(engine.fitted.clone().unwrap_or_else(current));
        self.stepped_to = engine.stepped_to;
        self.events.clone_from(&engine.events);
        self.pending.clone_from(&engine.pending);
    }

    pub(crate) fn restore(&self, engine: &mut Animators) {
        engine.fitted = self.fitted.clone().filter(|(clips, machines)| {
            !(Arc::ptr_eq(clips, &engine.clips) && Arc::ptr_eq(machines, &engine.machines))
        });
        engine.stepped_to = self.stepped_to;
        engine.events.clone_from(&self.events);
        engine.pending.clone_from(&self.pending);
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedAnimators {
    stepped_to: Time,
    /// In order of entity.
    rows: Vec<SavedRow>,
    events: Vec<SavedEvent>,
    /// Those of calls since the last step.
    pending: Vec<SavedEvent>,
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedRow {
    entity: Entity,
    animator: Option<SavedAnimator>,
    machine: Option<SavedMachine>,
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedEvent {
    time: Time,
    entity: Entity,
    kind: SavedEventKind,
}

impl SavedAnimators {
    pub(crate) fn of(engine: &Animators, world: &World, clocks: &Clocks) -> Self {
        let (clips, machines) = (engine.clips(), engine.machines());
        let mut query = world.query::<(Entity, Or<&Animator, &StateMachine>)>();
        let mut rows = Vec::from_iter(query.iter().map(|(entity, parts)| SavedRow {
            entity,
            animator: parts.left().map(|animator| SavedAnimator::of(animator, clips, clocks)),
            machine: parts.right().map(|machine| SavedMachine::of(machine, machines)),
        }));
        rows.sort_unstable_by_key(|row| row.entity);

        let describe = |events: &[AnimatorEvent]| {
            let mut events = Vec::from_iter(events.iter().map(|event| SavedEvent {
                time: event.time,
                entity: event.entity,
                kind: SavedEventKind::of(event.kind, clips, machines),
            }));
            events.sort_by_key(|event| (event.time, event.entity));
            events
        };
        let (events, pending) = (describe(&engine.events), describe(&engine.pending));
        Self { stepped_to: engine.stepped_to, rows, events, pending }
    }

    /// Returns the engine's state, and appends the components to `animators` and `instances`.
    pub(crate) fn load(
        &self,
        engine: &Animators,
        clocks: &Clocks,
        animators: &mut Vec<(Entity, Animator)>,
        instances: &mut Vec<(Entity, StateMachine)>,
    ) -> Result<AnimatorSnapshot, Fault> {
        let (clips, machines) = (engine.clips(), engine.machines());
        for &SavedRow { entity, ref animator, ref machine } in &self.rows {
            let within = |fault: Fault| fault.within(format_args!("entity {entity:?}"));
            let machine = machine.as_ref().map(|machine| machine.load(machines));
            let mut machine = machine.transpose().map_err(within)?;
            if let Some(animator) = animator {
                let animator = animator.load(machine.as_mut(), clips, machines, clocks);
                animators.push((entity, animator.map_err(within)?));
            }
            instances.extend(machine.map(|machine| (entity, machine)));
        }
        let resolve = |events: &[SavedEvent]| {
            let events = events.iter().map(|&SavedEvent { time, entity, ref kind }| {
                Ok(AnimatorEvent { time, entity, kind: kind.load(clips, machines)? })
            });
            events.collect::<Result<_, Fault>>()
        };
        let (events, pending) = (resolve(&self.events)?, resolve(&self.pending)?);
        Ok(AnimatorSnapshot { fitted: None, stepped_to: self.stepped_to, events, pending })
    }
}
