//! One running emitter, and the component that holds an entity's.

use std::cmp::Reverse;
use std::sync::Arc;

use educe::Educe;
use glam::Affine2;
use hecs::Entity;
use smallvec::SmallVec;
use tempora_core::internal::Playhead;
use tempora_core::{Clocks, Name, PlayState, Rng, Simd, Time, UnknownName};
use tempora_schedule::Executor;

use super::admission::{Admission, BirthCounts, BirthScratch};
use super::anchor::EmitterAnchor;
use super::def::{Burst, EmitterDef};
use super::evaluate::{Evaluator, Particle};
use super::pool::{BIRTH_NANOS, Pool};
use super::spawn::{EmitterPath, spawn};
use super::stream::BirthStream;

/// Roughly what a step costs for an emitter with no particles.
const EMITTER_NANOS: usize = 100;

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

    pub(super) fn position(&self, name: &str) -> Result<usize, UnknownName> {
        let names = || self.iter().map(|emitter| emitter.name.as_str());
        names()
            .position(|known| known == name)
            .ok_or_else(|| UnknownName::new("emitter", name, names()))
    }
}

/// What an emitter borrows to move on in time.
pub(super) struct StepResources<'a> {
    pub(super) scratch: &'a mut BirthScratch,
    pub(super) simd: Simd,
    pub(super) executor: &'a dyn Executor,
}

/// A running emitter, to read. [`Emitters::get`] and [`EmitterControl`](crate::EmitterControl)
/// lead to one.
#[derive(Debug, Educe)]
#[educe(Clone)]
pub struct Emitter {
    pub(super) name: Name,
    pub(super) def: Arc<EmitterDef>,
    /// From the group's time to the emitter's own. Paused while the emitter is, or is disabled.
    pub(super) playhead: Playhead,
    /// Whether it bears particles at its rate. A pause leaves this as it is.
    pub(super) playing: bool,
    pub(super) paused: bool,
    pub(super) stream: BirthStream,
    pub(super) tally: BirthCounts,
    pub(super) pool: Pool,
    /// Bursts of the step to come, by the emitter's own time.
    pub(super) bursts: SmallVec<[(Time, Burst); 1]>,
    /// Where the last step left the emitter.
    pub(super) pose: Affine2,
    /// Whether the next change of pose is a jump.
    pub(super) jumps: bool,
    /// Its place in the order added.
    pub(super) sequence: u64,
    /// The instruction set that it was last stepped with, and so is drawn with.
    pub(super) simd: Simd,
    /// Made from the entity and the name, for a description that has no seed.
    pub(super) default_seed: u64,
}

impl Emitter {
    /// The name that it was added under.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// Its description, as last set.
    pub fn def(&self) -> &EmitterDef {
        &self.def
    }

    /// Whether it is playing, paused or stopped.
    pub fn state(&self) -> PlayState {
        match (self.paused, self.playing) {
            (true, _) => PlayState::Paused,
            (false, true) => PlayState::Active,
            (false, false) => PlayState::Stopped,
        }
    }

    /// How long it has run on its own clock, prewarming included.
    pub fn time(&self) -> Time {
        self.pool.now()
    }

    /// How fast its own clock runs against its group's.
    pub fn speed(&self) -> f64 {
        self.playhead.speed().factor()
    }

    /// The seed in use. With a particle's birth number, it decides all that is random about it.
    pub fn seed(&self) -> u64 {
        self.def.seed.unwrap_or(self.default_seed)
    }

    /// How many particles are alive.
    pub fn live_count(&self) -> usize {
        self.pool.live()
    }

    /// How many particles found the pool full, since the emitter was added or restarted.
    pub fn dropped(&self) -> u64 {
        self.tally.dropped
    }

    /// The memory that its pool holds.
    pub fn pool_bytes(&self) -> usize {
        self.pool.heap_bytes()
    }

    /// The live particles, oldest first, which is the order that they are drawn in.
    pub fn particles(&self) -> impl Iterator<Item = Particle> {
        self.pool.blocks().flat_map(|(block, alive)| self.evaluator().particles(block, alive))
    }

