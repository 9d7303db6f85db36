//! Noticing that the world has been cleared, or is another one.
//!
//! After [`World::clear`], hecs issues the same `Entity` values again, so nothing must be left aimed
//! at them. An engine spawns one entity as a marker, and looks at what has become of it:
//!
//! | The marker's component | Its id's generation | So the host has |
//! |---|---|---|
//! | Lives, but not here | | Brought another world |
//! | Is dropped | Has gone up | Despawned it |
//! | Is dropped | Has gone down, or the id is unknown | Cleared or dropped the world, or given the id to `spawn_at` |
//!
//! A marker's generation is far above any that a cleared world comes back to.

use std::num::NonZeroU32;
use std::sync::Arc;

use hecs::{Entity, World};

use crate::field::{entity, generation};

/// Set in the generation of every marker.
const HIGH_GENERATION: u32 = 1 << 30;

/// The marker's component. Its address tells it from any other, even on the same entity after a clear.
struct Token(Arc<()>);

impl Token {
    /// Whether its engine has been dropped, or has moved to another world.
    fn is_orphan(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

/// What has become of a marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Here,
    InAnotherWorld,
    Despawned,
    /// hecs cannot tell a clear from a `spawn_at`.
    ClearedOrReplaced,
}

#[derive(Debug)]
pub(super) struct WorldMarker {
    pub(super) entity: Entity,
    token: Arc<()>,
}

impl WorldMarker {
    /// Also despawns the markers that no engine holds any longer.
    #[cold]
    pub(super) fn spawn(world: &mut World) -> Self {
        let markers = world.query_mut::<(Entity, &Token)>().into_iter();
        let mut orphans =
            Vec::from_iter(markers.filter(|(_, token)| token.is_orphan()).map(|(it, _)| it));
        orphans.sort_unstable();
        orphans.into_iter().for_each(|orphan| _ = world.despawn(orphan));

        let token = Arc::<()>::default();
        let mut marker = Self { entity: world.spawn((Token(token.clone()),)), token };
        marker.raise_generation(world);
        marker
    }

    /// Makes `entity` the marker, if it lives, in place of `old`.
    pub(super) fn attach(world: &mut World, entity: Entity, old: Option<Self>) -> Option<Self> {
        let old = old.filter(|old| old.is_in(world) || Arc::strong_count(&old.token) == 1);
        let token = old.map(|old| old.token).unwrap_or_default();
        world.insert_one(entity, Token(token.clone())).ok().map(|()| Self { entity, token })
    }

    /// Gives it a high generation, which one from a saved game may lack. It must be in `world`.
    #[inline]
    pub(super) fn raise_generation(&mut self, world: &mut World) {
        let high: NonZeroU32 = generation(self.entity) | HIGH_GENERATION;
        if let Some(raised) = entity(self.entity.id(), high).filter(|&it| it != self.entity) {
            world.spawn_at(raised, (Token(self.token.clone()),));
            self.entity = raised;
        }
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

    /// Unless it is [`Here`](Fate::Here), this may look at every id of the world.
    pub(super) fn fate(&self, world: &World) -> Fate {
        if self.is_in(world) {
            return Fate::Here;
        }
        if Arc::strong_count(&self.token) > 1 {
            return Fate::InAnotherWorld;
        }
        let mut holders = world.freelist().chain(world.iter().map(|living| living.entity()));
        let is_heir = |&holder: &Entity| {
            // An orphan was left on an earlier visit, so this is not the world that had the marker.
            let is_orphan = world.get::<&Token>(holder).is_ok_and(|token| token.is_orphan());
            let is_later = generation(holder) > generation(self.entity);
            is_later && generation(holder).get() > HIGH_GENERATION && !is_orphan
        };
        match holders.find(|holder| holder.id() == self.entity.id()).filter(is_heir) {
            Some(_) => Fate::Despawned,
            None => Fate::ClearedOrReplaced,
        }
    }
}
