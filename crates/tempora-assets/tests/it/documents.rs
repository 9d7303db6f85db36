//! RON documents: reading, writing, including and converting.

use std::fs;

use tempora_assets::document::{Document, EntityDoc, GroupDoc, RawRon};
use tempora_assets::{Disk, Format, ImportedSheet, LoadErrorKind, Loader, MemoryFiles, load_sheet};

use crate::aseprite_document::LAYERED;
use crate::support::*;

const SCENE: &str = r##"(
    version: 1,
    sheets: {"é": "page.png"},
    timelines: {"t": (plays: "forever", steps: [Wait("250ms"), Call(at: "<", name: "c")])},
    entities: [
        (name: "a", copies: 9, position: (min: (0, 0), max: (0.1, -5)), scale: 2, sprite: "é"),
        (sprite: (text: "1.0, (", tint: "#ff880080"), components: {"lamp": (radius: 1.0)}),
    ],
)
"##;

fn refused(text: &str) -> (LoadErrorKind, String) {
    let error = Document::from_ron(text).unwrap_err();
    (error.kind(), error.to_string())
}

#[test]
fn a_tidy_file_is_saved_just_as_it_was_written() {
    assert_eq!(Document::from_ron(SCENE).unwrap().to_ron().unwrap(), SCENE);
    assert_eq!(Document::default().to_ron().unwrap(), "(\n    version: 1,\n)\n");
}

#[test]
fn empty_parentheses_are_all_defaults_and_a_word_without_quotes_is_not() {
    let text = "(\n    version: 1,\n    entities: [(sprite: (), components: {\"tag\": ()})],\n)\n";
    let document = Document::from_ron(text).unwrap();
    assert_eq!(document.entities[0].sprite, Some(Default::default()));
    assert_eq!(Document::from_ron(&document.to_ron().unwrap()).unwrap(), document);
    assert_eq!(document.entities[0].components.get("tag").unwrap().parse(), Ok(()));

    let message = refused("(version: 1, entities: [(), (), (sprite: bush)])").1;
    assert!(message.starts_with("1:42: ") && message.contains("without quotes"), "{message}");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let windows = SCENE.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let variants = [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
        SCENE.replace('é', "e\u{301}").into_bytes(),
        format!("// (\n#![enable(implicit_some)]\n/* /* \" */ */ {SCENE}").into_bytes(),
    ];
    for bytes in variants {
        let loaded = Loader::new(files().with("scene.txt", bytes)).scene("scene.txt").unwrap();
        assert_eq!(loaded.root().document(), &Document::from_ron(SCENE).unwrap());
    }
}

#[test]
fn paths_can_have_backslashes_and_another_letter_case() {
    let files = files().with("a/scene.ron", SCENE.replace("page.png", r"..\\PAGE.PNG"));
    let loaded = Loader::new(files).scene("a/scene.ron").unwrap();
    assert_pictures(loaded.root().sheets().next().unwrap(), &[page()]);
}

