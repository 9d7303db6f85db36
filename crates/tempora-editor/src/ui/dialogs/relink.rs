//! The dialog that points a document at another file, such as an image that has been renamed.

use std::path::Path;

use egui::{ScrollArea, Sense, Ui};

use super::parts::{Answer, DialogContext, buttons, heading};
use crate::model::{Asset, AssetKind, Edit};
use crate::ui::browser;
use crate::ui::widgets::{Thumbnails, file_name};

pub(super) fn show(
    ui: &mut Ui,
    cx: &DialogContext<'_>,
    thumbnails: &mut Thumbnails,
    written: &str,
) -> Option<Answer> {
    heading(ui, &format!("Use which file in place of {written}?"));
    let is_image = |kind| kind == Some(AssetKind::Image);
    let wants_image = is_image(AssetKind::by_extension(Path::new(written)));
    let suits = |asset: &&Asset| {
        is_image(Some(asset.kind())) == wants_image && Some(asset.path()) != cx.active
    };
    let mut assets: Vec<_> = cx.library.assets().iter().filter(suits).collect();
    // A file that was moved keeps its name, and one that was renamed often keeps part of it.
    let old = file_name(Path::new(written));
    assets.sort_by_cached_key(|asset| {
        let new = file_name(asset.path());
        std::cmp::Reverse(old.chars().zip(new.chars()).take_while(|(old, new)| old == new).count())
    });
    let mut chosen = None;
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for asset in assets {
            let row = browser::row(ui, thumbnails, asset, false, Sense::click());
            let name = || format!("Use {}", file_name(asset.path()));
            if row.is_some_and(|row| row.accessible_name(name()).clicked()) {
                chosen = Some(Answer::Edit(Edit::Relink {
                    written: written.into(),
                    file: asset.path().into(),
                }));
            }
        }
    });
    buttons(ui, "Cancel", |_| None).or(chosen)
}
