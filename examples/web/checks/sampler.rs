//! A still of all that the shader does, from more textures than one draw call can bind.

use tempora::prelude::*;
use tempora::window::{BoxError, Options, Stage};
use tempora::{Dissolve, Filter, Flash, Image, Outline, Texture};

const FILTERS: [Filter; 3] = [Filter::Nearest, Filter::Linear, Filter::Mipmapped];
const BLENDS: [Blend; 4] = [Blend::Alpha, Blend::Alpha, Blend::Add, Blend::Multiply];

pub(crate) fn run() -> Result<(), BoxError> {
    let (mut stage, mut rng) = (Stage::new(), Rng::new(1));
    stage.background = Color::hex(0x665588);
    for index in 0..60 {
        let [r, g, b, ..] = rng.next_u64().to_le_bytes();
        let disc = Image::from_fn(32, 32, |x, y| {
            let is_inside = vec2(x as f32, y as f32).distance(Vec2::splat(15.5)) < 14.;
            [r, if (x / 2 + y / 2) % 2 == 0 { g } else { !g }, b, 255 * u8::from(is_inside)]
        })?;
        let texture = Texture::new(disc).with_filter(FILTERS[index % 3]);
        let mut sprite = Sprite::new(stage.sheets.add_image(format!("disc {index}"), texture)?);
        sprite.blend = BLENDS[index % 4];
        sprite.tint.a = rng.between(0.6, 1.);
        let cell = vec2((index % 10) as f32 - 4.5, (index / 10) as f32 - 2.5);
        let mut place = Transform::at(cell * 56.).with_scale(Vec2::splat(rng.between(0.3, 2.)));
        place.rotation = rng.between(0., 6.);
        let disc = stage.world.spawn((place, sprite));
        match index % 5 {
            0 => stage.world.insert_one(disc, Flash::new(Color::WHITE, 0.5))?,
            1 => stage.world.insert_one(disc, Outline::new(Color::BLACK, 2.))?,
            2 => stage.world.insert_one(disc, Dissolve::new(0.4))?,
            _ => {}
        }
    }

    // OpenGL's textures are upside down, which a camera's target would show.
    let inset = stage.sheets.add_image("inset", Texture::external(128, 128)?)?;
    let target = stage.sheets.frame(inset).ok_or("the inset has no frame")?.texture;
    stage.add_camera(Camera::new(128, 128).with_position(vec2(-200., -100.)).with_target(target));
    stage.world.spawn((Transform::at(vec2(240., 100.)), Sprite::new(inset).with_depth(1.)));

    stage.run(Options::new("Sampler").command_line()?, |_| Ok(()))?;
    Ok(())
}
