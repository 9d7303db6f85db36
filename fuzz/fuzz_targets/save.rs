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
    let Some((body, _)) = data.split_last_chunk::<4>() else { return };
    let sealed = [body, &crc32fast::hash(body).to_le_bytes()].concat();

    let mut scene = Scene::empty(Arc::new(Serial), Order::Usual);
    let before = scene.checksum();
    if scene.load(&sealed).is_ok() {
        (0..3).for_each(|_| scene.step());
        scene.draw();
    } else {
        assert_eq!(scene.checksum(), before, "a refused load changed something");
    }
});
