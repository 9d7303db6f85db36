//! One running emitter, and the component that holds an entity's.
//!
//! In most steps, most emitters bear and retire nothing. So what lies in the world's column is only
//! what such a step touches, one cache line, and the rest is an [`EmitterState`] on the heap.

use std::mem::offset_of;

use educe::Educe;
use glam::Affine2;
use prefetch_index::prefetch_index;
use smallvec::SmallVec;
use tempora_core::{Clocks, Group, Name, PlayState, Simd, Time, UnknownName};

use super::def::EmitterDef;
use super::evaluate::{Evaluator, Particle, TimedBlock};
use super::state::{EmitterState, StepResources};
use crate::masks::CACHE_LINE;

/// Before any time on a clock.
const AWAKE: Time = Time::from_ticks(i64::MIN);

/// The component that holds an entity's emitters and their particles, which are freed with it.
///
/// [`Particles::add`](crate::Particles::add) inserts it, and
/// [`Particles::control`](crate::Particles::control) changes what is in it.
#[derive(Debug, Educe)]
#[educe(Clone)]
pub struct Emitters(pub(super) SmallVec<[Emitter; 1]>);

impl Emitters {
    /// The emitter called `name`.
    ///
    /// # Errors
    /// If there is none. The error suggests the nearest name.
    pub fn get(&self, name: &str) -> Result<&Emitter, UnknownName> {
        self.position(name).map(|index| &self.0[index])
    }

    /// Every emitter, in the order added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Emitter> {
        self.0.iter()
    }

    /// Marks the entity's next move as a jump, for all its emitters: it leaves no trail.
    pub fn teleport(&mut self) {
        self.0.iter_mut().for_each(|emitter| emitter.jumps = true);
    }

    /// Whether it may have particles to draw. This reads nothing but the component itself.
    #[inline(always)]
    pub(super) fn may_draw(&self) -> bool {
        self.0.spilled() || self.0.first().is_some_and(|only| only.may_draw)
    }

    pub(super) fn position(&self, name: &str) -> Result<usize, UnknownName> {
        let names = || self.iter().map(|emitter| emitter.name().as_str());
        names()
            .position(|known| known == name)
            .ok_or_else(|| UnknownName::new("emitter", name, names()))
    }
}

/// A running emitter, to read. [`Emitters::get`] and [`EmitterControl`](crate::EmitterControl)
/// lead to one.
#[derive(Debug, Educe)]
#[educe(Clone)]
pub struct Emitter {
    /// Changed only through [`Self::wake`], which stops the fields below from going stale.
    state: Box<EmitterState>,
    /// It sleeps until its group's clock shows this: its next birth or death, or else [`AWAKE`].
    alarm: Time,
    /// The group's time at the last step that it slept through, or [`AWAKE`] if `state` is current.
    slept_to: Time,
    /// Where the last step left the emitter. As an `Affine2` it would take a third more.
    pose: [f32; 6],
    /// The description's, while it sleeps.
    group: Group,
    /// The description's, while it sleeps.
    flip_with_sprite: bool,
    /// False only if there is certainly nothing to draw.
    may_draw: bool,
    /// Whether the next change of pose is a jump.
    pub(super) jumps: bool,
    /// The instruction set that it was last stepped with, and so is drawn with.
    pub(super) simd: Simd,
}

impl Emitter {
    /// The name that it was added under.
    pub fn name(&self) -> &Name {
        &self.state.name
    }

    /// Its description, as last set.
    pub fn def(&self) -> &EmitterDef {
        &self.state.def
    }

    /// Whether it is playing, paused or stopped.
    pub fn state(&self) -> PlayState {
        match (self.state.paused, self.state.playing) {
            (true, _) => PlayState::Paused,
            (false, true) => PlayState::Active,
            (false, false) => PlayState::Stopped,
        }
    }

    /// How long it has run on its own clock, prewarming included.
    pub fn time(&self) -> Time {
        match self.slept_to {
            AWAKE => self.state.pool.now(),
            group_time => self.state.time_at(group_time),
        }
    }

    /// How fast its own clock runs against its group's.
    pub fn speed(&self) -> f64 {
        self.state.playhead.speed().factor()
    }

    /// The seed in use. With a particle's birth number, it decides all that is random about it.
    pub fn seed(&self) -> u64 {
        self.state.seed()
    }

    /// How many particles are alive.
    pub fn live_count(&self) -> usize {
        self.state.pool.live()
    }

    /// How many particles found the pool full, since the emitter was added or restarted.
    pub fn dropped(&self) -> u64 {
        self.state.tally.dropped
    }

    /// The memory that its pool holds.
    pub fn pool_bytes(&self) -> usize {
        self.state.pool.heap_bytes()
    }

