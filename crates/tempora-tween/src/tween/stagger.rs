//! Spreading the starts of one tween's targets over time.

use std::num::NonZeroUsize;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use tempora_core::{Rng, Time};

use crate::error::{TweenError, span};

/// How much later each of a tween's targets starts than the one before.
///
/// ```
/// use tempora_core::ms;
/// use tempora_tween::{Stagger, StaggerOrigin};
///
/// let ripple = Stagger::new(ms(10)).origin(StaggerOrigin::Center);
/// assert_eq!(ripple.delays(5)?, [ms(20), ms(10), ms(0), ms(10), ms(20)]);
/// # Ok::<(), tempora_tween::TweenError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stagger {
    each: Time,
    origin: StaggerOrigin,
    columns: Option<NonZeroUsize>,
}

/// Which of a tween's targets starts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum StaggerOrigin {
    /// The first.
    #[default]
    First,
    /// The last.
    Last,
    /// Those nearest the middle.
    Center,
    /// The one with this index, or the last if there are fewer.
    Index(usize),
    /// They start in an order shuffled with this seed. A grid makes no difference.
    Random(u64),
}

impl Stagger {
    /// Each target starts `each` after its neighbour nearer the origin.
    pub const fn new(each: Time) -> Self {
        Self { each, origin: StaggerOrigin::First, columns: None }
    }

    /// Sets which target starts first.
    #[must_use]
    pub const fn origin(self, origin: StaggerOrigin) -> Self {
        Self { origin, ..self }
    }

    /// Lays the targets out in rows of `columns`, and goes by distance. Zero means one row.
    #[must_use]
    pub const fn columns(self, columns: usize) -> Self {
        Self { columns: NonZeroUsize::new(columns), ..self }
    }

    /// The delay of each of `count` targets. The smallest is zero.
    ///
    /// # Errors
    /// If the interval is not a valid time, or a delay would be too long.
    pub fn delays(&self, count: usize) -> Result<Vec<Time>, TweenError> {
        let each = span("stagger", self.each)?.ticks() as f64;
        let distances = self.distances(count);
        let nearest = distances.iter().copied().fold(f64::INFINITY, f64::min);
        let delay = |distance: f64| Time::from_ticks(((distance - nearest) * each).round() as i64);
        distances.into_iter().map(|distance| span("stagger", delay(distance))).collect()
    }

    fn distances(&self, count: usize) -> Vec<f64> {
        let Some(last) = count.checked_sub(1) else { return Vec::new() };
        let columns = self.columns.map_or(count, |columns| columns.get().min(count));
        let place = |index: usize| DVec2::new((index % columns) as f64, (index / columns) as f64);
        let origin = match self.origin {
            StaggerOrigin::First => place(0),
            StaggerOrigin::Last => place(last),
            StaggerOrigin::Center => DVec2::new((columns - 1) as f64, place(last).y) / 2.0,
            StaggerOrigin::Index(index) => place(index.min(last)),
            StaggerOrigin::Random(seed) => return shuffled(count, seed),
        };
        (0..count).map(|index| place(index).distance(origin)).collect()
    }
}

fn shuffled(count: usize, seed: u64) -> Vec<f64> {
    let mut rng = Rng::new(seed);
    let mut ranks: Vec<f64> = (0..count).map(|rank| rank as f64).collect();
    for index in 1..count {
        ranks.swap(index, rng.below(index as u64 + 1) as usize);
    }
    ranks
}

impl From<Time> for Stagger {
    fn from(each: Time) -> Self {
        Self::new(each)
    }
}
