//! One channel of one playing timeline: the part that writes values.
//!
//! A channel lives in its target's page, with a copy of its player's playhead, and wakes by itself.
//! So a timeline runs on all threads wherever its targets are. What a channel shows depends only on
//! its position and on the values that its tweens found: playing, seeking and reversing are one
//! computation.

use std::ops::Range;

use educe::Educe;
use hecs::Entity;
use smallvec::SmallVec;
use tempora_core::internal::{Cycles, Playhead};
use tempora_core::{Group, Time};

use super::channel_plan::{ChannelPlan, Claim};
use super::layout::{FieldTween, Layout};
use super::pose::{Placement, Pose};
use super::{Player, Timeline, shortcut};
use crate::field::{AnyField, FieldId, Mask, Offset, Raw};
use crate::motion::Cursor;
use crate::slab::Slab;
use crate::storage::{Entities, LaneAddress, Lanes, PageMut, Pass, TrackKey, When};
use crate::time_range::TimeRange;

/// A play, and a time within it. A position would not do: the end of one play is the next's start.
pub(crate) type Shown = (u64, Time);

/// Where a channel is. It has gone if what is there belongs to another timeline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ChannelId {
    pub(crate) page: u32,
    pub(crate) slot: u32,
}

#[derive(Debug, Educe)]
#[educe(Clone)]
pub(crate) struct Channel {
    pub(super) timeline: Timeline,
    pub(crate) state: ChannelState,
}

#[derive(Debug, Educe)]
#[educe(Clone)]
pub(crate) struct ChannelState {
    /// Its player's.
    pub(crate) serial: u64,
    /// Its index among the timeline's channels.
    pub(crate) index: u32,
    pub(super) local_id: u16,
    pub(super) group: Group,
    pub(super) playhead: Playhead,
    /// Above that of every older channel on its scalars, so that its lanes write later.
    rank: u32,
    /// Whether another channel has been on its scalars.
    pub(super) is_shared: bool,
    /// For each member, the value that it found.
    pub(crate) found: SmallVec<[Option<Raw>; 2]>,
    /// How many members the playhead has reached.
    pub(crate) reached: u32,
    /// Where its values were last brought to.
    pub(super) shown: Shown,
    /// The field and scalars of each of its lanes. An entry with no scalars is unused.
    pub(super) lanes: [(FieldId, Mask); 4],
}

/// What a player has read and shown, in a form that outlasts a save or a new layout.
#[derive(Default)]
pub(crate) struct Readings {
    /// For each of the timeline's tweens, the value that it found.
    pub(crate) found: Vec<Option<Raw>>,
    /// How many of them the playhead has reached, in order of start.
    pub(crate) reached: u32,
    pub(crate) shown: Shown,
}

/// Which values a channel writes for itself, as it plans its lanes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Writes {
    All,
    /// Those that no lane is about to write.
    Resting,
    None,
}

impl Channel {
    /// Adds channel number `index` of `player` on an entity that has been admitted to `page`.
    pub(crate) fn add(
        page: &mut PageMut<'_>,
        player: &Player,
        index: usize,
        local_id: u16,
        readings: &Readings,
    ) -> ChannelId {
        let plan = &player.timeline.0.channels[index];
        let found =
            plan.members.iter().map(|member| readings.found.get(member.tween).copied().flatten());
        let mut state = ChannelState {
            serial: player.id.serial,
            index: index as u32,
            local_id,
            group: player.group,
            playhead: player.playhead,
            rank: 0,
            is_shared: false,
            found: found.collect(),
            reached: plan.members.partition_point(|member| member.start_rank < readings.reached)
                as u32,
            shown: readings.shown,
            lanes: Default::default(),
        };
        if plan.is_offset {
            // An offset starts from zero, and has nothing to read.
            state.found[0] = Some(plan.field.kind().zero());
            state.reached = 1;
        }
        let channel = Self { timeline: player.timeline.clone(), state };
        let age = |channel: &Self| (channel.state.serial, channel.state.index);
        let slot = page.page.channels.insert_sorted(local_id, channel, age);
        if !plan.is_offset {
            rank_channels(page, local_id);
        }
        ChannelId { page: page.page.index, slot }
    }

    /// Frees the channel in `slot`, with its lanes and its offset.
    pub(crate) fn remove(page: &mut PageMut<'_>, slot: u32) {
        let local_id = page.page.channels[slot].state.local_id;
        edit(page, slot, |channel| channel.stop());
        page.page.channels.remove(slot, local_id);
    }

