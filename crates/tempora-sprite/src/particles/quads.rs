//! From blocks of particles to instances.

use bytemuck::Zeroable;
use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles};
use tempora_core::Time;
use tempora_core::math::{cos_turns, sin_turns};

use super::block::{LaneSet, ParticleBlock};
use super::cull::ViewportTest;
use super::def::EmitterDef;
use super::evaluate::{
    Evaluator, PAIR_LANES, PairLanes, STRIP_BLOCKS, STRIP_PAIRS, Sample, StripLanes, TimedBlock,
    colors, drawn_size, frame_indices, half_of,
};
use super::stops::color_factors;
use crate::Instance;
use crate::render::extract::{ExtractContext, TextureSummary};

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
        context: &ExtractContext<'_>,
        to_world: Mat2,
    ) -> Option<f32> {
        let quads = def.frames.iter().map(|&frame| {
            let geometry = context.sheets.geometry(frame)?;
            let to_unit = Affine2::from_scale(context.upright() * geometry.size.x.recip());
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

    /// What particles with these pictures show.
    pub(super) fn textures(pictures: &[Self]) -> TextureSummary {
        let mut quads = pictures.iter().map(|picture| &picture.upright);
        // Of frames on several pages, the particles in view may show only some.
        let first = quads.next().filter(|first| quads.all(|quad| quad.texture == first.texture));
        first.map_or(TextureSummary::UNKNOWN, TextureSummary::of)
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

/// What the quads of a [`Sample`] need besides their positions.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct QuadStyle {
    /// The cosine of the angle, times the size.
    cos: PairLanes,
    /// The sine of the angle, times the size.
    sin: PairLanes,
    /// As [`Instance::color`] holds it, red in the lowest byte.
    color: PairLanes<u32>,
    /// The index into the emitter's frames.
    picture: PairLanes<u32>,
}

impl QuadStyle {
    #[inline(always)]
    fn turn(&mut self, sample: &Sample) {
        for lane in 0..PAIR_LANES {
            let (turns, size) = (sample.turns[lane], drawn_size(sample.size[lane]));
            self.cos[lane] = cos_turns(turns) * size;
            self.sin[lane] = sin_turns(turns) * size;
        }
    }

    /// `factor` multiplies each channel of each lane. A constant 1 compiles to nothing.
    #[inline(always)]
    fn tint(
        &mut self,
        sample: &Sample,
        (from, to): ([f32; 4], [f32; 4]),
        factor: impl Fn(usize, usize) -> f32,
    ) {
        for lane in 0..PAIR_LANES {
            let level = |channel: usize| {
                let value = from[channel] + (to[channel] - from[channel]) * sample.fade[lane];
                u32::from(Instance::level_of(value * factor(channel, lane))) << (8 * channel)
            };
            self.color[lane] = level(0) | level(1) | level(2) | level(3);
        }
    }
}

/// A chunk's blocks, and its emitter's time.
pub(super) type TimedBlocks<'a> = (&'a [ParticleBlock], Time);

/// Writes the quads of particles that share a description and a space, whichever pools they are in.
pub(super) struct QuadWriter<'a> {
    evaluator: Evaluator<'a>,
    /// One for each of the description's frames.
    pictures: &'a [Picture],
    /// For particles in local space.
    to_world: Option<Affine2>,
    /// Leaves out the particles that are out of view.
    pub(super) viewport: Option<ViewportTest>,
    /// How many quads are left out before the first is written.
    pub(super) skip: usize,
    /// What is still to be written. Quads that do not fit are left out.
    out: &'a mut [Instance],
    samples: [Sample; STRIP_PAIRS],
    styles: [QuadStyle; STRIP_PAIRS],
}

impl<'a> QuadWriter<'a> {
    #[inline]
    pub(super) fn new(
        evaluator: Evaluator<'a>,
        pictures: &'a [Picture],
        to_world: Option<Affine2>,
        out: &'a mut [Instance],
    ) -> Self {
        let (samples, styles) = Zeroable::zeroed();
        Self { evaluator, pictures, to_world, viewport: None, skip: 0, out, samples, styles }
    }

    /// Writes the quads of `chunks` in order, through strips that run on from one into the next.
    /// For each block, `report` is told its chunk's index and its number of quads.
    #[inline]
    pub(super) fn write_all(
        &mut self,
        chunks: &[TimedBlocks<'_>],
        mut report: impl FnMut(usize, usize),
    ) {
        let mut blocks = chunks.iter().enumerate().flat_map(|(index, &(blocks, now))| {
            blocks.iter().map(move |block| (index, TimedBlock { block, now }))
        });
        let mut ahead = chunks.iter().flat_map(|(blocks, _)| *blocks);
        ahead.by_ref().take(STRIP_BLOCKS).for_each(ParticleBlock::prefetch);
        while let Some((index, first)) = blocks.next() {
            let (mut owners, mut strip, mut len) =
                ([index; STRIP_BLOCKS], [first; STRIP_BLOCKS], 1);
            for (index, timed) in blocks.by_ref().take(STRIP_BLOCKS - 1) {
                owners[len] = index;
                strip[len] = timed;
                len += 1;
            }
            let written = self.write(&strip[..len], &mut ahead);
            for (place, &owner) in owners[..len].iter().enumerate() {
                report(owner, written[place / 2].half(place % 2).len());
            }
        }
    }

    /// Writes the quads of a strip of `blocks`, and returns the lanes that got one.
    ///
    /// The arithmetic is done in SIMD for every lane, and only the last loop picks some out.
    #[inline(never)]
    fn write<'b>(
        &mut self,
        blocks: &[TimedBlock<'_>],
        ahead: &mut impl Iterator<Item = &'b ParticleBlock>,
    ) -> StripLanes {
        let Evaluator { def, simd } = self.evaluator;
        let pairs = blocks.len().div_ceil(2);
        let (samples, styles) = (&mut self.samples[..pairs], &mut self.styles[..pairs]);
        let mut chosen = self.evaluator.sample(blocks, samples);
        let (pictures, mut out) = (self.pictures, std::mem::take(&mut self.out));
        simd.run(
            #[inline(always)]
            || {
                for (lanes, sample) in chosen.iter_mut().zip(&*samples) {
                    if let Some(viewport) = &self.viewport {
                        *lanes = lanes.without(viewport.outside(sample));
                    }
                    self.skip -= lanes.remove_first(self.skip);
                }
                if chosen == [LaneSet::EMPTY; STRIP_PAIRS] {
                    return ahead.take(STRIP_BLOCKS).for_each(ParticleBlock::prefetch);
                }
                let ends = colors(def);
                for (style, sample) in styles.iter_mut().zip(&*samples) {
                    // Here there is arithmetic to get on with while memory answers.
                    ahead.next().inspect(|block| block.prefetch());
                    ahead.next().inspect(|block| block.prefetch());
                    style.turn(sample);
                    // In a loop of its own, this is vectorised across samples, with slow gathers.
                    style.tint(sample, ends, |_, _| 1.0);
                }
                if !def.color_gradient.is_empty() {
                    for (style, sample) in styles.iter_mut().zip(&*samples) {
                        let factors = color_factors(def, &sample.fade);
                        style.tint(sample, ends, |channel, lane| factors[channel][lane]);
                    }
                }
                if pictures.len() > 1 {
                    for (index, &timed) in blocks.iter().enumerate() {
                        *half_of(&mut styles[index / 2].picture, index % 2) =
                            frame_indices(def, timed);
                    }
                }
                if let Some(to_world) = &self.to_world {
                    for sample in &mut *samples {
                        sample.transform(to_world);
                    }
                }
                for ((sample, style), lanes) in samples.iter().zip(&*styles).zip(chosen) {
                    let written =
                        out.split_off_mut(..lanes.len().min(out.len())).unwrap_or_default();
                    write_lanes(pictures, sample, style, lanes, written);
                }
            },
        );
        self.out = out;
        chosen
    }
}

#[inline(always)]
fn write_lanes(
    pictures: &[Picture],
    sample: &Sample,
    style: &QuadStyle,
    lanes: LaneSet,
    out: &mut [Instance],
) {
    let quads = out.iter_mut().zip(lanes);
    // A lone picture stays in registers, which saves most of the loads of each quad.
    if let [picture] = *pictures {
        for (quad, lane) in quads {
            *quad = picture.quad(sample, style, lane);
        }
    } else {
        for (quad, lane) in quads {
            *quad = pictures[style.picture[lane] as usize].quad(sample, style, lane);
        }
    }
}
