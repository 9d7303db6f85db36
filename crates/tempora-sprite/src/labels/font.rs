//! A checked font.

use std::sync::LazyLock;

use glam::{UVec2, Vec2};
use serde::Serialize;
use tempora_core::FrameId;
use tempora_core::internal::ColdSort;
use tempora_core::internal::saving::checksum;

use super::{FontDef, Glyph};
use crate::render::text::font as built_in;
use crate::sheets::FrameGeometry;
use crate::{Frame, Sheets, TextureId};

/// What layout needs of a font. Lengths are in texels.
#[derive(Debug)]
pub(crate) struct Font {
    /// Equal for fonts that lay every text out alike, so a layout can tell when it is stale.
    pub(super) stamp: u64,
    pub(super) line_height: f32,
    pub(crate) density: f32,
    /// The index of the glyph for a character that has none.
    pub(super) missing: u32,
    /// Those of the sheet's frames, and then those of `borrowed`.
    glyphs: Vec<GlyphMetrics>,
    /// The glyphs that lie on the built-in texture, and so in no sheet.
    borrowed: Vec<Option<FrameGeometry>>,
    /// Indices in `glyphs`. This and `kerning` are sorted.
    by_character: Vec<(char, u32)>,
    kerning: Vec<(char, char, f32)>,
}

/// Places are from the pen, at the top of the line.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct GlyphMetrics {
    pub(super) advance: f32,
    /// Where the frame's pivot goes.
    pub(super) pivot: Vec2,
    /// The corners of the frame's texels, if it has any.
    pub(super) ink: Option<[Vec2; 2]>,
}

impl GlyphMetrics {
    fn new(glyph: &Glyph, frame: &Frame, density: f32) -> Self {
        let scale = density / frame.density;
        let corner = glyph.offset + frame.trim_offset.as_vec2() * scale;
        let ink = [corner, corner + frame.trimmed_size().as_vec2() * scale];
        Self {
            advance: glyph.advance,
            pivot: glyph.offset + frame.pivot * frame.size() * density,
            ink: (!frame.rect.is_empty()).then_some(ink),
        }
    }
}

impl Font {
    /// Checks `def` against the `frames` of its sheet, or says what is wrong with it.
    pub(crate) fn new(def: FontDef, frames: &[Frame]) -> Result<Self, &'static str> {
        let is_finite = |glyph: &Glyph| glyph.offset.is_finite() && glyph.advance.is_finite();
        if def.glyphs.is_empty() {
            Err("it has no glyphs")
        } else if def.glyphs.len() > frames.len() {
            Err("it has more glyphs than the sheet has frames")
        } else if !(def.line_height.is_normal() && def.line_height > 0.0) {
            Err("its line height is not a finite number above 0")
        } else if !def.glyphs.iter().all(is_finite)
            || def.kerning.iter().any(|it| !it.2.is_finite())
        {
            Err("an offset, an advance or a kerning is not finite")
        } else {
            Ok(Self::of_checked(def, frames, [char::REPLACEMENT_CHARACTER]))
        }
    }

    pub(crate) fn built_in() -> &'static Self {
        static FONT: LazyLock<Font> = LazyLock::new(|| {
            let characters = (' '..='~').chain([char::REPLACEMENT_CHARACTER]);
            Font::of_checked(FontDef::new(built_in::ADVANCE.y as f32, []), &[], characters)
        });
        &FONT
    }

    /// The font takes the characters of `borrowed`, which ends with U+FFFD, from the built-in texture.
    fn of_checked(
        def: FontDef,
        frames: &[Frame],
        borrowed: impl IntoIterator<Item = char>,
    ) -> Self {
        let FontDef { line_height, glyphs: own, mut kerning } = def;
        let density = frames.first().map_or(1.0, |frame| frame.density);
        let scale = (line_height / built_in::ADVANCE.y as f32).floor().max(1.0);
        let borrowed = Vec::from_iter(borrowed.into_iter().map(|character| {
            let top = ((line_height - built_in::GLYPH.y as f32 * scale) / 2.0).floor();
            let glyph = Glyph::new(character, built_in::ADVANCE.x as f32 * scale);
            let rect = built_in::glyph(character).unwrap_or_default();
            let frame = Frame::new(TextureId::FONT, rect).with_density(density / scale);
            (glyph.with_offset(Vec2::Y * top), frame)
        }));
        let all = || own.iter().zip(frames).chain(borrowed.iter().map(|(glyph, it)| (glyph, it)));
        let glyphs = Vec::from_iter(all().map(|(glyph, it)| GlyphMetrics::new(glyph, it, density)));

        let mut by_character = Vec::from_iter(all().map(|(glyph, _)| glyph.character).zip(0..));
        // A missing character must show, so a blank stand-in gives way to the borrowed one.
        let is_stand_in = |character| character == char::REPLACEMENT_CHARACTER;
        by_character
            .retain(|&(it, index)| !is_stand_in(it) || glyphs[index as usize].ink.is_some());
        by_character.cold_sort();
        by_character.dedup_by_key(|&mut (character, _)| character);
        let stand_in = by_character.iter().find(|&&(character, _)| is_stand_in(character));
        kerning.cold_sort_by_key(|&(first, second, _)| (first, second));
        kerning.dedup_by_key(|&mut (first, second, _)| (first, second));
        Self {
            stamp: checksum(&(line_height, density, &glyphs, &by_character, &kerning)),
            line_height,
            density,
            missing: stand_in.expect("one is always borrowed").1,
            glyphs,
            borrowed: borrowed.iter().map(|(_, it)| FrameGeometry::new(it, UVec2::MAX)).collect(),
            by_character,
            kerning,
        }
    }

    /// The index of a character's glyph.
    pub(super) fn find(&self, character: char) -> Option<u32> {
        let found = self.by_character.binary_search_by_key(&character, |it| it.0);
        found.ok().map(|index| self.by_character[index].1)
    }

    pub(super) fn metrics(&self, glyph: u32) -> &GlyphMetrics {
        &self.glyphs[glyph as usize]
    }

    pub(super) fn kerning(&self, first: char, second: char) -> f32 {
        let found = self.kerning.binary_search_by_key(&(first, second), |it| (it.0, it.1));
        found.map_or(0.0, |index| self.kerning[index].2)
    }
}

/// A font, with the sheets that hold its pictures.
#[derive(Clone, Copy)]
pub(crate) struct FontView<'a> {
    pub(crate) font: &'a Font,
    pub(crate) sheets: &'a Sheets,
    pub(crate) first_frame: FrameId,
}

impl<'a> FontView<'a> {
    /// `None` while the glyph's texture is too small to hold it.
    #[inline]
    pub(crate) fn geometry(&self, glyph: u32) -> Option<&'a FrameGeometry> {
        let Font { glyphs, borrowed, .. } = self.font;
        match (glyph as usize).checked_sub(glyphs.len() - borrowed.len()) {
            Some(index) => borrowed[index].as_ref(),
            None => self.sheets.geometry(FrameId(self.first_frame.0 + glyph)),
        }
    }
}
