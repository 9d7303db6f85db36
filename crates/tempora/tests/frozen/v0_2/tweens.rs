//! The host's own types, held starts, following, pooling, despawns and changes of world.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::time::Duration;

use tempora::events::{CancelReason, DespawnAfter, Ending};
use tempora::glam::{DVec2, DVec3, Quat, Vec3, Vec3A};
use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::timing::{Clocks, MAX_EVENTS_PER_STEP};
use tempora::tweens::{AnyField, Mapping, Path, TweenError, Tweens, ValueKind};

use super::Outcome;

/// Stands for another crate's vector.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Point {
    x: f32,
    y: f32,
}

struct Foreign;

impl Mapping<Point> for Foreign {
    type Value = Vec2;

    fn get(point: &Point) -> Vec2 {
        vec2(point.x, point.y)
    }

    fn set(point: &mut Point, Vec2 { x, y }: Vec2) {
        *point = Point { x, y };
    }
}

/// Of the same size as its value, with the numbers the other way round.
impl Mapping<[f32; 2]> for Foreign {
    type Value = Vec2;
    const HAS_SAME_LAYOUT: bool = false;

    fn get(&[row, column]: &[f32; 2]) -> Vec2 {
        vec2(column, row)
    }

    fn set(cell: &mut [f32; 2], value: Vec2) {
        *cell = [value.y, value.x];
    }
}

#[derive(Clone, Default)]
struct Ship {
    arrays: ([f32; 1], [f32; 2], [f32; 3], [f32; 4]),
    wide_arrays: ([f64; 2], [f64; 3]),
    aligned: Vec3A,
    chart: DVec2,
    orbit: DVec3,
    attitude: Quat,
    is_lit: bool,
    reload: Duration,
    position: Point,
    cell: [f32; 2],
    turrets: Vec<f32>,
}

const TURRET: Field<f32> = field!(
    Ship, get: |ship| ship.turrets.get(1).copied(), set: |ship, to| ship.turrets[1] = to, "turret"
);

fn with_one_entity() -> (World, Animations, Entity) {
    let mut world = World::new();
    let ship = Ship { turrets: vec![0.0; 2], ..Ship::default() };
    let entity = world.spawn((Transform::IDENTITY, Sprite::new(FrameId(0)), ship));
    (world, Animations::new(), entity)
}

fn ship_of(world: &World, entity: Entity) -> Ship {
    Ship::clone(&world.get::<&Ship>(entity).unwrap())
}

fn position(world: &World, entity: Entity) -> Vec2 {
    world.get::<&Transform>(entity).unwrap().position
}

fn slide(entity: Entity) -> Tween {
    Tween::to(entity, Transform::X, 100.0, ms(400))
}

fn cancellations(tweens: &Tweens) -> Vec<CancelReason> {
    let reasons = tweens.events().iter().filter_map(|event| match event.kind {
        TweenEventKind::Cancelled(reason) => Some(reason),
        _ => None,
    });
    reasons.collect()
}

#[test]
fn arrays_doubles_bools_and_durations_are_tweened_as_they_are() -> Outcome {
    let (mut world, mut anim, hero) = with_one_entity();
    let tween = Tween::to(hero, field!(Ship, is_lit), true, ms(100))
        .and_to(field!(Ship, arrays.0), [2.0])
        .and_to(field!(Ship, arrays.1), [2.0; 2])
        .and_to(field!(Ship, arrays.2), [2.0; 3])
        .and_to(field!(Ship, arrays.3), [2.0; 4])
        .and_to(field!(Ship, wide_arrays.0), [2.0; 2])
        .and_to(field!(Ship, wide_arrays.1), [2.0; 3])
        .and_to(field!(Ship, aligned), Vec3A::splat(2.0))
        .and_to(field!(Ship, chart), DVec2::new(1e12 + 0.5, 0.0))
        .and_by(field!(Ship, orbit), DVec3::splat(2.0))
        .and_to(field!(Ship, reload), Duration::from_secs(2));
    anim.start(&mut world, tween)?;
    anim.step(&mut world, ms(50))?;

    let ship = ship_of(&world, hero);
    assert_eq!(ship.arrays, ([1.0], [1.0; 2], [1.0; 3], [1.0; 4]));
    assert_eq!(ship.wide_arrays, ([1.0; 2], [1.0; 3]));
    assert_eq!((ship.aligned, ship.chart.x, ship.orbit), (Vec3A::ONE, 5e11 + 0.25, DVec3::ONE));
    assert_eq!((ship.is_lit, ship.reload), (false, Duration::from_secs(1)));
    anim.step(&mut world, ms(50))?;
    assert!(ship_of(&world, hero).is_lit);

    assert_eq!(AnyField::from(field!(Ship, chart)).kind(), ValueKind::DVec2);
    assert_eq!(AnyField::from(field!(Ship, orbit)).kind(), ValueKind::DVec3);
    Ok(())
}

