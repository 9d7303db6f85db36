//! Playing, stopping and editing one emitter.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use glam::Affine2;
use tempora_core::internal::{Playhead, Speed};
use tempora_core::{Clocks, Simd, Time};
use tempora_schedule::Serial;

use super::admission::{BirthCounts, BirthScratch};
use super::anchor::EmitterAnchor;
use super::check::EmitterError;
use super::def::{Burst, EmitterDef};
use super::emitter::Emitter;
use super::state::{EmitterState, StepResources};
use super::stream::BirthStream;

/// Changes one emitter, at once. It also reads as the [`Emitter`].
///
/// Made by [`Particles::control`](crate::Particles::control) and
/// [`Particles::add`](crate::Particles::add).
pub struct EmitterControl<'a> {
    emitter: &'a mut Emitter,
    anchor: EmitterAnchor,
    clocks: &'a Clocks,
    resources: StepResources<'a>,
    /// As of the last change.
    was_streaming: bool,
}

impl<'a> EmitterControl<'a> {
    pub(super) fn new(
        emitter: &'a mut Emitter,
        anchor: EmitterAnchor,
        clocks: &'a Clocks,
        scratch: &'a mut BirthScratch,
        simd: Simd,
    ) -> Self {
        let mut resources = StepResources { scratch, simd, executor: &Serial };
        // Between `Clocks::advance` and the step, a change must not reach back into that step.
        let state = emitter.wake();
        if state.time_at(clocks.now(state.def.group)) > state.pool.now() || !state.bursts.is_empty()
        {
            emitter.advance(clocks, anchor.pose(emitter.def().flip_with_sprite), &mut resources);
        }
        emitter.simd = simd;
        let was_streaming = emitter.inner().is_streaming();
        Self { emitter, anchor, clocks, resources, was_streaming }
    }

    /// Bears particles at the emitter's rate, and lifts a pause. If it was stopped, the first
    /// comes one interval from now. Either way, its trail starts where the entity is now.
    pub fn play(&mut self) {
        if !self.inner().playing {
            self.emitter.wake().stream = BirthStream::EMPTY;
            self.emitter.wake().cut_ribbon();
        }
        self.emitter.wake().playing = true;
        self.emitter.wake().paused = false;
        self.sync_settings();
    }

    /// Stops bearing particles at the emitter's rate, and lifts a pause. Live particles finish
    /// their lives, and bursts still work.
    pub fn stop(&mut self) {
        self.emitter.wake().playing = false;
        self.emitter.wake().paused = false;
        self.sync_settings();
    }

    /// Stops the emitter's time. Its particles hang where they are, and are still drawn.
    pub fn pause(&mut self) {
        self.emitter.wake().paused = true;
        self.sync_settings();
    }

    /// Lifts a pause.
    pub fn resume(&mut self) {
        self.emitter.wake().paused = false;
        self.sync_settings();
    }

    /// Stops, and removes every particle.
    pub fn clear(&mut self) {
        self.stop();
        self.remove_particles();
    }

    /// Clears the emitter and frees the memory of its pool, until it next bears a particle.
    pub fn free_pool(&mut self) {
        self.clear();
        self.emitter.wake().pool.free();
    }

    /// Plays from the beginning: the same particles come again, after the same prewarming.
    pub fn restart(&mut self) {
        self.play();
        self.rerun(self.def().prewarm);
    }

    /// Shows the emitter as it would be after running for `time` from nothing, where it is now.
    /// Past bursts are not repeated, so a stopped emitter is left empty.
    ///
    /// # Errors
    /// If `time` is NaN, negative or over [`Time::LIMIT`].
    pub fn seek(&mut self, time: Time) -> Result<(), EmitterError> {
        self.rerun(time.check()?);
        Ok(())
    }

    /// Runs the emitter on by `time` at once, where it is now.
    ///
    /// # Errors
    /// If `time` is NaN or negative, or takes the emitter past [`Time::LIMIT`].
    pub fn prewarm(&mut self, time: Time) -> Result<(), EmitterError> {
        self.skip_to((self.time() + time.check()?).check()?);
        Ok(())
    }

    /// Bears a [`Burst`], or a bare count of particles, now and where the entity is now.
    ///
    /// # Errors
    /// If the burst's position or direction is not finite.
    pub fn burst(&mut self, burst: impl Into<Burst>) -> Result<(), EmitterError> {
        let burst = burst.into();
        burst.check()?;
        if self.def().enabled {
            let now = self.time();
            self.emitter.wake().bursts.push((now, burst));
            self.run_in_place(now);
        }
        Ok(())
    }

    /// Marks the emitter's next move as a jump, which leaves no trail: that step's particles are
    /// all born where it lands.
    pub fn teleport(&mut self) {
        self.emitter.jumps = true;
    }

