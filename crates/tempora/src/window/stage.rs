//! Everything that a running scene needs, in one value.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use glam::{UVec2, Vec2, uvec2};
use hecs::{Entity, World};
use tempora_assets::internal::name_stem;
use tempora_assets::{InstalledSheet, LoadError, LoadErrorKind};
use tempora_core::{Color, Time};
use tempora_sprite::{
    Camera, CpuRenderer, DrawList, DrawOrder, Image, Interpolator, PixelRect, Region, Sheets, Text,
    VisualOffset, follow_sockets,
};

use super::overlay::Overlay;
use super::stats::FrameMeter;
use super::{BoxError, Input, Options, Report, RunError, Stats, platform};
use crate::Animations;

/// The step of a headless run, and of a window's first frame.
pub(super) const FIXED_STEP: Time = Time::frames(1, 60);
/// The length of a headless run: three seconds.
const DEFAULT_FRAMES: u64 = 180;

/// A world with its animations, pictures, cameras and input, ready to [run](Self::run).
///
/// The fields are public so that several can be borrowed at once. Cameras are entities with a
/// [`Camera`], so tweens can move them.
#[non_exhaustive]
pub struct Stage {
    /// The entities.
    pub world: World,
    /// Stepped once a frame, after the closure.
    pub animations: Animations,
    /// Whether the stage steps the animations, as it does by default. Turn it off when the closure
    /// does, as by running a schedule with the [`systems`](crate::systems) in it.
    pub auto_step: bool,
    /// The textures and frames.
    pub sheets: Sheets,
    /// The order of sprites that have the same depth.
    pub order: DrawOrder,
    /// The camera that is drawn first, and that text, regions and the pointer go by. It starts with
    /// the world's origin at the centre. If the entity dies or has no [`Camera`], a new one is spawned.
    pub main_camera: Entity,
    /// More cameras, drawn over the main one in this order. Those with a [target](Camera::target)
    /// are drawn before all that have none. An entity that has no [`Camera`] is passed over.
    pub other_cameras: Vec<Entity>,
    /// Whether the main camera's viewport is kept equal to the window, as it is by default.
    /// It never is while that camera has a target.
    pub fill_window: bool,
    /// What is behind everything; a dark blue-grey by default.
    pub background: Color,
    /// The keyboard and the pointer.
    pub input: Input,
    /// How far the animations are about to be stepped: the time since the frame before, up to a
    /// quarter of a second, or 1/60 s when headless. The closure may change it, to pause or to step.
    pub dt: Time,
    /// For a closure that takes fixed steps of its own, and records before each.
    pub interpolator: Interpolator,
    /// How far from the interpolator's last record towards the present the frame is drawn. At 1,
    /// the default, it is not used.
    pub alpha: f32,
    size: UVec2,
    scale_factor: f32,
    headless: bool,
    quitting: bool,
    overlay: Overlay,
    lists: Vec<DrawList>,
    meter: FrameMeter,
}

impl Stage {
    /// A stage whose world holds only the main camera.
    pub fn new() -> Self {
        let (mut world, size) = (World::new(), uvec2(1280, 720));
        Self {
            main_camera: world.spawn((Camera::new(size.x, size.y),)),
            world,
            animations: Animations::new(),
            auto_step: true,
            sheets: Sheets::new(),
            order: DrawOrder::new(),
            other_cameras: Vec::new(),
            fill_window: true,
            background: Color::hex(0x1b1e2b),
            input: Input::default(),
            dt: FIXED_STEP,
            interpolator: Interpolator::new(),
            alpha: 1.0,
            size,
            scale_factor: 1.0,
            headless: true,
            quitting: false,
            overlay: Overlay::default(),
            lists: Vec::new(),
            meter: FrameMeter::start(),
        }
    }

    /// Reads a sprite sheet in any format, and adds its frames and clips to the stage.
    ///
    /// If a clip's name is taken, all of the sheet's are registered after its file's name, as in
    /// `bat/idle`. Its [`clip_set`](InstalledSheet::clip_set) has them by their own names either way.
    ///
    /// # Errors
    /// If the sheet or one of its images is missing or broken.
    pub fn load_sheet(&mut self, path: impl AsRef<Path>) -> Result<InstalledSheet, LoadError> {
        let sheet = tempora_assets::load_sheet(path)?;
        let (stem, mut prefix, mut tries) = (name_stem(&sheet.file), String::new(), 0);
        loop {
            match sheet.install(&mut self.sheets, self.animations.clips_mut(), &prefix) {
                Err(error) if error.kind() == LoadErrorKind::NameTaken => tries += 1,
                outcome => return outcome,
            }
            prefix = if tries == 1 { format!("{stem}/") } else { format!("{stem} {tries}/") };
        }
    }

