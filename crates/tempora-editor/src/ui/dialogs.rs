//! The questions that must be answered before anything else is done.

use std::path::{Path, PathBuf};

use egui::{Context, Id, Key, Modal, TextEdit, Ui};

use super::desk::NewKind;
use super::picker::Picker;
use super::widgets::{Thumbnails, file_name, form, from_right, main_button, theme, within};
use crate::model::{Draft, Edit, Hazard, Library};

pub(super) enum Dialog {
    New { kind: NewKind, naming: Naming, images: Vec<PathBuf> },
    SaveAs(Naming),
    Hazards { path: PathBuf, hazards: Vec<Hazard> },
    NotSaved(String),
    Unsaved,
    Pick(Box<Picker>),
}

pub(super) enum Answer {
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
}

pub(super) struct Surroundings<'a> {
    pub(super) library: &'a Library,
    /// The files of all the tabs.
    pub(super) open: &'a [&'a Path],
    pub(super) active: Option<&'a Path>,
}

impl Dialog {
    pub(super) fn show(
        &mut self,
        ctx: &Context,
        around: &Surroundings<'_>,
        thumbnails: &mut Thumbnails,
    ) -> Option<Answer> {
        let frame = egui::Frame::window(&ctx.global_style());
        let modal =
            Modal::new(Id::unique(std::mem::discriminant(self))).frame(frame).show(ctx, |ui| {
                ui.set_width(420.0);
                self.contents(ui, around, thumbnails)
            });
        let is_dismissed = modal.should_close();
        modal.inner.or(is_dismissed.then_some(Answer::Cancel))
    }

    fn contents(
        &mut self,
        ui: &mut Ui,
        around: &Surroundings<'_>,
        thumbnails: &mut Thumbnails,
    ) -> Option<Answer> {
        let active = around.active.map(file_name).unwrap_or_default();
        match self {
            Self::New { kind, naming, images } => {
                heading(ui, if *kind == NewKind::Clip { "New clip" } else { "New scene" });
                let path = naming.show(ui, |path| {
                    around.open.contains(&path) || path.symlink_metadata().is_ok()
                });
                let answer =
                    path.map(|path| Answer::Create { kind: *kind, path, images: images.clone() });
                confirm(ui, "Create", answer)
            }
            Self::SaveAs(naming) => {
                heading(ui, &format!("Save {active} as"));
                let path = naming
                    .show(ui, |path| around.open.contains(&path) && around.active != Some(path));
                confirm(
                    ui,
                    "Save it",
                    path.map(|path| Answer::Save { path: Some(path), accepted: Vec::new() }),
                )
            }
            Self::Hazards { path, hazards } => {
                heading(ui, &format!("Save {} anyway?", file_name(path)));
                for hazard in &*hazards {
                    ui.colored_label(theme::LIVE, within(around.library.root(), hazard));
                }
                let answer = Answer::Save { path: Some(path.clone()), accepted: hazards.clone() };
                buttons(ui, "Cancel", |ui| {
                    main_button(ui, true, "Save anyway").clicked().then_some(answer)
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
                    let save = main_button(ui, true, "Save and close").clicked().then_some(save);
                    save.or(ui.button("Discard").clicked().then_some(Answer::Discard))
                })
            }
            Self::Pick(picker) => picker.show(ui, around, thumbnails),
        }
    }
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
fn confirm(ui: &mut Ui, verb: &str, answer: Option<Answer>) -> Option<Answer> {
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
    let mut is_clicked = false;
    let way_out = buttons(ui, "Cancel", |ui| {
        is_clicked = main_button(ui, answer.is_some(), verb).clicked();
        None
    });
    way_out.or(answer.filter(|_| is_clicked || is_entered))
}

/// A file's name and format, as they are being chosen.
pub(super) struct Naming {
    folder: PathBuf,
    name: String,
    extension: &'static str,
    /// Only a clip can be an `.esanim`.
    has_formats: bool,
}

impl Naming {
    pub(super) fn new(folder: PathBuf, kind: NewKind) -> Self {
        Self { folder, name: String::new(), extension: "ron", has_formats: kind == NewKind::Clip }
    }

    pub(super) fn of(draft: &Draft) -> Self {
        let (path, document) = (draft.path(), draft.document());
        let is_esanim = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("esanim"));
        Self {
            folder: path.parent().unwrap_or(path).into(),
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            extension: if is_esanim { "esanim" } else { "ron" },
            has_formats: document.clips.0.len() == 1,
        }
    }

    /// Gives the path, if it is a good one.
    fn show(&mut self, ui: &mut Ui, is_taken: impl Fn(&Path) -> bool) -> Option<PathBuf> {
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
