//! Interpolating the components that are plain numbers.

use std::f32::consts::TAU;
use std::marker::PhantomData;

use glam::Vec2;
use hecs::{Component, Entity, World};
use tempora_core::Color;

use self::Way::{Angle, Line, Scale};
use super::track::{Recorded, Track};
use crate::{Camera, Dissolve, Flash, Outline, Sprite, Transform, VisualOffset};

/// How a number goes from one step's value to the next.
#[derive(Clone, Copy)]
pub(super) enum Way {
    Line,
    /// The short way round, since a host's angle may wrap.
    Angle,
    /// A change of sign is a flip, and must not squash through zero.
    Scale,
}

impl Way {
    #[inline(always)]
    fn between(self, before: f32, now: f32, alpha: f32) -> f32 {
        let change = now - before;
        let change = match self {
            Angle => change - TAU * (change / TAU).round(),
            Scale if before * now < 0.0 => 0.0,
            Line | Scale => change,
        };
        // `Sprite::AUTO` is infinite, and has no way to or from it.
        if change.is_finite() { now - change * (1.0 - alpha) } else { now }
    }
}

/// A component with `N` numbers that are interpolated.
pub(super) trait Scalars<const N: usize>: Component {
    const WAYS: [Way; N] = [Line; N];

    fn scalars(&mut self) -> [&mut f32; N];
}

impl Scalars<5> for Transform {
    const WAYS: [Way; 5] = [Line, Line, Angle, Scale, Scale];

    fn scalars(&mut self) -> [&mut f32; 5] {
        let Self { position: Vec2 { x, y }, rotation, scale } = self;
        [x, y, rotation, &mut scale.x, &mut scale.y]
    }
}

impl Scalars<5> for VisualOffset {
    const WAYS: [Way; 5] = Transform::WAYS;

    fn scalars(&mut self) -> [&mut f32; 5] {
        let Self { position: Vec2 { x, y }, rotation, scale } = self;
        [x, y, rotation, &mut scale.x, &mut scale.y]
    }
}

impl Scalars<6> for Sprite {
    fn scalars(&mut self) -> [&mut f32; 6] {
        let Self { tint: Color { r, g, b, a }, size: Vec2 { x, y }, .. } = self;
        [r, g, b, a, x, y]
    }
}

impl Scalars<4> for Camera {
    const WAYS: [Way; 4] = [Line, Line, Angle, Line];

    fn scalars(&mut self) -> [&mut f32; 4] {
        let Self { position: Vec2 { x, y }, rotation, zoom, .. } = self;
        [x, y, rotation, zoom]
    }
}

impl Scalars<5> for Flash {
    fn scalars(&mut self) -> [&mut f32; 5] {
        let Self { color: Color { r, g, b, a }, amount } = self;
        [r, g, b, a, amount]
    }
}

impl Scalars<5> for Outline {
    fn scalars(&mut self) -> [&mut f32; 5] {
        let Self { color: Color { r, g, b, a }, width } = self;
        [r, g, b, a, width]
    }
}

impl Scalars<1> for Dissolve {
    fn scalars(&mut self) -> [&mut f32; 1] {
        [&mut self.amount]
    }
}

#[derive(Debug)]
pub(super) struct ScalarTrack<C, const N: usize> {
    before: Recorded<[f32; N]>,
    /// The values that `apply` has written over.
    exact: Vec<(Entity, [f32; N])>,
    component: PhantomData<fn(C)>,
}

impl<C, const N: usize> Default for ScalarTrack<C, N> {
    fn default() -> Self {
        Self { before: Recorded::default(), exact: Vec::new(), component: PhantomData }
    }
}

impl<C: Scalars<N>, const N: usize> Track for ScalarTrack<C, N> {
    fn record(&mut self, world: &mut World) {
        let rows = world.query_mut::<(Entity, &mut C)>().into_iter();
        self.before.replace(rows.map(|(entity, it)| (entity, it.scalars().map(|scalar| *scalar))));
    }

    fn forget(&mut self, entity: Entity) {
        self.before.remove(entity);
    }

    fn apply(&mut self, world: &mut World, alpha: f32) {
        for (entity, component) in world.query_mut::<(Entity, &mut C)>() {
            let now = component.scalars().map(|scalar| *scalar);
            if let Some(before) = self.before.get(entity).filter(|before| **before != now) {
                self.exact.push((entity, now));
                for (index, scalar) in component.scalars().into_iter().enumerate() {
                    *scalar = C::WAYS[index].between(before[index], now[index], alpha);
                }
            }
        }
    }

    fn restore(&mut self, world: &mut World) {
        if self.exact.is_empty() {
            return;
        }
        let mut components = world.view_mut::<&mut C>();
        for (entity, exact) in self.exact.drain(..) {
            let scalars = components.get_mut(entity).into_iter().flat_map(C::scalars);
            scalars.zip(exact).for_each(|(scalar, exact)| *scalar = exact);
        }
    }
}
