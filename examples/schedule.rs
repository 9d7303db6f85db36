//! Tempora's systems and a host's own, in one schedule. Its plan is on the screen.
//!
//! A tween carries a star along a path, and the host's fireflies chase it. They move after the
//! tweens, so they see where the star is now, and before the effects, so their trails are born where
//! they are now. When one catches the star, the host starts a tween.

use std::sync::Arc;

use tempora::Path;
use tempora::hecs::With;
use tempora::prelude::*;
use tempora::schedule::{EventReader, EventWriter, IntoSystem, Query, Rayon, Resources, Schedule};
use tempora::systems::{self, Animate, Delta};
use tempora::window::{BoxError, Stage};
use tempora_examples::palette::{BLUE, GOLD, GREEN, GREY};
use tempora_examples::{Art, Demo, hud};

const FIREFLIES: usize = 120;

struct Firefly {
    velocity: Vec2,
    /// How hard it can turn, in pixels a second each second.
    thrust: f32,
}

struct Star;

/// Where the star is.
struct Lure(Vec2);
struct Caught;
struct Score(usize);

fn find_star(mut stars: Query<With<&Transform, &Star>>, lure: &mut Lure) {
    lure.0 = stars.iter().next().map_or(lure.0, |star| star.position);
}

fn chase(mut flies: Query<(&mut Firefly, &mut Transform)>, lure: &Lure, delta: &Delta) {
    let seconds = delta.0.as_secs_f32();
    flies.par_for_each(|(fly, place)| {
        let pull = (lure.0 - place.position).normalize_or_zero() * fly.thrust;
        fly.velocity = (fly.velocity + pull * seconds).clamp_length_max(190.);
        place.position += fly.velocity * seconds;
    });
}

fn catch(
    mut flies: Query<(&mut Firefly, &Transform)>,
    lure: &Lure,
    mut caught: EventWriter<Caught>,
) {
    for (fly, place) in &mut flies {
        let away = place.position - lure.0;
        if away.length() < 12. && fly.velocity.dot(away) < 0. {
            fly.velocity = away.normalize_or_zero() * 190.;
            caught.send(Caught);
        }
    }
}

fn flinch(
    caught: EventReader<Caught>,
    mut stars: Query<With<Entity, &Star>>,
    mut animate: Animate,
    score: &mut Score,
) {
    score.0 += caught.len();
    for star in stars.iter().filter(|_| !caught.is_empty()) {
        let swell = Tween::from_to(star, Transform::SCALE, Vec2::splat(2.), Vec2::ONE, ms(300));
        animate.start(swell.ease(Ease::CubicOut));
    }
}

fn main() -> Result<(), BoxError> {
    let mut schedule = Schedule::new();
    systems::add_to(&mut schedule)
        .add(find_star.after(systems::tweens))
        .add(chase.after(find_star).before(systems::effects))
        .add(catch.after(chase).before(systems::effects))
        .add(flinch.after(catch));
    let plan = schedule.plan()?.to_string();

    let (mut resources, threads, mut score) = (Resources::new(), Rayon::default(), Score(0));
    resources.insert(Lure(Vec2::ZERO));
    let mut stage = Stage::new();
    stage.auto_step = false;
    populate(&mut stage)?;

    Demo::new("Schedule", "The host's systems run among Tempora's").run(&mut stage, |stage| {
        let delta = Delta(stage.dt);
        let loans = resources.lend_mut(&mut stage.animations).lend_mut(&mut score).lend(&delta);
        schedule.run(&mut stage.world, loans, &threads)?;

        hud::text(stage, &plan, vec2(-310., -170.), GREY);
        hud::text(stage, &format!("caught {} times", score.0), vec2(-310., 146.), GOLD);
        Ok(())
    })
}

fn populate(stage: &mut Stage) -> Result<(), BoxError> {
    let art = Art::install(stage)?;
    let Stage { world, animations: anim, .. } = stage;

    let sprite = art.sprite("star")?.with_depth(1.);
    let star = world.spawn((Star, Transform::IDENTITY, sprite, art.animator("star")?));
    let stops = [(-30., 90.), (170., -50.), (170., 90.), (-30., -10.), (-30., 90.)].map(Vec2::from);
    let tour = Tween::along(star, Transform::POSITION, &Path::catmull_rom(&stops)?, secs(7.));
    anim.start(world, tour.forever())?;

    let mut trail = art.emitter("glow")?;
    trail.rate = 120.;
    trail.lifetime = ms(500).into();
    trail.start_size = 5.0.into();
    trail.end_size = Some(1.0.into());
    trail.start_color = GREEN;
    trail.end_color = Some(BLUE.with_alpha(0.));
    trail.blend = Blend::Add;
    let (trail, mut rng) = (Arc::new(trail), Rng::new(2));
    for _ in 0..FIREFLIES {
        let mut scatter = || vec2(rng.between(-1., 1.), rng.between(-1., 1.)) * 170.;
        let (place, velocity) = (Transform::at(scatter() + vec2(70., 0.)), scatter());
        let fly = world.spawn((place, Firefly { velocity, thrust: rng.between(150., 420.) }));
        anim.add_emitter(world, fly, "trail", Arc::clone(&trail))?;
    }
    Ok(())
}
