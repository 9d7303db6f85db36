//! Reading the values out of a hecs world.

use tempora::hecs::{Component, Entity, World};
use tempora::{Sprite, Transform};

use crate::contender::Values;

pub fn positions(world: &World) -> Values {
    Values::Positions(in_order(world, |transform: &Transform| transform.position))
}

/// For a world whose ids are in no order. Its entities must all be in one archetype.
pub fn positions_by_row(world: &World) -> Values {
    Values::Positions(world.query::<&Transform>().iter().map(|it| it.position).collect())
}

pub fn frames(world: &World) -> Values {
    Values::Frames(in_order(world, |sprite: &Sprite| sprite.frame.0))
}

fn in_order<C: Component, T>(world: &World, read: impl Fn(&C) -> T) -> Vec<T> {
    let mut query = world.query::<(Entity, &C)>();
    let mut rows: Vec<_> = query.iter().collect();
    rows.sort_unstable_by_key(|(entity, _)| entity.id());
    rows.into_iter().map(|(_, component)| read(component)).collect()
}
