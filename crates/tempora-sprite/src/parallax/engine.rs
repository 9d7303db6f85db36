//! Adding, finding and stepping the layers of a world.

use hecs::{Entity, World};
use tempora_core::Clocks;
use tempora_schedule::{Executor, for_each_batch};

use super::control::LayerControl;
use super::def::{LayerContent, LayerDef, LayerError};
use super::layer::ParallaxLayer;
use crate::components::hierarchy::ChildSearch;
use crate::render::extract::tree_bounds_with;
use crate::{Rect, Sheets, world_transform};

/// Roughly what it costs to step one layer.
const LAYER_NANOS: usize = 3;
const BATCH_ROWS: u32 = 4096;

/// Runs the parallax layers of a world. Each is an entity with a [`ParallaxLayer`].
///
/// ```
/// use glam::vec2;
/// use tempora_core::{Clocks, secs};
/// use tempora_schedule::Serial;
/// use tempora_sprite::{Image, LayerDef, Parallax, Sheets};
///
/// let (mut world, mut clocks, mut sheets) = (hecs::World::new(), Clocks::new(), Sheets::new());
/// let mut parallax = Parallax::new();
///
/// let mut def = LayerDef::texture(sheets.add_image("clouds", Image::filled(64, 32, [255; 4])?)?, 0.2);
/// def.repeat_x = true;
/// def.drift = vec2(-6., 0.);
/// let clouds = world.spawn(());
/// parallax.add(&mut world, &clocks, &sheets, clouds, def)?;
///
/// clocks.advance(secs(2.))?;
/// parallax.step(&mut world, &clocks, &Serial);
/// assert_eq!(parallax.control(&mut world, &clocks, clouds)?.drifted().x, -12.);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Parallax {
    /// How many layers were ever added. Of two at one depth, the newer is drawn on top.
    pub(crate) added: u64,
}

impl Parallax {
    /// An engine that has added no layer yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `entity` a layer, in place of any that it was, and [measures](Self::measure) its tree.
    ///
    /// That scans the world's [`Parent`](crate::Parent)s, so add many trees with
    /// [`add_each`](Self::add_each).
    ///
    /// # Errors
    /// If `def` fails [`LayerDef::check`], or the entity is dead.
    pub fn add<'a>(
        &mut self,
        world: &'a mut World,
        clocks: &'a Clocks,
        sheets: &Sheets,
        entity: Entity,
        def: LayerDef,
    ) -> Result<LayerControl<'a>, LayerError> {
        self.add_each(world, clocks, sheets, [(entity, def)])?;
        self.control(world, clocks, entity)
    }

    /// [Adds](Self::add) many layers, in order, at a cost that is linear in the world and the trees.
    ///
    /// # Errors
    /// If a description fails [`LayerDef::check`], or an entity is dead. None is added then.
    pub fn add_each(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        sheets: &Sheets,
        layers: impl IntoIterator<Item = (Entity, LayerDef)>,
    ) -> Result<(), LayerError> {
        let layers = Vec::from_iter(layers);
        for &(entity, def) in &layers {
            def.check()?;
            world.entity(entity).map_err(|_| LayerError::NoEntity(entity))?;
        }
        let search = &mut ChildSearch::default();
        for (entity, def) in layers {
            let is_tree = def.content == LayerContent::Tree;
            let bounds = is_tree.then(|| own_bounds(world, sheets, entity, search)).flatten();
            let layer = ParallaxLayer::new(def, self.added, bounds, clocks);
            world.insert_one(entity, layer).expect("it has just been found alive");
            self.added += 1;
        }
        Ok(())
    }

    /// The controls of a layer.
    ///
    /// # Errors
    /// If the entity is dead or not a layer.
    pub fn control<'a>(
        &mut self,
        world: &'a mut World,
        clocks: &'a Clocks,
        entity: Entity,
    ) -> Result<LayerControl<'a>, LayerError> {
        find(world, entity).map(|layer| LayerControl::new(layer, clocks))
    }

    /// Measures again the [bounds](ParallaxLayer::bounds) by which a layer's tree is culled, and
    /// returns them. Call it when the tree has grown; moving its root needs no new measure.
    ///
    /// # Errors
    /// If the entity is dead or not a layer.
    pub fn measure(
        &mut self,
        world: &mut World,
        sheets: &Sheets,
        entity: Entity,
    ) -> Result<Option<Rect>, LayerError> {
        self.measure_each(world, sheets, [entity]);
        find(world, entity).map(|layer| layer.bounds)
    }

    /// [Measures](Self::measure) many layers again, at a cost that is linear in the world and the
    /// trees. Entities that are no layers are passed over.
    pub fn measure_each(
        &mut self,
        world: &mut World,
        sheets: &Sheets,
        layers: impl IntoIterator<Item = Entity>,
    ) {
        let search = &mut ChildSearch::default();
        for entity in layers {
            let bounds = own_bounds(world, sheets, entity, search);
            if let Ok(layer) = find(world, entity) {
                layer.bounds = bounds;
            }
        }
    }

    /// Brings every layer's drift up to the clocks' now.
    pub fn step(&mut self, world: &mut World, clocks: &Clocks, executor: &dyn Executor) {
        let nanos = world.query_mut::<&ParallaxLayer>().into_iter().len() * LAYER_NANOS;
        let batches = world.query_mut::<&mut ParallaxLayer>().into_iter_batched(BATCH_ROWS);
        for_each_batch(executor, nanos, batches, |batch| {
            batch.for_each(|layer| layer.catch_up(clocks));
        });
    }
}

/// The bounds of a tree, measured from its root's position so that they move with it.
fn own_bounds(
    world: &World,
    sheets: &Sheets,
    root: Entity,
    search: &mut ChildSearch,
) -> Option<Rect> {
    let position = world_transform(world, root).ok()?.translation;
    Some(tree_bounds_with(world, sheets, root, search)?.shifted(-position))
}

fn find(world: &mut World, entity: Entity) -> Result<&mut ParallaxLayer, LayerError> {
    let layer = world.query_one_mut::<Option<&mut ParallaxLayer>>(entity);
    layer.map_err(|_| LayerError::NoEntity(entity))?.ok_or(LayerError::NoLayer(entity))
}
