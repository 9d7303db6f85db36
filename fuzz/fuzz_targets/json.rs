//! TexturePacker's JSON, and the formats that extend it.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use tempora_assets::Format;

const FORMATS: &[Format] =
    &[Format::AsepriteJson, Format::TexturePacker, Format::Pixi, Format::Phaser];

fuzz_target!(|data: &[u8]| -> Corpus { tempora_fuzz::exercise(data, FORMATS) });
