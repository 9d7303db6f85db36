//! Timelines against recorded runs.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use tempora::hecs::{Entity, World};
use tempora::{
    Animations, At, Child, Event, Field, PlayState, Plays, Time, Timeline, TimelineDef,
    TimelineEventKind, TimelineId, Tween, field, secs,
};

use crate::{Failure, expect_near, load, report};

type Properties = BTreeMap<String, f32>;
type Getter = fn(&Subject) -> f32;
type Targets = BTreeMap<String, Entity>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recording {
    #[serde(rename = "engines", default)]
    _engines: IgnoredAny,
    tolerance: f64,
    /// Parsed one by one, so that an unknown key fails its scenario by name.
    scenarios: Vec<Value>,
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
    targets: BTreeMap<String, Subject>,
    timeline: Description,
    layout: Layout,
    script: Vec<Line>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Subject {
    x: f32,
    y: f32,
    rotation: f32,
    alpha: f32,
}

impl Subject {
    fn property(name: &str) -> Result<(Field<f32>, Getter), Failure> {
        Ok(match name {
            "x" => (field!(Subject, x), |subject| subject.x),
            "y" => (field!(Subject, y), |subject| subject.y),
            "rotation" => (field!(Subject, rotation), |subject| subject.rotation),
            "alpha" => (field!(Subject, alpha), |subject| subject.alpha),
            _ => return Err(format!("unknown property {name}").into()),
        })
    }
}

/// A number, or the word `forever`.
#[derive(Deserialize)]
#[serde(untagged)]
enum Amount<T> {
    Finite(T),
    Endless(Forever),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Forever {
    Forever,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Position {
    Seconds(f64),
    Text(String),
}

impl Position {
    fn at(&self) -> Result<At, Failure> {
        Ok(match self {
            Self::Seconds(seconds) => secs(*seconds).into(),
            Self::Text(text) => text.parse()?,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    plays: Amount<u32>,
    yoyo: bool,
    repeat_delay: f64,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    at: Option<Position>,
    tween: Option<TweenStep>,
    wait: Option<f64>,
    label: Option<String>,
    call: Option<String>,
    parallel: Option<Vec<Step>>,
    timeline: Option<Description>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TweenStep {
    targets: Vec<String>,
    to: Properties,
    #[serde(default)]
    from: Properties,
    duration: f64,
    ease: String,
    #[serde(default)]
    stagger: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Layout {
    duration: f64,
    total_duration: Amount<f64>,
    labels: BTreeMap<String, f64>,
}

#[derive(Deserialize)]
struct Line {
    /// Takes every key but `expect`, and refuses those that it does not know.
    #[serde(flatten)]
    op: Op,
    expect: Expect,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Op {
    Advance { dt: f64 },
    Seek { to: Value, fire_calls: bool },
    TimeScale { value: f64 },
    Pause {},
    Resume {},
    Play {},
    Reverse {},
    Restart {},
    Kill {},
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expect {
    time: f64,
    values: BTreeMap<String, Properties>,
    calls: Vec<String>,
    complete: bool,
}

impl Description {
    fn def(&self, targets: &Targets) -> Result<TimelineDef, Failure> {
        let plays = match self.plays {
            Amount::Finite(count) => Plays::Times(count),
            Amount::Endless(_) => Plays::Forever,
        };
        let def = TimelineDef::new().plays(plays).repeat_delay(secs(self.repeat_delay));
        add_steps(if self.yoyo { def.yoyo() } else { def }, &self.steps, targets)
    }
}

fn add_steps(def: TimelineDef, steps: &[Step], targets: &Targets) -> Result<TimelineDef, Failure> {
    steps.iter().try_fold(def, |def, step| {
        let group = |steps| add_steps(TimelineDef::parallel(), steps, targets).map(Child::from);
        let kinds = [
            step.tween.as_ref().map(|tween| tween.child(targets)),
            step.wait.map(|seconds| Ok(Child::wait(secs(seconds)))),
            step.label.as_deref().map(|name| Ok(Child::label(name))),
            step.call.as_deref().map(|name| Ok(Child::call(name))),
            step.parallel.as_deref().map(group),
            step.timeline.as_ref().map(|nested| nested.def(targets).map(Child::from)),
        ];
        let kinds: Vec<_> = kinds.into_iter().flatten().collect();
        let [child] =
            <[_; 1]>::try_from(kinds).map_err(|_| "a step must be of exactly one kind")?;
        Ok(def.at(step.at.as_ref().map_or(Ok(At::END), Position::at)?, child?))
    })
}

impl TweenStep {
    fn child(&self, targets: &Targets) -> Result<Child, Failure> {
        if let Some(name) = self.from.keys().find(|&name| !self.to.contains_key(name)) {
            return Err(format!("{name} has a start and no end").into());
        }
        let entities =
            self.targets.iter().map(|name| targets.get(name).copied().ok_or("unknown target"));
        let entities: Vec<_> = entities.collect::<Result<_, _>>()?;
        let duration = secs(self.duration);
        let mut tween: Option<Tween<Vec<Entity>>> = None;
        for (name, &to) in &self.to {
            let (field, _) = Subject::property(name)?;
            tween = Some(match (tween, self.from.get(name)) {
                (None, None) => Tween::to(entities.clone(), field, to, duration),
                (None, Some(&from)) => Tween::from_to(entities.clone(), field, from, to, duration),
                (Some(tween), None) => tween.and_to(field, to),
                (Some(tween), Some(&from)) => tween.and_from_to(field, from, to),
            });
        }
        let tween = tween.ok_or("a tween has no properties")?;
        Ok(tween.ease(self.ease.parse()?).stagger(secs(self.stagger)).into())
    }
}

impl Layout {
    fn check(&self, timeline: &Timeline) -> Result<(), Failure> {
        let total = match self.total_duration {
            Amount::Finite(seconds) => Some(secs(seconds)),
            Amount::Endless(_) => None,
        };
        let labels = self.labels.iter().map(|(name, &seconds)| (name.as_str(), secs(seconds)));
        let expected = (secs(self.duration), total, labels.collect::<Vec<_>>());
        let labels = timeline.labels().map(|(name, time)| (name.as_str(), time));
        let found = (timeline.duration(), timeline.total_duration(), labels.collect());
        if found == expected {
            Ok(())
        } else {
            Err(format!("layout {found:?}, expected {expected:?}").into())
        }
    }
}

struct Run {
    world: World,
    anim: Animations,
    targets: Targets,
    id: TimelineId,
    /// Calls that the recording has seen and we have not, since ours arrive with the next step.
    owed_calls: Vec<String>,
}

impl Run {
    /// Performs `op`, and returns the calls that arrived if it was a step.
    fn perform(&mut self, op: &Op) -> Result<Option<Vec<String>>, Failure> {
        let mut control = self.anim.timeline(&mut self.world, self.id)?;
        match op {
            Op::Advance { dt } => return self.step(secs(*dt)).map(Some),
            Op::Seek { to, fire_calls: false } => control.seek(Position::deserialize(to)?.at()?)?,
            Op::Seek { to, fire_calls: true } => {
                control.seek_firing(Position::deserialize(to)?.at()?)?;
            }
            Op::TimeScale { value } => control.set_speed(*value)?,
            Op::Pause {} => control.pause(),
            Op::Resume {} => control.resume(),
            // The recorded `play` only sets the direction, where ours replays a completed timeline.
            Op::Play {} if control.state() == PlayState::Complete => {
                control.seek(control.time())?;
                control.play();
            }
            Op::Play {} => control.play(),
            Op::Reverse {} => control.reverse(),
            Op::Restart {} => control.restart(),
            Op::Kill {} => control.stop(),
        };
        Ok(None)
    }

    fn step(&mut self, dt: Time) -> Result<Vec<String>, Failure> {
        self.anim.step(&mut self.world, dt)?;
        let calls = self.anim.events().filter_map(|event| match event {
            Event::Timeline(event) => match &event.kind {
                TimelineEventKind::Call(name) => Some(name.to_string()),
                _ => None,
            },
            _ => None,
        });
        Ok(calls.collect())
    }

    fn settle_calls(&mut self, arrived: &[String]) -> Result<(), Failure> {
        let owed = std::mem::take(&mut self.owed_calls);
        if arrived == owed {
            Ok(())
        } else {
            Err(format!("calls {arrived:?}, expected {owed:?}").into())
        }
    }

    fn play_line(&mut self, Line { op, expect }: &Line, tolerance: f64) -> Result<(), Failure> {
        self.owed_calls.extend_from_slice(&expect.calls);
        if let Some(arrived) = self.perform(op)? {
            self.settle_calls(&arrived)?;
        }
        let control = self.anim.timeline(&mut self.world, self.id)?;
        expect_near("time", control.time().as_secs(), expect.time, 1e-6)?;
        if (control.state() == PlayState::Complete) != expect.complete {
            return Err(format!("the state is {:?}", control.state()).into());
        }
        for (target, properties) in &expect.values {
            let subject =
                *self.world.get::<&Subject>(*self.targets.get(target).ok_or("unknown target")?)?;
            for (name, &expected) in properties {
                let found = Subject::property(name)?.1(&subject);
                expect_near(&format!("{target}.{name}"), found.into(), expected.into(), tolerance)?;
            }
        }
        Ok(())
    }
}

fn play(scenario: Value, tolerance: f64) -> Result<(), Failure> {
    let Scenario { targets, timeline, layout, script, .. } = serde_json::from_value(scenario)?;
    let (mut world, mut anim) = (World::new(), Animations::new());
    let targets =
        targets.into_iter().map(|(name, subject)| (name, world.spawn((subject,)))).collect();
    let timeline = timeline.def(&targets)?.build()?;
    layout.check(&timeline)?;

    let id = anim.start_timeline(&mut world, timeline.playback().kept())?;
    let mut run = Run { world, anim, targets, id, owed_calls: Vec::new() };
    for (index, line) in script.iter().enumerate() {
        run.play_line(line, tolerance)
            .map_err(|cause| format!("op {} ({:?}): {cause}", index + 1, line.op))?;
    }
    run.anim.timeline(&mut run.world, id)?.pause();
    let arrived = run.step(Time::ZERO)?;
    run.settle_calls(&arrived)
}

#[test]
fn timelines_match_the_recording() {
    let Recording { tolerance, scenarios, .. } = load("timelines.json");
    report(
        scenarios
            .into_iter()
            .map(|scenario| (scenario["name"].to_string(), play(scenario, tolerance))),
    );
}
