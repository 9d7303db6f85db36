//! Starting and controlling animation from a system that does not have the whole world.

use std::error::Error;
use std::ops::Deref;
use std::sync::Arc;

use hecs::{Entity, World};
use tempora_schedule::internal::{
    Access, CallContext, CallError, Deferred, Notice, ResourceRegistry, ResourceTable,
};
use tempora_schedule::{Param, SystemOutput};
use tempora_tween::internal::{
    reserve_timeline, reserve_tween, start_reserved_timeline, with_reserved_tween,
};

use crate::{
    Animations, AnimatorControl, EmitterControl, EmitterDef, Name, Playback, TimelineControl,
    TimelineId, Tween, TweenControl, TweenError, TweenId,
};

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

/// A system's parameter that starts and controls animation, beside queries of any component.
///
/// Its commands are applied in order, after the system's own
/// [`Commands`](tempora_schedule::Commands): when those would be, or sooner if another system borrows
/// the [`Animations`]. Until then, it dereferences to those as they were. Systems that take one
/// conflict with each other, so handles are the same on any number of threads, and in a replay.
///
/// A command that fails is a [`FailedCommand`](tempora_schedule::FailedCommand), and its handle is
/// stale. One whose entity has been despawned by then is passed over. The closures that control something return `()` or a `Result`.
///
/// ```
/// use tempora::prelude::*;
/// use tempora::schedule::{Query, Resources, Schedule, Serial};
/// use tempora::systems::{self, Animate, Delta};
///
/// struct Door(Option<TweenId>);
///
/// fn open(mut doors: Query<(Entity, &mut Door)>, mut animate: Animate) {
///     for (entity, Door(slide)) in &mut doors {
///         match *slide {
///             None => *slide = Some(animate.start(Tween::to(entity, Transform::Y, 8.0, ms(400)))),
///             Some(slide) => animate.tween(slide, |slide| slide.set_speed(2.0)),
///         }
///     }
/// }
///
/// let (mut world, mut anim, mut resources) = (World::new(), Animations::new(), Resources::new());
/// let door = world.spawn((Door(None), Transform::IDENTITY));
/// let mut schedule = Schedule::new();
/// systems::add_to(schedule.add(open));
/// for _ in 0..2 {
///     schedule.run(&mut world, resources.lend_mut(&mut anim).lend(&Delta(ms(100))), &Serial)?;
/// }
/// assert_eq!(world.get::<&Transform>(door)?.position.y, 6.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Animate<'a>(Deferred<'a, Animations>);

