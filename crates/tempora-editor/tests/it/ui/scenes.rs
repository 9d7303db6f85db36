use egui::accesskit::Toggled;
use egui::{Key, Modifiers, Role, vec2};
use egui_kittest::kittest::NodeT;
use tempora::Looping;
use tempora::assets::document::{Scale, Vary};

use super::User;
use crate::folder::{Folder, SHOW};

#[test]
fn the_inspector_edits_the_transform_the_animator_and_the_sprite() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.click("box");
    for (field, text) in
        [("Name", "crate"), ("Rotation", "45"), ("Scale", "3"), ("Speed", "0.5"), ("Depth", "2")]
    {
        user.fill(field, text);
    }
    user.clicks(&["Looping", "Once", "Playing", "Enabled", "Flip x", "Plays", "mood (machine)"]);

    let entity = &user.document().entities[2];
    let (animator, sprite) = (entity.animator.as_ref().unwrap(), entity.sprite.as_ref().unwrap());
    assert_eq!((entity.name.as_deref(), &entity.rotation), (Some("crate"), &45.0.into()));
    assert_eq!(entity.scale, Scale::Uniform(3.0).into());
    assert_eq!((animator.machine.as_deref(), &animator.clip), (Some("mood"), &None));
    assert_eq!((&animator.speed, animator.looping), (&0.5.into(), Looping::Once));
    assert!(!animator.playing && !animator.enabled);
    assert_eq!((&sprite.depth, &sprite.flip_x), (&2.0.into(), &true.into()));
}

#[test]
fn emitters_and_layers_are_added_tuned_and_removed() {
    let folder = Folder::new();
    let marked = SHOW.replace(r#"["green"]"#, r#"[(frame: "green", markers: ["left", "right"])]"#);
    let mut user = User::opening(&folder, "show.ron", &marked);
    user.clicks(&["Add", "An empty entity", "Add a part", "New emitter…", "red (picture)"]);
    user.fill("Births", "55");
    user.click("Start size: vary at random");
    user.fill("Start size to", "20");
    user.clicks(&["Shape", "Cone", "Burst on a marker", "On marker", "right"]);
    user.clicks(&["Add a part", "Parallax layer…", "strip (picture)"]);
    user.fill("Factor", "0.25");
    user.click("Save");
    assert!(!user.file().is_unsaved());

    let emitter = user.document().emitters.get("particles").unwrap();
    assert_eq!((emitter.rate, &emitter.start_size), (55.0, &Vary::Between(8.0, 20.0)));
    assert_eq!(emitter.on_marker[0].marker, "right");
    assert_eq!(user.document().entities[3].layer.as_ref().unwrap().factor, 0.25);
    user.clicks(&["Remove Emitter particles", "Remove Parallax layer"]);
    let entity = &user.document().entities[3];
    assert!(entity.emitters.is_empty() && entity.layer.is_none());
}

#[test]
fn an_entity_is_dropped_in_dragged_nudged_and_removed() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.click("Actual size");
    let place = user.point("Editing view", 0.5) + vec2(-50.0, 100.0);
    user.drag(user.point("green.png", 0.5), place);
    user.drag(place, place + vec2(40.0, 0.0));
    user.press(Modifiers::SHIFT, Key::ArrowUp);
    for expected in [(310.0, 270.0), (310.0, 280.0), (270.0, 280.0)] {
        assert_eq!(user.document().entities[3].position, Vary::One(expected.into()));
        user.click("Undo");
    }
    user.clicks(&["hero", "Remove", "Remove anyway"]);
    assert_eq!(user.document().entities.len(), 1);
}

#[test]
fn the_active_state_is_lit_and_follows_the_controls() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    let lit = |user: &User| {
        let is_lit = |name| user.find(name).accesskit_node().toggled() == Some(Toggled::True);
        ["State rest", "State run", "State hit"].map(is_lit)
    };
    assert_eq!(lit(&user), [true, false, false]);
    user.fill("speed", "5");
    assert_eq!(lit(&user), [false, true, false]);
    user.click("Fire strike");
    assert_eq!(lit(&user), [false, false, true]);
    assert!(!user.file().is_unsaved());
}

#[test]
fn the_timelines_scrubber_takes_the_scene_to_its_moment() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.click("Timeline slide");
    user.drag(user.point("Timeline scrubber", 0.9), user.point("Timeline scrubber", 0.6));
    assert!(user.sees("3.00 s"));
    user.clicks(&["Timeline hop", "Timeline scrubber"]);
    assert!(user.sees("Select an entity that can play hop"));
}

#[test]
fn looking_at_values_that_the_controls_could_not_set_changes_none_of_them() {
    let folder = Folder::new();
    let text = r#"(version: 1, view: (size: (0, 90000), background: (0.123, 0.4, 7)), sheets: {"red": "red.png"},
        emitters: {"e": (rate: -5, capacity: 0, lifetime: "1f@7", spread: 1e30, drag: inf, size_ease: "own", end_size: 1)},
        entities: [
            (name: "odd", parent: "odd", rotation: NaN, scale: (pick: []), copies: 0, emitters: ["e", "e", "gone"],
             position: (pick: [(1e20, 0), (0.000001, 1)]), layer: (factor: NaN), camera: (zoom: 0),
             animator: (clip: (pick: ["a", "b"]), speed: -1, phase: 9), sprite: (tint: (0.001, 0, 0, 0), text: "")),
        ])"#;
    let mut user = User::opening(&folder, "odd.ron", text);
    user.clicks(&["odd", "Camera", "Edit", "Restart"]);
    assert_eq!(user.file().next_undo(), None);
}

#[test]
fn a_scene_is_mended_by_removing_an_image_that_has_gone() {
    let folder = Folder::new();
    let mut user =
        User::opening(&folder, "old.ron", r#"(version: 1, sheets: {"sky": "gone.png"})"#);
    assert!(user.sees("gone.png"));
    user.click("Remove sky from the scene");
    assert!(user.file().loaded().is_ok() && !user.sees("gone.png"));
}

#[test]
fn an_entity_cannot_be_given_its_own_child_as_a_parent() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.clicks(&["hero", "Parent"]);
    let is_offered = |name| user.find(name).accesskit_node().role() != Role::TreeItem;
    assert!(is_offered("box") && !is_offered("hat"));
}

#[test]
fn the_fonts_can_draw_the_colour_picker() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.click("Background");
    // The harness panics at a character that no font has.
    assert!(user.sees("📋"));
}
