//! The workloads that give every entity one kind of motion, to be measured against `mixed`.

use std::f32::consts::{PI, TAU};

use tempora::glam::{Quat, Vec3};
use tempora::hecs::Bundle;
use tempora::prelude::*;
use tempora::{ColorSpace, Path};

use super::{Animated, spawn_transforms};
use crate::motion::{Keys, Pull, point};
use crate::{Motion, Result, STEP, Scenario};

/// A component of the host's, for `rotations`.
pub(crate) struct Attitude(pub(crate) Quat);

pub(crate) fn bare() -> (Transform,) {
    (Transform::IDENTITY,)
}

pub(crate) fn with_sprite() -> (Transform, Sprite) {
    (Transform::IDENTITY, Sprite::new(FrameId(0)))
}

pub(crate) fn with_attitude() -> (Transform, Attitude) {
    (Transform::IDENTITY, Attitude(Quat::IDENTITY))
}

/// Spawns `count` entities, and starts on each the tween for its number.
pub(crate) fn each<B: Bundle + 'static>(
    anim: Animations,
    count: usize,
    bundle: fn() -> B,
    tween: impl Fn(usize, Entity) -> Result<Tween>,
) -> Result<Box<dyn Scenario>> {
    let Animated { mut world, mut anim } = Animated::new(anim);
    let entities: Vec<_> = world.spawn_batch((0..count).map(|_| bundle())).collect();
    for (index, entity) in entities.into_iter().enumerate() {
        anim.start(&mut world, tween(index, entity)?)?;
    }
    Ok(Box::new(Animated { world, anim }))
}

/// The random numbers of entity number `index`, beyond those of its [`Motion`].
fn rng(index: usize) -> Rng {
    Rng::keyed(6, index as u64)
}

pub(crate) fn delayed(index: usize, entity: Entity) -> Result<Tween> {
    Ok(Motion::mixed(index).tween(entity).delay(ms(1 + rng(index).below(250) as i64)))
}

pub(crate) fn fields(index: usize, entity: Entity) -> Result<Tween> {
    let angle = rng(index).between(-PI, PI);
    Ok(Motion::mixed(index)
        .tween(entity)
        .and_to(Transform::ROTATION, angle)
        .and_to(Sprite::ALPHA, 0.25))
}

pub(crate) fn long(index: usize, entity: Entity) -> Result<Tween> {
    let offset = secs(rng(index).between(0.0, 180.0).into());
    Ok(Motion { duration: secs(90.0), offset, ..Motion::mixed(index) }.tween(entity))
}

pub(crate) fn integers(index: usize, entity: Entity) -> Result<Tween> {
    let Motion { duration, offset, .. } = Motion::mixed(index);
    let frames = Tween::from_to(entity, Sprite::FRAME, FrameId(0), FrameId(8), duration);
    Ok(frames.forever().offset(offset))
}

pub(crate) fn keyframes(index: usize, entity: Entity) -> Result<Tween> {
    let Keys { keys, offset } = Keys::of(index);
    let keys = keys.map(|(value, duration, ease)| Keyframe::new(value, duration).ease(ease));
    Ok(Tween::keyframes(entity, Transform::POSITION, keys).forever().offset(offset))
}

pub(crate) fn springs(index: usize, entity: Entity) -> Result<Tween> {
    let Pull { spring, goal, offset } = Pull::of(index)?;
    Ok(Tween::spring(entity, Transform::POSITION, goal, spring).forever().offset(offset))
}

pub(crate) fn paths(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let curve = |index: u64| {
        let rng = &mut Rng::keyed(7, index);
        let points = [(); 7].map(|()| point(rng));
        if index.is_multiple_of(2) { Path::catmull_rom(&points) } else { Path::bezier(&points) }
    };
    let curves = (0..16).map(curve).collect::<std::result::Result<Vec<_>, _>>()?;
    each(anim, count, bare, |index, entity| {
        let (motion, path) = (Motion::mixed(index), &curves[rng(index).below(16) as usize]);
        let along = Tween::along(entity, Transform::POSITION, path, motion.duration);
        Ok(motion.repeat(along.facing(Transform::ROTATION)))
    })
}

pub(crate) fn shakes(index: usize, entity: Entity) -> Result<Tween> {
    let Motion { duration, offset, .. } = Motion::mixed(index);
    let jolt = if rng(index).chance(0.5) { Tween::shake } else { Tween::punch };
    Ok(jolt(entity, Transform::POSITION, vec2(8.0, 6.0), duration).forever().offset(offset))
}

