//! Bad input gets a typed error and changes nothing; extreme input neither panics nor hangs.

use glam::{Vec2, vec2};
use hecs::Entity;
use tempora_core::{ColorSpace, Time, TimeError, ms, secs};
use tempora_tween::{
    At, Child, Keyframe, Path, Slot, Spring, TimelineDef, TimelineEventKind, Turn, Tween,
    TweenError,
};

use crate::rig::{ANGLE, Body, GLOW, IT, POSITION, Rig, X, YEAR, slide};

const BAD_TIMES: [(Time, TimeError); 4] = [
    (secs(f64::NAN), TimeError::NotANumber),
    (ms(-1), TimeError::Negative),
    (secs(1e30), TimeError::TooLong),
    (secs(f64::INFINITY), TimeError::TooLong),
];
const BAD_SPEEDS: [f64; 4] = [f64::NAN, -1.0, 1e30, f64::INFINITY];

fn is_about(error: &TweenError, expected: TimeError) -> bool {
    matches!(error, TweenError::Time { cause, .. } if *cause == expected)
}

/// The error for a tween, having checked that it did not disturb the one already on its field.
#[track_caller]
fn refusal(make: impl FnOnce(Entity) -> Tween) -> TweenError {
    let (mut rig, hero) = Rig::new();
    let first = rig.start(slide(hero, 100.0, 100));
    let (Rig { world, clocks, tweens, .. }, bad) = (&mut rig, make(hero));
    let error = tweens.start(world, clocks, bad.clone()).unwrap_err();
    assert!(tweens.create(world, clocks, bad.clone()).is_err());
    assert!(tweens.chain(world, clocks, first, bad).is_err());
    assert_eq!(rig.xs(hero, [50, 500]), [50.0, 100.0]);
    assert_eq!(rig.log.len(), 2);
    error
}

#[test]
fn every_time_of_a_tween_is_checked() {
    let options: [fn(Tween, Time) -> Tween; 4] =
        [Tween::delay, Tween::repeat_delay, Tween::offset, Tween::begin_at];
    for (time, cause) in BAD_TIMES {
        assert!(is_about(&refusal(|e| Tween::to(e, X, 1.0, time)), cause));
        let keys = [Keyframe::new(1.0, ms(5)), Keyframe::new(2.0, time)];
        assert!(is_about(&refusal(|e| Tween::keyframes(e, X, keys)), cause));
        for option in options {
            assert!(is_about(&refusal(|e| option(slide(e, 1.0, 10), time)), cause));
        }
    }
    let too_many = refusal(|e| slide(e, 1.0, 1000).plays(u32::MAX));
    assert_eq!(too_many.to_string(), "bad total duration: the time is over the limit of 100 years");
}

#[test]
fn values_speeds_and_plays_are_checked() {
    for bad in [f32::NAN, f32::INFINITY] {
        let errors = [
            refusal(|e| slide(e, bad, 10)),
            refusal(|e| Tween::by(e, ANGLE, 1.0, ms(10)).and_from_to(X, bad, 0.0)),
            refusal(|e| Tween::keyframes(e, X, [Keyframe::new(bad, ms(10))])),
            refusal(|e| Tween::shake(e, X, 1.0, ms(10)).frequency(bad)),
        ];
        assert_eq!(errors, [const { TweenError::NotFinite("Body.position.x") }; 4]);
    }
    for speed in BAD_SPEEDS {
        assert!(matches!(refusal(|e| slide(e, 1.0, 10).speed(speed)), TweenError::Speed(_)));
    }
    assert_eq!(refusal(|e| slide(e, 1.0, 10).plays(0)), TweenError::NoPlays);
    assert_eq!(refusal(|e| slide(e, 1.0, 0).forever()), TweenError::EndlessLoopOfNoLength);
    assert_eq!(refusal(|e| Tween::to(e, X, 1.0, None)), TweenError::NoDuration);
    assert!(matches!(refusal(|_| slide(Entity::DANGLING, 1.0, 10)), TweenError::NoTarget { .. }));
}

