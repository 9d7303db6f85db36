//! TrueType and OpenType fonts, whose glyphs are drawn and packed as they load.

#[cfg(feature = "truetype")]
mod glyphs;
#[cfg(feature = "truetype")]
mod kerning;
#[cfg(feature = "truetype")]
mod outline;

use super::builder::SheetBuilder;
use crate::error::{LoadError, Result};
use crate::{FontOptions, Format};

pub(super) fn is_font(bytes: &[u8]) -> bool {
    match bytes.split_first_chunk() {
        Some((b"wOFF" | b"wOF2", _)) => true,
        // The number of tables or a version comes next, which tells a font from a text.
        Some((b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf", [0, ..])) => true,
        _ => false,
    }
}

pub(super) fn read(
    builder: &mut SheetBuilder<'_>,
    bytes: &[u8],
    options: &FontOptions,
) -> Result<Format> {
    if !is_font(bytes) {
        return Err(LoadError::unsupported("this is not a TrueType or OpenType font"));
    }
    if bytes.starts_with(b"wOF") {
        return Err(LoadError::unsupported("this is a web font; use its .ttf or .otf file"));
    }
    #[cfg(feature = "truetype")]
    return glyphs::draw(builder, bytes, options).map(|()| Format::TrueType);
    #[cfg(not(feature = "truetype"))]
    {
        _ = (builder, options);
        Err(LoadError::unsupported("TrueType and OpenType fonts need the feature `truetype`"))
    }
}

#[cfg(feature = "truetype")]
impl crate::ImportedSheet {
    /// Draws a TrueType or OpenType font that is in memory. `file` is what errors name, and the sheet
    /// is named after it. Of a collection or a variable font, this takes the first or the default.
    ///
    /// # Errors
    ///
    /// If the bytes are no such font or are damaged, if it has none of the characters, or if the
    /// options are not above 0 or are over the [`limits`](crate::limits).
    pub fn from_truetype(
        file: impl AsRef<std::path::Path>,
        bytes: &[u8],
        options: &FontOptions,
    ) -> Result<Self, LoadError> {
        let mut no_files = crate::Loader::new(crate::MemoryFiles::new());
        SheetBuilder::build(no_files.files(), file.as_ref(), |builder| {
            read(builder, bytes, &options.clone().checked()?)
        })
    }
}
