//! Tempora inside a host's own wgpu pass: the host draws a sky, Tempora an island, and the host a sea.
//!
//! The host owns the window, the device and the pass, which is multisampled, sRGB and has depth.
//! Tempora's part is [`Island`], and the three marked places in [`Host`]. This needs a GPU adapter.
//!
//! ```sh
//! cargo run --release -p tempora-examples --example host_pass
//! cargo run --release -p tempora-examples --example host_pass -- --frames 60 --out host-pass.png
//! ```

use std::sync::Arc;
use std::time::Instant;

use tempora::glam::{UVec2, uvec2, vec2};
use tempora::hecs::World;
use tempora::schedule::Serial;
use tempora::window::{BoxError, Options};
use tempora::{
    Animator, Animators, Camera, Clocks, DrawList, DrawOrder, Sheets, Sprite, Time, Transform,
};
use tempora_assets::save_png;
use tempora_examples::atlas;
use tempora_wgpu::wgpu::{self, CurrentSurfaceTexture, TextureFormat, TextureUsages};
use tempora_wgpu::{CameraBuffers, Gpu, PassFormat, Renderer, read_pixels};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

const SAMPLES: u32 = 4;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

fn main() -> Result<(), BoxError> {
    let options = Options::new("Host pass").command_line()?;
    match (!options.headless).then(EventLoop::new) {
        Some(Ok(event_loop)) => {
            let mut app =
                App { options, open: None, frames: 0, last_frame: Instant::now(), result: Ok(()) };
            event_loop.run_app(&mut app)?;
            app.result
        }
        _ => save_picture(&options),
    }
}

/// The animated scene, stepped by hand. It knows nothing of the GPU.
#[derive(Default)]
struct Island {
    world: World,
    sheets: Sheets,
    clocks: Clocks,
    animators: Animators,
    order: DrawOrder,
    list: DrawList,
}

impl Island {
    fn new() -> Result<Self, BoxError> {
        let mut island = Self::default();
        let art = atlas()?.install(&mut island.sheets, island.animators.clips_mut(), "")?;
        let sprite = Sprite::new(art.frame("square")?).with_pivot(vec2(0.5, 1.));
        let ground = ["ground_left", "ground", "ground", "ground", "ground_right"];
        let soil = ["soil_left", "soil", "soil", "soil", "soil_right"];
        let tiles = [(ground, 52.), (soil, 84.), (soil, 116.)].into_iter().flat_map(|(row, y)| {
            row.into_iter()
                .enumerate()
                .map(move |(column, name)| (name, column as f32 * 32. - 110., y))
        });
        let dwellers = [
            ("flag", -96., 20.),
            ("bush", 2., 20.),
            ("flower", -72., 20.),
            ("idle", -40., 20.),
            ("star", -40., -30.),
            ("coin", 70., 48.),
        ];
        for (name, x, y) in tiles.chain(dwellers) {
            let entity = (Transform::at(vec2(x, y)), sprite, Animator::new(art.clip(name)?));
            island.order.spawn(&mut island.world, entity);
        }
        Ok(island)
    }

    fn step(&mut self, dt: Time, size: UVec2) -> Result<(), BoxError> {
        self.clocks.advance(dt)?;
        self.animators.step(&mut self.world, &self.clocks, &Serial);
        let camera = Camera::new(size.x, size.y).with_zoom(size.y as f32 / 180.);
        self.list.extract(&mut self.world, &mut self.order, &self.sheets, &camera, &Serial);
        Ok(())
    }
}

/// An engine with pipelines and a pass of its own.
struct Host {
    gpu: Gpu,
    sky: wgpu::RenderPipeline,
    sea: wgpu::RenderPipeline,
    uniform: wgpu::Buffer,
    group: wgpu::BindGroup,
    /// The multisampled colour and depth, made again when the size changes.
    attachments: Option<[wgpu::TextureView; 2]>,
    island: Island,
    renderer: Renderer,
    buffers: CameraBuffers,
}

impl Host {
    fn new(gpu: Gpu, color: TextureFormat) -> Result<Self, BoxError> {
        // 1. Tell Tempora what the pass looks like.
        let format = PassFormat::new(color).with_samples(SAMPLES).with_depth(DEPTH);
        let renderer = Renderer::new(&gpu.device, &gpu.queue, format)?;

        let uniform = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 16,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let (layout, [sky, sea]) = pipelines(&gpu.device, color);
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() }],
        });
        let (island, buffers) = (Island::new()?, CameraBuffers::new());
        Ok(Self { gpu, sky, sea, uniform, group, attachments: None, island, renderer, buffers })
    }

    fn draw(&mut self, output: &wgpu::Texture) -> Result<(), BoxError> {
        // 2. Hand it the frame.
        self.renderer.prepare(&mut self.buffers, &self.island.list, &self.island.sheets)?;

        let Gpu { device, queue, .. } = &self.gpu;
        let values = [
            self.island.clocks.host_now().as_secs_f32(),
            output.width() as f32 / output.height() as f32,
        ];
        queue.write_buffer(&self.uniform, 0, values.map(f32::to_ne_bytes).as_flattened());
        self.attachments.take_if(|[color, _]| color.texture().size() != output.size());
        let [color, depth] = self.attachments.get_or_insert_with(|| {
            [output.format(), DEPTH].map(|format| {
                attachment(device, format, output.size(), SAMPLES).create_view(&Default::default())
            })
        });

        let store = wgpu::StoreOp::Discard;
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: color,
                depth_slice: None,
                resolve_target: Some(&output.create_view(&Default::default())),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        let cover = |pass: &mut wgpu::RenderPass<'_>, pipeline| {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.group, &[]);
            pass.draw(0..3, 0..1);
        };
        cover(&mut pass, &self.sky);
        // 3. Let it draw, wherever in the pass it belongs.
        self.buffers.draw(&mut pass);
        cover(&mut pass, &self.sea);
        drop(pass);
        queue.submit([encoder.finish()]);
        Ok(())
    }
}

