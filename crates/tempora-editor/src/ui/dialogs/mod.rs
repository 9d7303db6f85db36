//! The questions that must be answered before anything else is done.
//!
//! The editor shows one [`Dialog`] at each frame, until it gives an [`Answer`] .

mod export;
mod file_name;
mod folder;
mod parts;
mod picker;
mod relink;

use std::path::PathBuf;

use egui::{Context, Id, Modal, Ui};

pub(super) use self::export::Exporter;
pub(super) use self::file_name::FileNameForm;
pub(super) use self::folder::FolderChooser;
pub(super) use self::parts::{Answer, DialogContext};
use self::parts::{buttons, confirm, heading};
pub(super) use self::picker::Picker;
use super::context::NewKind;
use super::widgets::{Thumbnails, file_name, main_button, theme, without_root};
use crate::model::{Edit, Hazard};

pub(super) enum Dialog {
    New { kind: NewKind, name_form: FileNameForm, images: Vec<PathBuf> },
    SaveAs(FileNameForm),
    Hazards { path: PathBuf, hazards: Vec<Hazard> },
    NotSaved(String),
    Unsaved,
    Pick(Box<Picker>),
    InUse { edit: Box<Edit>, costs: Vec<String> },
    Relink(String),
    Folder(FolderChooser),
    Export(Box<Exporter>),
}

impl Dialog {
    pub(super) fn show(
        &mut self,
        ctx: &Context,
        cx: &DialogContext<'_>,
        thumbnails: &mut Thumbnails,
    ) -> Option<Answer> {
        let frame = egui::Frame::window(&ctx.global_style());
        let modal =
            Modal::new(Id::unique(std::mem::discriminant(self))).frame(frame).show(ctx, |ui| {
                ui.set_width(420.0);
                self.contents(ui, cx, thumbnails)
            });
        let is_dismissed = modal.should_close();
        modal.inner.or(is_dismissed.then_some(Answer::Cancel))
    }

    fn contents(
        &mut self,
        ui: &mut Ui,
        cx: &DialogContext<'_>,
        thumbnails: &mut Thumbnails,
    ) -> Option<Answer> {
        let active = cx.active.map(file_name).unwrap_or_default();
        match self {
            Self::New { kind, name_form, images } => {
                heading(ui, if *kind == NewKind::Clip { "New clip" } else { "New scene" });
                let path = name_form
                    .show(ui, |path| cx.open.contains(&path) || path.symlink_metadata().is_ok());
                let answer =
                    path.map(|path| Answer::Create { kind: *kind, path, images: images.clone() });
                confirm(ui, "Create", answer)
            }
            Self::SaveAs(name_form) => {
                heading(ui, &format!("Save {active} as"));
                let path =
                    name_form.show(ui, |path| cx.open.contains(&path) && cx.active != Some(path));
                let save = |path| Answer::Save { path: Some(path), accepted: Vec::new() };
                confirm(ui, "Save it", path.map(save))
            }
            Self::Hazards { path, hazards } => {
                heading(ui, &format!("Save {} anyway?", file_name(path)));
                for hazard in &*hazards {
                    ui.colored_label(theme::LIVE, without_root(cx.library.root(), hazard));
                }
                let answer = Answer::Save { path: Some(path.clone()), accepted: hazards.clone() };
                buttons(ui, "Cancel", |ui| {
                    ui.add(main_button("Save anyway")).clicked().then_some(answer)
                })
            }
            Self::NotSaved(why) => {
                heading(ui, &format!("{active} was not saved"));
                ui.colored_label(theme::ERROR, &*why);
                buttons(ui, "Keep editing", |_| None)
            }
            Self::Unsaved => {
                heading(ui, &format!("Save {active} before closing?"));
                ui.label("It has work that is not on disk.");
                buttons(ui, "Cancel", |ui| {
                    let save = Answer::Save { path: None, accepted: Vec::new() };
                    let save = ui.add(main_button("Save and close")).clicked().then_some(save);
                    save.or(ui.button("Discard").clicked().then_some(Answer::Discard))
                })
            }
            Self::Pick(picker) => picker.show(ui, cx, thumbnails),
            Self::InUse { edit, costs } => {
                heading(ui, "This is in use");
                egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                    for cost in &*costs {
                        ui.colored_label(theme::LIVE, without_root(cx.library.root(), cost));
                    }
                });
                buttons(ui, "Keep it", |ui| {
                    ui.add(main_button("Remove anyway"))
                        .clicked()
                        .then(|| Answer::Edit(Edit::clone(edit)))
                })
            }
            Self::Relink(written) => relink::show(ui, cx, thumbnails, written),
            Self::Folder(chooser) => chooser.show(ui),
            Self::Export(exporter) => exporter.show(ui, cx),
        }
    }
}
