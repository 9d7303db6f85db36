use glam::vec2;
use tempora::assets::document::{PathDoc, Step, TweenDoc};
use tempora::ms;

use super::User;
use crate::folder::Folder;

fn first_step(user: &User) -> &TweenDoc {
    let Step::Tween(tween) = &user.steps("slide")[0] else { panic!("it is no tween") };
    tween
}

#[test]
fn an_ease_is_chosen_or_drawn_with_handles() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.clicks(&["Step 1", "Ease", "quad_in"]);
    assert_eq!(user.played(1000).position(2).unwrap().x, 150.0);
    user.clicks(&["Ease", "Own curve"]);
    let before = user.document().clone();
    user.drag_by("Ease handle 2", 400.0, -27.0);
    assert_eq!(first_step(&user).ease, Some("cubic-bezier(0.25, 0.1, 1, 1.5)".into()));
    user.undoes_in_one_step_to(&before);
}

#[test]
fn every_motion_of_every_kind_of_field_plays_as_it_is_first_given() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.clicks(&["hat", "Add a part", "Tween"]);
    let motions = [
        "From one to another",
        "By an amount",
        "Spring",
        "Keyframes",
        "Along a path",
        "Shake",
        "Punch",
        "From a value",
    ];
    let changes = motions
        .map(|it| ("Motion", it))
        .into_iter()
        .chain(["rgb", "frame", "scale"].map(|it| ("Field", it)));
    for (menu, choice) in changes {
        let before = user.document().clone();
        user.clicks(&[menu, choice]);
        assert_ne!(*user.document(), before, "{choice}");
        assert_eq!(user.fault(), None, "{choice}");
    }
    user.fill("Delay", "1000");
    user.click("Hold the start until then");
    assert_eq!(user.played(500).transform(1).unwrap().scale, vec2(1.5, 1.5));
}

#[test]
fn a_spring_is_tuned_and_says_when_it_settles() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.clicks(&["Step 1", "Motion", "Spring"]);
    user.fill("Duration", "400");
    user.fill("Bounce", "0.6");
    let settling = tempora::Spring::with_bounce(ms(400), 0.6).unwrap().settling_time();
    assert!(user.sees(&format!("It settles in {:.2} s.", settling.as_secs())));
    assert!(user.played(220).position(2).unwrap().x > 300.0);
}

#[test]
fn a_path_is_shaped_by_its_handles_in_the_scene() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.clicks(&["Step 1", "Field", "position", "Motion", "Along a path"]);
    let before = user.document().clone();
    user.drag_by("Path handle 3", 160.0, 100.0);
    user.undoes_in_one_step_to(&before);
    user.click("Add a point after point 2");
    user.right_click("Path handle 2");
    let Some(PathDoc::CatmullRom(points)) = &first_step(&user).path else { panic!() };
    assert_eq!((points.len(), points[0], points[2]), (3, vec2(100.0, 100.0), vec2(300.0, 200.0)));

    user.clicks(&["Joins", "Bézier", "Remove Point 4"]);
    assert!(matches!(&first_step(&user).path, Some(PathDoc::Bezier(points)) if points.len() == 4));
    assert_eq!(user.played(2000).position(2), Some(vec2(300.0, 200.0)));
}

#[test]
fn the_path_of_an_entitys_own_tween_is_in_its_parents_space() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.clicks(&["hat", "Add a part", "Tween", "Motion", "Along a path"]);
    user.drag_by("Path handle 3", 40.0, 20.0);
    assert_eq!(user.played(500).transform(1).unwrap().position, vec2(60.0, -10.0));
}
