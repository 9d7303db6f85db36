//! Seeded tweens and timelines of every kind.

use glam::{Vec2, vec2};
use tempora_core::{Color, ColorSpace, Ease, Rng, Time, ms};
use tempora_tween::{At, Child, Keyframe, Path, Slot, Spring, TimelineDef, Turn, Tween};

use crate::rig::{ANGLE, FRAME, GLOW, POSITION, TINT, X, Y};

pub(crate) const SPEEDS: [f64; 6] = [1.0, 1.0, 0.5, 2.0, 0.37, 3.1];

pub(crate) fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    *rng.pick(items).unwrap()
}

/// A time up to `most`: mostly on a coarse grid, so that things coincide, and otherwise any tick.
pub(crate) fn time(rng: &mut Rng, most: Time) -> Time {
    let grain = if rng.chance(0.8) { ms(25) } else { Time::TICK };
    grain * rng.below((most.ticks() / grain.ticks()) as u64 + 1) as i64
}

/// `total` in several steps.
///
/// Only the last cannot be empty: a timeline that had just completed would no longer write in it.
pub(crate) fn split(rng: &mut Rng, total: Time) -> Vec<Time> {
    let mut cuts: Vec<_> = (0..20).map(|_| time(rng, total)).chain([Time::ZERO, total]).collect();
    cuts.sort_unstable();
    cuts.truncate(cuts.partition_point(|&cut| cut < total).max(1) + 1);
    cuts.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

fn number(rng: &mut Rng) -> f32 {
    rng.between(-100.0, 100.0)
}

fn point(rng: &mut Rng) -> Vec2 {
    vec2(number(rng), number(rng))
}

fn motion<T>(rng: &mut Rng, target: T) -> Tween<T> {
    let (field, duration) = (pick(rng, &[X, X, Y, ANGLE, GLOW]), time(rng, ms(300)));
    let value = number(rng);
    match rng.below(18) {
        0 => Tween::from(target, field, value, duration),
        1 => Tween::from_to(target, field, value, number(rng), duration),
        2 => Tween::by(target, field, value, duration).accumulate(),
        3 | 4 => Tween::to(target, POSITION, point(rng), duration),
        5 => Tween::to(target, field, value, duration).and_by(POSITION, point(rng)),
        6 => Tween::to(target, FRAME, value as i32, duration),
        7 => Tween::to(target, ANGLE, value, duration).turn(Turn::Shortest),
        8 => Tween::to(target, TINT, Color::rgb(rng.unit(), rng.unit(), 0.5), duration)
            .color_space(pick(rng, &[ColorSpace::Srgb, ColorSpace::Oklab])),
        9 => Tween::spring(target, field, value, Spring::with_bounce(ms(120), 0.2).unwrap()),
        10 => Tween::shake(target, POSITION, point(rng), duration),
        11 => Tween::by(target, field, value, duration).additive(),
        12 => Tween::keyframes(target, field, [value, 3.0].map(|key| Keyframe::new(key, duration))),
        13 => {
            let path = Path::polyline(&[point(rng), point(rng), point(rng)]).unwrap();
            Tween::along(target, POSITION, &path, duration).facing(ANGLE)
        }
        _ => Tween::to(target, field, value, duration),
    }
}

/// A finite tween that would also do in a timeline.
pub(crate) fn tween<T>(rng: &mut Rng, target: T) -> Tween<T> {
    let mut tween = motion(rng, target).ease(pick(rng, &Ease::ALL));
    if rng.chance(0.4) {
        tween = tween.delay(time(rng, ms(400)));
    }
    if rng.chance(0.3) {
        tween = tween.speed(pick(rng, &SPEEDS));
    }
    if rng.chance(0.3) {
        let gap = time(rng, ms(50));
        tween = tween.plays(2 + rng.below(3) as u32).repeat_delay(gap);
        tween = pick(rng, &[|same| same, Tween::yoyo, Tween::yoyo_same_curve])(tween);
    }
    tween
}

/// A timeline on two slots, nested up to `depth` further.
pub(crate) fn timeline(rng: &mut Rng, depth: u32) -> TimelineDef {
    let mut def = if rng.chance(0.3) { TimelineDef::parallel() } else { TimelineDef::new() };
    for _ in 0..2 + rng.below(4) {
        let child = match rng.below(9) {
            0 => Child::wait(time(rng, ms(100))),
            1 | 2 => Child::call(format!("call {}", rng.below(1000)).as_str()),
            3 if depth > 0 => timeline(rng, depth - 1).into(),
            4 => tween(rng, [Slot(0), Slot(1)]).stagger(time(rng, ms(50))).into(),
            _ => tween(rng, Slot(0)).into(),
        };
        let position = match rng.below(5) {
            0 => At::WITH_PREVIOUS.after(time(rng, ms(100))),
            1 => time(rng, ms(400)).into(),
            _ => At::END,
        };
        def = def.at(position, child);
    }
    if rng.chance(0.6) {
        def = def.plays(2 + rng.below(2) as u32).repeat_delay(time(rng, ms(75)));
    }
    if rng.chance(0.5) { def.yoyo() } else { def }
}
