//! The clip editor: a preview, a `strip` of frames and an `inspector`.
//!
//! The inspector changes a copy of the clip, and any difference becomes one edit.

mod inspector;
mod strip;

use std::collections::BTreeSet;

use egui::{
    CentralPanel, CursorIcon, Frame, Key, Label, Modifiers, Panel, Rect, RichText, ScrollArea,
    Stroke, Ui, vec2,
};
use glam::Vec2;
use tempora::assets::document::ClipDoc;
use tempora::assets::internal::has_extension;
use tempora::assets::{LoadError, LoadedScene};
use tempora::{Color, Name, Time, ms};

use super::context::{DraggedAssets, PanelContext, Request, frame_time};
use super::previews::PreviewSlot;
use super::purpose::Purpose;
use super::widgets::{self, Font, Icon, PanZoom, Ruler, theme};
use crate::model::{ClipPlayer, Definition, Edit, FrameEdit, OpenFile};

pub(super) struct ClipEditor {
    name: Name,
    player: ClipPlayer,
    pan_zoom: PanZoom,
    selected: BTreeSet<usize>,
    /// The frame that the strip is to scroll to.
    scroll_to: Option<usize>,
    ruler_length: Time,
    has_onion_skin: bool,
    /// How many frames the onion skin shows on each side.
    onion_reach: usize,
}

impl ClipEditor {
    pub(super) fn new(name: Name) -> Self {
        Self {
            name,
            player: ClipPlayer::new(),
            pan_zoom: PanZoom::default(),
            selected: BTreeSet::new(),
            scroll_to: None,
            ruler_length: Time::ZERO,
            has_onion_skin: false,
            onion_reach: 1,
        }
    }

    pub(super) fn name(&self) -> &Name {
        &self.name
    }

    pub(super) fn error(&self) -> Option<&LoadError> {
        self.player.error()
    }

    pub(super) fn load(&mut self, loaded: &LoadedScene) {
        self.player.show(loaded, &self.name);
    }

    /// Selects the frames that an edit placed, given how many there were before and after it.
    pub(super) fn follow(&mut self, edit: &FrameEdit, (before, after): (usize, usize)) {
        let (first, count) = match edit {
            FrameEdit::Add { at, .. } | FrameEdit::AddClip { at, .. } => {
                (before.min(*at), after.saturating_sub(before))
            }
            FrameEdit::Duplicate(frames) => {
                (frames.last().map_or(0, |last| last + 1), frames.len())
            }
            FrameEdit::Move { frames, before } => {
                (before - frames.range(..before).count(), frames.len())
            }
            FrameEdit::Remove(frames) => {
                (frames.first().map_or(0, |&first| first.min(after.saturating_sub(1))), 1)
            }
        };
        self.selected = (first..first + count).collect();
        self.scroll_to = Some(first);
        if before > 0 && !self.player.is_playing() {
            self.player.go_to(first);
        }
    }

    /// Returns the area of the preview.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile) -> Rect {
        let Some(written) = file.document().clips.get(&self.name) else {
            return ui.available_rect_before_wrap();
        };
        let mut clip = written.clone();
        clip.frames = file.scope().frames_of(written);
        let count = clip.frames.len();
        self.selected.retain(|&index| index < count);
        if self.player.is_playing() {
            self.player.step(frame_time(ui));
        }

