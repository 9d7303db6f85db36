//! Tweens as the manual describes them, written for plainness alone.

use tempora_core::Ease;
use tempora_tween::TweenEventKind::{Cancelled, Completed, Repeated, Started};
use tempora_tween::{CancelReason, TweenEventKind};

#[derive(Clone, Copy)]
pub(super) enum Way {
    To(f32),
    From(f32),
    By(f32),
    Between(f32, f32),
}

pub(super) struct Plan {
    pub(super) actor: usize,
    /// Scalars of the actor, and how each moves. Of two for one scalar, the later counts.
    pub(super) ways: Vec<(usize, Way)>,
    pub(super) group: usize,
    pub(super) ease: Ease,
    pub(super) length: f64,
    pub(super) delay: f64,
    pub(super) gap: f64,
    pub(super) plays: f64,
    pub(super) speed: f64,
    pub(super) yoyo: bool,
    pub(super) additive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Phase {
    Idle,
    Waiting,
    Running,
    Ended,
    /// Doomed by a despawn, which the engine may take some steps to notice.
    Lost,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Exact(TweenEventKind),
    /// Cancelled, whenever and however the engine first comes across it.
    Lost,
}

struct Tween {
    plan: Plan,
    phase: Phase,
    position: f64,
    paused: bool,
    backwards: bool,
    /// The start and end of each scalar that it still owns.
    owned: [Option<(f32, f32)>; 4],
    follower: Option<usize>,
    events: Vec<(f64, Kind)>,
}

impl Tween {
    fn period(&self) -> f64 {
        self.plan.length + self.plan.gap
    }

    fn total(&self) -> f64 {
        self.plan.plays * self.period() - self.plan.gap
    }

    fn play(&self) -> f64 {
        (self.position / self.period()).floor().clamp(0.0, self.plan.plays - 1.0)
    }

    fn is_moving(&self) -> bool {
        !self.paused && matches!(self.phase, Phase::Waiting | Phase::Running)
    }

    /// The distance to its beginning, or else to the end that it is heading for.
    fn remaining(&self) -> f64 {
        let heads_for_zero = self.phase == Phase::Waiting || self.backwards;
        if heads_for_zero { self.position.abs() } else { self.total() - self.position }
    }

    fn values(&self) -> impl Iterator<Item = (usize, f32)> {
        let share = ((self.position - self.play() * self.period()) / self.plan.length).min(1.0);
        let returning = self.plan.yoyo && self.play() % 2.0 == 1.0;
        let t = self.plan.ease.apply(if returning { 1.0 - share } else { share } as f32);
        let owned = self.owned.into_iter().enumerate().filter(|_| self.phase == Phase::Running);
        owned.filter_map(move |(scalar, ends)| ends.map(|(a, b)| (scalar, a + (b - a) * t)))
    }

    fn travel(&mut self, now: f64, dt: f64, rate: f64) {
        let velocity = rate * self.plan.speed * if self.backwards { -1.0 } else { 1.0 };
        let (from, mut play) = (self.position, self.play());
        self.position += velocity * dt;
        while play != self.play() {
            let next = play + velocity.signum();
            let boundary = play.max(next) * self.period();
            self.events.push((now + (boundary - from) / velocity, Kind::Exact(Repeated(1))));
            play = next;
        }
    }
}

pub(super) struct Model {
    pub(super) rates: [f64; 2],
    now: f64,
    bases: Vec<[f32; 4]>,
    tweens: Vec<Tween>,
}

impl Model {
    pub(super) fn new(actors: usize) -> Self {
        Self { rates: [1.0; 2], now: 0.0, bases: vec![[0.0; 4]; actors], tweens: Vec::new() }
    }

    pub(super) fn phase(&self, index: usize) -> Phase {
        self.tweens[index].phase
    }

    pub(super) fn events(&self, index: usize) -> &[(f64, Kind)] {
        &self.tweens[index].events
    }

    pub(super) fn shown(&self, actor: usize) -> [f32; 4] {
        let mut shown = self.bases[actor];
        let offsets = self.tweens.iter().filter(|t| t.plan.additive && t.plan.actor == actor);
        offsets.flat_map(Tween::values).for_each(|(scalar, offset)| shown[scalar] += offset);
        shown
    }

    pub(super) fn add(&mut self, plan: Plan, leader: Option<usize>) -> usize {
        let index = self.tweens.len();
        if let Some(leader) = leader {
            self.tweens[leader].follower = Some(index);
        }
        self.tweens.push(Tween {
            position: -plan.delay,
            plan,
            phase: Phase::Idle,
            paused: false,
            backwards: false,
            owned: [None; 4],
            follower: None,
            events: Vec::new(),
        });
        index
    }

    pub(super) fn launch(&mut self, index: usize) {
        if self.phase(index) == Phase::Idle {
            self.tweens[index].phase = Phase::Waiting;
            if self.tweens[index].position == 0.0 {
                self.begin(index);
            }
        }
    }