    /// Evaluates the emitter's particles as of its present time.
    #[inline]
    pub(super) fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { def: &self.def, now: self.time(), simd: self.simd }
    }

    /// A stopped emitter at time zero.
    pub(super) fn new(
        entity: Entity,
        name: Name,
        def: Arc<EmitterDef>,
        sequence: u64,
        anchor: &EmitterAnchor,
        clocks: &Clocks,
    ) -> Self {
        let mix = |seed, byte: u8| Rng::keyed(seed, byte.into()).next_u64();
        Self {
            default_seed: name.bytes().fold(entity.to_bits().get(), mix),
            playhead: Playhead::new(clocks.now(def.group), Time::ZERO),
            playing: false,
            paused: false,
            stream: BirthStream::EMPTY,
            tally: BirthCounts::default(),
            pool: Pool::default(),
            bursts: SmallVec::new(),
            pose: anchor.pose(&def),
            jumps: false,
            sequence,
            simd: Simd::detect(),
            name,
            def,
        }
    }

    /// The emitter's own time when its group's clock shows `group_time`.
    #[inline]
    pub(super) fn time_at(&self, group_time: Time) -> Time {
        self.playhead.at(group_time).min(Time::LIMIT).max(self.time())
    }

    /// The emitter's own time by `clocks`, which is ahead of [`Self::time`] until it is stepped.
    #[inline]
    pub(super) fn time_due(&self, clocks: &Clocks) -> Time {
        self.time_at(clocks.now(self.def.group))
    }

    /// Has `burst` born at `host_time`, or at the nearer end of the clocks' last step.
    pub(super) fn schedule(&mut self, clocks: &Clocks, host_time: Time, burst: Burst) {
        if self.def.enabled {
            let group_time = clocks.group_time(self.def.group, host_time.min(clocks.host_now()));
            let time = self.time_at(group_time);
            let place = self.bursts.partition_point(|(earlier, _)| *earlier <= time);
            self.bursts.insert(place, (time, burst));
        }
    }

    /// Schedules the bursts that are bound to `marker`.
    pub(super) fn burst_on_marker(&mut self, clocks: &Clocks, host_time: Time, marker: &str) {
        for index in 0..self.def.on_marker.len() {
            let binding = &self.def.on_marker[index];
            if binding.marker == marker {
                self.schedule(clocks, host_time, binding.burst);
            }
        }
    }

    /// Roughly how long one thread takes to bring the emitter through the clocks' last step.
    pub(super) fn estimated_nanos(&self, clocks: &Clocks) -> usize {
        let streamed = self.def.rate * clocks.dt(self.def.group).as_secs();
        let births = (streamed as u64).saturating_add(self.burst_births());
        EMITTER_NANOS
            + self.pool.live()
            + births.min(self.def.capacity.into()) as usize * BIRTH_NANOS
    }

    pub(super) fn is_shown(&self) -> bool {
        self.def.visible && self.def.enabled
    }

    /// Runs up to `until` while moving to `anchor`.
    pub(super) fn advance(
        &mut self,
        until: Time,
        anchor: &EmitterAnchor,
        resources: &mut StepResources<'_>,
    ) {
        let arrival = anchor.pose(&self.def);
        let departure = std::mem::replace(&mut self.pose, arrival);
        // A teleport is used up by the first real move. From nowhere, there is no path to follow.
        let jumped =
            departure != arrival && (std::mem::take(&mut self.jumps) || !departure.is_finite());
        self.run(until, if jumped { arrival } else { departure }, arrival, resources);
    }

    /// Bears and retires particles up to `until`, along the path between two poses.
    pub(super) fn run(
        &mut self,
        until: Time,
        from: Affine2,
        to: Affine2,
        resources: &mut StepResources<'_>,
    ) {
        let StepResources { scratch, simd, executor } = resources;
        let (start, held) = (self.time(), self.pool.live() as u32);
        let attempts = self.stream.count_until(until).saturating_add(self.burst_births());
        self.simd = *simd;
        if attempts == 0 {
            if until > start {
                self.pool.retire(until, *simd, *executor);
            }
            return self.bursts.clear();
        }
        // When particles die matters to the births only if the pool could fill.
        if attempts > self.def.capacity.saturating_sub(held).into() {
            self.pool.deaths_until(until, *simd, |time| scratch.deaths.push(Reverse(time)));
        }
        let (def, seed) = (&*self.def, self.seed());
        let mut admission =
            Admission { def, seed, end: until, held, tally: &mut self.tally, scratch };
        // Bursts and the stream compete for room, so they are admitted together, in order of time.
        for (&(time, burst), index) in self.bursts.iter().zip(0..) {
            let time = time.clamp(start, until);
            admission.stream(&mut self.stream, time);
            admission.burst(time, burst.count, index);
        }
        admission.stream(&mut self.stream, until);

        self.pool.retire(until, *simd, *executor);
        let (path, bursts) = (EmitterPath::new(start, from, until, to), &self.bursts);
        self.pool.extend(&scratch.births, def.capacity as usize, *executor, |birth| {
            spawn(def, &path, birth, birth.burst.map(|index| &bursts[index as usize].1))
        });
        self.bursts.clear();
        scratch.births.clear();
        scratch.deaths.clear();
    }

    /// How many particles the waiting bursts ask for.
    fn burst_births(&self) -> u64 {
        self.bursts.iter().map(|(_, burst)| u64::from(burst.count)).sum()
    }
}
