//! The entities in screen space, which have an extraction to themselves.
//!
//! It looks through a camera whose world is the viewport. So they are placed, sorted and culled as
//! any others are, and the world's own extraction has nothing more to do for each sprite.

use glam::Vec2;

use crate::render::extract::{ExtractContext, Extractor, Space};
use crate::{DrawOrder, DrawStats, Instance, Sheets};

#[derive(Clone, Debug, Default)]
pub(super) struct ScreenPass {
    extractor: Extractor,
    /// Before `scale`.
    quads: Vec<Instance>,
    scale: f32,
}

impl ScreenPass {
    /// Extracts for the camera of `context`.
    pub(super) fn run(&mut self, context: &ExtractContext<'_>, order: &mut DrawOrder) -> DrawStats {
        self.scale = context.view.camera().screen_scale;
        let view = context.view.of_screen();
        let context = ExtractContext { view: &view, space: Space::Screen, ..*context };
        self.extractor.run(&context, order, &mut self.quads)
    }

    /// What the last run found, back to front, in pixels of the viewport.
    pub(super) fn quads(&self) -> impl Iterator<Item = Instance> {
        self.quads.iter().map(|quad| Instance {
            origin: quad.origin * self.scale,
            x_axis: quad.x_axis * self.scale,
            y_axis: quad.y_axis * self.scale,
            flags: quad.flags | Instance::SCREEN,
            ..*quad
        })
    }

    /// The draw numbers of the sprites at a point of the viewport, from the top down.
    pub(super) fn pick(&self, sheets: &Sheets, point: Vec2) -> Vec<u32> {
        self.extractor.pick(sheets, point / self.scale)
    }
}