    /// Runs frames until the window is closed, the closure [quits](Self::quit) or fails, or the options'
    /// number of frames is reached.
    ///
    /// Each frame calls `update`, steps the animations by [`dt`](Self::dt), and draws what the cameras see.
    /// With no display, or no GPU adapter to draw in a window with, it runs headless and saves the last
    /// frame as a PNG. A stage can be run again, and goes on from where it was.
    ///
    /// In a browser it draws in the page's `<canvas id="tempora">`, or in one that it adds. Once the
    /// frames have started it never returns, and shows its errors on the page. Only a run on the
    /// [CPU](Options::cpu) returns there.
    ///
    /// # Errors
    /// If the closure fails, the options are out of range, the scene cannot be drawn or the picture cannot
    /// be saved.
    pub fn run(
        &mut self,
        options: Options,
        mut update: impl FnMut(&mut Self) -> Result<(), BoxError>,
    ) -> Result<Report, RunError> {
        let UVec2 { x: width, y: height } = options.size;
        if width.min(height) == 0 || width.max(height) > Image::MAX_SIDE {
            return Err(RunError::Size { width, height });
        }
        if options.frames == Some(0) {
            return Err(RunError::NoFrames);
        }
        let result = platform::run(self, &options, &mut update);
        // Neither half a frame nor a key that was down as the window closed belongs to the next run.
        self.overlay.clear();
        self.input = Input::default();
        result
    }

    /// Ends the run once this frame has been drawn.
    pub fn quit(&mut self) {
        self.quitting = true;
    }

    /// The [main camera](Self::main_camera).
    pub fn camera(&mut self) -> &mut Camera {
        if !self.world.satisfies::<&Camera>(self.main_camera) {
            self.main_camera = self.world.spawn((Camera::new(self.size.x, self.size.y),));
        }
        self.world
            .query_one_mut::<&mut Camera>(self.main_camera)
            .expect("it was found or spawned above")
    }

    /// Spawns a camera, and adds it to the [others](Self::other_cameras).
    pub fn add_camera(&mut self, camera: Camera) -> Entity {
        let entity = self.world.spawn((camera,));
        self.other_cameras.push(entity);
        entity
    }

    /// Sets the main camera's zoom to the greatest that shows this much of the world.
    ///
    /// Called every frame, it makes a scene look the same in a window of any size.
    pub fn zoom_to_fit(&mut self, extent: Vec2) {
        self.fit_viewport();
        let camera = self.camera();
        let zoom = (camera.viewport.size().as_vec2() / extent).min_element();
        camera.zoom = match camera.pixel_perfect {
            // Such a camera rounds to the nearest, which could cut some of the extent off.
            true if zoom >= 1.0 => zoom.floor(),
            true => zoom.recip().ceil().recip(),
            false => zoom,
        };
    }

    /// The point of the world under the pointer, as the main camera sees it.
    pub fn pointer_in_world(&self) -> Option<Vec2> {
        let camera = self.world.get::<&Camera>(self.main_camera).ok()?;
        Some(camera.screen_to_world(self.input.pointer()?))
    }

    /// The entity of the top sprite that the last frame showed at a point of the window, such as
    /// the [pointer](Input::pointer). See [`DrawList::pick`].
    pub fn pick(&self, point: Vec2) -> Option<Entity> {
        self.pick_all(point).first().copied()
    }

    /// As [`pick`](Self::pick), with every sprite there from the top down.
    pub fn pick_all(&self, point: Vec2) -> Vec<Entity> {
        let shown = self.lists.iter().rev().filter(|list| list.view().camera().target.is_none());
        shown.flat_map(|list| list.pick_all(&self.world, &self.sheets, point)).collect()
    }

    /// Draws text in this frame, above what the main camera sees.
    pub fn draw_text(&mut self, text: &Text<'_>) {
        self.overlay.text(None, text);
    }

    /// Draws part of a texture in this frame, above what the main camera sees.
    pub fn draw_region(&mut self, region: &Region) {
        self.overlay.region(None, region);
    }

    /// As [`draw_text`](Self::draw_text), for any of the stage's cameras.
    pub fn draw_text_for(&mut self, camera: Entity, text: &Text<'_>) {
        self.overlay.text(Some(camera), text);
    }

    /// As [`draw_region`](Self::draw_region), for any of the stage's cameras.
    pub fn draw_region_for(&mut self, camera: Entity, region: &Region) {
        self.overlay.region(Some(camera), region);
    }

    /// The size of the window or picture, in physical pixels. A minimised window keeps its last size.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Physical pixels per logical pixel: 2 on many dense displays, and 1 when headless.
    pub fn scale_factor(&self) -> f32 {
        self.scale_factor
    }

    /// Whether there is no window, and so no input but what the closure feeds in.
    pub fn is_headless(&self) -> bool {
        self.headless
    }

    /// The number of this frame in its run, from 0.
    pub fn frame(&self) -> u64 {
        self.meter.frames()
    }

    /// What the frame before cost.
    pub fn stats(&self) -> Stats {
        self.meter.last()
    }

    /// The mean cost of recent frames. It changes twice a second, so it can be read on screen.
    pub fn recent_stats(&self) -> Stats {
        self.meter.recent()
    }
}

/// The closure that is given to [`Stage::run`].
pub(super) type FrameFn<'a> = &'a mut dyn FnMut(&mut Stage) -> Result<(), BoxError>;

