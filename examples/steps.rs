//! Motion by hand in a system, with variable steps against fixed ones.
//!
//! One system bounces three balls, which leave a dot wherever they are drawn. With variable steps
//! the path depends on the frame rate. With fixed ones it does not, but the ball jumps from step to
//! step unless it is drawn between the last two.

use tempora::hecs::{Bundle, Component, With};
use tempora::prelude::*;
use tempora::schedule::{FixedSteps, Query, Resources, Schedule, Serial};
use tempora::window::{BoxError, Key, Stage};
use tempora_examples::palette::{BLUE, GOLD, GREEN, PANEL, PAPER, RED};
use tempora_examples::{Art, Demo, hud};

/// Slow enough to see. A game would take 60 or more.
const FIXED_STEP: Time = Time::frames(1, 15);
const GRAVITY: f32 = 1000.0;
const LAUNCH: Vec2 = vec2(190., -360.);
const WALL: f32 = 290.0;

const LANES: [Lane; 3] = [
    Lane { name: "Variable steps", floor: -74., color: RED },
    Lane { name: "Fixed steps, 15 a second", floor: 36., color: BLUE },
    Lane { name: "Fixed steps, interpolated", floor: 146., color: GREEN },
];

struct Lane {
    name: &'static str,
    floor: f32,
    color: Color,
}

struct Ball {
    position: Vec2,
    previous: Vec2,
    velocity: Vec2,
    floor: f32,
}

struct Variable;
struct Fixed;
struct Interpolated;

struct Step(Time);
/// How far time has gone into the next fixed step.
struct Alpha(f32);

/// Moves the balls that have the marker `Kind`.
fn bounce<Kind: Component>(mut balls: Query<With<&mut Ball, &Kind>>, step: &Step) {
    let seconds = step.0.as_secs_f32();
    for ball in &mut balls {
        ball.previous = ball.position;
        ball.velocity.y += GRAVITY * seconds;
        ball.position += ball.velocity * seconds;
        if ball.position.y >= ball.floor {
            (ball.position.y, ball.velocity.y) = (ball.floor, LAUNCH.y);
        }
        if ball.position.x.abs() >= WALL {
            ball.position.x = ball.position.x.clamp(-WALL, WALL);
            ball.velocity.x = -LAUNCH.x.copysign(ball.position.x);
        }
    }
}

fn place(mut balls: Query<(&Ball, &mut Transform, Option<&Interpolated>)>, alpha: &Alpha) {
    for (ball, transform, interpolated) in &mut balls {
        transform.position = match interpolated {
            Some(_) => ball.previous.lerp(ball.position, alpha.0),
            None => ball.position,
        };
    }
}

fn main() -> Result<(), BoxError> {
    let mut stage = Stage::new();
    let art = Art::install(&mut stage)?;
    let balls = [
        spawn_lane(&mut stage, &art, &LANES[0], (Variable,))?,
        spawn_lane(&mut stage, &art, &LANES[1], (Fixed,))?,
        spawn_lane(&mut stage, &art, &LANES[2], (Fixed, Interpolated))?,
    ];

    let (mut each_step, mut each_frame) = (Schedule::new(), Schedule::new());
    each_step.add(bounce::<Fixed>);
    each_frame.add(bounce::<Variable>).add(place);
    let (mut clock, mut resources) = (FixedSteps::new(FIXED_STEP)?, Resources::new());

    let mut elapsed = Time::ZERO;
    let demo = Demo::new("Steps", "Hold Space: a slow machine, at 8 frames a second");
    demo.hold(Key::Space, 84..180).run(&mut stage, |stage| {
        for Lane { name, floor, .. } in LANES {
            hud::text(stage, name, vec2(-300., floor - 88.), PAPER);
        }
        elapsed += stage.dt;
        if stage.input.held(Key::Space) {
            hud::text(stage, "slow frames", vec2(234., -162.), GOLD);
            if elapsed < Time::frames(1, 8) {
                return Ok(());
            }
        }

        let (dt, world) = (std::mem::take(&mut elapsed), &mut stage.world);
        for _ in 0..clock.advance(dt)? {
            each_step.run(world, resources.lend(&Step(FIXED_STEP)), &Serial)?;
        }
        each_frame.run(world, resources.lend(&Step(dt)).lend(&Alpha(clock.alpha())), &Serial)?;

        for ball in balls {
            stage.animations.emitter(world, ball, "dots")?.burst(1)?;
        }
        Ok(())
    })
}

/// Spawns a lane, and returns its ball.
fn spawn_lane(
    stage: &mut Stage,
    art: &Art,
    &Lane { floor, color, .. }: &Lane,
    markers: impl Bundle,
) -> Result<Entity, BoxError> {
    let card = art.sprite("square")?.with_size(vec2(616., 104.)).with_tint(PANEL).with_depth(-1.);
    stage.world.spawn((Transform::at(vec2(0., floor - 42.)), card));

    let position = vec2(-WALL, floor);
    let ball = stage.world.spawn((
        Ball { position, previous: position, velocity: LAUNCH, floor },
        Transform::at(position),
        art.sprite("disc")?.with_tint(color),
    ));
    stage.world.insert(ball, markers)?;
    let mut dots = art.emitter("disc")?;
    dots.lifetime = ms(4000).into();
    dots.start_size = 3.0.into();
    dots.start_color = color;
    dots.end_color = Some(color.with_alpha(0.));
    dots.color_ease = Ease::QuartIn;
    stage.animations.add_emitter(&mut stage.world, ball, "dots", dots)?;
    Ok(ball)
}
