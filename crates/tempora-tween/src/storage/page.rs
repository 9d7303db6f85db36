//! Pages: everything that animates 4,096 consecutive entity ids.
//!
//! Delays, overwriting, completion and events all concern one entity at a time, so a page runs
//! them by itself, and pages run in parallel.

use hecs::Entity;
use tempora_core::internal::{MOST_EVENTS_HELD, group_stood};
use tempora_core::{Clocks, Group, Time};

use super::wakes::Wakes;
use super::{Entities, Lanes, Offsets};
use crate::event::{Moment, TimelineId, TweenId};
use crate::field::{Access, FieldTable};
use crate::output::Output;
use crate::slab::{CacheLine, Slab};
use crate::timeline::{Channel, ChannelId, Player};
use crate::tween::{Delays, TweenState};

const _: () =
    assert!(Slab::<TweenState, CacheLine>::SLOT_SIZE <= 128, "a tween is two cache lines");

#[derive(Debug, Default)]
pub(crate) struct Page {
    pub(crate) index: u32,
    pub(crate) entities: Entities,
    pub(crate) lanes: Lanes,

    /// In an entity's ring, those that own scalars come first. A beginning tween then finds its
    /// rivals without passing any of the thousands that may be waiting.
    pub(crate) tweens: Slab<TweenState, CacheLine>,
    pub(crate) tween_wakes: Wakes,
    /// The running tweens that report updates, which are always due.
    pub(crate) reporters: Wakes,
    pub(crate) delays: Delays,
    /// How many of the tweens follow another entity.
    pub(crate) following: usize,
    /// For how many more steps there may be a tween with no lane, whose target a sweep must check.
    pub(crate) sweeps_left: u32,

    /// In an entity's ring, from the oldest timeline to the newest.
    pub(crate) channels: Slab<Channel>,
    pub(crate) channel_wakes: Wakes,
    /// A player belongs to no entity. Its ring is that of the step in which it is swept.
    pub(crate) players: Slab<Player>,
    pub(crate) player_wakes: Wakes,

    pub(crate) offsets: Offsets,
}

impl Page {
    pub(crate) fn new(index: u32) -> Self {
        Self { index, entities: Entities::new(index), ..Self::default() }
    }

    /// Becomes like `source`, on the terms of [`Slab::copy_from`].
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self {
            index,
            entities,
            lanes,
            tweens,
            tween_wakes,
            reporters,
            delays,
            following,
            sweeps_left,
            channels,
            channel_wakes,
            players,
            player_wakes,
            offsets,
        } = self;
        *index = source.index;
        entities.clone_from(&source.entities);
        lanes.clone_from(&source.lanes);
        tweens.copy_from(&source.tweens);
        tween_wakes.clone_from(&source.tween_wakes);
        reporters.clone_from(&source.reporters);
        delays.clone_from(&source.delays);
        *following = source.following;
        *sweeps_left = source.sweeps_left;
        channels.copy_from(&source.channels);
        channel_wakes.clone_from(&source.channel_wakes);
        players.copy_from(&source.players);
        player_wakes.clone_from(&source.player_wakes);
        offsets.copy_from(&source.offsets);
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.tweens.len() + self.channels.len() + self.players.len() + self.offsets.records.len()
            == 0
    }

    /// Gives back the memory of what has gone.
    pub(crate) fn trim(&mut self) {
        self.lanes.trim();
        self.delays.trim();
        self.offsets.records.trim();
        if self.tweens.trim() {
            self.tween_wakes.truncate(self.tweens.extent());
            self.reporters.truncate(self.tweens.extent());
        }
        if self.channels.trim() {
            self.channel_wakes.truncate(self.channels.extent());
        }
        if self.players.trim() {
            self.player_wakes.truncate(self.players.extent());
        }
    }

    /// The record of `id`, if that tween lives.
    #[inline]
    pub(crate) fn tween(&self, id: TweenId) -> Option<&TweenState> {
        self.tweens.get(id.slot).filter(|tween| tween.serial == id.serial)
    }

    /// The record of `id`, if that timeline lives.
    #[inline]
    pub(crate) fn player(&self, id: TimelineId) -> Option<&Player> {
        self.players.get(id.slot).filter(|player| player.id == id)
    }

    /// The channel of `timeline` at `id`, unless it has gone with its target.
    #[inline]
    pub(crate) fn channel(&self, timeline: TimelineId, id: ChannelId) -> Option<&Channel> {
        self.channels.get(id.slot).filter(|channel| channel.state.serial == timeline.serial)
    }

    /// Every tween, with its handle.
    pub(crate) fn all_tweens(&self) -> impl Iterator<Item = (TweenId, &TweenState)> {
        self.tweens
            .iter()
            .map(|(slot, tween)| (TweenId { serial: tween.serial, page: self.index, slot }, tween))
    }

    /// The tweens of `group`.
    pub(crate) fn tweens_in(&self, group: Group) -> impl Iterator<Item = TweenId> {
        self.tween_wakes.slots_near(group).filter_map(move |slot| {
            let tween = self.tweens.get(slot).filter(|tween| tween.group == group)?;
            Some(TweenId { serial: tween.serial, page: self.index, slot })
        })
    }

    /// The slots of the tweens that own scalars of an entity.
    #[inline]
    pub(crate) fn owners(&self, local_id: u16) -> impl Iterator<Item = u32> {
        let tweens =
            self.tweens.ring(local_id).filter_map(|slot| Some((slot, self.tweens.get(slot)?)));
        tweens.take_while(|(_, tween)| tween.owns_scalars()).map(|(slot, _)| slot)
    }

    /// The entity that a local id has been aimed at.
    #[inline]
    pub(crate) fn entity(&self, local_id: u16) -> Entity {
        self.entities.get(local_id)
    }
}

