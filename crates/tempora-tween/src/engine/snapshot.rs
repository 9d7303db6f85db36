//! Copying the engine as it is stored, into buffers that are used again and again.

use std::collections::BTreeMap;

use hecs::{Entity, Ref, World};
use tempora_schedule::{Executor, for_each_batch};

use super::Tweens;
use super::session::State;
use super::storage::{Home, Storage};
use crate::event::{TimelineEvent, TweenEvent};
use crate::lanes::PageLanes;

/// Roughly what it costs to copy one lane and its record.
const NANOS_PER_LANE: usize = 10;

/// A copy of a [`Tweens`] and of its lanes. For the `tempora` crate.
#[derive(Debug, Default)]
pub struct TweenSnapshot {
    pub(super) state: State,
    /// One for each page, unless they were lost along with their entity.
    pub(super) lanes: Vec<PageLanes>,
    pub(super) home: Option<Entity>,
    pub(super) tween_events: Vec<TweenEvent>,
    pub(super) timeline_events: Vec<TimelineEvent>,
}

impl TweenSnapshot {
    /// The entity that held the lanes.
    pub fn home(&self) -> Option<Entity> {
        self.home
    }
}

#[doc(hidden)]
impl Tweens {
    /// The entity that holds the lanes.
    pub fn home(&self, world: &World) -> Option<Entity> {
        self.storage(world).and(self.home.as_ref()).map(|home| home.entity)
    }

    /// Overwrites `into` with the engine as it is.
    pub fn snapshot(&self, world: &World, into: &mut TweenSnapshot, executor: &dyn Executor) {
        let storage = self.storage(world);
        let lanes = storage.as_ref().and_then(|storage| storage.lanes.as_deref());
        into.home = lanes.and(self.home.as_ref()).map(|home| home.entity);
        let from = (&self.state, lanes.unwrap_or_default());
        copy((&mut into.state, &mut into.lanes), from, executor);
        into.tween_events.clone_from(&self.tween_events);
        into.timeline_events.clone_from(&self.timeline_events);
    }

    /// Becomes `from` again, with the lanes on the living entity `home`.
    pub fn restore(
        &mut self,
        world: &mut World,
        from: &TweenSnapshot,
        home: Option<Entity>,
        executor: &dyn Executor,
    ) {
        let lanes = self.home.as_ref().and_then(|old| old.lanes(world)?.take());
        let mut lanes = lanes.unwrap_or_default();
        copy((&mut self.state, &mut lanes), (&from.state, &from.lanes), executor);
        self.tween_events.clone_from(&from.tween_events);
        self.timeline_events.clone_from(&from.timeline_events);

        let epoch = self.home.take().map(|old| old.epoch).unwrap_or_default();
        self.home = home.and_then(|entity| {
            let storage = Storage { epoch: epoch.clone(), lanes: Some(lanes) };
            world.insert_one(entity, storage).ok().map(|()| Home { entity, epoch })
        });
    }

    fn storage<'w>(&self, world: &'w World) -> Option<Ref<'w, Storage>> {
        let home = self.home.as_ref()?;
        let storage = world.get::<&Storage>(home.entity).ok()?;
        std::sync::Arc::ptr_eq(&storage.epoch, &home.epoch).then_some(storage)
    }
}

fn copy(
    (state, lanes): (&mut State, &mut Vec<PageLanes>),
    (from, from_lanes): (&State, &[PageLanes]),
    executor: &dyn Executor,
) {
    let State {
        pages,
        shared,
        layers,
        chains,
        components,
        output,
        directory,
        last_serial,
        steps,
        stepped_to,
    } = state;
    let count: usize = from_lanes.iter().map(PageLanes::len).sum();
    pages.resize_with(from.pages.len(), Default::default);
    lanes.resize_with(from_lanes.len(), Default::default);
    let mut lanes = lanes.iter_mut().zip(from_lanes);
    let batches = pages.iter_mut().zip(&from.pages).map(|page| (page, lanes.next()));
    for_each_batch(executor, count * NANOS_PER_LANE, batches, |((page, from), lanes)| {
        page.clone_from(from);
        if let Some((lanes, from)) = lanes {
            lanes.clone_from(from);
        }
    });

    copy_map(&mut shared.players, &from.shared.players);
    copy_map(&mut shared.aimed_at, &from.shared.aimed_at);
    copy_map(&mut layers.0, &from.layers.0);
    chains.clone_from(&from.chains);
    components.clone_from(&from.components);
    output.clone_from(&from.output);
    directory.clone_from(&from.directory);
    (*last_serial, *steps, *stepped_to) = (from.last_serial, from.steps, from.stepped_to);
}

/// A map's own `clone_from` builds every node and value anew.
fn copy_map<K: Ord + Copy, V: Clone>(map: &mut BTreeMap<K, V>, from: &BTreeMap<K, V>) {
    if map.keys().eq(from.keys()) {
        return map.values_mut().zip(from.values()).for_each(|(old, new)| old.clone_from(new));
    }
    map.retain(|key, _| from.contains_key(key));
    for (&key, value) in from {
        map.entry(key).and_modify(|old| old.clone_from(value)).or_insert_with(|| value.clone());
    }
}
