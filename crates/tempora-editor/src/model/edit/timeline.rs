//! Adds, moves, stretches and groups the steps of a timeline.
//!
//! A file may place a step after the one before it. Whatever is done to one step, the rest stay
//! where they were, and get an `at` if they need one. Only a label or a wait takes others along.

use std::collections::BTreeSet;

use tempora::assets::document::{Document, PlaybackDoc, Step, TimelineDoc};
use tempora::{Anchor, At, Name, Plays, Time, ms};

use super::scene::name_of;
use super::{EditError, Result, checked_name, nth, rename_key};
use crate::model::history::Undo;
use crate::model::references::values;
use crate::model::steps::{self, Keep, Level};
use crate::model::{NameScope, default_with, paths, tweens};

/// A change to the steps of a timeline or of one of its groups. Times are the whole timeline's.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum StepEdit {
    /// Adds steps whose positions count from `at`. With an `entity`, they are aimed at it.
    Add { steps: Vec<Step>, at: Time, entity: Option<usize> },
    /// Removes these steps.
    Remove(BTreeSet<usize>),
    /// Makes `steps` later, or earlier as far as the first of them can go.
    Move { steps: BTreeSet<usize>, by: Time },
    /// Makes a tween, a wait or a group last from `start` to `end`.
    Stretch { step: usize, start: Time, end: Time },
    /// Moves a keyframe, as far as its neighbours.
    MoveKey { step: usize, key: usize, to: Time },
    /// Replaces a step.
    Set { step: usize, to: Step },
    /// Puts these steps, but for labels, in a group.
    Group(BTreeSet<usize>),
    /// Puts a group's steps in its place.
    Ungroup(usize),
}

/// A step, and the position that it is to have if that is not left to its `at`.
type Placed = (Step, Option<Time>);

impl StepEdit {
    pub(super) fn describe(&self) -> (&'static str, Undo) {
        match self {
            Self::Add { .. } => ("add steps", Undo::Alone),
            Self::Remove(_) => ("remove steps", Undo::Alone),
            Self::Move { .. } => ("move steps", Undo::WithGesture),
            Self::Stretch { .. } => ("stretch step", Undo::WithGesture),
            Self::MoveKey { .. } => ("move keyframe", Undo::WithGesture),
            Self::Set { .. } => ("change step", Undo::WithGesture),
            Self::Group(_) => ("group steps", Undo::Alone),
            Self::Ungroup(_) => ("ungroup steps", Undo::Alone),
        }
    }

