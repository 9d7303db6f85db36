//! The baselines: the least that any animation must do, and the loops that a hecs user would write.

#![expect(clippy::disallowed_methods, reason = "a user would call the standard library")]

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use tempora::prelude::*;

use crate::motion::{Keys, Pull, clip_phase};
use crate::workloads::clips::{FPS, FRAMES};
use crate::workloads::{Shuffler, aged_world};
use crate::{Motion, Result, STEP, Scenario};

const DT: f32 = STEP.as_secs_f32();

struct Plain {
    world: World,
    system: fn(&mut World),
    shuffler: Option<Shuffler>,
}

impl Scenario for Plain {
    fn prepare(&mut self) -> Result {
        if let Some(shuffler) = &mut self.shuffler {
            shuffler.shuffle(&mut self.world, |index| tweened(Motion::mixed(index)));
        }
        Ok(())
    }

    fn step(&mut self) -> Result {
        (self.system)(&mut self.world);
        Ok(())
    }

    fn world(&self) -> &World {
        &self.world
    }
}

struct Source(Vec2);

/// A hecs query that only copies two floats, from another component into each entity's transform.
pub fn floor(entities: usize) -> Box<dyn Scenario> {
    let mut world = World::new();
    world.spawn_batch(
        (0..entities).map(|index| (Transform::IDENTITY, Source(Motion::mixed(index).to))),
    );
    let system = |world: &mut World| {
        for (transform, source) in world.query_mut::<(&mut Transform, &Source)>() {
            transform.position = source.0;
        }
    };
    Box::new(Plain { world, system, shuffler: None })
}

struct PlainTween {
    from: Vec2,
    to: Vec2,
    duration: f32,
    elapsed: f32,
    /// An index into `Ease::ALL`, which is as small as a user's own enum would be.
    ease: u8,
}

fn tweened(Motion { from, to, duration, offset, ease }: Motion) -> (Transform, PlainTween) {
    let ease = ease.index().unwrap_or_default() as u8;
    (
        Transform::IDENTITY,
        PlainTween {
            from,
            to,
            duration: duration.as_secs_f32(),
            elapsed: offset.as_secs_f32(),
            ease,
        },
    )
}

pub(crate) fn tweens(entities: usize, motion: fn(usize) -> Motion) -> Box<dyn Scenario> {
    let mut world = World::new();
    world.spawn_batch((0..entities).map(motion).map(tweened));
    Box::new(Plain { world, system: step_tweens, shuffler: None })
}

/// A [`PlainTween`] for a program that has only one ease.
struct QuadTween {
    from: Vec2,
    to: Vec2,
    /// Legs a second.
    rate: f32,
    /// From 0 to 2.
    legs: f32,
}

pub(crate) fn uniform(entities: usize) -> Box<dyn Scenario> {
    let mut world = World::new();
    world.spawn_batch((0..entities).map(Motion::uniform).map(|motion| {
        let rate = motion.duration.as_secs_f32().recip();
        let legs = motion.offset.as_secs_f32() * rate;
        (Transform::IDENTITY, QuadTween { from: motion.from, to: motion.to, rate, legs })
    }));
    let system = |world: &mut World| {
        for (transform, tween) in world.query_mut::<(&mut Transform, &mut QuadTween)>() {
            tween.legs += tween.rate * DT;
            if tween.legs >= 2.0 {
                tween.legs -= 2.0;
            }
            // Quad in-out, from the middle of the leg, so that no branch depends on the phase.
            let past_middle = 0.5 - (tween.legs - 1.0).abs();
            let eased = 0.5 + 2.0 * past_middle * (1.0 - past_middle.abs());
            transform.position = tween.from + (tween.to - tween.from) * eased;
        }
    };
    Box::new(Plain { world, system, shuffler: None })
}

pub(crate) fn aged(entities: usize) -> Box<dyn Scenario> {
    let mut world = aged_world(entities, |index| tweened(Motion::mixed(index)));
    world.spawn_batch((0..entities).map(Motion::mixed).map(tweened));
    Box::new(Plain { world, system: step_tweens, shuffler: None })
}

