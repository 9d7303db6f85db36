//! A scene to fill, and the renderers to draw it with.

use std::sync::LazyLock;

use glam::Vec2;
use hecs::{Entity, World};
use tempora_core::{Color, FrameId};
use tempora_schedule::Serial;
use tempora_sprite::{Camera, CpuRenderer, DrawList, DrawOrder, Image, Sheets, Sprite, Transform};
use tempora_wgpu::wgpu::{self, TextureFormat, TextureUsages};
use tempora_wgpu::{Gpu, Offscreen, PassFormat, Renderer};

pub(crate) type Pixel = [u8; 4];

pub(crate) const BLACK: Pixel = [0, 0, 0, 255];
pub(crate) const WHITE: Pixel = [255; 4];
pub(crate) const RED: Pixel = [255, 0, 0, 255];
pub(crate) const GREEN: Pixel = [0, 255, 0, 255];
pub(crate) const BLUE: Pixel = [0, 0, 255, 255];

pub(crate) const PLAIN: PassFormat = PassFormat::new(TextureFormat::Rgba8Unorm);

/// Makes two tests of each function that takes a [`Backend`]: `name::cpu` and the ignored `name::gpu`.
macro_rules! on_both_renderers {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            use $crate::support::{Backend, PLAIN};

            #[test]
            fn cpu() {
                super::$name(Backend::Cpu);
            }

            #[test]
            #[ignore = "needs a GPU adapter"]
            fn gpu() {
                super::$name(Backend::Gpu(PLAIN));
            }
        }
    )*};
}

pub(crate) fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap());
    &GPU
}

pub(crate) fn renderer(format: PassFormat) -> Renderer {
    Renderer::new(&gpu().device, &gpu().queue, format).unwrap()
}

pub(crate) fn texture(
    format: TextureFormat,
    [width, height]: [u32; 2],
    samples: u32,
    usage: TextureUsages,
) -> wgpu::Texture {
    gpu().device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

/// A device of its own on the shared adapter.
pub(crate) fn device_with(required_limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    pollster::block_on(gpu().adapter.request_device(&descriptor)).unwrap()
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Cpu,
    Gpu(PassFormat),
}

pub(crate) enum Canvas {
    Cpu(CpuRenderer),
    Gpu(Box<Offscreen>),
}

impl Backend {
    pub(crate) fn canvas(self, width: u32, height: u32) -> Canvas {
        match self {
            Self::Cpu => Canvas::Cpu(CpuRenderer::new(width, height).unwrap()),
            Self::Gpu(format) => {
                Canvas::Gpu(Box::new(Offscreen::new(renderer(format), width, height).unwrap()))
            }
        }
    }
}

impl Canvas {
    pub(crate) fn render(&mut self, scene: &Scene, lists: &[&DrawList]) -> Image {
        let lists = lists.iter().copied();
        match self {
            Self::Cpu(cpu) => cpu.render(scene.background, lists, &scene.sheets, &Serial).unwrap(),
            Self::Gpu(gpu) => gpu.render(scene.background, lists, &scene.sheets).unwrap(),
        }
    }

    /// Draws what one camera sees.
    pub(crate) fn shoot(&mut self, scene: &mut Scene, camera: Camera) -> Image {
        let list = scene.extract(camera);
        self.render(scene, &[&list])
    }
}

pub(crate) struct Scene {
    pub(crate) world: World,
    pub(crate) order: DrawOrder,
    pub(crate) sheets: Sheets,
    pub(crate) background: Color,
}

impl Scene {
    pub(crate) fn new() -> Self {
        Self {
            world: World::new(),
            order: DrawOrder::new(),
            sheets: Sheets::new(),
            background: Color::BLACK,
        }
    }

    /// A frame of one colour, on a texture of its own.
    pub(crate) fn block(&mut self, width: u32, height: u32, pixel: Pixel) -> FrameId {
        self.sheets.add_image("block", Image::filled(width, height, pixel).unwrap()).unwrap()
    }

    /// Spawns a sprite with its top left corner at `(x, y)`.
    pub(crate) fn place(&mut self, sprite: Sprite, x: f32, y: f32) -> Entity {
        self.spawn(sprite.with_pivot(Vec2::ZERO), Transform::at(Vec2::new(x, y)))
    }

    pub(crate) fn spawn(&mut self, sprite: Sprite, transform: Transform) -> Entity {
        self.order.spawn(&mut self.world, (sprite, transform))
    }

    pub(crate) fn extract(&mut self, camera: Camera) -> DrawList {
        let mut list = DrawList::new();
        list.extract(&mut self.world, &mut self.order, &self.sheets, &camera, &Serial);
        list
    }

    /// Draws the part of the world from its origin to `(width, height)`.
    pub(crate) fn picture(&mut self, backend: Backend, width: u32, height: u32) -> Image {
        backend.canvas(width, height).shoot(self, Camera::top_left(width, height))
    }
}

const LETTERS: [(char, Pixel); 5] =
    [('.', BLACK), ('W', WHITE), ('R', RED), ('G', GREEN), ('B', BLUE)];

/// An image from rows of letters: `.` is black, and `W`, `R`, `G` and `B` the obvious colours.
pub(crate) fn art(rows: &[&str]) -> Image {
    let color = |letter| LETTERS.iter().find(|(known, _)| *known == letter).unwrap().1;
    Image::new(
        rows[0].len() as u32,
        rows.len() as u32,
        rows.concat().chars().flat_map(color).collect(),
    )
    .unwrap()
}

/// The reverse of [`art`], with `?` for any other colour.
pub(crate) fn letters(image: &Image) -> Vec<String> {
    let letter = |pixel: &Pixel| {
        LETTERS.iter().find(|(_, known)| known == pixel).map_or('?', |(letter, _)| *letter)
    };
    image
        .pixels()
        .chunks(image.width() as usize)
        .map(|row| row.iter().map(letter).collect())
        .collect()
}

/// The greatest difference in any channel.
pub(crate) fn distance(a: Pixel, b: Pixel) -> u8 {
    a.into_iter().zip(b).map(|(a, b)| a.abs_diff(b)).fold(0, u8::max)
}

/// Equal but for rounding, which GPUs are free to do their own way.
#[track_caller]
pub(crate) fn assert_close(found: &[Pixel], expected: &[Pixel]) {
    let close = found.len() == expected.len()
        && found.iter().zip(expected).all(|(a, b)| distance(*a, *b) <= 1);
    assert!(close, "found {found:?}, expected {expected:?}");
}
