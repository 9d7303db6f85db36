//! Everything that one camera draws in one frame.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec2;
use hecs::{Entity, World};
use tempora_core::Simd;
use tempora_schedule::Executor;

use super::batch::LazyBatches;
use super::call::DrawCalls;
use super::screen::ScreenPass;
use crate::labels::lay_out_labels;
use crate::render::extract::{ExtractContext, Extractor, Space};
use crate::{
    Batch, Camera, CameraView, DrawCall, DrawOrder, DrawStats, Instance, Rect, Region, ScreenSpace,
    Sheets, Sprite, Text,
};

/// The quads that one camera sees, back to front, with no reference to any GPU.
///
/// Keep one for each camera and fill it again every frame: it reuses its memory, and skips the sort
/// when the order is as it was. A renderer makes each of its [draw calls](Self::draw_calls) in turn.
///
/// ```
/// use glam::vec2;
/// use tempora_schedule::Serial;
/// use tempora_sprite::{Camera, DrawList, DrawOrder, Image, Sheets, Sprite, Transform};
///
/// let mut sheets = Sheets::new();
/// let block = sheets.add_image("block", Image::filled(16, 16, [255; 4])?)?;
///
/// let (mut world, mut order) = (hecs::World::new(), DrawOrder::new());
/// for x in [0., 100., 1000.] {
///     order.spawn(&mut world, (Transform::at(vec2(x, 0.)), Sprite::new(block)));
/// }
///
/// let mut list = DrawList::new();
/// list.extract(&mut world, &mut order, &sheets, &Camera::new(640, 360), &Serial);
/// let stats = list.stats();
/// assert_eq!((stats.quads_drawn, stats.quads_culled, stats.draw_calls), (2, 1, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct DrawList {
    view: CameraView,
    instances: Vec<Instance>,
    calls: DrawCalls,
    batches: LazyBatches,
    stats: DrawStats,
    simd: Simd,
    extractor: Extractor,
    /// Whether the contents began with what `extractor` last found.
    is_extracted: bool,
    /// `None` unless the contents have entities in screen space.
    screen: Option<Box<ScreenPass>>,
}

impl DrawList {
    /// An empty list, whose camera sees nothing.
    pub fn new() -> Self {
        Self {
            view: Camera::new(0, 0).view(),
            instances: Vec::new(),
            calls: DrawCalls::default(),
            batches: LazyBatches::default(),
            stats: DrawStats::default(),
            simd: Simd::detect(),
            extractor: Extractor::default(),
            is_extracted: false,
            screen: None,
        }
    }

    /// Chooses the instruction set for extraction, which is the widest that this CPU has by default.
    /// That changes the speed, and never a result. Particles are drawn with
    /// [their engine's](crate::Particles::set_simd).
    pub fn set_simd(&mut self, simd: Simd) {
        self.simd = simd;
    }

    /// Empties the list for a frame that has no entities, only regions and text.
    pub fn begin(&mut self, camera: &Camera) {
        self.view = camera.view();
        self.instances.clear();
        self.extractor.forget_instances();
        self.is_extracted = false;
        self.screen = None;
        self.calls.reset(camera.target);
        self.batches.forget();
        self.stats = DrawStats::default();
    }

    /// Replaces the contents with the sprites, particles and parallax layers that `camera` sees,
    /// and above them those in [`ScreenSpace`].
    ///
    /// The result does not depend on the executor or on the order of hecs's rows. The only changes
    /// to the world are that sprites seen for the first time get their place in `order`, and that labels
    /// keep their layouts. What cannot be drawn is left out, and counted in [`DrawStats::quads_skipped`].
    pub fn extract(
        &mut self,
        world: &mut World,
        order: &mut DrawOrder,
        sheets: &Sheets,
        camera: &Camera,
        executor: &dyn Executor,
    ) {
        self.extract_shared(world, order, sheets, camera, executor);
    }

    /// Like [`extract`](Self::extract), from a world that others may be using.
    ///
    /// # Panics
    /// If a component that is drawn is borrowed mutably, a [`Label`](crate::Label) is borrowed at
    /// all, or a [`Sprite`] is while there are new sprites to give their place in `order`.
    pub fn extract_shared(
        &mut self,
        world: &World,
        order: &mut DrawOrder,
        sheets: &Sheets,
        camera: &Camera,
        executor: &dyn Executor,
    ) {
        lay_out_labels(world, sheets);
        self.view = camera.view();
        self.is_extracted = true;
        let (view, simd) = (self.view, self.simd);
        let context =
            ExtractContext { world, sheets, view: &view, executor, simd, space: Space::World };
        self.stats = self.extractor.run(&context, order, &mut self.instances);
        self.batches.forget();
        self.calls.reset(camera.target);
        for (range, covering) in self.extractor.pieces() {
            let left_out = self.calls.add(&self.instances[range.clone()], range.start, covering);
            self.stats.quads_drawn += range.len() - left_out;
            self.stats.quads_skipped += left_out;
        }
        self.extract_screen(&context, order);
    }

    /// The entity of the top sprite that the last extraction put at a point of the screen.
    ///
    /// Clear texels, outlines, particles and tiled layers are looked through, and texels that have
    /// dissolved are not. A tree that is sorted as one is picked as the sprite that it is sorted by.
    /// This reads every quad in view and every sprite.
    pub fn pick(&self, world: &World, sheets: &Sheets, point: Vec2) -> Option<Entity> {
        self.pick_all(world, sheets, point).first().copied()
    }

