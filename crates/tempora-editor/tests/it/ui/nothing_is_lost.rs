use egui::{Event, Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};

use super::{User, command};
use crate::folder::{BLINK, Folder, SHOW};

fn editing_blink(folder: &Folder) -> User {
    let mut user = User::opening(folder, "blink.ron", BLINK);
    user.fill("Rate", "30");
    user
}

impl User {
    fn has_asked_window_to(&self, command: &ViewportCommand) -> bool {
        self.0.output().viewport_output[&ViewportId::ROOT].commands.contains(command)
    }
}

#[test]
fn closing_a_tab_with_unsaved_work_asks() {
    let folder = Folder::new();
    let mut user = editing_blink(&folder);
    user.clicks(&["Close blink.ron", "Cancel"]);
    assert!(user.file().is_unsaved());
    user.clicks(&["Close blink.ron", "Discard"]);
    assert!(user.0.state().file().is_none());
    assert_eq!(folder.read("blink.ron"), BLINK);

    editing_blink(&folder).clicks(&["Close blink.ron", "Save and close"]);
    assert!(folder.read("blink.ron").contains("fps: 30"));
}

#[test]
fn closing_the_window_asks_about_each_unsaved_file() {
    let folder = Folder::new();
    folder.write("show.ron", &format!("// Mine.\n{SHOW}"));
    let mut user = editing_blink(&folder);
    user.clicks(&["show.ron", "hat", "Remove"]);
    user.0
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    user.0.step();
    assert!(user.has_asked_window_to(&ViewportCommand::CancelClose));

    user.settle();
    assert!(user.sees("Save blink.ron before closing?"));
    user.click("Save and close");
    user.find("Save and close").click();
    user.0.step();
    assert!(user.has_asked_window_to(&ViewportCommand::Close));
    assert!(
        folder.read("blink.ron").contains("fps: 30")
            && !folder.read("show.ron").contains("\"hat\"")
    );
    assert!(folder.read("show.ron").starts_with("// Mine.\n"));
}

#[test]
fn a_save_that_fails_stops_the_closing() {
    let folder = Folder::new();
    let mut user = User::of(&folder);
    user.clicks(&["Make a clip", ".esanim"]);
    user.fill("File name", "empty");
    user.press(Modifiers::COMMAND, Key::W);
    user.click("Save and close");
    assert!(user.sees("it needs at least one frame"));
    user.click("Keep editing");
    assert!(user.file().is_unsaved() && !user.sees("before closing"));
}

#[test]
fn a_change_on_disk_is_shown_and_is_not_overwritten_unasked() {
    let folder = Folder::new();
    let mut user = editing_blink(&folder);
    let theirs = BLINK.replace("fps: 10", "fps: 2");
    folder.write("blink.ron", &theirs);
    user.wait();
    assert!(user.sees("changed on disk, and here too"));
    user.click("Save mine");
    assert!(user.sees("would be overwritten"));
    user.clicks(&["Cancel", "Save mine as…"]);
    user.fill("File name", "mine");
    assert_eq!(folder.read("blink.ron"), theirs);
    assert!(folder.read("mine.ron").contains("fps: 30"));
}

#[test]
fn a_new_file_cannot_take_the_name_of_an_old_one() {
    let folder = Folder::new();
    folder.write("show.ron", SHOW);
    let mut user = User::of(&folder);
    user.click("Make a scene");
    user.fill("File name", "show");
    assert!(user.sees("There is already a show.ron") && user.0.state().file().is_none());
}

#[test]
fn a_broken_file_shows_its_error_in_place_until_it_is_mended() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", &SHOW.replace("parent:", "parnet:"));
    assert!(user.sees("show.ron:24:23: there is no field \"parnet\""));
    folder.write("show.ron", &SHOW.replace("animator: \"rest\"", "animator: \"rets\""));
    user.wait();
    assert!(user.sees("there is no clip \"rets\""));
    user.clicks(&["box", "Plays", "rest"]);
    assert!(!user.sees("there is no clip"));
}

#[test]
fn what_is_typed_in_the_same_frame_as_the_key_to_close_is_asked_about() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.clicks(&["box", "Name"]);
    user.0.input_mut().events.extend([Event::Text("es".into()), command(Key::W)]);
    user.settle();
    assert!(user.sees("Save show.ron before closing?"));
}
