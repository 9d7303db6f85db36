use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{
    Align, DrawList, DrawOrder, Flash, FontDef, FontId, Frame, Glyph, Grid, Image, Inherit, Label,
    Outline, PixelRect, Restore, ScreenSpace, SheetDef, tree_bounds,
};

use crate::sprite_effects::picture;
use crate::step_and_replay;

/// The font's characters, and the letter that the one texel of each is drawn as.
const GLYPHS: [(char, u8); 8] = [
    ('a', b'a'),
    ('b', b'b'),
    ('e', b'e'),
    ('é', b'E'),
    ('\u{301}', b'`'),
    ('-', b'_'),
    ('W', b'W'),
    ('字', b'Z'),
];

/// Every glyph is one texel at the bottom of a line of two, and `b` is kerned away from `W`.
fn font_def(sheets: &mut Sheets, advance: f32) -> SheetDef {
    let page = Image::from_fn(8, 1, |x, _| [GLYPHS[x as usize].1, 0, 0, 255]).unwrap();
    let glyphs = GLYPHS.map(|(it, _)| Glyph::new(it, advance).with_offset(Vec2::Y));
    let mut font = FontDef::new(2.0, glyphs);
    font.kerning.push(('W', 'b', 2.0));
    SheetDef::grid("font", [sheets.add_texture(page).unwrap()], Grid::new(1, 1)).with_font(font)
}

fn add_font(sheets: &mut Sheets) -> FontId {
    let def = font_def(sheets, 1.0);
    let sheet = sheets.add_sheet(def).unwrap();
    sheets[sheet].font().unwrap()
}

const CORNER: (Transform, Sprite) =
    (Transform::at(vec2(-4.0, -4.0)), Sprite::BLANK.with_pivot(Vec2::ZERO));

/// The rows of a picture 8 pixels square that have any letter, without the dots at their ends.
fn letters(world: &mut World, sheets: &Sheets) -> String {
    let image = picture(world, sheets, 8);
    let letter = |pixel: &[u8; 4]| char::from(pixel[0].clamp(b'.', b'~'));
    let rows = image.pixels().chunks(8).map(|row| String::from_iter(row.iter().map(letter)));
    let rows = rows.map(|row| row.trim_end_matches('.').to_owned());
    Vec::from_iter(rows.filter(|row| !row.is_empty())).join("|")
}

fn set(make: impl FnOnce(FontId) -> Label) -> String {
    let (mut sheets, mut world) = (Sheets::new(), World::new());
    world.spawn((CORNER.0, CORNER.1, make(add_font(&mut sheets))));
    letters(&mut world, &sheets)
}

#[test]
fn lines_are_kerned_and_aligned_without_their_trailing_spaces() {
    let aligned = |align| set(|font| Label::new(font, "WbWa\r\nab  \ne").with_align(align));
    assert_eq!(aligned(Align::Left), "W..bWa|ab|e");
    assert_eq!(aligned(Align::Center), "W..bWa|..ab|..e");
    assert_eq!(aligned(Align::Right), "W..bWa|....ab|.....e");
}

#[test]
fn lines_break_between_words_and_within_one_only_if_it_is_too_long() {
    let wrapped = |text| set(|font| Label::new(font, text).with_wrap(4.0));
    assert_eq!(wrapped("ab abab e"), "ab|abab|e");
    assert_eq!(wrapped("a-abab"), "a_|abab");
    assert_eq!(wrapped("ababab"), "abab|ab");
    assert_eq!(wrapped("aWb"), "aW|b");
    assert_eq!(wrapped("a字字字字字"), "aZZZ|ZZ");
    assert_eq!(set(|font| Label::new(font, "ab").with_wrap(-1.0)), "a|b");
    assert_eq!(set(|font| Label::new(font, "a").with_wrap(4.0).with_align(Align::Right)), "...a");
}

#[test]
fn an_accent_is_the_same_composed_or_apart() {
    for text in ["éá", "e\u{301}a\u{301}"] {
        // The font has `é` whole, and `á` only as its parts.
        assert_eq!(set(|font| Label::new(font, text)), ".`|Ea");
        assert_eq!(set(|font| Label::new(font, text).with_shown(1)), "E");
        assert_eq!(Label::new(FontId::BUILT_IN, text).character_count(), 2);
    }
}

