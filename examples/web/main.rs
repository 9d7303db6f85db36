//! The programs of the page in `site/`. They are one file, so that the browser fetches wgpu once.
//!
//! A single game needs none of this: its own `main`, built for WebAssembly, runs as the page loads.

#[path = "../horde/main.rs"]
mod horde;
#[path = "../platformer/main.rs"]
mod platformer;
mod player;
#[path = "../swarm.rs"]
mod swarm;

use tempora::window::show_errors;
use wasm_bindgen::prelude::wasm_bindgen;

/// Runs one program. `files` are the paths that the player is to choose from.
#[wasm_bindgen]
pub fn start(program: &str, files: Vec<String>) {
    show_errors(|| match program {
        "horde" => horde::main(),
        "platformer" => platformer::main(),
        "player" => player::play(&files),
        "swarm" => swarm::main(),
        _ => Err(format!("there is no program called `{program}`").into()),
    });
}

fn main() {}
