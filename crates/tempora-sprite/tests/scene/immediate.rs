use std::collections::BTreeSet;
use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, vec2};
use tempora_core::Color;
use tempora_sprite::{Blend, Camera, Instance, PixelRect, Rect, Region, Sheets, Text, TextureId};

use crate::stage::{Stage, blank, counts};

fn begun() -> Stage {
    let mut stage = Stage::new();
    stage.list.begin(&stage.camera);
    stage
}

/// The texels that a quad shows, a row at a time, with `#` where they are opaque.
fn picture(sheets: &Sheets, quad: &Instance) -> Vec<String> {
    let image = sheets.texture(quad.texture).unwrap().image().unwrap();
    let PixelRect { x, y, width, height } = quad.source();
    let texel = |x, y| if image.pixel(x, y) == Some([255; 4]) { '#' } else { '.' };
    (y..y + height).map(|y| (x..x + width).map(|x| texel(x, y)).collect()).collect()
}

#[test]
fn a_region_has_a_source_destination_origin_rotation_and_tint() {
    let mut stage = begun();
    let source = PixelRect::new(2, 4, 8, 4);
    let region =
        Region::new(stage.texture_of(stage.block), source, Rect::new(100.0, 50.0, 40.0, 20.0));
    let turned = region.with_origin(vec2(10.0, 20.0)).with_rotation(FRAC_PI_2);
    stage.list.draw_region(&stage.sheets, &region);
    stage.list.draw_region(
        &stage.sheets,
        &turned.with_tint(Color::hex(0x10_2030)).with_blend(Blend::Add),
    );

    let [plain, turned] = stage.list.instances().try_into().unwrap();
    assert_eq!(
        (plain.source(), plain.bounds(), plain.color),
        (source, region.destination, [255; 4])
    );
    assert_eq!(
        turned.corners(),
        [vec2(120.0, 40.0), vec2(120.0, 80.0), vec2(100.0, 80.0), vec2(100.0, 40.0)]
    );
    assert_eq!((turned.color, turned.blend()), ([0x10, 0x20, 0x30, 255], Blend::Add));
}

#[test]
fn regions_go_above_the_scene_share_its_draw_call_and_last_one_frame() {
    let mut stage = Stage::new();
    stage.add(0, 1e9, 0.0);
    stage.draw();
    let region = Region::new(
        stage.texture_of(stage.block),
        PixelRect::new(0, 0, 1, 1),
        Rect::new(0.0, 0.0, 5.0, 5.0),
    );
    stage.list.draw_region(&stage.sheets, &region.on_screen());
    assert_eq!(stage.list.instances()[1].source(), region.source);
    assert_eq!(
        (stage.list.stats().draw_calls, stage.list.batches()[0].instances.clone()),
        (1, 0..2)
    );

    assert_eq!(stage.counts(), (1, 0, 0));
    stage.list.begin(&stage.camera);
    assert!(stage.list.instances().is_empty() && stage.list.batches().is_empty());
    assert_eq!(counts(&stage.list), (0, 0, 0));
}

#[test]
fn a_region_is_culled_against_the_view_or_the_viewport() {
    let mut stage = Stage::new();
    stage.list.begin(&Camera::new(100, 100).with_position(vec2(1000.0, 0.0)));
    for x in [-10.0, 95.0, 100.0, 1000.0] {
        let region = Region::solid(Rect::new(x, 0.0, 10.0, 10.0), Color::WHITE);
        stage.list.draw_region(&stage.sheets, &region);
        stage.list.draw_region(&stage.sheets, &region.on_screen());
    }
    let drawn: Vec<_> =
        stage.list.instances().iter().map(|quad| (quad.origin.x, quad.flags)).collect();
    assert_eq!(drawn, [(95.0, Instance::SCREEN), (1000.0, 0)]);
    assert_eq!(counts(&stage.list), (2, 6, 0));
    assert_eq!(picture(&stage.sheets, &stage.list.instances()[0]), ["#"]);
}

#[test]
fn a_region_that_cannot_be_drawn_is_skipped() {
    let mut stage = begun();
    let foreign = stage.sheets.clone().add_texture(blank(1, 1)).unwrap();
    let (texture, place) = (stage.texture_of(stage.block), Rect::new(0.0, 0.0, 5.0, 5.0));
    let texel = PixelRect::new(0, 0, 1, 1);
    for region in [
        Region::new(foreign, texel, place),
        Region::new(texture, PixelRect::new(0, 0, 0, 4), place),
        Region::new(texture, PixelRect::new(9, 0, 8, 8), place),
        Region::new(texture, PixelRect::new(65_536, 0, 1, 1), place),
        Region::new(texture, texel, place).with_rotation(f32::NAN),
        Region::new(texture, texel, Rect::new(0.0, 0.0, f32::INFINITY, 1.0)).on_screen(),
    ] {
        stage.list.draw_region(&stage.sheets, &region);
    }
    assert_eq!(counts(&stage.list), (0, 0, 6));
}

#[test]
fn text_is_laid_out_in_lines_and_covers_its_size() {
    let mut stage = begun();
    let text = Text::new("a b\r\ncd", vec2(10.0, 20.0)).with_scale(2.0).with_color(Color::BLACK);
    stage.list.draw_text(&text);

    let quads = stage.list.instances();
    let origins: Vec<_> = quads.iter().map(|quad| quad.origin).collect();
    assert_eq!(origins, [vec2(10.0, 20.0), vec2(34.0, 20.0), vec2(10.0, 42.0), vec2(22.0, 42.0)]);
    assert!(
        quads.iter().all(|quad| (quad.texture, quad.color) == (TextureId::FONT, [0, 0, 0, 255]))
    );
    let covered = quads.iter().map(Instance::bounds).reduce(Rect::union).unwrap();
    assert_eq!((covered.size(), stage.list.stats().draw_calls), (text.size(), 1));
    assert_eq!(Text::new("", Vec2::ZERO).size(), Vec2::ZERO);
}

#[test]
fn a_shadow_is_drawn_behind_all_the_text() {
    let mut stage = begun();
    stage.list.draw_text(
        &Text::new("ab", Vec2::ZERO).with_scale(3.0).with_shadow(Color::BLACK).on_screen(),
    );
    let drawn: Vec<_> =
        stage.list.instances().iter().map(|quad| (quad.origin, quad.color[0])).collect();
    assert_eq!(
        drawn,
        [(vec2(3.0, 3.0), 0), (vec2(21.0, 3.0), 0), (Vec2::ZERO, 255), (vec2(18.0, 0.0), 255)]
    );
    assert!(stage.list.instances().iter().all(|quad| quad.flags == Instance::SCREEN));
}

#[test]
fn every_printable_character_has_a_glyph_of_its_own_and_the_rest_share_a_box() {
    let mut stage = begun();
    let text: String = ('!'..='~').chain(['é', '\u{7}', '猫']).collect();
    stage.list.draw_text(&Text::new(&text, vec2(-400.0, 0.0)));
    let glyphs: Vec<_> =
        stage.list.instances().iter().map(|quad| picture(&stage.sheets, quad)).collect();

    assert_eq!(glyphs.iter().collect::<BTreeSet<_>>().len(), 95);
    assert!(glyphs.iter().all(|glyph| glyph.concat().contains('#')));
    assert!(glyphs[94] == glyphs[95] && glyphs[95] == glyphs[96]);
    let f = ["#####", "#....", "#....", "####.", "#....", "#....", "#....", ".....", "....."];
    assert_eq!(glyphs[text.find('F').unwrap()], f);
}
