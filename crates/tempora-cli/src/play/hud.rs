//! What is drawn over the scene: the time, the keys, and any error.

use tempora::assets::LoadError;
use tempora::prelude::*;
use tempora::window::{Key, Stage};
use tempora::{Rect, Region};

const KEYS: [(&str, &str); 9] = [
    ("Space", "pause or resume"),
    ("Left, Right", "step by 1/60 s, or with Shift by 1 s"),
    ("Up, Down", "double or halve the speed"),
    ("1", "normal speed"),
    ("Home", "go back to the start"),
    ("R", "reload"),
    ("H", "show or hide the keys"),
    ("Tab", "show or hide the time"),
    ("Escape, Q", "quit"),
];

const PANEL: Color = Color::BLACK.with_alpha(0.7);
const ERROR_PANEL: Color = Color::hex(0x9e1b32);
const NOTICE_TIME: Time = ms(1500);
/// The built-in font's distance between characters.
const ADVANCE: f32 = 6.0;
/// The space round a panel's text.
const PADDING: f32 = 4.0;

/// A line for each key, with what it does.
pub(super) fn key_list(indent: &str) -> String {
    KEYS.map(|(keys, action)| format!("{indent}{keys:<13}{action}")).join("\n")
}

#[derive(Default)]
pub(super) struct Hud {
    shows_keys: bool,
    hides_status: bool,
    /// A word to show beside the time.
    notice: &'static str,
    notice_time_left: Time,
}

impl Hud {
    pub(super) fn announce(&mut self, notice: &'static str) {
        self.notice = notice;
        self.notice_time_left = NOTICE_TIME;
    }

    /// Follows the keys that concern it, and draws in the viewport of one of the stage's cameras.
    pub(super) fn draw(
        &mut self,
        stage: &mut Stage,
        camera: (Entity, Camera),
        status: &str,
        error: Option<&LoadError>,
    ) {
        self.shows_keys ^= stage.input.pressed(Key::H);
        self.hides_status ^= stage.input.pressed(Key::Tab);
        self.notice_time_left = (self.notice_time_left - stage.dt).max(Time::ZERO);

        let mut lines = Vec::new();
        if self.shows_keys {
            lines.push(key_list(""));
        }
        if !self.hides_status {
            let aside = if self.notice_time_left > Time::ZERO { self.notice } else { "H for keys" };
            lines.push(format!("{status}   {aside}"));
        }
        if !lines.is_empty() {
            panel(stage, camera, &lines.join("\n\n"), PANEL, Edge::Bottom);
        }
        if let Some(error) = error {
            let message = format!("{error}\nThe last good version is playing.");
            panel(stage, camera, &in_ascii(&message), ERROR_PANEL, Edge::Top);
        }
    }
}

enum Edge {
    Top,
    Bottom,
}

/// Draws wrapped text in a box: across the top of the viewport, or in its bottom left corner.
fn panel(
    stage: &mut Stage,
    (entity, camera): (Entity, Camera),
    words: &str,
    color: Color,
    edge: Edge,
) {
    let room = camera.viewport.size().as_vec2();
    let is_roomy = room.x >= 640.0 * stage.scale_factor();
    let scale = (if is_roomy { 2.0 } else { 1.0 } * stage.scale_factor()).round().max(1.0);
    let columns = (room.x / scale - 2.0 * PADDING) / ADVANCE;
    let wrapped = textwrap::fill(words, (columns as usize).max(1));

    let mut text = Text::new(&wrapped, Vec2::ZERO).with_scale(scale).on_screen();
    let size = text.size() + 2.0 * PADDING * scale;
    let area = match edge {
        Edge::Top => Rect::new(0.0, 0.0, room.x, size.y),
        Edge::Bottom => Rect::new(0.0, room.y - size.y, size.x, size.y),
    };
    text.position = area.min + PADDING * scale;
    stage.draw_region_for(entity, &Region::solid(area, color).on_screen());
    stage.draw_text_for(entity, &text);
}

/// The font has only ASCII, and messages use these two signs.
fn in_ascii(message: &str) -> String {
    message.replace('×', "x").replace('…', "...")
}
