//! The flag, and the timeline that plays when the rabbit gets there.

use std::f32::consts::FRAC_PI_2;

use tempora::VisualOffset;
use tempora::prelude::*;
use tempora::window::{BoxError, Stage};
use tempora_examples::palette::GOLD;
use tempora_examples::scenery::GROUND;
use tempora_examples::{Art, hud};

const FLAG: Vec2 = vec2(930., GROUND);

struct Banner {
    scale: f32,
}

pub(crate) struct Goal {
    flag: Entity,
    hero: Entity,
    celebration: Timeline,
    playing: Option<TimelineId>,
}

impl Goal {
    pub(crate) fn spawn(stage: &mut Stage, art: &Art, hero: Entity) -> Result<Self, BoxError> {
        let Stage { world, animations: anim, .. } = stage;
        let (sprite, wave) = (art.sprite("flag")?, art.animator("flag")?);
        let flag = world.spawn((
            Transform::at(FLAG),
            sprite,
            wave,
            VisualOffset::NONE,
            Banner { scale: 0. },
        ));
        for tag in ["star", "heart"] {
            anim.add_emitter(world, flag, tag, confetti(art, tag)?)?;
        }

        let hop = Tween::by(hero, Transform::Y, -36., ms(220)).ease(Ease::QuadOut).yoyo().plays(2);
        let cheer = TimelineDef::parallel()
            .then(Child::play_clip(hero, "jump"))
            .then(Child::burst(flag, "star", 30))
            .then(Child::burst(flag, "heart", 14))
            .then(Tween::punch(flag, VisualOffset::SCALE, vec2(-0.15, 0.3), ms(700)))
            .at(ms(90), hop)
            .plays(3);
        let scale = field!(Banner, scale);
        let celebration = TimelineDef::new()
            .then(cheer)
            .at("<+=200ms", Tween::to(flag, scale, 4., ms(900)).ease(Ease::ElasticOut))
            .then(Child::play_clip(hero, "idle"))
            .at("+=600ms", Tween::to(flag, scale, 0., ms(300)).ease(Ease::BackIn))
            .build()?;
        Ok(Self { flag, hero, celebration, playing: None })
    }

    /// Starts the celebration, the first time that the rabbit stands by the flag.
    pub(crate) fn check(&mut self, stage: &mut Stage, feet: Vec2) -> Result<(), BoxError> {
        let Stage { world, animations: anim, .. } = stage;
        if self.playing.is_none() && feet.distance(FLAG) < 44. {
            let mut animator = anim.animator(world, self.hero)?;
            animator.set("running", false)?;
            animator.enter("idle")?;
            self.playing = Some(anim.start_timeline(world, &self.celebration)?);
        }
        Ok(())
    }

    /// A timeline frees itself when it ends.
    pub(crate) fn is_celebrating(&self, stage: &Stage) -> bool {
        self.playing.is_some_and(|id| stage.animations.tweens().contains_timeline(id))
    }

    pub(crate) fn draw_banner(&self, stage: &mut Stage) -> Result<(), BoxError> {
        let scale = stage.world.get::<&Banner>(self.flag)?.scale;
        if scale > 0. {
            hud::sign(stage, "Well done!", vec2(-30., -120.), scale, GOLD);
        }
        Ok(())
    }
}

fn confetti(art: &Art, tag: &str) -> Result<EmitterDef, BoxError> {
    let mut confetti = art.emitter(tag)?;
    confetti.offset = vec2(0., -60.);
    (confetti.direction, confetti.spread) = (-FRAC_PI_2, 2.2);
    confetti.speed = (140.0..=380.0).into();
    confetti.acceleration = vec2(0., 240.);
    confetti.drag = 1.2;
    confetti.spin = (-5.0..=5.0).into();
    confetti.lifetime = (ms(1200)..=ms(1900)).into();
    confetti.start_size = (10.0..=18.0).into();
    confetti.end_size = Some(0.0.into());
    confetti.size_ease = Ease::QuartIn;
    confetti.depth = 2.;
    Ok(confetti)
}
