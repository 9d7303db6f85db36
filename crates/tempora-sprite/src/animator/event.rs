//! Animators' events, and putting them in host time.

use hecs::Entity;
use tempora_core::{Clocks, Group, Time};
use tempora_state::{AnimatorEventKind, Listener, Pose};

/// Something that happened to an entity's animator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct AnimatorEvent {
    /// Exactly when, in host time.
    pub time: Time,
    /// Whose animator. It may have been despawned since.
    pub entity: Entity,
    /// What happened.
    pub kind: AnimatorEventKind,
}

/// Writes down what one animator reports.
pub(super) struct Recorder<'a, F> {
    clocks: &'a Clocks,
    group: Group,
    /// Most frames are entered without an event, so the entity is looked up only when needed.
    entity: F,
    events: &'a mut Vec<AnimatorEvent>,
    /// The host time of the call being made. A group's time cannot tell that: its clock may stand.
    pub(super) call_time: Option<Time>,
    pub(super) outgoing: Option<Pose>,
}

impl<'a, F> Recorder<'a, F> {
    #[inline]
    pub(super) fn new(
        clocks: &'a Clocks,
        group: Group,
        entity: F,
        events: &'a mut Vec<AnimatorEvent>,
    ) -> Self {
        Self { clocks, group, entity, events, call_time: None, outgoing: None }
    }
}

impl<F: FnMut() -> Entity> Listener for Recorder<'_, F> {
    #[inline]
    fn event(&mut self, time: Time, kind: AnimatorEventKind) {
        let time = self.call_time.unwrap_or_else(|| self.clocks.host_time(self.group, time));
        self.events.push(AnimatorEvent { time, entity: (self.entity)(), kind });
    }

    fn fade_began(&mut self, outgoing: Pose) {
        self.outgoing = Some(outgoing);
    }
}
