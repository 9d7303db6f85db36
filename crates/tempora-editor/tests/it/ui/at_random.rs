//! Presses controls and types odd text in no sensible order.

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable, by};
use tempora::Rng;
use tempora_editor::model::OpenFile;

use super::User;
use crate::folder::{BLINK, CELLS, Folder, SHOW};

const TEXTS: [&str; 8] = ["0", "-1", "0.0001", "3", "1e30", "hero", "a/b#1", " "];
/// The browser is to the left of this, and the menu and the tabs are above it.
const VIEW_CORNER: egui::Pos2 = egui::pos2(230.0, 40.0);

impl User {
    fn act_at_random(&mut self, rng: &mut Rng) {
        let is_control = |node: &egui_kittest::Node<'_>| {
            let node = node.accesskit_node();
            node.role() != Role::Label && node.label().is_some() && node.has_bounds()
        };
        let controls = self.0.query_all(by()).filter(is_control).map(|node| node.rect().center());
        let places: Vec<_> = controls.filter(|at| at.max(VIEW_CORNER) == *at).collect();
        // The last controls are those of a menu or a dialog that is open.
        let last =
            if self.0.ctx.any_popup_open() || self.sees("is in use") { 6 } else { places.len() };
        let from = *rng.pick(&places[places.len().saturating_sub(last)..]).unwrap();
        let to = if rng.chance(0.3) { *rng.pick(&places).unwrap() } else { from };
        self.drag(from, to);
        if self.0.ctx.text_edit_focused() {
            self.type_over(rng.pick(&TEXTS).unwrap());
        }
    }
}

fn is_saved_and_undone_whatever_is_done(text: &str, first: &[&str], seed: u64) {
    let folder = Folder::new();
    let text = format!("// Mine.\n{}", text.replace(",\n", ", // Why.\n"));
    let mut user = User::opening(&folder, "file.ron", &text);
    let (original, mut rng) = (user.document().clone(), Rng::new(seed));
    user.clicks(first);
    (0..40).for_each(|_| user.act_at_random(&mut rng));
    (0..2).for_each(|_| user.press(Modifiers::NONE, Key::Escape));
    assert_ne!(*user.document(), original);

    user.press(Modifiers::COMMAND, Key::S);
    if user.sees("anyway?") {
        user.click("Save anyway");
    }
    assert_eq!(OpenFile::open(folder.path("file.ron")).unwrap().document(), user.document());
    assert!(folder.read("file.ron").starts_with("// Mine.\n"));
    while user.file().next_undo().is_some() {
        user.click("Undo");
    }
    assert_eq!(*user.document(), original);
    user.press(Modifiers::COMMAND, Key::S);
    assert_eq!(folder.read("file.ron"), text);
}

#[test]
fn whatever_is_done_to_a_clip_can_be_saved_and_undone() {
    is_saved_and_undone_whatever_is_done(BLINK, &[], 1);
}

#[test]
fn whatever_is_done_to_a_scene_can_be_saved_and_undone() {
    is_saved_and_undone_whatever_is_done(SHOW, &["box"], 1);
}

#[test]
fn whatever_is_done_to_a_timeline_can_be_saved_and_undone() {
    is_saved_and_undone_whatever_is_done(SHOW, &["Timeline slide", "Key", "Step 1"], 2);
}

#[test]
fn whatever_is_done_to_a_machine_can_be_saved_and_undone() {
    is_saved_and_undone_whatever_is_done(SHOW, &["rest to run: speed > 1"], 3);
}

#[test]
fn whatever_is_done_to_a_sheet_can_be_saved_and_undone() {
    is_saved_and_undone_whatever_is_done(CELLS, &["Hit box"], 4);
}
