use egui::{Key, Modifiers};
use tempora::{ClipDirection, Plays, ms};

use super::{User, command};
use crate::folder::{BLINK, Folder};
use crate::model::colors;

#[test]
fn a_clip_is_made_from_a_selection_and_takes_dropped_images_and_cells() {
    let folder = Folder::new();
    let mut user = User::of(&folder);
    user.click("green.png");
    user.find("blue.png").click_modifiers(Modifiers::COMMAND);
    user.right_click("blue.png");
    user.clicks(&["New clip from the selection…", ".esanim"]);
    user.fill("File name", "mix");
    assert_eq!(colors(user.file()), "gb");

    user.drag(user.point("red.png", 0.5), user.point("Frame 2", 0.1));
    user.drag(user.point("green.png", 0.5), user.point("Frame 1", 0.1));
    user.clicks(&[
        "Add frames…",
        "Look in strip.png",
        "Cut into cells",
        "cell 2 (picture)",
        "cell 0 (picture)",
        "Add 2 frames",
    ]);
    assert_eq!(colors(user.file()), "ggrbbr");
    user.click("Save");
    assert!(folder.read("mix.esanim").contains("atlasFrame"));
}

#[test]
fn frames_are_duplicated_removed_and_brought_back() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "blink.ron", BLINK);
    user.clicks(&["Frame 2", "Duplicate", "Frame 1"]);
    user.press(Modifiers::NONE, Key::Delete);
    assert_eq!(colors(user.file()), "ggb");
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(colors(user.file()), "rggb");
    user.clicks(&["Undo", "Redo", "Redo"]);
    assert_eq!(colors(user.file()), "ggb");
}

#[test]
fn every_setting_of_a_clip_and_of_a_frame_is_one_step_to_undo() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "blink.ron", BLINK);
    user.fill("Rate", "24");
    user.clicks(&["Direction", "Ping-pong", "Forever"]);
    user.fill("Plays", "3");
    user.clicks(&["Frame 2", "Own duration", "Add marker"]);
    user.fill("Duration", "250");
    user.fill("Offset y", "-12");
    user.fill("Marker 1", "left foot");

    let clip = user.document().clips.get("blink").unwrap();
    assert_eq!(
        (clip.fps, clip.direction, clip.plays.0),
        (24.0, ClipDirection::PingPong, Plays::Times(3))
    );
    assert_eq!((clip.frames[1].duration, clip.frames[1].offset.y), (Some(ms(250)), -12.0));
    assert_eq!(clip.frames[1].markers, ["left foot"]);
    assert_eq!((clip.frames[0].duration, clip.frames[2].duration), (None, None));
    for _ in 0..9 {
        assert!(user.file().is_unsaved());
        user.click("Undo");
    }
    assert!(!user.file().is_unsaved());
}

#[test]
fn the_preview_scrubs_and_steps() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "blink.ron", BLINK);
    user.drag(user.point("Clip scrubber", 0.1), user.point("Clip scrubber", 0.5));
    assert!(user.sees("Frame 2 of 3  ·  0.15 of 0.30 s"));
    user.click("Next frame");
    user.press(Modifiers::NONE, Key::ArrowRight);
    assert!(user.sees("Frame 1 of 3"));
    user.clicks(&["Onion skin", "Zoom in", "Play", "Pause"]);
    assert!(!user.file().is_unsaved());
}

#[test]
fn an_extension_that_is_typed_chooses_the_format() {
    let folder = Folder::new();
    let mut user = User::of(&folder);
    user.click("Make a clip");
    user.fill("File name", "walk.esanim");
    assert_eq!(user.file().path(), folder.path("walk.esanim"));
}

#[test]
fn a_field_takes_a_decimal_comma_and_refuses_what_is_no_number() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "blink.ron", BLINK);
    for text in ["7,5", "nan", "inf", "fast"] {
        user.fill("Rate", text);
        assert_eq!(user.document().clips.get("blink").unwrap().fps, 7.5, "{text}");
    }
}

#[test]
fn every_press_within_one_slow_frame_undoes_a_step() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "blink.ron", BLINK);
    user.clicks(&["Frame 1", "Duplicate", "Duplicate", "Duplicate"]);
    user.0.input_mut().events.extend([command(Key::Z), command(Key::Z)]);
    user.settle();
    assert_eq!(colors(user.file()), "rrgb");
}
