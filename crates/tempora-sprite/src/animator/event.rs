//! Animators' events, and putting them in host time.

use hecs::Entity;
use tempora_core::internal::Countable;
use tempora_core::{Clocks, Group, Time};
use tempora_state::internal::count_events;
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

#[doc(hidden)]
impl Countable for AnimatorEvent {
    fn owner(&self) -> u64 {
        self.entity.to_bits().get()
    }

    fn count(left_out: &[Self], out: &mut Vec<Self>) {
        let last = left_out[left_out.len() - 1];
        let counts = count_events(left_out.iter().map(|event| event.kind));
        out.extend(counts.map(|kind| Self { kind, ..last }));
    }
}

/// Puts what one animator reports in host time, and hands it to `record`.
pub(super) struct EventRecorder<'a, F> {
    clocks: &'a Clocks,
    group: Group,
    record: F,
    /// The host time to give events while a control is called. Converting the group's time would
    /// not do, since a paused clock shows one time for many of the host's.
    pub(super) call_time: Option<Time>,
    /// The pose that a fade began from, if one began.
    pub(super) outgoing: Option<Pose>,
}

/// Takes a host time and what happened then.
pub(super) trait Record: FnMut(Time, AnimatorEventKind) {}

impl<F: FnMut(Time, AnimatorEventKind)> Record for F {}

impl<'a, F: Record> EventRecorder<'a, F> {
    #[inline]
    pub(super) fn new(clocks: &'a Clocks, group: Group, record: F) -> Self {
        Self { clocks, group, record, call_time: None, outgoing: None }
    }
}

impl<F: Record> Listener for EventRecorder<'_, F> {
    #[inline]
    fn event(&mut self, time: Time, kind: AnimatorEventKind) {
        let time = self.call_time.unwrap_or_else(|| self.clocks.host_time(self.group, time));
        (self.record)(time, kind);
    }

    fn fade_began(&mut self, outgoing: Pose) {
        self.outgoing = Some(outgoing);
    }
}
