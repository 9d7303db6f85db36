//! BMFont files, as BMFont, Hiero, Glyph Designer and their like write them.
//!
//! The text and XML forms have the same [`tags`], and the [`binary`] form has the same fields. Each
//! fills a [`Description`], whose [`channels`] say where in a page's pixels the glyphs are.

mod binary;
mod channels;
mod tags;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use encoding_rs::Encoding;
use glam::{UVec2, Vec2};
use tempora_sprite::{Filter, FontDef, Glyph, PixelRect};

pub(super) use self::binary::{is_binary, read_binary};
use self::channels::Channels;
pub(super) use self::tags::{is_text, read_text, read_xml};
use super::builder::SheetBuilder;
use super::pages::AtlasPage;
use crate::error::{LoadError, Result, malformed};
use crate::text::decode_strictly;
use crate::{Format, ImportedFrame, Place, limits};

/// The id of the glyph that stands for every missing character.
const STAND_IN: i64 = -1;

/// Windows's character sets of one byte: the number and the name of each, and its code page.
const CHARSETS: [(u8, &str, &Encoding); 10] = [
    (0, "ANSI", &encoding_rs::WINDOWS_1252_INIT),
    (161, "GREEK", &encoding_rs::WINDOWS_1253_INIT),
    (162, "TURKISH", &encoding_rs::WINDOWS_1254_INIT),
    (163, "VIETNAMESE", &encoding_rs::WINDOWS_1258_INIT),
    (177, "HEBREW", &encoding_rs::WINDOWS_1255_INIT),
    (178, "ARABIC", &encoding_rs::WINDOWS_1256_INIT),
    (186, "BALTIC", &encoding_rs::WINDOWS_1257_INIT),
    (204, "RUSSIAN", &encoding_rs::WINDOWS_1251_INIT),
    (222, "THAI", &encoding_rs::WINDOWS_874_INIT),
    (238, "EASTEUROPE", &encoding_rs::WINDOWS_1250_INIT),
];

/// What a file says, in any of its forms.
#[derive(Default)]
struct Description {
    /// What the ids up to 255 are in, unless that is Unicode.
    code_page: Option<&'static Encoding>,
    filter: Filter,
    line_height: Option<f32>,
    page_size: Option<UVec2>,
    channels: Channels,
    /// The name of each page's image, by id.
    pages: BTreeMap<i64, String>,
    /// How many characters the file says that it has.
    count: usize,
    characters: Vec<Character>,
    kerning: Vec<(i64, i64, f32)>,
}

struct Character {
    id: i64,
    rect: PixelRect,
    offset: Vec2,
    advance: f32,
    page: i64,
    /// A bit for each channel that has it: blue, green, red and alpha, from the lowest up.
    channel: u8,
}

impl Character {
    fn blame(&self, error: LoadError) -> LoadError {
        error.at(Place::Entry(format!("char id={}", self.id)))
    }
}

impl Description {
    fn add_character(&mut self, character: Character) -> Result<()> {
        if self.characters.len() == limits::FRAMES {
            return Err(LoadError::over_limit("the number of characters", limits::FRAMES));
        }
        self.characters.push(character);
        Ok(())
    }

    fn add_kerning(&mut self, first: i64, second: i64, amount: f32) -> Result<()> {
        if self.kerning.len() == limits::KERNING_PAIRS {
            return Err(LoadError::over_limit("the number of kerned pairs", limits::KERNING_PAIRS));
        }
        self.kerning.push((first, second, amount));
        Ok(())
    }

    fn build(self, builder: &mut SheetBuilder<'_>) -> Result<Format> {
        let line_height = self.line_height.ok_or_else(|| malformed!("`common` is missing"))?;
        if line_height <= 0.0 {
            return Err(malformed!("`lineHeight` must be above 0, not {line_height}"));
        }
        let first_drawn = self.characters.iter().find(|it| !it.rect.is_empty());
        let first_drawn =
            first_drawn.ok_or_else(|| malformed!("no character in it has any pixels"))?;
        let (stated, found) = (self.count, self.characters.len());
        // Hiero's count can be one too high.
        if stated > found + 1 {
            builder
                .warn(format_args!("it has {found} of its {stated} characters; is it cut short?"));
        }

        let (mut font, mut pages) = (FontDef::new(line_height, []), BTreeMap::new());
        let mut seen = HashSet::new();
        for entry in &self.characters {
            let here = |error| entry.blame(error);
            let character = self.character(entry.id);
            let character = character.ok_or_else(|| here(malformed!("this is no character")))?;
            if !seen.insert(character) {
                builder.warn(format_args!("{character:?} is listed again, and the first counts"));
                continue;
            }
            // A space may name any page, but its frame needs one that the sheet has.
            let drawn = if entry.rect.is_empty() { first_drawn } else { entry };
            let page = self.page_of(drawn, &mut pages, builder).map_err(|it| drawn.blame(it))?;
            builder.add_frame(ImportedFrame::new("", page, entry.rect)).map_err(here)?;
            font.glyphs.push(Glyph::new(character, entry.advance).with_offset(entry.offset));
        }
        font.kerning.extend(self.kerning.iter().filter_map(|&(first, second, amount)| {
            Some((self.character(first)?, self.character(second)?, amount))
        }));
        builder.sheet.font = Some(font);
        Ok(Format::BmFont)
    }

    fn character(&self, id: i64) -> Option<char> {
        match (id, self.code_page.zip(u8::try_from(id).ok())) {
            // Some tools write the stand-in's id without its sign.
            (STAND_IN | 0xFFFF_FFFF, _) => Some(char::REPLACEMENT_CHARACTER),
            (_, Some((page, byte))) => {
                let character = decode_strictly(page, &[byte]).and_then(|it| it.chars().next());
                character.or(Some(char::REPLACEMENT_CHARACTER))
            }
            _ => char::from_u32(id.try_into().ok()?),
        }
    }

    /// The sheet's page for a character, which is added if it is not among those `added` so far.
    fn page_of(
        &self,
        character: &Character,
        added: &mut BTreeMap<(i64, Option<usize>), usize>,
        builder: &mut SheetBuilder<'_>,
    ) -> Result<usize> {
        let key @ (id, channel) = (character.page, self.channels.packed_in(character.channel));
        if let Some(&page) = added.get(&key) {
            return Ok(page);
        }
        let page = builder.add_atlas_page(&AtlasPage {
            name: self.pages.get(&id).ok_or_else(|| malformed!("there is no page {id}"))?,
            size: self.page_size,
            filter: self.filter,
            premultiplied: false,
            is_only_page: self.pages.len() == 1,
        })?;
        if let Some(image) = &mut builder.sheet.pages[page].image
            && let Some(channel) = channel.or_else(|| self.channels.of_opaque(image))
        {
            builder.images.count_bytes(image.as_bytes().len())?;
            self.channels.extract(Arc::make_mut(image), channel);
        }
        added.insert(key, page);
        Ok(page)
    }
}
