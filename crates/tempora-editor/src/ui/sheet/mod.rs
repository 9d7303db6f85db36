//! The sheet editor: a `canvas` with one frame or the whole picture, a strip of the frames, and an
//! `inspector` of the grid, the pivots, the slices and the clips.

mod canvas;
mod inspector;

use std::collections::BTreeSet;

use egui::{
    CentralPanel, Frame, Key, Modifiers, Panel, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind,
    Ui, WidgetInfo,
};
use tempora::Name;
use tempora::assets::document::SheetDoc;
use tempora::assets::{ImportedSheet, LoadError, LoadedScene};

use super::context::{PanelContext, frame_time};
use super::widgets::{self, Font, Icon, PanZoom, Tile, theme};
use crate::model::{ClipPlayer, Edit, OpenFile, SheetEdit};

#[derive(Default)]
pub(super) struct SheetEditor {
    name: Name,
    /// The frame on show.
    frame: usize,
    /// The frames that a change applies to. With none, it applies to all.
    selected: BTreeSet<usize>,
    /// The index of the slice whose place is in the inspector.
    slice: Option<usize>,
    /// The clip that plays.
    clip: Option<Name>,
    player: ClipPlayer,
    /// Whether the canvas has the whole picture, in place of a frame.
    shows_picture: Option<bool>,
    scrolls_to_frame: bool,
    pan_zoom: PanZoom,
}

/// A sheet as its document has it, and as that loaded.
#[derive(Clone, Copy)]
struct Subject<'a> {
    doc: &'a SheetDoc,
    sheet: &'a ImportedSheet,
}

impl SheetEditor {
    pub(super) fn new(name: Name) -> Self {
        Self { name, ..Self::default() }
    }

    pub(super) fn name(&self) -> &Name {
        &self.name
    }

    pub(super) fn error(&self) -> Option<&LoadError> {
        self.clip.as_ref().and(self.player.error())
    }

    pub(super) fn load(&mut self, loaded: &LoadedScene) {
        if let Some(clip) = &self.clip {
            self.player.show(loaded, &format!("{}/{clip}", self.name));
        }
    }

    /// Selects the slice that an edit made.
    pub(super) fn follow(&mut self, edit: &SheetEdit, file: &OpenFile) {
        if let (SheetEdit::AddSlice { .. }, Some(doc)) =
            (edit, file.document().sheets.get(&self.name))
        {
            self.slice = doc.slices.len().checked_sub(1);
            self.shows_picture = Some(false);
        }
    }

    /// Returns the area of the canvas.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile) -> Rect {
        let found = file.document().sheets.get(&self.name).zip(file.scope().sheet(&self.name));
        let Some((doc, sheet)) = found.filter(|(_, sheet)| !sheet.frames.is_empty()) else {
            return ui.available_rect_before_wrap();
        };
        let subject = Subject { doc, sheet };
        let clip = sheet.clips.iter().find(|clip| Some(&clip.name) == self.clip.as_ref());
        match clip.filter(|_| self.player.is_playing()) {
            Some(clip) => {
                self.player.step(frame_time(ui));
                self.frame = self
                    .player
                    .frame()
                    .and_then(|nth| clip.frames.get(nth).copied())
                    .unwrap_or(self.frame);
            }
            None => self.clip = None,
        }
        self.frame = self.frame.min(sheet.frames.len() - 1);
        self.selected.retain(|&index| index < sheet.frames.len());
        self.slice.take_if(|&mut index| index >= doc.slices.len());

