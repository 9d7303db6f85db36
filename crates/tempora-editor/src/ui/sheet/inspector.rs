//! A sheet's file and grid, its pivots, its slices and its clips.

use egui::{Button, Label, Ui};
use glam::{IVec2, UVec2, Vec2};
use tempora::Filter;
use tempora::assets::Format;
use tempora::assets::document::{SheetDoc, SliceKeyDoc};

use super::{SheetEditor, Subject};
use crate::model::{OpenFile, SheetEdit, count, default_with, key_on, point_key};
use crate::ui::context::{PanelContext, Request};
use crate::ui::cutter;
use crate::ui::widgets::form::{self, COUNT, FPS, PIXELS, PLAIN};
use crate::ui::widgets::{self, Icon, differs, file_name};

/// No more of a sheet's clips are listed.
const MOST_CLIPS: usize = 200;

impl SheetEditor {
    pub(super) fn inspector(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        subject: Subject<'_>,
    ) {
        let Subject { doc, sheet } = subject;
        widgets::heading(ui, "Sheet", &self.name);
        if file.is_new() {
            form::note(
                ui,
                &format!(
                    "What you change here is saved as {}, which scenes can use in its place.",
                    file_name(file.path())
                ),
            );
        }
        let mut edited = doc.clone();
        if let Some(written) = &doc.file
            && form::source_button(ui, "File", written)
        {
            cx.ask(Request::Relink(written.clone()));
        }
        let filters = [
            (None, "As the file says"),
            (Some(Filter::Nearest), "Nearest"),
            (Some(Filter::Linear), "Linear"),
            (Some(Filter::Mipmapped), "Mipmapped"),
        ];
        form::choice(ui, "Filter", &mut edited.filter, &filters);
        if let ([page], Format::Grid | Format::Images, Some(_)) =
            (&sheet.pages[..], sheet.format, &doc.file)
            && let Some(image) = page.image.as_ref().filter(|_| !doc.pack)
        {
            form::section(ui, "Grid", |ui| cutter::rows(ui, &mut edited.grid, image.size()));
        }
        form::section(ui, "Pivot and slices", |ui| {
            let pivot = sheet.frames[self.frame].pivot.unwrap_or(Vec2::splat(0.5));
            let mut to = pivot;
            form::value(ui, "Pivot", &mut to, PLAIN);
            if differs(&to, &pivot) {
                self.edit(cx, SheetEdit::Pivot { frames: self.frames(sheet), to });
            }
            self.slice_rows(ui, cx, subject);
        });
        form::section(ui, "Clips", |ui| self.clips(ui, cx, file, subject, &mut edited));
        if differs(&edited, doc) {
            self.edit(cx, SheetEdit::Set(Box::new(edited)));
        }
    }

    fn slice_rows(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        Subject { doc, sheet }: Subject<'_>,
    ) {
        let size = sheet.frames[self.frame].source_size;
        let usual_box = default_with(|it: &mut SliceKeyDoc| {
            let (corner, size) = ((size / 4).as_ivec2(), (size / 2).max(UVec2::splat(2)));
            it.bounds = (corner.x, corner.y, size.x, size.y);
        });
        form::row(ui, "Add", |ui| {
            let socket = point_key((size / glam::uvec2(2, 8)).as_ivec2());
            for (text, name, key) in
                [("Hit box", "hit box", usual_box.clone()), ("Socket", "socket", socket)]
            {
                if ui.button(text).clicked() {
                    self.edit(cx, SheetEdit::AddSlice { name: name.into(), key });
                }
            }
        });
        for (index, slice) in doc.slices.iter().enumerate() {
            ui.push_id(index, |ui| {
                let is_open = self.slice == Some(index);
                let goes = form::row(ui, "Slice", |ui| {
                    widgets::before_cross(ui, &format!("Remove the slice {}", slice.name), |ui| {
                        let button = Button::selectable(is_open, slice.name.as_str()).truncate();
                        if ui.add(button).clicked() {
                            self.slice = (!is_open).then_some(index);
                        }
                    })
                });
                if goes {
                    self.edit(cx, SheetEdit::RemoveSlice(index));
                }
                if !is_open {
                    return;
                }
                if let Some(to) = form::text(ui, "Name", &slice.name) {
                    self.edit(cx, SheetEdit::RenameSlice { slice: index, to });
                }
                let key = key_on(slice, self.frame);
                let shown = slice.keys.iter().find(|it| it.bounds.2.min(it.bounds.3) > 0);
                let mut to = key.clone();
                key_rows(
                    ui,
                    &mut to,
                    shown.map_or(usual_box.clone(), |it| key_on(slice, it.frame)),
                );
                if to != key {
                    self.edit(
                        cx,
                        SheetEdit::PlaceSlice { slice: index, frames: self.frames(sheet), to },
                    );
                }
            });
        }
    }

