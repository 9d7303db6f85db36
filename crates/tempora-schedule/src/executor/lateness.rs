//! Learning, with no clock, that a pool's workers are slow to wake.
//!
//! A join waits for every helper, even one that wakes to find the work done. On a busy virtual
//! machine that can take several times as long as the job itself.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::QUICKEST_HAND_OFF;

/// Longer jobs are always shared.
const SLOWEST_HAND_OFF: Duration = Duration::from_millis(2);

/// How much more than [`QUICKEST_HAND_OFF`] a hand-off seems to take, in nanoseconds.
///
/// It is only a hint, so an update that is lost to a race does no harm.
#[derive(Debug, Default)]
pub(super) struct Lateness(AtomicU64);

impl Lateness {
    /// The estimate. Asking lowers it a little, so that sharing is tried again now and then.
    pub(super) fn hand_off(&self) -> Duration {
        QUICKEST_HAND_OFF + Duration::from_nanos(self.forget(1024))
    }

    /// Notes whether any helper had begun by the time that the caller ran out of work.
    ///
    /// Help takes an eighth off the lateness, and the lack of it adds a quarter to the estimate.
    pub(super) fn record(&self, was_helped: bool) {
        if was_helped {
            self.forget(8);
        } else {
            let raised = (self.hand_off() * 5 / 4).min(SLOWEST_HAND_OFF);
            self.0.store((raised - QUICKEST_HAND_OFF).as_nanos() as u64, Relaxed);
        }
    }

    /// Takes off one part in `parts`, and returns what there was.
    fn forget(&self, parts: u64) -> u64 {
        let nanos = self.0.load(Relaxed);
        if nanos > 0 {
            self.0.store(nanos - nanos.div_ceil(parts), Relaxed);
        }
        nanos
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 10,000 jobs of 120 µs are shared, if `is_helped` says which would gain.
    fn shared(lateness: &Lateness, is_helped: impl Fn(usize) -> bool) -> usize {
        let is_worth_sharing = |_: &usize| lateness.hand_off() <= Duration::from_micros(120);
        (0..10_000).filter(is_worth_sharing).inspect(|&job| lateness.record(is_helped(job))).count()
    }

    #[test]
    fn sharing_all_but_stops_while_helpers_are_late_and_resumes_after() {
        let lateness = Lateness::default();
        assert!((2..100).contains(&shared(&lateness, |_| false)));
        assert!(shared(&lateness, |_| true) > 9_000);
        assert_eq!(lateness.hand_off(), QUICKEST_HAND_OFF);
    }

    #[test]
    fn a_helper_that_is_seldom_late_changes_nothing() {
        assert_eq!(shared(&Lateness::default(), |job| job % 20 != 0), 10_000);
    }

    #[test]
    fn the_estimate_is_bounded() {
        let lateness = Lateness::default();
        (0..100).for_each(|_| lateness.record(false));
        assert_eq!(lateness.hand_off(), SLOWEST_HAND_OFF);
    }
}
