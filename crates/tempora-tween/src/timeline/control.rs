//! The controls of one playing timeline.

use std::fmt;

use hecs::World;
use tempora_core::internal::{Playhead, Speed};
use tempora_core::{Clocks, PlayState, Time};

use super::player::{Calls, Show};
use super::playing::{edit_player, extend_player};
use super::{Anchor, Child, IntoAt, Player, Timeline};
use crate::engine::Tweens;
use crate::error::{TimelineError, TweenError, span};
use crate::event::{Heading, TimelineId};
use crate::output::Output;

/// The controls of one playing timeline, from [`Tweens::control_timeline`].
///
/// Every call takes effect at once, values included. Its events arrive with the next step. Once
/// the timeline has been freed, further calls do nothing.
pub struct TimelineControl<'a> {
    tweens: &'a mut Tweens,
    world: &'a mut World,
    clocks: &'a Clocks,
    id: TimelineId,
    timeline: Timeline,
    status: Status,
}

#[derive(Clone, Copy)]
struct Status {
    state: PlayState,
    time: Time,
    playhead: Playhead,
}

impl Status {
    fn of(player: &Player, clocks: &Clocks) -> Self {
        Self {
            state: player.state(),
            time: player.time(clocks.now(player.group)),
            playhead: player.playhead,
        }
    }
}

impl<'a> TimelineControl<'a> {
    pub(crate) fn new(
        tweens: &'a mut Tweens,
        world: &'a mut World,
        clocks: &'a Clocks,
        id: TimelineId,
    ) -> Result<Self, TweenError> {
        let found = tweens.open(world, clocks, |session| {
            session
                .state
                .player(id)
                .map(|player| (player.timeline.clone(), Status::of(player, clocks)))
        });
        let (timeline, status) = found.ok_or(TweenError::Ended)?;
        Ok(Self { tweens, world, clocks, id, timeline, status })
    }

    /// Where it is in its life.
    pub fn state(&self) -> PlayState {
        self.status.state
    }

    /// Its position, over all plays.
    pub fn time(&self) -> Time {
        self.status.time
    }

    /// How fast its time runs.
    pub fn speed(&self) -> f64 {
        self.status.playhead.speed().factor()
    }

    /// Whether it is heading for its start.
    pub fn is_reversed(&self) -> bool {
        self.status.playhead.is_backwards()
    }

    /// What it is playing, with the durations and labels.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Plays it forwards from where it is. One that has completed at its end restarts.
    pub fn play(&mut self) {
        self.apply(|player, clocks, output| player.head(clocks, output, Heading::Forwards));
    }

    /// Plays it backwards from where it is, to complete at its start.
    pub fn reverse(&mut self) {
        self.apply(|player, clocks, output| player.head(clocks, output, Heading::Backwards));
    }

    /// Plays it forwards from its start, keeping its speed and the start values that it read.
    pub fn restart(&mut self) {
        self.apply(Player::restart);
    }

    /// Holds it still. It writes nothing meanwhile.
    pub fn pause(&mut self) {
        self.apply(|player, clocks, _| {
            player.playhead.set_paused(clocks.now(player.group), true);
            None
        });
    }

    /// Ends a pause, keeping its direction.
    pub fn resume(&mut self) {
        self.apply(|player, clocks, _| player.resume(clocks));
    }

    /// Kills it: it is cancelled, and the values stay as they are.
    pub fn stop(&mut self) {
        self.apply(Player::stop);
    }

    /// Completes it now, firing no calls. An endless one completes at the end of the play that it is in.
    pub fn finish(&mut self) {
        self.apply(Player::finish);
    }

    /// Jumps to a time over all plays, or to a label, firing no calls. A stopped one is left paused.
    ///
    /// # Errors
    /// If the time is NaN or negative, the label is unknown, or the position is of another form.
    pub fn seek(&mut self, to: impl IntoAt) -> Result<(), TweenError> {
        let to = self.resolve(to)?;
        self.apply(|player, clocks, output| player.seek(clocks, output, to, Calls::Skip));
        Ok(())
    }

    /// A [`seek`](Self::seek) that fires the calls and cues that it passes or lands on.
    ///
    /// # Errors
    /// As for `seek`.
    pub fn seek_firing(&mut self, to: impl IntoAt) -> Result<(), TweenError> {
        let to = self.resolve(to)?;
        self.apply(|player, clocks, output| player.seek(clocks, output, to, Calls::Fire));
        Ok(())
    }

    /// Sets how fast its time runs.
    ///
    /// # Errors
    /// If `speed` is NaN, negative or too high.
    pub fn set_speed(&mut self, speed: f64) -> Result<(), TweenError> {
        let speed = Speed::new(speed)?;
        self.apply(|player, clocks, _| {
            player.playhead.set_speed(clocks.now(player.group), speed);
            None
        });
        Ok(())
    }

    /// Adds a child to this playing alone, so that a paused timeline can be built over time.
    ///
    /// Each call lays the whole timeline out again.
    ///
    /// # Errors
    /// If the longer timeline does not build, or has a slot that no entity was given for.
    pub fn add(
        &mut self,
        position: impl IntoAt,
        child: impl Into<Child>,
    ) -> Result<(), TimelineError> {
        let longer = self.timeline.def().clone().at(position, child).build()?;
        self.tweens.open(self.world, self.clocks, |session| {
            extend_player(session, self.id, longer.clone())
        })?;
        self.timeline = longer;
        self.apply(|_, _, _| None);
        Ok(())
    }

    /// Frees it, even if it is kept. If it has not ended, it is stopped first.
    pub fn release(mut self) {
        self.apply(|player, clocks, output| {
            player.kept = false;
            player.stop(clocks, output)
        });
    }

    fn resolve(&self, position: impl IntoAt) -> Result<Time, TweenError> {
        let position = position.into_at()?;
        let anchor = match &position.anchor {
            Anchor::Start => Time::ZERO,
            Anchor::Label(name) => self.timeline.label(name)?,
            _ => return Err(TweenError::Unsuitable("a seek goes to a time or a label")),
        };
        span("time to seek to", anchor + position.offset)
    }

    fn apply(&mut self, change: impl FnOnce(&mut Player, &Clocks, &mut Output) -> Show) {
        let status = self.tweens.open(self.world, self.clocks, |session| {
            edit_player(session, self.id, |player, clocks, output| {
                (change(player, clocks, output), Status::of(player, clocks))
            })
        });
        self.status = status.unwrap_or(self.status);
    }
}

impl fmt::Debug for TimelineControl<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TimelineControl")
            .field("id", &self.id)
            .field("state", &self.state())
            .finish_non_exhaustive()
    }
}