    /// The live particles, oldest first, which is the order that they are drawn in.
    pub fn particles(&self) -> impl Iterator<Item = Particle> {
        let (evaluator, now) = (self.evaluator(), self.time());
        self.state
            .pool
            .blocks()
            .flat_map(move |block| evaluator.particles(TimedBlock { block, now }))
    }

    /// An emitter that is awake.
    pub(super) fn new(state: EmitterState, pose: Affine2) -> Self {
        Self {
            alarm: AWAKE,
            slept_to: AWAKE,
            pose: pose.to_cols_array(),
            group: state.def.group,
            flip_with_sprite: state.def.flip_with_sprite,
            may_draw: true,
            jumps: false,
            simd: Simd::detect(),
            state: Box::new(state),
        }
    }

    /// Its state, whose pool may be behind [`Self::time`], though by no birth or death.
    #[inline]
    pub(super) fn inner(&self) -> &EmitterState {
        &self.state
    }

    /// Brings its state up to date, to be changed. The next step then runs it in full.
    pub(super) fn wake(&mut self) -> &mut EmitterState {
        if self.slept_to != AWAKE {
            self.state.pool.pass_time(self.time());
            self.slept_to = AWAKE;
        }
        self.alarm = AWAKE;
        self.may_draw = true;
        &mut self.state
    }

    #[inline]
    pub(super) fn pose(&self) -> Affine2 {
        Affine2::from_cols_array(&self.pose)
    }

    #[inline]
    pub(super) fn set_pose(&mut self, pose: Affine2) {
        self.pose = pose.to_cols_array();
    }

    /// Whether it may have particles to draw. This does not read its state.
    #[inline]
    pub(super) fn may_draw(&self) -> bool {
        self.may_draw
    }

    /// Asks memory for its state.
    #[inline]
    pub(super) fn prefetch(&self) {
        // A hint counts in elements of a slice, so it takes a field of one byte to count in bytes.
        let byte = std::slice::from_ref(&self.state.playing);
        for offset in (0..size_of::<EmitterState>()).step_by(CACHE_LINE) {
            prefetch_index(byte, offset.wrapping_sub(offset_of!(EmitterState, playing)));
        }
    }

    #[inline]
    pub(super) fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { def: self.def(), simd: self.simd }
    }

    /// Whether a step up to `clocks` has to run its state.
    #[inline]
    pub(super) fn is_due(&self, clocks: &Clocks) -> bool {
        clocks.now(self.group) >= self.alarm
    }

    /// Schedules the bursts that are bound to `marker`.
    pub(super) fn burst_on_marker(&mut self, clocks: &Clocks, host_time: Time, marker: &str) {
        for index in 0..self.def().on_marker.len() {
            let binding = &self.def().on_marker[index];
            if binding.marker == marker {
                let burst = binding.burst;
                self.wake().schedule(clocks, host_time, burst);
            }
        }
    }

    /// Lets a step up to `clocks` pass, unless it [is due](Self::is_due), and says whether it did.
    /// `locate` gives its pose by then, from its `flip_with_sprite`.
    #[inline(always)]
    pub(super) fn sleep_through(
        &mut self,
        clocks: &Clocks,
        locate: impl Fn(bool) -> Affine2,
    ) -> bool {
        let now = clocks.now(self.group);
        if now >= self.alarm {
            return false;
        }
        self.slept_to = self.slept_to.max(now);
        // A burst in the next step is born along the path from here.
        self.move_to(locate(self.flip_with_sprite));
        true
    }

    /// [Advances](Self::advance), and sleeps until its next birth or death.
    pub(super) fn step(
        &mut self,
        clocks: &Clocks,
        arrival: Affine2,
        resources: &mut StepResources<'_>,
    ) {
        self.advance(clocks, arrival, resources);
        self.alarm = self.state.next_change();
        self.group = self.state.def.group;
        self.flip_with_sprite = self.state.def.flip_with_sprite;
        self.may_draw = self.state.is_drawn();
    }

    /// Runs up to `clocks` while moving to `arrival`.
    pub(super) fn advance(
        &mut self,
        clocks: &Clocks,
        arrival: Affine2,
        resources: &mut StepResources<'_>,
    ) {
        let departure = self.pose();
        // From nowhere, there is no path to follow.
        let jumped = self.move_to(arrival) || !departure.is_finite();
        let state = self.wake();
        if jumped {
            state.cut_ribbon();
        }
        let until = state.time_at(clocks.now(state.def.group));
        state.run(until, if jumped { arrival } else { departure }, arrival, resources);
    }

    /// Returns whether the move is a jump. A teleport is used up by the first real move.
    #[inline(always)]
    pub(super) fn move_to(&mut self, arrival: Affine2) -> bool {
        let jumped = self.jumps && self.pose() != arrival;
        self.jumps &= !jumped;
        self.set_pose(arrival);
        jumped
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_entitys_first_emitter_takes_one_cache_line_of_its_column() {
        assert!(size_of::<super::Emitters>() <= 64);
    }
}
