//! A world with one animated sprite, and its events as short lines of text.

use hecs::{DynamicBundle, Entity, World};
use tempora_core::{Clocks, FrameId, PlayState, Time, ms};
use tempora_schedule::Serial;
use tempora_sprite::{AnimatorControl, AnimatorEvent, Animators, Sprite};
use tempora_state::{Animator, AnimatorEventKind, ClipDef, ClipId, MachineDef, StateMachine};

/// What a sprite shows until an animator writes it.
pub(crate) const UNWRITTEN: u32 = 999;

/// A loop of 100 ms frames, with consecutive ids from `first`.
pub(crate) fn strip(name: &str, first: u32, frames: u32) -> ClipDef {
    ClipDef::new(name, (first..first + frames).map(FrameId)).fps(10.0)
}

pub(crate) fn marked(mut def: ClipDef, markers: &[(usize, &str)]) -> ClipDef {
    for &(frame, name) in markers {
        def.frames[frame].markers.push(name.into());
    }
    def
}

pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) clocks: Clocks,
    pub(crate) animators: Animators,
    pub(crate) hero: Entity,
}

impl Stage {
    /// With these clips, and no entity yet.
    pub(crate) fn new(clips: impl IntoIterator<Item = ClipDef>) -> Self {
        let mut animators = Animators::new();
        animators.clips_mut().insert_all(clips).unwrap();
        Self { world: World::new(), clocks: Clocks::new(), animators, hero: Entity::DANGLING }
    }

    /// With a hero that is about to play the first of these clips.
    pub(crate) fn playing(clips: impl IntoIterator<Item = ClipDef>) -> Self {
        Self::with_animator(clips, |animator| animator)
    }

    pub(crate) fn with_animator(
        clips: impl IntoIterator<Item = ClipDef>,
        adjust: impl FnOnce(Animator) -> Animator,
    ) -> Self {
        let mut stage = Self::new(clips);
        let (first, _) = stage.animators.clips().iter().next().unwrap();
        stage.spawn((adjust(Animator::new(first)),));
        stage
    }

    /// With a hero that is about to run `machine`.
    pub(crate) fn running(clips: impl IntoIterator<Item = ClipDef>, machine: MachineDef) -> Self {
        let mut stage = Self::new(clips);
        let machine = stage.animators.add_machine(machine).unwrap();
        stage.spawn((StateMachine::new(machine),));
        stage
    }

    /// Spawns a sprite with these components, and makes it the hero.
    pub(crate) fn spawn(&mut self, components: impl DynamicBundle) -> Entity {
        self.hero = self.world.spawn((Sprite::new(FrameId(UNWRITTEN)),));
        self.world.insert(self.hero, components).unwrap();
        self.hero
    }

    pub(crate) fn clip(&self, name: &str) -> ClipId {
        self.animators.clips().id(name).unwrap()
    }

    pub(crate) fn control(&mut self) -> AnimatorControl<'_> {
        self.animators.control(&mut self.world, &self.clocks, self.hero).unwrap()
    }

    /// Steps by milliseconds, and returns the events.
    pub(crate) fn step(&mut self, dt: i64) -> Vec<String> {
        self.step_by(ms(dt))
    }

    pub(crate) fn step_by(&mut self, dt: Time) -> Vec<String> {
        self.clocks.advance(dt).unwrap();
        self.finish_step()
    }

    /// Runs the animators' part of a step, once the clocks have advanced.
    pub(crate) fn finish_step(&mut self) -> Vec<String> {
        self.animators.step(&mut self.world, &self.clocks, &Serial);
        self.animators.events().iter().map(|event| self.describe(event)).collect()
    }

    /// Takes `count` steps of `dt` milliseconds, and returns all their events.
    pub(crate) fn steps(&mut self, count: usize, dt: i64) -> Vec<String> {
        (0..count).flat_map(|_| self.step(dt)).collect()
    }

    /// The frames shown now and after each further 100 ms.
    pub(crate) fn film<const N: usize>(&mut self) -> [u32; N] {
        std::array::from_fn(|index| {
            self.step(if index == 0 { 0 } else { 100 });
            self.frame()
        })
    }

    pub(crate) fn sprite(&self) -> Sprite {
        *self.world.get::<&Sprite>(self.hero).unwrap()
    }

    pub(crate) fn frame(&self) -> u32 {
        self.sprite().frame.0
    }

    /// The outgoing frame and the incoming one's weight.
    pub(crate) fn fade(&self) -> Option<(u32, f32)> {
        let fade = self.sprite().fade;
        fade.is_running().then_some((fade.frame.0, fade.weight))
    }

    pub(crate) fn playback(&self) -> PlayState {
        self.world.get::<&Animator>(self.hero).unwrap().state()
    }

    pub(crate) fn state(&self) -> &str {
        let state = self.world.get::<&StateMachine>(self.hero).unwrap().state().unwrap();
        self.animators.machines().state_name(state).unwrap()
    }

    fn describe(&self, event: &AnimatorEvent) -> String {
        let state = |id| self.animators.machines().state_name(id).unwrap();
        let what = match event.kind {
            AnimatorEventKind::Marker { marker, .. } => {
                self.animators.clips().marker_name(marker).unwrap().to_owned()
            }
            AnimatorEventKind::Frame { frame, .. } => format!("frame {frame}"),
            AnimatorEventKind::Looped { count: 1, .. } => "looped".to_owned(),
            AnimatorEventKind::Looped { count, .. } => format!("looped {count} times"),
            AnimatorEventKind::Completed { .. } => "completed".to_owned(),
            AnimatorEventKind::StateChanged { from, to, .. } => {
                format!("{} to {}", state(from), state(to))
            }
            AnimatorEventKind::StatesSkipped { count, .. } => format!("skipped {count}"),
            AnimatorEventKind::UnknownClip { .. } => "unknown clip".to_owned(),
            AnimatorEventKind::UnknownMachine { .. } => "unknown machine".to_owned(),
            other => panic!("unexpected {other:?}"),
        };
        format!("{} {what}", event.time.as_ms())
    }
}

pub(crate) const QUIET: [&str; 0] = [];
