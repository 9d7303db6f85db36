//! Text and panels that stay put when the camera moves, and grow with the window.
//!
//! Positions count from the middle of the [`VIEW`], as the world's do until the camera moves.

use tempora::Region;
use tempora::prelude::*;
use tempora::window::Stage;

use crate::VIEW;
use crate::palette::{CARD, INK, PAPER};

/// Draws text from its top left corner.
pub fn text(stage: &mut Stage, words: &str, corner: Vec2, color: Color) {
    draw(stage, Text::new(words, corner).with_color(color));
}

/// Draws text around a point, at `scale` times the usual size.
pub fn centered(stage: &mut Stage, words: &str, center: Vec2, scale: f32, color: Color) {
    let mut text = Text::new(words, center).with_scale(scale).with_color(color);
    text.position -= text.size() * 0.5;
    draw(stage, text);
}

/// As [`centered`], on a dark card that makes it legible against the sky.
pub fn sign(stage: &mut Stage, words: &str, center: Vec2, scale: f32, color: Color) {
    let size = Text::new(words, center).with_scale(scale).size() + vec2(8., 4.) * scale;
    panel(stage, Rect::around(center - vec2(0., scale), size), CARD);
    centered(stage, words, center, scale, color);
}

/// Draws a plain rectangle.
pub fn panel(stage: &mut Stage, rect: Rect, color: Color) {
    let scale = pixels_per_unit(stage);
    let [min, max] = [rect.min, rect.max].map(|corner| (corner + VIEW * 0.5) * scale);
    stage.draw_region(&Region::solid(Rect { min, max }, color).on_screen());
}

/// Where the pointer is, in these positions.
pub fn pointer(stage: &mut Stage) -> Option<Vec2> {
    let corner = stage.camera().viewport.position().as_vec2();
    Some((stage.input.pointer()? - corner) / pixels_per_unit(stage) - VIEW * 0.5)
}

/// Draws what recent frames cost, after a line of your own, in the top right corner.
pub fn statistics(stage: &mut Stage, headline: &str) {
    let stats = stage.recent_stats();
    let [frame, update, step, extract] =
        [stats.frame_time, stats.update_time, stats.step_time, stats.extract_time()]
            .map(|time| time.as_secs_f64() * 1e3);
    let lines = format!(
        "{headline}\nquads   {:>10}\nculled  {:>10}\ndraw calls {:>7}\nupdate  {update:>7.2} ms\n\
         step    {step:>7.2} ms\nextract {extract:>7.2} ms\nframe   {frame:>7.2} ms",
        stats.quads_drawn, stats.quads_culled, stats.draw_calls
    );
    let size = Text::new(&lines, Vec2::ZERO).size();
    let corner = vec2(VIEW.x * 0.5 - size.x - 12., 12. - VIEW.y * 0.5);
    panel(stage, Rect { min: corner - 6., max: corner + size + 5. }, CARD);
    text(stage, &lines, corner, PAPER);
}

fn draw(stage: &mut Stage, mut text: Text<'_>) {
    let scale = pixels_per_unit(stage);
    text.position = ((text.position + VIEW * 0.5) * scale).round();
    text.scale *= scale;
    stage.draw_text(&text.with_shadow(INK.with_alpha(text.color.a)).on_screen());
}

fn pixels_per_unit(stage: &mut Stage) -> f32 {
    stage.camera().viewport.height as f32 / VIEW.y
}
