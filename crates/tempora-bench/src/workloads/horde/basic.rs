//! The look of `horde`: tints, emitters on the enemies, and springs that the host aims.

use std::sync::Arc;

use tempora::prelude::*;
use tempora::{ClipId, MachineId, Param, Trigger, despawn_trees};

use super::animated::{self, Enemy, Look, sprite};
use super::rules::{self, KINDS, Recruit};
use crate::Result;

pub(super) struct Basic {
    kinds: Vec<Kind>,
    /// The spring of each pickup.
    springs: Vec<TweenId>,
}

/// The assets of one kind of enemy.
struct Kind {
    first: FrameId,
    walk: ClipId,
    machine: MachineId,
    hit: Param<Trigger>,
    sparks: Arc<EmitterDef>,
}

/// Marks a number, which goes when its tween completes.
struct Number;

impl Kind {
    fn new(anim: &mut Animations, first: FrameId) -> Result<Self> {
        let [walk, hurt] = animated::clips(first);
        let machine = animated::machine(format!("enemy {}", first.0), &walk.name, &hurt.name);
        let walk = anim.add_clip(walk)?;
        anim.add_clip(hurt)?;
        let machine = anim.add_machine(machine)?;
        let hit = anim.machines().param(machine, "hit")?;
        Ok(Self { first, walk, machine, hit, sparks: Arc::new(animated::sparks(first)) })
    }
}

impl Look for Basic {
    fn new(anim: &mut Animations, firsts: [FrameId; KINDS]) -> Result<Self> {
        let kinds = firsts.into_iter().map(|first| Kind::new(anim, first));
        Ok(Self { kinds: kinds.collect::<Result<_>>()?, springs: Vec::new() })
    }

    fn spawn_enemy(
        &self,
        world: &mut World,
        anim: &mut Animations,
        recruit: Recruit,
    ) -> Result<Entity> {
        let Recruit { kind, transform, velocity, phase } = recruit;
        let kind = &self.kinds[kind];
        let animator = Animator::new(kind.walk).with_phase(phase.into())?;
        let machine = StateMachine::new(kind.machine);
        let entity = world.spawn((transform, sprite(kind.first, 0), animator, machine, velocity));
        anim.add_emitter(world, entity, "sparks", Arc::clone(&kind.sparks))?;
        Ok(entity)
    }

    fn show_hit(&mut self, world: &mut World, anim: &mut Animations, enemy: Enemy) -> Result {
        let (enemy, kind) = (enemy.entity, &self.kinds[enemy.kind]);
        let (machine, transform) = world.query_one_mut::<(&mut StateMachine, &Transform)>(enemy)?;
        machine.trigger(kind.hit)?;
        let position = transform.position;

        let punch = Tween::punch(enemy, Transform::SCALE, rules::PUNCH_SIZE, rules::PUNCH_TIME);
        anim.start(world, punch)?;
        let flash = Tween::from_to(
            enemy,
            Sprite::TINT,
            rules::FLASH_COLOR,
            Color::WHITE,
            rules::FLASH_TIME,
        );
        anim.start(world, flash)?;
        anim.emitter(world, enemy, "sparks")?.burst(rules::SPARKS)?;

        let sprite = sprite(kind.first, rules::NUMBER_CELL).with_depth(rules::NUMBER_DEPTH);
        let number = world.spawn((Transform::at(position), sprite, Number));
        anim.start(world, animated::rise(number, position))?;
        Ok(())
    }

    fn aim_pickups(
        &mut self,
        world: &mut World,
        anim: &mut Animations,
        pairs: impl Iterator<Item = (Entity, Entity)>,
    ) -> Result {
        for (index, (pickup, enemy)) in pairs.enumerate() {
            let goal = world.query_one_mut::<&Transform>(enemy)?.position;
            if let Some(&spring) = self.springs.get(index) {
                anim.tween(world, spring)?.retarget(goal)?;
            } else {
                let spring = Spring::new(rules::PICKUP_STIFFNESS, rules::PICKUP_DAMPING)?;
                let spring = Tween::spring(pickup, Transform::POSITION, goal, spring);
                self.springs.push(anim.start(world, spring)?);
            }
        }
        Ok(())
    }

    fn remove(
        &self,
        world: &mut World,
        anim: &mut Animations,
        dying: impl Iterator<Item = Entity>,
    ) -> Result {
        for event in anim.tweens().events() {
            if event.kind == TweenEventKind::Completed && world.satisfies::<&Number>(event.target) {
                world.despawn(event.target)?;
            }
        }
        despawn_trees(world, dying);
        Ok(())
    }

    fn harness_bytes(&self) -> usize {
        size_of_val(&*self.springs)
    }
}