#[test]
fn mappings_casts_and_getters_reach_the_rest() -> Outcome {
    const POSITION: Field<Vec2> = field!(Ship, position via Foreign);
    const CELL: Field<Vec2> = field!(Ship, cell via Foreign, "cell");
    const PAIR: Field<Vec2> = field!(Ship, arrays.1).cast();
    assert_eq!([POSITION.name(), CELL.name(), TURRET.name()], ["Ship.position", "cell", "turret"]);

    let (mut world, mut anim, hero) = with_one_entity();
    let (goal, path) = (vec2(8.0, 4.0), Path::polyline(&[Vec2::ZERO, vec2(8.0, 0.0)])?);
    anim.start(&mut world, Tween::to(hero, POSITION, goal, ms(100)).and_to(CELL, goal))?;
    anim.start(&mut world, Tween::to(hero, field!(Ship, position.y), -4.0, ms(25)))?;
    anim.start(&mut world, Tween::along(hero, PAIR, &path, ms(50)))?;
    anim.start(&mut world, Tween::to(hero, TURRET, 2.0, ms(100)))?;
    anim.step(&mut world, ms(50))?;
    let ship = ship_of(&world, hero);
    assert_eq!((ship.position.x, ship.position.y), (4.0, -4.0));
    assert_eq!((ship.cell, ship.arrays.1, ship.turrets[1]), ([2.0, 4.0], [8.0, 0.0], 1.0));

    world.get::<&mut Ship>(hero)?.turrets.clear();
    anim.step(&mut world, ms(10))?;
    assert_eq!(cancellations(anim.tweens()), [CancelReason::TargetGone]);
    let refused = anim.start(&mut world, Tween::to(hero, TURRET, 2.0, ms(100)));
    assert!(matches!(refused, Err(TweenError::NoTarget { .. })));
    Ok(())
}

#[test]
fn a_tween_is_checked_with_no_world() {
    let (_, _, hero) = with_one_entity();
    assert_eq!(slide(hero).check(), Ok(()));
    assert!(slide(hero).delay(ms(-1)).check().is_err());
    let spin = Tween::to(hero, field!(Ship, attitude), Quat::from_array([0.0; 4]), ms(100));
    assert!(matches!(spin.check(), Err(TweenError::ZeroQuaternion(_))));
}

#[test]
fn a_colour_leaves_a_fade_running() -> Outcome {
    let (mut world, mut anim, hero) = with_one_entity();
    anim.start(&mut world, Tween::to(hero, Sprite::ALPHA, 0.0, ms(400)))?;
    anim.start(&mut world, Tween::to(hero, Sprite::RGB, Vec3::X, ms(100)))?;
    anim.step(&mut world, ms(200))?;
    assert_eq!(world.get::<&Sprite>(hero)?.tint, Color { r: 1.0, g: 0.0, b: 0.0, a: 0.5 });
    Ok(())
}

#[test]
fn a_held_start_shows_while_it_waits() -> Outcome {
    let (mut world, mut anim, first) = with_one_entity();
    let both = [first, world.spawn((Transform::at(vec2(40.0, 0.0)),))];
    let slide_in = Tween::from(both, Transform::X, 80.0, ms(100));
    anim.start_each(&mut world, slide_in.stagger(ms(100)).hold_start())?;
    for expected in [[80.0, 80.0], [40.0, 80.0], [0.0, 80.0], [0.0, 60.0], [0.0, 40.0]] {
        assert_eq!(both.map(|entity| position(&world, entity).x), expected);
        anim.step(&mut world, ms(50))?;
    }
    Ok(())
}

