//! Draw lists as batches. `examples/macroquad` compares their picture with the CPU renderer's.

use glam::{Vec2, vec2};
use tempora_core::Color;
use tempora_sprite::{
    Blend, Dissolve, Flash, Image, Outline, Sprite, Transform, Triangles, Vertex,
};

use crate::stage::*;

/// The vertices of each batch, with whether it multiplies and whether it is a silhouette.
fn batches(stage: &mut Stage, max_quads: usize) -> Vec<(Vec<Vertex>, bool, bool)> {
    stage.draw();
    let mut batches = Vec::new();
    Triangles::new(max_quads).for_each_batch(&stage.list, &stage.sheets, |batch| {
        assert_eq!(batch.indices.len() / 6, batch.vertices.len() / 4);
        assert_eq!(batch.indices.last().map(|&it| usize::from(it) + 1), Some(batch.vertices.len()));
        batches.push((batch.vertices.to_vec(), batch.multiply, batch.silhouette));
    });
    batches
}

#[test]
fn a_quad_has_its_corners_in_viewport_pixels_and_a_premultiplied_colour() {
    let mut stage = Stage::new();
    let glow = Sprite::new(stage.block).with_tint(Color::from_rgba8([255, 100, 0, 51]));
    stage.spawn(Transform::at(vec2(10., 20.)), glow);
    stage.spawn(Transform::IDENTITY, glow.with_blend(Blend::Add));
    let [(vertices, false, false)] = &batches(&mut stage, 8)[..] else { panic!("one plain batch") };

    let positions = Vec::from_iter(vertices[..4].iter().map(|it| it.position));
    assert_eq!(positions, [[502., 512.], [518., 512.], [518., 528.], [502., 528.]]);
    assert_near(vertices[1].uv.into(), Vec2::X);
    assert_eq!(vertices[0].uv_bounds, [0.5 / 16., 0.5 / 16., 15.5 / 16., 15.5 / 16.]);
    assert_eq!((vertices[0].color, vertices[4].color), ([51, 20, 0, 51], [51, 20, 0, 0]));
}

#[test]
fn no_mesh_is_over_its_bound_or_beyond_sixteen_bit_indices() {
    let mut stage = Stage::new();
    (0..Triangles::MAX_QUADS as u32 + 5).for_each(|label| _ = stage.add(label, 0., 0.));
    let mut sizes =
        |max| Vec::from_iter(batches(&mut stage, max).iter().map(|(it, ..)| it.len() / 4));
    assert_eq!(sizes(usize::MAX), [Triangles::MAX_QUADS, 5]);
    assert_eq!(sizes(8000), [8000, 8000, 389]);
    assert_eq!(sizes(0).len(), Triangles::MAX_QUADS + 5);
}

#[test]
fn flashes_and_outlines_are_silhouettes_and_a_dissolve_fades() {
    let mut stage = Stage::new();
    let hit = stage.spawn(Transform::IDENTITY, Sprite::new(stage.block));
    stage
        .world
        .insert(hit, (Outline::new(Color::WHITE, 2.), Flash::new(Color::WHITE, 1.)))
        .unwrap();
    let dying =
        stage.spawn(Transform::IDENTITY, Sprite::new(stage.block).with_blend(Blend::Multiply));
    stage.world.insert_one(dying, Dissolve::new(0.75)).unwrap();

    let batches = batches(&mut stage, 100);
    let kinds =
        Vec::from_iter(batches.iter().map(|(it, multiply, flat)| (it.len() / 4, *multiply, *flat)));
    assert_eq!(kinds, [(8, false, true), (1, false, false), (1, false, true), (1, true, false)]);
    assert_near(batches[0].0[0].position.into(), vec2(490., 490.));
    assert_near(batches[0].0[30].position.into(), vec2(510., 510.));
    assert_eq!(batches[3].0[0].color, [63; 4]);
}

#[test]
fn an_image_is_premultiplied_to_the_nearest_level() {
    let image = Image::new(3, 1, vec![255, 3, 1, 128, 9, 9, 9, 0, 7, 8, 9, 255]).unwrap();
    assert_eq!(image.to_premultiplied_bytes(), [128, 2, 1, 128, 0, 0, 0, 0, 7, 8, 9, 255]);
}
