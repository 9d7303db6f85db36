//! The parts of the selected entity, or what several have in common.

use egui::Ui;
use tempora::assets::document::{
    AnimatorDoc, CameraDoc, EntityDoc, InheritDoc, PlaybackDoc, Step, TweenDoc, Value,
};
use tempora::{Looping, Name, ParamKind};

use super::{effects, label, part, sections, sprite, tween};
use crate::model::tweens::{self, Motion};
use crate::model::{
    Edit, NameScope, OpenFile, default_with, is_drawn, new_label, roots, set_clip, set_machine,
    steps, subtree,
};
use crate::ui::context::{PanelContext, Request};
use crate::ui::purpose::Purpose;
use crate::ui::scene::SceneEditor;
use crate::ui::widgets::form::{self, COUNT, DEGREES, DELAY, DEPTH, PIXELS, PLAIN, SHARE, SPEED};
use crate::ui::widgets::{self, differs};

const LOOPINGS: [(Looping, &str); 3] =
    [(Looping::Clip, "As the clip says"), (Looping::Always, "Always"), (Looping::Once, "Once")];
const INHERITED: [(InheritDoc, &str); 6] = [
    (InheritDoc::All, "All"),
    (InheritDoc::Alpha, "Alpha"),
    (InheritDoc::Tint, "Tint"),
    (InheritDoc::Visibility, "Visibility"),
    (InheritDoc::Flip, "Flip"),
    (InheritDoc::Order, "Order"),
];

impl SceneEditor {
    pub(super) fn entity_form(
        &self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        index: usize,
    ) {
        let (original, scope) = (&file.document().entities[index], file.scope());
        let mut entity = original.clone();
        if let Some(to) = form::text(ui, "Name", original.name.as_deref().unwrap_or_default()) {
            cx.edit(Edit::RenameEntity { entity: index, to });
        }
        self.parent_menu(ui, cx, file);
        if entity.parent.is_some() {
            let names = INHERITED
                .iter()
                .filter(|(it, _)| entity.inherit.contains(it))
                .map(|&(_, name)| name);
            let shown = names.map(String::from).reduce(|all, name| format!("{all}, {name}"));
            form::menu(ui, "Inherits", shown.as_deref().unwrap_or("Only its place"), |ui| {
                INHERITED
                    .into_iter()
                    .for_each(|(it, name)| member(ui, &mut entity.inherit, it, name));
            });
            form::one_or_none(ui, "Socket", &mut entity.socket, "None", scope.slices());
        }
        form::row(ui, "", |ui| {
            ui.menu_button("Add a part", |ui| additions(ui, cx, scope, index, &mut entity))
        });
        form::section(ui, "Transform", |ui| {
            transform(ui, &mut entity);
            if is_moved_by_tweens(file, original) {
                form::note(
                    ui,
                    "This is where it starts. Dragging it in the scene takes its whole motion along.",
                );
            }
        });
        sprite_parts(ui, cx, file, index, &mut entity);
        part(ui, "Camera", &mut entity.camera, camera);
        part(ui, "Parallax layer", &mut entity.layer, |ui, layer| {
            effects::layer(ui, cx, index, layer);
        });
        let title = |_, name: &Name| format!("Emitter {name}");
        ui.push_id("emitters", |ui| {
            sections(ui, &mut entity.emitters, title, |ui, name| {
                effects::emitter(ui, cx, file, name);
            });
        });
        sections(
            ui,
            &mut entity.tweens,
            |number, _| format!("Tween {number}"),
            |ui, it| tween::show(ui, it, original, None),
        );
        sections(ui, &mut entity.play, |_, it| format!("Plays {}", it.timeline), playback);
        form::folded_section(ui, "Cameras and clock", |ui| audience(ui, scope, &mut entity));
        if !original.components.0.is_empty() {
            let names: Vec<_> =
                original.components.iter().map(|(name, _)| name.as_str()).take(12).collect();
            ui.separator();
            form::note(
                ui,
                &format!(
                    "The game's own components are kept as the file has them: {}.",
                    names.join(", ")
                ),
            );
        }
        if differs(&entity, original) {
            cx.edit(Edit::SetEntity { entity: index, to: Box::new(entity) });
        }
    }