#[test]
fn a_paused_group_leaves_its_fields_to_the_host() -> Outcome {
    let (mut world, mut anim, hero) = with_one_entity();
    anim.start(&mut world, slide(hero))?;
    anim.step(&mut world, ms(100))?;
    anim.clocks_mut().pause(Group::DEFAULT);
    world.get::<&mut Transform>(hero)?.position.x = -1.0;
    anim.step(&mut world, ms(100))?;
    assert_eq!(position(&world, hero).x, -1.0);
    Ok(())
}

#[test]
fn goals_follow_entities_or_are_given_in_bulk() -> Outcome {
    let (mut world, mut anim, hero) = with_one_entity();
    let [pet, coin, cursor] = [(); 3].map(|()| world.spawn((Transform::at(vec2(300.0, 0.0)),)));
    let (place, spring) = (Transform::POSITION, Spring::with_bounce(ms(200), 0.0)?);
    let following = anim.start(&mut world, Tween::follow(pet, place, hero, place, spring))?;
    let homing = Tween::follow_for(coin, place, hero, place, ms(400));
    assert!(homing.clone().plays(2).check().is_err());
    anim.start(&mut world, homing.ease(Ease::BackIn))?;
    let pointing = anim.start(&mut world, Tween::spring(cursor, place, Vec2::ZERO, spring))?;

    let goal = vec2(0.0, 50.0);
    world.get::<&mut Transform>(hero)?.position = goal;
    anim.retarget_each(&mut world, [(pointing, goal)])?;
    anim.step(&mut world, ms(400))?;
    assert_eq!(position(&world, coin), goal);

    world.despawn(hero)?;
    anim.step(&mut world, secs(10.0))?;
    assert!(position(&world, pet).abs_diff_eq(goal, 1e-3));
    assert_eq!(position(&world, cursor), goal);
    assert_eq!(anim.tween(&mut world, following)?.state(), PlayState::Active);
    Ok(())
}

#[test]
fn a_pooled_entity_is_left_in_peace() -> Outcome {
    let (mut world, mut anim, hero) = with_one_entity();
    let walk = anim.add_clip(ClipDef::new("walk", (0..4).map(FrameId)).fps(10.0))?;
    world.insert_one(hero, Animator::new(walk))?;
    anim.start(&mut world, slide(hero))?;
    anim.start(&mut world, Tween::shake(hero, Transform::Y, 5.0, ms(400)))?;
    anim.step(&mut world, ms(100))?;
    assert_eq!(world.get::<&Sprite>(hero)?.frame, FrameId(1));

    anim.stop_all_on(&mut world, [hero]);
    anim.step(&mut world, ms(100))?;
    assert_eq!(position(&world, hero), vec2(25.0, 0.0));
    assert_eq!(world.get::<&Sprite>(hero)?.frame, FrameId(0));
    Ok(())
}

#[test]
fn entities_are_despawned_when_their_animations_end() -> Outcome {
    let (mut world, mut anim, hero) = with_one_entity();
    let blast = anim.add_clip(ClipDef::new("blast", (0..4).map(FrameId)).fps(10.0).plays(1))?;
    let bomb = world.spawn((Animator::new(blast), DespawnAfter::clip(blast)));
    let sliding = anim.start(&mut world, slide(hero))?;
    world.insert_one(hero, DespawnAfter::tween(sliding).with_descendants())?;
    let hat = world.spawn((Parent(hero),));
    let spared = world.spawn((DespawnAfter::tween(sliding),));
    anim.on_complete(&mut world, sliding, move |_, _, world| {
        world.remove_one::<DespawnAfter>(spared).unwrap();
    });
    let stopped = anim.start(&mut world, Tween::to(hero, Transform::Y, 1.0, ms(400)))?;
    let patient = world.spawn((DespawnAfter::tween(stopped),));
    let hasty = world.spawn((DespawnAfter::tween(stopped).even_if_cancelled(),));
    anim.tween(&mut world, stopped)?.stop();

    let cast = [bomb, hero, hat, spared, patient, hasty];
    anim.step(&mut world, ms(399))?;
    assert_eq!(cast.map(|it| world.contains(it)), [true, true, true, true, true, false]);
    anim.step(&mut world, ms(1))?;
    assert_eq!(cast.map(|it| world.contains(it)), [false, false, false, true, true, false]);
    Ok(())
}

