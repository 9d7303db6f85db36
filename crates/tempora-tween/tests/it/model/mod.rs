//! Random use of the engine, against a model that shares none of its code but the eases.
//!
//! The model keeps one position for each tween and moves them all together from one beginning or
//! end to the next. Times are in beats, a power of two of ticks, so that its floats are exact.

mod reference;

use glam::vec2;
use hecs::Entity;
use reference::{Kind, Model, Phase, Plan, Way};
use tempora_core::{Ease, Group, Plays, Rng, Time};
use tempora_tween::{CancelReason, Tween, TweenEventKind, TweenId};

use crate::random::pick;
use crate::rig::{ANGLE, Body, GLOW, Look, PAGE, POSITION, Rig, Tag, X, Y};

const BEAT: f64 = (1 << 22) as f64;
const CAST: usize = 12;
const EASES: [Ease; 5] =
    [Ease::Linear, Ease::QuadOut, Ease::SineInOut, Ease::BackIn, Ease::BounceOut];

fn beats(beats: f64) -> Time {
    Time::from_ticks((beats * BEAT) as i64)
}

/// The engine and the model, side by side. Tweens have the same index in both.
struct Twins {
    rig: Rig,
    model: Model,
    rng: Rng,
    cast: [Entity; CAST],
    groups: [Group; 2],
    ids: Vec<TweenId>,
}

impl Twins {
    fn new(seed: u64) -> Self {
        let mut rig = Rig::default();
        let crowd = rig.crowd(2 * PAGE + 2);
        let edges = [0, 1, 2, 3, PAGE - 2, PAGE - 1, PAGE, PAGE + 1, PAGE + 99];
        let cast = std::array::from_fn(|n| crowd[*edges.get(n).unwrap_or(&(2 * PAGE + n - 10))]);
        let groups = [Group::DEFAULT, rig.clocks.add_group("other")];
        Self { rig, model: Model::new(CAST), rng: Rng::new(seed), cast, groups, ids: Vec::new() }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.rng.below(bound as u64) as usize
    }

    fn sometimes(&mut self, bound: usize) -> f64 {
        if self.rng.chance(0.3) { self.below(bound) as f64 } else { 0.0 }
    }

    /// One random tween, in both forms.
    fn describe(&mut self) -> (Plan, Tween) {
        let (actor, length) = (self.below(CAST), 4.0 + self.below(40) as f64);
        let (target, duration) = (self.cast[actor], beats(length));
        let [a, b, c] = [(); 3].map(|()| self.rng.between(-50.0, 50.0));
        let scalar = self.below(4);
        let field = [X, Y, ANGLE, GLOW][scalar];
        let to = Tween::to(target, field, a, duration);
        let both = Tween::to(target, POSITION, vec2(a, b), duration);
        let form = self.below(10);
        let (ways, tween) = match form {
            0 => (vec![(scalar, Way::From(a))], Tween::from(target, field, a, duration)),
            1 | 2 => (vec![(scalar, Way::By(a))], Tween::by(target, field, a, duration)),
            3 | 4 => (vec![(0, Way::To(a)), (1, Way::To(b))], both),
            5 => {
                let ways = vec![(0, Way::To(a)), (1, Way::To(b)), (scalar, Way::Between(b, c))];
                (ways, both.and_from_to(field, b, c))
            }
            _ => (vec![(scalar, Way::To(a))], to),
        };
        let plan = Plan {
            actor,
            ways,
            length,
            group: self.below(2),
            ease: pick(&mut self.rng, &EASES),
            delay: self.sometimes(30),
            gap: self.sometimes(8),
            plays: pick(&mut self.rng, &[1.0, 1.0, 1.0, 2.0, 3.0, f64::INFINITY]),
            speed: pick(&mut self.rng, &[1.0, 1.0, 1.0, 0.5, 2.0]),
            yoyo: self.rng.chance(0.5),
            additive: form == 2,
        };
        let plays =
            if plan.plays.is_finite() { (plan.plays as u32).into() } else { Plays::Forever };
        let tween = tween.ease(plan.ease).group(self.groups[plan.group]).speed(plan.speed);
        let tween = tween.delay(beats(plan.delay)).repeat_delay(beats(plan.gap)).plays(plays);
        let tween = if plan.yoyo { tween.yoyo() } else { tween };
        let tween = if plan.additive { tween.additive() } else { tween };
        (plan, tween)
    }

