//! The dialog that goes to another folder.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Button, ScrollArea, TextEdit, Ui};

use super::parts::{Answer, confirm, heading};
use crate::ui::widgets::{file_name, form, theme};

/// No more of a folder's entries are looked at.
const MOST_ENTRIES: usize = 5000;

pub(crate) struct FolderChooser {
    typed: String,
    /// The path that was last listed, and the folders in it, or why it has none.
    listed: Option<(String, Result<Vec<PathBuf>, String>)>,
}

impl FolderChooser {
    pub(crate) fn new(start: &Path) -> Self {
        Self { typed: start.display().to_string(), listed: None }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        heading(ui, "Open a folder");
        form::row(ui, "Folder", |ui| {
            ui.add(TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY))
        });
        self.listed.take_if(|(path, _)| *path != self.typed);
        let path = PathBuf::from(self.typed.trim());
        let (_, listing) =
            self.listed.get_or_insert_with(|| (self.typed.clone(), folders_in(&path)));
        let frame = egui::Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(6);
        frame.show(ui, |ui| {
            ScrollArea::vertical()
                .min_scrolled_height(220.0)
                .max_height(220.0)
                .auto_shrink(false)
                .show(ui, |ui| match &*listing {
                    Err(why) => _ = ui.colored_label(theme::ERROR, why),
                    Ok(folders) => {
                        ui.spacing_mut().item_spacing.y = 0.0;
                        let up = path.parent().map(|parent| ("Up one folder".to_owned(), parent));
                        for (text, folder) in up.into_iter().chain(
                            folders.iter().map(|it| (format!("{}/", file_name(it)), it.as_path())),
                        ) {
                            if ui.add(Button::selectable(false, text).truncate()).clicked() {
                                self.typed = folder.display().to_string();
                            }
                        }
                    }
                });
        });
        confirm(ui, "Open it", listing.is_ok().then_some(Answer::Folder(path)))
    }
}

fn folders_in(path: &Path) -> Result<Vec<PathBuf>, String> {
    let entries = fs::read_dir(path).map_err(|error| format!("It cannot be opened: {error}"))?;
    let paths = entries.flatten().take(MOST_ENTRIES).map(|entry| entry.path());
    let mut folders: Vec<_> =
        paths.filter(|it| it.is_dir() && !file_name(it).starts_with('.')).collect();
    folders.sort();
    Ok(folders)
}
