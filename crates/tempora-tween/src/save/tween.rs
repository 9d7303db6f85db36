//! The description of one tween, which is the same whether or not it is in a lane.

use hecs::Entity;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use tempora_core::internal::saving::{Fault, incidental_if_default, require};
use tempora_core::internal::{Cycles, Playhead};
use tempora_core::{Clocks, Group, Time};

use super::motion::SavedFieldMotion;
use super::{Describer, FieldName, Resolver, SavedEase, SavedValue};
use crate::error::span;
use crate::field::{AnyField, FieldTable, MOST_PARTS, Mask};
use crate::motion::{FieldMotion, Motion};
use crate::storage::local_id_of;
use crate::tween::{Flags, Goal, Phase, TweenOptions, TweenState};

/// From further back than this, the way to a tween's end could be too long for a time to hold.
const EARLIEST_POSITION: Time = Time::from_ticks(-3 * Time::LIMIT.ticks());

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SavedTween {
    pub(super) serial: u64,
    pub(super) target: Entity,
    group: Group,
    pub(super) fields: SmallVec<[SavedField; 1]>,
    ease: SavedEase,
    cycles: Cycles,
    same_curve: bool,
    accumulate: bool,
    pub(super) additive: bool,
    delay: Time,
    kept: bool,
    reports_updates: bool,
    playhead: Playhead,
    progress: Progress,
    /// The serials of the tweens that start when it completes.
    #[serde(rename = "followers")]
    pub(super) successors: Vec<u64>,
    /// The entity and field that its first field follows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    goal: Option<(Entity, FieldName)>,
    /// The fields that its next ones follow, if they are the axes of one vector.
    #[serde(default, serialize_with = "incidental_if_default")]
    more_goals: Vec<FieldName>,
    #[serde(default, serialize_with = "incidental_if_default")]
    holds_start: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SavedField {
    pub(super) part: SavedFieldMotion,
    /// What it found in the field, if that matters to it.
    pub(super) found: Option<SavedValue>,
    /// The scalars that it writes, one bit each.
    owned: Mask,
}

/// Where a tween is in its life. An `offset` is where it will begin.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Progress {
    Idle {
        offset: Time,
    },
    Waiting {
        offset: Time,
    },
    /// Its events have reached this play.
    Running {
        play: u64,
    },
    /// It was stopped before it had read its start values.
    Withdrawn {
        offset: Time,
    },
    Stopped {
        position: Time,
    },
    Complete {
        position: Time,
    },
}

impl SavedTween {
    pub(super) fn of(
        state: &TweenState,
        target: Entity,
        clocks: &Clocks,
        table: &FieldTable,
        describer: &mut Describer<'_>,
    ) -> Self {
        let (cycles, curve, mark) = (state.cycles(), state.curve(), state.mark);
        let progress = match state.phase {
            Phase::Idle => Progress::Idle { offset: mark },
            Phase::Waiting => Progress::Waiting { offset: mark },
            Phase::Withdrawn => Progress::Withdrawn { offset: mark },
            Phase::Running => Progress::Running { play: cycles.locate(mark).play },
            Phase::Stopped => Progress::Stopped { position: mark },
            Phase::Complete => Progress::Complete { position: mark },
        };
        let fields = state.fields().map(|field| {
            let (motion, mixer) = (field.motion.clone(), field.mixer);
            let start = field.start_is_given.then_some(field.start);
            SavedField {
                part: SavedFieldMotion::of(
                    &FieldMotion { field: table[field.field], motion, start, mixer },
                    describer,
                ),
                found: (state.has_read() && start.is_none())
                    .then(|| SavedValue::of(mixer.kind, field.start)),
                owned: if state.owns_scalars() { field.owned } else { 0 },
            }
        });
        Self {
            serial: state.serial,
            target,
            group: state.group,
            fields: fields.collect(),
            ease: SavedEase::of(curve.ease),
            cycles,
            same_curve: curve.same_curve,
            accumulate: curve.accumulate,
            additive: curve.additive,
            delay: state.delay,
            kept: state.is(Flags::KEPT),
            holds_start: state.is(Flags::HOLDS_START),
            reports_updates: state.is(Flags::REPORTS_UPDATES),
            playhead: state.playhead.rebased(clocks.now(state.group)),
            progress,
            successors: state.successors().iter().map(|successor| successor.serial).collect(),
            goal: state.goal(0).map(|(entity, field)| (entity, describer.field(table[field]))),
            more_goals: state.goals().skip(1).map(|(_, id)| describer.field(table[id])).collect(),
        }
    }

