//! Makes a timeline give an entity a transform at one moment.

use std::collections::BTreeSet;

use tempora::assets::document::{Document, Step, TimelineDoc, TweenDoc, Value};
use tempora::{Name, Plays, Time, Transform};

use super::placement::refuse_if_in_socket;
use super::scene::{entity, name_of};
use super::{EditError, Result, StepEdit, timeline};
use crate::model::steps::{self, Level, Span};
use crate::model::tweens::{self, Motion, key, number, scale_value};
use crate::model::{NameScope, default_with};

/// A moment of a timeline, at which an entity is to be somewhere else than it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// The timeline's name.
    pub timeline: Name,
    /// The entity's index.
    pub entity: usize,
    /// The moment.
    pub time: Time,
    /// What the entity shows then, in its parent's space.
    pub from: Transform,
    /// What it is to show. Only the fields that differ are keyed.
    pub to: Transform,
}

impl Key {
    pub(super) fn apply(self, document: &mut Document, scope: &NameScope) -> Result {
        let target = name_of(document, self.entity, scope)?;
        let (from, to) = (self.from, self.to);
        if from.position != to.position {
            refuse_if_in_socket(entity(document, self.entity)?)?;
        }
        let mut changes = Vec::new();
        for (whole, axes, from, to, value) in [
            ("position", ["x", "y"], from.position, to.position, to.position.into()),
            ("scale", ["scale_x", "scale_y"], from.scale, to.scale, scale_value(to.scale)),
        ] {
            // A key of the whole would fight with the tweens that there are of one axis.
            let mut has =
                |field| self.track(document, &target, field, scope).is_ok_and(|it| !it.is_empty());
            if !has(whole) && axes.into_iter().any(has) {
                let changed = (0..2).filter(|&axis| from[axis] != to[axis]);
                changes.extend(changed.map(|axis| (axes[axis], number(to[axis]))));
            } else if from != to {
                changes.push((whole, value));
            }
        }
        if from.rotation != to.rotation {
            changes.push(("rotation", number(to.rotation.to_degrees())));
        }
        for (field, value) in changes {
            self.refuse_if_hidden(document, &target, field, scope)?;
            let edit = self.edit(document, &target, field, value, scope)?;
            edit.apply(document, &self.timeline, &[], scope)?;
        }
        Ok(())
    }

    /// A key would not be seen while a group has the field, or a timeline that the scene starts later.
    fn refuse_if_hidden(
        &self,
        document: &mut Document,
        target: &Name,
        field: &str,
        scope: &NameScope,
    ) -> Result {
        let own = &*timeline::named(document, &self.timeline)?;
        let nests = self.running(own, scope).filter(|step| !matches!(step, Step::Tween(_)));
        if has_field(nests, own.target.as_ref(), (target, field), scope) {
            return Err(EditError::Refused(format!(
                "a group changes {field} at this moment. Open it to change that"
            )));
        }
        // A scene starts its own playbacks, and then those of each entity.
        let of_entities = document
            .entities
            .iter()
            .flat_map(|entity| entity.play.iter().map(|playback| (playback, entity.name.as_ref())));
        let started = document.play.iter().map(|playback| (playback, None)).chain(of_entities);
        for (playback, player) in started.skip_while(|(it, _)| it.timeline != self.timeline) {
            let name = &playback.timeline;
            if let Some((_, other)) = scope.find(|it| &it.timelines, name)
                && *name != self.timeline
                && !playback.paused
                && has_field(
                    self.running(other, scope),
                    other.target.as_ref().or(player),
                    (target, field),
                    scope,
                )
            {
                return Err(EditError::Refused(format!(
                    "the timeline {name:?} changes {field} at this moment. Change it there"
                )));
            }
        }
        Ok(())
    }

