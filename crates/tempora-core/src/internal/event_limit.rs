//! Keeping the events of a very long step within a bound.
//!
//! Each animation gets one *allowance*: the greatest power of two with which all fit. One that has
//! more events keeps its first and its last, and those between become counts.
//!
//! The allowance only falls as events arrive, and thinning twice leaves what thinning once to the lower
//! allowance would. So the result depends neither on when that happens nor on the order of threads.

use crate::MAX_EVENTS_PER_STEP;

/// An animation keeps this many events, however many animations there are.
const LEAST_ALLOWANCE: usize = 16;

/// A thread hands its events to the shared list when it has more than this.
pub const MOST_EVENTS_HELD: usize = 1 << 14;

/// An event that counts can stand in for.
pub trait Countable: Clone {
    /// Tells the events of one animation from those of any other.
    fn owner(&self) -> u64;

    /// Adds to `out` the few events that stand for `left_out`, at the time of the last of those.
    ///
    /// `left_out` is not empty, and may hold what an earlier call added.
    fn count(left_out: &[Self], out: &mut Vec<Self>);
}

/// The bound on one list of events, in one step.
#[derive(Clone, Copy, Debug)]
pub struct EventLimit {
    allowance: usize,
    /// The length at which the list is next thinned.
    longest: usize,
}

impl Default for EventLimit {
    fn default() -> Self {
        Self { allowance: MAX_EVENTS_PER_STEP, longest: 2 * MAX_EVENTS_PER_STEP }
    }
}

impl EventLimit {
    /// Thins `events`, to which more may come, if they have grown far past the bound.
    #[inline]
    pub fn enforce<E: Countable>(&mut self, events: &mut Vec<E>) {
        if events.len() > self.longest {
            self.thin(events);
        }
    }

    /// Brings `events`, which are complete, within the bound, and gets ready for the next step.
    #[inline]
    pub fn finish<E: Countable>(&mut self, events: &mut Vec<E>) {
        if events.len() > MAX_EVENTS_PER_STEP || self.allowance < MAX_EVENTS_PER_STEP {
            self.thin(events);
        }
        *self = Self::default();
    }

    /// Each owner's events stay in their order.
    #[cold]
    fn thin<E: Countable>(&mut self, events: &mut Vec<E>) {
        events.sort_by_key(E::owner);
        let by_owner = || events.chunk_by(|a, b| a.owner() == b.owner());
        let lens = Vec::from_iter(by_owner().map(<[E]>::len));
        let kept = |allowance: usize| lens.iter().map(|&len| len.min(allowance)).sum::<usize>();
        while self.allowance > LEAST_ALLOWANCE && kept(self.allowance) > MAX_EVENTS_PER_STEP {
            self.allowance /= 2;
        }
        if kept(self.allowance) < events.len() {
            let (half, mut thinned) = (self.allowance / 2, Vec::new());
            for own in by_owner() {
                if own.len() <= self.allowance {
                    thinned.extend_from_slice(own);
                } else {
                    thinned.extend_from_slice(&own[..half]);
                    E::count(&own[half..own.len() - half], &mut thinned);
                    thinned.extend_from_slice(&own[own.len() - half..]);
                }
            }
            events.clear();
            events.append(&mut thinned);
        }
        self.longest = events.len() + events.len().max(MAX_EVENTS_PER_STEP);
    }
}
