//! The rabbit, with its carrot and the stars that circle it.

use std::f32::consts::TAU;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tempora::glam::vec3;
use tempora::hecs::With;
use tempora::prelude::*;
use tempora::window::{Key, Stage};
use tempora::{SolidFade, VisualOffset, WorldSlice, despawn_trees, world_slice};
use tempora_examples::palette::GOLD;

use super::art::Art;
use super::{Result, STEP, effects};

/// How near a monster must come to hurt, and how far away a weapon can strike one.
pub(crate) const RADIUS: f32 = 12.;
pub(crate) const REACH: f32 = 110.;
pub(crate) const HEARTS: u32 = 5;

const SPEED: f32 = 80.;
const ORBIT: f32 = 62.;
const MOST_STARS: u32 = 9;
/// For how many steps a hurt rabbit is safe.
const RECOVERY: u32 = 72;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Health {
    pub(crate) hearts: u32,
    /// The steps until it can be hurt again.
    recovering: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Star;

pub(crate) struct Hero {
    pub(crate) entity: Entity,
    /// The parent of the stars, which turns.
    wheel: Entity,
    star: (Sprite, Animator),
    trail: Arc<EmitterDef>,
}

impl Hero {
    pub(crate) fn spawn(stage: &mut Stage, art: &Art) -> Result<Self> {
        let Stage { world, animations: anim, .. } = stage;
        anim.register_component::<Health>("health").register_component::<Star>("star");
        let machine = anim.add_machine(
            MachineDef::new("rabbit")
                .bool("running")
                .state("idle", "idle", [Transition::to("walk").when("running").fade(ms(80))])
                .state("walk", "walk", [Transition::to("idle").unless("running").fade(ms(80))]),
        )?;
        let machine = StateMachine::new(machine);
        let entity = world.spawn((Transform::IDENTITY, Sprite::BLANK, machine, SolidFade));

        let swing = Child::play_clip_with(entity, "attack", PlayOptions::new().then_resume());
        let swings = TimelineDef::new().then(swing).wait(ms(900)).forever().build()?;
        anim.start_timeline(world, &swings)?;

        let light = art.sprite("glow")?.with_size(vec2(330., 270.)).with_blend(Blend::Add);
        world.spawn((Parent(entity), light.with_tint(GOLD.with_alpha(0.3)).with_depth(-1.)));
        let wheel = world.spawn((Parent(entity), Transform::at(vec2(0., -10.))));
        anim.start(world, Tween::to(wheel, Transform::ROTATION, TAU, ms(1900)).forever())?;

        let star = (art.sprite("star_0")?.with_depth(2.), art.animator("star")?);
        let hero = Self { entity, wheel, star, trail: effects::trail(art)? };
        hero.equip(stage, 1)?;
        Ok(hero)
    }

    /// Heals the rabbit, and gives it the stars of a level.
    pub(crate) fn equip(&self, stage: &mut Stage, level: u32) -> Result {
        let Stage { world, animations: anim, .. } = stage;
        world.insert_one(self.entity, Health { hearts: HEARTS, recovering: RECOVERY })?;
        let old = Vec::from_iter(world.query_mut::<With<Entity, &Star>>());
        despawn_trees(world, old);
        let count = (level + 2).min(MOST_STARS);
        for index in 0..count {
            let place = Transform::at(Vec2::from_angle(TAU * index as f32 / count as f32) * ORBIT);
            let star = world.spawn((Star, Parent(self.wheel), place, self.star.0, self.star.1));
            anim.add_emitter(world, star, "trail", self.trail.clone())?;
        }
        Ok(())
    }

    /// Moves the rabbit a step as the keys say, and returns where it is.
    pub(crate) fn run(&self, stage: &mut Stage) -> Result<Vec2> {
        let Stage { world, animations: anim, input, .. } = stage;
        let keys = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Up, Key::Down));
        anim.animator(world, self.entity)?.set("running", keys != Vec2::ZERO)?;
        let (transform, sprite, health) =
            world.query_one_mut::<(&mut Transform, &mut Sprite, &mut Health)>(self.entity)?;
        transform.position += keys.normalize_or_zero() * SPEED * STEP.as_secs_f32();
        if keys.x != 0. {
            sprite.flip_x = keys.x < 0.;
        }
        health.recovering = health.recovering.saturating_sub(1);
        Ok(transform.position)
    }

    /// Where its weapons strike now, with the least damage of each. Only two frames have a `carrot`.
    pub(crate) fn hit_boxes(&self, stage: &Stage) -> Vec<(WorldSlice, u32)> {
        let area = |entity, name| world_slice(&stage.world, &stage.sheets, entity, name);
        let mut stars = stage.world.query::<With<Entity, &Star>>();
        let stars = stars.iter().filter_map(|star| Some((area(star, "points")?, 12)));
        area(self.entity, "carrot").map(|carrot| (carrot, 40)).into_iter().chain(stars).collect()
    }

    /// Takes a heart, unless one has only just gone. Returns whether that was the last.
    pub(crate) fn hurt(&self, stage: &mut Stage) -> Result<bool> {
        let Stage { world, animations: anim, main_camera, .. } = stage;
        let health = world.query_one_mut::<&mut Health>(self.entity)?;
        if health.recovering > 0 {
            return Ok(false);
        }
        *health = Health { hearts: health.hearts - 1, recovering: RECOVERY };
        let is_last = health.hearts == 0;

        // `RGB` leaves the alpha alone, so the rabbit reddens and blinks at once.
        let (red, white) = (vec3(1., 0.2, 0.3), vec3(1., 1., 1.));
        anim.start(world, Tween::from_to(self.entity, Sprite::RGB, red, white, ms(500)))?;
        let blink = Tween::from_to(self.entity, Sprite::ALPHA, 1., 0.4, ms(100));
        anim.start(world, blink.yoyo().plays(10))?;
        anim.start(
            world,
            Tween::shake(*main_camera, VisualOffset::POSITION, vec2(5., 4.), ms(350)),
        )?;
        Ok(is_last)
    }
}
