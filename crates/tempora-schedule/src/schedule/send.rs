//! Moving a schedule to another thread.
//!
//! A schedule's type says nothing of its functions, and hecs's prepared queries are never `Send`.
//! So each part is *packed*: it moves what can be sent into a `Send` closure that builds the part
//! again. The compiler checks every closure, and the queries are prepared anew where they land.

use std::fmt;

use super::{Schedule, Systems};
use crate::error::BuildError;
use crate::system::{Node, Stage};

/// Builds a `T` again, on any thread.
pub(crate) type Packed<T> = Box<dyn FnOnce() -> T + Send>;

/// Packs each of `parts`, or gives the first error.
pub(crate) fn pack_all<T: 'static, E>(
    parts: Vec<T>,
    pack: impl FnMut(T) -> Result<Packed<T>, E>,
) -> Result<Packed<Vec<T>>, E> {
    let parts = parts.into_iter().map(pack).collect::<Result<Vec<_>, E>>()?;
    Ok(Box::new(|| parts.into_iter().map(|unpack| unpack()).collect()))
}

/// A [`Schedule`] on its way to another thread. See [`Schedule::into_send`].
#[must_use = "turn it back into a schedule"]
pub struct SendSchedule(Packed<Schedule>);

impl SendSchedule {
    /// The schedule, with its plan, its profile and the state of its systems.
    pub fn into_schedule(self) -> Schedule {
        self.0()
    }
}

impl fmt::Debug for SendSchedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SendSchedule").finish_non_exhaustive()
    }
}

impl Schedule {
    /// Turns the schedule into a value that is `Send`, before its first run or between two.
    ///
    /// ```
    /// use tempora_schedule::{IntoSystem, Resources, Schedule, Serial, hecs::World};
    ///
    /// # fn think() {}
    /// let mut schedule = Schedule::new();
    /// schedule.add(think.run_if_send(|| true));
    /// let schedule = schedule.into_send()?;
    /// let simulation = std::thread::spawn(move || {
    ///     schedule.into_schedule().run(&mut World::new(), &mut Resources::new(), &Serial)
    /// });
    /// simulation.join().unwrap()?;
    /// # Ok::<(), tempora_schedule::RunError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it has a function that is not known to be `Send`: one given to [`pinned`](crate::pinned),
    /// or to the `run_if` of a system or stage and not to `run_if_send`. The schedule is dropped.
    pub fn into_send(self) -> Result<SendSchedule, BuildError> {
        let systems = self.systems.pack()?;
        Ok(SendSchedule(Box::new(move || Self { systems: systems(), ..self })))
    }
}

impl Systems {
    pub(crate) fn pack(self) -> Result<Packed<Self>, BuildError> {
        let nodes = pack_all(self.nodes, Node::pack)?;
        let stages = pack_all(self.stages, Stage::pack)?;
        let sets = self.sets.pack()?;
        Ok(Box::new(move || Self { nodes: nodes(), stages: stages(), sets: sets(), ..self }))
    }
}
