//! Results do not depend on the size of the steps, on history, on threads or on SIMD width.

use std::sync::atomic::{AtomicUsize, Ordering};

use hecs::Entity;
use tempora_core::{Ease, Group, Rng, Simd, Time, ms};
use tempora_schedule::{Executor, Rayon, Serial};
use tempora_tween::{Playback, Slot, Timeline, TimelineEvent, Tween, TweenEvent};

use crate::random::{self, SPEEDS, pick};
use crate::rig::{Body, Look, PAGE, Rig, Tag, Y, assert_near, slide};

/// Every value and event, with the events of calls and of steps merged by time.
#[derive(Debug, PartialEq)]
struct Outcome {
    values: Vec<[u32; 9]>,
    tween_events: Vec<TweenEvent>,
    timeline_events: Vec<TimelineEvent>,
}

impl Outcome {
    fn take(rig: &mut Rig, cast: &[Entity]) -> Self {
        Self {
            values: cast.iter().map(|&entity| rig.bits(entity)).collect(),
            tween_events: std::mem::take(&mut rig.log),
            timeline_events: std::mem::take(&mut rig.timeline_log),
        }
    }
}

/// Runs `scene` in whole steps and in split ones, and compares them after each whole step.
fn assert_step_size_is_irrelevant(
    seeds: u64,
    scene: impl Fn(&mut Rig, &mut Rng, &mut dyn FnMut(&mut Rig, &[Entity], Time)),
) {
    let mut events = 0;
    for seed in 0..seeds {
        let [long, short] = [false, true].map(|splits| {
            let (mut cuts, mut outcomes) = (Rng::keyed(seed, 1), Vec::new());
            scene(&mut Rig::default(), &mut Rng::new(seed), &mut |rig, cast, dt| {
                let steps = if splits { random::split(&mut cuts, dt) } else { vec![dt] };
                steps.into_iter().for_each(|dt| _ = rig.step_by(dt));
                outcomes.push(Outcome::take(rig, cast));
            });
            outcomes
        });
        for (round, (long, short)) in long.iter().zip(&short).enumerate() {
            assert_eq!(long, short, "seed {seed}, round {round}");
            events += long.tween_events.len() + long.timeline_events.len();
        }
    }
    assert!(events as u64 > 5 * seeds, "the scenes are nearly empty");
}

fn groups(rig: &mut Rig, rng: &mut Rng) -> [Group; 2] {
    let groups = [Group::DEFAULT, rig.clocks.add_group("other")];
    for group in groups {
        rig.clocks.set_group_speed(group, pick(rng, &SPEEDS)).unwrap();
    }
    groups
}

fn tween_scene(chains: bool) {
    assert_step_size_is_irrelevant(300, |rig, rng, step| {
        let cast = [rig.spawn(), if rng.chance(0.1) { rig.spawn_far() } else { rig.spawn() }];
        let (groups, mut ids) = (groups(rig, rng), Vec::new());
        let tween = |rng: &mut Rng| {
            let target = pick(rng, &cast);
            let tween = random::tween(rng, target).group(pick(rng, &groups));
            if rng.chance(0.2) { tween.kept() } else { tween }
        };
        for _ in 0..4 {
            for _ in 0..4 {
                ids.push(rig.start(tween(rng)));
                while chains && rng.chance(0.6) {
                    ids.push(rig.chain(ids[ids.len() - 1], tween(rng)));
                }
            }
            step(rig, &cast, random::time(rng, ms(700)));
            let (id, verb, to) = (pick(rng, &ids), rng.below(5), random::time(rng, ms(300)));
            if let Ok(mut control) = rig.tweens.control(&mut rig.world, &rig.clocks, id) {
                match verb {
                    0 => control.reverse(),
                    1 => control.restart(),
                    2 => control.pause(),
                    3 => control.finish(),
                    _ => control.seek(to).unwrap(),
                };
            }
        }
    });
}

#[test]
fn one_long_step_equals_many_short_ones_for_tweens() {
    tween_scene(false);
}

#[test]
fn one_long_step_equals_many_short_ones_for_chains() {
    tween_scene(true);
}

