//! A particle's state as a closed form of its age.
//!
//! Every loop here runs over all the lanes of a block, or of two, without branching, so that inside
//! [`Simd::run`](tempora_core::Simd::run) it becomes vector code. Dead lanes yield nonsense.

use std::f32::consts::TAU;

use bytemuck::Zeroable;
use glam::{Affine2, Vec2};
use tempora_core::math::{exp, lerp};
use tempora_core::{Color, Ease, FrameId, Simd, Time};

use super::block::{LANES, LaneSet, Lanes, ParticleBlock};
use super::check::LARGEST;
use super::def::EmitterDef;
use super::stops::{color_factors, size_factors};

/// The lanes of a [`Sample`]: two blocks, which fill the widest vectors.
pub(super) const PAIR_LANES: usize = 2 * LANES;
/// How many pairs of blocks go through each loop before any goes on to the next. All the loops of
/// one pair form a single long chain, which would leave the processor waiting on each link.
pub(super) const STRIP_PAIRS: usize = 4;
/// The blocks in a strip.
pub(super) const STRIP_BLOCKS: usize = 2 * STRIP_PAIRS;

/// One value for each particle of a pair of blocks.
pub(super) type PairLanes<T = f32> = [T; PAIR_LANES];
/// Some of the lanes of each pair in a strip.
pub(super) type StripLanes = [LaneSet; STRIP_PAIRS];

/// A block, and its emitter's time. Blocks of different emitters can thus share a strip.
#[derive(Clone, Copy)]
pub(super) struct TimedBlock<'a> {
    pub(super) block: &'a ParticleBlock,
    pub(super) now: Time,
}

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

/// The state of the particles of two blocks.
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
    pub(super) x: PairLanes,
    pub(super) y: PairLanes,
    pub(super) size: PairLanes,
    /// The angle, in whole turns.
    pub(super) turns: PairLanes,
    /// The eased share of the way from the start colour to the end colour.
    pub(super) fade: PairLanes,
    /// In seconds.
    age: PairLanes,
}

impl Sample {
    /// Takes the positions through `matrix`.
    #[inline(always)]
    pub(super) fn transform(&mut self, matrix: &Affine2) {
        let [xx, xy, yx, yy, tx, ty] = matrix.to_cols_array();
        for lane in 0..PAIR_LANES {
            let (x, y) = (self.x[lane], self.y[lane]);
            self.x[lane] = xx * x + yx * y + tx;
            self.y[lane] = xy * x + yy * y + ty;
        }
    }

    /// Sets the ages in one `half`, and leaves the share of life that has passed in `size` and `fade`.
    #[inline(always)]
    fn set_ages(&mut self, half: usize, TimedBlock { block, now }: TimedBlock<'_>) {
        let (mut ages, mut shares) = ([0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            let ticks = to_float(now.ticks() - block.birth[lane]) as f32;
            ages[lane] = ticks / Time::TICKS_PER_SECOND as f32;
            shares[lane] = ticks / to_float(block.death[lane] - block.birth[lane]) as f32;
        }
        *half_of(&mut self.age, half) = ages;
        *half_of(&mut self.size, half) = shares;
        *half_of(&mut self.fade, half) = shares;
    }

    /// Sets the rest, once `x` and `y` hold what [`travel`] gives, and `size` the eased share of
    /// the way to the end size.
    #[inline(always)]
    fn finish(&mut self, half: usize, block: &ParticleBlock, pull: Vec2) {
        let [mut x, mut y, mut size, mut turns] = [[0.0; LANES]; 4];
        let (coast, fall) = (*half_of(&mut self.x, half), *half_of(&mut self.y, half));
        let (eased, age) = (*half_of(&mut self.size, half), *half_of(&mut self.age, half));
        for lane in 0..LANES {
            x[lane] = block.x[lane] + (block.velocity_x[lane] * coast[lane] + pull.x * fall[lane]);
            y[lane] = block.y[lane] + (block.velocity_y[lane] * coast[lane] + pull.y * fall[lane]);
            size[lane] = lerp(block.start_size[lane], block.end_size[lane], eased[lane]);
            turns[lane] = block.rotation[lane] + block.spin[lane] * age[lane];
        }
        *half_of(&mut self.x, half) = x;
        *half_of(&mut self.y, half) = y;
        *half_of(&mut self.size, half) = size;
        *half_of(&mut self.turns, half) = turns;
    }
}

/// The lanes of a pair's first (0) or second (1) block.
#[inline(always)]
pub(super) fn half_of<T>(lanes: &mut PairLanes<T>, half: usize) -> &mut Lanes<T> {
    &mut lanes.as_chunks_mut().0[half]
}

/// Works out the state of particles that share a description.
#[derive(Clone, Copy)]
pub(super) struct Evaluator<'a> {
    pub(super) def: &'a EmitterDef,
    pub(super) simd: Simd,
}

impl Evaluator<'_> {
    /// Works out one of `samples` for each pair of `blocks`, and returns the lanes that are alive.
    #[inline(never)]
    pub(super) fn sample(&self, blocks: &[TimedBlock<'_>], samples: &mut [Sample]) -> StripLanes {
        let Self { def, simd } = *self;
        simd.run(
            #[inline(always)]
            || {
                let mut alive = StripLanes::default();
                for (index, &timed) in blocks.iter().enumerate() {
                    samples[index / 2].set_ages(index % 2, timed);
                    alive[index / 2].insert_half(index % 2, timed.block.outliving(timed.now));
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
                // The curve goes by the eased shares, which finishing overwrites.
                let mut factors: Option<[PairLanes; STRIP_PAIRS]> = None;
                if !def.size_curve.is_empty() {
                    for (factors, sample) in
                        factors.insert(Zeroable::zeroed()).iter_mut().zip(&*samples)
                    {
                        *factors = size_factors(def, &sample.size);
                    }
                }
                for (index, timed) in blocks.iter().enumerate() {
                    samples[index / 2].finish(index % 2, timed.block, def.acceleration);
                }
                for (factors, sample) in factors.iter().flatten().zip(samples) {
                    sample.size.iter_mut().zip(factors).for_each(|(size, factor)| *size *= factor);
                }
                alive
            },
        )
    }

    /// The live particles of a block, in order.
    pub(super) fn particles(self, timed: TimedBlock<'_>) -> impl Iterator<Item = Particle> {
        let (def, TimedBlock { block, now }) = (self.def, timed);
        let mut sample = Sample::zeroed();
        let [alive, ..] = self.sample(&[timed], std::slice::from_mut(&mut sample));
        let frames = frame_indices(def, timed);
        let (from, to) = colors(def);
        let factors = color_factors(def, &sample.fade);
        alive.into_iter().map(move |lane| Particle {
            position: Vec2::new(sample.x[lane], sample.y[lane]),
            age: now - Time::from_ticks(block.birth[lane]),
            lifetime: Time::from_ticks(block.death[lane] - block.birth[lane]),
            size: sample.size[lane],
            rotation: sample.turns[lane] * TAU,
            color: Color::from_array(
                [0, 1, 2, 3].map(|c| lerp(from[c], to[c], sample.fade[lane]) * factors[c][lane]),
            ),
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
pub(super) fn frame_indices(
    def: &EmitterDef,
    TimedBlock { block, now }: TimedBlock<'_>,
) -> Lanes<u32> {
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
