//! Which of a timeline's tweens compete for each field, and when.
//!
//! Building a timeline sorts its tweens into *channels*, and cuts each channel's time into intervals
//! in which the same few tweens decide it. A boundary then costs what changes at it, however long
//! the timeline is.

use std::collections::BTreeSet;
use std::ops::Range;

use tempora_core::Time;
use tempora_core::internal::{ColdSort, SetBits};

use super::Target;
use super::layout::{FieldTween, Layout};
use super::pose::{Placement, Pose};
use crate::field::{AnyField, Mask};
use crate::time_range::TimeRange;

/// The tweens that write one field of one target, or scalars within it. An offset is alone in its own.
#[derive(Debug)]
pub(crate) struct ChannelPlan {
    pub(crate) target: Target,
    pub(super) field: AnyField,
    pub(crate) is_offset: bool,
    /// In the order that the playhead first reaches them.
    pub(crate) members: Vec<Member>,
    /// In order. The first starts at zero.
    intervals: Vec<Interval>,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    /// Its index among the timeline's tweens.
    pub(crate) tween: usize,
    /// Its place among all that write base values, in the order that the playhead first reaches them.
    pub(crate) start_rank: u32,
    /// Its place among this channel's, in the order that they end.
    end_rank: u32,
    /// Which of the channel's scalars it writes.
    pub(super) scalars: Mask,
    /// The members among which are those that decide the channel just before it starts.
    pub(super) forerunners: Range<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Interval {
    start: Time,
    /// The members among which are those that decide the channel.
    pub(super) candidates: Range<usize>,
    /// The scalars of the members that have begun, or hold their starts, and have not ended.
    moving: Mask,
    /// The claim of a member that is in no repeating scope, and that decides the whole channel alone.
    pub(super) sole: Option<Claim>,
}

/// The claim of a member to a scalar: the highest decides it.
///
/// The latest starter among running members wins; failing that, the one that ended last; failing
/// that, the first one ahead, which puts back what it found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim {
    pub(super) placement: Placement,
    rank: u32,
    pub(super) member: u32,
}

impl ChannelPlan {
    /// The index of the interval that holds `time`.
    #[inline]
    pub(super) fn interval_at(&self, time: Time) -> usize {
        self.intervals.partition_point(|interval| interval.start <= time).max(1) - 1
    }

    /// An interval, and the times in it.
    #[inline]
    pub(super) fn interval(&self, index: usize) -> (&Interval, TimeRange) {
        let interval = &self.intervals[index];
        let next = self.intervals.get(index + 1).map_or(Time::NEVER, |next| next.start);
        (interval, TimeRange { first: interval.start, last: next - Time::TICK })
    }

    /// The scalars that a playhead moves when it passes through `times`.
    #[inline]
    pub(super) fn moved_within(&self, times: TimeRange) -> Mask {
        let intervals = &self.intervals[self.interval_at(times.first)..];
        let passed = intervals.iter().take_while(|interval| interval.start <= times.last);
        passed.fold(0, |scalars, interval| scalars | interval.moving)
    }

    #[inline]
    pub(super) fn claim(&self, member: usize, placement: Placement) -> Claim {
        let rank = match placement {
            Placement::Within => member as u32,
            Placement::Behind => self.members[member].end_rank,
            Placement::Ahead => !(member as u32),
        };
        Claim { placement, rank, member: member as u32 }
    }
}

/// Sorts the tweens of `layout` into channels.
pub(super) fn plan_channels(layout: &Layout) -> Vec<ChannelPlan> {
    let tweens = &layout.tweens;
    let (offsets, mut by_start): (Vec<_>, Vec<_>) =
        (0..tweens.len()).partition(|&index| tweens[index].curve.additive);
    by_start.cold_sort_by_key(|&index| tweens[index].first_read());
    let mut by_place = Vec::from_iter(by_start.into_iter().zip(0..));
    by_place.cold_sort_by_key(|&(index, _)| {
        (tweens[index].target, tweens[index].motion.field.nesting_order())
    });

    // In that order, a channel's widest field comes directly before those within it.
    let mut channels: Vec<ChannelPlan> = Vec::new();
    for (index, start_rank) in
        by_place.into_iter().chain(offsets.into_iter().map(|index| (index, 0)))
    {
        let FieldTween { target, ref motion, ref curve, .. } = tweens[index];
        let (field, is_offset) = (motion.field, curve.additive);
        let holds_it =
            |last: &ChannelPlan| !is_offset && last.target == target && last.field.meets(field);
        if !channels.last().is_some_and(holds_it) {
            let (members, intervals) = Default::default();
            channels.push(ChannelPlan { target, field, is_offset, members, intervals });
        }
        let last = channels.len() - 1;
        let scalars = channels[last].field.overlap(field, field.full());
        let member = Member { tween: index, start_rank, end_rank: 0, scalars, forerunners: 0..0 };
        channels[last].members.push(member);
    }
    for channel in &mut channels {
        rank_members(&mut channel.members, tweens);
        cut_intervals(channel, layout);
    }
    channels
}

