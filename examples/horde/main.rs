//! A rabbit against 20,000 monsters.
//!
//! | What you see | What does it |
//! |---|---|
//! | Four kinds of monster, and spears in hands | One machine over clip sets, sockets and inheriting, in [`monsters`] |
//! | Hits that flash, and deaths that dissolve | Two timelines that they all share, and a pool, in [`monsters`] |
//! | A carrot and stars that strike | Hit boxes from slices, and ribbons, in [`hero`] |
//! | Numbers, sparks, coins and comets | Labels, bursts and tweens that follow, in [`effects`] |
//! | A map, a score and a pause menu | A masked camera, screen space, panels and picking, in [`ui`] and [`menu`] |
//!
//! The game steps at 60 Hz, and is drawn between its steps. All of its state is in components, so a
//! quick save is one snapshot. To keep it in a file, use `Animations::save` and `load` in its place.

mod art;
mod effects;
mod hero;
mod menu;
mod monsters;
mod pictures;
mod ui;

use serde::{Deserialize, Serialize};
use tempora::prelude::*;
use tempora::schedule::FixedSteps;
use tempora::window::{BoxError, Button, Key, Stage};
use tempora::{Restore, Snapshot, VisualOffset};
use tempora_examples::Demo;

use self::art::Art;
use self::effects::{Arrival, Effects};
use self::hero::Hero;
use self::menu::{Command, Menu};
use self::monsters::{Blow, Monsters};
use self::ui::Ui;

type Result<T = ()> = std::result::Result<T, BoxError>;

const STEP: Time = Time::frames(1, 60);
const MONSTERS: usize = 20_000;
const COINS_PER_LEVEL: u32 = 150;

/// How the game stands. It is a component of the hero's, and so is saved with the rest.
#[derive(Clone, Serialize, Deserialize)]
struct Progress {
    rng: Rng,
    defeated: u32,
    coins: u32,
}

impl Progress {
    fn level(&self) -> u32 {
        1 + self.coins / COINS_PER_LEVEL
    }
}

struct Game {
    hero: Hero,
    monsters: Monsters,
    effects: Effects,
    ui: Ui,
    menu: Menu,
    saved: Option<Snapshot>,
}

pub(crate) fn main() -> Result {
    let mut stage = Stage::new();
    stage.auto_step = false;
    let mut game = Game::new(&mut stage)?;
    let mut clock = FixedSteps::new(STEP)?;

    let hint = "Arrows: run    Click a monster: comet    P: pause    K: save    L: load";
    let demo = Demo::new("Horde", hint).hold(Key::Right, 20..50).hold(Key::Up, 40..60);
    let demo = demo.pointer(|seconds| Vec2::from_angle(2.2 * seconds) * vec2(210., 110.));
    let demo = demo.tap(Button::Left, (30..280).step_by(8));
    demo.tap(Key::K, [200]).tap(Key::L, [260]).tap(Key::P, [300]).run(&mut stage, |stage| {
        game.read_input(stage)?;
        for _ in 0..clock.advance(stage.dt)? {
            stage.interpolator.record(&mut stage.world);
            game.step(stage)?;
        }
        stage.alpha = clock.alpha();
        game.ui.show(stage, game.hero.entity)
    })
}

impl Game {
    fn new(stage: &mut Stage) -> Result<Self> {
        stage.order.sort_by_y(0., true);
        stage.animations.register_component::<Progress>("progress");
        let (art, mut rng) = (Art::install(stage)?, Rng::new(7));
        let monsters = Monsters::spawn(stage, &art, MONSTERS, &mut rng)?;
        let hero = Hero::spawn(stage, &art)?;
        let (ui, menu) = (Ui::spawn(stage, &art, hero.entity)?, Menu::spawn(stage, &art)?);

        let Stage { world, animations: anim, main_camera, .. } = stage;
        world.insert_one(hero.entity, Progress { rng, defeated: 0, coins: 0 })?;
        world.insert_one(*main_camera, VisualOffset::NONE)?;
        let (position, spring) = (Transform::POSITION, Spring::with_bounce(ms(500), 0.)?);
        let follow = Tween::follow(*main_camera, Camera::POSITION, hero.entity, position, spring);
        anim.start(world, follow)?;
        let effects = Effects::new(anim, &art)?;
        Ok(Self { hero, monsters, effects, ui, menu, saved: None })
    }

