//! The engine: the public face, and everything that crosses pages.
//!
//! [`Tweens`] owns the `state`. Each call checks the world's `marker`, and then works in a `session`.
//! A `step` runs chains on one thread, and then a `page_step` for each page on all of them, which
//! starts with `waking` what has come to a boundary. For a host's schedule there are `reserved`
//! handles, and a `shared_step`.

mod marker;
mod page_step;
mod reserved;
mod session;
mod shared_step;
mod snapshot;
mod state;
mod step;
mod waking;

use hecs::{Entity, World};
use marker::{Fate, WorldMarker};
pub use reserved::{reserve_timeline, reserve_tween, start_reserved_timeline, with_reserved_tween};
pub(crate) use session::Session;
pub use shared_step::{needs_whole_world, raise_marker, step_shared};
pub use snapshot::{TweenSnapshot, marker_of};
pub(crate) use state::{State, find_tween};
use step::Scratch;
use tempora_core::{Clocks, Group, Simd};

use crate::TimelineEventKind;
use crate::error::{TweenError, span};
use crate::event::{CancelReason, TimelineEvent, TimelineId, TweenEvent, TweenId};
use crate::field::{Parts, Tweenable, ValueKind, parts_of};
use crate::storage::Page;
use crate::storage::{local_id_of, page_of};
use crate::timeline::{
    Playback, Player, Readings, TimelineControl, add_player, drop_targets, edit_player, stop_player,
};
use crate::tween::{
    Chains, Then, Tween, TweenControl, TweenOptions, add_tween, aim_spring, probe, start_line,
};

/// Runs tweens and timelines on one world.
///
/// It spawns one entity as a marker, at the first start, to notice [`World::clear`]. Everything that
/// was playing is cancelled then: hecs issues the same `Entity` values again after a clear, and nothing
/// must be left aimed at them. Despawning the marker does no harm. For [`World::spawn_at`], see
/// [`set_cancel_on_clear`](Self::set_cancel_on_clear).
#[derive(Debug, Default)]
pub struct Tweens {
    pub(crate) state: State,
    marker: Option<WorldMarker>,
    /// Why everything is to be cancelled by the next call. It is also set during each call, so that it
    /// stays set if a user's ease panics.
    loss: Option<CancelReason>,
    ignores_clear: bool,
    simd: Simd,
    tween_events: Vec<TweenEvent>,
    timeline_events: Vec<TimelineEvent>,
    scratch: Scratch,
}

impl Tweens {
    /// An engine with nothing playing, which uses the widest SIMD of this CPU.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a tween. Unless it has a delay, it reads and writes its first values at once.
    ///
    /// # Errors
    /// If the tween is not valid, or its target lacks a component.
    pub fn start(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        mut tween: Tween,
    ) -> Result<TweenId, TweenError> {
        self.open(world, clocks, |session| match start_line(session, &tween) {
            Some(id) => Ok(id),
            None => add(session, &mut tween, Then::Start),
        })
    }

    /// Starts one tween for each of a list of targets, spread out by its stagger.
    ///
    /// # Errors
    /// If the tween is not valid, or any target lacks a component. None is started then.
    pub fn start_each(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        tween: Tween<impl IntoIterator<Item = Entity>>,
    ) -> Result<Vec<TweenId>, TweenError> {
        let Tween { target: targets, mut options } = tween;
        let (timing, targets) = (options.check()?, Vec::from_iter(targets));
        let staggers = options.stagger.take().unwrap_or_default().delays(targets.len())?;
        let delays = staggers.into_iter().map(|stagger| span("delay", options.delay + stagger));
        let delays: Vec<_> = delays.collect::<Result<_, _>>()?;
        self.open(world, clocks, |session| {
            for &target in &targets {
                probe(session, target, &mut options, Then::Start)?;
            }
            let start = |(target, delay)| {
                let options = &mut TweenOptions { delay, ..options.clone() };
                add_tween(session, target, options, &timing, Then::Start)
            };
            targets.into_iter().zip(delays).map(start).collect()
        })
    }

    /// Adds a tween without starting it. It is [kept](Tween::kept), so release it when done.
    ///
    /// # Errors
    /// If the tween is not valid, or its target lacks a component.
    pub fn create(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        tween: Tween,
    ) -> Result<TweenId, TweenError> {
        self.open(world, clocks, |session| add(session, &mut tween.kept(), Then::LeaveIdle))
    }

