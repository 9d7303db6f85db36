//! This crate's part in snapshots and saved games. It serves only the `tempora` crate, and is no
//! part of the API.

use std::collections::BTreeSet;

use hecs::{Entity, World};
use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::{Fault, counter};
use tempora_core::{Clocks, FrameId, Name};
use tempora_state::{Animator, StateMachine};
use tempora_tween::Registry;

use crate::animator::{AnimatorSnapshot, SavedAnimators};
use crate::particles::SavedEmitters;
pub use crate::particles::{clone_settings, clone_without_particles};
use crate::{
    Animators, Emitters, LayerContent, Parallax, ParallaxLayer, Particles, Sheets, Sprite,
};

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
            animators: self.animators.load(
                animators,
                clocks,
                &mut loaded.animators,
                &mut loaded.machines,
            )?,
            emitters_added: counter(self.emitters_added)?,
            layers_added: counter(self.layers_added)?,
        };
        Ok(loaded)
    }
}

/// The sheets that a world shows, and how their frames were numbered.
///
/// Frame numbers cannot be translated on loading, because tweens and the host's components hold
/// them as plain integers. They can only be checked.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedSheets(Vec<SavedSheet>);

#[derive(Debug, Serialize, Deserialize)]
struct SavedSheet {
    name: Name,
    first_frame: FrameId,
    frames: u32,
}

impl SavedSheets {
    /// Those of `sheets` that a sprite, an emitter or a layer of `world` has a frame of.
    pub fn of(sheets: &Sheets, world: &World) -> Self {
        let mut shown = BTreeSet::new();
        shown.extend(world.query::<&Sprite>().iter().map(|sprite| sprite.frame));
        for emitter in world.query::<&Emitters>().iter().flat_map(Emitters::iter) {
            shown.extend(&emitter.def().frames);
        }
        for layer in &mut world.query::<&ParallaxLayer>() {
            if let LayerContent::Texture(frame) = layer.def().content {
                shown.insert(frame);
            }
        }
        Self(Vec::from_iter(sheets.sheets().filter_map(|(_, sheet)| {
            let (first_frame, frames) = (sheet.frame(0)?, sheet.len() as u32);
            shown.range(first_frame..FrameId(first_frame.0 + frames)).next()?;
            Some(SavedSheet { name: sheet.name().clone(), first_frame, frames })
        })))
    }

    /// The name of the first sheet whose frames `sheets` numbers differently, if there is one.
    ///
    /// # Errors
    /// If a sheet is not there at all.
    pub fn first_moved(&self, sheets: &Sheets) -> Result<Option<&Name>, Fault> {
        for SavedSheet { name, first_frame, frames } in &self.0 {
            let is_in_place = sheets.sheet(sheets.id(name)?).is_some_and(|sheet| {
                sheet.frame(0) == Some(*first_frame) && sheet.len() >= *frames as usize
            });
            if !is_in_place {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }
}
