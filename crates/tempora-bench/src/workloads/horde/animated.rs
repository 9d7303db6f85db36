//! The horde, played with Tempora.

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tempora::prelude::*;
use tempora::{ClipId, DrawList, DrawOrder, MachineId, Param, Trigger, despawn_trees};

use super::rules::{self, Director, KINDS, Recruit};
use crate::scenario::quad_checksum;
use crate::workloads::clips::FPS;
use crate::{Result, STEP, Scenario};

/// The assets of one kind of enemy.
struct Kind {
    first: FrameId,
    walk: ClipId,
    machine: MachineId,
    hit: Param<Trigger>,
    sparks: Arc<EmitterDef>,
}

impl Kind {
    fn new(anim: &mut Animations, first: FrameId) -> Result<Self> {
        let [walk_name, hurt_name] = ["walk", "hurt"].map(|clip| format!("{clip} {}", first.0));
        let clip = |name: &str, cells: Range<u32>| {
            ClipDef::new(name, cells.map(|cell| FrameId(first.0 + cell))).fps(FPS)
        };
        let walk = anim.add_clip(clip(&walk_name, 0..rules::WALK_FRAMES))?;
        anim.add_clip(clip(&hurt_name, rules::WALK_FRAMES..rules::SHADOW_CELL).plays(Plays::ONCE))?;
        let machine = anim.add_machine(
            MachineDef::new(format!("enemy {}", first.0))
                .trigger("hit")
                .state("walk", walk_name.as_str(), [])
                .state("hurt", hurt_name.as_str(), [Transition::to("walk").on_finish()])
                .any_state(Transition::to("hurt").when_triggered("hit").reenter()),
        )?;
        let hit = anim.machines().param(machine, "hit")?;

        let mut sparks = EmitterDef::new([FrameId(first.0 + rules::SPARK_CELL)]);
        sparks.lifetime = rules::SPARK_TIME.into();
        sparks.speed = (rules::SPARK_SPEEDS[0]..=rules::SPARK_SPEEDS[1]).into();
        sparks.spread = TAU;
        sparks.start_size = rules::SPARK_SIZE.into();
        sparks.end_color = Some(Color::WHITE.with_alpha(0.0));
        Ok(Self { first, walk, machine, hit, sparks: Arc::new(sparks) })
    }

    fn sprite(&self, cell: u32) -> Sprite {
        Sprite::new(FrameId(self.first.0 + cell))
    }
}

/// Marks a number, which goes when its tween completes.
struct Number;

#[derive(Clone, Copy)]
struct Enemy {
    entity: Entity,
    kind: usize,
}

