//! Tweens on a component of your own. `field!` names a field, and there is no trait to implement.
//!
//! These entities have no sprite or transform. The program draws them from what the tweens wrote.

use tempora::ColorSpace;
use tempora::prelude::*;
use tempora::window::{BoxError, Stage};
use tempora_examples::palette::{BLUE, GREY, PANEL, PAPER, RED};
use tempora_examples::{Demo, hud};

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const MOST_CARROTS: u32 = 900;
const TALLEST: f32 = 220.0;

struct Bar {
    carrots: u32,
    size: Vec2,
    color: Color,
}

impl Bar {
    const CARROTS: Field<u32> = field!(Bar, carrots);
    const HEIGHT: Field<f32> = field!(Bar, size.y);
    const COLOR: Field<Color> = field!(Bar, color);
}

fn main() -> Result<(), BoxError> {
    let (mut stage, mut rng) = (Stage::new(), Rng::new(11));
    let bars =
        MONTHS.map(|_| stage.world.spawn((Bar { carrots: 0, size: vec2(36., 0.), color: BLUE },)));
    let mut last = harvest(&mut stage, &bars, &mut rng)?;

    let demo = Demo::new("Component", "One tween moves a whole number, a height and a colour");
    demo.run(&mut stage, |stage| {
        let mut events = stage.animations.tweens().events().iter();
        if events.any(|event| Some(event.tween) == last && event.kind == TweenEventKind::Completed)
        {
            last = harvest(stage, &bars, &mut rng)?;
        }

        hud::centered(stage, "Carrots eaten", vec2(0., -156.), 2., PAPER);
        for (index, (month, bar)) in MONTHS.into_iter().zip(bars).enumerate() {
            let Bar { carrots, size, color } = *stage.world.get::<&Bar>(bar)?;
            let foot = vec2((index as f32 - 5.5) * 48., 130.);
            let column = |size: Vec2| Rect::around(foot - vec2(0., size.y * 0.5), size);
            hud::panel(stage, column(size.with_y(TALLEST + 40.)), PANEL);
            hud::panel(stage, column(size), color);
            hud::centered(stage, &carrots.to_string(), foot - vec2(0., size.y + 8.), 1., PAPER);
            hud::centered(stage, month, foot + vec2(0., 12.), 1., GREY);
        }
        Ok(())
    })
}

/// Sends each bar to a new value, one after another, and returns the tween that will end last.
fn harvest(stage: &mut Stage, bars: &[Entity], rng: &mut Rng) -> Result<Option<TweenId>, BoxError> {
    let mut last = None;
    for (index, &bar) in (0..).zip(bars) {
        let share = rng.between(0.1, 1.);
        let grow = Tween::to(bar, Bar::CARROTS, (share * MOST_CARROTS as f32) as u32, ms(900))
            .and_to(Bar::HEIGHT, share * TALLEST)
            .and_to(Bar::COLOR, BLUE.mix(RED, share, ColorSpace::Oklab))
            .color_space(ColorSpace::Oklab)
            .ease(Ease::CubicInOut)
            .delay(ms(200) + ms(70) * index);
        last = Some(stage.animations.start(&mut stage.world, grow)?);
    }
    Ok(last)
}
