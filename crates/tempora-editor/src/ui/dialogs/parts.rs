//! What every dialog is given and gives back, and the rows that they all have.

use std::path::{Path, PathBuf};

use egui::{Key, Ui};

use crate::model::{Edit, Hazard, Library};
use crate::ui::context::NewKind;
use crate::ui::widgets::{from_right, main_button};

pub(crate) enum Answer {
    Cancel,
    Create {
        kind: NewKind,
        path: PathBuf,
        images: Vec<PathBuf>,
    },
    Edit(Edit),
    /// With no path, it keeps its own.
    Save {
        path: Option<PathBuf>,
        accepted: Vec<Hazard>,
    },
    Discard,
    Folder(PathBuf),
    Exported(PathBuf),
}

pub(crate) struct DialogContext<'a> {
    pub(crate) library: &'a Library,
    /// The files of all the tabs.
    pub(crate) open: &'a [&'a Path],
    pub(crate) active: Option<&'a Path>,
    /// For an export, the files that the tabs take their art from.
    pub(crate) in_use: Vec<PathBuf>,
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.heading(text);
    ui.add_space(8.0);
}

/// The last row of a dialog: what `add` adds from the right, and then the way out.
pub(super) fn buttons(
    ui: &mut Ui,
    way_out: &str,
    add: impl FnOnce(&mut Ui) -> Option<Answer>,
) -> Option<Answer> {
    ui.add_space(10.0);
    let row = |ui: &mut Ui| add(ui).or(ui.button(way_out).clicked().then_some(Answer::Cancel));
    ui.horizontal(|ui| from_right(ui, row)).inner
}

/// A last row whose main button, which Enter presses too, works only if there is an answer.
pub(super) fn confirm(ui: &mut Ui, verb: &str, answer: Option<Answer>) -> Option<Answer> {
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
    let mut is_clicked = false;
    let way_out = buttons(ui, "Cancel", |ui| {
        is_clicked = ui.add_enabled(answer.is_some(), main_button(verb)).clicked();
        None
    });
    way_out.or(answer.filter(|_| is_clicked || is_entered))
}
