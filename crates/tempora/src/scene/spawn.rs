//! Carries a plan out, and undoes it.

use std::sync::Arc;

use hecs::{Entity, EntityBuilder, World};
use tempora_sprite::{Emitters, Parent, despawn_trees, follow_sockets};
use tempora_tween::{Timeline, TimelineId};

use super::error::{ErrorContext, Result, each};
use super::host::Host;
use super::plan::{Entry, ScenePlan};
use crate::Animations;

/// The component of an entity that stands for one spawning. [`World::clear`] removes it, after
/// which the scene's ids may belong to others. Only its address matters.
#[derive(Clone)]
struct SpawnMarker(Arc<()>);

/// What a scene has put in a world.
pub(super) struct Spawned {
    marker: (Entity, SpawnMarker),
    /// For each entry of the plan.
    pub(super) entities: Vec<Vec<Entity>>,
    /// For each timeline of the plan.
    pub(super) timelines: Vec<Timeline>,
    /// The scene's own playbacks, and then its entities'.
    pub(super) playing: Vec<TimelineId>,
}

impl Spawned {
    /// The plan has been checked, so this fails only on an unlucky combination of varied values.
    pub(super) fn new(host: &mut Host<'_>, plan: &ScenePlan) -> Result<Self> {
        let marker = SpawnMarker(Arc::new(()));
        let mut spawned = Self {
            marker: (host.world.spawn((marker.clone(),)), marker),
            entities: vec![Vec::new(); plan.entries.len()],
            timelines: Vec::new(),
            playing: Vec::new(),
        };
        match spawned.fill(host, plan) {
            Ok(()) => Ok(spawned),
            Err(error) => {
                spawned.despawn(host.world, host.animations);
                Err(error)
            }
        }
    }

    pub(super) fn is_in(&self, world: &World) -> bool {
        let (entity, ours) = &self.marker;
        world.get::<&SpawnMarker>(*entity).is_ok_and(|found| Arc::ptr_eq(&found.0, &ours.0))
    }

    pub(super) fn despawn(self, world: &mut World, animations: &mut Animations) {
        for &id in &self.playing {
            if let Ok(timeline) = animations.timeline(world, id) {
                timeline.release();
            }
        }
        if self.is_in(world) {
            // A scene that is reloaded or sought must not keep the lingering particles of the last.
            for &entity in self.entities.iter().flatten() {
                _ = world.remove_one::<Emitters>(entity);
            }
            despawn_trees(world, self.entities.into_iter().flatten().chain([self.marker.0]));
        }
    }

    fn fill(&mut self, host: &mut Host<'_>, plan: &ScenePlan) -> Result<()> {
        let mut builder = EntityBuilder::new();
        for &index in &plan.spawn_order {
            let entry = &plan.entries[index];
            for copy in 0..entry.fixed.total {
                entry.add_components(&mut builder, copy).at(entry.origin)?;
                if let Some(parent) = entry.fixed.parent {
                    builder.add(Parent(self.entities[parent][copy / entry.fixed.per_parent]));
                }
                self.entities[index].push(host.order.spawn(host.world, builder.build()));
            }
        }
        for (origin, timeline) in &plan.timelines {
            self.timelines.push(timeline.build(|entry| &self.entities[entry]).at(*origin)?);
        }
        for (origin, playback) in &plan.playbacks {
            let playback = playback.on(&self.timelines, None, plan.seed.nth(origin.index));
            self.playing
                .push(host.animations.start_timeline(host.world, playback.kept()).at(*origin)?);
        }
        for (index, entry) in plan.entries.iter().enumerate() {
            self.start_motion(host, entry, index).at(entry.origin)?;
        }
        for (entry, entities) in plan.entries.iter().zip(&self.entities) {
            show_first_frames(host, entry, entities).at(entry.origin)?;
        }
        follow_sockets(host.world, host.sheets);
        // Effects come last: tweens' first values decide where emitters start and layers reach.
        for (entry, entities) in plan.entries.iter().zip(&self.entities) {
            start_effects(host, entry, entities).at(entry.origin)?;
        }
        let layers = plan.entries.iter().zip(&self.entities).flat_map(|(entry, entities)| {
            entities.iter().map_while(|&entity| Some((entity, entry.live.layer?)))
        });
        host.animations.add_layers(host.world, host.sheets, layers)?;
        Ok(())
    }

    fn start_motion(&mut self, host: &mut Host<'_>, entry: &Entry, index: usize) -> Result<()> {
        let (fixed, entities) = (&entry.fixed, &self.entities[index]);
        each("tweens", fixed.tweens.iter().enumerate(), |(number, tween)| {
            let delays = tween.stagger_delays(entities.len())?;
            for (copy, &entity) in entities.iter().enumerate() {
                let seed = fixed.seed.nth(copy).named("tweens").nth(number);
                let tween = tween.on(entity, seed, delays.get(copy).copied().unwrap_or_default());
                host.animations.start(host.world, tween.group(fixed.group))?;
            }
            Ok(())
        })?;
        each("play", fixed.playbacks.iter().enumerate(), |(number, playback)| {
            for (copy, &entity) in entities.iter().enumerate() {
                let seed = fixed.seed.nth(copy).named("play").nth(number);
                let playback = playback.on(&self.timelines, Some(entity), seed);
                self.playing.push(host.animations.start_timeline(host.world, playback)?);
            }
            Ok(())
        })?;
        Ok(())
    }
}

fn show_first_frames(host: &mut Host<'_>, entry: &Entry, entities: &[Entity]) -> Result<()> {
    let Some(animator) = &entry.fixed.animator else { return Ok(()) };
    for &entity in entities {
        // Using a control makes the animator show its first frame, without waiting for a step.
        host.animations.animator(host.world, entity)?.set_enabled(animator.is_enabled());
    }
    Ok(())
}

fn start_effects(host: &mut Host<'_>, entry: &Entry, entities: &[Entity]) -> Result<()> {
    for (copy, &entity) in entities.iter().enumerate() {
        for (name, def) in entry.emitters(copy) {
            host.animations.add_emitter(host.world, entity, name, def)?;
        }
    }
    Ok(())
}
