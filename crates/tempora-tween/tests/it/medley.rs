//! Every control at random, on tweens and timelines that share a few entities.

use hecs::Entity;
use tempora_core::{Group, Rng, ms};
use tempora_tween::{Slot, TimelineControl, TimelineId, TweenControl, TweenEventKind, TweenId};

use crate::random::{self, SPEEDS, pick};
use crate::rig::{Body, Look, Rig};

fn control_tween(rng: &mut Rng, mut control: TweenControl<'_>, other: TweenId) {
    match rng.below(13) {
        0 => control.start(),
        1 => control.restart(),
        2 => control.play(),
        3 => control.reverse(),
        4 => control.pause(),
        5 => control.resume(),
        6 => control.stop(),
        7 => control.finish(),
        8 => control.seek(random::time(rng, ms(500))).unwrap(),
        9 => control.set_speed(pick(rng, &[0.0, 0.3, 1.0, 40.0])).unwrap(),
        10 => _ = control.retarget(5.0_f32),
        11 => _ = control.chain(other),
        _ => control.release(),
    }
}

fn control_timeline(rng: &mut Rng, mut control: TimelineControl<'_>, anyone: Entity) {
    let time = random::time(rng, ms(900));
    match rng.below(13) {
        0 => control.restart(),
        1 => control.play(),
        2 => control.reverse(),
        3 => control.pause(),
        4 => control.resume(),
        5 => control.stop(),
        6 => control.finish(),
        7 => control.seek(time).unwrap(),
        8 => control.seek_firing(time).unwrap(),
        9 => control.set_speed(pick(rng, &[0.0, 0.3, 1.0, 40.0])).unwrap(),
        10 => control.add(time, random::tween(rng, anyone)).unwrap(),
        11 => control.add("", random::tween(rng, Slot(0))).unwrap(),
        _ => control.release(),
    }
}

/// One of the last few of `ids`, which are the likeliest to live.
fn recent<T: Copy>(rng: &mut Rng, ids: &[T]) -> Option<T> {
    rng.pick(&ids[ids.len().saturating_sub(6)..]).copied()
}

#[derive(Default)]
struct Medley {
    rig: Rig,
    cast: Vec<Entity>,
    tweens: Vec<TweenId>,
    timelines: Vec<TimelineId>,
}

impl Medley {
    fn act(&mut self, rng: &mut Rng) {
        let Rig { world, clocks, tweens, .. } = &mut self.rig;
        let (entity, other) = (pick(rng, &self.cast), pick(rng, &self.cast));
        let group = pick(rng, &[Group::DEFAULT, clocks.add_group("other")]);
        match rng.below(40) {
            0 => _ = world.despawn(entity),
            1 => _ = world.remove_one::<Body>(entity),
            2 | 3 => {
                self.cast.retain(|&old| world.contains(old) || old == other);
                self.cast.push(world.spawn((Body::default(), Look::default())));
            }
            4 => clocks.set_group_speed(group, pick(rng, &[0.0, 0.37, 1.0, 3.1])).unwrap(),
            5 => tweens.stop_entity(world, clocks, entity),
            6..=12 => {
                let tween = random::tween(rng, entity).group(group);
                let tween = if rng.chance(0.5) { tween.kept() } else { tween };
                self.tweens.extend(tweens.start(world, clocks, tween));
            }
            13..=15 => {
                let def = random::timeline(rng, 1);
                let def = if rng.chance(0.3) { def.wait(ms(20)).forever() } else { def };
                let playback = def.build().unwrap().on([entity, other]).group(group);
                let playback = if rng.chance(0.5) { playback.kept() } else { playback };
                let playback = playback.speed(pick(rng, &SPEEDS));
                self.timelines.push(tweens.start_timeline(world, clocks, playback).unwrap());
            }
            16..=23 => {
                if let [Some(id), Some(next)] = [(); 2].map(|()| recent(rng, &self.tweens))
                    && let Ok(control) = tweens.control(world, clocks, id)
                {
                    control_tween(rng, control, next);
                }
            }
            24..=29 => {
                if let Some(id) = recent(rng, &self.timelines)
                    && let Ok(control) = tweens.control_timeline(world, clocks, id)
                {
                    control_timeline(rng, control, other);
                }
            }
            _ => _ = self.rig.step_by(random::time(rng, ms(150))),
        }
    }

    fn release_everything(&mut self) {
        let Rig { world, clocks, tweens, .. } = &mut self.rig;
        for &id in &self.tweens {
            _ = tweens.control(world, clocks, id).map(TweenControl::release);
        }
        for &id in &self.timelines {
            _ = tweens.control_timeline(world, clocks, id).map(TimelineControl::release);
        }
        self.rig.step(0);
    }
}

#[test]
fn after_any_use_every_tween_has_ended_in_order_and_nothing_is_left_writing() {
    for seed in 0..100 {
        let (mut medley, rng) = (Medley::default(), &mut Rng::new(seed));
        medley.cast = medley.rig.crowd(4);
        medley.cast.push(medley.rig.spawn_far());
        (0..300).for_each(|_| medley.act(rng));
        medley.release_everything();

        let Medley { mut rig, tweens, .. } = medley;
        assert!(rig.log.is_sorted_by_key(|event| event.time), "seed {seed}");
        assert!(rig.timeline_log.is_sorted_by_key(|event| event.time), "seed {seed}");
        for id in tweens {
            let last = rig.history(id).pop().map(|(_, kind)| kind);
            let ended =
                matches!(last, Some(TweenEventKind::Completed | TweenEventKind::Cancelled(_)));
            assert!(ended, "seed {seed}: {:?}", rig.history(id));
        }

        for body in rig.world.query_mut::<&mut Body>() {
            assert!(body.position.is_finite() && body.angle.is_finite(), "seed {seed}");
            *body = Body::default();
        }
        rig.step(100);
        assert!(rig.world.query_mut::<&Body>().into_iter().all(|body| *body == Body::default()));
        assert_eq!((rig.tweens.events(), rig.tweens.timeline_events()), (&[][..], &[][..]));
    }
}
