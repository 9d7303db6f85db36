//! Damages every kind of file at random. Each must load and be usable, or be refused by name.

use tempora_assets::{LoadErrorKind, Loader, encode_png};
use tempora_core::Rng;
use tempora_sprite::Sheets;
use tempora_state::Clips;

use crate::aseprite_document::LAYERED;
use crate::fonts;
use crate::support::*;

const ROUNDS: u64 = 1500;

const NUMBERS: [&str; 16] = [
    "0",
    "1",
    "2",
    "7",
    "-1",
    "0.5",
    "-0.5",
    "300",
    "16385",
    "4294967295",
    "18446744073709551616",
    "1e-320",
    "1e308",
    "NaN",
    "null",
    "",
];
const TOKENS: [&str; 16] =
    ["{", "}", "[", "]", "\"", "\\", ",", ":", "<", "/>", "&", "\n", "\n\n", "//", "/*", "é"];

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let mut offset = || rng.below(bytes.len() as u64 + 1) as usize;
    let (at, other) = (offset(), offset());
    let near = (at + rng.below(24) as usize).min(bytes.len());
    let (range, replacement) = match rng.below(10) {
        0 => (at..bytes.len(), Vec::new()),
        1 => (at..near, Vec::new()),
        2 => (other..other, bytes[at..near].to_vec()),
        3 => (at..at, rng.pick(&TOKENS).unwrap().as_bytes().to_vec()),
        4..7 => {
            let byte = [rng.next_u64() as u8, rng.below(4) as u8, 255][rng.below(3) as usize];
            (at..(at + 1).min(bytes.len()), vec![byte])
        }
        // Swapping a number keeps the syntax, and so reaches the checks behind the parser.
        _ => {
            let start = (at..bytes.len()).find(|&at| bytes[at].is_ascii_digit()).unwrap_or(at);
            let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            (start..start + length, rng.pick(&NUMBERS).unwrap().as_bytes().to_vec())
        }
    };
    bytes.splice(range, replacement);
}

/// Loads `sheet` with `target` damaged in many ways, and `repair` applied to it.
fn survive(sheet: &str, target: &str, original: &[u8], repair: fn(&mut [u8])) {
    let mut loader = Loader::new(files().with("hash.json", HASH).with("cells.esanim", ESANIM));
    let (sheets, mut loaded) = (Sheets::new(), 0);
    for round in 0..ROUNDS {
        let mut rng = Rng::keyed(original.len() as u64, round);
        let mut bytes = original.to_vec();
        for _ in 0..=rng.below(3) {
            mutate(&mut bytes, &mut rng);
        }
        repair(&mut bytes);
        loader.source_mut().insert(target, bytes);

        let error = match loader.sheet(sheet) {
            Ok(mut sheet) => {
                loaded += 1;
                let complete = sheet.pages.iter().all(|page| page.image.is_some());
                let installed = sheet.install(&mut sheets.clone(), &mut Clips::new(), "");
                // A damaged size can ask for a quarter of a billion blank pixels.
                if complete
                    && sheet.frames.iter().all(|frame| frame.source_size.max_element() < 500)
                {
                    let checksums =
                        |report| serde_json::to_value(report).unwrap()["frames"].clone();
                    let before = checksums(sheet.report());
                    sheet.pack().unwrap();
                    let after = checksums(sheet.report());
                    assert!(
                        (0..sheet.frames.len()).all(|i| before[i]["crc32"] == after[i]["crc32"]),
                        "round {round}"
                    );
                }
                let Err(error) = installed else { continue };
                let is_too_long = error.message().contains("one hour");
                assert!(
                    is_too_long || error.kind() == LoadErrorKind::NotFound,
                    "round {round}: {error}"
                );
                error
            }
            Err(error) => error,
        };
        assert!(error.file().is_some() && !error.message().is_empty(), "round {round}: {error}");
    }
    assert!(loaded > ROUNDS / 100, "only {loaded} rounds got past the parser");
}

fn survive_as_sheet(original: impl AsRef<[u8]>) {
    survive("pixi-0.json", "pixi-0.json", original.as_ref(), |_| {});
}

#[test]
fn damaged_packer_json_never_panics() {
    [HASH, ARRAY, PHASER, PIXI_0].into_iter().for_each(survive_as_sheet);
}

#[test]
fn a_damaged_aseprite_export_never_panics() {
    survive_as_sheet(ASEPRITE);
    survive_as_sheet(edited(&ASEPRITE.replace("hero ", "hero (body) "), "(body) 2", "(hat) 2"));
    survive_as_sheet(edited(
        &ASEPRITE.replace("hero ", "walk_"),
        r#""back", "from": 1"#,
        r#""walk", "from": 0"#,
    ));
}

#[test]
fn a_damaged_aseprite_document_never_panics() {
    survive_as_sheet(LAYERED);
}

#[test]
fn damaged_sparrow_xml_never_panics() {
    survive_as_sheet(SPARROW);
    survive_as_sheet(SPARROW.replace("rotated", r#"flipX="1" flipY="1" rotated"#));
}

#[test]
fn a_damaged_libgdx_atlas_never_panics() {
    [LEGACY_ATLAS, CURRENT_ATLAS].into_iter().for_each(survive_as_sheet);
}

#[test]
fn a_damaged_esanim_or_meta_file_never_panics() {
    survive_as_sheet(ESANIM);
    survive("cells.esanim", "page.png.meta", format!(r#"{{"uuid": "{UUID}"}}"#).as_bytes(), |_| {});
}

#[test]
fn a_damaged_bmfont_never_panics() {
    [fonts::TEXT.as_bytes(), fonts::XML.as_bytes(), fonts::BINARY]
        .into_iter()
        .for_each(survive_as_sheet);
}

#[test]
fn damaged_utf16_never_panics() {
    survive_as_sheet(CURRENT_ATLAS.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
}

#[test]
fn a_damaged_png_never_panics() {
    // Without a good checksum, a damaged header would never be acted on.
    let fix_header = |png: &mut [u8]| {
        if png.len() >= 33 {
            let checksum = crc32fast::hash(&png[12..29]);
            png[29..33].copy_from_slice(&checksum.to_be_bytes());
        }
    };
    survive("hash.json", "page.png", &encode_png(&page()), fix_header);
}
