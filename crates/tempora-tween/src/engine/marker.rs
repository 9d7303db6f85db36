//! Noticing that the world has been cleared, or is another one.
//!
//! After [`World::clear`], hecs issues the same `Entity` values again, so nothing must be left aimed
//! at them. An engine spawns one entity as a marker, and takes its absence as the sign.

use std::sync::Arc;

use hecs::{Entity, World};

/// The marker's component. Its address tells it from any other, even on the same entity after a clear.
struct Token(Arc<()>);

#[derive(Debug)]
pub(super) struct WorldMarker {
    pub(super) entity: Entity,
    token: Arc<()>,
}

impl WorldMarker {
    #[cold]
    pub(super) fn spawn(world: &mut World) -> Self {
        let token = Arc::<()>::default();
        Self { entity: world.spawn((Token(token.clone()),)), token }
    }

    /// Makes `entity` the marker, if it lives, in place of `old`.
    pub(super) fn attach(world: &mut World, entity: Entity, old: Option<Self>) -> Option<Self> {
        let token = old.map(|old| old.token).unwrap_or_default();
        world.insert_one(entity, Token(token.clone())).ok().map(|()| Self { entity, token })
    }

    pub(super) fn is_in(&self, world: &World) -> bool {
        world.get::<&Token>(self.entity).is_ok_and(|token| Arc::ptr_eq(&token.0, &self.token))
    }

    /// [`is_in`](Self::is_in), without the cost of a borrow check.
    #[inline]
    pub(super) fn is_in_unique(&self, world: &mut World) -> bool {
        let token = world.query_one_mut::<&Token>(self.entity);
        token.is_ok_and(|token| Arc::ptr_eq(&token.0, &self.token))
    }
}