#[test]
fn a_missing_character_shows_and_an_invisible_one_does_not() {
    let mut sheets = Sheets::new();
    let label = Label::new(add_font(&mut sheets), "\u{feff}a\u{ad}\u{200d}è");
    assert_eq!(String::from_iter(label.missing_characters(&sheets)), "è");
    assert!(set(|font| Label::new(font, "è")).starts_with('~'));
    assert_eq!(set(|font| Label::new(font, "\u{feff}a\u{ad}\u{200d}b")), "ab");
}

#[test]
fn the_built_in_font_draws_what_text_does() {
    let (sheets, mut world, camera) = (Sheets::new(), World::new(), Camera::new(99, 99));
    let (mut label, mut text) = (DrawList::new(), DrawList::new());
    world.spawn((CORNER.1, Label::new(FontId::BUILT_IN, "A b\n¿9")));
    label.extract(&mut world, &mut DrawOrder::new(), &sheets, &camera, &Serial);
    text.begin(&camera);
    text.draw_text(&Text::new("A b\n¿9", Vec2::Y));
    assert_eq!((label.instances(), text.instances().len()), (text.instances(), 4));
}

#[test]
fn a_tween_types_a_label_out_through_rollback_and_saves() {
    let (mut sheets, mut world, mut anim) = (Sheets::new(), World::new(), Animations::new());
    let label = Label::new(add_font(&mut sheets), "ab ba").with_align(Align::Right);
    let typing = |entity| Tween::from_to(entity, Label::SHOWN, 0, label.character_count(), ms(500));
    let entity = world.spawn((CORNER.0, CORNER.1, label.clone()));
    anim.start(&mut world, typing(entity)).unwrap();
    let before = anim.checksum(&world);
    assert_eq!((letters(&mut world, &sheets), anim.checksum(&world)), (String::new(), before));
    step_and_replay(&mut world, &mut anim, &sheets, ms(400));
    assert_eq!(letters(&mut world, &sheets), "ab.b");

    let saved = anim.save(&world, &sheets).unwrap();
    let mut moved = Sheets::new();
    assert!(anim.load(&mut world, &moved, &saved, Restore::Replace).is_err());
    moved.add_image("first", Image::filled(1, 1, [255; 4]).unwrap()).unwrap();
    add_font(&mut moved);
    anim.load(&mut world, &moved, &saved, Restore::Replace).unwrap();
    assert_eq!(letters(&mut world, &moved), "ab.b");
}

#[test]
fn a_label_follows_a_new_text_and_a_replaced_font() {
    let (mut sheets, mut world) = (Sheets::new(), World::new());
    let entity = world.spawn((CORNER.0, CORNER.1, Label::new(add_font(&mut sheets), "ab")));
    assert_eq!(letters(&mut world, &sheets), "ab");
    world.get::<&mut Label>(entity).unwrap().set_text("bee");
    assert_eq!(tree_bounds(&world, &sheets, entity), Some(Rect::new(-4.0, -3.0, 3.0, 1.0)));
    assert_eq!(letters(&mut world, &sheets), "bee");
    let wider = font_def(&mut sheets, 2.0);
    sheets.replace_sheet(sheets.id("font").unwrap(), wider).unwrap();
    assert_eq!(letters(&mut world, &sheets), "b.e.e");
}

#[test]
fn a_sprite_treats_the_box_as_its_frame() {
    let shown = |sprite: Sprite| {
        let (mut sheets, mut world) = (Sheets::new(), World::new());
        world.spawn((sprite, Label::new(add_font(&mut sheets), "ab")));
        letters(&mut world, &sheets)
    };
    assert_eq!(shown(Sprite::BLANK), "...ab");
    assert_eq!(shown(CORNER.1.with_flips(true, false)), "..ba");
    assert_eq!(shown(Sprite::BLANK.with_size(vec2(4.0, 4.0))), "..aabb|..aabb");
}

