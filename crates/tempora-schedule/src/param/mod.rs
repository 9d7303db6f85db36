//! What a system's parameters can be, and how each is fetched.
//!
//! A parameter goes through three calls of [`Param`]:
//!
//! | Call | When | Does |
//! |---|---|---|
//! | `declare` | Once, as the system is added | Says what it borrows, and learns its resource's slot |
//! | `lock` | Before each call of the system | Takes a guard, or fails if the resource is missing |
//! | `fetch` | Once every guard is held | Makes the value that the function is given |
//!
//! [`resource`], [`events`], [`state`], [`spawner`], [`deferred`] and [`partial`] have the
//! parameters, except [queries](crate::query).

mod deferred;
mod events;
mod partial;
mod resource;
mod spawner;
mod state;

use hecs::World;

pub(crate) use deferred::ResourceTarget;
pub use deferred::{Deferred, FailedCommand};
pub use events::{EventReadWriter, EventReader, EventWriter};
pub use partial::PartialWorld;
pub use resource::{Pinned, PinnedMut};
pub use spawner::Spawner;
use state::CommandState;
pub use state::{Commands, Local};

use crate::access::Access;
use crate::error::CallError;
use crate::executor::Executor;
use crate::resources::{ResourceRegistry, ResourceTable};

/// A type that a system can take as a parameter. This trait is sealed.
///
/// | Parameter | Gives |
/// |---|---|
/// | [`Query<Q>`](crate::Query) | The entities that match a hecs query, in rows or in batches |
/// | [`View<Q>`](crate::View) | The same, looked up by entity |
/// | `&T`, `&mut T` | A [resource](crate::Resources) |
/// | `Option<&T>`, `Option<&mut T>` | A resource that may be missing |
/// | [`Pinned<T>`], [`PinnedMut<T>`] | A resource that stays on the calling thread |
/// | [`Local<T>`] | State of the system's own |
/// | [`Commands`] | Spawns, despawns and other changes, applied later |
/// | [`Spawner`] | The same, and the id of each new entity |
/// | [`EventReader<T>`], [`EventWriter<T>`] | A queue of events |
/// | [`EventReadWriter<T>`] | Both ends of one queue |
/// | [`PartialWorld<Q>`] | A `&World`, for the components in `Q` alone |
/// | `&mut World`, `&World` | The whole world, on the calling thread. Only systems that touch no component run beside it |
/// | `&dyn Executor` | The run's [`Executor`] |
/// | A tuple of these | Each of them |
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be a system's parameter")]
pub trait Param {
    /// Kept between runs, and sent to whichever thread runs the system.
    #[doc(hidden)]
    type State: Default + Send + 'static;

    /// Kept between runs, and offered only when the system runs on the calling thread.
    #[doc(hidden)]
    type Cache: Default + 'static;

    /// Held while the system runs, so that the item can be a plain reference.
    #[doc(hidden)]
    type Guard<'r>;

    /// This type with another lifetime.
    #[doc(hidden)]
    type Item<'a>;

    /// How many queries and views this holds.
    #[doc(hidden)]
    const QUERIES: usize = 0;

    #[doc(hidden)]
    fn declare(state: &mut Self::State, access: &mut Access, registry: &mut ResourceRegistry);

    #[doc(hidden)]
    fn lock<'r>(
        state: &Self::State,
        table: &ResourceTable<'r>,
    ) -> Result<Self::Guard<'r>, CallError>;

    #[doc(hidden)]
    fn fetch<'a>(
        guard: &'a mut Self::Guard<'_>,
        state: &'a mut Self::State,
        cache: Option<&'a mut Self::Cache>,
        context: &mut CallContext<'a>,
    ) -> Self::Item<'a>;

    #[doc(hidden)]
    fn notify(_: &mut Self::State, _: &mut Notice<'_, '_>) {}
}

/// What a parameter hears of between its system's runs.
#[derive(Debug)]
pub enum Notice<'a, 'r> {
    /// A run begins.
    Starting(&'a ResourceTable<'r>),
    /// The system's turn has gone by without it running.
    Skipped(&'a ResourceTable<'r>),
    /// Recorded commands are to be applied.
    Commands(CommandTarget<'a>),
    /// Recorded commands for a resource are to be applied.
    ResourceCommands(ResourceTarget<'a, 'r>),
    /// The system has failed, so its commands are to be discarded.
    Failed,
}

/// The world that commands are applied to.
pub struct CommandTarget<'a>(pub(crate) &'a mut World);

/// What a run lends to every system on one thread, apart from the world.
pub(crate) struct RunContext<'a, 'r> {
    pub(crate) table: ResourceTable<'r>,
    pub(crate) executor: &'a dyn Executor,
}