fn pipelines(
    device: &wgpu::Device,
    color: TextureFormat,
) -> (wgpu::BindGroupLayout, [wgpu::RenderPipeline; 2]) {
    let module = &device.create_shader_module(wgpu::include_wgsl!("host_pass.wgsl"));
    let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        }],
    });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(&group)],
        ..Default::default()
    });
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let pipelines = ["sky", "sea"].map(|name| {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(name),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..color.into() })],
            }),
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::LessEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    });
    (group, pipelines)
}

fn attachment(
    device: &wgpu::Device,
    format: TextureFormat,
    size: wgpu::Extent3d,
    samples: u32,
) -> wgpu::Texture {
    let readable = if samples == 1 { TextureUsages::COPY_SRC } else { TextureUsages::empty() };
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | readable,
        view_formats: &[],
    })
}

fn save_picture(options: &Options) -> Result<(), BoxError> {
    let gpu = Gpu::open().map_err(|error| format!("this example needs a GPU, but {error}"))?;
    let (format, size) = (TextureFormat::Rgba8UnormSrgb, options.size);
    let limit = gpu.device.limits().max_texture_dimension_2d;
    if size.min_element() == 0 || size.max_element() > limit {
        return Err(format!("each side must be from 1 to {limit} px").into());
    }
    let output = attachment(
        &gpu.device,
        format,
        wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        1,
    );
    let mut host = Host::new(gpu, format)?;
    for _ in 0..options.frames.unwrap_or(180) {
        host.island.step(Time::frames(1, 60), size)?;
    }
    host.draw(&output)?;
    let path = options.picture_path();
    save_png(&read_pixels(&host.gpu.device, &host.gpu.queue, &output)?, &path)?;
    println!("Saved {}.", path.display());
    Ok(())
}

/// The host's window and main loop.
struct App {
    options: Options,
    open: Option<(Arc<Window>, wgpu::Surface<'static>, Host)>,
    frames: u64,
    last_frame: Instant,
    result: Result<(), BoxError>,
}

impl App {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), BoxError> {
        let size = winit::dpi::LogicalSize::new(self.options.size.x, self.options.size.y);
        let attributes =
            Window::default_attributes().with_title(&self.options.title).with_inner_size(size);
        let window = Arc::new(event_loop.create_window(attributes)?);
        let (gpu, surface) = Gpu::open_on(event_loop.owned_display_handle(), Arc::clone(&window))?;
        let format =
            surface.get_capabilities(&gpu.adapter).formats.into_iter().find(TextureFormat::is_srgb);
        self.open = Some((
            window,
            surface,
            Host::new(gpu, format.ok_or("the window has no sRGB format")?)?,
        ));
        Ok(())
    }

    fn frame(&mut self) -> Result<(), BoxError> {
        let Some((window, surface, host)) = &mut self.open else { return Ok(()) };
        window.request_redraw();
        let size = uvec2(window.inner_size().width, window.inner_size().height).max(UVec2::ONE);
        let mut config = surface
            .get_default_config(&host.gpu.adapter, size.x, size.y)
            .ok_or("the surface is lost")?;
        (config.format, config.present_mode) =
            (host.renderer.format().color, wgpu::PresentMode::AutoVsync);
        if surface.get_configuration().as_ref() != Some(&config) {
            surface.configure(&host.gpu.device, &config);
        }
        host.island
            .step(std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().into(), size)?;
        self.frames += 1;
        match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                host.draw(&frame.texture)?;
                host.gpu.queue.present(frame);
            }
            CurrentSurfaceTexture::Outdated => surface.configure(&host.gpu.device, &config),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return Err("the surface is lost".into());
            }
        }
        Ok(())
    }

    fn go_on_unless(&mut self, event_loop: &ActiveEventLoop, is_over: bool) {
        if is_over || self.result.is_err() {
            self.open = None;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.result = self.open(event_loop);
        self.go_on_unless(event_loop, false);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::RedrawRequested && self.result.is_ok() {
            self.result = self.frame();
        }
        let has_had_its_frames = self.options.frames.is_some_and(|frames| self.frames >= frames);
        self.go_on_unless(event_loop, has_had_its_frames || event == WindowEvent::CloseRequested);
    }
}
