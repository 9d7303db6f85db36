//! The controls of one tween.

use std::fmt;

use hecs::{Entity, World};
use tempora_core::internal::{CyclePoint, Speed};
use tempora_core::{Clocks, PlayState, Time};

use super::{Chains, Flags, OpenTween, Phase, TweenState, aim_spring, current, has_target};
use crate::engine::{State, Tweens, find_tween};
use crate::error::{TweenError, span};
use crate::event::{Heading, TweenId};
use crate::field::{Parts, Tweenable, ValueKind, parts_of};

/// The controls of one tween, from [`Tweens::control`].
///
/// Every call takes effect at once, values included. Its events arrive with the next step. Once
/// the tween has been freed, further calls do nothing.
pub struct TweenControl<'a> {
    tweens: &'a mut Tweens,
    world: &'a mut World,
    clocks: &'a Clocks,
    id: TweenId,
    target: Entity,
    /// Its record as the last call left it, if that call may have freed it.
    last: Option<Box<TweenState>>,
}

impl<'a> TweenControl<'a> {
    #[inline]
    pub(crate) fn new(
        tweens: &'a mut Tweens,
        world: &'a mut World,
        clocks: &'a Clocks,
        id: TweenId,
    ) -> Result<Self, TweenError> {
        let target = tweens.open(world, clocks, |session| {
            let page = session.state.pages.get(id.page as usize)?;
            let state = page.tween(id)?;
            let target = page.entity(state.local_id);
            // Asking is one of the ways that a tween notices a lost target.
            if has_target(&session.state.fields, &mut session.access, state, target) {
                return Some(target);
            }
            session.edit(id, |tween| tween.lose_target());
            None
        });
        let Some(target) = target else { return Err(TweenError::Ended) };
        Ok(Self { tweens, world, clocks, id, target, last: None })
    }

    pub(crate) fn id(&self) -> TweenId {
        self.id
    }

    /// Where it is in its life.
    pub fn state(&self) -> PlayState {
        self.read(|tween, _| match tween.phase {
            Phase::Idle => PlayState::Idle,
            Phase::Waiting | Phase::Running if tween.playhead.is_paused() => PlayState::Paused,
            Phase::Waiting | Phase::Running => PlayState::Active,
            Phase::Withdrawn | Phase::Stopped => PlayState::Stopped,
            Phase::Complete => PlayState::Complete,
        })
    }

    /// The entity that it animates.
    pub fn target(&self) -> Entity {
        self.target
    }

    /// Its position, over all plays and without the delay.
    pub fn time(&self) -> Time {
        self.read(|tween, _| tween.position(self.clocks.now(tween.group)))
    }

    /// The length of one play.
    pub fn duration(&self) -> Time {
        self.read(|tween, _| tween.cycles().length)
    }

    /// The share of the way from its start value to its end value, before easing.
    pub fn progress(&self) -> f32 {
        self.read(|tween, point| match tween.phase {
            Phase::Idle | Phase::Waiting => 0.0,
            _ => tween.curve().progress(point) as f32,
        })
    }

    /// Its progress after easing.
    pub fn eased_progress(&self) -> f32 {
        self.read(|tween, point| match tween.phase {
            Phase::Idle | Phase::Waiting => 0.0,
            _ => tween.curve().eased(point),
        })
    }

    /// How fast its time runs.
    pub fn speed(&self) -> f64 {
        self.read(|tween, _| tween.playhead.speed().factor())
    }

    /// Whether it is heading for its start.
    pub fn is_reversed(&self) -> bool {
        self.read(|tween, _| tween.playhead.is_backwards())
    }

    /// The change per second, if it is a spring on a field of type `V`.
    pub fn velocity<V: Tweenable>(&self) -> Option<V> {
        self.read(|tween, point| {
            let velocity = |part| tween.velocity(part, point).unwrap_or_default();
            let raw = |part| V::KIND.of_part().narrow(velocity(part));
            tween.is_spring_of(V::KIND).then(|| V::from_raw(raw))
        })
    }

    /// Starts it afresh, whatever its state: it waits out its delay, then reads new start values.
    pub fn start(&mut self) {
        self.apply(|tween| tween.launch(tween.now()));
    }

    /// Plays it from its beginning at once, with the start values that it read before.
    pub fn restart(&mut self) {
        self.apply(|tween| tween.restart());
    }

