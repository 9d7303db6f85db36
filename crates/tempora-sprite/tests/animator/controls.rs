//! An entity's controls: how they reach its driver and its sprite.

use tempora_core::{PlayState, Plays, Time, ms, secs};
use tempora_state::{Animator, AnimatorError, ClipDef, Clips, Looping, PlayOptions, Player};

use crate::stage::{QUIET, Stage, UNWRITTEN, marked, strip};

const RESTART: PlayOptions = PlayOptions::new().restart();

fn clips() -> [ClipDef; 3] {
    [
        marked(strip("walk", 0, 4), &[(0, "a"), (1, "b"), (2, "c"), (3, "d")]),
        marked(strip("run", 10, 8).fps(40.0), &[(0, "go"), (5, "five")]),
        marked(strip("hit", 20, 3).plays(Plays::ONCE), &[(2, "ouch")]),
    ]
}

fn walked(dt: i64) -> Stage {
    let mut stage = Stage::playing(clips());
    stage.step(dt);
    stage
}

#[test]
fn another_clip_shows_its_first_frame_at_once_and_reports_with_the_next_step() {
    let mut stage = walked(250);
    stage.control().play("run").unwrap();
    assert_eq!(stage.frame(), 10);
    assert_eq!(stage.step(30), ["250 go"]);
    assert_eq!(stage.frame(), 11);
}

#[test]
fn each_control_does_what_a_lone_player_does() {
    let mut stage = Stage::playing(clips());
    let (clips, machines) = (stage.animators.clips().clone(), stage.animators.machines().clone());
    let (run, hit) = (stage.clip("run"), stage.clip("hit"));
    let mut player = Player::new(Animator::new(stage.clip("walk")));
    let fade = PlayOptions::new().fade(ms(200));

    // Makes a call on the entity and on the player, and compares them over the steps that follow.
    macro_rules! compare {
        ($method:ident $arguments:tt) => {
            compare!($method $arguments, $method $arguments)
        };
        ($method:ident $arguments:tt, $driver_method:ident $driver_arguments:tt) => {
            assert_eq!(
                stage.control().$method $arguments,
                player.control(&clips, &machines).$driver_method $driver_arguments
            );
            for _ in 0..5 {
                let call = stringify!($method $arguments);
                assert_eq!(stage.control().animator(), *player.animator(), "{call}");
                assert_eq!(stage.frame(), player.animator().pose(&clips).unwrap().frame.0, "{call}");
                let fade = player.fade().map(|(pose, weight)| (pose.frame.0, weight));
                assert_eq!(stage.fade(), fade, "{call}");

                stage.step(30);
                player.step(&clips, &machines, ms(30)).unwrap();
                let events = stage.animators.events().iter().map(|event| (event.time, event.kind));
                assert_eq!(events.collect::<Vec<_>>(), player.events(), "{call}");
            }
        };
    }
    compare!(set_frame_events(true));
    compare!(set_speed(1.5));
    compare!(play_with("run", fade), play(run, fade));
    compare!(pause());
    compare!(resume());
    compare!(seek(ms(60)));
    compare!(seek_firing(ms(700)));
    compare!(set_looping(Looping::Once));
    compare!(restart());
    compare!(stop());
    compare!(play(hit), play(hit, PlayOptions::new()));
    compare!(play_with(run, fade), play(run, fade));
    compare!(play_with(hit, fade), play(hit, fade));
}

#[test]
fn a_disabled_animator_stands_and_leaves_its_sprite_alone() {
    let mut stage = Stage::with_animator(clips(), |animator| animator.with_enabled(false));
    assert_eq!(stage.step(500), QUIET);
    stage.control().play("run").unwrap();
    assert_eq!((stage.step(500), stage.frame()), (vec![], UNWRITTEN));
    assert_eq!(stage.playback(), PlayState::Active);

    stage.control().set_enabled(true);
    assert_eq!(stage.frame(), 10);
    assert_eq!((stage.step(25), stage.frame()), (vec!["1000 go".to_owned()], 11));
}

#[test]
fn bad_arguments_are_errors_that_change_nothing() {
    let mut stage = walked(250);
    let strips = (0..9).map(|index| strip(&index.to_string(), 0, 1));
    let foreign = Clips::new().insert_all(strips).unwrap()[8];
    let mut control = stage.control();
    let before = control.animator();

    assert_eq!(
        control.play("rnu").unwrap_err().to_string(),
        r#"there is no clip "rnu"; did you mean "run"?"#
    );
    assert_eq!(control.play(foreign), Err(AnimatorError::UnknownClip(foreign)));
    assert_eq!(control.play_with("run", RESTART.plays(0)), Err(AnimatorError::NoPlays));
    for time in [secs(f64::NAN), ms(-1), Time::NEVER] {
        let results = [
            control.seek(time),
            control.seek_firing(time),
            control.play_with("run", RESTART.fade(time)),
            control.play_at("run", RESTART, time),
            before.with_offset(time).map(drop),
        ];
        assert!(results.iter().all(|result| matches!(result, Err(AnimatorError::Time(_)))));
    }
    for number in [f64::NAN, -1.0, f64::INFINITY] {
        assert!(matches!(control.set_speed(number), Err(AnimatorError::Speed(_))));
        assert!(matches!(before.with_speed(number), Err(AnimatorError::Speed(_))));
        assert!(matches!(before.with_phase(number), Err(AnimatorError::Phase(_))));
    }
    assert_eq!(control.enter("idle"), Err(AnimatorError::NoMachine));
    assert_eq!(control.set("speed", 1.0), Err(AnimatorError::NoMachine));
    assert_eq!(control.animator(), before);
    assert_eq!(stage.step(0), QUIET);
}

#[test]
fn an_animator_with_no_clip_waits_for_one() {
    let mut stage = Stage::new(clips());
    stage.spawn((Animator::default(),));
    let mut control = stage.control();
    control.restart();
    control.stop();
    control.seek_firing(ms(100)).unwrap();
    control.set_speed(2.0).unwrap();
    assert_eq!((control.state(), control.pose()), (PlayState::Idle, None));
    assert_eq!((stage.step(100), stage.frame()), (vec![], UNWRITTEN));

    stage.control().play_with("walk", PlayOptions::new().fade(ms(100)).keep_phase()).unwrap();
    assert_eq!(stage.fade(), None);
    assert_eq!(stage.step(50), ["100 a", "150 b"]);
}
