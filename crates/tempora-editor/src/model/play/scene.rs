//! Plays a scene, and finds its entities on the screen.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use glam::{Affine2, BVec2, UVec2, Vec2};
use hecs::Entity;
use tempora::assets::document::{Document, ViewDoc};
use tempora::assets::{LoadError, LoadedScene};
use tempora::internal::ScenePlayer;
use tempora::scene::{Scene, SceneOptions, Update};
use tempora::{
    Camera, DrawList, Label, Name, Parent, Rect, ScreenSpace, Sprite, Time, TimelineId, Transform,
    ms, world_transform,
};

use super::{ParamState, RenderInput, stand_in_for_conditions};
use crate::model::{Edit, first};

/// The latest moment that is played up to afresh, since each frame of a drag pays for that.
pub(super) const LONGEST_CATCH_UP: Time = ms(60_000);

/// A scene that plays while it is edited. Entities are given by their index in its document.
pub struct PlayingScene {
    pub(super) player: ScenePlayer,
    /// The timelines that were started to be scrubbed.
    pub(super) started_timelines: HashMap<Name, TimelineId>,
    /// The timeline that was last scrubbed, and the entity that it was offered.
    pub(super) scrubbed: Option<(Name, Option<usize>)>,
    /// The parameters that were set by hand, by entity and name.
    pub(super) tried: BTreeMap<(usize, Name), ParamState>,
    /// Where the screen lies in the world, for the entities that are placed on it.
    screen: Affine2,
    lists: Vec<DrawList>,
    error: Option<LoadError>,
    /// Whether it shows an older version, in which an entity's index may mean another entity.
    is_behind: bool,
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
            tried: BTreeMap::new(),
            screen: Affine2::IDENTITY,
            lists: Vec::new(),
            error: None,
            is_behind: false,
        }
    }

    /// Takes a new version of the scene, and shows it at the same moment. If it cannot be used, the
    /// last one stays and there is an [`error`](Self::error).
    pub fn show(&mut self, loaded: &LoadedScene) {
        let scrubbed = self.scrubbed.clone();
        let playhead = scrubbed.as_ref().and_then(|(name, _)| self.playhead(name));
        let moment = self.time().min(LONGEST_CATCH_UP);
        let outcome = self.player.show(loaded);
        self.is_behind = false;
        if outcome == Ok(Update::Respawned) {
            for (_, id) in self.started_timelines.drain() {
                if let Ok(timeline) = self.player.animations.timeline(&mut self.player.world, id) {
                    timeline.release();
                }
            }
            for ((entity, name), value) in std::mem::take(&mut self.tried) {
                // An edit may have removed the parameter, or the entity.
                _ = self.set_param(entity, &name, value);
            }
            self.step(moment);
            if let Some(((name, entity), playhead)) = scrubbed.zip(playhead) {
                _ = self.scrub(&name, entity, playhead);
            }
        }
        self.error = outcome.err();
        if self.error.is_some() {
            self.fall_behind(loaded.root().document());
        }
    }

    /// Takes note of a version that cannot be shown. If its entities are not those on show, none is
    /// found or picked.
    pub fn fall_behind(&mut self, latest: &Document) {
        let shown = self.player.scene().map(|scene| &scene.loaded().root().document().entities);
        let latest = &latest.entities;
        self.is_behind = shown.is_some_and(|shown| match shown.len() == latest.len() {
            true => shown.iter().zip(latest).any(|(old, new)| old.name != new.name),
            false => !latest.starts_with(shown),
        });
    }

    /// Starts the scene again from nothing.
    pub fn restart(&mut self) {
        self.started_timelines.clear();
        self.scrubbed = None;
        self.tried.clear();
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

    /// Says which camera the scene is edited through, since entities in screen space go with it.
    pub fn look_through(&mut self, camera: &Camera) {
        let [origin, x, y] = [Vec2::ZERO, Vec2::X, Vec2::Y]
            .map(|it| camera.screen_to_world(it * camera.screen_scale));
        self.screen = Affine2::from_cols(x - origin, y - origin, origin);
    }

    /// Where an entity, or the first of its copies, is in the world.
    pub fn position(&self, entity: usize) -> Option<Vec2> {
        Some(self.space(entity)?.translation)
    }

    /// What takes that entity's own space to the world.
    pub fn space(&self, entity: usize) -> Option<Affine2> {
        self.space_of(*self.copies(entity).first()?)
    }

    /// What takes the space that its transform is in to the world.
    pub fn parent_space(&self, entity: usize) -> Option<Affine2> {
        let copy = *self.copies(entity).first()?;
        let parent = self.player.world.get::<&Parent>(copy).ok().map(|parent| parent.0);
        let matrix = parent.and_then(|parent| world_transform(&self.player.world, parent).ok());
        Some(self.outermost_space(copy) * matrix.unwrap_or_default())
    }

    /// Its transform as it is now.
    pub fn transform(&self, entity: usize) -> Option<Transform> {
        self.player.world.get::<&Transform>(*self.copies(entity).first()?).ok().map(|it| *it)
    }

    /// The edit that gives an entity another parent, or none, and keeps it where it is now.
    pub fn reparenting(&self, entity: usize, parent: Option<usize>) -> Edit {
        let change = || {
            let doc = self.player.scene()?.loaded().root().document().entities.get(entity)?;
            let top = if doc.screen_space { self.screen } else { Affine2::IDENTITY };
            let new = parent.map_or(Some(top), |parent| self.space(parent))?;
            // In a socket, it is not at the position that its file gives.
            let shown = doc.socket.as_ref().and(self.transform(entity));
            let stray = shown.zip(first(&doc.position)).map(|(shown, own)| shown.position - own);
            Some(
                new.inverse()
                    * self.parent_space(entity)?
                    * Affine2::from_translation(stray.unwrap_or_default()),
            )
        };
        Edit::SetParent { entity, parent, change: change().unwrap_or_default() }
    }

    /// Bursts particles from an emitter of an entity, or of the first of its copies.
    pub fn burst(&mut self, entity: usize, emitter: &str, count: u32) {
        if let Some(&copy) = self.copies(entity).first() {
            let control = self.player.animations.emitter(&mut self.player.world, copy, emitter);
            // A version that does not play yet has no such emitter.
            _ = control.and_then(|mut control| control.burst(count));
        }
    }

    /// The corners of each copy's sprite, in the world.
    pub fn outlines(&self, entity: usize) -> impl Iterator<Item = [Vec2; 4]> {
        self.copies(entity).iter().filter_map(|&copy| {
            let (Rect { min, max }, matrix) = self.quad(copy)?;
            let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
            Some(corners.map(|corner| matrix.transform_point2(corner)))
        })
    }

    /// Whether the sprite of one of an entity's copies covers a point in the world.
    pub fn covers(&self, entity: usize, point: Vec2) -> bool {
        self.copies(entity).iter().filter_map(|&copy| self.quad(copy)).any(|(rect, matrix)| {
            let local = matrix.inverse().transform_point2(point);
            (local.cmpge(rect.min) & local.cmple(rect.max)).all()
        })
    }

    /// The entity that a camera draws foremost at a point in the world. Clear texels are looked through.
    pub fn pick(&mut self, camera: &Camera, point: Vec2) -> Option<usize> {
        self.player.extract(&[*camera], &mut self.lists);
        let ScenePlayer { world, sheets, .. } = &self.player;
        let picked = self.lists.first()?.pick(world, sheets, camera.world_to_screen(point))?;
        self.entries().iter().position(|copies| copies.contains(&picked))
    }

    pub(super) fn copies(&self, entity: usize) -> &[Entity] {
        self.entries().get(entity).map_or(&[], Vec::as_slice)
    }

    fn entries(&self) -> &[Vec<Entity>] {
        self.player.scene().filter(|_| !self.is_behind).map_or(&[], Scene::entries)
    }

    fn outermost_space(&self, entity: Entity) -> Affine2 {
        let is_on_screen = self.player.world.get::<&ScreenSpace>(entity).is_ok();
        if is_on_screen { self.screen } else { Affine2::IDENTITY }
    }

    fn space_of(&self, entity: Entity) -> Option<Affine2> {
        Some(self.outermost_space(entity) * world_transform(&self.player.world, entity).ok()?)
    }

    /// A visible sprite's rectangle in its own space, and its place in the world.
    fn quad(&self, entity: Entity) -> Option<(Rect, Affine2)> {
        let sprite = self.player.world.get::<&Sprite>(entity).ok();
        let sprite = *sprite.filter(|sprite| sprite.visible && sprite.tint.a > 0.0)?;
        let (own_size, own_pivot) = match self.player.world.get::<&Label>(entity) {
            Ok(label) => (label.size(&self.player.sheets), Vec2::splat(0.5)),
            Err(_) => {
                self.player.sheets.frame(sprite.frame).map(|frame| (frame.size(), frame.pivot))?
            }
        };
        let or_auto = |own: Vec2, auto| Vec2::select(own.is_finite_mask(), own, auto);
        let size = or_auto(sprite.size, own_size);
        let corner = sprite.offset - or_auto(sprite.pivot, own_pivot) * size;
        let flip = Vec2::select(BVec2::new(sprite.flip_x, sprite.flip_y), Vec2::NEG_ONE, Vec2::ONE);
        let (a, b) = (corner * flip, (corner + size) * flip);
        Some((Rect { min: a.min(b), max: a.max(b) }, self.space_of(entity)?))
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