    /// It shows the values of the entity that was chosen last, and each keeps whatever is not touched.
    pub(super) fn shared_form(&self, ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile) {
        widgets::heading(ui, &format!("{} entities", self.selected.len()), "");
        self.parent_menu(ui, cx, file);
        let entities = &file.document().entities;
        let drawn = self.selected.iter().copied().filter(|&it| is_drawn(&entities[it]));
        let drawn: Vec<_> = drawn.collect();
        let Some(old) = drawn.last().map(|&last| entities[last].sprite.clone().unwrap_or_default())
        else {
            return;
        };
        let mut new = old.clone();
        form::section(ui, "Sprites", |ui| {
            form::varying(ui, "Tint", &mut new.tint, PLAIN);
            form::varying(ui, "Depth", &mut new.depth, DEPTH);
            form::value(ui, "Visible", &mut new.visible, PLAIN);
        });
        let changed = |entity: usize| {
            let mut to = Box::new(entities[entity].clone());
            let sprite = to.sprite.get_or_insert_default();
            widgets::follow(&mut sprite.tint, &old.tint, &new.tint);
            widgets::follow(&mut sprite.depth, &old.depth, &new.depth);
            widgets::follow(&mut sprite.visible, &old.visible, &new.visible);
            Edit::SetEntity { entity, to }
        };
        if differs(&new, &old) {
            cx.edit(Edit::Several(drawn.into_iter().map(changed).collect()));
        }
    }

    fn parent_menu(&self, ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile) {
        let document = file.document();
        let mut parents = self
            .selected
            .iter()
            .map(|&it| document.entities[it].parent.as_deref().unwrap_or("None"));
        let shown =
            parents.next().filter(|first| parents.all(|it| it == *first)).unwrap_or("Several");
        form::menu(ui, "Parent", shown, |ui| {
            let below: Vec<_> =
                self.selected.iter().flat_map(|&it| subtree(document, it)).collect();
            let others =
                document.entities.iter().enumerate().filter(|(index, _)| !below.contains(index));
            let others = others.filter_map(|(index, it)| Some((Some(index), it.name.as_deref()?)));
            for (parent, name) in [(None, "None")].into_iter().chain(others) {
                if ui.selectable_label(name == shown, name).clicked() {
                    let children = roots(document, &self.selected).into_iter();
                    cx.edit(Edit::Several(
                        children.map(|it| self.scene.reparenting(it, parent)).collect(),
                    ));
                }
            }
        });
    }
}

fn is_moved_by_tweens(file: &OpenFile, entity: &EntityDoc) -> bool {
    let moves = |tween: &TweenDoc| matches!(tween.field.as_str(), "position" | "x" | "y");
    let mut is_moved = entity.tweens.iter().any(moves);
    for (_, timeline) in file.document().timelines.iter().filter(|_| entity.name.is_some()) {
        steps::each(timeline, None, &mut |step, target| {
            is_moved |=
                target == entity.name.as_ref() && matches!(step, Step::Tween(it) if moves(it));
        });
    }
    is_moved
}

/// The item of a menu that puts a value in a list, or takes it out.
fn member<T: PartialEq>(ui: &mut Ui, list: &mut Vec<T>, value: T, name: &str) {
    let mut is_in = list.contains(&value);
    if ui.checkbox(&mut is_in, name).changed() {
        list.retain(|it| *it != value);
        list.extend(is_in.then_some(value));
    }
}

