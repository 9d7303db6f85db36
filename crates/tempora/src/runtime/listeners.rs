//! Closures and futures: a serial layer over the list of events.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::{Mutex, PoisonError};
use std::task::{Context, Poll};

use futures_channel::oneshot;
use hecs::{Entity, World};
use tempora_core::{PlayState, Time};
use tempora_sprite::AnimatorEvent;
use tempora_tween::{
    CancelReason, TimelineEvent, TimelineEventKind, TimelineId, TweenError, TweenEvent,
    TweenEventKind, TweenId, Tweens,
};

use self::sealed::{Sealed, Source};
use super::Animations;
use super::events::{Event, merge};

mod sealed {
    use super::{Entity, Event, TimelineId, TweenId};

    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub enum Source {
        Tween(TweenId),
        Timeline(TimelineId),
        Animator(Entity),
    }

    pub trait Sealed<E>: Copy {
        fn source(self) -> Source;
        fn narrow(event: &Event) -> Option<&E>;
    }
}

/// Something with events: a [`TweenId`], a [`TimelineId`], or an [`Entity`] for its animator.
pub trait EventSource: Sealed<Self::Event> {
    /// The type of its events.
    type Event;
}

macro_rules! event_sources {
    ($($id:ty => $variant:ident($event:ty)),*) => {$(
        impl EventSource for $id {
            type Event = $event;
        }

        impl Sealed<$event> for $id {
            fn source(self) -> Source {
                Source::$variant(self)
            }

            fn narrow(event: &Event) -> Option<&$event> {
                if let Event::$variant(event) = event { Some(event) } else { None }
            }
        }
    )*};
}

event_sources!(TweenId => Tween(TweenEvent), TimelineId => Timeline(TimelineEvent), Entity => Animator(AnimatorEvent));

impl Source {
    fn of(event: &Event) -> Self {
        match event {
            Event::Tween(event) => Self::Tween(event.tween),
            Event::Timeline(event) => Self::Timeline(event.timeline),
            Event::Animator(event) => Self::Animator(event.entity),
        }
    }

    fn lives(self, tweens: &Tweens, world: &World) -> bool {
        match self {
            Self::Tween(id) => tweens.contains(id),
            Self::Timeline(id) => tweens.contains_timeline(id),
            Self::Animator(entity) => world.satisfies::<&HasClosures>(entity),
        }
    }
}

/// Marks an entity that has closures. After `World::clear` another entity can have the same handle.
struct HasClosures;

/// How a tween or a timeline ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It reached the end that it was heading for.
    Completed,
    /// It ended early.
    Cancelled(CancelReason),
}

impl Ending {
    fn of(event: &Event) -> Option<Self> {
        match event {
            Event::Tween(TweenEvent { kind: TweenEventKind::Completed, .. })
            | Event::Timeline(TimelineEvent { kind: TimelineEventKind::Completed, .. }) => {
                Some(Self::Completed)
            }
            Event::Tween(TweenEvent { kind: TweenEventKind::Cancelled(reason), .. })
            | Event::Timeline(TimelineEvent {
                kind: TimelineEventKind::Cancelled(reason), ..
            }) => Some(Self::Cancelled(*reason)),
            _ => None,
        }
    }
}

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
type Closure = Mutex<Box<dyn FnMut(&Event, &mut Animations, &mut World) + Send>>;

/// The closures and futures of one source. Each has its number in the order attached.
#[derive(Default)]
struct Attached {
    closures: Vec<(u64, Closure)>,
    futures: Vec<(u64, oneshot::Sender<Ending>)>,
    /// Set by [`Animations::off`], so that closures which are running then are not put back.
    was_cleared: bool,
}

/// Every closure and future.
#[derive(Default)]
pub(crate) struct Listeners {
    by_source: BTreeMap<Source, Attached>,
    /// Sources that are gone. Their listeners are dropped once they have had this step's events.
    ended: Vec<Source>,
    /// The length of `by_source` after the last search for sources that are gone.
    len_when_swept: usize,
    /// The events being delivered. It is kept for its memory.
    queue: Vec<Event>,
    next_number: u64,
}

impl Listeners {
    /// How many closures and futures have ever been attached. A restore does not lower this.
    pub(crate) fn next_number(&self) -> u64 {
        self.next_number
    }

    /// Drops every closure and future that was attached after the first `count`.
    pub(crate) fn keep_first(&mut self, count: u64) {
        self.by_source.retain(|_, Attached { closures, futures, .. }| {
            closures.retain(|&(number, _)| number < count);
            futures.retain(|&(number, _)| number < count);
            !(closures.is_empty() && futures.is_empty())
        });
        // Any source may have gone without an event, so the next step looks at them all.
        self.len_when_swept = 0;
    }

