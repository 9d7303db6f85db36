//! Saved games, loaded into the scene of the snapshot tests.

#![no_main]

#[expect(dead_code, reason = "the tests use more of it")]
#[path = "../../crates/tempora/tests/snapshots/scene/mod.rs"]
mod scene;

use std::sync::Arc;

use libfuzzer_sys::fuzz_target;
use scene::{Order, Scene};
use tempora::schedule::Serial;

fuzz_target!(|data: &[u8]| {
    // A false CRC would turn away every mutation before anything is read.
    // So would compression, so the input is a header and its items as they are before that.
    let Some((header, items)) = data.split_first_chunk::<12>() else { return };
    let is_packed = header[8..] != 1_u32.to_le_bytes();
    let body = if is_packed { miniz_oxide::deflate::compress_to_vec(items, 0) } else { items.into() };
    let mut sealed = [header, &body[..]].concat();
    sealed.extend(crc32fast::hash(&sealed).to_le_bytes());

    let mut scene = Scene::empty(Arc::new(Serial), Order::Usual);
    let before = scene.checksum();
    if scene.load(&sealed).is_ok() {
        (0..3).for_each(|_| scene.step());
        scene.draw();
    } else {
        assert_eq!(scene.checksum(), before, "a refused load changed something");
    }
});