        let inspector = Panel::right("clip inspector").frame(theme::panel()).resizable(false);
        inspector.exact_size(300.0).show(ui, |ui| {
            let mut edited = clip.clone();
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                inspector::show(ui, &self.name, &mut edited, &self.selected);
                self.sheet_button(ui, cx, file, &clip);
            });
            if widgets::differs(&edited, &clip) {
                // Runs such as `hero#0-7` stay as written until one of their frames changes.
                if !widgets::differs(&edited.frames, &clip.frames) {
                    edited.frames.clone_from(&written.frames);
                }
                cx.edit(Edit::SetClip { clip: self.name.clone(), to: edited });
            }
        });
        Panel::bottom("frames").frame(theme::panel()).resizable(false).show(ui, |ui| {
            ui.horizontal(|ui| self.frame_buttons(ui, cx, count));
            self.scrubber(ui, cx, &clip);
            self.strip(ui, cx, &clip, file.scope());
        });
        Panel::top("clip transport")
            .frame(theme::panel())
            .show(ui, |ui| ui.horizontal(|ui| self.transport(ui, cx)));
        CentralPanel::default()
            .frame(Frame::NONE)
            .show(ui, |ui| self.preview(ui, cx, count))
            .response
            .rect
    }

    /// The way to the sheet of the selected frame, if the file can hold changes to that.
    fn sheet_button(
        &self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        clip: &ClipDoc,
    ) {
        let frame =
            self.selected.first().and_then(|&index| file.scope().frame(&clip.frames[index].frame));
        let Some((sheet, _)) = frame.filter(|_| !has_extension(file.path(), &["esanim"])) else {
            return;
        };
        let name =
            file.scope().sheets().find(|(_, it)| std::ptr::eq(*it, sheet)).map(|(name, _)| name);
        if let Some((name, (path, _))) =
            name.and_then(|name| Some((name, file.scope().find(|it| &it.sheets, name)?)))
            && widgets::form::button(ui, "Pivot and hit boxes…")
        {
            cx.ask(Request::Reveal(path.into(), Definition::Sheet(name.clone())));
        }
    }

    fn edit(&self, cx: &mut PanelContext<'_>, edit: FrameEdit) {
        cx.edit(Edit::Frames { clip: self.name.clone(), edit });
    }

    fn adding_at(&self, at: usize) -> Purpose {
        Purpose::Frames { clip: self.name.clone(), at }
    }

    fn select_frame_on_show(&mut self) {
        self.selected = self.player.frame().into_iter().collect();
        self.scroll_to = self.player.frame();
    }

    fn transport(&mut self, ui: &mut Ui, cx: &PanelContext<'_>) {
        let back = Icon::Previous.button(ui, "Previous frame").clicked()
            || cx.pressed(ui, Modifiers::NONE, Key::ArrowLeft);
        let is_playing = self.player.is_playing();
        if Icon::transport(ui, is_playing) || cx.pressed(ui, Modifiers::NONE, Key::Space) {
            self.player.set_playing(!is_playing);
            if is_playing {
                self.select_frame_on_show();
            }
        }
        let on = Icon::Next.button(ui, "Next frame").clicked()
            || cx.pressed(ui, Modifiers::NONE, Key::ArrowRight);
        if back || on {
            self.player.step_frames(isize::from(on) - isize::from(back));
            self.select_frame_on_show();
        }
        ui.add_space(10.0);
        ui.checkbox(&mut self.has_onion_skin, "Onion skin")
            .on_hover_text("Earlier frames in red, and later ones in blue");
        if self.has_onion_skin {
            let reach = egui::DragValue::new(&mut self.onion_reach).range(1..=4).speed(0.05);
            ui.add(reach.prefix("± ")).accessible_name("Frames of onion skin");
        }
        widgets::from_right(ui, |ui| self.pan_zoom.buttons(ui));
    }

    fn frame_buttons(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, count: usize) {
        if ui.button("Add frames…").clicked() {
            cx.ask(Request::Pick(self.adding_at(count)));
        }
        if cx.pressed(ui, Modifiers::COMMAND, Key::A) {
            self.selected = (0..count).collect();
        }
        let has_selection = !self.selected.is_empty();
        let mut button = |text| ui.add_enabled(has_selection, egui::Button::new(text)).clicked();
        let (duplicates, removes) = (button("Duplicate"), button("Remove"));
        if has_selection && (duplicates || cx.pressed(ui, Modifiers::COMMAND, Key::D)) {
            self.edit(cx, FrameEdit::Duplicate(self.selected.clone()));
        }
        if has_selection && (removes || cx.pressed_delete(ui)) {
            self.edit(cx, FrameEdit::Remove(self.selected.clone()));
        }
        if let Some(frame) = self.player.frame() {
            let (at, length) = (self.player.position().as_secs(), self.player.length().as_secs());
            let text = format!("Frame {} of {count}  ·  {at:.2} of {length:.2} s", frame + 1);
            widgets::from_right(ui, |ui| ui.add(Label::new(RichText::new(text).weak()).truncate()));
        }
    }

    /// A ruler over a bar for each showing of a frame, as wide as it lasts. Its end is dragged
    /// to retime the frame, and the others that are selected with it.
    fn scrubber(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, clip: &ClipDoc) {
        let (_, area) = ui.allocate_space(vec2(ui.available_width(), Ruler::HEIGHT + 16.0));
        // The scale stands still during a drag, so that the end of a bar keeps up with the pointer.
        if ui.ctx().dragged_id().is_none() {
            self.ruler_length = self.player.length();
        }
        let ruler = Ruler { span: area.x_range(), length: self.ruler_length };
        if self.player.slots().is_empty() {
            return;
        }
        if let Some(time) = ruler.scrub(ui, area, "Clip scrubber") {
            self.player.set_playing(false);
            self.player.seek(time);
            self.select_frame_on_show();
        }
        let (painter, slots) = (ui.painter(), self.player.slots());
        ruler.paint(painter, area.top());
        let ends = slots.iter().skip(1).map(|&(start, _)| start).chain([self.player.length()]);
        for (slot, (&(start, frame), end)) in slots.iter().zip(ends).enumerate() {
            let height = area.top() + Ruler::HEIGHT..=area.bottom();
            let bar = Rect::from_x_y_ranges(ruler.x(start)..=ruler.x(end) - 1.0, height);
            if bar.width() >= 0.5 {
                let is_selected = self.selected.contains(&frame);
                let fill = if is_selected { theme::SELECTED } else { theme::RAISED };
                painter.rect_filled(bar, 2.0, fill);
            }
            if bar.width() >= 18.0 {
                Font::NOTE.colored(theme::TEXT).center(painter, bar, &(frame + 1).to_string());
            }
            let edge = bar.with_min_x(bar.right() - 4.0).with_max_x(bar.right() + 3.0);
            let (grip, is_wide) = (format!("End of bar {}", slot + 1), bar.width() >= 8.0);
            if !is_wide && !ui.ctx().is_being_dragged(ui.make_persistent_id(&grip)) {
                continue;
            }
            let grip = widgets::grip(ui, edge, &grip, CursorIcon::ResizeColumn);
            let frames =
                if self.selected.contains(&frame) { self.selected.clone() } else { [frame].into() };
            if let Some(drag) = widgets::drag(&grip, || end - start) {
                let duration = drag.held + ruler.time(drag.to.x) - ruler.time(drag.from.x);
                let duration = ms((duration.as_ms() / 5.0).round().max(1.0) as i64 * 5);
                let mut to = clip.clone();
                let chosen =
                    to.frames.iter_mut().enumerate().filter(|(index, _)| frames.contains(index));
                chosen.for_each(|(_, frame)| frame.duration = Some(duration));
                cx.edit(Edit::SetClip { clip: self.name.clone(), to });
            }
        }
        ruler.paint_playhead(painter, self.player.position(), area.y_range());
    }

    fn preview(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, count: usize) {
        // Centred on the origin, so that an offset is seen to move its frame.
        let reach =
            self.player.bounds().map_or(Vec2::splat(32.0), |it| it.min.abs().max(it.max.abs()));
        let (response, mapping) =
            self.pan_zoom.show(ui, "Clip preview", tempora::Rect::around(Vec2::ZERO, reach * 2.4));
        self.pan_zoom.pan(&response);
        if let Some(assets) = response.dnd_release_payload::<DraggedAssets>() {
            cx.ask(Request::Use(self.adding_at(count), assets.0.clone()));
        }

        let (painter, origin) = (ui.painter_at(mapping.area), mapping.to_screen(Vec2::ZERO));
        widgets::checkerboard(&painter, mapping.area, origin);
        if count == 0 {
            let text = "Drag images here from the left, or press Add frames.";
            return Font::BODY.colored(theme::FAINT).center(&painter, mapping.area, text);
        }
        let axis = Stroke::new(1.0, theme::FAINT.gamma_multiply(0.3));
        painter.hline(mapping.area.x_range(), origin.y, axis);
        painter.vline(origin.x, mapping.area.y_range(), axis);
        let onion = if self.has_onion_skin { self.onion_reach } else { 0 };
        cx.previews.draw(ui, PreviewSlot::Main, mapping.area, Color::TRANSPARENT, |size| {
            self.player.extract(&mapping.camera(size), onion)
        });
    }
}
