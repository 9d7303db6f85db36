//! The short form of a plain tween, and fast paths for its start, repeats and completion.
//!
//! Most tweens run one field from here to there and are never touched again. For those, the lane
//! holds the field, ease, group and values, and the record only the timing. Anything else that
//! happens to one first unpacks it into a [`Run`], where every rule is written once.

use hecs::Entity;
use tempora_core::{Cycles, Group, Playhead, Plays, Speed, Time};

use super::records::Body;
use super::run::{Phase, Run, Strand, Wake};
use super::{PageMut, cell_of};
use crate::event::{Moment, TweenEventKind, TweenId};
use crate::field::Raw;
use crate::lanes::{Lane, Leg, TrackId};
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

impl PageMut<'_> {
    /// Starts a tween in the short form, or changes nothing if it does not fit that.
    ///
    /// `found` is the field's value now, and `begin` is not in the future.
    #[inline]
    pub(super) fn start_packed(
        &mut self,
        id: TweenId,
        target: Entity,
        spec: &Spec,
        Timing { shape, cycles, speed }: &Timing,
        found: Raw,
        begin: Moment,
    ) -> Option<()> {
        let [part] = spec.parts.as_slice() else { return None };
        let (from, to) = match part.motion {
            Motion::To(to) => (found, to),
            Motion::FromTo(from, to) => (from, to),
            _ => return None,
        };
        let is_plain = part.mixer.is_lerp()
            && part.mixer.turn == Turn::Plain
            && !(shape.additive || shape.same_curve || spec.kept || spec.reports_updates)
            && (spec.delay, cycles.gap, *speed) == (Time::ZERO, Time::ZERO, Speed::ONE);
        let cell = cell_of(target);
        if !is_plain || self.rivals(cell, part.field, part.field.full()).next().is_some() {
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
        point.elapsed = self.clocks.now(spec.group) - packed.play_start;
        let leg = packed.leg().filter(|_| point.elapsed < cycles.length)?;
        let lane = Lane { ease: shape.ease, group: spec.group, leg, from, to, owner: id.slot };
        let track = self.lanes.tweens.insert(part.field, cell, &lane)?;

        self.page.records.insert(id.serial, cell, Body::Packed(Packed { track, ..packed }), true);
        if packed.has_start || point.mirrored || point.elapsed > Time::ZERO {
            let value = part.mixer.mix(
                from,
                to,
                shape.ease.apply(crate::lanes::progress(point, cycles.length)).into(),
            );
            part.field.write(&mut self.access, target, value, part.field.full());
        }
        self.raise(begin.host, id, target, TweenEventKind::Started);
        Some(())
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
