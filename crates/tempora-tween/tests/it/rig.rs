//! A world with an engine, the components that tests animate, and a log of events.

use glam::Vec2;
use hecs::{Component, Entity, World};
use tempora_core::{Clocks, Color, Time, ms};
use tempora_schedule::{Executor, Serial};
use tempora_tween::{
    Field, Playback, Slot, TimelineControl, TimelineDef, TimelineEvent, TimelineEventKind,
    TimelineId, Tween, TweenControl, TweenEvent, TweenEventKind, TweenId, Tweens, field,
};

/// The engine divides entities among threads in runs of this many ids.
pub(crate) const PAGE: usize = 4096;
pub(crate) const YEAR: Time = ms(365 * 24 * 3_600_000);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Body {
    pub(crate) position: Vec2,
    pub(crate) angle: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    pub(crate) tint: Color,
    pub(crate) glow: f32,
    pub(crate) frame: i32,
}

impl Default for Look {
    fn default() -> Self {
        Self { tint: Color::BLACK, glow: 0.0, frame: 0 }
    }
}

/// Gaining or losing this moves an entity to another archetype.
pub(crate) struct Tag;

pub(crate) const POSITION: Field<Vec2> = field!(Body, position);
pub(crate) const X: Field<f32> = field!(Body, position.x);
pub(crate) const Y: Field<f32> = field!(Body, position.y);
pub(crate) const ANGLE: Field<f32> = field!(Body, angle);
pub(crate) const TINT: Field<Color> = field!(Look, tint);
pub(crate) const GLOW: Field<f32> = field!(Look, glow);
pub(crate) const FRAME: Field<i32> = field!(Look, frame);

/// Takes x to `to` in `millis`.
pub(crate) fn slide<T>(target: T, to: f32, millis: i64) -> Tween<T> {
    Tween::to(target, X, to, ms(millis))
}

/// The first slot of a timeline.
pub(crate) const IT: Slot = Slot(0);

#[track_caller]
pub(crate) fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

#[derive(Default)]
pub(crate) struct Rig {
    pub(crate) world: World,
    pub(crate) clocks: Clocks,
    pub(crate) tweens: Tweens,
    pub(crate) log: Vec<TweenEvent>,
    pub(crate) timeline_log: Vec<TimelineEvent>,
}

impl Rig {
    /// A rig with one entity, whose numbers are all zero.
    pub(crate) fn new() -> (Self, Entity) {
        let mut rig = Self::default();
        let entity = rig.spawn();
        (rig, entity)
    }

    pub(crate) fn spawn(&mut self) -> Entity {
        self.world.spawn((Body::default(), Look::default()))
    }

    pub(crate) fn crowd(&mut self, count: usize) -> Vec<Entity> {
        self.world.spawn_batch((0..count).map(|_| (Body::default(), Look::default()))).collect()
    }

    /// An entity a whole page away from those so far.
    pub(crate) fn spawn_far(&mut self) -> Entity {
        self.world.spawn_batch((0..PAGE).map(|_| ())).for_each(drop);
        self.spawn()
    }

    pub(crate) fn get<C: Component + Copy>(&self, entity: Entity) -> C {
        *self.world.get::<&C>(entity).unwrap()
    }

    pub(crate) fn position(&self, entity: Entity) -> Vec2 {
        self.get::<Body>(entity).position
    }

    pub(crate) fn x(&self, entity: Entity) -> f32 {
        self.position(entity).x
    }

    pub(crate) fn set_x(&mut self, entity: Entity, x: f32) {
        self.world.get::<&mut Body>(entity).unwrap().position.x = x;
    }

    /// Every number of `entity`, exactly.
    pub(crate) fn bits(&self, entity: Entity) -> [u32; 9] {
        let (Body { position, angle }, Look { tint, glow, frame }) =
            (self.get(entity), self.get(entity));
        let [r, g, b, a] = tint.to_array();
        [position.x, position.y, angle, r, g, b, a, glow, frame as f32].map(f32::to_bits)
    }

    #[track_caller]
    pub(crate) fn start(&mut self, tween: Tween) -> TweenId {
        self.tweens.start(&mut self.world, &self.clocks, tween).unwrap()
    }

    #[track_caller]
    pub(crate) fn create(&mut self, tween: Tween) -> TweenId {
        self.tweens.create(&mut self.world, &self.clocks, tween).unwrap()
    }

    #[track_caller]
    pub(crate) fn chain(&mut self, first: TweenId, next: Tween) -> TweenId {
        self.tweens.chain(&mut self.world, &self.clocks, first, next).unwrap()
    }

    #[track_caller]
    pub(crate) fn control(&mut self, id: TweenId) -> TweenControl<'_> {
        self.tweens.control(&mut self.world, &self.clocks, id).unwrap()
    }

    #[track_caller]
    pub(crate) fn play(&mut self, playback: impl Into<Playback>) -> TimelineId {
        self.tweens.start_timeline(&mut self.world, &self.clocks, playback).unwrap()
    }

    /// Builds `def` and plays it on `entity`, kept.
    #[track_caller]
    pub(crate) fn play_on(&mut self, entity: Entity, def: TimelineDef) -> TimelineId {
        self.play(def.build().unwrap().on([entity]).kept())
    }

    #[track_caller]
    pub(crate) fn timeline(&mut self, id: TimelineId) -> TimelineControl<'_> {
        self.tweens.control_timeline(&mut self.world, &self.clocks, id).unwrap()
    }

    pub(crate) fn step(&mut self, millis: i64) -> &mut Self {
        self.step_by(ms(millis))
    }

    pub(crate) fn step_by(&mut self, dt: Time) -> &mut Self {
        self.step_with(dt, &Serial)
    }

    pub(crate) fn step_with(&mut self, dt: Time, executor: &dyn Executor) -> &mut Self {
        self.clocks.advance(dt).unwrap();
        self.tweens.step(&mut self.world, &self.clocks, executor);
        self.log.extend(self.tweens.events());
        self.timeline_log.extend_from_slice(self.tweens.timeline_events());
        self
    }

    /// The x of `entity` after each of these steps.
    pub(crate) fn xs<const N: usize>(&mut self, entity: Entity, steps: [i64; N]) -> [f32; N] {
        steps.map(|millis| self.step(millis).x(entity))
    }

    /// Everything that has happened to `id`, with times in milliseconds.
    pub(crate) fn history(&self, id: TweenId) -> Vec<(f64, TweenEventKind)> {
        let own = self.log.iter().filter(|event| event.tween == id);
        own.map(|event| (event.time.as_ms(), event.kind)).collect()
    }

    /// Everything that has happened to `id`, with times in milliseconds.
    pub(crate) fn timeline_history(&self, id: TimelineId) -> Vec<(f64, TimelineEventKind)> {
        let own = self.timeline_log.iter().filter(|event| event.timeline == id);
        own.map(|event| (event.time.as_ms(), event.kind.clone())).collect()
    }

    /// The calls since this was last asked, as in `hit@250 done@400`.
    pub(crate) fn calls(&mut self) -> String {
        let calls = self.timeline_log.drain(..).filter_map(|event| match event.kind {
            TimelineEventKind::Call(name) => Some(format!("{name}@{}", event.time.as_ms())),
            _ => None,
        });
        calls.collect::<Vec<_>>().join(" ")
    }
}
