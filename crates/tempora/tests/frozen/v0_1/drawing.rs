//! Sheets, sprites, cameras, parallax, draw lists, the CPU renderer and importers.

use tempora::assets::{Format, LoadErrorKind, Loader, MemoryFiles, Place, encode_png};
use tempora::glam::{ivec2, uvec2};
use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{
    AxisView, CpuRenderer, DrawList, DrawOrder, Filter, Frame, Grid, HierarchyError, Image,
    Instance, LayerSet, ParallaxAxis, ParallaxLayer, PixelRect, Region, Rotation, SheetDef,
    Texture, bring_to_front, despawn_tree, set_parent, tree_bounds, world_transform,
};

use super::Outcome;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

/// Two squares of 4 px.
fn red_then_green() -> Image {
    Image::from_fn(8, 4, |x, _| if x < 4 { RED } else { GREEN }).unwrap()
}

#[test]
fn sprites_become_quads_and_pixels() -> Outcome {
    let (mut world, mut order, mut sheets) = (World::new(), DrawOrder::new(), Sheets::new());
    let page = sheets.add_texture(Texture::new(red_then_green()).with_filter(Filter::Nearest))?;
    let cells =
        sheets.add_sheet(SheetDef::grid("cells", [page], Grid::new(4, 4).with_spacing(0)))?;
    let frame = Frame::new(page, PixelRect::new(4, 0, 4, 4))
        .with_name("green")
        .with_rotation(Rotation::Clockwise)
        .with_trim(ivec2(0, 0), uvec2(4, 4))
        .with_pivot(Vec2::ZERO);
    sheets.add_sheet(SheetDef::frames("named", [frame]))?;
    let red = sheets[cells].cell(0, 0).ok_or("no cell")?;
    let green = sheets[sheets.id("named")?].named("green")?;

    let big = Sprite::new(red).with_size(vec2(8.0, 8.0)).with_flips(true, false).with_depth(1.0);
    let parent = order.spawn(&mut world, (Transform::at(vec2(8.0, 8.0)), big));
    let child = world.spawn((Transform::at(vec2(2.0, 2.0)), Sprite::new(green), Parent(parent)));
    world.spawn((Transform::at(vec2(900.0, 0.0)), Sprite::new(red).with_blend(Blend::Add)));
    assert!(matches!(set_parent(&mut world, parent, child), Err(HierarchyError::Cycle { .. })));
    assert_eq!(world_transform(&world, child)?.translation, vec2(10.0, 10.0));
    assert_eq!(tree_bounds(&world, &sheets, parent), Some(Rect::new(4.0, 4.0, 10.0, 10.0)));
    bring_to_front(&mut world, child)?;
    order.sort_by_y(0.0, true);

    let camera = Camera::top_left(32, 32).with_pixel_perfect(true);
    let mut list = DrawList::new();
    list.extract(&mut world, &mut order, &sheets, &camera, &Serial);
    assert_eq!(
        (list.stats().quads_drawn, list.stats().quads_culled, list.stats().draw_calls),
        (2, 1, 1)
    );
    assert_eq!((list.batches()[0].texture, list.batches()[0].instances.clone()), (page, 0..2));
    let Instance { origin: _, x_axis: _, y_axis: _, region: _, color, texture, flags: _ } =
        list.instances()[0];
    assert_eq!((size_of::<Instance>(), color, texture), (40, [255; 4], page));

    list.draw_region(
        &sheets,
        &Region::solid(Rect::new(0.0, 0.0, 2.0, 2.0), Color::WHITE).on_screen(),
    );
    list.draw_text(&Text::new("Hi", vec2(16.0, 16.0)).with_scale(1.0).with_shadow(Color::BLACK));
    let image = CpuRenderer::new(32, 32)?.render(Color::BLACK, [&list], &sheets, &Serial)?;
    assert_eq!(
        [1, 3, 5, 11].map(|at| image.pixel(at, at).unwrap()),
        [[255; 4], [0, 0, 0, 255], RED, GREEN]
    );
    assert_eq!(despawn_tree(&mut world, parent)?, 2);

    let camera = Camera::new(100, 100).with_position(vec2(10.0, 0.0)).with_zoom(2.0);
    assert_eq!(camera.world_to_screen(Vec2::ZERO), vec2(30.0, 50.0));
    assert_eq!(camera.screen_to_world(vec2(30.0, 50.0)), Vec2::ZERO);
    assert!(camera.is_visible(Rect::around(Vec2::ZERO, Vec2::ONE)));
    Ok(())
}

