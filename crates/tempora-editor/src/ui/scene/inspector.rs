//! The parts of the selected entity, or else the settings of the scene.

use egui::Ui;
use glam::Vec2;
use tempora::assets::document::{AnimatorDoc, CameraDoc, EntityDoc, SpriteDoc, Vary};
use tempora::{Looping, Name};

use super::{effects, settings};
use crate::model::{Edit, NameScope, OpenFile, default_with, set_clip, set_machine, subtree};
use crate::ui::context::{PanelContext, Request};
use crate::ui::purpose::Purpose;
use crate::ui::widgets::differs;
use crate::ui::widgets::form::{self, COUNT, DEGREES, DEPTH, PIXELS, PLAIN};

const LOOPINGS: [(Looping, &str); 3] =
    [(Looping::Clip, "As the clip says"), (Looping::Always, "Always"), (Looping::Once, "Once")];

pub(super) fn show(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    file: &OpenFile,
    selected: Option<usize>,
) {
    let document = file.document();
    let Some(index) = selected else {
        return settings::show(ui, cx, document);
    };
    let original = &document.entities[index];
    let mut entity = original.clone();
    let name = original.name.as_deref().unwrap_or_default();
    if let Some(to) = form::row(ui, "Name", |ui| form::name(ui, "Name", name, ui.available_width()))
    {
        cx.edit(Edit::RenameEntity { entity: index, to });
    }
    form::menu(ui, "Parent", original.parent.as_deref().unwrap_or("None"), |ui| {
        ui.selectable_value(&mut entity.parent, None, "None");
        let subtree = subtree(document, index);
        let others = document.entities.iter().enumerate().filter(|(it, _)| !subtree.contains(it));
        for other in others.flat_map(|(_, it)| &it.name) {
            ui.selectable_value(&mut entity.parent, Some(other.clone()), other.as_str());
        }
    });
    form::row(ui, "", |ui| {
        ui.menu_button("Add a part", |ui| additions(ui, cx, file.scope(), index, &mut entity))
    });
    form::section(ui, "Transform", |ui| transform(ui, &mut entity));
    animator_and_sprite(ui, cx, file.scope(), index, &mut entity);
    part(ui, "Camera", &mut entity.camera, camera);
    part(ui, "Parallax layer", &mut entity.layer, |ui, layer| {
        effects::layer(ui, cx, index, layer);
    });
    // A file may name one emitter twice, so their places tell the sections apart.
    let mut place = 0;
    entity.emitters.retain(|name| {
        place += 1;
        let rows = |ui: &mut Ui| effects::emitter(ui, cx, file, index, name);
        !ui.push_id(place, |ui| form::removable_section(ui, &format!("Emitter {name}"), rows)).inner
    });
    remainder(ui, original);
    if differs(&entity, original) {
        cx.edit(Edit::SetEntity { entity: index, to: Box::new(entity) });
    }
}

/// The section of a part that an entity may have, and may lose.
fn part<T>(ui: &mut Ui, title: &str, part: &mut Option<T>, rows: impl FnOnce(&mut Ui, &mut T)) {
    part.take_if(|part| form::removable_section(ui, title, |ui| rows(ui, part)));
}

fn additions(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    scope: &NameScope,
    index: usize,
    entity: &mut EntityDoc,
) {
    let mut item = |is_offered: bool, text: &str| is_offered && ui.button(text).clicked();
    if item(entity.animator.is_none(), "Animator") {
        match scope.clips().into_iter().next() {
            Some(clip) => {
                entity.animator =
                    Some(default_with(|it: &mut AnimatorDoc| it.clip = Some(clip.into())));
            }
            None => cx.ask(Request::Pick(Purpose::Animator(index))),
        }
    }
    if item(entity.camera.is_none(), "Camera") {
        entity.camera = Some(CameraDoc::default());
    }
    for (is_offered, text, purpose) in [
        (entity.sprite.is_none() && entity.animator.is_none(), "Sprite…", Purpose::Sprite(index)),
        (entity.layer.is_none(), "Parallax layer…", Purpose::Layer(index)),
        (true, "New emitter…", Purpose::NewEmitter(index)),
    ] {
        if item(is_offered, text) {
            cx.ask(Request::Pick(purpose));
        }
    }
    for name in scope.names(|document| &document.emitters) {
        if item(!entity.emitters.contains(name), &format!("Emitter {name}")) {
            entity.emitters.push(name.clone());
        }
    }
}

fn transform(ui: &mut Ui, entity: &mut EntityDoc) {
    form::varying(ui, "Position", &mut entity.position, PIXELS);
    form::varying(ui, "Rotation", &mut entity.rotation, DEGREES);
    form::varying(ui, "Scale", &mut entity.scale, PLAIN);
    form::value(ui, "Copies", &mut entity.copies.count, COUNT);
    if entity.copies.count > 1 {
        form::value(ui, "Spacing", &mut entity.copies.spacing, PIXELS);
        form::optional(ui, "Columns", &mut entity.copies.columns, entity.copies.count, COUNT);
    }
}

