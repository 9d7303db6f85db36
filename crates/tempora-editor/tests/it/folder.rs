//! A folder of art to work in.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tempora::Image;
use tempora::assets::save_png;

pub(crate) const RED: [u8; 4] = [255, 0, 0, 255];
pub(crate) const GREEN: [u8; 4] = [0, 255, 0, 255];
pub(crate) const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A clip of red, green and blue, each for 100 ms.
pub(crate) const BLINK: &str = r#"(
    version: 1,
    sheets: {"strip": (file: "strip.png", grid: (cell: (16, 16)))},
    clips: {"blink": (frames: ["strip#0-2"], fps: 10)},
)"#;

/// A sheet of red, green and blue.
pub(crate) const CELLS: &str =
    r#"(version: 1, sheets: {"strip": (file: "strip.png", grid: (cell: (16, 16)))})"#;

/// A scene with a machine, a timeline that it plays and one that it does not.
pub(crate) const SHOW: &str = r#"(
    version: 1,
    sheets: {"red": "red.png", "green": "green.png", "blue": "blue.png"},
    clips: {"rest": (frames: ["red"]), "run": (frames: ["green"]), "hit": (frames: ["blue"], plays: 1, fps: 1)},
    machines: {"mood": (
        params: {"speed": Number, "strike": Trigger},
        states: {
            "rest": (transitions: [(to: "run", when: ["speed > 1"])]),
            "run": (transitions: [(to: "rest", when: ["bored()"])]),
            "hit": (transitions: [(to: "rest", on_finish: true)]),
        },
        any_state: [(to: "hit", when: ["strike"])],
    )},
    timelines: {
        "slide": (steps: [
            Tween(target: "box", field: "x", to: 300, duration: "2s"),
            Play(at: "1s", target: "box", clip: "run"),
            Tween(target: "hero", field: "alpha", to: 0.5, duration: "2s"),
        ]),
        "hop": (steps: [Tween(field: "y", by: -40, duration: "1s")]),
    },
    entities: [
        (name: "hero", position: (320, 180), scale: 2, animator: (machine: "mood"), components: {"light": (radius: 4)}),
        (name: "hat", parent: "hero", position: (0, -20), sprite: "blue"),
        (name: "box", position: (100, 100), animator: "rest"),
    ],
    play: ["slide"],
)"#;

/// Has `red.png`, `green.png` and `blue.png`, which are 16 pixels square, and `strip.png`, which
/// has those three in a row.
pub(crate) struct Folder {
    root: PathBuf,
    _guard: TempDir,
}

impl Folder {
    pub(crate) fn new() -> Self {
        let guard = TempDir::new().unwrap();
        let folder = Self { root: guard.path().canonicalize().unwrap(), _guard: guard };
        for (name, color) in [("red.png", RED), ("green.png", GREEN), ("blue.png", BLUE)] {
            folder.paint(name, &Image::filled(16, 16, color).unwrap());
        }
        let strip = Image::from_fn(48, 16, |x, _| [RED, GREEN, BLUE][x as usize / 16]);
        folder.paint("strip.png", &strip.unwrap());
        folder
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub(crate) fn paint(&self, name: &str, image: &Image) {
        save_png(image, self.path(name)).unwrap();
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        tempora::assets::internal::save_atomically(&path, text.as_bytes()).unwrap();
        path
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}
