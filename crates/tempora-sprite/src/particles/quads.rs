//! From blocks of particles to instances.

use glam::{Affine2, Vec2};
use tempora_core::math::{cos_turns, lerp, sin_turns};
use tempora_core::{FrameId, Time};

use super::block::{Block, LANES, LaneSet, Lanes};
use super::def::EmitterDef;
use super::evaluate::{Sample, colors, drawn_size, frame_indices};
use crate::{Blend, Instance, Sheets};

/// The quad of `frame` at size 1, upright and with its pivot at the origin.
#[inline(always)]
pub(super) fn unit_quad(sheets: &Sheets, frame: FrameId, blend: Blend) -> Option<Instance> {
    let shape = sheets.shape(frame)?;
    let to_unit = Affine2::from_scale(Vec2::splat(shape.size.x.recip()));
    Some(shape.instance(&to_unit, [0; 4], blend))
}

/// Writes the quads of one emitter.
pub(super) struct Painter<'a> {
    pub(super) def: &'a EmitterDef,
    pub(super) sheets: &'a Sheets,
    pub(super) now: Time,
    /// The unit quad of the first frame that draws something.
    pub(super) first_quad: Instance,
    /// For particles in local space.
    pub(super) to_world: Option<Affine2>,
    /// For a pixel-perfect camera.
    pub(super) snap_zoom: Option<f32>,
}

impl Painter<'_> {
    /// Fills `out` with the chosen lanes of `blocks`, leaving out the first `skip` of them.
    #[inline(always)]
    pub(super) fn paint(
        &self,
        blocks: &[Block],
        chosen: Option<&[LaneSet]>,
        mut skip: usize,
        mut out: &mut [Instance],
    ) {
        let one_frame = self.def.frames.len() == 1;
        let mut pictures = Pictures::new(self.first_quad);
        for (index, block) in blocks.iter().enumerate() {
            let mut lanes = match chosen {
                Some(chosen) => chosen[index],
                None => block.alive(self.now),
            };
            skip -= lanes.by_ref().take(skip).count();
            let written;
            (written, out) = out.split_at_mut(lanes.len().min(out.len()));
            if written.is_empty() {
                continue;
            }
            if !one_frame {
                self.look_up(block, &mut pictures);
            }
            let sample = Sample::new(self.def, block, self.now);
            let ([origin, x_axis, y_axis], colors) =
                (self.place(&sample, &pictures), self.tint(&sample));
            for (quad, lane) in written.iter_mut().zip(lanes) {
                *quad = Instance {
                    origin: origin.get(lane),
                    x_axis: x_axis.get(lane),
                    y_axis: y_axis.get(lane),
                    color: colors[lane].to_le_bytes(),
                    ..pictures.quads[lane]
                };
            }
        }
    }

    #[inline(always)]
    fn look_up(&self, block: &Block, pictures: &mut Pictures) {
        // A frame that draws nothing still has its place in the list, as a quad with no area.
        let blank = Instance { x_axis: Vec2::ZERO, y_axis: Vec2::ZERO, ..self.first_quad };
        for (lane, &index) in frame_indices(self.def, block, self.now).iter().enumerate() {
            let quad = unit_quad(self.sheets, self.def.frames[index as usize], self.def.blend);
            pictures.set(lane, quad.unwrap_or(blank));
        }
    }

    /// The origins and both axes of the quads.
    #[inline(always)]
    fn place(&self, sample: &Sample, pictures: &Pictures) -> [Vectors; 3] {
        let mut right = Vectors::ZERO;
        for lane in 0..LANES {
            let (turns, size) = (sample.turns[lane], drawn_size(sample.size[lane]));
            (right.x[lane], right.y[lane]) = (cos_turns(turns) * size, sin_turns(turns) * size);
        }
        let mut origin = pictures.origin.turned(&right);
        let (mut x_axis, mut y_axis) =
            (pictures.x_axis.turned(&right), pictures.y_axis.turned(&right));
        for lane in 0..LANES {
            origin.x[lane] += sample.x[lane];
            origin.y[lane] += sample.y[lane];
        }
        if let Some(to_world) = self.to_world {
            let axes = Affine2::from_mat2(to_world.matrix2);
            (origin, x_axis, y_axis) =
                (origin.through(&to_world), x_axis.through(&axes), y_axis.through(&axes));
        }
        if let Some(zoom) = self.snap_zoom {
            for lane in 0..LANES {
                origin.x[lane] = (origin.x[lane] * zoom + 0.5).floor() / zoom;
                origin.y[lane] = (origin.y[lane] * zoom + 0.5).floor() / zoom;
            }
        }
        [origin, x_axis, y_axis]
    }

    /// The tints as [`Instance::color`] holds them, red in the lowest byte.
    #[inline(always)]
    fn tint(&self, sample: &Sample) -> Lanes<u32> {
        let (from, to) = colors(self.def);
        let mut packed = [0; LANES];
        for channel in 0..4 {
            for (packed, &fade) in packed.iter_mut().zip(&sample.fade) {
                let level = Instance::level_of(lerp(from[channel], to[channel], fade));
                *packed |= u32::from(level) << (8 * channel);
            }
        }
        packed
    }
}

/// Each lane's unit quad, with its geometry repeated as columns.
struct Pictures {
    quads: Lanes<Instance>,
    origin: Vectors,
    x_axis: Vectors,
    y_axis: Vectors,
}

impl Pictures {
    #[inline(always)]
    fn new(quad: Instance) -> Self {
        let splat = |vector: Vec2| Vectors { x: [vector.x; LANES], y: [vector.y; LANES] };
        Self {
            quads: [quad; LANES],
            origin: splat(quad.origin),
            x_axis: splat(quad.x_axis),
            y_axis: splat(quad.y_axis),
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, quad: Instance) {
        (self.quads[lane].region, self.quads[lane].texture) = (quad.region, quad.texture);
        self.origin.set(lane, quad.origin);
        self.x_axis.set(lane, quad.x_axis);
        self.y_axis.set(lane, quad.y_axis);
    }
}

/// A vector for each lane.
struct Vectors {
    x: Lanes,
    y: Lanes,
}

impl Vectors {
    const ZERO: Self = Self { x: [0.0; LANES], y: [0.0; LANES] };

    #[inline(always)]
    fn get(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x[lane], self.y[lane])
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, vector: Vec2) {
        (self.x[lane], self.y[lane]) = vector.into();
    }

    /// Each vector turned and scaled so that the x axis would become `right`.
    #[inline(always)]
    fn turned(&self, right: &Self) -> Self {
        let mut turned = Self::ZERO;
        for lane in 0..LANES {
            turned.x[lane] = self.x[lane] * right.x[lane] - self.y[lane] * right.y[lane];
            turned.y[lane] = self.x[lane] * right.y[lane] + self.y[lane] * right.x[lane];
        }
        turned
    }

    #[inline(always)]
    fn through(&self, matrix: &Affine2) -> Self {
        let [xx, xy, yx, yy, x, y] = matrix.to_cols_array();
        let mut moved = Self::ZERO;
        for lane in 0..LANES {
            moved.x[lane] = xx * self.x[lane] + yx * self.y[lane] + x;
            moved.y[lane] = xy * self.x[lane] + yy * self.y[lane] + y;
        }
        moved
    }
}
