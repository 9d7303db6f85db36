use egui::Modifiers;
use glam::{IVec2, Vec2, uvec2};
use tempora::assets::{ImportedSheet, load_sheet};
use tempora::{Image, ms};

use super::User;
use crate::folder::{BLINK, CELLS, Folder, RED};

/// How many points a pixel of a small frame takes.
const ZOOM: f32 = 16.0;

fn saved(user: &mut User) -> ImportedSheet {
    user.click("Save");
    load_sheet(user.file().path()).unwrap()
}

#[test]
fn a_sheet_is_previewed_by_opening_it_and_closes_without_a_question() {
    let folder = Folder::new();
    let atlas = r#"<TextureAtlas imagePath="strip.png">
        <SubTexture name="fly_0" x="0" y="0" width="16" height="16"/>
        <SubTexture name="fly_1" x="16" y="0" width="16" height="16"/></TextureAtlas>"#;
    let mut user = User::opening(&folder, "bat.xml", atlas);
    user.clicks(&["Play fly", "Pause fly", "Whole picture", "Frame #1"]);
    assert!(!user.file().is_unsaved());
    user.click("Close bat.xml");
    assert!(user.0.state().file().is_none());
}

#[test]
fn a_sheets_first_clip_of_its_own_leaves_it_those_that_its_frames_names_implied() {
    let folder = Folder::new();
    let atlas = r#"<TextureAtlas imagePath="strip.png">
        <SubTexture name="fly_1" x="0" y="0" width="16" height="16"/>
        <SubTexture name="fly_0" x="16" y="0" width="16" height="16"/></TextureAtlas>"#;
    let mut user = User::opening(&folder, "bat.xml", atlas);
    user.press(Modifiers::COMMAND, egui::Key::A);
    user.click("New clip of the selected frames");
    let clips = saved(&mut user).clips;
    let clips = Vec::from_iter(clips.iter().map(|it| (it.name.as_str(), it.frames.as_slice())));
    assert_eq!(clips, [("fly", &[1, 0][..]), ("clip", &[0, 1])]);
}

#[test]
fn an_image_is_cut_by_rows_and_columns_and_the_grid_is_remembered() {
    let folder = Folder::new();
    folder.paint("walk.png", &Image::filled(60, 24, RED).unwrap());
    let mut user = User::of(&folder);
    user.right_click("walk.png");
    user.clicks(&["Open as a sheet", "Cut into cells"]);
    user.fill("Columns", "6");
    user.fill("Rows", "2");
    user.click("Frame #1");
    user.click_with(Modifiers::SHIFT, "Frame #3");
    user.click("New clip of the selected frames");
    let sheet = saved(&mut user);
    assert_eq!((sheet.frames.len(), sheet.frames[0].source_size), (12, uvec2(10, 12)));
    assert_eq!(sheet.clips.iter().find(|it| it.name == "clip").unwrap().frames, [1, 2, 3]);

    let mut later = User::of(&folder);
    later.click("Make a clip");
    later.fill("File name", "step");
    later.clicks(&[
        "Add frames…",
        "Look in red.png",
        "Look in walk.png",
        "cell 11 (picture)",
        "Add 1 frame",
    ]);
    assert_eq!(later.document().sheets.0[0].1.grid.as_ref().unwrap().cell, uvec2(10, 12));
}

#[test]
fn a_hit_box_is_dragged_and_resized_on_the_selected_frames_alone() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "cells.ron", CELLS);
    user.clicks(&["Hit box", "Frame #1"]);
    let before = user.document().clone();
    user.drag_by("Slice hit box bottom right", 3.0 * ZOOM, ZOOM);
    user.undoes_in_one_step_to(&before);
    let inside = user.point("Slice hit box", 0.8);
    user.drag(inside, inside - egui::vec2(2.0 * ZOOM, 0.0));
    user.clicks(&["Frame #2", "On this frame"]);

    let sheet = saved(&mut user);
    let on = |frame| {
        sheet.slices[0]
            .at(frame)
            .map(|key| (key.bounds.position.to_array(), key.bounds.size.to_array()))
    };
    assert_eq!([0, 1, 2].map(on), [Some(([4, 4], [8, 8])), Some(([2, 4], [11, 9])), None]);
}

#[test]
fn pivots_are_set_for_all_frames_and_for_one() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "cells.ron", CELLS);
    user.drag_by("Pivot handle", 0.0, 8.0 * ZOOM);
    user.click("Frame #1");
    user.drag_by("Pivot handle", -4.0 * ZOOM, 0.0);
    let pivots: Vec<_> =
        saved(&mut user).frames.iter().map(|it| it.pivot.unwrap().to_array()).collect();
    assert_eq!(pivots, [[0.5, 1.0], [0.25, 1.0], [0.5, 1.0]]);
}

#[test]
fn a_socket_is_placed_on_a_scenes_sheet_and_a_child_follows_it() {
    let folder = Folder::new();
    let text = CELLS.replace(
        "}",
        r#"}, entities: [(name: "hero", sprite: "strip#0"), (name: "hat", parent: "hero")]"#,
    );
    let mut user = User::opening(&folder, "level.ron", &text);
    user.clicks(&["Open the sheet strip", "Socket"]);
    user.drag_by("Slice socket", 5.0 * ZOOM, 0.0);
    user.clicks(&["Editing", "The scene", "hat", "Socket", "socket"]);
    assert_eq!(user.played(0).position(1), Some(IVec2::new(5, -6).as_vec2()));

    user.clicks(&["Scene", "Open the sheet strip", "socket"]);
    user.fill("Name", "head");
    assert_eq!(user.played(0).position(1), Some(Vec2::new(5.0, -6.0)));
    user.click("Remove the slice head");
    assert!(user.sees("This file would not play"));
}

#[test]
fn a_frame_is_retimed_by_dragging_the_end_of_its_bar() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "blink.ron", BLINK);
    let (before, width) = (user.document().clone(), user.find("Clip scrubber").rect().width());
    user.drag_by("End of bar 1", width / 2.0, 0.0);
    let durations: Vec<_> =
        user.document().clips.0[0].1.frames.iter().map(|it| it.duration).collect();
    assert_eq!(durations, [Some(ms(250)), None, None]);
    user.undoes_in_one_step_to(&before);
}

#[test]
fn a_sheets_clip_is_renamed_wherever_it_plays() {
    let folder = Folder::new();
    let text = r##"(version: 1, sheets: {"strip": (file: "strip.png", grid: (cell: (16, 16)), clips: {"go": (frames: ["#1"])})},
        entities: [(animator: "go"), (animator: "strip/go")])"##;
    let mut user = User::opening(&folder, "level.ron", text);
    user.click("Open the sheet strip");
    user.fill("Clip name", "run");
    let clips: Vec<_> =
        user.document().entities.iter().map(|it| it.animator.clone().unwrap().clip).collect();
    assert_eq!((clips, user.fault()), (vec![Some("strip/run".into()); 2], None));
}

#[test]
fn an_atlas_and_an_image_of_one_name_open_as_two_sheets() {
    let folder = Folder::new();
    let atlas = r#"<TextureAtlas imagePath="strip.png"><SubTexture name="a" x="0" y="0" width="9" height="9"/></TextureAtlas>"#;
    let mut user = User::opening(&folder, "strip.xml", atlas);
    user.click("Hit box");
    user.right_click("strip.png");
    user.click("Open as a sheet");
    assert_eq!(user.file().path(), folder.path("strip_sheet_2.ron"));
    user.click("strip.xml");
    assert_eq!(user.document().sheets.0[0].1.slices.len(), 1);
}