    /// Takes on the playhead of `player`, and shows its values at a position if one is given.
    pub(super) fn obey(
        page: &mut PageMut<'_>,
        slot: u32,
        player: &Player,
        show: Option<(Cycles, Time)>,
    ) {
        let was_due = page.page.channel_wakes.get(slot) <= page.now(player.group).time;
        edit(page, slot, |channel| {
            channel.state.playhead = player.playhead;
            let wake = match show {
                Some((cycles, position)) => channel.run(&cycles, position, Writes::All),
                // It has values to catch up on, which are left for the step.
                None if was_due => channel.stop_lanes_until(Time::ZERO),
                None => channel.run_now(Writes::None),
            };
            if player.has_ended() { channel.stop() } else { wake }
        });
    }

    /// Brings the channel in `slot` to the present instant of a step.
    #[inline]
    pub(crate) fn wake(page: &mut PageMut<'_>, slot: u32) {
        if page.when != When::StepEnd || shortcut::wake(page, slot).is_none() {
            Self::wake_in_full(page, slot);
        }
    }

    /// Whether the channel in `slot` simply leaves its lane in this step.
    #[inline]
    pub(crate) fn comes_to_rest(page: &PageMut<'_>, slot: u32) -> bool {
        shortcut::comes_to_rest(page, slot)
    }

    #[inline(never)]
    fn wake_in_full(page: &mut PageMut<'_>, slot: u32) {
        let writes = if page.when == When::StepEnd { Writes::Resting } else { Writes::All };
        edit(page, slot, |channel| channel.run_now(writes));
    }

    /// Writes the channel in `slot` as it is just before its next member reads its start value.
    pub(super) fn show_before_reading(page: &mut PageMut<'_>, slot: u32) {
        let wake = page.page.channel_wakes.get(slot);
        edit(page, slot, |channel| {
            let (play, local) = channel.state.shown;
            channel.pose_before(
                channel.state.reached as usize,
                if play == 0 { local } else { Time::ZERO },
            );
            wake
        });
    }

    /// Starts loading what a wake of the channel in `slot` will read, beyond its own record.
    #[inline]
    pub(crate) fn prefetch_parts(
        channels: &Slab<Self>,
        slot: u32,
        lanes: &Lanes,
        entities: &Entities,
    ) {
        let state = &channels[slot].state;
        entities.prefetch(state.local_id);
        for &(field, scalars) in state.lanes.iter().take_while(|lane| lane.1 != 0) {
            if let Some(track) = lanes.track(state.track(field, scalars)) {
                track.prefetch_place(state.local_id);
            }
        }
        if state.is_shared {
            let (previous, next) = channels.neighbours(slot);
            channels.prefetch(previous);
            channels.prefetch(next);
        }
    }

    /// The field that holds all that it writes, unless it is an offset.
    #[inline]
    pub(super) fn base_field(&self) -> Option<AnyField> {
        let plan = self.plan();
        (!plan.is_offset).then_some(plan.field)
    }

    #[inline]
    pub(crate) fn group(&self) -> Group {
        self.state.group
    }

    #[inline]
    pub(super) fn has_lanes(&self) -> bool {
        self.state.lanes[0].1 != 0
    }

    /// Whether a member has yet to read its start value, and must by the time `now` on its clock.
    #[inline]
    pub(super) fn reads_by(&self, now: Time) -> bool {
        let next = self.plan().members.get(self.state.reached as usize);
        let start = |tween: usize| self.timeline.0.tweens[tween].first_read();
        next.is_some_and(|member| start(member.tween) <= self.state.playhead.at(now))
    }

    #[inline]
    pub(super) fn plan(&self) -> &ChannelPlan {
        &self.timeline.0.channels[self.state.index as usize]
    }
}

impl ChannelState {
    #[inline]
    pub(super) fn track(&self, field: FieldId, scalars: Mask) -> TrackKey {
        TrackKey { pass: Pass::Timelines(self.rank), field, scalars, group: self.group }
    }
}

