//! The horde: how it presses in, is wounded, dies and returns.

use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};
use tempora::hecs::With;
use tempora::prelude::*;
use tempora::window::Stage;
use tempora::{Dissolve, Flash, Inherit, Outline, Socket, VisualOffset};
use tempora_examples::palette::PAPER;

use super::art::{Art, KINDS};
use super::{Result, STEP, ui};

/// How far from the hero the horde reaches, and where the dead return.
pub(crate) const RIM: f32 = 1300.;
const CLEARING: f32 = 110.;
/// For how many steps a wound keeps others off.
const RECOVERY: u32 = 20;

#[derive(Clone, Serialize, Deserialize)]
struct Monster {
    kind: usize,
    health: u32,
    /// The steps until it can be wounded again.
    recovering: u32,
    /// What is left of the last blow, in pixels a second.
    knockback: Vec2,
    /// How far to one side it heads when the way is blocked, from -1 to 1.
    swerve: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Blow {
    pub(crate) damage: u32,
    pub(crate) from: Vec2,
}

pub(crate) struct Wound {
    pub(crate) position: Vec2,
    pub(crate) damage: u32,
    pub(crate) color: Color,
    pub(crate) is_fatal: bool,
}

pub(crate) struct Monsters {
    hit: Timeline,
    death: Timeline,
    crowding: Crowding,
}

impl Monsters {
    pub(crate) fn spawn(stage: &mut Stage, art: &Art, count: usize, rng: &mut Rng) -> Result<Self> {
        let Stage { world, animations: anim, .. } = stage;
        anim.register_component::<Monster>("monster");
        // Each monster's clip set says what these names mean for it.
        let machine = anim.add_machine(
            MachineDef::new("monster")
                .clip_set("slime")
                .trigger("hit")
                .state("rise", "rise", [Transition::to("walk").on_finish()])
                .state("walk", "walk", [Transition::to("hurt").when_triggered("hit")])
                .state("hurt", "hurt", [Transition::to("walk").on_finish()])
                .state("dead", "hurt", []),
        )?;
        for _ in 0..count {
            let kind = rng.below(KINDS.len() as u64) as usize;
            // The square root spreads them evenly over the area.
            let distance = rng.between(CLEARING * CLEARING, RIM * RIM).sqrt();
            let monster = world.spawn((
                Monster::new(kind, rng),
                Transform::at(any_direction(rng) * distance),
                Sprite::BLANK,
                Animator::default().with_speed(rng.between(0.8, 1.2).into())?,
                StateMachine::new(machine),
                art.clip_sets[kind],
                VisualOffset::NONE,
                Flash::NONE,
                Dissolve::NONE,
                ui::WORLD_AND_MAP,
            ));
            if KINDS[kind].is_armed {
                let held = Transform::IDENTITY.with_rotation(0.35);
                world.spawn((Parent(monster), Socket::new("hand"), Inherit::ALL, held, art.spear));
            }
        }

        let it = Slot(0);
        let flinch = TimelineDef::parallel()
            .then(Tween::from_to(it, Flash::AMOUNT, 1., 0., ms(220)).ease(Ease::QuadIn))
            .then(Tween::punch(it, VisualOffset::SCALE, vec2(0.4, -0.3), ms(300)))
            .build()?;
        let hit = TimelineDef::parallel().then(&flinch).then(Child::trigger(it, "hit")).build()?;
        let death = TimelineDef::parallel()
            .then(&flinch)
            .then(Child::enter(it, "dead"))
            .at(ms(150), Child::play_clip_with(it, "rise", PlayOptions::new().backwards()))
            .at(ms(150), Tween::to(it, Dissolve::AMOUNT, 1., ms(450)))
            // A spear does not dissolve with its knight, but it does inherit this.
            .at(ms(400), Tween::to(it, Sprite::ALPHA, 0., ms(200)))
            .build()?;
        Ok(Self { hit, death, crowding: Crowding::new() })
    }

    /// Moves every monster a step towards the hero, and brings back those that have dissolved.
    pub(crate) fn advance(&mut self, stage: &mut Stage, hero: Vec2, rng: &mut Rng) -> Result {
        self.crowding.count(&mut stage.world);
        let mut gone = Vec::new();
        type Row<'a> = (Entity, &'a mut Monster, &'a mut Transform, &'a mut Sprite, &'a Dissolve);
        for (entity, monster, transform, sprite, dissolve) in stage.world.query_mut::<Row<'_>>() {
            let (heading, distance) = (hero - transform.position).normalize_and_length();
            let mut velocity = monster.knockback;
            if monster.health > 0 {
                let room = self.crowding.room_at(transform.position + heading * Crowding::CELL);
                let aside = heading.perp() * monster.swerve * (1. - room) * 0.4;
                velocity += (heading * room + aside) * KINDS[monster.kind].speed;
                sprite.flip_x = heading.x < 0.;
            }
            transform.position += velocity * STEP.as_secs_f32();
            monster.knockback *= 0.88;
            monster.recovering = monster.recovering.saturating_sub(1);
            if dissolve.amount >= 1. || distance > 1.1 * RIM {
                gone.push(entity);
            }
        }
        stage.animations.stop_all_on(&mut stage.world, gone.iter().copied());
        gone.into_iter().try_for_each(|entity| revive(stage, entity, hero, rng))
    }

