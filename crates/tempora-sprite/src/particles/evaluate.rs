//! A particle's state as a closed form of its age.
//!
//! Every loop here runs over all the lanes of a block without branching, so that inside
//! [`Simd::run`](tempora_core::Simd::run) it becomes vector code. Dead lanes yield nonsense.

use std::f32::consts::TAU;

use bytemuck::Zeroable;
use glam::{Affine2, Vec2};
use tempora_core::math::{exp, lerp};
use tempora_core::{Color, Ease, FrameId, Simd, Time};

use super::block::{LANES, LaneSet, Lanes, ParticleBlock};
use super::check::LARGEST;
use super::def::EmitterDef;

/// How many blocks go through each loop before any goes on to the next. All the loops of one
/// block form a single long chain, which would leave the processor waiting on each link.
pub(super) const STRIP: usize = 4;

/// One live particle, as [`Emitter::particles`](crate::Emitter::particles) reports it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// In the world, or relative to the entity if the emitter's space is local.
    pub position: Vec2,
    /// The time since birth, on the emitter's own clock.
    pub age: Time,
    /// The age at which it dies.
    pub lifetime: Time,
    /// The width of the untrimmed frame. An ease that overshoots can take it below zero, where
    /// nothing is drawn.
    pub size: f32,
    /// In radians.
    pub rotation: f32,
    /// The tint.
    pub color: Color,
    /// The picture.
    pub frame: FrameId,
}

/// The state of a block's particles at one moment.
///
/// [`Evaluator::sample`] works in place, so some columns hold other things on the way:
///
/// | After | `x` and `y` | `size` | `fade` |
/// |---|---|---|---|
/// | `set_ages` | | Share of life | Share of life |
/// | The eases | | Eased share | Final |
/// | [`travel`] | Distance per unit of velocity, and of acceleration | Eased share | Final |
/// | `finish` | Final | Final | Final |
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Sample {
    pub(super) x: Lanes,
    pub(super) y: Lanes,
    pub(super) size: Lanes,
    /// The angle, in whole turns.
    pub(super) turns: Lanes,
    /// The eased share of the way from the start colour to the end colour.
    pub(super) fade: Lanes,
    /// In seconds.
    age: Lanes,
}

impl Sample {
    /// Takes the positions through `matrix`.
    #[inline(always)]
    pub(super) fn transform(&mut self, matrix: &Affine2) {
        let [xx, xy, yx, yy, tx, ty] = matrix.to_cols_array();
        for lane in 0..LANES {
            let (x, y) = (self.x[lane], self.y[lane]);
            self.x[lane] = xx * x + yx * y + tx;
            self.y[lane] = xy * x + yy * y + ty;
        }
    }

    /// Sets the ages, and leaves the share of life that has passed in `size` and `fade`.
    #[inline(always)]
    fn set_ages(&mut self, block: &ParticleBlock, now: Time) {
        for lane in 0..LANES {
            let ticks = to_float(now.ticks() - block.birth[lane]) as f32;
            self.age[lane] = ticks / Time::TICKS_PER_SECOND as f32;
            self.size[lane] = ticks / block.lifetime[lane];
        }
        self.fade = self.size;
    }

    /// Sets the rest, once `x` and `y` hold what [`travel`] gives, and `size` the eased share of
    /// the way to the end size.
    #[inline(always)]
    fn finish(&mut self, block: &ParticleBlock, def: &EmitterDef) {
        let Vec2 { x: pull_x, y: pull_y } = def.acceleration;
        for lane in 0..LANES {
            let (coast, fall) = (self.x[lane], self.y[lane]);
            self.x[lane] = block.x[lane] + (block.velocity_x[lane] * coast + pull_x * fall);
            self.y[lane] = block.y[lane] + (block.velocity_y[lane] * coast + pull_y * fall);
            self.size[lane] = lerp(block.start_size[lane], block.end_size[lane], self.size[lane]);
            self.turns[lane] = block.rotation[lane] + block.spin[lane] * self.age[lane];
        }
    }
}

/// Works out the state of one emitter's particles at one moment.
#[derive(Clone, Copy)]
pub(super) struct Evaluator<'a> {
    pub(super) def: &'a EmitterDef,
    /// On the emitter's own clock.
    pub(super) now: Time,
    pub(super) simd: Simd,
}