/// Whether `group` is paused for a step, so that nothing in it writes.
///
/// If the engine has missed a step of the clocks, any group may have moved.
#[inline]
pub(crate) fn stands(clocks: &Clocks, missed_a_step: bool, group: Group) -> bool {
    group_stood(clocks, group) && !missed_a_step
}

/// The instant at which a page is being changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    /// Components are up to date with the clocks, and a change must leave them so.
    BetweenSteps,
    /// Part-way through a step. Components lag behind, until a record writes them.
    Within(Moment),
    /// At the end of a step, with the lanes still to write.
    StepEnd,
}

/// A page, with everything that changing it takes.
pub(crate) struct PageMut<'a> {
    pub(crate) page: &'a mut Page,
    pub(crate) access: Access<'a>,
    pub(crate) clocks: &'a Clocks,
    pub(crate) fields: &'a FieldTable,
    pub(crate) output: &'a mut Output,
    /// Takes the output off a thread's hands, when a very long step makes it large.
    pub(crate) relieve: &'a dyn Fn(&mut Output),
    pub(crate) when: When,
    /// Whether the clocks moved more than once for this step, so that any group may have moved.
    pub(crate) missed_a_step: bool,
}

impl PageMut<'_> {
    #[inline]
    pub(crate) fn in_step(&self) -> bool {
        self.when != When::BetweenSteps
    }

    /// The instant of the change, on the clock of `group`.
    #[inline]
    pub(crate) fn now(&self, group: Group) -> Moment {
        match self.when {
            When::Within(at) => Moment { host: at.host, group, time: at.on(self.clocks, group) },
            When::BetweenSteps | When::StepEnd => Moment::now(self.clocks, group),
        }
    }

    /// Whether `group` [`stands`] in this step.
    #[inline]
    pub(crate) fn stands(&self, group: Group) -> bool {
        stands(self.clocks, self.missed_a_step, group)
    }

    /// Keeps the memory of the step's events within its bound.
    #[inline]
    pub(crate) fn limit_events(&mut self) {
        let Output { tween_events, timeline_events, .. } = self.output;
        if tween_events.len() + timeline_events.len() > MOST_EVENTS_HELD && self.in_step() {
            (self.relieve)(self.output);
        }
    }

    /// The host time of the latest moment at which the host could have changed the world.
    pub(crate) fn host_turn(&self) -> Time {
        self.clocks.host_now() - if self.in_step() { self.clocks.host_dt() } else { Time::ZERO }
    }

    /// Runs `work` at an instant within the step.
    #[inline]
    pub(crate) fn at<R>(&mut self, moment: Moment, work: impl FnOnce(&mut Self) -> R) -> R {
        let before = std::mem::replace(&mut self.when, When::Within(moment));
        let result = work(self);
        self.when = before;
        result
    }
}
