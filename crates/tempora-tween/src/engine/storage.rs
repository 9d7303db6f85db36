//! Keeping the lanes in the world, and noticing when they are gone.

use std::sync::Arc;

use hecs::{Entity, World};
use tempora_core::Clocks;

use super::Tweens;
use super::session::{Session, State};
use crate::event::{CancelReason, TimelineEvent, TimelineEventKind, TweenEvent, TweenEventKind};
use crate::lanes::PageLanes;

/// Tells one storage from any other, even at the same entity after a clear. Only its address matters.
type Epoch = Arc<()>;

/// The component that holds an engine's lanes.
pub(super) struct Storage {
    pub(super) epoch: Epoch,
    /// Out for the length of a call. If a user's ease panics it stays out, and counts as lost.
    pub(super) lanes: Option<Vec<PageLanes>>,
}

/// Where an engine left its [`Storage`].
#[derive(Clone, Debug)]
pub(super) struct Home {
    pub(super) entity: Entity,
    pub(super) epoch: Epoch,
}

impl Home {
    #[inline]
    pub(super) fn lanes<'w>(&self, world: &'w mut World) -> Option<&'w mut Option<Vec<PageLanes>>> {
        let storage = world.query_one_mut::<&mut Storage>(self.entity).ok()?;
        Arc::ptr_eq(&storage.epoch, &self.epoch).then_some(&mut storage.lanes)
    }
}

impl Tweens {
    /// Runs `work` with the lanes out of the world, so that it can have both.
    #[inline]
    pub(super) fn open<R>(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        work: impl FnOnce(&mut Session<'_>) -> R,
    ) -> R {
        let lanes = self.home.as_ref().and_then(|home| home.lanes(world)?.take());
        let mut lanes = lanes.unwrap_or_else(|| {
            self.state.cancel_everything(clocks);
            Vec::new()
        });

        let mut session =
            Session { state: &mut self.state, lanes: &mut lanes, world, clocks, in_step: false };
        let result = work(&mut session);
        if !session.state.output.chain_news.is_empty() {
            session.follow_chains();
        }

        match self.home.as_ref().and_then(|home| home.lanes(world)) {
            Some(place) => *place = Some(lanes),
            None => self.move_in(world, lanes),
        }
        result
    }

    #[cold]
    fn move_in(&mut self, world: &mut World, lanes: Vec<PageLanes>) {
        let has_state = !lanes.is_empty() || self.state.shared.iter().next().is_some();
        self.home = has_state.then(|| {
            let epoch = Epoch::default();
            Home {
                entity: world.spawn((Storage { epoch: epoch.clone(), lanes: Some(lanes) },)),
                epoch,
            }
        });
    }
}

impl State {
    #[cold]
    pub(super) fn cancel_everything(&mut self, clocks: &Clocks) {
        let (time, reason) = (self.stepped_to.min(clocks.host_now()), CancelReason::TargetGone);
        let Self { pages, shared, output, .. } = self;
        for page in &*pages {
            let unfinished =
                page.tweens().filter(|&(id, _)| !page.run(id).is_some_and(|run| run.has_ended()));
            let kind = TweenEventKind::Cancelled(reason);
            output.tween_events.extend(unfinished.map(|(tween, target)| TweenEvent {
                time,
                tween,
                target,
                kind,
            }));
        }
        let players = pages.iter().flat_map(|page| page.players.iter()).chain(shared.iter());
        output.timeline_events.extend(players.filter(|player| !player.has_ended()).map(|player| {
            TimelineEvent { time, timeline: player.id, kind: TimelineEventKind::Cancelled(reason) }
        }));
        output.offsets.clear();
        output.chain_news.clear();
        *self = Self {
            output: std::mem::take(output),
            last_serial: self.last_serial,
            steps: self.steps,
            stepped_to: self.stepped_to,
            ..Self::default()
        };
    }
}
