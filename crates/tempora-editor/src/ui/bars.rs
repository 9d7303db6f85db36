//! The menu and tabs above the views, their keys, and the line of status below.

use egui::{
    Button, Frame, Key, KeyboardShortcut, Margin, Modifiers, RichText, ScrollArea, Sense, Ui,
};

use super::context::{NewKind, PanelContext, Request};
use super::tab::Tab;
use super::widgets::{Icon, theme};
use crate::model::OpenFile;

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);
const SAVE_AS: KeyboardShortcut = KeyboardShortcut::new(SHIFTED, Key::S);
const UNDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Z);
const REDO: KeyboardShortcut = KeyboardShortcut::new(SHIFTED, Key::Z);
const OTHER_REDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Y);
const OPEN: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::O);
const CLOSE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::W);
const QUIT: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Q);

pub(super) fn shortcuts(ui: &Ui, cx: &mut PanelContext<'_>, active: Option<usize>) {
    let presses = |keys: KeyboardShortcut| {
        ui.input_mut(|input| input.count_and_consume_key(keys.modifiers, keys.logical_key))
    };
    // A shortcut also matches with Shift held, so those that need it come first.
    let commands = [
        (SAVE_AS, Some(Request::SaveAs)),
        (SAVE, Some(Request::Save)),
        (OPEN, Some(Request::OpenFolder)),
        (CLOSE, active.map(Request::Close)),
        (QUIT, Some(Request::Quit)),
    ];
    for (keys, request) in commands {
        cx.requests.extend(request.filter(|_| presses(keys) > 0));
    }
    // A field that is being typed in has an undo of its own.
    if cx.has_keys {
        // A slow frame can have several presses, and each is a step.
        (0..presses(REDO) + presses(OTHER_REDO)).for_each(|_| cx.ask(Request::Redo));
        (0..presses(UNDO)).for_each(|_| cx.ask(Request::Undo));
    }
}

pub(super) fn top(ui: &mut Ui, cx: &mut PanelContext<'_>, tabs: &[Tab], active: Option<usize>) {
    let file = active.map(|index| tabs[index].file());
    ui.horizontal(|ui| {
        ui.menu_button("File", |ui| file_menu(ui, cx, active));
        let unsaved = file.is_some_and(OpenFile::is_unsaved).then_some("this file");
        let steps = [
            ("Undo", file.and_then(OpenFile::next_undo), UNDO, Request::Undo),
            ("Redo", file.and_then(OpenFile::next_redo), REDO, Request::Redo),
            ("Save", unsaved, SAVE, Request::Save),
        ];
        for (verb, object, keys, request) in steps {
            let keys = ui.ctx().format_shortcut(&keys);
            let hint = format!("{verb} {} ({keys})", object.unwrap_or_default());
            if ui.add_enabled(object.is_some(), Button::new(verb)).on_hover_text(hint).clicked() {
                cx.ask(request);
            }
        }
        ui.add_space(14.0);
        ScrollArea::horizontal().show(ui, |ui| {
            for (index, tab) in tabs.iter().enumerate() {
                handle(ui, cx, tab, index, active == Some(index));
            }
        });
    });
}

fn file_menu(ui: &mut Ui, cx: &mut PanelContext<'_>, active: Option<usize>) {
    let new = |kind| Request::New { kind, folder: cx.library.root().into(), images: Vec::new() };
    let items = [
        ("New clip…", None, Some(new(NewKind::Clip))),
        ("New scene…", None, Some(new(NewKind::Scene))),
        ("Open a folder…", Some(OPEN), Some(Request::OpenFolder)),
        ("Save", Some(SAVE), active.map(|_| Request::Save)),
        ("Save as…", Some(SAVE_AS), active.map(|_| Request::SaveAs)),
        ("Export a GIF…", None, active.map(|_| Request::ExportGif)),
        ("Close", Some(CLOSE), active.map(Request::Close)),
        ("Quit", Some(QUIT), Some(Request::Quit)),
    ];
    ui.set_min_width(190.0);
    for (text, keys, request) in items {
        let keys = keys.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
        let item = ui.add_enabled(request.is_some(), Button::new(text).shortcut_text(keys));
        if item.accessible_name(text).clicked() {
            cx.requests.extend(request);
        }
    }
}

/// The part of a tab that is in the bar.
fn handle(ui: &mut Ui, cx: &mut PanelContext<'_>, tab: &Tab, index: usize, is_active: bool) {
    let name = tab.title();
    let fill = if is_active { theme::SELECTED } else { theme::WELL };
    let margin = Margin { left: 10, right: 2, top: 0, bottom: 0 };
    Frame::new().fill(fill).corner_radius(4).inner_margin(margin).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let label = ui.add(egui::Label::new(&name).sense(Sense::click()));
        if label.accessible_name(format!("Show {name}")).clicked() {
            cx.ask(Request::Select(index));
        }
        if tab.file().is_unsaved() {
            let (dot, response) = ui.allocate_exact_size(egui::vec2(10.0, 10.0), Sense::hover());
            ui.painter().circle_filled(dot.center(), 3.0, theme::LIVE);
            response.on_hover_text("Not saved");
        }
        if Icon::Cross.button(ui, &format!("Close {name}")).clicked() {
            cx.ask(Request::Close(index));
        }
    });
}

pub(super) fn status(ui: &mut Ui, status: Option<&Result<String, String>>, hints: &[&str]) {
    let text = match status {
        Some(Ok(news)) => RichText::new(news).color(theme::MARKER),
        Some(Err(complaint)) => RichText::new(complaint).color(theme::ERROR),
        None => RichText::new(hints.join("   ·   ")).weak(),
    };
    ui.horizontal(|ui| ui.add(egui::Label::new(text.size(12.5)).truncate()));
}
