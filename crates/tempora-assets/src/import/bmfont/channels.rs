//! Pages whose glyphs are not simply in their alpha.

use tempora_sprite::Image;

const RED: usize = 0;
const GREEN: usize = 1;
const BLUE: usize = 2;
const ALPHA: usize = 3;

/// The value of `alphaChnl` for a channel that has both a glyph and its outline.
const GLYPH_AND_OUTLINE: u8 = 2;

/// What a font says of its pages' channels.
#[derive(Clone, Copy, Default)]
pub(super) struct Channels {
    /// Whether each channel has glyphs of its own.
    pub(super) is_packed: bool,
    /// The value of `alphaChnl`, which also describes a packed or a grey page.
    pub(super) alpha: u8,
}

impl Channels {
    /// The one channel that a character with these bits was packed in.
    pub(super) fn packed_in(self, bits: u8) -> Option<usize> {
        let channel = [BLUE, GREEN, RED, ALPHA].get(bits.trailing_zeros() as usize).copied();
        channel.filter(|_| self.is_packed && bits.is_power_of_two())
    }

    /// The channel to take from a page of grey on black, which is what an export in 8 bits gives.
    pub(super) fn of_opaque(self, page: &Image) -> Option<usize> {
        let is_grey =
            |&[red, green, blue, alpha]: &[u8; 4]| [green, blue, alpha] == [red, red, 255];
        page.pixels().iter().all(is_grey).then_some(RED)
    }

    /// Makes a page show the glyphs of one channel in white, and any outlines in black.
    pub(super) fn extract(self, page: &mut Image, channel: usize) {
        for pixel in page.pixels_mut() {
            let value = pixel[channel];
            // An outline rises through the lower half of the values, and its glyph through the rest.
            let [grey, alpha] = match (self.alpha, value) {
                (GLYPH_AND_OUTLINE, ..128) => [0, 2 * value],
                (GLYPH_AND_OUTLINE, _) => [2 * (value - 128) + 1, 255],
                _ => [255, value],
            };
            *pixel = [grey, grey, grey, alpha];
        }
    }
}