/// Gives each channel on an entity the lowest rank that is above those of the older ones that it meets.
fn rank_channels(page: &mut PageMut<'_>, local_id: u16) {
    // For each field, the rank for the next channel on it, and the slot of the last.
    let mut fields: SmallVec<[(AnyField, u32, u32); 8]> = SmallVec::new();
    let slots: SmallVec<[u32; 8]> = page.page.channels.ring(local_id).collect();
    let mut moved: SmallVec<[(u32, Time); 4]> = SmallVec::new();
    for slot in slots {
        let Some(field) = page.page.channels[slot].base_field() else { continue };
        let mut rank = 0;
        for &(_, next_rank, older) in fields.iter().filter(|(other, ..)| other.meets(field)) {
            rank = rank.max(next_rank);
            page.page.channels[older].state.is_shared = true;
            page.page.channels[slot].state.is_shared = true;
        }
        fields.retain(|(other, ..)| *other != field);
        fields.push((field, rank + 1, slot));
        if page.page.channels[slot].state.rank != rank {
            // All leave their old tracks before any enters its new one, which another may be leaving.
            let wake = page.page.channel_wakes.get(slot);
            moved.extend(page.page.channels[slot].has_lanes().then_some((slot, wake)));
            edit(page, slot, |channel| channel.stop_lanes_until(wake));
            page.page.channels[slot].state.rank = rank;
        }
    }
    for (slot, wake) in moved {
        edit(page, slot, |channel| channel.run_now(Writes::None).min(wake));
    }
}

/// Changes the channel in `slot`. `change` returns when it next needs to wake.
#[inline]
fn edit(page: &mut PageMut<'_>, slot: u32, change: impl FnOnce(&mut OpenChannel<'_, '_>) -> Time) {
    let Some(mut channel) = page.page.channels.take(slot) else { return };
    let Channel { timeline, state } = &mut channel;
    let (layout, target) = (&*timeline.0, page.page.entity(state.local_id));
    let plan = &layout.channels[state.index as usize];
    let wake = page.on_base(state.local_id, |page| {
        change(&mut OpenChannel { page, layout, plan, state, target })
    });
    page.page.channel_wakes.set(slot, channel.state.group, wake);
    page.page.channels.put(slot, channel);
}

/// A channel that is out of its page to be changed.
struct OpenChannel<'p, 'a> {
    page: &'p mut PageMut<'a>,
    layout: &'p Layout,
    plan: &'p ChannelPlan,
    state: &'p mut ChannelState,
    target: Entity,
}

