use std::collections::BTreeSet;
use std::ops::Range;

use tempora_core::{FrameId, Rng};
use tempora_sprite::{Blend, DrawCall, DrawList, Sprite, Text, Texture, TextureId, Transform};

use crate::stage::{Stage, Threads, blank};

type Call = (bool, Range<u32>, Vec<TextureId>);

fn calls(list: &DrawList) -> Vec<Call> {
    let calls = list.draw_calls().iter();
    calls.map(|call| (call.multiply, call.instances.clone(), call.textures().to_vec())).collect()
}

/// The list's batches, each joined to the call before it if it can be.
fn joined_batches(list: &DrawList) -> Vec<Call> {
    let mut calls: Vec<(bool, Range<u32>, BTreeSet<TextureId>)> = Vec::new();
    for batch in list.batches() {
        match calls.last_mut() {
            Some((multiply, range, textures))
                if (*multiply, range.end) == (batch.multiply, batch.instances.start)
                    && (textures.len() < DrawCall::MAX_TEXTURES
                        || textures.contains(&batch.texture)) =>
            {
                range.end = batch.instances.end;
                textures.insert(batch.texture);
            }
            _ => calls.push((batch.multiply, batch.instances.clone(), [batch.texture].into())),
        }
    }
    calls.into_iter().map(|(multiply, range, set)| (multiply, range, Vec::from_iter(set))).collect()
}

#[test]
fn calls_are_as_long_as_they_can_be_whatever_the_textures_blends_target_and_threads() {
    // The first texture that a sprite picks from and their number, how many sprites pass before that
    // choice moves on by one, and the chance that a sprite multiplies or shows the target.
    let scenes =
        [(70, 4, 99_999, 0.0), (55, 16, 99_999, 0.0), (0, 40, 99_999, 0.0), (45, 5, 700, 0.0002)];
    for (first, choices, period, chance) in scenes {
        let (mut stage, mut rng) = (Stage::new(), Rng::new(choices));
        let frames: Vec<FrameId> =
            (0..80).map(|_| stage.sheets.add_image("it", blank(2, 2)).unwrap()).collect();
        let target = stage.sheets.add_image("target", Texture::external(2, 2).unwrap()).unwrap();
        stage.camera.target = Some(stage.texture_of(target));
        for index in 0..20_000 {
            let frame = frames[first + index / period + rng.below(choices) as usize];
            let sprite = Sprite::new(if rng.chance(chance) { target } else { frame });
            let blend = if rng.chance(chance) { Blend::Multiply } else { Blend::Alpha };
            stage.spawn(Transform::IDENTITY, sprite.with_blend(blend));
        }
        for threads in [1, 1, 1, 3] {
            stage.draw_on(&Threads(threads));
            assert_eq!(stage.list.stats().draw_calls == 1, chance == 0.0 && choices <= 16);
            assert!(calls(&stage.list) == joined_batches(&stage.list), "{choices}, {threads}");
            stage.list.draw_text(&Text::new("On top", glam::Vec2::ZERO));
            assert!(calls(&stage.list) == joined_batches(&stage.list), "{choices}, with text");
            let covered: usize = calls(&stage.list).iter().map(|call| call.1.len()).sum();
            assert_eq!(stage.list.stats().quads_drawn, covered);
        }
    }
}