#[test]
fn layers_pass_the_camera() -> Outcome {
    let (mut world, mut anim, mut sheets) = (World::new(), Animations::new(), Sheets::new());
    let picture = sheets.add_image("strip", red_then_green())?;
    let mut def = LayerDef::texture(picture, 0.5);
    (def.repeat_x, def.factor_y, def.drift) = (true, Some(0.0), vec2(8.0, 0.0));
    assert_eq!((def.factor, def.factors()), (0.5, vec2(0.5, 0.0)));
    let (far, near) = (world.spawn(()), world.spawn((Transform::IDENTITY, Sprite::new(picture))));
    anim.add_layer(&mut world, &sheets, far, def)?.set_speed(2.0)?;
    anim.add_layer(&mut world, &sheets, near, LayerDef::tree(2.0))?;
    anim.layer(&mut world, near)?.edit(|def| def.set = LayerSet::InFront)?;
    anim.measure_layer(&mut world, &sheets, near)?;
    anim.step(&mut world, ms(500))?;
    assert_eq!(world.get::<&ParallaxLayer>(far)?.drifted().x, 8.0);

    let mut list = DrawList::new();
    list.extract(&mut world, &mut DrawOrder::new(), &sheets, &Camera::new(32, 32), anim.executor());
    assert_eq!(list.instances().len(), 4 + 1);

    let axis = ParallaxAxis::new(0.5, 64.0).repeating();
    assert_eq!((axis.origin(10.0), axis.phase(-10.0)), (5.0, 59.0));
    assert_eq!(axis.place(AxisView::new(0.0, 1280.0, 1.0)).count, 20);
    Ok(())
}

#[test]
fn exports_are_imported_and_installed() -> Outcome {
    let json = r#"{
        "frames": [
            {"filename": "a", "frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "duration": 100},
            {"filename": "b", "frame": {"x": 4, "y": 0, "w": 4, "h": 4}, "duration": 50}
        ],
        "meta": {"app": "https://www.aseprite.org/", "image": "lamp.png",
            "frameTags": [{"name": "blink", "from": 0, "to": 1, "direction": "forward"}]}
    }"#;
    let files =
        MemoryFiles::new().with("lamp.json", json).with("lamp.png", encode_png(&red_then_green()));
    let mut loader = Loader::new(files);
    let sheet = loader.sheet("lamp.json")?;
    assert_eq!((sheet.format, sheet.frames[1].duration), (Format::AsepriteJson, Some(ms(50))));
    assert_eq!(sheet.frame_image(1), Some(Image::filled(4, 4, GREEN)?));

    let (mut sheets, mut anim) = (Sheets::new(), Animations::new());
    let mut lamp = sheet.install(&mut sheets, anim.clips_mut(), "lamp/")?;
    sheet.reinstall(&mut sheets, anim.clips_mut(), &mut lamp)?;
    assert_eq!(lamp.clip("blink")?, anim.clips().id("lamp/blink")?);
    assert_eq!(sheets[lamp.sheet()].frame(1), Some(lamp.frame("b")?));
    assert_eq!(loader.grid("lamp.png", Grid::new(2, 2))?.frames.len(), 8);

    loader.source_mut().insert("lamp.json", "{\n\"frames\": ?");
    let error = loader.sheet("lamp.json").unwrap_err();
    assert_eq!(error.kind(), LoadErrorKind::Malformed);
    assert!(matches!(error.place(), Some(Place::Text { line: 2, .. })));
    Ok(())
}
