//! The engine's state together with the world, for the length of one call.

use hecs::{Entity, World};
use tempora_core::Clocks;

use super::State;
use crate::event::{TimelineId, TweenId};
use crate::field::Access;
use crate::output::Output;
use crate::storage::{PageMut, When, local_id_of, page_of};
use crate::timeline::{Channel, ChannelId};
use crate::tween::{self, OpenTween};

pub(crate) struct Session<'a> {
    pub(crate) state: &'a mut State,
    pub(crate) access: Access<'a>,
    pub(crate) clocks: &'a Clocks,
    pub(crate) when: When,
}

impl Access<'_> {
    #[inline]
    fn reborrow(&mut self) -> Access<'_> {
        match self {
            Self::World(world) => Access::World(world),
            Self::Range(writer) => Access::Range(writer.reborrow()),
        }
    }

    /// Whether it reaches every entity, as a session's does.
    #[inline]
    pub(crate) fn is_whole(&self) -> bool {
        match self {
            Self::World(_) => true,
            Self::Range(writer) => writer.is_whole(),
        }
    }

    pub(super) fn world(&self) -> &World {
        match self {
            Self::World(world) => world,
            Self::Range(writer) => writer.world(),
        }
    }
}

impl<'a> Session<'a> {
    #[inline]
    pub(crate) fn between_steps(
        state: &'a mut State,
        world: &'a mut World,
        clocks: &'a Clocks,
    ) -> Self {
        Self { state, access: Access::World(world), clocks, when: When::BetweenSteps }
    }

    #[inline]
    pub(crate) fn page(&mut self, index: u32) -> PageMut<'_> {
        let missed_a_step = self.when != When::BetweenSteps && self.missed_a_step();
        let State { pages, fields, output, .. } = self.state;
        let (page, access) = (&mut pages[index as usize], self.access.reborrow());
        PageMut {
            page,
            access,
            clocks: self.clocks,
            fields,
            output,
            relieve: &Output::limit_events,
            when: self.when,
            missed_a_step,
        }
    }

    /// Within a step, whether the clocks have moved more than once since the last.
    pub(super) fn missed_a_step(&self) -> bool {
        self.state.stepped_to + self.clocks.host_dt() != self.clocks.host_now()
    }

    /// Changes the tween `id`, if it lives.
    #[inline]
    pub(crate) fn edit<R>(
        &mut self,
        id: TweenId,
        change: impl FnOnce(&mut OpenTween<'_, '_>) -> R,
    ) -> Option<R> {
        self.state.tween(id)?;
        tween::edit(&mut self.page(id.page), id.slot, change)
    }

    /// Stops the tweens `ids`.
    pub(crate) fn stop_all(&mut self, mut ids: Vec<TweenId>) {
        // The newest of an entity's offsets is the cheapest to take off.
        ids.sort_unstable_by(|a, b| b.cmp(a));
        ids.into_iter().for_each(|id| _ = self.edit(id, |tween| tween.stop()));
    }

    /// Frees a channel of `timeline`, unless it has gone already.
    pub(crate) fn remove_channel(&mut self, timeline: TimelineId, channel: ChannelId) {
        let mut page = self.page(channel.page);
        if page.page.channel(timeline, channel).is_some() {
            Channel::remove(&mut page, channel.slot);
        }
    }

    /// Readies the local id of a living entity for it.
    #[inline]
    pub(crate) fn admit(&mut self, entity: Entity) {
        if !self
            .state
            .pages
            .get(page_of(entity) as usize)
            .is_some_and(|page| page.entities.contains(entity))
        {
            self.admit_new(entity);
        }
    }

    fn admit_new(&mut self, entity: Entity) {
        self.state.add_pages_through(page_of(entity));
        // Whatever is there was aimed at an earlier holder of this id.
        let (mut page, local_id) = (self.page(page_of(entity)), local_id_of(entity));
        if page.page.tweens.first(local_id).or(page.page.channels.first(local_id)).is_some() {
            page.on_base(local_id, |page| {
                while let Some(slot) = page.page.tweens.first(local_id) {
                    tween::edit(page, slot, |tween| tween.lose_target());
                }
                while let Some(slot) = page.page.channels.first(local_id) {
                    Channel::remove(page, slot);
                }
            });
        }
        page.page.entities.adopt(entity);
    }
}
