//! TrueType and OpenType fonts.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tempora_assets::{FontOptions, ImportedSheet};
use tempora_sprite::Sheets;

fuzz_target!(|data: &[u8]| {
    let options = FontOptions::new(12.0).with_characters("AVé8 ");
    let font = ImportedSheet::from_truetype("a.ttf", data, &options);
    if let Err(error) = font.and_then(|font| font.install_font(&mut Sheets::new())) {
        assert!(error.file().is_some(), "no file is named in: {error}");
    }
});