    pub(super) fn set_paused(&mut self, index: usize, paused: bool) {
        self.tweens[index].paused = paused;
    }

    pub(super) fn set_speed(&mut self, index: usize, speed: f64) {
        self.tweens[index].plan.speed = speed;
    }

    pub(super) fn reverse(&mut self, index: usize) {
        self.begin(index);
        (self.tweens[index].backwards, self.tweens[index].paused) = (true, false);
    }

    pub(super) fn seek(&mut self, index: usize, to: f64) {
        self.begin(index);
        self.tweens[index].position = to.min(self.tweens[index].total());
        self.write(index);
    }

    pub(super) fn cancel(&mut self, index: usize, reason: CancelReason) {
        self.end_chain(index, Kind::Exact(Cancelled(reason)));
    }

    /// Despawns `actor`, and puts a new one in its place.
    pub(super) fn replace(&mut self, actor: usize) {
        self.bases[actor] = [0.0; 4];
        for index in 0..self.tweens.len() {
            if self.tweens[index].plan.actor == actor {
                self.end_chain(index, Kind::Lost);
            }
        }
    }

    pub(super) fn step(&mut self, dt: f64) {
        let end = self.now + dt;
        loop {
            let moving = self.indices(|tween| tween.is_moving());
            let wait = |tween: &Tween| match tween.remaining() {
                0.0 => 0.0,
                distance => distance / (tween.plan.speed * self.rates[tween.plan.group]),
            };
            let dt = moving.iter().map(|&n| wait(&self.tweens[n])).fold(end - self.now, f64::min);
            for &index in &moving {
                let rate = self.rates[self.tweens[index].plan.group];
                self.tweens[index].travel(self.now, dt, rate);
                self.write(index);
            }
            self.now += dt;

            // At one instant: completions, then the ends of delays, then chains.
            let arrived = self.indices(|tween| tween.is_moving() && tween.remaining() == 0.0);
            let (waiting, ending): (Vec<usize>, Vec<usize>) =
                arrived.iter().partition(|&&index| self.phase(index) == Phase::Waiting);
            for &index in &ending {
                self.tweens[index].phase = Phase::Ended;
                self.tweens[index].events.push((self.now, Kind::Exact(Completed)));
            }
            waiting.into_iter().for_each(|index| self.begin(index));
            for index in ending {
                self.tweens[index].follower.into_iter().for_each(|next| self.launch(next));
            }
            if arrived.is_empty() {
                return;
            }
        }
    }

    fn indices(&self, wanted: impl Fn(&Tween) -> bool) -> Vec<usize> {
        (0..self.tweens.len()).filter(|&index| wanted(&self.tweens[index])).collect()
    }

    /// Ends the delay of a tween that is in it.
    fn begin(&mut self, index: usize) {
        let tween = &mut self.tweens[index];
        if tween.phase != Phase::Waiting {
            return;
        }
        let Plan { actor, additive, .. } = tween.plan;
        for &(scalar, way) in &tween.plan.ways {
            let found = if additive { 0.0 } else { self.bases[actor][scalar] };
            tween.owned[scalar] = Some(match way {
                Way::To(to) => (found, to),
                Way::From(from) => (from, found),
                Way::By(change) => (found, found + change),
                Way::Between(from, to) => (from, to),
            });
        }
        let taken = tween.owned.map(|ends| ends.is_some() && !additive);
        let is_rival =
            |t: &Tween| t.phase == Phase::Running && t.plan.actor == actor && !t.plan.additive;
        for rival in self.indices(is_rival) {
            let owned = &mut self.tweens[rival].owned;
            (0..4).filter(|&scalar| taken[scalar]).for_each(|scalar| owned[scalar] = None);
            if *owned == [None; 4] {
                self.cancel(rival, CancelReason::Overwritten);
            }
        }
        let tween = &mut self.tweens[index];
        (tween.phase, tween.position) = (Phase::Running, 0.0);
        tween.events.push((self.now, Kind::Exact(Started)));
        self.write(index);
    }

    fn write(&mut self, index: usize) {
        let tween = &self.tweens[index];
        for (scalar, value) in tween.values().filter(|_| !tween.plan.additive) {
            self.bases[tween.plan.actor][scalar] = value;
        }
    }

    fn end_chain(&mut self, index: usize, kind: Kind) {
        let tween = &mut self.tweens[index];
        if matches!(tween.phase, Phase::Ended | Phase::Lost) {
            return;
        }
        tween.events.push((self.now, kind));
        let (phase, next_kind) = match kind {
            Kind::Lost => (Phase::Lost, Kind::Lost),
            Kind::Exact(_) => (Phase::Ended, Kind::Exact(Cancelled(CancelReason::ChainBroken))),
        };
        tween.phase = phase;
        tween.follower.into_iter().for_each(|next| self.end_chain(next, next_kind));
    }
}
