//! The record of one tween.

use bitflags::bitflags;
use educe::Educe;
use glam::DVec4;
use hecs::Entity;
use tempora_core::internal::{CyclePoint, Cycles, Playhead};
use tempora_core::{Ease, Group, Plays, Time};

use super::{Timing, TweenOptions};
use crate::error::TweenError;
use crate::event::TweenId;
use crate::field::{AnyField, FieldId, FieldTable, MOST_PARTS, Mask, Raw, ValueKind};
use crate::motion::{Curve, FieldMotion, Mixer, Motion, Sampler, seed_of_part};
use crate::prefetch::prefetch_whole;

/// Where a tween is in its life.
///
/// | Phase | Start values | Its [`mark`](TweenState::mark) is | Leaves by |
/// |---|---|---|---|
/// | `Idle` | Not read | The position that it will begin at | Being started |
/// | `Waiting` | Not read | The same | Its delay ending, or a stop |
/// | `Withdrawn` | Not read | The same | Being started again |
/// | `Running` | Read | A position in the play that its events have reached | Completing, or a stop |
/// | `Stopped`, `Complete` | Read | The position that it stands at | Being played again |
///
/// Only a kept tween outlives `Withdrawn`, `Stopped` or `Complete`. A pause is its playhead's affair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Idle,
    /// In its delay.
    Waiting,
    /// Stopped before it began.
    Withdrawn,
    Running,
    Stopped,
    Complete,
}

bitflags! {
    /// The options of a tween that are on or off.
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Flags: u8 {
        const YOYO = 1;
        const SAME_CURVE = 1 << 1;
        const ACCUMULATE = 1 << 2;
        const ADDITIVE = 1 << 3;
        const FOLLOWS = 1 << 4;
        const KEPT = 1 << 5;
        const REPORTS_UPDATES = 1 << 6;
        const HOLDS_START = 1 << 7;
    }
}

/// One field of a tween, as it runs.
#[derive(Debug, Educe)]
#[educe(Clone)]
pub(crate) struct FieldState {
    pub(crate) motion: Motion,
    /// The value that it starts from.
    pub(crate) start: Raw,
    /// Whether that was given, rather than found in the field.
    pub(crate) start_is_given: bool,
    pub(crate) field: FieldId,
    pub(crate) mixer: Mixer,
    /// The scalars that no newer tween has taken over.
    pub(crate) owned: Mask,
    /// The scalars that its lane writes: none, if it has no lane.
    pub(super) lane: Mask,
}

impl FieldState {
    /// Turns a `from` into a `from_to`, which runs to `found` however often it is started.
    pub(super) fn keep_goal(&mut self, found: Raw) {
        if let Motion::From(from) = self.motion
            && self.mixer.kind.is_usable(found)
        {
            (self.motion, self.start, self.start_is_given) = (Motion::To(found), from, true);
        }
    }

    /// Takes the motion out of its description.
    #[inline(always)]
    fn new(described: &mut FieldMotion, table: &mut FieldTable) -> Self {
        let FieldMotion { field, start, mixer, .. } = *described;
        Self {
            motion: std::mem::replace(&mut described.motion, Motion::To(Raw::default())),
            start: start.unwrap_or(mixer.kind.zero()),
            start_is_given: start.is_some(),
            field: table.add(field),
            mixer,
            owned: 0,
            lane: 0,
        }
    }

    #[inline]
    pub(super) fn sampler<'a>(&'a self, curve: &'a Curve, seed: u64) -> Sampler<'a> {
        Sampler { motion: &self.motion, mixer: self.mixer, curve, start: self.start, seed }
    }
}

/// What few tweens have. Without it a record is two cache lines, and allocates nothing.
#[derive(Debug, Educe)]
#[educe(Clone)]
pub(crate) struct Extras {
    more_fields: Vec<FieldState>,
    gap: Time,
    /// These two count only where the record's own byte cannot say them.
    plays: Plays,
    ease: Ease,
    /// The entity that it follows, and the field there for each of its first fields.
    goal: Option<(Entity, [Option<FieldId>; MOST_PARTS])>,
    /// The tweens that start when it completes, in order. Some may have been freed.
    pub(crate) successors: Vec<TweenId>,
    /// When the engine believes that it will complete, if it has successors.
    pub(super) expected_end: Time,
}

impl Default for Extras {
    fn default() -> Self {
        Self {
            more_fields: Vec::new(),
            gap: Time::ZERO,
            plays: Plays::ONCE,
            ease: Ease::Linear,
            goal: None,
            successors: Vec::new(),
            expected_end: Time::NEVER,
        }
    }
}

#[derive(Debug, Educe)]
#[educe(Clone)]
pub(crate) struct TweenState {
    pub(crate) serial: u64,
    pub(crate) local_id: u16,
    pub(crate) group: Group,
    pub(crate) flags: Flags,
    pub(crate) phase: Phase,
    /// A position, whose meaning goes by the [`Phase`].
    pub(crate) mark: Time,
    /// During the delay, its position is below the mark.
    pub(crate) playhead: Playhead,
    pub(crate) delay: Time,
    length: Time,
    /// The number of plays, 0 for forever, or [`IN_EXTRAS`].
    plays: u8,
    /// The index of a built-in ease, or [`IN_EXTRAS`].
    ease: u8,
    pub(crate) first_field: FieldState,
    pub(crate) extras: Option<Box<Extras>>,
}

