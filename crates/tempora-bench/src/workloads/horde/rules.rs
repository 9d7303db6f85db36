//! The game that all hordes play: its art, its measures, and what the host does.

use std::f32::consts::TAU;

use tempora::prelude::*;
use tempora::{Grid, Image, SheetDef, SliceDef};

use crate::motion::{AREA, point};
use crate::workloads::{aged_world, motions};
use crate::{Result, STEP};

/// Three times the camera's view, from the origin.
const FIELD: Vec2 = vec2(2.0 * AREA.x, 1.5 * AREA.y);
pub(super) const CAMERA: Camera =
    Camera::new(AREA.x as u32, AREA.y as u32).with_position(vec2(FIELD.x / 2.0, FIELD.y / 2.0));

/// There is a sheet for each kind of enemy.
pub(super) const KINDS: usize = 4;
/// The side of every frame, in pixels.
pub(super) const CELL: u32 = 16;
// A sheet has the frames of a walk, then those of being hurt, and then one of each of the rest.
pub(super) const WALK_FRAMES: u32 = 8;
pub(super) const HURT_FRAMES: u32 = 4;
pub(super) const SHADOW_CELL: u32 = WALK_FRAMES + HURT_FRAMES;
pub(super) const SPARK_CELL: u32 = SHADOW_CELL + 1;
pub(super) const NUMBER_CELL: u32 = SHADOW_CELL + 2;
pub(super) const PICKUP_CELL: u32 = SHADOW_CELL + 3;
pub(super) const CELLS: u32 = PICKUP_CELL + 1;

pub(super) const SHADOW_OFFSET: Vec2 = vec2(0.0, 7.0);
pub(super) const SHADOW_DEPTH: f32 = -1.0;
pub(super) const NUMBER_DEPTH: f32 = 1.0;

pub(super) const PUNCH_SIZE: Vec2 = vec2(0.3, -0.2);
pub(super) const PUNCH_TIME: Time = ms(300);
pub(super) const FLASH_COLOR: Color = Color::rgb(1.0, 0.2, 0.2);
pub(super) const FLASH_TIME: Time = ms(150);
pub(super) const SPARKS: u32 = 4;
pub(super) const SPARK_TIME: Time = ms(400);
pub(super) const SPARK_SPEEDS: [f32; 2] = [40.0, 120.0];
pub(super) const SPARK_SIZE: f32 = 4.0;
/// How high a number is at each of its keys, and the length and ease of the way there.
pub(super) const NUMBER_KEYS: [(f32, Time, Ease); 3] =
    [(24.0, ms(200), Ease::QuadOut), (20.0, ms(150), Ease::QuadIn), (40.0, ms(250), Ease::Linear)];

pub(super) const ENEMIES_PER_PICKUP: usize = 8;
pub(super) const PICKUP_STIFFNESS: f64 = 120.0;
pub(super) const PICKUP_DAMPING: f64 = 14.0;

const HITS_PER_THOUSAND: usize = 15;
const DEATHS_PER_THOUSAND: usize = 3;

/// Returns the sheets, each with these `slices`, and the first frame of each.
pub(super) fn art(slices: &[SliceDef]) -> Result<(Sheets, [FrameId; KINDS])> {
    let (mut sheets, mut firsts) = (Sheets::new(), [FrameId(0); KINDS]);
    for (kind, first) in firsts.iter_mut().enumerate() {
        let color = [255 - 60 * kind as u8, 60 * kind as u8, 160, 255];
        let page = sheets.add_texture(Image::filled(CELLS * CELL, CELL, color)?)?;
        let def = SheetDef::grid(format!("kind {kind}"), [page], Grid::new(CELL, CELL));
        let sheet = sheets.add_sheet(def.with_slices(slices.iter().cloned()))?;
        *first = sheets[sheet].frame(0).ok_or("the sheet is empty")?;
    }
    Ok((sheets, firsts))
}

/// An empty world whose ids are in no order, with enough of them for `enemies` and their effects.
pub(super) fn world(enemies: usize) -> World {
    aged_world(3 * enemies, |_| motions::bare())
}

/// The host's component of an enemy, in pixels a second.
pub(super) struct Velocity(Vec2);

/// Moves every enemy, as the host's own code would.
pub(super) fn walk(world: &mut World) {
    for (transform, Velocity(velocity)) in world.query_mut::<(&mut Transform, &mut Velocity)>() {
        transform.position += *velocity * STEP.as_secs_f32();
        let inwards = velocity.abs().copysign(FIELD / 2.0 - transform.position);
        let is_outside = transform.position.cmplt(Vec2::ZERO) | transform.position.cmpgt(FIELD);
        *velocity = Vec2::select(is_outside, inwards, *velocity);
    }
}

/// A new enemy.
pub(super) struct Recruit {
    pub(super) kind: usize,
    pub(super) transform: Transform,
    pub(super) velocity: Velocity,
    /// How far through its walk it begins, from 0 to 1.
    pub(super) phase: f32,
}

/// Makes the game's random choices, so that all hordes get the same.
pub(super) struct Director {
    rng: Rng,
    enemies: usize,
    /// The enemies that are hit in the coming step, by index.
    pub(super) hit: Vec<usize>,
    /// Those that die in it, once each.
    pub(super) dying: Vec<usize>,
}

impl Director {
    pub(super) fn new(enemies: usize) -> Self {
        Self { rng: Rng::new(12), enemies, hit: Vec::new(), dying: Vec::new() }
    }

    /// Chooses who is hit in the coming step, and who dies.
    pub(super) fn plan(&mut self) {
        let lists = [(&mut self.hit, HITS_PER_THOUSAND), (&mut self.dying, DEATHS_PER_THOUSAND)];
        for (chosen, per_thousand) in lists {
            chosen.clear();
            let count = (self.enemies * per_thousand).div_ceil(1000);
            chosen.extend((0..count).map(|_| self.rng.below(self.enemies as u64) as usize));
        }
        self.dying.sort_unstable();
        self.dying.dedup();
    }

    pub(super) fn recruit(&mut self) -> Recruit {
        let rng = &mut self.rng;
        Recruit {
            kind: rng.below(KINDS as u64) as usize,
            transform: Transform::at(point(rng) / AREA * FIELD),
            velocity: Velocity(Vec2::from_angle(rng.unit() * TAU) * rng.between(20.0, 80.0)),
            phase: rng.unit(),
        }
    }
}