    /// As [`pick`](Self::pick), with every sprite there from the top down, so that the caller can
    /// look through a vignette or a number.
    pub fn pick_all(&self, world: &World, sheets: &Sheets, point: Vec2) -> Vec<Entity> {
        let camera = self.view.camera();
        let within = point - camera.viewport.position().as_vec2();
        let is_inside = within.cmpge(Vec2::ZERO) & within.cmplt(camera.viewport.size().as_vec2());
        if !self.is_extracted || !is_inside.all() {
            return Vec::new();
        }
        let on_screen = self.screen.iter().flat_map(|it| it.pick(sheets, within));
        let in_world = self.extractor.pick(sheets, camera.screen_to_world(point));
        let found = on_screen
            .map(|number| (number, Space::Screen))
            .chain(in_world.into_iter().map(|number| (number, Space::World)));
        let ranks: BTreeMap<_, usize> = found.zip(0..).collect();
        let mut sprites = world.query::<(Entity, &Sprite, Option<&ScreenSpace>)>();
        let ranked = sprites.iter().filter_map(|(entity, sprite, screen_space)| {
            let number = sprite.draw_number.held_by(entity.id())?;
            Some((ranks.get(&(number, Space::of(screen_space)))?, entity))
        });
        BTreeMap::from_iter(ranked).into_values().collect()
    }

    /// Draws part of a texture above everything in the list so far.
    ///
    /// It is skipped, and counted as such, if the texture is unknown, the source is empty or
    /// reaches outside it, or a number is not finite.
    pub fn draw_region(&mut self, sheets: &Sheets, region: &Region) {
        let inside = |size| !region.source.is_empty() && region.source.fits_in(size);
        if sheets.texture_size(region.texture).is_ok_and(inside) {
            self.snap_and_push(region.instance(self.view.down()));
        } else {
            self.stats.quads_skipped += 1;
        }
    }

    /// Draws text above everything in the list so far.
    pub fn draw_text(&mut self, text: &Text<'_>) {
        let down = self.view.down();
        text.regions(down).for_each(|glyph| self.snap_and_push(glyph.instance(down)));
    }

    /// What the list's camera sees.
    pub fn view(&self) -> &CameraView {
        &self.view
    }

    /// Every quad, back to front.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// The fewest draw calls that keep the order, each with up to [`DrawCall::MAX_TEXTURES`]
    /// textures. They cover every instance, except those that show the camera's own
    /// [`target`](Camera::target).
    pub fn draw_calls(&self) -> &[DrawCall] {
        &self.calls.list
    }

    /// The same quads as [`draw_calls`](Self::draw_calls), cut wherever the texture changes.
    ///
    /// The first call after the list has changed reads every instance.
    pub fn batches(&self) -> &[Batch] {
        self.batches.get(&self.instances, self.view.camera().target)
    }

    /// The counts and times since the list was last begun or extracted.
    pub fn stats(&self) -> DrawStats {
        DrawStats { draw_calls: self.calls.list.len(), ..self.stats }
    }

    /// Adds the entities in screen space, if the world has any.
    fn extract_screen(&mut self, context: &ExtractContext<'_>, order: &mut DrawOrder) {
        let screen = self.screen.take();
        if context.world.archetypes().any(|it| !it.is_empty() && Space::Screen.holds(it)) {
            let mut screen = screen.unwrap_or_default();
            let (found, stats) = (screen.run(context, order), &mut self.stats);
            stats.quads_culled = stats.quads_culled.saturating_add(found.quads_culled);
            stats.quads_skipped = stats.quads_skipped.saturating_add(found.quads_skipped);
            stats.cull_time += found.cull_time;
            stats.sort_time += found.sort_time;
            stats.fill_time += found.fill_time;
            screen.quads().for_each(|quad| self.push(quad));
            self.screen = Some(screen);
        }
    }

    fn snap_and_push(&mut self, mut quad: Instance) {
        if self.view.camera().pixel_perfect {
            let on_screen = quad.flags & Instance::SCREEN != 0;
            quad.origin =
                if on_screen { (quad.origin + 0.5).floor() } else { self.view.snap(quad.origin) };
        }
        self.push(quad);
    }

    fn push(&mut self, quad: Instance) {
        let camera = self.view.camera();
        let visible = if quad.flags & Instance::SCREEN != 0 {
            let Rect { min, max } = quad.bounds();
            let overlaps =
                min.cmplt(camera.viewport.size().as_vec2()).all() && max.min_element() > 0.0;
            overlaps && self.view.bounds().is_some()
        } else {
            self.view.sees(&quad)
        };
        if !quad.is_finite() {
            self.stats.quads_skipped += 1;
        } else if !visible {
            self.stats.quads_culled += 1;
        } else {
            let left_out = self.calls.add(&[quad], self.instances.len(), None);
            self.stats.quads_drawn += 1 - left_out;
            self.stats.quads_skipped += left_out;
            self.instances.push(quad);
            self.batches.forget();
        }
    }
}

impl Default for DrawList {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for DrawList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DrawList")
            .field("view", &self.view)
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
