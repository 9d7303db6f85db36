//! Parallax's part in extraction: a texture is a group of tiles, and a tree a shift of its sprites.

use glam::{Affine2, DVec2, Vec2};
use hecs::Entity;
use tempora_core::FrameId;

use super::axis::{AxisPlacement, AxisView, ParallaxAxis};
use super::def::{LayerContent, LayerSet};
use super::layer::ParallaxLayer;
use crate::render::extract::{
    ExtractContext, OrderPlace, QuadGroupId, QuadGroups, QuadSource, Space, TextureSummary, Tier,
};
use crate::sheets::FrameGeometry;
use crate::{CameraMask, Instance, ScreenSpace, world_transform};

/// A layer that needs more tiles than this to cover the view is skipped.
const MAX_TILES: usize = 1 << 20;

/// Draws the layers of a world.
pub(crate) struct LayerSource;

impl QuadSource for LayerSource {
    fn collect(&self, context: &ExtractContext<'_>, groups: &mut QuadGroups) {
        let mut layers =
            context
                .world
                .query::<(Entity, &ParallaxLayer, Option<&CameraMask>, Option<&ScreenSpace>)>();
        for (entity, layer, mask, screen_space) in &mut layers {
            if Space::of(screen_space) != context.space {
                continue;
            }
            let tier = match layer.def.set {
                LayerSet::Behind => Tier::Behind,
                LayerSet::InFront => Tier::InFront,
            };
            let place = OrderPlace {
                tier,
                depth: layer.def.depth,
                y: 0.0,
                sequence: layer.sequence,
                entity_id: entity.id(),
            };
            match layer.def.content {
                LayerContent::Tree => {
                    groups.push_tree(entity, place, tree_shift(context, entity, layer));
                }
                LayerContent::Texture(_) if !layer.def.visible || !context.admits(mask) => {}
                LayerContent::Texture(_) if context.view.bounds().is_none() => {
                    groups.count_culled(1);
                }
                LayerContent::Texture(frame) => match Tiles::new(context, entity, layer, frame) {
                    None => groups.count_skipped(1),
                    Some(tiles) => match tiles.count() {
                        0 => groups.count_culled(1),
                        count @ ..=MAX_TILES => {
                            groups.push(QuadGroupId(entity.to_bits().get()), place, count);
                        }
                        count => groups.count_skipped(count),
                    },
                },
            }
        }
    }

    fn fill(
        &self,
        context: &ExtractContext<'_>,
        group: QuadGroupId,
        first: usize,
        out: &mut [Instance],
    ) -> TextureSummary {
        if let Some(entity) = Entity::from_bits(group.0)
            && let Ok(layer) = context.world.get::<&ParallaxLayer>(entity)
            && let LayerContent::Texture(frame) = layer.def.content
            && let Some(tiles) = Tiles::new(context, entity, &layer, frame)
        {
            tiles.write(&layer, first, out);
        }
        out.first().map_or(TextureSummary::NONE, TextureSummary::of)
    }
}

/// The tiles of a texture layer that one camera sees.
struct Tiles<'a> {
    geometry: &'a FrameGeometry,
    columns: AxisPlacement,
    rows: AxisPlacement,
    upright: Vec2,
}

impl<'a> Tiles<'a> {
    /// `None` if the layer cannot be drawn.
    fn new(
        context: &ExtractContext<'a>,
        entity: Entity,
        layer: &ParallaxLayer,
        frame: FrameId,
    ) -> Option<Self> {
        let (geometry, views) = (context.sheets.geometry(frame)?, AxisView::of(context.view)?);
        let position = world_transform(context.world, entity).ok()?.translation;
        let size = geometry.size * layer.def.scale;
        let axes = axes(context, layer, position, size);
        let [columns, rows] = [0, 1].map(|axis| {
            let placement = axes[axis].place(views[axis]);
            // A layer that is never culled draws a tile even when none is in view.
            let fewest = if layer.def.cull { 0 } else { 1 };
            AxisPlacement { count: placement.count.max(fewest), ..placement }
        });
        let is_finite = (Vec2::new(columns.start, rows.start) + size).is_finite();
        is_finite.then_some(Self { geometry, columns, rows, upright: context.upright() })
    }

    fn count(&self) -> usize {
        (self.columns.count as usize).saturating_mul(self.rows.count as usize)
    }

    /// Writes the tiles from number `first` on, row by row.
    fn write(&self, layer: &ParallaxLayer, first: usize, out: &mut [Instance]) {
        let Self { geometry, columns, rows, upright } = self;
        let (def, width) = (&layer.def, columns.count as usize);
        let (scale, color) =
            (Affine2::from_scale(def.scale * upright), Instance::color_of(def.tint));
        // A picture that stands upright in a y-up world has its bottom at the tile's corner.
        let to_corner = (geometry.pivot + upright.min(Vec2::ZERO)) * geometry.size;
        let tile = geometry.shifted_instance(to_corner, &scale, color, def.blend);
        let (start, size) = (Vec2::new(columns.start, rows.start), geometry.size * def.scale);
        for (quad, number) in out.iter_mut().zip(first..) {
            let cell = DVec2::new((number % width) as f64, (number / width) as f64);
            let corner = (start.as_dvec2() + cell * size.as_dvec2()).as_vec2();
            *quad = Instance { origin: corner + tile.origin, ..tile };
        }
    }
}

/// How far a tree's sprites are moved for this camera, or `None` if they are not drawn.
fn tree_shift(context: &ExtractContext<'_>, root: Entity, layer: &ParallaxLayer) -> Option<Vec2> {
    let views = AxisView::of(context.view).filter(|_| layer.def.visible)?;
    // A root with no place is left to the sprites' own pass, which counts them as skipped.
    let position = world_transform(context.world, root).map_or(Vec2::ZERO, |pose| pose.translation);
    let [x, y] = axes(context, layer, position, Vec2::ZERO);
    let origin = DVec2::new(x.drawn_origin(views[0]), y.drawn_origin(views[1]));
    let bounds = layer.bounds.filter(|_| layer.def.cull);
    let in_view =
        bounds.is_none_or(|bounds| context.view.is_visible(bounds.shifted(origin.as_vec2())));
    in_view.then(|| match context.view.pixel_grid() {
        // The root is snapped before the shift is added.
        Some(grid) => grid.position_at_corner(origin.as_vec2()) - grid.position(position),
        None => (origin - position.as_dvec2()).as_vec2(),
    })
}

/// The x and y axes of a layer whose entity is at `position`, with tiles of `size`.
fn axes(
    context: &ExtractContext<'_>,
    layer: &ParallaxLayer,
    position: Vec2,
    size: Vec2,
) -> [ParallaxAxis; 2] {
    let def = &layer.def;
    let offset = def.offset.as_dvec2() + position.as_dvec2() + layer.drifted();
    let snap = def.snap.unwrap_or(context.view.camera().pixel_perfect);
    [(0, def.repeat_x), (1, def.repeat_y)].map(|(axis, repeat)| ParallaxAxis {
        factor: def.factors()[axis],
        offset: offset[axis],
        size: size[axis],
        repeat,
        snap,
    })
}
