//! The horde, played with Tempora in any [`Look`].

use std::f32::consts::TAU;
use std::ops::Range;

use tempora::prelude::*;
use tempora::{DrawList, DrawOrder, SliceDef};

use super::rules::{self, Director, KINDS, Recruit};
use crate::scenario::{TimedPart, quad_checksum, time_parts};
use crate::workloads::clips::FPS;
use crate::{Result, STEP, Scenario};

/// How enemies, their hits and their deaths are shown.
pub(super) trait Look: Sized + 'static {
    /// What it needs of every sheet.
    fn slices() -> Vec<SliceDef> {
        Vec::new()
    }

    /// `firsts` has the first frame of each kind's sheet.
    fn new(anim: &mut Animations, firsts: [FrameId; KINDS]) -> Result<Self>;

    fn spawn_enemy(
        &self,
        world: &mut World,
        anim: &mut Animations,
        recruit: Recruit,
    ) -> Result<Entity>;

    fn show_hit(&mut self, world: &mut World, anim: &mut Animations, enemy: Enemy) -> Result;

    /// Keeps each pickup heading for its enemy, which may be a new one.
    fn aim_pickups(
        &mut self,
        world: &mut World,
        anim: &mut Animations,
        pairs: impl Iterator<Item = (Entity, Entity)>,
    ) -> Result;

    /// Gets rid of the `dying`, and of whatever ended in the last step.
    fn remove(
        &self,
        world: &mut World,
        anim: &mut Animations,
        dying: impl Iterator<Item = Entity>,
    ) -> Result;

    /// The heap bytes that it holds.
    fn harness_bytes(&self) -> usize;
}

pub(super) fn sprite(first: FrameId, cell: u32) -> Sprite {
    Sprite::new(FrameId(first.0 + cell))
}

/// The clips of walking and of being hurt, of the sheet that begins with `first`.
pub(super) fn clips(first: FrameId) -> [ClipDef; 2] {
    let clip = |name: &str, cells: Range<u32>| {
        ClipDef::new(format!("{name} {}", first.0), cells.map(|cell| FrameId(first.0 + cell)))
            .fps(FPS)
    };
    let hurt = clip("hurt", rules::WALK_FRAMES..rules::SHADOW_CELL);
    [clip("walk", 0..rules::WALK_FRAMES), hurt.plays(Plays::ONCE)]
}

/// A machine that plays the clips of these names.
pub(super) fn machine(name: String, walk: &str, hurt: &str) -> MachineDef {
    MachineDef::new(name)
        .trigger("hit")
        .state("walk", walk, [])
        .state("hurt", hurt, [Transition::to("walk").on_finish()])
        .any_state(Transition::to("hurt").when_triggered("hit").reenter())
}

pub(super) fn sparks(first: FrameId) -> EmitterDef {
    let mut sparks = EmitterDef::new([FrameId(first.0 + rules::SPARK_CELL)]);
    sparks.lifetime = rules::SPARK_TIME.into();
    sparks.speed = (rules::SPARK_SPEEDS[0]..=rules::SPARK_SPEEDS[1]).into();
    sparks.spread = TAU;
    sparks.start_size = rules::SPARK_SIZE.into();
    sparks.end_color = Some(Color::WHITE.with_alpha(0.0));
    sparks
}

/// The way of a number that starts at `position`.
pub(super) fn rise(number: Entity, position: Vec2) -> Tween {
    let keys = rules::NUMBER_KEYS
        .map(|(height, time, ease)| Keyframe::new(position - vec2(0.0, height), time).ease(ease));
    Tween::keyframes(number, Transform::POSITION, keys)
}

#[derive(Clone, Copy)]
pub(super) struct Enemy {
    pub(super) entity: Entity,
    pub(super) kind: usize,
}

pub(super) struct AnimatedHorde<L> {
    world: World,
    anim: Animations,
    sheets: Sheets,
    order: DrawOrder,
    list: DrawList,
    director: Director,
    firsts: [FrameId; KINDS],
    look: L,
    enemies: Vec<Enemy>,
    pickups: Vec<Entity>,
    parts: [TimedPart; 4],
}

