//! The workloads that go through to instance data.

use std::f32::consts::TAU;
use std::sync::Arc;

use tempora::prelude::*;
use tempora::{
    DrawList, DrawOrder, Grid, Image, Interpolator, Rect, SheetDef, SliceDef, Triangles,
};

use super::{Animated, clips};
use crate::motion::AREA;
use crate::scenario::quad_checksum;
use crate::{Motion, Result, Scenario};

const CELL: u32 = 16;
const PARTICLES_PER_EMITTER: usize = 25_000;

pub(super) struct Drawn {
    pub(super) scene: Animated,
    pub(super) sheets: Sheets,
    order: DrawOrder,
    pub(super) list: DrawList,
    pub(super) camera: Camera,
    /// A step fails if it culls more quads than this, since it would do less than it claims.
    pub(super) most_culled: usize,
    /// With one, each frame is drawn halfway through its step.
    pub(super) interpolator: Option<Interpolator>,
    /// With these, each frame is made into batches too.
    pub(super) triangles: Option<Triangles>,
}

impl Drawn {
    /// Also returns the first frame of its sheet.
    pub(super) fn new(anim: Animations) -> Result<(Self, FrameId)> {
        let mut sheets = Sheets::new();
        let texture = sheets.add_texture(Image::filled(clips::FRAMES * CELL, CELL, [255; 4])?)?;
        let cell = Rect::new(0.0, 0.0, CELL as f32, CELL as f32);
        let panel = SliceDef::new("panel", 0..usize::MAX, cell)
            .with_center(Rect::around(cell.center(), cell.size() / 2.0));
        let cells = SheetDef::grid("cells", [texture], Grid::new(CELL, CELL));
        let sheet = sheets.add_sheet(cells.with_slices([panel]))?;
        let first =
            sheets.sheet(sheet).and_then(|sheet| sheet.frame(0)).ok_or("the sheet is empty")?;
        // Wide enough that even an elastic overshoot stays in view.
        let camera =
            Camera::new(AREA.x as u32, AREA.y as u32).with_position(AREA / 2.0).with_zoom(0.5);
        let mut order = DrawOrder::new();
        order.sort_all_by_y(true);
        let (scene, list) = (Animated::new(anim), DrawList::new());
        let (interpolator, triangles) = (None, None);
        Ok((
            Self { scene, sheets, order, list, camera, most_culled: 0, interpolator, triangles },
            first,
        ))
    }
}

impl Scenario for Drawn {
    fn step(&mut self) -> Result {
        if let Some(interpolator) = &mut self.interpolator {
            interpolator.record(&mut self.scene.world);
        }
        self.scene.step()?;
        let Animated { world, anim } = &mut self.scene;
        self.list.set_simd(anim.simd());
        let mut extract = |world: &mut World| {
            self.list.extract(world, &mut self.order, &self.sheets, &self.camera, anim.executor());
        };
        match &mut self.interpolator {
            Some(interpolator) => extract(&mut interpolator.interpolate(world, 0.5)),
            None => extract(world),
        }
        if let Some(triangles) = &mut self.triangles {
            triangles
                .for_each_batch(&self.list, &self.sheets, |batch| _ = std::hint::black_box(batch));
        }
        match self.list.stats().quads_culled {
            culled if culled <= self.most_culled => Ok(()),
            culled => Err(format!("{culled} quads are out of view").into()),
        }
    }

    fn world(&self) -> &World {
        &self.scene.world
    }

    fn drawing(&self) -> Option<(&DrawList, &Sheets)> {
        Some((&self.list, &self.sheets))
    }

    fn checksum(&self) -> u32 {
        quad_checksum(self.list.instances())
    }
}

