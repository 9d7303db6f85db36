//! Copies and descriptions of the engine, and descriptions of a world's animators.

use hecs::{Entity, Or, World};
use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::{Fault, incidental_if_default};
use tempora_core::{Clocks, Time};
use tempora_state::internal::{SavedAnimator, SavedEventKind, SavedMachine, SeenAssets, pose_key};
use tempora_state::{Animator, ClipSetId, Clips, Pose, StateMachine};

use super::row::{AnimatorRow, is_replaced};
use super::{AnimatorEvent, Animators};
use crate::Sprite;
use crate::components::sprite::Posed;
use crate::internal::{FrameMap, LoadedSprites};

/// The engine's state. Its clips and machines are assets, and stay as they are on a restore.
#[derive(Debug, Default)]
pub(crate) struct AnimatorSnapshot {
    /// What the animators were fitted to, so that they can be fitted to any replacements.
    fitted: SeenAssets,
    stepped_to: Time,
    events: Vec<AnimatorEvent>,
    pending: Vec<AnimatorEvent>,
}

impl AnimatorSnapshot {
    pub(crate) fn take(&mut self, engine: &Animators) {
        self.fitted = engine.fitted.clone();
        self.stepped_to = engine.stepped_to;
        self.events.clone_from(&engine.events);
        self.pending.clone_from(&engine.pending);
    }

    pub(crate) fn restore(&self, engine: &mut Animators) {
        engine.fitted = self.fitted.clone();
        engine.is_edited = true;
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
    #[serde(default)]
    shows: Shows,
    /// A copy of the component, since animators are loaded before components are read.
    #[serde(default, serialize_with = "incidental_if_default")]
    clip_set: Option<ClipSetId>,
}

/// What the sprite of an animator shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Shows {
    /// Its own frame, until the animator comes to another.
    #[default]
    Own,
    /// The animator's frame, whichever that is in a new version of the clip.
    Pose,
    /// Its own frame, until the next step.
    Stale,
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
        let (refit, mut pending) = (engine.due_refit(), engine.pending.clone());
        type Driven<'a> = Or<&'a Animator, &'a StateMachine>;
        let mut query = world.query::<(Entity, Driven<'_>, Option<&ClipSetId>, Option<&Sprite>)>();
        let mut rows = Vec::from_iter(query.iter().map(|(entity, parts, clip_set, sprite)| {
            let (mut animator, mut machine) = (parts.left().copied(), parts.right().cloned());
            // A file cannot hold the clips that were replaced, so copies are fitted to the new ones.
            if let (Some(refit), Some(animator)) = (&refit, &mut animator) {
                let row = AnimatorRow {
                    animator,
                    machine: machine.as_mut(),
                    fade: None,
                    clip_set,
                    sprite: None,
                };
                engine.refit_row(refit, entity, row, clocks, &mut pending);
            }
            let posed = animator
                .zip(sprite)
                .and_then(|(it, sprite)| Some((it, sprite, pose_of(&it, clips)?)));
            let shows = match posed {
                Some((it, sprite, _)) if refit.is_some() || is_replaced(sprite, &it) => {
                    Shows::Stale
                }
                Some((_, sprite, pose)) if sprite.frame == pose.frame => Shows::Pose,
                _ => Shows::Own,
            };
            SavedRow {
                entity,
                animator: animator.map(|animator| SavedAnimator::of(&animator, clips, clocks)),
                machine: machine.map(|machine| SavedMachine::of(&machine, machines)),
                shows,
                clip_set: clip_set.copied(),
            }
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
        let (events, pending) = (describe(&engine.events), describe(&pending));
        Self { stepped_to: engine.stepped_to, rows, events, pending }
    }

    /// Returns the engine's state, and adds the components to `loaded`.
    pub(crate) fn load(
        &self,
        engine: &Animators,
        clocks: &Clocks,
        loaded: &mut LoadedSprites,
    ) -> Result<AnimatorSnapshot, Fault> {
        let (clips, machines) = (engine.clips(), engine.machines());
        for &SavedRow { entity, ref animator, ref machine, shows, clip_set } in &self.rows {
            let within = |fault: Fault| fault.within(format_args!("entity {entity:?}"));
            let machine = machine.as_ref().map(|machine| machine.load(machines));
            let mut machine = machine.transpose().map_err(within)?;
            if let Some(animator) = animator {
                let animator = animator
                    .load(machine.as_mut(), clip_set, clips, machines, clocks)
                    .map_err(within)?;
                let posed = Posed(pose_key(&animator));
                let sprite = pose_of(&animator, clips).map(|pose| AnimatedSprite {
                    entity,
                    pose,
                    posed,
                    shows,
                });
                loaded.animated.0.extend(sprite);
                loaded.animators.push((entity, animator));
            }
            loaded.machines.extend(machine.map(|machine| (entity, machine)));
        }
        // An event about a marker, clip or state that the game no longer has can matter to nobody.
        let resolve = |events: &[SavedEvent]| {
            Vec::from_iter(events.iter().filter_map(|&SavedEvent { time, entity, ref kind }| {
                Some(AnimatorEvent { time, entity, kind: kind.load(clips, machines).ok()? })
            }))
        };
        let mut fitted = engine.fitted.clone();
        fitted.catch_up(clips, machines);
        let (events, pending) = (resolve(&self.events), resolve(&self.pending));
        Ok(AnimatorSnapshot { fitted, stepped_to: self.stepped_to, events, pending })
    }
}

/// The pose that `animator` gives its sprite.
fn pose_of(animator: &Animator, clips: &Clips) -> Option<Pose> {
    animator.pose(clips).filter(|_| animator.is_enabled())
}

/// What the animators of a loaded game show, in order of entity.
#[derive(Debug, Default)]
pub struct AnimatedSprites(Vec<AnimatedSprite>);

#[derive(Debug)]
struct AnimatedSprite {
    entity: Entity,
    pose: Pose,
    posed: Posed,
    shows: Shows,
}

impl AnimatedSprites {
    /// Gives a sprite, which has been read with its frames as they were saved, those of this program.
    ///
    /// # Errors
    /// If its frame is gone, and it has no animator to give it another.
    pub fn fit(&self, entity: Entity, sprite: &mut Sprite, frames: &FrameMap) -> Result<(), Fault> {
        let found = self.0.binary_search_by_key(&entity, |animated| animated.entity);
        let animated = found.ok().map(|index| &self.0[index]);
        match (frames.frame(sprite.frame), animated) {
            (Ok(frame), Some(it)) if it.shows != Shows::Pose || frame == it.pose.frame => {
                sprite.frame = frame;
            }
            (_, Some(AnimatedSprite { pose, .. })) => {
                sprite.frame = pose.frame;
                sprite.offset = pose.offset;
            }
            (frame, None) => sprite.frame = frame?,
        }
        if let Some(animated) = animated.filter(|animated| animated.shows != Shows::Stale) {
            sprite.posed = animated.posed;
        }
        // The frame of a fade that is not running is a placeholder.
        if sprite.fade.is_running() {
            sprite.fade.frame = frames.frame(sprite.fade.frame).unwrap_or(sprite.frame);
        }
        Ok(())
    }
}
