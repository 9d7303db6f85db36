//! Tweens and timelines follow their group's clock, exactly.

use tempora_core::{Ease, Group, Time, ms};
use tempora_tween::TweenEventKind::{Completed, Started};
use tempora_tween::{Spring, TimelineDef, Tween};

use crate::rig::{GLOW, IT, Rig, X, YEAR, assert_near, slide};

#[test]
fn the_global_speed_scales_every_group_on_top_of_its_own() {
    let (mut rig, hero) = Rig::new();
    let (button, ui) = (rig.spawn(), rig.clocks.add_group("ui"));
    rig.clocks.set_speed(0.5).unwrap();
    rig.clocks.set_group_speed(ui, 4.0).unwrap();
    rig.start(slide(hero, 100.0, 1000));
    let press = rig.start(slide(button, 100.0, 1000).group(ui));
    rig.step(250);
    assert_eq!((rig.x(hero), rig.x(button)), (12.5, 50.0));
    assert_eq!(rig.step(1000).history(press), [(0.0, Started), (500.0, Completed)]);
}

#[test]
fn hit_stop_holds_the_game_while_the_ui_runs_on() {
    let mut rig = Rig::default();
    let (cast, ui) = (rig.crowd(4), rig.clocks.add_group("ui"));
    let timeline = TimelineDef::new().then(slide(IT, 100.0, 1000)).build().unwrap();
    rig.start(slide(cast[0], 100.0, 1000));
    rig.play(timeline.on([cast[1]]));
    rig.start(slide(cast[2], 100.0, 1000).group(ui));
    rig.play(timeline.on([cast[3]]).group(ui));
    let xs = |rig: &Rig| cast.iter().map(|&entity| rig.x(entity)).collect::<Vec<_>>();

    rig.step(250).clocks.pause(Group::DEFAULT);
    assert_eq!(xs(rig.step(250)), [25.0, 25.0, 50.0, 50.0]);
    rig.clocks.resume(Group::DEFAULT);
    assert_eq!(xs(rig.step(250)), [50.0, 50.0, 75.0, 75.0]);
}

#[test]
fn a_delay_follows_its_group_too() {
    let (mut rig, hero) = Rig::new();
    rig.clocks.set_group_speed(Group::DEFAULT, 0.1).unwrap();
    let id = rig.start(slide(hero, 100.0, 100).delay(ms(50)));
    assert_eq!(rig.step(2000).history(id), [(500.0, Started), (1500.0, Completed)]);
}

#[test]
fn a_second_ends_on_the_sixtieth_step_at_sixty_hertz() {
    let (mut rig, hero) = Rig::new();
    let (tween, other) = (rig.start(slide(hero, 1.0, 1000)), rig.spawn());
    let timeline = TimelineDef::new().then(slide(other, 1.0, 1000)).build().unwrap();
    let timeline = rig.play(timeline);
    for step in 1..=60 {
        rig.step_by(Time::frames(1, 60));
        assert_eq!(rig.tweens.contains(tween), step < 60);
        assert_eq!(rig.tweens.contains_timeline(timeline), step < 60);
    }
}

#[test]
fn an_hour_of_frames_does_not_drift() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 1.0, 1000).plays(3600));
    for _ in 1..216_000 {
        rig.step_by(Time::frames(1, 60));
    }
    assert!(rig.tweens.contains(id));
    assert_eq!(rig.step_by(Time::frames(1, 60)).history(id)[3600..], [(3_600_000.0, Completed)]);
}

#[test]
fn a_tween_is_as_smooth_after_thirty_days_as_on_the_first() {
    let trace = |uptime: Time| {
        let (mut rig, hero) = Rig::new();
        rig.step_by(uptime).start(slide(hero, 100.0, 1000).ease(Ease::SineInOut));
        (0..144).map(|_| rig.step_by(Time::frames(1, 144)).x(hero)).collect::<Vec<_>>()
    };
    assert_eq!(trace(ms(30 * 24 * 3_600_000) + Time::TICK * 13), trace(Time::ZERO));
}

#[test]
fn an_endless_tween_stays_exact_through_minutes_of_steps() {
    let (mut rig, hero) = Rig::new();
    let slow = rig.spawn();
    rig.start(slide(hero, 80.0, 40_000).yoyo().forever());
    rig.start(slide(slow, 400.0, 200_000).yoyo().forever());
    for seconds in (5..=400).step_by(5) {
        let expected = |half: i32| 2.0 * (half - (seconds % (2 * half) - half).abs()) as f32;
        rig.step(5000);
        assert_near(rig.x(hero), expected(40), 1e-4);
        assert_near(rig.x(slow), expected(200), 1e-4);
    }
}

#[test]
fn no_event_is_stamped_later_than_the_clocks() {
    let (mut rig, hero) = Rig::new();
    rig.clocks.pause(Group::DEFAULT);
    let id = rig.step(10).start(slide(hero, 1.0, 100).begin_at(ms(500)));
    assert_eq!(rig.step(10).history(id), [(10.0, Started)]);
}

#[test]
fn a_paused_group_writes_nothing_and_goes_on_where_it_stood() {
    let (mut rig, tweened) = Rig::new();
    let [sprung, shaken, timed] = [(); 3].map(|()| rig.spawn());
    let group = rig.clocks.add_group("game");
    let spring = Spring::new(100.0, 5.0).unwrap();
    let timeline = TimelineDef::new().then(slide(timed, 8.0, 400)).build().unwrap();
    rig.start(slide(tweened, 8.0, 400).group(group));
    rig.start(Tween::spring(sprung, X, 8.0, spring).group(group));
    rig.start(Tween::shake(shaken, X, 8.0, ms(400)).group(group));
    rig.play(timeline.playback().group(group));
    // One that moves keeps their page at work.
    rig.start(Tween::to(tweened, GLOW, 1.0, ms(1000)));
    rig.step(100).clocks.pause(group);

    let cast = [tweened, sprung, shaken, timed];
    cast.into_iter().for_each(|entity| rig.set_x(entity, -1.0));
    rig.step(100).step(100);
    assert_eq!(cast.map(|entity| rig.x(entity)), [-1.0; 4]);
    rig.clocks.resume(group);
    rig.step(100);
    assert_eq!([tweened, timed].map(|entity| rig.x(entity)), [4.0; 2]);
}

#[test]
fn a_tween_ends_on_its_value_however_long_the_step() {
    for years in [1, 30, 60, 99] {
        let (mut rig, hero) = Rig::new();
        rig.start(slide(hero, 8.0, 400));
        assert_eq!(rig.step_by(YEAR * years).x(hero), 8.0, "{years} years");
    }
}