impl Animate<'_> {
    /// Has [`Animations::start`] called, and returns the handle that it will give.
    pub fn start(&mut self, tween: Tween) -> TweenId {
        let id = reserve_tween(&mut self.0.resource.tweens, &tween);
        self.queue(move |Animations { tweens, clocks, .. }, world| {
            with_reserved_tween(tweens, id, |tweens| tweens.start(world, clocks, tween))
                .map_or_else(|error| unless_too_late(error, world), |_| Ok(()))
        });
        id
    }

    /// Has [`Animations::chain`] called, and returns the handle that it will give.
    pub fn chain(&mut self, first: TweenId, next: Tween) -> TweenId {
        let id = reserve_tween(&mut self.0.resource.tweens, &next);
        self.queue(move |Animations { tweens, clocks, .. }, world| {
            with_reserved_tween(tweens, id, |tweens| tweens.chain(world, clocks, first, next))
                .map_or_else(|error| unless_too_late(error, world), |_| Ok(()))
        });
        id
    }

    /// Has [`Animations::start_timeline`] called, and returns the handle that it will give.
    pub fn start_timeline(&mut self, playback: impl Into<Playback>) -> TimelineId {
        let playback = playback.into();
        let id = reserve_timeline(&mut self.0.resource.tweens, &playback);
        self.queue(move |Animations { tweens, clocks, .. }, world| {
            start_reserved_timeline(tweens, world, clocks, id, playback)
        });
        id
    }

    /// Has [`Animations::add_emitter`] called.
    pub fn add_emitter(
        &mut self,
        entity: Entity,
        name: impl Into<Name>,
        def: impl Into<Arc<EmitterDef>>,
    ) {
        let (name, def) = (name.into(), def.into());
        self.queue_for(entity, move |anim, world| {
            anim.add_emitter(world, entity, name, def).map(drop).into_result()
        });
    }

    /// Has `control` called with the controls of a tween. One that has ended is passed over.
    pub fn tween<O: SystemOutput>(
        &mut self,
        tween: TweenId,
        control: impl FnOnce(&mut TweenControl<'_>) -> O + Send + 'static,
    ) {
        self.queue(move |anim, world| {
            anim.tween(world, tween).map_or(Ok(()), |mut it| control(&mut it).into_result())
        });
    }

    /// Has `control` called with the controls of a timeline. One that has ended is passed over.
    pub fn timeline<O: SystemOutput>(
        &mut self,
        timeline: TimelineId,
        control: impl FnOnce(&mut TimelineControl<'_>) -> O + Send + 'static,
    ) {
        self.queue(move |anim, world| {
            anim.timeline(world, timeline).map_or(Ok(()), |mut it| control(&mut it).into_result())
        });
    }

    /// Has `control` called with the controls of an entity's animator and state machine.
    pub fn animator<O: SystemOutput>(
        &mut self,
        entity: Entity,
        control: impl FnOnce(&mut AnimatorControl<'_>) -> O + Send + 'static,
    ) {
        self.queue_for(entity, move |anim, world| {
            control(&mut anim.animator(world, entity)?).into_result()
        });
    }

    /// Has `control` called with the controls of one of an entity's emitters.
    pub fn emitter<O: SystemOutput>(
        &mut self,
        entity: Entity,
        name: impl Into<Name>,
        control: impl FnOnce(&mut EmitterControl<'_>) -> O + Send + 'static,
    ) {
        let name = name.into();
        self.queue_for(entity, move |anim, world| {
            control(&mut anim.emitter(world, entity, &name)?).into_result()
        });
    }

    /// Has `command` called in its turn, for anything else.
    pub fn queue<O: SystemOutput>(
        &mut self,
        command: impl FnOnce(&mut Animations, &mut World) -> O + Send + 'static,
    ) {
        self.0.queue(command);
    }

    /// Queues a command that is passed over if `entity` has been despawned by then.
    fn queue_for(
        &mut self,
        entity: Entity,
        command: impl FnOnce(&mut Animations, &mut World) -> Outcome + Send + 'static,
    ) {
        self.queue(
            move |anim, world| if world.contains(entity) { command(anim, world) } else { Ok(()) },
        );
    }
}

/// A system cannot know that an earlier command despawns its target, or ends the tween that it chains to.
fn unless_too_late(error: TweenError, world: &World) -> Result<(), TweenError> {
    match error {
        TweenError::NoTarget { entity, .. } if !world.contains(entity) => Ok(()),
        TweenError::Ended => Ok(()),
        error => Err(error),
    }
}

impl Deref for Animate<'_> {
    type Target = Animations;

    fn deref(&self) -> &Animations {
        self.0.resource
    }
}

type Inner = Deferred<'static, Animations>;

impl Param for Animate<'_> {
    type State = <Inner as Param>::State;
    type Cache = ();
    type Guard<'r> = <Inner as Param>::Guard<'r>;
    type Item<'a> = Animate<'a>;

    fn declare(state: &mut Self::State, access: &mut Access, registry: &mut ResourceRegistry) {
        Inner::declare(state, access, registry);
    }

    fn lock<'r>(
        state: &Self::State,
        table: &ResourceTable<'r>,
    ) -> Result<Self::Guard<'r>, CallError> {
        Inner::lock(state, table)
    }

    fn fetch<'a>(
        guard: &'a mut Self::Guard<'_>,
        state: &'a mut Self::State,
        cache: Option<&'a mut ()>,
        context: &mut CallContext<'a>,
    ) -> Animate<'a> {
        Animate(Inner::fetch(guard, state, cache, context))
    }

    fn notify(state: &mut Self::State, notice: &mut Notice<'_, '_>) {
        Inner::notify(state, notice);
    }
}
