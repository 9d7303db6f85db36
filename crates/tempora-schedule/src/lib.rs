//! A deterministic system scheduler and batch runner for [hecs].
//!
//! Systems are plain functions whose [parameters](Param) say what they touch. A [`Schedule`] works
//! out once which of them conflict, keeps those in the order they were added, and runs the rest
//! side by side when there is enough work. The result is the same on any number of threads.
//!
//! The host keeps its loop, and lends its world, its [`Resources`] and its threads (an
//! [`Executor`]) for one run at a time.
//!
//! ```
//! use hecs::{Entity, World};
//! use tempora_schedule::{Commands, Query, Resources, Schedule, Serial};
//!
//! struct Height(f32);
//! struct FallSpeed(f32);
//! struct Seconds(f32);
//! struct Landed(u32);
//!
//! fn fall(mut drops: Query<(&mut Height, &FallSpeed)>, dt: &Seconds) {
//!     drops.par_for_each(|(height, speed)| height.0 -= speed.0 * dt.0);
//! }
//!
//! fn land(mut drops: Query<(Entity, &Height)>, landed: &mut Landed, mut commands: Commands) {
//!     for (drop, height) in &mut drops {
//!         if height.0 <= 0.0 {
//!             landed.0 += 1;
//!             commands.despawn(drop);
//!         }
//!     }
//! }
//!
//! let mut world = World::new();
//! world.spawn((Height(1.0), FallSpeed(4.0)));
//! let mut resources = Resources::new();
//! resources.insert(Landed(0));
//!
//! let mut schedule = Schedule::new();
//! schedule.add(fall).add(land);
//! schedule.run(&mut world, resources.lend(&Seconds(0.25)), &Serial)?;
//!
//! assert!(world.is_empty());
//! assert_eq!(resources.get::<Landed>().unwrap().0, 1);
//! # Ok::<(), tempora_schedule::RunError>(())
//! ```
//!
//! The default feature `rayon` adds the `Rayon` executor. The feature `tracing` puts each call of a
//! system in a span.

/// Calls `$implement!` with every list of up to 15 type names, the longest tuple that hecs takes.
macro_rules! for_each_tuple {
    ($implement:ident) => {
        for_each_tuple!($implement: P0 P1 P2 P3 P4 P5 P6 P7 P8 P9 P10 P11 P12 P13 P14);
    };
    ($implement:ident:) => {
        $implement!();
    };
    ($implement:ident: $first:ident $($rest:ident)*) => {
        $implement!($first $($rest)*);
        for_each_tuple!($implement: $($rest)*);
    };
}

mod access;
mod demand;
mod error;
mod events;
mod executor;
mod fixed;
mod hook;
mod instant;
mod names;
mod param;
mod plan;
mod profile;
mod query;
mod resources;
mod schedule;
mod states;
mod system;

pub use access::{QueryAccess, QueryShape};
pub use error::{BuildError, RunError};
pub use events::{EventCursor, Events};
pub use executor::{BatchOutput, Executor, Serial, for_each_batch};
#[cfg(feature = "rayon")]
pub use executor::{PoolError, Rayon};
pub use fixed::{FixedSteps, StepError};
pub use hecs;
pub use param::{
    Commands, EventReadWriter, EventReader, EventWriter, FailedCommand, Local, Param, PartialWorld,
    Pinned, PinnedMut, Spawner,
};
pub use plan::Plan;
pub use profile::{Profile, Timing};
pub use query::{Columns, Query, QueryIter, View};
#[cfg(feature = "rayon")]
pub use rayon;
pub use resources::{Loans, Resource, Resources};
pub use schedule::{Schedule, SendSchedule};
pub use states::{State, in_state};
pub use system::{
    Chain, Condition, IntoSystem, Label, RunCount, Set, Stage, System, SystemFn, SystemOutput,
    if_present, pinned,
};

/// What only Tempora's other crates use. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::access::Access;
    pub use crate::error::CallError;
    pub use crate::instant::Instant;
    pub use crate::param::{CallContext, Deferred, Notice};
    pub use crate::resources::{ResourceRegistry, ResourceTable};
}
