//! Clips and state machines against recorded runs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use serde::Deserialize;
use serde::de::IgnoredAny;
use tempora::hecs::{Entity, World};
use tempora::schedule::Serial;
use tempora::{
    Animator, AnimatorControl, AnimatorEventKind, Animators, ClipDef, ClipDirection, ClipFrame,
    ClipId, Clocks, Compare, Condition, FrameId, MachineDef, ParamDef, ParamKind, PlayOptions,
    PlayState, Plays, Sprite, StateId, StateMachine, Time, Transition, secs,
};

use crate::{Failure, expect_near, load, report};

const TOLERANCE: f64 = 1e-5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recording {
    #[serde(rename = "engines", default)]
    _engines: IgnoredAny,
    /// Parsed one by one, so that an unknown key fails its own scenario.
    scenarios: Vec<serde_json::Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scenario {
    #[serde(rename = "name")]
    _name: IgnoredAny,
    #[serde(rename = "what", default)]
    _what: IgnoredAny,
    #[serde(rename = "source", default)]
    _source: IgnoredAny,
    clips: BTreeMap<String, RecordedClip>,
    #[serde(default)]
    states: Vec<RecordedState>,
    initial_state: Option<String>,
    script: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecordedClip {
    fps: f64,
    plays: RecordedPlays,
    ping_pong: bool,
    frames: Vec<RecordedFrame>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecordedFrame {
    duration: Option<f64>,
    #[serde(default)]
    markers: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum RecordedPlays {
    Forever,
    #[serde(untagged)]
    Times(u32),
}

impl From<RecordedPlays> for Plays {
    fn from(plays: RecordedPlays) -> Self {
        match plays {
            RecordedPlays::Forever => Self::Forever,
            RecordedPlays::Times(count) => Self::Times(count),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecordedState {
    name: String,
    clip: String,
    transitions: Vec<RecordedTransition>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecordedTransition {
    to: String,
    fade: f64,
    conditions: Vec<RecordedCondition>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
enum RecordedCondition {
    Bool { name: String, value: bool },
    Number { name: String, compare: String, value: f32 },
    Trigger { name: String },
}

#[derive(Deserialize)]
struct Entry {
    expect: Expect,
    /// Gets every other key, and refuses those that it does not know.
    #[serde(flatten)]
    op: Op,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Op {
    Advance { dt: f64 },
    Play { clip: String, restart: bool, fade: f64, plays: Option<RecordedPlays> },
    Pause {},
    Resume {},
    Stop {},
    Seek { to: f64, fire_markers: bool },
    Speed { value: f64 },
    SetBool { name: String, value: bool },
    SetNumber { name: String, value: f32 },
    SetTrigger { name: String },
    ResetTrigger { name: String },
    SetState { name: String, fade: f64 },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expect {
    clip: Option<String>,
    frame: u32,
    playing: bool,
    events: Vec<Event>,
    frames_entered: Option<Vec<u32>>,
    /// Absent where the engine has no fades, and null where none is running.
    #[serde(default, deserialize_with = "present")]
    fade: Option<Option<RecordedFade>>,
    state: Option<String>,
    triggers: Option<BTreeSet<String>>,
}

fn present<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecordedFade {
    from_clip: String,
    from_frame: u32,
    weight: f64,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
enum Event {
    Marker { name: String, clip: String, frame: u32 },
    Complete { clip: String },
    State { from: String, to: String },
}

impl Scenario {
    /// The recorded engines declare no parameters, so they are gathered from their uses.
    fn machine(&self, initial: &str) -> Result<MachineDef, Failure> {
        let mut params = BTreeMap::new();
        let mut def = MachineDef::new("recorded").initial(initial);
        for state in &self.states {
            let mut transitions = Vec::new();
            for recorded in &state.transitions {
                let mut transition = Transition::to(&*recorded.to).fade(secs(recorded.fade));
                for condition in &recorded.conditions {
                    let (name, kind, condition) = condition.convert()?;
                    params.insert(name, kind);
                    transition.conditions.push(condition);
                }
                transitions.push(transition);
            }
            def = def.state(&*state.name, &*state.clip, transitions);
        }
        params.extend(self.script.iter().filter_map(|entry| match &entry.op {
            Op::SetBool { name, .. } => Some((&**name, ParamKind::Bool)),
            Op::SetNumber { name, .. } => Some((name, ParamKind::Number)),
            Op::SetTrigger { name } | Op::ResetTrigger { name } => Some((name, ParamKind::Trigger)),
            _ => None,
        }));
        def.params = params.into_iter().map(|(name, kind)| ParamDef::new(name, kind)).collect();
        Ok(def)
    }
}

impl RecordedCondition {
    fn convert(&self) -> Result<(&str, ParamKind, Condition), Failure> {
        Ok(match self {
            Self::Bool { name, value } => {
                (name, ParamKind::Bool, Condition::Bool { param: (&**name).into(), value: *value })
            }
            Self::Number { name, compare, value } => {
                let compare = match compare.as_str() {
                    "eq" => Compare::Eq,
                    "gt" => Compare::Gt,
                    "gte" => Compare::Gte,
                    "lt" => Compare::Lt,
                    "lte" => Compare::Lte,
                    other => return Err(format!("unknown comparison {other:?}").into()),
                };
                let param = (&**name).into();
                (name, ParamKind::Number, Condition::Number { param, compare, value: *value })
            }
            Self::Trigger { name } => {
                (name, ParamKind::Trigger, Condition::Trigger((&**name).into()))
            }
        })
    }
}

/// One animated sprite in a world.
struct Stage {
    world: World,
    clocks: Clocks,
    animators: Animators,
    entity: Entity,
    /// The clip and index of each frame id. No two clips share one, so the sprite tells both.
    frames: Vec<(String, u32)>,
}

impl Stage {
    fn new(scenario: &Scenario) -> Result<Self, Failure> {
        let (mut animators, mut frames) = (Animators::new(), Vec::new());
        for (name, clip) in &scenario.clips {
            let frame = |(recorded, index): (&RecordedFrame, u32)| {
                let mut frame = ClipFrame::new(FrameId(frames.len() as u32));
                frames.push((name.clone(), index));
                frame.duration = recorded.duration.map(secs);
                frame.markers = recorded.markers.iter().map(|name| (&**name).into()).collect();
                frame
            };
            let def = ClipDef::new(&**name, clip.frames.iter().zip(0..).map(frame));
            let direction =
                if clip.ping_pong { ClipDirection::PingPong } else { ClipDirection::Forward };
            animators.add_clip(def.fps(clip.fps).plays(clip.plays).direction(direction))?;
        }

        let mut world = World::new();
        let animator = Animator::default().with_frame_events(true);
        let entity = world.spawn((Sprite::new(FrameId(u32::MAX)), animator));
        let mut stage = Self { world, clocks: Clocks::new(), animators, entity, frames };
        if let Some(initial) = &scenario.initial_state {
            let machine = stage.animators.add_machine(scenario.machine(initial)?)?;
            stage.world.insert_one(entity, StateMachine::new(machine))?;
            // The recorded machines show their first state when made. Ours does once controlled.
            stage.control()?.resume();
        }
        Ok(stage)
    }

    fn control(&mut self) -> Result<AnimatorControl<'_>, Failure> {
        Ok(self.animators.control(&mut self.world, &self.clocks, self.entity)?)
    }

    fn step(&mut self, dt: Time) -> Result<(), Failure> {
        self.clocks.advance(dt)?;
        self.animators.step(&mut self.world, &self.clocks, &Serial);
        Ok(())
    }

    fn apply(&mut self, op: &Op) -> Result<(), Failure> {
        let mut control = self.control()?;
        match op {
            Op::Advance { dt } => self.step(secs(*dt))?,
            Op::Play { clip, restart, fade, plays } => {
                let mut options = PlayOptions::new().fade(secs(*fade));
                (options.restart, options.plays) = (*restart, plays.map(Plays::from));
                control.play_with(clip, options)?;
            }
            Op::Pause {} => control.pause(),
            Op::Resume {} => control.resume(),
            Op::Stop {} => control.stop(),
            Op::Seek { to, fire_markers: false } => control.seek(secs(*to))?,
            Op::Seek { to, fire_markers: true } => control.seek_firing(secs(*to))?,
            Op::Speed { value } => control.set_speed(*value)?,
            Op::SetBool { name, value } => control.set(name, *value)?,
            Op::SetNumber { name, value } => control.set(name, *value)?,
            Op::SetTrigger { name } => control.trigger(name)?,
            Op::ResetTrigger { name } => control.reset_trigger(name)?,
            Op::SetState { name, fade } => {
                control.enter_with(name, PlayOptions::new().fade(secs(*fade)))?;
            }
        }
        Ok(())
    }

    fn check_state(&self, expect: &Expect) -> Result<(), Failure> {
        let animator = *self.world.get::<&Animator>(self.entity)?;
        let sprite = *self.world.get::<&Sprite>(self.entity)?;
        let frame = |id: FrameId| self.frames.get(id.0 as usize).cloned();
        same("clip", &animator.clip().map(|clip| self.clip_name(clip)), &expect.clip)?;
        same("frame", &frame(sprite.frame), &expect.clip.clone().map(|clip| (clip, expect.frame)))?;
        same("playing", &(animator.state() == PlayState::Active), &expect.playing)?;

        if let Some(fade) = &expect.fade {
            let outgoing = frame(sprite.fade.frame).filter(|_| sprite.fade.is_running());
            let expected = fade.as_ref().map(|fade| (fade.from_clip.clone(), fade.from_frame));
            same("the outgoing frame", &outgoing, &expected)?;
            let weight = fade.as_ref().map_or(1.0, |fade| fade.weight);
            expect_near("the fade's weight", sprite.fade.weight.into(), weight, TOLERANCE)?;
        }
        if expect.state.is_some() {
            let state = self.world.get::<&StateMachine>(self.entity)?.state();
            same("state", &state.map(|state| self.state_name(state)), &expect.state)?;
        }
        if let Some(triggers) = &expect.triggers {
            same("the set of triggers", &self.triggers()?, triggers)?;
        }
        Ok(())
    }

    fn check_events(&self, expects: &[&Expect]) -> Result<(), Failure> {
        let (mut events, mut frames) = (Vec::new(), Vec::new());
        for event in self.animators.events() {
            match event.kind {
                AnimatorEventKind::Marker { marker, clip, frame, .. } => {
                    let name = self.animators.clips().marker_name(marker).unwrap_or("").to_owned();
                    events.push(Event::Marker { name, clip: self.clip_name(clip), frame });
                }
                AnimatorEventKind::Completed { clip, .. } => {
                    events.push(Event::Complete { clip: self.clip_name(clip) });
                }
                AnimatorEventKind::StateChanged { from, to, .. } => {
                    events.push(Event::State {
                        from: self.state_name(from),
                        to: self.state_name(to),
                    });
                }
                AnimatorEventKind::Frame { frame, .. } => frames.push(frame),
                AnimatorEventKind::Looped { .. } => {}
                other => return Err(format!("unexpected event {other:?}").into()),
            }
        }
        let expected: Vec<_> = expects.iter().flat_map(|expect| expect.events.clone()).collect();
        same("the list of events", &events, &expected)?;
        let entered: Option<Vec<_>> = expects.iter().map(|e| e.frames_entered.clone()).collect();
        entered.map_or(Ok(()), |entered| same("the list of frames", &frames, &entered.concat()))
    }

    fn triggers(&self) -> Result<BTreeSet<String>, Failure> {
        let instance = self.world.get::<&StateMachine>(self.entity)?;
        let machine = self.animators.machines().get(instance.machine()).ok_or("no machine")?;
        let mut set = BTreeSet::new();
        for param in machine.def().params.iter().filter(|param| param.kind == ParamKind::Trigger) {
            if instance.is_triggered(machine.param(&param.name)?)? {
                set.insert(param.name.to_string());
            }
        }
        Ok(set)
    }

    fn clip_name(&self, clip: ClipId) -> String {
        self.animators.clips().get(clip).map_or("", |clip| clip.name()).to_owned()
    }

    fn state_name(&self, state: StateId) -> String {
        self.animators.machines().state_name(state).unwrap_or("").to_owned()
    }
}

fn same<T: Debug + PartialEq>(what: &str, found: &T, expected: &T) -> Result<(), Failure> {
    if found == expected {
        Ok(())
    } else {
        Err(format!("{what} is {found:?}, expected {expected:?}").into())
    }
}

fn play(scenario: serde_json::Value) -> Result<(), Failure> {
    let scenario: Scenario = serde_json::from_value(scenario)?;
    let mut stage = Stage::new(&scenario)?;
    // The events of calls arrive with the next step, so they are checked together with its own.
    let mut waiting = Vec::new();
    for (index, Entry { op, expect }) in scenario.script.iter().enumerate() {
        waiting.push(expect);
        let mut run = || {
            stage.apply(op)?;
            stage.check_state(expect)?;
            match op {
                Op::Advance { .. } => stage.check_events(&std::mem::take(&mut waiting)),
                _ => Ok(()),
            }
        };
        run().map_err(|failure| format!("op {index}, {op:?}: {failure}"))?;
    }
    if !waiting.is_empty() {
        // Paused, so that the step that delivers the last events adds none of its own.
        stage.control()?.pause();
        stage.step(Time::ZERO)?;
        stage.check_events(&waiting).map_err(|failure| format!("after the last op: {failure}"))?;
    }
    Ok(())
}

#[test]
fn clips_and_machines_match_the_recordings() {
    let recording: Recording = load("clips.json");
    report(recording.scenarios.into_iter().map(|scenario| {
        (scenario["name"].as_str().unwrap_or("unnamed").to_owned(), play(scenario))
    }));
}
