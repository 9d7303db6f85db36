//! The values that systems share, owned or lent.
//!
//! The host gives a run its [`Resources`] and [`Loans`], by type. [`table`] turns those into
//! numbered slots once for the run, so that a system finds its own by index, and [`slot`] borrows
//! them.

mod slot;
mod table;

use std::any::{Any, TypeId};
use std::fmt;

use hecs::TypeIdMap;

pub(crate) use slot::{ReadGuard, Slot, Slots, WriteGuard, uncontended};
pub use table::{ResourceRegistry, ResourceTable};

/// A type that systems can share between threads. Every `Send + Sync + 'static` type is one.
pub trait Resource: Any + Send + Sync {}

impl<T: Any + Send + Sync> Resource for T {}

pub(crate) type AnyResource = dyn Any + Send + Sync;

/// Resources that last between runs, one of each type.
///
/// What the host would rather keep for itself, it [lends](Self::lend) for one run.
///
/// ```
/// use tempora_schedule::{Resources, Schedule, Serial, hecs::World};
///
/// struct Volume(u8);
/// struct Mixer(Vec<u8>);
///
/// let mut schedule = Schedule::new();
/// schedule.add(|volume: &Volume, mixer: &mut Mixer| mixer.0.push(volume.0));
///
/// let mut resources = Resources::new();
/// resources.insert(Volume(7));
/// let mut mixer = Mixer(Vec::new());
/// schedule.run(&mut World::new(), resources.lend_mut(&mut mixer), &Serial)?;
/// assert_eq!(mixer.0, [7]);
/// # Ok::<(), tempora_schedule::RunError>(())
/// ```
#[derive(Default)]
pub struct Resources {
    values: TypeIdMap<Box<AnyResource>>,
}

impl Resources {
    /// No resources.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stores `value`, and returns the one of that type that it replaces.
    pub fn insert<T: Resource>(&mut self, value: T) -> Option<T> {
        let replaced = self.values.insert(TypeId::of::<T>(), Box::new(value))?;
        Some(*replaced.downcast().ok()?)
    }

    /// Takes the `T` out.
    pub fn remove<T: Resource>(&mut self) -> Option<T> {
        Some(*self.values.remove(&TypeId::of::<T>())?.downcast().ok()?)
    }

    /// The stored `T`.
    pub fn get<T: Resource>(&self) -> Option<&T> {
        self.values.get(&TypeId::of::<T>())?.downcast_ref()
    }

    /// The stored `T`, to change.
    pub fn get_mut<T: Resource>(&mut self) -> Option<&mut T> {
        self.values.get_mut(&TypeId::of::<T>())?.downcast_mut()
    }

    /// The stored `T`, inserted first if there is none. This suits [`Events`](crate::Events).
    pub fn get_or_default<T: Resource + Default>(&mut self) -> &mut T {
        let value = self.values.entry(TypeId::of::<T>()).or_insert_with(boxed_default::<T>);
        value.downcast_mut().expect("a resource is stored under its own type")
    }

    /// These resources and `value`, for one run. See [`Loans::lend`].
    pub fn lend<'a, T: Resource>(&'a mut self, value: &'a T) -> Loans<'a> {
        Loans::from(self).lend(value)
    }

    /// These resources and `value`, for one run. See [`Loans::lend_mut`].
    pub fn lend_mut<'a, T: Resource>(&'a mut self, value: &'a mut T) -> Loans<'a> {
        Loans::from(self).lend_mut(value)
    }

    /// These resources and `value`, for one run. See [`Loans::lend_pinned`].
    pub fn lend_pinned<'a, T: Any>(&'a mut self, value: &'a T) -> Loans<'a> {
        Loans::from(self).lend_pinned(value)
    }

    /// These resources and `value`, for one run. See [`Loans::lend_pinned_mut`].
    pub fn lend_pinned_mut<'a, T: Any>(&'a mut self, value: &'a mut T) -> Loans<'a> {
        Loans::from(self).lend_pinned_mut(value)
    }
}

fn boxed_default<T: Resource + Default>() -> Box<AnyResource> {
    Box::new(T::default())
}

impl fmt::Debug for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resources").field("len", &self.values.len()).finish()
    }
}

/// [`Resources`], and the values that the host lends beside them for one run.
///
/// A loan hides an earlier loan or a stored resource of the same type.
#[derive(Debug)]
#[must_use = "pass it to `Schedule::run`"]
pub struct Loans<'a> {
    owned: &'a mut Resources,
    shared: Vec<(TypeId, Loan<'a, AnyResource>)>,
    pinned: Vec<(TypeId, Loan<'a, dyn Any>)>,
}

#[derive(Debug)]
enum Loan<'a, T: ?Sized> {
    ReadOnly(&'a T),
    Writable(&'a mut T),
}

impl<'a> From<&'a mut Resources> for Loans<'a> {
    fn from(owned: &'a mut Resources) -> Self {
        Self { owned, shared: Vec::new(), pinned: Vec::new() }
    }
}

impl<'a> Loans<'a> {
    /// Lets systems take `value` as `&T`.
    pub fn lend<T: Resource>(mut self, value: &'a T) -> Self {
        self.shared.push((TypeId::of::<T>(), Loan::ReadOnly(value)));
        self
    }

    /// Lets systems take `value` as `&T` or `&mut T`.
    pub fn lend_mut<T: Resource>(mut self, value: &'a mut T) -> Self {
        self.shared.push((TypeId::of::<T>(), Loan::Writable(value)));
        self
    }

    /// Lets systems take a value that must stay on this thread, as [`Pinned<T>`](crate::Pinned).
    pub fn lend_pinned<T: Any>(mut self, value: &'a T) -> Self {
        self.pinned.push((TypeId::of::<T>(), Loan::ReadOnly(value)));
        self
    }

    /// Like [`lend_pinned`](Self::lend_pinned), and also as [`PinnedMut<T>`](crate::PinnedMut).
    pub fn lend_pinned_mut<T: Any>(mut self, value: &'a mut T) -> Self {
        self.pinned.push((TypeId::of::<T>(), Loan::Writable(value)));
        self
    }
}