pub(crate) fn shuffled(entities: usize) -> Box<dyn Scenario> {
    let mut world = World::new();
    let shuffler = Shuffler::spawn(&mut world, entities, |index| tweened(Motion::mixed(index)));
    Box::new(Plain { world, system: step_tweens, shuffler: Some(shuffler) })
}

fn step_tweens(world: &mut World) {
    for (transform, tween) in world.query_mut::<(&mut Transform, &mut PlainTween)>() {
        tween.elapsed += DT;
        if tween.elapsed >= 2.0 * tween.duration {
            tween.elapsed -= 2.0 * tween.duration;
        }
        let legs = tween.elapsed / tween.duration;
        let t = if legs < 1.0 { legs } else { 2.0 - legs };
        transform.position = tween.from + (tween.to - tween.from) * ease(tween.ease, t);
    }
}

struct PlainKeys {
    /// The start, and then each key.
    values: [Vec2; 5],
    durations: [f32; 4],
    eases: [u8; 4],
    key: usize,
    elapsed: f32,
}

pub(crate) fn keyframes(entities: usize) -> Box<dyn Scenario> {
    let mut world = World::new();
    world.spawn_batch((0..entities).map(Keys::of).map(|Keys { keys, offset }| {
        let [a, b, c, d] = keys.map(|(value, ..)| value);
        let keys = PlainKeys {
            values: [Vec2::ZERO, a, b, c, d],
            durations: keys.map(|(_, duration, _)| duration.as_secs_f32()),
            eases: keys.map(|(.., ease)| ease.index().unwrap_or_default() as u8),
            key: 0,
            elapsed: offset.as_secs_f32(),
        };
        (Transform::IDENTITY, keys)
    }));
    let system = |world: &mut World| {
        for (transform, keys) in world.query_mut::<(&mut Transform, &mut PlainKeys)>() {
            keys.elapsed += DT;
            while keys.elapsed >= keys.durations[keys.key] {
                keys.elapsed -= keys.durations[keys.key];
                keys.key = (keys.key + 1) % 4;
            }
            let (from, to) = (keys.values[keys.key], keys.values[keys.key + 1]);
            let t = ease(keys.eases[keys.key], keys.elapsed / keys.durations[keys.key]);
            transform.position = from + (to - from) * t;
        }
    };
    Box::new(Plain { world, system, shuffler: None })
}

/// Stepped by semi-implicit Euler, so its path depends on the size of the steps.
struct PlainSpring {
    goal: Vec2,
    velocity: Vec2,
    stiffness: f32,
    /// The share of the velocity that one step's damping leaves.
    retained: f32,
    elapsed: f32,
    settling_time: f32,
}

impl PlainSpring {
    #[inline]
    fn step(&mut self, position: &mut Vec2) {
        self.elapsed += DT;
        if self.elapsed >= self.settling_time {
            self.elapsed -= self.settling_time;
            *position = Vec2::ZERO;
            self.velocity = Vec2::ZERO;
        }
        let pull = (self.goal - *position) * (self.stiffness * DT);
        self.velocity = (self.velocity + pull) * self.retained;
        *position += self.velocity * DT;
    }
}

pub(crate) fn springs(entities: usize) -> Box<dyn Scenario> {
    let mut world = World::new();
    world.spawn_batch((0..entities).flat_map(Pull::of).map(|Pull { spring, goal, offset }| {
        let mut transform = Transform::IDENTITY;
        let mut spring = PlainSpring {
            goal,
            velocity: Vec2::ZERO,
            stiffness: spring.stiffness() as f32,
            retained: 1.0 / (1.0 + spring.damping() as f32 * DT),
            elapsed: 0.0,
            settling_time: spring.settling_time().as_secs_f32(),
        };
        (0..offset.ticks() / STEP.ticks()).for_each(|_| spring.step(&mut transform.position));
        (transform, spring)
    }));
    let system = |world: &mut World| {
        for (transform, spring) in world.query_mut::<(&mut Transform, &mut PlainSpring)>() {
            spring.step(&mut transform.position);
        }
    };
    Box::new(Plain { world, system, shuffler: None })
}

