//! One playing of a timeline: its state, and how a step moves it.

mod control;
mod saved;
mod values;

use educe::Educe;
use hecs::Entity;
pub(crate) use saved::SavedPlayer;
use smallvec::SmallVec;
use tempora_core::internal::{Cycles, Playhead, Speed};
use tempora_core::{Clocks, Group, PlayState, Plays, Time};
use values::Shown;

use super::layout::Layout;
use super::signals::{self, Move, Passed};
use super::{Playback, Timeline};
use crate::error::{TweenError, span};
use crate::event::{CancelReason, Output, TimelineEvent, TimelineEventKind, TimelineId};
use crate::field::{Access, Raw};
use crate::lanes::{TrackId, Tracks};

/// What a player acts on.
pub(crate) struct Stage<'a> {
    pub(crate) access: Access<'a>,
    pub(crate) clocks: &'a Clocks,
    pub(crate) output: &'a mut Output,
    /// Its page's timeline lanes, if it is the only timeline on its targets.
    pub(crate) lanes: Option<&'a mut Tracks>,
}

#[derive(Debug, Educe)]
#[educe(Clone)]
pub(crate) struct Player {
    pub(crate) id: TimelineId,
    pub(crate) timeline: Timeline,
    pub(crate) group: Group,
    pub(crate) playhead: Playhead,
    pub(crate) kept: bool,
    /// When it next needs stepping, on its group's clock. Until then its lanes do the work.
    pub(super) wake: Time,
    slots: SmallVec<[Entity; 2]>,
    /// For each leaf, the value that it found.
    found: Vec<Option<Raw>>,
    /// How many leaves, in order of start, the playhead has reached.
    reached: usize,
    /// Where its values were last brought to, unless it has written none yet.
    shown: Option<Shown>,
    /// The position that its events were last brought to.
    position: Time,
    /// `Stopped` or `Complete`, once it has ended.
    ending: Option<PlayState>,
    /// The host time of a start that has not been announced yet.
    unannounced: Option<Time>,
    /// Whether the calls exactly at its position have yet to fire.
    is_fresh: bool,
    reports_updates: bool,
    lanes: SmallVec<[(TrackId, u16); 4]>,
}

impl Player {
    /// A player with no handle yet, which has read and written nothing.
    pub(crate) fn new(playback: Playback, clocks: &Clocks) -> Result<Self, TweenError> {
        let Playback { timeline, slots, group, kept, reports_updates, .. } = playback;
        check_slots(&timeline, &slots)?;
        let position = span("offset", playback.offset)?.min(timeline.0.cycles().total());
        let begin = span("time to begin at", playback.begin_at.unwrap_or(clocks.host_now()))?
            .min(clocks.host_now());
        let since =
            if playback.paused { clocks.now(group) } else { clocks.group_time(group, begin) };
        let mut playhead = Playhead::new(since, position);
        playhead.set_speed(since, Speed::new(playback.speed)?);
        playhead.set_paused(since, playback.paused);
        Ok(Self {
            id: TimelineId { serial: 0, page: 0, slot: 0 },
            found: vec![None; timeline.0.leaves.len()],
            timeline,
            group,
            playhead,
            kept,
            wake: Time::ZERO,
            slots,
            reached: 0,
            shown: None,
            position,
            ending: None,
            unannounced: Some(begin),
            is_fresh: true,
            reports_updates,
            lanes: SmallVec::new(),
        })
    }

    pub(crate) fn targets(&self) -> impl Iterator<Item = Entity> + Clone {
        self.layout().targets.iter().map(|target| target.resolve(&self.slots))
    }

    pub(crate) fn state(&self) -> PlayState {
        self.ending.unwrap_or(if self.playhead.is_paused() {
            PlayState::Paused
        } else {
            PlayState::Active
        })
    }

    /// Its position over all plays when its clock shows `now`.
    pub(crate) fn time(&self, now: Time) -> Time {
        match self.ending {
            None => self.playhead.at(now).clamp(Time::ZERO, self.cycles().total()),
            Some(_) => self.position,
        }
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.has_ended() && !self.kept
    }

