//! Effects, inheriting, slices, masks, picking, drawing between steps, draw calls and triangles.

use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{
    CameraMask, CpuRenderer, Dissolve, DrawCall, DrawList, DrawOrder, Filter, Flash, Grid, Image,
    Inherit, Instance, Interpolated, Interpolator, NineSlice, Outline, ScreenSpace, SheetDef,
    SheetError, Simd, SliceDef, Socket, Texture, Triangles, Vertex, VisualOffset, WorldSlice,
    follow_sockets, world_slice, world_transform,
};

use super::Outcome;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const CAMERA: Camera = Camera::top_left(16, 16);

struct Game {
    world: World,
    order: DrawOrder,
    sheets: Sheets,
    list: DrawList,
}

impl Game {
    /// An empty world, and a red square of 4 px.
    fn new() -> Outcome<(Self, Sprite)> {
        let mut sheets = Sheets::new();
        let square = Sprite::new(sheets.add_image("square", Image::filled(4, 4, RED)?)?);
        let (world, order, list) = (World::new(), DrawOrder::new(), DrawList::new());
        Ok((Self { world, order, sheets, list }, square))
    }

    fn quads(&mut self, camera: &Camera) -> Vec<Instance> {
        self.list.extract(&mut self.world, &mut self.order, &self.sheets, camera, &Serial);
        self.list.instances().to_vec()
    }

    fn picture(&mut self, camera: &Camera) -> Outcome<Image> {
        self.quads(camera);
        Ok(CpuRenderer::new(16, 16)?.render(Color::BLACK, [&self.list], &self.sheets, &Serial)?)
    }

    fn pick(&self, x: f32, y: f32) -> Option<Entity> {
        self.list.pick(&self.world, &self.sheets, vec2(x, y))
    }
}

fn at(x: f32, y: f32) -> Transform {
    Transform::at(vec2(x, y))
}

#[test]
fn sprites_flash_have_outlines_and_dissolve() -> Outcome {
    let ((mut game, square), mut anim) = (Game::new()?, Animations::new());
    let enemy =
        game.world.spawn((at(8.0, 8.0), square, Flash::NONE, Outline::NONE, Dissolve::NONE));
    assert_eq!(game.quads(&CAMERA).len(), 1);

    let green = Color::hex(0x00ff00);
    for tween in [
        Tween::to(enemy, Flash::AMOUNT, 1.0, ms(100)),
        Tween::to(enemy, Flash::COLOR, Color::WHITE, ms(100)),
        Tween::to(enemy, Outline::WIDTH, 1.0, ms(100)),
        Tween::to(enemy, Outline::COLOR, green, ms(100)),
        Tween::from_to(enemy, Dissolve::AMOUNT, 1.0, 0.0, ms(100)),
    ] {
        anim.start(&mut game.world, tween)?;
    }
    anim.step(&mut game.world, ms(100))?;
    let (flash, outline) = (*game.world.get::<&Flash>(enemy)?, *game.world.get::<&Outline>(enemy)?);
    assert_eq!((flash, outline), (Flash::new(Color::WHITE, 1.0), Outline::new(green, 1.0)));
    assert_eq!((flash.amount, flash.color), (1.0, Color::WHITE));
    assert_eq!((outline.width, outline.color, Outline::MAX_WIDTH), (1.0, green, 7.75));

    let picture = game.picture(&CAMERA)?;
    assert_eq!([4, 5, 6].map(|it| picture.pixel(it, it).unwrap()), [BLACK, GREEN, [255; 4]]);
    assert_eq!((game.list.stats().quads_drawn, game.list.stats().draw_calls), (3, 1));
    let flags = game.list.instances().iter().fold(0, |flags, quad| flags | quad.flags);
    assert_eq!(flags, Instance::SILHOUETTE | (4 << Instance::OUTLINE.trailing_zeros()));

    game.world.insert(enemy, (Flash::NONE, Outline::NONE, Dissolve::new(0.5)))?;
    let red_pixels = |picture: Image| picture.pixels().iter().filter(|&&it| it == RED).count();
    assert!((1..16).contains(&red_pixels(game.picture(&CAMERA)?)));
    assert_ne!(game.list.instances()[0].flags & Instance::DISSOLVE, 0);
    game.world.get::<&mut Dissolve>(enemy)?.amount = 1.0;
    assert_eq!(red_pixels(game.picture(&CAMERA)?), 0);
    Ok(())
}

