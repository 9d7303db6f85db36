//! The whole user interface, driven as a person would, but with no display or GPU.

mod at_random;
mod clips;
mod daily_work;
mod machines;
mod nothing_is_lost;
mod placing;
mod safety;
mod scenes;
mod sheets;
mod timelines;
mod tweens;
mod workflow;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable, by};
use egui_kittest::{Harness, Node};
use tempora::assets::document::Document;
use tempora_editor::model::{Library, OpenFile, PlayingScene};
use tempora_editor::ui::Editor;

use crate::folder::Folder;

/// A press of a key with Ctrl or Command.
fn command(key: Key) -> Event {
    let modifiers = Modifiers::COMMAND;
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    }
}

struct User(Harness<'static, Editor>);

impl User {
    /// The window is tall, so that no inspector needs scrolling.
    fn of(folder: &Folder) -> Self {
        let mut library = Library::open(folder.root()).unwrap();
        while library.examine_next() {}
        let frame = |ui: &mut egui::Ui, editor: &mut Editor| {
            editor.update(ui.ctx());
            editor.show(ui);
        };
        let builder = Harness::builder().with_size([1360.0, 2000.0]).with_step_dt(0.125);
        let mut user = Self(builder.build_ui_state(frame, Editor::new(library)));
        user.settle();
        user
    }

    fn opening(folder: &Folder, name: &str, text: &str) -> Self {
        folder.write(name, text);
        let mut user = Self::of(folder);
        user.click(name);
        user
    }

    fn file(&self) -> &OpenFile {
        self.0.state().file().expect("a file should be open")
    }

    fn document(&self) -> &Document {
        self.file().document()
    }

    /// Lets menus open and edits show. Every control must have a name for screen readers.
    fn settle(&mut self) {
        self.0.run_steps(3);
        self.0.check_accessibility();
    }

    /// Lets the editor look at the disk, and read what it finds.
    fn wait(&mut self) {
        self.0.run_steps(8);
    }

    /// The last control with this name, which is the foremost.
    #[track_caller]
    fn find<'a>(&'a self, name: &'a str) -> Node<'a> {
        let is_it = move |node: &Node<'_>| {
            node.accesskit_node().role() != Role::Label || name.starts_with("Show ")
        };
        self.0
            .query_all_by_label(name)
            .rfind(is_it)
            .unwrap_or_else(|| panic!("there is no {name:?}"))
    }

    fn sees(&self, text: &str) -> bool {
        self.0.query_all(by().label_contains(text).include_labels()).next().is_some()
    }

    /// Has all of a click come in the next frame, since frames are what these tests cost.
    fn queue_click(&mut self, place: Pos2) {
        let events = [Event::PointerMoved(place), button(place, true), button(place, false)];
        self.0.input_mut().events.extend(events);
    }

    #[track_caller]
    fn click(&mut self, name: &str) {
        self.queue_click(self.center(name));
        self.settle();
    }

    #[track_caller]
    fn clicks(&mut self, names: &[&str]) {
        names.iter().for_each(|name| self.click(name));
    }

    #[track_caller]
    fn right_click(&mut self, name: &str) {
        self.find(name).click_secondary();
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Types over what a field has, and presses Enter.
    #[track_caller]
    fn fill(&mut self, name: &str, text: &str) {
        self.click(name);
        self.type_over(text);
    }

    /// The first letter comes in a frame by itself, so that a field sees a part of the text.
    fn type_over(&mut self, text: &str) {
        let (first, rest) = text.split_at(text.ceil_char_boundary(1));
        self.0.input_mut().events.extend([command(Key::A), Event::Text(first.into())]);
        self.0.step();
        self.0.input_mut().events.push(Event::Text(rest.into()));
        self.0.step();
        self.0.key_press(Key::Enter);
        self.settle();
    }

    /// A point in a control, as a share of its width.
    #[track_caller]
    fn point(&self, name: &str, share: f32) -> Pos2 {
        let area = self.find(name).rect();
        area.left_center() + vec2(area.width() * share, 0.0)
    }

    #[track_caller]
    fn center(&self, name: &str) -> Pos2 {
        self.point(name, 0.5)
    }

    #[track_caller]
    fn click_with(&mut self, modifiers: Modifiers, name: &str) {
        self.find(name).click_modifiers(modifiers);
        self.settle();
    }

    /// Opens a submenu, and clicks one of its items.
    #[track_caller]
    fn choose(&mut self, submenu: &str, item: &str) {
        self.0
            .query_all(by().label_contains(submenu))
            .rfind(|it| it.accesskit_node().role() == Role::Button)
            .unwrap()
            .click();
        self.settle();
        self.click(item);
    }

    #[track_caller]
    fn double_click(&mut self, name: &str) {
        let place = self.center(name);
        self.wait();
        self.queue_click(place);
        self.0.step();
        self.queue_click(place);
        self.settle();
    }

    /// Checks that the document plays, and that one step of undo leads back to `before`.
    #[track_caller]
    fn undoes_in_one_step_to(&mut self, before: &Document) {
        assert_eq!(self.fault(), None);
        assert_ne!(self.document(), before);
        self.click("Undo");
        assert_eq!(self.document(), before);
        self.click("Redo");
    }

    /// The scene as a game would have it, this many milliseconds in.
    fn played(&self, milliseconds: i64) -> PlayingScene {
        let mut scene = PlayingScene::new();
        scene.show(self.file().loaded().unwrap());
        scene.step(tempora::ms(milliseconds));
        scene
    }

    fn fault(&self) -> Option<String> {
        self.played(0).error().map(ToString::to_string)
    }

    #[track_caller]
    fn drag_by(&mut self, name: &str, x: f32, y: f32) {
        self.drag(self.center(name), self.center(name) + vec2(x, y));
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        if from == to {
            self.queue_click(from);
            return self.settle();
        }
        let moves = [0.4, 1.0].map(|share| Event::PointerMoved(from.lerp(to, share)));
        let events = [Event::PointerMoved(from), button(from, true)].into_iter().chain(moves);
        events.chain([button(to, false)]).for_each(|event| self.0.event(event));
        self.settle();
    }
}