    fn layout(&self) -> &Layout {
        &self.timeline.0
    }

    fn cycles(&self) -> &Cycles {
        self.layout().cycles()
    }

    fn destination(&self) -> Time {
        if self.playhead.is_backwards() { Time::ZERO } else { self.cycles().total() }
    }

    /// Brings its values and events up to its clock, and works out when it next needs stepping.
    pub(super) fn step(&mut self, stage: &mut Stage<'_>) {
        self.drop_lanes(stage);
        self.wake = Time::NEVER;
        if self.has_ended() || !self.playhead.is_moving() {
            return;
        }
        let (clocks, group, playhead) = (stage.clocks, self.group, self.playhead);
        let stamp = |position| clocks.host_time(group, playhead.reaches(position));
        if let Some(time) = self.unannounced.take() {
            self.raise(stage, time, TimelineEventKind::Started);
        }
        let (from, to) = (self.position, self.time(clocks.now(group)));
        if let Some(turn) = self.abandoned_turn(stage, to) {
            let last = if to < from { turn + Time::TICK } else { turn - Time::TICK };
            self.fire(stage, last, true, stamp);
            return self.end(stage, stamp(turn), Some(CancelReason::TargetGone));
        }

        let completes = to == self.destination();
        self.wake = self.show(stage, *self.cycles(), to, !completes);
        self.fire(stage, to, true, stamp);
        if self.reports_updates {
            self.wake = Time::ZERO;
            let time = if completes { stamp(to) } else { clocks.host_now() };
            self.raise(stage, time, TimelineEventKind::Updated(to));
        }
        if completes {
            self.end(stage, stamp(to), None);
        }
    }

    /// The first turn on the way to `to`, if this is endless and all that it animates is gone.
    fn abandoned_turn(&self, stage: &Stage<'_>, to: Time) -> Option<Time> {
        let cycles = self.cycles();
        let play = cycles.locate(self.position).play;
        let turn = match cycles.locate(to).play {
            reached if reached == play || cycles.plays != Plays::Forever => return None,
            reached if reached > play => cycles.start_of(play + 1),
            _ => cycles.start_of(play) - Time::TICK,
        };
        let lives = self.targets().any(|target| stage.access.contains(target));
        (!lives && !self.layout().targets.is_empty()).then_some(turn)
    }

    /// Raises what lies between its position and `to`, which becomes its position.
    fn fire(
        &mut self,
        stage: &mut Stage<'_>,
        to: Time,
        with_repeats: bool,
        stamp: impl Fn(Time) -> Time,
    ) {
        let includes_from = std::mem::take(&mut self.is_fresh);
        let from = std::mem::replace(&mut self.position, to);
        let motion = Move { from, to, includes_from, with_repeats };
        let Output { passed, timeline_events, .. } = stage.output;
        signals::collect(self.layout(), &self.slots, motion, passed);
        timeline_events.extend(passed.drain(..).map(|Passed { position, kind, .. }| {
            TimelineEvent { time: stamp(position), timeline: self.id, kind }
        }));
    }

    fn end(&mut self, stage: &mut Stage<'_>, time: Time, reason: Option<CancelReason>) {
        self.wake = Time::NEVER;
        self.ending = Some(if reason.is_some() { PlayState::Stopped } else { PlayState::Complete });
        self.kept &= reason != Some(CancelReason::TargetGone);
        let kind = reason.map_or(TimelineEventKind::Completed, TimelineEventKind::Cancelled);
        self.raise(stage, time, kind);
        self.withdraw_offsets(stage);
    }

    fn raise(&self, stage: &mut Stage<'_>, time: Time, kind: TimelineEventKind) {
        stage.output.timeline_events.push(TimelineEvent { time, timeline: self.id, kind });
    }
}

fn check_slots(timeline: &Timeline, given: &[Entity]) -> Result<(), TweenError> {
    let (slots, given) = (timeline.slots(), given.len());
    if given >= slots { Ok(()) } else { Err(TweenError::Slots { slots, given }) }
}