    fn attach(&mut self, source: Source) -> (u64, &mut Attached) {
        let number = self.next_number;
        self.next_number += 1;
        (number, self.by_source.entry(source).or_default())
    }

    /// Call right after stepping `tweens`, when nothing that has ended still has events to come.
    pub(crate) fn note_endings(&mut self, tweens: &Tweens, world: &World) {
        let is_gone = |source: &Source| !source.lives(tweens, world);
        if self.by_source.len() > 2 * self.len_when_swept {
            // Despawned entities and released tweens go without an event, so only a sweep finds
            // them. Sweeping when the map has doubled keeps the cost for each source constant.
            self.ended.extend(self.by_source.keys().copied().filter(is_gone));
            self.len_when_swept = self.by_source.len().saturating_sub(self.ended.len());
        } else if !self.by_source.is_empty() {
            let endings = merge(tweens.events(), tweens.timeline_events(), &[])
                .filter(|event| Ending::of(event).is_some());
            self.ended.extend(endings.map(|event| Source::of(&event)).filter(is_gone));
        }
    }
}

/// Delivers the step's events, and then drops the listeners of sources that have ended.
pub(crate) fn dispatch(anim: &mut Animations, world: &mut World) {
    if anim.listeners.by_source.is_empty() {
        return anim.listeners.ended.clear();
    }
    // The events are copied out, since a closure may change anything in `anim`.
    let mut queue = std::mem::take(&mut anim.listeners.queue);
    queue.extend(
        anim.events().filter(|event| anim.listeners.by_source.contains_key(&Source::of(event))),
    );
    for event in queue.drain(..) {
        deliver(&event, anim, world);
    }
    let Listeners { by_source, ended, .. } = &mut anim.listeners;
    // An entity may have been given new closures since, under a handle that was reissued.
    for source in ended.drain(..).filter(|source| !source.lives(&anim.tweens, world)) {
        by_source.remove(&source);
    }
    anim.listeners.queue = queue;
}

fn deliver(event: &Event, anim: &mut Animations, world: &mut World) {
    let source = Source::of(event);
    let Some(attached) = anim.listeners.by_source.get_mut(&source) else { return };
    if matches!(source, Source::Animator(_)) && !source.lives(&anim.tweens, world) {
        return;
    }
    if let Some(ending) = Ending::of(event) {
        // A future that was dropped has nobody to tell.
        attached.futures.drain(..).for_each(|(_, future)| _ = future.send(ending));
    }
    // The closures need all of `anim`, so they leave it while they run. Meanwhile they may remove
    // themselves with `off`, or attach more, which go after them.
    attached.was_cleared = false;
    let mut closures = std::mem::take(&mut attached.closures);
    for (_, closure) in &mut closures {
        closure.get_mut().unwrap_or_else(PoisonError::into_inner)(event, anim, world);
    }
    if let Some(attached) =
        anim.listeners.by_source.get_mut(&source).filter(|attached| !attached.was_cleared)
    {
        closures.append(&mut attached.closures);
        attached.closures = closures;
    }
}

/// Closures and futures.
impl Animations {
    /// Calls `closure` with each event of `source`, at the end of the step that reports it.
    ///
    /// The closure may start and stop anything; the events of that arrive with the next step. It is
    /// dropped once its source is gone. An entity gains a marker component, and a dead one is ignored.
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
            if let Some(closure) = closure.take_if(|_| Ending::of(event) == Some(Ending::Completed))
            {
                closure(event.time(), anim, world);
            }
        };
        self.listen(world, source.source(), Mutex::new(Box::new(once)));
    }

    /// Drops every closure of `source`. Its futures still resolve.
    pub fn off(&mut self, source: impl EventSource) {
        if let Some(attached) = self.listeners.by_source.get_mut(&source.source()) {
            attached.closures.clear();
            attached.was_cleared = true;
        }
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
        if let Source::Animator(entity) = source
            && !source.lives(&self.tweens, world)
        {
            self.listeners.by_source.remove(&source);
            if world.insert_one(entity, HasClosures).is_err() {
                return;
            }
        }
        let (number, attached) = self.listeners.attach(source);
        attached.closures.push((number, closure));
    }
}

/// Something that ends: a [`TweenId`] or a [`TimelineId`].
pub trait Finishes: EventSource {}

impl Finishes for TweenId {}

impl Finishes for TimelineId {}
