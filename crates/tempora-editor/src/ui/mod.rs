//! The editor's window, on egui.
//!
//! At each frame the panels (`bars`, `browser` and the active `tab`, which is a `clip`, `scene` or
//! `sheet` editor) draw the model as it is, and push requests into their `context`. Then `commands` carries
//! those out, opening one of the `dialogs` where it must ask. `previews` draws what is playing.

mod bars;
mod browser;
mod clip;
mod commands;
mod context;
mod cutter;
mod dialogs;
mod previews;
mod purpose;
mod scene;
mod sheet;
mod tab;
mod widgets;

use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use eframe::egui_wgpu::RenderState;
use egui::{CentralPanel, Context, Frame, Panel, Ui, ViewportCommand};
use tempora::gpu::RenderError;

use self::browser::Browser;
use self::context::{NewKind, PanelContext, Request};
use self::dialogs::Dialog;
use self::previews::PreviewRenderer;
use self::tab::Tab;
use self::widgets::{Thumbnails, theme};
use crate::model::{Library, OpenError, OpenFile};

/// How often the disk is looked at, in seconds.
const POLL_PERIOD: f64 = 0.5;
/// How much of a frame may go on reading assets.
const READING_TIME: Duration = Duration::from_millis(10);

/// The whole window.
pub struct Editor {
    library: Library,
    browser: Browser,
    tabs: Vec<Tab>,
    /// The index of the tab on show, which is the one that dialogs are about.
    active: usize,
    /// A file that would not open. Its fault is shown in place of the active tab.
    broken: Option<(PathBuf, OpenError)>,
    dialog: Option<Dialog>,
    closing: Option<Closing>,
    /// The outcome of the last command.
    status: Option<Result<String, String>>,
    previews: PreviewRenderer,
    thumbnails: Thumbnails,
    polled_at: Option<f64>,
    focused: Option<egui::Id>,
}

/// What is to close once unsaved work has been settled.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Closing {
    Tab,
    Window,
}

impl Editor {
    /// An editor with only the unsaved work of an earlier one open. Its previews are blank until it
    /// has a device to [draw with](Self::draw_with).
    pub fn new(library: Library) -> Self {
        let mut editor = Self {
            library,
            browser: Browser::default(),
            tabs: Vec::new(),
            active: 0,
            broken: None,
            dialog: None,
            closing: None,
            status: None,
            previews: PreviewRenderer::default(),
            thumbnails: Thumbnails::default(),
            polled_at: None,
            focused: None,
        };
        editor.recover();
        editor
    }

    /// What the window is called while it shows a folder.
    pub fn title(library: &Library) -> String {
        format!("{} - Tempora", library.root().display())
    }

    /// Draws previews on the device that egui draws on.
    ///
    /// # Errors
    /// If the renderer cannot use that device.
    pub fn draw_with(&mut self, egui: &RenderState) -> Result<(), RenderError> {
        self.previews = PreviewRenderer::new(egui)?;
        Ok(())
    }

    /// The file on show.
    pub fn file(&self) -> Option<&OpenFile> {
        self.tabs.get(self.active).filter(|_| self.broken.is_none()).map(Tab::file)
    }

    /// Does what cannot wait for the window to be visible. Call it before each [`show`](Self::show).
    pub fn update(&mut self, ctx: &Context) {
        let now = ctx.input(|input| input.time);
        if self.polled_at.is_none() {
            theme::install(ctx);
        }
        if self.polled_at.is_none_or(|then| now - then >= POLL_PERIOD) {
            self.polled_at = Some(now);
            self.poll();
        }
        ctx.request_repaint_after_secs(POLL_PERIOD as f32);
        let start = Instant::now();
        while start.elapsed() < READING_TIME && self.library.examine_next() {
            ctx.request_repaint();
        }

        let has_unsaved = self.tabs.iter().any(|tab| tab.file().is_unsaved());
        if ctx.input(|input| input.viewport().close_requested()) && has_unsaved {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.closing = Some(Closing::Window);
            self.dialog = None;
        } else if ctx.input(|input| input.viewport().close_requested()) {
            // Work that has just been undone still has its backup.
            self.poll();
        }
    }

