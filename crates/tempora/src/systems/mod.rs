//! The parts of a step, to place among a host's own systems or to call by hand.
//!
//! Run each once a step, in the order listed in [`add_to`]. [`Animations::step`] does just that. If a
//! system of the host's stops a step half way, the next step delivers the events that it left.
//!
//! | For a host's system to | See |
//! |---|---|
//! | Start and control animation | [`Animate`] |
//! | Read its events | [`events`] |
//! | Run beside the tweens | [`add_declared`] |
//! | Extract beside others | [`Drawn`] |
//!
//! ```
//! use tempora::prelude::*;
//! use tempora::schedule::{IntoSystem, Query, Resources, Schedule, Serial};
//! use tempora::systems::{self, Delta};
//!
//! /// Runs after tweens have moved things, and before particles are born where they are.
//! fn keep_on_screen(mut bodies: Query<&mut Transform>) {
//!     bodies.par_for_each(|body| body.position.x = body.position.x.min(40.0));
//! }
//!
//! let (mut world, mut anim) = (World::new(), Animations::new());
//! let hero = world.spawn((Transform::IDENTITY,));
//! anim.start(&mut world, Tween::to(hero, Transform::X, 100.0, secs(1.0)))?;
//!
//! let mut schedule = Schedule::new();
//! systems::add_to(&mut schedule).add(keep_on_screen.after(systems::tweens).before(systems::effects));
//! schedule.run(&mut world, Resources::new().lend_mut(&mut anim).lend(&Delta(ms(500))), &Serial)?;
//! assert_eq!(world.get::<&Transform>(hero)?.position.x, 40.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animate;
mod declared;

use hecs::World;
use tempora_core::{Time, TimeError};
use tempora_schedule::{EventWriter, Executor, IntoSystem, Schedule, System};
use tempora_tween::internal::raise_marker;

pub use self::animate::Animate;
pub use self::declared::{Drawn, UndeclaredField, add_declared};
use crate::Event;
use crate::runtime::{Animations, cues, delivery};

/// The length of the step to take: the resource that [`clocks`] reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Delta(pub Time);

/// Adds [`clocks`], [`tweens`], [`animators`], [`effects`] and [`closures`], in that order.
///
/// They need the resources [`Animations`], mutably, and [`Delta`].
pub fn add_to(schedule: &mut Schedule) -> &mut Schedule {
    add_around(schedule, tweens.into_system())
}

/// Adds the five, with `step_tweens` as the one that is labelled [`tweens`].
fn add_around(schedule: &mut Schedule, step_tweens: System) -> &mut Schedule {
    schedule
        .add(clocks)
        .add(step_tweens.after(clocks))
        .add(animators.after(tweens))
        .add(effects.after(animators))
        .add(closures.after(effects))
}

/// Moves the clocks on.
///
/// # Errors
/// If the step is NaN, negative or too long. Nothing changes then.
pub fn clocks(anim: &mut Animations, delta: &Delta) -> Result<(), TimeError> {
    anim.clocks.advance(delta.0)
}

/// Steps tweens and timelines.
pub fn tweens(anim: &mut Animations, world: &mut World, executor: &dyn Executor) {
    anim.failed_cues.clear();
    finish_last_step(anim, world);
    anim.tweens.step(world, &anim.clocks, executor);
    note_tween_step(anim);
}

/// Carries out the timelines' cues, and steps clips and state machines.
pub fn animators(anim: &mut Animations, world: &mut World, executor: &dyn Executor) {
    if anim.delivery.tweens_are_due {
        tweens(anim, world, executor);
    }
    raise_marker(&mut anim.tweens, world);
    cues::apply(anim, world);
    anim.animators.step(world, &anim.clocks, executor);
    anim.delivery.unread.markers = true;
    anim.delivery.unread.animator_events = true;
}

/// Steps particles, with the bursts that markers set off, and parallax.
pub fn effects(anim: &mut Animations, world: &mut World, executor: &dyn Executor) {
    burst_on_markers(anim, world);
    anim.particles.step(world, &anim.clocks, executor);
    anim.parallax.step(world, &anim.clocks, executor);
}

/// Calls the closures of the step's events, in order, resolves its futures, and despawns the
/// entities whose [`DespawnAfter`](crate::DespawnAfter) is due.
pub fn closures(anim: &mut Animations, world: &mut World) {
    delivery::deliver(anim, world);
}

/// Sends every [`Event`] since its last turn, so that an `EventReader<Event>` sees each exactly
/// once, however many steps there are to a frame.
///
/// Add it after the rest, to the schedule that steps. From its first turn on, events are kept for it.
/// A replay after a rollback sends its events again, with the same [ids](Event::id).
///
/// ```
/// use tempora::prelude::*;
/// use tempora::schedule::{EventReader, Resources, Schedule, Serial};
/// use tempora::systems::{self, Delta};
///
/// let (mut world, mut anim, mut resources) = (World::new(), Animations::new(), Resources::new());
/// let hero = world.spawn((Transform::IDENTITY,));
/// anim.start(&mut world, Tween::to(hero, Transform::X, 100.0, ms(20)))?;
///
/// let (mut step, mut frame) = (Schedule::new(), Schedule::new());
/// systems::add_to(&mut step).add(systems::events);
/// frame.add(|events: EventReader<Event>| assert_eq!(events.len(), 2));
/// for _ in 0..3 {
///     step.run(&mut world, resources.lend_mut(&mut anim).lend(&Delta(ms(16))), &Serial)?;
/// }
/// frame.run(&mut world, &mut resources, &Serial)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn events(anim: &mut Animations, mut events: EventWriter<Event>) {
    events.extend(delivery::take_kept(anim));
}

fn note_tween_step(anim: &mut Animations) {
    anim.delivery.tweens_are_due = false;
    anim.delivery.unread.cues = true;
    anim.delivery.unread.tween_events = true;
    anim.listeners.note_endings(&anim.tweens);
}

/// Acts on the events of a step that was stopped half way, before this one overwrites them.
fn finish_last_step(anim: &mut Animations, world: &mut World) {
    cues::apply(anim, world);
    burst_on_markers(anim, world);
    if anim.delivery.unread.tween_events || anim.delivery.unread.animator_events {
        delivery::collect(anim, world);
    }
}

fn burst_on_markers(anim: &mut Animations, world: &mut World) {
    if std::mem::take(&mut anim.delivery.unread.markers) {
        anim.particles.burst_on_markers(world, &anim.clocks, &anim.animators);
    }
}
