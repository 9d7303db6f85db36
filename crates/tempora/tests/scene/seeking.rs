//! A seek shows what playing from zero at 60 Hz shows.

use tempora::Instance;
use tempora::glam::uvec2;
use tempora::internal::ScenePlayer;
use tempora::prelude::*;
use tempora::scene::SceneOptions;

use crate::support::load;

/// A machine that settles, one that never does, and a trail along a curve.
const CAST: [&str; 3] = [
    r#"machines: {"m": (params: {"speed": Number}, states: {
        "rest": (clip: "walk", transitions: [(to: "rise", when: ["speed > 1"])]),
        "rise": (clip: "walk", transitions: [(to: "walk")]),
        "walk": ()})},
    entities: [(animator: (machine: "m", params: {"speed": 5}))]"#,
    r#"machines: {"m": (states: {
        "walk": (transitions: [(to: "turn", at: "330ms")]),
        "turn": (clip: "walk", transitions: [(to: "walk")])})},
    entities: [(animator: (machine: "m"))]"#,
    r##"emitters: {"trail": (frames: ["#0"], rate: 40, lifetime: "700ms")},
    entities: [(emitters: ["trail"], tweens: [
        (field: "x", to: 90, duration: "370ms", ease: "quad_in", yoyo: true, plays: "forever")])]"##,
];

fn player(body: &str) -> ScenePlayer {
    let mut player = ScenePlayer::new(SceneOptions::new());
    player.show(&load(body).unwrap()).unwrap();
    player
}

fn quads(player: &mut ScenePlayer) -> Vec<Instance> {
    let mut lists = Vec::new();
    player.extract(&player.cameras(uvec2(640, 360)), &mut lists);
    lists[0].instances().to_vec()
}

#[test]
fn a_seek_shows_what_playing_from_zero_shows() {
    for body in CAST {
        let mut played = player(body);
        played.animations.step(&mut played.world, Time::ZERO).unwrap();
        for frame in 1..=1500 {
            played.animations.step(&mut played.world, Time::frames(1, 60)).unwrap();
            if frame < 9 || frame % 97 == 0 {
                let mut sought = player(body);
                sought.step_to(Time::frames(frame, 60)).unwrap();
                assert!(!quads(&mut played).is_empty() || frame < 9);
                assert_eq!(quads(&mut sought), quads(&mut played), "frame {frame} of {body}");
            }
        }
    }
}

#[test]
fn a_seek_of_a_year_ends() {
    for body in [CAST[0], CAST[2]] {
        let (mut player, year) = (player(body), secs(365.0 * 24.0 * 3600.0));
        player.step_to(year).unwrap();
        assert!(player.time() == year && !quads(&mut player).is_empty());
    }
}
