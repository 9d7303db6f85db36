//! A world with the effect engines, stepped by hand.

use glam::Vec2;
use hecs::{Entity, World};
use tempora_core::{Clocks, FrameId, Time, secs};
use tempora_schedule::{Executor, Serial};
use tempora_sprite::{
    Animators, Camera, DrawList, DrawOrder, EmitterControl, EmitterDef, Grid, Image, LayerControl,
    LayerDef, Parallax, Particle, Particles, SheetDef, Sheets, Transform,
};

/// The name of the emitter that [`Stage::spawn`] adds.
pub(crate) const NAME: &str = "sparks";
pub(crate) const YEAR: Time = secs(365.0 * 86_400.0);

pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) clocks: Clocks,
    pub(crate) particles: Particles,
    pub(crate) parallax: Parallax,
    pub(crate) animators: Animators,
    pub(crate) order: DrawOrder,
    /// Frames 0 to 3 are 16 px cells of one sheet.
    pub(crate) sheets: Sheets,
    pub(crate) executor: Box<dyn Executor>,
}

impl Stage {
    pub(crate) fn new() -> Self {
        let mut sheets = Sheets::new();
        let page = sheets.add_texture(Image::filled(64, 16, [255; 4]).unwrap()).unwrap();
        sheets.add_sheet(SheetDef::grid("atlas", [page], Grid::new(16, 16))).unwrap();
        let (world, clocks, particles) = (World::new(), Clocks::new(), Particles::new());
        let (parallax, animators, order) = (Parallax::new(), Animators::new(), DrawOrder::new());
        Self {
            world,
            clocks,
            particles,
            parallax,
            animators,
            order,
            sheets,
            executor: Box::new(Serial),
        }
    }

    /// A stage with one emitter, at the origin.
    pub(crate) fn with(def: EmitterDef) -> (Self, Entity) {
        let mut stage = Self::new();
        let entity = stage.spawn(Transform::IDENTITY, def);
        (stage, entity)
    }

    pub(crate) fn spawn(&mut self, transform: Transform, def: EmitterDef) -> Entity {
        let entity = self.world.spawn((transform,));
        self.particles.add(&mut self.world, &self.clocks, entity, NAME, def).unwrap();
        entity
    }

    pub(crate) fn emitter(&mut self, entity: Entity) -> EmitterControl<'_> {
        self.particles.control(&mut self.world, &self.clocks, entity, NAME).unwrap()
    }

    pub(crate) fn live(&mut self, entity: Entity) -> Vec<Particle> {
        let emitter = self.emitter(entity);
        let live: Vec<_> = emitter.particles().collect();
        assert_eq!(live.len(), emitter.live_count());
        live
    }

    pub(crate) fn ages(&mut self, entity: Entity) -> Vec<Time> {
        self.live(entity).iter().map(|particle| particle.age).collect()
    }

    pub(crate) fn positions(&mut self, entity: Entity) -> Vec<Vec2> {
        self.live(entity).iter().map(|particle| particle.position).collect()
    }

    pub(crate) fn transform(&mut self, entity: Entity) -> &mut Transform {
        self.world.query_one_mut::<&mut Transform>(entity).unwrap()
    }

    pub(crate) fn step(&mut self, dt: Time) {
        self.clocks.advance(dt).unwrap();
        self.run_engines();
    }

    pub(crate) fn steps(&mut self, count: usize, dt: Time) {
        (0..count).for_each(|_| self.step(dt));
    }

    /// The part of a step that follows the clocks.
    pub(crate) fn run_engines(&mut self) {
        self.animators.step(&mut self.world, &self.clocks, &*self.executor);
        self.particles.burst_on_markers(&mut self.world, &self.clocks, &self.animators);
        self.particles.step(&mut self.world, &self.clocks, &*self.executor);
        self.parallax.step(&mut self.world, &self.clocks, &*self.executor);
    }

    pub(crate) fn add_layer(&mut self, def: LayerDef) -> Entity {
        let entity = self.world.spawn(());
        self.make_layer(entity, def);
        entity
    }

    pub(crate) fn make_layer(&mut self, entity: Entity, def: LayerDef) {
        self.parallax.add(&mut self.world, &self.clocks, &self.sheets, entity, def).unwrap();
    }

    pub(crate) fn layer(&mut self, entity: Entity) -> LayerControl<'_> {
        self.parallax.control(&mut self.world, &self.clocks, entity).unwrap()
    }

    pub(crate) fn draw(&mut self, camera: &Camera) -> DrawList {
        let mut list = DrawList::new();
        list.extract(&mut self.world, &mut self.order, &self.sheets, camera, &*self.executor);
        list
    }
}

pub(crate) fn frames(count: u32) -> Vec<FrameId> {
    (0..count).map(FrameId).collect()
}

/// Which of the stage's frames each quad shows.
pub(crate) fn shown(list: &DrawList) -> Vec<u16> {
    list.instances().iter().map(|quad| quad.region[0] / 16).collect()
}

/// The numbers of quads drawn, culled and skipped.
pub(crate) fn counts(list: &DrawList) -> (usize, usize, usize) {
    let stats = list.stats();
    (stats.quads_drawn, stats.quads_culled, stats.quads_skipped)
}

/// An emitter of frame 0, changed from the defaults by `change`.
pub(crate) fn def(change: impl FnOnce(&mut EmitterDef)) -> EmitterDef {
    let mut def = EmitterDef::new(frames(1));
    change(&mut def);
    def
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}

#[track_caller]
pub(crate) fn assert_at(found: Vec2, expected: Vec2) {
    assert!(found.abs_diff_eq(expected, 1e-3), "{found} is not {expected}");
}

/// The least and the greatest of `values`.
pub(crate) fn extremes(values: impl IntoIterator<Item = f32>) -> (f32, f32) {
    values.into_iter().fold((f32::MAX, f32::MIN), |(low, high), v| (low.min(v), high.max(v)))
}

/// Asserts that `values` stay between `low` and `high`, and come within 5% of both.
#[track_caller]
pub(crate) fn assert_spans(values: impl IntoIterator<Item = f32>, low: f32, high: f32) {
    let (least, most) = extremes(values);
    let margin = (high - low) * 0.05;
    assert!((low - 1e-3..low + margin).contains(&least), "the least is {least}, not {low}");
    assert!((high - margin..high + 1e-3).contains(&most), "the most is {most}, not {high}");
}