    /// Lands a blow, unless the monster is dead or has only just had one.
    pub(crate) fn wound(
        &self,
        stage: &mut Stage,
        entity: Entity,
        Blow { damage, from }: Blow,
    ) -> Result<Option<Wound>> {
        let Stage { world, animations: anim, .. } = stage;
        let (monster, &Transform { position, .. }) =
            world.query_one_mut::<(&mut Monster, &Transform)>(entity)?;
        if monster.health == 0 || monster.recovering > 0 {
            return Ok(None);
        }
        monster.health = monster.health.saturating_sub(damage);
        monster.recovering = RECOVERY;
        monster.knockback = (position - from).normalize_or_zero() * 190.;
        let (color, is_fatal) = (KINDS[monster.kind].color, monster.health == 0);
        anim.start_timeline(world, if is_fatal { &self.death } else { &self.hit }.on([entity]))?;
        Ok(Some(Wound { position, damage, color, is_fatal }))
    }
}

impl Monster {
    fn new(kind: usize, rng: &mut Rng) -> Self {
        let (health, swerve) = (KINDS[kind].health, rng.between(-1., 1.));
        Self { kind, health, recovering: 0, knockback: Vec2::ZERO, swerve }
    }
}

/// Uses a monster again, at the rim.
fn revive(stage: &mut Stage, entity: Entity, hero: Vec2, rng: &mut Rng) -> Result {
    let Stage { world, animations: anim, interpolator, .. } = stage;
    let monster = Monster::new(world.get::<&Monster>(entity)?.kind, rng);
    let place = Transform::at(hero + any_direction(rng) * RIM);
    world.insert(entity, (monster, place, Flash::NONE, Dissolve::NONE))?;
    world.get::<&mut Sprite>(entity)?.tint = Color::WHITE;
    interpolator.teleport(entity);
    Ok(anim.animator(world, entity)?.enter("rise")?)
}

/// The living monsters near a point, and where they are.
pub(crate) fn within(world: &mut World, center: Vec2, radius: f32) -> Vec<(Entity, Vec2)> {
    let all = world.query_mut::<(Entity, &Monster, &Transform)>().into_iter();
    let near = all.filter(|(_, monster, it)| {
        monster.health > 0 && it.position.distance_squared(center) < radius * radius
    });
    near.map(|(entity, _, transform)| (entity, transform.position)).collect()
}

/// Outlines the top monster of those that are `pointed` at, and returns it.
pub(crate) fn highlight(world: &mut World, pointed: &[Entity]) -> Result<Option<Entity>> {
    let pointed = pointed.iter().copied().find(|&entity| world.satisfies::<&Monster>(entity));
    let outlined = world.query_mut::<With<Entity, (&Monster, &Outline)>>().into_iter().next();
    if outlined != pointed {
        outlined.map(|entity| world.remove_one::<Outline>(entity)).transpose()?;
        pointed.map(|entity| world.insert_one(entity, Outline::new(PAPER, 1.))).transpose()?;
    }
    Ok(pointed)
}

fn any_direction(rng: &mut Rng) -> Vec2 {
    Vec2::from_angle(rng.between(0., TAU))
}

/// How many monsters are in each cell of a grid that wraps round, so that they queue and do not pile up.
struct Crowding(Vec<u8>);

impl Crowding {
    const CELL: f32 = 28.;
    /// Enough cells to span the horde.
    const SIDE: i32 = 256;
    const FULL: f32 = 4.;

    fn new() -> Self {
        Self(vec![0; (Self::SIDE * Self::SIDE) as usize])
    }

    fn count(&mut self, world: &mut World) {
        self.0.fill(0);
        for transform in world.query_mut::<With<&Transform, &Monster>>() {
            let count = &mut self.0[Self::index(transform.position)];
            *count = count.saturating_add(1);
        }
    }

    /// From 1 where nobody is, to 0 where no more fit.
    fn room_at(&self, point: Vec2) -> f32 {
        (1. - f32::from(self.0[Self::index(point)]) / Self::FULL).max(0.)
    }

    fn index(point: Vec2) -> usize {
        let cell = (point / Self::CELL).floor().as_ivec2() & (Self::SIDE - 1);
        (cell.y * Self::SIDE + cell.x) as usize
    }
}
