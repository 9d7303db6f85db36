//! Following an entity through the hops of `churn`.

use tempora::Time;
use tempora::glam::Vec2;
use tempora_bench::Hop;

/// The hop that an entity is on.
///
/// Tempora reports when within a step a tween ended. The others do not, so their entities carry
/// this to begin each hop at the right time.
#[derive(Clone, Copy)]
pub struct CurrentHop {
    index: u32,
    pub from: Vec2,
    pub to: Vec2,
    pub begins: Time,
    pub duration: Time,
}

impl CurrentHop {
    /// The first hop of entity number `index` in `churn`, which began before time zero.
    pub fn first(index: usize) -> Self {
        let (hop, offset) = Hop::first(index);
        Self::new(index, Vec2::ZERO, hop, -offset)
    }

    /// The only hop of entity number `index` in `start`.
    pub fn lone(index: usize) -> Self {
        Self::new(index, Vec2::ZERO, Hop::lone(index), Time::ZERO)
    }

    fn new(index: usize, from: Vec2, Hop { to, duration, .. }: Hop, begins: Time) -> Self {
        Self { index: index as u32, from, to, begins, duration }
    }

    /// Moves on to the hop that begins as this one ends.
    pub fn advance(&mut self) {
        let index = self.index as usize;
        *self = Self::new(index, self.to, Hop::after(index, self.ends()), self.ends());
    }

    pub fn ends(&self) -> Time {
        self.begins + self.duration
    }

    /// How far into the hop `now` is. A clock in floats can end the one before a little early.
    pub fn elapsed(&self, now: Time) -> Time {
        (now - self.begins).max(Time::ZERO)
    }
}
