//! The optional components that change a sprite's quads.

use std::ops::Range;

use glam::Affine2;
use hecs::{Archetype, ArchetypeColumn};

use super::label::ShownLabel;
use super::nine_slice::nine_quads;
use super::quad::{ShownFrame, UntintedQuad};
use crate::components::effects::saturate;
use crate::components::pixel_grid::PixelGrid;
use crate::{
    Blend, Dissolve, Flash, Instance, Label, NineSlice, Outline, Sheets, SolidFade, Sprite,
};

/// Those that one entity has.
#[derive(Clone, Copy, Default)]
pub(super) struct Style<'a> {
    pub(super) solid_fade: Option<SolidFade>,
    pub(super) flash: Option<&'a Flash>,
    pub(super) outline: Option<&'a Outline>,
    pub(super) dissolve: Option<&'a Dissolve>,
    pub(super) nine_slice: Option<&'a NineSlice>,
    pub(super) label: Option<&'a Label>,
}

impl Style<'_> {
    /// Gives `emit` each quad of a sprite, back to front, and `None` for each frame that cannot be
    /// drawn.
    pub(super) fn for_each_quad(
        self,
        sprite: &Sprite,
        sheets: &Sheets,
        grid: Option<PixelGrid>,
        to_world: &Affine2,
        mut emit: impl FnMut(Option<UntintedQuad>),
    ) {
        let level = self.dissolve.map_or(0, Dissolve::level);
        if level == Dissolve::LEVELS {
            return;
        }
        let dissolved = |quad: UntintedQuad| UntintedQuad {
            untinted: quad.untinted.with_bits(Instance::DISSOLVE, level),
            ..quad
        };
        let outline = self.outline.filter(|it| it.quarters() > 0);
        let flash = self.flash.filter(|it| it.share() > 0.0);
        // Outlines come first, so that none lies over another glyph, or a cross-fade's other frame.
        if let Some(label) = self.label {
            match ShownLabel::new(label, sprite, sheets, grid, to_world) {
                _ if !sprite.visible => {}
                None => emit(None),
                Some(label) => {
                    if let Some(outline) = outline {
                        label.quads().for_each(|it| emit(Some(dissolved(outline_of(it, outline)))));
                    }
                    label.quads().for_each(|quad| paint(dissolved(quad), flash, &mut emit));
                }
            }
            return;
        }
        let frames = || ShownFrame::all(sprite, self.solid_fade, sheets);
        // A panel has no outline, since that of each piece would stretch with it.
        if let Some(outline) = outline.filter(|_| self.nine_slice.is_none()) {
            for frame in frames().flatten() {
                emit(Some(dissolved(outline_of(frame.quad_on(grid, to_world), outline))));
            }
        }
        for frame in frames() {
            let Some(frame) = frame else {
                emit(None);
                continue;
            };
            if let Some(slice) = self.nine_slice.and_then(|it| it.slice_of(frame.id, sheets))
                && let Some(whole) = sheets.frame(frame.id)
            {
                let quads = nine_quads(frame, whole, slice, grid, to_world);
                quads.for_each(|quad| paint(dissolved(quad), flash, &mut emit));
            } else {
                paint(dissolved(frame.quad_on(grid, to_world)), flash, &mut emit);
            }
        }
    }

    /// Whether a sprite that is not fading is drawn as it would be with no style.
    #[inline]
    fn is_plain(self) -> bool {
        self.flash.is_none_or(|it| it.share() == 0.0)
            && self.outline.is_none_or(|it| it.quarters() == 0)
            && self.dissolve.is_none_or(|it| it.level() == 0)
            && self.nine_slice.is_none()
            && self.label.is_none()
    }
}

/// The styles of one archetype's rows.
pub(super) struct StyleColumns<'w> {
    solid_fade: Option<SolidFade>,
    flashes: Option<ArchetypeColumn<'w, Flash>>,
    outlines: Option<ArchetypeColumn<'w, Outline>>,
    dissolves: Option<ArchetypeColumn<'w, Dissolve>>,
    nine_slices: Option<ArchetypeColumn<'w, NineSlice>>,
    labels: Option<ArchetypeColumn<'w, Label>>,
}

impl<'w> StyleColumns<'w> {
    pub(super) fn borrow(archetype: &'w Archetype) -> Self {
        Self {
            solid_fade: archetype.has::<SolidFade>().then_some(SolidFade),
            flashes: archetype.get::<&Flash>(),
            outlines: archetype.get::<&Outline>(),
            dissolves: archetype.get::<&Dissolve>(),
            nine_slices: archetype.get::<&NineSlice>(),
            labels: archetype.get::<&Label>(),
        }
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> Style<'_> {
        Style {
            solid_fade: self.solid_fade,
            flash: self.flashes.as_ref().map(|column| &column[row]),
            outline: self.outlines.as_ref().map(|column| &column[row]),
            dissolve: self.dissolves.as_ref().map(|column| &column[row]),
            nine_slice: self.nine_slices.as_ref().map(|column| &column[row]),
            label: self.labels.as_ref().map(|column| &column[row]),
        }
    }

    /// A bit for each of up to 64 `rows` whose style shows. The rest are drawn as plain sprites, so
    /// a crowd can keep its flashes between hits.
    #[inline]
    pub(super) fn styled_lanes(&self, rows: Range<usize>) -> u64 {
        if self.flashes.is_none()
            && self.outlines.is_none()
            && self.dissolves.is_none()
            && self.nine_slices.is_none()
            && self.labels.is_none()
        {
            return 0;
        }
        rows.rev().fold(0, |lanes, row| lanes << 1 | u64::from(!self.row(row).is_plain()))
    }
}

/// Gives `emit` a quad, or the two that show it with a `flash`.
#[inline]
fn paint(quad: UntintedQuad, flash: Option<&Flash>, emit: &mut impl FnMut(Option<UntintedQuad>)) {
    match flash {
        Some(flash) => flashed(quad, flash).into_iter().map(Some).for_each(emit),
        None => emit(Some(quad)),
    }
}

/// The quad of the line round `quad`.
fn outline_of(quad: UntintedQuad, outline: &Outline) -> UntintedQuad {
    let mut grown = quad.untinted.with_bits(Instance::OUTLINE, outline.quarters());
    let margin = f32::from(grown.margin()) / grown.source().size().as_vec2();
    grown.origin -= grown.x_axis * margin.x + grown.y_axis * margin.y;
    grown.x_axis *= 1.0 + 2.0 * margin.x;
    grown.y_axis *= 1.0 + 2.0 * margin.y;
    let alpha = saturate(outline.color.a) * saturate(quad.tint.a);
    UntintedQuad { untinted: grown, tint: outline.color.with_alpha(alpha) }
}

/// `quad`, and its silhouette above it. Together they hide as much as `quad` would alone, so a
/// sprite that is fading out does not grow solid again when it is hit.
fn flashed(quad: UntintedQuad, flash: &Flash) -> [UntintedQuad; 2] {
    let UntintedQuad { untinted, tint } = quad;
    let above = saturate(tint.a) * flash.share();
    let mut below = saturate(tint.a) - above;
    if untinted.blend() == Blend::Alpha && above < 1.0 {
        // The silhouette lets only this much of it through.
        below /= 1.0 - above;
    }
    let silhouette = Instance { flags: untinted.flags | Instance::SILHOUETTE, ..untinted };
    [
        UntintedQuad { untinted, tint: tint.with_alpha(below) },
        UntintedQuad { untinted: silhouette, tint: flash.color.with_alpha(above) },
    ]
}
