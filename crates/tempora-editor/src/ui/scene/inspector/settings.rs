//! The inspector of the scene itself: its view, and what it defines.

use egui::{Button, Ui};
use tempora::assets::document::ViewDoc;
use tempora::assets::internal::folder;
use tempora::assets::{Disk, FileSource};
use tempora::ms;

use crate::model::{Definition, Edit, OpenFile};
use crate::ui::context::{PanelContext, Request};
use crate::ui::widgets;
use crate::ui::widgets::form::{self, MILLISECONDS, PIXELS, PLAIN};

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile) {
    let document = file.document();
    let mut edited = document.view.clone();
    view(ui, &mut edited);
    if widgets::differs(&edited, &document.view) {
        cx.edit(Edit::SetView(edited));
    }
    if Definition::all(document).next().is_some() {
        form::section(ui, "Art and emitters", |ui| definitions(ui, cx, file));
    }
}

fn view(ui: &mut Ui, view: &mut ViewDoc) {
    ui.horizontal(|ui| widgets::title(ui, "Scene settings"));
    form::value(ui, "Size", &mut view.size, PIXELS.at_least(1.0).at_most(8192.0));
    form::value(ui, "Background", &mut view.background, PLAIN);
    form::optional(ui, "Length", &mut view.duration, ms(2000), MILLISECONDS);
}

/// Each is a button that opens it.
fn definitions(ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile) {
    for definition in Definition::all(file.document()) {
        let (kind, open) = match &definition {
            Definition::Include(path) => {
                ("Include", Request::Open(Disk.canonical(&folder(file.path()).join(path))))
            }
            Definition::Sheet(_) => {
                ("Sheet", Request::Reveal(file.path().into(), definition.clone()))
            }
            _ => ("Emitter", Request::Reveal(file.path().into(), definition.clone())),
        };
        let name = definition.name();
        let goes = form::row(ui, kind, |ui| {
            widgets::before_cross(ui, &format!("Remove {name} from the scene"), |ui| {
                let label = format!("Open the {} {name}", kind.to_lowercase());
                if ui.add(Button::new(name).truncate()).accessible_name(label).clicked() {
                    cx.ask(open);
                }
            })
        });
        if goes {
            cx.edit(Edit::RemoveDefinition(definition));
        }
    }
}
