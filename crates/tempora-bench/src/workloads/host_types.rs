//! The motion of `mixed`, on positions that the host keeps in types of its own.

use tempora::glam::DVec2;
use tempora::hecs::Component;
use tempora::prelude::*;
use tempora::{Field, Mapping, Tweenable};

use super::Animated;
use crate::{Motion, Result, Scenario, checksum};

/// A component that holds a position.
pub(crate) trait Positioned: Component + Sized {
    type Value: Tweenable + From<Vec2>;
    const POSITION: Field<Self::Value>;

    fn new() -> Self;
    fn position(&self) -> Vec2;
}

/// Stands for another library's vector.
#[derive(Default)]
struct Point {
    x: f32,
    y: f32,
}

struct Points;

impl Mapping<Point> for Points {
    type Value = Vec2;

    fn get(point: &Point) -> Vec2 {
        vec2(point.x, point.y)
    }

    fn set(point: &mut Point, Vec2 { x, y }: Vec2) {
        *point = Point { x, y };
    }
}

/// As large as a `Transform`, so that writing it takes as much memory.
#[derive(Default)]
pub(crate) struct Mapped {
    position: Point,
    _rest: [f32; 3],
}

impl Positioned for Mapped {
    type Value = Vec2;
    const POSITION: Field<Vec2> = field!(Self, position via Points);

    fn new() -> Self {
        Self::default()
    }

    fn position(&self) -> Vec2 {
        Points::get(&self.position)
    }
}

pub(crate) struct Indexed(Vec<Vec2>);

impl Positioned for Indexed {
    type Value = Vec2;
    const POSITION: Field<Vec2> =
        field!(Self, get: |it| it.0.get(1).copied(), set: |it, to| it.0[1] = to, "second");

    fn new() -> Self {
        Self(vec![Vec2::ZERO; 2])
    }

    fn position(&self) -> Vec2 {
        self.0[1]
    }
}

pub(crate) struct Doubles(DVec2);

impl Positioned for Doubles {
    type Value = DVec2;
    const POSITION: Field<DVec2> = field!(Self, 0);

    fn new() -> Self {
        Self(DVec2::ZERO)
    }

    fn position(&self) -> Vec2 {
        self.0.as_vec2()
    }
}

pub(crate) fn spawn<C: Positioned>(world: &mut World, count: usize) -> Vec<Entity> {
    world.spawn_batch((0..count).map(|_| (C::new(),))).collect()
}

struct Hosted<C> {
    scene: Animated,
    position: fn(&C) -> Vec2,
}

pub(crate) fn yoyos<C: Positioned>(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut scene = Animated::new(anim);
    for (index, entity) in spawn::<C>(&mut scene.world, count).into_iter().enumerate() {
        let motion @ Motion { from, to, duration, .. } = Motion::mixed(index);
        let tween = Tween::from_to(entity, C::POSITION, from.into(), to.into(), duration);
        scene.anim.start(&mut scene.world, motion.repeat(tween))?;
    }
    Ok(Box::new(Hosted { scene, position: C::position }))
}

impl<C: Component> Scenario for Hosted<C> {
    fn step(&mut self) -> Result {
        self.scene.step()
    }

    fn world(&self) -> &World {
        &self.scene.world
    }

    /// That of transforms at these positions, so that it can be compared with `mixed`'s.
    fn checksum(&self) -> u32 {
        // No entity has changed its row, so they are in order of id.
        let mut query = self.world().query::<&C>();
        let positions = query.iter().map(self.position);
        checksum(positions.flat_map(|Vec2 { x, y }| [x, y, 0.0, 1.0, 1.0].map(f32::to_bits)))
    }
}
