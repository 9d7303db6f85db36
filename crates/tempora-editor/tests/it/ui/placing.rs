use egui::{Event, Modifiers, vec2};
use glam::Vec2;
use tempora::assets::document::{Scale, Vary};

use super::User;
use crate::folder::{Folder, SHOW};

impl User {
    /// Where a point of the show is in the editing view, at its actual size.
    fn place(&self, x: f32, y: f32) -> egui::Pos2 {
        self.center("Editing view") + vec2(x - 320.0, y - 180.0)
    }
}

#[track_caller]
fn assert_near(found: Option<Vec2>, x: f32, y: f32) {
    assert!(found.unwrap().abs_diff_eq(Vec2::new(x, y), 0.02), "{found:?}");
}

#[test]
fn an_entity_is_turned_and_scaled_by_its_handles() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.click("hero");
    let (before, pivot) = (user.document().clone(), user.place(320.0, 180.0));
    let corner = user.center("Scale handle 3");
    user.drag(corner, corner + (corner - pivot));
    assert_eq!(user.document().entities[0].scale, Scale::Uniform(4.0).into());
    user.undoes_in_one_step_to(&before);

    user.drag(user.center("Turn handle"), pivot + vec2(80.0, 0.0));
    let side = user.center("Width handle");
    user.drag(side, pivot.lerp(side, 0.5));
    let hero = &user.document().entities[0];
    assert_eq!(
        (&hero.rotation, &hero.scale),
        (&90.0.into(), &Scale::Axes(Vec2::new(2.0, 4.0)).into())
    );
}

#[test]
fn several_entities_are_moved_turned_duplicated_and_removed_as_one() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.0.event(Event::ModifiersChanged(Modifiers::SHIFT));
    user.drag(user.place(50.0, 50.0), user.place(400.0, 250.0));
    user.0.event(Event::ModifiersChanged(Modifiers::NONE));
    assert!(user.sees("3 ENTITIES"));
    let before = user.document().clone();
    user.drag(user.place(100.0, 100.0), user.place(120.0, 100.0));
    user.undoes_in_one_step_to(&before);
    // The hat goes with its parent, and not twice as far.
    assert_near(user.played(0).position(1), 340.0, 140.0);

    let (pivot, handle) = (user.place(230.0, 140.0), user.center("Turn handle"));
    user.drag(handle, pivot - (handle - pivot).rot90());
    assert_near(user.played(0).position(0), 190.0, 250.0);
    user.fill("Depth", "4");
    assert!(
        user.document().entities.iter().all(|it| it.sprite.as_ref().unwrap().depth == 4.0.into())
    );

    user.click("Duplicate");
    assert_eq!(user.document().entities.len(), 6);
    user.click("Remove");
    assert_eq!(user.document().entities.last().unwrap().name.as_deref(), Some("box"));
}

#[test]
fn a_new_parent_keeps_the_child_and_its_motion_where_they_are() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.drag(user.center("box"), user.center("hero"));
    let child = &user.document().entities[2];
    assert_eq!(
        (child.parent.as_deref(), &child.scale),
        (Some("hero"), &Scale::Uniform(0.5).into())
    );
    assert_near(user.played(0).position(2), 100.0, 100.0);
    assert_near(user.played(2000).position(2), 300.0, 100.0);

    user.click("hero");
    user.fill("Rotation", "90");
    user.clicks(&["hat", "Parent", "None"]);
    assert_near(user.played(0).position(1), 360.0, 180.0);
    assert_eq!(user.document().entities[1].rotation, 90.0.into());
    user.drag(user.center("hero"), user.center("box"));
    assert!(user.sees("cannot be inside itself"));
}

#[test]
fn an_entity_that_a_timeline_holds_follows_the_pointer() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.drag(user.point("Timeline scrubber", 0.5), user.point("Timeline scrubber", 0.6));
    user.drag(user.place(300.0, 100.0), user.place(330.0, 90.0));
    assert_near(user.played(3000).position(2), 330.0, 90.0);
    assert_near(user.played(0).position(2), 130.0, 90.0);
}

#[test]
fn a_drag_that_a_shared_timeline_would_hide_is_refused() {
    let folder = Folder::new();
    let shared = SHOW
        .replace("by: -40", "from: 100, to: 100")
        .replace(r#"animator: "rest""#, r#"animator: "rest", play: ["hop"]"#);
    let mut user = User::opening(&folder, "show.ron", &shared);
    user.clicks(&["Pause", "Restart", "Actual size"]);
    user.drag(user.place(100.0, 100.0), user.place(100.0, 140.0));
    assert!(user.sees("the timeline \"hop\" places it"));
    assert_eq!(user.document().entities[2].position, Vary::One(Vec2::splat(100.0)));
}

#[test]
fn a_click_goes_through_clear_pixels_to_what_is_seen() {
    let folder = Folder::new();
    let ring = tempora::Image::from_fn(64, 64, |x, _| if x < 4 { [255; 4] } else { [0; 4] });
    folder.paint("ring.png", &ring.unwrap());
    let text = r#"(version: 1, sheets: {"red": "red.png", "ring": "ring.png"}, entities: [
        (name: "seen", position: (335, 180), sprite: "red"), (name: "over", position: (320, 180), sprite: "ring")])"#;
    let mut user = User::opening(&folder, "level.ron", text);
    user.click("Actual size");
    user.drag(user.place(338.0, 180.0), user.place(338.0, 180.0));
    user.click("Remove");
    assert_eq!(user.document().entities[0].name.as_deref(), Some("over"));
}

#[test]
fn a_run_of_the_list_is_selected_and_removed_in_one_step() {
    let folder = Folder::new();
    let text = r#"(version: 1, entities: [(name: "leaf", parent: "twig"), (name: "moss"), (name: "twig"), (name: "rock"), (name: "fern")])"#;
    let mut user = User::opening(&folder, "level.ron", text);
    let before = user.document().clone();
    user.click("twig");
    user.click_with(Modifiers::SHIFT, "rock");
    user.click("Remove");
    let names: Vec<_> = user.document().entities.iter().flat_map(|it| it.name.as_deref()).collect();
    assert_eq!(names, ["moss", "fern"]);
    user.undoes_in_one_step_to(&before);
}