    /// Fills the window, and acts on what is done in it.
    pub fn show(&mut self, ui: &mut Ui) {
        self.split_gestures(ui.ctx());
        let mut cx = PanelContext {
            library: &self.library,
            previews: &mut self.previews,
            thumbnails: &mut self.thumbnails,
            requests: Vec::new(),
            has_keys: self.dialog.is_none()
                && !ui.ctx().text_edit_focused()
                && !ui.ctx().any_popup_open(),
        };
        let active = (self.broken.is_none() && !self.tabs.is_empty()).then_some(self.active);
        let file = active.map(|index| self.tabs[index].file());
        if self.dialog.is_none() {
            bars::shortcuts(ui, &mut cx, active);
        }
        // A widget that Tab has reached takes Space and the arrows for itself.
        cx.has_keys &= !ui.ctx().egui_wants_keyboard_input();

        Panel::top("menu")
            .frame(theme::panel())
            .show(ui, |ui| bars::top(ui, &mut cx, &self.tabs, active));
        let hints = active.map(|index| self.tabs[index].hints()).unwrap_or_default();
        Panel::bottom("status").show(ui, |ui| bars::status(ui, self.status.as_ref(), hints));
        let assets = Panel::left("assets").frame(theme::panel()).resizable(true);
        let assets = assets.default_size(230.0).size_range(170.0..=420.0);
        assets.show(ui, |ui| self.browser.show(ui, &mut cx, file));
        CentralPanel::default().frame(Frame::new().fill(theme::WELL)).show(ui, |ui| match active {
            Some(index) => self.tabs[index].show(ui, &mut cx),
            None => placeholder(ui, &mut cx, self.broken.as_ref()),
        });

        let mut requests = cx.requests;
        // Edits are to the file that was on show, so they come before it is saved or left.
        requests.sort_by_key(|request| !matches!(request, Request::Edit(_)));
        if !requests.is_empty() {
            ui.ctx().request_repaint();
        }
        requests.into_iter().for_each(|request| self.act(request));
        self.show_dialog(ui.ctx());
        self.go_on_closing(ui.ctx());
        self.thumbnails.sweep();
    }

    fn poll(&mut self) {
        self.library.refresh();
        // These dialogs hold the indices of entities and frames, which a reload could give to others.
        let holds_indices = matches!(self.dialog, Some(Dialog::InUse { .. } | Dialog::Pick(_)));
        let asked_about = self.file().filter(|_| holds_indices).map(|file| file.document().clone());
        let failures: Vec<_> = self.tabs.iter_mut().filter_map(|tab| tab.poll().err()).collect();
        if asked_about.is_some_and(|old| self.file().is_none_or(|file| *file.document() != old)) {
            self.dialog = None;
            self.complain("The file has changed on disk, so that was not done.");
        }
        if let Some(error) = failures.first() {
            self.complain(format_args!("Unsaved work could not be backed up: {error}"));
        }
        if let Some((path, _)) = self.broken.take_if(|_| self.dialog.is_none()) {
            self.open(&path);
        }
    }

    /// One drag, or one visit to a field, is one step to undo.
    fn split_gestures(&mut self, ctx: &Context) {
        let focused = ctx.memory(egui::Memory::focused);
        let has_moved = std::mem::replace(&mut self.focused, focused) != focused;
        let (is_pressed, is_held) = ctx.input(|input| {
            let pointer = &input.pointer;
            (pointer.any_pressed(), pointer.any_down() || pointer.any_released())
        });
        if is_pressed || !is_held && (has_moved || focused.is_none()) {
            self.tabs.iter_mut().for_each(|tab| tab.file_mut().end_gesture());
        }
    }
}

/// Stands where a tab would be: the fault of a broken file, or else a way to begin.
fn placeholder(ui: &mut Ui, cx: &mut PanelContext<'_>, broken: Option<&(PathBuf, OpenError)>) {
    ui.add_space(ui.available_height() * 0.32);
    ui.vertical_centered(|ui| {
        ui.set_max_width(ui.available_width().min(640.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        if let Some((path, error)) = broken {
            ui.heading(format!("{} cannot be opened", widgets::file_name(path)));
            let message = egui::RichText::new(widgets::without_root(cx.library.root(), error));
            ui.add(egui::Label::new(message.monospace().color(theme::ERROR)).selectable(true));
            ui.weak("Mend it in another program, and the editor follows.");
            return;
        }
        ui.heading("Nothing is open");
        ui.weak("Choose a clip or a scene on the left, or make one.");
        for (kind, text) in [(NewKind::Clip, "Make a clip"), (NewKind::Scene, "Make a scene")] {
            if ui.add_sized([140.0, 28.0], egui::Button::new(text)).clicked() {
                cx.ask(Request::New { kind, folder: cx.library.root().into(), images: Vec::new() });
            }
        }
    });
}

impl eframe::App for Editor {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.update(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

impl fmt::Debug for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Editor").field("folder", &self.library.root()).finish_non_exhaustive()
    }
}
