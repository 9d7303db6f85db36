//! Leaving a tween to run unattended: its lanes, and the time at which it next wakes.

use std::borrow::Cow;
use std::ops::Range;

use hecs::Entity;
use tempora_core::internal::CyclePoint;
use tempora_core::{Clocks, Time};

use super::{FieldState, Flags, Phase, TweenState};
use crate::event::TweenId;
use crate::field::{Mask, Offset, Parts, ValueKind};
use crate::motion::aim::Course;
use crate::motion::{Cursor, Direction, Motion};
use crate::output::ChainNews;
use crate::storage::{Entities, LaneAddress, Offsets, Page, PageMut, Pass, TrackKey};

/// Every tween whose lanes are not writing has its target checked once in this many steps.
pub(crate) const SWEEP_STEPS: u32 = 64;

/// Gives a tween its lanes and its wake, as of the present instant.
#[inline]
pub(super) fn plan(page: &mut PageMut<'_>, state: &mut TweenState, id: TweenId) {
    let wake = match state.phase {
        _ if !state.is_moving() => Time::NEVER,
        Phase::Waiting => state.playhead.reaches(state.mark),
        _ => plan_running(page, state),
    };
    let stored = &mut *page.page;
    stored.tween_wakes.set(id.slot, state.group, wake);
    if state.phase == Phase::Waiting {
        stored.delays.expect(page.clocks, state.group, wake, id);
    }
    if !state.has_lanes() && (state.is(Flags::KEPT) || !state.has_ended()) {
        stored.sweeps_left = SWEEP_STEPS;
    }
    if state.is(Flags::REPORTS_UPDATES) {
        let reports = state.phase == Phase::Running && state.is_moving();
        stored.reporters.set(id.slot, state.group, if reports { Time::ZERO } else { Time::NEVER });
    }
    if state.extras.is_some() {
        announce_end(page, state, id);
    }
}

#[inline]
fn plan_running(page: &mut PageMut<'_>, state: &mut TweenState) -> Time {
    let (now, cycles, playhead) = (page.now(state.group).time, state.cycles(), state.playhead);
    let position = state.position(now);
    let point = cycles.locate(position);
    let start = cycles.start_of(point.play);
    let end = start + cycles.length;
    let has_unreported_plays =
        state.mark != position && cycles.locate(state.mark).play != point.play;
    if has_unreported_plays || position == state.destination() {
        return now;
    }
    if point.elapsed >= cycles.length {
        // It rests in a repeat delay.
        let next = if playhead.is_backwards() { end - Time::TICK } else { start + cycles.period() };
        return playhead.reaches(next);
    }
    let direction = Direction::falling_if(point.mirrored);
    let cursor = Cursor { position, local: cycles.local(point), direction };
    let mut exit = if playhead.is_backwards() { (start - Time::TICK).max(Time::ZERO) } else { end };
    for index in 0..state.field_count() {
        if let Some(own_exit) = set_lane(page.page, state, index, point, cursor) {
            exit = if playhead.is_backwards() { exit.max(own_exit) } else { exit.min(own_exit) };
        }
    }
    playhead.reaches(exit)
}

/// Gives a field its lane at `point`, and returns the position at which that runs out.
#[inline]
fn set_lane(
    page: &mut Page,
    state: &mut TweenState,
    index: usize,
    point: CyclePoint,
    cursor: Cursor,
) -> Option<Time> {
    let field = state.field(index);
    let scalars = if state.is(Flags::ADDITIVE) { field.mixer.kind.full() } else { field.owned };
    if scalars == 0 {
        return None;
    }
    let curve = state.curve();
    let sampler = field.sampler(&curve, state.seed(index));
    let mut segment = sampler.segment(point);
    let span = segment.place(&state.playhead, cursor, || sampler.value(point));
    if let Some((entity, _)) = state.goal(index) {
        segment.params.push_bits(entity.to_bits().get());
    }
    let LaneAddress { track, id } =
        address(&mut page.offsets, &page.entities, state, index, scalars);
    page.lanes.track_mut(track).set(id, &span, &mut segment);
    state.field_mut(index).lane = scalars;
    Some(segment.exit(&state.playhead, cursor))
}

