use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::art::*;
use crate::{failure, run, stdout};

pub(crate) fn report(folder: &TempDir, arguments: &str) -> Value {
    serde_json::from_str(&stdout(&mut run(folder, &format!("inspect --json {arguments}")))).unwrap()
}

/// One field of each entry of a list.
pub(crate) fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
}

#[test]
fn a_sheet_is_listed_as_tables() {
    let expected = "\
lamp.json: aseprite-json, 3 frames on 1 page, 2 clips

page  image     size
0     lamp.png  12x4

clip   frames     length  direction  plays
blink  0 2 1-2 1  1.1 s   forward    forever
cool   1-2        0.5 s   reverse    2

frame  name   size  page  at   duration
0      red    4x4   0     0,0  100 ms
1      green  4x4   0     4,0  200 ms
2      blue   4x4   0     8,0  300 ms
";
    assert_eq!(stdout(&mut run(workshop().path(), "inspect lamp.json")), expected);
}

#[test]
fn equal_frames_have_equal_checksums_in_an_atlas_a_grid_and_a_folder() {
    let folder = workshop();
    let lamp = report(&folder, "lamp.json");
    assert_eq!(lamp["frames"][1]["rect"], json!([4, 0, 4, 4]));
    assert_eq!(lamp["clips"][1]["durations_ms"], json!([200.0, 300.0]));
    assert_eq!(lamp["frames"][0]["crc32"].as_str().map(str::len), Some(8));
    for source in ["lamp.png --grid 4", "fly"] {
        let other = report(&folder, source);
        assert_eq!(column(&other["frames"], "crc32"), column(&lamp["frames"], "crc32"), "{source}");
    }
}

#[test]
fn a_sheet_without_its_image_is_listed_with_a_warning() {
    let folder = workshop();
    fs::remove_file(folder.path().join("lamp.png")).unwrap();
    assert_eq!(column(&report(&folder, "lamp.json")["frames"], "crc32"), json!([null, null, null]));
    let output = run(&folder, "inspect lamp.json").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("lamp.png  not found"));
    assert!(output.stderr.starts_with(b"warning: lamp.json: "));
}

#[test]
fn a_scene_is_listed_with_what_it_includes() {
    let folder = workshop();
    let crowd = r#"(version: 1, include: ["slide.ron"], sheets: {"lamp": "lamp.json"},
        entities: [(name: "lamps", parent: "square", copies: 5, animator: "blink")])"#;
    write(&folder, "crowd.ron", crowd);
    let scene = report(&folder, "crowd.ron");
    assert_eq!((&scene["format"], &scene["totals"]["entities"]), (&json!("scene"), &json!(6)));
    assert_eq!(scene["files"], json!(["slide.ron", "crowd.ron"]));
    assert_eq!(column(&scene["sheets"], "name"), json!(["dot", "lamp"]));
    assert_eq!(scene["sheets"][1]["clips"], report(&folder, "lamp.json")["clips"]);
    assert_eq!(scene["entities"][1], json!({"name": "lamps", "parent": "square", "copies": 5}));

    let text = stdout(&mut run(&folder, "inspect crowd.ron"));
    assert!(
        text.starts_with("crowd.ron: scene, 640x360: 4 frames, 2 clips, 6 entities\n"),
        "{text}"
    );
    assert!(text.contains("blink, cool") && text.contains("lamps   square  5"), "{text}");
}

#[test]
fn names_cannot_send_escape_sequences_to_the_terminal() {
    let folder = workshop();
    write(&folder, "lamp.json", &LAMP.replace("green", r"gr\u001b[2J\neen"));
    assert!(stdout(&mut run(&folder, "inspect lamp.json")).contains(r"gr\u{1b}[2J\neen"));
}

#[test]
fn a_broken_file_is_an_error_with_its_place() {
    let folder = workshop();
    write(&folder, "lamp.json", &LAMP[..150]);
    assert!(failure(&mut run(&folder, "inspect lamp.json"), 1).starts_with("error: lamp.json:4:"));
}
