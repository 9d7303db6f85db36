//! TrueType fonts. The expected numbers are the font's own, at its 1,000 units to the em.

use epaint_default_fonts::UBUNTU_LIGHT;
use tempora_assets::{FontOptions, ImportedSheet, LoadError, LoadErrorKind, Loader};
use tempora_core::Rng;
use tempora_sprite::{Label, Sheets};

use crate::support::*;

fn draw(bytes: &[u8], size: f32, characters: &str) -> Result<ImportedSheet, LoadError> {
    ImportedSheet::from_truetype(
        "a.ttf",
        bytes,
        &FontOptions::new(size).with_characters(characters),
    )
}

/// What is added between two characters, in the font's units.
fn kerning(bytes: &[u8], pair: (char, char)) -> Option<f32> {
    let pairs = draw(bytes, 125.0, "AVl").unwrap().font.unwrap().kerning;
    pairs.iter().find(|it| (it.0, it.1) == pair).map(|it| it.2 * 8.0)
}

#[test]
fn a_font_with_only_gpos_is_kerned() {
    assert_eq!(kerning(UBUNTU_LIGHT, ('A', 'V')), Some(-50.0));
    assert_eq!(kerning(UBUNTU_LIGHT, ('l', 'l')), None);
}

#[test]
fn a_font_with_only_the_older_table_is_kerned() {
    // One subtable of one pair: the glyphs of `V` and `A`, and -40.
    let table = [0, 1, 0, 20, 1, 1, 6, 0, 0, 57, 36, -40].map(i16::to_be_bytes).concat();
    let place = [UBUNTU_LIGHT.len(), table.len()].map(|it| (it as u32).to_be_bytes()).concat();
    let mut bytes = [UBUNTU_LIGHT, &table].concat();
    let count = usize::from(bytes[5]);
    let directory = &mut bytes[12..].as_chunks_mut::<16>().0[..count];
    let entry = directory.iter_mut().find(|entry| entry.starts_with(b"GPOS")).unwrap();
    entry.copy_from_slice(&[b"kern\0\0\0\0", &place[..]].concat());
    directory.sort_unstable();
    assert_eq!([('V', 'A'), ('A', 'V')].map(|pair| kerning(&bytes, pair)), [Some(-40.0), None]);
}

#[test]
fn a_glyph_is_white_and_stands_on_the_baseline_within_a_clear_border() {
    let sheet = draw(UBUNTU_LIGHT, 100.0, "I").unwrap();
    let font = sheet.font.as_ref().unwrap();
    let characters = String::from_iter(font.glyphs.iter().map(|it| it.character));
    assert_eq!((characters.as_str(), font.line_height), (" I\u{fffd}", 115.0));
    let (glyph, picture) = (font.glyphs[1], sheet.frame_image(1).unwrap());
    let (middle, bottom) = (picture.width() / 2, picture.height() - 1);
    assert_eq!((glyph.advance.round(), glyph.offset.y + bottom as f32), (25.0, 95.0));
    let column = [0, 2, bottom - 1, bottom].map(|y| picture.pixel(middle, y).unwrap());
    assert_eq!(column, [[0; 4], [255; 4], [255; 4], [0; 4]]);
}

#[test]
fn the_usual_characters_cover_europe_and_density_keeps_the_size() {
    let text = "Zażółć “gęślą” – 5 €, Καλημέρα, Привіт, Cafe\u{301}";
    let options =
        [FontOptions::new(20.0), FontOptions::new(20.0).with_density(2.0).with_characters(text)];
    let [plain, dense] = options.map(|options| {
        let (mut loader, mut sheets) =
            (Loader::new(files().with("a", UBUNTU_LIGHT)), Sheets::new());
        let font = loader.truetype("a", &options).unwrap().install_font(&mut sheets).unwrap();
        let label = Label::new(font, format_args!("{text}あ"));
        assert_eq!(String::from_iter(label.missing_characters(&sheets)), "あ");
        label.size(&sheets)
    });
    assert!(plain.x > 300.0 && plain.abs_diff_eq(dense, 1.0), "{plain} and {dense}");
}

#[test]
fn what_cannot_be_drawn_is_refused_or_reported() {
    let kind = |bytes, size, characters| draw(bytes, size, characters).unwrap_err().kind();
    assert_eq!(kind(UBUNTU_LIGHT, 2000.0, "a"), LoadErrorKind::Limit);
    assert_eq!(kind(UBUNTU_LIGHT, f32::NAN, "a"), LoadErrorKind::Malformed);
    assert_eq!(kind(UBUNTU_LIGHT, 16.0, "あ"), LoadErrorKind::Malformed);
    assert_eq!(kind(b"wOF2....", 16.0, "a"), LoadErrorKind::Unsupported);
    assert_eq!(kind(HASH.as_bytes(), 16.0, "a"), LoadErrorKind::Unsupported);
    assert!(draw(&UBUNTU_LIGHT[..UBUNTU_LIGHT.len() / 2], 16.0, "AV").is_err());
    assert_eq!(warnings(&draw(UBUNTU_LIGHT, 16.0, "aあ").unwrap()), ["the font lacks \"あ\""]);
}

#[test]
fn a_scene_gives_a_font_its_size() {
    let scene = |sheet: &str| {
        let text = format!(r#"(version: 1, sheets: {{"ui": {sheet}}})"#);
        Loader::new(files().with("a.ttf", UBUNTU_LIGHT).with("a.ron", text)).sheet("a.ron")
    };
    let sheet = scene(r#"(file: "a.ttf", font: (size: 50, density: 2, characters: "I"))"#).unwrap();
    assert_eq!((sheet.font.unwrap().line_height, sheet.frames[1].density), (115.0, 2.0));
    let error = scene(r#"(file: "page.png", font: 12.5)"#).unwrap_err();
    assert_eq!(error.to_string(), "page.png: this is not a TrueType or OpenType font");
}

#[test]
fn a_damaged_font_never_panics() {
    for round in 0..300 {
        let (mut rng, mut bytes) = (Rng::new(round), UBUNTU_LIGHT.to_vec());
        // The small tables come first, and damage to them matters most.
        for span in [400, 4000].into_iter().chain([bytes.len() as u64; 200]) {
            bytes[rng.below(span) as usize] = rng.next_u64() as u8;
        }
        let installed =
            draw(&bytes, 12.0, "AVé8").and_then(|it| it.install_font(&mut Sheets::new()));
        assert!(installed.err().is_none_or(|error| error.file().is_some()), "round {round}");
    }
}
