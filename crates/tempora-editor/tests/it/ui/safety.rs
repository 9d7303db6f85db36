//! Work outlasts a crash, and nothing that is in use goes unasked.

use super::User;
use crate::folder::{BLINK, Folder, SHOW};

/// Changes the clip's rate, and is gone without a chance to save or to clear up.
fn crash_while_editing(folder: &Folder) {
    let mut user = User::opening(folder, "blink.ron", BLINK);
    user.fill("Rate", "30");
    user.wait();
}

fn rate(user: &User) -> f64 {
    user.document().clips.0[0].1.fps
}

#[test]
fn unsaved_work_comes_back_after_a_crash_until_it_is_saved() {
    let folder = Folder::new();
    crash_while_editing(&folder);
    assert_eq!(folder.read("blink.ron"), BLINK);
    let mut user = User::of(&folder);
    assert!(user.sees("Brought back the unsaved work on blink.ron") && rate(&user) == 30.0);
    user.click("Undo");
    assert_eq!(rate(&user), 10.0);
    user.clicks(&["Redo", "Save"]);
    assert!(
        folder.read("blink.ron").contains("fps: 30") && !folder.path(".blink.ron.unsaved").exists()
    );
}

#[test]
fn work_that_is_discarded_stays_away() {
    let folder = Folder::new();
    crash_while_editing(&folder);
    User::of(&folder).clicks(&["Close blink.ron", "Discard"]);
    assert!(User::of(&folder).0.state().file().is_none());
}

#[test]
fn a_file_that_was_never_saved_comes_back_too() {
    let folder = Folder::new();
    let mut user = User::of(&folder);
    user.click("Make a scene");
    user.fill("File name", "level");
    user.clicks(&["Add", "An empty entity"]);
    user.wait();
    let later = User::of(&folder);
    assert_eq!((later.file().path(), later.document()), (user.file().path(), user.document()));
}

#[test]
fn work_that_comes_back_does_not_overwrite_a_later_save_unasked() {
    let folder = Folder::new();
    crash_while_editing(&folder);
    folder.write("blink.ron", &BLINK.replace("fps: 10", "fps: 2"));
    let mut user = User::of(&folder);
    user.click("Save");
    assert!(user.sees("would be overwritten") && rate(&user) == 30.0);
}

#[test]
fn work_comes_back_with_its_comments_even_if_its_file_is_gone() {
    let folder = Folder::new();
    let text = format!("// Mine.\n{BLINK}");
    let mut user = User::opening(&folder, "blink.ron", &text);
    user.fill("Rate", "30");
    user.wait();
    std::fs::remove_file(folder.path("blink.ron")).unwrap();
    User::of(&folder).click("Save");
    assert_eq!(folder.read("blink.ron"), text.replace("fps: 10", "fps: 30"));
}

#[test]
fn a_question_about_an_entity_is_dropped_if_the_file_changes_meanwhile() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.clicks(&["box", "Remove"]);
    folder.write("show.ron", &SHOW.replace("entities: [", "entities: [(), "));
    user.wait();
    assert!(user.sees("has changed on disk") && !user.sees("would lose"));
}

#[test]
fn a_backup_that_cannot_be_read_is_reported_and_left() {
    let folder = Folder::new();
    folder.write(".blink.ron.unsaved", "(version: 9)");
    assert!(User::of(&folder).sees("Unsaved work cannot be brought back"));
    assert!(folder.path(".blink.ron.unsaved").exists());
}

#[test]
fn removing_what_a_timeline_uses_says_so_first() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.clicks(&["box", "Remove"]);
    assert!(user.sees("The timeline slide would lose 2 steps."));
    user.clicks(&["Keep it", "Remove Animator"]);
    assert!(user.sees("\"box\" has no animator"));
    user.click("Keep it");
    assert!(!user.file().is_unsaved());
}

#[test]
fn removing_what_another_file_uses_says_so_first() {
    let folder = Folder::new();
    folder
        .write("level.ron", r#"(version: 1, include: ["show.ron"], entities: [(parent: "hat")])"#);
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.clicks(&["hat", "Remove"]);
    assert!(user.sees("level.ron would not play: there is no entity \"hat\""));
    user.click("Remove anyway");
    assert_eq!(user.document().entities.len(), 2);
}

#[test]
fn an_error_banner_moves_no_control() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.click("Timeline hop");
    let places = |user: &User| {
        ["Restart", "Editing view", "hero", "Name", "Add a step"].map(|it| user.find(it).rect())
    };
    let before = places(&user);
    user.click("Starts with the scene");
    assert!(user.sees("only an entity can play it"));
    assert_eq!(places(&user), before);
}
