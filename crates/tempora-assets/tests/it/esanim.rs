//! `.esanim` clips.

use glam::vec2;
use tempora_assets::{ImportedSheet, Loader, MemoryFiles, encode_png};
use tempora_core::{Plays, ms};
use tempora_sprite::{Filter, PixelRect};

use crate::support::*;

/// A project with one texture, and a clip at `path` that names it as `texture`.
fn project(path: &str, image: &str, texture: &str) -> ImportedSheet {
    let files = MemoryFiles::new()
        .with(path, format!(r#"{{"frames": [{{"texture": "{texture}"}}]}}"#))
        .with(image, encode_png(&picture(&["ab"])))
        .with(format!("{image}.meta"), format!(r#"{{"uuid": "{UUID}"}}"#))
        .with("game/assets/broken.png.meta", "{");
    Loader::new(files).sheet(path).unwrap()
}

#[test]
fn frames_are_cells_whole_textures_or_parts_of_them() {
    let sheet = load(ESANIM);
    let frames: Vec<_> = sheet.frames.iter().map(|frame| (frame.page, frame.rect)).collect();
    let rect = PixelRect::new;
    assert_eq!(
        frames,
        [
            (0, rect(1, 1, 4, 3)),
            (0, rect(6, 5, 4, 3)),
            (1, rect(0, 0, 16, 8)),
            (1, rect(11, 0, 2, 2))
        ]
    );
    assert_eq!((sheet.pages[0].filter, warnings(&sheet)), (Filter::Linear, vec![]));
}

#[test]
fn timing_events_and_upward_pivots_are_read() {
    let sheet = load(ESANIM);
    assert_eq!((sheet.clips[0].fps, sheet.clips[0].plays), (8.0, Plays::ONCE));
    assert_eq!([sheet.frames[0].duration, sheet.frames[1].duration], [None, Some(ms(250))]);
    assert_eq!(
        [sheet.frames[0].pivot, sheet.frames[1].pivot],
        [Some(vec2(0.5, 1.0)), Some(vec2(0.0, 0.25))]
    );
    assert_eq!(markers(&sheet), ["", "chime", "", ""]);
}

#[test]
fn a_bare_clip_is_named_after_its_file_and_loops_at_twelve_frames_a_second() {
    let clip = &project("idle.esanim", "a.png", "a.png").clips[0];
    assert_eq!((clip.name.as_str(), clip.fps, clip.plays), ("idle", 12.0, Plays::Forever));
}

#[test]
fn textures_are_found_by_uuid_or_by_a_path_from_the_project() {
    let (clip, image) = ("game/assets/clips/hero/idle.esanim", "game/assets/art/hero/a.png");
    for texture in [
        UUID,
        &format!("@uuid:{}", UUID.to_uppercase()),
        "assets/art/hero/a.png",
        r"..\\..\\art\\hero\\a.png",
    ] {
        assert_pictures(&project(clip, image, texture), &[picture(&["ab"])]);
    }
    assert_pictures(&project("clips/idle.esanim", "art/a.png", UUID), &[picture(&["ab"])]);
}

#[test]
fn an_unknown_uuid_and_a_stray_event_are_warnings() {
    let sheet = load(edited(&edited(ESANIM, "0a1b", "ffff"), r#""frame": 1"#, r#""frame": 4"#));
    assert_eq!(sheet.frames[1].rect, PixelRect::new(6, 5, 4, 3));
    assert_eq!(
        warnings(&sheet),
        [
            r#"the image "@uuid:ffff2c3d-0000-4000-8000-00000000abcd" was not found"#,
            r#"the event "chime" is on frame 4 of 4, so it was left out"#
        ]
    );
}