/// Two entities for a timeline, in one page or in two.
fn pair(rig: &mut Rig, share_a_page: bool) -> [Entity; 2] {
    let first = rig.spawn();
    let second = if share_a_page { 1 } else { PAGE as u64 };
    let second = Entity::from_bits(1 << 32 | (u64::from(first.id()) + second)).unwrap();
    rig.world.spawn_at(second, (Body::default(), Look::default()));
    [first, second]
}

/// A random timeline that is sure to use both its slots.
fn timeline(rng: &mut Rng) -> Timeline {
    let both = random::tween(rng, [0, 1].map(Slot));
    random::timeline(rng, 2).at(ms(0), both).build().unwrap()
}

fn timeline_scene(share_a_page: bool) {
    assert_step_size_is_irrelevant(400, |rig, rng, step| {
        let (cast, timeline) = (pair(rig, share_a_page), timeline(rng));
        let playback = timeline.on(cast).kept().speed(pick(rng, &SPEEDS));
        let group = groups(rig, rng)[1];
        let id = rig.play(playback.group(group).offset(random::time(rng, ms(50))));
        for _ in 0..6 {
            step(rig, &cast, random::time(rng, timeline.duration()));
            let mut control = rig.timeline(id);
            match rng.below(8) {
                0 | 1 => control.reverse(),
                2 => control.play(),
                3 => control.set_speed(pick(rng, &SPEEDS)).unwrap(),
                4 => control.seek_firing(random::time(rng, timeline.duration() * 2)).unwrap(),
                _ => {}
            }
        }
    });
}

#[test]
fn one_long_step_equals_many_short_ones_for_timelines_in_one_page() {
    timeline_scene(true);
}

#[test]
fn one_long_step_equals_many_short_ones_for_timelines_across_pages() {
    timeline_scene(false);
}

#[test]
fn one_long_step_equals_many_short_ones_where_timelines_and_tweens_share_fields() {
    assert_step_size_is_irrelevant(400, |rig, rng, step| {
        let (cast, groups) = (pair(rig, rng.chance(0.7)), groups(rig, rng));
        for _ in 0..3 {
            for _ in 0..2 {
                rig.play(timeline(rng).on(cast).group(pick(rng, &groups)));
                let [first, next] = [(); 2].map(|()| {
                    let target = pick(rng, &cast);
                    random::tween(rng, target).group(pick(rng, &groups))
                });
                let first = rig.start(first);
                rig.chain(first, next);
            }
            step(rig, &cast, random::time(rng, ms(700)));
        }
    });
}

/// A kept tween takes none of the shortcuts at its start and end, and one that accumulates takes none
/// at its repeats. Neither option changes what a run to a value shows.
#[test]
fn the_shortcuts_for_plain_tweens_change_nothing() {
    for seed in 0..200 {
        let [plain, in_full] = [false, true].map(|in_full| {
            let (rng, (mut rig, entity)) = (&mut Rng::new(seed), Rig::new());
            let (groups, mut outcomes) = (groups(&mut rig, rng), Vec::new());
            for _ in 0..12 {
                let begin = (rig.clocks.host_now() - random::time(rng, ms(20))).max(Time::ZERO);
                let tween = slide(entity, rng.unit(), 1 + rng.below(90) as i64)
                    .ease(pick(rng, &Ease::ALL))
                    .plays(1 + rng.below(3) as u32)
                    .offset(random::time(rng, ms(40)))
                    .begin_at(begin)
                    .group(pick(rng, &groups));
                let tween = if rng.chance(0.4) { tween.yoyo() } else { tween };
                rig.start(if in_full { tween.kept().accumulate() } else { tween });
                for _ in 0..6 {
                    outcomes.push(Outcome::take(&mut rig, &[entity]));
                    rig.step_by(random::time(rng, ms(80)));
                }
            }
            outcomes
        });
        assert_eq!(plain, in_full, "seed {seed}");
    }
}

fn paused(playback: Playback) -> Playback {
    playback.kept().paused()
}

