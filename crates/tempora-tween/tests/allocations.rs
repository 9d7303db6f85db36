//! Counts allocations, and so has a process and its only test to itself.

use std::alloc::System;

use hecs::{Entity, World};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use tempora_core::{Clocks, Ease, ms};
use tempora_schedule::Serial;
use tempora_tween::{Field, Slot, Spring, TimelineDef, Tween, Tweens, field};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[derive(Default)]
struct Dials(f32, f32, f32, f32, f32);

const DIALS: [Field<f32>; 5] =
    [field!(Dials, 0), field!(Dials, 1), field!(Dials, 2), field!(Dials, 3), field!(Dials, 4)];

#[derive(Default)]
struct Scene {
    world: World,
    clocks: Clocks,
    tweens: Tweens,
}

impl Scene {
    fn new(count: usize) -> (Self, Vec<Entity>) {
        let mut scene = Self::default();
        let crowd = scene.world.spawn_batch((0..count).map(|_| (Dials::default(),))).collect();
        (scene, crowd)
    }

    fn start(&mut self, tween: Tween) {
        self.tweens.start(&mut self.world, &self.clocks, tween).unwrap();
    }

    fn steps(&mut self, count: usize) {
        for _ in 0..count {
            self.clocks.advance(ms(20)).unwrap();
            self.tweens.step(&mut self.world, &self.clocks, &Serial);
        }
    }
}

fn allocations(work: impl FnOnce()) -> usize {
    let region = Region::new(ALLOCATOR);
    work();
    region.change().allocations + region.change().reallocations
}

/// Allocations in starting a plain tween, one that overwrites it and a delayed one, on each entity.
fn starting() -> [usize; 4] {
    let (mut scene, crowd) = Scene::new(5000);
    [(); 4].map(|()| {
        let count = allocations(|| {
            for (&entity, &ease) in crowd.iter().zip(Ease::ALL.iter().cycle()) {
                let tween = |dial| Tween::to(entity, dial, 1.0, ms(30)).ease(ease);
                scene.start(tween(DIALS[0]));
                scene.start(tween(DIALS[0]));
                scene.start(tween(DIALS[1]).delay(ms(10)));
            }
        });
        scene.steps(3);
        count
    })
}

/// Allocations in one period of a scene with every kind of writer on each entity.
fn stepping(count: usize) -> usize {
    let (mut scene, crowd) = Scene::new(count);
    let wobble = || Tween::by(Slot(0), DIALS[4], 1.0, ms(10)).yoyo().plays(2);
    let def = TimelineDef::new().then(wobble()).then(wobble()).then(wobble()).wait(ms(20));
    let timeline = (0..6).fold(def, |def, _| def.call("beat")).forever().build().unwrap();
    let spring = Spring::with_bounce(ms(5000), 0.5).unwrap();
    for entity in crowd {
        scene.start(Tween::to(entity, DIALS[0], 1.0, ms(40)).yoyo().forever());
        scene.start(Tween::to(entity, DIALS[1], 1.0, ms(30)).repeat_delay(ms(50)).forever());
        scene.start(Tween::spring(entity, DIALS[2], 1.0, spring).report_updates());
        scene.start(Tween::shake(entity, DIALS[3], 1.0, ms(80)).forever());
        scene
            .tweens
            .start_timeline(&mut scene.world, &scene.clocks, timeline.on([entity]))
            .unwrap();
    }
    scene.steps(12);
    allocations(|| scene.steps(4))
}

#[test]
fn warm_starts_allocate_nothing_and_steps_no_more_for_more_entities() {
    let [cold, _, _, warm] = starting();
    assert!(cold > 0, "the counter is not counting");
    assert_eq!(warm, 0);
    assert_eq!(stepping(4500), stepping(300));
}