impl<L: Look> AnimatedHorde<L> {
    pub(super) fn new(mut anim: Animations, count: usize) -> Result<Self> {
        let (sheets, firsts) = rules::art(&L::slices())?;
        let mut horde = Self {
            look: L::new(&mut anim, firsts)?,
            firsts,
            world: rules::world(count),
            anim,
            sheets,
            order: DrawOrder::new(),
            list: DrawList::new(),
            director: Director::new(count),
            enemies: Vec::new(),
            pickups: Vec::new(),
            parts: Default::default(),
        };
        horde.order.sort_all_by_y(true);
        horde.enemies = (0..count).map(|_| horde.spawn_enemy()).collect::<Result<_>>()?;
        for (index, enemy) in horde.enemies.iter().step_by(rules::ENEMIES_PER_PICKUP).enumerate() {
            let place = *horde.world.get::<&Transform>(enemy.entity)?;
            let sprite = sprite(firsts[index % KINDS], rules::PICKUP_CELL);
            horde.pickups.push(horde.world.spawn((place, sprite)));
        }
        horde.aim_pickups()?;
        Ok(horde)
    }

    fn spawn_enemy(&mut self) -> Result<Enemy> {
        let recruit @ Recruit { kind, .. } = self.director.recruit();
        let entity = self.look.spawn_enemy(&mut self.world, &mut self.anim, recruit)?;
        let shadow = sprite(self.firsts[kind], rules::SHADOW_CELL).with_depth(rules::SHADOW_DEPTH);
        self.world.spawn((Transform::at(rules::SHADOW_OFFSET), shadow, Parent(entity)));
        Ok(Enemy { entity, kind })
    }

    /// Replaces the enemies that died in the last step, shows the hits, and aims the pickups.
    fn make_calls(&mut self) -> Result {
        for index in 0..self.director.dying.len() {
            let dead = self.director.dying[index];
            self.enemies[dead] = self.spawn_enemy()?;
        }
        self.director.plan();
        for &index in &self.director.hit {
            self.look.show_hit(&mut self.world, &mut self.anim, self.enemies[index])?;
        }
        self.aim_pickups()
    }

    fn aim_pickups(&mut self) -> Result {
        let followed = self.enemies.iter().step_by(rules::ENEMIES_PER_PICKUP);
        let pairs = self.pickups.iter().zip(followed).map(|(&pickup, it)| (pickup, it.entity));
        self.look.aim_pickups(&mut self.world, &mut self.anim, pairs)
    }

    fn animate(&mut self) -> Result {
        self.anim.step(&mut self.world, STEP)?;
        tempora::follow_sockets(&mut self.world, &self.sheets);
        Ok(())
    }

    fn despawn(&mut self) -> Result {
        let dying = self.director.dying.iter().map(|&index| self.enemies[index].entity);
        self.look.remove(&mut self.world, &mut self.anim, dying)
    }

    fn extract(&mut self) -> Result {
        let Self { world, order, sheets, anim, .. } = self;
        self.list.set_simd(anim.simd());
        self.list.extract(world, order, sheets, &rules::CAMERA, anim.executor());
        match self.list.stats().quads_skipped {
            0 => Ok(()),
            skipped => Err(format!("{skipped} quads cannot be drawn").into()),
        }
    }
}

impl<L: Look> Scenario for AnimatedHorde<L> {
    fn prepare(&mut self) -> Result {
        rules::walk(&mut self.world);
        Ok(())
    }

    fn step(&mut self) -> Result {
        self.parts = time_parts(
            self,
            [
                ("calls", Self::make_calls),
                ("step", Self::animate),
                ("despawning", Self::despawn),
                ("extraction", Self::extract),
            ],
        )?;
        Ok(())
    }

    fn world(&self) -> &World {
        &self.world
    }

    fn drawing(&self) -> Option<(&DrawList, &Sheets)> {
        Some((&self.list, &self.sheets))
    }

    fn parts(&self) -> &[TimedPart] {
        &self.parts
    }

    fn harness_bytes(&self) -> usize {
        size_of_val(&*self.enemies) + size_of_val(&*self.pickups) + self.look.harness_bytes()
    }

    fn checksum(&self) -> u32 {
        quad_checksum(self.list.instances())
    }
}
