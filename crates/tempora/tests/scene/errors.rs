use tempora::assets::document::Document;
use tempora::assets::{Loader, Place};
use tempora::prelude::*;
use tempora::scene::{Scene, SceneOptions};

use crate::support::*;

/// Each document has `^` where the error must point, and then a part of the message.
const CASES: &[(&str, &str)] = &[
    (
        r#"entities: [(^positon: (1, 2))]"#,
        r#"there is no field "positon"; did you mean "position"?"#,
    ),
    (r#"entities: [(sprite: (blend: ^Ad))]"#, r#"did you mean "Add"?"#),
    (r#"entities: [(rotation: (min: 1, ^maxx: 2))]"#, r#"did you mean "max"?"#),
    (r#"timelines: {"t": (steps: [^Twen(field: "x")])}"#, r#"did you mean "Tween"?"#),
    (r#"entities: [(name: "a", ^name: "b")]"#, "`name` is given twice"),
    (r#"groups: {"a": (), ^"a": ()}"#, r#""a" is given twice"#),
    (r#"entities: [(name: "a" ^scale: 2)]"#, "expected comma"),
    (r#"view: (duration: ^250)"#, "a time with its unit"),
    (r#"view: (duration: ^"250")"#, "is not a time"),
    (r#"view: (background: ^"red")"#, "expected a colour"),
    (r#"view: (size: ^(0, 5))"#, "from 1 to 16384"),
    (r#"entities: [(), (animator: ^"wlak")]"#, r#"there is no clip "wlak"; did you mean "walk"?"#),
    (
        r#"entities: [(animator: (clip: (pick: ["walk", /* é */ ^"wlak"])))]"#,
        r#"did you mean "walk"?"#,
    ),
    (r#"entities: [(sprite: ^"art#4")]"#, "the sheet has 4"),
    (r#"entities: [(sprite: ^"atr#0")]"#, r#"did you mean "art"?"#),
    (r#"entities: [(sprite: ^"art#0-1")]"#, "one frame, not a range"),
    (r#"entities: [(sprite: ^(depth: 1))]"#, "needs a `frame`"),
    (r#"entities: [(name: "hero"), (parent: ^"heor")]"#, r#"did you mean "hero"?"#),
    (r#"entities: [(name: "a"), (name: ^"a")]"#, "another entity is already called"),
    (r#"entities: [(name: "a", parent: ^"b"), (name: "b", parent: "a")]"#, "in a circle"),
    (r#"entities: [(position: ^(NaN, 0))]"#, "must be finite"),
    (r#"entities: [(copies: ^0)]"#, "at least one copy"),
    (r#"entities: [(group: ^"defalt")]"#, r#"did you mean "default"?"#),
    (r#"entities: [(components: {"lamp": ^(radius: 1)})]"#, r#"there is no component "lamp""#),
    (r#"entities: [(layer: (factor: 1, scale: ^0))]"#, "over zero"),
    (r#"entities: [(tweens: [(field: ^"positon", to: 1)])]"#, r#"did you mean "position"?"#),
    (
        r#"entities: [(tweens: [(field: ^"alpha", to: 1)])]"#,
        r#"no component with the field "alpha""#,
    ),
    (r#"entities: [(tweens: [(field: "x", to: ^(1, 2))])]"#, r#"the field "x" takes a number"#),
    (r#"entities: [(tweens: [(field: "x", to: 1, ease: ^"quad_ot")])]"#, "did you mean"),
    (r#"entities: [(tweens: [^(field: "x", to: 1)])]"#, "`duration` is missing"),
    (r#"entities: [(tweens: [^(field: "x", to: 1, by: 1)])]"#, "just one of"),
    (
        r#"entities: [(tweens: [^(field: "x", to: 1, plays: "forever", duration: (min: "1s", max: "0s"))])]"#,
        "endless",
    ),
    (r#"sheets: {"b": ^"pgae.png"}"#, r#"did you mean "page.png"?"#),
    (
        r#"sheets: {"b": (pages: ["page.png"], frames: [(), ^(rect: (9, 0, 9, 1))])}"#,
        "outside the image",
    ),
    (r#"sheets: {"art": ^"page.png"}"#, "another sheet is already called"),
    (
        r#"sheets: {"b": "art.ron"}, entities: [(animator: ^"walk")]"#,
        r#"write "art/walk" or "b/walk""#,
    ),
    (r#"clips: {"c": ^(frames: [])}"#, "no frames"),
    (r#"emitters: {"e": (clip: "walk", rate: ^-1)}"#, "`rate`"),
    (r#"emitters: {"e": (clip: "walk", on_marker: [(marker: ^"step", count: 1)])}"#, "no marker"),
    (
        r#"machines: {"m": (states: {"walk": (transitions: [^(to: "wakl")])})}"#,
        r#"did you mean "walk"?"#,
    ),
    (
        r#"machines: {"m": (params: {"calm": Bool}, states: {"walk": ()}, any_state: [(to: "walk", when: [^"clam"])])}"#,
        r#"did you mean "calm"?"#,
    ),
    (
        r#"timelines: {"t": (steps: [Label("hit"), Call(at: ^"hti+=1s", name: "c")])}"#,
        r#"did you mean "hit"?"#,
    ),
    (r#"timelines: {"t": (steps: [Call(at: ^"+=2", name: "c")])}"#, "names its unit"),
    (
        r#"timelines: {"t": (steps: [Wait("1s"), Sequence(steps: [^Tween(field: "x", to: 1)])])}"#,
        "duration",
    ),
    (
        r#"timelines: {"t": (steps: [^Play(target: "a", clip: "walk")])}, entities: [(name: "a")]"#,
        "has no animator",
    ),
    (r#"timelines: {"t": (steps: [Play("walk")])}, play: [^"t"]"#, "only an entity can play it"),
    (
        r#"timelines: {"a": (steps: [Timeline("b")]), "b": (steps: [^Timeline("a")])}"#,
        "inside itself",
    ),
    (r#"sheets: {"b": ^"art\page.png"}"#, "a single backslash starts an escape; write `/`"),
    (r#"sheets: {"b": ^"C:\users\page.png"}"#, "a single backslash starts an escape"),
    (r#"sheets: {"b": ^"art\tiles.png"}"#, "its backslash starts an escape; write `/`"),
    (r#"sheets: {"b": ^"art\", "c": "page.png"}"#, r#"does not end at `\"`"#),
    (r#"entities: [] ^# it's (empty"#, "a comment starts with `//`, not `#`"),
    (r#"view: (background: ^#ff8800)"#, r##"goes in double quotes: "#ff8800""##),
    (r#"entities: [(name: ^"hero, animator: "walk")]"#, "no closing quote"),
    (r#"entities: [(position: ^(1, 2, animator: "walk")]"#, "this `(` is not closed before"),
    (r#"entities: [^(name: "a", (name: "b")]"#, "this `(` is not closed before the `]` on line 2"),
    (r#"entities: ^[(name: "a"),"#, "this `[` is not closed before the `)` on line 3"),
    (r#"view: ^(size: (1, 2), entities: []"#, "this `(` is not closed before"),
    (r#"entities: [(name: "a")^)]"#, "this `)` has no `(` left to close"),
    (r#"entities: [(sprite: (^opacity: 0.5))]"#, "it is the alpha of the tint"),
    (r#"entities: [(^opacity: 0.5)]"#, "it is the alpha of the sprite's tint"),
    (r#"entities: [(tweens: [(field: ^"opacity", to: 1)])]"#, r#"it is called "alpha""#),
    (r#"entities: [(sprite: ^"walk")]"#, r#""walk" is a clip, not a frame"#),
    (r#"entities: [(animator: ^"art")]"#, r#""art" is a sheet, not a clip"#),
    (r#"entities: [(animator: (machine: ^"walk"))]"#, r#""walk" is a clip, not a machine"#),
    (
        r#"machines: {"m": (states: {"walk": ()})}, entities: [(animator: ^"m")]"#,
        r#""m" is a machine, not a clip: an entity runs it with `animator: (machine: "m")`"#,
    ),
    (
        r#"machines: {"m": (params: {"cheer": Bool}, states: {"walk": ()}, any_state: [(to: "walk", when: [^"!cheer"])])}"#,
        r#"write "not cheer""#,
    ),
    (
        r#"machines: {"m": (params: {"a": Number, "b": Bool}, states: {"walk": ()}, any_state: [(to: "walk", when: [^"a > 1 && b"])])}"#,
        r#"`when: ["a > 1", "b"]`"#,
    ),
    (
        r#"machines: {"m": (states: {"walk": ()}, any_state: [(to: "walk", when: [^"a || b"])])}"#,
        "a transition of its own",
    ),
    (
        r#"emitters: {"e": (clip: "walk", spin: ^(min: 90, max: -90))}"#,
        "`min` is 90, which is above the `max` of -90",
    ),
    (
        r#"emitters: {"e": (clip: "walk", lifetime: ^(min: "2s", max: "500ms"))}"#,
        "`min` is 2s, which is above the `max` of 500ms",
    ),
];

#[test]
fn every_fault_is_named_with_its_file_line_and_column_and_changes_nothing() {
    let mut game = Game::default();
    let wrong = CASES.iter().filter_map(|&(marked, message)| {
        let column = marked.chars().position(|character| character == '^').unwrap() + 1;
        let error = game.try_spawn(&marked.replace('^', "")).unwrap_err().to_string();
        let is_right =
            error.starts_with(&format!("scene.ron:2:{column}: ")) && error.contains(message);
        (!is_right).then(|| format!("{marked}\n    at {column}: {error}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
    assert_eq!((game.world.len(), game.sheets.sheets().len()), (0, 0));
    assert_eq!((game.anim.clips().iter().count(), game.anim.clocks().groups().len()), (0, 1));
}

#[test]
fn a_fault_in_an_included_file_names_that_file() {
    let broken = "(version: 1,\n  clips: {\"c\": (frames: [\"nothing\"])})";
    let files = files().with("scene.ron", document("")).with("art.ron", broken);
    let loaded = Loader::new(files).scene("scene.ron").unwrap();
    let error = Scene::check(&loaded, &Animations::new(), &SceneOptions::new()).unwrap_err();
    assert_eq!(error.to_string(), r#"art.ron:2:26: there is no frame "nothing""#);
}

#[test]
fn a_fault_in_an_edited_document_is_placed_by_its_path() {
    let edit = Document::from_ron(&document(r#"entities: [(), (sprite: "x")]"#)).unwrap();
    let edited = load("").unwrap().edited(&edit).unwrap();
    let error = Scene::check(&edited, &Animations::new(), &SceneOptions::new()).unwrap_err();
    assert_eq!(error.place(), Some(&Place::Entry("entities[1].sprite.frame".into())));
    assert!(edited.edited(&Document::default()).is_none());
}
