//! One player with its clips and machines, called by name, and its events as short lines of text.

use tempora_core::{FrameId, PlayState, Time, ms};
use tempora_state::{
    Animator, AnimatorError, AnimatorEventKind, ClipDef, ClipId, Clips, Driver, Listener,
    MachineDef, Machines, Param, ParamType, ParamValue, PlayOptions, Player, StateMachine,
};

type Outcome = Result<(), AnimatorError>;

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

pub(crate) struct Rig {
    pub(crate) clips: Clips,
    pub(crate) machines: Machines,
    pub(crate) player: Player,
}

impl Rig {
    /// With these clips, and an animator that has none of them.
    pub(crate) fn idle(defs: impl IntoIterator<Item = ClipDef>) -> Self {
        let mut clips = Clips::new();
        clips.insert_all(defs).unwrap();
        Self { clips, machines: Machines::new(), player: Player::default() }
    }

    /// About to play the first of these clips.
    pub(crate) fn playing(clips: impl IntoIterator<Item = ClipDef>) -> Self {
        Self::with_animator(clips, |animator| animator)
    }

    pub(crate) fn with_animator(
        clips: impl IntoIterator<Item = ClipDef>,
        adjust: impl FnOnce(Animator) -> Animator,
    ) -> Self {
        let rig = Self::idle(clips);
        let (first, _) = rig.clips.iter().next().unwrap();
        Self { player: Player::new(adjust(Animator::new(first))), ..rig }
    }

    /// About to run `machine`.
    pub(crate) fn running(clips: impl IntoIterator<Item = ClipDef>, machine: MachineDef) -> Self {
        let mut rig = Self::idle(clips);
        let machine = StateMachine::new(rig.machines.insert(machine, &rig.clips).unwrap());
        Self { player: Player::with_machine(Animator::default(), machine), ..rig }
    }

    pub(crate) fn clip(&self, name: &str) -> ClipId {
        self.clips.id(name).unwrap()
    }

    pub(crate) fn control(&mut self) -> Driver<'_, impl Listener> {
        self.player.control(&self.clips, &self.machines)
    }

    pub(crate) fn play(&mut self, clip: &str) -> Outcome {
        self.play_with(clip, PlayOptions::new())
    }

    pub(crate) fn play_with(&mut self, clip: &str, options: PlayOptions) -> Outcome {
        let clip = self.clip(clip);
        self.control().play(clip, options)
    }

    pub(crate) fn enter_with(&mut self, state: &str, options: PlayOptions) -> Outcome {
        let state = self.machines.state(self.machine().machine(), state)?;
        self.control().enter(state, options)
    }

    pub(crate) fn machine(&self) -> &StateMachine {
        self.player.machine().unwrap()
    }

    pub(crate) fn param<T: ParamType>(&self, name: &str) -> Param<T> {
        self.machines.param(self.machine().machine(), name).unwrap()
    }

    pub(crate) fn set<T: ParamValue>(&mut self, param: &str, value: T) -> Outcome {
        let param = self.param(param);
        self.player.machine_mut().unwrap().set(param, value)
    }

    pub(crate) fn trigger(&mut self, trigger: &str) -> Outcome {
        let trigger = self.param(trigger);
        self.player.machine_mut().unwrap().trigger(trigger)
    }

    pub(crate) fn reset_trigger(&mut self, trigger: &str) -> Outcome {
        let trigger = self.param(trigger);
        self.player.machine_mut().unwrap().reset_trigger(trigger)
    }

    /// Steps by milliseconds, and returns the events.
    pub(crate) fn step(&mut self, dt: i64) -> Vec<String> {
        self.step_by(ms(dt))
    }

    pub(crate) fn step_by(&mut self, dt: Time) -> Vec<String> {
        self.player.step(&self.clips, &self.machines, dt).unwrap();
        self.player.events().iter().map(|&(time, kind)| self.describe(time, kind)).collect()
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

    pub(crate) fn frame(&self) -> u32 {
        self.player.animator().pose(&self.clips).unwrap().frame.0
    }

    /// The clip's own time.
    pub(crate) fn time(&self) -> Time {
        self.player.animator().time(self.player.now())
    }

    /// The outgoing frame and the incoming one's weight.
    pub(crate) fn fade(&self) -> Option<(u32, f32)> {
        self.player.fade().map(|(outgoing, weight)| (outgoing.frame.0, weight))
    }

    pub(crate) fn playback(&self) -> PlayState {
        self.player.animator().state()
    }

    pub(crate) fn state(&self) -> &str {
        self.machines.state_name(self.machine().state().unwrap()).unwrap()
    }

    fn describe(&self, time: Time, kind: AnimatorEventKind) -> String {
        let state = |id| self.machines.state_name(id).unwrap();
        let what = match kind {
            AnimatorEventKind::Marker { marker, .. } => {
                self.clips.marker_name(marker).unwrap().to_owned()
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
        format!("{} {what}", time.as_ms())
    }
}

pub(crate) const QUIET: [&str; 0] = [];
