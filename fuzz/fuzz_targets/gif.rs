//! GIF images.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|data: &[u8]| -> Corpus { tempora_fuzz::exercise_image(data, b"GIF8") });
