//! The rabbit. The game moves it, and its state machine follows.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use tempora::prelude::*;
use tempora::window::{BoxError, Key, Stage};
use tempora::{AnimatorEvent, MarkerId};
use tempora_examples::Art;
use tempora_examples::scenery::GROUND;

use super::level;

/// In pixels and seconds.
const PACE: f32 = 160.0;
const JUMP: f32 = 440.0;
const GRAVITY: f32 = 1200.0;
/// Where the carrot strikes, from the rabbit's feet when it faces right.
const REACH: Vec2 = vec2(22., -14.);

pub(crate) struct Hero {
    pub(crate) entity: Entity,
    /// How fast it is falling, or `None` on the ground.
    fall: Option<f32>,
    hit: MarkerId,
}

impl Hero {
    pub(crate) fn spawn(stage: &mut Stage, art: &Art) -> Result<Self, BoxError> {
        let Stage { world, animations: anim, .. } = stage;
        // The game decides when the rabbit lands, so the jump's frames are cut into two clips.
        let jump = anim.clips().get(anim.clips().id("jump")?).ok_or("no jump")?.def().clone();
        anim.add_clip(ClipDef::new("fly", jump.frames[1..5].to_vec()).plays(Plays::ONCE))?;
        anim.add_clip(ClipDef::new("land", jump.frames[5..6].to_vec()).plays(Plays::ONCE))?;

        let machine = StateMachine::new(anim.add_machine(machine())?);
        let place = Transform::at(vec2(-220., GROUND));
        let entity = world.spawn((place, art.sprite("idle")?.with_depth(1.), machine));
        anim.add_emitter(world, entity, "dust", dust(art)?)?;
        anim.add_emitter(world, entity, "sparks", sparks(art)?)?;
        Ok(Self { entity, fall: None, hit: anim.clips().marker("hit")? })
    }

    pub(crate) fn is_grounded(&self) -> bool {
        self.fall.is_none()
    }

    /// Moves the rabbit as the keys say, and tells its machine.
    pub(crate) fn steer(&mut self, stage: &mut Stage) -> Result<(), BoxError> {
        let Stage { world, animations: anim, input, dt, .. } = stage;
        let (heading, seconds) = (input.axis(Key::Left, Key::Right), dt.as_secs_f32());
        let (place, sprite) = world.query_one_mut::<(&mut Transform, &mut Sprite)>(self.entity)?;
        let feet = &mut place.position;
        feet.x = (feet.x + heading * PACE * seconds).clamp(level::LEFT + 12., level::RIGHT - 12.);
        if heading != 0. {
            sprite.flip_x = heading < 0.;
        }

        let fall = self.fall.unwrap_or(if input.pressed(Key::Space) { -JUMP } else { 0. });
        let floor = level::floor_under(*feet);
        feet.y = floor.min(feet.y + (fall + GRAVITY * seconds * 0.5) * seconds);
        self.fall = (feet.y < floor).then_some(fall + GRAVITY * seconds);

        let mut animator = anim.animator(world, self.entity)?;
        animator.set("running", heading != 0.)?;
        animator.set("grounded", self.is_grounded())?;
        if input.pressed(Key::X) {
            animator.trigger("attack")?;
        }
        Ok(())
    }

    /// Where the carrot struck in the last step, if it did.
    pub(crate) fn blow(&self, stage: &mut Stage) -> Result<Option<Vec2>, BoxError> {
        let is_hit = |event: &AnimatorEvent| match event.kind {
            AnimatorEventKind::Marker { marker, .. } => marker == self.hit,
            _ => false,
        };
        let (place, sprite) = stage.world.query_one_mut::<(&Transform, &Sprite)>(self.entity)?;
        let reach = if sprite.flip_x { REACH.with_x(-REACH.x) } else { REACH };
        Ok(stage.animations.animators().events().iter().any(is_hit).then(|| place.position + reach))
    }
}

fn machine() -> MachineDef {
    let to = Transition::to;
    let fly = || to("fly").unless("grounded");
    MachineDef::new("hero")
        .bool("running")
        .bool("grounded")
        .trigger("attack")
        .state("idle", "idle", [fly(), to("run").when("running")])
        .state("run", "walk", [fly(), to("idle").unless("running")])
        .state("fly", "fly", [to("land").when("grounded")])
        .state("land", "land", [to("idle").on_finish()])
        .state("attack", "attack", [to("idle").on_finish()])
        .any_state(to("attack").when_triggered("attack"))
}

fn dust(art: &Art) -> Result<EmitterDef, BoxError> {
    let mut dust = art.emitter("disc")?;
    dust.on_marker.push(MarkerBurst::new("step", Burst::new(9).at(vec2(-3., -1.))));
    dust.flip_with_sprite = true;
    (dust.direction, dust.spread) = (PI + 0.6, FRAC_PI_2);
    dust.speed = (10.0..=50.0).into();
    dust.drag = 3.;
    dust.lifetime = (ms(400)..=ms(800)).into();
    dust.start_size = (3.0..=5.0).into();
    dust.end_size = Some(9.0.into());
    dust.start_color = Color::hex(0xfff4de);
    dust.end_color = Some(dust.start_color.with_alpha(0.));
    dust.color_ease = Ease::QuadIn;
    Ok(dust)
}

fn sparks(art: &Art) -> Result<EmitterDef, BoxError> {
    let mut sparks = art.emitter("star")?;
    sparks.on_marker.push(MarkerBurst::new("hit", Burst::new(16).at(REACH)));
    sparks.flip_with_sprite = true;
    (sparks.direction, sparks.spread) = (-0.6, TAU * 0.4);
    sparks.speed = (140.0..=480.0).into();
    sparks.drag = 5.;
    sparks.spin = (-9.0..=9.0).into();
    sparks.lifetime = (ms(250)..=ms(550)).into();
    sparks.start_size = (7.0..=14.0).into();
    sparks.end_size = Some(0.0.into());
    sparks.depth = 2.;
    Ok(sparks)
}
