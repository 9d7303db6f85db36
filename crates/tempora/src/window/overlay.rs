//! Text and regions that wait for their camera's draw list.

use std::ops::Range;

use hecs::Entity;
use tempora_sprite::{DrawList, Region, Sheets, Text};

/// What one frame's closure has drawn. It runs before extraction, which empties the lists.
#[derive(Debug, Default)]
pub(super) struct Overlay {
    /// Each with its camera, or `None` for whichever is the main one when the frame is drawn.
    items: Vec<(Option<Entity>, Drawing)>,
    characters: String,
}

#[derive(Debug)]
enum Drawing {
    Region(Region),
    /// The style, and where the words are in `characters`.
    Text(Text<'static>, Range<usize>),
}

impl Overlay {
    pub(super) fn region(&mut self, camera: Option<Entity>, region: &Region) {
        self.items.push((camera, Drawing::Region(*region)));
    }

    pub(super) fn text(&mut self, camera: Option<Entity>, text: &Text<'_>) {
        let mut style = Text::new("", text.position).with_scale(text.scale).with_color(text.color);
        style.shadow = text.shadow;
        style.on_screen = text.on_screen;
        let start = self.characters.len();
        self.characters.push_str(text.text);
        self.items.push((camera, Drawing::Text(style, start..self.characters.len())));
    }

    pub(super) fn draw(&self, camera: Entity, is_main: bool, list: &mut DrawList, sheets: &Sheets) {
        for (_, item) in
            self.items.iter().filter(|(owner, _)| owner.map_or(is_main, |owner| owner == camera))
        {
            match item {
                Drawing::Region(region) => list.draw_region(sheets, region),
                Drawing::Text(style, words) => {
                    let mut text = *style;
                    text.text = &self.characters[words.clone()];
                    list.draw_text(&text);
                }
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.characters.clear();
    }
}
