//! The GPU's picture against the CPU's.

use glam::vec2;
use tempora_core::{Color, Rng};
use tempora_sprite::{
    Blend, Camera, Dissolve, Filter, Flash, Grid, Image, Outline, SheetDef, Sprite, Text, Texture,
    Transform,
};

use crate::support::*;

const SIDE: u32 = 256;

/// Sprites cut from a page of noise, where a sample from the wrong texel shows at once.
fn crowd(seed: u64, filter: Filter, vary: impl Fn(&mut Rng, &mut Sprite, &mut Transform)) -> Scene {
    let (mut scene, mut rng) = (Scene::new(), Rng::new(seed));
    scene.background = Color::rgb(0.3, 0.2, 0.4);
    let noise = Image::from_fn(32, 32, |_, _| {
        let [r, g, b, a, ..] = rng.next_u64().to_le_bytes();
        [r, g, b, if filter == Filter::Nearest { (a & 1) * 255 } else { a }]
    });
    let page = scene.sheets.add_texture(Texture::new(noise.unwrap()).with_filter(filter)).unwrap();
    let sheet = scene.sheets.add_sheet(SheetDef::grid("noise", [page], Grid::new(8, 8))).unwrap();
    let frames: Vec<_> = scene.sheets[sheet].frames().collect();
    for _ in 0..400 {
        let mut sprite =
            Sprite::new(*rng.pick(&frames).unwrap()).with_flips(rng.chance(0.5), rng.chance(0.5));
        let mut transform = Transform::at(vec2(rng.between(-100., 100.), rng.between(-100., 100.)));
        vary(&mut rng, &mut sprite, &mut transform);
        scene.spawn(sprite, transform);
    }
    scene
}

/// How far apart the two pictures are at each pixel.
fn distances(scene: &mut Scene, camera: Camera) -> Vec<u8> {
    let mut list = scene.extract(camera);
    list.draw_text(&Text::new("Both agree", vec2(4., 4.)).with_scale(2.).on_screen());
    let [cpu, gpu] = [Backend::Cpu, Backend::Gpu(PLAIN)]
        .map(|backend| backend.canvas(SIDE, SIDE).render(scene, &[&list]));
    let painted =
        cpu.pixels().iter().filter(|pixel| **pixel != scene.background.to_rgba8()).count();
    assert!(painted > cpu.pixels().len() / 3, "only {painted} pixels were painted");
    cpu.pixels().iter().zip(gpu.pixels()).map(|(cpu, gpu)| distance(*cpu, *gpu)).collect()
}

#[test]
#[ignore = "needs a GPU adapter"]
fn upright_pixel_art_is_the_same_to_the_byte() {
    let mut scene =
        crowd(1, Filter::Nearest, |rng, _, transform| transform.scale *= (1 + rng.below(3)) as f32);
    let distances = distances(&mut scene, Camera::new(SIDE, SIDE).with_zoom(2.));
    assert_eq!(distances.iter().filter(|distance| **distance > 0).count(), 0);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn turned_tinted_and_blended_sprites_differ_only_by_rounding() {
    for filter in [Filter::Nearest, Filter::Linear] {
        let mut scene = crowd(2, filter, |rng, sprite, transform| {
            sprite.tint = Color::rgba(rng.unit(), rng.unit(), rng.unit(), rng.between(0.3, 1.2));
            sprite.blend =
                *rng.pick(&[Blend::Alpha, Blend::Alpha, Blend::Add, Blend::Multiply]).unwrap();
            transform.rotation = rng.between(0., 6.3);
            transform.scale = vec2(rng.between(0.5, 4.), rng.between(0.5, 4.));
        });
        let distances =
            distances(&mut scene, Camera::new(SIDE, SIDE).with_zoom(1.3).with_rotation(0.4));
        // A pixel's centre can be within a rounding error of the line between two texels.
        let apart = distances.iter().filter(|distance| **distance > 3).count();
        assert!(apart < distances.len() / 500, "{apart} pixels differ with {filter:?}");
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn flashes_outlines_and_dissolves_differ_only_by_rounding() {
    for filter in [Filter::Nearest, Filter::Linear, Filter::Mipmapped] {
        let mut scene = crowd(3, filter, |rng, sprite, transform| {
            sprite.tint.a = rng.between(0.5, 1.5);
            sprite.blend = *rng.pick(&[Blend::Alpha, Blend::Add, Blend::Multiply]).unwrap();
            transform.rotation = rng.between(0., 6.3);
            transform.scale *= rng.between(0.4, 3.);
        });
        let mut rng = Rng::new(4);
        for entity in Vec::from_iter(scene.world.query_mut::<hecs::Entity>()) {
            let color = Color::rgb(rng.unit(), rng.unit(), rng.unit());
            let flash = Flash::new(color, rng.between(-0.5, 1.2));
            let outline = Outline::new(color, rng.between(-2., 4.));
            let dissolve = Dissolve::new(rng.between(-1., 1.));
            scene.world.insert(entity, (flash, outline, dissolve)).unwrap();
        }
        let distances = distances(&mut scene, Camera::new(SIDE, SIDE).with_zoom(1.3));
        let apart = distances.iter().filter(|distance| **distance > 4).count();
        assert!(apart < distances.len() / 200, "{apart} pixels differ with {filter:?}");
    }
}
