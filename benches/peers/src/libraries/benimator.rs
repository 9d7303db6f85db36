//! benimator, with a `State` component in hecs and one animation shared by every sprite.

use std::time::Duration;

use benimator::{Animation, FrameRate, State};
use tempora::hecs::World;
use tempora::{FrameId, Sprite, Transform};
use tempora_bench::{FPS, FRAMES, Result, STEP, Workload, clip_phase};

use super::hecs;
use crate::contender::{Contender, Executor, Library, Values};
use crate::expected::EXACT;

pub const LIBRARY: Library = Library {
    name: "benimator",
    workloads: &[Workload::Clips],
    executors: &[Executor::SingleThreaded],
    build,
    curves: EXACT,
};

fn build(_: Workload, entities: usize, _: Executor) -> Result<Box<dyn Contender>> {
    let clip = Animation::from_indices(0..FRAMES as usize, FrameRate::from_fps(FPS)).repeat();
    let length = Duration::from_secs_f64(f64::from(FRAMES) / FPS);
    let mut world = World::new();
    world.spawn_batch((0..entities).map(|index| {
        let mut state = State::new();
        state.update(&clip, length.mul_f64(clip_phase(index).into()));
        (Transform::IDENTITY, Sprite::new(FrameId(state.frame_index() as u32)), state)
    }));
    Ok(Box::new(Clips { world, clip }))
}

struct Clips {
    world: World,
    clip: Animation,
}

impl Contender for Clips {
    fn step(&mut self) -> Result {
        let dt = STEP.to_duration();
        for (sprite, state) in self.world.query_mut::<(&mut Sprite, &mut State)>() {
            let shown = state.frame_index();
            state.update(&self.clip, dt);
            // Most steps leave the frame as it is, and need not touch the sprite's memory.
            if state.frame_index() != shown {
                sprite.frame = FrameId(state.frame_index() as u32);
            }
        }
        Ok(())
    }

    fn values(&self) -> Values {
        hecs::frames(&self.world)
    }
}