/// Robert Penner's equations, as they are usually written.
fn ease(index: u8, t: f32) -> f32 {
    const BACK: f32 = 1.70158;
    const WIDE_BACK: f32 = BACK * 1.525;
    let (u, rising, falling) = (1.0 - t, 2.0 * t, 2.0 - 2.0 * t);
    let back = |x: f32, pull: f32| x * x * ((pull + 1.0) * x - pull);
    let expo = |x: f32| if x == 0.0 { 0.0 } else { (10.0 * x - 10.0).exp2() };
    let circ = |x: f32| 1.0 - (1.0 - x * x).sqrt();
    let elastic = |x: f32, period: f32| expo(x) * ((x - 1.0) * TAU / period).cos();
    macro_rules! both {
        (|$x:ident| $curve:expr) => {
            if t < 0.5 {
                let $x = rising;
                $curve / 2.0
            } else {
                let $x = falling;
                1.0 - $curve / 2.0
            }
        };
    }
    match index {
        1 => t * t,
        2 => 1.0 - u * u,
        3 => both!(|x| x * x),
        4 => t.powi(3),
        5 => 1.0 - u.powi(3),
        6 => both!(|x| x.powi(3)),
        7 => t.powi(4),
        8 => 1.0 - u.powi(4),
        9 => both!(|x| x.powi(4)),
        10 => t.powi(5),
        11 => 1.0 - u.powi(5),
        12 => both!(|x| x.powi(5)),
        13 => 1.0 - (t * FRAC_PI_2).cos(),
        14 => (t * FRAC_PI_2).sin(),
        15 => (1.0 - (t * PI).cos()) / 2.0,
        16 => expo(t),
        17 => 1.0 - expo(u),
        18 => both!(|x| expo(x)),
        19 => circ(t),
        20 => 1.0 - circ(u),
        21 => both!(|x| circ(x)),
        22 => back(t, BACK),
        23 => 1.0 - back(u, BACK),
        24 => both!(|x| back(x, WIDE_BACK)),
        25 => elastic(t, 0.3),
        26 => 1.0 - elastic(u, 0.3),
        27 => both!(|x| elastic(x, 0.45)),
        28 => 1.0 - bounce_out(u),
        29 => bounce_out(t),
        30 => both!(|x| (1.0 - bounce_out(1.0 - x))),
        _ => t,
    }
}

fn bounce_out(t: f32) -> f32 {
    let x = t * 2.75;
    let (centre, floor) = match x {
        ..1.0 => (0.0, 0.0),
        ..2.0 => (1.5, 0.75),
        ..2.5 => (2.25, 0.9375),
        _ => (2.625, 0.984_375),
    };
    (x - centre) * (x - centre) + floor
}

struct PlainClip {
    frame: u32,
    frames: u32,
    held: f32,
    frame_time: f32,
}

pub(crate) fn clips(entities: usize) -> Box<dyn Scenario> {
    let mut world = World::new();
    world.spawn_batch((0..entities).map(|index| {
        let (place, frame_time) = (clip_phase(index) * FRAMES as f32, 1.0 / FPS as f32);
        let clip = PlainClip {
            frame: place as u32,
            frames: FRAMES,
            held: place.fract() * frame_time,
            frame_time,
        };
        (Transform::IDENTITY, Sprite::new(FrameId(clip.frame)), clip)
    }));
    let system = |world: &mut World| {
        for (sprite, clip) in world.query_mut::<(&mut Sprite, &mut PlainClip)>() {
            clip.held += DT;
            while clip.held >= clip.frame_time {
                clip.held -= clip.frame_time;
                clip.frame = (clip.frame + 1) % clip.frames;
                sprite.frame = FrameId(clip.frame);
            }
        }
    };
    Box::new(Plain { world, system, shuffler: None })
}
