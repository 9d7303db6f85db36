//! A scene that uses every feature, under a seeded script that never lets it settle.
//!
//! The script keeps all that it knows in a component, so that it is rolled back with the rest.

mod assets;
mod script;

use std::sync::Arc;

pub(crate) use assets::{Assets, Body, Director, Marked, Order};
use tempora::prelude::*;
use tempora::schedule::{Executor, Serial};
use tempora::{DrawList, DrawOrder, Instance, Restore, Snapshot};

/// Enough that tweens, animators and particles are each shared between threads.
const CROWD: u32 = 52_000;
const SCRIPTED_STEPS: usize = 300;

pub(crate) struct Scene {
    pub(crate) world: World,
    pub(crate) anim: Animations,
    pub(crate) assets: Assets,
    pub(crate) order: DrawOrder,
    list: DrawList,
}

/// The checksum after a step, and that step's events.
pub(crate) type Record = (u64, Vec<Event>);

impl Scene {
    /// A program that has loaded its assets, and has no entities.
    pub(crate) fn empty(executor: Arc<dyn Executor>, order: Order) -> Self {
        let mut anim = Animations::with_executor(executor);
        let assets = Assets::load(&mut anim, order);
        Self { world: World::new(), anim, assets, order: DrawOrder::new(), list: DrawList::new() }
    }

    pub(crate) fn new(seed: u64) -> Self {
        let mut scene = Self::empty(Arc::new(Serial), Order::Usual);
        script::set_up(&mut scene, seed);
        scene
    }

    pub(crate) fn after(seed: u64, steps: usize) -> Self {
        let mut scene = Self::new(seed);
        (0..steps).for_each(|_| scene.step());
        scene
    }

    pub(crate) fn step(&mut self) {
        script::step(self);
    }

    pub(crate) fn record(&mut self, steps: usize) -> Vec<Record> {
        let step = |_| {
            self.step();
            (self.checksum(), self.anim.events().collect())
        };
        (0..steps).map(step).collect()
    }

    pub(crate) fn checksum(&self) -> u64 {
        self.anim.checksum(&self.world)
    }

    pub(crate) fn save(&self) -> Vec<u8> {
        self.anim.save(&self.world, &self.assets.sheets).unwrap()
    }

    pub(crate) fn load(&mut self, bytes: &[u8]) -> Result<(), tempora::SaveError> {
        self.anim.load(&mut self.world, &self.assets.sheets, bytes, Restore::World)
    }

    pub(crate) fn draw(&mut self) -> &[Instance] {
        let Self { world, anim, assets, order, list } = self;
        list.extract(world, order, &assets.sheets, &Camera::new(640, 480), anim.executor());
        list.instances()
    }

    /// One hash of every checksum, event and quad of a whole run. `between` is called after each
    /// scripted step, with its number.
    pub(crate) fn hash(mut self, mut between: impl FnMut(&mut Self, usize)) -> u64 {
        let mut hash = 0;
        for step in 0..SCRIPTED_STEPS {
            self.step();
            between(&mut self, step);
            hash = self.fold_events(hash);
            if step % 4 == 0 {
                hash = mix(mix(hash, self.checksum()), self.sum_of_quads());
            }
        }
        script::add_crowd(&mut self, CROWD);
        for _ in 0..3 {
            self.anim.step(&mut self.world, ms(70)).unwrap();
            hash = self.fold_events(hash);
        }
        mix(hash, self.checksum())
    }

    fn fold_events(&self, hash: u64) -> u64 {
        self.anim.events().fold(hash, |hash, event| {
            mix(hash, tempora_core::internal::saving::checksum(&event.id()))
        })
    }

    fn sum_of_quads(&mut self) -> u64 {
        let quads = self.draw().iter().map(|quad| {
            tempora_core::internal::saving::checksum(&(
                quad.origin,
                quad.x_axis,
                quad.y_axis,
                quad.region,
                quad.color,
            ))
        });
        quads.fold(0, u64::wrapping_add)
    }
}

fn mix(hash: u64, word: u64) -> u64 {
    Rng::keyed(hash, word).next_u64()
}

/// For [`Scene::hash`]: now and then, goes astray and rolls back, or moves to a new program.
pub(crate) fn interrupt(scene: &mut Scene, step: usize) {
    if step % 20 == 5 {
        let mut snapshot = Snapshot::new();
        scene.anim.snapshot(&scene.world, &mut snapshot);
        (0..8).for_each(|_| scene.step());
        scene.anim.restore(&mut scene.world, &snapshot, Restore::World);
    } else if step % 20 == 15 {
        let bytes = scene.save();
        *scene = Scene::empty(Arc::new(Serial), Order::Usual);
        scene.load(&bytes).unwrap();
    }
}
