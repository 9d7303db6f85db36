use tempora::prelude::*;

use crate::{scene, step_and_replay, x_of};

/// Slides in from 80 to wherever it stands.
fn slide_in<T>(target: T) -> Tween<T> {
    Tween::from(target, Transform::X, 80.0, ms(100)).hold_start()
}

#[test]
fn a_staggered_from_shows_its_start_while_it_waits() {
    let (mut world, mut anim, first) = scene();
    let second = world.spawn((Transform::at(vec2(40.0, 0.0)),));
    anim.start_each(&mut world, slide_in([first, second]).stagger(ms(100))).unwrap();
    for expected in [[80.0, 80.0], [40.0, 80.0], [0.0, 80.0], [0.0, 60.0], [0.0, 40.0]] {
        assert_eq!([first, second].map(|entity| x_of(&world, entity)), expected);
        step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(50));
    }
}

#[test]
fn a_kept_tween_holds_again_and_keeps_its_goal() {
    let (mut world, mut anim, hero) = scene();
    let tween = anim.create(&mut world, slide_in(hero).delay(ms(100))).unwrap();
    assert_eq!(x_of(&world, hero), 80.0);
    for _ in 0..2 {
        anim.tween(&mut world, tween).unwrap().start();
        assert_eq!(x_of(&world, hero), 80.0);
        step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(200));
        assert_eq!(x_of(&world, hero), 0.0);
    }
}

#[test]
fn a_tween_that_never_waits_keeps_its_goal_too() {
    let (mut world, mut anim, hero) = scene();
    let tween = anim.start(&mut world, slide_in(hero)).unwrap();
    step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(50));
    anim.tween(&mut world, tween).unwrap().start();
    step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(200));
    assert_eq!(x_of(&world, hero), 0.0);
}

#[test]
fn a_timeline_holds_on_every_play_whatever_the_step() {
    let def = TimelineDef::new()
        .then(Tween::to(Slot(0), Transform::POSITION, Vec2::ZERO, ms(50)))
        .at(ms(100), slide_in(Slot(1)))
        .at(ms(20), Tween::to(Slot(1), Transform::Y, 9.0, ms(50)))
        .at(ms(200), Child::wait(ms(100)));
    let timeline = def.forever().build().unwrap();
    for step in [10, 50, 130, 350] {
        let (mut world, mut anim, other) = scene();
        let hero = world.spawn((Transform::IDENTITY,));
        anim.start_timeline(&mut world, timeline.on([other, hero])).unwrap();
        for time in (0..1000).step_by(step) {
            let expected = 80.0 - 0.8 * (time % 300 - 100).clamp(0, 100) as f32;
            assert!((x_of(&world, hero) - expected).abs() < 1e-3, "at {time} ms, by {step}");
            step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(step as i64));
        }
    }
}

#[test]
fn a_later_tween_on_the_same_field_waits_under_the_earlier_one() {
    let (mut world, mut anim, hero) = scene();
    let def = TimelineDef::new().then(Tween::to(hero, Transform::X, 20.0, ms(100))).wait(ms(100));
    let timeline = def.then(slide_in(hero)).build().unwrap();
    let playing = anim.start_timeline(&mut world, timeline.playback().kept()).unwrap();
    for (time, x) in [(250, 50.0), (0, 0.0), (150, 20.0), (300, 20.0)] {
        anim.timeline(&mut world, playing).unwrap().seek(ms(time)).unwrap();
        assert_eq!(x_of(&world, hero), x, "at {time} ms");
    }
}

#[test]
fn only_a_from_has_a_start_to_hold() {
    assert!(slide_in(()).check().is_ok());
    assert!(slide_in(()).additive().check().is_err());
    assert!(Tween::to((), Transform::X, 1.0, ms(1)).hold_start().check().is_err());
}

#[test]
fn a_start_is_not_held_under_an_older_tween_of_its_field() {
    let (mut world, mut anim, hero) = scene();
    let first = Tween::to(hero, Transform::X, 200.0, ms(100)).delay(ms(50));
    let first = anim.start(&mut world, first).unwrap();
    anim.chain(&mut world, first, slide_in(hero)).unwrap();
    let seen = [100, 100, 100].map(|dt| {
        anim.step(&mut world, ms(dt)).unwrap();
        x_of(&world, hero)
    });
    assert_eq!(seen, [100.0, 140.0, 200.0]);
}
