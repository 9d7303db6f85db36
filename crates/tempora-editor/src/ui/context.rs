//! What panels are lent for one frame, and what they ask for in return.

use std::path::PathBuf;

use egui::{Key, Modifiers, Ui};
use tempora::{Time, secs};

use super::previews::PreviewRenderer;
use super::purpose::Purpose;
use super::widgets::Thumbnails;
use crate::model::{Definition, Edit, Library};

/// What a panel asks for. Panels change nothing, so all of a frame shows one version of a file.
pub(super) enum Request {
    Open(PathBuf),
    /// Asks for a name. A clip begins with the `images` as its frames.
    New {
        kind: NewKind,
        folder: PathBuf,
        images: Vec<PathBuf>,
    },
    Edit(Edit),
    /// Asks what art to use.
    Pick(Purpose),
    /// Uses these assets, and asks which part if there is a choice.
    Use(Purpose, Vec<PathBuf>),
    /// The same, at the usual place in the open clip or scene.
    Add(Vec<PathBuf>),
    /// Opens a file, and shows something that it defines.
    Reveal(PathBuf, Definition),
    /// Asks which file a path, as it is written, should lead to.
    Relink(String),
    OpenFolder,
    ExportGif,
    Undo,
    Redo,
    Save,
    SaveAs,
    Reload,
    Select(usize),
    Close(usize),
    Quit,
    Complain(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NewKind {
    Clip,
    Scene,
}

/// The assets that are being dragged out of the browser.
pub(super) struct DraggedAssets(pub(super) Vec<PathBuf>);

pub(super) struct PanelContext<'a> {
    pub(super) library: &'a Library,
    pub(super) previews: &'a mut PreviewRenderer,
    pub(super) thumbnails: &'a mut Thumbnails,
    pub(super) requests: Vec<Request>,
    /// Whether keys are commands, which they are not in a field, a menu or a dialog.
    pub(super) has_keys: bool,
}

impl PanelContext<'_> {
    pub(super) fn ask(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        self.ask(Request::Edit(edit));
    }

    pub(super) fn pressed(&self, ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
        self.has_keys && ui.input_mut(|input| input.consume_key(modifiers, key))
    }

    /// Whether the key that removes the selection was pressed.
    pub(super) fn pressed_delete(&self, ui: &Ui) -> bool {
        [Key::Delete, Key::Backspace].into_iter().any(|key| self.pressed(ui, Modifiers::NONE, key))
    }
}

/// How far a preview plays in this frame. It also asks for the next.
pub(super) fn frame_time(ui: &Ui) -> Time {
    ui.ctx().request_repaint();
    let is_repeat = ui.ctx().current_pass_index() > 0;
    if is_repeat { Time::ZERO } else { secs(ui.input(|input| input.stable_dt).min(0.25).into()) }
}
