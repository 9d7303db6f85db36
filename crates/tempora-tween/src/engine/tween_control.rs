//! The controls of one tween.

use std::fmt;

use hecs::{Entity, World};
use tempora_core::internal::Speed;
use tempora_core::{Clocks, PlayState, Time};

use super::Tweens;
use crate::error::{TweenError, span};
use crate::event::TweenId;
use crate::field::{Tweenable, ValueKind};
use crate::page::{PageMut, Run, Status};

/// The controls of one tween, from [`Tweens::control`].
///
/// Every call takes effect at once, values included. Its events arrive with the next step. Once
/// the tween has been freed, further calls do nothing.
pub struct TweenControl<'a> {
    tweens: &'a mut Tweens,
    world: &'a mut World,
    clocks: &'a Clocks,
    id: TweenId,
    status: Status,
}

impl<'a> TweenControl<'a> {
    pub(super) fn new(
        tweens: &'a mut Tweens,
        world: &'a mut World,
        clocks: &'a Clocks,
        id: TweenId,
    ) -> Result<Self, TweenError> {
        let status = tweens.open(world, clocks, |session| session.status(id))?;
        Ok(Self { tweens, world, clocks, id, status })
    }

    /// Where it is in its life.
    pub fn state(&self) -> PlayState {
        self.status.state
    }

    /// The entity that it animates.
    pub fn target(&self) -> Entity {
        self.status.target
    }

    /// Its position, over all plays and without the delay.
    pub fn time(&self) -> Time {
        self.status.time
    }

    /// The length of one play.
    pub fn duration(&self) -> Time {
        self.status.cycles.length
    }

    /// The share of the way from its start value to its end value, before easing.
    pub fn progress(&self) -> f32 {
        self.status.progress
    }

    /// Its progress after easing.
    pub fn eased_progress(&self) -> f32 {
        self.status.eased
    }

    /// How fast its time runs.
    pub fn speed(&self) -> f64 {
        self.status.playhead.speed().factor()
    }

    /// Whether it is heading for its start.
    pub fn is_reversed(&self) -> bool {
        self.status.playhead.is_backwards()
    }

    /// The change per second, if it is a spring on a field of type `V`.
    pub fn velocity<V: Tweenable>(&self) -> Option<V> {
        let (kind, velocity) = self.status.velocity.filter(|&(kind, _)| kind == V::KIND)?;
        Some(V::from_raw(kind.narrow(velocity)))
    }

    /// Starts it afresh, whatever its state: it waits out its delay, then reads new start values.
    pub fn start(&mut self) {
        self.apply(|page, run| page.launch(run, page.now(run)));
    }

    /// Plays it from its beginning at once, with the start values that it read before.
    pub fn restart(&mut self) {
        self.apply(|page, run| page.restart(run));
    }

    /// Plays it forwards from where it is. An idle one starts, and one at its end restarts.
    pub fn play(&mut self) {
        self.apply(|page, run| page.play(run));
    }

    /// Plays it backwards from where it is, to complete at its start.
    pub fn reverse(&mut self) {
        self.apply(|page, run| page.head(run, true));
    }

    /// Holds it still, delay included. It writes nothing meanwhile, and still owns its scalars.
    pub fn pause(&mut self) {
        self.apply(|page, run| run.playhead.set_paused(page.now(run).time, true));
    }

    /// Ends a pause, keeping its direction.
    pub fn resume(&mut self) {
        self.apply(|page, run| run.playhead.set_paused(page.now(run).time, false));
    }

    /// Cancels it, leaving the values as they are.
    pub fn stop(&mut self) {
        self.apply(|page, run| page.stop(run));
    }

    /// Completes it now. An endless one completes at the end of the play that it is in.
    pub fn finish(&mut self) {
        self.apply(|page, run| page.finish(run));
    }

    /// Jumps to `time`, over all plays, skipping any delay. An idle or stopped one is left paused.
    ///
    /// # Errors
    /// If `time` is NaN or negative.
    pub fn seek(&mut self, time: Time) -> Result<(), TweenError> {
        let time = span("time to seek to", time)?;
        self.apply(|page, run| page.seek(run, time));
        Ok(())
    }

    /// Sets how fast its time runs.
    ///
    /// # Errors
    /// If `speed` is NaN, negative or too high.
    pub fn set_speed(&mut self, speed: f64) -> Result<(), TweenError> {
        let speed = Speed::new(speed)?;
        self.apply(|page, run| run.playhead.set_speed(page.now(run).time, speed));
        Ok(())
    }

    /// Gives a spring a new goal, keeping its velocity. One that has ended starts again.
    ///
    /// # Errors
    /// If this is not a spring on a field of type `V`, or `goal` is not finite.
    pub fn retarget<V: Tweenable>(&mut self, goal: V) -> Result<(), TweenError> {
        let kind: Option<ValueKind> = self.status.velocity.map(|(kind, _)| kind);
        if kind != Some(V::KIND) {
            return Err(TweenError::Unsuitable(
                "only a spring can be retargeted, with a value of its field's type",
            ));
        }
        if !V::KIND.is_finite(goal.to_raw()) {
            return Err(TweenError::NotFinite("the spring's goal"));
        }
        self.apply(|page, run| page.retarget(run, goal.to_raw()));
        Ok(())
    }

    /// Makes `next` [start](Self::start) at the exact time that this completes, each time it does.
    ///
    /// Kept tweens can be chained in a loop. One that would start more than 1,024 times in a single
    /// step waits for the next.
    ///
    /// # Errors
    /// If either has ended and was not kept, or this would close a loop that takes no time.
    pub fn chain(&mut self, next: TweenId) -> Result<(), TweenError> {
        let next = self.tweens.state.locate(next);
        self.tweens.open(self.world, self.clocks, |session| session.link(self.id, next))?;
        Ok(())
    }

    /// Frees it, even if it is kept. If it has not ended, it is stopped first.
    pub fn release(mut self) {
        self.apply(|page, run| {
            run.kept = false;
            page.stop(run);
        });
    }

    fn apply(&mut self, change: impl FnOnce(&mut PageMut<'_>, &mut Run)) {
        let status = self.tweens.open(self.world, self.clocks, |session| {
            session.edit(self.id, |page, run| {
                change(page, run);
                run.status(page.now(run).time)
            })
        });
        self.status = status.unwrap_or(self.status);
    }
}

impl fmt::Debug for TweenControl<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TweenControl")
            .field("id", &self.id)
            .field("state", &self.state())
            .finish_non_exhaustive()
    }
}
