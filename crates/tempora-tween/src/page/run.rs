//! The full state of one tween.

use educe::Educe;
use glam::DVec4;
use hecs::Entity;
use smallvec::SmallVec;
use tempora_core::internal::{CyclePoint, Cycles, Playhead};
use tempora_core::{Group, PlayState, Time};

use crate::event::TweenId;
use crate::field::{Access, Mask, Raw, ValueKind};
use crate::lanes::TrackId;
use crate::motion::{Part, Shape};
use crate::tween::{Spec, Timing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Idle,
    /// In its delay.
    Waiting,
    Running,
    Stopped,
    Complete,
}

/// What will next bring a tween to attention.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wake {
    /// Only a call will.
    Never,
    /// The end of its lanes' leg.
    Lanes,
    /// Every step: it is at this index in the page's list.
    EveryStep(u32),
    Alarm(Time),
}

/// One field of a tween, as it runs.
#[derive(Clone, Debug)]
pub(crate) struct Strand {
    pub(crate) part: Part,
    /// The field's value when the tween began.
    pub(crate) found: Raw,
    /// The scalars that no newer tween has taken over.
    pub(super) owned: Mask,
    pub(super) track: Option<TrackId>,
}

impl Strand {
    pub(super) fn new(part: Part) -> Self {
        Self { found: part.field.kind().zero(), owned: 0, track: None, part }
    }
}

#[derive(Debug, Educe)]
#[educe(Clone)]
pub(crate) struct Run {
    pub(crate) id: TweenId,
    pub(crate) target: Entity,
    pub(crate) group: Group,
    pub(crate) strands: SmallVec<[Strand; 1]>,
    pub(crate) shape: Shape,
    pub(crate) cycles: Cycles,
    pub(crate) delay: Time,
    /// Where it will begin. Its position is below this during the delay.
    pub(crate) offset: Time,
    pub(crate) playhead: Playhead,
    pub(crate) phase: Phase,
    /// The position that scalar code last wrote. Unless it is running, this is its position.
    pub(crate) posed: Time,
    /// The play that its events have reached.
    pub(crate) play: u64,
    /// Whether its strands hold the values that it found.
    pub(crate) has_read: bool,
    pub(crate) kept: bool,
    pub(crate) reports_updates: bool,
    /// The tweens that start when it completes.
    pub(crate) followers: Vec<TweenId>,
    /// When the engine believes it will complete, if it has followers.
    pub(crate) expected_end: Time,
    pub(super) wake: Wake,
}

/// What a tween looks like from outside.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Status {
    pub(crate) state: PlayState,
    pub(crate) target: Entity,
    pub(crate) playhead: Playhead,
    pub(crate) time: Time,
    pub(crate) cycles: Cycles,
    pub(crate) progress: f32,
    pub(crate) eased: f32,
    pub(crate) velocity: Option<(ValueKind, DVec4)>,
}

impl Run {
    pub(super) fn new(id: TweenId, target: Entity, spec: &Spec, timing: Timing) -> Self {
        let mut run = Self::bare(id, target, spec.group, timing);
        run.strands.extend(spec.parts.iter().cloned().map(Strand::new));
        (run.delay, run.offset) = (spec.delay, spec.offset);
        (run.kept, run.reports_updates) = (spec.kept, spec.reports_updates);
        run
    }

    /// An idle tween with no fields and no options.
    pub(super) fn bare(id: TweenId, target: Entity, group: Group, timing: Timing) -> Self {
        let mut playhead = Playhead::new(Time::ZERO, Time::ZERO);
        playhead.set_speed(Time::ZERO, timing.speed);
        Self {
            id,
            target,
            group,
            strands: SmallVec::new(),
            shape: timing.shape,
            cycles: timing.cycles,
            delay: Time::ZERO,
            offset: Time::ZERO,
            playhead,
            phase: Phase::Idle,
            posed: Time::ZERO,
            play: 0,
            has_read: false,
            kept: false,
            reports_updates: false,
            followers: Vec::new(),
            expected_end: Time::NEVER,
            wake: Wake::Never,
        }
    }

    pub(super) fn owns_scalars(&self) -> bool {
        self.phase == Phase::Running && !self.shape.additive
    }

    pub(crate) fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Stopped | Phase::Complete)
    }

    /// Whether its position changes with its clock.
    pub(super) fn is_moving(&self) -> bool {
        matches!(self.phase, Phase::Waiting | Phase::Running) && self.playhead.is_moving()
    }

    pub(super) fn has_target(&self, access: &mut Access<'_>) -> bool {
        self.strands.iter().all(|strand| strand.part.field.exists(access, self.target))
    }

    /// Its position over all plays when its clock shows `now`.
    pub(super) fn position(&self, now: Time) -> Time {
        match self.phase {
            Phase::Running => self.playhead.at(now).clamp(Time::ZERO, self.cycles.total()),
            _ => self.posed,
        }
    }

    /// The position that it is heading for.
    pub(super) fn destination(&self) -> Time {
        if self.playhead.is_backwards() { Time::ZERO } else { self.cycles.total() }
    }

    /// Whether starting it can take no time at all.
    pub(crate) fn is_instant(&self) -> bool {
        self.delay == Time::ZERO && self.cycles.total() == Time::ZERO
    }

    /// The velocity of its spring at `point`, per second of its own time.
    pub(super) fn velocity(&self, point: CyclePoint) -> Option<DVec4> {
        let Strand { part, found, .. } = self.strands.first()?;
        let (_, velocity) = part.spring_state(&self.shape, *found, point)?;
        let is_returning = point.mirrored != self.playhead.is_backwards();
        Some(match self.phase {
            Phase::Running if is_returning => -velocity,
            Phase::Running => velocity,
            _ => DVec4::ZERO,
        })
    }

    pub(crate) fn status(&self, now: Time) -> Status {
        let time = self.position(now);
        let point = self.cycles.locate(time);
        let state = match self.phase {
            Phase::Idle => PlayState::Idle,
            Phase::Waiting | Phase::Running if self.playhead.is_paused() => PlayState::Paused,
            Phase::Waiting | Phase::Running => PlayState::Active,
            Phase::Stopped => PlayState::Stopped,
            Phase::Complete => PlayState::Complete,
        };
        let (progress, eased) = match self.phase {
            Phase::Idle | Phase::Waiting => (0.0, 0.0),
            _ => (self.shape.progress(point) as f32, self.shape.eased(point) as f32),
        };
        let velocity =
            self.velocity(point).map(|velocity| (self.strands[0].part.field.kind(), velocity));
        let Self { target, playhead, cycles, .. } = *self;
        Status { state, target, playhead, time, cycles, progress, eased, velocity }
    }
}
