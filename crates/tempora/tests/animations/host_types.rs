//! Fields of the host's own types. Each step here is also rolled back, and saved and loaded.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempora::glam::{DVec2, DVec3, Quat, Vec3, Vec3A, dvec3};
use tempora::prelude::*;
use tempora::{
    AnyField, CancelReason, Field, Mapping, Path, Restore, SaveError, Turn, TweenError, Tweenable,
};

/// Stands for a crate that knows nothing of Tempora.
mod foreign {
    #[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
    #[repr(C)]
    pub(super) struct Point {
        pub(super) x: f32,
        pub(super) y: f32,
    }
}

struct Foreign;

impl Mapping<foreign::Point> for Foreign {
    type Value = Vec2;

    fn get(point: &foreign::Point) -> Vec2 {
        vec2(point.x, point.y)
    }

    fn set(point: &mut foreign::Point, Vec2 { x, y }: Vec2) {
        *point = foreign::Point { x, y };
    }
}

impl Mapping<[i16; 2]> for Foreign {
    type Value = Vec2;

    fn get(cell: &[i16; 2]) -> Vec2 {
        Vec2::from(cell.map(f32::from))
    }

    fn set(cell: &mut [i16; 2], value: Vec2) {
        *cell = value.to_array().map(|axis| axis.round() as i16);
    }
}

struct Whole;

impl Mapping<f32> for Whole {
    type Value = i32;

    fn get(number: &f32) -> i32 {
        *number as i32
    }

    fn set(number: &mut f32, whole: i32) {
        *number = whole as f32;
    }
}

struct Percent;

impl Mapping<f32> for Percent {
    type Value = f32;

    fn get(share: &f32) -> f32 {
        share * 100.0
    }

