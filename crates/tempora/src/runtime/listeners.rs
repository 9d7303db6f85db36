//! The closures and futures that wait for events: attaching them, and dropping them in good time.

use std::collections::BTreeMap;
use std::ops::{Bound, ControlFlow};
use std::pin::Pin;
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll};

use futures_channel::oneshot;
use hecs::{Entity, World};
use tempora_core::internal::Room;
use tempora_core::{PlayState, Time};
use tempora_tween::{CancelReason, TweenError, Tweens};

use super::Animations;
use super::events::{Event, merge};
use super::source::{Ending, EventSource, Finishes, Source};

/// A sweep takes at most this many steps to look at every source.
const STEPS_PER_SWEEP: usize = 64;
/// And it looks at no fewer sources than this in a step.
const LEAST_SWEPT: usize = 16;

/// Marks an entity that has closures, which live for as long as any copy of this does. A snapshot
/// holds one, so a rollback can undo a despawn. After `World::clear` another entity can have the
/// same handle, but not the same mark.
#[derive(Clone)]
pub(crate) struct HasClosures(Arc<()>);

/// Resolves, on any executor, in the step that reports the end of a tween or a timeline.
///
/// If the [`Animations`] are dropped first, that counts as being stopped.
#[derive(Debug)]
#[must_use = "a future does nothing unless it is awaited"]
pub struct Finished(oneshot::Receiver<Ending>);

impl Future for Finished {
    type Output = Ending;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Ending> {
        Pin::new(&mut self.0)
            .poll(context)
            .map(|sent| sent.unwrap_or(Ending::Cancelled(CancelReason::Stopped)))
    }
}

/// The lock is never taken. It lets `Animations` be `Sync` without asking that of closures.
pub(super) type Closure = Mutex<Box<ClosureFn>>;

/// It breaks once it wants no more events.
type ClosureFn = dyn FnMut(&Event, &mut Animations, &mut World) -> ControlFlow<()> + Send;

/// The closures and futures of one source. Each has its number in the order attached.
#[derive(Default)]
struct Attached {
    closures: Vec<(u64, Closure)>,
    futures: Vec<(u64, oneshot::Sender<Ending>)>,
    /// For an entity, that of its [`HasClosures`].
    mark: Weak<()>,
}

impl Attached {
    fn is_empty(&self) -> bool {
        self.closures.is_empty() && self.futures.is_empty()
    }

    /// Whether `source`, which these belong to, can have no more events.
    fn is_orphaned(&self, source: Source, tweens: &Tweens) -> bool {
        match source {
            Source::Tween(id) => !tweens.contains(id),
            Source::Timeline(id) => !tweens.contains_timeline(id),
            Source::Animator(_) => self.mark.strong_count() == 0,
        }
    }

    /// Whether these belong to the entity that has this handle in `world`.
    fn is_marked_on(&self, entity: Entity, world: &World) -> bool {
        world.get::<&HasClosures>(entity).is_ok_and(|it| Arc::as_ptr(&it.0) == self.mark.as_ptr())
    }

    fn forget_dropped_futures(&mut self) {
        self.futures.retain(|(_, future)| !future.is_canceled());
    }
}

/// The source whose closures are out of [`Listeners`] while they run.
#[derive(Clone, Copy)]
struct Lent {
    source: Source,
    /// Those from this number on have been dropped meanwhile, and are not taken back.
    dropped_from: u64,
}

/// Every closure and future.
#[derive(Default)]
pub(crate) struct Listeners {
    by_source: BTreeMap<Source, Attached>,
    /// Sources that are gone. Their listeners are dropped once they have had their last events.
    ended: Vec<Source>,
    /// The last source that the sweep under way has looked at, and how many it takes in a step.
    sweep: Option<(Source, usize)>,
    lent: Option<Lent>,
    next_number: u64,
}

impl Listeners {
    /// How many closures and futures have ever been attached. A restore does not lower this.
    pub(crate) fn next_number(&self) -> u64 {
        self.next_number
    }

    /// Drops every closure and future that was attached after the first `count`.
    pub(crate) fn keep_first(&mut self, count: u64) {
        let lent = self.lent.as_mut().map(|lent| {
            lent.dropped_from = lent.dropped_from.min(count);
            lent.source
        });
        self.by_source.retain(|&source, attached| {
            attached.closures.retain(|&(number, _)| number < count);
            attached.futures.retain(|&(number, _)| number < count);
            !attached.is_empty() || Some(source) == lent
        });
        self.ended.clear();
    }

