//! The values that every library must compute, in closed form.

use std::fmt::Debug;

use tempora::glam::Vec2;
use tempora::{Ease, Spring, Time, secs};
use tempora_bench::{
    Change, FPS, FRAMES, JOBS, Keys, Motion, Pull, Result, STEP, ShufflePlan, TALLIES, Workload,
    checksum, clip_phase,
};

use crate::contender::{Curves, Values};
use crate::hop::CurrentHop;
use crate::libraries::bevy_ecs::{KINDS, SYSTEMS_PER_KIND};
use crate::yoyos::motion_of;

/// How far a clock that adds up `f32`s may drift in the first second. A step is 800 times this.
const DRIFT: Time = secs(2e-5);

/// How far off a position may be, in an area of 1920 by 1080.
const TOLERANCE: f32 = 0.25;

/// Tempora's curves. A yoyo's way back is its way out, played backwards.
pub const EXACT: Curves =
    Curves { yoyo: |ease, legs| ease.apply(legs.min(2.0 - legs)), spring: exact_spring };

/// Fails unless `values` are those of `workload` after `steps` steps.
pub fn check(
    workload: Workload,
    entities: usize,
    steps: u32,
    curves: Curves,
    values: &Values,
) -> Result {
    let now = STEP * i64::from(steps);
    if let (Some(motion), Values::Positions(found)) = (motion_of(workload), values) {
        let begun = spawn_times(workload, entities, steps);
        let expected = |index| yoyo_at(motion(index), curves, now - begun[index]);
        return check_each(found, entities, expected, is_among);
    }
    match (workload, values) {
        (Workload::Keyframes, Values::Positions(found)) => {
            check_each(found, entities, |index| keys_at(&Keys::of(index), now), is_among)
        }
        (Workload::Springs, Values::Positions(found)) => {
            let pulls = (0..entities).map(Pull::of).collect::<std::result::Result<Vec<_>, _>>()?;
            check_each(found, entities, |index| [pull_at(pulls[index], curves, now)], is_among)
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
        (Workload::Forks, &Values::Counters(found)) => {
            let mut tallies: [u32; TALLIES] = std::array::from_fn(|kind| kind as u32);
            for job in (0..steps).flat_map(|_| JOBS) {
                tallies[job.writes] = job.work(entities, tallies[job.reads], tallies[job.writes]);
            }
            if found == checksum(tallies) {
                Ok(())
            } else {
                Err("the tallies are not those of one system after another".into())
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
fn yoyo_at(motion: Motion, Curves { yoyo, .. }: Curves, now: Time) -> [Vec2; 4] {
    let [early, exact, late] = [now - DRIFT, now, now + DRIFT]
        .map(|time| (motion.offset + time).as_secs() / motion.duration.as_secs());
    let nearest_to_turn = exact.round().clamp(early, late);
    [early, exact, late, nearest_to_turn]
        .map(|legs| motion.from.lerp(motion.to, yoyo(motion.ease, (legs % 2.0) as f32)))
}

/// When each entity was last replaced, in the first `steps` steps, or else zero.
fn spawn_times(workload: Workload, entities: usize, steps: u32) -> Vec<Time> {
    let mut times = vec![Time::ZERO; entities];
    if workload == Workload::Shuffled {
        let (mut plan, _) = ShufflePlan::new(entities);
        for step in 0..steps {
            for (index, change) in plan.next_changes() {
                if let Change::Replace(_) = change {
                    times[index] = STEP * i64::from(step);
                }
            }
        }
    }
    times
}

/// Positions within the drift of `now`, and that of a key which lies between them.
fn keys_at(Keys { keys, offset, .. }: &Keys, now: Time) -> [Vec2; 4] {
    let length: Time = keys.iter().map(|&(_, duration, _)| duration).sum();
    // Each is a position, and the key that it has come from.
    let [early, exact, late] = [now - DRIFT, now, now + DRIFT].map(|time| {
        let (mut from, mut left) = (Vec2::ZERO, modulo(*offset + time, length));
        for &(to, duration, ease) in keys {
            if left < duration {
                let progress = left.as_secs() / duration.as_secs();
                return (from.lerp(to, ease.apply(progress as f32)), from);
            }
            from = to;
            left = left - duration;
        }
        unreachable!("the keys last for all of `length`")
    });
    [early.0, exact.0, late.0, if early.1 == late.1 { exact.0 } else { late.1 }]
}

fn pull_at(Pull { spring, goal, offset, .. }: Pull, curves: Curves, now: Time) -> Vec2 {
    goal * (curves.spring)(spring, modulo(offset + now, spring.settling_time()))
}

/// The solution of `x'' = stiffness × (1 − x) − damping × x'`, from rest at zero.
fn exact_spring(spring: Spring, elapsed: Time) -> f32 {
    let (decay, t) = (spring.damping() / 2.0, elapsed.as_secs());
    let excess = decay * decay - spring.stiffness();
    let rate = excess.abs().sqrt();
    let wave = match excess {
        _ if rate < 1e-4 => 1.0 + decay * t,
        ..0.0 => (rate * t).cos() + decay * (rate * t).sin() / rate,
        _ => (rate * t).cosh() + decay * (rate * t).sinh() / rate,
    };
    (1.0 - (-decay * t).exp() * wave) as f32
}

/// What is left of `time` after taking out every whole `period`.
pub fn modulo(time: Time, period: Time) -> Time {
    Time::from_ticks(time.ticks() % period.ticks())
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
