//! Hit-stop: the game's clock nearly stands when a blow lands, while the interface's runs on.
//!
//! The scene is in the default group, and the interface in one of its own. So is the tween that
//! brings the game back up to speed, which would otherwise slow itself down.

use std::f32::consts::TAU;

use tempora::VisualOffset;
use tempora::prelude::*;
use tempora::window::{BoxError, Key, Stage};
use tempora_examples::palette::{CARD, GOLD, PAPER, RED};
use tempora_examples::scenery::{GROUND, add_meadow};
use tempora_examples::{Art, Demo, hud};

/// What the interface animates.
struct Impact {
    game_speed: f64,
    score: u32,
    text_scale: f32,
}

fn main() -> Result<(), BoxError> {
    let mut stage = Stage::new();
    let art = Art::install(&mut stage)?;
    add_meadow(&mut stage, &art)?;
    stage.world.insert_one(stage.main_camera, VisualOffset::NONE)?;
    let Stage { world, animations: anim, .. } = &mut stage;
    let ui = anim.clocks_mut().add_group("ui");

    let fighter = anim.add_machine(
        MachineDef::new("fighter")
            .trigger("strike")
            .state("idle", "idle", [Transition::to("attack").when_triggered("strike")])
            .state("attack", "attack", [Transition::to("idle").on_finish()]),
    )?;
    let standing = |x| Transform::at(vec2(x, GROUND)).with_scale(Vec2::splat(3.));
    let bush = world.spawn((standing(70.), art.sprite("bush")?, VisualOffset::NONE));
    let rabbit = world.spawn((standing(-50.), art.sprite("idle")?, StateMachine::new(fighter)));
    anim.add_emitter(world, rabbit, "sparks", sparks(&art)?)?;

    let impact = world.spawn((Impact { game_speed: 1., score: 0, text_scale: 3. },));
    let corner = Transform::at(vec2(284., -144.)).with_scale(Vec2::splat(2.));
    world.spawn((corner, art.sprite("coin")?, art.animator("coin")?.with_group(ui)));

    let (hit, mut score) = (anim.clips().marker("hit")?, 0);
    let demo = Demo::new("Hit-stop", "Space: strike");
    demo.tap(Key::Space, [20, 130]).run(&mut stage, |stage| {
        let Stage { world, animations: anim, input, main_camera, .. } = stage;
        if input.pressed(Key::Space) {
            anim.animator(world, rabbit)?.trigger("strike")?;
        }
        let landed = anim.animators().events().iter().find(
            |event| matches!(event.kind, AnimatorEventKind::Marker { marker, .. } if marker == hit),
        );
        if let Some(time) = landed.map(|event| event.time) {
            score += 250;
            for tween in [
                Tween::from_to(impact, field!(Impact, game_speed), 0.03, 1., ms(900))
                    .ease(Ease::QuartIn),
                Tween::to(impact, field!(Impact, score), score, ms(700))
                    .and_from_to(field!(Impact, text_scale), 4., 3.)
                    .ease(Ease::CubicOut),
                Tween::shake(*main_camera, VisualOffset::POSITION, vec2(6., 0.), ms(350)),
            ] {
                anim.start(world, tween.group(ui).begin_at(time))?;
            }
            anim.start(world, Tween::punch(bush, VisualOffset::SCALE, vec2(-0.33, 0.5), ms(600)))?;
        }

        let Impact { game_speed, score, text_scale } = *world.get::<&Impact>(impact)?;
        anim.clocks_mut().set_group_speed(Group::DEFAULT, game_speed)?;
        hud::sign(stage, &format!("{score:05}"), vec2(200., -140.), text_scale, GOLD);
        draw_clock(stage, Group::DEFAULT, "game", -160., RED);
        draw_clock(stage, ui, "ui", -136., GOLD);
        Ok(())
    })
}

fn sparks(art: &Art) -> Result<EmitterDef, BoxError> {
    let mut sparks = art.emitter("star")?;
    sparks.on_marker.push(MarkerBurst::new("hit", Burst::new(28).at(vec2(24., -14.))));
    sparks.spread = TAU;
    sparks.speed = (80.0..=420.0).into();
    sparks.drag = 5.;
    sparks.spin = (-9.0..=9.0).into();
    sparks.lifetime = (ms(300)..=ms(600)).into();
    sparks.start_size = (3.0..=8.0).into();
    sparks.end_size = Some(0.0.into());
    Ok(sparks)
}

/// Shows a group's time, and its speed as a bar.
fn draw_clock(stage: &mut Stage, group: Group, name: &str, y: f32, color: Color) {
    let clocks = stage.animations.clocks();
    let (now, speed) = (clocks.now(group).as_secs(), clocks.group_speed(group));
    hud::panel(stage, Rect::new(-304., y, 240., 20.), CARD);
    hud::panel(stage, Rect::new(-170., y + 6., 100. * speed as f32, 8.), color);
    hud::text(stage, &format!("{name:4} {now:6.2} s x{speed:.2}"), vec2(-298., y + 6.), PAPER);
}
