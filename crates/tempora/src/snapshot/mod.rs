//! Snapshots, checksums and saved games.
//!
//! There are two forms of the same state. A [`Snapshot`] copies it as it is stored, which is fast.
//! A *description* says what it means with no trace of storage: hashed, that is a checksum, and
//! written out it is a saved game. Loading turns a description into a snapshot, checking as it
//! goes, and only then restores that, which cannot fail.
//!
//! This file takes and restores snapshots, out of `entities` and one `column` for each of the
//! registered `components`. `describe` makes and reads descriptions, `names` says what their ids stand
//! for, and `file` is their container.

mod column;
mod components;
mod describe;
mod entities;
mod error;
mod event_id;
mod file;
mod names;
mod saved_entities;

use std::any::Any;
use std::fmt;

use column::{AnyColumn, TypedColumn};
use components::ComponentKinds;
pub use entities::Restore;
use entities::{Entities, RestoreScratch};
pub use error::SaveError;
pub use event_id::EventId;
use hecs::{Component, Entity, World};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempora_core::{Clocks, Time};
use tempora_sprite::internal::{Lingering, SpriteSnapshot, despawn_lingering};
use tempora_tween::Registry;
use tempora_tween::internal::{TweenSnapshot, marker_of};

use crate::{Animations, FailedCue};

/// A copy of a world's animations, its entities and their registered components.
///
/// Keep a few and [overwrite](Animations::snapshot) them in turn: they reuse their memory. A new
/// one is a copy of an empty world at time zero.
///
/// ```
/// use tempora::prelude::*;
/// use tempora::{Restore, Snapshot};
///
/// let (mut world, mut anim) = (World::new(), Animations::new());
/// let hero = world.spawn((Transform::IDENTITY,));
/// let slide = anim.start(&mut world, Tween::to(hero, Transform::X, 100.0, ms(400)))?;
/// anim.step(&mut world, ms(100))?;
///
/// let mut snapshot = Snapshot::new();
/// anim.snapshot(&world, &mut snapshot);
/// let checksum = anim.checksum(&world);
///
/// anim.step(&mut world, ms(500))?;
/// world.despawn(hero)?;
///
/// anim.restore(&mut world, &snapshot, Restore::World);
/// assert_eq!(anim.checksum(&world), checksum);
/// assert_eq!(world.get::<&Transform>(hero)?.position.x, 25.0);
/// assert_eq!(anim.tween(&mut world, slide)?.time(), ms(100));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Snapshot {
    clocks: Clocks,
    entities: Entities,
    columns: Vec<Box<dyn AnyColumn>>,
    tweens: TweenSnapshot,
    sprites: SpriteSnapshot,
    failed_cues: Vec<FailedCue>,
    /// How many closures and futures had ever been attached.
    listeners: u64,
}

impl Snapshot {
    /// A copy of an empty world at time zero, which has allocated next to nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The host time at which it was taken.
    pub fn time(&self) -> Time {
        self.clocks.host_now()
    }

    /// The entities that Tempora had spawned for particles.
    fn lingering(&self) -> impl Iterator<Item = Entity> {
        let mut columns = self.columns.iter().map(|column| &**column as &dyn Any);
        let column = columns.find_map(<dyn Any>::downcast_ref::<TypedColumn<Lingering>>);
        column.into_iter().flat_map(|column| column.owners(self.entities.rows()))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("time", &self.time())
            .field("entities", &self.entities.living().len())
            .finish_non_exhaustive()
    }
}

/// What an [`Animations`] keeps for snapshots.
pub(crate) struct Snapshots {
    components: ComponentKinds,
    scratch: RestoreScratch,
}

impl Snapshots {
    pub(crate) fn new(registry: &mut Registry) -> Self {
        Self { components: ComponentKinds::new(registry), scratch: RestoreScratch::default() }
    }
}

