//! One running layer.

use glam::DVec2;
use serde::{Deserialize, Deserializer, Serialize, de};
use tempora_core::internal::Playhead;
use tempora_core::{Clocks, PlayState, Time};

use super::def::LayerDef;
use crate::Rect;

/// The component that makes an entity a parallax layer, to read.
///
/// [`Parallax::add`](crate::Parallax::add) inserts it, and
/// [`Parallax::control`](crate::Parallax::control) changes it. Remove it like any component.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParallaxLayer {
    #[serde(deserialize_with = "checked_def")]
    pub(super) def: LayerDef,
    /// Its place in the order added.
    pub(super) sequence: u64,
    /// From the group's time to the layer's own.
    pub(super) playhead: Playhead,
    pub(super) time: Time,
    /// The layer's time when its drift last changed, and how far it had drifted by then.
    pub(super) drift_start: (Time, DVec2),
    pub(super) bounds: Option<Rect>,
}

impl ParallaxLayer {
    /// Its description, as last set.
    pub fn def(&self) -> &LayerDef {
        &self.def
    }

    /// How long it has drifted, on its own clock.
    pub fn time(&self) -> Time {
        self.time
    }

    /// How fast its own clock runs against its group's.
    pub fn speed(&self) -> f64 {
        self.playhead.speed().factor()
    }

    /// Whether its drift is active or paused.
    pub fn state(&self) -> PlayState {
        if self.playhead.is_paused() { PlayState::Paused } else { PlayState::Active }
    }

    /// How far it has drifted, in pixels.
    pub fn drifted(&self) -> DVec2 {
        let (since, before) = self.drift_start;
        before + self.def.drift.as_dvec2() * (self.time - since).as_secs()
    }

    /// The bounds of its tree when last measured, from its entity's position. `None` if the tree
    /// showed nothing then, in which case it is never culled as a whole.
    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    pub(super) fn new(def: LayerDef, sequence: u64, bounds: Option<Rect>, clocks: &Clocks) -> Self {
        let playhead = Playhead::new(clocks.now(def.group), Time::ZERO);
        Self {
            def,
            sequence,
            playhead,
            time: Time::ZERO,
            drift_start: (Time::ZERO, DVec2::ZERO),
            bounds,
        }
    }

    pub(super) fn catch_up(&mut self, clocks: &Clocks) {
        self.time = self.playhead.at(clocks.now(self.def.group));
    }
}

fn checked_def<'de, D: Deserializer<'de>>(deserializer: D) -> Result<LayerDef, D::Error> {
    let def = LayerDef::deserialize(deserializer)?;
    def.check().map(|()| def).map_err(de::Error::custom)
}
