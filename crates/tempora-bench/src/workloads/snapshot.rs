//! The workload of saving and restoring.

use tempora::hecs::World;
use tempora::{Animations, Restore, Snapshot};

use super::{Animated, tweens};
use crate::{Motion, Result, Scenario};

struct RoundTrip {
    scene: Animated,
    snapshot: Snapshot,
}

pub(crate) fn round_trip(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let scene = tweens::yoyos(anim, count, 1, Motion::mixed)?;
    Ok(Box::new(RoundTrip { scene, snapshot: Snapshot::new() }))
}

impl Scenario for RoundTrip {
    fn prepare(&mut self) -> Result {
        self.scene.step()
    }

    fn step(&mut self) -> Result {
        let Animated { world, anim } = &mut self.scene;
        anim.snapshot(world, &mut self.snapshot);
        anim.restore(world, &self.snapshot, Restore::World);
        Ok(())
    }

    fn world(&self) -> &World {
        &self.scene.world
    }
}
