//! All that an emitter needs to bear and retire particles.

use std::cmp::Reverse;
use std::sync::Arc;

use educe::Educe;
use glam::Affine2;
use hecs::Entity;
use smallvec::SmallVec;
use tempora_core::internal::Playhead;
use tempora_core::{Clocks, Name, Rng, Simd, Time};
use tempora_schedule::Executor;

use super::admission::{Admission, BirthCounts, BirthScratch};
use super::def::{Burst, EmitterDef};
use super::pool::{BIRTH_NANOS, Pool};
use super::spawn::{EmitterPath, spawn};
use super::stream::BirthStream;

/// Roughly what it costs to run an emitter with no particles.
const EMITTER_NANOS: usize = 100;
/// An emitter keeps room for this many bursts in a step. Only a very long step has more.
const KEPT_BURSTS: usize = 16;

/// What an emitter borrows to move on in time.
pub(super) struct StepResources<'a> {
    pub(super) scratch: &'a mut BirthScratch,
    pub(super) simd: Simd,
    pub(super) executor: &'a dyn Executor,
}

/// The part of an [`Emitter`](super::Emitter) that a step reads only when something happens.
#[derive(Debug, Educe)]
#[educe(Clone)]
pub(super) struct EmitterState {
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
    /// When its ribbon was cut, in order. A particle born by one of these is not joined to one born
    /// after it.
    pub(super) cuts: Vec<Time>,
    /// Its place in the order added.
    pub(super) sequence: u64,
    /// Made from the entity and the name, for a description that has no seed.
    pub(super) default_seed: u64,
}

impl EmitterState {
    /// A stopped emitter at time zero.
    pub(super) fn new(
        entity: Entity,
        name: Name,
        def: Arc<EmitterDef>,
        sequence: u64,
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
            cuts: Vec::new(),
            sequence,
            name,
            def,
        }
    }

    /// The emitter's own time when its group's clock shows `group_time`.
    #[inline]
    pub(super) fn time_at(&self, group_time: Time) -> Time {
        self.playhead.at(group_time).min(Time::LIMIT).max(self.pool.now())
    }

    pub(super) fn seed(&self) -> u64 {
        self.def.seed.unwrap_or(self.default_seed)
    }

    /// The time on the group's clock of the next birth or death, if no burst is asked for. For
    /// a ribbon it is always past.
    pub(super) fn next_change(&self) -> Time {
        // A sleeping emitter uses a teleport up without reading its state, so it could not cut.
        if self.def.ribbon {
            return Time::ZERO;
        }
        match self.stream.next_birth().min(self.pool.first_death()) {
            Time::NEVER => Time::NEVER,
            time => self.playhead.reaches(time),
        }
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

    /// Roughly how long one thread takes to bring the emitter through the clocks' last step.
    pub(super) fn estimated_nanos(&self, clocks: &Clocks) -> usize {
        let streamed = self.def.rate * clocks.dt(self.def.group).as_secs();
        let births = (streamed as u64).saturating_add(self.burst_births());
        EMITTER_NANOS
            + self.pool.live()
            + births.min(self.def.capacity.into()) as usize * BIRTH_NANOS
    }

    /// Whether particles are born at its rate as its group's time passes.
    pub(super) fn is_streaming(&self) -> bool {
        self.playing && self.def.rate > 0.0 && self.playhead.is_moving()
    }

    /// Parts the particles so far from those to come, if it is a ribbon.
    pub(super) fn cut_ribbon(&mut self) {
        if self.def.ribbon {
            let now = self.pool.now();
            self.cuts.retain(|&cut| now - self.def.lifetime.max < cut && cut < now);
            self.cuts.push(now);
        }
    }

    /// Whether it has particles, and shows them.
    pub(super) fn is_drawn(&self) -> bool {
        self.pool.live() > 0 && self.def.visible && self.def.enabled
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
        let (start, held) = (self.pool.now(), self.pool.live() as u32);
        let attempts = self.stream.count_until(until).saturating_add(self.burst_births());
        if attempts == 0 {
            if until > start {
                self.pool.retire(until, *simd, *executor);
                self.pool.trim();
            }
            return self.clear_bursts();
        }
        // When particles die matters to the births only if the pool could fill.
        if attempts > self.def.capacity.saturating_sub(held).into() {
            self.pool.deaths_until(until, *simd, |time| scratch.deaths.push(Reverse(time)));
            scratch.demand.note(scratch.deaths.len());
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
        self.pool.extend(&scratch.births, *executor, |birth| {
            spawn(def, &path, birth, birth.burst.map(|index| &bursts[index as usize].1))
        });
        self.pool.trim();
        self.clear_bursts();
        scratch.demand.note(scratch.births.len().max(scratch.deaths.len()));
        scratch.births.clear();
        scratch.deaths.clear();
    }

    fn clear_bursts(&mut self) {
        self.bursts.clear();
        if self.bursts.capacity() > KEPT_BURSTS {
            self.bursts.shrink_to_fit();
        }
    }

    /// How many particles the waiting bursts ask for.
    fn burst_births(&self) -> u64 {
        self.bursts.iter().map(|(_, burst)| u64::from(burst.count)).sum()
    }
}