    fn start(&mut self) {
        let (plan, tween) = self.describe();
        self.ids.push(self.rig.start(tween));
        let mut last = self.model.add(plan, None);
        self.model.launch(last);
        while self.rng.chance(0.3) {
            let (plan, tween) = self.describe();
            self.ids.push(self.rig.chain(self.ids[last], tween));
            last = self.model.add(plan, Some(last));
        }
    }

    fn control(&mut self) {
        let back = self.below(self.ids.len().min(25));
        let (index, verb, to) = (self.ids.len() - 1 - back, self.below(7), self.below(60) as f64);
        let Self { rig, model, .. } = self;
        let phase = model.phase(index);
        if matches!(phase, Phase::Idle | Phase::Lost) {
            return;
        }
        let control = rig.tweens.control(&mut rig.world, &rig.clocks, self.ids[index]);
        assert_eq!(control.is_err(), phase == Phase::Ended, "tween {index}");
        let Ok(mut control) = control else { return };
        match verb {
            0 => (control.stop(), model.cancel(index, CancelReason::Stopped)),
            1 => (control.pause(), model.set_paused(index, true)),
            2 => (control.resume(), model.set_paused(index, false)),
            3 => (control.reverse(), model.reverse(index)),
            4 => (control.set_speed(2.0).unwrap(), model.set_speed(index, 2.0)),
            _ => (control.seek(beats(to)).unwrap(), model.seek(index, to)),
        };
    }

    fn act(&mut self) {
        let (actor, group) = (self.below(CAST), self.below(2));
        let entity = self.cast[actor];
        match self.below(20) {
            0 => {
                self.rig.world.despawn(entity).unwrap();
                self.cast[actor] = self.rig.spawn();
                assert_eq!(self.cast[actor].id(), entity.id());
                self.model.replace(actor);
            }
            1 | 2 => {
                if self.rig.world.remove_one::<Tag>(entity).is_err() {
                    self.rig.world.insert_one(entity, Tag).unwrap();
                }
            }
            3 => {
                let speed = pick(&mut self.rng, &[0.0, 0.5, 1.0, 1.0, 2.0]);
                self.rig.clocks.set_group_speed(self.groups[group], speed).unwrap();
                self.model.rates[group] = speed;
            }
            4..=8 => self.control(),
            9..=14 => self.start(),
            _ => {
                let dt = self.below(25) as f64;
                self.rig.step_by(beats(dt));
                self.model.step(dt);
            }
        }
    }

    fn compare_values(&self, place: &str) {
        for (actor, &entity) in self.cast.iter().enumerate() {
            let (body, look): (Body, Look) = (self.rig.get(entity), self.rig.get(entity));
            let actual = [body.position.x, body.position.y, body.angle, look.glow];
            let expected = self.model.shown(actor);
            let agree = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.01);
            assert!(agree, "{place}, actor {actor}: {actual:?} is not {expected:?}");
        }
    }

    fn compare_events(&mut self, seed: u64) {
        // Lets the sweep find every lost target.
        for _ in 0..64 {
            self.rig.step(0);
            self.model.step(0.0);
        }
        for (index, &id) in self.ids.iter().enumerate() {
            let actual: Vec<_> = self.rig.log.iter().filter(|event| event.tween == id).collect();
            let expected = self.model.events(index);
            let agree = actual.iter().zip(expected).all(|(event, &(time, kind))| match kind {
                // Going backwards, a boundary is left a tick or so after it is reached.
                Kind::Exact(kind) => {
                    kind == event.kind && (event.time - beats(time)).ticks().abs() <= 8
                }
                Kind::Lost => matches!(event.kind, TweenEventKind::Cancelled(_)),
            });
            let agree = agree && actual.len() == expected.len();
            assert!(agree, "seed {seed}, tween {index}: {actual:?} is not {expected:?}");
        }
    }
}

#[test]
fn random_use_gives_the_values_and_events_of_a_simple_model() {
    for seed in 0..40 {
        let mut twins = Twins::new(seed);
        twins.start();
        for action in 0..500 {
            twins.act();
            twins.compare_values(&format!("seed {seed}, action {action}"));
        }
        twins.compare_events(seed);
    }
}
