//! The list of a scene's entities, where they are selected and dragged to their parents.

use std::collections::HashMap;

use egui::{
    Align2, Key, Modifiers, Response, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo,
    vec2,
};
use tempora::Name;
use tempora::assets::document::{Document, EntityDoc};

use super::{Focus, SceneEditor};
use crate::model::{Edit, OpenFile, default_with, new_label, roots, unused};
use crate::ui::context::{PanelContext, Request};
use crate::ui::purpose::Purpose;
use crate::ui::widgets::{self, Font, theme};

const ROW_HEIGHT: f32 = 21.0;
/// Deeper entities are indented no further.
const MOST_INDENTS: usize = 6;

impl SceneEditor {
    pub(super) fn entities(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile) {
        let document = file.document();
        ui.horizontal(|ui| {
            widgets::title(ui, "Entities");
            widgets::from_right(ui, |ui| self.entity_buttons(ui, cx, file));
        });
        let tree = tree(document);
        ui.spacing_mut().item_spacing.y = 0.0;
        // The first row is the scene itself.
        let count = document.entities.len() + 1;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
            if std::mem::take(&mut self.scrolls_to_selection)
                && let Some(index) =
                    tree.iter().position(|&(index, _)| Some(index) == self.chosen())
            {
                let down = ((index + 1) as f32 - rows.start as f32) * ROW_HEIGHT;
                let corner = ui.cursor().min + vec2(0.0, down);
                let row = egui::Rect::from_min_size(corner, vec2(1.0, ROW_HEIGHT));
                ui.scroll_to_rect(row.expand2(vec2(0.0, ROW_HEIGHT)), None);
            }
            for place in rows.map(|row| row.checked_sub(1)) {
                let (index, depth) =
                    place.map_or((None, 0), |place| (Some(tree[place].0), tree[place].1));
                let entity = index.map(|index| &document.entities[index]);
                let (name, note) =
                    entity.map_or(("Scene".into(), String::new()), |it| (label(it), parts(it)));
                let is_selected =
                    index.map_or(self.selected.is_empty(), |it| self.selected.contains(&it));
                let response =
                    row(ui, ui.make_persistent_id(index), &name, &note, depth, is_selected);
                self.click_in_list(&response, &tree, place);
                self.drop_in_list(ui, &response, cx, document, index);
            }
        });
    }

    /// Follows a press on the row at a `place` in the tree, or on that of the scene.
    fn click_in_list(
        &mut self,
        response: &Response,
        tree: &[(usize, usize)],
        place: Option<usize>,
    ) {
        let (modifiers, entity) =
            (response.ctx.input(|input| input.modifiers), place.map(|it| tree[it].0));
        let anchor = tree.iter().position(|(index, _)| Some(index) == self.selected.first());
        if response.drag_started() && entity.is_some() {
            response.dnd_set_drag_payload(DraggedEntities);
        }
        let is_taken =
            response.drag_started() && entity.is_some_and(|it| !self.selected.contains(&it));
        if !response.clicked() && !is_taken {
            return;
        }
        match (place.zip(anchor), entity) {
            (Some((place, anchor)), _) if modifiers.shift => {
                let run =
                    tree[place.min(anchor)..=place.max(anchor)].iter().map(|&(index, _)| index);
                self.selected.truncate(1);
                self.selected.extend(run.filter(|&index| index != tree[anchor].0));
            }
            (_, Some(entity)) if modifiers.command => self.toggle(entity),
            _ => self.selected = entity.into_iter().collect(),
        }
        self.focus = Focus::Entities;
    }

    /// Makes the entity of a row, or the scene, the parent of those that are let go on it.
    fn drop_in_list(
        &self,
        ui: &Ui,
        response: &Response,
        cx: &mut PanelContext<'_>,
        document: &Document,
        parent: Option<usize>,
    ) {
        if response.dnd_hover_payload::<DraggedEntities>().is_none()
            || parent.is_some_and(|it| self.selected.contains(&it))
        {
            return;
        }
        ui.painter().rect_stroke(
            response.rect,
            4.0,
            Stroke::new(1.5, theme::LIVE),
            StrokeKind::Inside,
        );
        if response.dnd_release_payload::<DraggedEntities>().is_some() {
            let children = roots(document, &self.selected).into_iter();
            cx.edit(Edit::Several(children.map(|it| self.scene.reparenting(it, parent)).collect()));
        }
    }

    fn entity_buttons(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile) {
        let document = file.document();
        let mut button =
            |text| ui.add_enabled(!self.selected.is_empty(), egui::Button::new(text)).clicked();
        let (removes, duplicates) = (button("Remove"), button("Duplicate"));
        ui.menu_button("Add", |ui| {
            if ui.button("A clip or a picture…").clicked() {
                cx.ask(Request::Pick(Purpose::NewEntity(self.middle())));
            }
            if ui.button("A label").clicked() {
                let (entity, position) = (document.entities.len(), self.middle());
                let to = default_with(|it: &mut EntityDoc| {
                    it.name =
                        Some(unused("label", |name| file.scope().is_entity_taken(document, name)));
                    it.position = position.into();
                    it.label = Some(new_label());
                });
                cx.edit(Edit::Several(vec![
                    Edit::AddEntity { source: None, position },
                    Edit::SetEntity { entity, to: Box::new(to) },
                ]));
            }
            if ui.button("An empty entity").clicked() {
                cx.edit(Edit::AddEntity { source: None, position: self.middle() });
            }
        });
        let has_keys = self.focus == Focus::Entities && !self.selected.is_empty();
        if removes || has_keys && cx.pressed_delete(ui) {
            cx.edit(Edit::remove_entities(document, &self.selected));
        } else if duplicates || has_keys && cx.pressed(ui, Modifiers::COMMAND, Key::D) {
            cx.edit(Edit::Several(
                roots(document, &self.selected).into_iter().map(Edit::DuplicateEntity).collect(),
            ));
        }
    }
}

