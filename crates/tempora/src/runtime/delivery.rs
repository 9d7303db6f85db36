//! Handing each step's events to what waits for them, whatever interrupts that.
//!
//! An engine's next step overwrites its events. A host's system that fails stops a step half way,
//! so [`Unread`] says which events have yet to be acted on, and the next step rescues them.

use std::any::Any;
use std::collections::VecDeque;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::PoisonError;

use hecs::World;
use tempora_core::internal::Demand;

use super::Animations;
use super::despawn::DueDespawns;
use super::events::{Event, merge};

/// The step's own events, and then those of steps that closures took. Any more wait for the next
/// step, or a closure that stepped at every event might never be done.
const ROUNDS: usize = 2;

/// Which of the engines' events have yet to be acted on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unread {
    pub(crate) cues: bool,
    pub(crate) markers: bool,
    pub(crate) tween_events: bool,
    pub(crate) animator_events: bool,
}

impl Unread {
    pub(crate) fn any(self) -> bool {
        self.cues || self.markers || self.tween_events || self.animator_events
    }
}

/// What is on its way from the engines to the listeners.
#[derive(Default)]
pub(crate) struct Delivery {
    pub(crate) unread: Unread,
    /// Whether the tweens have left their step to the next system that has the whole world.
    pub(crate) tweens_are_due: bool,
    /// Every event since the last [`take_kept`], once there has been one. They have happened, so
    /// going back does not forget them.
    kept: Option<Vec<Event>>,
    /// In order of time. The events are copied out, since a closure may change anything.
    queue: VecDeque<Event>,
    despawns: DueDespawns,
    is_under_way: bool,
    demand: Demand,
}

impl Delivery {
    /// Forgets all that happened after a moment that has been gone back to.
    pub(crate) fn abandon(&mut self) {
        self.unread = Unread::default();
        self.tweens_are_due = false;
        self.queue.clear();
        self.despawns.clear();
    }
}

/// Copies the unread events that anything waits for out of the engines.
pub(crate) fn collect(anim: &mut Animations, world: &mut World) {
    let Animations { delivery, listeners, tweens, animators, .. } = anim;
    let of_tweens = mem::take(&mut delivery.unread.tween_events);
    let of_animators = mem::take(&mut delivery.unread.animator_events);
    let (tweens, timelines) =
        if of_tweens { (tweens.events(), tweens.timeline_events()) } else { (&[][..], &[][..]) };
    let animators = if of_animators { animators.events() } else { &[] };
    if !listeners.is_empty() {
        let events = merge(tweens, timelines, animators);
        delivery.queue.extend(events.filter(|event| listeners.wants(event)));
    }
    if let Some(kept) = &mut delivery.kept {
        kept.extend(merge(tweens, timelines, animators));
        delivery.demand.note(kept.len());
    }
    let held = delivery.despawns.collect(world, merge(tweens, timelines, &[]), animators);
    delivery.demand.note(held.max(delivery.queue.len()).max(listeners.ended_count()));
}

/// The events that have been collected since the last call, or at first those of the last step.
pub(crate) fn take_kept(anim: &mut Animations) -> impl Iterator<Item = Event> {
    if anim.delivery.kept.is_none() {
        // Those that are unread have yet to be collected, and would come twice.
        let is_collected = !anim.delivery.unread.any();
        anim.delivery.kept = Some(anim.events().filter(|_| is_collected).collect());
    }
    anim.delivery.kept.iter_mut().flat_map(|kept| kept.drain(..))
}

/// Delivers the waiting events, carries out the despawns that they call for, and drops the
/// listeners of sources that have ended.
pub(crate) fn deliver(anim: &mut Animations, world: &mut World) {
    collect(anim, world);
    if mem::replace(&mut anim.delivery.is_under_way, true) {
        return;
    }
    let mut first_panic = None;
    for _ in 0..ROUNDS {
        for _ in 0..anim.delivery.queue.len() {
            let Some(event) = anim.delivery.queue.pop_front() else { break };
            call_closures(&event, anim, world, &mut first_panic);
        }
    }
    anim.delivery.is_under_way = false;
    anim.delivery.despawns.carry_out(world);
    if anim.delivery.queue.is_empty() {
        anim.listeners.drop_ended(&anim.tweens);
    }
    trim_buffers(anim);
    if let Some(panic) = first_panic {
        resume_unwind(panic);
    }
}

fn call_closures(
    event: &Event,
    anim: &mut Animations,
    world: &mut World,
    first_panic: &mut Option<Box<dyn Any + Send>>,
) {
    let Some(mut closures) = anim.listeners.lend(event, world) else { return };
    closures.retain_mut(|(_, closure)| {
        let closure = closure.get_mut().unwrap_or_else(PoisonError::into_inner);
        catch_unwind(AssertUnwindSafe(|| closure(event, anim, world)))
            .map_err(|panic| first_panic.get_or_insert(panic))
            .is_ok_and(|flow| flow.is_continue())
    });
    anim.listeners.take_back(closures);
}

/// Gives back what a burst of events took.
fn trim_buffers(Animations { delivery, listeners, failed_cues, .. }: &mut Animations) {
    delivery.demand.note(failed_cues.len());
    let Some(room) = delivery.demand.end_step() else { return };
    if room.is_far_below(delivery.queue.capacity()) {
        delivery.queue.shrink_to(2 * room.0);
    }
    delivery.kept.iter_mut().for_each(|kept| room.trim(kept));
    delivery.despawns.trim(room);
    listeners.trim(room);
    room.trim(failed_cues);
}
