//! Weighs the heap, and so has a process and its only test to itself.

use std::alloc::System;

use hecs::{Entity, World};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use tempora_core::{Clocks, ms};
use tempora_schedule::Serial;
use tempora_tween::{Field, Slot, TimelineDef, Tween, TweenId, Tweens, field};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

struct Dial(f32);

const DIAL: Field<f32> = field!(Dial, 0);
const CROWD: usize = 8000;

#[derive(Default)]
struct Scene {
    world: World,
    clocks: Clocks,
    tweens: Tweens,
}

impl Scene {
    fn start(&mut self, tween: Tween) -> TweenId {
        self.tweens.start(&mut self.world, &self.clocks, tween).unwrap()
    }

    fn chain(&mut self, first: TweenId, next: Tween) {
        self.tweens.chain(&mut self.world, &self.clocks, first, next).unwrap();
    }

    fn steps(&mut self, count: usize) {
        for _ in 0..count {
            self.clocks.advance(ms(20)).unwrap();
            self.tweens.step(&mut self.world, &self.clocks, &Serial);
        }
    }
}

fn turn<T>(target: T) -> Tween<T> {
    Tween::to(target, DIAL, 1.0, ms(5))
}

/// The bytes that are still held a few seconds after `burst`, with one tween going on throughout.
fn left_by(burst: impl FnOnce(&mut Scene, &[Entity])) -> isize {
    let mut scene = Scene::default();
    let crowd = Vec::from_iter(scene.world.spawn_batch((0..CROWD).map(|_| (Dial(0.0),))));
    scene.start(turn(crowd[0]).forever());
    scene.steps(1);
    let held = || {
        ALLOCATOR.stats().bytes_allocated as isize - ALLOCATOR.stats().bytes_deallocated as isize
    };
    let before = held();
    burst(&mut scene, &crowd[1..]);
    scene.steps(200);
    held() - before
}

#[test]
fn what_has_ended_is_given_back() {
    let delayed = left_by(|scene, crowd| {
        crowd.iter().for_each(|&entity| _ = scene.start(turn(entity).delay(ms(50))));
    });
    let shakes = left_by(|scene, crowd| {
        crowd.iter().for_each(|&entity| _ = scene.start(Tween::shake(entity, DIAL, 1.0, ms(50))));
    });
    let broken_chains = left_by(|scene, crowd| {
        for &entity in crowd {
            let first = scene.start(turn(entity).delay(ms(1_000_000)));
            scene.chain(first, turn(entity));
        }
        for &entity in crowd {
            scene.tweens.stop_entity(&mut scene.world, &scene.clocks, entity);
        }
    });
    let timelines = left_by(|Scene { world, clocks, tweens }, crowd| {
        let timeline = TimelineDef::new().then(turn(Slot(0))).build().unwrap();
        for &entity in crowd {
            tweens.start_timeline(world, clocks, timeline.on([entity])).unwrap();
        }
    });
    let replays = left_by(|scene, crowd| {
        let kept = scene.start(turn(crowd[0]).kept());
        for _ in 0..2 * CROWD {
            scene.tweens.control(&mut scene.world, &scene.clocks, kept).unwrap().start();
            scene.chain(kept, turn(crowd[1]));
            scene.steps(1);
        }
    });
    // One record takes 128 bytes or more.
    let left = [delayed, shakes, broken_chains, timelines, replays];
    assert!(left.iter().all(|&bytes| bytes < 24 * CROWD as isize), "{left:?}");
}
