//! The rows that ask for a file's name and format.

use std::path::{Path, PathBuf};

use egui::{TextEdit, Ui};

use crate::model::{Library, OpenFile};
use crate::ui::context::NewKind;
use crate::ui::widgets::{file_name, form, theme};

pub(crate) struct FileNameForm {
    folder: PathBuf,
    name: String,
    extension: &'static str,
    /// Only a clip can be an `.esanim`.
    has_formats: bool,
}

impl FileNameForm {
    pub(crate) fn new(folder: PathBuf, kind: NewKind) -> Self {
        Self { folder, name: String::new(), extension: "ron", has_formats: kind == NewKind::Clip }
    }

    pub(crate) fn of(file: &OpenFile) -> Self {
        let (path, document) = (file.path(), file.document());
        let is_esanim = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("esanim"));
        Self {
            folder: path.parent().unwrap_or(path).into(),
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            extension: if is_esanim { "esanim" } else { "ron" },
            has_formats: document.clips.0.len() == 1,
        }
    }

    /// For a picture of the file at `path`.
    pub(super) fn gif(path: &Path) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Self {
            folder: path.parent().unwrap_or(path).into(),
            name,
            extension: "gif",
            has_formats: false,
        }
    }

    /// Gives the path, if it is a good one.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        is_taken: impl Fn(&Path) -> bool,
    ) -> Option<PathBuf> {
        form::row(ui, "File name", |ui| {
            let field = ui.add(TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
        });
        if self.has_formats {
            let typed = Path::new(self.name.trim()).extension().unwrap_or_default();
            self.extension =
                ["ron", "esanim"].into_iter().find(|it| typed == *it).unwrap_or(self.extension);
            form::row(ui, "Format", |ui| {
                ui.radio_value(&mut self.extension, "ron", "RON");
                ui.add_space(8.0);
                ui.radio_value(&mut self.extension, "esanim", ".esanim");
            });
        }
        let path = Library::path_for(&self.folder, &self.name, self.extension)
            .map_err(|it| it.to_string());
        let path = path.and_then(|path| match is_taken(&path) {
            true => Err(format!("There is already a {}.", file_name(&path))),
            false => Ok(path),
        });
        form::row(ui, "", |ui| match &path {
            Ok(path) => {
                ui.add(egui::Label::new(egui::RichText::new(file_name(path)).weak()).truncate())
            }
            Err(why) if self.name.is_empty() => ui.weak(why),
            Err(why) => ui.colored_label(theme::ERROR, why),
        });
        path.ok()
    }
}