/// The animator and the sprite, which an animator brings if the entity has none.
fn animator_and_sprite(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    scope: &NameScope,
    index: usize,
    entity: &mut EntityDoc,
) {
    let was_animated = entity.animator.is_some();
    part(ui, "Animator", &mut entity.animator, |ui, it| animator(ui, cx, scope, index, it));
    if !was_animated {
        return part(ui, "Sprite", &mut entity.sprite, |ui, it| sprite(ui, cx, Some(index), it));
    }
    let before = entity.sprite.clone().unwrap_or_default();
    let mut after = before.clone();
    form::section(ui, "Sprite", |ui| sprite(ui, cx, None, &mut after));
    if entity.animator.is_none() && after.frame.is_none() && after.text.is_none() {
        entity.sprite = None;
    } else if differs(&after, &before) {
        entity.sprite = Some(after);
    }
}

fn animator(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    scope: &NameScope,
    index: usize,
    animator: &mut AnimatorDoc,
) {
    let machine = animator.machine.as_ref().map(|name| format!("{name} (machine)"));
    let shown = machine.unwrap_or_else(|| choices(animator.clip.as_ref()));
    form::menu(ui, "Plays", &shown, |ui| {
        if ui.button("From a file…").clicked() {
            cx.ask(Request::Pick(Purpose::Animator(index)));
        }
        for name in scope.names(|document| &document.machines) {
            let is_current = animator.machine.as_ref() == Some(name);
            if ui.selectable_label(is_current, format!("{name} (machine)")).clicked() && !is_current
            {
                set_machine(animator, name.clone());
            }
        }
        for name in scope.clips() {
            if ui.selectable_label(name == shown.as_str(), name.as_str()).clicked() {
                set_clip(animator, name);
            }
        }
    });
    let factor = form::Unit::new("×", 0.01).at_least(0.0).at_most(1000.0);
    form::varying(ui, "Speed", &mut animator.speed, factor);
    form::varying(ui, "Phase", &mut animator.phase, PLAIN.at_least(0.0).at_most(1.0));
    form::choice(ui, "Looping", &mut animator.looping, &LOOPINGS);
    form::row(ui, "", |ui| {
        ui.checkbox(&mut animator.playing, "Playing");
        ui.add_space(8.0);
        ui.checkbox(&mut animator.enabled, "Enabled");
    });
}

/// `still` is the entity, unless an animator chooses its pictures.
fn sprite(ui: &mut Ui, cx: &mut PanelContext<'_>, still: Option<usize>, sprite: &mut SpriteDoc) {
    if let Some(text) = &mut sprite.text {
        let typed = form::row(ui, "Text", |ui| form::name(ui, "Text", text, ui.available_width()));
        *text = typed.unwrap_or_else(|| text.clone());
    } else if let Some(index) = still
        && form::source_button(ui, "Picture", &choices(sprite.frame.as_ref()))
    {
        cx.ask(Request::Pick(Purpose::Sprite(index)));
    }
    form::varying(ui, "Tint", &mut sprite.tint, PLAIN);
    form::varying(ui, "Depth", &mut sprite.depth, DEPTH);
    form::optional(ui, "Pivot", &mut sprite.pivot, Vec2::splat(0.5), PLAIN);
    form::optional(ui, "Size", &mut sprite.size, Vec2::splat(32.0), PIXELS.at_least(0.0));
    form::blend(ui, &mut sprite.blend);
    form::varying(ui, "Flip x", &mut sprite.flip_x, PLAIN);
    form::varying(ui, "Flip y", &mut sprite.flip_y, PLAIN);
    form::value(ui, "Visible", &mut sprite.visible, PLAIN);
}

fn camera(ui: &mut Ui, camera: &mut CameraDoc) {
    form::value(ui, "Zoom", &mut camera.zoom, PLAIN.at_least(0.01));
    form::value(ui, "Turn", &mut camera.rotation, DEGREES);
    form::value(ui, "Pixel-perfect", &mut camera.pixel_perfect, PLAIN);
}

/// Says what else the entity has, which only its file can change.
fn remainder(ui: &mut Ui, entity: &EntityDoc) {
    let tweens = entity.tweens.iter().map(|it| format!("a tween of {}", it.field));
    let timelines = entity.play.iter().map(|it| format!("the timeline {}", it.timeline));
    let components = entity.components.iter().map(|(name, _)| format!("the component {name}"));
    let rest: Vec<_> = tweens.chain(timelines).chain(components).take(12).collect();
    if !rest.is_empty() {
        ui.separator();
        ui.weak(format!("Kept as the file has it: {}.", rest.join(", ")));
    }
}

fn choices(names: Option<&Vary<Name>>) -> String {
    match names {
        Some(Vary::One(name)) => name.to_string(),
        Some(Vary::Pick(names)) => names.join(" or "),
        _ => "Nothing".into(),
    }
}
