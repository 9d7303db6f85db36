use std::fs;

use egui::{Key, Modifiers};
use tempora::assets::document::{ColorDoc, InheritDoc, Vary};
use tempora::assets::load_sheet;
use tempora::{Color, ms};

use super::User;
use crate::folder::{BLINK, BLUE, Folder, GREEN, RED, SHOW};

const SPARKS: &str = r#"(version: 1, sheets: {"dot": "red.png"}, emitters: {"sparks": (frames: ["dot"], speed: (min: 10, max: 30))})"#;

#[test]
fn a_renamed_image_is_relinked_from_the_error() {
    let folder = Folder::new();
    fs::rename(folder.path("red.png"), folder.path("crimson.png")).unwrap();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.clicks(&["Relink red.png…", "Use crimson.png"]);
    assert_eq!(user.document().sheets.get("red").unwrap().file.as_deref(), Some("crimson.png"));
    assert_eq!(user.fault(), None);
}

#[test]
fn an_included_emitter_is_edited_in_its_own_file() {
    let folder = Folder::new();
    folder.write("fx/sparks.ron", &SPARKS.replace("red.png", "../red.png"));
    let mut user = User::opening(&folder, "level.ron", "(version: 1)");
    user.drag(user.center("sparks.ron"), user.center("Editing view"));
    user.clicks(&["Edit it in sparks.ron", "Try a burst"]);
    user.fill("Births", "40");
    user.clicks(&["Save", "level.ron"]);
    assert_eq!(user.file().scope().find(|it| &it.emitters, "sparks").unwrap().1.rate, 40.0);
}

#[test]
fn an_emitter_takes_a_gradient_a_curve_and_a_ribbon() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "sparks.ron", SPARKS);
    user.clicks(&[
        "Open the emitter sparks",
        "Gradient",
        "Size curve",
        "Ribbon",
        "Add a stop to the size curve",
    ]);
    user.fill("Gradient 2 in hex", "0f0");
    user.drag_by("Gradient stop 2", 500.0, 0.0);
    user.drag_by("Size curve stop 1", 0.0, -200.0);
    let emitter = user.document().emitters.get("sparks").unwrap();
    assert_eq!(
        (emitter.color_gradient[1], emitter.ribbon),
        ((1.0, ColorDoc(Color::hex(0x00_ff00))), true)
    );
    assert_eq!(emitter.size_curve, [(0.0, 1.0), (0.25, 1.0), (0.625, 0.5), (1.0, 0.0)]);
    assert_eq!(user.fault(), None);
}

#[test]
fn the_end_of_a_range_takes_the_other_along_only_if_it_stays_past_it() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "sparks.ron", SPARKS);
    user.click("Open the emitter sparks");
    for (field, typed, least, most) in [
        ("Launch speed to", "200", 10.0, 200.0),
        ("Launch speed", "250", 250.0, 250.0),
        ("Launch speed to", "5", 5.0, 5.0),
    ] {
        user.fill(field, typed);
        assert_eq!(
            user.document().emitters.get("sparks").unwrap().speed,
            Vary::Between(least, most)
        );
    }
}

#[test]
fn a_sprite_takes_a_hex_colour_its_effects_and_what_it_inherits() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.clicks(&["hat", "Outline", "Flash", "Own dissolve", "Inherits", "Alpha"]);
    user.fill("Tint in hex", "#ff880080");
    user.fill("Line width", "3");
    user.fill("Flash colour in hex", "no colour");
    let hat = &user.document().entities[1];
    let sprite = hat.sprite.as_ref().unwrap();
    assert_eq!(sprite.tint, ColorDoc(Color::from_rgba8([255, 136, 0, 128])).into());
    assert_eq!((sprite.outline.as_ref().unwrap().width, sprite.dissolve), (3.0, Some(0.5)));
    assert_eq!(
        (sprite.flash.as_ref().unwrap().color.0, &hat.inherit[..]),
        (Color::WHITE, &[InheritDoc::Alpha][..])
    );
    assert_eq!(user.fault(), None);
}

#[test]
fn one_machine_runs_on_another_sheets_clips() {
    let folder = Folder::new();
    let sheet = |frame| {
        format!(
            r##"(file: "strip.png", grid: (cell: (16, 16)), clips: {{"idle": (frames: ["#{frame}"])}})"##
        )
    };
    let text = format!(
        r#"(version: 1, sheets: {{"knight": {}, "bat": {}}}, entities: [(name: "foe", animator: "knight/idle")])"#,
        sheet(0),
        sheet(2)
    );
    let mut user = User::opening(&folder, "level.ron", &text);
    user.clicks(&["foe", "New machine", "Clip set", "knight", "foe", "Clip set", "bat"]);
    let mut scene = user.played(0);
    let input = scene.extract(&[tempora::Camera::new(4, 4)]);
    let picture = tempora::CpuRenderer::new(4, 4).unwrap().render(
        Color::BLACK,
        input.lists,
        input.sheets,
        &tempora::schedule::Serial,
    );
    assert_eq!(picture.unwrap().pixel(2, 2), Some(BLUE));
}