    /// The outermost steps that are under way at its moment. In a later play, that may be any.
    fn running<'d>(
        &self,
        doc: &'d TimelineDoc,
        scope: &NameScope,
    ) -> impl Iterator<Item = &'d Step> {
        let spans = Level::at(scope, doc, &[]).map(|(level, _)| level.spans(&doc.steps));
        let spans = spans.unwrap_or_default();
        let is_again = doc.plays.0 != Plays::ONCE && spans.iter().all(|span| span.end < self.time);
        let is_running =
            move |span: &Span| is_again || span.start < self.time && self.time <= span.end;
        doc.steps.iter().zip(spans).filter(move |(_, span)| is_running(span)).map(|it| it.0)
    }

    /// The outermost tweens of a field, with their indices.
    fn track(
        &self,
        document: &mut Document,
        target: &Name,
        field: &str,
        scope: &NameScope,
    ) -> Result<Vec<(usize, TweenDoc, Span)>> {
        let doc = timeline::named(document, &self.timeline)?;
        let Some((level, _)) = Level::at(scope, doc, &[]) else { return Ok(Vec::new()) };
        let steps = doc.steps.iter().zip(level.spans(&doc.steps)).enumerate();
        let tweens = steps.filter_map(|(index, (step, span))| {
            let Step::Tween(tween) = step else { return None };
            let is_aimed = tween.target.as_ref().or(level.target.as_ref()) == Some(target);
            (is_aimed && tween.field == field && !is_offset(tween))
                .then(|| (index, (**tween).clone(), span))
        });
        Ok(tweens.collect())
    }

    fn edit(
        &self,
        document: &mut Document,
        target: &Name,
        field: &str,
        value: Value,
        scope: &NameScope,
    ) -> Result<StepEdit> {
        let (time, track) = (self.time, self.track(document, target, field, scope)?);
        let default_ease = timeline::named(document, &self.timeline)?.default_ease.clone();
        let covers = |span: &Span| (span.start..=span.end).contains(&time);
        let before =
            track.iter().filter(|(.., span)| span.end <= time).max_by_key(|(.., span)| span.end);
        let is_within = |span: &Span| span.start < time && time < span.end;
        // Of tweens that overlap, the one that started last is seen.
        let holds = track
            .iter()
            .filter(|(_, tween, span)| is_within(span) || covers(span) && takes_keys(tween))
            .max_by_key(|(.., span)| (span.start < time, span.start));
        let grows = before.filter(|(_, tween, _)| takes_keys(tween) && !tween.keyframes.is_empty());
        let refusal = || {
            Err(EditError::Refused(format!(
                "the tween of {field} that runs at this moment cannot take a keyframe. Select it to change it"
            )))
        };
        if holds.is_some_and(|(_, tween, _)| !takes_keys(tween)) {
            return refusal();
        }
        let Some((step, mut tween, span)) = holds.or(grows).cloned() else {
            let at = before.map_or(Time::ZERO, |(.., span)| span.end);
            let tween = default_with(|it: &mut TweenDoc| {
                it.field = field.into();
                it.keyframes = vec![key(value.into(), time - at)];
                it.ease = default_ease.map(|_| Name::from("linear").into());
            });
            let steps = vec![Step::Tween(Box::new(tween))];
            return Ok(StepEdit::Add { steps, at, entity: Some(self.entity) });
        };
        if time == span.end && tween.to.is_some() {
            tween.to = Some(value.into());
        } else if time == span.start && tween.from.is_some() {
            tween.from = Some(value.into());
        } else if tween.hold_start {
            // Keyframes have no start to hold.
            return refusal();
        } else {
            if tween.keyframes.is_empty() {
                into_keyframes(&mut tween, span.end - span.start, default_ease);
            }
            insert(&mut tween, time - span.start, value);
        }
        Ok(StepEdit::Set { step, to: Step::Tween(Box::new(tween)) })
    }
}

/// Whether some steps, or any within them, give a field of `target` its value. Those that name no
/// target are for `outer`.
fn has_field<'d>(
    steps: impl Iterator<Item = &'d Step>,
    outer: Option<&'d Name>,
    (target, field): (&Name, &str),
    scope: &'d NameScope,
) -> bool {
    let mut unvisited: Vec<_> = steps.map(|step| (step, outer)).collect();
    let mut seen = BTreeSet::new();
    while let Some((step, outer)) = unvisited.pop() {
        let aim = steps::target(step).or(outer);
        let inner = match step {
            Step::Tween(it) if aim == Some(target) && !is_offset(it) && meet(&it.field, field) => {
                return true;
            }
            Step::Timeline(named) if seen.insert((&named.name, aim)) => {
                scope.find(|it| &it.timelines, &named.name).map(|(_, it)| it)
            }
            _ => steps::group(step),
        };
        if let Some(inner) = inner {
            unvisited.extend(inner.steps.iter().map(|step| (step, inner.target.as_ref().or(aim))));
        }
    }
    false
}

/// Whether a tween lies on top of whatever else has its field.
fn is_offset(tween: &TweenDoc) -> bool {
    tween.additive || matches!(Motion::of(tween), Motion::Shake | Motion::Punch)
}

/// Whether two fields have an axis in common.
fn meet(a: &str, b: &str) -> bool {
    let holds = |whole, part| {
        matches!((whole, part), ("position", "x" | "y") | ("scale", "scale_x" | "scale_y"))
    };
    a == b || holds(a, b) || holds(b, a)
}

/// Whether each moment of a tween is one moment of a list of keyframes.
fn takes_keys(tween: &TweenDoc) -> bool {
    let is_plain =
        tween.plays.0 == Plays::ONCE && tween.speed == 1.0.into() && tween.stagger.is_none();
    is_plain
        && match Motion::of(tween) {
            Motion::To | Motion::FromTo => true,
            Motion::Keyframes => tween.ease.as_ref().is_none_or(|ease| *ease == "linear".into()),
            _ => false,
        }
}

/// Turns a tween that has a `to` into keyframes. Its ease goes to the last of them.
fn into_keyframes(tween: &mut TweenDoc, length: Time, default_ease: Option<Name>) {
    let start = tween.from.take().map(|from| key(from, Time::ZERO));
    let mut end = key(tween.to.take().unwrap_or_default(), length);
    end.ease = tween.ease.take().and_then(|ease| ease.one().cloned()).or(default_ease.clone());
    tweens::clear_motion(tween);
    tween.ease = default_ease.map(|_| Name::from("linear").into());
    tween.keyframes = start.into_iter().chain([end]).collect();
}

/// Gives keyframes a value at a time from their start, and leaves the others at their times.
fn insert(tween: &mut TweenDoc, time: Time, value: Value) {
    let mut new = key(value.into(), time);
    let keys = &mut tween.keyframes;
    let mut next = 0;
    while keys.get(next).is_some_and(|key| key.duration <= new.duration) {
        new.duration -= keys[next].duration;
        next += 1;
    }
    if new.duration == Time::ZERO && next > 0 {
        keys[next - 1].to = new.to;
        return;
    }
    if let Some(after) = keys.get_mut(next) {
        after.duration -= new.duration;
        new.ease.clone_from(&after.ease);
    }
    keys.insert(next, new);
}
