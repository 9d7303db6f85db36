//! Telling a replayed event from a new one.

use serde::{Deserialize, Serialize};
use tempora_core::Time;
use tempora_core::internal::saving::checksum;

use crate::Event;

/// What an [`Event`] is known by: when it happened, to what, and what it was.
///
/// An event that a replay raises again has the id that it had, so a set of ids tells which sounds
/// have been played already. Ids sort by time, which makes old ones easy to forget. Events that are
/// alike in every way, down to the tick, share one.
///
/// ```
/// use std::collections::BTreeSet;
///
/// use tempora::prelude::*;
/// use tempora::{Restore, Snapshot};
///
/// let (mut world, mut anim, mut snapshot) = (World::new(), Animations::new(), Snapshot::new());
/// anim.start_timeline(&mut world, TimelineDef::new().wait(ms(10)).call("bang").build()?)?;
/// anim.snapshot(&world, &mut snapshot);
///
/// let mut heard = BTreeSet::new();
/// anim.step(&mut world, ms(16))?;
/// assert_eq!(anim.events().filter(|event| heard.insert(event.id())).count(), 3);
///
/// anim.restore(&mut world, &snapshot, Restore::World);
/// anim.step(&mut world, ms(16))?;
/// assert_eq!(anim.events().filter(|event| heard.insert(event.id())).count(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EventId {
    time: Time,
    hash: u64,
}

impl EventId {
    /// When the event happened, in host time.
    pub fn time(self) -> Time {
        self.time
    }
}

impl Event {
    /// What it is known by, in this step and in any replay of it.
    pub fn id(&self) -> EventId {
        let hash = match self {
            Self::Tween(event) => checksum(&("tween", event)),
            Self::Timeline(event) => checksum(&("timeline", event)),
            Self::Animator(event) => checksum(&("animator", event.entity, event.kind)),
        };
        EventId { time: self.time(), hash }
    }
}
