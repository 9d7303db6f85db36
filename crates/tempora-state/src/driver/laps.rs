//! Noticing that timed transitions are going round in a circle, so that a long step can skip laps.

use tempora_core::{MAX_CYCLES_PER_STEP, Time};

use crate::StateId;
use crate::playback::DirectedClip;

/// Where a timed transition is taken. Within a step, this decides everything that follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Departure {
    pub(super) state: StateId,
    pub(super) clip: DirectedClip,
    pub(super) position: Time,
}

/// A number of timed transitions, and the ticks of clip time that they take.
#[derive(Clone, Copy)]
pub(super) struct Distance {
    pub(super) transitions: u64,
    pub(super) ticks: i128,
}

/// Brent's cycle finder, over the timed transitions of one step.
///
/// It keeps one earlier departure as a landmark, and moves that up each time that the count
/// doubles. Meeting the landmark again gives the length of a lap, in constant memory.
#[derive(Default)]
pub(super) struct LapFinder {
    taken: u64,
    /// An earlier departure, with the transitions taken and the ticks left by then.
    landmark: Option<(Departure, Distance)>,
    lap: Option<Distance>,
}

impl LapFinder {
    /// Counts a transition, with `ticks_left` of the step after it, and returns any laps to skip.
    pub(super) fn count(
        &mut self,
        departure: Departure,
        ticks_left: impl FnOnce() -> i128,
    ) -> Option<Distance> {
        self.taken += 1;
        if self.taken < MAX_CYCLES_PER_STEP {
            return None;
        }
        let here = Distance { transitions: self.taken, ticks: ticks_left() };
        match (self.lap, self.landmark) {
            (None, Some((landmark, then))) if landmark == departure => {
                let transitions = here.transitions - then.transitions;
                self.lap = Some(Distance { transitions, ticks: then.ticks - here.ticks });
            }
            _ if self.taken.is_power_of_two() => self.landmark = Some((departure, here)),
            _ => {}
        }
        // The first laps still raise their own events, as the first cycles of a clip do.
        let lap = self.lap.filter(|lap| self.taken > MAX_CYCLES_PER_STEP * lap.transitions)?;
        let laps = here.ticks / lap.ticks;
        let transitions = u64::try_from(laps * i128::from(lap.transitions)).unwrap_or(u64::MAX);
        (laps > 0).then_some(Distance { transitions, ticks: laps * lap.ticks })
    }

    /// Forgets the way so far, which a consumed trigger has closed.
    pub(super) fn forget(&mut self) {
        self.landmark = None;
        self.lap = None;
    }
}