#[test]
fn a_closure_that_panics_robs_no_other_of_its_event() -> Outcome {
    let ((mut world, mut anim, hero), (sender, heard)) = (with_one_entity(), mpsc::channel());
    let sliding = anim.start(&mut world, slide(hero))?;
    anim.on_complete(&mut world, sliding, |_, _, _| panic!("a fault of the host's"));
    anim.on_complete(&mut world, sliding, move |time, _, _| sender.send(time).unwrap());
    assert!(catch_unwind(AssertUnwindSafe(|| anim.step(&mut world, ms(500)))).is_err());
    assert_eq!(heard.try_recv(), Ok(ms(400)));
    Ok(())
}

#[test]
fn a_step_within_the_bound_omits_no_event() -> Outcome {
    let (mut world, mut anim, hero) = with_one_entity();
    anim.start(&mut world, slide(hero).plays(100))?;
    anim.step(&mut world, secs(40.0))?;
    let events = anim.tweens().events();
    assert!((101..=MAX_EVENTS_PER_STEP).contains(&events.len()));
    assert!(!events.iter().any(|event| matches!(event.kind, TweenEventKind::Omitted(_))));
    Ok(())
}

#[test]
fn another_world_or_a_cleared_one_cancels_everything() -> Outcome {
    let (mut world, mut anim, hero) = with_one_entity();
    anim.start(&mut world, slide(hero))?;
    let (mut other, _, twin) = with_one_entity();
    anim.step(&mut other, ms(100))?;
    assert_eq!(cancellations(anim.tweens()), [CancelReason::WorldChanged]);

    anim.start(&mut other, slide(twin))?;
    other.clear();
    anim.step(&mut other, ms(100))?;
    assert_eq!(cancellations(anim.tweens()), [CancelReason::TargetGone]);
    Ok(())
}

#[test]
fn a_host_that_chooses_its_ids_says_when_it_leaves() -> Outcome {
    let (mut world, mut anim, hero) = with_one_entity();
    anim.set_cancel_on_clear(false);
    let sliding = anim.start(&mut world, slide(hero))?;
    let finished = anim.finished(&mut world, sliding)?;
    let mut server = World::new();
    for entity in (0..4).map(|_| server.spawn(())).skip(1) {
        world.spawn_at(entity, (Transform::IDENTITY,));
    }
    anim.step(&mut world, ms(100))?;
    assert_eq!(position(&world, hero).x, 25.0);

    anim.leave_world(&mut world);
    assert_eq!(world.len(), 4);
    assert_eq!(pollster::block_on(finished), Ending::Cancelled(CancelReason::Stopped));
    Ok(())
}

#[test]
fn the_tween_engine_has_the_same_calls() -> Outcome {
    let (mut world, _, hero) = with_one_entity();
    let (mut clocks, mut tweens) = (Clocks::new(), Tweens::new());
    tweens.set_cancel_on_clear(false);
    let pull = Tween::spring(hero, Transform::X, 1.0, Spring::with_bounce(ms(100), 0.0)?);
    let pulling = tweens.start(&mut world, &clocks, pull)?;
    tweens.retarget_each(&mut world, &clocks, [(pulling, 7.0_f32)])?;
    clocks.advance(secs(10.0))?;
    tweens.step(&mut world, &clocks, &Serial);
    assert_eq!(position(&world, hero).x, 7.0);

    let sliding = tweens.start(&mut world, &clocks, slide(hero))?;
    tweens.stop_all_on(&mut world, &clocks, [hero]);
    assert!(!tweens.contains(sliding));
    tweens.leave_world(&mut world, &clocks);
    assert_eq!(world.len(), 1);
    Ok(())
}
