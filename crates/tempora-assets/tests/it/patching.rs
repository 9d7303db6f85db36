//! Writing an edit into a file's own text.

use glam::vec2;
use tempora_assets::document::{Document, EntityDoc, Step, TimelineDoc, Vary};
use tempora_assets::internal::Original;
use tempora_core::{Rng, ms};

const SCENE: &str = r##"// The meadow.
#![enable(implicit_some)]
(
  version: 1,
  sheets: {
    "art": (file: "art.json"), // from the artist
    "sky": "sky.png",
  },
  timelines: {"t": (steps: [Wait("60f@24"), /* then */ Call("go")])},
  entities: [
    // The player.
    (name: "hero", position: (1_0.0, 20.50), sprite: (frame: "a", visible: true)), // ours

    // Enemies.
    (name: Some("bat"), rotation: 0x10),
    (
      name: "rat", copies: 3,
      sprite: (tint: "#F80", frame: r"r"), // warm
      tweens: [(field: "x", to: 5, duration: "12f@24")]
    ),
  ],
  play: [
    // Nothing yet.
  ],
)
// The end."##;

fn patched(text: &str, edit: impl FnOnce(&mut Document)) -> String {
    let mut document = Document::from_ron(&text.replace('\r', "\n")).unwrap();
    edit(&mut document);
    let bytes = Original::new(text.as_bytes()).unwrap().patch_ron(&document.to_ron().unwrap());
    String::from_utf8(bytes.expect("the patch reads back")).unwrap()
}

/// Checks that `edit` changes the scene's `from` into `to`, with any line endings.
#[track_caller]
fn assert_changes(edit: impl Fn(&mut Document), from: &str, to: &str) {
    assert_eq!(SCENE.matches(from).count(), 1, "{from}");
    for newline in ["\n", "\r\n", "\r"] {
        let expected = SCENE.replace(from, to).replace('\n', newline);
        let found = patched(&SCENE.replace('\n', newline), &edit);
        assert!(found == expected, "with {newline:?}:\n{}", found.replace('\r', "\\r\n"));
    }
}

fn entity(text: &str) -> EntityDoc {
    Document::from_ron(&format!("(version: 1, entities: [{text}])")).unwrap().entities.remove(0)
}

#[test]
fn no_edit_changes_no_byte_in_any_encoding() {
    let text = SCENE.replace("meadow", "pré").replacen('\n', "\r\n", 5);
    let marked = format!("\u{feff}{text}");
    let variants: [Vec<u8>; 4] = [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|c| c as u8).collect(),
        marked.into_bytes(),
    ];
    let same = Document::from_ron(SCENE).unwrap().to_ron().unwrap();
    for bytes in variants {
        assert_eq!(Original::new(&bytes).unwrap().patch_ron(&same), Some(bytes));
    }
}

