//! The rows of a label, and of its font.

use egui::{TextEdit, Ui};
use tempora::Align;
use tempora::assets::document::LabelDoc;

use crate::model::{Edit, OpenFile, SheetEdit};
use crate::ui::context::{PanelContext, Request};
use crate::ui::purpose::Purpose;
use crate::ui::widgets::differs;
use crate::ui::widgets::form::{self, COUNT, PIXELS, PLAIN};

const BUILT_IN: &str = "The built-in font";

pub(super) fn show(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    file: &OpenFile,
    entity: usize,
    label: &mut LabelDoc,
) {
    form::row(ui, "Text", |ui| {
        let mut text = label.text.to_string();
        if ui
            .add(TextEdit::multiline(&mut text).desired_rows(1).desired_width(f32::INFINITY))
            .changed()
        {
            label.text = text.into();
        }
    });
    form::menu(ui, "Font", label.font.clone().as_deref().unwrap_or(BUILT_IN), |ui| {
        if ui.button("From a file…").clicked() {
            cx.ask(Request::Pick(Purpose::Font(entity)));
        }
        ui.selectable_value(&mut label.font, None, BUILT_IN);
        for (name, _) in file.scope().sheets().filter(|(_, sheet)| sheet.font.is_some()) {
            ui.selectable_value(&mut label.font, Some(name.clone()), name.as_str());
        }
    });
    if let Some((name, original)) =
        label.font.as_ref().and_then(|name| Some((name, file.document().sheets.get(name)?)))
    {
        let mut edited = Box::new(original.clone());
        if let Some(font) = &mut edited.font {
            form::value(ui, "Font size", &mut font.size, COUNT.at_most(256.0));
            form::value(ui, "Density", &mut font.density, PLAIN.at_least(0.25).at_most(4.0));
        }
        if differs(&*edited, original) {
            cx.edit(Edit::Sheet { sheet: name.clone(), edit: SheetEdit::Set(edited) });
        }
    }
    let aligns = [(Align::Left, "Left"), (Align::Center, "Centre"), (Align::Right, "Right")];
    form::choice(ui, "Align", &mut label.align, &aligns);
    form::optional(ui, "Wrap", &mut label.wrap, 200.0, PIXELS.at_least(1.0));
    form::optional(ui, "Shown", &mut label.shown, 0, COUNT.at_least(0.0));
}
