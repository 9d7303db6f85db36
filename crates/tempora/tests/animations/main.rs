//! `Animations` as a whole: built-in fields, closures, futures, cues and the merged events.

mod closures;
mod cues;
mod despawning;
mod fields;
mod futures;
mod interruptions;
mod long_steps;
mod machines;
mod memory;
mod stepping;
mod worlds;

use tempora::prelude::*;

/// A world with one sprite at the origin.
fn scene() -> (World, Animations, Entity) {
    let mut world = World::new();
    let hero = world.spawn((Transform::IDENTITY, Sprite::new(FrameId(0))));
    (world, Animations::new(), hero)
}

fn x_of(world: &World, entity: Entity) -> f32 {
    world.get::<&Transform>(entity).unwrap().position.x
}

fn frame_of(world: &World, entity: Entity) -> u32 {
    world.get::<&Sprite>(entity).unwrap().frame.0
}

/// A clip of four frames of 100 ms from `first` on, with `marker` on the third.
fn clip(name: &str, first: u32, marker: &str) -> ClipDef {
    let mut def = ClipDef::new(name, (first..first + 4).map(FrameId)).fps(10.0);
    def.frames[2].markers.push(marker.into());
    def
}
