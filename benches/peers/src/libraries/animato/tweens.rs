//! The workloads of tweens, with a `Tween` component.

use animato::{Easing, Loop, Tween, Update};
use tempora::glam::Vec2;
use tempora::hecs::{Entity, World};
use tempora::{Ease, Time, Transform};
use tempora_bench::{Motion, Result, STEP, Shuffler, Workload, aged_world};

use super::{DT, easing};
use crate::contender::{Contender, Values};
use crate::hop::CurrentHop;
use crate::libraries::hecs;

type PositionTween = Tween<[f32; 2]>;

/// animato swaps the ends for the way back, and plays the ease forwards again.
pub(super) fn ping_pong(ease: Ease, legs: f32) -> f32 {
    if legs < 1.0 { ease.apply(legs) } else { 1.0 - ease.apply(legs - 1.0) }
}

fn step_tweens(world: &mut World) {
    for (transform, tween) in world.query_mut::<(&mut Transform, &mut PositionTween)>() {
        tween.update(DT);
        transform.position = tween.value().into();
    }
}

fn yoyo(motion: Motion) -> (Transform, PositionTween) {
    let mut tween = Tween::new(motion.from.to_array(), motion.to.to_array())
        .duration(motion.duration.as_secs_f32())
        .easing(easing(motion.ease))
        .looping(Loop::PingPong)
        .build();
    tween.update(motion.offset.as_secs_f32());
    (Transform::IDENTITY, tween)
}

pub(super) struct Yoyos {
    world: World,
    motion: fn(usize) -> Motion,
    shuffler: Option<Shuffler>,
}

impl Yoyos {
    pub(super) fn new(workload: Workload, entities: usize, motion: fn(usize) -> Motion) -> Self {
        let bundle = |index| yoyo(motion(index));
        let mut world = aged_world(if workload == Workload::Aged { entities } else { 0 }, bundle);
        let shuffler =
            (workload == Workload::Shuffled).then(|| Shuffler::spawn(&mut world, entities, bundle));
        if shuffler.is_none() {
            world.spawn_batch((0..entities).map(bundle));
        }
        Self { world, motion, shuffler }
    }
}

impl Contender for Yoyos {
    fn prepare(&mut self) -> Result {
        if let Some(shuffler) = &mut self.shuffler {
            shuffler.shuffle(&mut self.world, |index| yoyo((self.motion)(index)));
        }
        Ok(())
    }

    fn step(&mut self) -> Result {
        step_tweens(&mut self.world);
        Ok(())
    }

    fn values(&self) -> Values {
        match self.shuffler {
            Some(_) => hecs::positions(&self.world),
            None => hecs::positions_by_row(&self.world),
        }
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

pub(super) struct Churn {
    world: World,
    now: Time,
}

impl Churn {
    pub(super) fn new(entities: usize) -> Self {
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

pub(super) struct Start {
    world: World,
    hops: Vec<(Entity, CurrentHop)>,
}

impl Start {
    pub(super) fn new(entities: usize) -> Self {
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
