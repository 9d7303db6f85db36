//! The description of one playing of a timeline, which is the same however long it has slept.

use hecs::Entity;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use tempora_core::internal::Playhead;
use tempora_core::internal::saving::{Fault, Table, require};
use tempora_core::{Clocks, Group, PlayState, Time};

use super::values::Shown;
use super::{Player, check_slots};
use crate::event::TimelineId;
use crate::saved::{Describer, Resolver, SavedValue};
use crate::timeline::pose::Pose;
use crate::timeline::{SavedTimeline, Timelines};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedPlayer {
    pub(crate) serial: u64,
    timeline: u32,
    slots: SmallVec<[Entity; 2]>,
    group: Group,
    playhead: Playhead,
    kept: bool,
    reports_updates: bool,
    /// Whether it has had its targets to itself. The others write afterwards, oldest first.
    pub(crate) is_alone: bool,
    /// For each field of each target of each tween, in the order added.
    found: Vec<Option<SavedValue>>,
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
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Progress {
    /// It writes its values at the next step, unless it stands still.
    Playing,
    /// It writes nothing until something in it next starts or fires.
    Resting,
    Stopped,
    Complete {
        shown: Shown,
    },
}

impl SavedPlayer {
    pub(crate) fn of(
        player: &Player,
        is_alone: bool,
        clocks: &Clocks,
        timelines: &mut Table<SavedTimeline>,
        describer: &mut Describer<'_>,
    ) -> Self {
        let (timeline, now) = (&player.timeline, clocks.now(player.group));
        let is_asleep = player.playhead.is_moving() && now < player.wake;
        let progress = match player.ending {
            Some(PlayState::Complete) => {
                Progress::Complete { shown: player.shown.unwrap_or_default() }
            }
            Some(_) => Progress::Stopped,
            None if is_asleep && player.lanes.is_empty() => Progress::Resting,
            None => Progress::Playing,
        };
        let found =
            player.found.iter().zip(&timeline.0.leaves).map(|(found, leaf)| {
                found.map(|value| SavedValue::of(leaf.part.field.kind(), value))
            });
        Self {
            serial: player.id.serial,
            timeline: timelines.index_of(&*timeline.0, || SavedTimeline::of(timeline, describer)),
            slots: player.slots.clone(),
            group: player.group,
            playhead: player.playhead.rebased(now),
            kept: player.kept,
            reports_updates: player.reports_updates,
            is_alone,
            found: found.collect(),
            reached: player.reached as u32,
            has_shown: player.shown.is_some(),
            position: if is_asleep { player.time(now) } else { player.position },
            is_fresh: player.is_fresh,
            unannounced: player.unannounced,
            progress,
        }
    }

    /// The player, with no place yet.
    pub(crate) fn load(
        &self,
        clocks: &Clocks,
        timelines: &mut Timelines<'_>,
        resolver: &mut Resolver<'_>,
    ) -> Result<Player, Fault> {
        let timeline = timelines.get(self.timeline, self.found.len(), resolver)?;
        check_slots(&timeline, &self.slots)?;
        let (layout, now) = (&*timeline.0, clocks.now(self.group));
        let ending = match self.progress {
            Progress::Playing | Progress::Resting => None,
            Progress::Stopped => Some(PlayState::Stopped),
            Progress::Complete { .. } => Some(PlayState::Complete),
        };
        let is_within = (Time::ZERO..=layout.cycles().total()).contains(&self.position);
        require(is_within, "its position is out of range")?;
        require(self.reached as usize <= layout.by_start.len(), "it has reached too many tweens")?;
        require(self.kept || ending.is_none(), "it has ended, and is not kept")?;

        let found = self.found.iter().zip(&layout.leaves).map(|(found, leaf)| {
            found.as_ref().map(|value| value.load(leaf.part.field.kind())).transpose()
        });
        let mut player = Player {
            id: TimelineId::unplaced(self.serial),
            timeline: timeline.clone(),
            group: self.group,
            playhead: self.playhead.rebased(now),
            kept: self.kept,
            wake: Time::ZERO,
            slots: self.slots.clone(),
            found: found.collect::<Result<_, _>>()?,
            reached: self.reached as usize,
            shown: None,
            position: self.position,
            ending,
            unannounced: self.unannounced,
            is_fresh: self.is_fresh,
            reports_updates: self.reports_updates,
            lanes: SmallVec::new(),
        };

        let time = player.time(now);
        let pose = Pose::within(layout, layout.cycles(), time);
        player.shown = self.has_shown.then(|| match self.progress {
            Progress::Complete { shown } => shown,
            _ => pose.root(),
        });
        if matches!(self.progress, Progress::Resting) {
            let backwards = player.playhead.is_backwards();
            let clearance = pose.clearance(backwards);
            let next = if backwards { time - clearance } else { time + clearance };
            player.wake = player.playhead.reaches(next);
        }
        Ok(player)
    }
}
