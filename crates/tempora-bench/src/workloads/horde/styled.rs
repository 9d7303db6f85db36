//! The look of `horde-styled`, which is that of the example `horde`.

use std::sync::Arc;

use tempora::prelude::*;
use tempora::{
    ClipSetId, DespawnAfter, Dissolve, Flash, FontId, Inherit, Label, MachineId, Outline, Param,
    SliceDef, Socket, Trigger, VisualOffset,
};

use super::animated::{self, Enemy, Look, sprite};
use super::rules::{self, KINDS, Recruit};
use crate::Result;

/// The one kind of enemy that holds a weapon.
const ARMED: usize = 0;
const DISSOLVE_TIME: Time = ms(450);
const SPARK_COLORS: [Color; KINDS] =
    [Color::hex(0x7ddf83), Color::hex(0xb98cff), Color::hex(0xff5d73), Color::hex(0x5cb8ff)];

pub(super) struct Styled {
    clip_sets: Vec<ClipSetId>,
    machine: MachineId,
    hit: Param<Trigger>,
    weapon: Sprite,
    sparks: Arc<EmitterDef>,
    rng: Rng,
    /// The enemy that each pickup follows.
    followed: Vec<Entity>,
}

impl Look for Styled {
    fn slices() -> Vec<SliceDef> {
        let hand = |frame: usize| Rect::new(12.0, 6.0 + (frame % 3) as f32, 2.0, 2.0);
        let frames = 0..rules::SHADOW_CELL as usize;
        frames.map(|frame| SliceDef::new("hand", frame..frame + 1, hand(frame))).collect()
    }

    fn new(anim: &mut Animations, firsts: [FrameId; KINDS]) -> Result<Self> {
        let mut clip_sets = Vec::new();
        for (kind, first) in firsts.into_iter().enumerate() {
            let [walk, hurt] = animated::clips(first);
            let clips = [("walk", anim.add_clip(walk)?), ("hurt", anim.add_clip(hurt)?)];
            clip_sets.push(anim.clips_mut().insert_clip_set(format!("kind {kind}"), clips));
        }
        let machine = animated::machine("enemy".into(), "walk", "hurt").clip_set("kind 0");
        let machine = anim.add_machine(machine)?;
        Ok(Self {
            clip_sets,
            machine,
            hit: anim.machines().param(machine, "hit")?,
            weapon: sprite(firsts[ARMED], rules::NUMBER_CELL),
            sparks: Arc::new(animated::sparks(firsts[0])),
            rng: Rng::new(13),
            followed: Vec::new(),
        })
    }

    fn spawn_enemy(
        &self,
        world: &mut World,
        _: &mut Animations,
        recruit: Recruit,
    ) -> Result<Entity> {
        let Recruit { kind, transform, velocity, phase } = recruit;
        let entity = world.spawn((
            transform,
            velocity,
            Sprite::BLANK,
            Animator::default().with_phase(phase.into())?,
            StateMachine::new(self.machine),
            self.clip_sets[kind],
            VisualOffset::NONE,
            Flash::NONE,
            Dissolve::NONE,
        ));
        if kind == ARMED {
            let hand = Socket::new("hand");
            world.spawn((Transform::IDENTITY, self.weapon, Parent(entity), hand, Inherit::ALL));
        }
        Ok(entity)
    }

    fn show_hit(&mut self, world: &mut World, anim: &mut Animations, enemy: Enemy) -> Result {
        let Enemy { entity, kind } = enemy;
        let (machine, &Transform { position, .. }) =
            world.query_one_mut::<(&mut StateMachine, &Transform)>(entity)?;
        machine.trigger(self.hit)?;
        let punch = Tween::punch(entity, VisualOffset::SCALE, rules::PUNCH_SIZE, rules::PUNCH_TIME);
        anim.start(world, punch)?;
        anim.start(world, Tween::from_to(entity, Flash::AMOUNT, 1.0, 0.0, rules::FLASH_TIME))?;
        let sparks = Burst::new(rules::SPARKS).at(position);
        anim.spawn_burst(world, Arc::clone(&self.sparks), sparks, SPARK_COLORS[kind])?;

        let number = world.spawn((
            Transform::at(position),
            Sprite::BLANK.with_depth(rules::NUMBER_DEPTH),
            Label::new(FontId::BUILT_IN, 10 + self.rng.below(90)),
            Outline::new(Color::BLACK, 1.0),
        ));
        let rise = anim.start(world, animated::rise(number, position))?;
        Ok(world.insert_one(number, DespawnAfter::tween(rise))?)
    }

    fn aim_pickups(
        &mut self,
        world: &mut World,
        anim: &mut Animations,
        pairs: impl Iterator<Item = (Entity, Entity)>,
    ) -> Result {
        let spring = Spring::new(rules::PICKUP_STIFFNESS, rules::PICKUP_DAMPING)?;
        for (index, (pickup, enemy)) in pairs.enumerate() {
            match self.followed.get_mut(index) {
                Some(followed) if *followed == enemy => continue,
                Some(followed) => *followed = enemy,
                None => self.followed.push(enemy),
            }
            let position = Transform::POSITION;
            anim.start(world, Tween::follow(pickup, position, enemy, position, spring))?;
        }
        Ok(())
    }

    fn remove(
        &self,
        world: &mut World,
        anim: &mut Animations,
        dying: impl Iterator<Item = Entity>,
    ) -> Result {
        for enemy in dying {
            let dissolve =
                anim.start(world, Tween::to(enemy, Dissolve::AMOUNT, 1.0, DISSOLVE_TIME))?;
            world.insert_one(enemy, DespawnAfter::tween(dissolve).with_descendants())?;
        }
        Ok(())
    }

    fn harness_bytes(&self) -> usize {
        size_of_val(&*self.followed)
    }
}
