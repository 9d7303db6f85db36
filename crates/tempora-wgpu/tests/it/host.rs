//! Drawing inside a host's passes, on its formats and with its textures.

use glam::vec2;
use tempora_core::Color;
use tempora_sprite::{Blend, Camera, Image, Sprite, Texture, TextureId};
use tempora_wgpu::wgpu::{self, TextureFormat, TextureUsages};
use tempora_wgpu::{
    Alpha, CameraBuffers, Offscreen, PassFormat, RenderError, Renderer, read_pixels,
};

use crate::support::*;

/// Runs `draw` in a pass of one row, cleared to black, and to a depth of a half if it has any.
fn in_pass(
    format: PassFormat,
    width: u32,
    draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
) -> wgpu::Texture {
    let attachment = |format, samples, usage| {
        texture(format, [width, 1], samples, TextureUsages::RENDER_ATTACHMENT | usage)
            .create_view(&Default::default())
    };
    let output =
        attachment(format.color, 1, TextureUsages::COPY_SRC | TextureUsages::TEXTURE_BINDING);
    let samples = (format.samples > 1)
        .then(|| attachment(format.color, format.samples, TextureUsages::empty()));
    let depth = format.depth.map(|depth| attachment(depth, format.samples, TextureUsages::empty()));
    let store = wgpu::StoreOp::Store;

    let mut encoder = gpu().device.create_command_encoder(&Default::default());
    draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: samples.as_ref().unwrap_or(&output),
            depth_slice: None,
            resolve_target: samples.as_ref().map(|_| &output),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store },
        })],
        depth_stencil_attachment: depth.as_ref().map(|view| {
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.5), store }),
                stencil_ops: None,
            }
        }),
        ..Default::default()
    }));
    gpu().queue.submit([encoder.finish()]);
    output.texture().clone()
}

fn read(texture: &wgpu::Texture) -> Image {
    read_pixels(&gpu().device, &gpu().queue, texture).unwrap()
}

fn prepared(renderer: &mut Renderer, scene: &mut Scene, camera: Camera) -> CameraBuffers {
    let mut buffers = CameraBuffers::new();
    renderer.prepare(&mut buffers, &scene.extract(camera), &scene.sheets).unwrap();
    buffers
}

/// A host's pipeline that paints two pixels of six blue, from its instance's number on, at a depth
/// of a quarter where that is nearer.
fn blue_pipeline(format: PassFormat) -> wgpu::RenderPipeline {
    let source = "
        @vertex fn vertex(@builtin(vertex_index) i: u32, @builtin(instance_index) x: u32) -> @builtin(position) vec4f {
            return vec4f(f32(x + 2u * (i & 1u)) / 3.0 - 1.0, f32(i & 2u) - 1.0, 0.25, 1.0);
        }
        @fragment fn fragment() -> @location(0) vec4f { return vec4f(0.0, 0.0, 1.0, 1.0); }";
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let module =
        &gpu().device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    gpu().device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.color.into())],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: format.depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: format.samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