#[inline]
fn drop_lanes(page: &mut PageMut<'_>, state: &mut TweenState) {
    let Page { lanes, offsets, entities, .. } = &mut *page.page;
    for index in 0..state.field_count() {
        let scalars = std::mem::take(&mut state.field_mut(index).lane);
        if scalars != 0 {
            let LaneAddress { track, id } = address(offsets, entities, state, index, scalars);
            lanes.track_mut(track).remove(id);
        }
    }
}

#[inline(always)]
pub(super) fn address(
    offsets: &mut Offsets,
    entities: &Entities,
    state: &TweenState,
    index: usize,
    scalars: Mask,
) -> LaneAddress {
    if state.is(Flags::ADDITIVE) {
        return offsets.lane_for(offset(state, entities.get(state.local_id), index));
    }
    LaneAddress { track: track_key(state, index, scalars), id: state.local_id }
}

/// The track of a field that is not additive.
#[inline(always)]
pub(super) fn track_key(state: &TweenState, index: usize, scalars: Mask) -> TrackKey {
    let goal = state.goal(index);
    let pass = goal.map_or(Pass::Tweens, |(_, field)| Pass::Following(field));
    TrackKey { pass, field: state.field(index).field, scalars, group: state.group }
}

/// The offset of one field of an additive tween.
#[inline]
pub(super) fn offset(state: &TweenState, target: Entity, index: usize) -> Offset {
    let (owner, field) = ((state.serial, index as u32), state.field(index));
    Offset::new(target, owner, (field.field, field.mixer.kind), state.group)
}

/// Tells the engine when a tween with successors will complete, if that has changed.
fn announce_end(page: &mut PageMut<'_>, state: &mut TweenState, id: TweenId) {
    let destination = state.destination();
    let will_end =
        !state.successors().is_empty() && state.is_moving() && destination != Time::NEVER;
    // An offset may lie beyond the end, and then it ends as it begins.
    let end = if state.phase == Phase::Waiting { destination.max(state.mark) } else { destination };
    let time = if will_end { state.playhead.reaches(end) } else { Time::NEVER };
    if let Some(extras) = &mut state.extras
        && std::mem::replace(&mut extras.expected_end, time) != time
        && will_end
    {
        page.output.chain_news.push(ChainNews::Expected { tween: id, group: state.group, time });
    }
}

/// Whether the tween in `slot` has a lane that waits for its goal to be read.
#[inline]
pub(crate) fn is_following(page: &Page, slot: u32) -> bool {
    page.tweens
        .get(slot)
        .is_some_and(|state| state.is(Flags::FOLLOWS) && following_lanes(state).next().is_some())
}

/// The tracks of those of a tween's fields that follow a goal and have a lane.
#[inline]
fn following_lanes(state: &TweenState) -> impl Iterator<Item = TrackKey> {
    let lanes = state.goals().zip(state.fields()).map(|(_, field)| field.lane).enumerate();
    lanes.filter(|&(_, lane)| lane != 0).map(|(index, lane)| track_key(state, index, lane))
}

/// Where one axis of a spring that follows has just taken a goal, starts the others afresh with it.
///
/// They share a playhead, so a record could not hold axes that began at different times.
pub(crate) fn aim_axes_together(page: &mut Page, clocks: &Clocks) {
    let Page { tweens, lanes, .. } = page;
    let states = (0..tweens.extent()).filter_map(|slot| tweens.get(slot));
    for state in states.filter(|state| state.goal(1).is_some()) {
        let awaits = |key| lanes.track(key).is_some_and(|it| it.awaits_restart(state.local_id));
        if following_lanes(state).any(awaits) {
            let since = clocks.now(state.group) - clocks.dt(state.group);
            for key in following_lanes(state) {
                lanes.track_mut(key).restart_spring(state.local_id, since);
            }
        }
    }
}

