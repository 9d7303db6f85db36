//! Commands that say which entities they will spawn.

use std::ops::{Deref, DerefMut};

use hecs::{CommandBuffer, DynamicBundle, Entity, World};

use super::{CallContext, CommandState, Commands, Notice, Param};
use crate::access::{Access, Borrow};
use crate::error::CallError;
use crate::resources::{ResourceRegistry, ResourceTable};

/// [`Commands`] whose [`spawn`](Self::spawn) returns the new entity.
///
/// Systems that take one conflict with each other, so they draw their ids in system order on any
/// number of threads. Other systems still run beside them. If the system fails, its new entities
/// are despawned.
///
/// ```
/// use tempora_schedule::{Spawner, hecs::Entity};
///
/// struct Tank;
/// struct Turret { on: Entity }
///
/// fn deploy(mut spawner: Spawner) {
///     let tank = spawner.spawn((Tank,));
///     spawner.spawn((Turret { on: tank },));
/// }
/// # tempora_schedule::Schedule::new().add(deploy).plan().unwrap();
/// ```
pub struct Spawner<'a> {
    commands: Commands<'a>,
    world: &'a World,
}

impl Spawner<'_> {
    /// Reserves an entity, which gets `components` when the commands are applied.
    pub fn spawn(&mut self, components: impl DynamicBundle) -> Entity {
        let entity = self.world.reserve_entity();
        self.commands.note_reserved(entity);
        self.commands.insert(entity, components);
        entity
    }
}

impl Deref for Spawner<'_> {
    type Target = CommandBuffer;

    fn deref(&self) -> &CommandBuffer {
        &self.commands
    }
}

impl DerefMut for Spawner<'_> {
    fn deref_mut(&mut self) -> &mut CommandBuffer {
        &mut self.commands
    }
}

impl Param for Spawner<'_> {
    type State = CommandState;
    type Cache = ();
    type Guard<'r> = ();
    type Item<'a> = Spawner<'a>;

    // It shares the world as a view does, so a query beside it must not take the world for itself.
    const QUERIES: usize = 1;

    fn declare(state: &mut CommandState, access: &mut Access, registry: &mut ResourceRegistry) {
        access.entity_ids = Some(Borrow::write::<Entity>());
        Commands::declare(state, access, registry);
    }

    #[inline]
    fn lock(_: &CommandState, _: &ResourceTable<'_>) -> Result<(), CallError> {
        Ok(())
    }

    #[inline]
    fn fetch<'a>(
        guard: &'a mut (),
        state: &'a mut CommandState,
        _: Option<&'a mut ()>,
        context: &mut CallContext<'a>,
    ) -> Spawner<'a> {
        Spawner { commands: Commands::fetch(guard, state, None, context), world: context.world() }
    }

    fn notify(state: &mut CommandState, notice: &mut Notice<'_, '_>) {
        Commands::notify(state, notice);
    }
}
