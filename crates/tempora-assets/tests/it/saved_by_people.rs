//! A file as people really save it gives the same result as a clean one.

use std::path::Path;

use tempora_assets::{ImportedSheet, Loader, MemoryFiles, encode_png};

use crate::support::*;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn json_fixtures() -> impl Iterator<Item = &'static str> {
    text_fixtures().filter(|text| text.starts_with('{'))
}

/// Loads `text` as `sheet`, with the page at `image`.
fn load_beside(sheet: &str, text: &str, image: &str) -> ImportedSheet {
    Loader::new(MemoryFiles::new().with(sheet, text).with(image, encode_png(&page())))
        .sheet(sheet)
        .unwrap()
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    for text in [HASH, PHASER, ASEPRITE, ESANIM, SPARROW, LEGACY_ATLAS, CURRENT_ATLAS] {
        let text = text.replace("run", "büg走").replace("walk", "büg走");
        let (marked, clean) = (format!("\u{FEFF}{text}"), load(text.clone()));
        let variants = [
            marked.clone().into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(&text, u16::to_le_bytes),
            utf16(&text, u16::to_be_bytes),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.replace('\n', " \n \n").into_bytes(),
            text.trim().into(),
            text.replace('ü', "u\u{308}").into_bytes(),
        ];
        for (index, variant) in variants.into_iter().enumerate() {
            assert_eq!(load(variant), clean, "variant {index} of {text}");
        }
    }
}

#[test]
fn a_legacy_encoding_is_used_if_declared_and_otherwise_guessed_aloud() {
    let with_name = |text: &str, name: &[u8]| {
        let (before, after) = text.split_once("run_10").unwrap();
        load([before.as_bytes(), name, after.as_bytes()].concat())
    };
    let declared = with_name(&edited(SPARROW, "UTF-8", "Shift_JIS"), b"\x91\x96");
    assert_eq!((declared.frames[0].name.as_str(), warnings(&declared)), ("走", vec![]));

    let guessed = with_name(CURRENT_ATLAS, b"caf\xE9");
    assert_eq!(guessed.frames[0].name, "café");
    assert!(warnings(&guessed)[0].contains("Windows-1252"));
}

#[test]
fn numbers_and_flags_may_be_quoted_or_have_a_point() {
    fn rewritten(text: &str, rewrite: fn(&str) -> String) -> String {
        let outside_strings = |part: &str| {
            let words = part.split_inclusive([':', ',', '}', ' ']).map(|word| {
                let (value, end) = word.split_at(word.trim_end_matches([',', '}']).len());
                let is_scalar = value.parse::<i32>().is_ok() || value.parse::<bool>().is_ok();
                if is_scalar { rewrite(value) + end } else { word.to_owned() }
            });
            words.collect::<String>()
        };
        let parts = text.split('"').enumerate();
        let parts = parts.map(
            |(index, part)| if index % 2 == 0 { outside_strings(part) } else { part.to_owned() },
        );
        parts.collect::<Vec<_>>().join("\"")
    }

    for text in json_fixtures() {
        let quoted = rewritten(text, |value| format!(r#"" {}""#, value.to_uppercase()));
        let pointed = rewritten(text, |value| {
            value.parse::<f32>().map_or(value.into(), |number| format!("{number:?}"))
        });
        assert!(quoted != text && pointed != text);
        assert_eq!((load(quoted), load(pointed)), (load(text), load(text)));
    }
}

#[test]
fn comments_trailing_commas_and_unknown_fields_are_passed_over() {
    for text in json_fixtures() {
        let unknown = r#"{"note": ["a // b", "\"}", {"frames": null}], "note": 1, "x""#;
        let noisy = format!(
            "// Exported.\n{}",
            text.replace(r#"{"x""#, unknown).replace("}}", "}, /* é */ }")
        );
        assert_eq!(load(noisy), load(text));
    }
    assert_eq!(
        load(SPARROW.replace("<SubTexture", r#"<Note>hi</Note><SubTexture tint="red""#)),
        load(SPARROW)
    );
    assert_eq!(
        load(format!("author: me\n{}", CURRENT_ATLAS.replace("\nbounds", "\ntint: 1\nbounds"))),
        load(CURRENT_ATLAS)
    );
}

#[test]
fn an_image_is_found_through_backslashes_stale_folders_letter_case_and_accents() {
    let cases = [
        (r"img\page.png", "art/img/page.png"),
        (r"..\page.png", "page.png"),
        (r"C:\Users\artist\page.png", "art/page.png"),
        (r"\\studio\share\page.png", "art/page.png"),
        ("/home/artist/page.png", "art/page.png"),
        ("page.png", "art/Page.PNG"),
        ("IMG/page.png", "art/img/page.png"),
        ("café.png", "art/cafe\u{301}.png"),
    ];
    for (written, actual) in cases {
        for (text, name) in [
            (HASH, written.replace('\\', r"\\")),
            (SPARROW, written.into()),
            (CURRENT_ATLAS, written.into()),
        ] {
            let sheet = load_beside("art/hero", &edited(text, "page.png", &name), actual);
            assert_eq!((sheet.pages[0].name.as_str(), warnings(&sheet)), (written, vec![]));
            assert_pictures(&sheet, &atlas_frames());
        }
    }
}

#[test]
fn an_image_renamed_with_its_sheet_is_used_with_a_warning() {
    for name in ["hero.json", "hero.atlas.txt"] {
        let sheet = load_beside(name, HASH, "hero.png");
        assert_eq!(sheet.pages[0].file.as_deref(), Some(Path::new("hero.png")));
        assert_eq!(warnings(&sheet), [r#""hero.png" was used in place of the image "page.png""#]);
    }
    // With two pages there is no telling which of them it is.
    assert!(
        load_beside("hero.json", PHASER, "hero.png").pages.iter().all(|page| page.image.is_none())
    );
}

#[test]
fn an_image_in_another_format_is_named_and_a_png_of_it_is_used() {
    let files =
        files().with("a.json", edited(HASH, "page.png", "page.pvr")).with("page.pvr", "PVR\x03");
    let sheet = Loader::new(files).sheet("a.json").unwrap();
    assert_pictures(&sheet, &atlas_frames());
    assert_eq!(warnings(&sheet)[0], "page.pvr: this is a PVR image; export it as PNG");
}

#[test]
fn an_image_of_another_size_than_declared_is_a_warning() {
    let sheet = load(edited(HASH, r#""w":16"#, r#""w":32"#));
    assert_eq!(
        warnings(&sheet),
        [r#"the image "page.png" is 16 × 8, not 32 × 8; one of the files may be out of date"#]
    );
}
