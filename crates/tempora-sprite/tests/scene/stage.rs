//! A world, with everything that it takes to draw it.

use glam::{Vec2, vec2};
use hecs::{Entity, World};
use tempora_core::{Color, FrameId};
use tempora_schedule::{Executor, Serial};
use tempora_sprite::{
    Camera, DrawList, DrawOrder, DrawStats, Image, Instance, Sheets, Sprite, TextureId, Transform,
};

pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) order: DrawOrder,
    pub(crate) sheets: Sheets,
    /// Sees from -500 to 500 on both axes.
    pub(crate) camera: Camera,
    pub(crate) list: DrawList,
    /// A frame of 16 × 16 px.
    pub(crate) block: FrameId,
}

impl Stage {
    pub(crate) fn new() -> Self {
        let mut sheets = Sheets::new();
        let block = sheets.add_image("block", blank(16, 16)).unwrap();
        let (world, order, list) = (World::new(), DrawOrder::new(), DrawList::new());
        Self { world, order, sheets, camera: Camera::new(1000, 1000), list, block }
    }

    /// A block whose tint spells out `label`, so that [`Self::labels`] can tell it from the others.
    pub(crate) fn labelled(&self, label: u32) -> Sprite {
        let [r, g, b, _] = label.to_le_bytes();
        Sprite::new(self.block).with_tint(Color::from_rgba8([r, g, b, 255]))
    }

    /// Spawns a labelled block.
    pub(crate) fn add(&mut self, label: u32, depth: f32, y: f32) -> Entity {
        self.spawn(Transform::at(vec2(0.0, y)), self.labelled(label).with_depth(depth))
    }

    pub(crate) fn spawn(&mut self, transform: Transform, sprite: Sprite) -> Entity {
        self.order.spawn(&mut self.world, (transform, sprite))
    }

    pub(crate) fn sprite(&mut self, entity: Entity) -> &mut Sprite {
        self.world.query_one_mut::<&mut Sprite>(entity).unwrap()
    }

    pub(crate) fn transform(&mut self, entity: Entity) -> &mut Transform {
        self.world.query_one_mut::<&mut Transform>(entity).unwrap()
    }

    pub(crate) fn texture_of(&self, frame: FrameId) -> TextureId {
        self.sheets.frame(frame).unwrap().texture
    }

    pub(crate) fn draw_on(&mut self, executor: &dyn Executor) -> &[Instance] {
        self.list.extract(&mut self.world, &mut self.order, &self.sheets, &self.camera, executor);
        self.list.instances()
    }

    pub(crate) fn draw(&mut self) -> &[Instance] {
        self.draw_on(&Serial)
    }

    /// Draws, and returns the labels back to front.
    pub(crate) fn labels(&mut self) -> Vec<u32> {
        self.draw().iter().map(label_of).collect()
    }

    /// Draws, and returns how many quads were drawn, culled and skipped.
    pub(crate) fn counts(&mut self) -> (usize, usize, usize) {
        self.draw();
        counts(&self.list)
    }

    /// The one quad that `sprite` makes, alone in the world.
    pub(crate) fn quad(&mut self, transform: Transform, sprite: Sprite) -> Instance {
        self.world.clear();
        self.spawn(transform, sprite);
        let [quad] = self.draw().try_into().expect("one quad");
        quad
    }
}

pub(crate) fn counts(list: &DrawList) -> (usize, usize, usize) {
    let DrawStats { quads_drawn, quads_culled, quads_skipped, .. } = list.stats();
    (quads_drawn, quads_culled, quads_skipped)
}

pub(crate) fn label_of(quad: &Instance) -> u32 {
    u32::from_le_bytes(quad.color) & 0xff_ffff
}

pub(crate) fn blank(width: u32, height: u32) -> Image {
    Image::filled(width, height, [255; 4]).unwrap()
}

#[track_caller]
pub(crate) fn assert_near(found: Vec2, expected: Vec2) {
    assert!(found.abs_diff_eq(expected, 1e-3), "found {found}, expected {expected}");
}

/// Runs each task on a thread of its own.
pub(crate) struct Threads(pub(crate) usize);

impl Executor for Threads {
    fn threads(&self) -> usize {
        self.0
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        std::thread::scope(|scope| {
            (0..tasks).for_each(|index| drop(scope.spawn(move || task(index))));
        });
    }
}