    pub(super) fn apply(
        self,
        document: &mut Document,
        name: &str,
        path: &[usize],
        scope: &NameScope,
    ) -> Result {
        let target = match self {
            Self::Add { entity: Some(entity), .. } => Some(name_of(document, entity, scope)?),
            _ => None,
        };
        let timeline = named(document, name)?;
        let missing = || EditError::Missing("such group".into());
        let (level, group) = Level::at(scope, timeline, path).ok_or_else(missing)?;
        let (old, spans) = (&group.steps, level.spans(&group.steps));
        let span =
            |step: usize| spans.get(step).ok_or_else(|| EditError::Missing(format!("step {step}")));
        let leads = self.leads(old);
        let held = spans.iter().map(|span| Some(span.position).filter(|_| !leads));
        let mut placed: Vec<Placed> = old.iter().cloned().zip(held).collect();
        match self {
            Self::Add { steps, at, .. } => add_steps(&mut placed, steps, at, target, &level),
            Self::Remove(gone) => _ = take(&mut placed, &gone),
            Self::Move { steps, by } => {
                let moved = steps.iter().map(|&step| Ok((step, span(step)?.position)));
                let moved = moved.collect::<Result<Vec<_>>>()?;
                let by =
                    moved.iter().fold(by, |by, &(_, position)| by.max(level.origin - position));
                moved.into_iter().for_each(|(step, position)| placed[step].1 = Some(position + by));
            }
            Self::Stretch { step, .. } if !old.get(step).is_none_or(steps::can_stretch) => {
                return Err(EditError::Refused("another timeline gives it its length".into()));
            }
            Self::Stretch { step, start, end } => {
                let old = span(step)?;
                let delay = old.start - old.position;
                let start = start.max(level.origin + delay);
                placed[step].1 = Some(start - delay);
                let ratio = Ratio { new: (end - start).max(ms(1)), old: old.end - old.start };
                stretch(&mut placed[step].0, ratio, level.duration);
            }
            Self::MoveKey { step, key, to } => {
                let start = span(step)?.start;
                move_key(&mut placed[step], key, to - start, &level, span(step)?.position)?;
            }
            Self::Set { step, to } => {
                if let (Step::Label(old), Step::Label(new)) =
                    (&nth(&mut placed, step, "step")?.0.clone(), &to)
                {
                    if old.name != new.name && has_label(timeline, &new.name) {
                        return Err(EditError::NameTaken("label", new.name.clone()));
                    }
                    rename_label(&mut placed[step + 1..], &old.name, &new.name)?;
                }
                placed[step] = (to, None);
            }
            Self::Group(chosen) => gather(&mut placed, chosen),
            Self::Ungroup(step) => {
                let path = [path, &[step]].concat();
                let (inner, group) = Level::at(scope, timeline, &path).ok_or_else(missing)?;
                if group.plays.0 != Plays::ONCE {
                    return Err(EditError::Refused(
                        "a group that repeats cannot be taken apart".into(),
                    ));
                }
                let copies = inner.copies(&group.steps, &(0..group.steps.len()).collect());
                let positions = inner.spans(&group.steps).into_iter().map(|it| Some(it.position));
                placed.splice(step..=step, copies.into_iter().zip(positions));
            }
        }
        let (mut steps, wanted): (Vec<_>, Vec<_>) = placed.into_iter().unzip();
        level.settle(&mut steps, &wanted);
        let original = timeline.clone();
        group_at(timeline, path)?.steps = steps;
        // A group that has grown or shrunk must not push the steps around it, which are out of sight.
        for outer in (0..path.len()).rev().map(|depth| &path[..depth]) {
            let (level, group) = Level::at(scope, &original, outer).ok_or_else(missing)?;
            let spans = level.spans(&group.steps);
            let wanted = Vec::from_iter(spans.iter().map(|span| Some(span.position)));
            level.settle(&mut group_at(timeline, outer)?.steps, &wanted);
        }
        Ok(())
    }

    /// Whether it changes only labels and waits, which are there for other steps to follow.
    fn leads(&self, steps: &[Step]) -> bool {
        let leads = |&step: &usize| matches!(steps.get(step), Some(Step::Label(_) | Step::Wait(_)));
        match self {
            Self::Move { steps, .. } => steps.iter().all(leads),
            Self::Stretch { step, .. } | Self::Set { step, .. } => leads(step),
            _ => false,
        }
    }
}

pub(super) fn named<'a>(document: &'a mut Document, name: &str) -> Result<&'a mut TimelineDoc> {
    document.timelines.get_mut(name).ok_or_else(|| EditError::Missing(format!("timeline {name:?}")))
}

/// Adds an empty timeline that starts with the scene.
pub(super) fn add(document: &mut Document, scope: &NameScope) {
    let name = paths::unused("timeline", |name| scope.is_taken(document, |it| &it.timelines, name));
    document.timelines.insert(&name, TimelineDoc::default());
    document.play.push(default_with(|it: &mut PlaybackDoc| it.timeline = name));
}

/// Renames a timeline, or with no `new` name removes it, along with all that plays it.
pub(super) fn replace(
    document: &mut Document,
    old: &Name,
    new: Option<&Name>,
    scope: &NameScope,
) -> Result {
    match new {
        Some(new) => {
            let is_taken = new != old && scope.is_taken(document, |it| &it.timelines, new);
            rename_key(&mut document.timelines, old, checked_name(new, is_taken, "timeline")?);
        }
        None => _ = document.timelines.remove(old),
    }
    let follow = |name: &mut Name| super::follow(name, old, new);
    for list in document.entities.iter_mut().map(|it| &mut it.play).chain([&mut document.play]) {
        list.retain_mut(|playback| follow(&mut playback.timeline));
    }
    prune(document, scope, &mut |step, _| match step {
        Step::Timeline(named) => follow(&mut named.name),
        _ => true,
    });
    Ok(())
}

