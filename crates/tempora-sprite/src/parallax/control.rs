//! Pausing, seeking and editing one layer.

use std::ops::Deref;

use glam::DVec2;
use tempora_core::internal::{Playhead, Speed};
use tempora_core::{Clocks, Time};

use super::def::{LayerDef, LayerError};
use super::layer::ParallaxLayer;

/// Changes one layer, at once. It also reads as the [`ParallaxLayer`].
///
/// Made by [`Parallax::control`](crate::Parallax::control) and
/// [`Parallax::add`](crate::Parallax::add).
#[derive(Debug)]
pub struct LayerControl<'a> {
    layer: &'a mut ParallaxLayer,
    clocks: &'a Clocks,
}

impl<'a> LayerControl<'a> {
    pub(super) fn new(layer: &'a mut ParallaxLayer, clocks: &'a Clocks) -> Self {
        layer.catch_up(clocks);
        Self { layer, clocks }
    }

    /// Stops the drift. The layer still follows the camera.
    pub fn pause(&mut self) {
        self.layer.playhead.set_paused(self.group_now(), true);
    }

    /// Lifts a pause.
    pub fn resume(&mut self) {
        self.layer.playhead.set_paused(self.group_now(), false);
    }

    /// Drifts again from the beginning.
    pub fn restart(&mut self) {
        self.resume();
        self.jump_to(Time::ZERO);
    }

    /// Puts the layer where its present drift would have taken it in `time`.
    ///
    /// # Errors
    /// If `time` is NaN, negative or over [`Time::LIMIT`].
    pub fn seek(&mut self, time: Time) -> Result<(), LayerError> {
        self.jump_to(time.check()?);
        Ok(())
    }

    /// Sets how fast the layer's own clock runs.
    ///
    /// # Errors
    /// If `speed` is not from 0 to 5,000.
    pub fn set_speed(&mut self, speed: f64) -> Result<(), LayerError> {
        self.layer.playhead.set_speed(self.group_now(), Speed::new(speed)?);
        Ok(())
    }

    /// Changes some of the layer's description, as [`set_def`](Self::set_def) does.
    ///
    /// # Errors
    /// If the result fails [`LayerDef::check`].
    pub fn edit(&mut self, change: impl FnOnce(&mut LayerDef)) -> Result<(), LayerError> {
        let mut def = self.def;
        change(&mut def);
        self.set_def(def)
    }

    /// Replaces the layer's description. A new drift goes on from where the old one had led.
    ///
    /// # Errors
    /// If `def` fails [`LayerDef::check`].
    pub fn set_def(&mut self, def: LayerDef) -> Result<(), LayerError> {
        def.check()?;
        if def.drift != self.def.drift {
            self.layer.drift_start = (self.time, self.drifted());
        }
        if def.group != self.def.group {
            let now = self.clocks.now(def.group);
            let mut playhead = Playhead::new(now, self.time);
            playhead.set_speed(now, self.playhead.speed());
            playhead.set_paused(now, self.playhead.is_paused());
            self.layer.playhead = playhead;
        }
        self.layer.def = def;
        Ok(())
    }

    fn jump_to(&mut self, time: Time) {
        self.layer.playhead.seek(self.group_now(), time);
        self.layer.time = time;
        self.layer.drift_start = (Time::ZERO, DVec2::ZERO);
    }

    fn group_now(&self) -> Time {
        self.clocks.now(self.def.group)
    }
}

impl Deref for LayerControl<'_> {
    type Target = ParallaxLayer;

    fn deref(&self) -> &ParallaxLayer {
        self.layer
    }
}
