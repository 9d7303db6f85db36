//! Runs an example in a window, or headless with a script for its input.

use std::ops::Range;

use tempora::PixelRect;
use tempora::prelude::*;
use tempora::window::{BoxError, Key, Options, Stage, Switch};

use crate::hud;
use crate::palette::{CARD, PAPER};

/// How much of the world an example shows, in a window of any size.
pub const VIEW: Vec2 = vec2(640., 360.);

/// An example's title and hint, and the input that it gets when there is no window.
#[derive(Debug)]
#[must_use]
pub struct Demo {
    title: &'static str,
    hint: &'static str,
    holds: Vec<(Switch, Range<u64>)>,
    pointer: Option<fn(f32) -> Vec2>,
}

impl Demo {
    /// An example that shows this hint along the bottom of its window.
    pub fn new(title: &'static str, hint: &'static str) -> Self {
        Self { title, hint, holds: Vec::new(), pointer: None }
    }

    /// When headless, holds a key or button down for these frames.
    pub fn hold(mut self, switch: impl Into<Switch>, frames: Range<u64>) -> Self {
        self.holds.push((switch.into(), frames));
        self
    }

    /// When headless, taps a key or button in each of these frames.
    pub fn tap(self, switch: impl Into<Switch>, frames: impl IntoIterator<Item = u64>) -> Self {
        let switch = switch.into();
        frames.into_iter().fold(self, |demo, frame| demo.hold(switch, frame..frame + 1))
    }

    /// When headless, moves the pointer: `path` turns seconds into a place from the middle of the view.
    pub fn pointer(self, path: fn(f32) -> Vec2) -> Self {
        Self { pointer: Some(path), ..self }
    }

    /// Runs the stage as the command line says, until Escape, and prints what its frames cost.
    ///
    /// Before each `update`, the camera is zoomed to show the [`VIEW`].
    ///
    /// # Errors
    /// As for [`Stage::run`].
    pub fn run(
        self,
        stage: &mut Stage,
        mut update: impl FnMut(&mut Stage) -> Result<(), BoxError>,
    ) -> Result<(), BoxError> {
        stage.fill_window = false;
        let report = stage.run(Options::new(self.title).command_line()?, |stage| {
            letterbox(stage);
            if stage.is_headless() {
                self.play_script(stage);
            }
            if stage.input.pressed(Key::Escape) {
                stage.quit();
            }
            update(stage)?;
            self.draw_hint(stage);
            Ok(())
        })?;
        println!("{report}");
        Ok(())
    }

    fn play_script(&self, stage: &mut Stage) {
        let frame = stage.frame();
        for (switch, frames) in &self.holds {
            if frame == frames.start {
                stage.input.press(*switch);
            } else if frame == frames.end {
                stage.input.release(*switch);
            }
        }
        if let Some(path) = self.pointer {
            let center = stage.size().as_vec2() * 0.5;
            let place = center + path(frame as f32 / 60.) * stage.camera().zoom;
            stage.input.set_pointer(Some(place));
        }
    }

    fn draw_hint(&self, stage: &mut Stage) {
        let bar = Rect::new(-VIEW.x * 0.5, VIEW.y * 0.5 - 16., VIEW.x, 16.);
        hud::panel(stage, bar, CARD);
        hud::centered(stage, self.hint, bar.center() + Vec2::Y, 1., PAPER);
    }
}

/// Gives the camera the largest part of the window that has the shape of the view.
fn letterbox(stage: &mut Stage) {
    let window = stage.size();
    let zoom = (window.as_vec2() / VIEW).min_element();
    let size = (VIEW * zoom).round().as_uvec2().min(window);
    let corner = (window - size) / 2;
    let camera = stage.camera();
    camera.viewport = PixelRect::new(corner.x, corner.y, size.x, size.y);
    camera.zoom = zoom;
}
