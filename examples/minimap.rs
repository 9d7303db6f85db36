//! A second camera draws the whole meadow on a texture, and a sprite shows that as a minimap.
//!
//! The rabbit walks to the pointer while a button is held, follows the arrow keys, or else wanders.

use tempora::prelude::*;
use tempora::window::{BoxError, Button, Key, Stage};
use tempora::{Filter, Region, Texture};
use tempora_examples::{Art, Demo, VIEW};

const MEADOW: Vec2 = vec2(1600., 900.);
/// How much of the view the map covers.
const MAP: Vec2 = vec2(192., 108.);
/// In pixels a second.
const PACE: f32 = 110.0;

fn main() -> Result<(), BoxError> {
    let (mut stage, mut rng) = (Stage::new(), Rng::new(5));
    let art = Art::install(&mut stage)?;
    plant_meadow(&mut stage, &art, &mut rng)?;
    let rabbit =
        stage.world.spawn((Transform::IDENTITY, art.sprite("idle")?, art.animator("idle")?));

    // The map is a texture with no image, a camera that targets it and a sprite that shows it.
    let (width, height) = (768, 432);
    let texture = Texture::external(width, height)?.with_filter(Filter::Linear);
    let map_frame = stage.sheets.add_image("map", texture)?;
    let target = stage.sheets.frame(map_frame).ok_or("the map has no frame")?.texture;
    let map_camera = stage.add_camera(
        Camera::new(width, height).with_zoom(width as f32 / MEADOW.x).with_target(target),
    );
    let map_sprite = Sprite::new(map_frame).with_size(MAP).with_depth(1.);
    let map = stage.world.spawn((Transform::IDENTITY, map_sprite.with_tint(Color::hex(0xd8d0c0))));

    let mut goal = Some(vec2(-420., 160.));
    Demo::new("Minimap", "Arrow keys or the pointer: walk").run(&mut stage, |stage| {
        let mut place = stage.world.get::<&Transform>(rabbit)?.position;
        let stride = heading(stage, place, &mut goal, &mut rng) * PACE * stage.dt.as_secs_f32();
        place = (place + stride).clamp(MEADOW * -0.5, MEADOW * 0.5);
        let (transform, sprite) =
            stage.world.query_one_mut::<(&mut Transform, &mut Sprite)>(rabbit)?;
        transform.position = place;
        sprite.flip_x = if stride.x == 0.0 { sprite.flip_x } else { stride.x < 0.0 };
        let clip = if stride == Vec2::ZERO { "idle" } else { "walk" };
        stage.animations.animator(&mut stage.world, rabbit)?.play(clip)?;

        stage.camera().position = place.clamp((VIEW - MEADOW) * 0.5, (MEADOW - VIEW) * 0.5);
        pin_map(stage, map, map_camera, place)
    })
}

fn plant_meadow(stage: &mut Stage, art: &Art, rng: &mut Rng) -> Result<(), BoxError> {
    let lawn = art.sprite("square")?.with_size(MEADOW).with_tint(Color::hex(0x8ccf72));
    stage.world.spawn((lawn.with_depth(-1.),));
    stage.order.sort_by_y(0., true);
    for (name, clumps, each) in [("bush", 26, 5), ("flower", 30, 9), ("coin", 8, 6), ("flag", 5, 1)]
    {
        let sprite = art.sprite(name)?.with_pivot(vec2(0.5, 1.));
        for _ in 0..clumps {
            let center = anywhere(rng, MEADOW - 160.);
            for _ in 0..each {
                let place = Transform::at((center + anywhere(rng, vec2(120., 70.))).round());
                stage.world.spawn((place, sprite, art.animator(name)?.with_random_phase(rng)));
            }
        }
    }
    Ok(())
}

/// Which way the rabbit walks. It has a `goal` to wander to until someone steers it.
fn heading(stage: &Stage, place: Vec2, goal: &mut Option<Vec2>, rng: &mut Rng) -> Vec2 {
    let input = &stage.input;
    let steered = match stage.pointer_in_world().filter(|_| input.held(Button::Left)) {
        Some(pointer) if pointer.distance(place) > 4.0 => pointer - place,
        _ => vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Up, Key::Down)),
    };
    if steered != Vec2::ZERO {
        *goal = None;
    } else if goal.is_some_and(|goal| goal.distance(place) < 30.0) {
        *goal = Some(anywhere(rng, MEADOW * 0.8));
    }
    goal.map_or(steered, |goal| goal - place).normalize_or_zero()
}

/// Keeps the map in the corner of the view, and marks that view and the rabbit on it.
fn pin_map(
    stage: &mut Stage,
    map: Entity,
    map_camera: Entity,
    rabbit: Vec2,
) -> Result<(), BoxError> {
    let Some(view) = stage.camera().view().bounds() else { return Ok(()) };
    let center = vec2(view.max.x, view.min.y) + (MAP * 0.5 + 10.) * vec2(-1., 1.);
    stage.world.get::<&mut Transform>(map)?.position = center;
    for edge in outline(Rect::around(center, MAP), 2., Color::hex(0x2b2140)) {
        stage.draw_region(&edge);
    }
    let marker = Region::solid(Rect::around(rabbit, Vec2::splat(36.)), Color::hex(0xf0435a));
    for mark in outline(view, 8., Color::WHITE).into_iter().chain([marker]) {
        stage.draw_region_for(map_camera, &mark);
    }
    Ok(())
}

fn outline(rect: Rect, width: f32, color: Color) -> [Region; 4] {
    let Rect { min, max } = rect;
    let edges = [
        (min, min.with_x(max.x)),
        (min, min.with_y(max.y)),
        (max.with_x(min.x), max),
        (max.with_y(min.y), max),
    ];
    edges.map(|(from, to)| {
        Region::solid(Rect { min: from - width * 0.5, max: to + width * 0.5 }, color)
    })
}

/// A point of an area of this size around the origin.
fn anywhere(rng: &mut Rng, size: Vec2) -> Vec2 {
    (vec2(rng.unit(), rng.unit()) - 0.5) * size
}
