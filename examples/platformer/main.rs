//! A small platformer that uses everything at once.
//!
//! | What you see | What does it |
//! |---|---|
//! | Hills, drifting clouds and a foreground | Parallax layers, in the shared `scenery` |
//! | The rabbit's moves, dust and sparks | A state machine, and bursts on its clips' markers, in [`hero`] |
//! | Coins that fly off, and bushes that shake | Tweens, in [`level`] |
//! | The celebration at the flag | One timeline, in [`goal`] |

mod goal;
mod hero;
mod level;

use tempora::prelude::*;
use tempora::window::{BoxError, Key, Stage};
use tempora_examples::palette::GOLD;
use tempora_examples::{Art, Demo, VIEW, hud, scenery};

use self::goal::Goal;
use self::hero::Hero;

pub(crate) fn main() -> Result<(), BoxError> {
    let mut stage = Stage::new();
    let art = Art::install(&mut stage)?;
    scenery::add_layers(&mut stage, Color::WHITE)?;
    level::spawn(&mut stage, &art)?;
    let mut hero = Hero::spawn(&mut stage, &art)?;
    let mut goal = Goal::spawn(&mut stage, &art, hero.entity)?;

    let follow = Tween::spring(
        stage.main_camera,
        Camera::POSITION,
        Vec2::ZERO,
        Spring::with_bounce(ms(600), 0.)?,
    );
    let follow = stage.animations.start(&mut stage.world, follow.kept())?;

    let mut coins = 0;
    let demo = Demo::new("Platformer", "Left, Right: run    Space: jump    X: attack");
    let demo = demo.hold(Key::Right, 0..600).tap(Key::Space, [62, 246, 292]).tap(Key::X, [161]);
    demo.run(&mut stage, |stage| {
        if !goal.is_celebrating(stage) {
            hero.steer(stage)?;
        }
        let feet = stage.world.get::<&Transform>(hero.entity)?.position;
        coins += level::collect_coins(stage, feet)?;
        if let Some(point) = hero.blow(stage)? {
            level::shake_bushes(stage, point)?;
        }
        if hero.is_grounded() {
            goal.check(stage, feet)?;
        }

        let x = (feet.x + 60.).clamp(level::LEFT + VIEW.x * 0.5, level::RIGHT - VIEW.x * 0.5);
        stage.animations.tween(&mut stage.world, follow)?.retarget(vec2(x, 0.))?;
        goal.draw_banner(stage)?;
        hud::sign(stage, &format!("Coins {coins:2}"), vec2(-258., -159.), 2., GOLD);
        hud::statistics(stage, &format!("entities {:>9}", stage.world.len()));
        Ok(())
    })
}
