//! The description of one tween, which is the same whether or not it is packed or in a lane.

use hecs::Entity;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use tempora_core::internal::saving::{Fault, require};
use tempora_core::internal::{Cycles, Playhead, Speed};
use tempora_core::{Clocks, Group, Time};

use super::run::{Phase, Run, Strand};
use super::{Launch, PageMut, cell_of};
use crate::error::span;
use crate::event::TweenId;
use crate::field::Mask;
use crate::motion::{Motion, SavedPart, Shape};
use crate::saved::{Describer, Resolver, SavedEase, SavedValue};
use crate::tween::{Spec, Timing, check_cycles};

/// From further back than this, the way to a tween's end could be too long for a time to hold.
const EARLIEST_POSITION: Time = Time::from_ticks(-3 * Time::LIMIT.ticks());

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedTween {
    pub(crate) serial: u64,
    pub(crate) target: Entity,
    group: Group,
    fields: SmallVec<[SavedStrand; 1]>,
    ease: SavedEase,
    cycles: Cycles,
    same_curve: bool,
    accumulate: bool,
    additive: bool,
    delay: Time,
    kept: bool,
    reports_updates: bool,
    playhead: Playhead,
    progress: Progress,
    /// The serials of the tweens that start when it completes.
    pub(crate) followers: Vec<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedStrand {
    part: SavedPart,
    /// What it found in the field, if that matters to it.
    found: Option<SavedValue>,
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
    pub(crate) fn of(run: &Run, clocks: &Clocks, describer: &mut Describer<'_>) -> Self {
        let (offset, position) = (run.offset, run.posed);
        let progress = match run.phase {
            Phase::Idle => Progress::Idle { offset },
            Phase::Waiting => Progress::Waiting { offset },
            Phase::Running => Progress::Running { play: run.play },
            Phase::Stopped if !run.has_read => Progress::Withdrawn { offset },
            Phase::Stopped => Progress::Stopped { position },
            Phase::Complete => Progress::Complete { position },
        };
        let strand = |Strand { part, found, owned, .. }: &Strand| SavedStrand {
            part: SavedPart::of(part, describer),
            found: (run.has_read && !matches!(part.motion, Motion::FromTo(..)))
                .then(|| SavedValue::of(part.field.kind(), *found)),
            owned: if run.owns_scalars() { *owned } else { 0 },
        };
        let fields = run.strands.iter().map(strand).collect();
        // Packing forgets this flag, which means nothing to the motions that can be packed.
        let is_relative = run.strands.iter().any(|s| matches!(s.part.motion, Motion::By(_)));
        Self {
            serial: run.id.serial,
            target: run.target,
            group: run.group,
            fields,
            ease: SavedEase::of(run.shape.ease),
            cycles: run.cycles,
            same_curve: run.shape.same_curve,
            accumulate: run.shape.accumulate && is_relative,
            additive: run.shape.additive,
            delay: run.delay,
            kept: run.kept,
            reports_updates: run.reports_updates,
            playhead: run.playhead.rebased(clocks.now(run.group)),
            progress,
            followers: run.followers.iter().map(|follower| follower.serial).collect(),
        }
    }

    /// The tween, with no place yet and no followers.
    pub(crate) fn load(&self, clocks: &Clocks, resolver: &mut Resolver<'_>) -> Result<Run, Fault> {
        let Self { same_curve, accumulate, additive, cycles, .. } = *self;
        let (length, ease) = (span("duration", cycles.length)?, resolver.ease(&self.ease)?);
        let shape = Shape { length, ease, same_curve, accumulate, additive };
        let timing = Timing { shape, cycles: check_cycles(cycles)?, speed: Speed::ONE };
        let mut run = Run::bare(TweenId::unplaced(self.serial), self.target, self.group, timing);
        let now = clocks.now(self.group);
        (run.delay, run.playhead) = (span("delay", self.delay)?, self.playhead.rebased(now));
        (run.kept, run.reports_updates) = (self.kept, self.reports_updates);

        let zero = Time::ZERO;
        (run.phase, run.has_read, run.offset, run.posed) = match self.progress {
            Progress::Idle { offset } => (Phase::Idle, false, offset, zero),
            Progress::Waiting { offset } => (Phase::Waiting, false, offset, zero),
            Progress::Running { .. } => (Phase::Running, true, zero, zero),
            Progress::Withdrawn { offset } => (Phase::Stopped, false, offset, zero),
            Progress::Stopped { position } => (Phase::Stopped, true, zero, position),
            Progress::Complete { position } => (Phase::Complete, true, zero, position),
        };
        span("offset", run.offset)?;
        if let Progress::Running { play } = self.progress {
            require(play <= cycles.last_play(), "it is past its last play")?;
            (run.play, run.posed) = (play, run.position(now));
        }
        let is_within = (zero..=cycles.total()).contains(&run.posed)
            && (run.has_ended() || run.playhead.at(now) >= EARLIEST_POSITION);
        require(is_within, "its position is out of range")?;
        require(run.kept || !run.has_ended(), "it has ended, and is not kept")?;
        let waits_backwards = run.phase == Phase::Waiting && run.playhead.is_backwards();
        require(!waits_backwards, "it waits out its delay backwards")?;

        for SavedStrand { part, found, owned } in &self.fields {
            let mut strand = Strand::new(part.load(resolver)?);
            let field = strand.part.field;
            if let Some(found) = found {
                strand.found = found.load(field.kind())?;
            }
            let is_taken =
                |other: &Strand| other.part.field.overlap(field, *owned) & other.owned != 0;
            let is_free = owned & !field.full() == 0 && !run.strands.iter().any(is_taken);
            require(is_free, "it owns a scalar twice, or one that its field lacks")?;
            strand.owned = *owned;
            run.strands.push(strand);
        }
        require(!run.strands.is_empty(), "it has no fields")?;
        let owns_any = run.strands.iter().any(|strand| strand.owned != 0);
        require(owns_any == run.owns_scalars(), "what it owns does not suit its state")?;
        Ok(run)
    }
}

impl PageMut<'_> {
    /// Takes in a loaded tween, whose cell is aimed at its target, and returns its handle.
    ///
    /// A chain cannot see a packed tween, so one that `is_chained` stays in its full form.
    pub(crate) fn settle(&mut self, mut run: Run, is_chained: bool) -> Result<TweenId, Fault> {
        let cell = cell_of(run.target);
        let has_rival = |s: &Strand| {
            self.page.rivals(&self.lanes.tweens, cell, s.part.field, s.owned).next().is_some()
        };
        let is_contested = run.strands.iter().any(has_rival);
        require(!is_contested, "it owns a scalar that another tween owns")?;

        let id = self.page.next_id(run.id.serial);
        run.id = id;
        if is_chained || self.settle_packed(&run).is_none() {
            self.add(run);
            // Closing a tween is what gives it its lanes or its alarm.
            self.edit(id.slot, |_, _| ());
        }
        Ok(id)
    }

    /// Starts the like of `run` part-way through, if it is plain enough to be packed.
    fn settle_packed(&mut self, run: &Run) -> Option<()> {
        let [strand] = run.strands.as_slice() else { return None };
        let now = self.clocks.now(run.group);
        let is_untouched = run.phase == Phase::Running
            && run.playhead == Playhead::new(now, run.posed)
            && run.play == run.cycles.locate(run.posed).play
            && strand.owned == strand.part.field.full();
        is_untouched.then_some(())?;
        let spec = Spec {
            delay: run.delay,
            offset: run.posed,
            group: run.group,
            kept: run.kept,
            reports_updates: run.reports_updates,
            ..Spec::new(SmallVec::from_buf([strand.part.clone()]), None)
        };
        let timing = Timing { shape: run.shape, cycles: run.cycles, speed: Speed::ONE };
        let (serial, target, found) = (run.id.serial, run.target, strand.found);
        self.start_packed(Launch { serial, target, spec: &spec, timing: &timing, found }).map(drop)
    }
}
