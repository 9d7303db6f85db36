//! The commands, flags, exit codes and JSON keys, frozen at version 0.1. Do not edit.

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;
use tempora::Image;
use tempora::assets::{load_image, save_png};

const SCENE: &str = r##"(
    version: 1,
    view: (size: (16, 8), duration: "200ms"),
    sheets: {"art": (file: "strip.png", grid: (cell: (4, 4)))},
    clips: {"blink": (frames: ["art#0-1"], fps: 10)},
    entities: [(name: "lamp", position: (8, 4), animator: "blink")],
)"##;
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

/// A folder with `scene.ron` and `strip.png`, on a machine with no display.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let strip = Image::from_fn(8, 4, |x, _| if x < 4 { RED } else { GREEN }).unwrap();
        save_png(&strip, folder.path().join("strip.png")).unwrap();
        fs::write(folder.path().join("scene.ron"), SCENE).unwrap();
        Self(folder)
    }

    fn output(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tempora"));
        command.current_dir(&self.0).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.args(arguments.split(' ')).output().unwrap()
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> Vec<u8> {
        let Output { status, stdout, stderr } = self.output(arguments);
        assert!(status.success(), "{arguments}: {}", String::from_utf8_lossy(&stderr));
        stdout
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_slice(&self.run(arguments)).unwrap()
    }

    /// The width, the height and the middle pixel.
    #[track_caller]
    fn picture(&self, name: &str) -> (u32, u32, [u8; 4]) {
        let image = load_image(self.0.path().join(name)).unwrap();
        (image.width(), image.height(), image.pixel(image.width() / 2, image.height() / 2).unwrap())
    }

    #[track_caller]
    fn holds(&self, name: &str, part: &[u8]) -> bool {
        fs::read(self.0.path().join(name)).unwrap().windows(part.len()).any(|bytes| bytes == part)
    }
}

#[track_caller]
fn assert_has_keys(object: &Value, keys: &str) {
    keys.split(' ').for_each(|key| assert!(object.get(key).is_some(), "no {key} in {object}"));
}

#[test]
fn check_and_the_exit_codes() {
    let desk = Desk::new();
    desk.run("--version");
    desk.run("check --strict scene.ron strip.png");
    desk.run("check strip.png --grid 3x3 --margin 1 --spacing 1x0");
    assert_eq!(desk.output("check missing.ron").status.code(), Some(1));
    assert_eq!(desk.output("check").status.code(), Some(2));
}

#[test]
fn play() {
    let desk = Desk::new();
    desk.run("play scene.ron --at 100ms --paused --size 640x320 --frames 2 --cpu --out a.png");
    assert_eq!(desk.picture("a.png"), (640, 320, GREEN));
    desk.run("play scene.ron --speed 4 --size 640x320 --frames 2 --cpu -o b.png");
    assert_eq!(desk.picture("b.png"), (640, 320, GREEN));
    desk.run("play strip.png --grid 4 --margin 0 --spacing 0 --size 64 --frames 1 --cpu -o c.png");
    assert_eq!(desk.picture("c.png").0, 64);
}

#[test]
fn render() {
    let desk = Desk::new();
    desk.run("render scene.ron --out a.png --at 1f@10 --scale 2");
    assert_eq!(desk.picture("a.png"), (32, 16, GREEN));
    desk.run("render scene.ron -o frames/##.png --from 0.1 --to 0.3s --fps 10 --size 64x32 --background 0000ff");
    assert_eq!(
        [desk.picture("frames/00.png"), desk.picture("frames/01.png")],
        [(64, 32, GREEN), (64, 32, RED)]
    );
    desk.run("render strip.png --grid 4x4 --margin 0 --spacing 0 --clip default --background transparent --out b.png");
    assert_eq!(desk.picture("b.png"), (4, 4, RED));

    desk.run("render scene.ron --out a.gif --plays 2");
    desk.run("render scene.ron --out a.apng");
    desk.run("render scene.ron --out c.png --format apng");
    assert!(
        desk.holds("a.gif", b"GIF89a")
            && desk.holds("a.apng", b"acTL")
            && desk.holds("c.png", b"acTL")
    );
}

#[test]
fn inspect() {
    let desk = Desk::new();
    assert!(!desk.run("inspect scene.ron").is_empty());
    let sheet = desk.json("inspect strip.png --json --grid 3 --margin 1 --spacing 1x0");
    assert_has_keys(&sheet, "format pages frames clips slices warnings");
    assert_has_keys(
        &sheet["frames"][0],
        "name page rect rotation flip trim_offset source_size pivot density duration_ms markers crc32",
    );
    assert_has_keys(&sheet["clips"][0], "name frames durations_ms direction repeat data");
    assert_eq!(
        (&sheet["format"], &sheet["frames"][1]["rect"]),
        (&json!("grid"), &json!([5, 1, 3, 3]))
    );

    let scene = desk.json("inspect --json scene.ron");
    assert_has_keys(
        &scene,
        "format files size duration_ms totals sheets clips machines emitters timelines groups entities warnings",
    );
    assert_has_keys(&scene["totals"], "frames clips machines timelines entities particles");
    assert_has_keys(&scene["entities"][0], "name parent copies");
    assert_eq!((&scene["format"], &scene["clips"]), (&json!("scene"), &json!(["blink"])));
}

#[test]
fn convert() {
    let desk = Desk::new();
    desk.run("convert strip.png --grid 4");
    assert_eq!(desk.output("convert strip.png --grid 4").status.code(), Some(1));
    desk.run("convert strip.png --grid 4 --force --out strip.ron");
    desk.run("convert strip.png --grid 2 --margin 0 --spacing 0 -f -o strip.ron");
    assert_eq!(desk.json("inspect --json strip.ron")["frames"].as_array().map(Vec::len), Some(8));
}

#[test]
fn swarm() {
    let desk = Desk::new();
    desk.run("convert strip.png --grid 4");
    desk.run("swarm --sheet strip.ron --entities 20 --frames 2 --cpu --out a.png");
    assert!(desk.picture("a.png").0 > 0);
}

#[test]
fn bench() {
    let desk = Desk::new();
    let runs = desk.json("bench --workload uniform,clips --workload mixed --entities 10 --entities 20 --threads 1,2 --milliseconds 1 --json --plot a.svg");
    assert_eq!(runs.as_array().map(Vec::len), Some(12));
    assert_has_keys(
        &runs[0],
        "workload entities threads simd ns p99_ns floor_ns plain_ns bytes allocations checksum",
    );
    assert!(desk.holds("a.svg", b"<svg"));

    let help = String::from_utf8(desk.run("bench --help")).unwrap();
    for workload in
        "shuffled churn start idle sparse timelines machines particles frame snapshot schedule"
            .split(' ')
    {
        assert!(help.contains(workload), "{workload}");
    }
}
