//! `bevy_spritesheet_animation`, with one animation shared by every sprite.

use bevy::prelude::*;
use bevy_spritesheet_animation::prelude::*;
use tempora_bench::{FPS, FRAMES, Result, STEP, Workload, clip_phase};

use super::bevy_app::{headless_app, read_each};
use crate::contender::{Contender, Executor, Library, Values};
use crate::expected::EXACT;

pub const LIBRARY: Library = Library {
    name: "bevy_spritesheet_animation",
    workloads: &[Workload::Clips],
    executors: Executor::BOTH,
    build,
    curves: EXACT,
};

/// Its frames last whole milliseconds, so the speed makes up the difference.
const FRAME_MS: u32 = (1000.0 / FPS) as u32;
const FRAME_SECS: f32 = FRAME_MS as f32 / 1000.0;
const SPEED: f32 = FRAME_SECS * FPS as f32;

fn build(_: Workload, count: usize, executor: Executor) -> Result<Box<dyn Contender>> {
    let mut app = headless_app(executor, |app| {
        app.add_plugins((AssetPlugin::default(), SpritesheetAnimationPlugin));
    });
    let clip = Spritesheet::new(&Handle::default(), FRAMES as usize, 1)
        .create_animation()
        .add_row(0)
        .set_duration(AnimationDuration::PerFrame(FRAME_MS))
        .build();
    let world = app.world_mut();
    let clip = world.resource_mut::<Assets<Animation>>().add(clip);

    // It seeks only to whole frames, so one update at a speed of its own takes each sprite the
    // rest of the way to its phase.
    let sprites = (0..count).map(|index| {
        let place = clip_phase(index) * FRAMES as f32;
        let animation = SpritesheetAnimation::new(clip.clone())
            .with_progress(AnimationProgress::with_frame(place as usize))
            .with_speed_factor(place.fract() * FRAME_SECS / STEP.as_secs_f32());
        (Sprite::from_atlas_image(Handle::default(), TextureAtlas::default()), animation)
    });
    let entities = world.spawn_batch(sprites).collect();
    app.update();
    let world = app.world_mut();
    for mut animation in world.query::<&mut SpritesheetAnimation>().iter_mut(world) {
        animation.speed_factor = SPEED;
    }
    Ok(Box::new(Clips { app, entities }))
}

struct Clips {
    app: App,
    entities: Vec<Entity>,
}

impl Contender for Clips {
    fn step(&mut self) -> Result {
        self.app.update();
        Ok(())
    }

    fn values(&self) -> Values {
        Values::Frames(read_each(&self.app, &self.entities, |sprite: &Sprite| {
            sprite.texture_atlas.as_ref().map(|atlas| atlas.index as u32)
        }))
    }
}