/// Sparks that keep about `live` particles alive.
fn sparks(frame: FrameId, live: usize) -> EmitterDef {
    let mut def = EmitterDef::new([frame]);
    // Particles live a second on average, so the rate is the number alive.
    (def.rate, def.lifetime) = (live as f64, (ms(750)..=ms(1250)).into());
    (def.speed, def.spread, def.drag) = ((100.0..=400.0).into(), TAU, 1.5);
    (def.spin, def.acceleration) = ((-3.0..=3.0).into(), vec2(0.0, 120.0));
    (def.start_size, def.end_size) = ((6.0..=10.0).into(), Some(1.0.into()));
    (def.end_color, def.color_ease) = (Some(Color::rgba(1.0, 0.3, 0.1, 0.2)), Ease::QuadIn);
    def
}

pub(crate) fn particles(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    streams(anim, count, |_| {})
}

pub(crate) fn gradients(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    streams(anim, count, |def| {
        def.size_curve = vec![(0.0, 0.0), (0.1, 1.5), (0.6, 1.0), (1.0, 0.0)];
        let colors = [0xffffff, 0xffc040, 0xc02000, 0x202020].map(Color::hex);
        def.color_gradient = [0.0, 0.2, 0.6, 1.0].into_iter().zip(colors).collect();
    })
}

pub(crate) fn ribbons(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    streams(anim, count, |def| def.ribbon = true)
}

pub(crate) fn bursts(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let (drawn, first) = Drawn::new(anim)?;
    let def = Arc::new(sparks(first, Bursts::PARTICLES));
    Ok(Box::new(Bursts { drawn, def, live: count, owed: 0, rng: Rng::new(11) }))
}

/// Sets off as many bursts each second as keep about `live` particles alive.
struct Bursts {
    drawn: Drawn,
    def: Arc<EmitterDef>,
    live: usize,
    /// Particles still to bear, in sixtieths.
    owed: usize,
    rng: Rng,
}

impl Bursts {
    const PARTICLES: usize = 10;
}

impl Scenario for Bursts {
    fn step(&mut self) -> Result {
        let Animated { world, anim } = &mut self.drawn.scene;
        self.owed += self.live;
        while let Some(rest) = self.owed.checked_sub(60 * Self::PARTICLES) {
            self.owed = rest;
            let burst = Burst::new(Self::PARTICLES as u32).at(crate::motion::point(&mut self.rng));
            anim.spawn_burst(
                world,
                self.def.clone(),
                burst,
                Color::rgb(1.0, self.rng.unit(), 0.0),
            )?;
        }
        self.drawn.step()
    }

    fn world(&self) -> &World {
        self.drawn.world()
    }

    fn drawing(&self) -> Option<(&DrawList, &Sheets)> {
        self.drawn.drawing()
    }

    fn checksum(&self) -> u32 {
        self.drawn.checksum()
    }
}

/// Emitters of sparks, with `vary` applied, that keep about `count` particles alive between them.
fn streams(anim: Animations, count: usize, vary: fn(&mut EmitterDef)) -> Result<Box<dyn Scenario>> {
    let (mut drawn, first) = Drawn::new(anim)?;
    for (index, made) in (0..count).step_by(PARTICLES_PER_EMITTER).enumerate() {
        let live = (count - made).min(PARTICLES_PER_EMITTER);
        let mut def = sparks(first, live);
        (def.capacity, def.prewarm) = ((live + live / 4 + 16) as u32, secs(2.0));
        vary(&mut def);
        let entity = drawn.scene.world.spawn((Transform::at(Motion::mixed(index).from),));
        drawn.scene.anim.add_emitter(&mut drawn.scene.world, entity, "sparks", def)?;
    }
    Ok(Box::new(drawn))
}

pub(crate) fn emitters(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let (mut drawn, first) = Drawn::new(anim)?;
    let Animated { world, anim } = &mut drawn.scene;
    let (def, mut rng) = (Arc::new(sparks(first, 5)), Rng::new(11));
    for index in 0..count {
        let entity = world.spawn((Transform::at(Motion::mixed(index).from),));
        let mut emitter = anim.add_emitter(world, entity, "sparks", def.clone())?;
        // The idle ones have run too, as a game's have. Their last particles die in the warm-up.
        emitter.prewarm(secs(1.5) + ms(rng.below(200) as i64))?;
        if !rng.chance(0.1) {
            emitter.stop();
        }
    }
    Ok(Box::new(drawn))
}
