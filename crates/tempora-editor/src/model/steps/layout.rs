//! Works out when each step of a timeline starts and ends, and writes positions that keep it there.
//!
//! The runtime tells this only for the outermost steps of a scene that plays. An edit needs it at
//! any depth, and for a version that has not been spawned. A test holds the two to each other.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use tempora::assets::document::{Step, TimelineDoc, TweenDoc};
use tempora::assets::limits;
use tempora::internal::stagger_of;
use tempora::{Anchor, At, Name, Plays, Time, secs};

use super::{group, group_mut, position, set_position, target_mut};
use crate::model::references::first;
use crate::model::{NameScope, tweens};

/// The most nested steps that are measured, since timelines can name each other many times over.
const MOST_STEPS: usize = 50_000;
/// A stagger over more copies is measured for this many.
const MOST_COPIES: usize = 10_000;

/// Where a step falls, in the time of the whole timeline. What varies has its first value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// Where its `at` puts it.
    pub position: Time,
    /// That, after a tween's delay.
    pub start: Time,
    /// When it has made all its plays.
    pub end: Time,
}

/// A timeline or one of its groups, with what that passes down to the steps in it.
#[derive(Clone, Debug)]
pub struct Level<'a> {
    scope: &'a NameScope,
    /// When it starts.
    pub(crate) origin: Time,
    pub(crate) target: Option<Name>,
    pub(crate) duration: Option<Time>,
    pub(crate) ease: Option<Name>,
    is_parallel: bool,
    labels: HashMap<Name, Time>,
    /// The end of the steps that have been placed.
    end: Time,
    previous: Span,
    depth: usize,
    steps_left: Rc<Cell<usize>>,
}

