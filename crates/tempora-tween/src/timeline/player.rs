//! One playing of a timeline.

use hecs::Entity;
use smallvec::SmallVec;
use tempora_core::{Clocks, Cycles, Group, Playhead, Plays, Speed, Time};

use super::layout::{Layout, Leaf, Stretch};
use super::pose::{Pose, Standing};
use super::signals::{self, Move};
use super::{Playback, Timeline};
use crate::error::{TweenError, span};
use crate::event::{CancelReason, Output, PlayState, TimelineEvent, TimelineEventKind, TimelineId};
use crate::field::{Access, Raw};
use crate::lanes::{Lane, Leg, TrackId, Tracks};
use crate::layers::OffsetChange;
use crate::page::cell_of;
use crate::tween::cycles_ending_at;

/// What a player acts on.
pub(crate) struct Stage<'a> {
    pub(crate) access: Access<'a>,
    pub(crate) clocks: &'a Clocks,
    pub(crate) output: &'a mut Output,
    /// Its page's timeline lanes, if it is the only timeline on its targets.
    pub(crate) lanes: Option<&'a mut Tracks>,
}

#[derive(Clone, Debug)]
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
    /// The position that its values and events were last brought to.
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
            self.position = if to < from { turn + Time::TICK } else { turn - Time::TICK };
            self.fire(stage, from, true, stamp);
            return self.end(stage, stamp(turn), Some(CancelReason::TargetGone));
        }

        let completes = to == self.destination();
        self.wake = self.show(stage, *self.cycles(), to, !completes);
        self.fire(stage, from, true, stamp);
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

    /// Raises what lies between `from` and its position.
    fn fire(
        &mut self,
        stage: &mut Stage<'_>,
        from: Time,
        with_repeats: bool,
        stamp: impl Fn(Time) -> Time,
    ) {
        let includes_from = std::mem::take(&mut self.is_fresh);
        let motion = Move { from, to: self.position, includes_from, with_repeats };
        for passed in signals::passed(self.layout(), &self.slots, motion) {
            self.raise(stage, stamp(passed.position), passed.kind);
        }
    }

    /// Moves to `to` and writes the values there. Returns when it next needs stepping.
    fn show(&mut self, stage: &mut Stage<'_>, cycles: Cycles, to: Time, use_lanes: bool) -> Time {
        let from = cycles.locate(std::mem::replace(&mut self.position, to));
        let Self { timeline: Timeline(layout), slots, found, playhead, .. } = self;
        let pose = Pose::within(layout, &cycles, to);
        let (play, local) = pose.root();
        let whole = Stretch::between(Time::ZERO, cycles.length);
        let swept =
            if play == from.play { Stretch::between(cycles.local(from), local) } else { whole };

        let furthest = if play == 0 { local } else { cycles.length };
        while let Some(&index) = layout
            .by_start
            .get(self.reached)
            .filter(|&&leaf| layout.leaves[leaf].first_start <= furthest)
        {
            self.reached += 1;
            if found[index].is_none() {
                found[index] =
                    read_start(layout, index, swept.first, found, slots, &mut stage.access);
            }
        }

        let mut needs_every_step = false;
        for channel in layout.channels.iter().filter(|channel| channel.reach.meets(swept)) {
            pose.decide(channel, swept, found, |leaf, found, scalars| {
                let (field, target) = (leaf.part.field, leaf.target.resolve(slots));
                let run = pose.run(leaf);
                let track =
                    run.filter(|_| use_lanes && scalars == field.full()).and_then(|(zero, one)| {
                        let tracks = stage.lanes.as_mut()?;
                        let (from, end) = leaf.part.line(&leaf.shape, found, pose.point(leaf))?;
                        let leg = Leg::between(playhead, to + zero, to + one)?;
                        let lane = Lane {
                            ease: leaf.shape.ease,
                            group: self.group,
                            leg,
                            from,
                            to: end,
                            owner: self.id.slot,
                        };
                        tracks.insert(field, cell_of(target), &lane)
                    });
                if let Some(track) = track {
                    return self.lanes.push((track, cell_of(target)));
                }
                needs_every_step |= run.is_some();
                field.write(&mut stage.access, target, pose.value(leaf, found), scalars);
            });
        }
        for &index in layout.additive.iter().filter(|&&leaf| layout.leaves[leaf].reach.meets(swept))
        {
            let leaf = &layout.leaves[index];
            let seed = self.id.serial.rotate_left(32) ^ index as u64;
            let offset = (pose.standing(leaf) == Standing::Within).then(|| {
                leaf.part.sample(&leaf.shape, leaf.part.field.kind().zero(), pose.point(leaf), seed)
            });
            needs_every_step |= pose.run(leaf).is_some();
            let key = (leaf.target.resolve(slots), self.id.serial, index as u32);
            stage.output.offsets.push(OffsetChange { key, field: leaf.part.field, offset });
        }

        let backwards = playhead.is_backwards();
        let clearance = pose.clearance(backwards);
        if needs_every_step {
            Time::ZERO
        } else {
            playhead.reaches(if backwards { to - clearance } else { to + clearance })
        }
    }

    fn end(&mut self, stage: &mut Stage<'_>, time: Time, reason: Option<CancelReason>) {
        self.wake = Time::NEVER;
        self.ending = Some(if reason.is_some() { PlayState::Stopped } else { PlayState::Complete });
        self.kept &= reason != Some(CancelReason::TargetGone);
        self.raise(
            stage,
            time,
            reason.map_or(TimelineEventKind::Completed, TimelineEventKind::Cancelled),
        );
        stage.output.offsets.extend(self.layout().additive.iter().map(|&index| {
            let Leaf { target, part, .. } = &self.layout().leaves[index];
            OffsetChange {
                key: (target.resolve(&self.slots), self.id.serial, index as u32),
                field: part.field,
                offset: None,
            }
        }));
    }

    pub(super) fn drop_lanes(&mut self, stage: &mut Stage<'_>) {
        if let Some(tracks) = &mut stage.lanes {
            self.lanes.drain(..).for_each(|(track, cell)| tracks[track].remove(cell));
        }
    }

    fn raise(&self, stage: &mut Stage<'_>, time: Time, kind: TimelineEventKind) {
        stage.output.timeline_events.push(TimelineEvent { time, timeline: self.id, kind });
    }
}