fn rank_members(members: &mut [Member], tweens: &[FieldTween]) {
    members.cold_sort_by_key(|member| member.start_rank);
    let mut by_end = Vec::from_iter(members);
    by_end.cold_sort_by_key(|member| {
        let tween = &tweens[member.tween];
        (tween.reach.last, tween.first_start + tween.curve.length)
    });
    by_end.into_iter().zip(0..).for_each(|(member, rank)| member.end_rank = rank);
}

/// A sweep through a channel's time, which keeps track of the members that could decide it.
#[derive(Default)]
struct Contenders {
    /// For each scalar, the claims that hold until the next member begins or ends.
    claims: [BTreeSet<Claim>; 4],
    /// The members in a repeating scope that is under way. Their claims change as it repeats.
    repeating: BTreeSet<usize>,
    /// For each scalar, how many members have begun, or hold their starts, and have not ended.
    moving: [usize; 4],
}

impl Contenders {
    fn winners(&self) -> [Option<Claim>; 4] {
        self.claims.each_ref().map(|claims| claims.last().copied())
    }

    fn candidates(&self) -> Range<usize> {
        let winners = self.winners().into_iter().flatten().map(|claim| claim.member as usize);
        let all =
            winners.chain(self.repeating.first().into_iter().chain(self.repeating.last()).copied());
        all.clone().min().unwrap_or(0)..all.max().map_or(0, |last| last + 1)
    }

    fn interval(&self, start: Time, channel: &ChannelPlan, layout: &Layout) -> Interval {
        let moving = (0..4).map(|scalar| Mask::from(self.moving[scalar] > 0) << scalar).sum();
        let candidates = self.candidates();
        let sole = self.winners()[0].filter(|claim| {
            let tween = &layout.tweens[channel.members[claim.member as usize].tween];
            let is_alone = candidates.len() == 1 && self.repeating.is_empty();
            is_alone
                && tween.scope == 0
                && tween.motion.field == channel.field
                && !channel.is_offset
        });
        Interval { start, candidates, moving, sole }
    }

    fn begin_moving(&mut self, scalars: Mask) {
        SetBits::<4>(scalars.into()).for_each(|scalar| self.moving[scalar] += 1);
    }

    fn add(&mut self, scalars: Mask, claim: Claim) {
        SetBits::<4>(scalars.into()).for_each(|scalar| _ = self.claims[scalar].insert(claim));
    }

    fn remove(&mut self, scalars: Mask, claim: Claim) {
        SetBits::<4>(scalars.into()).for_each(|scalar| _ = self.claims[scalar].remove(&claim));
    }
}

fn cut_intervals(channel: &mut ChannelPlan, layout: &Layout) {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    enum Edge {
        End,
        Start,
    }
    let (mut contenders, mut edges) = (Contenders::default(), Vec::new());
    for (index, member) in channel.members.iter().enumerate() {
        let FieldTween { reach, held_start, .. } = layout.tweens[member.tween];
        contenders.add(member.scalars, channel.claim(index, Placement::Ahead));
        if held_start.is_some() {
            contenders.begin_moving(member.scalars);
        }
        edges.extend([
            (reach.first, Edge::Start, index),
            (reach.last + Time::TICK, Edge::End, index),
        ]);
    }
    edges.retain(|&(time, ..)| time <= layout.cycles().length);
    edges.cold_sort();

    channel.intervals.push(contenders.interval(Time::ZERO, channel, layout));
    for (start, edge, index) in edges {
        let Member { tween, scalars, .. } = channel.members[index];
        let tween = &layout.tweens[tween];
        let within = channel.claim(index, Placement::Within);
        let old_winners = contenders.winners();
        if edge == Edge::Start {
            contenders.remove(scalars, channel.claim(index, Placement::Ahead));
            channel.members[index].forerunners = contenders.candidates();
            match tween.scope {
                0 => contenders.add(scalars, within),
                _ => _ = contenders.repeating.insert(index),
            }
            if tween.held_start.is_none() {
                contenders.begin_moving(scalars);
            }
        } else {
            contenders.remove(scalars, within);
            contenders.repeating.remove(&index);
            // A yoyo may end with its tweens ahead again.
            let placement = Pose::in_first_play(layout, start).placement(tween);
            contenders.add(scalars, channel.claim(index, placement));
            SetBits::<4>(scalars.into()).for_each(|scalar| contenders.moving[scalar] -= 1);
        }

        // The end of a member that another has covered changes nothing, and so needs no wake.
        if edge == Edge::End && tween.scope == 0 && contenders.winners() == old_winners {
            continue;
        }
        channel.intervals.pop_if(|last| last.start == start);
        channel.intervals.push(contenders.interval(start, channel, layout));
    }
}
