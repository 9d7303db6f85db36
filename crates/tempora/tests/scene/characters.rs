//! What characters are made of, as files write it.

use tempora::prelude::*;
use tempora::{CameraMask, Dissolve, Flash, Inherit, NineSlice, Outline, Rect, ScreenSpace};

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

#[test]
fn a_machine_and_a_timeline_play_each_entitys_own_clips() {
    let body = r##"
        sheets: {"bat": (file: "page.png", grid: (cell: (4, 4)), clips: {"walk": (frames: ["#3"])})},
        machines: {"enemy": (clip_set: "art", states: {"walk": ()})},
        timelines: {"go": (steps: [Play("walk")])},
        entities: [
            (name: "knight", animator: (machine: "enemy"), play: ["go"]),
            (name: "bat", animator: (machine: "enemy", clip_set: "bat")),
            (name: "cued", animator: (clip_set: "bat"), play: ["go"]),
        ]"##;
    let mut game = Game::default();
    let scene = game.spawn(body);
    game.step(ms(100));
    let cells = ["knight", "bat", "cued"].map(|name| game.shown(scene.entity(name).unwrap())[0]);
    assert_eq!(cells, [1, 3, 3]);
    assert_refused(
        &body.replace(r#"{"walk": (frames"#, r#"{"fly": (frames"#),
        "has no clip \"walk\"",
    );
    assert_refused(&body.replace(r#"(clip_set: "bat")"#, "()"), "several sheets have a clip");
    assert_refused(&body.replace(r#"clip_set: "art""#, r#"clip_set: "atr""#), "no sheet \"atr\"");
    let shadowed = format!(r#"clips: {{"walk": (frames: ["bat#0"])}}, {body}"#);
    assert_refused(&shadowed, "both `clips` and the clip set of");
}

#[test]
fn slices_give_pivots_and_sockets() {
    let body = r#"
        sheets: {"hero": (file: "page.png", grid: (cell: (4, 4)), pivot_slice: "feet", slices: [
            (name: "feet", keys: [(bounds: (0, 2, 2, 2), pivot: (1, 2))]),
            (name: "hand", keys: [(bounds: (0, 0, 1, 1)), (frame: 1, bounds: (2, 0, 2, 2))]),
        ])},
        entities: [(name: "hero", sprite: "hero#1"), (name: "sword", parent: "hero", socket: "hand")]"#;
    let mut game = Game::default();
    let sword = game.spawn(body).entity("sword").unwrap();
    assert_eq!(game.get::<Transform>(sword).position, vec2(2.0, -3.0));
    assert_refused(
        &body.replace(r#"socket: "hand""#, r#"socket: "hnad""#),
        "did you mean \"hand\"",
    );
    let moved = r#"socket: "hand", tweens: [(field: "y", by: 1, duration: "1s")]"#;
    assert_refused(&body.replace(r#"socket: "hand""#, moved), "use \"visual_position\"");
    assert_refused(&body.replace(r#"slice: "feet""#, r#"slice: "foot""#), "no slice \"foot\"");
    assert_refused(&body.replace(r#"parent: "hero","#, ""), "with a `parent`");
}

#[test]
fn a_child_inherits_what_it_lists() {
    let body =
        r#"entities: [(name: "hero"), (name: "hat", parent: "hero", inherit: [Flip, Order])]"#;
    let mut game = Game::default();
    let hat = game.spawn(body).entity("hat").unwrap();
    assert_eq!(game.get::<Inherit>(hat), Inherit::NONE.with_flip(true).with_order(true));
    assert_refused(&body.replace(r#"parent: "hero","#, ""), "with a `parent`");
}

#[test]
fn an_animator_asks_for_solid_fades() {
    let mut game = Game::default();
    let scene =
        game.spawn(r#"entities: [(name: "hero", animator: (clip: "walk", solid_fade: true))]"#);
    assert!(game.world.satisfies::<&tempora::SolidFade>(scene.entity("hero").unwrap()));
}

#[test]
fn steps_steer_a_machine() {
    let body = r#"
        clips: {"rest": (frames: ["art#3"]), "nod": (frames: ["art#1-2"], fps: 10, plays: 1)},
        machines: {"brain": (params: {"pace": Number, "go": Trigger}, states: {
            "rest": (transitions: [(to: "walk", when: ["go", "pace > 1"])]), "walk": (),
        })},
        timelines: {"show": (steps: [
            SetParam(param: "pace", value: 2), Trigger("go"), Wait("100ms"),
            Enter("rest"), Play(clip: "nod", backwards: true, then_resume: true),
        ])},
        entities: [(name: "hero", animator: (machine: "brain"), play: ["show"])]"#;
    let mut game = Game::default();
    let hero = game.spawn(body).entity("hero").unwrap();
    for (step, cell) in [(50, 0), (100, 2), (100, 1), (100, 3)] {
        game.step(ms(step));
        assert_eq!(game.shown(hero)[0], cell);
    }
    assert_refused(&body.replace("value: 2", "value: true"), "is a number, not a bool");
    assert_refused(&body.replace(r#"Enter("rest")"#, r#"Enter("rset")"#), "did you mean \"rest\"");
    assert_refused(&body.replace(r#"(machine: "brain")"#, "()"), "has no state machine");
}

#[test]
fn a_visual_field_brings_its_component_and_moves_a_camera() {
    let mut game = Game::default();
    let scene = game.spawn(
        r#"entities: [(camera: (), tweens: [(field: "visual_position", to: 8, duration: "1s")])]"#,
    );
    game.step(ms(500));
    assert_eq!(scene.cameras(&game.world, scene.view().size)[0].position, vec2(4.0, 4.0));
}

#[test]
fn effects_come_from_the_sprite_or_with_a_tween() {
    let body = r##"entities: [(name: "hero",
        sprite: (frame: "art#0", flash: (color: "#000"), outline: (width: 2)),
        tweens: [
            (field: "flash_amount", to: 1, duration: "1s"),
            (field: "dissolve_amount", to: 1, duration: "2s"),
        ])]"##;
    let mut game = Game::default();
    let hero = game.spawn(body).entity("hero").unwrap();
    game.step(ms(500));
    assert_eq!(game.get::<Flash>(hero), Flash::new(Color::BLACK, 0.5));
    assert_eq!(game.get::<Outline>(hero), Outline::new(Color::WHITE, 2.0));
    assert_eq!(game.get::<Dissolve>(hero), Dissolve::new(0.25));
    assert_refused(&body.replace("width: 2", "width: 9"), "from 0 to 7.75, not 9");
    let tween = r#"tweens: [(field: "outline_width", to: 1, duration: "1s")]"#;
    assert_refused(&format!("entities: [({tween})]"), "this entity has no sprite");
    let panel = r#"sheets: {"ui": (file: "page.png", grid: (cell: (4, 4)),
            slices: [(name: "box", keys: [(bounds: (0, 0, 4, 4), center: (1, 1, 2, 2))])])},
        entities: [(sprite: (frame: "ui#0", nine_slice: "box"),"#;
    assert_refused(&format!("{panel} {tween})]"), "takes no outline");
}

#[test]
fn an_emitter_takes_stops_and_can_be_a_lingering_ribbon() {
    let body = r##"emitters: {"trail": (frames: ["art#0"], rate: 10, ribbon: true, linger: true,
            size_curve: [(0, 1), (1, 0)], color_gradient: [(0, "#fff"), (0.5, "#000")])},
        entities: [(name: "hero", emitters: ["trail"])]"##;
    let mut game = Game::default();
    let hero = game.spawn(body).entity("hero").unwrap();
    game.step(ms(350));
    let emitters = game.world.get::<&tempora::Emitters>(hero).unwrap();
    let trail = emitters.get("trail").unwrap();
    let oldest = trail.particles().next().unwrap();
    assert_eq!((oldest.size, oldest.color), (6.0, Color::rgb(0.5, 0.5, 0.5)));
    assert!(trail.def().ribbon && trail.def().linger);
    assert_refused(&body.replace("(0.5,", "(50,"), "`color_gradient` must be in order");
}

#[test]
fn a_panel_stretches_the_centre_that_its_sheet_gives() {
    let body = r#"
        sheets: {"ui": (file: "page.png", grid: (cell: (4, 4)), slices: [
            (name: "box", keys: [(bounds: (1, 0, 3, 4), center: (1, 1, 1, 2))]),
        ])},
        entities: [(name: "menu", sprite: (frame: "ui#0", size: (30, 20), nine_slice: "box"))]"#;
    let mut game = Game::default();
    let menu = game.spawn(body).entity("menu").unwrap();
    let frame = game.get::<Sprite>(menu).frame;
    assert_eq!(game.sheets.slice(frame, "box").unwrap().center, Rect::new(2.0, 1.0, 1.0, 2.0));
    assert_eq!(game.world.get::<&NineSlice>(menu).unwrap().slice, "box");
    assert_refused(&body.replace(r#"slice: "box""#, r#"slice: "bix""#), "did you mean \"box\"");
    assert_refused(&body.replace("size:", "outline: (), size:"), "cannot have both");
}

#[test]
fn masks_and_screen_space_pass_down_and_scale_with_the_view() {
    let body = r#"entities: [(camera: (mask: [0, 2])),
        (name: "hud", screen_space: true, mask: [2]), (name: "heart", parent: "hud")]"#;
    let mut game = Game::default();
    let scene = game.spawn(body);
    let heart = scene.entity("heart").unwrap();
    assert_eq!(game.get::<CameraMask>(heart), CameraMask(0b100));
    assert!(game.world.satisfies::<&ScreenSpace>(heart));
    let camera = scene.cameras(&game.world, scene.view().size * 3)[0];
    assert_eq!((camera.mask, camera.screen_scale), (CameraMask(0b101), 3.0));
    assert_refused(&body.replace("[2]", "[32]"), "from 0 to 31, not 32");
}
