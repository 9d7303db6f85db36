//! Cross-fades.

use glam::vec2;
use tempora_core::ms;
use tempora_schedule::Serial;
use tempora_sprite::{Camera, DrawList, DrawOrder, Image, Sheets};
use tempora_state::{Animator, ClipDef, ClipFrame, PlayOptions};

use crate::stage::{Stage, strip};

const FADE: PlayOptions = PlayOptions::new().fade(ms(400));

/// 100 ms into a fade of 400 ms, from frame 1 of `idle` to `run`.
fn fading() -> Stage {
    let mut stage = Stage::playing([strip("idle", 0, 4), strip("run", 10, 8), strip("hit", 20, 2)]);
    stage.step(150);
    stage.control().play_with("run", FADE).unwrap();
    assert_eq!((stage.frame(), stage.fade()), (10, Some((1, 0.0))));
    stage.step(100);
    stage
}

#[test]
fn a_fade_holds_while_paused_or_disabled() {
    let mut stage = fading();
    stage.control().pause();
    stage.step(1000);
    stage.control().set_enabled(false);
    stage.control().resume();
    stage.step(1000);
    assert_eq!(stage.fade(), Some((1, 0.25)));
    stage.control().set_enabled(true);
    stage.step(100);
    assert_eq!(stage.fade(), Some((1, 0.5)));
}

#[test]
fn a_fade_moves_with_its_animator_to_another_group() {
    let mut stage = fading();
    let slow = stage.clocks.add_group("slow");
    stage.clocks.set_group_speed(slow, 0.5).unwrap();
    stage.step(100);
    stage.control().set_group(slow);
    stage.step(200);
    assert_eq!(stage.fade(), Some((1, 0.75)));
}

#[test]
fn a_seek_a_cut_or_a_stop_ends_a_fade() {
    let endings: [fn(&mut Stage); 3] = [
        |stage| stage.control().seek(ms(10)).unwrap(),
        |stage| stage.control().play("hit").unwrap(),
        |stage| stage.control().stop(),
    ];
    for end in endings {
        let mut stage = fading();
        end(&mut stage);
        assert_eq!(stage.fade(), None);
        stage.step(10);
        assert_eq!(stage.fade(), None);
    }
}

#[test]
fn removing_or_replacing_the_animator_ends_its_fade() {
    let mut stage = fading();
    stage.world.remove_one::<Animator>(stage.hero).unwrap();
    stage.step(10);
    assert_eq!(stage.fade(), None);

    let mut stage = fading();
    stage.world.insert_one(stage.hero, Animator::new(stage.clip("hit"))).unwrap();
    stage.step(10);
    assert_eq!((stage.frame(), stage.fade()), (20, None));
}

#[test]
fn both_frames_of_a_fade_are_drawn_each_with_its_offset() {
    let mut sheets = Sheets::new();
    let mut clip = |name: &str, x: f32| {
        let frame = sheets.add_image(name, Image::filled(2, 2, [255; 4]).unwrap()).unwrap();
        ClipDef::new(name, [ClipFrame::new(frame).offset(vec2(x, 0.0))])
    };
    let mut stage = Stage::playing([clip("old", 10.0), clip("new", 20.0)]);
    stage.control().play_with("new", FADE).unwrap();
    stage.step(80);

    let mut list = DrawList::new();
    list.extract(
        &mut stage.world,
        &mut DrawOrder::default(),
        &sheets,
        &Camera::new(100, 100),
        &Serial,
    );
    let quads = list.instances().iter().map(|quad| (quad.origin.x, quad.color[3]));
    assert_eq!(quads.collect::<Vec<_>>(), [(9.0, 204), (19.0, 51)]);
}
