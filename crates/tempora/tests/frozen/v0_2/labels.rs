//! Labels, and the fonts that they are set in.

use tempora::assets::{Loader, MemoryFiles, encode_png};
use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{
    Align, DrawList, DrawOrder, FontDef, FontId, Glyph, Grid, Image, Label, SheetDef, SheetError,
};

use super::Outcome;

/// Puts the top left of a label's box at its entity.
const CORNER: Sprite = Sprite::BLANK.with_pivot(Vec2::ZERO);

fn extracted(world: &mut World, sheets: &Sheets) -> DrawList {
    let mut list = DrawList::new();
    list.extract(world, &mut DrawOrder::new(), sheets, &Camera::top_left(200, 100), &Serial);
    list
}

/// The top left corner of each glyph.
fn corners(label: &Label, sheets: &Sheets) -> Vec<Vec2> {
    let mut world = World::new();
    world.spawn((Transform::IDENTITY, CORNER, label.clone()));
    extracted(&mut world, sheets).instances().iter().map(|quad| quad.bounds().min).collect()
}

#[test]
fn text_is_measured_wrapped_and_aligned() {
    let sheets = Sheets::new();
    let mut label = Label::new(FontId::BUILT_IN, 250);
    assert_eq!(
        (label.text(), label.font, label.shown),
        ("250", FontId::BUILT_IN, Label::ALL_CHARACTERS)
    );
    assert_eq!((label.align(), label.wrap()), (Align::Left, None));
    assert_eq!(label.size(&sheets), vec2(18.0, 11.0));

    let left = corners(&label, &sheets)[0];
    let centered = label.clone().with_wrap(60.0).with_align(Align::Center);
    assert_eq!(corners(&centered, &sheets)[0] - left, vec2(21.0, 0.0));
    label.set_wrap(Some(30.0));
    label.set_align(Align::Right);
    assert_eq!(corners(&label, &sheets)[0] - left, vec2(12.0, 0.0));

    label.set_text(format_args!("{} pts", 250));
    assert_eq!(label.size(&sheets), vec2(30.0, 22.0));
    label.set_wrap(None);
    label.set_text("\ta\nb\nc");
    assert_eq!(label.size(&sheets), vec2(30.0, 33.0));
    assert_eq!(Label::new(FontId::BUILT_IN, "e\u{301} b").character_count(), 3);
}

#[test]
fn a_label_is_typed_out_in_its_sprites_tint() -> Outcome {
    let (mut world, mut anim, sheets) = (World::new(), Animations::new(), Sheets::new());
    let label = Label::new(FontId::BUILT_IN, "Halt").with_shown(0);
    let length = label.character_count();
    let speech = world.spawn((Transform::IDENTITY, CORNER.with_tint(Color::hex(0xff0000)), label));
    assert!(extracted(&mut world, &sheets).instances().is_empty());

    anim.start(&mut world, Tween::to(speech, Label::SHOWN, length, ms(400)))?;
    anim.step(&mut world, ms(200))?;
    assert_eq!(world.get::<&Label>(speech)?.shown, 2);
    let list = extracted(&mut world, &sheets);
    assert_eq!(Vec::from_iter(list.instances().iter().map(|it| it.color)), [[255, 0, 0, 255]; 2]);
    Ok(())
}

#[test]
fn a_sheets_frames_make_a_font() -> Outcome {
    let (mut world, mut sheets) = (World::new(), Sheets::new());
    let page = sheets.add_texture(Image::filled(40, 6, [255; 4])?)?;
    let sheet_with = |font| SheetDef::grid("digits", [page], Grid::new(4, 6)).with_font(font);
    let empty = sheets.add_sheet(sheet_with(FontDef::new(8.0, [])));
    assert!(matches!(empty, Err(SheetError::InvalidFont { .. })));

    let glyphs = ('0'..='9').map(|digit| Glyph::new(digit, 6.0).with_offset(Vec2::Y));
    let mut digits = FontDef::new(8.0, glyphs);
    digits.kerning.push(('1', '2', -1.0));
    let Glyph { character, offset, advance, .. } = digits.glyphs[1];
    assert_eq!((digits.line_height, character, offset, advance), (8.0, '1', Vec2::Y, 6.0));
    let sheet = sheets.add_sheet(sheet_with(digits))?;
    let font = sheets[sheet].font().ok_or("no font")?;

    let label = Label::new(font, 123);
    assert_eq!(label.size(&sheets), vec2(17.0, 8.0));
    assert_eq!(corners(&label, &sheets), [vec2(0.0, 1.0), vec2(5.0, 1.0), vec2(11.0, 1.0)]);
    assert_eq!(String::from_iter(Label::new(font, "1x2y").missing_characters(&sheets)), "xy");

    let score = world.spawn((Transform::IDENTITY, CORNER, label));
    let list = extracted(&mut world, &sheets);
    let picked = [6.0, 10.0].map(|x| list.pick(&world, &sheets, vec2(x, 3.0)));
    assert_eq!(picked, [Some(score), None]);
    Ok(())
}

#[test]
fn a_bmfont_is_installed() -> Outcome {
    let font = "common lineHeight=6\n\
        page id=0 file=page.png\n\
        char id=97 x=4 y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance=5";
    let page = encode_png(&Image::filled(8, 4, [255; 4])?);
    let mut loader = Loader::new(MemoryFiles::new().with("ui.fnt", font).with("page.png", page));
    let mut sheets = Sheets::new();
    let font = loader.sheet("ui.fnt")?.install_font(&mut sheets)?;
    assert_eq!(Label::new(font, "aaa").size(&sheets), vec2(15.0, 6.0));
    Ok(())
}
