//! The rows of a sprite, and of its flash, outline and dissolve.

use std::collections::BTreeSet;

use egui::Ui;
use glam::Vec2;
use tempora::assets::document::{FlashDoc, OutlineDoc, SpriteDoc, Vary};
use tempora::{Name, Outline};

use crate::model::default_with;
use crate::ui::context::{PanelContext, Request};
use crate::ui::purpose::Purpose;
use crate::ui::widgets::form::{self, DEPTH, PIXELS, PLAIN, SHARE};

/// What a sprite shows, if nothing else chooses that.
pub(super) fn picture(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    entity: usize,
    sprite: &mut SpriteDoc,
) {
    if let Some(text) = &mut sprite.text {
        *text = form::text(ui, "Text", text).unwrap_or_else(|| text.clone());
    } else if form::source_button(ui, "Picture", &choices(sprite.frame.as_ref())) {
        cx.ask(Request::Pick(Purpose::Sprite(entity)));
    }
}

/// `slices` are those that it could be drawn as a panel of.
pub(super) fn looks(ui: &mut Ui, slices: BTreeSet<&Name>, sprite: &mut SpriteDoc) {
    form::varying(ui, "Tint", &mut sprite.tint, PLAIN);
    form::varying(ui, "Depth", &mut sprite.depth, DEPTH);
    form::optional(ui, "Pivot", &mut sprite.pivot, Vec2::splat(0.5), PLAIN);
    form::optional(ui, "Size", &mut sprite.size, Vec2::splat(32.0), PIXELS.at_least(0.0));
    form::blend(ui, &mut sprite.blend);
    form::varying(ui, "Flip x", &mut sprite.flip_x, PLAIN);
    form::varying(ui, "Flip y", &mut sprite.flip_y, PLAIN);
    form::value(ui, "Visible", &mut sprite.visible, PLAIN);
    // A sprite cannot have both a nine-slice and an outline.
    if sprite.nine_slice.is_some() || sprite.outline.is_none() && !slices.is_empty() {
        form::one_or_none(ui, "Nine-slice", &mut sprite.nine_slice, "None", slices);
    }
    if (sprite.outline.is_some() || sprite.nine_slice.is_none())
        && let Some(outline) =
            form::present(ui, "Outline", &mut sprite.outline, OutlineDoc::default())
    {
        form::value(ui, "Line colour", &mut outline.color, PLAIN);
        form::value(
            ui,
            "Line width",
            &mut outline.width,
            DEPTH.at_least(0.0).at_most(Outline::MAX_WIDTH.into()),
        );
    }
    if let Some(flash) = form::present(
        ui,
        "Flash",
        &mut sprite.flash,
        default_with(|it: &mut FlashDoc| it.amount = 0.5),
    ) {
        form::value(ui, "Flash colour", &mut flash.color, PLAIN);
        form::value(ui, "Flash amount", &mut flash.amount, SHARE);
    }
    form::optional(ui, "Dissolve", &mut sprite.dissolve, 0.5, SHARE);
}

pub(super) fn choices(names: Option<&Vary<Name>>) -> String {
    match names {
        Some(Vary::One(name)) => name.to_string(),
        Some(Vary::Pick(names)) => names.join(" or "),
        _ => "Nothing".into(),
    }
}
