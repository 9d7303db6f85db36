//! A gallery of eases: the 31 built-in ones, three from CSS and two plain functions.
//!
//! Each dot has two tweens. Its x is linear and its y is eased, so it traces the ease's curve.

use tempora::math::sin_turns;
use tempora::prelude::*;
use tempora::window::{BoxError, Stage};
use tempora_examples::palette::{BRIGHT, PANEL, PAPER};
use tempora_examples::{Art, Demo, hud};

const COLUMNS: usize = 6;
const CELL: Vec2 = vec2(105., 56.);
/// From the start of a curve to its end.
const PLOT: Vec2 = vec2(84., -23.);
const SEGMENTS: u16 = 84;

fn main() -> Result<(), BoxError> {
    let mut stage = Stage::new();
    let art = Art::install(&mut stage)?;

    let [linear, families @ ..] = Ease::ALL;
    let mut eases = Vec::from(families.map(|ease| (ease.to_string(), ease)));
    for css in ["ease", "ease-in-out", "steps(5)"] {
        eases.push((format!("CSS {css}"), css.parse()?));
    }
    let smoothstep = Ease::custom("smoothstep", |t| t * t * (3. - 2. * t));
    let wobble = Ease::custom("wobble", |t| t + 0.1 * sin_turns(4. * t));
    eases.extend([linear, smoothstep, wobble].map(|ease| (ease.to_string(), ease)));

    for (index, &(_, ease)) in eases.iter().enumerate() {
        let start = cell_center(index) + vec2(0., 6.) - PLOT * 0.5;
        let card = art.sprite("square")?.with_size(CELL - 3.).with_tint(PANEL);
        stage.world.spawn((Transform::at(cell_center(index)), card));
        plot(&mut stage.world, &art, ease, start, BRIGHT[index / 3 % BRIGHT.len()])?;

        let disc = art.sprite("disc")?.with_size(Vec2::splat(6.));
        let dot = stage.world.spawn((Transform::at(start), disc));
        let across = Tween::by(dot, Transform::X, PLOT.x, ms(1800));
        let up = Tween::by(dot, Transform::Y, PLOT.y, ms(1800)).ease(ease);
        for tween in [across, up] {
            stage.animations.start(&mut stage.world, tween.forever().repeat_delay(ms(400)))?;
        }
    }

    Demo::new("Eases", "Time runs to the right, and the value upwards").run(&mut stage, |stage| {
        for (index, (name, _)) in eases.iter().enumerate() {
            hud::text(stage, name, cell_center(index) - CELL * 0.5 + 5., PAPER);
        }
        Ok(())
    })
}

fn cell_center(index: usize) -> Vec2 {
    (vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32) - 2.5) * CELL - vec2(0., 8.)
}

/// Draws the curve as a chain of thin sprites.
fn plot(
    world: &mut World,
    art: &Art,
    ease: Ease,
    start: Vec2,
    tint: Color,
) -> Result<(), BoxError> {
    let stroke = art.sprite("square")?.with_tint(tint);
    let point = |step: u16| {
        let time = f32::from(step) / f32::from(SEGMENTS);
        start + vec2(time, ease.apply(time)) * PLOT
    };
    for (from, to) in (0..SEGMENTS).map(|step| (point(step), point(step + 1))) {
        let place = Transform::at(from.midpoint(to)).with_rotation((to - from).to_angle());
        world.spawn((place, stroke.with_size(vec2(from.distance(to) + 0.3, 1.))));
    }
    Ok(())
}