#[test]
fn children_inherit_what_they_ask_for() -> Outcome {
    let (mut game, square) = Game::new()?;
    let faint = square.with_tint(Color::rgba(1.0, 0.0, 0.0, 0.2)).with_flips(true, false);
    let hero = game.world.spawn((at(8.0, 2.0), faint));
    let sword =
        game.world.spawn((at(4.0, 0.0), square.with_depth(5.0), Parent(hero), Inherit::ALL));
    let fades = Inherit::NONE.with_alpha(true).with_visibility(true);
    assert_eq!(fades, Inherit::ALL.with_tint(false).with_flip(false).with_order(false));
    assert!(!(fades.tint || fades.flip || fades.order));
    let bar = game.world.spawn((at(4.0, 4.0), square.with_depth(2.0), Parent(hero), fades));
    game.world.spawn((at(8.0, 12.0), square.with_depth(1.0)));

    let colors = Vec::from_iter(game.quads(&CAMERA).iter().map(|quad| quad.color));
    assert_eq!(colors, [[255, 0, 0, 51], [255, 0, 0, 51], [255; 4], [255, 255, 255, 51]]);
    assert_eq!(world_transform(&game.world, sword)?.translation, vec2(4.0, 2.0));
    assert_eq!((game.pick(4.0, 2.0), game.pick(12.0, 6.0)), (Some(hero), Some(bar)));

    game.world.get::<&mut Sprite>(hero)?.visible = false;
    assert_eq!(game.quads(&CAMERA).len(), 1);
    Ok(())
}

#[test]
fn slices_make_hit_boxes_sockets_and_panels() -> Outcome {
    let (mut game, _) = Game::new()?;
    let page = game.sheets.add_texture(Image::filled(16, 8, RED)?)?;
    let sheet_with = |slices| SheetDef::grid("hero", [page], Grid::new(8, 8)).with_slices(slices);
    let (whole, middle) = (Rect::new(0.0, 0.0, 8.0, 8.0), Rect::new(2.0, 2.0, 4.0, 4.0));
    let fist = SliceDef::new("fist", 0..1, Rect::new(4.0, 0.0, 4.0, 4.0));
    let faulty = game.sheets.add_sheet(sheet_with(vec![fist.clone().with_pivot(Vec2::NAN)]));
    assert!(matches!(faulty, Err(SheetError::InvalidSlice { .. })));
    let sheet = game.sheets.add_sheet(sheet_with(vec![
        fist.with_pivot(vec2(8.0, 2.0)),
        SliceDef::new("button", 0..2, whole).with_center(middle),
    ]))?;
    let [punch, rest] = [0, 1].map(|index| game.sheets[sheet].frame(index).unwrap());
    let button = game.sheets.slice(rest, "button").ok_or("no slice")?;
    assert_eq!((button.name.as_str(), button.frames.clone()), ("button", 0..2));
    assert_eq!((button.bounds, button.center, button.pivot), (whole, middle, vec2(4.0, 4.0)));
    assert_eq!(game.sheets[sheet].slices().len(), 2);

    let hero = game.world.spawn((at(100.0, 0.0), Sprite::new(punch)));
    let foe = game.world.spawn((at(106.0, 0.0), Sprite::new(rest)));
    let hit: WorldSlice = world_slice(&game.world, &game.sheets, hero, "fist").ok_or("no fist")?;
    let body = world_slice(&game.world, &game.sheets, foe, "button").ok_or("no body")?;
    assert_eq!(hit.bounds(), Rect::new(100.0, -4.0, 4.0, 4.0));
    assert_eq!((hit.corners[0], hit.pivot), (vec2(100.0, -4.0), vec2(104.0, -2.0)));
    assert!(hit.overlaps(&body) && hit.contains(vec2(101.0, -1.0)) && !hit.contains(Vec2::ZERO));
    assert_eq!(world_slice(&game.world, &game.sheets, foe, "fist"), None);

    let glove = game.world.spawn((Transform::IDENTITY, Parent(hero), Socket::new("fist")));
    assert_eq!(game.world.get::<&Socket>(glove)?.slice, "fist");
    for (frame, place) in [(punch, vec2(4.0, -2.0)), (rest, Vec2::ZERO)] {
        game.world.get::<&mut Sprite>(hero)?.frame = frame;
        follow_sockets(&mut game.world, &game.sheets);
        assert_eq!(game.world.get::<&Transform>(glove)?.position, place);
    }

    let panel = NineSlice::new("button");
    assert_eq!(panel.slice.as_str(), "button");
    game.world.spawn((at(8.0, 8.0), Sprite::new(rest).with_size(vec2(16.0, 12.0)), panel));
    let quads = game.quads(&CAMERA);
    let count = |size| quads.iter().filter(|it| it.bounds().size().abs_diff_eq(size, 0.01)).count();
    assert_eq!((quads.len(), count(vec2(2.0, 2.0)), count(vec2(12.0, 8.0))), (9, 4, 1));
    Ok(())
}