    /// Sets how fast the emitter's own clock runs, for births and live particles alike.
    ///
    /// # Errors
    /// If `speed` is not from 0 to 5,000.
    pub fn set_speed(&mut self, speed: f64) -> Result<(), EmitterError> {
        let now = self.group_now();
        self.emitter.wake().playhead.set_speed(now, Speed::new(speed)?);
        self.sync_settings();
        Ok(())
    }

    /// Sets the seed of the particles to come.
    pub fn set_seed(&mut self, seed: u64) {
        self.edit_valid(|def| def.seed = Some(seed));
    }

    /// Sets [`EmitterDef::enabled`].
    pub fn set_enabled(&mut self, enabled: bool) {
        self.edit_valid(|def| def.enabled = enabled);
    }

    /// Sets [`EmitterDef::visible`].
    pub fn set_visible(&mut self, visible: bool) {
        self.edit_valid(|def| def.visible = visible);
    }

    /// Changes some of the emitter's description, as [`set_def`](Self::set_def) does.
    ///
    /// # Errors
    /// If the result fails [`EmitterDef::check`].
    pub fn edit(&mut self, change: impl FnOnce(&mut EmitterDef)) -> Result<(), EmitterError> {
        let mut def = self.def().clone();
        change(&mut def);
        self.set_def(def)
    }

    /// Replaces the emitter's description while it runs.
    ///
    /// Live particles keep what they drew at birth, and follow the new frames, colours, eases,
    /// acceleration and drag. They outlive a smaller capacity, but not a change of space.
    ///
    /// # Errors
    /// If `def` fails [`EmitterDef::check`].
    pub fn set_def(&mut self, def: impl Into<Arc<EmitterDef>>) -> Result<(), EmitterError> {
        let def = def.into();
        def.check()?;
        let old = std::mem::replace(&mut self.emitter.wake().def, def);
        if old.space != self.def().space {
            self.remove_particles();
        }
        if old.group != self.def().group {
            let (now, speed) = (self.group_now(), self.inner().playhead.speed());
            let mut playhead = Playhead::new(now, self.time());
            playhead.set_speed(now, speed);
            self.emitter.wake().playhead = playhead;
        }
        self.sync_settings();
        Ok(())
    }

    /// Sets a new emitter going, as its description asks.
    pub(super) fn begin(&mut self) {
        self.emitter.wake().playing = self.def().autoplay;
        self.rerun(self.def().prewarm);
    }

    /// Makes a change that cannot fail [`EmitterDef::check`], and so needs no copy to try it on.
    fn edit_valid(&mut self, change: impl FnOnce(&mut EmitterDef)) {
        change(Arc::make_mut(&mut self.emitter.wake().def));
        self.sync_settings();
    }

    /// Makes the stream and the playhead agree with the emitter's state and description.
    fn sync_settings(&mut self) {
        let (now, time) = (self.group_now(), self.time());
        let EmitterState { def, stream, playhead, playing, paused, .. } = self.emitter.wake();
        stream.set_rate(time, if *playing { def.rate } else { 0.0 });
        playhead.set_paused(now, *paused || !def.enabled);
        // The next step's births would otherwise lie along a way on which it bore nothing.
        let is_streaming = self.inner().is_streaming();
        if !std::mem::replace(&mut self.was_streaming, is_streaming) && is_streaming {
            if self.emitter.pose() != self.pose() {
                self.emitter.wake().cut_ribbon();
            }
            self.emitter.move_to(self.pose());
        }
    }

    /// Empties the emitter, and runs it from zero up to `time`.
    fn rerun(&mut self, time: Time) {
        self.emitter.wake().pool.clear(Time::ZERO);
        self.emitter.wake().stream = BirthStream::EMPTY;
        self.emitter.wake().tally = BirthCounts::default();
        self.sync_settings();
        self.emitter.wake().cuts.clear();
        self.skip_to(time);
    }

    fn skip_to(&mut self, time: Time) {
        let now = self.group_now();
        self.emitter.wake().playhead.seek(now, time);
        self.run_in_place(time);
        self.emitter.set_pose(self.pose());
    }

    fn run_in_place(&mut self, until: Time) {
        let pose = self.pose();
        self.emitter.wake().run(until, pose, pose, &mut self.resources);
    }

    fn remove_particles(&mut self) {
        let pool = &mut self.emitter.wake().pool;
        pool.clear(pool.now());
    }

    fn pose(&self) -> Affine2 {
        self.anchor.pose(self.def().flip_with_sprite)
    }

    fn group_now(&self) -> Time {
        self.clocks.now(self.def().group)
    }
}

impl Deref for EmitterControl<'_> {
    type Target = Emitter;

    fn deref(&self) -> &Emitter {
        self.emitter
    }
}

impl fmt::Debug for EmitterControl<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EmitterControl").field(self.name()).finish()
    }
}
