//! This crate's part in snapshots and saved games. It serves only the `tempora` crate, and is no
//! part of the API.

use hecs::{Entity, World};
use serde::{Deserialize, Serialize};
use tempora_core::Clocks;
use tempora_core::internal::saving::{Fault, counter};
use tempora_state::{Animator, StateMachine};
use tempora_tween::Registry;

pub use crate::animator::AnimatedSprites;
use crate::animator::{AnimatorSnapshot, SavedAnimators};
use crate::particles::SavedEmitters;
pub use crate::particles::{Lingering, despawn_lingering};
pub use crate::particles::{clone_settings, clone_without_particles};
pub use crate::sheets::{FrameMap, SavedSheets, SavedTextures, take_sheets};
use crate::{Animators, Emitters, Parallax, Particles};

/// The engines of this crate.
pub type SpriteEngines<'a> = (&'a Animators, &'a Particles, &'a Parallax);

/// A copy of what the engines hold outside the world.
#[derive(Debug, Default)]
pub struct SpriteSnapshot {
    animators: AnimatorSnapshot,
    emitters_added: u64,
    layers_added: u64,
}

impl SpriteSnapshot {
    /// Overwrites this with the engines as they are.
    pub fn take(&mut self, (animators, particles, parallax): SpriteEngines<'_>) {
        self.animators.take(animators);
        self.emitters_added = particles.added;
        self.layers_added = parallax.added;
    }

    /// Makes the engines what they were.
    pub fn restore(
        &self,
        animators: &mut Animators,
        particles: &mut Particles,
        parallax: &mut Parallax,
    ) {
        self.animators.restore(animators);
        particles.added = self.emitters_added;
        parallax.added = self.layers_added;
    }
}

/// The description of the engines, and of the components that refer to assets or hold pools.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedSprites {
    animators: SavedAnimators,
    emitters: SavedEmitters,
    emitters_added: u64,
    layers_added: u64,
}

/// What a [`SavedSprites`] describes.
#[derive(Debug, Default)]
pub struct LoadedSprites {
    /// The engines.
    pub engines: SpriteSnapshot,
    /// The animators.
    pub animators: Vec<(Entity, Animator)>,
    /// The state machines.
    pub machines: Vec<(Entity, StateMachine)>,
    /// What the animators show on their sprites.
    pub animated: AnimatedSprites,
    /// The emitters.
    pub emitters: Vec<(Entity, Emitters)>,
}

impl SavedSprites {
    /// Describes the engines and their components in `world`.
    pub fn of(
        (animators, particles, parallax): SpriteEngines<'_>,
        world: &World,
        clocks: &Clocks,
        with_particles: bool,
    ) -> Self {
        Self {
            animators: SavedAnimators::of(animators, world, clocks),
            emitters: SavedEmitters::of(world, clocks, with_particles),
            emitters_added: particles.added,
            layers_added: parallax.added,
        }
    }

    /// Builds what this describes from the assets of `animators` and `registry`.
    ///
    /// # Errors
    /// If one is missing, or no engine could have been in this state.
    pub fn load(
        &self,
        animators: &Animators,
        clocks: &Clocks,
        registry: &Registry,
    ) -> Result<LoadedSprites, Fault> {
        let emitters = self.emitters.load(clocks, registry)?;
        let mut loaded = LoadedSprites { emitters, ..LoadedSprites::default() };
        loaded.engines = SpriteSnapshot {
            animators: self.animators.load(animators, clocks, &mut loaded)?,
            emitters_added: counter(self.emitters_added)?,
            layers_added: counter(self.layers_added)?,
        };
        Ok(loaded)
    }
}
