//! The clip editor: a preview, a strip of frames and an inspector.

mod inspector;
mod strip;

use std::collections::BTreeSet;

use egui::{
    CentralPanel, Frame, Key, Label, Modifiers, Panel, Rect, RichText, ScrollArea, Stroke, Ui, vec2,
};
use glam::Vec2;
use tempora::assets::{LoadError, LoadedScene};
use tempora::{Color, Name};

use super::desk::{Desk, DraggedAssets, Request, frame_time};
use super::picker::Purpose;
use super::screens::Screen;
use super::widgets::{self, Icon, Pen, Ruler, Viewport, theme};
use crate::model::{ClipPlayer, Draft, Edit, FrameEdit};

pub(super) struct ClipEditor {
    name: Name,
    player: ClipPlayer,
    viewport: Viewport,
    selected: BTreeSet<usize>,
    /// The frame that the strip is to scroll to.
    reveal: Option<usize>,
    has_onion_skin: bool,
    /// How many frames the onion skin shows on each side.
    onion_reach: usize,
}

impl ClipEditor {
    pub(super) fn new(name: Name) -> Self {
        Self {
            name,
            player: ClipPlayer::new(),
            viewport: Viewport::default(),
            selected: BTreeSet::new(),
            reveal: None,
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

    pub(super) fn take(&mut self, loaded: &LoadedScene) {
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
        self.reveal = Some(first);
        if before > 0 && !self.player.is_playing() {
            self.player.go_to(first);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, draft: &Draft) {
        let Some(written) = draft.document().clips.get(&self.name) else { return };
        let mut clip = written.clone();
        clip.frames = draft.art().frames_of(written);
        let count = clip.frames.len();
        self.selected.retain(|&index| index < count);
        if self.player.is_playing() {
            self.player.step(frame_time(ui));
        }

        let inspector = Panel::right("clip inspector").frame(theme::panel()).resizable(false);
        inspector.exact_size(300.0).show(ui, |ui| {
            let mut edited = clip.clone();
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| inspector::show(ui, &self.name, &mut edited, &self.selected));
            if widgets::differs(&edited, &clip) {
                // Runs such as `hero#0-7` stay as written until one of their frames changes.
                if !widgets::differs(&edited.frames, &clip.frames) {
                    edited.frames.clone_from(&written.frames);
                }
                desk.edit(Edit::SetClip { clip: self.name.clone(), to: edited });
            }
        });
        Panel::bottom("frames").frame(theme::panel()).resizable(false).show(ui, |ui| {
            ui.horizontal(|ui| self.frame_buttons(ui, desk, count));
            self.scrubber(ui);
            self.strip(ui, desk, &clip, draft.art());
        });
        Panel::top("clip transport")
            .frame(theme::panel())
            .show(ui, |ui| ui.horizontal(|ui| self.transport(ui, desk)));
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| self.preview(ui, desk, count));
    }

    fn edit(&self, desk: &mut Desk<'_>, edit: FrameEdit) {
        desk.edit(Edit::Frames { clip: self.name.clone(), edit });
    }

    fn adding_at(&self, at: usize) -> Purpose {
        Purpose::Frames { clip: self.name.clone(), at }
    }

    fn select_frame_on_show(&mut self) {
        self.selected = self.player.frame().into_iter().collect();
        self.reveal = self.player.frame();
    }

    fn transport(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        let back = Icon::Previous.button(ui, "Previous frame").clicked()
            || desk.pressed(ui, Modifiers::NONE, Key::ArrowLeft);
        let is_playing = self.player.is_playing();
        if Icon::transport(ui, is_playing) || desk.pressed(ui, Modifiers::NONE, Key::Space) {
            self.player.set_playing(!is_playing);
            if is_playing {
                self.select_frame_on_show();
            }
        }
        let on = Icon::Next.button(ui, "Next frame").clicked()
            || desk.pressed(ui, Modifiers::NONE, Key::ArrowRight);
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
        widgets::from_right(ui, |ui| self.viewport.buttons(ui));
    }

    fn frame_buttons(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, count: usize) {
        if ui.button("Add frames…").clicked() {
            desk.ask(Request::Pick(self.adding_at(count)));
        }
        if desk.pressed(ui, Modifiers::COMMAND, Key::A) {
            self.selected = (0..count).collect();
        }
        let has_selection = !self.selected.is_empty();
        let mut button = |text| ui.add_enabled(has_selection, egui::Button::new(text)).clicked();
        let (duplicates, removes) = (button("Duplicate"), button("Remove"));
        if has_selection && (duplicates || desk.pressed(ui, Modifiers::COMMAND, Key::D)) {
            self.edit(desk, FrameEdit::Duplicate(self.selected.clone()));
        }
        if has_selection && (removes || desk.pressed_delete(ui)) {
            self.edit(desk, FrameEdit::Remove(self.selected.clone()));
        }
        if let Some(frame) = self.player.frame() {
            let (at, length) = (self.player.position().as_secs(), self.player.length().as_secs());
            let text = format!("Frame {} of {count}  ·  {at:.2} of {length:.2} s", frame + 1);
            widgets::from_right(ui, |ui| ui.add(Label::new(RichText::new(text).weak()).truncate()));
        }
    }

    /// A ruler over a bar for each showing of a frame, as wide as it lasts.
    fn scrubber(&mut self, ui: &mut Ui) {
        let (_, area) = ui.allocate_space(vec2(ui.available_width(), Ruler::HEIGHT + 16.0));
        let ruler = Ruler { span: area.x_range(), length: self.player.length() };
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
        let ends = slots.iter().skip(1).map(|&(start, _)| start).chain([ruler.length]);
        for (&(start, frame), end) in slots.iter().zip(ends) {
            let bar = Rect::from_x_y_ranges(
                ruler.x(start)..=ruler.x(end) - 1.0,
                area.top() + Ruler::HEIGHT..=area.bottom(),
            );
            if bar.width() >= 0.5 {
                let is_selected = self.selected.contains(&frame);
                painter.rect_filled(
                    bar,
                    2.0,
                    if is_selected { theme::SELECTED } else { theme::RAISED },
                );
            }
            if bar.width() >= 18.0 {
                Pen::NOTE.colored(theme::TEXT).center(painter, bar, &(frame + 1).to_string());
            }
        }
        ruler.paint_playhead(painter, self.player.position(), area.y_range());
    }

    fn preview(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, count: usize) {
        // Centred on the origin, so that an offset is seen to move its frame.
        let reach =
            self.player.bounds().map_or(Vec2::splat(32.0), |it| it.min.abs().max(it.max.abs()));
        let (response, lens) =
            self.viewport.show(ui, "Clip preview", tempora::Rect::around(Vec2::ZERO, reach * 2.4));
        self.viewport.pan(&response);
        if let Some(assets) = response.dnd_release_payload::<DraggedAssets>() {
            desk.ask(Request::Use(self.adding_at(count), assets.0.clone()));
        }

        let (painter, origin) = (ui.painter_at(lens.area), lens.to_screen(Vec2::ZERO));
        widgets::checkerboard(&painter, lens.area, origin);
        if count == 0 {
            let text = "Drag images here from the left, or press Add frames.";
            return Pen::BODY.colored(theme::FAINT).center(&painter, lens.area, text);
        }
        let axis = Stroke::new(1.0, theme::FAINT.gamma_multiply(0.3));
        painter.hline(lens.area.x_range(), origin.y, axis);
        painter.vline(origin.x, lens.area.y_range(), axis);
        let onion = if self.has_onion_skin { self.onion_reach } else { 0 };
        desk.screens.draw(ui, Screen::Main, lens.area, Color::TRANSPARENT, |size| {
            self.player.look(&lens.camera(size), onion)
        });
    }
}