    /// Call right after stepping `tweens`, when nothing that has ended still has events to come.
    pub(crate) fn note_endings(&mut self, tweens: &Tweens) {
        if self.by_source.is_empty() {
            return;
        }
        let endings = merge(tweens.events(), tweens.timeline_events(), &[])
            .filter(|event| Ending::of(event).is_some());
        self.ended.extend(endings.map(|event| Source::of(&event)).filter(|source| {
            self.by_source.get(source).is_some_and(|attached| attached.is_orphaned(*source, tweens))
        }));
        self.sweep(tweens);
    }

    /// Looks at the next few sources. Despawned entities, released tweens and dropped futures go
    /// without an event, so nothing else finds them.
    fn sweep(&mut self, tweens: &Tweens) {
        let (after, count) = match self.sweep.take() {
            Some((last, count)) => (Bound::Excluded(last), count),
            None => (Bound::Unbounded, 0),
        };
        let count = count.max(self.by_source.len() / STEPS_PER_SWEEP + LEAST_SWEPT);
        let mut unheard = Vec::new();
        let sources = self.by_source.range_mut((after, Bound::Unbounded)).take(count);
        for (looked_at, (&source, attached)) in (1..).zip(sources) {
            attached.forget_dropped_futures();
            if attached.is_orphaned(source, tweens) {
                self.ended.push(source);
            } else if attached.is_empty() {
                unheard.push(source);
            }
            self.sweep = (looked_at == count).then_some((source, count));
        }
        unheard.into_iter().for_each(|source| self.remove_if_empty(source));
    }

    /// Drops the listeners of the sources that have ended. No event may be waiting for them.
    pub(super) fn drop_ended(&mut self, tweens: &Tweens) {
        for source in self.ended.drain(..) {
            // An entity may have been given new closures since, under a handle that was reissued.
            if self.by_source.get(&source).is_some_and(|it| it.is_orphaned(source, tweens)) {
                self.by_source.remove(&source);
            }
        }
    }

    /// How many sources are waiting for [`Self::drop_ended`].
    pub(super) fn ended_count(&self) -> usize {
        self.ended.len()
    }

    pub(super) fn trim(&mut self, room: Room) {
        room.trim(&mut self.ended);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_source.is_empty()
    }

    pub(super) fn wants(&self, event: &Event) -> bool {
        self.by_source.contains_key(&Source::of(event))
    }

    /// Resolves the futures that `event` ends, and hands out the closures that are to hear it.
    /// They need all of the [`Animations`], so they leave it until [`Self::take_back`].
    pub(super) fn lend(&mut self, event: &Event, world: &World) -> Option<Vec<(u64, Closure)>> {
        let source = Source::of(event);
        let attached = self.by_source.get_mut(&source)?;
        if matches!(source, Source::Animator(entity) if !attached.is_marked_on(entity, world)) {
            return None;
        }
        if let Some(ending) = Ending::of(event) {
            // A future that was dropped has nobody to tell.
            attached.futures.drain(..).for_each(|(_, future)| _ = future.send(ending));
        }
        self.lent = Some(Lent { source, dropped_from: u64::MAX });
        Some(std::mem::take(&mut attached.closures))
    }

    /// Puts closures back, ahead of any that were attached while they ran.
    pub(super) fn take_back(&mut self, mut closures: Vec<(u64, Closure)>) {
        if let Some(Lent { source, dropped_from }) = self.lent.take()
            && let Some(attached) = self.by_source.get_mut(&source)
        {
            closures.retain(|&(number, _)| number < dropped_from);
            closures.append(&mut attached.closures);
            attached.closures = closures;
        }
    }

    fn attach(&mut self, source: Source) -> (u64, &mut Attached) {
        let number = self.next_number;
        self.next_number += 1;
        (number, self.by_source.entry(source).or_default())
    }

    fn drop_closures(&mut self, source: Source) {
        if let Some(lent) = self.lent.as_mut().filter(|lent| lent.source == source) {
            lent.dropped_from = 0;
        }
        if let Some(attached) = self.by_source.get_mut(&source) {
            attached.closures.clear();
        }
    }

