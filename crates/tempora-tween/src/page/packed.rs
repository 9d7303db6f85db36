//! The short form of a plain tween, and fast paths for its start, repeats and completion.
//!
//! Most tweens run one field from here to there and are never touched again. For those, the lane
//! holds the field, ease, group and values, and the record only the timing. Anything else that
//! happens to one first unpacks it into a [`Run`], where every rule is written once.

use hecs::Entity;
use tempora_core::internal::{Cycles, Playhead, Speed};
use tempora_core::{Clocks, Group, Plays, Time};

use super::records::Body;
use super::run::{Phase, Run, Strand, Wake};
use super::{Page, PageMut, cell_of};
use crate::event::{Output, TweenEvent, TweenEventKind, TweenId};
use crate::field::{Access, Raw};
use crate::lanes::{Lane, Leg, TrackId, Tracks, progress};
use crate::motion::{Motion, Part, Shape, Turn};
use crate::tween::{Spec, Timing};

const FOREVER: u32 = u32::MAX;

/// In this order, the last `bool` has room for the tag of [`Body`].
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Packed {
    /// When the current play began, on its group's clock.
    play_start: Time,
    length: Time,
    play: u32,
    /// Or [`FOREVER`].
    last_play: u32,
    pub(super) cell: u16,
    pub(super) track: TrackId,
    group: Group,
    yoyo: bool,
    /// Whether the start value was given, rather than read.
    has_start: bool,
}

/// What came of [`PageMut::turn_packed`].
pub(super) enum Turning {
    NotYet,
    /// It has begun its next play or reached its end, and has that to report.
    Turned,
    /// It is not packed, or has more than one boundary to cross. Nothing has changed.
    NotSimple,
}

impl Packed {
    #[inline]
    fn is_mirrored(&self) -> bool {
        self.yoyo && self.play % 2 == 1
    }

    #[inline]
    fn leg(&self) -> Option<Leg> {
        Leg::new(self.play_start, self.length, self.is_mirrored())
    }
}

/// A checked tween that is about to start.
#[derive(Clone, Copy)]
pub(crate) struct Launch<'a> {
    pub(crate) serial: u64,
    pub(crate) target: Entity,
    pub(crate) spec: &'a Spec,
    pub(crate) timing: &'a Timing,
    /// The value of its first field.
    pub(crate) found: Raw,
}

impl Page {
    /// Starts a tween in the short form, or changes nothing if it does not fit that.
    ///
    /// Returns its handle, and the value to write unless that is the one that it found.
    #[inline(always)]
    pub(crate) fn start_packed(
        &mut self,
        tracks: &mut Tracks,
        clocks: &Clocks,
        output: &mut Output,
        Launch { serial, target, spec, timing, found }: Launch<'_>,
    ) -> Option<(TweenId, Option<Raw>)> {
        let (Timing { shape, cycles, speed }, begin) = (timing, spec.beginning(clocks));
        let [part] = spec.parts.as_slice() else { return None };
        let (from, to) = match part.motion {
            Motion::To(to) if part.mixer.kind.is_finite(found) => (found, to),
            Motion::FromTo(from, to) => (from, to),
            _ => return None,
        };
        let is_plain = part.mixer.is_lerp()
            && part.mixer.turn == Turn::Plain
            && !(shape.additive || shape.same_curve || spec.kept || spec.reports_updates)
            && (spec.delay, cycles.gap, *speed) == (Time::ZERO, Time::ZERO, Speed::ONE)
            && begin.host <= clocks.host_now();
        let (cell, id) = (cell_of(target), self.next_id(serial));
        let has_rival =
            || self.rivals(tracks, cell, part.field, part.field.full()).next().is_some();
        if !is_plain || (self.tweens_at(target).next().is_some() && has_rival()) {
            return None;
        }

        let mut point = cycles.locate(spec.offset);
        let packed = Packed {
            play_start: begin.time - point.elapsed,
            length: cycles.length,
            play: u32::try_from(point.play).ok().filter(|&play| play != FOREVER)?,
            last_play: cycles.last_play().try_into().unwrap_or(FOREVER),
            cell,
            track: TrackId::default(),
            group: spec.group,
            yoyo: cycles.yoyo,
            has_start: matches!(part.motion, Motion::FromTo(..)),
        };
        point.elapsed = clocks.now(spec.group) - packed.play_start;
        let leg = packed.leg().filter(|_| point.elapsed < cycles.length)?;
        let lane = Lane { ease: shape.ease, group: spec.group, leg, from, to, owner: id.slot };
        let track = tracks.insert(part.field, cell, &lane)?;

        self.records.insert(serial, cell, Body::Packed(Packed { track, ..packed }), true);
        let kind = TweenEventKind::Started;
        output.tween_events.push(TweenEvent { time: begin.host, tween: id, target, kind });
        let has_moved = packed.has_start || point.mirrored || point.elapsed > Time::ZERO;
        let eased = || lane.ease.apply(progress(point, cycles.length)).into();
        Some((id, has_moved.then(|| part.mixer.mix(from, to, eased()))))
    }
}

