//! Taking runs of sprites from hecs's columns to the binner.
//!
//! ```text
//! 64 rows --position in view?--yes----------------------> build quad --> binner: exact test
//!                 `--no--> further out than its radius?--no--^
//!                                 `--yes--> counted as culled
//! ```

use std::ops::Range;

use glam::{Affine2, Vec2};
use hecs::Archetype;
use prefetch_index::prefetch_index;
use tempora_core::Simd;
use tempora_core::internal::SetBits;

use super::binner::QuadBinner;
use super::bins::UnnumberedSprite;
use super::context::ExtractContext;
use super::inheriting::inherits;
use super::lanes::{LANES, first_lanes, lanes_where};
use super::placing::{NestedPlaces, Placer, Pose, Turns};
use super::quad::ShownFrame;
use super::style::StyleColumns;
use crate::components::pixel_grid::PixelGrid;
use crate::masks::mask_of;
use crate::{CameraMask, CameraView, Parent, Sheets, Sprite, Transform, VisualOffset};

/// Takes sprites from hecs's columns to a [`QuadBinner`].
pub(super) struct RowReader<'a> {
    sheets: &'a Sheets,
    simd: Simd,
    view: RoughView,
    mask: CameraMask,
    /// Whether pictures are mirrored to stand upright. It is done to a whole run's matrices, so
    /// that the loop over its sprites knows nothing of it.
    is_y_up: bool,
    placer: Placer<'a>,
    binner: QuadBinner<'a>,
    /// The worker's count of culled quads when the last run of rows began.
    culled_before: usize,
}

/// Up to [`LANES`] consecutive rows.
#[derive(Clone, Copy)]
struct SpriteRows<'a> {
    archetype: usize,
    first: usize,
    ids: &'a [u32],
    sprites: &'a [Sprite],
    transforms: &'a [Transform],
    /// Those of the whole archetype.
    styles: &'a StyleColumns<'a>,
    /// The lanes that the camera's mask leaves out.
    masked: u64,
    /// Those, and the lanes whose style shows. The fast loops pass over them.
    special: u64,
}

impl<'a> RowReader<'a> {
    pub(super) fn new(
        context: &ExtractContext<'a>,
        placer: Placer<'a>,
        binner: QuadBinner<'a>,
    ) -> Self {
        let ExtractContext { sheets, simd, view, .. } = *context;
        Self {
            sheets,
            simd,
            view: RoughView::new(view),
            mask: view.camera().mask,
            is_y_up: context.upright().y < 0.0,
            placer,
            binner,
            culled_before: 0,
        }
    }

    /// Reads some rows of the world's archetype number `index`.
    pub(super) fn read(&mut self, archetype: &Archetype, index: usize, rows: Range<usize>) {
        static IDENTITY: [Transform; LANES] = [Transform::IDENTITY; LANES];
        let Some(sprites) = archetype.get::<&Sprite>() else { return };
        let (transforms, parents) = (archetype.get::<&Transform>(), archetype.get::<&Parent>());
        // With no parents and no trees, a transform is already in the world, and in the scene.
        let is_flat = parents.is_none() && self.placer.groups.layer_count() == 1;
        let styles = StyleColumns::borrow(archetype);
        let masks = archetype.get::<&CameraMask>();
        let is_inheriting = inherits(archetype);
        let offsets = archetype.get::<&VisualOffset>().filter(|_| transforms.is_some());
        let mut shifted = IDENTITY;
        let mut places = NestedPlaces::NONE;
        for first in rows.clone().step_by(LANES) {
            let run = first..rows.end.min(first + LANES);
            let masked = masks
                .as_ref()
                .map_or(0, |masks| mask_of(&masks[run.clone()], |it| !it.intersects(self.mask)));
            let mut rows = SpriteRows {
                archetype: index,
                first,
                ids: &archetype.ids()[run.clone()],
                sprites: &sprites[run.clone()],
                transforms: transforms
                    .as_deref()
                    .map_or(&IDENTITY[..run.len()], |column| &column[run.clone()]),
                styles: &styles,
                masked,
                special: masked | styles.styled_lanes(run.clone()),
            };
            if let Some(offsets) = &offsets {
                for (lane, offset) in offsets[run.clone()].iter().enumerate() {
                    shifted[lane] = offset.apply_to(&rows.transforms[lane]);
                }
                rows.transforms = &shifted[..run.len()];
            }
            if is_inheriting {
                // Their own pass draws them, once they and their roots all have numbers.
                (0..run.len()).for_each(|lane| _ = self.number_of(rows, lane));
            } else if is_flat {
                self.read_flat(rows);
            } else {
                self.read_nested(
                    rows,
                    parents.as_deref().map_or(&[], |column| &column[run]),
                    &mut places,
                );
            }
        }
    }