fn additions(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    scope: &NameScope,
    index: usize,
    entity: &mut EntityDoc,
) {
    let mut item = |is_offered: bool, text: &str| is_offered && ui.button(text).clicked();
    let is_bare = !is_drawn(entity);
    if item(entity.animator.is_none() && entity.label.is_none(), "Animator") {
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
    if item(is_bare, "Label") {
        entity.label = Some(new_label());
    }
    if item(true, "Tween") {
        entity.tweens.push(tweens::new(&tweens::FIELDS[0], Motion::To, entity));
    }
    for (is_offered, text, purpose) in [
        (is_bare, "Sprite…", Purpose::Sprite(index)),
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
    for name in scope.names(|document| &document.timelines) {
        if item(
            entity.play.iter().all(|it| it.timeline != *name),
            &format!("Play the timeline {name}"),
        ) {
            entity.play.push(default_with(|it: &mut PlaybackDoc| it.timeline = name.clone()));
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

/// The animator or the label, and the sprite, which either brings if the entity has none.
fn sprite_parts(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    file: &OpenFile,
    index: usize,
    entity: &mut EntityDoc,
) {
    let brings_one = |entity: &EntityDoc| entity.animator.is_some() || entity.label.is_some();
    let (scope, was_brought) = (file.scope(), brings_one(entity));
    part(ui, "Animator", &mut entity.animator, |ui, it| animator(ui, cx, scope, index, it));
    part(ui, "Label", &mut entity.label, |ui, it| label::show(ui, cx, file, index, it));
    if !was_brought {
        return part(ui, "Sprite", &mut entity.sprite, |ui, it| {
            sprite::picture(ui, cx, index, it);
            sprite::looks(ui, scope.slices(), it);
        });
    }
    let before = entity.sprite.clone().unwrap_or_default();
    let mut after = before.clone();
    // A label has no frame to take a nine-slice from.
    let slices = scope.slices().into_iter().filter(|_| entity.label.is_none()).collect();
    form::section(ui, "Sprite", |ui| sprite::looks(ui, slices, &mut after));
    if !brings_one(entity) && after.frame.is_none() && after.text.is_none() {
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
    let shown = machine.unwrap_or_else(|| sprite::choices(animator.clip.as_ref()));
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
    if animator.clip_set.is_some() || scope.clip_sets().nth(1).is_some() {
        form::one_or_none(ui, "Clip set", &mut animator.clip_set, "None", scope.clip_sets());
    }
    form::varying(ui, "Speed", &mut animator.speed, SPEED);
    form::varying(ui, "Phase", &mut animator.phase, SHARE);
    form::choice(ui, "Looping", &mut animator.looping, &LOOPINGS);
    form::checks(ui, "", [(&mut animator.playing, "Playing"), (&mut animator.enabled, "Enabled")]);
    let machine = animator.machine.as_ref().and_then(|name| scope.find(|it| &it.machines, name));
    form::folded_section(ui, "Fades, events and first values", |ui| {
        form::value(ui, "Solid fades", &mut animator.solid_fade, PLAIN);
        form::value(ui, "Frame events", &mut animator.frame_events, PLAIN);
        for (name, kind) in machine.iter().flat_map(|(_, machine)| machine.params.iter()) {
            let unset = match kind {
                ParamKind::Number => Value::Number(0.0),
                ParamKind::Direction => glam::Vec2::ZERO.into(),
                _ => Value::Bool(false),
            };
            let before = animator.params.get(name).cloned().unwrap_or(unset.into());
            let mut after = before.clone();
            form::varying(ui, &format!("First {name}"), &mut after, DEPTH);
            if differs(&after, &before) {
                animator.params.insert(name, after);
            }
        }
    });
}

fn camera(ui: &mut Ui, camera: &mut CameraDoc) {
    form::value(ui, "Zoom", &mut camera.zoom, PLAIN.at_least(0.01));
    form::value(ui, "Turn", &mut camera.rotation, DEGREES);
    form::value(ui, "Pixel-perfect", &mut camera.pixel_perfect, PLAIN);
    channels(ui, "Draws", &mut camera.mask);
}

pub(super) fn playback(ui: &mut Ui, playback: &mut PlaybackDoc) {
    form::varying(ui, "Begins at", &mut playback.offset, DELAY);
    form::varying(ui, "Speed", &mut playback.speed, SPEED);
    form::value(ui, "Paused", &mut playback.paused, PLAIN);
}

/// Which cameras draw an entity, and which clock it follows.
fn audience(ui: &mut Ui, scope: &NameScope, entity: &mut EntityDoc) {
    form::value(ui, "Screen space", &mut entity.screen_space, PLAIN);
    if let Some(mask) = form::present(ui, "Own mask", &mut entity.mask, vec![0]) {
        channels(ui, "Drawn on", mask);
    }
    form::one_or_none(
        ui,
        "Clock",
        &mut entity.group,
        "The usual one",
        scope.names(|it| &it.groups),
    );
}

fn channels(ui: &mut Ui, label: &str, mask: &mut Vec<u32>) {
    let shown = mask.iter().map(u32::to_string).reduce(|all, it| format!("{all}, {it}"));
    form::menu(ui, label, &shown.map_or("No channel".into(), |it| format!("Channel {it}")), |ui| {
        (0..u32::BITS).for_each(|channel| member(ui, mask, channel, &format!("Channel {channel}")));
    });
}