/// Snapshots. Take and restore them between steps.
impl Animations {
    /// Includes a component of yours in snapshots, checksums and saved games.
    ///
    /// Files know it as `name`. This replaces any registration of the same type or name. It must
    /// serialise the same way whenever it is equal, which a `HashMap` does not. Tweens of its
    /// [fields](crate::field) are saved with no registering of their own.
    pub fn register_component<T>(&mut self, name: &'static str) -> &mut Self
    where
        T: Component + Clone + Serialize + DeserializeOwned,
    {
        self.snapshots.components.add_saved::<T>(name, &mut self.registry);
        self
    }

    /// Includes a component of yours in snapshots, but not in checksums or saved games.
    pub fn register_unsaved_component<T: Component + Clone>(&mut self) -> &mut Self {
        self.snapshots.components.add_unsaved::<T>();
        self
    }

    /// Sets whether snapshots, checksums and saved games include particles. They do by default.
    ///
    /// Emitters are included either way. Without their particles, a restore keeps those that had
    /// been born by then and are still alive, and a replay bears the later ones again.
    pub fn set_snapshot_particles(&mut self, included: bool) {
        self.snapshots.components.set_particles(included);
    }

    /// Overwrites `into` with all animation state, the entities and their registered components.
    ///
    /// Clips, machines, timelines and other assets are referred to, not copied. hecs does not list
    /// an entity that is only reserved, so [flush](World::flush) the world first to be sure of it.
    ///
    /// # Panics
    /// If a registered component is borrowed mutably.
    pub fn snapshot(&self, world: &World, into: &mut Snapshot) {
        into.clocks.clone_from(&self.clocks);
        into.entities.capture(world);
        self.snapshots.components.capture(world, &mut into.columns);
        into.tweens.take(&self.tweens, world, &*self.executor);
        into.sprites.take((&self.animators, &self.particles, &self.parallax));
        into.failed_cues.clone_from(&self.failed_cues);
        into.listeners = self.listeners.next_number();
    }

    /// Goes back, or forward, to `from`. Handles and entities from before it work as they did, and
    /// [`events`](Self::events) are those of the step before it.
    ///
    /// Closures attached since are dropped, and futures made since resolve as stopped: a replay
    /// attaches them again. Older ones stay, but one that has been dropped does not return.
    pub fn restore(&mut self, world: &mut World, from: &Snapshot, scope: Restore) {
        world.flush();
        if scope == Restore::Replace {
            *world = World::new();
        }
        // The tween engine keeps its lanes on an entity of its own, its "marker".
        let (marker, saved_marker) = (marker_of(&self.tweens, world), from.tweens.marker());
        if let Some(marker) = marker.filter(|&marker| Some(marker) != saved_marker) {
            world.despawn(marker).expect("the engine has just found it");
        }

        let scratch = &mut self.snapshots.scratch;
        let marker = match scope {
            Restore::World => {
                from.entities.restore(world, scratch);
                saved_marker
            }
            Restore::Replace => {
                from.entities.rebuild(world);
                saved_marker
            }
            Restore::Animation => {
                scratch.set_members(from.entities.living());
                despawn_lingering(world, |entity| !scratch.contains(entity));
                entities::revive(world, from.lingering().chain(saved_marker));
                saved_marker.map(|saved| {
                    let is_unused = world.entity(saved).is_ok_and(|found| found.is_empty());
                    if is_unused || marker == saved_marker { saved } else { world.spawn(()) }
                })
            }
        };
        for column in &from.columns {
            column.restore(world, from.entities.rows(), scope, scratch);
        }
        scratch.trim_to(&from.entities);

        self.clocks.clone_from(&from.clocks);
        from.tweens.restore(&mut self.tweens, world, marker, &*self.executor);
        from.sprites.restore(&mut self.animators, &mut self.particles, &mut self.parallax);
        self.failed_cues.clone_from(&from.failed_cues);
        self.listeners.keep_first(from.listeners);
        self.delivery.abandon();
    }
}