#[test]
fn a_name_that_the_encoding_cannot_hold_turns_the_file_into_utf8() {
    let original = Original::new(b"// pr\xe9\n(version: 1, entities: [(name: \"a\")])").unwrap();
    let bytes = original.patch_ron(r#"(version: 1, entities: [(name: "月")])"#).unwrap();
    assert_eq!(bytes, "// pré\n(version: 1, entities: [(name: \"月\")])".as_bytes());
}

#[test]
fn a_changed_value_leaves_its_neighbours_spellings() {
    assert_changes(|it| it.entities[0].position = Vary::from(vec2(10., 7.)), "20.50", "7");
    assert_changes(|it| it.entities[1].name = Some("owl".into()), r#""bat""#, r#""owl""#);
    let hide = |it: &mut Document| it.entities[0].sprite.as_mut().unwrap().visible = false;
    assert_changes(hide, "visible: true", "visible: false");
    let relink = |it: &mut Document| it.sheets.0[0].1.file = Some("new.json".into());
    assert_changes(relink, "art.json", "new.json");
}

#[test]
fn a_field_comes_and_goes_in_its_place() {
    let turn = |it: &mut Document| it.entities[0].rotation = Vary::from(45.);
    assert_changes(turn, "20.50),", "20.50), rotation: 45,");
    assert_changes(|it| it.entities[1].rotation = Vary::from(0.), ", rotation: 0x10", "");
    assert_changes(|it| it.entities[2].name = None, r#"name: "rat", "#, "");
    let still = |it: &mut Document| it.entities[2].tweens.clear();
    let tweens = "), // warm\n      tweens: [(field: \"x\", to: 5, duration: \"12f@24\")]";
    assert_changes(still, tweens, ") // warm");
}

#[test]
fn short_forms_keep_their_spelling_and_long_ones_their_length() {
    let place = |it: &mut Document| {
        let Step::Wait(wait) = &mut it.timelines.0[0].1.steps[0] else { unreachable!() };
        wait.at = Some("1s".into());
    };
    assert_changes(place, r#"Wait("60f@24")"#, r#"Wait(at: "1s", duration: "60f@24")"#);
    let plain = |it: &mut Document| it.entities[2].sprite = entity(r#"(sprite: "r")"#).sprite;
    assert_changes(plain, r##"tint: "#F80", "##, "");
}

#[test]
fn a_renamed_key_keeps_its_value_and_comment() {
    assert_changes(|it| it.sheets.0[0].0 = "all".into(), r#""art":"#, r#""all":"#);
}

#[test]
fn a_moved_entry_takes_its_comments_even_if_it_was_edited() {
    let text = patched(SCENE, |it| {
        it.entities[0].position = Vary::from(vec2(10., 7.));
        it.entities.rotate_left(1);
    });
    let hero = "    ),\n    // The player.\n    (name: \"hero\", position: (1_0.0, 7), sprite";
    assert!(text.contains(hero) && text.contains("// ours\n  ],"), "{text}");
    assert!(text.contains("entities: [\n    // Enemies.\n    (name: Some"), "{text}");
}

#[test]
fn the_comments_above_a_removed_entry_stay() {
    let bat = "    (name: Some(\"bat\"), rotation: 0x10),\n";
    assert_changes(|it| drop(it.entities.remove(1)), bat, "");
    let hero = SCENE.lines().find(|line| line.contains("hero")).unwrap();
    assert_changes(|it| drop(it.entities.remove(0)), &format!("{hero}\n"), "");
    let text = patched(SCENE, |it| it.entities.clear());
    assert!(text.contains("entities: [\n    // The player.\n\n    // Enemies.\n  ],"), "{text}");
}

#[test]
fn an_added_entry_is_laid_out_like_those_around_it() {
    let owl = |it: &mut Document| it.entities.insert(2, entity(r#"(name: "owl")"#));
    assert_changes(owl, "0x10),\n", "0x10),\n    (name: \"owl\"),\n");
    let play = |it: &mut Document| {
        it.play = Document::from_ron(r#"(version: 1, play: ["t"])"#).unwrap().play;
    };
    assert_changes(play, "yet.\n", "yet.\n    \"t\",\n");
}

#[test]
fn a_line_that_grows_too_long_is_spread_out() {
    let text = patched("(\n\tversion: 1,\n\tentities: [(rotation: 1.50)],\n)", |it| {
        it.entities.extend(vec![entity(r#"(name: "one of a great many")"#); 6]);
    });
    let added = "\t\t(name: \"one of a great many\"),\n".repeat(6);
    assert_eq!(
        text,
        format!("(\n\tversion: 1,\n\tentities: [\n\t\t(rotation: 1.50),\n{added}\t],\n)")
    );
}

#[test]
fn a_field_that_returns_to_its_default_leaves_its_remark() {
    let text = "(version: 1, entities: [(\n  rotation: 5, // why\n  copies: 2,\n)])";
    let found = patched(text, |it| it.entities[0].rotation = Vary::from(0.));
    assert_eq!(found, text.replace("rotation: 5, ", ""));
}

#[test]
fn frames_that_gain_fields_keep_their_own_remarks() {
    let clip = |frames: &str| format!("(version: 1, clips: {{\"c\": (frames: [\n{frames}])}})");
    let timed =
        "  (frame: \"b\", duration: \"1s\"), // hit\n  (frame: \"c\", duration: \"1s\"), // rest\n";
    let plain = clip("  \"a\", // wind up\n  \"b\", // hit\n  \"c\", // rest\n");
    assert_eq!(patched(&plain, |it| *it = Document::from_ron(&clip(timed)).unwrap()), clip(timed));
}

#[test]
fn steps_that_go_into_a_group_keep_their_spellings_and_their_comments() {
    let text = r#"(version: 1, timelines: {"t": (steps: [
    // In.
    Tween(field: "x", to: 1, duration: "60f@24"), // one
    // Out.
    Tween(field: "y", to: 2), // two
    Call("end"),
])})"#;
    let found = patched(text, |it| {
        let steps = &mut it.timelines.0[0].1.steps;
        let mut group = TimelineDoc::default();
        group.steps.extend(steps.drain(..2));
        steps.insert(0, Step::Sequence(group));
    });
    let above = "[\n    // In.\n    // Out.\n    // two\n    Sequence(";
    assert!(found.contains(above) && found.contains("), // one\n    Call"), "{found}");
    assert!(found.contains("60f@24"), "{found}");
}

#[test]
fn json_gets_no_last_comma() {
    let original = Original::new(b"{\n  \"a\": [1.0], // one\n  \"b\": 2 // two\n}").unwrap();
    let bytes = original.patch_json(r#"{"a": [1.0, 3], "b": 2, "c": {"d": 4}}"#).unwrap();
    let expected = "{\n  \"a\": [1.0, 3], // one\n  \"b\": 2, // two\n  \"c\": {\"d\": 4}\n}";
    assert_eq!(String::from_utf8(bytes).unwrap(), expected);
}

#[test]
fn random_edits_of_oddly_laid_out_scenes_read_back_and_keep_the_comments_outside_them() {
    let tidy = include_str!("../../../../assets/platformer.ron");
    let tidy = Document::from_ron(tidy).unwrap().to_ron().unwrap();
    let gaps = ["", "", "", " ", "\n", "\n\n\t", " /* a\nb */ ", " // c\n", "\n// d\n  ", "/**/"];
    let mut rng = Rng::new(7);
    let mut below = |end: usize| rng.below(end as u64) as usize;
    for _ in 0..40 {
        let mut text = String::from("// first\n");
        let mut is_in_string = false;
        for c in tidy.chars() {
            is_in_string ^= c == '"';
            if !is_in_string && c.is_whitespace() {
                continue;
            }
            let is_punctuation = !is_in_string && ",)]}".contains(c);
            text.push_str(if is_punctuation { gaps[below(gaps.len())] } else { "" });
            text.push(c);
            let is_before_entry = !is_in_string && ",:[{".contains(c);
            text.push_str(if is_before_entry { gaps[below(gaps.len())] } else { "" });
        }
        let result = patched(&text, |it| {
            for _ in 0..1 + below(6) {
                let (a, b) = (below(it.entities.len()), below(it.entities.len()));
                let other = it.entities[b].clone();
                match below(8) {
                    0 => it.entities.swap(a, b),
                    1 => drop(it.entities.remove(a)),
                    2 => it.entities.insert(a, other),
                    3 => it.entities[a].sprite = other.sprite,
                    4 => it.entities[a].tweens = other.tweens,
                    5 => it.entities[a].position = other.position,
                    6 => it.entities[a].animator = other.animator,
                    _ => it.view.duration = Some(ms(a as i64)),
                }
            }
        });
        let before_entities = |text: &str| {
            text[text.find("sheets").unwrap()..text.find("entities").unwrap()].to_owned()
        };
        assert!(result.starts_with("// first\n"));
        assert_eq!(before_entities(&result), before_entities(&text));
    }
}
