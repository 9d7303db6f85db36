//! When each record of a slab next needs attention, on its group's clock.

use educe::Educe;
use tempora_core::internal::SetBits;
use tempora_core::{Clocks, Group, Simd, Time};

use crate::prefetch::prefetch_whole;

/// How many consecutive slots are passed over with one comparison.
const RUN: usize = 16;

/// How many runs are compared at once.
const BATCH: usize = 64;

/// A time for each slot. They lie apart from the records, so that a step scans little memory.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Wakes {
    times: Vec<[Time; RUN]>,
    /// The group of each slot. Slots beyond the end are in the default group, as most are.
    groups: Vec<[Group; RUN]>,
    summaries: Vec<Summary>,
}

#[derive(Debug, Educe)]
#[educe(Clone)]
struct Summary {
    group: Group,
    /// For each run, a time before which none of its slots in this group is due.
    earliest: Vec<Time>,
    /// A bit for each run that has had a slot in this group, unless that is the default one.
    runs: Vec<u64>,
}

impl Wakes {
    #[inline]
    pub(crate) fn get(&self, slot: u32) -> Time {
        self.times.get(slot as usize / RUN).map_or(Time::NEVER, |run| run[slot as usize % RUN])
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, slot: u32, group: Group, time: Time) {
        let (run, index) = (slot as usize / RUN, slot as usize % RUN);
        // Nearly always there is room, and no group but the default.
        if group == Group::DEFAULT
            && self.groups.is_empty()
            && let Some(times) = self.times.get_mut(run)
            && let Some(earliest) = self.summaries[0].earliest.get_mut(run)
        {
            times[index] = time;
            *earliest = time.min(*earliest);
        } else {
            self.set_anywhere(run, index, group, time);
        }
    }

    #[inline(never)]
    fn set_anywhere(&mut self, run: usize, index: usize, group: Group, time: Time) {
        if self.times.len() <= run {
            self.times.resize(run + 1, [Time::NEVER; RUN]);
        }
        self.times[run][index] = time;
        if group != Group::DEFAULT && self.groups.len() <= run {
            self.groups.resize(run + 1, [Group::DEFAULT; RUN]);
        }
        if let Some(groups) = self.groups.get_mut(run) {
            groups[index] = group;
        }
        let position = self.position_of(group).unwrap_or_else(|position| {
            self.summaries
                .insert(position, Summary { group, earliest: Vec::new(), runs: Vec::new() });
            position
        });
        let Summary { earliest, runs, .. } = &mut self.summaries[position];
        if earliest.len() <= run {
            earliest.resize((run + 1).next_multiple_of(BATCH), Time::NEVER);
            runs.resize(earliest.len() / BATCH, 0);
        }
        earliest[run] = earliest[run].min(time);
        runs[run / BATCH] |= 1 << (run % BATCH);
    }

    fn position_of(&self, group: Group) -> Result<usize, usize> {
        self.summaries.binary_search_by_key(&group, |summary| summary.group)
    }

    /// Forgets the slots from `extent` on, which are free.
    pub(crate) fn truncate(&mut self, extent: u32) {
        fn cut<T>(items: &mut Vec<T>, len: usize) {
            items.truncate(len);
            items.shrink_to_fit();
        }
        let runs = (extent as usize).div_ceil(RUN);
        cut(&mut self.times, runs);
        cut(&mut self.groups, runs);
        cut(&mut self.summaries, if runs == 0 { 0 } else { usize::MAX });
        for summary in &mut self.summaries {
            cut(&mut summary.earliest, runs.next_multiple_of(BATCH));
            cut(&mut summary.runs, runs.div_ceil(BATCH));
            summary.earliest.iter_mut().skip(runs).for_each(|time| *time = Time::NEVER);
        }
    }