/// Whether the tween in `slot` has run to its end by its clock.
#[inline]
pub(crate) fn has_arrived(page: &Page, clocks: &Clocks, slot: u32) -> bool {
    page.tweens.get(slot).is_some_and(|state| {
        state.position(clocks.now(state.group)) == state.destination()
            && aimable(state).all(|index| course(page, state, index).is_none())
    })
}

/// Gives a spring a new goal through its lanes, if it is simply on its way and `goal` suits it.
#[inline(always)]
pub(crate) fn aim_spring(
    pages: &mut [Page],
    clocks: &Clocks,
    id: TweenId,
    (kind, goal): (ValueKind, Parts),
) -> Option<()> {
    let Page { tweens, lanes, .. } = pages.get_mut(id.page as usize)?;
    let state = tweens.get(id.slot).filter(|state| state.serial == id.serial)?;
    let (parts, kind, now) = (kind.parts(), kind.of_part(), clocks.now(state.group));
    let can_take = |part: usize| {
        let field = state.field(part);
        let is_spring = matches!(field.motion, Motion::Spring(_));
        is_spring && field.lane != 0 && field.mixer.kind == kind && kind.is_usable(goal[part])
    };
    // The lane starts afresh over a span like its last, so that must have been a first play.
    let is_simple = state.field_count() == parts
        && (0..parts).all(can_take)
        && !state.is(Flags::ADDITIVE | Flags::FOLLOWS)
        && !state.playhead.is_backwards()
        && state.playhead.at(now) < state.cycles().length;
    if !is_simple {
        return None;
    }
    for (part, &goal) in goal[..parts].iter().enumerate() {
        let &FieldState { field, lane: scalars, .. } = state.field(part);
        let key = TrackKey { pass: Pass::Tweens, field, scalars, group: state.group };
        lanes.track_mut(key).aim_spring(state.local_id, (kind, goal), now)?;
    }
    Some(())
}

/// The record of a tween, with whatever its lane has been aimed at since.
pub(crate) fn current<'a>(page: &Page, state: &'a TweenState) -> Cow<'a, TweenState> {
    let mut state = Cow::Borrowed(state);
    for index in aimable(&state) {
        if let Some(course) = course(page, &state, index) {
            take_course(state.to_mut(), index, course);
        }
    }
    state
}

/// Removes a tween's lanes, having brought its record up to date if one has been aimed.
#[inline]
pub(super) fn recall_lanes(page: &mut PageMut<'_>, state: &mut TweenState) {
    for index in aimable(state) {
        if let Some(course) = course(page.page, state, index) {
            take_course(state, index, course);
        }
    }
    drop_lanes(page, state);
}

/// The fields whose lanes can be given goals behind the record's back.
#[inline]
fn aimable(state: &TweenState) -> Range<usize> {
    if state.is(Flags::FOLLOWS) {
        return 0..state.goals().count();
    }
    let is_spring = |field: &&FieldState| matches!(field.motion, Motion::Spring(_));
    0..if state.is(Flags::ADDITIVE) { 0 } else { state.fields().take_while(is_spring).count() }
}

#[inline]
fn course(page: &Page, state: &TweenState, index: usize) -> Option<Course> {
    let scalars = Some(state.field(index).lane).filter(|&scalars| scalars != 0)?;
    page.lanes.track(track_key(state, index, scalars))?.course(state.local_id)
}

fn take_course(state: &mut TweenState, index: usize, course: Course) {
    let field = state.field_mut(index);
    field.start = course.from;
    field.motion.set_goal(course.goal);
    field.motion.set_velocity(course.velocity);
    if let Some(time) = course.restart {
        state.playhead.seek(time, Time::ZERO);
    }
}