#[test]
fn options_that_do_not_suit_the_tween_are_refused() {
    let errors = [
        refusal(|e| slide(e, 1.0, 10).facing(ANGLE)),
        refusal(|e| slide(e, 1.0, 10).frequency(3.0)),
        refusal(|e| slide(e, 1.0, 10).seed(3)),
        refusal(|e| slide(e, 1.0, 10).color_space(ColorSpace::Oklab)),
        refusal(|e| Tween::to(e, POSITION, Vec2::ONE, ms(10)).turn(Turn::Shortest)),
        refusal(|e| Tween::keyframes(e, X, [])),
    ];
    assert!(errors.iter().all(|error| matches!(error, TweenError::Unsuitable(_))), "{errors:?}");
}

#[test]
fn one_bad_target_or_stagger_starts_none_of_many() {
    let (mut rig, hero) = Rig::new();
    let bare = rig.world.spawn((Body::default(),));
    let Rig { world, clocks, tweens, .. } = &mut rig;
    let glowing = slide([hero, bare], 1.0, 10).and_to(GLOW, 1.0);
    let error = tweens.start_each(world, clocks, glowing).unwrap_err();
    assert!(
        matches!(error, TweenError::NoTarget { entity, field: "Look.glow", .. } if entity == bare)
    );
    for (time, cause) in BAD_TIMES {
        let staggered = slide([hero, bare], 1.0, 10).stagger(time);
        assert!(is_about(&staggered.check().unwrap_err(), cause));
        assert!(is_about(&tweens.start_each(world, clocks, staggered).unwrap_err(), cause));
    }
    assert_eq!((rig.step(50).x(hero), rig.log.len()), (0.0, 0));
}

#[test]
fn springs_that_would_not_settle_and_paths_with_no_shape_are_refused() {
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e-300] {
        assert_eq!(Spring::new(bad, 1.0), Err(TweenError::Spring));
        assert_eq!(Spring::new(1.0, bad), Err(TweenError::Spring));
    }
    for (millis, bounce) in [(0, 0.0), (-5, 0.0), (5, 1.0), (5, -1.0), (5, -3.0), (5, f64::NAN)] {
        assert_eq!(Spring::with_bounce(ms(millis), bounce), Err(TweenError::Spring));
    }
    for make in [Path::polyline, Path::bezier, Path::catmull_rom] {
        for points in [&[][..], &[Vec2::ONE], &[vec2(0.0, f32::NAN); 4]] {
            assert_eq!(make(points), Err(TweenError::Path));
        }
        assert_eq!(make(&[Vec2::ONE; 4]).unwrap().point(0.5), Vec2::ONE);
    }
    assert_eq!(Path::bezier(&[Vec2::ONE; 5]), Err(TweenError::Path));
}

#[test]
fn bad_controls_change_nothing() {
    let (mut rig, hero) = Rig::new();
    let other = rig.spawn();
    let tween = rig.start(slide(hero, 100.0, 100));
    let timeline = rig.play_on(other, TimelineDef::new().label("go").then(slide(IT, 100.0, 100)));
    rig.step(25);
    for ((time, cause), speed) in BAD_TIMES.into_iter().zip(BAD_SPEEDS) {
        assert!(is_about(&rig.control(tween).seek(time).unwrap_err(), cause));
        assert!(is_about(&rig.timeline(timeline).seek(time).unwrap_err(), cause));
        assert!(matches!(rig.control(tween).set_speed(speed), Err(TweenError::Speed(_))));
        assert!(matches!(rig.timeline(timeline).set_speed(speed), Err(TweenError::Speed(_))));
    }
    assert!(matches!(rig.control(tween).retarget(1.0_f32), Err(TweenError::Unsuitable(_))));
    let mut control = rig.timeline(timeline);
    assert!(matches!(control.seek("goo"), Err(TweenError::Label(_))));
    assert!(matches!(control.seek("go+="), Err(TweenError::Position(_))));
    assert!(matches!(control.seek("<"), Err(TweenError::Unsuitable(_))));
    let unfilled = control.add(ms(0), slide(Slot(1), 1.0, 500)).unwrap_err();
    assert!(matches!(unfilled.cause(), TweenError::Slots { slots: 2, given: 1, .. }));
    assert_eq!(control.timeline().duration(), ms(100));
    assert_eq!((rig.step(25).x(hero), rig.x(other)), (50.0, 50.0));
}

