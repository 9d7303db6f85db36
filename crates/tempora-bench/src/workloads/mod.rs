//! How each workload is set up and stepped.

pub(crate) mod clips;
pub(crate) mod drawing;
pub(crate) mod frames;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
pub(crate) mod horde;
pub(crate) mod motions;
pub(crate) mod numbers;
pub(crate) mod schedule;
mod shuffle;
pub(crate) mod snapshot;
pub(crate) mod tweens;

pub use shuffle::{Shuffler, aged_world};
use tempora::hecs::{Entity, World};
use tempora::{Animations, Transform};

use crate::{Result, STEP, Scenario};

/// A world and its animations, with nothing to do between steps.
pub(crate) struct Animated {
    pub(crate) world: World,
    pub(crate) anim: Animations,
}

impl Animated {
    pub(crate) fn new(anim: Animations) -> Self {
        Self { world: World::new(), anim }
    }
}

impl Scenario for Animated {
    fn step(&mut self) -> Result {
        Ok(self.anim.step(&mut self.world, STEP)?)
    }

    fn world(&self) -> &World {
        &self.world
    }
}

pub(crate) fn spawn_transforms(world: &mut World, count: usize) -> Vec<Entity> {
    world.spawn_batch((0..count).map(|_| (Transform::IDENTITY,))).collect()
}