    /// Plays it forwards from where it is. An idle one starts, and one at its end restarts.
    pub fn play(&mut self) {
        self.apply(|tween| tween.play());
    }

    /// Plays it backwards from where it is, to complete at its start. A spring that follows an
    /// entity goes on following.
    pub fn reverse(&mut self) {
        self.apply(|tween| tween.head(Heading::Backwards));
    }

    /// Holds it still, delay included. It writes nothing meanwhile, and still owns its scalars.
    pub fn pause(&mut self) {
        self.apply(|tween| tween.state.playhead.set_paused(tween.now().time, true));
    }

    /// Ends a pause, keeping its direction.
    pub fn resume(&mut self) {
        self.apply(|tween| tween.state.playhead.set_paused(tween.now().time, false));
    }

    /// Cancels it, leaving the values as they are.
    pub fn stop(&mut self) {
        self.apply(|tween| tween.stop());
    }

    /// Completes it now. An endless one completes at the end of the play that it is in.
    pub fn finish(&mut self) {
        self.apply(|tween| tween.finish());
    }

    /// Jumps to `time`, over all plays, skipping any delay. An idle or stopped one is left paused.
    ///
    /// # Errors
    /// If `time` is NaN or negative.
    pub fn seek(&mut self, time: Time) -> Result<(), TweenError> {
        let time = span("time to seek to", time)?;
        self.apply(|tween| tween.seek(time));
        Ok(())
    }

    /// Sets how fast its time runs.
    ///
    /// # Errors
    /// If `speed` is NaN, negative or too high.
    pub fn set_speed(&mut self, speed: f64) -> Result<(), TweenError> {
        let speed = Speed::new(speed)?;
        self.apply(|tween| tween.state.playhead.set_speed(tween.now().time, speed));
        Ok(())
    }

    /// Gives a spring a new goal, keeping its velocity. One that has ended starts again.
    ///
    /// # Errors
    /// If this is not a spring on a field of type `V`, it follows an entity, or `goal` is not finite.
    #[inline]
    pub fn retarget<V: Tweenable>(&mut self, goal: V) -> Result<(), TweenError> {
        let (pages, goal) = (&mut self.tweens.state.pages, parts_of(goal));
        match aim_spring(pages, self.clocks, self.id, (V::KIND, goal)) {
            Some(()) => Ok(()),
            None => self.retarget_raw(V::KIND, goal),
        }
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
        self.tweens.open(self.world, self.clocks, |session| {
            session.state.chains.may_join = true;
            Chains::link(session, self.id, next)
        })
    }

    /// Frees it, even if it is kept. If it has not ended, it is stopped first.
    pub fn release(mut self) {
        self.apply(|tween| {
            tween.state.flags.remove(Flags::KEPT);
            tween.stop();
        });
    }

    pub(crate) fn retarget_raw(&mut self, kind: ValueKind, goal: Parts) -> Result<(), TweenError> {
        let (stored, parts) = (self.tweens.state.tween(self.id), &goal[..kind.parts()]);
        stored.or(self.last.as_deref()).ok_or(TweenError::Ended)?.check_goal(kind, parts)?;
        if aim_spring(&mut self.tweens.state.pages, self.clocks, self.id, (kind, goal)).is_none() {
            self.apply(|tween| tween.retarget(parts));
        }
        Ok(())
    }

    /// Looks at its record, and the point that it is at.
    fn read<R>(&self, look: impl FnOnce(&TweenState, CyclePoint) -> R) -> R {
        let State { pages, .. } = &self.tweens.state;
        let stored =
            find_tween(pages, self.id).map(|tween| current(&pages[self.id.page as usize], tween));
        let tween = stored.as_deref().or(self.last.as_deref());
        let tween = tween.expect("whatever frees a tween during a call leaves its last record");
        look(tween, tween.cycles().locate(tween.position(self.clocks.now(tween.group))))
    }

    fn apply(&mut self, change: impl FnOnce(&mut OpenTween<'_, '_>)) {
        let last = &mut self.last;
        self.tweens.open(self.world, self.clocks, |session| {
            session.edit(self.id, |tween| {
                change(tween);
                // Its own successor may yet overwrite it, and so free it, before this call ends.
                let may_be_freed =
                    tween.state.has_ended() || !tween.page.output.chain_news.is_empty();
                *last = may_be_freed.then(|| Box::new(tween.state.clone()));
            })
        });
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
