//! A channel's commonest wake, taken without opening it.
//!
//! That is of a steady channel that has read all its start values, in an interval that one member
//! decides. It leaves the page just as `channel` would.

use tempora_core::Time;
use tempora_core::internal::{CyclePoint, Cycles};

use super::channel_plan::Claim;
use super::pose::Placement;
use super::{Channel, Shown};
use crate::motion::Direction;
use crate::storage::{Page, PageMut};
use crate::time_range::TimeRange;
use crate::tween::locate;

/// Where a step leaves a channel.
struct Arrival {
    shown: Shown,
    /// Of the timeline's own time.
    direction: Direction,
    claim: Claim,
    /// The time on its clock at which it leaves the interval, or the play.
    exit: Time,
}

#[inline(always)]
fn arrival(channel: &Channel, now: Time) -> Option<Arrival> {
    let (plan, &Cycles { length, gap, plays, yoyo }) =
        (channel.plan(), channel.timeline.0.cycles());
    let origin = channel.state.playhead.steady_origin()?;
    let has_read = channel.state.reached as usize == plan.members.len();
    let point =
        locate(length, plays, yoyo, now - origin).filter(|_| has_read && gap == Time::ZERO)?;
    let local = if point.mirrored { length - point.elapsed } else { point.elapsed };
    let (interval, times) = plan.interval(plan.interval_at(local));
    let left = match point.mirrored {
        true => local - (times.first - Time::TICK).max(Time::ZERO),
        false => times.last.min(length - Time::TICK) + Time::TICK - local,
    };
    let direction = Direction::falling_if(point.mirrored);
    Some(Arrival { shown: (point.play, local), direction, claim: interval.sole?, exit: now + left })
}

#[inline]
pub(super) fn comes_to_rest(page: &PageMut<'_>, slot: u32) -> bool {
    let channel = &page.page.channels[slot];
    channel.has_lanes()
        && arrival(channel, page.clocks.now(channel.group()))
            .is_some_and(|arrival| arrival.claim.placement != Placement::Within)
}

/// Brings the channel in `slot` to the end of the step, with the offsets off, or else changes nothing.
#[inline]
pub(super) fn wake(page: &mut PageMut<'_>, slot: u32) -> Option<()> {
    let Page { channels, channel_wakes, lanes, entities, .. } = &mut *page.page;
    let channel = channels.get_mut(slot)?;
    let now = page.clocks.now(channel.group());
    let Arrival { shown: (play, local), direction, claim, mut exit } = arrival(channel, now)?;
    let Channel { timeline, state } = channel;
    let plan = &timeline.0.channels[state.index as usize];
    let tween = &timeline.0.tweens[plan.members[claim.member as usize].tween];
    let found = state.found[claim.member as usize]?;
    let (sampler, field) = (tween.sampler(found, 0), plan.field);
    let elapsed = (local - tween.start).min(tween.curve.length);
    let point = CyclePoint { play: 0, elapsed, mirrored: false };
    let (old_field, old_scalars) = state.lanes[0];
    if old_scalars != 0 && (old_scalars != field.full() || page.fields[old_field] != field) {
        return None;
    }

    if claim.placement == Placement::Within {
        let line = sampler.line(point)?;
        let (span, line_exit) = line.place(now, elapsed, direction)?;
        let (id, scalars) = (page.fields.id(field), field.full());
        lanes.track_mut(state.track(id, scalars)).set_line(
            state.local_id,
            &span,
            sampler.mixer,
            &line,
        );
        state.lanes[0] = (id, scalars);
        exit = exit.min(line_exit);
    } else {
        if old_scalars != 0 {
            lanes.track_mut(state.track(old_field, old_scalars)).remove(state.local_id);
            state.lanes[0] = Default::default();
        }
        let touched = plan.moved_within(swept(state.shown, (play, local)));
        if touched != 0 {
            let value = if claim.placement == Placement::Ahead {
                tween.value_ahead(found)
            } else {
                sampler.value(point)
            };
            field.write(&mut page.access, entities.get(state.local_id), value, touched);
        }
    }
    state.shown = (play, local);
    channel_wakes.set(slot, state.group, exit);
    Some(())
}

/// The timeline's times that a playhead passes between showing two.
#[inline(always)]
pub(super) fn swept((last_play, last_local): Shown, (play, local): Shown) -> TimeRange {
    match play == last_play {
        true => TimeRange::between(last_local, local),
        false => TimeRange { first: Time::ZERO, last: Time::NEVER },
    }
}