#[test]
fn a_bad_playback_does_not_start() {
    let (mut rig, hero) = Rig::new();
    let timeline = TimelineDef::new().then(Tween::from(IT, X, 5.0, ms(10))).build().unwrap();
    let mut start = |playback| rig.tweens.start_timeline(&mut rig.world, &rig.clocks, playback);
    assert!(matches!(start(timeline.playback()), Err(TweenError::Slots { .. })));
    for ((time, cause), speed) in BAD_TIMES.into_iter().zip(BAD_SPEEDS) {
        assert!(is_about(&start(timeline.on([hero]).offset(time)).unwrap_err(), cause));
        assert!(is_about(&start(timeline.on([hero]).begin_at(time)).unwrap_err(), cause));
        assert!(matches!(start(timeline.on([hero]).speed(speed)), Err(TweenError::Speed(_))));
    }
    assert_eq!((rig.step(5).x(hero), rig.timeline_log.len()), (0.0, 0));
}

#[test]
fn a_bad_timeline_does_not_build() {
    let new = TimelineDef::new;
    let cause = |def: TimelineDef| def.build().unwrap_err().cause().clone();
    for (time, expected) in BAD_TIMES {
        let defs = [
            new().wait(time),
            new().at(time, Child::call("c")),
            new().at(At::END.after(time), Child::call("c")),
            new().repeat_delay(time),
            new().then(new().repeat_delay(time)),
            new().default_duration(time).then(Tween::to(IT, X, 1.0, None)),
        ];
        assert!(defs.into_iter().all(|def| is_about(&cause(def), expected)), "{time}");
    }
    for text in ["+=", "1s+=1s", "<<", "a+=1s-=1s", "-1s", "+=nan", "1 fortnight"] {
        assert_eq!(cause(new().at(text, Child::call("c"))), TweenError::Position(text.into()));
    }
    assert_eq!(cause(new().call("c").forever()), TweenError::EndlessLoopOfNoLength);
    assert_eq!(cause(new().then(new().wait(ms(1)).forever())), TweenError::EndlessChild);
    assert_eq!(cause(new().then(slide(IT, 1.0, 1).forever())), TweenError::EndlessChild);
    assert_eq!(cause(new().plays(0)), TweenError::NoPlays);
    assert_eq!(cause((0..70).fold(new(), |inner, _| new().then(inner))), TweenError::TooDeep);
    assert!(matches!(cause(new().then(slide(IT, 1.0, 1).kept())), TweenError::Unsuitable(_)));
}

#[test]
fn a_build_error_says_which_child() {
    let group = TimelineDef::parallel().call("a").call("b").at("-=1s", Child::call("c"));
    let error = TimelineDef::new().wait(ms(5)).then(group).build().unwrap_err();
    assert_eq!(error.child(), [1, 2]);
    assert_eq!(error.to_string(), "timeline, child 2, child 3: bad position: the time is negative");
}

#[test]
fn a_year_of_repeats_within_repeats_raises_a_bounded_number_of_events() {
    let (mut rig, hero) = Rig::new();
    let tick = TimelineDef::new().then(Tween::to(IT, X, 1.0, Time::TICK)).call("tick");
    let nested = (0..4).fold(tick, |inner, _| TimelineDef::new().then(inner.plays(2000)));
    rig.play_on(hero, nested.forever());
    let events = rig.step_by(YEAR).tweens.timeline_events();
    assert!(events.len() < 200_000, "{} events", events.len());
    assert!(events.iter().any(|event| matches!(event.kind, TimelineEventKind::Skipped(_))));
}

#[test]
fn the_fastest_and_slowest_speeds_survive_decades() {
    for (speed, length) in [(5000.0, Time::TICK), (5000.0, YEAR), (2e-6, Time::TICK), (2e-6, YEAR)]
    {
        let (mut rig, hero) = Rig::new();
        let other = rig.spawn();
        rig.start(Tween::to(hero, X, 1.0, length).yoyo().forever().speed(speed));
        let def = TimelineDef::new().then(Tween::to(IT, X, 1.0, length)).call("c").yoyo().forever();
        rig.play(def.build().unwrap().on([other]).speed(speed));
        for _ in 0..3 {
            rig.step_by(YEAR * 30);
            assert!([hero, other].iter().all(|&entity| (0.0..=1.0).contains(&rig.x(entity))));
        }
    }
}