    fn remove_if_empty(&mut self, source: Source) {
        let is_lent = self.lent.is_some_and(|lent| lent.source == source);
        if !is_lent && self.by_source.get(&source).is_some_and(Attached::is_empty) {
            self.by_source.remove(&source);
        }
    }
}

/// Closures and futures.
impl Animations {
    /// Calls `closure` with each event of `source`, at the end of the step that reports it.
    ///
    /// The closure may start and stop anything; the events of that arrive with the next step. It is
    /// dropped once its source is gone. An entity gains a marker component, and a dead one is ignored.
    ///
    /// A closure that panics is dropped, and the panic goes on once the others have had their
    /// events. If one steps, the events of that step follow those that are waiting.
    ///
    /// ```
    /// use tempora::prelude::*;
    ///
    /// let (mut world, mut anim) = (World::new(), Animations::new());
    /// let spark = world.spawn((Transform::IDENTITY,));
    /// let flight = anim.start(&mut world, Tween::by(spark, Transform::Y, -40.0, ms(300)))?;
    /// anim.on(&mut world, flight, |event, _, world| {
    ///     if event.kind == TweenEventKind::Completed {
    ///         world.despawn(event.target).ok();
    ///     }
    /// });
    /// anim.step(&mut world, ms(300))?;
    /// assert!(!world.contains(spark));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn on<S: EventSource>(
        &mut self,
        world: &mut World,
        source: S,
        mut closure: impl FnMut(&S::Event, &mut Animations, &mut World) + Send + 'static,
    ) {
        let narrowing = move |event: &Event, anim: &mut Animations, world: &mut World| {
            S::narrow(event).into_iter().for_each(|event| closure(event, anim, world));
            ControlFlow::Continue(())
        };
        self.listen(world, source.source(), Mutex::new(Box::new(narrowing)));
    }

    /// Calls `closure` the next time that a tween or a timeline completes, with the exact time of that.
    pub fn on_complete(
        &mut self,
        world: &mut World,
        source: impl Finishes,
        closure: impl FnOnce(Time, &mut Animations, &mut World) + Send + 'static,
    ) {
        let mut closure = Some(closure);
        let once = move |event: &Event, anim: &mut Animations, world: &mut World| {
            let completes = Ending::of(event) == Some(Ending::Completed);
            let Some(closure) = closure.take_if(|_| completes) else {
                return ControlFlow::Continue(());
            };
            closure(event.time(), anim, world);
            ControlFlow::Break(())
        };
        self.listen(world, source.source(), Mutex::new(Box::new(once)));
    }

    /// Drops every closure of `source`. Its futures still resolve.
    pub fn off(&mut self, source: impl EventSource) {
        self.listeners.drop_closures(source.source());
    }

    /// A future that resolves when a tween or a timeline next completes or is cancelled.
    ///
    /// For a kept one that has ended already, it is ready at once.
    ///
    /// # Errors
    /// If it has ended and was not kept.
    pub fn finished(
        &mut self,
        world: &mut World,
        source: impl Finishes,
    ) -> Result<Finished, TweenError> {
        let state = match source.source() {
            Source::Tween(id) => self.tween(world, id)?.state(),
            Source::Timeline(id) => self.timeline(world, id)?.state(),
            Source::Animator(_) => return Err(TweenError::Ended),
        };
        let (sender, receiver) = oneshot::channel();
        match state {
            PlayState::Complete => _ = sender.send(Ending::Completed),
            PlayState::Stopped => _ = sender.send(Ending::Cancelled(CancelReason::Stopped)),
            _ => {
                let (number, attached) = self.listeners.attach(source.source());
                attached.futures.push((number, sender));
            }
        }
        Ok(Finished(receiver))
    }

    fn listen(&mut self, world: &mut World, source: Source, closure: Closure) {
        let listeners = &mut self.listeners;
        if let Source::Animator(entity) = source
            && !listeners.by_source.get(&source).is_some_and(|it| it.is_marked_on(entity, world))
        {
            let mark = HasClosures(Arc::new(()));
            let weak = Arc::downgrade(&mark.0);
            if world.insert_one(entity, mark).is_err() {
                return;
            }
            listeners.drop_closures(source);
            listeners.by_source.entry(source).or_default().mark = weak;
        }
        let (number, attached) = listeners.attach(source);
        attached.closures.push((number, closure));
    }
}
