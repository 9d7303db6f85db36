//! Frozen at version 0.1. Do not edit: see `../README.md`.

mod animation;
mod documents;
mod drawing;
mod saved_game;
mod scheduler;
mod screen;

use tempora::prelude::*;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A copy of a component.
#[track_caller]
fn get<T: tempora::hecs::Component + Clone>(world: &World, entity: Entity) -> T {
    T::clone(&world.get::<&T>(entity).unwrap())
}

#[track_caller]
fn position(world: &World, entity: Entity) -> Vec2 {
    get::<Transform>(world, entity).position
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.01, "{found} is not {expected}");
}
