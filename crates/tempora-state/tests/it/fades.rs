//! Cross-fades.

use tempora_core::ms;
use tempora_state::PlayOptions;

use crate::rig::{Rig, strip};

const FADE: PlayOptions = PlayOptions::new().fade(ms(400));

/// 100 ms into a fade of 400 ms, from frame 1 of `idle` to `run`.
fn fading() -> Rig {
    let mut rig = Rig::playing([strip("idle", 0, 4), strip("run", 10, 8), strip("hit", 20, 2)]);
    rig.step(150);
    rig.play_with("run", FADE).unwrap();
    assert_eq!((rig.frame(), rig.fade()), (10, Some((1, 0.0))));
    rig.step(100);
    rig
}

#[test]
fn a_fade_is_linear_from_a_frozen_frame_whatever_the_speed() {
    let mut rig = fading();
    assert_eq!((rig.frame(), rig.fade()), (11, Some((1, 0.25))));
    rig.control().set_speed(2.0).unwrap();
    rig.step(100);
    assert_eq!((rig.frame(), rig.fade()), (13, Some((1, 0.5))));
    rig.control().set_speed(0.0).unwrap();
    rig.step(100);
    assert_eq!(rig.fade(), Some((1, 0.75)));
    rig.step(100);
    assert_eq!(rig.fade(), None);
}

#[test]
fn a_fade_holds_while_paused_or_disabled() {
    let mut rig = fading();
    rig.control().pause();
    rig.step(1000);
    rig.control().set_enabled(false);
    rig.control().resume();
    rig.step(1000);
    assert_eq!(rig.fade(), Some((1, 0.25)));
    rig.control().set_enabled(true);
    rig.step(100);
    assert_eq!(rig.fade(), Some((1, 0.5)));
}

#[test]
fn a_seek_a_cut_or_a_stop_ends_a_fade() {
    let endings: [fn(&mut Rig); 3] = [
        |rig| rig.control().seek(ms(10)).unwrap(),
        |rig| rig.play("hit").unwrap(),
        |rig| rig.control().stop(),
    ];
    for end in endings {
        let mut rig = fading();
        end(&mut rig);
        assert_eq!(rig.fade(), None);
        rig.step(10);
        assert_eq!(rig.fade(), None);
    }
}

#[test]
fn a_new_fade_starts_from_the_frame_that_was_coming_in() {
    let mut rig = fading();
    rig.play_with("hit", PlayOptions::new().fade(ms(100))).unwrap();
    assert_eq!(rig.fade(), Some((11, 0.0)));
    rig.step(50);
    assert_eq!((rig.frame(), rig.fade()), (20, Some((11, 0.5))));
}
