//! Short-lived things: damage numbers, sparks, coins and comets.

use std::f32::consts::TAU;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tempora::prelude::*;
use tempora::window::Stage;
use tempora::{DespawnAfter, FontId, Label, Outline, VisualOffset, despawn_tree};
use tempora_examples::palette::{GOLD, INK, PAPER, RED};

use super::Result;
use super::art::Art;
use super::monsters::Wound;

pub(crate) const BLAST_RADIUS: f32 = 32.;

/// Something that is flying to another entity.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Homing {
    Coin,
    Comet,
}

/// What has got there.
pub(crate) enum Arrival {
    Coin,
    Comet(Vec2),
}

pub(crate) struct Effects {
    sparks: Arc<EmitterDef>,
    flames: Arc<EmitterDef>,
    trail: Arc<EmitterDef>,
    coin: (Sprite, Animator),
    glow: Sprite,
}

impl Effects {
    pub(crate) fn new(anim: &mut Animations, art: &Art) -> Result<Self> {
        anim.register_component::<Homing>("homing");
        let mut sparks = EmitterDef::new([art.sprite("square")?.frame]);
        sparks.spread = TAU;
        sparks.speed = (40.0..=170.0).into();
        sparks.drag = 5.;
        sparks.lifetime = (ms(300)..=ms(600)).into();
        sparks.start_size = (2.0..=3.0).into();
        sparks.size_curve = vec![(0., 1.5), (0.3, 1.), (1., 0.)];
        sparks.depth = 1.;

        let mut flames = sparks.clone();
        flames.frames = vec![art.sprite("disc")?.frame];
        flames.speed = (40.0..=280.0).into();
        flames.start_size = (4.0..=9.0).into();
        flames.color_gradient = vec![(0., PAPER), (0.25, GOLD), (0.6, RED), (1., INK)];
        flames.blend = Blend::Add;
        Ok(Self {
            sparks: sparks.into(),
            flames: flames.into(),
            trail: trail(art)?,
            coin: (art.sprite("coin_0")?, art.animator("coin")?),
            glow: art.sprite("glow")?.with_blend(Blend::Add).with_depth(2.),
        })
    }

    /// Throws up sparks in the monster's colour, and the damage as a number.
    pub(crate) fn show_wound(&self, stage: &mut Stage, wound: &Wound, rng: &mut Rng) -> Result {
        let Stage { world, animations: anim, .. } = stage;
        let &Wound { position, damage, color, is_fatal } = wound;
        let sparks = Burst::new(if is_fatal { 10 } else { 4 }).at(position - vec2(0., 7.));
        anim.spawn_burst(world, self.sparks.clone(), sparks, color)?;

        let number = world.spawn((
            Transform::at(position - vec2(0., 16.)),
            Sprite::BLANK.with_tint(if damage >= 40 { GOLD } else { PAPER }).with_depth(3.),
            Label::new(FontId::BUILT_IN, damage),
            Outline::new(INK, 1.),
        ));
        let rise =
            Tween::by(number, Transform::POSITION, vec2(rng.between(-8., 8.), -18.), ms(600));
        anim.start(world, rise.ease(Ease::CubicOut))?;
        anim.start(world, Tween::from(number, Transform::SCALE, Vec2::splat(1.4), ms(120)))?;
        let fade =
            anim.start(world, Tween::to(number, Sprite::ALPHA, 0., ms(200)).delay(ms(550)))?;
        Ok(world.insert_one(number, DespawnAfter::tween(fade))?)
    }

    /// Pops a coin out, which then flies to the hero wherever that has gone.
    pub(crate) fn drop_coin(
        &self,
        stage: &mut Stage,
        at: Vec2,
        hero: Entity,
        rng: &mut Rng,
    ) -> Result {
        let Stage { world, animations: anim, .. } = stage;
        let (sprite, spin) = self.coin;
        let place = Transform::at(at).with_scale(Vec2::splat(0.5));
        let coin = world.spawn((Homing::Coin, place, sprite, spin.with_random_phase(rng)));
        let flight =
            Tween::follow_for(coin, Transform::POSITION, hero, Transform::POSITION, ms(700));
        anim.start(world, flight.ease(Ease::BackIn).delay(ms(200 + rng.below(400) as i64)))?;
        Ok(())
    }

    pub(crate) fn throw_comet(&self, stage: &mut Stage, hero: Entity, target: Entity) -> Result {
        let Stage { world, animations: anim, .. } = stage;
        let hand = Transform::at(world.get::<&Transform>(hero)?.position - vec2(0., 16.));
        let comet = world.spawn((Homing::Comet, hand, self.glow));
        anim.add_emitter(world, comet, "trail", self.trail.clone())?;
        let flight =
            Tween::follow_for(comet, Transform::POSITION, target, Transform::POSITION, ms(400));
        anim.start(world, flight.ease(Ease::SineIn))?;
        Ok(())
    }

    pub(crate) fn show_blast(&self, stage: &mut Stage, center: Vec2) -> Result {
        let Stage { world, animations: anim, main_camera, .. } = stage;
        anim.spawn_burst(world, self.flames.clone(), Burst::new(60).at(center), Color::WHITE)?;
        anim.start(
            world,
            Tween::shake(*main_camera, VisualOffset::POSITION, vec2(3., 2.), ms(200)),
        )?;
        let light = self.glow.with_tint(GOLD).with_size(Vec2::splat(3.5 * BLAST_RADIUS));
        let light = world.spawn((Transform::at(center), light));
        let fade = anim.start(world, Tween::to(light, Sprite::ALPHA, 0., ms(400)))?;
        Ok(world.insert_one(light, DespawnAfter::tween(fade))?)
    }
}

/// A ribbon of fire, which burns out by itself once its entity has gone.
pub(crate) fn trail(art: &Art) -> Result<Arc<EmitterDef>> {
    let mut trail = EmitterDef::new([art.sprite("square")?.frame]);
    trail.ribbon = true;
    trail.linger = true;
    trail.rate = 90.;
    trail.lifetime = ms(380).into();
    trail.start_size = 9.0.into();
    trail.end_size = Some(0.0.into());
    trail.color_gradient = vec![(0., PAPER), (0.2, GOLD), (0.7, RED), (1., RED.with_alpha(0.))];
    trail.depth = 1.;
    Ok(trail.into())
}

/// Despawns the coins and comets whose flights ended in the last step, and says which they were.
pub(crate) fn take_arrivals(stage: &mut Stage) -> Result<Vec<Arrival>> {
    let Stage { world, animations: anim, .. } = stage;
    let mut arrivals = Vec::new();
    for event in anim.tweens().events().iter().filter(|it| it.kind == TweenEventKind::Completed) {
        if let Ok((homing, transform)) = world.query_one_mut::<(&Homing, &Transform)>(event.target)
        {
            arrivals.push(match homing {
                Homing::Coin => Arrival::Coin,
                Homing::Comet => Arrival::Comet(transform.position),
            });
            despawn_tree(world, event.target)?;
        }
    }
    Ok(arrivals)
}