impl Evaluator<'_> {
    /// Works out one of `samples` for each of `blocks`.
    #[inline(never)]
    pub(super) fn sample(&self, blocks: &[ParticleBlock], samples: &mut [Sample]) {
        let Self { def, now, simd } = *self;
        simd.run(
            #[inline(always)]
            || {
                for (sample, block) in samples.iter_mut().zip(blocks) {
                    sample.set_ages(block, now);
                }
                // One loop for both eases, so that the table of all curves is inlined only once.
                for (ease, is_size) in [(&def.size_ease, true), (&def.color_ease, false)] {
                    if !matches!(ease, Ease::Linear) {
                        for Sample { size, fade, .. } in &mut *samples {
                            ease.apply_lanes(if is_size { size } else { fade });
                        }
                    }
                }
                for sample in &mut *samples {
                    (sample.x, sample.y) = travel(&sample.age, def.drag);
                }
                for (sample, block) in samples.iter_mut().zip(blocks) {
                    sample.finish(block, def);
                }
            },
        );
    }

    /// The particles in the `alive` lanes of a block, in order.
    pub(super) fn particles(
        self,
        block: &ParticleBlock,
        alive: LaneSet,
    ) -> impl Iterator<Item = Particle> {
        let Self { def, now, .. } = self;
        let mut sample = Sample::zeroed();
        self.sample(std::slice::from_ref(block), std::slice::from_mut(&mut sample));
        let frames = frame_indices(def, block, now);
        let (from, to) = colors(def);
        alive.into_iter().map(move |lane| Particle {
            position: Vec2::new(sample.x[lane], sample.y[lane]),
            age: now - Time::from_ticks(block.birth[lane]),
            lifetime: Time::from_ticks(block.death[lane] - block.birth[lane]),
            size: sample.size[lane],
            rotation: sample.turns[lane] * TAU,
            color: Color::from_array([0, 1, 2, 3].map(|c| lerp(from[c], to[c], sample.fade[lane]))),
            frame: def.frames[frames[lane] as usize],
        })
    }
}

/// A size as it is drawn: never negative, never huge, and 0 for a NaN.
#[inline(always)]
pub(super) fn drawn_size(size: f32) -> f32 {
    let floored = if size > 0.0 { size } else { 0.0 };
    if floored < LARGEST { floored } else { LARGEST }
}

/// The channels of the tint at birth and at death.
#[inline(always)]
pub(super) fn colors(def: &EmitterDef) -> ([f32; 4], [f32; 4]) {
    (def.start_color.to_array(), def.end_color.unwrap_or(def.start_color).to_array())
}

/// Each particle's place in the emitter's list of frames. Valid in dead lanes too.
#[inline(always)]
pub(super) fn frame_indices(def: &EmitterDef, block: &ParticleBlock, now: Time) -> Lanes<u32> {
    let count = def.frames.len() as f64;
    let mut places = [0.0; LANES];
    if def.fps == 0.0 {
        for (place, pick) in places.iter_mut().zip(block.frame_pick) {
            *place = (f64::from(pick) * count).floor();
        }
    } else {
        // Whole ticks in double precision change frame exactly on the boundary. Seconds would not.
        for (place, birth) in places.iter_mut().zip(block.birth) {
            let scaled_age = to_float(now.ticks() - birth) * def.fps;
            let shown = (scaled_age / Time::TICKS_PER_SECOND as f64).floor();
            *place = shown - (shown / count).floor() * count;
        }
    }
    let mut indices = [0; LANES];
    for (index, place) in indices.iter_mut().zip(places) {
        *index = ((place + WHOLE).to_bits() as u32).min(count as u32 - 1);
    }
    indices
}

/// How far a unit velocity and a unit acceleration have carried a particle by `age`, under `drag`.
///
/// With drag *k*, velocity obeys `v' = a − k v`. So by age *t* a particle has gone
/// `v₀ × coast + a × fall`, where `coast = (1 − e⁻ᵏᵗ) / k` and `fall = (t − coast) / k`.
#[inline(always)]
pub(super) fn travel<const N: usize>(age: &[f32; N], drag: f32) -> ([f32; N], [f32; N]) {
    let (mut coast, mut fall) = (*age, [0.0; N]);
    if drag == 0.0 {
        for lane in 0..N {
            fall[lane] = 0.5 * age[lane] * age[lane];
        }
        return (coast, fall);
    }
    let time_constant = 1.0 / drag;
    for lane in 0..N {
        let (t, z) = (age[lane], age[lane] * drag);
        let late_coast = (1.0 - exp(-z)) * time_constant;
        let late_fall = (t - late_coast) * time_constant;
        // Early on those differences cancel to noise, and the series of (z − 1 + e⁻ᶻ) / z² is used.
        let tail = 1.0 / 120.0 - z * (1.0 / 720.0 - z * (1.0 / 5040.0));
        let series = 0.5 - z * (1.0 / 6.0 - z * (1.0 / 24.0 - z * tail));
        let early = z < 0.5;
        coast[lane] = if early { t * (1.0 - z * series) } else { late_coast };
        fall[lane] = if early { t * t * series } else { late_fall };
    }
    (coast, fall)
}

/// From here to twice this, the low bits of an `f64` count whole numbers.
const WHOLE: f64 = (1_u64 << 52) as f64;

/// Exact from 0 to 2⁵², far beyond the longest lifetime. A cast has no vector form before AVX-512.
#[inline(always)]
fn to_float(ticks: i64) -> f64 {
    f64::from_bits(ticks as u64 | WHOLE.to_bits()) - WHOLE
}
