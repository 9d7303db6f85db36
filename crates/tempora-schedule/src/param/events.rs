//! Parameters that send and receive events.

use std::ops::Deref;
use std::slice;

use super::{CallContext, Notice, Param};
use crate::access::Access;
use crate::error::CallError;
use crate::events::{EventCursor, Events};
use crate::resources::{
    AnyResource, ReadGuard, Resource, ResourceRegistry, ResourceTable, WriteGuard,
};

/// Sends events of one type. Writers of a type run in system order, and so their events arrive.
#[derive(Debug)]
pub struct EventWriter<'a, T>(&'a mut Events<T>);

impl<T> EventWriter<'_, T> {
    /// Adds an event at the end of the queue.
    pub fn send(&mut self, event: T) {
        self.0.send(event);
    }
}

impl<T> Extend<T> for EventWriter<'_, T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, events: I) {
        self.0.extend(events);
    }
}

impl<T: Resource> Param for EventWriter<'_, T> {
    type State = usize;
    type Cache = ();
    type Guard<'r> = Option<WriteGuard<'r, AnyResource>>;
    type Item<'a> = EventWriter<'a, T>;

    fn declare(slot: &mut usize, access: &mut Access, registry: &mut ResourceRegistry) {
        registry.insert_when_missing::<Events<T>>();
        <&mut Events<T>>::declare(slot, access, registry);
    }

    #[inline]
    fn lock<'r>(slot: &usize, table: &ResourceTable<'r>) -> Result<Self::Guard<'r>, CallError> {
        <&mut Events<T>>::lock(slot, table)
    }

    #[inline]
    fn fetch<'a>(
        guard: &'a mut Self::Guard<'_>,
        slot: &'a mut usize,
        _: Option<&'a mut ()>,
        context: &mut CallContext<'a>,
    ) -> EventWriter<'a, T> {
        EventWriter(<&mut Events<T>>::fetch(guard, slot, None, context))
    }
}

/// The events of one type sent since this system's last turn, as a slice, oldest first.
///
/// A system that is switched off, or whose condition fails, misses the events of that turn, so
/// they do not pile up for it.
///
/// ```
/// use tempora_schedule::{EventReader, EventWriter, Resources, Schedule, Serial, hecs::World};
///
/// struct Hit(u32);
/// struct Health(u32);
///
/// fn attack(mut hits: EventWriter<Hit>) {
///     hits.send(Hit(3));
/// }
///
/// fn suffer(hits: EventReader<Hit>, health: &mut Health) {
///     for hit in hits {
///         health.0 -= hit.0;
///     }
/// }
///
/// let mut health = Health(10);
/// Schedule::new().add(attack).add(suffer).run(
///     &mut World::new(),
///     Resources::new().lend_mut(&mut health),
///     &Serial,
/// )?;
/// assert_eq!(health.0, 7);
/// # Ok::<(), tempora_schedule::RunError>(())
/// ```
#[derive(Debug)]
pub struct EventReader<'a, T>(&'a [T]);

impl<T> Deref for EventReader<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0
    }
}

impl<'a, T> IntoIterator for EventReader<'a, T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<'a, T> IntoIterator for &EventReader<'a, T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<T: Resource> Param for EventReader<'_, T> {
    type State = (usize, EventCursor);
    type Cache = ();
    type Guard<'r> = Option<ReadGuard<'r, AnyResource>>;
    type Item<'a> = EventReader<'a, T>;

    fn declare((slot, _): &mut Self::State, access: &mut Access, registry: &mut ResourceRegistry) {
        access.reads_events = true;
        registry.insert_when_missing::<Events<T>>();
        <&Events<T>>::declare(slot, access, registry);
    }

    #[inline]
    fn lock<'r>(
        (slot, _): &Self::State,
        table: &ResourceTable<'r>,
    ) -> Result<Self::Guard<'r>, CallError> {
        <&Events<T>>::lock(slot, table)
    }

    #[inline]
    fn fetch<'a>(
        guard: &'a mut Self::Guard<'_>,
        (slot, cursor): &'a mut Self::State,
        _: Option<&'a mut ()>,
        context: &mut CallContext<'a>,
    ) -> EventReader<'a, T> {
        EventReader(<&Events<T>>::fetch(guard, slot, None, context).read(cursor))
    }

    fn notify((slot, cursor): &mut Self::State, notice: &mut Notice<'_, '_>) {
        let (Notice::Starting(table) | Notice::Skipped(table)) = notice else { return };
        let table = *table;
        if matches!(notice, Notice::Starting(_)) {
            count_run::<T>(*slot, table);
        }
        let Ok(guard) = table.shared.read::<Events<T>>(*slot) else { return };
        let Some(events) = guard.get().downcast_ref::<Events<T>>() else { return };
        match notice {
            Notice::Skipped(_) => _ = events.read(cursor),
            _ => events.subscribe(cursor),
        }
    }
}

/// A queue that is lent only for reading is left to its owner.
fn count_run<T: Resource>(slot: usize, table: &ResourceTable<'_>) {
    if let Ok(mut guard) = table.shared.write::<Events<T>>(slot)
        && let Some(events) = guard.get_mut().downcast_mut::<Events<T>>()
    {
        events.count_run();
    }
}