    /// The tween, with no place yet and no successors.
    pub(super) fn load(
        &self,
        clocks: &Clocks,
        table: &mut FieldTable,
        resolver: &mut Resolver<'_>,
    ) -> Result<TweenState, Fault> {
        let mut options = self.options(resolver)?;
        let timing = options.check()?;
        let mut state =
            TweenState::new(self.serial, local_id_of(self.target), &mut options, &timing, table);
        let (now, cycles) = (clocks.now(self.group), timing.cycles);
        state.playhead = self.playhead.rebased(now);
        let (phase, mark) = match self.progress {
            Progress::Idle { offset } => (Phase::Idle, span("offset", offset)?),
            Progress::Waiting { offset } => (Phase::Waiting, span("offset", offset)?),
            Progress::Withdrawn { offset } => (Phase::Withdrawn, span("offset", offset)?),
            Progress::Running { play } => {
                require(play <= cycles.last_play(), "it is past its last play")?;
                (Phase::Running, cycles.start_of(play))
            }
            Progress::Stopped { position } => (Phase::Stopped, position),
            Progress::Complete { position } => (Phase::Complete, position),
        };
        state.phase = phase;
        state.mark = mark;
        let is_within = (Time::ZERO..=cycles.total()).contains(&state.position(now))
            && (state.has_ended() || state.playhead.at(now) >= EARLIEST_POSITION);
        require(is_within, "its position is out of range")?;
        require(self.kept || !state.has_ended(), "it has ended, and is not kept")?;
        let waits_backwards = phase == Phase::Waiting && state.playhead.is_backwards();
        require(!waits_backwards, "it waits out its delay backwards")?;

        for (index, &SavedField { ref found, owned, .. }) in self.fields.iter().enumerate() {
            let field = table[state.field(index).field];
            let is_free = owned & !field.full() == 0 && !state.owns_any(table, field, owned);
            require(is_free, "it owns a scalar twice, or one that its field lacks")?;
            let loaded = state.field_mut(index);
            loaded.owned = owned;
            if let Some(found) = found.as_ref().filter(|_| !loaded.start_is_given) {
                loaded.start = found.load(field.kind())?;
            }
        }
        let owns_any = state.fields().any(|field| field.owned != 0);
        require(owns_any == state.owns_scalars(), "what it owns does not suit its state")?;
        Ok(state)
    }

    fn options(&self, resolver: &mut Resolver<'_>) -> Result<TweenOptions, Fault> {
        let ease = Some(resolver.ease(&self.ease)?);
        let fields: SmallVec<[FieldMotion; 1]> =
            self.fields.iter().map(|field| field.part.load(resolver)).collect::<Result<_, _>>()?;
        require(!fields.is_empty(), "it has no fields")?;
        let mut goal = None;
        if let Some((entity, first)) = &self.goal {
            let goals = std::iter::once(first).chain(&self.more_goals);
            let goals: SmallVec<_> =
                goals.map(|it| resolver.field(it)).collect::<Result<_, _>>()?;
            let suits = |(own, goal): (&FieldMotion, &AnyField)| {
                matches!(own.motion, Motion::To(_) | Motion::Spring(_))
                    && goal.kind() == own.mixer.kind
            };
            let all_suit =
                goals.len() <= fields.len().min(MOST_PARTS) && fields.iter().zip(&goals).all(suits);
            require(all_suit, "its goal does not suit it")?;
            goal = Some(Box::new(Goal { entity: *entity, fields: goals }));
        }
        let Cycles { length, gap, plays, yoyo } = self.cycles;
        Ok(TweenOptions {
            goal,
            ease,
            delay: self.delay,
            group: self.group,
            kept: self.kept,
            reports_updates: self.reports_updates,
            gap,
            plays,
            yoyo,
            same_curve: self.same_curve,
            accumulate: self.accumulate,
            additive: self.additive,
            holds_start: self.holds_start,
            ..TweenOptions::new(fields, Some(length))
        })
    }
}
