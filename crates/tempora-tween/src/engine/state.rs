//! Everything that an engine remembers.

use std::sync::Arc;

use tempora_core::internal::Room;
use tempora_core::{Clocks, Time};

use crate::event::{
    CancelReason, TimelineEvent, TimelineEventKind, TimelineId, TweenEvent, TweenEventKind, TweenId,
};
use crate::field::FieldTable;
use crate::output::Output;
use crate::save::Directory;
use crate::storage::Page;
use crate::timeline::Player;
use crate::tween::{Chains, TweenState};

#[derive(Debug, Default)]
pub(crate) struct State {
    pub(crate) pages: Vec<Page>,
    /// Shared by the states whose pages have a common past, so that one can take just the changes
    /// of another. Only its address matters.
    pub(super) lineage: Arc<()>,
    pub(crate) fields: FieldTable,
    pub(crate) chains: Chains,
    /// What has happened since the last step ended.
    pub(crate) output: Output,
    pub(crate) directory: Directory,
    pub(crate) last_serial: u64,
    pub(crate) steps: u64,
    pub(crate) stepped_to: Time,
}

#[inline]
pub(crate) fn find_tween(pages: &[Page], id: TweenId) -> Option<&TweenState> {
    pages.get(id.page as usize)?.tween(id)
}

impl State {
    #[inline]
    pub(crate) fn tween(&self, id: TweenId) -> Option<&TweenState> {
        find_tween(&self.pages, id)
    }

    pub(crate) fn player(&self, id: TimelineId) -> Option<&Player> {
        self.pages.get(id.page as usize)?.player(id)
    }

    pub(crate) fn players(&self) -> impl Iterator<Item = &Player> {
        self.pages.iter().flat_map(|page| page.players.iter().map(|(_, player)| player))
    }

    /// `id`, with the place that it has now if it was reserved, or is from before a load.
    #[inline]
    pub(crate) fn locate(&self, id: TweenId) -> TweenId {
        if self.tween(id).is_some() {
            return id;
        }
        self.find_reserved(id).unwrap_or_else(|| id.redirected(&self.directory))
    }

    pub(crate) fn locate_timeline(&self, id: TimelineId) -> TimelineId {
        if self.player(id).is_some() {
            return id;
        }
        self.find_reserved_timeline(id).unwrap_or_else(|| id.redirected(&self.directory))
    }

    pub(crate) fn add_pages_through(&mut self, index: u32) {
        self.pages.extend((self.pages.len() as u32..=index).map(Page::new));
    }

    #[inline]
    pub(crate) fn next_serial(&mut self) -> u64 {
        self.last_serial += 1;
        self.last_serial
    }

    /// Gives back the memory of what has gone.
    pub(super) fn trim(&mut self, room: Room) {
        self.pages.iter_mut().for_each(Page::trim);
        self.chains.trim(room);
        if self.pages.iter().all(Page::is_empty) {
            self.directory = Directory::default();
        }
    }

    #[cold]
    pub(crate) fn cancel_everything(&mut self, clocks: &Clocks, reason: CancelReason) {
        let time = self.stepped_to.min(clocks.host_now());
        let mut output = std::mem::take(&mut self.output);
        for page in &self.pages {
            let unended = page.all_tweens().filter(|(_, state)| !state.has_ended());
            output.tween_events.extend(unended.map(|(tween, state)| {
                let kind = TweenEventKind::Cancelled(reason);
                TweenEvent { time, tween, target: page.entity(state.local_id), kind }
            }));
        }
        output.timeline_events.extend(self.players().filter(|player| !player.has_ended()).map(
            |player| TimelineEvent {
                time,
                timeline: player.id,
                kind: TimelineEventKind::Cancelled(reason),
            },
        ));
        output.spent_channels.clear();
        output.chain_news.clear();
        let Self { last_serial, steps, stepped_to, .. } = *self;
        *self = Self { output, last_serial, steps, stepped_to, ..Self::default() };
    }
}
