//! Carries out what panels and dialogs ask for.

use std::path::{Path, PathBuf};

use egui::{Context, ViewportCommand};
use tempora::assets::internal::has_extension;
use tempora::assets::{Disk, FileSource};

use super::context::{NewKind, Request};
use super::dialogs::{self, Answer, Dialog, Exporter, FileNameForm, FolderChooser, Picker};
use super::purpose::Purpose;
use super::widgets::{file_name, without_root};
use super::{Browser, Closing, Editor, Tab};
use crate::model::{Asset, AssetKind, Backup, Edit, Gif, Hazard, Library, OpenFile, SaveError};

impl Editor {
    /// Shows a clip, a scene or a sheet, or else what is wrong with the file.
    pub fn open(&mut self, path: &Path) {
        self.broken = None;
        let is_it = |tab: &Tab| tab.file().path() == path || tab.file().is_made_from(path);
        if let Some(index) = self.tabs.iter().position(is_it) {
            return self.select_tab(index);
        }
        let is_art = |asset: &&Asset| !asset.kind().is_editable() && !has_extension(path, &["ron"]);
        let outcome = match self.library.get(path).filter(is_art).map(Asset::error) {
            Some(Some(error)) => Err(error.clone().into()),
            Some(None) => {
                Ok(OpenFile::new_sheet(path, self.library.grid_of(path).cloned(), |it| {
                    self.is_open(it)
                }))
            }
            None => OpenFile::open(path),
        };
        match outcome {
            Ok(file) => self.add_tab(file),
            Err(error) if path.symlink_metadata().is_ok() => {
                self.broken = Some((path.into(), error));
            }
            _ => {}
        }
    }

    /// Opens the unsaved work that an editor left in the folder.
    pub(super) fn recover(&mut self) {
        let mut names = Vec::new();
        for backup in self.library.backups().to_vec() {
            match Backup::recover(&backup) {
                Ok((file, _)) if self.is_open(file.path()) => {}
                Ok((file, mut backup)) if !file.is_unsaved() => backup.discard(),
                Ok((file, backup)) => {
                    names.push(file_name(file.path()));
                    self.select_tab(self.tabs.len());
                    self.tabs.push(Tab::new(file, backup));
                }
                Err(error) => {
                    self.complain(format_args!("Unsaved work cannot be brought back: {error}"));
                }
            }
        }
        if !names.is_empty() && self.status.is_none() {
            self.status =
                Some(Ok(format!("Brought back the unsaved work on {}", names.join(", "))));
        }
    }

    pub(super) fn act(&mut self, request: Request) {
        self.status = None;
        match request {
            Request::Open(path) => self.open(&path),
            Request::New { kind, folder, images } => {
                self.dialog =
                    Some(Dialog::New { kind, images, name_form: FileNameForm::new(folder, kind) });
            }
            Request::Edit(edit) => {
                let costs =
                    self.file().map(|file| file.costs(&edit, &self.library)).unwrap_or_default();
                match costs.is_empty() {
                    true => self.edit(edit),
                    false => self.dialog = Some(Dialog::InUse { edit: Box::new(edit), costs }),
                }
            }
            Request::Reveal(path, definition) => {
                // An include may lead through a link, or out of the folder and back.
                let path = if self.is_open(&path) { path } else { Disk.canonical(&path) };
                self.open(&path);
                if let Some(tab) = self.tab().filter(|tab| tab.file().path() == path) {
                    tab.reveal(&definition);
                }
            }
            Request::Relink(written) => self.dialog = Some(Dialog::Relink(written)),
            Request::OpenFolder => {
                self.dialog = Some(Dialog::Folder(FolderChooser::new(self.library.root())));
            }
            Request::ExportGif => self.ask_about_gif(),
            Request::Pick(purpose) => {
                self.dialog = Some(Dialog::Pick(Box::new(Picker::new(purpose, None))));
            }
            Request::Use(purpose, files) => self.use_assets(purpose, &files),
            Request::Add(files) => {
                if let Some(purpose) = self.tab().and_then(|tab| tab.usual_purpose()) {
                    self.use_assets(purpose, &files);
                }
            }
            Request::Undo => self.file_mut().into_iter().for_each(OpenFile::undo),
            Request::Redo => self.file_mut().into_iter().for_each(OpenFile::redo),
            Request::Save => self.save(None, &[]),
            Request::SaveAs => {
                self.dialog = self.file().map(|file| Dialog::SaveAs(FileNameForm::of(file)));
            }
            Request::Reload => {
                if let Some(Err(error)) = self.file_mut().map(OpenFile::reload) {
                    self.complain(error);
                }
            }
            Request::Select(index) | Request::Close(index) if index >= self.tabs.len() => {}
            Request::Select(index) => self.select_tab(index),
            Request::Close(index) if !self.tabs[index].file().is_unsaved() => {
                self.remove_tab(index);
            }
            Request::Close(index) => {
                self.select_tab(index);
                self.closing = Some(Closing::Tab);
            }
            Request::Quit => self.closing = Some(Closing::Window),
            Request::Complain(message) => self.complain(message),
        }
    }

