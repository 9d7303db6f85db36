//! Parameters that send and receive events.

use std::marker::PhantomData;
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
/// they do not pile up for it, unless it is told to [keep](crate::IntoSystem::keep_events) them.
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

/// Reads and sends events of one type in one system, which an [`EventReader`] beside an
/// [`EventWriter`] cannot. The system reads its own events at its next turn.
///
/// ```
/// use tempora_schedule::EventReadWriter;
///
/// struct Blast { power: u32 }
///
/// fn spread(mut blasts: EventReadWriter<Blast>) {
///     for blast in blasts.read().iter().filter(|blast| blast.power > 1) {
///         blasts.send(Blast { power: blast.power / 2 });
///     }
/// }
/// # tempora_schedule::Schedule::new().add(spread).plan().unwrap();
/// ```
#[derive(Debug)]
pub struct EventReadWriter<'a, T> {
    received: &'a [T],
    outbox: &'a mut Vec<T>,
}

impl<'a, T> EventReadWriter<'a, T> {
    /// The events sent since this system's last turn began, oldest first.
    pub fn read(&self) -> &'a [T] {
        self.received
    }

    /// Adds an event at the end of the queue.
    pub fn send(&mut self, event: T) {
        self.outbox.push(event);
    }
}

impl<T> Extend<T> for EventReadWriter<'_, T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, events: I) {
        self.outbox.extend(events);
    }
}

/// Holds a queue, and sends its outbox when the system has returned or unwound.
#[derive(Debug)]
pub struct OutboxGuard<'r, T: Resource>(Option<WriteGuard<'r, AnyResource>>, PhantomData<T>);

impl<T: Resource> Drop for OutboxGuard<'_, T> {
    fn drop(&mut self) {
        if let Some(guard) = &mut self.0
            && let Some(events) = guard.get_mut().downcast_mut::<Events<T>>()
        {
            events.send_outbox();
        }
    }
}

impl<T: Resource> Param for EventReadWriter<'_, T> {
    type State = (usize, EventCursor);
    type Cache = ();
    type Guard<'r> = OutboxGuard<'r, T>;
    type Item<'a> = EventReadWriter<'a, T>;

    fn declare((slot, _): &mut Self::State, access: &mut Access, registry: &mut ResourceRegistry) {
        access.reads_events = true;
        EventWriter::<T>::declare(slot, access, registry);
    }

    #[inline]
    fn lock<'r>(
        (slot, _): &Self::State,
        table: &ResourceTable<'r>,
    ) -> Result<Self::Guard<'r>, CallError> {
        Ok(OutboxGuard(EventWriter::<T>::lock(slot, table)?, PhantomData))
    }

    #[inline]
    fn fetch<'a>(
        guard: &'a mut Self::Guard<'_>,
        (slot, cursor): &'a mut Self::State,
        _: Option<&'a mut ()>,
        context: &mut CallContext<'a>,
    ) -> EventReadWriter<'a, T> {
        let events = <&mut Events<T>>::fetch(&mut guard.0, slot, None, context);
        let (received, outbox) = events.read_with_outbox(cursor);
        EventReadWriter { received, outbox }
    }

    fn notify(state: &mut Self::State, notice: &mut Notice<'_, '_>) {
        EventReader::<T>::notify(state, notice);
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
