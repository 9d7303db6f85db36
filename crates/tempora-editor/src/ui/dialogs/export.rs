//! The dialog that writes what is on show as a GIF.

use std::path::{Path, PathBuf};

use egui::{ProgressBar, Ui};

use super::FileNameForm;
use super::parts::{Answer, DialogContext, buttons, confirm, heading};
use crate::model::{Export, Gif};
use crate::ui::widgets::form::{self, FPS, MILLISECONDS};
use crate::ui::widgets::{file_name, theme, without_root};

pub(crate) struct Exporter {
    gif: Gif,
    name_form: FileNameForm,
    export: Option<Export>,
    /// Why the last try failed.
    failure: Option<String>,
}

impl Exporter {
    /// It is named after the open file at `path`, and goes beside that.
    pub(crate) fn new(gif: Gif, path: &Path) -> Self {
        Self { gif, name_form: FileNameForm::gif(path), export: None, failure: None }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &DialogContext<'_>) -> Option<Answer> {
        heading(ui, "Export a GIF");
        if let Some(export) = &mut self.export {
            match export.outcome() {
                Some(Ok(path)) => return Some(Answer::Exported(path)),
                Some(Err(error)) => self.fail(&error, cx),
                None => {
                    ui.add(ProgressBar::new(export.progress()).show_percentage());
                    ui.ctx().request_repaint_after_secs(0.1);
                    return buttons(ui, "Cancel", |_| None);
                }
            }
        }
        // Art that something takes its frames from is never written over.
        let path = self.name_form.show(ui, |path| {
            cx.library.users_of(path).next().is_some() || cx.in_use.iter().any(|it| it == path)
        });
        form::value(ui, "Length", &mut self.gif.length, MILLISECONDS.at_least(20.0));
        form::value(ui, "Rate", &mut self.gif.fps, FPS.at_least(1.0).at_most(Gif::MOST_FPS.into()));
        let size = self.gif.size();
        form::row(ui, "Scale", |ui| {
            form::Editable::edit(
                &mut self.gif.scale,
                ui,
                "Scale",
                &form::Unit::new("×", 0.02).at_least(0.05).at_most(64.0),
            );
            ui.weak(format!("  {} × {} pixels", size.x, size.y));
        });
        let old = path.as_ref().filter(|path| path.exists());
        match (&self.failure, old) {
            (Some(failure), _) => _ = ui.colored_label(theme::ERROR, failure),
            (None, Some(old)) => {
                _ = ui.colored_label(theme::LIVE, format!("{} would be replaced.", file_name(old)));
            }
            (None, None) => {}
        }
        let verb = if old.is_some() { "Replace it" } else { "Export" };
        match confirm(ui, verb, path.map(Answer::Exported))? {
            Answer::Exported(path) => self.start(path, cx),
            way_out => return Some(way_out),
        }
        None
    }

    fn start(&mut self, path: PathBuf, cx: &DialogContext<'_>) {
        match self.gif.clone().export(path) {
            Ok(export) => self.export = Some(export),
            Err(error) => self.fail(&error, cx),
        }
    }

    fn fail(&mut self, error: &anyhow::Error, cx: &DialogContext<'_>) {
        self.export = None;
        self.failure =
            Some(without_root(cx.library.root(), format_args!("It was not exported: {error:#}")));
    }
}
