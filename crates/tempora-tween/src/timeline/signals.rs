//! The calls, cues and repeats that a move of the playhead passes.

use hecs::Entity;
use tempora_core::internal::Cycles;
use tempora_core::{MAX_CYCLES_PER_STEP, Time};

use super::layout::{Layout, Signal};
use crate::event::{self, TimelineEventKind};
use crate::time_range::TimeRange;

/// Repeats within repeats multiply, so all nested scopes together visit at most this many plays.
const MOST_NESTED_PLAYS: u64 = 64 * MAX_CYCLES_PER_STEP;

/// Something passed, at a position over all plays.
#[derive(Clone, Debug)]
pub(crate) struct Passed {
    pub(super) position: Time,
    /// The timeline's play, which orders the end of one before the start of the next.
    play: u64,
    pub(super) kind: TimelineEventKind,
}

/// A move of the playhead, between positions over all plays.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) from: Time,
    pub(super) to: Time,
    /// Whether what lies exactly at `from` has yet to fire.
    pub(super) includes_from: bool,
    pub(super) repeats: Repeats,
}

/// Whether a move raises an event for each play that it enters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeats {
    Report,
    Skip,
}

/// How one scope's time lies along the timeline's positions.
#[derive(Clone, Copy)]
struct Axis {
    origin: Time,
    flipped: bool,
}

impl Axis {
    fn position(self, time: Time) -> Time {
        if self.flipped { self.origin - time } else { self.origin + time }
    }

    fn moved(self, time: Time, flip: bool) -> Self {
        Self { origin: self.position(time), flipped: self.flipped != flip }
    }
}

struct Walk<'a> {
    layout: &'a Layout,
    slots: &'a [Entity],
    backwards: bool,
    root_play: u64,
    nested_plays_left: u64,
    passed: &'a mut Vec<Passed>,
}

/// Fills `passed`, which must be empty, with everything that `motion` passes, in order.
#[inline]
pub(super) fn collect(layout: &Layout, slots: &[Entity], motion: Move, passed: &mut Vec<Passed>) {
    let Move { from, to, includes_from, repeats } = motion;
    let (cycles, backwards) = (layout.cycles(), to < from);
    let mut walk = Walk {
        layout,
        slots,
        backwards,
        root_play: 0,
        nested_plays_left: MOST_NESTED_PLAYS,
        passed,
    };
    if repeats == Repeats::Report {
        walk.passed.extend(event::repeats(cycles.locate(from).play, cycles.locate(to).play).map(
            |(play, count)| {
                let position = if backwards {
                    cycles.start_of(play + 1) - Time::TICK
                } else {
                    cycles.start_of(play)
                };
                Passed { position, play, kind: TimelineEventKind::Repeated(count) }
            },
        ));
    }
    if !layout.scopes[0].signals.is_empty() && (includes_from || from != to) {
        let skip = if includes_from { Time::ZERO } else { Time::TICK };
        let swept = TimeRange::between(if backwards { from - skip } else { from + skip }, to);
        walk.scope(0, swept, Axis { origin: Time::ZERO, flipped: false });
        // Stable, so that ties stay in the order that the walk met them.
        walk.passed.sort_by(|a, b| {
            let order = (a.position, a.play).cmp(&(b.position, b.play));
            if backwards { order.reverse() } else { order }
        });
    }
}

impl Walk<'_> {
    /// Visits the plays of a scope that meet `swept`, which is in the scope's time over all plays.
    fn scope(&mut self, index: usize, swept: TimeRange, axis: Axis) {
        let cycles = self.layout.scopes[index].cycles;
        if !swept.meets(TimeRange::between(Time::ZERO, cycles.total())) {
            return;
        }
        let (lowest, highest) =
            (first_play_reaching(&cycles, swept.first), cycles.locate(swept.last).play);
        let Some(later_plays) = highest.checked_sub(lowest) else { return };
        let rewinding = self.backwards != axis.flipped;
        let play = |nth: u64| if rewinding { highest - nth } else { lowest + nth };

        let mut allowed = MAX_CYCLES_PER_STEP.min(later_plays);
        if index != 0 {
            allowed = allowed.min(self.nested_plays_left);
            self.nested_plays_left -= allowed;
        }
        (0..=allowed).for_each(|nth| self.play(index, play(nth), swept, axis));
        if allowed == later_plays {
            return;
        }
        // The play that the move ends in still fires, so that the next move carries on from it.
        let start = cycles.start_of(play(later_plays));
        let ends_within = index == 0 || swept.first > start || swept.last < start + cycles.length;
        let skipped = later_plays - allowed - u64::from(ends_within);
        if index != 0 && skipped > 0 {
            let first_skipped = cycles.start_of(play(allowed + 1))
                + if rewinding { cycles.length } else { Time::ZERO };
            self.push(axis.position(first_skipped), TimelineEventKind::Skipped(skipped));
        }
        if ends_within {
            self.play(index, play(later_plays), swept, axis);
        }
    }

    fn play(&mut self, index: usize, play: u64, swept: TimeRange, axis: Axis) {
        let scope = &self.layout.scopes[index];
        let (cycles, rewinding) = (&scope.cycles, self.backwards != axis.flipped);
        let start = cycles.start_of(play);
        // A yoyo's turn belongs to the play that arrives at it.
        let turned_into = cycles.yoyo && play != if rewinding { cycles.last_play() } else { 0 };
        let (lead, tail) = (turned_into && !rewinding, turned_into && rewinding);
        let first = (swept.first - start).max(Time::TICK * lead.into());
        let last = (swept.last - start).min(cycles.length - Time::TICK * tail.into());
        if first > last {
            return;
        }
        if index == 0 {
            self.root_play = play;
        }
        let (local, axis) = if cycles.is_mirrored(play) {
            (
                TimeRange::between(cycles.length - first, cycles.length - last),
                axis.moved(start + cycles.length, true),
            )
        } else {
            (TimeRange { first, last }, axis.moved(start, false))
        };
        let visit = |signal| self.signal(signal, local, axis);
        if rewinding != cycles.is_mirrored(play) {
            scope.signals.iter().rev().for_each(visit);
        } else {
            scope.signals.iter().for_each(visit);
        }
    }

    fn signal(&mut self, signal: &Signal, swept: TimeRange, axis: Axis) {
        let is_swept = |time| (swept.first..=swept.last).contains(time);
        match signal {
            Signal::Call(time, name) if is_swept(time) => {
                self.push(axis.position(*time), TimelineEventKind::Call(name.clone()));
            }
            Signal::Cue(time, target, cue) if is_swept(time) => {
                self.push(
                    axis.position(*time),
                    TimelineEventKind::Cue(target.resolve(self.slots), cue.clone()),
                );
            }
            Signal::Scope(index) => {
                let start = self.layout.scopes[*index].start;
                let swept = TimeRange { first: swept.first - start, last: swept.last - start };
                self.scope(*index, swept, axis.moved(start, false));
            }
            Signal::Call(..) | Signal::Cue(..) => {}
        }
    }

    fn push(&mut self, position: Time, kind: TimelineEventKind) {
        self.passed.push(Passed { position, play: self.root_play, kind });
    }
}

/// The first play that ends at or after `time`.
fn first_play_reaching(cycles: &Cycles, time: Time) -> u64 {
    let past_first_end = (time - cycles.length).ticks().max(0).unsigned_abs();
    past_first_end.div_ceil(cycles.period().ticks().max(1).unsigned_abs())
}
