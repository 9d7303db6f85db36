//! Plays a scene, and finds its entities on the screen.

use std::collections::HashMap;
use std::{fmt, mem};

use glam::{Affine2, BVec2, UVec2, Vec2};
use hecs::{Entity, World};
use tempora::assets::document::ViewDoc;
use tempora::assets::{LoadError, LoadedScene};
use tempora::scene::{Host, Scene, SceneOptions, Update};
use tempora::{
    Animations, Camera, DrawList, DrawOrder, Name, Parent, Rect, Sheets, Sprite, Time, TimelineId,
    ms, world_transform,
};

use super::{Showing, stand_in_for_conditions};

/// The latest moment that is played up to afresh, since each frame of a drag pays for that.
pub(super) const LONGEST_CATCH_UP: Time = ms(60_000);

/// A scene that plays while it is edited. Entities are given by their index in its document.
#[derive(Default)]
pub struct Stage {
    pub(super) world: World,
    pub(super) animations: Animations,
    pub(super) sheets: Sheets,
    order: DrawOrder,
    pub(super) scene: Option<Scene>,
    /// The timelines that were started to be scrubbed.
    pub(super) auditions: HashMap<Name, TimelineId>,
    /// The timeline that was last scrubbed, and the entity that it was offered.
    pub(super) scrubbed: Option<(Name, Option<usize>)>,
    lists: Vec<DrawList>,
    error: Option<LoadError>,
    time: Time,
}

impl Stage {
    /// An empty stage.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a new version of the scene, and shows it at the same moment. If it cannot be used, the
    /// last one stays and there is an [`error`](Self::error).
    pub fn show(&mut self, loaded: &LoadedScene) {
        let scrubbed = self.scrubbed.clone();
        let playhead = scrubbed.as_ref().and_then(|(name, _)| self.timeline(name)?.playhead);
        stand_in_for_conditions(&mut self.animations, loaded);
        let host =
            Host::new(&mut self.world, &mut self.animations, &mut self.sheets, &mut self.order);
        let outcome = match &mut self.scene {
            Some(scene) => scene.update(host, loaded),
            None => Scene::spawn(host, loaded, SceneOptions::new().prefix("")).map(|scene| {
                self.scene = Some(scene);
                Update::Respawned
            }),
        };
        if outcome == Ok(Update::Respawned) {
            for (_, id) in self.auditions.drain() {
                if let Ok(timeline) = self.animations.timeline(&mut self.world, id) {
                    timeline.release();
                }
            }
            let moment = mem::take(&mut self.time).min(LONGEST_CATCH_UP);
            self.step(moment);
            if let Some(((name, entity), playhead)) = scrubbed.zip(playhead) {
                _ = self.scrub(&name, entity, playhead);
            }
        }
        self.error = outcome.err();
    }

    /// Starts the scene again from nothing.
    pub fn restart(&mut self) {
        if let Some(scene) = self.scene.take() {
            let error = self.error.take();
            *self = Self::new();
            self.show(scene.loaded());
            self.error = error;
        }
    }

    /// Why the last version could not be shown.
    pub fn error(&self) -> Option<&LoadError> {
        self.error.as_ref()
    }

    /// Plays on. A time that no clock could take is ignored.
    pub fn step(&mut self, dt: Time) {
        if self.scene.is_some() && self.animations.step(&mut self.world, dt).is_ok() {
            self.time += dt;
        }
    }

    /// How long it has played since it last started.
    pub fn time(&self) -> Time {
        self.time
    }

    /// How it is meant to be shown.
    pub fn view(&self) -> Option<&ViewDoc> {
        self.scene.as_ref().map(Scene::view)
    }

    /// The scene's own cameras, for a surface of this size.
    pub fn cameras(&self, surface: UVec2) -> Vec<Camera> {
        self.scene.as_ref().map_or(Vec::new(), |scene| scene.cameras(&self.world, surface))
    }

