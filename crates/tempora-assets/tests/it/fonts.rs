//! BMFont files.

use glam::vec2;
use tempora_assets::{LoadErrorKind, Loader, encode_png};
use tempora_sprite::{FontDef, Glyph, Image, Sheets};

use crate::support::*;

pub(crate) const TEXT: &str = include_str!("../fixtures/bmfont/text.fnt");
pub(crate) const XML: &str = include_str!("../fixtures/bmfont/xml.fnt");
pub(crate) const BINARY: &[u8] = include_bytes!("../fixtures/bmfont/binary.fnt");

fn expected() -> Option<FontDef> {
    let glyphs = [
        Glyph::new(char::REPLACEMENT_CHARACTER, 3.0),
        Glyph::new(' ', 2.0),
        Glyph::new('A', 5.0).with_offset(vec2(-1.0, 1.0)),
        Glyph::new('é', 3.0).with_offset(vec2(0.0, 2.0)),
    ];
    let mut font = FontDef::new(5.0, glyphs);
    font.kerning.push(('A', 'é', -2.0));
    Some(font)
}

#[test]
fn the_three_forms_give_one_font() {
    for file in [TEXT.as_bytes(), XML.as_bytes(), BINARY] {
        let sheet = load(file);
        assert_eq!((&sheet.font, warnings(&sheet)), (&expected(), vec![]));
        assert_eq!(sheet.frame_image(2), Some(picture(&["abcd", "efgh", "ijkl"])));
        assert_eq!(sheet.frame_image(3), Some(picture(&["st", "uv"])));
        assert_eq!(sheet.pages[sheet.frames[3].page].name, "second.png");
        assert!(sheet.clips.is_empty() && sheet.install_font(&mut Sheets::new()).is_ok());
    }
}

#[test]
fn the_habits_of_other_tools_and_of_editors_change_nothing() {
    let habits = [
        (r#"charset="" unicode=1"#, "charset= unicode="),
        ("char id=65 ", r#"char letter=""" id=65 "#),
        ("char id=65 ", r#"char letter="=" id= 65 "#),
        ("char id=32 ", "char\tletter=\" \"\tid=32\t"),
        ("xadvance=5     page=0  chnl=15", "xadvance=5.0 // A"),
        ("id=-1", "id=4294967295"),
        ("count=4", "count=5"),
        (r#""page.png""#, "page.png"),
        ("\nkernings", "\n\nmetrics ascent=3.0\nkernings"),
    ];
    let utf16 = format!("\u{feff}{TEXT}").replace('\n', "\r\n");
    let utf16 = Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes));
    let edits = habits.map(|(from, to)| edited(TEXT, from, to).into_bytes());
    for file in edits.into_iter().chain([utf16, TEXT.split_once('\n').unwrap().1.into()]) {
        let sheet = load(file.clone());
        let text = String::from_utf8_lossy(&file);
        assert_eq!((&sheet.font, warnings(&sheet)), (&expected(), vec![]), "{text}");
    }
}

#[test]
fn a_font_may_begin_with_a_blank_character_on_no_page() {
    let sheet = load(edited(
        TEXT,
        "char id=-1",
        "char id=9 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=8 page=9\nchar id=-1",
    ));
    assert_eq!((sheet.frames.len(), sheet.pages.len()), (5, 2));
}

#[test]
fn ids_in_a_character_set_of_windows_become_its_characters() {
    let font = load(edited(TEXT, r#"charset="" unicode=1"#, r#"charset="RUSSIAN" unicode=0"#)).font;
    let font = font.unwrap();
    assert_eq!((font.glyphs[3].character, font.kerning[0].1), ('й', 'й'));
}

#[test]
fn grey_and_packed_pages_become_white_glyphs() {
    let first_texel = |pixel, text: String| {
        let page = encode_png(&Image::filled(16, 8, pixel).unwrap());
        let mut loader = Loader::new(files().with("page.png", page).with("a.fnt", text));
        loader.sheet("a.fnt").unwrap().frame_image(2).unwrap().pixels()[0]
    };
    let packed = edited(TEXT, "packed=0", "packed=1").replace("chnl=15", "chnl=2");
    assert_eq!(first_texel([90, 90, 90, 255], TEXT.into()), [255, 255, 255, 90]);
    assert_eq!(first_texel([10, 20, 30, 40], TEXT.into()), [10, 20, 30, 40]);
    assert_eq!(first_texel([10, 20, 30, 40], packed.clone()), [255, 255, 255, 20]);
    let outlined = edited(&packed, "alphaChnl=0", "alphaChnl=2");
    assert_eq!(first_texel([10, 20, 30, 40], outlined), [0, 0, 0, 40]);
}

#[test]
fn a_faulty_font_is_refused_with_its_place() {
    let faults = [
        (edited(TEXT, "xadvance=5 ", "xadvance=five "), ":8:1: `xadvance` is \"five\""),
        (edited(XML, r#" yoffset="1""#, ""), ":12:5: `yoffset` is missing"),
        (edited(TEXT, "x=11 ", "x=15 "), ": char id=233: 2 × 2 at (15, 0) is outside"),
        (edited(TEXT, "page=1", "page=7"), ": char id=233: there is no page 7"),
        (edited(TEXT, "id=65", "id=55296"), ": char id=55296: this is no character"),
        (edited(TEXT, "lineHeight=5", "lineHeight=0"), ": `lineHeight` must be above 0"),
        (edited(XML, "<chars", "<distanceField/><chars"), "a distance field"),
    ];
    for (text, message) in faults {
        let error = refusal(text).to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!(refusal(&BINARY[..BINARY.len() - 1]).to_string().contains("cut short"));
    let cut = load(TEXT.split_once("char id=65").unwrap().0);
    assert_eq!(warnings(&cut), ["it has 2 of its 4 characters; is it cut short?"]);
}

#[test]
fn a_font_and_a_sheet_are_not_taken_for_each_other() {
    let error = load(HASH).install_font(&mut Sheets::new()).unwrap_err();
    assert_eq!(error.kind(), LoadErrorKind::Unsupported);
    let folder = tempfile::tempdir().unwrap();
    assert!(load(TEXT).save_ron(folder.path().join("font.ron")).is_err());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