#[test]
#[ignore = "needs a GPU adapter"]
fn it_draws_between_the_hosts_draws_and_leaves_their_depth_alone() {
    let mut scene = Scene::new();
    let bar = Sprite::new(scene.block(3, 1, RED));
    scene.place(bar, 1., 0.);
    let srgb = PassFormat::new(TextureFormat::Bgra8UnormSrgb);
    for format in [
        PLAIN,
        PLAIN.with_depth(TextureFormat::Depth32Float),
        srgb.with_samples(4).with_depth(TextureFormat::Depth24PlusStencil8),
    ] {
        let (buffers, blue) = (
            prepared(&mut renderer(format), &mut scene, Camera::top_left(6, 1)),
            blue_pipeline(format),
        );
        let paint_blue = |pass: &mut wgpu::RenderPass<'_>, x| {
            pass.set_pipeline(&blue);
            pass.draw(0..4, x..x + 1);
        };
        let output = in_pass(format, 6, |pass| {
            paint_blue(pass, 0);
            buffers.draw(pass);
            paint_blue(pass, 3);
        });
        assert_eq!(letters(&read(&output)), ["BRRBB."], "{format:?}");
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn each_camera_has_its_own_buffers_and_fills_the_hosts_viewport() {
    let (mut scene, mut renderer) = (Scene::new(), renderer(PLAIN));
    let strip = Sprite::new(scene.sheets.add_image("strip", art(&["RGBW"])).unwrap());
    scene.place(strip, 0., 0.);
    let [left, right] = [1., 3.].map(|x| {
        prepared(&mut renderer, &mut scene, Camera::new(2, 1).with_position(vec2(x, 0.5)))
    });
    drop(renderer);
    let output = in_pass(PLAIN, 7, |pass| {
        CameraBuffers::new().draw(pass);
        pass.set_viewport(0., 0., 2., 1., 0., 1.);
        right.draw(pass);
        pass.set_viewport(3., 0., 4., 1., 0., 1.);
        left.draw(pass);
    });
    assert_eq!(letters(&read(&output)), ["BW.RRGG"]);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn opaque_colours_are_the_same_on_plain_and_srgb_targets() {
    let mut scene = Scene::new();
    scene.background = Color::from_rgba8([30, 90, 180, 255]);
    let ramp = Image::from_fn(256, 1, |x, _| [x as u8, 255 - x as u8, 200, 255]).unwrap();
    let sprite = Sprite::new(scene.sheets.add_image("ramp", ramp.clone()).unwrap());
    scene.place(sprite, 0., 0.);
    scene.place(sprite.with_tint(Color::rgb(0., 0.5, 0.5)), 256., 0.);
    for format in [
        TextureFormat::Rgba8Unorm,
        TextureFormat::Bgra8Unorm,
        TextureFormat::Rgba8UnormSrgb,
        TextureFormat::Bgra8UnormSrgb,
    ] {
        let image = scene.picture(Backend::Gpu(PassFormat::new(format)), 257, 2);
        assert_close(&image.pixels()[..256], ramp.pixels());
        assert_close(&image.pixels()[256..258], &[[0, 128, 100, 255], [30, 90, 180, 255]]);
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn an_srgb_target_blends_in_linear_light() {
    let (mut scene, srgb) =
        (Scene::new(), Backend::Gpu(PassFormat::new(TextureFormat::Rgba8UnormSrgb)));
    let glass = Sprite::new(scene.block(1, 1, [255, 128, 0, 128]));
    scene.place(glass, 0., 0.);
    assert_close(scene.picture(Backend::Gpu(PLAIN), 1, 1).pixels(), &[[128, 64, 0, 255]]);
    assert_close(scene.picture(srgb, 1, 1).pixels(), &[[188, 93, 0, 255]]);
    scene.background = Color::TRANSPARENT;
    assert_close(scene.picture(srgb, 1, 1).pixels(), &[[255, 128, 0, 128]]);
}

/// A scene that shows an external texture of one texel.
fn showing_external() -> (Scene, TextureId) {
    let mut scene = Scene::new();
    let frame = scene.sheets.add_image("lent", Texture::external(1, 1).unwrap()).unwrap();
    scene.place(Sprite::new(frame), 0., 0.);
    let id = scene.sheets.frame(frame).unwrap().texture;
    (scene, id)
}

fn show_lent(lent: &wgpu::Texture, alpha: Alpha) -> Image {
    let (mut scene, id) = showing_external();
    let mut offscreen = Offscreen::new(renderer(PLAIN), 1, 1).unwrap();
    offscreen.renderer_mut().lend_texture(id, &scene.sheets, lent, alpha).unwrap();
    offscreen.render(Color::BLACK, [&scene.extract(Camera::top_left(1, 1))], &scene.sheets).unwrap()
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_hosts_texture_looks_the_same_however_it_holds_its_colours() {
    for (format, alpha, texel) in [
        (TextureFormat::Rgba8Unorm, Alpha::Straight, [255, 128, 0, 128]),
        (TextureFormat::Rgba8Unorm, Alpha::Premultiplied, [128, 64, 0, 128]),
        (TextureFormat::Bgra8UnormSrgb, Alpha::Straight, [0, 128, 255, 128]),
        (TextureFormat::Rgba8UnormSrgb, Alpha::Premultiplied, [188, 93, 0, 128]),
    ] {
        let lent =
            texture(format, [1, 1], 1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST);
        gpu().queue.write_texture(lent.as_image_copy(), &texel, Default::default(), lent.size());
        assert_close(show_lent(&lent, alpha).pixels(), &[[128, 64, 0, 255]]);
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_floating_point_target_holds_linear_light() {
    let (mut scene, format) = (Scene::new(), PassFormat::new(TextureFormat::Rgba16Float));
    let glass = Sprite::new(scene.block(1, 1, [255, 128, 0, 128]));
    scene.place(glass, 0., 0.);
    let buffers = prepared(&mut renderer(format), &mut scene, Camera::top_left(1, 1));
    let output = in_pass(format, 1, |pass| buffers.draw(pass));
    assert_close(show_lent(&output, Alpha::Premultiplied).pixels(), &[[188, 93, 0, 255]]);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_texture_that_cannot_be_sampled_or_read_is_refused() {
    let ((scene, id), mut renderer) = (showing_external(), renderer(PLAIN));
    let (sampled, drawn) = (TextureUsages::TEXTURE_BINDING, TextureUsages::RENDER_ATTACHMENT);
    for (id, lent, need) in [
        (TextureId::FONT, texture(PLAIN.color, [1, 1], 1, sampled), "external"),
        (id, texture(PLAIN.color, [2, 1], 1, sampled), "size"),
        (id, texture(PLAIN.color, [1, 1], 1, drawn), "TEXTURE_BINDING"),
        (id, texture(PLAIN.color, [1, 1], 4, sampled | drawn), "one sample"),
        (id, texture(TextureFormat::Rgba8Uint, [1, 1], 1, sampled), "colour format"),
        (id, texture(TextureFormat::Depth32Float, [1, 1], 1, sampled), "colour format"),
    ] {
        let error = renderer.lend_texture(id, &scene.sheets, &lent, Alpha::Straight).unwrap_err();
        assert!(error.to_string().contains(need), "{error}");
        assert!(matches!(
            read_pixels(&gpu().device, &gpu().queue, &lent),
            Err(RenderError::UnusableTexture(_))
        ));
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_host_can_clear_read_and_release_a_cameras_target() {
    let mut scene = Scene::new();
    let target = scene.sheets.add_texture(Texture::external(2, 1).unwrap()).unwrap();
    let dot = Sprite::new(scene.block(1, 1, RED));
    scene.place(dot, 1., 0.);
    let mut renderer = renderer(PassFormat::new(TextureFormat::Bgra8UnormSrgb).with_samples(4));
    let buffers = prepared(&mut renderer, &mut scene, Camera::top_left(2, 1).with_target(target));
    let mut encoder = gpu().device.create_command_encoder(&Default::default());
    buffers.draw_target(&mut encoder, Some(Color::from_rgba8(GREEN)));
    gpu().queue.submit([encoder.finish()]);
    assert_eq!(letters(&read(renderer.texture(target).unwrap())), ["GR"]);
    renderer.release_texture(target);
    assert!(renderer.texture(target).is_none());
}

#[test]
#[ignore = "needs a GPU adapter"]
fn one_atlas_is_one_draw_call_unless_it_multiplies() {
    let (mut scene, mut renderer) = (Scene::new(), renderer(PLAIN));
    let dot = Sprite::new(scene.block(1, 1, RED));
    for (depth, blend) in
        [(0., Blend::Alpha), (1., Blend::Add), (3., Blend::Alpha), (4., Blend::Add)]
    {
        scene.place(dot.with_depth(depth).with_blend(blend), 0., 0.);
    }
    assert_eq!(prepared(&mut renderer, &mut scene, Camera::new(4, 4)).draw_calls(), 1);
    scene.place(dot.with_depth(2.).with_blend(Blend::Multiply), 0., 0.);
    assert_eq!(prepared(&mut renderer, &mut scene, Camera::new(4, 4)).draw_calls(), 3);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_texture_of_an_unloaded_sheet_is_freed_by_the_next_frame() {
    let (mut scene, mut renderer) = (Scene::new(), renderer(PLAIN));
    let dot = scene.block(1, 1, RED);
    let texture = scene.sheets.frame(dot).unwrap().texture;
    scene.place(Sprite::new(dot), 0., 0.);
    prepared(&mut renderer, &mut scene, Camera::new(4, 4));
    assert!(renderer.texture(texture).is_some());

    let (sheet, _) = scene.sheets.sheets().last().unwrap();
    scene.sheets.unload(sheet).unwrap();
    prepared(&mut renderer, &mut scene, Camera::new(4, 4));
    assert!(renderer.texture(texture).is_none());
}