        let inspector = Panel::right("sheet inspector").frame(theme::panel()).resizable(false);
        inspector.exact_size(320.0).show(ui, |ui| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.inspector(ui, cx, file, subject));
        });
        Panel::bottom("sheet frames").frame(theme::panel()).resizable(false).show(ui, |ui| {
            ui.horizontal(|ui| self.selection_row(ui, cx, sheet));
            self.strip(ui, cx, sheet);
        });
        Panel::top("sheet transport")
            .frame(theme::panel())
            .show(ui, |ui| ui.horizontal(|ui| self.transport(ui, cx, sheet)));
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| self.canvas(ui, cx, subject)).inner
    }

    fn edit(&self, cx: &mut PanelContext<'_>, edit: SheetEdit) {
        cx.edit(Edit::Sheet { sheet: self.name.clone(), edit });
    }

    /// The frames that a change applies to.
    fn frames(&self, sheet: &ImportedSheet) -> BTreeSet<usize> {
        if self.selected.is_empty() {
            (0..sheet.frames.len()).collect()
        } else {
            self.selected.clone()
        }
    }

    /// Shows a frame, and selects it alone or along with others.
    fn choose(&mut self, frame: usize, modifiers: Modifiers) {
        widgets::select(&mut self.selected, frame, modifiers);
        self.frame = frame;
        self.clip = None;
    }

    fn transport(&mut self, ui: &mut Ui, cx: &PanelContext<'_>, sheet: &ImportedSheet) {
        let count = sheet.frames.len();
        for (icon, name, key, step) in [
            (Icon::Previous, "Previous frame", Key::ArrowLeft, count - 1),
            (Icon::Next, "Next frame", Key::ArrowRight, 1),
        ] {
            if icon.button(ui, name).clicked() || cx.pressed(ui, Modifiers::NONE, key) {
                self.choose((self.frame + step) % count, Modifiers::NONE);
                self.scrolls_to_frame = true;
            }
        }
        ui.add_space(10.0);
        ui.spacing_mut().item_spacing.x = 3.0;
        // A lone image is opened to be cut.
        let shows_picture = self.shows_picture.get_or_insert(count == 1);
        ui.selectable_value(shows_picture, false, "Frame");
        ui.selectable_value(shows_picture, true, "Whole picture");
        widgets::from_right(ui, |ui| self.pan_zoom.buttons(ui));
    }

    fn selection_row(&mut self, ui: &mut Ui, cx: &PanelContext<'_>, sheet: &ImportedSheet) {
        let all = ui.add_enabled(!self.selected.is_empty(), egui::Button::new("All frames"));
        if all.clicked() {
            self.selected.clear();
        }
        if cx.pressed(ui, Modifiers::COMMAND, Key::A) {
            self.selected = (0..sheet.frames.len()).collect();
        }
        ui.weak(match self.selected.len() {
            0 => {
                "Pivots and slices change on every frame. Select some to change only those.".into()
            }
            count => {
                format!("Pivots and slices change on {count} of {} frames.", sheet.frames.len())
            }
        });
    }

    fn strip(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, sheet: &ImportedSheet) {
        let scroll_to = std::mem::take(&mut self.scrolls_to_frame).then_some(self.frame);
        let show = |ui: &mut Ui, index: usize, area| {
            let response = ui.interact(area, ui.make_persistent_id(index), Sense::CLICK);
            let is_selected = self.selected.contains(&index);
            response.widget_info(|| {
                WidgetInfo::selected(Role::ListItem, true, is_selected, format!("Frame #{index}"))
            });
            let (name, number) = (widgets::frame_name((sheet, index)), format!("#{index}"));
            let tile = Tile {
                name: (&name, Font::CAPTION),
                note: (&number, Font::NOTE.lit(is_selected)),
                is_selected,
            };
            cx.thumbnails.frame(
                ui.painter(),
                tile.paint(ui.painter(), &response),
                Some((sheet, index)),
            );
            if index == self.frame {
                ui.painter().rect_stroke(
                    area,
                    5.0,
                    Stroke::new(1.5, theme::LIVE),
                    StrokeKind::Outside,
                );
            }
            if response.clicked() {
                self.choose(index, ui.input(|input| input.modifiers));
            }
        };
        Tile::strip(ui, sheet.frames.len(), scroll_to, show, |_, _| {});
    }
}
