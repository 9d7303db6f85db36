//! The inspector's rows for parallax layers and emitters.

use egui::{Button, Ui};
use glam::Vec2;
use tempora::assets::document::{BurstDoc, EmitterDoc, LayerDoc, ShapeDoc};
use tempora::{LayerSet, Name, ParticleSpace};

use super::sections;
use crate::model::{Definition, Edit, NameScope, OpenFile, default_with};
use crate::ui::context::{PanelContext, Request};
use crate::ui::purpose::Purpose;
use crate::ui::scene::lower::edit_elsewhere;
use crate::ui::widgets::form::{
    self, COUNT, DEGREES, DELAY, DEPTH, MILLISECONDS, PIXELS, PLAIN, RATE,
};
use crate::ui::widgets::{self, plot};

const SIZE: form::Unit = form::Unit::new("", 0.25).at_least(0.0);
const SHAPES: [(ShapeDoc, &str); 4] = [
    (ShapeDoc::Point, "Point"),
    (ShapeDoc::Circle { radius: 16.0 }, "Circle"),
    (ShapeDoc::Box { size: Vec2::splat(32.0) }, "Box"),
    (ShapeDoc::Cone { radius: 16.0, angle: 45.0 }, "Cone"),
];

pub(super) fn layer(ui: &mut Ui, cx: &mut PanelContext<'_>, entity: usize, layer: &mut LayerDoc) {
    if form::source_button(ui, "Backdrop", layer.frame.as_deref().unwrap_or("Its own sprites")) {
        cx.ask(Request::Pick(Purpose::Layer(entity)));
    }
    form::value(ui, "Factor", &mut layer.factor, PLAIN);
    form::optional(ui, "Factor in y", &mut layer.factor_y, layer.factor, PLAIN);
    form::checks(ui, "Repeat", [(&mut layer.repeat_x, "Across"), (&mut layer.repeat_y, "Down")]);
    form::value(ui, "Offset", &mut layer.offset, PIXELS);
    form::value(ui, "Drift", &mut layer.drift, PIXELS);
    form::value(ui, "Enlarge", &mut layer.scale, PLAIN.at_least(0.01));
    let sides = [(LayerSet::Behind, "Behind"), (LayerSet::InFront, "In front")];
    form::choice(ui, "Side", &mut layer.set, &sides);
    form::value(ui, "Depth", &mut layer.depth, DEPTH);
    form::value(ui, "Tint", &mut layer.tint, PLAIN);
    form::blend(ui, &mut layer.blend);
    form::value(ui, "Visible", &mut layer.visible, PLAIN);
}

pub(super) fn emitter(ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile, name: &Name) {
    let document = file.document();
    let Some(original) = document.emitters.get(name) else {
        match file.scope().find(|it| &it.emitters, name) {
            Some((path, _)) => edit_elsewhere(ui, cx, path, Definition::Emitter(name.clone())),
            None => _ = ui.weak("It is not defined."),
        }
        return;
    };
    let users = document.entities.iter().filter(|it| it.emitters.contains(name)).count();
    if users > 1 {
        ui.weak(format!("{users} entities share these settings."));
    }
    let shown: Vec<_> = original.frames.iter().chain(&original.clip).map(Name::as_str).collect();
    if form::source_button(ui, "Particles", &shown.join(", ")) {
        cx.ask(Request::Pick(Purpose::Emitter(name.clone())));
    }
    let mut edited = original.clone();
    for group in [births, motion, appearance] {
        group(ui, &mut edited);
        ui.add_space(6.0);
    }
    bursts(ui, &mut edited.on_marker, file.scope());
    if widgets::differs(&edited, original) {
        cx.edit(Edit::SetEmitter { emitter: name.clone(), to: Box::new(edited) });
    }
}