pub(super) const IN_EXTRAS: u8 = u8::MAX;

impl TweenState {
    /// An idle tween, which takes the motions out of `options`.
    #[inline(always)]
    pub(crate) fn new(
        serial: u64,
        local_id: u16,
        options: &mut TweenOptions,
        Timing { curve, cycles, speed }: &Timing,
        table: &mut FieldTable,
    ) -> Self {
        let mut flags = Flags::empty();
        flags.set(Flags::YOYO, cycles.yoyo);
        flags.set(Flags::SAME_CURVE, curve.same_curve);
        flags.set(Flags::ACCUMULATE, curve.accumulate);
        flags.set(Flags::ADDITIVE, curve.additive);
        flags.set(Flags::FOLLOWS, curve.follows);
        flags.set(Flags::KEPT, options.kept);
        flags.set(Flags::HOLDS_START, options.holds_start);
        flags.set(Flags::REPORTS_UPDATES, options.reports_updates);
        let plays = cycles.plays.count().map_or(0, |count| count.try_into().unwrap_or(IN_EXTRAS));
        let ease = curve.ease.index().map_or(IN_EXTRAS, |index| index as u8);
        let goal = options.goal.as_ref().map(|goal| {
            (goal.entity, std::array::from_fn(|part| Some(table.add(*goal.fields.get(part)?))))
        });
        let mut fields = options.fields.iter_mut();
        let first_field = FieldState::new(fields.next().expect("every tween has a field"), table);
        let is_plain = fields.len() == 0
            && cycles.gap == Time::ZERO
            && plays != IN_EXTRAS
            && ease != IN_EXTRAS
            && goal.is_none();
        let extras = (!is_plain).then(|| {
            let more_fields = fields.map(|field| FieldState::new(field, table)).collect();
            let Cycles { gap, plays, .. } = *cycles;
            Box::new(Extras {
                more_fields,
                gap,
                plays,
                ease: curve.ease,
                goal,
                ..Extras::default()
            })
        });
        let mut playhead = Playhead::new(Time::ZERO, Time::ZERO);
        playhead.set_speed(Time::ZERO, *speed);
        Self {
            serial,
            local_id,
            group: options.group,
            flags,
            phase: Phase::Idle,
            mark: options.offset,
            playhead,
            delay: options.delay,
            length: cycles.length,
            plays,
            ease,
            first_field,
            extras,
        }
    }

    /// A running tween whose `options` are [plain](TweenOptions::is_plain).
    #[inline(always)]
    pub(super) fn plain(
        (serial, local_id): (u64, u16),
        options: &TweenOptions,
        length: Time,
        playhead: Playhead,
        first_field: FieldState,
    ) -> Self {
        Self {
            serial,
            local_id,
            group: options.group,
            flags: if options.yoyo { Flags::YOYO } else { Flags::empty() },
            phase: Phase::Running,
            mark: options.offset,
            playhead,
            delay: Time::ZERO,
            length,
            plays: options.plays.count().unwrap_or(0) as u8,
            ease: options.ease.unwrap_or_default().index().unwrap_or(0) as u8,
            first_field,
            extras: None,
        }
    }

    #[inline(always)]
    pub(crate) fn cycles(&self) -> Cycles {
        let plays = match (self.plays, &self.extras) {
            (0, _) => Plays::Forever,
            (IN_EXTRAS, Some(extras)) => extras.plays,
            (count, _) => Plays::Times(count.into()),
        };
        let gap = self.extras.as_ref().map_or(Time::ZERO, |extras| extras.gap);
        Cycles { length: self.length, gap, plays, yoyo: self.is(Flags::YOYO) }
    }

    #[inline(always)]
    pub(crate) fn curve(&self) -> Curve {
        let ease = match (self.ease, &self.extras) {
            (IN_EXTRAS, Some(extras)) => extras.ease,
            (index, _) => *const { &Ease::ALL }.get(usize::from(index)).unwrap_or(&Ease::Linear),
        };
        Curve {
            length: self.length,
            ease,
            same_curve: self.is(Flags::SAME_CURVE),
            accumulate: self.is(Flags::ACCUMULATE),
            additive: self.is(Flags::ADDITIVE),
            follows: self.is(Flags::FOLLOWS),
        }
    }