pub(crate) fn colors(index: usize, entity: Entity) -> Result<Tween> {
    let (motion, mut rng) = (Motion::mixed(index), rng(index));
    let [from, to] = [(); 2].map(|()| Color::rgb(rng.unit(), rng.unit(), rng.unit()));
    let tint = Tween::from_to(entity, Sprite::TINT, from, to, motion.duration);
    Ok(motion.repeat(tint.color_space(ColorSpace::Oklab)))
}

pub(crate) fn flashes(index: usize, entity: Entity) -> Result<Tween> {
    let motion = Motion::mixed(index);
    Ok(motion.repeat(Tween::from(entity, Sprite::RGB, Vec3::X, motion.duration)))
}

pub(crate) fn rotations(index: usize, entity: Entity) -> Result<Tween> {
    let (motion, mut rng) = (Motion::mixed(index), rng(index));
    let [from, to] = [(); 2].map(|()| {
        Quat::from_scaled_axis(Vec3::from_array([(); 3].map(|()| rng.between(-2.0, 2.0))))
    });
    Ok(motion.repeat(Tween::from_to(entity, field!(Attitude, 0), from, to, motion.duration)))
}

/// How the host gives springs their goals.
#[derive(Clone, Copy)]
pub(crate) enum Retargeting {
    OneByOne,
    InOneCall,
}

/// Springs whose goals the host moves at every step.
struct Follow {
    scene: Animated,
    /// Each spring, and the point that its goal circles.
    springs: Vec<(TweenId, Vec2)>,
    retargeting: Retargeting,
}

pub(crate) fn follow(
    anim: Animations,
    count: usize,
    retargeting: Retargeting,
) -> Result<Box<dyn Scenario>> {
    let Animated { mut world, mut anim } = Animated::new(anim);
    let mut springs = Vec::with_capacity(count);
    for (index, entity) in spawn_transforms(&mut world, count).into_iter().enumerate() {
        let Pull { spring, goal, .. } = Pull::of(index)?;
        let tween = Tween::spring(entity, Transform::POSITION, goal, spring);
        springs.push((anim.start(&mut world, tween)?, goal));
    }
    Ok(Box::new(Follow { scene: Animated { world, anim }, springs, retargeting }))
}

/// How far a goal is from the point that it circles, at the end of the coming step.
fn orbit(anim: &Animations) -> Vec2 {
    let seconds = (anim.clocks().host_now() + STEP).as_secs_f32();
    Vec2::from_angle(seconds * TAU / 4.0) * 200.0
}

impl Scenario for Follow {
    fn step(&mut self) -> Result {
        let Animated { world, anim } = &mut self.scene;
        let orbit = orbit(anim);
        let goals = self.springs.iter().map(|&(spring, centre)| (spring, centre + orbit));
        match self.retargeting {
            Retargeting::InOneCall => anim.retarget_each(world, goals)?,
            Retargeting::OneByOne => {
                for (spring, goal) in goals {
                    anim.tween(world, spring)?.retarget(goal)?;
                }
            }
        }
        self.scene.step()
    }

    fn world(&self) -> &World {
        &self.scene.world
    }

    fn harness_bytes(&self) -> usize {
        size_of_val(&*self.springs)
    }
}

/// Entities that each follow one of a hundredth as many leaders, which move as in `mixed`.
pub(crate) fn homing(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    /// Far longer than a benchmark runs, so that the timed ones stay under way.
    const CHASE: Time = Time::frames(1_000_000, 1);
    let Animated { mut world, mut anim } = Animated::new(anim);
    let entities = spawn_transforms(&mut world, count);
    let (leaders, position) = (&entities[..count.div_ceil(100)], Transform::POSITION);
    for (index, &entity) in entities.iter().enumerate() {
        let leader = leaders[rng(index).below(leaders.len() as u64) as usize];
        let tween = match index {
            _ if index < leaders.len() => Motion::mixed(index).tween(entity),
            _ if index % 4 == 0 => Tween::follow_for(entity, position, leader, position, CHASE),
            _ => Tween::follow(entity, position, leader, position, Pull::of(index)?.spring),
        };
        anim.start(&mut world, tween)?;
    }
    Ok(Box::new(Animated { world, anim }))
}