impl<'p> OpenChannel<'p, '_> {
    /// [`run`](Self::run) at the present instant. Within a step, arriving at its end stops it.
    #[inline]
    fn run_now(&mut self, writes: Writes) -> Time {
        if !self.state.playhead.is_moving() {
            return self.stop_lanes_until(Time::NEVER);
        }
        let (cycles, now) = (self.layout.cycles(), self.page.now(self.state.group).time);
        let position = self.state.playhead.at(now).clamp(Time::ZERO, cycles.total());
        let wake = self.run(cycles, position, writes);
        if !(self.page.in_step() && self.has_arrived(position)) {
            return wake;
        }
        if self.plan.is_offset || self.state.playhead.reaches(position) < now {
            return self.stop();
        }
        // On its very end it still has the last word, so its lanes write once more.
        self.state.playhead.set_paused(now, true);
        now + Time::TICK
    }

    /// Brings its values to `position`, and leaves those that are moving to lanes. Returns its wake.
    fn run(&mut self, cycles: &Cycles, position: Time, writes: Writes) -> Time {
        let (pose, playhead) = (Pose::new(self.layout, cycles, position), self.state.playhead);
        let (play, local) = pose.root();
        let furthest = if play == 0 { local } else { cycles.length };
        let touched = match writes {
            Writes::None if self.next_to_read(furthest).is_some() => {
                return self.stop_lanes_until(Time::ZERO);
            }
            Writes::None => 0,
            Writes::All | Writes::Resting => self.sweep_to((play, local), furthest),
        };
        let (interval, steady) = self.plan.interval(self.plan.interval_at(local));
        let (backwards, has_arrived) = (playhead.is_backwards(), self.has_arrived(position));
        let now = self.page.now(self.state.group).time;
        let takes_lanes = playhead.is_moving()
            && (!has_arrived || self.page.in_step() && playhead.reaches(position) == now);

        let mut clearance = pose.clearance(steady, backwards);
        for member in interval.candidates.clone() {
            clearance = clearance.min(pose.clearance_in_repeats(self.tween(member), backwards));
        }
        let (mut lanes, mut lane_count) = (<[(FieldId, Mask); 4]>::default(), 0);
        let mut is_within = false;
        for (claim, scalars) in self.winners(&pose, interval.candidates.clone()) {
            let tween = self.tween(claim.member as usize);
            is_within = claim.placement == Placement::Within;
            let cursor = pose.cursor(tween).filter(|_| takes_lanes && is_within);
            if cursor.is_none() || writes == Writes::All {
                self.write(&pose, claim, scalars & touched);
            }
            if let Some(cursor) = cursor {
                let own_scalars = tween.motion.field.overlap(self.plan.field, scalars);
                lanes[lane_count % 4] = (self.page.fields.id(tween.motion.field), own_scalars);
                let exit = self.set_lane(lanes[lane_count % 4], &pose, claim, cursor);
                clearance =
                    clearance.min(if backwards { position - exit } else { exit - position });
                lane_count += 1;
            }
        }
        self.keep_lanes(lanes);
        if self.plan.is_offset && !is_within {
            self.page.page.offsets.withdraw(self.offset());
        }
        match playhead.is_moving() {
            true if has_arrived => Time::ZERO,
            true => playhead.reaches(if backwards {
                position - clearance
            } else {
                position + clearance
            }),
            false => Time::NEVER,
        }
    }

    /// Moves on from what it last showed, reading the start values of the members on the way.
    ///
    /// Returns the scalars that this passes through a tween on. The rest are the host's to change.
    #[inline]
    fn sweep_to(&mut self, (play, local): Shown, furthest: Time) -> Mask {
        let (last_play, last_local) = self.state.shown;
        let mut swept = shortcut::swept(self.state.shown, (play, local));
        let mut posed = if last_play == 0 { last_local } else { Time::ZERO };
        while let Some((member, start)) = self.next_to_read(furthest) {
            if self.state.found[member].is_none() {
                // A child that was added behind the playhead starts before the sweep does.
                swept.first = swept.first.min(start);
                self.pose_before(member, posed);
                let field = self.tween(member).motion.field;
                self.state.found[member] = field.read(&mut self.page.access, self.target);
                posed = start;
            }
            self.state.reached += 1;
        }
        self.state.shown = (play, local);
        self.plan.moved_within(swept)
    }

    /// The first member not yet reached, and its start, if that is no later than `furthest`.
    #[inline]
    fn next_to_read(&self, furthest: Time) -> Option<(usize, Time)> {
        let member = self.state.reached as usize;
        let start = self.layout.tweens[self.plan.members.get(member)?.tween].first_read();
        (start <= furthest).then_some((member, start))
    }

    /// Writes the values at the instant that `member` starts, for the scalars that move after `since`.
    fn pose_before(&mut self, member: usize, since: Time) {
        let start = self.tween(member).first_read();
        let (before, (interval, _)) = (
            &self.plan.members[member].forerunners,
            self.plan.interval(self.plan.interval_at(start)),
        );
        let candidates =
            before.start.min(interval.candidates.start)..before.end.max(interval.candidates.end);
        let on_the_way = TimeRange { first: since, last: start - Time::TICK };
        let passed = if since < start { self.plan.moved_within(on_the_way) } else { 0 };
        // From its start on, only members that have read count: it must find what the host left.
        let swept = TimeRange { first: start, last: start.max(self.state.shown.1) };
        let touched = (candidates.start..self.plan.members.len())
            .take_while(|&other| self.tween(other).first_read() <= swept.last)
            .filter(|&other| self.state.found[other].is_some())
            .filter(|&other| self.tween(other).reach.meets(swept))
            .fold(passed, |scalars, other| scalars | self.plan.members[other].scalars);
        let pose = Pose::in_first_play(self.layout, start);
        for (claim, scalars) in self.winners(&pose, candidates) {
            self.write(&pose, claim, scalars & touched);
        }
    }

    /// The members among `candidates` that decide the channel, each with its scalars.
    ///
    /// Those that have found nothing are passed over.
    #[inline]
    fn winners(
        &self,
        pose: &Pose<'_>,
        candidates: Range<usize>,
    ) -> impl Iterator<Item = (Claim, Mask)> + use<> {
        let mut winners: SmallVec<[(Claim, Mask); 4]> = SmallVec::new();
        for member in candidates.filter(|&member| self.state.found[member].is_some()) {
            let claim = self.plan.claim(member, pose.placement(self.tween(member)));
            let mut scalars = self.plan.members[member].scalars;
            for (other, others_scalars) in &mut winners {
                if claim > *other {
                    *others_scalars &= !scalars;
                } else {
                    scalars &= !*others_scalars;
                }
            }
            winners.retain(|winner| winner.1 != 0);
            winners.extend((scalars != 0).then_some((claim, scalars)));
        }
        winners.into_iter()
    }

    /// Writes some of the channel's `scalars` as the member of `claim` has them.
    #[inline]
    fn write(&mut self, pose: &Pose<'_>, claim: Claim, scalars: Mask) {
        let (tween, found) =
            (self.tween(claim.member as usize), self.state.found[claim.member as usize]);
        let Some(found) = found.filter(|_| scalars != 0) else { return };
        let value = match claim.placement {
            Placement::Ahead => tween.value_ahead(found),
            Placement::Behind | Placement::Within => {
                tween.sampler(found, self.seed()).value(pose.point(tween))
            }
        };
        let field = tween.motion.field;
        if !self.plan.is_offset {
            field.write(
                &mut self.page.access,
                self.target,
                value,
                field.overlap(self.plan.field, scalars),
            );
        } else if claim.placement == Placement::Within {
            self.page.page.offsets.entry(self.offset()).value.offset = value;
        }
    }

    /// Gives the member of `claim` a lane, and returns the position at which that runs out.
    #[inline]
    fn set_lane(
        &mut self,
        lane: (FieldId, Mask),
        pose: &Pose<'_>,
        claim: Claim,
        cursor: Cursor,
    ) -> Time {
        let (tween, found) =
            (self.tween(claim.member as usize), self.state.found[claim.member as usize]);
        let (sampler, point) =
            (tween.sampler(found.unwrap_or_default(), self.seed()), pose.point(tween));
        let mut segment = sampler.segment(point);
        let span = segment.place(&self.state.playhead, cursor, || sampler.value(point));
        let exit = segment.exit(&self.state.playhead, cursor);
        let LaneAddress { track, id } = self.address(lane);
        self.page.page.lanes.track_mut(track).set(id, &span, &mut segment);
        exit
    }

    /// Removes all its lanes but these.
    #[inline]
    fn keep_lanes(&mut self, kept: [(FieldId, Mask); 4]) {
        let old = std::mem::replace(&mut self.state.lanes, kept);
        for lane in
            old.into_iter().take_while(|lane| lane.1 != 0).filter(|lane| !kept.contains(lane))
        {
            let LaneAddress { track, id } = self.address(lane);
            self.page.page.lanes.track_mut(track).remove(id);
        }
    }

    /// Removes its lanes, and returns `wake`.
    #[inline]
    fn stop_lanes_until(&mut self, wake: Time) -> Time {
        self.keep_lanes(Default::default());
        wake
    }

    /// Leaves its values as they are, but for its offset, and returns that it will not wake.
    fn stop(&mut self) -> Time {
        self.keep_lanes(Default::default());
        if self.plan.is_offset {
            self.page.page.offsets.withdraw(self.offset());
        }
        Time::NEVER
    }

    #[inline]
    fn address(&mut self, (field, scalars): (FieldId, Mask)) -> LaneAddress {
        if self.plan.is_offset {
            return self.page.page.offsets.lane_for(self.offset());
        }
        LaneAddress { track: self.state.track(field, scalars), id: self.state.local_id }
    }

    fn offset(&self) -> Offset {
        let owner = (self.state.serial, self.plan.members[0].tween as u32);
        Offset::new(
            self.target,
            owner,
            (self.page.fields.id(self.plan.field), self.plan.field.kind()),
            self.state.group,
        )
    }

    /// Tells the shake of an offset channel from every other.
    #[inline]
    fn seed(&self) -> u64 {
        self.state.serial.rotate_left(32) ^ self.plan.members[0].tween as u64
    }

    #[inline]
    fn has_arrived(&self, position: Time) -> bool {
        position
            == if self.state.playhead.is_backwards() {
                Time::ZERO
            } else {
                self.layout.cycles().total()
            }
    }

    #[inline]
    fn tween(&self, member: usize) -> &'p FieldTween {
        &self.layout.tweens[self.plan.members[member].tween]
    }
}