#[test]
fn another_folder_is_opened() {
    let (folder, other) = (Folder::new(), Folder::new());
    other.write("art/blink.ron", BLINK);
    let mut user = User::of(&folder);
    user.press(Modifiers::COMMAND, Key::O);
    user.fill("Folder", &folder.path("absent").to_string_lossy());
    assert!(user.sees("It cannot be opened"));
    user.fill("Folder", &other.root().to_string_lossy());
    user.clicks(&["File", "Open a folder…", "art/", "Open it"]);
    assert!(user.sees("blink.ron") && !user.sees("green.png"));
}

#[test]
fn a_clip_is_exported_as_a_gif_that_never_replaces_art_in_use() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "blink.ron", BLINK);
    user.clicks(&["File", "Export a GIF…"]);
    user.fill("Rate", "10");
    tempora_testing::wait_until("the GIF is written", || {
        user.0.step();
        user.sees("Exported blink.gif")
    });
    let gif = load_sheet(folder.path("blink.gif")).unwrap();
    assert_eq!(
        [0, 1, 2].map(|it| gif.frame_image(it).unwrap().pixel(8, 8).unwrap()),
        [RED, GREEN, BLUE]
    );
    assert_eq!((gif.frames.len(), gif.frames[0].duration), (3, Some(ms(100))));

    folder.write("level.ron", r#"(version: 1, sheets: {"blink": "blink.gif"})"#);
    let mut user = User::opening(&folder, "blink.ron", BLINK);
    user.clicks(&["File", "Export a GIF…"]);
    assert!(user.sees("There is already a blink.gif"));
}

#[test]
fn the_lists_say_why_a_file_is_left_out() {
    let folder = Folder::new();
    folder.write("hero.psd", "");
    folder.write("target/junk.png", "");
    folder.write("level.ron", SHOW);
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.click("2 left out");
    assert!(
        user.sees("hero.psd") && user.sees("Not a PNG") && user.sees("A folder of build output")
    );
    user.clicks(&["Add", "A clip or a picture…"]);
    assert!(user.sees("level.ron is left out: a scene would bring its entities along"));
}

#[test]
fn a_label_is_written_given_a_font_and_typed_out_by_a_timeline() {
    let folder = Folder::new();
    let font = "info size=16\ncommon lineHeight=16 base=16 scaleW=48 scaleH=16 pages=1\npage id=0 file=\"strip.png\"\n\
        char id=65 x=0 y=0 width=16 height=16 xoffset=0 yoffset=0 xadvance=16 page=0\n";
    folder.write("blocks.fnt", font);
    let mut user = User::opening(&folder, "level.ron", "(version: 1)");
    user.clicks(&[
        "Add",
        "A label",
        "Font",
        "From a file…",
        "blocks (font)",
        "Align",
        "Centre",
        "Text",
    ]);
    user.press(Modifiers::COMMAND, Key::A);
    user.0.event(egui::Event::Text("AAA".into()));
    user.settle();
    user.clicks(&["Pause", "Restart", "New timeline", "Add a step"]);
    user.choose("Tween", "shown");

    let label = user.document().entities[0].label.as_ref().unwrap();
    assert_eq!(
        (label.text.as_str(), label.font.as_deref(), label.align),
        ("AAA", Some("blocks"), tempora::Align::Center)
    );
    let glyphs = |time| {
        user.played(time).extract(&[tempora::Camera::top_left(640, 360)]).lists[0].instances().len()
    };
    assert_eq!([0, 500].map(glyphs), [0, 3]);
    let corners = user.played(0).outlines(0).next().unwrap();
    assert_eq!(corners[2] - corners[0], glam::vec2(48.0, 16.0));
}

#[test]
fn a_new_label_takes_no_name_of_an_included_entity() {
    let folder = Folder::new();
    folder.write("hud.ron", r#"(version: 1, entities: [(name: "label")])"#);
    let mut user = User::opening(&folder, "level.ron", r#"(version: 1, include: ["hud.ron"])"#);
    user.clicks(&["Add", "A label"]);
    assert_eq!(user.document().entities[0].name.as_deref(), Some("label_2"));
}