#[test]
fn comments_are_noticed_so_that_an_editor_can_warn_of_losing_them() {
    let has_comments = |text: &str| {
        Loader::new(MemoryFiles::new().with("a", text)).document("a").unwrap().has_comments()
    };
    assert!(has_comments("(version: 1) // the end\n"));
    assert!(!has_comments(r##"(version: 1, include: ["a//b", r#"c"/*"#])"##));
}

#[test]
fn a_newer_version_is_refused_as_such_whatever_else_it_holds() {
    let (kind, message) = refused("(lights: [1 ~ 2],\n version: 2)");
    assert_eq!(kind, LoadErrorKind::Unsupported);
    assert!(
        message.starts_with("2:11: this file is of version 2, and needs a newer Tempora"),
        "{message}"
    );
    assert!(refused("()").1.contains("begin with `version: 1,`"));
    assert!(refused("(version: 0)").1.contains("a whole number"));
    assert!(refused("(r#version: 0)").1.contains("a whole number"));
    assert_eq!(refused("(r#version: 2)").0, LoadErrorKind::Unsupported);
}

#[test]
fn an_unknown_version_is_refused_through_any_serde_format() {
    let read = |text| serde_json::from_str::<tempora_assets::document::Version>(text).ok();
    assert_eq!(["0", "1", "2"].map(|text| read(text).map(|it| it.number())), [None, Some(1), None]);
}

#[test]
fn every_part_of_a_file_that_was_cut_short_is_refused() {
    for (end, _) in SCENE.trim_end().char_indices() {
        assert!(Document::from_ron(&SCENE[..end]).unwrap_err().place().is_some());
    }
    assert_eq!(
        refused("(version: 1,\n entities: [\n(),\n").1,
        "2:12: the file ends before this `[` is closed"
    );
}

#[test]
fn deep_and_long_texts_are_refused_before_they_are_parsed() {
    let nested = |depth: usize| {
        format!(
            r#"(version: 1, entities: [(components: {{"a": {}{}}})])"#,
            "[".repeat(depth),
            "]".repeat(depth)
        )
    };
    assert_eq!(Document::from_ron(&nested(60)).unwrap().entities.len(), 1);
    assert_eq!(refused(&nested(61)).0, LoadErrorKind::Limit);
    assert_eq!(refused(&"(".repeat(1 << 20)).0, LoadErrorKind::Limit);
    assert_eq!(
        refused(&format!("(version: 1, entities: [{}])", "1,".repeat(1_000_001))).0,
        LoadErrorKind::Limit
    );
}

#[test]
fn included_files_come_first_and_once_each() {
    let including = |names: &str| format!("(version: 1, include: [{names}])");
    let files = MemoryFiles::new()
        .with("a.ron", including(r#""sub/b.ron", "c.ron""#))
        .with("sub/b.ron", including(r#""../c.ron""#))
        .with("c.ron", including(""));
    let loaded = Loader::new(files).scene("a.ron").unwrap();
    let names: Vec<_> =
        loaded.files().iter().map(|file| file.path().file_name().unwrap()).collect();
    assert_eq!(names, ["c.ron", "b.ron", "a.ron"]);
}

#[test]
fn files_that_name_each_other_or_nest_too_deep_are_refused() {
    for naming in [r#"(version: 1, include: ["?"])"#, r#"(version: 1, sheets: {"s": "?"})"#] {
        let mut files = MemoryFiles::new()
            .with("a.ron", naming.replace('?', "b.ron"))
            .with("b.ron", naming.replace('?', "./A.ron"));
        let error = Loader::new(&mut files).scene("a.ron").unwrap_err().to_string();
        assert!(
            error.starts_with("b.ron:1:") && error.ends_with("a.ron → b.ron → a.ron"),
            "{error}"
        );

        (0..99).for_each(|n| {
            files.insert(format!("{n}.ron"), naming.replace('?', &format!("{}.ron", n + 1)));
        });
        assert_eq!(Loader::new(files).scene("0.ron").unwrap_err().kind(), LoadErrorKind::Limit);
    }
}

#[test]
fn saving_replaces_the_whole_file_or_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.ron");
    let mut document = Document::default();
    let mut lamp = EntityDoc::default();
    lamp.components.insert("lamp", RawRon::new("( radius: 2, // wide\n)").unwrap());
    document.entities.push(lamp);
    document.save(&path).unwrap();

    let mut unreadable = document.clone();
    unreadable.groups.0 = vec![("twice".into(), GroupDoc::default()); 2];
    assert!(unreadable.save(&path).unwrap_err().to_string().contains("given twice"));
    assert!(document.save(folder.path().join("missing/scene.ron")).is_err());
    assert_eq!(Loader::new(Disk).document(&path).unwrap().document(), &document);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn every_format_converts_to_ron_without_loss() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sheet.ron");
    let timing = |sheet: &ImportedSheet| -> Vec<_> {
        sheet.frames.iter().map(|frame| (frame.duration, frame.markers.clone())).collect()
    };
    for original in text_fixtures().map(load).chain([load(LAYERED)]) {
        original.save_ron(&path).unwrap();
        let converted = load_sheet(&path).unwrap();
        assert_eq!(converted.format, Format::Ron);
        assert_pictures(&converted, &pictures(&original));
        assert_eq!((&converted.clips, &converted.slices), (&original.clips, &original.slices));
        assert_eq!(timing(&converted), timing(&original));
        if original.format != Format::Esanim {
            assert_eq!(converted.frames, original.frames);
        }
    }
}

#[test]
fn converting_refers_to_an_image_that_is_already_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    tempora_assets::save_png(&page(), folder.path().join("page.png")).unwrap();
    fs::create_dir(folder.path().join("out")).unwrap();
    let path = folder.path().join("out/page.ron");
    let written = load_sheet(folder.path().join("page.png")).unwrap().save_ron(&path).unwrap();
    assert!(fs::read_to_string(&path).unwrap().contains(r#"pages: ["../page.png"]"#));
    assert_eq!(written, [path]);
}