#[test]
fn a_label_inherits_sorts_and_is_picked_with_its_tree() {
    let (mut sheets, mut world, mut order) = (Sheets::new(), World::new(), DrawOrder::new());
    let label = Label::new(add_font(&mut sheets), "ab");
    let faded = Sprite::new(FrameId(6)).with_tint(Color::WHITE.with_alpha(0.2));
    let root = order.spawn(&mut world, (faded, ScreenSpace));
    order.spawn(&mut world, (Sprite::new(FrameId(7)), ScreenSpace));
    let effects = (Outline::new(Color::BLACK, 1.0), Flash::new(Color::WHITE, 1.0));
    let child = (Transform::at(vec2(5.0, 5.0)), Sprite::BLANK, Parent(root), Inherit::ALL);
    let child = order.spawn(&mut world, child);
    world.insert(child, (label, ScreenSpace, effects.0, effects.1)).unwrap();

    let mut list = DrawList::new();
    list.extract(&mut world, &mut order, &sheets, &Camera::new(99, 99), &Serial);
    let drawn = list.instances().iter().map(|quad| (quad.region[0], quad.color[3]));
    let [outlines, glyphs] = [vec![(0, 51), (1, 51)], vec![(0, 0), (0, 51), (1, 0), (1, 51)]];
    assert_eq!(Vec::from_iter(drawn), [vec![(6, 51)], outlines, glyphs, vec![(7, 255)]].concat());
    assert_eq!(list.pick(&world, &sheets, vec2(5.5, 5.5)), Some(root));
}

#[test]
fn a_short_text_is_changed_and_drawn_without_allocating() {
    let (sheets, mut world, mut order) = (Sheets::new(), World::new(), DrawOrder::new());
    let (mut list, camera) = (DrawList::new(), Camera::new(99, 99));
    let entity = world.spawn((Sprite::BLANK, Label::new(FontId::BUILT_IN, "")));
    let mut frame = |number: i32| {
        let label = Label::new(FontId::BUILT_IN, format_args!("{number}!"));
        *world.get::<&mut Label>(entity).unwrap() = label;
        list.extract(&mut world, &mut order, &sheets, &camera, &Serial);
        assert_eq!(list.stats().quads_drawn, 8);
    };
    (1_000_000..1_000_003).for_each(&mut frame);
    assert_eq!(allocation_counter::measure(|| frame(-123_456)).count_total, 0);
}

#[test]
fn a_font_that_cannot_be_used_is_refused() {
    let mut sheets = Sheets::new();
    let many = ('a'..='z').map(|it| Glyph::new(it, 1.0));
    let one = |advance| [Glyph::new('a', advance)];
    for font in [
        FontDef::new(1.0, []),
        FontDef::new(1.0, many),
        FontDef::new(0.0, one(1.0)),
        FontDef::new(1.0, one(f32::NAN)),
    ] {
        let def = font_def(&mut sheets, 1.0).with_font(font);
        assert!(sheets.add_sheet(def).unwrap_err().to_string().starts_with("font `font`: "));
    }
}

#[test]
fn a_saved_label_finds_a_font_whose_named_glyphs_have_moved() {
    let sheets_with = |order: [char; 2]| {
        let mut sheets = Sheets::new();
        let page = Image::from_fn(2, 1, |x, _| [order[x as usize] as u8, 0, 0, 255]).unwrap();
        let texture = sheets.add_texture(page).unwrap();
        let frames = (0..).zip(order).map(|(x, it)| {
            Frame::new(texture, PixelRect::new(x, 0, 1, 1)).with_name(it.to_string())
        });
        let font = FontDef::new(1.0, order.map(|it| Glyph::new(it, 1.0)));
        let sheet = sheets.add_sheet(SheetDef::frames("font", frames).with_font(font)).unwrap();
        (sheets[sheet].font().unwrap(), sheets)
    };
    let (mut world, mut anim) = (World::new(), Animations::new());
    let ((font, before), (_, after)) = (sheets_with(['a', 'b']), sheets_with(['b', 'a']));
    world.spawn((CORNER.0, CORNER.1, Label::new(font, "abb")));
    let saved = anim.save(&world, &before).unwrap();
    anim.load(&mut world, &after, &saved, Restore::Replace).unwrap();
    assert_eq!(letters(&mut world, &after), "abb");
}
