//! The flags, files and JSON keys that came with version 0.2. Do not edit.

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;
use tempora::assets::save_png;
use tempora::{Image, Simd};

const SCENE: &str = r##"(
    version: 1,
    view: (size: (16, 8), duration: "200ms"),
    sheets: {"art": (file: "strip.png", grid: (cell: (4, 4)))},
    clips: {"blink": (frames: ["art#0-1"], fps: 10)},
    entities: [(position: (8, 4), animator: "blink")],
)"##;
const ATLAS: &str = r#"{
    "frames": {"a": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}},
    "meta": {"image": "page.png"}
}"#;
const FONT: &str = r#"info face="Letters" size=4 unicode=1
common lineHeight=5 base=4 scaleW=8 scaleH=4 pages=1
page id=0 file="strip.png"
char id=65 x=0 y=0 width=4 height=4 xoffset=0 yoffset=1 xadvance=5 page=0
kerning first=65 second=65 amount=-1
"#;

/// A folder with a scene, an atlas, a font and their images, on a machine with no display.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        let color = |x: u32, _: u32| if x < 4 { [255, 0, 0, 255] } else { [0, 255, 0, 255] };
        let strip = Image::from_fn(8, 4, color).unwrap();
        for name in ["strip.png", "page.png"] {
            save_png(&strip, desk.0.path().join(name)).unwrap();
        }
        for (name, text) in [("scene.ron", SCENE), ("atlas.json", ATLAS), ("letters.fnt", FONT)] {
            desk.write(name, text);
        }
        desk
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Its standard output and its standard error.
    #[track_caller]
    fn exits_with(&self, code: i32, arguments: &str) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tempora"));
        command.current_dir(&self.0).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        let Output { status, stdout, stderr } =
            command.args(arguments.split(' ')).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "{arguments}: {stderr}");
        (stdout, stderr)
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.exits_with(0, arguments).0).unwrap()
    }
}

#[track_caller]
fn assert_has_keys(object: &Value, keys: &str) {
    keys.split(' ').for_each(|key| assert!(object.get(key).is_some(), "no {key} in {object}"));
}

#[track_caller]
fn assert_needs_force(command: &str, force: &str) {
    let desk = Desk::new();
    let page = desk.read("page.png");
    desk.exits_with(1, &format!("{command} --out page.png"));
    assert_eq!(desk.read("page.png"), page);
    desk.exits_with(0, &format!("{command} --out page.png {force}"));
    assert_ne!(desk.read("page.png"), page);
}

#[test]
fn render_replaces_a_page_only_by_force_and_never_what_it_reads() {
    assert_needs_force("render scene.ron", "--force");
    assert_needs_force("render scene.ron", "-f");
    Desk::new().exits_with(1, "render scene.ron --out strip.png --force");
}

#[test]
fn play_replaces_a_page_only_by_force() {
    assert_needs_force("play scene.ron --cpu --frames 1 --size 16", "--force");
    assert_needs_force("play scene.ron --cpu --frames 1 --size 16", "-f");
}

#[test]
fn swarm_replaces_a_page_only_by_force() {
    assert_needs_force("swarm --entities 1 --frames 1 --cpu", "--force");
    assert_needs_force("swarm --entities 1 --frames 1 --cpu", "-f");
}

#[test]
fn check_reports_every_fault_and_warns_of_slips() {
    let desk = Desk::new();
    desk.write(
        "bad.ron",
        "(version: 1, entities: [\n(positon: (0, 0)),\n(animator: \"wlak\"),\n])",
    );
    let (_, complaints) = desk.exits_with(1, "check bad.ron");
    for expected in ["error: bad.ron:2:", "error: bad.ron:3:"] {
        assert!(complaints.contains(expected), "{complaints}");
    }

    desk.write(
        "slip.ron",
        "(version: 1, entities: [\n(sprite: (text: \"a\", pivot: (16, 32))),\n])",
    );
    let (_, complaints) = desk.exits_with(0, "check slip.ron");
    assert!(complaints.contains("warning: slip.ron:2:"), "{complaints}");
    desk.exits_with(1, "check --strict slip.ron");
}

#[test]
fn an_animated_image_is_one_clip() {
    let desk = Desk::new();
    for name in ["film.gif", "film.apng"] {
        desk.exits_with(0, &format!("render scene.ron --fps 10 --out {name}"));
        let sheet = desk.json(&format!("inspect --json {name}"));
        assert_eq!(sheet["format"], "animation");
        assert_eq!(sheet["clips"][0]["name"], "film");
        assert_eq!(sheet["clips"][0]["frames"], json!([0, 1]));
    }
}

#[test]
fn a_font_is_inspected_and_checked_but_not_converted() {
    let desk = Desk::new();
    let sheet = desk.json("inspect --json letters.fnt");
    assert_eq!(sheet["format"], "bmfont");
    let font = &sheet["font"];
    assert_eq!(font["line_height"].as_f64(), Some(5.0));
    assert_eq!(font["kerning"], json!([["A", "A", -1.0]]));
    assert_has_keys(&font["glyphs"][0], "character offset advance");
    assert_eq!(font["glyphs"][0]["character"], "A");

    desk.exits_with(0, "check --strict letters.fnt");
    desk.exits_with(1, "convert letters.fnt");
}

#[test]
fn bench() {
    let desk = Desk::new();
    let quick = "bench --entities 50 --threads 1 --milliseconds 0 --json";
    let simd = Simd::detect().name();
    let runs = desk.json(&format!("{quick} --workload springs,horde --simd {simd}"));
    assert_eq!(runs[0]["simd"], simd);
    assert!(runs[0]["mixed_ns"].is_number(), "{runs}");
    assert_has_keys(&runs[1], "parts draw_calls adapter");
    assert_has_keys(&runs[1]["parts"][0], "name ns");
    desk.exits_with(2, "bench --simd none-such");

    let (help, _) = desk.exits_with(0, "bench --help");
    for workload in ["numbers", "horde-styled", "gpu"] {
        assert!(help.contains(workload), "{workload}");
    }
}
