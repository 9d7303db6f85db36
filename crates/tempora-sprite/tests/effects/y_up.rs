//! Worlds whose y axis points up, each beside its mirror image in an ordinary one.

use glam::{Vec2, vec2};
use hecs::Entity;
use tempora_core::{Color, FrameId, ms};
use tempora_schedule::Serial;
use tempora_sprite::{
    Camera, CpuRenderer, DrawList, FontId, Frame, Image, Inherit, Label, LayerDef, NineSlice,
    Outline, Parent, PixelRect, Rect, Region, Rotation, ScreenSpace, SheetDef, SliceDef, Socket,
    Sprite, Text, Transform, follow_sockets, tree_bounds, world_slice,
};

use crate::stage::*;

/// One scene, in a world whose y axis points up if `up` is -1 and down if it is 1.
struct Mirrored {
    stage: Stage,
    up: f32,
    camera: Camera,
    hero: Entity,
}

impl Mirrored {
    fn new(up: f32) -> Self {
        let mut stage = Stage::new();
        stage.sheets.set_y_up(up < 0.0);
        stage.order.sort_all_by_y(true);
        let ramp = Image::from_fn(16, 12, |x, y| [x as u8 * 16, y as u8 * 20, 200, 255]).unwrap();
        let page = stage.sheets.add_texture(ramp).unwrap();
        let frame = Frame::new(page, PixelRect::new(0, 0, 16, 12)).with_pivot(vec2(0.25, 1.0));
        let hand = SliceDef::new("hand", 0..2, Rect::new(0., 0., 12., 8.));
        let hand = hand.with_pivot(vec2(11., 2.)).with_center(Rect::new(2., 1., 6., 3.));
        let frames = [frame.clone(), frame.with_rotation(Rotation::Clockwise)];
        stage.sheets.add_sheet(SheetDef::frames("hero", frames).with_slices([hand])).unwrap();
        let [plain, turned] = [4, 5].map(|id| Sprite::new(FrameId(id)));

        let at = |x: f32, y: f32| Transform::at(vec2(x, y * up));
        let Stage { world, order, .. } = &mut stage;
        let hero = order.spawn(world, (at(10., 20.).with_rotation(0.4 * up), plain));
        order.spawn(world, (at(14., 16.), turned, Outline::new(Color::WHITE, 1.0)));
        order.spawn(world, (at(0., 0.), plain, Parent(hero), Socket::new("hand")));
        order.spawn(
            world,
            (at(-20., 9.), turned.with_flips(true, false), Parent(hero), Inherit::ALL),
        );
        order.spawn(
            world,
            (at(-40., -20.), plain.with_size(vec2(30., 20.)), NineSlice::new("hand")),
        );
        order.spawn(
            world,
            (at(-30., -45.), Sprite::BLANK, Label::new(FontId::BUILT_IN, "Two\nlines")),
        );
        order.spawn(world, (Transform::at(vec2(20., 30.)), plain, ScreenSpace));
        follow_sockets(&mut stage.world, &stage.sheets);

        for (x, ribbon) in [(30.0, false), (40.0, true)] {
            let sparks = def(|def| {
                (def.frames, def.rate, def.ribbon) = (vec![FrameId(4)], 10.0, ribbon);
                (def.direction, def.spread, def.speed) = (-up, 0.0, 60.0.into());
                def.rotation = (0.3 * up).into();
            });
            stage.spawn(at(x, 10.), sparks);
        }
        stage.step(ms(450));
        let camera = Camera::new(161, 121).with_position(vec2(5., 7. * up)).with_y_up(up < 0.0);
        Self { stage, up, camera, hero }
    }

    fn picture(&mut self, camera: Camera) -> Image {
        let mut list = self.stage.draw(&camera);
        let page = self.stage.sheets.frame(FrameId(4)).unwrap().texture;
        let area = Rect::around(vec2(-50., 40. * self.up), vec2(16., 12.));
        list.draw_region(
            &self.stage.sheets,
            &Region::new(page, PixelRect::new(0, 0, 16, 12), area),
        );
        list.draw_text(&Text::new("Up\nand", vec2(30., 30. * self.up)).with_shadow(Color::WHITE));
        render(&self.stage, &list)
    }
}

fn render(stage: &Stage, list: &DrawList) -> Image {
    let mut renderer = CpuRenderer::new(161, 121).unwrap();
    renderer.render(Color::BLACK, [list], &stage.sheets, &Serial).unwrap().clone()
}

#[track_caller]
fn assert_alike(a: &Image, b: &Image) {
    let lit = a.pixels().iter().filter(|&&pixel| pixel != [0, 0, 0, 255]).count();
    let differing = a.pixels().iter().zip(b.pixels()).filter(|(a, b)| a != b).count();
    assert!(lit > 150 && differing <= lit / 200, "{differing} of {lit} pixels differ");
}

#[test]
fn the_picture_is_that_of_the_mirrored_world() {
    let (mut down, mut up) = (Mirrored::new(1.0), Mirrored::new(-1.0));
    for (zoom, angle) in [(1.0, 0.0), (1.5, 0.7)] {
        let [down, up] = [&mut down, &mut up]
            .map(|it| it.picture(it.camera.with_zoom(zoom).with_rotation(angle * it.up)));
        assert_alike(&down, &up);
    }
}

#[test]
fn hit_boxes_bounds_and_the_pointer_agree_with_the_picture() {
    let [down, up] = [1.0, -1.0].map(|up| {
        let Mirrored { mut stage, camera, hero, .. } = Mirrored::new(up);
        let hand = world_slice(&stage.world, &stage.sheets, hero, "hand").unwrap();
        let bounds = tree_bounds(&stage.world, &stage.sheets, hero).unwrap();
        let pixel = camera.world_to_screen(hand.corners[3].lerp(hand.pivot, 0.2));
        assert_at(camera.world_to_screen(camera.screen_to_world(pixel)), pixel);
        assert_eq!(stage.draw(&camera).pick(&stage.world, &stage.sheets, pixel), Some(hero));
        [pixel, camera.world_to_screen(hand.pivot), camera.world_to_screen(bounds.center())]
    });
    down.into_iter().zip(up).for_each(|(down, up)| assert_at(up, down));
}

#[test]
fn a_layers_tile_stands_on_its_corner() {
    let [down, up] = [(1.0, -12.0), (-1.0, 0.0)].map(|(up, y)| {
        let Mirrored { mut stage, camera, .. } = Mirrored::new(up);
        stage.world.clear();
        let mut hills = LayerDef::texture(FrameId(4), 1.0);
        (hills.repeat_x, hills.offset) = (true, Vec2::Y * y);
        stage.add_layer(hills);
        let list = stage.draw(&camera);
        render(&stage, &list)
    });
    assert_alike(&down, &up);
}
