use glam::uvec2;
use tempora::assets::document::GridDoc;
use tempora::{Plays, ms};
use tempora_editor::model::{Edit, FrameEdit, OpenFile, Picture, SheetEdit};

use super::{clip, colors, edit_frames};
use crate::folder::{BLINK, Folder};

#[test]
fn frames_come_from_images_and_from_cells() {
    let folder = Folder::new();
    let mut open_file = OpenFile::new_clip(folder.path("mix.ron"));
    let pictures = ["red.png", "green.png"].map(|name| Picture::whole(folder.path(name))).into();
    edit_frames(&mut open_file, FrameEdit::Add { at: 0, pictures });
    let mut grid = GridDoc::default();
    grid.cell = uvec2(16, 16);
    let cell = Picture { file: folder.path("strip.png"), grid: Some(grid), index: 2 };
    edit_frames(&mut open_file, FrameEdit::Add { at: 1, pictures: vec![cell] });

    open_file.save(&[]).unwrap();
    assert_eq!(colors(&OpenFile::open(folder.path("mix.ron")).unwrap()), "rbg");
}

#[test]
fn frames_are_moved_duplicated_and_removed_even_within_a_run() {
    let folder = Folder::new();
    for (edit, expected) in [
        (FrameEdit::Move { frames: [0].into(), before: 3 }, "gbr"),
        (FrameEdit::Move { frames: [0].into(), before: 1 }, "rgb"),
        (FrameEdit::Move { frames: [0, 2].into(), before: 1 }, "rbg"),
        (FrameEdit::Move { frames: [1, 2].into(), before: 0 }, "gbr"),
        (FrameEdit::Duplicate([0, 1].into()), "rgrgb"),
        (FrameEdit::Remove([0, 2].into()), "g"),
    ] {
        let mut open_file = OpenFile::open(folder.write("blink.ron", BLINK)).unwrap();
        edit_frames(&mut open_file, edit.clone());
        assert_eq!(colors(&open_file), expected, "{edit:?}");
    }
}

#[test]
fn an_image_that_is_no_longer_used_is_no_longer_needed() {
    let folder = Folder::new();
    let mut open_file = OpenFile::new_clip(folder.path("mix.ron"));
    let pictures = ["red.png", "green.png"].map(|name| Picture::whole(folder.path(name))).into();
    edit_frames(&mut open_file, FrameEdit::Add { at: 0, pictures });
    edit_frames(&mut open_file, FrameEdit::Remove([0].into()));
    open_file.save(&[]).unwrap();
    assert!(!folder.read("mix.ron").contains("red.png"));
    assert_eq!(colors(&open_file), "g");
}

#[test]
fn a_sheets_clip_brings_its_timing_and_replaces_nothing() {
    let folder = Folder::new();
    let text = r#"{"type": "animation-clip", "fps": 5, "loop": false,
        "frames": [{"texture": "blue.png", "duration": 0.5}, {"texture": "red.png"}],
        "events": [{"frame": 1, "name": "ding"}]}"#;
    let file = folder.write("bell.esanim", text);
    let mut open_file = OpenFile::new_clip(folder.path("copy.ron"));
    edit_frames(
        &mut open_file,
        FrameEdit::AddClip { at: 0, file: file.clone(), name: "bell".into() },
    );
    let copy = clip(&open_file);
    assert_eq!(
        (copy.fps, copy.plays.0, copy.frames[0].duration),
        (5.0, Plays::ONCE, Some(ms(500)))
    );
    assert_eq!(copy.frames[1].markers, ["ding"]);

    edit_frames(&mut open_file, FrameEdit::AddClip { at: 1, file, name: "bell".into() });
    assert_eq!(colors(&open_file), "bbrr");
}

#[test]
fn a_second_sheet_does_not_change_what_short_names_mean() {
    let folder = Folder::new();
    let mut open_file =
        OpenFile::open(folder.write("blink.ron", &BLINK.replace("strip#", "#"))).unwrap();
    let pictures = vec![Picture::whole(folder.path("red.png"))];
    edit_frames(&mut open_file, FrameEdit::Add { at: 9, pictures });
    open_file.save(&[]).unwrap();
    assert_eq!(colors(&open_file), "rgbr");
}

#[test]
fn a_refused_edit_changes_nothing() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("blink.ron", BLINK)).unwrap();
    let pictures =
        vec![Picture::whole(folder.path("red.png")), Picture::whole(folder.write("bad.png", "no"))];
    for (edit, cause) in [
        (FrameEdit::Add { at: 0, pictures }, "bad.png"),
        (FrameEdit::Remove([0, 3].into()), "frame 3"),
    ] {
        let error = open_file.apply(Edit::Frames { clip: "blink".into(), edit }).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(!open_file.is_unsaved() && open_file.next_undo().is_none());
}

#[test]
fn a_sheet_that_has_been_given_a_pivot_outlasts_its_frames() {
    let folder = Folder::new();
    let mut open_file = OpenFile::new_clip(folder.path("walk.ron"));
    let pictures = ["red.png", "blue.png"].map(|it| Picture::whole(folder.path(it))).into();
    edit_frames(&mut open_file, FrameEdit::Add { at: 0, pictures });
    let edit = SheetEdit::Pivot { frames: [0].into(), to: glam::Vec2::ONE };
    open_file.apply(Edit::Sheet { sheet: "walk.blue".into(), edit }).unwrap();
    edit_frames(&mut open_file, FrameEdit::Remove([0, 1].into()));
    assert!(open_file.document().sheets.iter().map(|(name, _)| name).eq(["walk.blue"]));
}