/// What the host can do between steps.
impl Player {
    /// Leaves it with no lanes and due at the next step, which plans afresh.
    pub(super) fn interrupt(&mut self, stage: &mut Stage<'_>) {
        self.drop_lanes(stage);
        self.wake = Time::ZERO;
    }

    /// Writes the values at its start, so that the first frame drawn is right.
    pub(crate) fn show_start(&mut self, stage: &mut Stage<'_>) {
        let start = std::mem::take(&mut self.position);
        if !self.playhead.is_paused() {
            self.show(stage, *self.cycles(), self.time(stage.clocks.now(self.group)), false);
        }
        // The first step raises the events from here.
        self.position = start;
    }

    pub(crate) fn head(&mut self, stage: &mut Stage<'_>, backwards: bool) {
        if self.ending == Some(PlayState::Complete) && !backwards && !self.playhead.is_backwards() {
            return self.restart(stage);
        }
        let now = stage.clocks.now(self.group);
        if self.time(now) != self.playhead.at(now) {
            self.playhead.seek(now, self.time(now));
        }
        self.ending = None;
        self.playhead.set_backwards(now, backwards);
        self.playhead.set_paused(now, false);
    }

    pub(crate) fn restart(&mut self, stage: &mut Stage<'_>) {
        let now = stage.clocks.now(self.group);
        self.seek(stage, Time::ZERO, false);
        self.playhead.set_backwards(now, false);
        self.playhead.set_paused(now, false);
        (self.is_fresh, self.unannounced) = (true, Some(stage.clocks.host_now()));
    }

    pub(crate) fn seek(&mut self, stage: &mut Stage<'_>, to: Time, fires: bool) {
        let (now, host_now) = (stage.clocks.now(self.group), stage.clocks.host_now());
        let (from, to) = (self.position, to.min(self.cycles().total()));
        let shown = self.time(now);
        if self.ending.take() == Some(PlayState::Stopped) {
            self.playhead.set_paused(now, true);
        }
        self.playhead.seek(now, to);
        // Its lanes have moved it on from `position`, but over no call: those are marks.
        let from = if self.is_fresh { from } else { shown };
        if self.reached == 0 {
            self.position = Time::ZERO;
        }
        self.show(stage, *self.cycles(), to, false);
        if fires {
            self.fire(stage, from, false, |_| host_now);
        }
        self.is_fresh &= from == to;
    }

    pub(crate) fn finish(&mut self, stage: &mut Stage<'_>) {
        if !self.has_ended() {
            let (cycles, to) = match self.destination() {
                Time::NEVER => {
                    let cycles =
                        cycles_ending_at(*self.cycles(), self.time(stage.clocks.now(self.group)));
                    (cycles, cycles.total())
                }
                to => (*self.cycles(), to),
            };
            self.show(stage, cycles, to, false);
            self.end(stage, stage.clocks.host_now(), None);
        }
    }

    pub(crate) fn cancel(&mut self, stage: &mut Stage<'_>, reason: CancelReason) {
        if !self.has_ended() {
            self.position = self.time(stage.clocks.now(self.group));
            self.end(stage, stage.clocks.host_now(), Some(reason));
        }
    }

    /// Swaps in `timeline`, which is its own with more children at the end.
    pub(crate) fn extend(&mut self, timeline: Timeline) -> Result<(), TweenError> {
        check_slots(&timeline, &self.slots)?;
        self.found.resize(timeline.0.leaves.len(), None);
        (self.timeline, self.reached) = (timeline, 0);
        Ok(())
    }
}

fn check_slots(timeline: &Timeline, given: &[Entity]) -> Result<(), TweenError> {
    let (slots, given) = (timeline.slots(), given.len());
    if given >= slots { Ok(()) } else { Err(TweenError::Slots { slots, given }) }
}

/// Poses the channel of leaf `index` as it is when that leaf starts, and reads its field.
fn read_start(
    layout: &Layout,
    index: usize,
    since: Time,
    found: &[Option<Raw>],
    slots: &[Entity],
    access: &mut Access<'_>,
) -> Option<Raw> {
    let Leaf { target, ref part, first_start, channel, .. } = layout.leaves[index];
    let (pose, target) = (Pose::in_first_play(layout, first_start), target.resolve(slots));
    let swept = Stretch::between(since, first_start);
    pose.decide(&layout.channels[channel], swept, found, |leaf, found, scalars| {
        leaf.part.field.write(access, target, pose.value(leaf, found), scalars);
    });
    part.field.read(access, target)
}
