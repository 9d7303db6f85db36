//! A landscape to stand the rabbit in.

use tempora::LayerSet;
use tempora::prelude::*;
use tempora::window::{BoxError, Stage};

use crate::art::layer_image;
use crate::{Art, VIEW};

/// The y of the ground, in a view that is centred on the origin.
pub const GROUND: f32 = 116.0;
/// The side of a tile.
pub const TILE: f32 = 32.0;

/// Adds the sky, drifting clouds, mountains and hills behind the scene, and grass in front of it.
///
/// # Errors
/// If the stage has no room for their images.
pub fn add_layers(stage: &mut Stage, tint: Color) -> Result<(), BoxError> {
    for (name, top, factor, drift) in [
        ("sky", 0., 0., 0.),
        ("clouds", 10., 0.1, -7.),
        ("mountains", 80., 0.2, 0.),
        ("hills", 200., 0.5, 0.),
        ("grass", 312., 1.4, 0.),
    ] {
        let mut def = LayerDef::texture(stage.sheets.add_image(name, layer_image(name)?)?, factor);
        def.repeat_x = true;
        def.offset = vec2(0., top) - VIEW * 0.5;
        def.drift = vec2(drift, 0.);
        def.tint = tint;
        def.set = if factor > 1. { LayerSet::InFront } else { LayerSet::Behind };
        let layer = stage.world.spawn(());
        stage.animations.add_layer(&mut stage.world, &stage.sheets, layer, def)?;
    }
    Ok(())
}

/// Fills a rectangle, a whole number of tiles in size, with soil that has grass on top.
///
/// # Errors
/// If the art lacks a tile.
pub fn add_ground(world: &mut World, art: &Art, rect: Rect) -> Result<(), BoxError> {
    let tiles = (rect.size() / TILE).as_uvec2();
    for (column, row) in (0..tiles.y).flat_map(|row| (0..tiles.x).map(move |column| (column, row)))
    {
        let kind = if row == 0 { "ground" } else { "soil" };
        let side = match column {
            0 => "_left",
            _ if column + 1 == tiles.x => "_right",
            _ => "",
        };
        let sprite = art.sprite(&format!("{kind}{side}"))?.with_pivot(Vec2::ZERO).with_depth(-1.);
        world.spawn((Transform::at(rect.min + vec2(column as f32, row as f32) * TILE), sprite));
    }
    Ok(())
}

/// Adds the layers, and level ground across the view with a few flowers on it.
///
/// # Errors
/// As for [`add_layers`] and [`add_ground`].
pub fn add_meadow(stage: &mut Stage, art: &Art) -> Result<(), BoxError> {
    add_layers(stage, Color::WHITE)?;
    add_ground(&mut stage.world, art, Rect::new(-11. * TILE, GROUND, 22. * TILE, 3. * TILE))?;
    let mut rng = Rng::new(3);
    for _ in 0..14 {
        let place = Transform::at(vec2(rng.between(-310., 310.).round(), GROUND));
        let sway = art.animator("flower")?.with_random_phase(&mut rng);
        stage.world.spawn((place, art.sprite("flower")?.with_depth(-1.), sway));
    }
    Ok(())
}
