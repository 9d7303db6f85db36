//! The binary form: blocks of little-endian fields, each after its kind and its length.

use glam::{uvec2, vec2};
use tempora_sprite::{Filter, PixelRect};

use super::{CHARSETS, Channels, Character, Description};
use crate::error::{LoadError, Result};
use crate::import::builder::SheetBuilder;
use crate::import::bytes::Bytes;
use crate::{Format, text};

const SIGNATURE: &[u8] = b"BMF";
const VERSION: u8 = 3;

const INFO: u8 = 1;
const COMMON: u8 = 2;
const PAGES: u8 = 3;
const CHARACTERS: u8 = 4;
const KERNING: u8 = 5;

/// BMFont numbers the bits of its flags from the top, and other tools from the bottom.
const SMOOTH: u8 = 0b1000_0001;
const PACKED: u8 = 0b1000_0001;

pub(in crate::import) fn is_binary(bytes: &[u8]) -> bool {
    // A text can begin with these letters too, but no version is a printable character.
    bytes.strip_prefix(SIGNATURE).and_then(<[u8]>::first).is_some_and(|&version| version < b'\t')
}

pub(in crate::import) fn read_binary(
    builder: &mut SheetBuilder<'_>,
    file: &[u8],
) -> Result<Format> {
    let (mut bytes, mut font) = (Bytes::new(file), Description::default());
    bytes.skip(SIGNATURE.len())?;
    let version = bytes.u8()?;
    if version != VERSION {
        return Err(LoadError::unsupported(format_args!(
            "this is version {version} of BMFont's binary form; export it as text, or as version 3"
        )));
    }
    while !bytes.rest().is_empty() {
        let (place, kind, length) = (bytes.place(), bytes.u8()?, bytes.u32()?);
        font.add_block(kind, bytes.take(length as usize)?).map_err(|error| error.at(place))?;
    }
    font.build(builder)
}

impl Description {
    fn add_block(&mut self, kind: u8, mut block: Bytes<'_>) -> Result<()> {
        match kind {
            INFO => {
                let [_size, _, flags, charset, _stretch, _, samples] = block.array()?;
                // A Unicode font has the number of ANSI, which differs from it only among controls.
                self.code_page = CHARSETS.iter().find(|it| it.0 == charset).map(|it| it.2);
                let is_smooth = flags & SMOOTH != 0 || samples > 1;
                self.filter = if is_smooth { Filter::Linear } else { Filter::Nearest };
            }
            COMMON => {
                self.line_height = Some(block.u16()?.into());
                let _base = block.u16()?;
                self.page_size = Some(uvec2(block.u16()?.into(), block.u16()?.into()));
                let [_pages, _, flags, alpha] = block.array()?;
                self.channels = Channels { is_packed: flags & PACKED != 0, alpha };
            }
            PAGES => {
                // A character has one byte for its page. Some tools pad the names to one length.
                let names = block.rest().split(|&byte| byte == 0).filter(|name| !name.is_empty());
                for (id, name) in (0..=u8::MAX).zip(names) {
                    self.pages.insert(id.into(), text::decode(name)?.content.into_owned());
                }
            }
            CHARACTERS => {
                while !block.rest().is_empty() {
                    let id = block.i32()?.into();
                    let [x, y, width, height] =
                        [block.u16()?, block.u16()?, block.u16()?, block.u16()?].map(u32::from);
                    self.add_character(Character {
                        id,
                        rect: PixelRect::new(x, y, width, height),
                        offset: vec2(block.i16()?.into(), block.i16()?.into()),
                        advance: block.i16()?.into(),
                        page: block.u8()?.into(),
                        channel: block.u8()?,
                    })?;
                }
            }
            KERNING => {
                while !block.rest().is_empty() {
                    self.add_kerning(
                        block.i32()?.into(),
                        block.i32()?.into(),
                        block.i16()?.into(),
                    )?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
