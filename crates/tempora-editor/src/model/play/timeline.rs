//! Lays a timeline's steps out in time, and scrubs it.

use tempora::assets::document::{Step, TimelineDoc};
use tempora::{Name, Time, TimelineId, TweenError};

use super::PlayingScene;
use super::scene::LONGEST_CATCH_UP;

/// One play of a timeline, as it is now.
#[derive(Clone, Debug, PartialEq)]
pub struct TimelineView {
    /// The length of one play.
    pub length: Time,
    /// One for each of its own steps.
    pub steps: Vec<TimelineStep>,
    /// How far it is into the play, if the scene or a scrub has started it.
    pub playhead: Option<Time>,
}

/// One step of a timeline.
#[derive(Clone, Debug, PartialEq)]
pub struct TimelineStep {
    /// The entity that it names, or that its timeline does.
    pub target: Option<Name>,
    /// What it does, in a few words.
    pub label: String,
    /// What sort of step it is.
    pub kind: StepKind,
    /// When it starts.
    pub start: Time,
    /// When it ends, or the play does.
    pub end: Time,
}

/// What sort of step a [`TimelineStep`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// It changes a field.
    Tween,
    /// It has steps of its own.
    Group,
    /// It plays a clip, steers a machine, bursts particles or raises an event.
    Cue,
    /// It waits, or names a time.
    Mark,
}

impl PlayingScene {
    /// The timeline called `name`.
    pub fn timeline(&mut self, name: &str) -> Option<TimelineView> {
        let control = self
            .playback(name)
            .map(|id| self.player.animations.timeline(&mut self.player.world, id));
        let time = control.and_then(Result::ok).map(|control| control.time());

        let scene = self.player.scene()?;
        let doc = scene.loaded().files().iter().find_map(|it| it.document().timelines.get(name))?;
        let timeline = scene.timeline(name).ok()?;
        let spans = timeline.child_spans();
        // A step that repeats for ever has no end to show.
        let known =
            spans.iter().flat_map(|&(start, end)| [start, end]).filter(|&it| it < Time::LIMIT);
        let is_endless = timeline.duration() >= Time::LIMIT;
        let length = match is_endless {
            true => known.max().unwrap_or_default() + Time::frames(2, 1),
            false => timeline.duration(),
        };
        let steps = doc.steps.iter().zip(spans).map(|(step, &(start, end))| {
            let (kind, label) = describe(step);
            let target =
                target(step).or(doc.target.as_ref().filter(|_| kind != StepKind::Mark)).cloned();
            TimelineStep { target, label, kind, start: start.min(length), end: end.min(length) }
        });
        let playhead = time.map(|time| timeline.time_in_play(time).min(length));
        Some(TimelineView { length, steps: steps.collect(), playhead })
    }

    /// Shows a timeline at a time in its first play, and starts it if the scene has not.
    ///
    /// If the scene simply plays it, the whole scene goes to that moment, with its clips and
    /// particles. Otherwise only its tweens show. Steps with no target act on the first entity
    /// that plays it, or else on `entity`.
    ///
    /// # Errors
    /// If it needs a target and has none that suits it.
    pub fn scrub(&mut self, name: &str, entity: Option<usize>, to: Time) -> Result<(), TweenError> {
        if let Some(moment) = self.moment_of(name, to) {
            if moment < self.time() || self.scrubbed.is_some() {
                self.restart();
            }
            self.step(moment - self.time());
            return Ok(());
        }
        let Some(scene) = self.player.scene() else { return Ok(()) };
        let Ok(timeline) = scene.timeline(name) else { return Ok(()) };
        let id = match self.playback(name) {
            Some(id) => id,
            None => {
                let mut entities = scene.loaded().root().document().entities.iter();
                let player = entities.position(|it| it.play.iter().any(|it| it.timeline == name));
                let copies = player.or(entity).map_or(&[][..], |index| self.copies(index));
                let playback = timeline.on(copies.iter().copied().take(timeline.slots())).kept();
                let id = self.player.animations.start_timeline(&mut self.player.world, playback)?;
                self.started_timelines.insert(name.into(), id);
                id
            }
        };
        self.scrubbed = Some((name.into(), entity));
        let mut timeline = self.player.animations.timeline(&mut self.player.world, id)?;
        timeline.play();
        timeline.seek(to)
    }

    /// When the scene first brings a timeline to `time`, if that is soon and keeps to its clock.
    fn moment_of(&self, name: &str, time: Time) -> Option<Time> {
        let document = self.player.scene()?.loaded().root().document();
        let playback = document.play.iter().find(|playback| playback.timeline == name)?;
        let is_plain = !playback.paused && playback.group.is_none() && playback.speed == 1.0.into();
        let moment = time - *playback.offset.one()?;
        (is_plain && (Time::ZERO..=LONGEST_CATCH_UP).contains(&moment)).then_some(moment)
    }

    fn playback(&self, name: &str) -> Option<TimelineId> {
        let own = self.player.scene()?.playing().find(|&(playing, _)| playing == name);
        own.map(|(_, id)| id).or(self.started_timelines.get(name).copied())
    }
}

fn target(step: &Step) -> Option<&Name> {
    match step {
        Step::Tween(tween) => tween.target.as_ref(),
        Step::Play(play) => play.target.as_ref(),
        Step::Burst(burst) => burst.target.as_ref(),
        Step::Set(set) => set.target.as_ref(),
        Step::Trigger(trigger) => trigger.target.as_ref(),
        Step::Enter(enter) => enter.target.as_ref(),
        Step::Sequence(group) | Step::Together(group) => group.target.as_ref(),
        _ => None,
    }
}

fn describe(step: &Step) -> (StepKind, String) {
    let inside = |group: &TimelineDoc, joint: &str| {
        group.steps.iter().take(8).map(|step| describe(step).1).collect::<Vec<_>>().join(joint)
    };
    match step {
        Step::Tween(it) => (StepKind::Tween, it.field.to_string()),
        Step::Play(it) => (StepKind::Cue, format!("play {}", it.clip)),
        Step::Burst(it) => (StepKind::Cue, format!("burst {}", it.emitter)),
        Step::Set(it) => (StepKind::Cue, format!("set {}", it.param)),
        Step::Trigger(it) => (StepKind::Cue, format!("trigger {}", it.param)),
        Step::Enter(it) => (StepKind::Cue, format!("enter {}", it.state)),
        Step::Call(it) => (StepKind::Cue, format!("call {}", it.name)),
        Step::Label(it) => (StepKind::Mark, it.name.to_string()),
        Step::Sequence(group) => (StepKind::Group, inside(group, ", ")),
        Step::Together(group) => (StepKind::Group, inside(group, " + ")),
        Step::Timeline(it) => (StepKind::Group, it.name.to_string()),
        _ => (StepKind::Mark, "wait".into()),
    }
}