/// The steps of a run, which a window and a headless run share.
impl Stage {
    /// `window_scale` is the window's scale factor, or `None` for a headless run.
    pub(super) fn begin_run(&mut self, size: UVec2, window_scale: Option<f32>) {
        self.headless = window_scale.is_none();
        self.quitting = false;
        self.meter = FrameMeter::start();
        self.lists.clear();
        self.resize(size);
        self.rescale(window_scale.unwrap_or(1.0));
    }

    pub(super) fn resize(&mut self, size: UVec2) {
        if size.min_element() > 0 {
            self.size = size;
        }
    }

    pub(super) fn rescale(&mut self, scale_factor: f32) {
        self.scale_factor = scale_factor;
    }

    /// Calls the closure and steps the animations.
    pub(super) fn advance(&mut self, dt: Time, update: FrameFn<'_>) -> Result<(), RunError> {
        self.dt = dt;
        self.fit_viewport();
        self.meter.lap();
        let updated = update(self);
        self.input.end_frame();
        updated.map_err(RunError::Frame)?;
        self.meter.frame.update_time = self.meter.lap();
        if self.auto_step {
            self.animations
                .step(&mut self.world, self.dt)
                .map_err(|error| RunError::Step(error.into()))?;
        }
        follow_sockets(&mut self.world, &self.sheets);
        self.meter.frame.step_time = self.meter.lap();
        // The closure may have replaced the camera.
        self.fit_viewport();
        Ok(())
    }

    /// Runs all the frames of a headless run, and returns what `draw` makes of the last.
    pub(super) fn run_fixed_steps<T>(
        &mut self,
        options: &Options,
        update: FrameFn<'_>,
        mut draw: impl FnMut(&Self) -> Result<T, RunError>,
    ) -> Result<T, RunError> {
        self.begin_run(options.size, None);
        while !self.is_over(options.frames.or(Some(DEFAULT_FRAMES))) {
            self.advance(FIXED_STEP, update)?;
            // Only the last frame is seen, but it may show what an earlier one left on a target.
            if self.abandons_a_target() {
                draw(self)?;
            }
            self.extract();
            self.end_frame(Duration::ZERO);
        }
        draw(self)
    }

    pub(super) fn paint(&self, cpu: &mut CpuRenderer) -> Result<Image, RunError> {
        cpu.render(self.background, &self.lists, &self.sheets, self.animations.executor())
            .map_err(RunError::draw)
    }

    /// Whether the lists draw on a target that no camera will draw on in the coming frame.
    fn abandons_a_target(&self) -> bool {
        let mut targets = self.lists.iter().filter_map(|list| list.view().camera().target);
        let cameras = || cameras(&self.world, self.main_camera, &self.other_cameras);
        targets.any(|target| cameras().all(|(_, camera)| camera.target != Some(target)))
    }

    /// Fills a list for each camera.
    pub(super) fn extract(&mut self) {
        let mut world = self.interpolator.interpolate(&mut self.world, self.alpha);
        let cameras: Vec<_> = cameras(&world, self.main_camera, &self.other_cameras).collect();
        self.lists.resize_with(cameras.len(), DrawList::new);
        for ((entity, camera), list) in cameras.into_iter().zip(&mut self.lists) {
            let executor = self.animations.executor();
            list.set_simd(self.animations.simd());
            list.extract(&mut world, &mut self.order, &self.sheets, &camera, executor);
            self.overlay.draw(entity, entity == self.main_camera, list, &self.sheets);
            self.meter.frame.add_camera(&list.stats());
        }
        self.overlay.clear();
    }

    pub(super) fn lists(&self) -> &[DrawList] {
        &self.lists
    }

    pub(super) fn end_frame(&mut self, draw_time: Duration) {
        self.meter.frame.draw_time = draw_time;
        self.meter.end_frame();
    }

    pub(super) fn is_over(&self, frames: Option<u64>) -> bool {
        self.quitting || frames.is_some_and(|frames| self.frame() >= frames)
    }

    pub(super) fn report(&self) -> Report {
        let (frames, stats) = (self.frame(), self.meter.mean());
        Report { frames, stats, picture: None, adapter: None, no_window: None, advice: None }
    }

    fn fit_viewport(&mut self) {
        let (fill, size) = (self.fill_window, self.size);
        let camera = self.camera();
        if fill && camera.target.is_none() {
            camera.viewport = PixelRect::of_size(size);
        }
    }
}

/// The cameras to draw with, in order.
fn cameras(
    world: &World,
    main: Entity,
    others: &[Entity],
) -> impl Iterator<Item = (Entity, Camera)> {
    let others = others.iter().copied().filter(move |&entity| entity != main);
    std::iter::once(main).chain(others).filter_map(|entity| {
        let camera = *world.get::<&Camera>(entity).ok()?;
        let offset = world.get::<&VisualOffset>(entity);
        Some((entity, offset.map_or(camera, |offset| offset.apply_to_camera(camera))))
    })
}

impl Default for Stage {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stage")
            .field("entities", &self.world.len())
            .field("size", &self.size)
            .field("frame", &self.frame())
            .finish_non_exhaustive()
    }
}
