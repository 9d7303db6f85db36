//! Exact hand-overs between a timeline and the other writers of its field.
//!
//! A writer usually jumps from one end of a step to the other, and lanes then write in order of
//! precedence. That is exact unless a writer reads a start value on the way, or two of them come to
//! boundaries in the one step. Then the step is split, for that entity alone: at each boundary in
//! turn, every writer shows what it would if the step ended there.

use smallvec::SmallVec;
use tempora_core::{Group, MAX_CYCLES_PER_STEP, Time};

use super::Channel;
use crate::event::Moment;
use crate::storage::{Page, PageMut};
use crate::tween::edit;

/// A running tween or a channel, by its slot.
#[derive(Clone, Copy)]
enum Writer {
    Tween(u32),
    Channel(u32),
}

impl Writer {
    fn group_and_wake(self, page: &Page) -> (Group, Time) {
        match self {
            Self::Tween(slot) => (page.tweens[slot].group, page.tween_wakes.get(slot)),
            Self::Channel(slot) => (page.channels[slot].state.group, page.channel_wakes.get(slot)),
        }
    }

    fn has_lanes(self, page: &Page) -> bool {
        match self {
            Self::Tween(slot) => page.tweens[slot].has_lanes(),
            Self::Channel(slot) => page.channels[slot].has_lanes(),
        }
    }

    /// Whether it must read a start value by the time `now` on its clock.
    fn reads_by(self, page: &Page, now: Time) -> bool {
        matches!(self, Self::Channel(slot) if page.channels[slot].reads_by(now))
    }
}

/// Which of an entity's channels take part.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Channels {
    All,
    /// Those that share scalars with another, for an entity that no tween is writing.
    Shared,
}

/// Whether any other writer is on the scalars of the channel in `slot`.
#[inline]
pub(crate) fn is_contested(page: &PageMut<'_>, slot: u32) -> bool {
    let (stored, channel) = (&*page.page, &page.page.channels[slot]);
    let meets_channel = |slot: u32| {
        let mut fields = stored.tweens[slot].fields().map(|field| page.fields[field.field]);
        channel.base_field().is_some_and(|ours| fields.any(|field| field.meets(ours)))
    };
    channel.state.is_shared
        || stored.tweens.first(channel.state.local_id).is_some()
            && stored.owners(channel.state.local_id).any(meets_channel)
}

/// Readies the channel in `slot`, which is due, to jump to the end of the step.
#[inline]
pub(crate) fn hand_over_before_waking(page: &mut PageMut<'_>, slot: u32) {
    if is_contested(page, slot) {
        let local_id = page.page.channels[slot].state.local_id;
        let has_tweens = page.page.owners(local_id).next().is_some();
        // One writer that reads nothing can make the last jump by itself.
        split(page, local_id, if has_tweens { Channels::All } else { Channels::Shared }, 1);
    }
}

/// Brings every writer of an entity that has timelines to the present instant of a step, so that its
/// fields hold what they show there.
#[inline]
pub(crate) fn hand_over_to_now(page: &mut PageMut<'_>, local_id: u16) {
    if page.page.channels.first(local_id).is_some() {
        split(page, local_id, Channels::All, 0);
        show(page, local_id, Channels::All);
    }
}

/// Goes from boundary to boundary, until at most `may_remain` writers have one before the present.
fn split(page: &mut PageMut<'_>, local_id: u16, channels: Channels, may_remain: usize) {
    for _ in 0..MAX_CYCLES_PER_STEP {
        let (mut first, mut due, mut reads) = (None::<Moment>, 0, false);
        for writer in writers(page.page, local_id, channels) {
            let (group, wake) = writer.group_and_wake(page.page);
            let now = page.now(group).time;
            if wake <= now {
                let step_start = page.clocks.now(group) - page.clocks.dt(group);
                let at = Moment::within_step(page.clocks, group, wake.max(step_start));
                first = Some(first.map_or(at, |first| first.min(at)));
                due += 1;
                reads |= writer.reads_by(page.page, now);
            }
        }
        match first {
            Some(at) if due > may_remain || reads => {
                page.at(at, |page| show(page, local_id, channels));
            }
            _ => return,
        }
    }
}

/// Writes what each writer shows at the present instant. Those that start there read last of all.
fn show(page: &mut PageMut<'_>, local_id: u16, channels: Channels) {
    let mut readers: SmallVec<[u32; 4]> = SmallVec::new();
    let all: SmallVec<[Writer; 8]> = writers(page.page, local_id, channels).collect();
    for writer in all {
        let (group, wake) = writer.group_and_wake(page.page);
        let now = page.now(group).time;
        if wake > now && (page.stands(group) || !writer.has_lanes(page.page)) {
            continue;
        }
        match writer {
            Writer::Tween(slot) => _ = edit(page, slot, |tween| tween.advance()),
            Writer::Channel(slot) if writer.reads_by(page.page, now) => {
                Channel::show_before_reading(page, slot);
                readers.push(slot);
            }
            Writer::Channel(slot) => Channel::wake(page, slot),
        }
    }
    readers.into_iter().for_each(|slot| Channel::wake(page, slot));
}

/// The writers of an entity's base values, in order of precedence: the last has the last word.
fn writers(page: &Page, local_id: u16, channels: Channels) -> impl Iterator<Item = Writer> {
    let takes_part = move |&slot: &u32| match channels {
        Channels::All => page.channels[slot].base_field().is_some(),
        Channels::Shared => page.channels[slot].state.is_shared,
    };
    let channels = page.channels.ring(local_id).filter(takes_part).map(Writer::Channel);
    page.owners(local_id).map(Writer::Tween).chain(channels)
}