pub(super) struct AnimatedHorde {
    world: World,
    anim: Animations,
    sheets: Sheets,
    order: DrawOrder,
    list: DrawList,
    director: Director,
    kinds: Vec<Kind>,
    enemies: Vec<Enemy>,
    /// The spring of each pickup.
    pickups: Vec<TweenId>,
    parts: [(&'static str, Duration); 4],
}

pub(crate) fn animated(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    Ok(Box::new(AnimatedHorde::new(anim, count)?))
}

impl AnimatedHorde {
    pub(super) fn new(mut anim: Animations, count: usize) -> Result<Self> {
        let (sheets, firsts) = rules::art()?;
        let kinds = firsts.iter().map(|&first| Kind::new(&mut anim, first));
        let mut horde = Self {
            kinds: kinds.collect::<Result<_>>()?,
            world: rules::world(count),
            anim,
            sheets,
            order: DrawOrder::new(),
            list: DrawList::new(),
            director: Director::new(count),
            enemies: Vec::new(),
            pickups: Vec::new(),
            parts: ["calls", "step", "despawning", "extraction"].map(|name| (name, Duration::ZERO)),
        };
        horde.order.sort_all_by_y(true);
        horde.enemies = (0..count).map(|_| horde.spawn_enemy()).collect::<Result<_>>()?;

        let spring = Spring::new(rules::PICKUP_STIFFNESS, rules::PICKUP_DAMPING)?;
        for (index, enemy) in horde.enemies.iter().step_by(rules::ENEMIES_PER_PICKUP).enumerate() {
            let place = *horde.world.get::<&Transform>(enemy.entity)?;
            let sprite = horde.kinds[index % KINDS].sprite(rules::PICKUP_CELL);
            let pickup = horde.world.spawn((place, sprite));
            let follow = Tween::spring(pickup, Transform::POSITION, place.position, spring);
            horde.pickups.push(horde.anim.start(&mut horde.world, follow)?);
        }
        Ok(horde)
    }

    fn spawn_enemy(&mut self) -> Result<Enemy> {
        let Recruit { kind, transform, velocity, phase } = self.director.recruit();
        let assets = &self.kinds[kind];
        let animator = Animator::new(assets.walk).with_phase(phase.into())?;
        let machine = StateMachine::new(assets.machine);
        let entity = self.world.spawn((transform, assets.sprite(0), animator, machine, velocity));
        self.anim.add_emitter(&mut self.world, entity, "sparks", Arc::clone(&assets.sparks))?;
        let shadow = assets.sprite(rules::SHADOW_CELL).with_depth(rules::SHADOW_DEPTH);
        self.world.spawn((Transform::at(rules::SHADOW_OFFSET), shadow, Parent(entity)));
        Ok(Enemy { entity, kind })
    }

    /// Replaces the enemies that died in the last step, shows the hits, and retargets the pickups.
    fn make_calls(&mut self) -> Result {
        for index in 0..self.director.dying.len() {
            let dead = self.director.dying[index];
            self.enemies[dead] = self.spawn_enemy()?;
        }
        self.director.plan();
        let Self { world, anim, .. } = self;
        for &index in &self.director.hit {
            let Enemy { entity, kind } = self.enemies[index];
            show_hit(world, anim, entity, &self.kinds[kind])?;
        }
        let followed = self.enemies.iter().step_by(rules::ENEMIES_PER_PICKUP);
        for (&spring, enemy) in self.pickups.iter().zip(followed) {
            let goal = world.query_one_mut::<&Transform>(enemy.entity)?.position;
            anim.tween(world, spring)?.retarget(goal)?;
        }
        Ok(())
    }

    fn animate(&mut self) -> Result {
        Ok(self.anim.step(&mut self.world, STEP)?)
    }

    fn despawn(&mut self) -> Result {
        for event in self.anim.tweens().events() {
            if event.kind == TweenEventKind::Completed
                && self.world.satisfies::<&Number>(event.target)
            {
                self.world.despawn(event.target)?;
            }
        }
        let dying = self.director.dying.iter().map(|&index| self.enemies[index].entity);
        despawn_trees(&mut self.world, dying);
        Ok(())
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

fn show_hit(world: &mut World, anim: &mut Animations, enemy: Entity, kind: &Kind) -> Result {
    let (machine, transform) = world.query_one_mut::<(&mut StateMachine, &Transform)>(enemy)?;
    machine.trigger(kind.hit)?;
    let position = transform.position;

    let punch = Tween::punch(enemy, Transform::SCALE, rules::PUNCH_SIZE, rules::PUNCH_TIME);
    anim.start(world, punch)?;
    let flash =
        Tween::from_to(enemy, Sprite::TINT, rules::FLASH_COLOR, Color::WHITE, rules::FLASH_TIME);
    anim.start(world, flash)?;
    anim.emitter(world, enemy, "sparks")?.burst(rules::SPARKS)?;

    let sprite = kind.sprite(rules::NUMBER_CELL).with_depth(rules::NUMBER_DEPTH);
    let number = world.spawn((Transform::at(position), sprite, Number));
    let keys = rules::NUMBER_KEYS
        .map(|(height, time, ease)| Keyframe::new(position - vec2(0.0, height), time).ease(ease));
    anim.start(world, Tween::keyframes(number, Transform::POSITION, keys))?;
    Ok(())
}

impl Scenario for AnimatedHorde {
    fn prepare(&mut self) -> Result {
        rules::walk(&mut self.world);
        Ok(())
    }

    fn step(&mut self) -> Result {
        let parts = [Self::make_calls, Self::animate, Self::despawn, Self::extract];
        for (index, part) in parts.into_iter().enumerate() {
            let start = Instant::now();
            part(self)?;
            self.parts[index].1 = start.elapsed();
        }
        Ok(())
    }

    fn world(&self) -> &World {
        &self.world
    }

    fn drawing(&self) -> Option<(&DrawList, &Sheets)> {
        Some((&self.list, &self.sheets))
    }

    fn parts(&self) -> &[(&'static str, Duration)] {
        &self.parts
    }

    fn harness_bytes(&self) -> usize {
        size_of_val(&*self.enemies) + size_of_val(&*self.pickups)
    }

    fn checksum(&self) -> u32 {
        quad_checksum(self.list.instances())
    }
}
