//! Turns a scene's texts into frames, so that they sort, tint and move as any sprite does.

use std::collections::HashSet;

use glam::Vec2;
use tempora_assets::document::EntityDoc;
use tempora_assets::internal::install_as;
use tempora_assets::{ImportedSheet, LoadedScene, limits};
use tempora_core::Color;
use tempora_schedule::Serial;
use tempora_sprite::{Camera, CpuRenderer, DrawList, Image, Sheets, Text};

use super::assets::SceneAssets;
use super::budget::Budget;
use crate::scene::error::{ErrorContext, Origin, Result, SceneError};
use crate::scene::host::StagedAssets;

/// Over 250,000 characters.
const MOST_PIXELS: usize = 1 << 24;

impl SceneAssets {
    pub(super) fn add_texts(
        &mut self,
        loaded: &LoadedScene,
        entities: &[(Origin, &EntityDoc)],
        staged: &mut StagedAssets,
    ) -> Result<()> {
        let mut pixels = Budget::new("the number of pixels in all texts", MOST_PIXELS);
        let (mut seen, mut pictures, mut list) = (HashSet::new(), Vec::new(), DrawList::new());
        for &(origin, doc) in entities {
            let text = doc.sprite.as_ref().and_then(|sprite| sprite.text.as_ref());
            if let Some(text) = text.filter(|&text| seen.insert(text)) {
                let picture = draw(text, &staged.sheets, &mut list, &mut pixels);
                pictures
                    .push((text.clone(), picture.in_field("text").in_field("sprite").at(origin)?));
            }
        }
        if pictures.is_empty() {
            return Ok(());
        }
        let sheet = ImportedSheet::from_images(loaded.root().path(), pictures);
        // No sheet of a document can have this name.
        let name = format!("{}#text", self.prefix);
        let id = install_as(&sheet, &mut staged.sheets, staged.animators.clips_mut(), &name)?;
        let texts = sheet.frames.into_iter().map(|frame| frame.name);
        self.texts = texts.zip(staged.sheets[id].frames()).collect();
        Ok(())
    }
}

fn draw(text: &str, sheets: &Sheets, list: &mut DrawList, pixels: &mut Budget) -> Result<Image> {
    let text = Text::new(text, Vec2::ZERO);
    // Even sides put a centred text on whole pixels.
    let size =
        (text.size().max(Vec2::ONE) / 2.0).ceil().as_uvec2().saturating_mul(glam::UVec2::splat(2));
    if size.max_element() > limits::SIDE {
        let what = "a side of this text, in pixels,";
        return Err(SceneError::over_limit(what, limits::SIDE as usize));
    }
    pixels.spend(size.x as usize, size.y as usize)?;
    list.begin(&Camera::top_left(size.x, size.y));
    list.draw_text(&text);
    Ok(CpuRenderer::new(size.x, size.y)?.render(Color::TRANSPARENT, [&*list], sheets, &Serial)?)
}