    /// Whether it has any of `flags`.
    #[inline]
    pub(crate) fn is(&self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    /// The entity and field that one of its fields follows.
    #[inline]
    pub(crate) fn goal(&self, index: usize) -> Option<(Entity, FieldId)> {
        let (entity, fields) = self.extras.as_ref()?.goal.as_ref()?;
        Some((*entity, (*fields.get(index)?)?))
    }

    /// The goals of its first fields. There are several only for the axes of one vector.
    #[inline]
    pub(crate) fn goals(&self) -> impl Iterator<Item = (Entity, FieldId)> {
        (0..).map_while(|index| self.goal(index))
    }

    /// What tells a field's shake from any other, if that was given no seed.
    #[inline]
    pub(super) fn seed(&self, index: usize) -> u64 {
        seed_of_part(self.serial, index)
    }

    pub(crate) fn successors(&self) -> &[TweenId] {
        self.extras.as_ref().map_or(&[], |extras| &extras.successors)
    }

    #[inline]
    pub(crate) fn field_count(&self) -> usize {
        1 + self.extras.as_ref().map_or(0, |extras| extras.more_fields.len())
    }

    #[inline]
    pub(crate) fn field(&self, index: usize) -> &FieldState {
        match &self.extras {
            Some(extras) if index > 0 => &extras.more_fields[index - 1],
            _ => &self.first_field,
        }
    }

    #[inline]
    pub(crate) fn field_mut(&mut self, index: usize) -> &mut FieldState {
        match &mut self.extras {
            Some(extras) if index > 0 => &mut extras.more_fields[index - 1],
            _ => &mut self.first_field,
        }
    }

    #[inline]
    pub(crate) fn fields(&self) -> impl Iterator<Item = &FieldState> {
        (0..self.field_count()).map(|index| self.field(index))
    }

    #[inline]
    pub(crate) fn has_lanes(&self) -> bool {
        self.fields().any(|field| field.lane != 0)
    }

    /// The serial that its offsets have, if it is additive.
    #[inline]
    pub(crate) fn offset_serial(&self) -> Option<u64> {
        self.is(Flags::ADDITIVE).then_some(self.serial)
    }

    #[inline]
    pub(crate) fn owns_scalars(&self) -> bool {
        self.phase == Phase::Running && !self.is(Flags::ADDITIVE)
    }

    /// Whether it owns any of the `scalars` of `field`.
    #[inline]
    pub(crate) fn owns_any(&self, table: &FieldTable, field: AnyField, scalars: Mask) -> bool {
        self.fields().any(|own| table[own.field].overlap(field, scalars) & own.owned != 0)
    }

    /// Whether it has read its start values.
    #[inline]
    pub(crate) fn has_read(&self) -> bool {
        matches!(self.phase, Phase::Running | Phase::Stopped | Phase::Complete)
    }

    #[inline]
    pub(crate) fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Withdrawn | Phase::Stopped | Phase::Complete)
    }

    /// Whether its position changes with its clock.
    #[inline]
    pub(crate) fn is_moving(&self) -> bool {
        matches!(self.phase, Phase::Waiting | Phase::Running) && self.playhead.is_moving()
    }

    /// Its position over all plays when its clock shows `now`.
    #[inline]
    pub(crate) fn position(&self, now: Time) -> Time {
        match self.phase {
            Phase::Running => self.playhead.at(now).clamp(Time::ZERO, self.cycles().total()),
            Phase::Stopped | Phase::Complete => self.mark,
            Phase::Idle | Phase::Waiting | Phase::Withdrawn => Time::ZERO,
        }
    }

    /// The position that it is heading for.
    #[inline]
    pub(super) fn destination(&self) -> Time {
        if self.playhead.is_backwards() { Time::ZERO } else { self.cycles().total() }
    }

    /// Starts loading what hangs off it.
    #[inline]
    pub(crate) fn prefetch_parts(&self) {
        if let Some(extras) = &self.extras {
            prefetch_whole(&**extras);
        }
        if let Motion::Keys(keys) = &self.first_field.motion {
            keys.prefetch();
        }
    }

    /// Whether it is a spring on a value of `kind`, each part of which is then one of its fields.
    #[inline]
    pub(super) fn is_spring_of(&self, kind: ValueKind) -> bool {
        let is_part = |field: &&FieldState| {
            matches!(field.motion, Motion::Spring(_)) && field.mixer.kind == kind.of_part()
        };
        self.fields().take_while(is_part).count() == kind.parts()
    }

    /// Checks that it is a spring that can be given `goal`, which has the parts of a `kind`.
    #[inline]
    pub(crate) fn check_goal(&self, kind: ValueKind, goal: &[Raw]) -> Result<(), TweenError> {
        if !self.is_spring_of(kind) {
            let why = "only a spring can be retargeted, with a value of its field's type";
            return Err(TweenError::Unsuitable(why));
        }
        if self.is(Flags::FOLLOWS) {
            return Err(TweenError::Unsuitable(
                "a spring that follows an entity cannot be retargeted",
            ));
        }
        goal.iter().try_for_each(|&part| kind.of_part().check(part, "the spring's goal"))
    }

    /// The velocity of the spring in one of its fields at `point`, per second of its own time.
    pub(super) fn velocity(&self, index: usize, point: CyclePoint) -> Option<DVec4> {
        let velocity = self.field(index).sampler(&self.curve(), 0).velocity(point)?;
        let is_returning = point.mirrored != self.playhead.is_backwards();
        Some(match self.phase {
            Phase::Running if is_returning => -velocity,
            Phase::Running => velocity,
            _ => DVec4::ZERO,
        })
    }
}
