use glam::vec2;
use serde_json::{Value, json};
use tempora::{ClipDirection, Plays, ms};
use tempora_editor::model::{Edit, FrameEdit, Hazard, OpenFile, Picture, SaveError, SheetEdit};

use super::{change_clip, clip, colors, edit_frames, hazards};
use crate::folder::{BLINK, Folder, SHOW};

const BELL: &str = r#"{
  "version": "1.4", "type": "animation-clip", "fps": 8, "studio": {"id": 123456789012345678901234567890},
  "frames": [{"texture": "red.png", "hitbox": [1, 2]}, {"texture": "green.png", "duration": 0.25}],
  "events": [{"frame": 0, "name": "ding", "data": {"volume": 2}}, {"frame": 5, "name": "late"}]
}"#;

fn json(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

#[test]
fn saving_with_no_edits_changes_no_value() {
    let folder = Folder::new();
    OpenFile::open(folder.write("bell.esanim", BELL)).unwrap().save(&[]).unwrap();
    assert_eq!(json(&folder, "bell.esanim"), serde_json::from_str::<Value>(BELL).unwrap());
    assert!(folder.read("bell.esanim").contains("123456789012345678901234567890"));
}

#[test]
fn unknown_fields_follow_their_frames_and_events_through_edits_and_saves() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("bell.esanim", BELL)).unwrap();
    edit_frames(&mut open_file, FrameEdit::Move { frames: [0].into(), before: 2 });
    open_file.save(&[]).unwrap();
    edit_frames(
        &mut open_file,
        FrameEdit::Add { at: 0, pictures: vec![Picture::whole(folder.path("blue.png"))] },
    );
    change_clip(&mut open_file, |clip| {
        (clip.fps, clip.frames[1].duration, clip.frames[2].duration) = (20.0, None, Some(ms(500)));
        clip.frames[0].markers.push("new".into());
    });
    open_file.save(&[]).unwrap();

    let saved = json(&folder, "bell.esanim");
    assert_eq!((&saved["fps"], saved["studio"].is_object()), (&json!(20), true));
    let red = json!({"texture": "red.png", "hitbox": [1, 2], "duration": 0.5});
    assert_eq!(saved["frames"], json!([{"texture": "blue.png"}, {"texture": "green.png"}, red]));
    let ding = json!({"frame": 2, "name": "ding", "data": {"volume": 2}});
    assert_eq!(
        saved["events"],
        json!([{"frame": 0, "name": "new"}, ding, {"frame": 6, "name": "late"}])
    );
}

#[test]
fn a_renamed_marker_keeps_what_its_event_had() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("bell.esanim", BELL)).unwrap();
    change_clip(&mut open_file, |clip| clip.frames[0].markers[0] = "dong".into());
    open_file.save(&[]).unwrap();
    assert_eq!(
        json(&folder, "bell.esanim")["events"][0],
        json!({"frame": 0, "name": "dong", "data": {"volume": 2}})
    );
}

#[test]
fn a_clip_of_cells_plays_the_same_as_an_esanim() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("blink.ron", BLINK)).unwrap();
    change_clip(&mut open_file, |clip| {
        (clip.plays.0, clip.frames[1].duration) = (Plays::ONCE, Some(ms(40)));
        clip.frames[2].markers.push("end".into());
    });
    open_file.save_as(&folder.path("blink.esanim"), &[]).unwrap();

    let read = OpenFile::open(folder.path("blink.esanim")).unwrap();
    let copy = clip(&read);
    assert_eq!((colors(&read).as_str(), copy.fps, copy.plays.0), ("rgb", 10.0, Plays::ONCE));
    assert_eq!(
        (copy.frames[1].duration, &copy.frames[2].markers[..]),
        (Some(ms(40)), &["end".into()][..])
    );
}

#[test]
fn what_the_format_cannot_hold_is_named_first_and_undo_brings_it_back() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("bell.esanim", BELL)).unwrap();
    change_clip(&mut open_file, |clip| {
        (clip.direction, clip.plays.0) = (ClipDirection::PingPong, Plays::Times(3));
        clip.frames[0].offset = vec2(1.0, 0.0);
    });
    let accepted = hazards(open_file.save(&[]));
    let warning = SaveError::Hazards(accepted.clone()).to_string();
    assert!(["direction", "plays", "offsets"].iter().all(|it| warning.contains(it)), "{warning}");
    assert_eq!(folder.read("bell.esanim"), BELL);

    open_file.save(&accepted).unwrap();
    assert_eq!(
        (clip(&open_file).direction, open_file.is_unsaved()),
        (ClipDirection::Forward, false)
    );
    open_file.undo();
    assert_eq!(clip(&open_file).direction, ClipDirection::PingPong);
}

