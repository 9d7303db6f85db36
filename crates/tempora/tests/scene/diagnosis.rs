use tempora::assets::{Loader, Place, limits};
use tempora::prelude::*;
use tempora::scene::{Diagnosis, SceneOptions};

use crate::support::*;

fn diagnose(text: &str) -> Diagnosis {
    let mut loader = Loader::new(files().with("scene.ron", text));
    Diagnosis::of_file(&mut loader, "scene.ron", &Animations::new(), &SceneOptions::new())
}

/// The line and column of each `^`, as they are once those are taken out.
fn marks(text: &str) -> Vec<(usize, usize)> {
    let lines = (1..).zip(text.lines()).flat_map(|(line, text)| {
        let columns = text.chars().enumerate().filter(|&(_, character)| character == '^');
        columns.enumerate().map(move |(nth, (column, _))| (line, column + 1 - nth))
    });
    lines.collect()
}

fn line_and_column(place: Option<&Place>) -> (usize, usize) {
    let Some(&Place::Text { line, column, .. }) = place else { panic!("{place:?}") };
    (line, column)
}

/// Asserts that there is an error at each `^` of a document's body, and no other.
#[track_caller]
fn assert_faults(body: &str) {
    let text = document(body);
    let found = diagnose(&text.replace('^', ""));
    let places: Vec<_> = found.errors.iter().map(|error| line_and_column(error.place())).collect();
    assert_eq!(
        places,
        marks(&text),
        "{:#?}",
        found.errors.iter().map(ToString::to_string).collect::<Vec<_>>()
    );
    assert_eq!(found.summary, None);
}

#[test]
fn faults_of_syntax_of_files_and_of_names_are_all_reported_in_order() {
    assert_faults(
        r#"^# the level
        view: (size: ^(0, 5), background: ^"red"),
        sheets: {"b": (file: "page.png", grid: (cell: (4, 4)))},
        clips: {"c": (frames: [^"é", "art#0", ^"art#9"])},
        machines: {"m": (initial: ^"wakl", states: {"walk": (transitions: [^(to: "x"), (to: "walk", when: [^"!y"])])})},
        emitters: {"e": (clip: ^"dust", speed: ^(min: 2, max: 1), size_ease: ^"quad_ot")},
        timelines: {"t": (steps: [^Play("wlak"), Call(at: ^"later", name: "c")]), "u": (steps: [^Twen(), ^Play("wlak")])},
        entities: [
            (name: "a" ^scale: 2, ^positon: (1, 2), animator: ^"wlak"),
            (parent: ^"b", copies: ^0, position: ^(NaN, 0), sprite: ^"walk", emitters: [^"f"]),
            (animator: ^"run", tweens: [(field: ^"opacity", to: 1, ease: ^"quad_ot")]),
        ],
        play: [^"v"],"#,
    );
    assert_faults(
        r#"sheets: {"b": ^"gone.png", "c": ^^"art\page.png", "d": ^"lost.png"}, entities: [(copies: ^0)]"#,
    );
    assert_faults(
        r#"sheets: {"b": (file: "page.png", clips: {"c": ^(frames: ["x"]), "d": ^(frames: [])})}"#,
    );
}

