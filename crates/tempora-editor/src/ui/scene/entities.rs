//! The list of a scene's entities.

use std::collections::HashMap;

use egui::{Align2, Key, Modifiers, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use tempora::Name;
use tempora::assets::document::{Document, EntityDoc};

use super::SceneEditor;
use crate::model::Edit;
use crate::ui::context::{PanelContext, Request};
use crate::ui::purpose::Purpose;
use crate::ui::widgets::{self, Font, theme};

const ROW_HEIGHT: f32 = 21.0;
/// Deeper entities are indented no further.
const MOST_INDENTS: usize = 6;

impl SceneEditor {
    pub(super) fn entities(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, document: &Document) {
        ui.horizontal(|ui| {
            widgets::title(ui, "Entities");
            widgets::from_right(ui, |ui| self.entity_buttons(ui, cx));
        });
        let named = document.entities.iter().filter_map(|it| Some((it.name.as_ref()?, it)));
        let named: HashMap<&Name, &EntityDoc> = named.collect();
        ui.spacing_mut().item_spacing.y = 0.0;
        // The first row is the scene itself.
        let count = document.entities.len() + 1;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
            if std::mem::take(&mut self.scrolls_to_selection)
                && let Some(index) = self.selected
            {
                let down = ((index + 1) as f32 - rows.start as f32) * ROW_HEIGHT;
                let corner = ui.cursor().min + vec2(0.0, down);
                let row = egui::Rect::from_min_size(corner, vec2(1.0, ROW_HEIGHT));
                ui.scroll_to_rect(row.expand2(vec2(0.0, ROW_HEIGHT)), None);
            }
            for index in rows.map(|row| row.checked_sub(1)) {
                let entity = index.map(|index| &document.entities[index]);
                let ancestors =
                    std::iter::successors(entity, |it| named.get(it.parent.as_ref()?).copied());
                let (name, note) =
                    entity.map_or(("Scene".into(), String::new()), |it| (label(it), parts(it)));
                let depth = ancestors.take(MOST_INDENTS).count();
                if row(ui, &name, &note, depth, self.selected == index) {
                    self.selected = index;
                }
            }
        });
    }

    fn entity_buttons(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>) {
        let mut button =
            |text| ui.add_enabled(self.selected.is_some(), egui::Button::new(text)).clicked();
        let (removes, duplicates) = (button("Remove"), button("Duplicate"));
        ui.menu_button("Add", |ui| {
            if ui.button("A clip or a picture…").clicked() {
                cx.ask(Request::Pick(Purpose::NewEntity(self.middle())));
            }
            if ui.button("An empty entity").clicked() {
                cx.edit(Edit::AddEntity { source: None, position: self.middle() });
            }
        });
        let Some(entity) = self.selected else { return };
        if removes || cx.pressed_delete(ui) {
            cx.edit(Edit::RemoveEntity(entity));
        } else if duplicates || cx.pressed(ui, Modifiers::COMMAND, Key::D) {
            cx.edit(Edit::DuplicateEntity(entity));
        }
    }
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, name: &str, note: &str, depth: usize, is_selected: bool) -> bool {
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_selected, name));
    let painter = ui.painter();
    if let Some(fill) = theme::highlight(is_selected, response.hovered()) {
        painter.rect_filled(area, 4.0, fill);
    }
    let words =
        area.with_min_x(area.left() + 6.0 + 12.0 * depth as f32).with_max_x(area.right() - 12.0);
    let note_width = Font::NOTE.width(painter, note).min(words.width() / 2.0);
    let (left, right) = words.split_left_right_at_x(words.right() - note_width - 4.0);
    Font::BODY.write(painter, left, Align2::LEFT_CENTER, name);
    Font::NOTE.lit(is_selected).write(painter, right, Align2::RIGHT_CENTER, note);
    response.clicked()
}

/// An entity's name, or else what it shows.
pub(super) fn label(entity: &EntityDoc) -> String {
    let (animator, sprite) = (entity.animator.as_ref(), entity.sprite.as_ref());
    let animated = || animator?.machine.as_ref().or_else(|| animator?.clip.as_ref()?.one());
    let still = || sprite?.text.as_ref().or_else(|| sprite?.frame.as_ref()?.one());
    let layered = || entity.layer.as_ref()?.frame.as_ref();
    match (&entity.name, animated().or_else(still).or_else(layered)) {
        (Some(name), _) => name.to_string(),
        (None, Some(shown)) => format!("({shown})"),
        (None, None) => "(unnamed)".into(),
    }
}

fn parts(entity: &EntityDoc) -> String {
    let copies = format!("×{}", entity.copies.count);
    let parts = [
        (entity.camera.is_some(), "camera"),
        (entity.layer.is_some(), "layer"),
        (entity.animator.is_some(), "animator"),
        (entity.sprite.is_some() && entity.animator.is_none(), "sprite"),
        (!entity.emitters.is_empty(), "particles"),
        (entity.copies.count != 1, &copies),
    ];
    parts.iter().filter(|(has, _)| *has).map(|&(_, part)| part).collect::<Vec<_>>().join(", ")
}
