//! One playing of a timeline: its playhead, its life and its events. Its channels write the values.

use educe::Educe;
use hecs::Entity;
use smallvec::SmallVec;
use tempora_core::internal::{Cycles, Playhead, Speed};
use tempora_core::{Clocks, Group, PlayState, Plays, Time};

use super::layout::Layout;
use super::pose::Pose;
use super::signals::{self, Move, Passed, Repeats};
use super::{Channel, ChannelId, Playback, Shown, Timeline};
use crate::error::{TweenError, span};
use crate::event::{CancelReason, Heading, TimelineEvent, TimelineEventKind, TimelineId};
use crate::output::Output;
use crate::storage::PageMut;
use crate::tween::{SWEEP_STEPS, cycles_ending_at};

/// What a control has its player's channels show at once: a position, and the cycles that it is in.
pub(crate) type Show = Option<(Cycles, Time)>;

#[derive(Debug, Educe)]
#[educe(Clone)]
pub(crate) struct Player {
    pub(crate) id: TimelineId,
    pub(crate) timeline: Timeline,
    pub(crate) slots: SmallVec<[Entity; 2]>,
    /// The targets that it has let go of, in order. They have no channels, and get no cues.
    pub(crate) dropped: Box<[Entity]>,
    pub(crate) channels: SmallVec<[ChannelId; 4]>,
    pub(crate) group: Group,
    pub(crate) playhead: Playhead,
    pub(crate) kept: bool,
    pub(crate) reports_updates: bool,
    /// What it showed when it was last controlled or completed, unless it has written nothing yet.
    pub(crate) shown: Option<Shown>,
    /// The position that its events were last brought to. While it sleeps, this lags behind.
    pub(crate) position: Time,
    /// Whether the calls exactly at that position have yet to fire.
    pub(crate) is_fresh: bool,
    /// The host time of a start that has not been announced yet.
    pub(crate) unannounced: Option<Time>,
    /// `Stopped` or `Complete`, once it has ended.
    pub(crate) ending: Option<PlayState>,
}

/// Whether a seek fires the calls and cues that it passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Calls {
    Fire,
    Skip,
}

impl Player {
    /// A player with no place yet, which has read and written nothing.
    pub(crate) fn new(playback: Playback, clocks: &Clocks) -> Result<Self, TweenError> {
        let Playback { timeline, slots, group, kept, reports_updates, .. } = playback;
        timeline.check_slots(&slots)?;
        let position = span("offset", playback.offset)?.min(timeline.0.cycles().total());
        let begin = span("time to begin at", playback.begin_at.unwrap_or(clocks.host_now()))?
            .min(clocks.host_now());
        let since =
            if playback.paused { clocks.now(group) } else { clocks.group_time(group, begin) };
        let mut playhead = Playhead::new(since, position);
        playhead.set_speed(since, Speed::new(playback.speed)?);
        playhead.set_paused(since, playback.paused);
        Ok(Self {
            id: TimelineId::unplaced(0),
            timeline,
            slots,
            dropped: Box::default(),
            channels: SmallVec::new(),
            group,
            playhead,
            kept,
            reports_updates,
            shown: None,
            position,
            is_fresh: true,
            unannounced: Some(begin),
            ending: None,
        })
    }

    pub(crate) fn targets(&self) -> impl Iterator<Item = Entity> {
        let all = self.layout().targets.iter().map(|target| target.resolve(&self.slots));
        all.filter(|&target| !self.has_dropped(target))
    }

    pub(super) fn has_dropped(&self, target: Entity) -> bool {
        self.dropped.binary_search(&target).is_ok()
    }

    pub(crate) fn state(&self) -> PlayState {
        let unended = if self.playhead.is_paused() { PlayState::Paused } else { PlayState::Active };
        self.ending.unwrap_or(unended)
    }

    /// Its position over all plays when its clock shows `now`.
    pub(crate) fn time(&self, now: Time) -> Time {
        match self.ending {
            None => self.playhead.at(now).clamp(Time::ZERO, self.cycles().total()),
            Some(_) => self.position,
        }
    }

    /// What its channels show when its clock shows `now`, unless they have shown nothing yet.
    pub(crate) fn shown_at(&self, now: Time) -> Option<Shown> {
        let is_complete = self.ending == Some(PlayState::Complete);
        let live = || Pose::new(self.layout(), self.cycles(), self.time(now)).root();
        self.shown.map(|last| if is_complete { last } else { live() })
    }

    /// The position that its events have reached, given the time that it wakes at.
    pub(crate) fn reported_position(&self, now: Time, wake: Time) -> Time {
        // Asleep, it has passed nothing, so it is as if it had been stepped all along.
        if self.playhead.is_moving() && now < wake { self.time(now) } else { self.position }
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
}

/// Stepping.
impl Player {
    /// Raises the events of the player in `slot` up to the end of the step, and frees it if it is spent.
    ///
    /// The page's channels must have been stepped.
    pub(crate) fn wake(page: &mut PageMut<'_>, slot: u32) {
        let Some(mut player) = page.page.players.take(slot) else { return };
        let wake = player.step(page);
        page.page.player_wakes.set(slot, player.group, wake);
        if player.is_spent() {
            Self::free(page, &player);
        } else {
            page.page.players.put(slot, player);
        }
        page.limit_events();
    }