/// What the run lends to one call of a system.
pub struct CallContext<'a> {
    /// Gone once a parameter has taken it for itself. A system that needs none may be lent none.
    pub(crate) world: Option<WorldRef<'a>>,
    pub(crate) executor: &'a dyn Executor,
    pub(crate) nanos_per_row: usize,
    /// Whether the system has no other query or view, so that this one may take the world.
    pub(crate) has_one_query: bool,
}

pub(crate) enum WorldRef<'a> {
    Shared(&'a World),
    Unique(&'a mut World),
}

impl WorldRef<'_> {
    #[inline]
    pub(crate) fn get(&self) -> &World {
        match self {
            Self::Shared(world) => world,
            Self::Unique(world) => world,
        }
    }
}

impl<'a> CallContext<'a> {
    #[inline]
    pub(crate) fn take_world(&mut self) -> WorldRef<'a> {
        self.world.take().expect("a system that conflicts with itself never runs")
    }

    #[inline]
    pub(crate) fn world(&mut self) -> &'a World {
        let world = match self.take_world() {
            WorldRef::Shared(world) => world,
            WorldRef::Unique(world) => world,
        };
        self.world = Some(WorldRef::Shared(world));
        world
    }

    #[inline]
    fn world_mut(&mut self) -> &'a mut World {
        match self.take_world() {
            WorldRef::Unique(world) => world,
            WorldRef::Shared(_) => unreachable!("an exclusive system has the world to itself"),
        }
    }
}

macro_rules! opaque_debug {
    ($($name:ident),*) => {$(
        impl std::fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

opaque_debug!(CommandTarget, CallContext, Commands, Spawner);

impl std::fmt::Debug for CommandState {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CommandState").finish_non_exhaustive()
    }
}

impl Param for &dyn Executor {
    type State = ();
    type Cache = ();
    type Guard<'r> = ();
    type Item<'a> = &'a dyn Executor;

    fn declare((): &mut (), _: &mut Access, _: &mut ResourceRegistry) {}

    #[inline]
    fn lock((): &(), _: &ResourceTable<'_>) -> Result<(), CallError> {
        Ok(())
    }

    #[inline]
    fn fetch<'a>(
        (): &'a mut (),
        (): &'a mut (),
        _: Option<&'a mut ()>,
        context: &mut CallContext<'a>,
    ) -> Self::Item<'a> {
        context.executor
    }
}

/// Tuples are handled as a head and a tail, since the standard library gives long ones no
/// `Default`.
macro_rules! tuple_param {
    () => {};
    ($head:ident $($tail:ident)*) => {
        impl<$head: Param, $($tail: Param),*> Param for ($head, $($tail,)*) {
            type State = ($head::State, <($($tail,)*) as Param>::State);
            type Cache = ($head::Cache, <($($tail,)*) as Param>::Cache);
            type Guard<'r> = ($head::Guard<'r>, <($($tail,)*) as Param>::Guard<'r>);
            type Item<'a> = ($head::Item<'a>, $($tail::Item<'a>,)*);

            const QUERIES: usize = $head::QUERIES $(+ $tail::QUERIES)*;

            fn declare(state: &mut Self::State, access: &mut Access, registry: &mut ResourceRegistry) {
                $head::declare(&mut state.0, access, registry);
                <($($tail,)*)>::declare(&mut state.1, access, registry);
            }

            #[inline(always)]
            fn lock<'r>(state: &Self::State, table: &ResourceTable<'r>) -> Result<Self::Guard<'r>, CallError> {
                Ok(($head::lock(&state.0, table)?, <($($tail,)*)>::lock(&state.1, table)?))
            }

            #[inline(always)]
            #[allow(non_snake_case, reason = "the type names double as bindings")]
            fn fetch<'a>(
                guard: &'a mut Self::Guard<'_>,
                state: &'a mut Self::State,
                cache: Option<&'a mut Self::Cache>,
                context: &mut CallContext<'a>,
            ) -> Self::Item<'a> {
                let cache = cache.map(|(head, tail)| (head, tail)).unzip();
                let head = $head::fetch(&mut guard.0, &mut state.0, cache.0, context);
                let ($($tail,)*) =
                    <($($tail,)*)>::fetch(&mut guard.1, &mut state.1, cache.1, context);
                (head, $($tail,)*)
            }

            fn notify(state: &mut Self::State, notice: &mut Notice<'_, '_>) {
                $head::notify(&mut state.0, notice);
                <($($tail,)*)>::notify(&mut state.1, notice);
            }
        }
    };
}

for_each_tuple!(tuple_param);

impl Param for () {
    type State = ();
    type Cache = ();
    type Guard<'r> = ();
    type Item<'a> = ();

    fn declare((): &mut (), _: &mut Access, _: &mut ResourceRegistry) {}

    #[inline]
    fn lock((): &(), _: &ResourceTable<'_>) -> Result<(), CallError> {
        Ok(())
    }

    #[inline]
    fn fetch<'a>((): &'a mut (), (): &'a mut (), _: Option<&'a mut ()>, _: &mut CallContext<'a>) {}
}