#[test]
fn what_only_follows_from_a_fault_is_left_out() {
    let fade = r#"tweens: [(field: "alpha", to: 0, duration: "1s")]"#;
    for body in [
        r#"sheets: {"b": ^"gone.png"}, entities: [(animator: "run"), (sprite: "b#3")]"#,
        r#"sheets: {"b": (file: "page.png", ^gird: (cell: (4, 4)))}, entities: [(sprite: "b#3")]"#,
        r#"^shets: {"b": "page.png"}, entities: [(sprite: "b")]"#,
        r#"clips: {"c": (frames: [(frame: ^"x", markers: ["hit"])])}, entities: [(animator: "c")],
           emitters: {"e": (clip: "walk", on_marker: [(marker: "hit", count: 1)])}"#,
        r#"machines: {"m": (states: {"a": ^"x"})}, entities: [(animator: (machine: "m"))]"#,
        r#"machines: {"m": (states: {"a": (^clp: "walk")})}, entities: [(animator: (machine: "m"))]"#,
        r#"emitters: {"e": (clip: "walk", rate: ^-1)}, entities: [(emitters: ["e"])]"#,
        r#"entities: [(^nme: "a"), (parent: "a")]"#,
        r#"entities: [(name: "a", parent: ^"b"), (name: "b", parent: "a"), (parent: "b")]"#,
        r#"entities: [(layer: (^facter: 1))]"#,
        r#"entities: [(rotation: (min: 1, ^mx: 2))]"#,
        &format!(r#"entities: [(^sprte: "art#0", {fade})]"#),
        &format!(r#"entities: [(sprite: ^"x", {fade})]"#),
        r#"entities: [(name: "a", animator: ^"x")], timelines: {"t": (steps: [Play(target: "a", clip: "walk")])}"#,
        r#"timelines: {"a": (steps: [Timeline("b"), Timeline("b")]), "b": (steps: [^Play("x")])}, play: ["a"]"#,
        r#"timelines: {"t": (steps: [Label(at: ^"2", name: "l"), Call(at: "l", name: "c")])}"#,
    ] {
        assert_faults(body);
    }
}

#[test]
fn a_file_is_read_past_a_first_line_comment_or_a_missing_version() {
    let messages = |text| Vec::from_iter(diagnose(text).errors.iter().map(ToString::to_string));
    let expected = [
        "scene.ron:1:1: a comment starts with `//`, not `#`",
        "scene.ron:2:22: there must be at least one copy",
        "scene.ron:2:25: the version is missing: begin with `version: 1,`",
    ];
    assert_eq!(messages("# Ada's level (one\n(entities: [(copies: 0)])"), expected);
}

#[test]
fn a_flood_of_faults_is_cut_short() {
    for fault in [r#"(sprite: "x"),"#, "(x: 1),"] {
        let found = diagnose(&document(&format!("entities: [{}]", fault.repeat(500))));
        assert_eq!(found.errors.len(), limits::FAULTS);
    }
}

#[test]
fn what_is_surely_a_mistake_is_a_warning() {
    let text = document(
        r#"view: (background: ^(255, 120, 20)),
        sheets: {"b": (file: "page.png", pivot: ^(8, 4))},
        emitters: {"e": (clip: "walk", end_color: ^(1, 1, 1, 100))},
        timelines: {"t": (steps: [Sequence(steps: [Tween(field: "alpha", to: ^100, duration: "1s")])])},
        entities: [
            (sprite: (text: ^"Café ♥ é", tint: (pick: [(1.5, 1, 1), ^(0, 0, 200)]), pivot: (0.5, 2.5))),
            (animator: "walk", tweens: [(field: "tint", keyframes: [(to: ^(255, 0, 0), duration: "1s")])]),
        ]"#,
    );
    let found = diagnose(&text.replace('^', ""));
    assert!(found.summary.is_some(), "{:?}", found.errors);
    let places: Vec<_> =
        found.warnings.iter().map(|it| line_and_column(it.place.as_ref())).collect();
    assert_eq!(places, marks(&text));
    assert_eq!(
        found.warnings[0].to_string(),
        r##"scene.ron:2:20: a colour's channels are from 0 to 1, not to 255: write "#ff7814""##
    );
    assert_eq!(
        found.warnings[4].message,
        r#"the font has only ASCII, so each of "é♥" shows as a box"#
    );
    assert_eq!(diagnose(EVERYTHING).warnings, []);
}

#[test]
fn a_socket_that_overrides_a_place_or_has_no_frame_to_follow_is_a_warning() {
    let text = document(
        r#"sheets: {"hero": (file: "page.png", slices: [(name: "hand", keys: [(bounds: (0, 0, 1, 1))])])},
        entities: [
            (name: "hero", sprite: "hero#0"), (name: "root"), (name: "sign", label: (text: "a")),
            (parent: "hero", socket: "hand"),
            (parent: "hero", socket: ^"hand", position: (4, 0)),
            (parent: "hero", socket: ^"hand", copies: (count: 2, spacing: (4, 0))),
            (parent: "root", socket: ^"hand"),
            (parent: "sign", socket: ^"hand"),
        ]"#,
    );
    let found = diagnose(&text.replace('^', ""));
    assert!(found.summary.is_some(), "{:?}", found.errors);
    let places = found.warnings.iter().map(|it| line_and_column(it.place.as_ref()));
    assert_eq!(Vec::from_iter(places), marks(&text));
}