/// Drops the steps that `keep` refuses, as [`steps::retain`] does, and holds the rest in place.
pub(super) fn prune(document: &mut Document, scope: &NameScope, keep: &mut Keep<'_>) {
    fn within(
        group: &mut TimelineDoc,
        (original, path): (&TimelineDoc, &[usize]),
        scope: &NameScope,
        keep: &mut Keep<'_>,
    ) {
        let Some((level, old)) = Level::at(scope, original, path) else { return };
        let (mut spans, mut wanted) = (level.spans(&old.steps).into_iter().enumerate(), Vec::new());
        group.steps.retain_mut(|step| {
            let Some((index, span)) = spans.next() else { return true };
            if let Some(inner) = steps::group_mut(step) {
                within(inner, (original, &[path, &[index]].concat()), scope, keep);
            }
            let target = steps::target(step).or(level.target.as_ref()).cloned();
            let stays = keep(step, target.as_ref());
            wanted.extend(stays.then_some(Some(span.position)));
            stays
        });
        if steps::count(group) < steps::count(old) {
            level.settle(&mut group.steps, &wanted);
        }
    }
    for (_, timeline) in &mut document.timelines.0 {
        let original = timeline.clone();
        within(timeline, (&original, &[]), scope, keep);
    }
}

fn group_at<'a>(timeline: &'a mut TimelineDoc, path: &[usize]) -> Result<&'a mut TimelineDoc> {
    path.iter().try_fold(timeline, |outer, &index| {
        let group = outer.steps.get_mut(index).and_then(steps::group_mut);
        group.ok_or_else(|| EditError::Missing(format!("group {index}")))
    })
}

fn add_steps(
    placed: &mut Vec<Placed>,
    new: Vec<Step>,
    at: Time,
    target: Option<Name>,
    level: &Level<'_>,
) {
    for mut step in new {
        let offset = steps::position(&step).and_then(|it| it.parse().ok()).unwrap_or(Time::ZERO);
        if let Step::Label(label) = &mut step {
            let is_taken = |name: &str| {
                placed.iter().any(|(it, _)| matches!(it, Step::Label(it) if it.name == name))
            };
            label.name = paths::unused(&label.name, is_taken);
        }
        // A named timeline takes its target from the group around it.
        if matches!(step, Step::Timeline(_)) && target.is_some() && target != level.target {
            step = Step::Sequence(default_with(|it: &mut TimelineDoc| it.steps.push(step)));
        }
        if let Some(own) = steps::target_mut(&mut step) {
            *own = target.clone().or(own.take()).filter(|it| Some(it) != level.target.as_ref());
        }
        let position = at.max(level.origin) + offset;
        steps::set_position(&mut step, position - level.origin);
        placed.push((step, Some(position)));
    }
}

fn take(placed: &mut Vec<Placed>, chosen: &BTreeSet<usize>) -> Vec<Placed> {
    let mut is_chosen = (0..).map(|index| chosen.contains(&index));
    placed.extract_if(.., |_| is_chosen.next() == Some(true)).collect()
}

fn gather(placed: &mut Vec<Placed>, mut chosen: BTreeSet<usize>) {
    // The steps outside could no longer count from a label.
    chosen.retain(|&index| placed.get(index).is_some_and(|(it, _)| !matches!(it, Step::Label(_))));
    let members = take(placed, &chosen);
    let Some((&index, start)) = chosen.first().zip(members.iter().filter_map(|it| it.1).min())
    else {
        return;
    };
    let mut group = TimelineDoc::default();
    for (mut step, position) in members {
        steps::set_position(&mut step, position.unwrap_or(start) - start);
        group.steps.push(step);
    }
    // The group is shown with the entity that all its steps act on.
    let shared = steps::target(&group.steps[0]).cloned();
    if group.steps.iter().all(|step| steps::target(step) == shared.as_ref()) {
        group.steps.iter_mut().filter_map(steps::target_mut).for_each(|target| *target = None);
        group.target = shared;
    }
    placed.insert(index, (Step::Sequence(group), Some(start)));
}

