//! Five tweens chained in a loop, and a status line that follows their events.
//!
//! Each starts at the exact time that the one before completes, however long the frames are.

use std::f32::consts::TAU;

use tempora::Path;
use tempora::prelude::*;
use tempora::window::{BoxError, Key, Stage};
use tempora_examples::palette::{GOLD, GREY, PANEL, PAPER, RED};
use tempora_examples::{Art, Demo, hud};

const LEFT: Vec2 = vec2(-220., 10.);
const RIGHT: Vec2 = vec2(220., 10.);

fn main() -> Result<(), BoxError> {
    let mut stage = Stage::new();
    let art = Art::install(&mut stage)?;
    let Stage { world, animations: anim, .. } = &mut stage;

    let size = Vec2::splat(2.);
    let star = world.spawn((Transform::at(LEFT).with_scale(size), art.sprite("star")?));
    anim.add_emitter(world, star, "trail", trail(&art)?)?;

    let way_home =
        Path::bezier(&[RIGHT, vec2(140., -200.), vec2(-160., -200.), LEFT.with_y(-60.)])?;
    let tweens = [
        ("slide", Tween::to(star, Transform::POSITION, RIGHT, ms(900)).ease(Ease::CubicInOut)),
        ("spin", Tween::by(star, Transform::ROTATION, TAU, ms(600)).ease(Ease::BackOut)),
        ("pulse", Tween::by(star, Transform::SCALE, size, ms(160)).yoyo().plays(4)),
        ("swoop", Tween::along(star, Transform::POSITION, &way_home, ms(1200)).ease(Ease::SineOut)),
        ("drop", Tween::to(star, Transform::Y, LEFT.y, ms(800)).ease(Ease::BounceOut)),
    ];
    let mut links = Vec::new();
    for (name, tween) in tweens {
        links.push((name, anim.create(world, tween)?));
    }
    for (&(_, link), &(_, next)) in links.iter().zip(links.iter().cycle().skip(1)) {
        anim.tween(world, link)?.chain(next)?;
    }
    let (mut current, mut since) = (links[0], Time::ZERO);
    anim.tween(world, current.1)?.start();

    let demo = Demo::new("Chain", "Space: pause    Enter: finish this link now");
    demo.tap(Key::Enter, [80]).tap(Key::Space, [168]).run(&mut stage, |stage| {
        for event in stage.animations.tweens().events() {
            if event.kind == TweenEventKind::Started
                && let Some(&link) = links.iter().find(|(_, id)| *id == event.tween)
            {
                (current, since) = (link, event.time);
            }
        }

        let (name, id) = current;
        let mut tween = stage.animations.tween(&mut stage.world, id)?;
        if stage.input.pressed(Key::Enter) {
            tween.finish();
        } else if stage.input.pressed(Key::Space) {
            match tween.state() {
                PlayState::Paused => tween.resume(),
                _ => tween.pause(),
            };
        }
        let (state, progress, eased) = (tween.state(), tween.progress(), tween.eased_progress());

        let status = format!(
            "{name:>5}: {state:?}, started at {:.3} s, progress {progress:.2}, eased {eased:5.2}",
            since.as_secs()
        );
        hud::centered(stage, &status, vec2(0., 134.), 1., GOLD);
        for (index, &(name, link)) in links.iter().enumerate() {
            let center = vec2((index as f32 - 2.) * 110., 96.);
            draw_link(stage, name, center, (link == id).then_some(progress));
        }
        Ok(())
    })
}

fn trail(art: &Art) -> Result<EmitterDef, BoxError> {
    let mut trail = art.emitter("disc")?;
    trail.rate = 60.;
    trail.lifetime = ms(3000).into();
    trail.start_size = 2.0.into();
    trail.start_color = GOLD;
    trail.end_color = Some(RED.with_alpha(0.));
    trail.depth = -1.;
    Ok(trail)
}

fn draw_link(stage: &mut Stage, name: &str, center: Vec2, progress: Option<f32>) {
    let mut card = Rect::around(center, vec2(100., 30.));
    hud::panel(stage, card, PANEL);
    card.max.x = card.min.x + card.size().x * progress.unwrap_or(0.);
    hud::panel(stage, card, RED);
    hud::centered(stage, name, center + Vec2::Y, 2., progress.map_or(GREY, |_| PAPER));
}
