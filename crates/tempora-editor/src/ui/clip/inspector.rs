//! The settings of a clip, and of its selected frames.

use std::collections::BTreeSet;

use egui::Ui;
use tempora::assets::document::{ClipDoc, ClipFrameDoc};
use tempora::{ClipDirection, Name, secs};

use crate::ui::widgets::form::{self, Editable, FPS};
use crate::ui::widgets::{self, Icon};

const DIRECTIONS: [(ClipDirection, &str); 4] = [
    (ClipDirection::Forward, "Forward"),
    (ClipDirection::Reverse, "Reverse"),
    (ClipDirection::PingPong, "Ping-pong"),
    (ClipDirection::PingPongReverse, "Ping-pong from the end"),
];

pub(super) fn show(ui: &mut Ui, name: &str, clip: &mut ClipDoc, selected: &BTreeSet<usize>) {
    widgets::heading(ui, "Clip", name);
    form::row(ui, "Rate", |ui| {
        clip.fps.edit(ui, "Rate", &FPS);
        if !clip.frames.is_empty() && clip.frames.iter().all(|it| it.duration.is_some()) {
            ui.weak("unused").on_hover_text("Every frame has a duration of its own.");
        }
    });
    form::choice(ui, "Direction", &mut clip.direction, &DIRECTIONS);
    form::plays(ui, &mut clip.plays);

    ui.add_space(6.0);
    ui.separator();
    let Some(&first) = selected.first() else {
        ui.weak("Select a frame to set its duration, offset and markers.");
        return;
    };
    let title = match selected.len() {
        1 => format!("Frame {}", first + 1),
        count => format!("{count} frames"),
    };
    ui.horizontal(|ui| widgets::title(ui, &title));
    let old = clip.frames[first].clone();
    let mut new = old.clone();
    ui.push_id(first, |ui| frame(ui, &mut new, clip.fps));
    // Each of several frames keeps whatever was not touched.
    for &index in selected {
        let frame = &mut clip.frames[index];
        widgets::follow(&mut frame.duration, &old.duration, &new.duration);
        widgets::follow(&mut frame.offset.x, &old.offset.x, &new.offset.x);
        widgets::follow(&mut frame.offset.y, &old.offset.y, &new.offset.y);
    }
    clip.frames[first].markers = new.markers;
}

fn frame(ui: &mut Ui, frame: &mut ClipFrameDoc, fps: f64) {
    let usual = secs((1000.0 / fps).round().clamp(1.0, 1e6) / 1000.0);
    form::optional(ui, "Duration", &mut frame.duration, usual, form::MILLISECONDS);
    form::value(ui, "Offset", &mut frame.offset, form::PIXELS);

    let mut index = 0;
    frame.markers.retain_mut(|marker| {
        index += 1;
        form::row(ui, if index == 1 { "Markers" } else { "" }, |ui| {
            let typed =
                form::name(ui, &format!("Marker {index}"), marker, ui.available_width() - 26.0);
            *marker = typed.unwrap_or_else(|| marker.clone());
            !Icon::Cross.button(ui, &format!("Remove marker {index}")).clicked()
        })
    });
    let label = if frame.markers.is_empty() { "Markers" } else { "" };
    if form::row(ui, label, |ui| ui.button("Add marker").clicked()) {
        frame.markers.push(Name::from("marker"));
    }
}
