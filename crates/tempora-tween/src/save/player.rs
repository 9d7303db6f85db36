//! The description of one playing of a timeline, which is the same however long it has slept.

use hecs::Entity;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use tempora_core::internal::Playhead;
use tempora_core::internal::saving::{Fault, Table, incidental_if_default, require};
use tempora_core::{Clocks, Group, PlayState, Time};

use super::timeline::{SavedTimeline, Timelines};
use super::{Describer, Resolver, SavedValue};
use crate::event::TimelineId;
use crate::timeline::{Player, Readings, Shown};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SavedPlayer {
    pub(super) serial: u64,
    pub(super) timeline: u32,
    slots: SmallVec<[Entity; 2]>,
    group: Group,
    playhead: Playhead,
    kept: bool,
    reports_updates: bool,
    /// Part of the format, and of no effect: timelines write in order of serial either way.
    is_alone: bool,
    /// For each field of each target of each tween, in the order added.
    pub(super) found: Vec<Option<SavedValue>>,
    /// How many of those, in order of start, the playhead has reached.
    reached: u32,
    has_shown: bool,
    /// The position that its events have been brought to.
    position: Time,
    /// Whether the calls exactly there have yet to fire.
    is_fresh: bool,
    /// The host time of a start that has not been announced yet.
    unannounced: Option<Time>,
    progress: Progress,
    /// The targets that it has let go of, in order.
    #[serde(default, serialize_with = "incidental_if_default")]
    dropped: Box<[Entity]>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Progress {
    Playing,
    /// The same as `Playing`. Which of its fields rest follows from its position.
    Resting,
    Stopped,
    Complete {
        shown: Shown,
    },
}

impl SavedPlayer {
    pub(super) fn of(
        player: &Player,
        readings: &Readings,
        wake: Time,
        clocks: &Clocks,
        timelines: &mut Table<SavedTimeline>,
        describer: &mut Describer<'_>,
    ) -> Self {
        let (timeline, now) = (&player.timeline, clocks.now(player.group));
        let progress = match player.ending {
            Some(PlayState::Complete) => Progress::Complete { shown: readings.shown },
            Some(_) => Progress::Stopped,
            None => Progress::Playing,
        };
        let found = readings.found.iter().zip(&timeline.0.tweens);
        let found = found.map(|(found, tween)| {
            found.map(|value| SavedValue::of(tween.motion.mixer.kind, value))
        });
        Self {
            serial: player.id.serial,
            timeline: timelines.index_of(&*timeline.0, || SavedTimeline::of(timeline, describer)),
            slots: player.slots.clone(),
            dropped: player.dropped.clone(),
            group: player.group,
            playhead: player.playhead.rebased(now),
            kept: player.kept,
            reports_updates: player.reports_updates,
            is_alone: false,
            found: found.collect(),
            reached: readings.reached,
            has_shown: player.shown.is_some(),
            position: player.reported_position(now, wake),
            is_fresh: player.is_fresh,
            unannounced: player.unannounced,
            progress,
        }
    }

    /// The player, with no place yet, and what its channels have read.
    pub(super) fn load(
        &self,
        clocks: &Clocks,
        timelines: &mut Timelines<'_>,
        resolver: &mut Resolver<'_>,
    ) -> Result<(Player, Readings), Fault> {
        let timeline = timelines.get(self.timeline, self.found.len(), resolver)?;
        timeline.check_slots(&self.slots)?;
        let (layout, now) = (&*timeline.0, clocks.now(self.group));
        let ending = match self.progress {
            Progress::Playing | Progress::Resting => None,
            Progress::Stopped => Some(PlayState::Stopped),
            Progress::Complete { .. } => Some(PlayState::Complete),
        };
        let is_within = (Time::ZERO..=layout.cycles().total()).contains(&self.position);
        require(is_within, "its position is out of range")?;
        require(self.dropped.is_sorted(), "the targets that it has let go of are out of order")?;
        require(self.reached as usize <= layout.tweens.len(), "it has reached too many tweens")?;
        require(self.kept || ending.is_none(), "it has ended, and is not kept")?;

        let found = self.found.iter().zip(&layout.tweens).map(|(found, tween)| {
            found.as_ref().map(|value| value.load(tween.motion.mixer.kind)).transpose()
        });
        let last_shown = match self.progress {
            Progress::Complete { shown } => shown,
            _ => Shown::default(),
        };
        let player = Player {
            id: TimelineId::unplaced(self.serial),
            timeline: timeline.clone(),
            slots: self.slots.clone(),
            dropped: self.dropped.clone(),
            channels: SmallVec::new(),
            group: self.group,
            playhead: self.playhead.rebased(now),
            kept: self.kept,
            reports_updates: self.reports_updates,
            shown: self.has_shown.then_some(last_shown),
            position: self.position,
            is_fresh: self.is_fresh,
            unannounced: self.unannounced,
            ending,
        };
        let (found, shown) =
            (found.collect::<Result<_, _>>()?, player.shown_at(now).unwrap_or_default());
        Ok((player, Readings { found, reached: self.reached, shown }))
    }
}
