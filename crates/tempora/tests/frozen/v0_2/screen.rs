//! The renderers and the stage. What needs a device or a display only compiles.

use std::fmt::Debug;
use std::fs;
use std::process::ExitCode;

use tempora::assets::encode_png;
use tempora::gpu::{CameraBuffers, Compositor, Gpu, RenderError, Renderer, wgpu};
use tempora::prelude::*;
use tempora::schedule::{Executor, Serial};
use tempora::window::{BoxError, Options, Stage, show_errors};
use tempora::{CpuRenderer, DrawList, DrawOrder, Filter, Image, PixelRect, Region, Texture};

#[allow(dead_code, reason = "it needs a device")]
fn on_the_hosts_threads(
    (renderer, compositor): (&mut Renderer, &mut Compositor),
    (list, sheets): (&DrawList, &Sheets),
    view: &wgpu::TextureView,
    threads: &dyn Executor,
) -> Result<(), RenderError> {
    renderer.prepare_with(&mut CameraBuffers::new(), list, sheets, threads)?;
    match compositor.render_with(view, Color::BLACK, [list], sheets, threads) {
        Err(error) if error.is_device_lost() => Ok(()),
        outcome => outcome,
    }
}

#[allow(dead_code, reason = "it needs a display")]
async fn with_a_surface(
    display: impl wgpu::rwh::HasDisplayHandle + Debug + Send + Sync + 'static,
    window: impl Into<wgpu::SurfaceTarget<'static>>,
    canvas: impl Into<wgpu::SurfaceTarget<'static>>,
) -> Result<[(Gpu, wgpu::Surface<'static>); 2], RenderError> {
    Ok([Gpu::open_on(display, window)?, Gpu::request_for(canvas).await?])
}

#[test]
fn a_program_ends_with_the_code_of_its_outcome() {
    assert_eq!(show_errors(|| Ok(())), ExitCode::SUCCESS);
    assert_eq!(show_errors(|| Err("this one is expected".into())), ExitCode::FAILURE);
}

#[test]
fn a_stage_draws_between_steps_and_picks_what_it_drew() -> Result<(), BoxError> {
    let (mut stage, folder) = (Stage::new(), tempfile::tempdir()?);
    let block = Sprite::new(stage.sheets.add_image("block", Image::filled(4, 4, [255; 4])?)?);
    let hero = stage.world.spawn((Transform::IDENTITY, block.with_depth(1.0)));
    let barrel = stage.world.spawn((Transform::at(vec2(8.0, 0.0)), block));
    stage.auto_step = false;

    let mut seen = Vec::new();
    let options = Options::new("Pick").size(64, 64).frames(2).cpu();
    stage.run(options.out(folder.path().join("pick.png")), |stage| {
        let [start, half_way] = [0.0, 8.0].map(|x| stage.camera().world_to_screen(vec2(x, 0.0)));
        seen.push((stage.pick(start), stage.pick(half_way), stage.pick_all(half_way)));
        stage.interpolator.record(&mut stage.world);
        stage.world.get::<&mut Transform>(hero)?.position.x += 16.0;
        stage.alpha = 0.5;
        Ok(())
    })?;
    assert_eq!(seen[1], (None, Some(hero), vec![hero, barrel]));
    assert_eq!(stage.world.get::<&Transform>(hero)?.position.x, 32.0);
    Ok(())
}

#[test]
fn a_sheet_whose_clip_is_taken_goes_under_its_files_name() -> Result<(), BoxError> {
    let json = r#"{
        "frames": [{"filename": "a", "frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "duration": 100}],
        "meta": {"app": "https://www.aseprite.org/", "image": "page.png",
            "frameTags": [{"name": "idle", "from": 0, "to": 0, "direction": "forward"}]}
    }"#;
    let (mut stage, folder) = (Stage::new(), tempfile::tempdir()?);
    fs::write(folder.path().join("page.png"), encode_png(&Image::filled(4, 4, [255; 4])?))?;
    for (file, name) in [("rat.json", "idle"), ("bat.json", "bat/idle")] {
        let path = folder.path().join(file);
        fs::write(&path, json)?;
        let art = stage.load_sheet(&path)?;
        assert_eq!(art.clip("idle")?, stage.animations.clips().id(name)?);
    }
    Ok(())
}

#[test]
fn mipmaps_keep_what_falls_between_samples() -> Result<(), BoxError> {
    let shade = |x: u32| if x % 8 == 2 { [255; 4] } else { [0, 0, 0, 255] };
    for (filter, expected) in [(Filter::Linear, 0..1), (Filter::Mipmapped, 16..128)] {
        let (mut world, mut sheets, mut list) = (World::new(), Sheets::new(), DrawList::new());
        let stripes = Texture::new(Image::from_fn(64, 64, |x, _| shade(x))?).with_filter(filter);
        let sprite = Sprite::new(sheets.add_image("stripes", stripes)?).with_size(vec2(4.0, 4.0));
        world.spawn((Transform::IDENTITY, sprite));
        list.extract(&mut world, &mut DrawOrder::new(), &sheets, &Camera::new(4, 4), &Serial);
        let image = CpuRenderer::new(4, 4)?.render(Color::BLACK, [&list], &sheets, &Serial)?;
        let [red, ..] = image.pixel(1, 1).ok_or("no pixel")?;
        assert!(expected.contains(&red), "{red} with {filter:?}");
    }
    Ok(())
}

#[test]
fn a_draw_call_ends_at_a_seventeenth_texture() -> Result<(), BoxError> {
    let (mut sheets, mut list) = (Sheets::new(), DrawList::new());
    list.begin(&Camera::top_left(8, 8));
    for textures in 1..=17 {
        let texture = sheets.add_texture(Texture::new(Image::filled(1, 1, [255; 4])?))?;
        let (source, area) = (PixelRect::new(0, 0, 1, 1), Rect::new(0.0, 0.0, 4.0, 4.0));
        list.draw_region(&sheets, &Region::new(texture, source, area));
        assert_eq!(list.draw_calls().len(), if textures <= 16 { 1 } else { 2 });
    }
    Ok(())
}