    /// Frees those of a share of the players that stand still, and whose targets are all gone.
    ///
    /// The share goes by serial, so that a loaded game notices a loss at the same step.
    pub(crate) fn sweep(page: &mut PageMut<'_>, step: u64) {
        let players = &page.page.players;
        let is_abandoned = |&slot: &u32| {
            let player = &players[slot];
            let moves = player.playhead.is_moving() && !page.stands(player.group);
            (player.has_ended() || !moves) && player.has_lost_its_targets(page)
        };
        for slot in Vec::from_iter(players.ring(Self::ring_of(step)).filter(is_abandoned)) {
            let Some(mut player) = page.page.players.take(slot) else { continue };
            if !player.has_ended() {
                let time = page.host_turn();
                player.end(page.output, time, Some(CancelReason::TargetGone));
            }
            Self::free(page, &player);
        }
    }

    /// The ring of the player with this serial, which is swept in the step with this number.
    pub(crate) fn ring_of(number: u64) -> u16 {
        (number % u64::from(SWEEP_STEPS)) as u16
    }

    fn has_lost_its_targets(&self, page: &PageMut<'_>) -> bool {
        !self.layout().targets.is_empty() && !self.targets().any(|it| page.access.contains(it))
    }

    /// Frees the slot and the channels of a player that is out of its page.
    fn free(page: &mut PageMut<'_>, player: &Self) {
        page.page.player_wakes.clear(player.id.slot);
        page.page.players.remove(player.id.slot, Self::ring_of(player.id.serial));
        for &channel in &player.channels {
            if channel.page != page.page.index {
                page.output.spent_channels.push((player.id, channel));
            } else if page.page.channel(player.id, channel).is_some() {
                Channel::remove(page, channel.slot);
            }
        }
    }

    /// Returns when it next needs stepping.
    fn step(&mut self, page: &mut PageMut<'_>) -> Time {
        if self.has_ended() || !self.playhead.is_moving() {
            return Time::NEVER;
        }
        let (clocks, group, playhead) = (page.clocks, self.group, self.playhead);
        let stamp = |position| clocks.host_time(group, playhead.reaches(position));
        if let Some(time) = self.unannounced.take() {
            self.raise(page.output, time, TimelineEventKind::Started);
        }
        let (from, to) = (self.position, self.time(clocks.now(group)));
        if let Some(turn) = self.abandoned_turn(page, to) {
            let last = if to < from { turn + Time::TICK } else { turn - Time::TICK };
            self.fire(page.output, last, Repeats::Report, stamp);
            self.end(page.output, stamp(turn), Some(CancelReason::TargetGone));
            return Time::NEVER;
        }

        let completes = to == self.destination();
        self.fire(page.output, to, Repeats::Report, stamp);
        if self.reports_updates && (completes || !page.stands(group)) {
            let time = if completes { stamp(to) } else { clocks.host_now() };
            self.raise(page.output, time, TimelineEventKind::Updated(to));
        }
        if completes {
            self.show(*self.cycles(), to);
            self.end(page.output, stamp(to), None);
            return Time::NEVER;
        }
        if self.reports_updates {
            return Time::ZERO;
        }
        let backwards = playhead.is_backwards();
        let clearance = Pose::new(self.layout(), self.cycles(), to).clearance_of_signals(backwards);
        playhead.reaches(if backwards { to - clearance } else { to + clearance })
    }

    /// The first turn on the way to `to`, if this is endless and all that it animates is gone.
    fn abandoned_turn(&self, page: &PageMut<'_>, to: Time) -> Option<Time> {
        let cycles = self.cycles();
        let play = cycles.locate(self.position).play;
        let turn = match cycles.locate(to).play {
            reached if reached == play || cycles.plays != Plays::Forever => return None,
            reached if reached > play => cycles.start_of(play + 1),
            _ => cycles.start_of(play) - Time::TICK,
        };
        self.has_lost_its_targets(page).then_some(turn)
    }

    /// Raises what lies between its position and `to`, which becomes its position.
    fn fire(
        &mut self,
        output: &mut Output,
        to: Time,
        repeats: Repeats,
        stamp: impl Fn(Time) -> Time,
    ) {
        let includes_from = std::mem::take(&mut self.is_fresh);
        let from = std::mem::replace(&mut self.position, to);
        let motion = Move { from, to, includes_from, repeats };
        let Output { passed, timeline_events, .. } = output;
        signals::collect(self.layout(), &self.slots, motion, passed);
        if !self.dropped.is_empty() {
            passed.retain(|it| !matches!(it.kind, TimelineEventKind::Cue(target, _) if self.has_dropped(target)));
        }
        timeline_events.extend(passed.drain(..).map(|Passed { position, kind, .. }| {
            TimelineEvent { time: stamp(position), timeline: self.id, kind }
        }));
    }

