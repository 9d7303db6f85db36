//! The inspector of the scene itself: its view, and what it defines.

use egui::{Label, Ui};
use tempora::assets::document::{Document, ViewDoc};
use tempora::ms;

use crate::model::{Definition, Edit};
use crate::ui::context::PanelContext;
use crate::ui::widgets;
use crate::ui::widgets::form::{self, MILLISECONDS, PIXELS, PLAIN};

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, document: &Document) {
    let mut edited = document.view.clone();
    view(ui, &mut edited);
    if widgets::differs(&edited, &document.view) {
        cx.edit(Edit::SetView(edited));
    }
    if Definition::all(document).next().is_some() {
        form::section(ui, "Art and emitters", |ui| definitions(ui, cx, document));
    }
}

fn view(ui: &mut Ui, view: &mut ViewDoc) {
    ui.horizontal(|ui| widgets::title(ui, "Scene settings"));
    form::value(ui, "Size", &mut view.size, PIXELS.at_least(1.0).at_most(8192.0));
    form::value(ui, "Background", &mut view.background, PLAIN);
    form::optional(ui, "Length", &mut view.duration, ms(2000), MILLISECONDS);
}

fn definitions(ui: &mut Ui, cx: &mut PanelContext<'_>, document: &Document) {
    for definition in Definition::all(document) {
        let kind = match definition {
            Definition::Include(_) => "Include",
            Definition::Sheet(_) => "Sheet",
            Definition::Emitter(_) => "Emitter",
        };
        let name = definition.name();
        let goes = form::row(ui, kind, |ui| {
            widgets::before_cross(ui, &format!("Remove {name} from the scene"), |ui| {
                ui.add(Label::new(name).truncate());
            })
        });
        if goes {
            cx.edit(Edit::RemoveDefinition(definition));
        }
    }
}
