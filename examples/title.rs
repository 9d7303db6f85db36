//! A title sequence on one timeline, with staggers, labels, clips and bursts. It can be scrubbed.

use std::f32::consts::{PI, TAU};

use tempora::prelude::*;
use tempora::window::{BoxError, Key, Stage};
use tempora::{ColorSpace, FontId, Label, Outline, StaggerOrigin, VisualOffset};
use tempora_examples::palette::{GOLD, GREY, INK, PAPER, RED};
use tempora_examples::scenery::{GROUND, add_meadow};
use tempora_examples::{Art, Demo, VIEW, hud};

const TITLE: [&str; 7] = [
    "##### ##### #   # ####   ###  ####   ### ",
    "  #   #     ## ## #   # #   # #   # #   #",
    "  #   #     # # # #   # #   # #   # #   #",
    "  #   ####  # # # ####  #   # ####  #####",
    "  #   #     #   # #     #   # # #   #   #",
    "  #   #     #   # #     #   # #  #  #   #",
    "  #   ##### #   # #      ###  #   # #   #",
];
const SUBTITLE: &str = "Everything in its own time";
const BLOCK: f32 = 11.0;
const CENTER: Vec2 = vec2(0., -70.);

fn main() -> Result<(), BoxError> {
    let mut stage = Stage::new();
    let art = Art::install(&mut stage)?;
    add_meadow(&mut stage, &art)?;
    let Stage { world, animations: anim, main_camera, .. } = &mut stage;

    let blocks = spawn_title(world, &art)?;
    let black = art.sprite("square")?.with_size(VIEW * 2.).with_tint(INK).with_depth(0.5);
    let curtain = world.spawn((black,));
    let wings = Transform::at(vec2(-380., GROUND)).with_scale(Vec2::splat(2.));
    let rabbit = world.spawn((wings, art.sprite("walk")?.with_depth(1.), art.animator("walk")?));
    let words = Label::new(FontId::BUILT_IN, SUBTITLE).with_shown(0);
    let length = words.character_count();
    let below = Transform::at(CENTER + vec2(0., 64.)).with_scale(Vec2::splat(2.));
    let paper = Sprite::BLANK.with_tint(PAPER).with_depth(3.);
    let subtitle = world.spawn((below, paper, words, Outline::new(INK, 1.)));
    let middle = world.spawn((Transform::at(CENTER),));
    anim.add_emitter(world, middle, "stars", stars(&art)?)?;
    world.insert_one(*main_camera, VisualOffset::NONE)?;

    let ripple = Stagger::new(ms(8)).origin(StaggerOrigin::Center);
    let drop =
        Tween::from(&*blocks, Transform::Y, -220., ms(700)).and_from(Transform::ROTATION, PI);
    let flash = Tween::to(&*blocks, Sprite::TINT, PAPER, ms(120)).yoyo().plays(2);
    let sequence = TimelineDef::new()
        .label("open")
        .then(Tween::to(curtain, Sprite::ALPHA, 0.35, ms(800)))
        .at("<", drop.ease(Ease::BackOut).stagger(ripple))
        .at("<", Child::play_clip(rabbit, "walk"))
        .at("<", Tween::to(rabbit, Transform::X, -20., ms(1500)).ease(Ease::SineOut))
        .then(Child::play_clip(rabbit, "attack"))
        .at("+=210ms", Child::label("strike"))
        .at("strike", Child::burst(middle, "stars", 70))
        .at("strike", Tween::shake(*main_camera, VisualOffset::POSITION, vec2(5., 0.), ms(400)))
        .at("strike", flash.stagger(ms(8)))
        .at("strike+=320ms", Child::play_clip(rabbit, "idle"))
        .at("<", Tween::to(subtitle, Label::SHOWN, length, ms(800)))
        .wait(ms(1500))
        .label("close")
        .then(Child::play_clip(rabbit, "walk"))
        .then(
            TimelineDef::parallel()
                .default_duration(ms(500))
                .default_ease(Ease::QuadIn)
                .then(Tween::to(&*blocks, Transform::SCALE, Vec2::ZERO, None).stagger(ms(7)))
                .then(Tween::to(subtitle, Label::SHOWN, 0, None))
                .then(Tween::to(rabbit, Transform::X, 380., ms(1500)))
                .then(Tween::to(curtain, Sprite::ALPHA, 1., ms(1500))),
        )
        .forever()
        .build()?;
    let playing = anim.start_timeline(world, &sequence)?;

    let demo = Demo::new("Title", "Space: pause    Left, Right: scrub    Enter: jump to `strike`");
    demo.hold(Key::Right, 10..20).run(&mut stage, |stage| {
        let mut timeline = stage.animations.timeline(&mut stage.world, playing)?;
        let scrub = stage.input.axis(Key::Left, Key::Right) as i64;
        if scrub != 0 {
            timeline.seek((timeline.time() + stage.dt * 2 * scrub).max(Time::ZERO))?;
        }
        if stage.input.pressed(Key::Enter) {
            timeline.seek("strike")?;
        }
        if stage.input.pressed(Key::Space) {
            match timeline.state() {
                PlayState::Paused => timeline.resume(),
                _ => timeline.pause(),
            };
        }
        let time = timeline.time();

        draw_scrubber(stage, &sequence, time);
        Ok(())
    })
}

/// Spawns a block for each mark of the title, from left to right.
fn spawn_title(world: &mut World, art: &Art) -> Result<Vec<Entity>, BoxError> {
    let block = art.sprite("square")?.with_size(Vec2::splat(BLOCK - 1.)).with_depth(3.);
    let shadow = block.with_tint(INK).with_pivot(Vec2::splat(0.25)).with_depth(2.);
    let last = vec2(TITLE[0].len() as f32, TITLE.len() as f32) - 1.;
    let mut blocks = Vec::new();
    for column in 0..TITLE[0].len() {
        for row in (0..TITLE.len()).filter(|&row| TITLE[row].as_bytes()[column] == b'#') {
            let cell = vec2(column as f32, row as f32);
            let tint = GOLD.mix(RED, cell.y / last.y, ColorSpace::Oklab);
            let place = Transform::at(CENTER + (cell - last * 0.5) * BLOCK);
            let block = world.spawn((place, block.with_tint(tint)));
            world.spawn((Parent(block), shadow));
            blocks.push(block);
        }
    }
    Ok(blocks)
}

fn stars(art: &Art) -> Result<EmitterDef, BoxError> {
    let mut stars = art.emitter("star")?;
    stars.spread = TAU;
    stars.speed = (150.0..=620.0).into();
    stars.drag = 2.;
    stars.acceleration = vec2(0., 70.);
    stars.spin = (-4.0..=4.0).into();
    stars.lifetime = (ms(1500)..=ms(2600)).into();
    stars.start_size = (10.0..=20.0).into();
    stars.end_size = Some(0.0.into());
    stars.size_ease = Ease::QuartIn;
    stars.depth = 1.;
    Ok(stars)
}

fn draw_scrubber(stage: &mut Stage, sequence: &Timeline, time: Time) {
    let share = |time: Time| (time.as_secs() / sequence.duration().as_secs()).fract() as f32;
    hud::panel(stage, Rect::new(-300., -160., 600., 2.), GREY);
    hud::panel(stage, Rect::new(-300., -160., 600. * share(time), 2.), GOLD);
    for (name, time) in sequence.labels() {
        let x = 600. * share(time) - 300.;
        hud::panel(stage, Rect::new(x, -172., 1., 14.), PAPER);
        hud::text(stage, name, vec2(x + 4., -172.), PAPER);
    }
}