    pub(super) fn finish(mut self) {
        self.binner.flush();
    }

    fn read_flat(&mut self, rows: SpriteRows<'_>) {
        let near = self.reject_distant(rows, rows.transforms);
        if near == 0 {
            return;
        }
        self.simd.run(
            #[inline(always)]
            || {
                let mut turns = Turns::of(rows.transforms, near);
                if self.is_y_up {
                    turns.mirror_y();
                }
                self.build(
                    rows,
                    near,
                    0,
                    rows.transforms,
                    #[inline(always)]
                    |lane, transform| turns.matrix(lane, transform),
                );
            },
        );
    }

    fn read_nested(&mut self, rows: SpriteRows<'_>, parents: &[Parent], places: &mut NestedPlaces) {
        self.simd.run(
            #[inline(always)]
            || {
                self.placer.place(rows.ids, rows.transforms, parents, places);
                if self.is_y_up {
                    places.matrices.iter_mut().for_each(|matrix| matrix.y_axis = -matrix.y_axis);
                }
                let NestedPlaces { matrices, layers, lost, hidden } = &*places;
                for lane in SetBits::<LANES>(lost | hidden) {
                    if self.number_of(rows, lane).is_some() && rows.sprites[lane].visible {
                        let worker = &mut *self.binner.worker;
                        let is_lost = lost >> lane & 1 != 0;
                        *(if is_lost { &mut worker.skipped } else { &mut worker.culled }) += 1;
                    }
                }
                let mut near = self.reject_distant(rows, matrices) & !(lost | hidden);
                while let Some(first) = SetBits::<LANES>(near).next() {
                    let in_layer = near & lanes_where(layers, |&layer| layer == layers[first]);
                    self.build(rows, in_layer, layers[first] as usize, matrices, |_, &matrix| {
                        matrix
                    });
                    near &= !in_layer;
                }
            },
        );
    }

    /// Counts the sprites that are plainly out of view as culled, and returns the other lanes.
    #[inline(never)]
    fn reject_distant(&mut self, rows: SpriteRows<'_>, poses: &[impl Pose]) -> u64 {
        // Where the last run was all in view, this one is likely to be, and looking is a waste.
        let culled = self.binner.worker.culled;
        if std::mem::replace(&mut self.culled_before, culled) == culled {
            return first_lanes(rows.sprites.len());
        }
        let (view, sheets, worker) = (self.view, self.sheets, &mut *self.binner.worker);
        self.simd.run(
            #[inline(always)]
            move || {
                let len = rows.sprites.len();
                let ids = &rows.ids[..len];
                // The greatest radius that each sprite could have and still not be seen.
                let mut radii = [0.0; LANES];
                for (radius, pose) in radii.iter_mut().zip(&poses[..len]) {
                    *radius = view.gap_to(pose.position()) / pose.most_stretch();
                }
                let (mut distant, mut highest_number) = (0_u64, worker.highest_number);
                // A style can reach beyond its frame's radius, and what is masked is not counted.
                let outside = lanes_where(&radii, |&radius| radius > 0.0) & !rows.special;
                for lane in SetBits::<LANES>(outside) {
                    let sprite = rows.sprite(lane);
                    // Whatever might count as skipped, or as two quads, is left to the exact test.
                    if let Some(number) = sprite.draw_number.held_by(ids[lane])
                        && let Some(frame) = ShownFrame::only(sprite, sheets)
                        && !sprite.depth.is_nan()
                        && frame.radius() < radii[lane]
                    {
                        highest_number = highest_number.max(number);
                        distant |= 1 << lane;
                    }
                }
                worker.highest_number = highest_number;
                worker.culled += distant.count_ones() as usize;
                first_lanes(len) & !distant
            },
        )
    }

    /// Hands the quads of the sprites in `lanes`, which are all of one layer, to the binner.
    #[inline(always)]
    fn build<P>(
        &mut self,
        rows: SpriteRows<'_>,
        lanes: u64,
        layer: usize,
        poses: &[P],
        matrix_of: impl Fn(usize, &P) -> Affine2,
    ) {
        // Each arm inlines a loop of its own, so that only a pixel-perfect camera pays for snapping.
        match self.placer.grid {
            None => self.build_on(None, rows, lanes, layer, poses, matrix_of),
            Some(grid) => self.build_on(Some(grid), rows, lanes, layer, poses, matrix_of),
        }
    }

