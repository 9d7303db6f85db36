//! The engine: the public face, and everything that crosses pages.

mod chains;
mod saved;
mod session;
mod snapshot;
mod start;
mod step;
mod storage;
mod timeline_control;
mod tween_control;

use hecs::{Entity, World};
pub use saved::SavedTweens;
use session::State;
pub use snapshot::TweenSnapshot;
use step::Scratch;
use storage::Home;
use tempora_core::{Clocks, Group, Simd};
pub use timeline_control::TimelineControl;
pub use tween_control::TweenControl;

use crate::error::{TweenError, span};
use crate::event::{TimelineEvent, TimelineId, TweenEvent, TweenId};
use crate::page::page_of;
use crate::timeline::{Playback, Player};
use crate::tween::Tween;

/// Runs tweens and timelines on one world.
///
/// Its SIMD lanes are a component of one entity, which it spawns at the first start. If that entity
/// goes, as it does in [`World::clear`], everything that was playing is cancelled: hecs issues the
/// same `Entity` values again after a clear, and nothing must be left aimed at them.
#[derive(Debug, Default)]
pub struct Tweens {
    state: State,
    home: Option<Home>,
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
        tween: Tween,
    ) -> Result<TweenId, TweenError> {
        let timing = tween.spec.check()?;
        match self.start_plain(world, clocks, &tween, &timing) {
            Some(id) => Ok(id),
            None => self.start_in_full(world, clocks, &tween),
        }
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
        let Tween { target: targets, mut spec } = tween;
        let (timing, targets) = (spec.check()?, Vec::from_iter(targets));
        let staggers = spec.stagger.take().unwrap_or_default().delays(targets.len())?;
        let delays = staggers.into_iter().map(|stagger| span("delay", spec.delay + stagger));
        let delays: Vec<_> = delays.collect::<Result<_, _>>()?;
        self.open(world, clocks, |session| {
            targets.iter().try_for_each(|&target| session.probe(target, &spec, true).map(drop))?;
            let start = |(target, delay)| {
                spec.delay = delay;
                session.start(target, &spec, &timing)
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
        self.open(world, clocks, |session| session.create(&tween.kept()))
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
        next: Tween,
    ) -> Result<TweenId, TweenError> {
        let first = self.state.locate(first);
        self.open(world, clocks, |session| {
            session.status(first)?;
            let next = session.create(&next)?;
            session.link(first, next).map(|()| next)
        })
    }

    /// The controls of a tween.
    ///
    /// # Errors
    /// If it has ended and was not kept, or its target is gone.
    pub fn control<'a>(
        &'a mut self,
        world: &'a mut World,
        clocks: &'a Clocks,
        tween: TweenId,
    ) -> Result<TweenControl<'a>, TweenError> {
        let tween = self.state.locate(tween);
        TweenControl::new(self, world, clocks, tween)
    }

    /// Stops every tween of `entity`. This does not reach into timelines.
    pub fn stop_entity(&mut self, world: &mut World, clocks: &Clocks, entity: Entity) {
        self.open(world, clocks, |session| {
            let page =
                session.state.pages.get(page_of(entity) as usize).filter(|page| page.knows(entity));
            for id in page.map_or_else(Vec::new, |page| page.tweens_at(entity).collect()) {
                session.edit(id, |page, run| page.stop(run));
            }
        });
    }

    /// Stops every tween in `group`. This does not reach into timelines.
    pub fn stop_group(&mut self, world: &mut World, clocks: &Clocks, group: Group) {
        self.open(world, clocks, |session| {
            let all: Vec<_> = session.state.pages.iter().flat_map(|page| page.tweens()).collect();
            for (id, _) in all {
                if session.page(id.page).view(id).is_some_and(|run| run.group == group) {
                    session.edit(id, |page, run| page.stop(run));
                }
            }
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
        let player = Player::new(playback.into(), clocks)?;
        Ok(self.open(world, clocks, |session| {
            let id = session.add_player(player);
            session.edit_player(id, Player::show_unless_paused);
            id
        }))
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
        self.state.holds(self.state.locate(tween))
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

    /// The instruction set in use.
    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// Chooses another instruction set. That changes the speed, and never a result.
    pub fn set_simd(&mut self, simd: Simd) {
        self.simd = simd;
    }
}
