//! The seeded changes that put a world's ids and rows out of order, for any ECS to make.

use tempora::Rng;

/// The number of empty components that entities gain and lose. They make 16 archetypes.
pub const TAGS: usize = 4;

/// What happens to an entity of `shuffled` between two steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It gains the tag with this number, or loses it.
    Toggle(usize),
    /// It is despawned. Another with these tags takes its number, and begins its motion afresh.
    Replace([bool; TAGS]),
}

/// The random choices of `shuffled`.
#[derive(Clone, Debug)]
pub struct ShufflePlan {
    entities: usize,
    rng: Rng,
}

impl ShufflePlan {
    /// The plan for this many entities, and the tags that each begins with.
    pub fn new(entities: usize) -> (Self, Vec<[bool; TAGS]>) {
        let mut plan = Self { entities, rng: Rng::new(3) };
        let tags = (0..entities).map(|_| plan.tags()).collect();
        (plan, tags)
    }

    /// The changes before the next step, each with its entity's number: one for every hundred.
    pub fn next_changes(&mut self) -> impl Iterator<Item = (usize, Change)> {
        (0..self.entities.div_ceil(100)).map(|_| {
            let index = self.rng.below(self.entities as u64) as usize;
            match self.rng.chance(0.5) {
                true => (index, Change::Toggle(self.rng.below(TAGS as u64) as usize)),
                false => (index, Change::Replace(self.tags())),
            }
        })
    }

    fn tags(&mut self) -> [bool; TAGS] {
        std::array::from_fn(|_| self.rng.chance(0.5))
    }
}

/// The order in which to despawn `entities`, for a world that then issues ids as one does after
/// hours of play.
pub fn aging_order<E>(mut entities: Vec<E>) -> impl Iterator<Item = E> {
    let mut rng = Rng::new(8);
    (1..=entities.len() as u64)
        .rev()
        .map(move |left| entities.swap_remove(rng.below(left) as usize))
}
