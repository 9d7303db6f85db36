//! Deciding which births find room in the pool.
//!
//! A birth is dropped exactly when the pool is full at its own instant, so births and deaths are
//! replayed in order. Particles that die before the step ends only hold a place for a while: they
//! are never stored.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};
use tempora_core::internal::Demand;
use tempora_core::{MAX_CYCLES_PER_STEP, Rng, Time};

use super::def::{Between, EmitterDef};
use super::stream::BirthStream;

/// About how many births of one stream are replayed in a step before whole laps are skipped.
const REPLAYED_BIRTHS: u64 = 1 << 22;
/// However large the pool, a step of this many lifetimes is replayed in full.
const FEWEST_REPLAYED_LIFETIMES: u64 = 8;

/// A particle that found room, and is still alive when the step ends.
#[derive(Clone, Debug)]
pub(super) struct Birth {
    pub(super) time: Time,
    pub(super) death: Time,
    /// Draws everything else about the particle.
    pub(super) rng: Rng,
    /// Which of the step's bursts bore it, if one did.
    pub(super) burst: Option<u32>,
}

/// An emitter's running totals.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct BirthCounts {
    /// Births so far, dropped ones included. This numbers the next.
    pub(super) attempts: u64,
    pub(super) dropped: u64,
}

impl BirthCounts {
    fn add(&mut self, attempts: u64, dropped: u64) {
        self.attempts = self.attempts.wrapping_add(attempts);
        self.dropped = self.dropped.saturating_add(dropped);
    }
}

/// Buffers that one thread reuses from emitter to emitter. They are empty between uses.
#[derive(Clone, Debug, Default)]
pub(super) struct BirthScratch {
    /// The deaths still to come within the step, soonest first. Each frees a place.
    pub(super) deaths: BinaryHeap<Reverse<Time>>,
    pub(super) births: Vec<Birth>,
    pub(super) demand: Demand,
}

impl BirthScratch {
    /// Counts a step, and now and then gives back what a burst took.
    pub(super) fn end_step(&mut self) {
        let Some(room) = self.demand.end_step() else { return };
        room.trim(&mut self.births);
        if room.is_far_below(self.deaths.capacity()) {
            self.deaths.shrink_to(2 * room.0);
        }
    }
}

/// Admits one emitter's births through one step, in order of time.
pub(super) struct Admission<'a> {
    pub(super) def: &'a EmitterDef,
    pub(super) seed: u64,
    /// When the step ends.
    pub(super) end: Time,
    /// How many places are taken.
    pub(super) held: u32,
    pub(super) tally: &'a mut BirthCounts,
    pub(super) scratch: &'a mut BirthScratch,
}

impl Admission<'_> {
    /// Bears as many of `count` particles as there is room for at `time`.
    pub(super) fn burst(&mut self, time: Time, count: u32, burst: u32) {
        let admitted = count.min(self.room_at(time));
        (0..admitted).for_each(|_| self.admit(time, Some(burst)));
        self.refuse((count - admitted).into());
    }

    /// Bears the stream's particles up to and including `until`.
    #[inline]
    pub(super) fn stream(&mut self, stream: &mut BirthStream, until: Time) {
        let mut due = stream.count_until(until);
        if due > FEWEST_REPLAYED_LIFETIMES {
            self.skip_laps(stream, due);
            due = stream.count_until(until);
        }
        self.replay(stream, due);
    }

    /// Takes the stream's next `count` births in turn.
    fn replay(&mut self, stream: &mut BirthStream, mut count: u64) {
        while count > 0 {
            let time = stream.time_of(0);
            let handled = if self.room_at(time) > 0 {
                self.admit(time, None);
                1
            } else {
                // The pool stays full until the next death, so all births before that go at once.
                let vacancy =
                    self.scratch.deaths.peek().map_or(self.end, |death| death.0 - Time::TICK);
                let refused = stream.count_until(vacancy).min(count);
                self.refuse(refused);
                refused
            };
            stream.skip(handled);
            count -= handled;
        }
    }

    /// Gets through most of a long run of `due` births by replaying one lap and repeating its
    /// drops.
    ///
    /// That is exact if the stream cannot fill the pool, since nothing is dropped, and if all
    /// lifetimes are equal, since each birth then takes the place of the one a lifetime before.
    /// Otherwise drops depend on every lifetime ever drawn, so the lap is made as long as can be
    /// afforded, and stands as a sample of the laps that are skipped.
    ///
    /// ```text
    /// | lead-in, replayed | one lap, replayed | laps, skipped | the rest, for the caller |
    /// ```
    ///
    /// All lengths here count births. A *generation* is the most births within one lifetime.
    fn skip_laps(&mut self, stream: &mut BirthStream, due: u64) {
        let Between { min, max } = self.def.lifetime;
        let generation = stream.most_within(max);
        if due / FEWEST_REPLAYED_LIFETIMES <= generation {
            return;
        }
        let capacity = u64::from(self.def.capacity);
        let affordable = generation
            * (REPLAYED_BIRTHS / generation.min(capacity))
                .clamp(FEWEST_REPLAYED_LIFETIMES, MAX_CYCLES_PER_STEP);
        // These particles outlive the step, and so hold their places through every lap.
        let staying = u64::from(self.held) - self.scratch.deaths.len() as u64;
        let repeats = generation + staying <= capacity || (min == max && stream.fills_evenly(max));
        let lap = if repeats { generation } else { affordable / 2 };

        // Particles from bursts or earlier settings must have left before a pattern can form.
        let last_to_leave = self.scratch.deaths.iter().map(|death| death.0).max();
        let leaving = last_to_leave.map_or(0, |time| stream.count_until(time));
        let lead_in = leaving.min(affordable) + generation;
        // Whatever is alive at the end of the run is born in its last generation.
        let laps = due.saturating_sub(lead_in + lap + 2 * generation) / lap;
        if laps == 0 {
            return;
        }
        self.replay(stream, lead_in);
        let dropped_before = self.tally.dropped;
        self.replay(stream, lap);
        self.tally.add(laps * lap, laps * (self.tally.dropped - dropped_before));

        // Particles of the replayed lap stand in for those of the last skipped one, so their deaths
        // move on by as many births as were skipped.
        let mut deaths = std::mem::take(&mut self.scratch.deaths).into_vec();
        for Reverse(time) in &mut deaths {
            let births_to_wait = stream.count_until(*time - Time::TICK);
            if births_to_wait <= generation {
                *time = stream.time_of(laps * lap + births_to_wait);
            }
        }
        self.scratch.deaths = deaths.into();
        stream.skip(laps * lap);
    }

    /// Frees the places of those that have died by `time`, and returns how many are free.
    #[inline]
    fn room_at(&mut self, time: Time) -> u32 {
        while self.scratch.deaths.peek().is_some_and(|death| death.0 <= time) {
            self.scratch.deaths.pop();
            self.held -= 1;
        }
        self.def.capacity.saturating_sub(self.held)
    }

    #[inline]
    fn admit(&mut self, time: Time, burst: Option<u32>) {
        let mut rng = Rng::keyed(self.seed, self.tally.attempts);
        let Between { min, max } = self.def.lifetime;
        let extra = rng.below((max - min).ticks() as u64 + 1);
        let death = time + min + Time::from_ticks(extra as i64);
        if death > self.end {
            self.scratch.births.push(Birth { time, death, rng, burst });
        } else {
            self.scratch.deaths.push(Reverse(death));
        }
        self.held += 1;
        self.tally.add(1, 0);
    }

    fn refuse(&mut self, count: u64) {
        self.tally.add(count, count);
    }
}