    /// Every slot of `group`, among others that are near them.
    pub(crate) fn slots_near(&self, group: Group) -> impl Iterator<Item = u32> {
        let batches = self.position_of(group).map_or(&[][..], |at| &self.summaries[at].runs);
        let runs = batches.iter().enumerate().flat_map(move |(batch, &bits)| {
            let bits = if group == Group::DEFAULT { u64::MAX } else { bits };
            SetBits::<BATCH>(bits).map(move |index| batch * BATCH + index)
        });
        runs.flat_map(|run| (run * RUN) as u32..((run + 1) * RUN) as u32)
    }

    /// Makes `slot` never due.
    #[inline]
    pub(crate) fn clear(&mut self, slot: u32) {
        if let Some(run) = self.times.get_mut(slot as usize / RUN) {
            run[slot as usize % RUN] = Time::NEVER;
        }
    }

    /// Every group that a slot has been set in.
    #[inline]
    pub(crate) fn groups(&self) -> impl Iterator<Item = Group> {
        self.summaries.iter().map(|summary| summary.group)
    }

    /// Replaces `due` with the slots whose time has come. Each must then be set again, or cleared.
    pub(crate) fn take_due(&mut self, simd: Simd, clocks: &Clocks, due: &mut Vec<u32>) {
        due.clear();
        if !self.summaries.is_empty() {
            simd.run(
                #[inline(always)]
                || self.find_due(clocks, due),
            );
        }
    }

    #[inline(always)]
    fn find_due(&mut self, clocks: &Clocks, due: &mut Vec<u32>) {
        for Summary { group, earliest, .. } in &mut self.summaries {
            let now = clocks.now(*group);
            for (batch, earliest) in earliest.as_chunks_mut::<BATCH>().0.iter_mut().enumerate() {
                // Which runs are due cannot be predicted, so they are listed without a branch, and
                // all start to load before any is read.
                let runs =
                    SetBits::<BATCH>(have_come(earliest, now)).map(|index| batch * BATCH + index);
                runs.clone().for_each(|run| prefetch_whole(&self.times[run]));
                for run in runs {
                    let mut times = self.times[run];
                    match self.groups.get(run) {
                        Some(groups) => hide_others(&mut times, groups, *group),
                        None if *group == Group::DEFAULT => {}
                        None => continue,
                    }
                    let later =
                        times.iter().map(|&time| if time <= now { Time::NEVER } else { time });
                    earliest[run % BATCH] = later.fold(Time::NEVER, Time::min);
                    let slots = SetBits::<RUN>(have_come(&times, now));
                    slots.for_each(|index| due.push((run * RUN + index) as u32));
                }
            }
        }
    }

    /// The slots of `group` whose time has come, which stay due.
    pub(crate) fn due(&self, group: Group, now: Time) -> impl Iterator<Item = u32> {
        let summary = self.position_of(group).ok().map(|position| &self.summaries[position]);
        let runs = summary.into_iter().flat_map(|summary| summary.earliest.iter().enumerate());
        runs.filter(move |&(_, &earliest)| earliest <= now).flat_map(move |(run, _)| {
            let mut times = self.times[run];
            hide_others(&mut times, self.groups.get(run).unwrap_or(&[Group::DEFAULT; RUN]), group);
            let slots = SetBits::<RUN>(have_come(&times, now));
            slots.map(move |index| (run * RUN + index) as u32)
        })
    }
}

/// A bit for each of `times` that is no later than `now`.
#[inline(always)]
fn have_come<const N: usize>(times: &[Time; N], now: Time) -> u64 {
    // In this form each comparison picks a constant, so that the whole is a few vector instructions.
    let bit = |index: usize| if times[index] > now { 0 } else { 1 << index };
    (0..N).fold(0, |bits, index| bits | bit(index))
}

#[inline(always)]
fn hide_others(times: &mut [Time; RUN], groups: &[Group; RUN], group: Group) {
    for (time, &other) in times.iter_mut().zip(groups) {
        *time = if other == group { *time } else { Time::NEVER };
    }
}
