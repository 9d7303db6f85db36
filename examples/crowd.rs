//! Fifty thousand rabbits, each with a state machine of its own. A click sends a wave through them.
//!
//! They share one machine, and a parallel system sets their parameters by id.

use std::f32::consts::TAU;

use tempora::prelude::*;
use tempora::schedule::{Query, Rayon, Resources, Schedule};
use tempora::window::{BoxError, Button, Key, Stage};
use tempora::{Param, StateId, Trigger, math};
use tempora_examples::palette::GOLD;
use tempora_examples::{Art, Demo, VIEW, hud};

const RABBITS: u64 = 50_000;
const FIELD: Vec2 = vec2(6400., 3600.);
/// In pixels a second.
const PACE: f32 = 45.0;
const WAVE_SPEED: f32 = 520.0;

struct Rabbit {
    velocity: Vec2,
    /// Until it next makes up its mind.
    patience: Time,
    rng: Rng,
}

/// The machine's names, looked up once.
struct Ids {
    walking: Param<bool>,
    startled: Param<Trigger>,
    jump: StateId,
}

struct Step(Time);

struct Wave {
    center: Vec2,
    radius: f32,
}

fn wander(mut rabbits: Query<(&mut Rabbit, &mut Transform, &mut Sprite)>, step: &Step) {
    rabbits.par_for_each(|(rabbit, place, sprite)| {
        rabbit.patience -= step.0;
        if rabbit.patience < Time::ZERO {
            let heading = Vec2::from_angle(rabbit.rng.between(0., TAU));
            rabbit.velocity = if rabbit.rng.chance(0.5) { heading * PACE } else { Vec2::ZERO };
            rabbit.patience = secs(rabbit.rng.between(1., 4.).into());
            sprite.flip_x = heading.x < 0.;
        }
        let stride = rabbit.velocity * step.0.as_secs_f32();
        place.position = (place.position + stride).clamp(FIELD * -0.5, FIELD * 0.5);
    });
}

fn react(
    mut rabbits: Query<(&Rabbit, &Transform, &mut StateMachine, &mut Sprite)>,
    (waves, ids, step): (&Vec<Wave>, &Ids, &Step),
) {
    let reach = WAVE_SPEED * step.0.as_secs_f32();
    rabbits.par_for_each(|(rabbit, place, machine, sprite)| {
        let reaches = |wave: &Wave| {
            (wave.radius..wave.radius + reach).contains(&wave.center.distance(place.position))
        };
        // Setting fails only for a parameter of another machine.
        machine.set(ids.walking, rabbit.velocity != Vec2::ZERO).ok();
        if waves.iter().any(reaches) {
            machine.trigger(ids.startled).ok();
        }
        sprite.tint = if machine.state() == Some(ids.jump) { GOLD } else { Color::WHITE };
    });
}

fn spread(waves: &mut Vec<Wave>, step: &Step) {
    waves.retain_mut(|wave| {
        wave.radius += WAVE_SPEED * step.0.as_secs_f32();
        wave.radius < FIELD.length()
    });
}

fn main() -> Result<(), BoxError> {
    let mut stage = Stage::new();
    let art = Art::install(&mut stage)?;
    let to = Transition::to;
    let machine = stage.animations.add_machine(
        MachineDef::new("rabbit")
            .bool("walking")
            .trigger("startled")
            .state("idle", "idle", [to("walk").when("walking")])
            .state("walk", "walk", [to("idle").unless("walking")])
            .state("jump", "jump", [to("idle").on_finish()])
            .any_state(to("jump").when_triggered("startled").reenter()),
    )?;
    let machines = stage.animations.machines();
    let ids = Ids {
        walking: machines.param(machine, "walking")?,
        startled: machines.param(machine, "startled")?,
        jump: machines.state(machine, "jump")?,
    };

    let (sprite, idle) = (art.sprite("idle")?, art.animator("idle")?);
    stage.world.spawn_batch((0..RABBITS).map(|index| {
        let mut rng = Rng::keyed(1, index);
        let place = Transform::at((vec2(rng.unit(), rng.unit()) - 0.5) * FIELD);
        let animator = idle.with_random_phase(&mut rng);
        let rabbit = Rabbit { velocity: Vec2::ZERO, patience: Time::ZERO, rng };
        (rabbit, place, sprite, animator, StateMachine::new(machine))
    }));
    stage.order.sort_by_y(0., true);
    stage.background = Color::hex(0x2f6b48);

    let (mut schedule, mut resources, threads) =
        (Schedule::new(), Resources::new(), Rayon::default());
    schedule.add(wander).add(react).add(spread);
    resources.insert(ids);

    let (mut waves, mut zoom) = (Vec::new(), 0.5);
    let demo = Demo::new("Crowd", "Click: startle them    Up, Down or the wheel: zoom");
    let demo = demo.pointer(|_| vec2(-70., 0.)).tap(Button::Left, [30, 112]);
    demo.hold(Key::Down, 0..30).run(&mut stage, |stage| {
        let keys = stage.input.axis(Key::Down, Key::Up) * 2. * stage.dt.as_secs_f32();
        zoom *= math::exp2(keys + stage.input.wheel().y * 0.25);
        zoom = zoom.clamp(VIEW.x / FIELD.x, 2.);
        stage.camera().zoom *= zoom;

        let clicked = stage.pointer_in_world().filter(|_| stage.input.pressed(Button::Left));
        waves.extend(clicked.map(|center| Wave { center, radius: 0. }));
        let step = Step(stage.dt);
        schedule.run(&mut stage.world, resources.lend(&step).lend_mut(&mut waves), &threads)?;
        hud::statistics(stage, &format!("machines {RABBITS:>9}"));
        Ok(())
    })
}