#[test]
fn masks_and_screen_space_choose_the_camera_and_the_place() -> Outcome {
    let (mut game, square) = Game::new()?;
    let blips = CameraMask(0b10);
    assert!(CameraMask::ALL.intersects(blips) && !CameraMask::DEFAULT.intersects(blips));
    assert_eq!((CAMERA.mask, CameraMask::default().0), (CameraMask::DEFAULT, 1));
    game.world.spawn((at(12.0, 12.0), square, blips));
    let heart = game.world.spawn((at(2.0, 2.0), square, ScreenSpace));
    assert_eq!(game.quads(&CAMERA.with_mask(CameraMask::ALL)).len(), 2);
    let minimap = game.picture(&CAMERA.with_mask(blips))?;
    assert_eq!([1, 12].map(|it| minimap.pixel(it, it).unwrap()), [BLACK, RED]);

    let far_away = CAMERA.with_position(vec2(900.0, 0.0)).with_screen_scale(2.0);
    let hud = game.picture(&far_away)?;
    assert_eq!([0, 7, 8].map(|it| hud.pixel(it, it).unwrap()), [RED, RED, BLACK]);
    assert_eq!((far_away.screen_scale, game.pick(7.0, 7.0)), (2.0, Some(heart)));
    Ok(())
}

#[test]
fn pictures_stand_upright_in_a_world_with_y_up() -> Outcome {
    let (mut game, _) = Game::new()?;
    let flag = Image::from_fn(4, 4, |_, y| if y < 2 { RED } else { GREEN })?;
    game.world.spawn((at(2.0, 2.0), Sprite::new(game.sheets.add_image("flag", flag)?)));
    let camera = CAMERA.with_y_up(true);
    game.sheets.set_y_up(true);
    assert!(camera.y_up && game.sheets.is_y_up());
    assert_eq!(camera.world_to_screen(Vec2::ZERO), vec2(0.0, 16.0));
    let picture = game.picture(&camera)?;
    assert_eq!([11, 12, 15].map(|y| picture.pixel(1, y).unwrap()), [BLACK, RED, GREEN]);
    Ok(())
}

#[test]
fn picking_looks_through_clear_texels() -> Outcome {
    let (mut game, square) = Game::new()?;
    let half = Image::from_fn(4, 4, |x, _| if x < 2 { GREEN } else { [0; 4] })?;
    let half = Sprite::new(game.sheets.add_image("half", half)?).with_depth(1.0);
    let below = game.world.spawn((at(8.0, 8.0), square));
    let above = game.world.spawn((at(8.0, 8.0), half));
    game.quads(&CAMERA);
    assert_eq!([6.5, 9.5, 12.0].map(|x| game.pick(x, 8.0)), [Some(above), Some(below), None]);
    assert_eq!(game.list.pick_all(&game.world, &game.sheets, vec2(6.5, 8.0)), [above, below]);
    Ok(())
}

#[test]
fn a_visual_offset_moves_only_what_is_drawn() -> Outcome {
    let (mut game, square) = Game::new()?;
    let mut offset = VisualOffset::NONE;
    assert_eq!((offset, offset.rotation), (VisualOffset::default(), 0.0));
    (offset.position, offset.scale) = (vec2(2.0, 0.0), Vec2::splat(2.0));
    let hero = game.world.spawn((at(8.0, 8.0), square, offset));
    assert_eq!(game.quads(&CAMERA)[0].bounds(), Rect::new(6.0, 4.0, 8.0, 8.0));
    assert_eq!(world_transform(&game.world, hero)?.translation, vec2(8.0, 8.0));
    assert_eq!(offset.apply_to_camera(CAMERA).position, vec2(10.0, 8.0));
    Ok(())
}