impl<'a> Level<'a> {
    /// The group that a `path` of indices leads to from the top of a timeline.
    pub fn at<'d>(
        scope: &'a NameScope,
        timeline: &'d TimelineDoc,
        path: &[usize],
    ) -> Option<(Self, &'d TimelineDoc)> {
        let top = Self {
            scope,
            origin: Time::ZERO,
            target: timeline.target.clone(),
            duration: timeline.default_duration,
            ease: timeline.default_ease.clone(),
            is_parallel: false,
            labels: HashMap::new(),
            end: Time::ZERO,
            previous: Span::default(),
            depth: 0,
            steps_left: Rc::new(Cell::new(MOST_STEPS)),
        };
        path.iter().try_fold((top, timeline), |(mut level, outer), &index| {
            let step = outer.steps.get(index)?;
            outer.steps[..index].iter().for_each(|step| _ = level.place(step));
            let inner = group(step)?;
            Some((level.inside(step, inner), inner))
        })
    }

    /// Where each of its steps falls.
    pub fn spans(&self, steps: &[Step]) -> Vec<Span> {
        let mut level = self.clone();
        steps.iter().map(|step| level.place(step)).collect()
    }

    /// Rewrites the `at` of each step that would not be where it is `wanted`. One that is wanted
    /// nowhere goes where its `at` says. One that counts from a label goes on doing so.
    pub(crate) fn settle(mut self, steps: &mut [Step], wanted: &[Option<Time>]) {
        for (step, wanted) in steps.iter_mut().zip(wanted) {
            let at = parsed(step);
            let anchor = self.anchor(&at.anchor);
            let natural = anchor.map(|anchor| anchor + at.offset);
            let wanted = wanted.or(natural).unwrap_or(self.end);
            if natural != Some(wanted) || wanted < Time::ZERO {
                let wanted = wanted.max(self.origin);
                let at = match (at.anchor, anchor) {
                    (Anchor::Label(name), Some(time)) => At::label(name).after(wanted - time),
                    _ => At::from(wanted - self.origin),
                };
                set_position(step, at);
            }
            self.place(step);
        }
    }

    /// Copies of the `chosen` steps that mean the same anywhere, timed from the first of them.
    pub fn copies(&self, steps: &[Step], chosen: &BTreeSet<usize>) -> Vec<Step> {
        let spans = self.spans(steps);
        let chosen = || chosen.iter().filter_map(|&index| steps.get(index).zip(spans.get(index)));
        let first = chosen().map(|(_, span)| span.position).min().unwrap_or_default();
        let copy = |(step, span): (&Step, &Span)| {
            let mut copy = self.spelt_out(step.clone());
            set_position(&mut copy, span.position - first);
            copy
        };
        chosen().map(copy).collect()
    }

    /// A step with all that it takes from this level written into it.
    fn spelt_out(&self, mut step: Step) -> Step {
        // A named timeline has no place for any of it, so it goes into a group.
        if let (Step::Timeline(named), Some(_)) = (&mut step, &self.target) {
            named.at = None;
            let mut group = TimelineDoc::default();
            group.steps.push(step);
            step = Step::Sequence(group);
        }
        if let Some(target @ None) = target_mut(&mut step) {
            target.clone_from(&self.target);
        }
        if let Step::Tween(tween) = &mut step {
            if tweens::has_duration(tween) && tween.duration.is_none() {
                tween.duration = self.duration.map(Into::into);
            }
            tween.ease = tween.ease.take().or(self.ease.clone().map(Into::into));
        } else if let Some(group) = group_mut(&mut step) {
            group.default_duration = group.default_duration.or(self.duration);
            group.default_ease = group.default_ease.take().or(self.ease.clone());
        }
        step
    }

    /// The level of the steps `inner`, which `step` holds or names, if that were placed next.
    fn inside(&self, step: &Step, inner: &TimelineDoc) -> Self {
        let origin = self.position_of(step);
        Self {
            scope: self.scope,
            origin,
            target: inner.target.clone().or_else(|| self.target.clone()),
            duration: inner.default_duration.or(self.duration),
            ease: inner.default_ease.clone().or_else(|| self.ease.clone()),
            is_parallel: matches!(step, Step::Together(_)),
            labels: if shares_labels(step) { self.labels.clone() } else { HashMap::new() },
            end: origin,
            previous: Span { position: origin, start: origin, end: origin },
            depth: self.depth + 1,
            steps_left: self.steps_left.clone(),
        }
    }

    /// `None` for a label that has not been set.
    fn anchor(&self, anchor: &Anchor) -> Option<Time> {
        Some(match anchor {
            Anchor::Label(name) => *self.labels.get(name)?,
            Anchor::PreviousStart => self.previous.start,
            Anchor::PreviousEnd => self.previous.end,
            Anchor::End if !self.is_parallel => self.end,
            _ => self.origin,
        })
    }

    fn position_of(&self, step: &Step) -> Time {
        let at = parsed(step);
        self.anchor(&at.anchor).unwrap_or(self.end) + at.offset
    }

    fn place(&mut self, step: &Step) -> Span {
        let position = self.position_of(step);
        let (delay, length) = match step {
            Step::Tween(tween) => self.measure_tween(tween),
            Step::Wait(wait) => (Time::ZERO, wait.duration),
            Step::Label(label) => {
                self.labels.insert(label.name.clone(), position);
                return Span { position, start: position, end: position };
            }
            _ => (Time::ZERO, self.measure_group(step).unwrap_or_default()),
        };
        let start = (position + delay).min(Time::LIMIT);
        self.previous = Span { position, start, end: (start + length).clamp(start, Time::LIMIT) };
        self.end = self.end.max(self.previous.end);
        self.previous
    }

    /// The length of a step that holds or names others.
    fn measure_group(&mut self, step: &Step) -> Option<Time> {
        let inner = match step {
            Step::Timeline(named) => self.scope.find(|it| &it.timelines, &named.name)?.1,
            _ => group(step)?,
        };
        let left = self.steps_left.get().checked_sub(inner.steps.len() + 1);
        self.steps_left.set(left.filter(|_| self.depth < limits::NESTING)?);
        let mut level = self.inside(step, inner);
        inner.steps.iter().for_each(|step| _ = level.place(step));
        if shares_labels(step) {
            self.labels = level.labels;
        }
        Some(repeated(level.end - level.origin, inner.repeat_delay, inner.plays.0))
    }

    /// A tween's delay, and its length over all its plays and copies.
    fn measure_tween(&self, tween: &TweenDoc) -> (Time, Time) {
        let speed = first(&tween.speed).copied().filter(|&speed| speed > 0.0).unwrap_or(1.0);
        let real = |time: Option<&Time>| match time {
            Some(time) if speed != 1.0 => secs(time.as_secs() / speed),
            time => time.copied().unwrap_or_default(),
        };
        let play = real(Some(&tweens::length(tween, self.duration)));
        let stagger = tween.stagger.as_ref().and_then(|doc| {
            let copies = self.scope.copies_of(tween.target.as_ref().or(self.target.as_ref())?);
            stagger_of(doc).delays(copies.min(MOST_COPIES)).ok()?.into_iter().max()
        });
        let length = repeated(play, real(first(&tween.repeat_delay)), tween.plays.0);
        (real(first(&tween.delay)), length + stagger.unwrap_or_default())
    }
}

fn parsed(step: &Step) -> At {
    position(step).and_then(|at| at.parse().ok()).unwrap_or_default()
}

/// Steps that start together and play once are laid out in their parent's time.
fn shares_labels(step: &Step) -> bool {
    matches!(step, Step::Together(group) if group.plays.0 == Plays::ONCE)
}

/// A step cannot be endless, so one that says so is shown as one play.
fn repeated(play: Time, gap: Time, plays: Plays) -> Time {
    let plays = i64::from(plays.count().unwrap_or(1).max(1));
    play * plays + gap * (plays - 1)
}