    #[inline(always)]
    fn build_on<P>(
        &mut self,
        grid: Option<PixelGrid>,
        rows: SpriteRows<'_>,
        lanes: u64,
        layer: usize,
        poses: &[P],
        matrix_of: impl Fn(usize, &P) -> Affine2,
    ) {
        let len = rows.sprites.len();
        let (sheets, ids, poses) = (self.sheets, &rows.ids[..len], &poses[..len]);
        let mut unusual = lanes & rows.special;
        // This loop makes no calls, each of which would cost it its registers.
        let mut pending = self.binner.make_room(layer, lanes.count_ones() as usize);
        for lane in SetBits::<LANES>(lanes & !rows.special) {
            let sprite = rows.sprite(lane);
            if let Some(number) = sprite.draw_number.held_by(ids[lane])
                && let Some(frame) = ShownFrame::only(sprite, sheets)
            {
                let to_world = matrix_of(lane, &poses[lane]);
                pending.push(
                    frame.quad_on(grid, &to_world),
                    sprite.depth,
                    to_world.translation.y,
                    number,
                );
            } else {
                unusual |= 1 << lane;
            }
        }
        drop(pending);
        for lane in SetBits::<LANES>(unusual) {
            self.build_unusual(rows, lane, layer, &matrix_of(lane, &poses[lane]));
        }
    }

    /// As [`Self::build`], for a sprite that is new, hidden, fading, styled or masked, or cannot be drawn.
    #[inline(never)]
    fn build_unusual(
        &mut self,
        rows: SpriteRows<'_>,
        lane: usize,
        layer: usize,
        to_world: &Affine2,
    ) {
        let Some(number) = self.number_of(rows, lane) else { return };
        if rows.masked >> lane & 1 != 0 {
            return;
        }
        let sprite = &rows.sprites[lane];
        let (style, binner) = (rows.styles.row(rows.first + lane), &mut self.binner);
        let y = to_world.translation.y;
        style.for_each_quad(sprite, self.sheets, self.placer.grid, to_world, |quad| match quad {
            Some(quad) => binner.make_room(layer, 1).push(quad, sprite.depth, y, number),
            None => binner.worker.skipped += 1,
        });
    }

    /// The draw number of a row. A sprite that has none yet is listed, to be read again later.
    fn number_of(&mut self, rows: SpriteRows<'_>, lane: usize) -> Option<u32> {
        let (id, worker) = (rows.ids[lane], &mut *self.binner.worker);
        let number = rows.sprites[lane].draw_number.held_by(id);
        match number {
            Some(number) => worker.highest_number = worker.highest_number.max(number),
            None => {
                let (archetype, row) = (rows.archetype, rows.first + lane);
                worker.unnumbered.push(UnnumberedSprite { id, archetype, row });
            }
        }
        number
    }
}

impl<'a> SpriteRows<'a> {
    /// The sprite in `lane`. Those of the next run are fetched while it is worked on.
    #[inline(always)]
    fn sprite(&self, lane: usize) -> &'a Sprite {
        let sprite = &self.sprites[lane];
        // A sprite is longer than a cache line, so it takes two hints, in bytes from any field of
        // this one, to miss none.
        let byte = std::slice::from_ref(&sprite.visible);
        prefetch_index(byte, LANES * size_of::<Sprite>());
        prefetch_index(byte, LANES * size_of::<Sprite>() + size_of::<Sprite>() / 2);
        prefetch_index(self.transforms, lane + 2 * LANES);
        sprite
    }
}

/// An upright rectangle with room to spare around the view.
#[derive(Clone, Copy)]
struct RoughView {
    center: Vec2,
    half_size: Vec2,
}

impl RoughView {
    /// The share by which lengths are mistrusted, which is far more than rounding changes them by.
    const SLACK: f32 = 1e-4;

    fn new(view: &CameraView) -> Self {
        // A camera that sees nothing leaves everything to the exact test.
        let half_size = view.bounds().map_or(Vec2::INFINITY, |bounds| bounds.size() * 0.5);
        let rounding = (view.center().abs() + half_size) * Self::SLACK;
        // Snapping moves a quad by at most one pixel of the screen.
        Self { center: view.center(), half_size: half_size + rounding + view.zoom().recip() }
    }

    /// A distance that `point` is at least away from the view. NaN if it is not finite.
    #[inline(always)]
    fn gap_to(&self, point: Vec2) -> f32 {
        let Vec2 { x, y } = (point - self.center).abs() - self.half_size;
        (if x > y { x } else { y }) * (1.0 - Self::SLACK) + (x + y) * 0.0
    }
}
