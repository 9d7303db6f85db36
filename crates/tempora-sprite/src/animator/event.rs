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

/// Puts what one animator reports in host time, and hands it to `record`.
pub(super) struct Recorder<'a, F> {
    clocks: &'a Clocks,
    group: Group,
    record: F,
    /// The host time of the call being made. A group's time cannot tell that: its clock may stand.
    pub(super) call_time: Option<Time>,
    pub(super) outgoing: Option<Pose>,
}

/// Takes a host time and what happened then.
pub(super) trait Record: FnMut(Time, AnimatorEventKind) {}

impl<F: FnMut(Time, AnimatorEventKind)> Record for F {}

impl<'a, F: Record> Recorder<'a, F> {
    #[inline]
    pub(super) fn new(clocks: &'a Clocks, group: Group, record: F) -> Self {
        Self { clocks, group, record, call_time: None, outgoing: None }
    }
}

impl<F: Record> Listener for Recorder<'_, F> {
    #[inline]
    fn event(&mut self, time: Time, kind: AnimatorEventKind) {
        let time = self.call_time.unwrap_or_else(|| self.clocks.host_time(self.group, time));
        (self.record)(time, kind);
    }

    fn fade_began(&mut self, outgoing: Pose) {
        self.outgoing = Some(outgoing);
    }
}
