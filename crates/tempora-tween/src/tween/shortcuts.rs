//! The commonest starts, repeats and ends, taken without opening the tween.
//!
//! Each leaves the page just as `life` and `schedule` would, at a fraction of the cost. Where it
//! does not apply it returns `None`, and leaves the boundary to them.

use tempora_core::internal::{CyclePoint, Cycles, Playhead};
use tempora_core::{Plays, Time};

use super::schedule::{address, track_key};
use super::{FieldState, Flags, Phase, Tween, TweenState};
use crate::engine::{Session, State};
use crate::event::{TweenEvent, TweenEventKind, TweenId};
use crate::field::ValueKind;
use crate::motion::{Curve, Direction, FieldMotion, Motion, Turn};
use crate::slab::End;
use crate::storage::{
    LaneAddress, Lanes, Page, PageMut, Pass, Track, TrackKey, local_id_of, page_of, stands,
};

/// A few months. Below this, even the most plays that a plain tween can have are within the limit.
const LONGEST: Time = Time::from_ticks(Time::LIMIT.ticks() >> 8);

/// Starts a straight line to a value, with plain options and nothing to take over.
#[inline(always)]
pub(crate) fn start_line(session: &mut Session<'_>, tween: &Tween) -> Option<TweenId> {
    let (&Tween { target, ref options }, clocks) = (tween, session.clocks);
    let &[FieldMotion { field, motion: Motion::To(to), start, mixer }] = &*options.fields else {
        return None;
    };
    let (length, begin) = (options.duration?, options.begin_at.unwrap_or(clocks.host_now()));
    let is_valid = (Time::TICK..LONGEST).contains(&length)
        && (Time::ZERO..LONGEST).contains(&options.offset)
        && (Time::ZERO..=clocks.host_now()).contains(&begin)
        && (mixer.turn == Turn::Plain || mixer.kind == ValueKind::F32);
    if !(is_valid && options.is_plain()) {
        return None;
    }
    if let Some(page) = session.state.pages.get(page_of(target) as usize) {
        page.entities.prefetch(local_id_of(target));
        page.tweens.prefetch_vacancy(local_id_of(target));
    }
    let found = field.read(&mut session.access, target)?;
    let from = start.unwrap_or(found);
    if !(mixer.kind.is_usable(from) && mixer.kind.is_usable(to)) {
        return None;
    }
    session.admit(target);
    let State { pages, fields, output, last_serial, .. } = &mut *session.state;
    let (page, local_id) = (&mut pages[page_of(target) as usize], local_id_of(target));
    let is_rival = |slot: u32| page.tweens[slot].owns_any(fields, field, field.full());
    let has_rival = page.tweens.first(local_id).is_some() && page.owners(local_id).any(is_rival);
    if has_rival || page.offsets.records.first(local_id).is_some() {
        return None;
    }

    let (at, now) = (options.beginning(clocks), clocks.now(options.group));
    let position = options.offset + (now - at.time);
    let point = locate(length, options.plays, options.yoyo, position)?;
    let play_start = position - point.elapsed;
    let curve = Curve::plain(length, options.ease.unwrap_or_default());
    let (id, scalars, start_is_given) = (fields.add(field), field.full(), start.is_some());
    let motion = Motion::To(to);
    let first = FieldState {
        motion,
        start: from,
        start_is_given,
        field: id,
        mixer,
        owned: scalars,
        lane: scalars,
    };
    let line = first.sampler(&curve, 0).line(point).filter(|_| play_start <= options.offset)?;
    let (span, _) = line.place(now, curve.local(point), Direction::falling_if(point.mirrored))?;

    *last_serial += 1;
    let slot = page.tweens.reserve(local_id, End::Front);
    let id = TweenId { serial: *last_serial, page: page.index, slot };
    let playhead = Playhead::new(at.time, options.offset);
    let state = TweenState::plain((id.serial, local_id), options, length, playhead, first);
    let track = track_key(&state, 0, scalars);
    let state = page.tweens.put(slot, state);
    page.lanes.track_mut(track).set_line(local_id, &span, mixer, &line);
    page.tween_wakes.set(slot, options.group, now + (length - point.elapsed));
    let kind = TweenEventKind::Started;
    output.tween_events.push(TweenEvent { time: at.host, tween: id, target, kind });
    if position > Time::ZERO || line.from != found {
        let value = state.first_field.sampler(&state.curve(), 0).value(point);
        field.write(&mut session.access, target, value, scalars);
    }
    Some(id)
}