    /// Acts on presses, which belong to a frame however many steps that has.
    fn read_input(&mut self, stage: &mut Stage) -> Result {
        let pointed = stage.input.pointer().map_or(Vec::new(), |point| stage.pick_all(point));
        let within_reach = if menu::is_paused(stage) { &[] } else { &pointed[..] };
        let target = monsters::highlight(&mut stage.world, within_reach)?;
        if let Some(target) = target.filter(|_| stage.input.pressed(Button::Left)) {
            self.effects.throw_comet(stage, self.hero.entity, target)?;
        }
        let notice = match (self.menu.command(stage, &pointed)?, &self.saved) {
            (None, _) => return Ok(()),
            (Some(Command::Pause), _) => return self.menu.toggle(stage),
            (Some(Command::Save), _) => {
                stage.animations.snapshot(&stage.world, self.saved.get_or_insert_default());
                "Saved"
            }
            (Some(Command::Load), Some(saved)) => {
                stage.animations.restore(&mut stage.world, saved, Restore::Replace);
                stage.interpolator.record(&mut stage.world);
                "Loaded"
            }
            (Some(Command::Load), None) => "Nothing is saved yet",
        };
        self.ui.announce(stage, notice)
    }

    fn step(&mut self, stage: &mut Stage) -> Result {
        let mut progress = Progress::clone(&*stage.world.get::<&Progress>(self.hero.entity)?);
        if !menu::is_paused(stage) {
            self.fight(stage, &mut progress)?;
        }
        stage.animations.step(&mut stage.world, STEP)?;
        for arrival in effects::take_arrivals(stage)? {
            match arrival {
                Arrival::Coin => self.collect_coin(stage, &mut progress)?,
                Arrival::Comet(center) => self.explode(stage, center, &mut progress)?,
            }
        }
        *stage.world.get::<&mut Progress>(self.hero.entity)? = progress;
        Ok(())
    }

    fn fight(&mut self, stage: &mut Stage, progress: &mut Progress) -> Result {
        let feet = self.hero.run(stage)?;
        self.monsters.advance(stage, feet, &mut progress.rng)?;
        let weapons = self.hero.hit_boxes(stage);
        for (monster, position) in monsters::within(&mut stage.world, feet, hero::REACH) {
            let Some(body) = tempora::world_slice(&stage.world, &stage.sheets, monster, "body")
            else {
                continue;
            };
            if let Some(&(_, damage)) = weapons.iter().find(|(area, _)| area.overlaps(&body)) {
                self.strike(stage, monster, Blow { damage, from: feet }, progress)?;
            } else if position.distance(feet) < hero::RADIUS && self.hero.hurt(stage)? {
                self.ui.announce(stage, "Overrun! Once more...")?;
                self.explode(stage, feet, progress)?;
                *progress = Progress { rng: progress.rng.clone(), defeated: 0, coins: 0 };
                self.hero.equip(stage, progress.level())?;
                break;
            }
        }
        Ok(())
    }

    fn strike(
        &self,
        stage: &mut Stage,
        monster: Entity,
        mut blow: Blow,
        progress: &mut Progress,
    ) -> Result {
        blow.damage += progress.rng.below(blow.damage.into()) as u32;
        let Some(wound) = self.monsters.wound(stage, monster, blow)? else { return Ok(()) };
        self.effects.show_wound(stage, &wound, &mut progress.rng)?;
        if wound.is_fatal {
            progress.defeated += 1;
            self.effects.drop_coin(stage, wound.position, self.hero.entity, &mut progress.rng)?;
        }
        Ok(())
    }

    fn explode(&self, stage: &mut Stage, center: Vec2, progress: &mut Progress) -> Result {
        self.effects.show_blast(stage, center)?;
        let caught = monsters::within(&mut stage.world, center, effects::BLAST_RADIUS);
        caught.into_iter().try_for_each(|(monster, _)| {
            self.strike(stage, monster, Blow { damage: 60, from: center }, progress)
        })
    }

    fn collect_coin(&self, stage: &mut Stage, progress: &mut Progress) -> Result {
        progress.coins += 1;
        if progress.coins.is_multiple_of(COINS_PER_LEVEL) {
            self.hero.equip(stage, progress.level())?;
            self.ui.announce(stage, format_args!("Level {}", progress.level()))?;
        }
        Ok(())
    }
}
