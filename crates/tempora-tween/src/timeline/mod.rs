//! Timelines: a description, its compiled and shared form, and the playings of that.
//!
//! `compile` turns a `def` into a `layout`, whose `channel_plan`s say which tweens compete for each
//! field. A playing is a `player`, which raises the `signals` that its playhead passes, and a
//! `channel` for each field, which writes the `pose` there. `playing` keeps the two in step under the
//! host's `control`, and `hand_over` settles a field that has other writers too.

mod channel;
mod channel_plan;
mod compile;
mod control;
mod cue_value;
mod def;
mod hand_over;
mod layout;
mod player;
mod playing;
mod pose;
mod position;
mod shortcut;
mod signals;
mod target;

use std::sync::Arc;

pub(crate) use channel::{Channel, ChannelId, Readings, Shown};
pub(crate) use compile::DEEPEST;
pub use control::TimelineControl;
pub use cue_value::CueValue;
pub(crate) use def::Kind;
pub use def::{Child, TimelineDef};
pub(crate) use hand_over::{hand_over_before_waking, hand_over_to_now, is_contested};
use hecs::Entity;
use layout::Layout;
pub(crate) use player::Player;
pub(crate) use playing::{
    add_player, drop_targets, edit_player, readings, schedule_channels, stop_player,
};
pub use position::{Anchor, At, IntoAt};
pub(crate) use signals::Passed;
use smallvec::SmallVec;
pub use target::{Slot, Target, Targets};
use tempora_core::{Group, Name, Time, UnknownName};

use crate::error::TweenError;

/// A checked, immutable timeline, which any number of entities can play. Cheap to clone.
///
/// ```
/// # use tempora_core::{Clocks, ms};
/// # use tempora_tween::{Slot, TimelineDef, Tween, Tweens, field};
/// # struct Card { x: f32, alpha: f32 }
/// # let (mut world, clocks, mut tweens) = (hecs::World::new(), Clocks::new(), Tweens::new());
/// # let card = world.spawn((Card { x: 0.0, alpha: 0.0 },));
/// let deal = TimelineDef::new()
///     .then(Tween::to(Slot(0), field!(Card, x), 200.0, ms(300)))
///     .at("-=100ms", Tween::to(Slot(0), field!(Card, alpha), 1.0, ms(200)))
///     .call("dealt")
///     .build()?;
/// assert_eq!(deal.duration(), ms(400));
/// tweens.start_timeline(&mut world, &clocks, deal.on([card]).speed(2.0))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Timeline(pub(crate) Arc<Layout>);

impl Timeline {
    /// The length of one play.
    pub fn duration(&self) -> Time {
        self.0.cycles().length
    }

    /// The length of all plays and the delays between them, or `None` if it is endless.
    pub fn total_duration(&self) -> Option<Time> {
        Some(self.0.cycles().total()).filter(|&total| total != Time::NEVER)
    }

    /// Where within one play the playhead is at `time`, which counts over all plays. A scrubber shows this.
    ///
    /// ```
    /// # use tempora_core::ms;
    /// let there_and_back = tempora_tween::TimelineDef::new().wait(ms(400)).yoyo().forever().build()?;
    /// assert_eq!(there_and_back.time_in_play(ms(500)), ms(300));
    /// # Ok::<(), tempora_tween::TimelineError>(())
    /// ```
    pub fn time_in_play(&self, time: Time) -> Time {
        let cycles = self.0.cycles();
        cycles.local(cycles.locate(time.clamp(Time::ZERO, Time::LIMIT)))
    }

    /// The time of a label.
    ///
    /// # Errors
    /// If there is no such label.
    pub fn label(&self, name: &str) -> Result<Time, UnknownName> {
        let found = self.0.labels.get(name).copied();
        found.ok_or_else(|| UnknownName::new("label", name, self.0.labels.keys()))
    }

    /// Every label with its time, in order of name.
    pub fn labels(&self) -> impl Iterator<Item = (&Name, Time)> {
        self.0.labels.iter().map(|(name, &time)| (name, time))
    }

    /// When each of its own children starts and ends, in the order that they were added.
    pub fn child_spans(&self) -> &[(Time, Time)] {
        &self.0.child_spans
    }

    /// How many entities it must be played on: one more than its highest [`Slot`](crate::Slot).
    pub fn slots(&self) -> usize {
        self.0.slots
    }

    /// The description that it was built from.
    pub fn def(&self) -> &TimelineDef {
        &self.0.def
    }

    /// A playing of this timeline with its slots filled by `entities`, in order.
    pub fn on(&self, entities: impl IntoIterator<Item = Entity>) -> Playback {
        Playback { slots: entities.into_iter().collect(), ..self.playback() }
    }

    /// A playing of a timeline that has no slots.
    pub fn playback(&self) -> Playback {
        Playback {
            timeline: self.clone(),
            slots: SmallVec::new(),
            offset: Time::ZERO,
            begin_at: None,
            speed: 1.0,
            group: Group::DEFAULT,
            paused: false,
            kept: false,
            reports_updates: false,
        }
    }

    /// Checks that `given` fills all its slots.
    pub(crate) fn check_slots(&self, given: &[Entity]) -> Result<(), TweenError> {
        let (slots, given) = (self.slots(), given.len());
        if given >= slots { Ok(()) } else { Err(TweenError::Slots { slots, given }) }
    }
}

/// A [`Timeline`] with its targets and options, for [`Tweens::start_timeline`](crate::Tweens::start_timeline).
#[derive(Clone, Debug)]
#[must_use = "a timeline does nothing until it is started"]
pub struct Playback {
    timeline: Timeline,
    slots: SmallVec<[Entity; 2]>,
    offset: Time,
    begin_at: Option<Time>,
    speed: f64,
    group: Group,
    paused: bool,
    kept: bool,
    reports_updates: bool,
}

impl Playback {
    pub(crate) fn first_target(&self) -> Option<Entity> {
        match *self.timeline.0.targets.first()? {
            Target::Entity(entity) => Some(entity),
            Target::Slot(slot) => self.slots.get(usize::from(slot.0)).copied(),
        }
    }

    /// Begins this far in, without firing the calls before.
    pub fn offset(self, offset: Time) -> Self {
        Self { offset, ..self }
    }

    /// Counts from this host time, if it is earlier than now, so that the rest of a step is not lost.
    pub fn begin_at(self, host_time: Time) -> Self {
        Self { begin_at: Some(host_time), ..self }
    }

    /// Sets how fast its time runs.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Follows this group's clock.
    pub fn group(self, group: Group) -> Self {
        Self { group, ..self }
    }

    /// Starts paused, and reads and writes nothing until it is played or sought.
    pub fn paused(self) -> Self {
        Self { paused: true, ..self }
    }

    /// Outlives its end, so that it can play again, until it is released.
    pub fn kept(self) -> Self {
        Self { kept: true, ..self }
    }

    /// Raises an event with its time at every step.
    pub fn report_updates(self) -> Self {
        Self { reports_updates: true, ..self }
    }
}

impl From<&Timeline> for Playback {
    fn from(timeline: &Timeline) -> Self {
        timeline.playback()
    }
}

impl From<Timeline> for Playback {
    fn from(timeline: Timeline) -> Self {
        timeline.playback()
    }
}
