//! A character whose state machine follows the keyboard, with a readout of its state and frame.
//!
//! The program only sets parameters. The machine picks the clips, and its events start the hop.

use std::collections::VecDeque;

use tempora::AnimatorEvent;
use tempora::prelude::*;
use tempora::window::{BoxError, Key, Stage};
use tempora_examples::palette::{CARD, GOLD, GREY, PANEL, PAPER, RED};
use tempora_examples::scenery::{GROUND, add_meadow};
use tempora_examples::{Art, Demo, hud};

/// In pixels a second.
const PACE: f32 = 140.0;
const LOG_LINES: usize = 7;

fn machine() -> MachineDef {
    let to = Transition::to;
    let jump = || to("jump").when_triggered("jump");
    let attack = || to("attack").when_triggered("attack");
    MachineDef::new("rabbit")
        .number("speed")
        .trigger("jump")
        .trigger("attack")
        .state("idle", "idle", [jump(), attack(), to("walk").when_gt("speed", 0.)])
        .state("walk", "walk", [jump(), attack(), to("idle").when_eq("speed", 0.).fade(ms(80))])
        .state("jump", "jump", [to("idle").on_finish()])
        .state("attack", "attack", [to("idle").on_finish()])
}

fn main() -> Result<(), BoxError> {
    let mut stage = Stage::new();
    let art = Art::install(&mut stage)?;
    add_meadow(&mut stage, &art)?;
    let machine = stage.animations.add_machine(machine())?;
    let jumping = stage.animations.machines().state(machine, "jump")?;
    let rabbit = stage.world.spawn((
        Transform::at(vec2(-240., GROUND)).with_scale(Vec2::splat(2.)),
        art.sprite("idle")?,
        StateMachine::new(machine),
    ));

    let mut log = VecDeque::new();
    let demo = Demo::new("Character", "Left, Right: walk    Space: jump    X: attack");
    let demo = demo.hold(Key::Right, 10..140).tap(Key::Space, [60]).tap(Key::X, [164]);
    demo.run(&mut stage, |stage| {
        let Stage { world, animations: anim, input, dt, .. } = stage;
        let heading = input.axis(Key::Left, Key::Right);
        let mut animator = anim.animator(world, rabbit)?;
        animator.set("speed", heading.abs() * PACE)?;
        for (key, trigger) in [(Key::Space, "jump"), (Key::X, "attack")] {
            if input.pressed(key) {
                animator.trigger(trigger)?;
            }
        }
        if heading != 0. {
            let (place, sprite) = world.query_one_mut::<(&mut Transform, &mut Sprite)>(rabbit)?;
            let x = place.position.x + heading * PACE * dt.as_secs_f32();
            (place.position.x, sprite.flip_x) = (x.clamp(-290., 290.), heading < 0.);
        }

        let events = anim.animators().events().iter().filter(|event| event.entity == rabbit);
        for event in events.copied().collect::<Vec<_>>() {
            log.extend(describe(anim, &event));
            if matches!(event.kind, AnimatorEventKind::StateChanged { to, .. } if to == jumping) {
                // The clip crouches for 90 ms, and lands 440 ms after that.
                let hop = Tween::from_to(rabbit, Transform::Y, GROUND, GROUND - 70., ms(220));
                let hop = hop.ease(Ease::QuadOut).yoyo().plays(2).delay(ms(90));
                anim.start(world, hop.begin_at(event.time))?;
            }
        }
        log.drain(..log.len().saturating_sub(LOG_LINES));

        draw_readout(stage, rabbit)?;
        hud::panel(stage, Rect::new(110., -170., 200., 90.), CARD);
        hud::text(stage, &log.make_contiguous().join("\n"), vec2(118., -162.), PAPER);
        Ok(())
    })
}

fn describe(anim: &Animations, event: &AnimatorEvent) -> Option<String> {
    let state = |state| anim.machines().state_name(state);
    let what = match event.kind {
        AnimatorEventKind::StateChanged { from, to, .. } => {
            format!("{} -> {}", state(from)?, state(to)?)
        }
        AnimatorEventKind::Marker { marker, .. } => {
            format!("marker `{}`", anim.clips().marker_name(marker)?)
        }
        _ => return None,
    };
    Some(format!("{:7.3} s  {what}", event.time.as_secs()))
}

/// Lights up the state among the machine's, and the frame among the clip's.
fn draw_readout(stage: &mut Stage, rabbit: Entity) -> Result<(), BoxError> {
    let animator = stage.animations.animator(&mut stage.world, rabbit)?;
    let (Some(state), Some(clip), Some(pose)) =
        (animator.machine_state(), animator.animator().clip(), animator.pose())
    else {
        return Ok(());
    };
    let time = animator.time().as_secs();
    let clip = stage.animations.clips().get(clip).ok_or("unknown clip")?.clone();
    let state = stage.animations.machines().state_name(state).ok_or("unknown state")?.to_owned();

    hud::panel(stage, Rect::new(-310., -170., 290., 90.), CARD);
    hud::text(stage, "state\n\n\nframe", vec2(-302., -156.), GREY);
    for (index, name) in ["idle", "walk", "jump", "attack"].into_iter().enumerate() {
        let card = Rect::new(index as f32 * 60. - 264., -162., 56., 20.);
        draw_card(stage, card, name, name == state);
    }
    for index in 0..clip.def().frames.len() as u32 {
        let card = Rect::new(index as f32 * 30. - 264., -129., 26., 20.);
        draw_card(stage, card, &index.to_string(), index == pose.index);
    }
    let line = format!("clip `{}` at {time:.2} s", clip.name());
    hud::text(stage, &line, vec2(-264., -98.), GOLD);
    Ok(())
}

fn draw_card(stage: &mut Stage, card: Rect, label: &str, lit: bool) {
    hud::panel(stage, card, if lit { RED } else { PANEL });
    hud::centered(stage, label, card.center() + Vec2::Y, 1., if lit { PAPER } else { GREY });
}
