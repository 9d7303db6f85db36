//! From a label to the quads of its glyphs.

use std::borrow::Cow;

use glam::{Affine2, Vec2};

use super::quad::{UntintedQuad, place_on};
use crate::components::pixel_grid::PixelGrid;
use crate::labels::{FontView, Layout};
use crate::{Label, Sheets, Sprite};

/// A label as its sprite shows it.
pub(super) struct ShownLabel<'a> {
    sprite: &'a Sprite,
    font: FontView<'a>,
    layout: Cow<'a, Layout>,
    shown: u32,
    /// From the top left of its box.
    to_world: Affine2,
}

impl<'a> ShownLabel<'a> {
    /// `None` if its font is unknown.
    #[inline]
    pub(super) fn new(
        label: &'a Label,
        sprite: &'a Sprite,
        sheets: &'a Sheets,
        grid: Option<PixelGrid>,
        to_world: &Affine2,
    ) -> Option<Self> {
        let font = sheets.font_view(label.font)?;
        let (layout, density) = (label.layout_in(font.font), font.font.density);
        let or = |own: Vec2, fallback| Vec2::select(own.is_finite_mask(), own, fallback);
        // A pivot between two texels would blur every glyph.
        let pivot = (or(sprite.pivot, Vec2::splat(0.5)) * layout.size * density).floor() / density;
        let stretch = or(sprite.size / layout.size, Vec2::ONE) * sprite.mirror();
        let to_world = place_on(grid, to_world, stretch, sprite.offset - pivot);
        Some(Self { sprite, font, layout, shown: label.shown, to_world })
    }

    #[inline]
    pub(super) fn quads(&self) -> impl Iterator<Item = UntintedQuad> {
        let Sprite { tint, blend, .. } = *self.sprite;
        let shown = self.layout.glyphs.iter().take_while(|it| it.character < self.shown);
        shown.filter_map(move |it| {
            let geometry = self.font.geometry(it.glyph)?;
            let untinted = geometry.shifted_instance(it.position, &self.to_world, [0; 4], blend);
            Some(UntintedQuad { untinted, tint })
        })
    }
}