    pub(super) fn show_dialog(&mut self, ctx: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let open: Vec<_> = self.tabs.iter().map(|tab| tab.file().path()).collect();
        let is_export = matches!(dialog, Dialog::Export(_));
        let in_use = self.tabs.iter().filter(|_| is_export).flat_map(|tab| tab.file().files_used());
        let cx = dialogs::DialogContext {
            in_use: in_use.collect(),
            library: &self.library,
            open: &open,
            active: open.get(self.active).copied(),
        };
        let Some(answer) = dialog.show(ctx, &cx, &mut self.thumbnails) else {
            self.dialog = Some(dialog);
            return;
        };
        ctx.request_repaint();
        match answer {
            Answer::Cancel => self.closing = None,
            Answer::Create { kind: NewKind::Scene, path, .. } => {
                self.add_tab(OpenFile::new_scene(path));
            }
            Answer::Create { kind: NewKind::Clip, path, images } => {
                self.add_tab(OpenFile::new_clip(path));
                self.act(Request::Add(images));
            }
            Answer::Edit(edit) => {
                self.status = None;
                self.edit(edit);
            }
            Answer::Folder(path) => self.open_folder(ctx, &path),
            Answer::Exported(path) => {
                self.status = Some(Ok(format!("Exported {}", file_name(&path))));
            }
            Answer::Save { path, accepted } => self.save(path, &accepted),
            Answer::Discard => self.remove_tab(self.active),
        }
    }

