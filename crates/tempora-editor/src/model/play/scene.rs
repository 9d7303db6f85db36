//! Plays a scene, and finds its entities on the screen.

use std::collections::HashMap;
use std::fmt;

use glam::{Affine2, BVec2, UVec2, Vec2};
use hecs::Entity;
use tempora::assets::document::ViewDoc;
use tempora::assets::{LoadError, LoadedScene};
use tempora::internal::ScenePlayer;
use tempora::scene::{Scene, SceneOptions, Update};
use tempora::{
    Camera, DrawList, Name, Parent, Rect, Sprite, Time, TimelineId, ms, world_transform,
};

use super::{RenderInput, stand_in_for_conditions};

/// The latest moment that is played up to afresh, since each frame of a drag pays for that.
pub(super) const LONGEST_CATCH_UP: Time = ms(60_000);

/// A scene that plays while it is edited. Entities are given by their index in its document.
pub struct PlayingScene {
    pub(super) player: ScenePlayer,
    /// The timelines that were started to be scrubbed.
    pub(super) started_timelines: HashMap<Name, TimelineId>,
    /// The timeline that was last scrubbed, and the entity that it was offered.
    pub(super) scrubbed: Option<(Name, Option<usize>)>,
    lists: Vec<DrawList>,
    error: Option<LoadError>,
}

impl PlayingScene {
    /// Nothing, until a scene is [shown](Self::show).
    pub fn new() -> Self {
        let mut player = ScenePlayer::new(SceneOptions::new().prefix(""));
        player.prepare = stand_in_for_conditions;
        Self {
            player,
            started_timelines: HashMap::new(),
            scrubbed: None,
            lists: Vec::new(),
            error: None,
        }
    }

    /// Takes a new version of the scene, and shows it at the same moment. If it cannot be used, the
    /// last one stays and there is an [`error`](Self::error).
    pub fn show(&mut self, loaded: &LoadedScene) {
        let scrubbed = self.scrubbed.clone();
        let playhead = scrubbed.as_ref().and_then(|(name, _)| self.timeline(name)?.playhead);
        let moment = self.time().min(LONGEST_CATCH_UP);
        let outcome = self.player.show(loaded);
        if outcome == Ok(Update::Respawned) {
            for (_, id) in self.started_timelines.drain() {
                if let Ok(timeline) = self.player.animations.timeline(&mut self.player.world, id) {
                    timeline.release();
                }
            }

            self.step(moment);
            if let Some(((name, entity), playhead)) = scrubbed.zip(playhead) {
                _ = self.scrub(&name, entity, playhead);
            }
        }
        self.error = outcome.err();
    }

    /// Starts the scene again from nothing.
    pub fn restart(&mut self) {
        self.started_timelines.clear();
        self.scrubbed = None;
        if let Err(error) = self.player.restart() {
            self.error = Some(error);
        }
    }

    /// Why the last version could not be shown.
    pub fn error(&self) -> Option<&LoadError> {
        self.error.as_ref()
    }

    /// Plays on. A time that no clock could take is ignored.
    pub fn step(&mut self, dt: Time) {
        if self.player.scene().is_some() {
            _ = self.player.step_to(self.time() + dt);
        }
    }

    /// How long it has played since it last started.
    pub fn time(&self) -> Time {
        self.player.time()
    }

    /// How it is meant to be shown.
    pub fn view(&self) -> Option<&ViewDoc> {
        self.player.scene().map(Scene::view)
    }

    /// The scene's own cameras, for a surface of this size.
    pub fn cameras(&self, surface: UVec2) -> Vec<Camera> {
        self.player.cameras(surface)
    }

    /// What these cameras see now.
    pub fn extract(&mut self, cameras: &[Camera]) -> RenderInput<'_> {
        self.player.extract(cameras, &mut self.lists);
        RenderInput { lists: &self.lists, sheets: &self.player.sheets }
    }

    /// Where an entity, or the first of its copies, is in the world.
    pub fn position(&self, entity: usize) -> Option<Vec2> {
        Some(world_transform(&self.player.world, *self.copies(entity).first()?).ok()?.translation)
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
        let entries = self.player.scene()?.entries().iter().enumerate();
        let copies = entries.flat_map(|(index, copies)| copies.iter().map(move |&it| (index, it)));
        let hits = copies.filter_map(|(index, copy)| Some((index, self.depth_at(copy, point)?)));
        hits.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// The change of an entity's position that moves it this far in the world. `None` if its
    /// parent has been scaled to nothing.
    pub fn local_step(&self, entity: usize, step: Vec2) -> Option<Vec2> {
        let parent = self.player.world.get::<&Parent>(*self.copies(entity).first()?);
        let matrix =
            parent.ok().and_then(|parent| world_transform(&self.player.world, parent.0).ok());
        Some(matrix.unwrap_or_default().inverse().transform_vector2(step))
            .filter(|it| it.is_finite())
    }

    pub(super) fn copies(&self, entity: usize) -> &[Entity] {
        self.player.scene().and_then(|scene| scene.entries().get(entity)).map_or(&[], Vec::as_slice)
    }

    fn depth_at(&self, entity: Entity, point: Vec2) -> Option<f32> {
        let (rect, matrix, depth) = self.quad(entity)?;
        let local = matrix.inverse().transform_point2(point);
        (local.cmpge(rect.min) & local.cmple(rect.max)).all().then_some(depth)
    }

    /// A visible sprite's rectangle in its own space, its place in the world, and its depth.
    fn quad(&self, entity: Entity) -> Option<(Rect, Affine2, f32)> {
        let sprite = self.player.world.get::<&Sprite>(entity).ok();
        let sprite = *sprite.filter(|sprite| sprite.visible && sprite.tint.a > 0.0)?;
        let frame = self.player.sheets.frame(sprite.frame)?;
        let or_auto = |own: Vec2, auto| Vec2::select(own.is_finite_mask(), own, auto);
        let size = or_auto(sprite.size, frame.size());
        let corner = sprite.offset - or_auto(sprite.pivot, frame.pivot) * size;
        let flip = Vec2::select(BVec2::new(sprite.flip_x, sprite.flip_y), Vec2::NEG_ONE, Vec2::ONE);
        let (a, b) = (corner * flip, (corner + size) * flip);
        let matrix = world_transform(&self.player.world, entity).ok()?;
        Some((Rect { min: a.min(b), max: a.max(b) }, matrix, sprite.depth))
    }
}

impl Default for PlayingScene {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for PlayingScene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("PlayingScene");
        fields.field("player", &self.player).field("error", &self.error).finish_non_exhaustive()
    }
}