#[test]
fn saving_as_ron_names_the_fields_that_stay_behind() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("bell.esanim", BELL)).unwrap();
    let accepted = hazards(open_file.save_as(&folder.path("bell.ron"), &[]));
    assert!(
        matches!(&accepted[..], [Hazard::Unsupported(what)] if what.contains(r#""data", "hitbox", "studio""#))
    );
    open_file.save_as(&folder.path("bell.ron"), &accepted).unwrap();
    assert_eq!(colors(&OpenFile::open(folder.path("bell.ron")).unwrap()), "rg");
}

#[test]
fn comments_and_layout_stay() {
    let folder = Folder::new();
    let text = BELL
        .replace(r#""fps": 8,"#, r#""url": "a//b", "fps": 8, // slow"#)
        .replace("[1, 2]", "[1, 2,]");
    let mut open_file = OpenFile::open(folder.write("bell.esanim", &text)).unwrap();
    open_file.save(&[]).unwrap();
    assert_eq!(folder.read("bell.esanim"), text);
    change_clip(&mut open_file, |clip| clip.fps = 9.0);
    open_file.save(&[]).unwrap();
    assert_eq!(folder.read("bell.esanim"), text.replace(r#""fps": 8"#, r#""fps": 9"#));
}

#[test]
fn an_image_that_has_a_uuid_is_named_by_it() {
    let folder = Folder::new();
    folder.write("red.png.meta", r#"{"uuid": "0a1b2c3d-0000-4000-8000-00000000abcd"}"#);
    let mut open_file = OpenFile::new_clip(folder.path("dot.esanim"));
    edit_frames(
        &mut open_file,
        FrameEdit::Add { at: 0, pictures: vec![Picture::whole(folder.path("red.png"))] },
    );
    open_file.save(&[]).unwrap();
    assert!(folder.read("dot.esanim").contains("@uuid:0a1b2c3d"));
    assert_eq!(colors(&OpenFile::open(open_file.path()).unwrap()), "r");
}

#[test]
fn a_scene_cannot_be_an_esanim() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("show.ron", SHOW)).unwrap();
    assert!(matches!(
        open_file.save_as(&folder.path("show.esanim"), &[]),
        Err(SaveError::NotEsanim(_))
    ));
    assert!(!folder.path("show.esanim").exists());
}

#[test]
fn hit_boxes_are_named_among_what_would_be_lost() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("blink.ron", BLINK)).unwrap();
    let edit = SheetEdit::AddSlice { name: "body".into(), key: Default::default() };
    open_file.apply(Edit::Sheet { sheet: "strip".into(), edit }).unwrap();
    let found = hazards(open_file.save_as(&folder.path("blink.esanim"), &[]));
    assert_eq!(found, [Hazard::Unsupported("hit boxes and sockets".into())]);
}

#[test]
fn a_new_link_and_a_new_pivot_are_written_into_their_frames() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("bell.esanim", BELL)).unwrap();
    std::fs::rename(folder.path("red.png"), folder.path("rose.png")).unwrap();
    let relink = Edit::Relink { written: "red.png".into(), file: folder.path("rose.png") };
    open_file.apply(relink).unwrap();
    open_file.save(&[]).unwrap();
    assert_eq!(folder.read("bell.esanim"), BELL.replace("red.png", "rose.png"));

    let edit = SheetEdit::Pivot { frames: [1].into(), to: vec2(0.25, 1.0) };
    open_file.apply(Edit::Sheet { sheet: "bell.esanim".into(), edit }).unwrap();
    open_file.save(&[]).unwrap();
    let frames = &json(&folder, "bell.esanim")["frames"];
    assert_eq!(
        (&frames[0]["pivot"], &frames[1]["pivot"]),
        (&json!(null), &json!({"x": 0.25, "y": 0.0}))
    );
}