fn has_label(timeline: &TimelineDoc, name: &Name) -> bool {
    let mut found = false;
    steps::each(timeline, None, &mut |step, _| {
        found |= matches!(step, Step::Label(label) if label.name == *name);
    });
    found
}

fn rename_label(later: &mut [Placed], old: &Name, new: &Name) -> Result {
    if old == new {
        return Ok(());
    }
    if new.parse() != Ok(At::label(new)) {
        return Err(EditError::Refused(
            "a label begins with a letter, and has no +, =, < or >".into(),
        ));
    }
    fn follow(step: &mut Step, old: &Anchor, new: &Name) {
        let at = steps::position(step).and_then(|at| at.parse::<At>().ok());
        if let Some(at) = at.filter(|at| at.anchor == *old) {
            steps::set_position(step, At::label(new).after(at.offset));
        }
        if let Step::Together(group) = step {
            group.steps.iter_mut().for_each(|step| follow(step, old, new));
        }
    }
    later.iter_mut().for_each(|(step, _)| follow(step, &Anchor::Label(old.clone()), new));
    Ok(())
}

/// `to` counts from the tween's start, which is at `position` but for its delay.
fn move_key(
    (step, wanted): &mut Placed,
    key: usize,
    to: Time,
    level: &Level<'_>,
    position: Time,
) -> Result {
    let Step::Tween(tween) = step else { return Err(EditError::Missing("such tween".into())) };
    let keys = &mut tween.keyframes;
    nth(keys, key, "keyframe")?;
    let now: Time = keys[..=key].iter().map(|it| it.duration).sum();
    let room = keys.get(key + 1).map_or(Time::LIMIT, |next| next.duration);
    let change = (to - now).min(room);
    // A first key that is jumped to is the tween's start.
    let change = if key == 0 && now == Time::ZERO {
        let change = change.max(level.origin - position);
        *wanted = Some(position + change);
        change
    } else {
        let change = change.max(-keys[key].duration);
        keys[key].duration += change;
        change
    };
    if let Some(next) = keys.get_mut(key + 1) {
        next.duration -= change;
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Ratio {
    new: Time,
    old: Time,
}

impl Ratio {
    /// What is not the whole is rounded to a millisecond, so that it reads well in the file.
    fn scale(self, time: &mut Time) {
        *time = match *time == self.old {
            true => self.new,
            false => {
                ms((time.as_ms() * self.new.as_ms() / self.old.max(ms(1)).as_ms()).round() as i64)
            }
        };
    }
}

/// Scales every time within a step. `default` is the duration of tweens that give none.
fn stretch(step: &mut Step, ratio: Ratio, default: Option<Time>) {
    match step {
        Step::Wait(wait) => ratio.scale(&mut wait.duration),
        Step::Tween(tween) => {
            if tweens::has_duration(tween) && tween.duration.is_none() {
                tween.duration = default.map(Into::into);
            }
            if let Some(spring) = &mut tween.spring {
                let slower = ratio.new.as_secs() / ratio.old.max(ms(1)).as_secs();
                spring.stiffness = spring.stiffness.map(|it| it / (slower * slower));
                spring.damping = spring.damping.map(|it| it / slower);
            }
            let durations =
                tween.duration.iter_mut().chain([&mut tween.repeat_delay]).flat_map(values);
            let keys = tween.keyframes.iter_mut().map(|key| &mut key.duration);
            let spring = tween.spring.iter_mut().flat_map(|it| &mut it.duration);
            let stagger = tween.stagger.iter_mut().map(|it| &mut it.each);
            durations.chain(keys).chain(spring).chain(stagger).for_each(|time| ratio.scale(time));
        }
        Step::Sequence(group) | Step::Together(group) => {
            ratio.scale(&mut group.repeat_delay);
            for step in &mut group.steps {
                if let Some(mut at) = steps::position(step).and_then(|at| at.parse::<At>().ok()) {
                    ratio.scale(&mut at.offset);
                    steps::set_position(step, at);
                }
                if let Step::Tween(tween) = step {
                    values(&mut tween.delay).into_iter().for_each(|time| ratio.scale(time));
                }
                stretch(step, ratio, group.default_duration.or(default));
            }
        }
        _ => {}
    }
}
