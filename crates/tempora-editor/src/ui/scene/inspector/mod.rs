//! The forms on the right, one of which is shown for whatever has the focus.

mod effects;
mod entity;
mod label;
mod machine;
mod settings;
mod sprite;
mod step;
mod tween;

use egui::Ui;

use super::{Focus, SceneEditor};
use crate::model::OpenFile;
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, form};

/// How many particles the button that tries an emitter bursts.
const TRIAL_BURST: u32 = 20;

impl SceneEditor {
    pub(super) fn inspector(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile) {
        let focus = self.focus.clone();
        match (&focus, self.open_group(file), self.machine(file)) {
            (Focus::Emitter(name), ..) if file.document().emitters.get(name).is_some() => {
                widgets::heading(ui, "Emitter", name);
                if form::button(ui, "Try a burst")
                    && let Some(entity) =
                        self.owner(file.document(), |it| it.emitters.contains(name))
                {
                    self.scene.burst(entity, name, TRIAL_BURST);
                }
                effects::emitter(ui, cx, file, name);
            }
            (Focus::Subject | Focus::Steps(_), Some(group), _) => {
                ui.add_enabled_ui(group.timeline.elsewhere.is_none(), |ui| {
                    self.timeline_form(ui, cx, file, &group);
                });
            }
            (Focus::Subject | Focus::State(_) | Focus::Transition(..), _, Some(machine)) => {
                ui.add_enabled_ui(machine.elsewhere.is_none(), |ui| {
                    self.machine_form(ui, cx, file, &machine);
                });
            }
            _ => match self.selected[..] {
                [] => settings::show(ui, cx, file),
                [only] => self.entity_form(ui, cx, file, only),
                _ => self.shared_form(ui, cx, file),
            },
        }
    }
}

/// The section of a part that an entity may have, and may lose.
fn part<T>(ui: &mut Ui, title: &str, part: &mut Option<T>, rows: impl FnOnce(&mut Ui, &mut T)) {
    part.take_if(|part| form::removable_section(ui, title, |ui| rows(ui, part)));
}

/// A section for each item of a list, any of which can be removed.
fn sections<T>(
    ui: &mut Ui,
    list: &mut Vec<T>,
    title: impl Fn(usize, &T) -> String,
    mut rows: impl FnMut(&mut Ui, &mut T),
) {
    let mut number = 0;
    list.retain_mut(|item| {
        number += 1;
        // Two items may have one title, so their places tell the sections apart.
        !ui.push_id(number, |ui| {
            form::removable_section(ui, &title(number, item), |ui| rows(ui, item))
        })
        .inner
    });
}