fn births(ui: &mut Ui, emitter: &mut EmitterDoc) {
    form::value(ui, "Frame rate", &mut emitter.fps, RATE);
    form::value(ui, "Births", &mut emitter.rate, RATE);
    form::value(ui, "Capacity", &mut emitter.capacity, COUNT);
    form::varying(ui, "Lifetime", &mut emitter.lifetime, MILLISECONDS);
    form::value(ui, "Prewarm", &mut emitter.prewarm, DELAY);
    form::checks(ui, "", [(&mut emitter.autoplay, "Autoplay"), (&mut emitter.enabled, "Running")]);
    form::checks(ui, "", [(&mut emitter.linger, "Outlives its entity")]);

    let kind = std::mem::discriminant(&emitter.shape);
    let shapes = SHAPES.map(|(usual, text)| {
        (if std::mem::discriminant(&usual) == kind { emitter.shape } else { usual }, text)
    });
    form::choice(ui, "Shape", &mut emitter.shape, &shapes);
    match &mut emitter.shape {
        ShapeDoc::Circle { radius } => form::value(ui, "Radius", radius, SIZE),
        ShapeDoc::Box { size } => form::value(ui, "Extent", size, SIZE),
        ShapeDoc::Cone { radius, angle } => {
            form::value(ui, "Radius", radius, SIZE);
            form::value(ui, "Angle", angle, DEGREES.at_least(0.0).at_most(360.0));
        }
        _ => {}
    }
    form::value(ui, "Offset", &mut emitter.offset, PIXELS);
}

fn motion(ui: &mut Ui, emitter: &mut EmitterDoc) {
    form::value(ui, "Direction", &mut emitter.direction, DEGREES);
    form::value(ui, "Spread", &mut emitter.spread, DEGREES.at_least(0.0).at_most(360.0));
    form::varying(ui, "Launch speed", &mut emitter.speed, PIXELS);
    form::value(ui, "Acceleration", &mut emitter.acceleration, PIXELS);
    form::value(ui, "Drag", &mut emitter.drag, PLAIN.at_least(0.0));
    form::varying(ui, "Start angle", &mut emitter.rotation, DEGREES);
    form::varying(ui, "Spin", &mut emitter.spin, DEGREES);
    let spaces =
        [(ParticleSpace::World, "Stay behind"), (ParticleSpace::Local, "Follow the entity")];
    form::choice(ui, "Space", &mut emitter.space, &spaces);
    form::value(ui, "Flips too", &mut emitter.flip_with_sprite, PLAIN);
}

fn appearance(ui: &mut Ui, emitter: &mut EmitterDoc) {
    form::varying(ui, "Start size", &mut emitter.start_size, SIZE);
    if let Some(end_size) =
        form::present(ui, "Resizes", &mut emitter.end_size, emitter.start_size.clone())
    {
        form::varying(ui, "End size", end_size, SIZE);
        plot::ease(ui, "Size ease", &mut emitter.size_ease, None);
    }
    plot::curve(ui, "Size curve", &mut emitter.size_curve);
    form::value(ui, "Start colour", &mut emitter.start_color, PLAIN);
    form::optional(ui, "End colour", &mut emitter.end_color, emitter.start_color, PLAIN);
    if emitter.end_color.is_some() {
        plot::ease(ui, "Colour ease", &mut emitter.color_ease, None);
    }
    plot::gradient(ui, "Gradient", &mut emitter.color_gradient);
    form::value(ui, "Ribbon", &mut emitter.ribbon, PLAIN);
    form::value(ui, "Depth", &mut emitter.depth, DEPTH);
    form::blend(ui, &mut emitter.blend);
    form::value(ui, "Visible", &mut emitter.visible, PLAIN);
}

/// Only a marker that some clip has can be chosen, since a scene refuses any other.
fn bursts(ui: &mut Ui, bursts: &mut Vec<BurstDoc>, scope: &NameScope) {
    let markers = scope.markers();
    sections(
        ui,
        bursts,
        |number, _| format!("Burst {number}"),
        |ui, burst| {
            form::one_of(ui, "On marker", &mut burst.marker, markers.iter().copied());
            form::value(ui, "Count", &mut burst.count, COUNT);
        },
    );
    let button = Button::new("Burst on a marker");
    let button = form::row(ui, "", |ui| ui.add_enabled(!markers.is_empty(), button));
    if button.on_disabled_hover_text("No clip in this scene has a marker.").clicked() {
        let new = |&marker: &&Name| {
            default_with(|it: &mut BurstDoc| {
                it.marker = marker.clone();
                it.count = 8;
            })
        };
        bursts.extend(markers.first().map(new));
    }
}
