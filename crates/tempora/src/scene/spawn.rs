//! Carries a plan out, and undoes it.

use std::sync::Arc;

use hecs::{Entity, EntityBuilder, World};
use tempora_sprite::{Parent, despawn_trees};
use tempora_tween::{Timeline, TimelineId};

use super::Host;
use super::fault::{Blame, Result, each};
use super::plan::{Entry, Plan};
use crate::Animations;

/// The component of an entity that stands for one spawning. [`World::clear`] removes it, after
/// which the scene's ids may belong to others. Only its address matters.
#[derive(Clone)]
struct Presence(Arc<()>);

/// What a scene has put in a world.
pub(super) struct Spawned {
    presence: (Entity, Presence),
    /// For each entry of the plan.
    pub(super) entities: Vec<Vec<Entity>>,
    /// For each timeline of the plan.
    pub(super) timelines: Vec<Timeline>,
    /// The scene's own playbacks, and then its entities'.
    pub(super) playing: Vec<TimelineId>,
}

impl Spawned {
    /// The plan has been checked, so this fails only on an unlucky combination of varied values.
    pub(super) fn new(host: &mut Host<'_>, plan: &Plan) -> Result<Self> {
        let presence = Presence(Arc::new(()));
        let mut spawned = Self {
            presence: (host.world.spawn((presence.clone(),)), presence),
            entities: vec![Vec::new(); plan.entries.len()],
            timelines: Vec::new(),
            playing: Vec::new(),
        };
        match spawned.fill(host, plan) {
            Ok(()) => Ok(spawned),
            Err(fault) => {
                spawned.despawn(host.world, host.animations);
                Err(fault)
            }
        }
    }

    pub(super) fn is_in(&self, world: &World) -> bool {
        let (entity, ours) = &self.presence;
        world.get::<&Presence>(*entity).is_ok_and(|found| Arc::ptr_eq(&found.0, &ours.0))
    }

    pub(super) fn despawn(self, world: &mut World, animations: &mut Animations) {
        for &id in &self.playing {
            if let Ok(timeline) = animations.timeline(world, id) {
                timeline.release();
            }
        }
        if self.is_in(world) {
            despawn_trees(world, self.entities.into_iter().flatten().chain([self.presence.0]));
        }
    }

    fn fill(&mut self, host: &mut Host<'_>, plan: &Plan) -> Result<()> {
        let mut builder = EntityBuilder::new();
        for &index in &plan.spawn_order {
            let entry = &plan.entries[index];
            for copy in 0..entry.role.total {
                entry.add_components(&mut builder, copy).at(entry.origin)?;
                if let Some(parent) = entry.role.parent {
                    builder.add(Parent(self.entities[parent][copy / entry.role.per_parent]));
                }
                self.entities[index].push(host.order.spawn(host.world, builder.build()));
            }
        }
        for (origin, timeline) in &plan.timelines {
            self.timelines.push(timeline.build(|entry| &self.entities[entry]).at(*origin)?);
        }
        for (origin, playback) in &plan.playbacks {
            let playback = playback.of(&self.timelines, None, plan.dice.nth(origin.index));
            self.playing
                .push(host.animations.start_timeline(host.world, playback.kept()).at(*origin)?);
        }
        for (index, entry) in plan.entries.iter().enumerate() {
            self.start_motion(host, entry, index).at(entry.origin)?;
        }
        // After the motion, whose first values say where emitters start and how far trees reach.
        for (entry, entities) in plan.entries.iter().zip(&self.entities) {
            start_effects(host, entry, entities).at(entry.origin)?;
        }
        Ok(())
    }

    fn start_motion(&mut self, host: &mut Host<'_>, entry: &Entry, index: usize) -> Result<()> {
        let (role, entities) = (&entry.role, &self.entities[index]);
        each("tweens", role.tweens.iter().enumerate(), |(number, tween)| {
            let delays = tween.stagger_delays(entities.len())?;
            for (copy, &entity) in entities.iter().enumerate() {
                let dice = role.dice.nth(copy).of("tweens").nth(number);
                let tween = tween.on(entity, dice, delays.get(copy).copied().unwrap_or_default());
                host.animations.start(host.world, tween.group(role.group))?;
            }
            Ok(())
        })?;
        each("play", role.playbacks.iter().enumerate(), |(number, playback)| {
            for (copy, &entity) in entities.iter().enumerate() {
                let dice = role.dice.nth(copy).of("play").nth(number);
                let playback = playback.of(&self.timelines, Some(entity), dice);
                self.playing.push(host.animations.start_timeline(host.world, playback)?);
            }
            Ok(())
        })?;
        Ok(())
    }
}

fn start_effects(host: &mut Host<'_>, entry: &Entry, entities: &[Entity]) -> Result<()> {
    for (copy, &entity) in entities.iter().enumerate() {
        if let Some(animator) = &entry.role.animator {
            // Any control begins it, so that the scene can be drawn before its first step.
            host.animations.animator(host.world, entity)?.set_enabled(animator.is_enabled());
        }
        for (name, def) in entry.emitters(copy) {
            host.animations.add_emitter(host.world, entity, name, def)?;
        }
        if let Some(layer) = entry.looks.layer {
            host.animations.add_layer(host.world, host.sheets, entity, layer)?;
        }
    }
    Ok(())
}