impl Launch<'_> {
    /// Writes the value that [`Page::start_packed`] returned.
    #[inline]
    pub(crate) fn show(&self, access: &mut Access<'_>, value: Option<Raw>) {
        if let (Some(value), [part]) = (value, self.spec.parts.as_slice()) {
            part.field.write(access, self.target, value, part.field.full());
        }
    }
}

impl PageMut<'_> {
    /// [`Page::start_packed`], with the first value written.
    pub(super) fn start_packed(&mut self, launch: Launch<'_>) -> Option<TweenId> {
        let (id, value) =
            self.page.start_packed(&mut self.lanes.tweens, self.clocks, self.output, launch)?;
        launch.show(&mut self.access, value);
        Some(id)
    }

    /// Readies the lane of a packed tween whose leg may have ended, before lanes are written.
    #[inline]
    pub(super) fn turn_packed(&mut self, slot: u32) -> Turning {
        let Body::Packed(packed) = &mut self.page.records[slot].body else {
            return Turning::NotSimple;
        };
        let now = self.clocks.now(packed.group);
        let boundary = packed.play_start + packed.length;
        if now < boundary {
            if let Some(leg) = packed.leg() {
                self.lanes.tweens[packed.track].set_leg(packed.cell, leg);
            }
            return Turning::NotYet;
        }
        // A lane that is past its end writes exactly its end value, so the last play needs no help.
        if packed.play != packed.last_play {
            let next = Packed { play_start: boundary, play: packed.play + 1, ..*packed };
            let is_within = now < boundary + packed.length && next.play != FOREVER;
            let Some(leg) = next.leg().filter(|_| is_within) else { return Turning::NotSimple };
            self.lanes.tweens[packed.track].set_leg(packed.cell, leg);
            *packed = next;
        }
        Turning::Turned
    }

    /// Raises the event of a packed tween that has turned, unless the write found its target gone.
    #[inline]
    pub(super) fn report_turn(&mut self, slot: u32) {
        let Body::Packed(packed) = self.page.records[slot].body else { return };
        let (id, target) = (self.page.id(slot), self.page.entity(packed.cell));
        let end = packed.play_start + packed.length;
        let (time, kind) = if self.clocks.now(packed.group) < end {
            (packed.play_start, TweenEventKind::Repeated(1))
        } else {
            self.lanes.tweens[packed.track].remove(packed.cell);
            self.page.records.remove(slot, packed.cell);
            (end, TweenEventKind::Completed)
        };
        self.raise(self.clocks.host_time(packed.group, time), id, target, kind);
    }

    /// The full form of a packed tween, which shares its lane.
    pub(super) fn unpack(&self, slot: u32, packed: Packed) -> Run {
        let track = &self.lanes.tweens[packed.track];
        let Lane { ease, group, from, to, .. } = track.lane(packed.cell);
        let Packed { length, yoyo, .. } = packed;
        let plays = packed.last_play.checked_add(1).map_or(Plays::Forever, Plays::Times);
        let timing = Timing {
            shape: Shape { length, ease, same_curve: false, accumulate: false, additive: false },
            cycles: Cycles { length, gap: Time::ZERO, plays, yoyo },
            speed: Speed::ONE,
        };
        let motion = if packed.has_start { Motion::FromTo(from, to) } else { Motion::To(to) };
        let part = Part::new(track.field(), motion);

        let mut run = Run::bare(self.page.id(slot), self.page.entity(packed.cell), group, timing);
        run.strands.push(Strand {
            owned: part.field.full(),
            part,
            found: from,
            track: Some(packed.track),
        });
        run.play = packed.play.into();
        run.posed = run.cycles.start_of(run.play);
        run.playhead = Playhead::new(packed.play_start, run.posed);
        (run.phase, run.has_read, run.wake) = (Phase::Running, true, Wake::Lanes);
        run
    }
}