/// Stands for the selection while it is dragged.
struct DraggedEntities;

/// Every entity's index and depth, each followed by its descendants.
fn tree(document: &Document) -> Vec<(usize, usize)> {
    let entities = document.entities.iter().enumerate();
    let named: HashMap<&Name, usize> =
        entities.clone().filter_map(|(index, it)| Some((it.name.as_ref()?, index))).collect();
    let parent = |entity: &EntityDoc| named.get(entity.parent.as_ref()?).copied();
    let mut children = vec![Vec::new(); document.entities.len()];
    for (index, entity) in entities.clone() {
        parent(entity).into_iter().for_each(|parent| children[parent].push(index));
    }
    // In a broken file some go round in a circle, and so are below none at the top.
    let tops = entities.clone().filter(|(_, it)| parent(it).is_none()).chain(entities);
    let mut unvisited: Vec<_> = tops.map(|(index, _)| (index, 1)).rev().collect();
    let (mut tree, mut is_listed) = (Vec::new(), vec![false; children.len()]);
    while let Some((index, depth)) = unvisited.pop() {
        if !std::mem::replace(&mut is_listed[index], true) {
            tree.push((index, depth.min(MOST_INDENTS)));
            unvisited.extend(children[index].iter().rev().map(|&child| (child, depth + 1)));
        }
    }
    tree
}

fn row(
    ui: &mut Ui,
    id: egui::Id,
    name: &str,
    note: &str,
    depth: usize,
    is_selected: bool,
) -> Response {
    let (_, area) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let response = ui.interact(area, id, Sense::CLICK | Sense::DRAG);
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
    response
}

/// An entity's name, or else what it shows.
pub(super) fn label(entity: &EntityDoc) -> String {
    let (animator, sprite) = (entity.animator.as_ref(), entity.sprite.as_ref());
    let animated = || animator?.machine.as_ref().or_else(|| animator?.clip.as_ref()?.one());
    let still = || sprite?.text.as_ref().or_else(|| sprite?.frame.as_ref()?.one());
    let layered = || entity.layer.as_ref()?.frame.as_ref();
    match (
        &entity.name,
        animated().or(entity.label.as_ref().map(|it| &it.text)).or_else(still).or_else(layered),
    ) {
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
        (entity.label.is_some(), "label"),
        (entity.sprite.is_some() && entity.animator.is_none() && entity.label.is_none(), "sprite"),
        (!entity.emitters.is_empty(), "particles"),
        (entity.copies.count != 1, &copies),
    ];
    parts.iter().filter(|(has, _)| *has).map(|&(_, part)| part).collect::<Vec<_>>().join(", ")
}