    fn clips(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        Subject { doc, sheet }: Subject<'_>,
        edited: &mut SheetDoc,
    ) {
        let button = ui
            .add_enabled(!self.selected.is_empty(), Button::new("New clip of the selected frames"));
        if button.clicked() {
            self.edit(cx, SheetEdit::AddClip(self.selected.clone()));
        }
        for (nth, clip) in sheet.clips.iter().enumerate().take(MOST_CLIPS) {
            let own = doc
                .clips
                .iter()
                .position(|(name, _)| *name == clip.name)
                .filter(|&it| it < edited.clips.0.len());
            ui.push_id(nth, |ui| {
                ui.horizontal(|ui| {
                    let is_playing = self.clip.as_ref() == Some(&clip.name);
                    let (icon, verb) =
                        if is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
                    if icon.button(ui, &format!("{verb} {}", clip.name)).clicked() {
                        self.clip = (!is_playing).then(|| clip.name.clone());
                        self.selected = clip.frames.iter().copied().collect();
                        self.frame = clip.frames.first().copied().unwrap_or_default();
                        self.shows_picture = Some(false);
                        self.scrolls_to_frame = true;
                        file.loaded().into_iter().for_each(|loaded| self.load(loaded));
                        self.player.seek(tempora::Time::ZERO);
                        self.player.set_playing(true);
                    }
                    let Some(own) = own else {
                        ui.add(Label::new(clip.name.as_str()).truncate());
                        widgets::from_right(ui, |ui| {
                            ui.weak(count(clip.frames.len(), "frame", "frames"))
                        });
                        return;
                    };
                    let (name, settings) = &mut edited.clips.0[own];
                    if let Some(to) = form::name(ui, "Clip name", name, 130.0) {
                        self.edit(cx, SheetEdit::RenameClip { clip: name.clone(), to });
                    }
                    form::Editable::edit(&mut settings.fps, ui, "Rate", &FPS);
                    if Icon::Cross.button(ui, &format!("Remove the clip {}", clip.name)).clicked() {
                        edited.clips.0.remove(own);
                    }
                });
                if let Some((_, settings)) = own.and_then(|own| edited.clips.0.get_mut(own)) {
                    form::plays(ui, &mut settings.plays);
                }
            });
        }
    }
}

/// Where a slice is on one frame. `usual` is where it goes when it is shown again.
fn key_rows(ui: &mut Ui, key: &mut SliceKeyDoc, usual: SliceKeyDoc) {
    let was_shown = key.bounds.2.min(key.bounds.3) > 0;
    let mut is_shown = was_shown;
    form::value(ui, "On this frame", &mut is_shown, PLAIN);
    if is_shown != was_shown {
        *key = if is_shown { usual } else { SliceKeyDoc::default() };
    }
    if !is_shown {
        return;
    }
    rectangle(ui, ["Corner", "Size"], &mut key.bounds);
    let mut stretches = key.center.is_some();
    form::value(ui, "Nine-slice", &mut stretches, PLAIN);
    let (.., width, height) = key.bounds;
    let usual = (
        (width / 3) as i32,
        (height / 3) as i32,
        (width - width / 3 * 2),
        (height - height / 3 * 2),
    );
    key.center = stretches.then(|| key.center.unwrap_or(usual));
    if let Some(center) = &mut key.center {
        rectangle(ui, ["Centre", "Centre size"], center);
    }
}

fn rectangle(ui: &mut Ui, names: [&str; 2], (x, y, width, height): &mut (i32, i32, u32, u32)) {
    let (mut corner, mut size) = (IVec2::new(*x, *y), UVec2::new(*width, *height));
    form::value(ui, names[0], &mut corner, PIXELS);
    form::value(ui, names[1], &mut size, COUNT);
    (*x, *y, *width, *height) = (corner.x, corner.y, size.x, size.y);
}
