//! Copying the engine as it is stored, into buffers that are used again and again.

use std::sync::Arc;

use hecs::{Entity, World};
use tempora_schedule::{Executor, for_each_batch};

use super::marker::WorldMarker;
use super::page_step::lane_count;
use super::{State, Tweens};
use crate::event::{CancelReason, TimelineEvent, TweenEvent};
use crate::storage::Page;

/// Roughly what it costs to copy one lane and what goes with it.
const NANOS_PER_LANE: usize = 10;

/// A copy of a [`Tweens`].
#[derive(Debug, Default)]
pub struct TweenSnapshot {
    pub(crate) state: State,
    pub(crate) marker: Option<Entity>,
    /// Why everything in it is about to be cancelled, if it is.
    pub(crate) loss: Option<CancelReason>,
    pub(crate) tween_events: Vec<TweenEvent>,
    pub(crate) timeline_events: Vec<TimelineEvent>,
}

/// The entity that `tweens` has taken for itself in `world`.
pub fn marker_of(tweens: &Tweens, world: &World) -> Option<Entity> {
    tweens.marker.as_ref().filter(|marker| marker.is_in(world)).map(|marker| marker.entity)
}

impl TweenSnapshot {
    /// The entity that the engine had taken for itself.
    pub fn marker(&self) -> Option<Entity> {
        self.marker
    }

    /// Overwrites this with `tweens` as it is.
    pub fn take(&mut self, tweens: &Tweens, world: &World, executor: &dyn Executor) {
        self.marker = marker_of(tweens, world);
        self.loss = tweens.loss_in(world);
        if !Arc::ptr_eq(&self.state.lineage, &tweens.state.lineage) {
            self.state.pages.clear();
            self.state.lineage = tweens.state.lineage.clone();
        }
        self.state.pages.truncate(tweens.state.pages.len());
        copy(&mut self.state, &tweens.state, executor);
        self.tween_events.clone_from(&tweens.tween_events);
        self.timeline_events.clone_from(&tweens.timeline_events);
    }

    /// Makes `tweens` like this again, with the living entity `marker` as its own.
    pub fn restore(
        &self,
        tweens: &mut Tweens,
        world: &mut World,
        marker: Option<Entity>,
        executor: &dyn Executor,
    ) {
        if !Arc::ptr_eq(&self.state.lineage, &tweens.state.lineage) {
            // It takes a lineage of its own, since the engine that this came from may go on.
            tweens.state = State::default();
        }
        copy(&mut tweens.state, &self.state, executor);
        tweens.tween_events.clone_from(&self.tween_events);
        tweens.timeline_events.clone_from(&self.timeline_events);
        tweens.loss = self.loss;
        let old = tweens.marker.take();
        tweens.marker = marker.and_then(|entity| WorldMarker::attach(world, entity, old));
    }
}

fn copy(state: &mut State, from: &State, executor: &dyn Executor) {
    if let Some(last) = from.pages.last() {
        state.add_pages_through(last.index);
    }
    let State {
        pages,
        lineage: _,
        fields,
        chains,
        output,
        directory,
        last_serial,
        steps,
        stepped_to,
    } = state;
    let (shared, newer) = pages.split_at_mut(from.pages.len());
    // These are emptied rather than dropped, so that their versions are never used again.
    newer.iter_mut().for_each(|page| page.copy_from(&Page::new(page.index)));
    let nanos = from.pages.iter().map(lane_count).sum::<usize>() * NANOS_PER_LANE;
    for_each_batch(executor, nanos, shared.iter_mut().zip(&from.pages), |(page, from)| {
        page.copy_from(from);
    });
    fields.clone_from(&from.fields);
    chains.clone_from(&from.chains);
    output.clone_from(&from.output);
    directory.clone_from(&from.directory);
    *last_serial = from.last_serial;
    *steps = from.steps;
    *stepped_to = from.stepped_to;
}