    fn set(share: &mut f32, percent: f32) {
        *share = percent / 100.0;
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[repr(C)]
struct Ship {
    cell: [i16; 2],
    fuel: f32,
    plain: Vec2,
    pair: [f32; 2],
    point: foreign::Point,
    turrets: Vec<Vec2>,
    boxed: Box<Vec2>,
    aligned: Vec3A,
    chart: DVec2,
    orbit: DVec3,
    scalars: (f64, f64, f64),
    is_lit: bool,
    reload: Duration,
}

const PLAIN: Field<Vec2> = field!(Ship, plain);
const POINT: Field<Vec2> = field!(Ship, point via Foreign);
const TURRET: Field<Vec2> = field!(
    Ship, get: |ship| ship.turrets.get(1).copied(), set: |ship, to| ship.turrets[1] = to, "turret"
);
const BOXED: Field<Vec2> =
    field!(Ship, get: |ship| Some(*ship.boxed), set: |ship, to| *ship.boxed = to, "boxed");
const ORBIT: Field<DVec3> = field!(Ship, orbit);

/// An `f32` has no fractions here, nor even whole numbers.
const FAR: DVec3 = dvec3(1e12 + 0.125, -3e11 - 0.5, 7e10 + 0.25);

struct Game {
    world: World,
    anim: Animations,
    ship: Entity,
    other: Entity,
}

impl Game {
    fn new() -> Self {
        let (mut world, mut anim) = (World::new(), Animations::new());
        anim.register_component::<Ship>("ship");
        let ship = Ship { turrets: vec![Vec2::ZERO; 2], ..Ship::default() };
        let [ship, other] = [ship.clone(), ship].map(|ship| world.spawn((ship,)));
        Self { world, anim, ship, other }
    }

    #[track_caller]
    fn start(&mut self, tween: Tween) -> TweenId {
        self.anim.start(&mut self.world, tween).unwrap()
    }

    #[track_caller]
    fn step(&mut self, millis: i64) -> Ship {
        crate::step_and_replay(&mut self.world, &mut self.anim, &Sheets::new(), ms(millis));
        Ship::clone(&self.world.get::<&Ship>(self.ship).unwrap())
    }

    fn edit(&mut self, entity: Entity) -> &mut Ship {
        self.world.query_one_mut::<&mut Ship>(entity).unwrap()
    }

    fn cancellations(&self) -> Vec<CancelReason> {
        let reasons = self.anim.tweens().events().iter().filter_map(|event| match event.kind {
            TweenEventKind::Cancelled(reason) => Some(reason),
            _ => None,
        });
        reasons.collect()
    }
}

fn spring() -> Spring {
    Spring::with_bounce(ms(200), 0.3).unwrap()
}

const MOTIONS: usize = 11;

/// Starts one kind of motion of `field`, between the values `a` and `b`.
fn start_motion<V: Tweenable>(game: &mut Game, nth: usize, field: Field<V>, [a, b]: [V; 2]) {
    let (ship, other, time) = (game.ship, game.other, ms(200));
    let keys = [Keyframe::new(a, ms(70)), Keyframe::new(b, time).ease(Ease::QuadIn)];
    game.start(Tween::from_to(other, field, a, b, ms(150)));
    let tween = match nth {
        0 => Tween::to(ship, field, a, time).ease(Ease::BackOut),
        1 => Tween::from(ship, field, a, time).delay(ms(60)).hold_start(),
        2 => Tween::from_to(ship, field, a, b, ms(90)).yoyo().forever(),
        3 => Tween::by(ship, field, a, ms(90)).plays(3).accumulate(),
        4 => Tween::keyframes(ship, field, keys),
        5 => Tween::spring(ship, field, a, spring()),
        6 => Tween::follow(ship, field, other, field, spring()),
        7 => Tween::follow_for(ship, field, other, field, time),
        8 => Tween::punch(ship, field, a, time).frequency(3.0),
        9 => Tween::to(ship, field, a, time).additive(),
        _ => {
            let def = TimelineDef::new().then(Tween::to(ship, field, a, ms(70)));
            let timeline = def.then(Tween::by(ship, field, b, time)).build().unwrap();
            game.anim.start_timeline(&mut game.world, &timeline).unwrap();
            return;
        }
    };
    game.start(tween);
}

#[test]
fn arrays_mappings_and_getters_move_exactly_as_a_plain_field_does() {
    let path = Path::polyline(&[Vec2::ONE, vec2(9.0, 4.0)]).unwrap();
    for nth in 0..MOTIONS + 2 {
        let (mut game, mut has_moved) = (Game::new(), false);
        for field in [PLAIN, field!(Ship, pair).cast(), POINT, TURRET, BOXED] {
            match nth.checked_sub(MOTIONS) {
                None => start_motion(&mut game, nth, field, [vec2(8.0, -3.0), vec2(1.5, 20.0)]),
                Some(0) => _ = game.start(Tween::along(game.ship, field, &path, ms(200))),
                _ => _ = game.start(Tween::shake(game.ship, field, Vec2::ONE, ms(200)).seed(4)),
            }
        }
        for _ in 0..6 {
            let ship = game.step(50);
            let others =
                [ship.pair.into(), Foreign::get(&ship.point), ship.turrets[1], *ship.boxed];
            assert_eq!(others, [ship.plain; 4], "motion {nth}");
            has_moved |= ship.plain != Vec2::ZERO;
        }
        assert!(has_moved, "motion {nth}");
    }
}

#[test]
fn each_axis_of_a_vector_of_doubles_moves_exactly_as_an_f64_does() {
    let scalars = [field!(Ship, scalars.0), field!(Ship, scalars.1), field!(Ship, scalars.2)];
    let ends = [FAR, FAR + dvec3(8.0, 2.5, -1.0)];
    for nth in 0..MOTIONS {
        let (mut game, mut has_moved) = (Game::new(), false);
        start_motion(&mut game, nth, ORBIT, ends);
        start_motion(&mut game, nth, field!(Ship, chart), ends.map(DVec3::truncate));
        for (axis, field) in scalars.into_iter().enumerate() {
            start_motion(&mut game, nth, field, ends.map(|end| end[axis]));
        }
        for _ in 0..6 {
            let ship = game.step(50);
            assert_eq!(ship.orbit, ship.scalars.into(), "motion {nth}");
            assert_eq!(ship.chart, ship.orbit.truncate(), "motion {nth}");
            has_moved |= ship.orbit != DVec3::ZERO;
        }
        assert!(has_moved, "motion {nth}");
    }
}

#[test]
fn doubles_keep_their_fractions_far_from_the_origin() {
    let mut game = Game::new();
    let both = Tween::to(game.ship, field!(Ship, aligned), Vec3A::new(2.0, 4.0, 6.0), ms(100))
        .and_from_to(ORBIT, FAR, FAR + 1.0);
    game.start(both);
    let ship = game.step(25);
    assert_eq!((ship.orbit, ship.aligned), (FAR + 0.25, Vec3A::new(0.5, 1.0, 1.5)));
    assert_eq!(game.step(75).orbit, FAR + 1.0);
}

#[test]
fn a_spring_of_doubles_keeps_the_velocity_of_every_axis_for_a_new_goal() {
    let mut game = Game::new();
    let id = game.start(Tween::spring(game.ship, ORBIT, dvec3(1.0, 2.0, -4.0), spring()));
    game.step(40);
    let mut control = game.anim.tween(&mut game.world, id).unwrap();
    let velocity = control.velocity::<DVec3>().unwrap();
    assert!(velocity.x > 1.0 && velocity == dvec3(1.0, 2.0, -4.0) * velocity.x, "{velocity}");
    assert_eq!((control.velocity::<f64>(), control.velocity::<DVec2>()), (None, None));
    assert!(matches!(control.retarget(1.0_f64), Err(TweenError::Unsuitable(_))));
    assert!(matches!(control.retarget(dvec3(0.0, 0.0, f64::NAN)), Err(TweenError::NotFinite(_))));

    control.retarget(DVec3::ONE).unwrap();
    assert_eq!(control.velocity(), Some(velocity));
    game.step(0);
    let id = game.start(Tween::spring(game.ship, ORBIT, DVec3::ZERO, spring()));
    assert_eq!(game.anim.tween(&mut game.world, id).unwrap().velocity(), Some(velocity));
    game.anim.retarget_each(&mut game.world, [(id, FAR)]).unwrap();
    assert_eq!(game.step(5000).orbit, FAR);
}

#[test]
fn doubles_take_new_goals_as_f64s_do_whether_running_or_paused() {
    let mut game = Game::new();
    let whole = game.start(Tween::spring(game.ship, ORBIT, DVec3::ONE, spring()));
    let alone = game.start(Tween::spring(game.ship, field!(Ship, scalars.2), 1.0, spring()));
    for step in 0..8 {
        let ship = game.step(20);
        assert!(ship.orbit.z == ship.scalars.2 && ship.orbit.z != 0.0, "step {step}");
        let (Game { world, anim, .. }, goal) = (&mut game, f64::from(step));
        if step % 2 == 0 {
            [whole, alone].iter().for_each(|&id| anim.tween(world, id).unwrap().pause());
        }
        anim.retarget_each(world, [(whole, dvec3(0.0, 1.0, goal))]).unwrap();
        anim.retarget_each(world, [(alone, goal)]).unwrap();
        [whole, alone].iter().for_each(|&id| anim.tween(world, id).unwrap().resume());
    }
}

#[test]
fn a_follower_of_doubles_stays_on_course_when_its_goal_moves_along_one_axis() {
    let mut game = Game::new();
    game.edit(game.other).orbit = dvec3(10.0, 20.0, 30.0);
    game.edit(game.other).scalars.2 = 30.0;
    game.start(Tween::follow(game.ship, ORBIT, game.other, ORBIT, spring()));
    let alone = field!(Ship, scalars.2);
    game.start(Tween::follow(game.ship, alone, game.other, alone, spring()));
    for step in 0..12 {
        game.edit(game.other).orbit[step % 2] += 5.0;
        if step == 6 {
            game.start(Tween::to(game.ship, field!(Ship, orbit.x), -1.0, ms(10)));
        }
        let ship = game.step(20);
        assert!((ship.orbit.z - ship.scalars.2).abs() < 1e-3, "step {step}");
    }
    assert_eq!(game.step(5000).orbit, dvec3(-1.0, 50.0, 30.0));
}

#[test]
fn the_axes_of_doubles_shake_apart_and_leave_no_trace() {
    for way in 0..3 {
        let mut game = Game::new();
        game.edit(game.ship).orbit = FAR;
        let shake = Tween::shake(game.ship, ORBIT, DVec3::ONE, ms(200));
        match way {
            0 => _ = game.start(shake),
            1 => _ = game.start(shake.seed(7)),
            _ => {
                let timeline = TimelineDef::new().then(shake).build().unwrap();
                game.anim.start_timeline(&mut game.world, &timeline).unwrap();
            }
        }
        let DVec3 { x, y, z } = game.step(50).orbit - FAR;
        assert!([x - y, y - z, z - x].iter().all(|gap| gap.abs() > 1e-3), "{x}, {y}, {z}");
        assert_eq!(game.step(200).orbit, FAR);
    }
}

#[test]
fn a_vector_of_doubles_is_no_angle() {
    let turning = Tween::to((), ORBIT, FAR, ms(1)).turn(Turn::Shortest);
    assert!(matches!(turning.check(), Err(TweenError::Unsuitable(_))));
}

#[test]
fn a_bool_changes_on_arrival() {
    let (mut game, lit) = (Game::new(), field!(Ship, is_lit));
    game.start(Tween::to(game.ship, lit, true, ms(100)));
    assert_eq!([99, 1].map(|millis| game.step(millis).is_lit), [false, true]);
    let blink = [Keyframe::new(false, ms(30)), Keyframe::new(true, ms(20))];
    game.start(Tween::keyframes(game.ship, lit, blink).forever());
    let shown = [29, 1, 19, 1].map(|millis| game.step(millis).is_lit);
    assert_eq!(shown, [true, false, false, true]);
}

#[test]
fn a_duration_ends_on_its_nanosecond_and_stops_at_zero() {
    let (mut game, reload) = (Game::new(), field!(Ship, reload));
    let end = Duration::new(89 * 86_400, 123_456_788);
    game.start(Tween::to(game.ship, reload, end, ms(100)).ease(Ease::BackIn));
    assert_eq!([20, 80].map(|millis| game.step(millis).reload), [Duration::ZERO, end]);
    game.start(Tween::to(game.ship, reload, Duration::ZERO, ms(100)));
    assert_eq!(game.step(50).reload, end / 2);
    game.start(Tween::to(game.ship, reload, Duration::MAX, ms(10)));
    assert_eq!(game.step(10).reload, Duration::MAX);
}

#[test]
fn a_scalar_takes_over_one_axis_of_a_mapped_field_or_of_doubles() {
    let mut game = Game::new();
    let ship = game.ship;
    game.start(Tween::to(ship, POINT, vec2(8.0, 8.0), ms(100)).and_to(ORBIT, DVec3::splat(8.0)));
    let scalars = Tween::to(ship, field!(Ship, point.y), -2.0, ms(20));
    game.start(scalars.and_to(field!(Ship, orbit.y), -2.0));
    game.step(25);
    let ship = game.step(25);
    assert_eq!((Foreign::get(&ship.point), ship.orbit), (vec2(4.0, -2.0), dvec3(4.0, -2.0, 4.0)));
}

#[test]
fn a_mapping_of_a_narrow_type_leaves_its_neighbour_alone() {
    let mut game = Game::new();
    game.start(Tween::to(game.ship, field!(Ship, fuel), 1.0, ms(100)));
    game.start(Tween::to(game.ship, field!(Ship, cell via Foreign), vec2(8.0, 20.0), ms(100)));
    let ship = game.step(50);
    assert_eq!((ship.fuel, ship.cell), (0.5, [4, 10]));
}

#[test]
fn two_ways_to_one_place_take_over_from_each_other_and_keep_their_own_units() {
    let mut game = Game::new();
    game.start(Tween::to(game.ship, field!(Ship, fuel), 1.0, ms(100)));
    game.step(50);
    game.start(Tween::to(game.ship, field!(Ship, fuel via Percent, "percent"), 100.0, ms(100)));
    game.anim.step(&mut game.world, Time::ZERO).unwrap();
    assert_eq!(game.cancellations(), [CancelReason::Overwritten]);
    assert_eq!(game.step(50).fuel, 0.75);
}

#[test]
fn a_tween_that_has_lost_a_mapped_field_no_longer_rounds_it() {
    let mut game = Game::new();
    let whole = field!(Ship, point.x via Whole, "whole");
    game.start(Tween::to(game.ship, whole, 9, ms(100)).and_to(PLAIN, Vec2::ONE));
    game.start(Tween::to(game.ship, field!(Ship, point.x), 0.5, ms(10)));
    game.step(50);
    assert_eq!(game.step(50).point.x, 0.5);
}

#[test]
fn an_index_out_of_range_is_a_missing_target() {
    for nth in 0..MOTIONS {
        let mut game = Game::new();
        start_motion(&mut game, nth, TURRET, [Vec2::ONE, Vec2::X]);
        game.step(70);
        game.edit(game.ship).turrets.pop();
        game.anim.step(&mut game.world, ms(10)).unwrap();
        let is_timeline = nth == MOTIONS - 1;
        let expected = Vec::from_iter((!is_timeline).then_some(CancelReason::TargetGone));
        assert_eq!(game.cancellations(), expected, "motion {nth}");
        assert_eq!(game.step(500).turrets, [Vec2::ZERO]);

        let refused =
            game.anim.start(&mut game.world, Tween::to(game.ship, TURRET, Vec2::X, ms(1)));
        assert!(matches!(refused, Err(TweenError::NoTarget { field: "turret", .. })));
    }
}

#[test]
fn one_short_vec_in_a_crowd_loses_only_its_own_tween() {
    let mut game = Game::new();
    let model = game.edit(game.ship).clone();
    let crowd: Vec<_> = game.world.spawn_batch(vec![(model,); 100]).collect();
    let aim = Tween::to(crowd.clone(), TURRET, Vec2::ONE, ms(100));
    game.anim.start_each(&mut game.world, aim).unwrap();
    game.edit(crowd[40]).turrets.clear();
    game.anim.step(&mut game.world, ms(50)).unwrap();
    assert_eq!(game.cancellations(), [CancelReason::TargetGone]);
    let moved = crowd.iter().filter(|&&it| game.edit(it).turrets.get(1) == Some(&vec2(0.5, 0.5)));
    assert_eq!(moved.count(), 99);
}

#[test]
fn fields_of_an_unregistered_component_are_saved_once_they_are_added() {
    struct Probe(Box<DVec3>);
    const AT: Field<DVec3> =
        field!(Probe, get: |probe| Some(*probe.0), set: |probe, to| *probe.0 = to, "at");

    let (mut game, sheets) = (Game::new(), Sheets::new());
    game.world.insert_one(game.ship, Probe(Box::default())).unwrap();
    game.start(Tween::to(game.ship, AT, FAR, ms(100)));
    let refused = game.anim.save(&game.world, &sheets).unwrap_err();
    assert!(matches!(refused, SaveError::Missing { .. }) && refused.to_string().contains("\"at\""));

    game.anim.registry_mut().add_field(AT);
    let bytes = game.anim.save(&game.world, &sheets).unwrap();
    game.anim.stop_entity(&mut game.world, game.ship);
    game.anim.load(&mut game.world, &sheets, &bytes, Restore::Replace).unwrap();
    game.world.insert_one(game.ship, Probe(Box::default())).unwrap();
    game.anim.step(&mut game.world, ms(100)).unwrap();
    assert_eq!(*game.world.get::<&Probe>(game.ship).unwrap().0, FAR);
}

#[test]
fn a_save_is_refused_if_its_field_has_since_become_doubles() {
    let (mut game, sheets) = (Game::new(), Sheets::new());
    game.anim.registry_mut().add_field(field!(Ship, plain, "spot"));
    game.start(Tween::to(game.ship, PLAIN, Vec2::ONE, ms(100)));
    let bytes = game.anim.save(&game.world, &sheets).unwrap();
    game.anim.registry_mut().add_field(field!(Ship, chart, "spot"));
    let refused = game.anim.load(&mut game.world, &sheets, &bytes, Restore::Replace);
    assert!(matches!(refused, Err(SaveError::Invalid { .. })), "{refused:?}");
}

#[test]
fn generic_code_can_make_every_form_of_field() {
    struct Slot<T>(T);
    fn mapped<T: Send + Sync + 'static, M: Mapping<T>>() -> Field<M::Value> {
        field!(Slot<T>, 0 via M)
    }
    fn nth<const N: usize>() -> Field<f32> {
        field!(Slot<[f32; 9]>, get: |it| it.0.get(N).copied(), set: |it, to| it.0[N] = to, "nth")
    }
    assert_eq!(mapped::<f32, Percent>().name(), "Slot<T>.0");
    assert!(nth::<1>() == nth::<1>() && nth::<1>() != nth::<2>());
    let array = AnyField::from(field!(Slot<[f32; 3]>, 0));
    assert!(array.typed::<Vec3>().is_some() && array.typed::<Quat>().is_none());
}

#[test]
fn a_mapped_field_is_not_taken_for_the_first_of_its_own_fields() {
    #[derive(Default)]
    #[repr(C)]
    struct Span {
        start: [i16; 2],
        end: [i16; 2],
        _rest: [i16; 2],
    }

    #[derive(Default)]
    struct Body {
        span: Span,
    }

    impl Mapping<Span> for Foreign {
        type Value = Vec2;

        fn get(span: &Span) -> Vec2 {
            <Self as Mapping<[i16; 2]>>::get(&span.end)
        }

        fn set(span: &mut Span, value: Vec2) {
            <Self as Mapping<[i16; 2]>>::set(&mut span.end, value);
        }
    }

    let (mut world, mut anim) = (World::new(), Animations::new());
    let body = world.spawn((Body::default(),));
    let fields = [field!(Body, span via Foreign), field!(Body, span.start via Foreign)];
    for (field, goal) in fields.into_iter().zip([8.0, 4.0]) {
        anim.start(&mut world, Tween::to(body, field, Vec2::splat(goal), ms(100))).unwrap();
    }
    anim.step(&mut world, ms(50)).unwrap();
    let span = &world.get::<&Body>(body).unwrap().span;
    assert_eq!((span.start, span.end), ([2, 2], [4, 4]));
}
