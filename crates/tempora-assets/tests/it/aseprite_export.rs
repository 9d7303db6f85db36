//! Aseprite's JSON export.

use glam::{ivec2, uvec2};
use tempora_assets::SliceRect;
use tempora_core::{Plays, ms};
use tempora_state::ClipDirection;

use crate::support::*;

fn tags(tags: &[(&str, u32, u32)]) -> String {
    let tag = |(name, from, to): &(&str, u32, u32)| {
        format!(r#"{{"name":"{name}","from":{from},"to":{to}}}"#)
    };
    format!(r#""frameTags": [{}]"#, tags.iter().map(tag).collect::<Vec<_>>().join(","))
}

fn step_on(layer: &str, frame: u32) -> String {
    format!(r#""layers": [{{"name": "{layer}", "cels": [{{"frame": {frame}, "data": "step"}}]}}]"#)
}

#[test]
fn tags_become_clips_and_cel_user_data_becomes_markers() {
    let sheet = load(ASEPRITE);
    assert_eq!(clips(&sheet), [("walk", vec![0, 1, 2]), ("back", vec![1, 2])]);
    let playback: Vec<_> = sheet.clips.iter().map(|clip| (clip.direction, clip.plays)).collect();
    assert_eq!(
        playback,
        [(ClipDirection::PingPong, Plays::Times(3)), (ClipDirection::Reverse, Plays::Forever)]
    );
    let durations: Vec<_> = sheet.frames.iter().map(|frame| frame.duration.unwrap()).collect();
    assert_eq!(durations, [ms(100), ms(50), ms(33)]);
    assert_eq!(markers(&sheet), ["", "step+dust", ""]);
}

#[test]
fn user_data_that_is_json_stays_one_marker() {
    assert_eq!(markers(&load(edited(ASEPRITE, "step, dust", "[1, 2]")))[1], "[1, 2]");
}

#[test]
fn a_slice_key_holds_until_the_next_and_no_size_hides_it() {
    let slice = &load(ASEPRITE).slices[0];
    assert_eq!((slice.name.as_str(), slice.data.as_deref()), ("hurt", Some("soft")));
    let key = slice.at(1).unwrap();
    assert_eq!(key.bounds, SliceRect { position: ivec2(-1, 2), size: uvec2(3, 3) });
    assert_eq!(key.pivot, Some(ivec2(1, 3)));
    assert_eq!((slice.at(0), slice.at(2), slice.at(9)), (None, None, None));
}

#[test]
fn inner_padding_is_removed() {
    let sheet = load(edited(
        ASEPRITE,
        r#"{"x":0,"y":0,"w":4,"h":3}, "sourceSize""#,
        r#"{"x":3,"y":0,"w":2,"h":1}, "sourceSize""#,
    ));
    assert_eq!(pictures(&sheet)[0], picture(&["...fg.", "......", "......", "......", "......"]));
}

#[test]
fn a_repeated_tag_name_gets_a_suffix_that_no_other_tag_has() {
    let sheet =
        load(frames_named(&["a", "b", "c"], &tags(&[("go", 0, 0), ("go", 1, 1), ("go_2", 2, 2)])));
    assert_eq!(clips(&sheet), [("go", vec![0]), ("go_3", vec![1]), ("go_2", vec![2])]);
    assert_eq!(warnings(&sheet), [r#"several clips are named "go", so one is now "go_3""#]);
}

#[test]
fn an_export_without_tags_still_has_a_clip() {
    assert_eq!(
        clips(&load(frames_named(&["bat 0.ase", "bat 1.ase"], &tags(&[])))),
        [("bat", vec![0, 1])]
    );
    assert_eq!(clips(&load(frames_named(&["up", "down"], &tags(&[])))), [("default", vec![0, 1])]);
}

#[test]
fn tags_of_several_sprites_find_the_frames_named_after_them() {
    let names = ["walk_0", "walk_1", "fly_0", "fly_1", "fly_2"];
    let sheet = load(frames_named(&names, &tags(&[("walk", 0, 1), ("fly", 0, 2)])));
    assert_eq!(clips(&sheet), [("walk", vec![0, 1]), ("fly", vec![2, 3, 4])]);

    let names =
        ["cat #go 0.aseprite", "cat #go 1.aseprite", "dog #go 0.aseprite", "dog #go 1.aseprite"];
    let meta = [tags(&[("go", 0, 1), ("go", 0, 1)]), step_on("body", 1)].join(",");
    let sheet = load(frames_named(&names, &meta));
    assert_eq!(clips(&sheet), [("go", vec![0, 1]), ("go_2", vec![2, 3])]);
    assert_eq!(
        warnings(&sheet)[0],
        r#"the marker "step" was put on all 2 frames that have the number 1"#
    );
}

#[test]
fn tags_markers_and_slices_follow_their_frames_when_empty_ones_are_left_out() {
    let names = ["bat 0.aseprite", "bat 3.aseprite", "bat 4.aseprite"];
    let slices =
        r#""slices": [{"name": "s", "keys": [{"frame": 4, "bounds": {"x":0,"y":0,"w":1,"h":1}}]}]"#;
    let meta = [tags(&[("a", 0, 1), ("b", 3, 4)]), step_on("body", 3), slices.into()].join(",");
    let sheet = load(frames_named(&names, &meta));
    assert_eq!(clips(&sheet), [("a", vec![0]), ("b", vec![1, 2])]);
    assert_eq!(markers(&sheet), ["", "step", ""]);
    assert_eq!([0, 1, 2].map(|frame| sheet.slices[0].at(frame).is_some()), [false, false, true]);
    assert_eq!(warnings(&sheet), [r#"the export holds 1 of the 2 frames of the tag "a""#]);
}

#[test]
fn tags_survive_a_tool_that_sorts_the_keys() {
    let mut names: Vec<_> = (0..12).map(|number| format!("bat {number}.aseprite")).collect();
    names.sort();
    let sheet = load(frames_named(&names, &tags(&[("end", 9, 11)])));
    let shown: Vec<_> = sheet.clips[0].frames.iter().map(|&frame| &names[frame]).collect();
    assert_eq!(shown, ["bat 9.aseprite", "bat 10.aseprite", "bat 11.aseprite"]);
}

#[test]
fn a_number_in_a_sprites_title_is_not_taken_for_a_frames() {
    let sheet = load(frames_named(&["level 2.aseprite"], &tags(&[("idle", 0, 0)])));
    assert_eq!(clips(&sheet), [("idle", vec![0])]);
}

#[test]
fn split_layers_each_get_every_tag() {
    let names =
        ["body) 0", "body) 1", "hat) 0", "hat) 1"].map(|end| format!("bat ({end}.aseprite"));
    let sheet = load(frames_named(&names, &[tags(&[("fly", 0, 1)]), step_on("hat", 0)].join(",")));
    assert_eq!(clips(&sheet), [("fly (body)", vec![0, 1]), ("fly (hat)", vec![2, 3])]);
    assert_eq!(markers(&sheet), ["", "", "step", ""]);
}

#[test]
fn a_frame_of_no_duration_takes_its_clips_rate() {
    let sheet = load(edited(ASEPRITE, r#""duration": 50"#, r#""duration": 0"#));
    assert_eq!(sheet.frames[1].duration, None);
    assert_eq!(warnings(&sheet), ["frame 1 has a duration of 0, so its clip's rate applies"]);
}

#[test]
fn a_new_sprite_begins_where_the_title_or_the_numbers_restart() {
    let both = tags(&[("trot", 0, 2), ("flap", 0, 1)]);
    let titled = ["fox 0", "fox 1", "fox 2", "owl 0", "owl 1"].map(|it| format!("{it}.aseprite"));
    for names in [titled, ["0", "1", "2", "0", "1"].map(String::from)] {
        let sheet = load(frames_named(&names, &both));
        assert_eq!(clips(&sheet), [("trot", vec![0, 1, 2]), ("flap", vec![3, 4])]);
        assert_eq!(sheet.warnings, []);
    }
}

#[test]
fn a_tag_that_either_sprite_could_have_is_a_warning_unless_its_name_tells() {
    let names = ["fox 0.ase", "fox 1.ase", "owl 0.ase", "owl 1.ase"];
    let doubt = r#"the tag "go" was given to the sprite of "fox 0.ase", but may belong to that of "owl 0.ase""#;
    assert_eq!(warnings(&load(frames_named(&names, &tags(&[("go", 0, 1)])))), [doubt]);
    let sheet = load(frames_named(&names, &tags(&[("owl-go", 0, 1)])));
    assert_eq!((clips(&sheet), warnings(&sheet)), (vec![("owl-go", vec![2, 3])], vec![]));
}

#[test]
fn one_tag_that_matches_no_name_costs_no_other_its_frames() {
    let names = ["walk_0", "walk_1", "fly_0", "fly_1", "swim_0", "swim_1"];
    let all = tags(&[("walk", 0, 1), ("gone", 2, 3), ("fly", 0, 1), ("swim", 0, 1)]);
    let sheet = load(frames_named(&names, &all));
    assert_eq!(clips(&sheet), [("walk", vec![0, 1]), ("fly", vec![2, 3]), ("swim", vec![4, 5])]);
    assert_eq!(warnings(&sheet), [r#"the export holds 0 of the 2 frames of the tag "gone""#]);
}

#[test]
fn a_title_that_is_a_tags_name_or_has_parentheses_is_still_a_title() {
    let names =
        ["hero 0", "hero 1", "hero 2", "hero 3", "hit 0", "hit 1"].map(|it| format!("{it}.ase"));
    let sheet =
        load(frames_named(&names, &tags(&[("idle", 0, 1), ("hit", 2, 3), ("burst", 0, 1)])));
    assert_eq!(clips(&sheet), [("idle", vec![0, 1]), ("hit", vec![2, 3]), ("burst", vec![4, 5])]);

    let names = ["(old) 0", "(old) 1", "(new) 0", "(new) 1"].map(|it| format!("bat {it}.ase"));
    let sheet = load(frames_named(&names, &tags(&[("fly", 0, 1), ("fly", 0, 1)])));
    assert_eq!(clips(&sheet), [("fly", vec![0, 1]), ("fly_2", vec![2, 3])]);
}

#[test]
fn positions_are_used_in_silence_only_if_the_names_bear_them_out() {
    let two = tags(&[("a", 0, 1), ("b", 2, 3)]);
    for names in [
        ["up", "down", "in", "out"],
        ["x_0", "x_1", "y_0", "y_1"],
        ["p001", "p002", "p003", "p004"],
    ] {
        let sheet = load(frames_named(&names, &two));
        assert_eq!(
            (clips(&sheet), warnings(&sheet)),
            (vec![("a", vec![0, 1]), ("b", vec![2, 3])], vec![])
        );
    }
    let sheet = load(frames_named(&["x_0", "y_0", "y_1", "z_0"], &two));
    assert_eq!(clips(&sheet), [("a", vec![0, 1]), ("b", vec![2, 3])]);
    let doubt = "the frames' names do not agree with the tags, which were placed by position";
    assert_eq!(warnings(&sheet), [doubt]);
}

#[test]
fn a_tag_that_ends_at_minus_one_shows_that_the_others_were_moved_up() {
    let moved = r#""frameTags": [{"name": "gone", "from": 0, "to": -1}, {"name": "sit", "from": 0, "to": 1}]"#;
    let names = ["fox 1.aseprite", "fox 2.aseprite"];
    let sheet = load(frames_named(&names, &[moved, &step_on("body", 2)].join(",")));
    assert_eq!(clips(&sheet), [("sit", vec![0, 1])]);
    assert_eq!(markers(&sheet), ["", "step"]);
    assert_eq!(
        warnings(&sheet),
        [r#"the tag "gone" runs from frame 0 to frame -1, so it was left out"#]
    );
}

#[test]
fn user_data_may_have_raw_line_breaks_and_later_errors_keep_their_places() {
    let raw = edited(ASEPRITE, "step, dust", "step\r\n\tdust");
    assert_eq!(markers(&load(raw.clone())), ["", "step+dust", ""]);
    let error = refusal(edited(&raw, r#""opacity": 9"#, r#""opacity": x"#)).to_string();
    assert_eq!(error, r#"pixi-0.json:14:34: expected value, near "x""#);
    let error = refusal(edited(ASEPRITE, r#""scale": "1","#, r#""scale": "1,"#)).to_string();
    assert_eq!(error, "pixi-0.json:9:100: this string has no closing quote on its line");
}

#[test]
fn an_inner_tag_repeats_only_inside_a_tag_of_its_own_sprite() {
    let meta = r#""frameTags": [{"name": "all", "from": 0, "to": 2}, {"name": "in", "from": 0, "to": 1, "repeat": "2"}]"#;
    let first_clip = |names: &[&str]| load(frames_named(names, meta)).clips[0].frames.clone();
    assert_eq!(first_clip(&["a 0.ase", "a 1.ase", "a 2.ase"]), [0, 1, 0, 1, 2]);
    assert_eq!(first_clip(&["a 0.ase", "a 1.ase", "a 2.ase", "b 0.ase", "b 1.ase"]), [0, 1, 2]);
}
