use tempora::assets::{Loader, MemoryFiles};
use tempora::prelude::*;
use tempora::scene::{Diagnosis, LiveScene, SceneOptions, Update};
use tempora::{Align, Label};

use crate::support::*;

const FONT: &str = "common lineHeight=6
page id=0 file=page.png
char id=97 x=4 y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance=5";

const SCENE: &str = r##"
sheets: {"ui": "ui.fnt"},
entities: [
    (name: "title", sprite: (tint: "#f00"), label: (text: "aaaa", font: "ui", align: Right, shown: 0),
     tweens: [(field: "shown", to: 4, duration: "400ms")]),
    (name: "note", label: "Hi"),
]"##;

fn files_with(scene: &str) -> MemoryFiles {
    files().with("ui.fnt", FONT).with("scene.ron", document(scene))
}

#[test]
fn a_label_is_typed_out_and_follows_its_text_and_its_font_as_they_are_edited() {
    let mut game = Game::default();
    let mut live = LiveScene::new(files_with(SCENE), "scene.ron", SceneOptions::new());
    assert_eq!(live.poll(game.host(), Time::ZERO), Some(Update::Respawned));
    let title = live.scene().unwrap().entity("title").unwrap();
    game.step(ms(200));

    let edits = [
        ("ui.fnt", FONT.replace("xadvance=5", "xadvance=7"), 28.0),
        ("scene.ron", document(&SCENE.replace("aaaa", "aaa")), 21.0),
    ];
    for (file, text, width) in edits {
        live.source_mut().insert(file, text);
        let update = (0..2).find_map(|_| live.poll(game.host(), LiveScene::INTERVAL));
        assert_eq!(update, Some(Update::InPlace), "{file}");
        let label = game.world.get::<&Label>(title).unwrap();
        assert_eq!((label.shown, label.align()), (2, Align::Right));
        assert_eq!(label.size(&game.sheets), vec2(width, 6.0));
    }
}

#[test]
fn a_check_finds_wrong_fonts_and_missing_characters() {
    let found = |from, to| {
        let mut loader = Loader::new(files_with(&SCENE.replace(from, to)));
        let (anim, options) = (Animations::new(), SceneOptions::new());
        let found = Diagnosis::of_file(&mut loader, "scene.ron", &anim, &options);
        let errors = found.errors.iter().map(ToString::to_string);
        Vec::from_iter(errors.chain(found.warnings.iter().map(ToString::to_string))).join("\n")
    };
    assert_eq!(found("", ""), "");
    for (from, to, message) in [
        (r#"font: "ui""#, r#"font: "uu""#, r#"there is no font "uu"; did you mean "ui"?"#),
        (r#"font: "ui""#, r#"font: "art""#, r#"the sheet "art" is not a font"#),
        ("ui.fnt", "ui.fn", r#""ui.fn" was not found"#),
        ("shown: 0", "wrap: 0", "the width must be above 0"),
        (r#"label: "Hi""#, r#"label: "Hi", animator: "walk""#, "put it on a child"),
        ("aaaa", "abba", r#"the font lacks "b", so each shows as a box"#),
        ("Hi", "Hé", r#"the font lacks "é""#),
    ] {
        let found = found(from, to);
        assert!(found.contains(message) && found.lines().count() == 1, "{found}");
    }
}

#[test]
fn a_tween_from_nothing_ends_on_the_whole_text() {
    let mut game = Game::default();
    let body = r#"entities: [(name: "a", label: "four", tweens: [(field: "shown", from: 0, duration: "4s")])]"#;
    let label = game.spawn(body).entity("a").unwrap();
    for shown in [1, 2, 3, 4] {
        game.step(secs(1.0));
        assert_eq!(game.world.get::<&Label>(label).unwrap().shown, shown);
    }
}
