//! One item of a `play` list: a timeline that starts with the scene.

use hecs::Entity;
use tempora_core::{Group, Name, Time};
use tempora_tween::{Playback, Timeline};

use crate::scene::variation::{VariationSeed, Varied};

#[derive(PartialEq)]
pub(in crate::scene) struct PlaybackPlan {
    pub(in crate::scene) name: Name,
    pub(super) timeline: usize,
    pub(super) offset: Varied<Time>,
    pub(super) speed: Varied<f64>,
    pub(super) group: Group,
    pub(super) paused: bool,
}

impl PlaybackPlan {
    /// The playback for one copy of an entry, or with no `player` for the scene.
    pub(in crate::scene) fn on(
        &self,
        timelines: &[Timeline],
        player: Option<Entity>,
        seed: VariationSeed,
    ) -> Playback {
        let timeline = &timelines[self.timeline];
        let playback = timeline.on(player.filter(|_| timeline.slots() > 0)).group(self.group);
        let playback = playback
            .offset(self.offset.sample(seed, "offset"))
            .speed(self.speed.sample(seed, "speed"));
        if self.paused { playback.paused() } else { playback }
    }
}