    fn end(&mut self, output: &mut Output, time: Time, reason: Option<CancelReason>) {
        self.ending = Some(if reason.is_some() { PlayState::Stopped } else { PlayState::Complete });
        self.kept &= reason != Some(CancelReason::TargetGone);
        self.raise(
            output,
            time,
            reason.map_or(TimelineEventKind::Completed, TimelineEventKind::Cancelled),
        );
    }

    fn raise(&self, output: &mut Output, time: Time, kind: TimelineEventKind) {
        output.timeline_events.push(TimelineEvent { time, timeline: self.id, kind });
    }

    fn show(&mut self, cycles: Cycles, position: Time) -> Show {
        self.shown = Some(Pose::new(self.layout(), &cycles, position).root());
        Some((cycles, position))
    }
}

/// What the host can do between steps.
impl Player {
    /// Readies it for a change, given the time that it would have woken at.
    pub(crate) fn interrupt(&mut self, clocks: &Clocks, wake: Time) {
        if self.has_ended() || !self.playhead.is_moving() {
            // If it has yet to start, that will be no sooner than this.
            self.unannounced = self.unannounced.and(Some(clocks.host_now()));
        }
        // A sleeping player's position is stale. Move it up, or reversing would fire the wrong calls.
        self.position = self.reported_position(clocks.now(self.group), wake);
    }

    /// Shows its values, so that the next frame drawn is right. Its events wait for the step.
    pub(crate) fn show_unless_paused(&mut self, clocks: &Clocks) -> Show {
        (self.state() == PlayState::Active).then(|| self.show_now(clocks))?
    }

    /// Shows the children that have been added, unless it has ended or has yet to show anything.
    pub(crate) fn show_additions(&mut self, clocks: &Clocks) -> Show {
        (self.shown.is_some() && !self.has_ended()).then(|| self.show_now(clocks))?
    }

    fn show_now(&mut self, clocks: &Clocks) -> Show {
        self.show(*self.cycles(), self.time(clocks.now(self.group)))
    }

    pub(super) fn resume(&mut self, clocks: &Clocks) -> Show {
        self.playhead.set_paused(clocks.now(self.group), false);
        self.show_unless_paused(clocks)
    }

    /// Sets it going in a direction, from where it is.
    pub(super) fn head(&mut self, clocks: &Clocks, output: &mut Output, heading: Heading) -> Show {
        let is_at_end = self.ending == Some(PlayState::Complete) && !self.playhead.is_backwards();
        if is_at_end && heading == Heading::Forwards {
            return self.restart(clocks, output);
        }
        let now = clocks.now(self.group);
        if self.time(now) != self.playhead.at(now) {
            self.playhead.seek(now, self.time(now));
        }
        self.ending = None;
        self.playhead.set_backwards(now, heading == Heading::Backwards);
        self.resume(clocks)
    }

    pub(super) fn restart(&mut self, clocks: &Clocks, output: &mut Output) -> Show {
        let (now, show) =
            (clocks.now(self.group), self.seek(clocks, output, Time::ZERO, Calls::Skip));
        self.playhead.set_backwards(now, false);
        self.playhead.set_paused(now, false);
        self.is_fresh = true;
        self.unannounced = Some(clocks.host_now());
        show
    }

    pub(super) fn seek(
        &mut self,
        clocks: &Clocks,
        output: &mut Output,
        to: Time,
        calls: Calls,
    ) -> Show {
        let (now, to) = (clocks.now(self.group), to.min(self.cycles().total()));
        if self.ending.take() == Some(PlayState::Stopped) {
            self.playhead.set_paused(now, true);
        }
        self.playhead.seek(now, to);
        if calls == Calls::Fire {
            self.fire(output, to, Repeats::Skip, |_| clocks.host_now());
        } else if to != self.position {
            self.position = to;
            self.is_fresh = false;
        }
        self.show_now(clocks)
    }

    pub(super) fn finish(&mut self, clocks: &Clocks, output: &mut Output) -> Show {
        if self.has_ended() {
            return None;
        }
        let mut cycles = *self.cycles();
        if self.destination() == Time::NEVER {
            cycles = cycles_ending_at(cycles, self.time(clocks.now(self.group)));
        }
        self.position = self.destination().min(cycles.total());
        self.end(output, clocks.host_now(), None);
        self.show(cycles, self.position)
    }

    pub(super) fn stop(&mut self, clocks: &Clocks, output: &mut Output) -> Show {
        if !self.has_ended() {
            self.position = self.time(clocks.now(self.group));
            self.end(output, clocks.host_now(), Some(CancelReason::Stopped));
        }
        None
    }
}
