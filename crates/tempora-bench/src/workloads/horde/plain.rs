//! The horde, played with the loops that a hecs user would write for this one game.
//!
//! They know what a library cannot: that nothing turns, that every frame has one size, and that an
//! enemy's only child is its shadow.

#![expect(clippy::disallowed_methods, reason = "a user would call the standard library")]

use std::f32::consts::TAU;

use tempora::prelude::*;
use tempora::{Instance, TextureId};

use super::rules::{self, Director, KINDS, Recruit};
use crate::scenario::quad_checksum;
use crate::workloads::clips::FPS;
use crate::{Result, STEP, Scenario};

const DT: f32 = STEP.as_secs_f32();
const FRAME_TIME: f32 = 1.0 / FPS as f32;
const PUNCH_HERTZ: f32 = 6.0;

/// All of a sprite that this game needs.
#[derive(Clone, Copy)]
struct Look {
    texture: TextureId,
    cell: u8,
    /// The depth, from 0 for the lowest.
    layer: u8,
    color: [u8; 4],
}

struct Enemy {
    shadow: Entity,
    /// How long its frame has shown.
    held: f32,
    since_hit: f32,
}

struct Shadow(Entity);

struct Number {
    start_y: f32,
    key: usize,
    elapsed: f32,
}

struct Pickup {
    /// The index of the enemy that it follows.
    enemy: usize,
    velocity: Vec2,
}

struct Spark {
    position: Vec2,
    velocity: Vec2,
    age: f32,
    look: Look,
}

pub(super) struct PlainHorde {
    world: World,
    director: Director,
    rng: Rng,
    textures: [TextureId; KINDS],
    enemies: Vec<Entity>,
    sparks: Vec<Spark>,
    finished: Vec<Entity>,
    /// The quads in view, and a key for each: its layer, its y and its index.
    unsorted: Vec<Instance>,
    keys: Vec<u64>,
    pub(super) instances: Vec<Instance>,
}

pub(crate) fn plain(count: usize) -> Box<dyn Scenario> {
    Box::new(PlainHorde::new(count).expect("the art is valid"))
}

impl PlainHorde {
    pub(super) fn new(count: usize) -> Result<Self> {
        let (sheets, firsts) = rules::art(&[])?;
        let mut horde = Self {
            world: rules::world(count),
            director: Director::new(count),
            rng: Rng::new(13),
            textures: firsts
                .map(|first| sheets.frame(first).map_or(TextureId::FONT, |it| it.texture)),
            enemies: Vec::new(),
            sparks: Vec::new(),
            finished: Vec::new(),
            unsorted: Vec::new(),
            keys: Vec::new(),
            instances: Vec::new(),
        };
        horde.enemies = (0..count).map(|_| horde.spawn_enemy()).collect();
        for (index, enemy) in (0..count).step_by(rules::ENEMIES_PER_PICKUP).enumerate() {
            let place = *horde.world.get::<&Transform>(horde.enemies[enemy])?;
            let look = look(horde.textures[index % KINDS], rules::PICKUP_CELL, 0.0);
            horde.world.spawn((place, look, Pickup { enemy, velocity: Vec2::ZERO }));
        }
        Ok(horde)
    }

    fn spawn_enemy(&mut self) -> Entity {
        let Recruit { kind, transform, velocity, phase } = self.director.recruit();
        let (texture, frames) = (self.textures[kind], phase * rules::WALK_FRAMES as f32);
        let shadow = self.world.reserve_entity();
        let enemy = Enemy { shadow, held: frames.fract() * FRAME_TIME, since_hit: f32::INFINITY };
        let entity =
            self.world.spawn((transform, look(texture, frames as u32, 0.0), enemy, velocity));
        let parts = (look(texture, rules::SHADOW_CELL, rules::SHADOW_DEPTH), Shadow(entity));
        self.world.insert(shadow, parts).expect("it has just been reserved");
        entity
    }

