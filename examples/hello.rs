//! A rabbit walks across a window: a clip moves its legs, and a tween moves the rest.

use tempora::prelude::*;
use tempora::window::{BoxError, Options, Stage};

fn main() -> Result<(), BoxError> {
    let mut stage = Stage::new();
    // With a file of your own, these two lines are `stage.load_sheet("sprites.json")?`.
    let sheet = tempora_examples::atlas()?;
    let art = sheet.install(&mut stage.sheets, stage.animations.clips_mut(), "")?;

    let rabbit = stage.world.spawn((
        Transform::at(vec2(-760., 0.)).with_scale(Vec2::splat(6.)),
        Sprite::new(art.frame("walk_0")?),
        Animator::new(art.clip("walk")?),
    ));
    let stroll = Tween::to(rabbit, Transform::X, 760., secs(6.)).forever();
    stage.animations.start(&mut stage.world, stroll)?;

    println!("{}", stage.run(Options::new("Hello").command_line()?, |_| Ok(()))?);
    Ok(())
}
