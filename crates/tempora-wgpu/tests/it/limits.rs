//! What is too much for a device, and what is not.

use glam::{Vec2, vec2};
use tempora_core::Color;
use tempora_schedule::Rayon;
use tempora_sprite::{Camera, PixelRect, Sheets, Sprite, Texture, TextureId, Transform};
use tempora_wgpu::wgpu::{Limits, TextureFormat, TextureUsages};
use tempora_wgpu::{
    CameraBuffers, Compositor, Offscreen, PassFormat, RenderError, Renderer, read_pixels,
};

use crate::support::*;

fn renderer_with(limits: Limits) -> Renderer {
    let (device, queue) = device_with(limits);
    Renderer::new(&device, &queue, PLAIN).unwrap()
}

/// One red sprite on each pixel of a square.
fn carpet(side: u32) -> Scene {
    let mut scene = Scene::new();
    let dot = Sprite::new(scene.block(1, 1, RED)).with_pivot(Vec2::ZERO);
    let places = (0..side * side).map(|index| vec2((index % side) as f32, (index / side) as f32));
    scene.world.extend(places.map(|place| (Transform::at(place), dot)));
    scene
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_million_sprites_draw_within_the_default_limits() {
    let mut scene = carpet(1000);
    let list = scene.extract(Camera::top_left(1000, 1000));
    assert_eq!((list.stats().quads_drawn, list.stats().draw_calls), (1_000_000, 1));
    let mut offscreen = Offscreen::new(renderer_with(Limits::default()), 1000, 1000).unwrap();
    let image = offscreen.render(Color::BLACK, [&list], &scene.sheets).unwrap();
    assert!(image.pixels().iter().all(|pixel| *pixel == RED));
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_long_list_that_threads_upload_arrives_whole() {
    let mut scene = carpet(200);
    let list = scene.extract(Camera::top_left(200, 200));
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let output = texture(PLAIN.color, [200, 200], 1, usage);
    let (view, threads) =
        (output.create_view(&Default::default()), Rayon::with_threads(3).unwrap());
    let mut compositor = Compositor::new(renderer(PLAIN));
    compositor.render_with(&view, Color::BLACK, [&list], &scene.sheets, &threads).unwrap();
    let image = read_pixels(&gpu().device, &gpu().queue, &output).unwrap();
    assert!(image.pixels().iter().all(|pixel| *pixel == RED));
}

#[test]
#[ignore = "needs a GPU adapter"]
fn buffers_grow_up_to_the_devices_limit_and_pictures_are_read_in_strips() {
    let limits = Limits { max_buffer_size: 40_000, ..Limits::default() };
    let mut offscreen = Offscreen::new(renderer_with(limits), 30, 400).unwrap();
    let mut render = |side, camera| {
        let mut scene = carpet(side);
        offscreen.render(Color::BLACK, [&scene.extract(camera)], &scene.sheets)
    };
    let camera = Camera::top_left(30, 30).with_viewport(PixelRect::new(0, 300, 30, 30));
    assert!(render(2, camera).is_ok());
    assert!(matches!(
        render(40, Camera::top_left(40, 40)),
        Err(RenderError::TooManyQuads { quads: 1600, limit: 1000, .. })
    ));
    let expected: Vec<_> =
        (0..400).map(|y| if (300..330).contains(&y) { "R" } else { "." }.repeat(30)).collect();
    assert_eq!(letters(&render(30, camera).unwrap()), expected);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_texture_over_the_limit_is_an_error_only_while_it_is_shown() {
    let (mut scene, mut renderer, mut buffers) =
        (carpet(1), renderer_with(Limits::default()), CameraBuffers::new());
    let wide = scene.block(8193, 1, GREEN);
    let (entity, texture) =
        (scene.place(Sprite::new(wide), 0., 0.), scene.sheets.frame(wide).unwrap().texture);
    let result = renderer.prepare(&mut buffers, &scene.extract(Camera::new(4, 4)), &scene.sheets);
    assert!(matches!(
        result,
        Err(RenderError::TextureTooLarge { texture: found, width: 8193, height: 1, limit: 8192, .. })
            if found == texture
    ));
    assert_eq!(buffers.draw_calls(), 0);

    scene.world.despawn(entity).unwrap();
    renderer.prepare(&mut buffers, &scene.extract(Camera::new(4, 4)), &scene.sheets).unwrap();
    assert_eq!(buffers.draw_calls(), 1);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn bad_cameras_and_foreign_lists_are_errors() {
    let (mut scene, mut renderer) = (carpet(1), renderer_with(Limits::default()));
    let tall = scene.sheets.add_texture(Texture::external(1, 9000).unwrap()).unwrap();
    let camera = Camera::new(4, 4);
    let list = scene.extract(camera);
    let foreign = renderer.prepare(&mut CameraBuffers::new(), &list, &Sheets::new());
    assert_eq!(foreign, Err(RenderError::UnknownTexture(list.batches()[0].texture)));

    let mut prepare =
        |camera| renderer.prepare(&mut CameraBuffers::new(), &scene.extract(camera), &scene.sheets);
    assert_eq!(
        prepare(camera.with_target(TextureId::FONT)),
        Err(RenderError::NotATarget(TextureId::FONT))
    );
    assert!(matches!(prepare(camera.with_target(tall)), Err(RenderError::TextureTooLarge { .. })));
    for viewport in [PixelRect::new(0, 0, 8193, 4), PixelRect::new(0, u32::MAX, 4, 4)] {
        assert!(matches!(
            prepare(camera.with_viewport(viewport)),
            Err(RenderError::ViewportTooLarge { viewport: found, limit: 8192, .. }) if found == viewport
        ));
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn formats_and_sizes_that_cannot_be_drawn_on_are_errors() {
    let colors =
        [TextureFormat::Depth32Float, TextureFormat::Rgba8Uint, TextureFormat::Bc1RgbaUnorm]
            .map(PassFormat::new);
    for format in colors.into_iter().chain([
        PLAIN.with_samples(0),
        PLAIN.with_samples(3),
        PLAIN.with_depth(PLAIN.color),
    ]) {
        assert!(
            matches!(
                Renderer::new(&gpu().device, &gpu().queue, format),
                Err(RenderError::Device(_))
            ),
            "{format:?}"
        );
    }
    assert!(matches!(Offscreen::new(renderer(PLAIN), 0, 4), Err(RenderError::Image(_))));
    assert!(matches!(
        Offscreen::new(renderer(PLAIN), 4, u32::MAX),
        Err(RenderError::ViewportTooLarge { .. })
    ));

    let mut scene = carpet(1);
    let mut with_depth =
        Offscreen::new(renderer(PLAIN.with_depth(TextureFormat::Depth32Float)), 4, 4).unwrap();
    let result =
        with_depth.render(Color::BLACK, [&scene.extract(Camera::new(4, 4))], &scene.sheets);
    assert!(matches!(result, Err(RenderError::Device(_))));
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_lost_device_is_an_error_and_its_buffers_serve_the_next() {
    let (mut scene, mut buffers) = (carpet(1), CameraBuffers::new());
    let list = scene.extract(Camera::new(4, 4));
    let (device, queue) = device_with(Limits::default());
    let mut offscreen =
        Offscreen::new(Renderer::new(&device, &queue, PLAIN).unwrap(), 4, 4).unwrap();
    offscreen.renderer_mut().prepare(&mut buffers, &list, &scene.sheets).unwrap();
    device.destroy();
    for _ in 0..2 {
        assert!(matches!(
            offscreen.render(Color::BLACK, [&list], &scene.sheets),
            Err(RenderError::Device(_))
        ));
    }
    renderer(PLAIN).prepare(&mut buffers, &list, &scene.sheets).unwrap();
    assert_eq!(buffers.draw_calls(), 1);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_lost_device_is_reported_by_every_call_and_the_hosts_callback_still_hears() {
    let ((device, queue), (sender, heard)) =
        (device_with(Limits::default()), std::sync::mpsc::channel());
    device.set_device_lost_callback(move |reason, _| sender.send(reason).unwrap());
    let new = || Renderer::new(&device, &queue, PLAIN);
    let mut scene = carpet(2);
    let (list, sheets) = (scene.extract(Camera::top_left(2, 2)), &scene.sheets);
    let (mut renderer, mut buffers) = (new().unwrap(), CameraBuffers::new());
    let (mut offscreen, spare) = (Offscreen::new(new().unwrap(), 2, 2).unwrap(), new().unwrap());
    renderer.prepare(&mut buffers, &list, sheets).unwrap();
    offscreen.render(Color::BLACK, [&list], sheets).unwrap();

    device.destroy();
    let errors = [
        renderer.prepare(&mut buffers, &list, sheets).err(),
        offscreen.render(Color::BLACK, [&list], sheets).err(),
        offscreen.render(Color::BLACK, [], sheets).err(),
        Offscreen::new(spare, 2, 2).err(),
        new().err(),
    ];
    assert!(
        errors.iter().all(|it| it.as_ref().is_some_and(RenderError::is_device_lost)),
        "{errors:?}"
    );
    device.poll(tempora_wgpu::wgpu::PollType::wait_indefinitely()).unwrap();
    assert!(heard.try_recv().is_ok());
}