    /// Adds `next`, to start at the exact time that `first` completes, and returns its handle.
    ///
    /// If `first` is freed without completing, `next` is cancelled, unless it is kept.
    ///
    /// # Errors
    /// If `first` has ended, `next` is not valid, or its target lacks a component.
    pub fn chain(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        first: TweenId,
        mut next: Tween,
    ) -> Result<TweenId, TweenError> {
        let first = self.control(world, clocks, first)?.id();
        self.open(world, clocks, |session| {
            let next = add(session, &mut next, Then::LeaveIdle)?;
            Chains::link(session, first, next).map(|()| next)
        })
    }

    /// The controls of a tween.
    ///
    /// # Errors
    /// If it has ended and was not kept, or its target is gone.
    #[inline]
    pub fn control<'a>(
        &'a mut self,
        world: &'a mut World,
        clocks: &'a Clocks,
        tween: TweenId,
    ) -> Result<TweenControl<'a>, TweenError> {
        let tween = self.state.locate(tween);
        TweenControl::new(self, world, clocks, tween)
    }

    /// Gives each of many springs a new goal, as [`TweenControl::retarget`] does, at less cost.
    ///
    /// Stale handles are passed over.
    ///
    /// # Errors
    /// The first that `retarget` would give. Every other spring has still been given its goal.
    pub fn retarget_each<V: Tweenable>(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        goals: impl IntoIterator<Item = (TweenId, V)>,
    ) -> Result<(), TweenError> {
        // The host's iterator runs outside the call, so that a panic in it loses nothing.
        self.open(world, clocks, |_| ());
        let mut outcome = Ok(());
        for (id, goal) in goals {
            let goal = (V::KIND, parts_of(goal));
            if aim_spring(&mut self.state.pages, clocks, id, goal).is_none()
                && let Err(error) = self.retarget_in_full(world, clocks, id, goal)
            {
                outcome = outcome.and(Err(error));
            }
        }
        outcome
    }

    /// Stops every tween of `entity`. This does not reach into timelines.
    pub fn stop_entity(&mut self, world: &mut World, clocks: &Clocks, entity: Entity) {
        self.open(world, clocks, |session| {
            let page = session
                .state
                .pages
                .get(page_of(entity) as usize)
                .filter(|page| page.entities.contains(entity));
            let ids = page.into_iter().flat_map(|page| {
                let id =
                    |slot| TweenId { serial: page.tweens[slot].serial, page: page.index, slot };
                page.tweens.ring(local_id_of(entity)).map(id)
            });
            session.stop_all(ids.collect());
        });
    }

    /// Stops every tween of `entities`, and takes them out of every timeline.
    ///
    /// A timeline that has no other living target is stopped. Any other plays on, and never again
    /// writes to these or cues them. Each call looks at every playing timeline.
    pub fn stop_all_on(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        entities: impl IntoIterator<Item = Entity>,
    ) {
        let mut entities = Vec::from_iter(entities);
        if entities.is_empty() {
            return;
        }
        entities.sort_unstable();
        entities.iter().for_each(|&entity| self.stop_entity(world, clocks, entity));
        self.open(world, clocks, |session| drop_targets(session, &entities));
        // A seek leaves its cues for the next step, which would start these again.
        self.state.output.timeline_events.retain(|event| match event.kind {
            TimelineEventKind::Cue(entity, _) => entities.binary_search(&entity).is_err(),
            _ => true,
        });
    }

    /// Stops every tween in `group`. This does not reach into timelines.
    pub fn stop_group(&mut self, world: &mut World, clocks: &Clocks, group: Group) {
        self.open(world, clocks, |session| {
            let ids = session.state.pages.iter().flat_map(|page| page.tweens_in(group));
            session.stop_all(ids.collect());
        });
    }

    /// Starts playing a timeline. Unless it is paused, its first values are written at once.
    ///
    /// # Errors
    /// If it is given too few entities for its slots, or a bad offset or speed.
    pub fn start_timeline(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        playback: impl Into<Playback>,
    ) -> Result<TimelineId, TweenError> {
        let mut player = Player::new(playback.into(), clocks)?;
        player.id.serial = self.state.next_serial();
        Ok(self.start_player(world, clocks, player))
    }

    /// The controls of a playing timeline.
    ///
    /// # Errors
    /// If it has ended and was not kept.
    pub fn control_timeline<'a>(
        &'a mut self,
        world: &'a mut World,
        clocks: &'a Clocks,
        timeline: TimelineId,
    ) -> Result<TimelineControl<'a>, TweenError> {
        let timeline = self.state.locate_timeline(timeline);
        TimelineControl::new(self, world, clocks, timeline)
    }

    /// Whether `tween` has not been freed, as of the last step or call.
    pub fn contains(&self, tween: TweenId) -> bool {
        self.state.tween(self.state.locate(tween)).is_some()
    }

    /// Whether `timeline` has not been freed, as of the last step or call.
    pub fn contains_timeline(&self, timeline: TimelineId) -> bool {
        self.state.player(self.state.locate_timeline(timeline)).is_some()
    }

    /// The tweens' events of the last step and of the calls before it, by time and then by handle.
    pub fn events(&self) -> &[TweenEvent] {
        &self.tween_events
    }

    /// The timelines' events of the last step and of the calls before it, by time and then by handle.
    pub fn timeline_events(&self) -> &[TimelineEvent] {
        &self.timeline_events
    }

    /// Sets whether a cleared world cancels everything, as it does by default.
    ///
    /// hecs cannot tell [`World::clear`] from a [`World::spawn_at`] that takes the marker's id. So a
    /// host that chooses its entities' ids turns this off, and calls [`leave_world`](Self::leave_world) before it
    /// clears or drops the world.
    pub fn set_cancel_on_clear(&mut self, cancels: bool) {
        self.ignores_clear = !cancels;
    }

    /// Stops and frees every tween and timeline, and despawns the marker, so that `world` has no
    /// trace of this engine. It can then serve any world. Its events arrive with the next step.
    pub fn leave_world(&mut self, world: &mut World, clocks: &Clocks) {
        self.open(world, clocks, |session| {
            for id in Vec::from_iter(session.state.players().map(|player| player.id)) {
                stop_player(session, id);
            }
            let tweens = session.state.pages.iter().flat_map(|page| page.all_tweens());
            session.stop_all(tweens.map(|(id, _)| id).collect());
        });
        self.state.cancel_everything(clocks, CancelReason::Stopped);
        if let Some(marker) = self.marker.take() {
            world.despawn(marker.entity).expect("every call leaves the marker in the world");
        }
    }

    /// The instruction set in use.
    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// Chooses another instruction set. That changes the speed, and never a result.
    pub fn set_simd(&mut self, simd: Simd) {
        self.simd = simd;
    }

    /// Runs one call's `work` on `world`, having first cancelled everything if that has been cleared.
    #[inline]
    pub(crate) fn open<R>(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        work: impl FnOnce(&mut Session<'_>) -> R,
    ) -> R {
        let is_marked = self.marker.as_ref().is_some_and(|marker| marker.is_in_unique(world));
        if !is_marked || self.loss.is_some() {
            self.take_losses(world, clocks);
        }
        self.loss = Some(CancelReason::TargetGone);
        let mut session = Session::between_steps(&mut self.state, world, clocks);
        let result = work(&mut session);
        if !session.state.output.chain_news.is_empty() {
            Chains::read_news(&mut session);
        }
        self.loss = None;
        if !is_marked {
            // A rollback leaves empty pages behind, which must not make a difference.
            let is_idle = self.state.pages.iter().all(Page::is_empty);
            self.marker = (!is_idle).then(|| WorldMarker::spawn(world));
        }
        result
    }

    fn start_player(&mut self, world: &mut World, clocks: &Clocks, player: Player) -> TimelineId {
        self.open(world, clocks, |session| {
            let lives = |session: &Session<'_>, target| session.access.contains(target);
            let id = add_player(session, player, &Readings::default(), lives);
            edit_player(session, id, |player, clocks, _| (player.show_unless_paused(clocks), ()));
            id
        })
    }

    /// Why everything that plays is lost, if it is.
    fn loss_in(&self, world: &World) -> Option<CancelReason> {
        self.loss.or_else(|| match self.marker.as_ref()?.fate(world) {
            Fate::Here | Fate::Despawned => None,
            Fate::InAnotherWorld => Some(CancelReason::WorldChanged),
            Fate::ClearedOrReplaced => (!self.ignores_clear).then_some(CancelReason::TargetGone),
        })
    }

    #[cold]
    fn take_losses(&mut self, world: &World, clocks: &Clocks) {
        if let Some(reason) = self.loss_in(world) {
            self.state.cancel_everything(clocks, reason);
        }
    }

    fn retarget_in_full(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        id: TweenId,
        (kind, goal): (ValueKind, Parts),
    ) -> Result<(), TweenError> {
        self.control(world, clocks, id).map_or(Ok(()), |mut tween| tween.retarget_raw(kind, goal))
    }
}

#[inline(never)]
fn add(session: &mut Session<'_>, tween: &mut Tween, then: Then) -> Result<TweenId, TweenError> {
    let timing = tween.options.check()?;
    add_tween(session, tween.target, &mut tween.options, &timing, then)
}