#[test]
fn a_seek_shows_the_same_whatever_came_before() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let (timeline, mut used) = (timeline(rng), Rig::default());
        let (cast, total) = (pair(&mut used, seed % 2 == 0), timeline.total_duration().unwrap());
        let id = used.play(paused(timeline.on(cast)));
        for round in 0..8 {
            let mut control = used.timeline(id);
            match rng.below(5) {
                0 => control.reverse(),
                1 => control.finish(),
                2 => control.restart(),
                3 => control.stop(),
                _ => control.play(),
            };
            let to = random::time(rng, total);
            used.step_by(random::time(rng, timeline.duration())).timeline(id).seek(to).unwrap();

            let mut fresh = Rig::default();
            let twins = pair(&mut fresh, true);
            let twin = fresh.play(paused(timeline.on(twins)));
            fresh.timeline(twin).seek(to).unwrap();
            let (shown, expected) = (cast.map(|e| used.bits(e)), twins.map(|e| fresh.bits(e)));
            assert_eq!(shown, expected, "seed {seed}, round {round}");
        }
    }
}

#[test]
fn playing_in_lanes_shows_what_seeking_does() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let timeline = timeline(rng);
        let [(mut played, cast, _), (mut sought, _, id)] = [Playback::kept, paused].map(|option| {
            let mut rig = Rig::default();
            let cast = pair(&mut rig, true);
            let id = rig.play(option(timeline.on(cast)));
            (rig, cast, id)
        });
        let all_but_the_end = timeline.total_duration().unwrap().ticks() / ms(7).ticks() - 1;
        for _ in 0..all_but_the_end.min(12) {
            let now = played.step_by(ms(7) * (all_but_the_end / 12).max(1)).clocks.host_now();
            sought.timeline(id).seek(now).unwrap();
            for (a, b) in cast.iter().flat_map(|&e| played.bits(e).into_iter().zip(sought.bits(e)))
            {
                assert_near(f32::from_bits(a), f32::from_bits(b), 0.05);
            }
        }
    }
}

/// Tweens, chains and timelines on several pages, with entities dying and moving on the way.
fn crowd_scene(simd: Simd, executor: &dyn Executor) -> Vec<Outcome> {
    let (mut rig, rng) = (Rig::default(), &mut Rng::new(7));
    rig.tweens.set_simd(simd);
    let (mut cast, groups) = (rig.crowd(3 * PAGE + 100), groups(&mut rig, rng));
    let timelines: Vec<_> = (0..8).map(|_| timeline(rng)).collect();
    for (index, pair) in cast.chunks(2).enumerate() {
        if index % 16 == 0 {
            rig.play(rng.pick(&timelines).unwrap().on(pair.iter().copied()));
        } else if index < PAGE / 2 || index % 4 == 0 {
            let first = rig.start(random::tween(rng, pair[0]).group(pick(rng, &groups)));
            let anyone = pick(rng, &cast);
            rig.chain(first, random::tween(rng, anyone));
            rig.start(slide(pair[1], 9.0, 900).ease(Ease::ALL[index % 31]));
        }
    }
    for &entity in &cast[PAGE..] {
        rig.start(Tween::shake(entity, Y, 2.0, ms(400)));
    }
    let round = |_| {
        for _ in 0..50 {
            let doomed = cast.swap_remove(rng.below(cast.len() as u64) as usize);
            rig.world.despawn(doomed).unwrap();
            rig.world.insert_one(pick(rng, &cast), Tag).unwrap();
        }
        Outcome::take(rig.step_with(ms(83), executor), &cast)
    };
    (0..6).map(round).collect()
}

/// Counts the times that work was really handed to threads.
struct Counting(Rayon, AtomicUsize);

impl Executor for Counting {
    fn threads(&self) -> usize {
        self.0.threads()
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        self.1.fetch_add(1, Ordering::Relaxed);
        self.0.run(tasks, task);
    }
}

#[test]
fn any_number_of_threads_gives_the_same_result() {
    let expected = crowd_scene(Simd::detect(), &Serial);
    for threads in [1, 2, 3, 8] {
        let pool = Counting(Rayon::with_threads(threads).unwrap(), AtomicUsize::new(0));
        assert!(crowd_scene(Simd::detect(), &pool) == expected, "{threads} threads");
        assert!(threads == 1 || pool.1.into_inner() > 0, "the scene is too light to be shared");
    }
}

#[test]
fn every_simd_level_gives_the_same_result() {
    let expected = crowd_scene(Simd::detect(), &Serial);
    for simd in Simd::available() {
        assert!(crowd_scene(simd, &Serial) == expected, "{}", simd.name());
    }
}
