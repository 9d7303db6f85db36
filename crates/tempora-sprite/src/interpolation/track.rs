//! What the pasts of all types of component have in common.

use hecs::{Entity, World};
use tempora_core::Time;

/// The past of one type of component.
pub(crate) trait Track {
    /// Replaces what was recorded.
    fn record(&mut self, world: &mut World);

    fn forget(&mut self, entity: Entity);

    /// Writes the values in between, and keeps the exact ones. `alpha` is from 0 up to 1.
    fn apply(&mut self, world: &mut World, alpha: f32);

    /// Undoes the last `apply`, if that has not been done.
    fn restore(&mut self, world: &mut World);
}

/// A value for each of some entities, found by id.
#[derive(Debug)]
pub(crate) struct Recorded<T>(Vec<Option<(Entity, T)>>);

impl<T> Recorded<T> {
    pub(crate) fn replace(&mut self, values: impl Iterator<Item = (Entity, T)>) {
        self.0.clear();
        for (entity, value) in values {
            let id = entity.id() as usize;
            self.0.resize_with(self.0.len().max(id + 1), || None);
            self.0[id] = Some((entity, value));
        }
    }

    #[inline]
    pub(crate) fn get(&self, entity: Entity) -> Option<&T> {
        let (holder, value) = self.0.get(entity.id() as usize)?.as_ref()?;
        (*holder == entity).then_some(value)
    }

    pub(crate) fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        let (holder, value) = self.0.get_mut(entity.id() as usize)?.as_mut()?;
        (*holder == entity).then_some(value)
    }

    pub(crate) fn remove(&mut self, entity: Entity) {
        if self.get(entity).is_some() {
            self.0[entity.id() as usize] = None;
        }
    }
}

impl<T> Default for Recorded<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// The time `alpha` of the way from `before` to `now`. A clock that has gone back has jumped.
pub(crate) fn time_between(before: Time, now: Time, alpha: f32) -> Time {
    let ticks = (now - before.min(now)).ticks();
    now - Time::from_ticks((ticks as f64 * (1.0 - f64::from(alpha))) as i64)
}
