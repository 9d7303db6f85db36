//! What only the CPU renderer promises. The rules of drawing, which it shares with the wgpu
//! renderer, are tested on both in `tempora-wgpu`.

use glam::vec2;
use tempora_core::{Color, Rng};
use tempora_schedule::{Executor, Serial};
use tempora_sprite::{
    Blend, Camera, CpuRenderError, CpuRenderer, DrawList, Filter, Image, ImageError, PixelRect,
    Rect, Region, Sheets, Texture, TextureId,
};

/// Gives each task a thread of its own.
struct Threads(usize);

impl Executor for Threads {
    fn threads(&self) -> usize {
        self.0
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        std::thread::scope(|scope| {
            (0..tasks).for_each(|index| drop(scope.spawn(move || task(index))));
        });
    }
}

/// Turned, tinted quads of every filter and blend mode, piled on each other.
fn pile() -> (Sheets, DrawList) {
    let (mut rng, mut sheets, mut list) = (Rng::new(7), Sheets::new(), DrawList::new());
    let noise = Image::from_fn(8, 8, |_, _| (rng.next_u64() as u32).to_le_bytes()).unwrap();
    let pages = [Filter::Nearest, Filter::Linear]
        .map(|filter| sheets.add_texture(Texture::new(noise.clone()).with_filter(filter)).unwrap());
    list.begin(&Camera::top_left(100, 250).with_rotation(0.1));
    for _ in 0..300 {
        let place = Rect::new(
            rng.between(-10., 100.),
            rng.between(-10., 250.),
            rng.between(-40., 40.),
            rng.between(1., 60.),
        );
        let region = Region::new(*rng.pick(&pages).unwrap(), PixelRect::new(1, 2, 6, 5), place)
            .with_rotation(rng.between(0., 6.))
            .with_tint(Color::rgba(rng.unit(), rng.unit(), rng.unit(), rng.unit()))
            .with_blend(*rng.pick(&[Blend::Alpha, Blend::Add, Blend::Multiply]).unwrap());
        list.draw_region(&sheets, &region);
    }
    (sheets, list)
}

#[test]
fn the_bytes_do_not_depend_on_the_thread_count_or_on_earlier_frames() {
    let (sheets, list) = pile();
    let mut renderer = CpuRenderer::new(100, 250).unwrap();
    let serial = renderer.render(Color::BLACK, [&list], &sheets, &Serial).unwrap();
    for threads in [2, 3, 8] {
        assert!(
            renderer.render(Color::BLACK, [&list], &sheets, &Threads(threads)).unwrap() == serial,
            "{threads} threads"
        );
    }
}

#[test]
fn the_bytes_are_the_same_in_every_build() {
    let (sheets, list) = pile();
    let image = CpuRenderer::new(100, 250)
        .unwrap()
        .render(Color::TRANSPARENT, [&list], &sheets, &Serial)
        .unwrap();
    let fnv1a = image.as_bytes().iter().fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    assert_eq!(fnv1a, 0x3cfe_2e78_9b39_cbe7);
}

#[test]
fn extreme_quads_and_cameras_never_panic() {
    let numbers =
        [0., 1e-30, -1e-3, 0.5, 7., -20., 1e9, -1e20, 1e37, f32::MAX, f32::INFINITY, f32::NAN];
    let (mut rng, (sheets, mut list)) = (Rng::new(3), pile());
    let pages: Vec<_> = sheets.textures().map(|(id, _)| id).collect();
    let mut renderer = CpuRenderer::new(8, 40).unwrap();
    let mut drawn = 0;
    for _ in 0..400 {
        let corner = *rng.pick(&[0, 0, 0, 5, u32::MAX]).unwrap();
        let side = *rng.pick(&[8, 8, 0, 1000, u32::MAX]).unwrap();
        let zoom = *rng.pick(&[1., 1., 1e-20, 1e20]).unwrap();
        list.begin(
            &Camera::new(0, 0)
                .with_viewport(PixelRect::new(corner, corner, side, side))
                .with_zoom(zoom),
        );
        for _ in 0..50 {
            let [x, y, width, height, angle] = [(); 5].map(|()| *rng.pick(&numbers).unwrap());
            let region = Region::new(
                *rng.pick(&pages).unwrap(),
                PixelRect::new(0, 0, 8, 8),
                Rect::new(x, y, width, height),
            );
            list.draw_region(&sheets, &region.with_rotation(angle));
        }
        drawn += list.stats().quads_drawn;
        renderer.render(Color::BLACK, [&list], &sheets, &Serial).unwrap();
    }
    assert!(drawn > 1000, "only {drawn} quads reached the renderer");
}

#[test]
fn a_list_from_before_its_texture_shrank_draws_nothing() {
    let (mut sheets, mut list) = (Sheets::new(), DrawList::new());
    let page = sheets.add_texture(Image::filled(8, 8, [255; 4]).unwrap()).unwrap();
    list.begin(&Camera::top_left(4, 4));
    list.draw_region(
        &sheets,
        &Region::new(page, PixelRect::new(4, 4, 4, 4), Rect::around(vec2(2., 2.), vec2(4., 4.))),
    );
    sheets.replace_texture(page, Image::filled(2, 2, [255; 4]).unwrap()).unwrap();
    let image =
        CpuRenderer::new(4, 4).unwrap().render(Color::BLACK, [&list], &sheets, &Serial).unwrap();
    assert_eq!(image.pixels(), [[0, 0, 0, 255]; 16]);
}

#[test]
fn bad_sizes_foreign_lists_and_targets_with_images_are_errors() {
    for (width, height) in [(0, 4), (4, 16_385)] {
        assert_eq!(
            CpuRenderer::new(width, height).unwrap_err(),
            ImageError::Size { width, height }.into()
        );
    }
    let (sheets, mut list) = pile();
    let mut renderer = CpuRenderer::new(4, 4).unwrap();
    let foreign = renderer.render(Color::BLACK, [&list], &Sheets::new(), &Serial);
    assert_eq!(foreign, Err(CpuRenderError::UnknownTexture(list.batches()[0].texture)));

    list.begin(&Camera::new(4, 4).with_target(TextureId::FONT));
    assert_eq!(
        renderer.render(Color::BLACK, [&list], &sheets, &Serial),
        Err(CpuRenderError::NotATarget(TextureId::FONT))
    );
}

#[test]
fn unpremultiplying_restores_colours_and_keeps_added_light() {
    let mut image =
        Image::new(4, 1, [[10, 20, 30, 255], [128, 64, 0, 128], [0; 4], [100, 50, 0, 0]].concat())
            .unwrap();
    image.unpremultiply();
    assert_eq!(image.pixels(), [[10, 20, 30, 255], [255, 128, 0, 128], [0; 4], [255, 128, 0, 100]]);
}
