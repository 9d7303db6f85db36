//! `Animations` as a whole: built-in fields, closures, futures, cues and the merged events.

mod clip_sets;
mod closures;
mod cues;
mod despawning;
mod fields;
mod futures;
mod held_starts;
mod huds;
mod interpolation;
mod interruptions;
mod labels;
mod long_steps;
mod machines;
mod memory;
mod nine_slices;
mod particles;
mod pooling;
mod reversing;
mod slices;
mod sprite_effects;
mod stepping;
mod trees;
mod visual_offsets;
mod worlds;

use tempora::prelude::*;
use tempora::{Restore, Snapshot};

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

/// Steps by `dt` three times over: plainly, after a rollback and after a load. All must agree.
#[track_caller]
fn step_and_replay(world: &mut World, anim: &mut Animations, sheets: &Sheets, dt: Time) {
    let (mut snapshot, before) = (Snapshot::new(), anim.checksum(world));
    anim.snapshot(world, &mut snapshot);
    let bytes = anim.save(world, sheets).unwrap();
    anim.step(world, dt).unwrap();
    let after = anim.checksum(world);

    anim.restore(world, &snapshot, Restore::Replace);
    anim.step(world, dt).unwrap();
    assert_eq!(anim.checksum(world), after, "after a rollback");

    anim.load(world, sheets, &bytes, Restore::Replace).unwrap();
    assert_eq!(anim.checksum(world), before, "as loaded");
    anim.step(world, dt).unwrap();
    assert_eq!(anim.checksum(world), after, "after a load");
}