    /// What these cameras see now.
    pub fn look(&mut self, cameras: &[Camera]) -> Showing<'_> {
        self.lists.resize_with(cameras.len(), DrawList::new);
        for (list, camera) in self.lists.iter_mut().zip(cameras) {
            let executor = self.animations.executor();
            list.extract(&mut self.world, &mut self.order, &self.sheets, camera, executor);
        }
        Showing { lists: &self.lists, sheets: &self.sheets }
    }

    /// Where an entity, or the first of its copies, is in the world.
    pub fn position(&self, entity: usize) -> Option<Vec2> {
        Some(world_transform(&self.world, *self.copies(entity).first()?).ok()?.translation)
    }

    /// The corners of each copy's sprite, in the world.
    pub fn outlines(&self, entity: usize) -> impl Iterator<Item = [Vec2; 4]> {
        self.copies(entity).iter().filter_map(|&copy| {
            let (Rect { min, max }, matrix, _) = self.quad(copy)?;
            let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
            Some(corners.map(|corner| matrix.transform_point2(corner)))
        })
    }

    /// Whether the sprite of one of an entity's copies covers a point in the world.
    pub fn covers(&self, entity: usize, point: Vec2) -> bool {
        self.copies(entity).iter().any(|&copy| self.depth_at(copy, point).is_some())
    }

    /// The entity whose sprite is foremost at a point in the world.
    pub fn pick(&self, point: Vec2) -> Option<usize> {
        let entries = self.scene.as_ref()?.entries().iter().enumerate();
        let copies = entries.flat_map(|(index, copies)| copies.iter().map(move |&it| (index, it)));
        let hits = copies.filter_map(|(index, copy)| Some((index, self.depth_at(copy, point)?)));
        hits.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// The change of an entity's position that moves it this far in the world. `None` if its
    /// parent has been scaled to nothing.
    pub fn local_step(&self, entity: usize, step: Vec2) -> Option<Vec2> {
        let parent = self.world.get::<&Parent>(*self.copies(entity).first()?);
        let matrix = parent.ok().and_then(|parent| world_transform(&self.world, parent.0).ok());
        Some(matrix.unwrap_or_default().inverse().transform_vector2(step))
            .filter(|it| it.is_finite())
    }

    pub(super) fn copies(&self, entity: usize) -> &[Entity] {
        self.scene.as_ref().and_then(|scene| scene.entries().get(entity)).map_or(&[], Vec::as_slice)
    }

    fn depth_at(&self, entity: Entity, point: Vec2) -> Option<f32> {
        let (rect, matrix, depth) = self.quad(entity)?;
        let local = matrix.inverse().transform_point2(point);
        (local.cmpge(rect.min) & local.cmple(rect.max)).all().then_some(depth)
    }

    /// A visible sprite's rectangle in its own space, its place in the world, and its depth.
    fn quad(&self, entity: Entity) -> Option<(Rect, Affine2, f32)> {
        let sprite = self.world.get::<&Sprite>(entity).ok();
        let sprite = *sprite.filter(|sprite| sprite.visible && sprite.tint.a > 0.0)?;
        let frame = self.sheets.frame(sprite.frame)?;
        let or_auto = |own: Vec2, auto| Vec2::select(own.is_finite_mask(), own, auto);
        let size = or_auto(sprite.size, frame.size());
        let corner = sprite.offset - or_auto(sprite.pivot, frame.pivot) * size;
        let flip = Vec2::select(BVec2::new(sprite.flip_x, sprite.flip_y), Vec2::NEG_ONE, Vec2::ONE);
        let (a, b) = (corner * flip, (corner + size) * flip);
        let matrix = world_transform(&self.world, entity).ok()?;
        Some((Rect { min: a.min(b), max: a.max(b) }, matrix, sprite.depth))
    }
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Stage");
        fields.field("scene", &self.scene).field("error", &self.error).finish_non_exhaustive()
    }
}
