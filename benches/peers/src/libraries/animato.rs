//! animato, as a bare `Tween` component in hecs, with no events and no handles.

use animato::{Easing, Loop, Tween, Update};
use tempora::glam::Vec2;
use tempora::hecs::{Entity, World};
use tempora::{Ease, Time, Transform};
use tempora_bench::{Motion, Result, STEP, Workload};

use super::hecs;
use crate::contender::{Contender, Executor, Library, Values};
use crate::hop::CurrentHop;

pub const LIBRARY: Library = Library {
    name: "animato",
    workloads: &[Workload::Uniform, Workload::Mixed, Workload::Churn, Workload::Start],
    executors: &[Executor::SingleThreaded],
    build,
    yoyo: ping_pong,
};

const DT: f32 = STEP.as_secs_f32();

type PositionTween = Tween<[f32; 2]>;

/// animato swaps the ends for the way back, and plays the ease forwards again.
fn ping_pong(ease: Ease, legs: f32) -> f32 {
    if legs < 1.0 { ease.apply(legs) } else { 1.0 - ease.apply(legs - 1.0) }
}

fn build(workload: Workload, entities: usize, _: Executor) -> Result<Box<dyn Contender>> {
    Ok(match workload {
        Workload::Churn => Box::new(Churn::new(entities)),
        Workload::Start => Box::new(Start::new(entities)),
        Workload::Mixed => Box::new(Yoyos::new(entities, Motion::mixed)),
        _ => Box::new(Yoyos::new(entities, Motion::uniform)),
    })
}

fn step_tweens(world: &mut World) {
    for (transform, tween) in world.query_mut::<(&mut Transform, &mut PositionTween)>() {
        tween.update(DT);
        transform.position = tween.value().into();
    }
}

struct Yoyos(World);

impl Yoyos {
    fn new(entities: usize, motion: fn(usize) -> Motion) -> Self {
        let mut world = World::new();
        world.spawn_batch((0..entities).map(motion).map(|motion| {
            let mut tween = Tween::new(motion.from.to_array(), motion.to.to_array())
                .duration(motion.duration.as_secs_f32())
                .easing(easing(motion.ease))
                .looping(Loop::PingPong)
                .build();
            tween.update(motion.offset.as_secs_f32());
            (Transform::IDENTITY, tween)
        }));
        Self(world)
    }
}

impl Contender for Yoyos {
    fn step(&mut self) -> Result {
        step_tweens(&mut self.0);
        Ok(())
    }

    fn values(&self) -> Values {
        hecs::positions(&self.0)
    }
}

fn hop_tween(hop: &CurrentHop, now: Time) -> PositionTween {
    let mut tween = Tween::new(hop.from.to_array(), hop.to.to_array())
        .duration(hop.duration.as_secs_f32())
        .easing(Easing::EaseInOutQuad)
        .build();
    tween.update(hop.elapsed(now).as_secs_f32());
    tween
}

struct Churn {
    world: World,
    now: Time,
}

impl Churn {
    fn new(entities: usize) -> Self {
        let mut world = World::new();
        let hops = (0..entities).map(CurrentHop::first);
        world.spawn_batch(hops.map(|hop| (Transform::IDENTITY, hop_tween(&hop, Time::ZERO), hop)));
        Self { world, now: Time::ZERO }
    }
}

impl Contender for Churn {
    fn step(&mut self) -> Result {
        self.now += STEP;
        for (transform, tween, hop) in
            self.world.query_mut::<(&mut Transform, &mut PositionTween, &mut CurrentHop)>()
        {
            let is_running = tween.update(DT);
            if !is_running {
                hop.advance();
                *tween = hop_tween(hop, self.now);
            }
            transform.position = tween.value().into();
        }
        Ok(())
    }

    fn values(&self) -> Values {
        hecs::positions(&self.world)
    }
}

struct Start {
    world: World,
    hops: Vec<(Entity, CurrentHop)>,
}

impl Start {
    fn new(entities: usize) -> Self {
        let mut world = World::new();
        let spawn = |index| (world.spawn((Transform::IDENTITY,)), CurrentHop::lone(index));
        let hops = (0..entities).map(spawn).collect();
        Self { world, hops }
    }
}

impl Contender for Start {
    fn prepare(&mut self) -> Result {
        for &(entity, _) in &self.hops {
            if self.world.satisfies::<&PositionTween>(entity) {
                self.world.remove_one::<PositionTween>(entity)?;
            }
            self.world.get::<&mut Transform>(entity)?.position = Vec2::ZERO;
        }
        Ok(())
    }

    fn step(&mut self) -> Result {
        for (entity, hop) in &self.hops {
            self.world.insert_one(*entity, hop_tween(hop, Time::ZERO))?;
        }
        step_tweens(&mut self.world);
        Ok(())
    }

    fn values(&self) -> Values {
        hecs::positions(&self.world)
    }
}

fn easing(ease: Ease) -> Easing {
    match ease {
        Ease::Linear => Easing::Linear,
        Ease::QuadIn => Easing::EaseInQuad,
        Ease::QuadOut => Easing::EaseOutQuad,
        Ease::QuadInOut => Easing::EaseInOutQuad,
        Ease::CubicIn => Easing::EaseInCubic,
        Ease::CubicOut => Easing::EaseOutCubic,
        Ease::CubicInOut => Easing::EaseInOutCubic,
        Ease::QuartIn => Easing::EaseInQuart,
        Ease::QuartOut => Easing::EaseOutQuart,
        Ease::QuartInOut => Easing::EaseInOutQuart,
        Ease::QuintIn => Easing::EaseInQuint,
        Ease::QuintOut => Easing::EaseOutQuint,
        Ease::QuintInOut => Easing::EaseInOutQuint,
        Ease::SineIn => Easing::EaseInSine,
        Ease::SineOut => Easing::EaseOutSine,
        Ease::SineInOut => Easing::EaseInOutSine,
        Ease::ExpoIn => Easing::EaseInExpo,
        Ease::ExpoOut => Easing::EaseOutExpo,
        Ease::ExpoInOut => Easing::EaseInOutExpo,
        Ease::CircIn => Easing::EaseInCirc,
        Ease::CircOut => Easing::EaseOutCirc,
        Ease::CircInOut => Easing::EaseInOutCirc,
        Ease::BackIn => Easing::EaseInBack,
        Ease::BackOut => Easing::EaseOutBack,
        Ease::BackInOut => Easing::EaseInOutBack,
        Ease::ElasticIn => Easing::EaseInElastic,
        Ease::ElasticOut => Easing::EaseOutElastic,
        Ease::ElasticInOut => Easing::EaseInOutElastic,
        Ease::BounceIn => Easing::EaseInBounce,
        Ease::BounceOut => Easing::EaseOutBounce,
        Ease::BounceInOut => Easing::EaseInOutBounce,
        _ => unreachable!("motions use only the built-in eases"),
    }
}
