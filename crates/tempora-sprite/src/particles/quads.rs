//! From blocks of particles to instances.

use bytemuck::Zeroable;
use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles};
use tempora_core::math::{cos_turns, sin_turns};

use super::block::{LANES, LaneSet, Lanes, ParticleBlock};
use super::def::EmitterDef;
use super::evaluate::{Evaluator, STRIP, Sample, colors, drawn_size, frame_indices};
use super::pool::ChunkLanes;
use crate::{Instance, Sheets};

/// One of an emitter's frames at size 1, ready to be turned and scaled.
///
/// A quad is linear in the sine and cosine of its angle, so it is a mix of two: the upright one and
/// the one a quarter turn on. Both axes fit one vector, which makes that a few instructions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Picture {
    origins: [Vec4; 2],
    axes: [Vec4; 2],
    upright: Instance,
}

impl Picture {
    /// Appends the pictures of `def`'s frames as seen through `to_world`, and returns how far any
    /// reaches from its pivot before that. Does nothing if no frame can be drawn.
    pub(super) fn extend(
        pictures: &mut Vec<Self>,
        def: &EmitterDef,
        sheets: &Sheets,
        to_world: Mat2,
    ) -> Option<f32> {
        let quads = def.frames.iter().map(|&frame| {
            let geometry = sheets.geometry(frame)?;
            let to_unit = Affine2::from_scale(Vec2::splat(geometry.size.x.recip()));
            Some(geometry.instance(&to_unit, [0; 4], def.blend))
        });
        // A frame that draws nothing still has its place in the list, as a quad with no area.
        let first = quads.clone().flatten().next()?;
        let blank = Instance { x_axis: Vec2::ZERO, y_axis: Vec2::ZERO, ..first };
        let mut farthest: f32 = 0.0;
        for upright in quads.map(|quad| quad.unwrap_or(blank)) {
            farthest =
                upright.corners().map(Vec2::length_squared).into_iter().fold(farthest, f32::max);
            let turned = |a: Vec2, b: Vec2| {
                [(a, b), (a.perp(), b.perp())]
                    .map(|(a, b)| Vec4::from((to_world * a, to_world * b)))
            };
            let origins = turned(upright.origin, Vec2::ZERO);
            pictures.push(Self { origins, axes: turned(upright.x_axis, upright.y_axis), upright });
        }
        Some(farthest.sqrt())
    }

    #[inline(always)]
    fn quad(&self, sample: &Sample, style: &QuadStyle, lane: usize) -> Instance {
        let mix =
            |[upright, turned]: [Vec4; 2]| upright * style.cos[lane] + turned * style.sin[lane];
        let axes = mix(self.axes);
        Instance {
            origin: mix(self.origins).xy() + Vec2::new(sample.x[lane], sample.y[lane]),
            x_axis: axes.xy(),
            y_axis: axes.zw(),
            color: style.color[lane].to_le_bytes(),
            ..self.upright
        }
    }
}

/// What a block's quads need besides their positions.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct QuadStyle {
    /// The cosine of the angle, times the size.
    cos: Lanes,
    /// The sine of the angle, times the size.
    sin: Lanes,
    /// As [`Instance::color`] holds it, red in the lowest byte.
    color: Lanes<u32>,
    /// The index into the emitter's frames.
    picture: Lanes<u32>,
}

impl QuadStyle {
    #[inline(always)]
    fn turn(&mut self, sample: &Sample) {
        for lane in 0..LANES {
            let (turns, size) = (sample.turns[lane], drawn_size(sample.size[lane]));
            self.cos[lane] = cos_turns(turns) * size;
            self.sin[lane] = sin_turns(turns) * size;
        }
    }

    #[inline(always)]
    fn tint(&mut self, sample: &Sample, from: [f32; 4], to: [f32; 4]) {
        for lane in 0..LANES {
            let level = |channel: usize| {
                let value = from[channel] + (to[channel] - from[channel]) * sample.fade[lane];
                u32::from(Instance::level_of(value)) << (8 * channel)
            };
            self.color[lane] = level(0) | level(1) | level(2) | level(3);
        }
    }
}

/// Writes the quads of one emitter.
pub(super) struct QuadWriter<'a> {
    pub(super) evaluator: Evaluator<'a>,
    /// One for each of the emitter's frames.
    pub(super) pictures: &'a [Picture],
    /// For particles in local space.
    pub(super) to_world: Option<Affine2>,
}

impl QuadWriter<'_> {
    /// Fills `out` with the chosen lanes of `blocks`, leaving out the first `skip` of them.
    ///
    /// It takes a [`STRIP`] of blocks at a time. The arithmetic is done in SIMD for every lane,
    /// chosen or not, and only the last loop picks the chosen ones out.
    #[inline(always)]
    pub(super) fn write(
        &self,
        blocks: &[ParticleBlock],
        chosen: &ChunkLanes,
        mut skip: usize,
        mut out: &mut [Instance],
    ) {
        let Evaluator { def, now, .. } = self.evaluator;
        let (mut samples, mut styles) = ([Sample::zeroed(); STRIP], [QuadStyle::zeroed(); STRIP]);
        let (from, to) = colors(def);
        let mut rest = blocks;
        for mut lanes in chosen.as_chunks::<STRIP>().0.iter().copied() {
            let blocks = rest.split_off(..rest.len().min(STRIP)).unwrap_or_default();
            if out.is_empty() {
                break;
            }
            for lanes in &mut lanes {
                skip -= lanes.remove_first(skip);
            }
            if lanes == [LaneSet::EMPTY; STRIP] {
                continue;
            }

            let (samples, styles) = (&mut samples[..blocks.len()], &mut styles[..blocks.len()]);
            let mut ahead = rest.iter();
            self.evaluator.sample(blocks, samples);
            for (style, sample) in styles.iter_mut().zip(&*samples) {
                // Here there is arithmetic to get on with while memory answers.
                ahead.next().inspect(|block| block.prefetch());
                style.turn(sample);
                // In a loop of its own, this is vectorised across blocks, with slow gathers.
                style.tint(sample, from, to);
            }
            if self.pictures.len() > 1 {
                for (style, block) in styles.iter_mut().zip(blocks) {
                    style.picture = frame_indices(def, block, now);
                }
            }
            if let Some(to_world) = &self.to_world {
                for sample in &mut *samples {
                    sample.transform(to_world);
                }
            }

            for ((sample, style), lanes) in samples.iter().zip(&*styles).zip(lanes) {
                let written = out.split_off_mut(..lanes.len().min(out.len())).unwrap_or_default();
                for (quad, lane) in written.iter_mut().zip(lanes) {
                    *quad = self.pictures[style.picture[lane] as usize].quad(sample, style, lane);
                }
            }
        }
    }
}