/// Takes a steady tween on to its next key or play, if the step ends within that.
///
/// Its lanes are about to write, and may find its target gone. So a repeat goes in `repeats`, for
/// the caller to raise once they have.
#[inline(always)]
pub(crate) fn run_on(
    page: &mut PageMut<'_>,
    slot: u32,
    repeats: &mut Vec<TweenEvent>,
) -> Option<()> {
    let Page { index: page_index, entities, tweens, tween_wakes, lanes, offsets, .. } =
        &mut *page.page;
    let state = tweens.get_mut(slot)?;
    let (origin, now) = (state.playhead.steady_origin()?, page.clocks.now(state.group));
    let Cycles { length, gap, plays, yoyo } = state.cycles();
    let plays_are_alike = !state.is(Flags::SAME_CURVE | Flags::ACCUMULATE | Flags::FOLLOWS);
    if state.phase != Phase::Running || gap != Time::ZERO || !plays_are_alike {
        return None;
    }
    let point = locate(length, plays, yoyo, now - origin)?;
    let (start, direction) = (now - point.elapsed, Direction::falling_if(point.mirrored));
    let reported = origin + state.mark;
    if reported < start - length || reported >= start + length {
        return None;
    }

    let mut wake = start + length;
    for index in 0..state.field_count() {
        let field = state.field(index);
        if field.lane == 0 && (field.owned != 0 || state.is(Flags::ADDITIVE)) {
            return None;
        } else if field.lane == 0 {
            continue;
        }
        let LaneAddress { track, id } = address(offsets, entities, state, index, field.lane);
        let track = lanes.track_mut(track);
        match field.motion {
            Motion::Keys(_) => wake = wake.min(next_key(track, id, state, field, point, now)?),
            _ => track.retime(id, start, length, direction)?,
        }
    }
    state.mark = now - origin;
    tween_wakes.set(slot, state.group, wake);
    if reported < start {
        repeats.push(TweenEvent {
            time: page.clocks.host_time(state.group, start),
            tween: TweenId { serial: state.serial, page: *page_index, slot },
            target: entities.get(state.local_id),
            kind: TweenEventKind::Repeated(1),
        });
    }
    Some(())
}

/// Puts the lane of `id` between the keys around `point`, and returns the time at which that runs out.
#[inline(never)]
fn next_key(
    track: &mut Track,
    id: u16,
    state: &TweenState,
    field: &FieldState,
    point: CyclePoint,
    now: Time,
) -> Option<Time> {
    let curve = state.curve();
    let line = field.sampler(&curve, 0).line(point)?;
    let (span, exit) =
        line.place(now, curve.local(point), Direction::falling_if(point.mirrored))?;
    track.set_line(id, &span, field.mixer, &line);
    Some(exit)
}

/// Frees a steady run to a value whose lane has just run past its end, and so has written that.
#[inline(always)]
pub(crate) fn complete_line(page: &mut PageMut<'_>, slot: u32) -> Option<()> {
    let Page { index, entities, tweens, tween_wakes, lanes, .. } = &mut *page.page;
    let state = tweens.get(slot).filter(|state| state.extras.is_none())?;
    let (origin, cycles) = (state.playhead.steady_origin()?, state.cycles());
    let (local_id, field) = (state.local_id, &state.first_field);
    let is_plain = Flags::YOYO.contains(state.flags) && matches!(field.motion, Motion::To(_));
    let is_written = field.lane != 0 && !stands(page.clocks, page.missed_a_step, state.group);
    let (total, position) = (cycles.total(), page.clocks.now(state.group) - origin);
    // Far beyond its span, a lane's count of the time has wrapped.
    let has_ended = state.mark >= total - cycles.length && (total..LONGEST).contains(&position);
    if !(is_plain && is_written && has_ended) {
        return None;
    }
    let track = lanes.track_mut(track_key(state, 0, field.lane));
    track.is_running(local_id).then(|| track.remove(local_id))?;
    page.output.tween_events.push(TweenEvent {
        time: page.clocks.host_time(state.group, origin + total),
        tween: TweenId { serial: state.serial, page: *index, slot },
        target: entities.get(local_id),
        kind: TweenEventKind::Completed,
    });
    tween_wakes.clear(slot);
    tweens.remove(slot, local_id);
    Some(())
}

/// Calls `visit` with the track of each base value that `state` writes.
#[inline(always)]
pub(crate) fn visit_tracks(lanes: &Lanes, state: &TweenState, visit: impl Fn(&Track)) {
    let mut visit_field = |field: &FieldState| {
        let (pass, group) = (Pass::Tweens, state.group);
        lanes.track(TrackKey { pass, field: field.field, scalars: field.lane, group }).map(&visit);
    };
    visit_field(&state.first_field);
    if state.extras.is_some() {
        state.fields().skip(1).for_each(&mut visit_field);
    }
}

/// The point at `position` among plays with no gaps, unless that is beyond their ends.
#[inline(always)]
pub(crate) fn locate(length: Time, plays: Plays, yoyo: bool, position: Time) -> Option<CyclePoint> {
    let (position, length) =
        (u64::try_from(position.ticks()).ok()?, length.ticks().cast_unsigned());
    let play = if position < length { 0 } else { position.checked_div(length)? };
    let elapsed = Time::from_ticks((position - play * length).cast_signed());
    let is_within = plays.count().is_none_or(|count| play < count.into());
    is_within.then_some(CyclePoint { play, elapsed, mirrored: yoyo && play % 2 == 1 })
}
