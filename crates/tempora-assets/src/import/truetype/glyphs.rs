//! Chooses a font's glyphs, and makes a sheet of them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use glam::Vec2;
use read_fonts::model::Font;
use read_fonts::types::GlyphId;
use tempora_sprite::{Filter, FontDef, Glyph, PixelRect};
use unicode_normalization::UnicodeNormalization;

use super::{kerning, outline};
use crate::error::{LoadError, Result, malformed, quoted};
use crate::import::builder::SheetBuilder;
use crate::sheet::Packer;
use crate::{FontOptions, ImportedFrame, Place};

const USUAL_CHARACTERS: [RangeInclusive<char>; 12] = [
    ' '..='~',
    '\u{a0}'..='ſ',
    'Ș'..='ț',
    '\u{300}'..='\u{328}',
    'Ά'..='ώ',
    'Ѐ'..='џ',
    'Ґ'..='ґ',
    '‐'..='…',
    '‹'..='›',
    '€'..='€',
    '™'..='™',
    '−'..='−',
];

pub(super) fn draw(
    builder: &mut SheetBuilder<'_>,
    bytes: &[u8],
    options: &FontOptions,
) -> Result<()> {
    let damaged = || malformed!("the font is damaged or cut short");
    let font = Font::new(bytes.to_vec(), 0).ok_or_else(damaged)?;
    let texels_per_em = options.size * options.density;
    let line = font.metrics().scaled_f32(texels_per_em).h_line().ok_or_else(damaged)?;
    let outlines = font.outline_glyphs();
    if outlines.is_empty() {
        return Err(LoadError::unsupported("the font has no outlines, or is cut short"));
    }
    let ids = choose(builder, &font, options)?;
    let baseline = (line.ascender + line.line_gap / 2.0).round();
    let line_height = (line.ascender - line.descender + line.line_gap).round().max(1.0);
    let advances = font.glyph_metrics().scaled_f32(texels_per_em);

    let (mut def, mut packer, mut kept) =
        (FontDef::new(line_height, []), Packer::default(), vec![]);
    for (&character, &id) in &ids {
        let here = |error: LoadError| error.at(Place::Entry(format!("the glyph of {character:?}")));
        let picture = outlines.get(id).ok_or_else(damaged).and_then(|glyph| {
            outline::draw(&glyph, texels_per_em, |bytes| builder.images.count_bytes(bytes))
        });
        let (corner, picture) = picture.map_err(here)?.unzip();
        let rect =
            picture.as_ref().map_or_else(PixelRect::default, |it| PixelRect::of_size(it.size()));
        builder
            .sheet
            .frames
            .push(ImportedFrame { density: options.density, ..ImportedFrame::new("", 0, rect) });
        kept.push(picture.map(|picture| packer.add_part(&picture, rect)));
        let offset = corner.map_or(Vec2::ZERO, |corner| corner + Vec2::Y * baseline);
        def.glyphs.push(Glyph::new(character, advances.h_advance(id)).with_offset(offset));
    }
    builder.sheet.pages = packer.finish(&mut builder.sheet.frames, &kept, Filter::Linear)?;
    let scale = texels_per_em / f32::from(font.units_per_em());
    let pairs = kerning::pairs(font.tables(), &Vec::from_iter(ids))?.into_iter();
    def.kerning.extend(pairs.map(|((first, second), units)| (first, second, units as f32 * scale)));
    builder.sheet.font = Some(def);
    Ok(())
}

/// The glyph of each wanted character that the font has, with a space and a stand-in for the rest.
fn choose(
    builder: &mut SheetBuilder<'_>,
    font: &Font,
    options: &FontOptions,
) -> Result<BTreeMap<char, GlyphId>> {
    let charmap = font.charmap();
    let find = |it: char| Some((it, charmap.map_unicode(it).filter(|&id| id != GlyphId::NOTDEF)?));
    let wanted: BTreeSet<_> = match &options.characters {
        Some(characters) => characters.nfc().filter(|it| !it.is_control()).collect(),
        None => USUAL_CHARACTERS.into_iter().flatten().collect(),
    };
    let (mut ids, mut lacking) = (BTreeMap::new(), String::new());
    for character in wanted {
        // A label puts an accent on a letter itself, if the font has only the two apart.
        let whole = find(character).map(|glyph| vec![glyph]);
        match whole.or_else(|| character.nfd().map(find).collect()) {
            Some(glyphs) => ids.extend(glyphs),
            None => lacking.push(character),
        }
    }
    if ids.is_empty() {
        return Err(malformed!(
            "the font has none of the wanted characters: name them in `characters`"
        ));
    }
    if options.characters.is_some() && !lacking.is_empty() {
        builder.warn(format_args!("the font lacks {}", quoted(&lacking)));
    }
    ids.extend(find(' '));
    ids.insert(char::REPLACEMENT_CHARACTER, GlyphId::NOTDEF);
    builder.expect_frames(ids.len()).map(|()| ids)
}
