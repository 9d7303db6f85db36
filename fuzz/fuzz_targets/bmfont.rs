//! BMFont files, in all three forms.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use tempora_assets::Format;

const FORMATS: &[Format] = &[Format::BmFont];

fuzz_target!(|data: &[u8]| -> Corpus { tempora_fuzz::exercise(data, FORMATS) });
