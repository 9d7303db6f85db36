//! Three springs follow the pointer. Giving one a new goal keeps its velocity, so it never jerks.

use tempora::UnknownName;
use tempora::prelude::*;
use tempora::window::{BoxError, Stage};
use tempora_examples::palette::{BLUE, GOLD, PAPER, RED};
use tempora_examples::{Art, Demo, hud};

fn main() -> Result<(), BoxError> {
    let mut stage = Stage::new();
    let art = Art::install(&mut stage)?;
    let Stage { world, animations: anim, .. } = &mut stage;

    let mut springs = Vec::new();
    for (bounce, color) in [(0.0, BLUE), (0.45, GOLD), (0.7, RED)] {
        let disc = art.sprite("disc")?.with_tint(color).with_depth(1.);
        let ball = world.spawn((Transform::IDENTITY, disc));
        anim.add_emitter(world, ball, "trail", trail(&art, color)?)?;

        // Kept, so that it can be given another goal after it has come to rest.
        let spring = Spring::with_bounce(ms(700), bounce)?;
        let follow = Tween::spring(ball, Transform::POSITION, Vec2::ZERO, spring).kept();
        springs.push((anim.start(world, follow)?, bounce, color));
    }

    let mut goal = Vec2::ZERO;
    Demo::new("Spring", "Move the pointer").pointer(dart_about).run(&mut stage, |stage| {
        let moved = stage.pointer_in_world().filter(|&pointer| pointer != goal);
        goal = moved.unwrap_or(goal);
        for (row, &(id, bounce, color)) in springs.iter().enumerate() {
            let mut spring = stage.animations.tween(&mut stage.world, id)?;
            if moved.is_some() {
                spring.retarget(goal)?;
            }
            let speed = spring.velocity::<Vec2>().unwrap_or_default().length();
            let line = format!("bounce {bounce:.2} {speed:5.0} px/s");
            hud::text(stage, &line, vec2(-308., row as f32 * 12. - 168.), color);
        }
        for arm in [vec2(11., 1.), vec2(1., 11.)] {
            hud::panel(stage, Rect::around(goal, arm), PAPER);
        }
        Ok(())
    })
}

fn trail(art: &Art, color: Color) -> Result<EmitterDef, UnknownName> {
    let mut trail = art.emitter("glow")?;
    trail.rate = 900.;
    trail.capacity = 2250;
    trail.lifetime = ms(2500).into();
    trail.start_size = 14.0.into();
    trail.end_size = Some(3.0.into());
    trail.start_color = color.with_alpha(0.6);
    trail.end_color = Some(color.with_alpha(0.));
    Ok(trail)
}

/// The pointer of a headless run.
fn dart_about(seconds: f32) -> Vec2 {
    let stops = [(-190., 50.), (-150., -50.), (-50., 60.), (10., -50.), (100., 60.), (170., -30.)];
    stops[(seconds * 2.) as usize % stops.len()].into()
}