#[test]
fn a_world_is_drawn_between_its_steps_and_put_back() -> Outcome {
    let (Game { mut world, mut order, sheets, mut list }, square) = Game::new()?;
    let (hero, ghost) = (world.spawn((at(0.0, 8.0), square)), world.spawn((at(0.0, 0.0),)));
    let mut interpolator = Interpolator::new();
    interpolator.record(&mut world);
    for transform in world.query_mut::<&mut Transform>() {
        transform.position.x += 8.0;
    }
    interpolator.teleport(ghost);

    let mut shown: Interpolated<'_> = interpolator.interpolate(&mut world, 0.25);
    assert_eq!(shown.get::<&Transform>(ghost)?.position.x, 8.0);
    list.extract(&mut shown, &mut order, &sheets, &CAMERA, &Serial);
    drop(shown);
    assert_eq!(list.instances()[0].bounds().center(), vec2(2.0, 8.0));
    assert_eq!(world.get::<&Transform>(hero)?.position.x, 8.0);
    Ok(())
}

#[test]
fn a_list_is_cut_into_draw_calls_batches_and_triangles() -> Outcome {
    let (mut game, red) = Game::new()?;
    let green = Sprite::new(game.sheets.add_image("green", Image::filled(4, 4, GREEN)?)?);
    for sprite in [red, red, red, green, red.with_blend(Blend::Multiply)] {
        game.order.spawn(&mut game.world, (at(8.0, 8.0), sprite));
    }
    let quads = game.quads(&CAMERA);
    let Game { world, mut order, sheets, mut list } = game;
    for simd in Simd::available() {
        list.set_simd(simd);
        list.extract_shared(&world, &mut order, &sheets, &CAMERA, &Serial);
        assert_eq!(list.instances(), quads);
    }

    let [red, green] = [0, 3].map(|index| quads[index].texture);
    let calls = list.draw_calls().iter();
    let calls = calls.map(|it| (it.instances.clone(), it.multiply, it.textures().to_vec()));
    assert_eq!(Vec::from_iter(calls), [(0..4, false, vec![red, green]), (4..5, true, vec![red])]);
    assert_eq!((list.stats().draw_calls, list.batches().len(), DrawCall::MAX_TEXTURES), (2, 3, 16));

    let (mut batches, mut corners) = (Vec::new(), Vec::<Vertex>::new());
    Triangles::new(2).for_each_batch(&list, &sheets, |batch| {
        assert!(!batch.silhouette);
        batches.push((batch.texture, batch.multiply, batch.indices.len()));
        corners.extend(batch.vertices);
    });
    assert_eq!(batches, [(red, false, 12), (red, false, 6), (green, false, 6), (red, true, 6)]);
    assert_eq!((corners.len(), Triangles::MAX_QUADS), (20, 16_384));
    let corner = corners.iter().find(|it| it.position == [10.0, 10.0]).ok_or("no corner")?;
    let Vertex { position: _, uv, uv_bounds, color } = *corner;
    assert!(Vec2::from(uv).abs_diff_eq(Vec2::ONE, 0.01));
    assert_eq!((uv_bounds, color), ([0.125, 0.125, 0.875, 0.875], [255; 4]));
    Ok(())
}

#[test]
fn textures_are_mipmapped_premultiplied_and_unloaded() -> Outcome {
    assert_eq!(Image::filled(1, 1, [255, 0, 0, 128])?.to_premultiplied_bytes(), [128, 0, 0, 128]);
    let texture = Texture::new(Image::filled(8, 8, RED)?).with_filter(Filter::Mipmapped);
    assert_eq!(Vec::from_iter(texture.mipmaps().iter().map(Image::width)), [4, 2, 1]);

    let (mut game, _) = Game::new()?;
    let page = game.sheets.add_texture(texture.clone())?;
    let def = || SheetDef::grid("level", [page], Grid::new(8, 8));
    let sheet = game.sheets.add_sheet(def())?;
    game.world.spawn((at(8.0, 8.0), Sprite::new(game.sheets[sheet].frame(0).ok_or("no frame")?)));
    game.sheets.unload(sheet)?;
    assert!(game.sheets.texture(page).is_some_and(Texture::is_unloaded));
    assert!(game.quads(&CAMERA).is_empty());

    game.sheets.replace_texture(page, texture)?;
    game.sheets.replace_sheet(sheet, def())?;
    assert_eq!(game.quads(&CAMERA).len(), 1);
    Ok(())
}
