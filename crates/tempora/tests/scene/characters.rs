//! What characters are made of, as files write it.

use tempora::prelude::*;

use crate::support::*;

#[track_caller]
fn assert_refused(body: &str, cause: &str) {
    let error = Game::default().try_spawn(body).unwrap_err().to_string();
    assert!(error.starts_with("scene.ron:") && error.contains(cause), "{error}");
}

#[test]
fn the_rgb_takes_a_colour_with_no_alpha() {
    let body = r##"entities: [(name: "hero", sprite: (frame: "art#0", tint: (1, 1, 1, 0.5)),
        tweens: [(field: "rgb", to: "#f00", duration: "1s")])]"##;
    let mut game = Game::default();
    let hero = game.spawn(body).entity("hero").unwrap();
    game.step(secs(1.0));
    assert_eq!(game.get::<Sprite>(hero).tint, Color::rgba(1.0, 0.0, 0.0, 0.5));
    assert_refused(&body.replace("#f00", "#f008"), "a colour with no alpha");
}

#[test]
fn a_tween_holds_its_start() {
    let body = r#"entities: [(name: "hero",
        tweens: [(field: "x", from: 8, duration: "1s", delay: "1s", hold_start: true)])]"#;
    let mut game = Game::default();
    let hero = game.spawn(body).entity("hero").unwrap();
    assert_eq!(game.get::<Transform>(hero).position.x, 8.0);
    assert_refused(&body.replace("from", "to"), "can hold its start");
}