    fn show_hits(&mut self) -> Result {
        for &index in &self.director.hit {
            type Row<'a> = (&'a Transform, &'a mut Look, &'a mut Enemy);
            let (&Transform { position, .. }, own, enemy) =
                self.world.query_one_mut::<Row<'_>>(self.enemies[index])?;
            own.cell = rules::WALK_FRAMES as u8;
            enemy.held = 0.0;
            enemy.since_hit = 0.0;
            let texture = own.texture;
            for _ in 0..rules::SPARKS {
                let speed = self.rng.between(rules::SPARK_SPEEDS[0], rules::SPARK_SPEEDS[1]);
                let velocity = Vec2::from_angle(self.rng.unit() * TAU) * speed;
                let look = look(texture, rules::SPARK_CELL, 0.0);
                self.sparks.push(Spark { position, velocity, age: 0.0, look });
            }
            let number = Number { start_y: position.y, key: 0, elapsed: 0.0 };
            let look = look(texture, rules::NUMBER_CELL, rules::NUMBER_DEPTH);
            self.world.spawn((Transform::at(position), look, number));
        }
        Ok(())
    }

    fn animate_enemies(&mut self) {
        type Row<'a> = (&'a mut Transform, &'a mut Look, &'a mut Enemy);
        let punch_time = rules::PUNCH_TIME.as_secs_f32();
        for (transform, look, enemy) in self.world.query_mut::<Row<'_>>() {
            enemy.held += DT;
            if enemy.held >= FRAME_TIME {
                enemy.held -= FRAME_TIME;
                let next = u32::from(look.cell) + 1;
                let ends_a_clip = next == rules::WALK_FRAMES || next == rules::SHADOW_CELL;
                look.cell = if ends_a_clip { 0 } else { next as u8 };
            }
            if enemy.since_hit < punch_time {
                enemy.since_hit = (enemy.since_hit + DT).min(punch_time);
                let swing = (enemy.since_hit * PUNCH_HERTZ * TAU).sin();
                let strength = 1.0 - enemy.since_hit / punch_time;
                transform.scale = Vec2::ONE + rules::PUNCH_SIZE * swing * strength;
                let faded = (enemy.since_hit / rules::FLASH_TIME.as_secs_f32()).min(1.0);
                let level = |from: f32| ((from + (1.0 - from) * faded) * 255.0) as u8;
                look.color = rules::FLASH_COLOR.to_array().map(level);
            }
        }
    }

    fn animate_effects(&mut self) {
        let numbers = self.world.query_mut::<(Entity, &mut Transform, &mut Number)>();
        for (entity, transform, number) in numbers {
            let (to, time, ease) = rules::NUMBER_KEYS[number.key];
            let from = number.key.checked_sub(1).map_or(0.0, |key| rules::NUMBER_KEYS[key].0);
            number.elapsed += DT;
            let t = (number.elapsed / time.as_secs_f32()).min(1.0);
            transform.position.y = number.start_y - (from + (to - from) * ease.apply(t));
            if t == 1.0 {
                number.elapsed -= time.as_secs_f32();
                number.key += 1;
                if number.key == rules::NUMBER_KEYS.len() {
                    self.finished.push(entity);
                }
            }
        }

        let lifetime = rules::SPARK_TIME.as_secs_f32();
        self.sparks.retain_mut(|spark| {
            spark.age += DT;
            spark.position += spark.velocity * DT;
            spark.look.color[3] = (255.0 - 255.0 * spark.age / lifetime) as u8;
            spark.age < lifetime
        });

        let enemies = self.world.view::<(&Transform, &Enemy)>();
        let retained = 1.0 / (1.0 + rules::PICKUP_DAMPING as f32 * DT);
        let mut pickups = self.world.query::<(&mut Transform, &mut Pickup)>();
        for (transform, pickup) in &mut pickups {
            if let Some((goal, _)) = enemies.get(self.enemies[pickup.enemy]) {
                let pull = (goal.position - transform.position) * rules::PICKUP_STIFFNESS as f32;
                pickup.velocity = (pickup.velocity + pull * DT) * retained;
                transform.position += pickup.velocity * DT;
            }
        }
    }

    fn despawn(&mut self) -> Result {
        for &index in &self.director.dying {
            let entity = self.enemies[index];
            self.finished.extend([entity, self.world.query_one_mut::<&Enemy>(entity)?.shadow]);
        }
        Ok(self.finished.drain(..).try_for_each(|entity| self.world.despawn(entity))?)
    }

    fn extract(&mut self) {
        let Self { world, unsorted, keys, .. } = self;
        unsorted.clear();
        keys.clear();
        let half_view = rules::CAMERA.viewport.size().as_vec2() / 2.0;
        let mut add = |centre: Vec2, size: Vec2, look: &Look| {
            if (centre - rules::CAMERA.position).abs().cmplt(half_view + size / 2.0).all() {
                // Whatever is in view has a positive y, whose bits are in the same order as it.
                let place = u64::from(look.layer) << 32 | u64::from(centre.y.to_bits());
                keys.push(place << 24 | unsorted.len() as u64);
                let side = rules::CELL as u16;
                unsorted.push(Instance {
                    origin: centre - size / 2.0,
                    x_axis: size.with_y(0.0),
                    y_axis: size.with_x(0.0),
                    region: [u16::from(look.cell) * side, 0, side, side],
                    color: look.color,
                    texture: look.texture,
                    flags: 0,
                });
            }
        };
        for (transform, look) in world.query_mut::<(&Transform, &Look)>() {
            add(transform.position, transform.scale * rules::CELL as f32, look);
        }
        let transforms = world.view::<&Transform>();
        for (&Shadow(enemy), look) in &mut world.query::<(&Shadow, &Look)>() {
            if let Some(&Transform { position, scale, .. }) = transforms.get(enemy) {
                add(position + rules::SHADOW_OFFSET * scale, scale * rules::CELL as f32, look);
            }
        }
        for spark in &self.sparks {
            add(spark.position, Vec2::splat(rules::SPARK_SIZE), &spark.look);
        }
        keys.sort_unstable();
        self.instances.clear();
        self.instances.extend(keys.iter().map(|key| unsorted[(key % (1 << 24)) as usize]));
    }
}

fn look(texture: TextureId, cell: u32, depth: f32) -> Look {
    Look { texture, cell: cell as u8, layer: (depth - rules::SHADOW_DEPTH) as u8, color: [255; 4] }
}

impl Scenario for PlainHorde {
    fn prepare(&mut self) -> Result {
        rules::walk(&mut self.world);
        Ok(())
    }

    fn step(&mut self) -> Result {
        for index in 0..self.director.dying.len() {
            let dead = self.director.dying[index];
            self.enemies[dead] = self.spawn_enemy();
        }
        self.director.plan();
        self.show_hits()?;
        self.animate_enemies();
        self.animate_effects();
        self.despawn()?;
        self.extract();
        Ok(())
    }

    fn world(&self) -> &World {
        &self.world
    }

    fn checksum(&self) -> u32 {
        quad_checksum(&self.instances)
    }
}
