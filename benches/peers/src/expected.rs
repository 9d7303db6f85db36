//! The values that every library must compute, in closed form.

use std::fmt::Debug;

use tempora::glam::Vec2;
use tempora::{Ease, Time, secs};
use tempora_bench::{FPS, FRAMES, Motion, Result, STEP, Workload, checksum, clip_phase};

use crate::contender::{Values, YoyoCurve};
use crate::hop::CurrentHop;
use crate::libraries::bevy_ecs::{KINDS, SYSTEMS_PER_KIND};

/// How far a clock that adds up `f32`s may drift in the first second. A step is 800 times this.
const DRIFT: Time = secs(2e-5);

/// How far off a position may be, in an area of 1920 by 1080.
const TOLERANCE: f32 = 0.25;

/// Tempora's yoyo: the way back is the way out, played backwards.
pub fn mirrored_yoyo(ease: Ease, legs: f32) -> f32 {
    ease.apply(legs.min(2.0 - legs))
}

/// Fails unless `values` are those of `workload` after `steps` steps.
pub fn check(
    workload: Workload,
    entities: usize,
    steps: u32,
    yoyo: YoyoCurve,
    values: &Values,
) -> Result {
    let now = STEP * i64::from(steps);
    match (workload, values) {
        (Workload::Uniform | Workload::Mixed, Values::Positions(found)) => {
            let motion = if workload == Workload::Mixed { Motion::mixed } else { Motion::uniform };
            check_each(found, entities, |index| yoyo_at(motion(index), yoyo, now), is_among)
        }
        (Workload::Churn, Values::Positions(found)) => {
            check_each(found, entities, |index| churn_at(index, now), is_among)
        }
        (Workload::Start, Values::Positions(found)) => {
            // One step covers far less than the usual tolerance.
            let expected = |index| hop_at(&CurrentHop::lone(index), STEP);
            check_each(found, entities, expected, |found, &at| found.abs_diff_eq(at, 1e-5))
        }
        (Workload::Clips, Values::Frames(found)) => {
            let expected = |index| [now - DRIFT, now + DRIFT].map(|time| frame_at(index, time));
            check_each(found, entities, expected, |found, frames| frames.contains(&found))
        }
        (Workload::Schedule, &Values::Counters(found)) => {
            let count = steps * SYSTEMS_PER_KIND;
            if found == checksum([count; KINDS]) {
                Ok(())
            } else {
                Err(format!("not every counter is {count}").into())
            }
        }
        _ => Err("the values are of the wrong kind".into()),
    }
}

fn check_each<T: Copy + Debug, E: Debug>(
    found: &[T],
    entities: usize,
    expected: impl Fn(usize) -> E,
    agree: impl Fn(T, &E) -> bool,
) -> Result {
    if found.len() != entities {
        return Err(format!("{} entities have a value, not {entities}", found.len()).into());
    }
    for (index, &found) in found.iter().enumerate() {
        let expected = expected(index);
        if !agree(found, &expected) {
            return Err(format!("entity {index} has {found:?}; expected {expected:?}").into());
        }
    }
    Ok(())
}

/// Whether `found` is in the box round `points`, give or take the tolerance.
fn is_among<const N: usize>(found: Vec2, points: &[Vec2; N]) -> bool {
    let low = points.iter().copied().fold(Vec2::MAX, Vec2::min) - TOLERANCE;
    let high = points.iter().copied().fold(Vec2::MIN, Vec2::max) + TOLERANCE;
    found.cmpge(low).all() && found.cmple(high).all()
}

/// Positions within the drift of `now`. A circular ease is vertical in places, so no tolerance in
/// distance alone would do.
fn yoyo_at(motion: Motion, yoyo: YoyoCurve, now: Time) -> [Vec2; 4] {
    let [early, exact, late] = [now - DRIFT, now, now + DRIFT]
        .map(|time| (motion.offset + time).as_secs() / motion.duration.as_secs());
    let nearest_to_turn = exact.round().clamp(early, late);
    [early, exact, late, nearest_to_turn]
        .map(|legs| motion.from.lerp(motion.to, yoyo(motion.ease, (legs % 2.0) as f32)))
}

/// A hop that began during the last step may show its start, since it has not been stepped yet.
fn churn_at(index: usize, now: Time) -> [Vec2; 2] {
    let mut hop = CurrentHop::first(index);
    while hop.ends() <= now {
        hop.advance();
    }
    let is_new = hop.begins > Time::ZERO && hop.elapsed(now) <= STEP + DRIFT;
    [hop_at(&hop, if is_new { hop.begins } else { now }), hop_at(&hop, now)]
}

fn hop_at(hop: &CurrentHop, now: Time) -> Vec2 {
    let progress = hop.elapsed(now).as_secs() / hop.duration.as_secs();
    hop.from.lerp(hop.to, Ease::QuadInOut.apply(progress as f32))
}

fn frame_at(index: usize, time: Time) -> u32 {
    (f64::from(clip_phase(index)) * f64::from(FRAMES) + time.as_secs() * FPS) as u32 % FRAMES
}
