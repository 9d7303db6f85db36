//! The GPU renderer and the window. These need a device or a display to run, so they only compile.

use tempora::gpu::{
    Alpha, CameraBuffers, Compositor, Gpu, Offscreen, PassFormat, RenderError, Renderer,
    read_pixels, wgpu,
};
use tempora::prelude::*;
use tempora::scene::{LiveScene, SceneOptions};
use tempora::window::{BoxError, Button, Key, Options, Report, Stage};
use tempora::{DrawList, Image, Region, Texture};

fn inside_a_pass(
    (device, queue, texture): (&wgpu::Device, &wgpu::Queue, &wgpu::Texture),
    (encoder, pass): (&mut wgpu::CommandEncoder, &mut wgpu::RenderPass<'_>),
    (list, sheets): (&DrawList, &mut Sheets),
) -> Result<(), BoxError> {
    let format = PassFormat::new(wgpu::TextureFormat::Bgra8UnormSrgb)
        .with_samples(4)
        .with_depth(wgpu::TextureFormat::Depth32Float);
    let (mut renderer, mut buffers) = (Renderer::new(device, queue, format)?, CameraBuffers::new());
    let lent = sheets.add_texture(Texture::external(64, 64)?)?;
    renderer.lend_texture(lent, sheets, texture, Alpha::Premultiplied)?;
    renderer.prepare(&mut buffers, list, sheets)?;
    buffers.draw_target(encoder, Some(Color::TRANSPARENT));
    buffers.set_viewport(pass);
    buffers.draw(pass);
    renderer.release_texture(lent);
    Ok(())
}

fn whole_frames(
    view: &wgpu::TextureView,
    list: &DrawList,
    sheets: &Sheets,
) -> Result<[Image; 2], RenderError> {
    let Gpu { device, queue, .. } = Gpu::open()?;
    let renderer =
        || Renderer::new(&device, &queue, PassFormat::new(wgpu::TextureFormat::Rgba8Unorm));
    Compositor::new(renderer()?).render(view, Color::BLACK, [list], sheets)?;
    let image = Offscreen::new(renderer()?, 64, 64)?.render(Color::BLACK, [list], sheets)?;
    Ok([image, read_pixels(&device, &queue, view.texture())?])
}

fn in_a_window() -> Result<(), BoxError> {
    let mut stage = Stage::new();
    let art = stage.load_sheet("hero.aseprite")?;
    let hero =
        stage.order.spawn(&mut stage.world, (Transform::IDENTITY, Sprite::new(art.frame("idle")?)));
    let inset = stage.add_camera(Camera::new(64, 64));
    (stage.background, stage.auto_step, stage.fill_window) = (Color::BLACK, true, true);
    let mut level = LiveScene::new(tempora::assets::Disk, "level.ron", SceneOptions::new());

    let options =
        Options::new("Game").size(640, 360).vsync(false).frames(9).out("a.png").headless().cpu();
    let report: Report = stage.run(options.args(["--frames", "3"])?.command_line()?, |stage| {
        let dt = stage.dt;
        level.poll(stage.into(), dt);
        let heading = stage.input.axis(Key::Left, Key::Right) + stage.input.wheel().y;
        stage.world.get::<&mut Transform>(hero)?.position.x += heading * dt.as_secs_f32();
        if let Some(pointer) = stage.pointer_in_world().filter(|_| stage.input.held(Button::Left)) {
            stage.camera().position = pointer;
        }
        if stage.input.pressed(Key::Escape) || stage.input.released(Key::Q) {
            stage.quit();
        }
        stage.zoom_to_fit(stage.size().as_vec2() / stage.scale_factor());
        stage.draw_text(&Text::new(&stage.recent_stats().quads_drawn.to_string(), Vec2::ZERO));
        stage.draw_region_for(inset, &Region::solid(Rect::new(0.0, 0.0, 4.0, 4.0), Color::WHITE));
        Ok(())
    })?;
    println!("{report} {} {:?} {:?}", report.frames, report.stats.frame_time, report.picture);
    Ok(())
}
