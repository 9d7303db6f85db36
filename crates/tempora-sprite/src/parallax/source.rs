//! Parallax's part in extraction: a texture is a block of tiles, and a tree a shift of its sprites.

use glam::{Affine2, DVec2, Vec2};
use hecs::Entity;
use tempora_core::FrameId;

use super::axis::{AxisPlacement, AxisView, ParallaxAxis};
use super::def::{LayerContent, LayerSet};
use super::layer::{ParallaxLayer, shifted};
use crate::extract::{Band, BlockId, BlockSource, Blocks, Context, Place};
use crate::sheets::Shape;
use crate::{Instance, world_transform};

/// A layer that needs more tiles than this to cover the view is skipped.
const MAX_TILES: usize = 1 << 20;

/// Draws the layers of a world.
pub(crate) struct LayerSource;

impl BlockSource for LayerSource {
    fn collect(&self, context: &Context<'_>, blocks: &mut Blocks) {
        for (entity, layer) in &mut context.world.query::<(Entity, &ParallaxLayer)>() {
            let band = match layer.def.set {
                LayerSet::Behind => Band::Behind,
                LayerSet::InFront => Band::InFront,
            };
            let place = Place { band, depth: layer.def.depth, y: 0.0, sequence: layer.sequence };
            match layer.def.content {
                LayerContent::Tree => {
                    blocks.push_tree(entity, place, tree_shift(context, entity, layer));
                }
                LayerContent::Texture(_) if !layer.def.visible => {}
                LayerContent::Texture(_) if context.view.bounds().is_none() => {
                    blocks.count_culled(1);
                }
                LayerContent::Texture(frame) => match Tiles::new(context, entity, layer, frame) {
                    None => blocks.count_skipped(1),
                    Some(tiles) => match tiles.count() {
                        0 => blocks.count_culled(1),
                        count @ ..=MAX_TILES => {
                            blocks.push(BlockId { entity, index: 0 }, place, count);
                        }
                        count => blocks.count_skipped(count),
                    },
                },
            }
        }
    }

    fn fill(&self, context: &Context<'_>, block: BlockId, first: usize, out: &mut [Instance]) {
        if let Ok(layer) = context.world.get::<&ParallaxLayer>(block.entity)
            && let LayerContent::Texture(frame) = layer.def.content
            && let Some(tiles) = Tiles::new(context, block.entity, &layer, frame)
        {
            tiles.write(&layer, first, out);
        }
    }
}

/// The tiles of a texture layer that one camera sees.
struct Tiles<'a> {
    shape: &'a Shape,
    columns: AxisPlacement,
    rows: AxisPlacement,
}

impl<'a> Tiles<'a> {
    /// `None` if the layer cannot be drawn.
    fn new(
        context: &Context<'a>,
        entity: Entity,
        layer: &ParallaxLayer,
        frame: FrameId,
    ) -> Option<Self> {
        let (shape, views) = (context.sheets.shape(frame)?, AxisView::of(context.view)?);
        let position = world_transform(context.world, entity).ok()?.translation;
        let size = shape.size * layer.def.scale;
        let axes = axes(context, layer, position, size);
        let [columns, rows] = [0, 1].map(|axis| {
            let placement = axes[axis].place(views[axis]);
            AxisPlacement { count: placement.count.max((!layer.def.cull).into()), ..placement }
        });
        (Vec2::new(columns.start, rows.start) + size).is_finite().then_some(Self {
            shape,
            columns,
            rows,
        })
    }

    fn count(&self) -> usize {
        (self.columns.count as usize).saturating_mul(self.rows.count as usize)
    }

    /// Writes the tiles from number `first` on, row by row.
    fn write(&self, layer: &ParallaxLayer, first: usize, out: &mut [Instance]) {
        let Self { shape, columns, rows } = self;
        let (def, width) = (&layer.def, columns.count as usize);
        let (scale, color) = (Affine2::from_scale(def.scale), Instance::color_of(def.tint));
        let tile = shape.shifted_instance(shape.pivot * shape.size, &scale, color, def.blend);
        let (start, size) = (Vec2::new(columns.start, rows.start), shape.size * def.scale);
        for (quad, number) in out.iter_mut().zip(first..) {
            let cell = DVec2::new((number % width) as f64, (number / width) as f64);
            let corner = (start.as_dvec2() + cell * size.as_dvec2()).as_vec2();
            *quad = Instance { origin: corner + tile.origin, ..tile };
        }
    }
}

/// How far a tree's sprites are moved for this camera, or `None` if they are not drawn.
fn tree_shift(context: &Context<'_>, root: Entity, layer: &ParallaxLayer) -> Option<Vec2> {
    let views = AxisView::of(context.view).filter(|_| layer.def.visible)?;
    // A root with no place is left to the sprites' own pass, which counts them as skipped.
    let position = world_transform(context.world, root).map_or(Vec2::ZERO, |pose| pose.translation);
    let [x, y] = axes(context, layer, position, Vec2::ZERO);
    let origin = DVec2::new(x.drawn_origin(views[0]), y.drawn_origin(views[1]));
    let bounds = layer.bounds.filter(|_| layer.def.cull);
    let in_view =
        bounds.is_none_or(|bounds| context.view.is_visible(shifted(bounds, origin.as_vec2())));
    in_view.then(|| (origin - position.as_dvec2()).as_vec2())
}

/// The x and y axes of a layer whose entity is at `position`, with tiles of `size`.
fn axes(
    context: &Context<'_>,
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