    /// Asks about the next unsaved file that is to close, or closes if there is none.
    pub(super) fn go_on_closing(&mut self, ctx: &Context) {
        let Some(closing) = self.closing.filter(|_| self.dialog.is_none()) else { return };
        let is_in_the_way = |&index: &usize| {
            (closing == Closing::Window || index == self.active)
                && self.tabs[index].file().is_unsaved()
        };
        match ((0..self.tabs.len()).find(is_in_the_way), closing) {
            (Some(index), _) => {
                self.select_tab(index);
                self.dialog = Some(Dialog::Unsaved);
            }
            (None, Closing::Tab) => self.remove_tab(self.active),
            (None, Closing::Window) => {
                self.closing = None;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        ctx.request_repaint();
    }

    /// Lists another folder. The files that are open stay so.
    fn open_folder(&mut self, ctx: &Context, path: &Path) {
        match Library::open(path) {
            Ok(library) => {
                ctx.send_viewport_cmd(ViewportCommand::Title(Self::title(&library)));
                self.library = library;
                self.browser = Browser::default();
                self.status = None;
                self.recover();
            }
            Err(error) => {
                self.complain(format_args!("{}: it cannot be opened: {error}", path.display()));
            }
        }
    }

    fn ask_about_gif(&mut self) {
        let Some(tab) = self.tab() else { return };
        let loaded = tab.file().loaded().map_err(|error| error.clone().into());
        match loaded.and_then(|loaded| Gif::of(loaded, tab.clip().cloned())) {
            Ok(gif) => {
                self.dialog = Some(Dialog::Export(Box::new(Exporter::new(gif, tab.file().path()))));
            }
            Err(error) => self.complain(format_args!("It cannot be exported: {error}")),
        }
    }

    fn is_open(&self, path: &Path) -> bool {
        self.tabs.iter().any(|tab| tab.file().path() == path)
    }

    fn tab(&mut self) -> Option<&mut Tab> {
        self.tabs.get_mut(self.active).filter(|_| self.broken.is_none())
    }

    fn file_mut(&mut self) -> Option<&mut OpenFile> {
        self.tab().map(Tab::file_mut)
    }

    fn select_tab(&mut self, index: usize) {
        self.active = index;
        self.broken = None;
    }

    fn add_tab(&mut self, file: OpenFile) {
        self.select_tab(self.tabs.len());
        self.tabs.push(Tab::new(file, Backup::default()));
    }

    fn remove_tab(&mut self, index: usize) {
        self.tabs.remove(index).close();
        self.active -= usize::from(index < self.active);
        self.active = self.active.min(self.tabs.len().saturating_sub(1));
        self.closing.take_if(|closing| *closing == Closing::Tab);
    }

    fn edit(&mut self, edit: Edit) {
        if let Some(Err(error)) = self.tab().map(|tab| tab.apply(edit)) {
            self.complain(format_args!("That was not done: {error}"));
        }
        if let Some(tab) = self.tabs.get(self.active) {
            self.library.remember_grids(tab.file());
        }
    }

    fn use_assets(&mut self, purpose: Purpose, files: &[PathBuf]) {
        let assets: Vec<_> = files.iter().filter_map(|file| self.library.get(file)).collect();
        let Some(first) = assets.first() else { return };
        // Otherwise, dragging one of them next would bring them all again.
        self.browser.deselect();
        if let Some(error) = assets.iter().find_map(|asset| asset.error()).cloned() {
            return self.complain(error);
        }
        let parts = assets.iter().filter_map(|asset| asset.contents()).flat_map(|it| &it.parts);
        let sources: Vec<_> =
            parts.map(|part| part.source.clone()).filter(|it| purpose.takes(it)).collect();
        let has_frames = |asset: &&Asset| {
            asset.kind() == AssetKind::Sheet
                || assets.len() == 1 && self.library.grid_of(asset.path()).is_some()
        };
        let sheet = assets.iter().copied().find(has_frames);
        if sheet.is_some() || sources.len() > assets.len() {
            let file = sheet.unwrap_or(first).path().to_owned();
            self.dialog = Some(Dialog::Pick(Box::new(Picker::new(purpose, Some(file)))));
        } else if sources.is_empty() {
            self.complain(format!("{} has nothing that can go there.", file_name(first.path())));
        } else {
            purpose.edits(sources).into_iter().for_each(|edit| self.edit(edit));
        }
    }

    fn save(&mut self, path: Option<PathBuf>, accepted: &[Hazard]) {
        let Some(file) = self.file_mut() else { return };
        let path = path.unwrap_or_else(|| file.path().into());
        match file.save_as(&path, accepted) {
            Ok(()) => {
                self.status = Some(Ok(format!("Saved {}", file_name(&path))));
                self.poll();
            }
            Err(SaveError::Hazards(hazards)) => {
                self.dialog = Some(Dialog::Hazards { path, hazards });
            }
            Err(error) => {
                self.dialog = Some(Dialog::NotSaved(without_root(self.library.root(), error)));
            }
        }
    }

    pub(super) fn complain(&mut self, message: impl std::fmt::Display) {
        self.status = Some(Err(without_root(self.library.root(), message)));
    }
}
