//! Real windows.

use std::process::Command;

use tempora::glam::{Vec2, uvec2, vec2};
use tempora::window::{Button, Key, Options, RunError, Stage};
use tempora::{Color, Time};
use tempora_testing::{Screenshot, Xvfb, in_own_process};

use crate::{RED, stage_with_square};

const BLUE: [u8; 4] = [0, 0, 255, 255];

fn screen_pixel(x: u32, y: u32) -> [u8; 4] {
    Screenshot::of_own_display().pixel(x, y)
}

/// What to do to the window through xdotool, and how to tell that it has had its effect.
type Cue = (&'static str, fn(&Stage) -> bool);

/// Gives each cue in turn, and returns the number that had their effect before the run ended.
fn play(stage: &mut Stage, options: Options, cues: &[Cue]) -> usize {
    let (mut given, mut done) = (0, 0);
    let result = stage.run(options.frames(20_000), |stage| {
        assert!(!stage.is_headless() && stage.dt > Time::ZERO);
        if given == done {
            if !cues[given].0.is_empty() {
                let find = ["search", "--sync", "--name", "^Test$"];
                assert!(
                    Command::new("xdotool")
                        .args(find)
                        .args(cues[given].0.split(' '))
                        .status()?
                        .success()
                );
            }
            given += 1;
        } else if cues[done].1(stage) {
            done += 1;
            if done == cues.len() {
                stage.quit();
            }
        }
        Ok(())
    });
    let report = result.unwrap();
    assert!(
        report.adapter.is_some() && report.picture.is_none() && report.frames < 20_000,
        "stuck at cue {done}: {report}"
    );
    done
}

#[test]
#[ignore = "needs Xvfb, xdotool and a GPU adapter"]
fn a_window_draws_takes_input_is_resized_and_closes() {
    in_own_process(Xvfb::for_child, || {
        let (mut stage, _) = stage_with_square(10);
        stage.background = Color::from_rgba8(BLUE);
        stage.camera().zoom = 2.0;
        let cues: &[Cue] = &[
            ("", |_| screen_pixel(109, 59) == RED && screen_pixel(110, 59) == BLUE),
            ("windowfocus --sync mousemove --window %1 120 30", |stage| {
                stage.input.pointer() == Some(vec2(120., 30.))
                    && stage.pointer_in_world() == Some(vec2(10., -10.))
            }),
            ("keydown --window 0 Right", |stage| stage.input.pressed(Key::Right)),
            ("", |stage| {
                stage.input.axis(Key::Left, Key::Right) == 1.0 && !stage.input.pressed(Key::Right)
            }),
            ("keyup --window 0 Right", |stage| {
                stage.input.released(Key::Right) && !stage.input.held(Key::Right)
            }),
            ("key --window 0 a", |stage| stage.input.pressed(Key::A)),
            ("mousedown --window 0 3", |stage| {
                stage.input.pressed(Button::Right) && stage.input.held(Button::Right)
            }),
            ("mouseup --window 0 3", |stage| stage.input.released(Button::Right)),
            ("click --window 0 4", |stage| stage.input.wheel().y > 0.0),
            ("mousemove 600 400", |stage| {
                stage.input.pointer().is_none() && stage.input.wheel() == Vec2::ZERO
            }),
            ("windowsize 1 1", |stage| stage.size() == uvec2(1, 1)),
            ("windowsize 400 300", |stage| stage.size() == uvec2(400, 300)),
            ("", |_| {
                screen_pixel(209, 159) == RED
                    && screen_pixel(210, 159) == BLUE
                    && screen_pixel(399, 299) == BLUE
            }),
            ("keydown --window 0 space", |stage| stage.input.held(Key::Space)),
            ("windowunmap", |stage| {
                stage.input.released(Key::Space) && !stage.input.held(Key::Space)
            }),
            ("windowmap", |_| screen_pixel(209, 159) == RED),
            // Space has been down all along, which makes it held and never pressed.
            ("windowfocus --sync", |stage| {
                assert!(!stage.input.pressed(Key::Space));
                stage.input.held(Key::Space)
            }),
        ];
        assert_eq!(play(&mut stage, Options::new("Test").size(200, 100), cues), cues.len());
        assert_ne!(screen_pixel(209, 159), RED, "the window is still there");
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and a GPU adapter"]
fn a_window_that_is_destroyed_from_outside_ends_the_run() {
    in_own_process(Xvfb::for_child, || {
        let (mut stage, _) = stage_with_square(10);
        let cues: &[Cue] = &[("", |_| screen_pixel(50, 50) == RED), ("windowclose", |_| false)];
        assert_eq!(play(&mut stage, Options::new("Test").size(100, 100), cues), 1);
    });
}

#[test]
#[ignore = "needs Xvfb and a GPU adapter"]
fn a_window_closes_after_its_frames_or_an_error_and_can_open_again() {
    let dense_display =
        |child: &mut Command| Xvfb::for_child(child.env("WINIT_X11_SCALE_FACTOR", "2"));
    in_own_process(dense_display, || {
        let ((mut stage, _), options) = (stage_with_square(10), Options::new("Test").size(100, 50));
        let failed = stage.run(options.clone(), |_| Err("out of cheese".into()));
        assert!(matches!(failed, Err(RunError::Frame(_))));
        let report = stage.run(options.frames(5), |stage| {
            assert_eq!(
                (stage.size(), stage.scale_factor(), stage.is_headless()),
                (uvec2(200, 100), 2.0, false)
            );
            Ok(())
        });
        assert_eq!(report.unwrap().frames, 5);
    });
}
