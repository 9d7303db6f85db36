//! Prints the hash of the test scene, played straight and then through rollbacks and loads.
//!
//! `scripts/cross-check` runs this on other platforms.

#[expect(dead_code, reason = "the tests use more of it")]
#[path = "../tests/snapshots/scene/mod.rs"]
mod scene;

use scene::Scene;

/// Bare WebAssembly cannot print, so its host calls this instead of `main`.
#[cfg_attr(target_family = "wasm", expect(unsafe_code), unsafe(no_mangle))]
extern "C" fn scene_hash(is_interrupted: bool) -> u64 {
    if !is_interrupted {
        return Scene::new(0).hash(|_, _| ());
    }
    let elsewhere = include_bytes!("../tests/snapshots/frozen-1.save");
    Scene::new(0).load(elsewhere).expect("a game saved on x86-64 opens anywhere");
    Scene::new(0).hash(scene::interrupt)
}

fn main() {
    println!("{:016x} {:016x}", scene_hash(false), scene_hash(true));
}
