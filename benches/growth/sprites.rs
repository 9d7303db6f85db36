//! Sheets, trees, effects and extraction.

use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{DrawList, DrawOrder, Image, despawn_trees};

use crate::{Game, Operation, Result, timed};

fn add_image(game: &mut Game, index: usize) -> Result<FrameId> {
    Ok(game.sheets.add_image(format!("image {index}"), Image::filled(1, 1, [255; 4])?)?)
}

/// Roots, each with a chain of three sprites, spawned level by level.
fn trees(game: &mut Game, count: usize) -> Result<Vec<Entity>> {
    let (sprite, roots) = (Sprite::new(add_image(game, 0)?), game.bodies(count));
    let mut tips = roots.clone();
    for index in 0..3 * count {
        let tip = &mut tips[index % count];
        *tip = game.world.spawn((Transform::IDENTITY, sprite, Parent(*tip)));
    }
    Ok(roots)
}

fn extract(game: &mut Game, order: &mut DrawOrder) -> Result {
    DrawList::new().extract(&mut game.world, order, &game.sheets, &Camera::new(64, 64), &Serial);
    Ok(())
}

pub(crate) const ALL: &[(&str, Operation)] = &[
    ("sheets: add and draw", |game, count| {
        timed(|| {
            for index in 0..count {
                let sprite = Sprite::new(add_image(game, index)?);
                game.world.spawn((Transform::IDENTITY, sprite));
            }
            extract(game, &mut DrawOrder::new())
        })
    }),
    ("sprites: a depth for each, sorted by y", |game, count| {
        let (sprite, mut order) = (Sprite::new(add_image(game, 0)?), DrawOrder::new());
        timed(|| {
            for depth in (0..count).map(|index| index as f32) {
                order.sort_by_y(depth, true);
                game.world.spawn((Transform::IDENTITY, sprite.with_depth(depth)));
            }
            extract(game, &mut order)
        })
    }),
    ("trees: extract", |game, count| {
        trees(game, count)?;
        timed(|| extract(game, &mut DrawOrder::new()))
    }),
    ("trees: despawn", |game, count| {
        let roots = trees(game, count)?;
        timed(|| {
            despawn_trees(&mut game.world, roots);
            Ok(())
        })
    }),
    ("layers: add trees and draw", |game, count| {
        let layers = trees(game, count)?.into_iter().map(|root| (root, LayerDef::tree(0.5)));
        timed(|| {
            game.anim.add_layers(&mut game.world, &game.sheets, layers)?;
            extract(game, &mut DrawOrder::new())
        })
    }),
    ("emitters: add, burst and draw", |game, count| {
        let def = std::sync::Arc::new(EmitterDef::new([add_image(game, 0)?]));
        let bodies = game.bodies(count);
        timed(|| {
            for entity in bodies {
                game.anim.add_emitter(&mut game.world, entity, "dust", def.clone())?.burst(4)?;
            }
            game.play(ms(100))?;
            extract(game, &mut DrawOrder::new())
        })
    }),
];
