//! The ground, and what stands on it.

use tempora::VisualOffset;
use tempora::hecs::{Component, With};
use tempora::prelude::*;
use tempora::window::{BoxError, Stage};
use tempora_examples::Art;
use tempora_examples::scenery::{GROUND, TILE, add_ground};

pub(crate) const LEFT: f32 = -320.0;
pub(crate) const RIGHT: f32 = 1216.0;

/// What can be stood on. The rabbit jumps through a ledge from below.
const LEDGES: [Rect; 5] = [
    Rect::new(LEFT - TILE, GROUND, RIGHT - LEFT + 2. * TILE, 2. * TILE),
    Rect::new(-32., GROUND - 64., 4. * TILE, TILE),
    Rect::new(144., GROUND - 128., 3. * TILE, TILE),
    Rect::new(464., GROUND - 64., 3. * TILE, TILE),
    Rect::new(608., GROUND - 128., 4. * TILE, TILE),
];

struct Coin;
struct Bush;

pub(crate) fn spawn(stage: &mut Stage, art: &Art) -> Result<(), BoxError> {
    let (Stage { world, animations: anim, .. }, mut rng) = (stage, Rng::new(4));
    for ledge in LEDGES {
        add_ground(world, art, ledge)?;
        for _ in 0..(ledge.size().x / 48.) as u32 {
            let place = ledge.min.with_x(rng.between(ledge.min.x + 8., ledge.max.x - 8.).round());
            let sway = art.animator("flower")?.with_random_phase(&mut rng);
            world.spawn((Transform::at(place), art.sprite("flower")?, sway));
        }
    }
    for x in [-130., 262., 420., 800., 1120.] {
        world.spawn((
            Bush,
            Transform::at(vec2(x, GROUND)),
            art.sprite("bush")?,
            VisualOffset::NONE,
        ));
    }

    let (sprite, spin) = (art.sprite("coin")?, art.animator("coin")?);
    let places = LEDGES[1..].iter().flat_map(|ledge| {
        [-28., 0., 28.].map(|x| Transform::at(vec2(ledge.center().x + x, ledge.min.y - 18.)))
    });
    let coins: Vec<_> = world.spawn_batch(places.map(|at| (Coin, at, sprite, spin))).collect();
    let bob = Tween::by(coins, Transform::Y, -6., ms(600)).ease(Ease::SineInOut);
    anim.start_each(world, bob.yoyo().forever().stagger(ms(150)))?;
    Ok(())
}

/// The y of the nearest ledge that is at or below a point.
pub(crate) fn floor_under(point: Vec2) -> f32 {
    let is_under =
        |ledge: &&Rect| (ledge.min.x..=ledge.max.x).contains(&point.x) && ledge.min.y >= point.y;
    LEDGES.iter().filter(is_under).map(|ledge| ledge.min.y).fold(GROUND, f32::min)
}

/// Sends the coins that the rabbit touches flying, and counts them.
pub(crate) fn collect_coins(stage: &mut Stage, feet: Vec2) -> Result<usize, BoxError> {
    let Stage { world, animations: anim, .. } = stage;
    let coins = near::<Coin>(world, feet - vec2(0., 16.), 20.);
    for &coin in &coins {
        world.remove_one::<Coin>(coin)?;
        // This takes y over from the bobbing, which ends that tween.
        let fly_off = Tween::by(coin, Transform::Y, -50., ms(500)).and_to(Sprite::ALPHA, 0.);
        let fly_off = anim.start(world, fly_off.ease(Ease::QuadOut))?;
        anim.on_complete(world, fly_off, move |_, _, world| drop(world.despawn(coin)));
    }
    Ok(coins.len())
}

pub(crate) fn shake_bushes(stage: &mut Stage, blow: Vec2) -> Result<(), BoxError> {
    let bushes = near::<Bush>(&mut stage.world, blow, 32.);
    let shake = Tween::punch(bushes, VisualOffset::SCALE, vec2(-0.3, 0.6), ms(600));
    stage.animations.start_each(&mut stage.world, shake)?;
    Ok(())
}

/// The entities with a `Kind` that are within `reach` of a point.
fn near<Kind: Component>(world: &mut World, point: Vec2, reach: f32) -> Vec<Entity> {
    let all = world.query_mut::<With<(Entity, &Transform), &Kind>>().into_iter();
    all.filter(|(_, place)| place.position.distance(point) < reach).map(|(id, _)| id).collect()
}
