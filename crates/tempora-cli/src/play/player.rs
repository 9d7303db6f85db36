//! Keeps a stage showing the newest good version of a scene, at the playhead.

use anyhow::Result;
use tempora::assets::{LoadError, LoadedScene};
use tempora::glam::{UVec2, Vec2};
use tempora::hecs::Entity;
use tempora::scene::{Scene, SceneOptions, Update};
use tempora::window::{Key, Stage};
use tempora::{Animations, Camera, DrawOrder, Time};

use super::hud::Hud;
use super::transport::Transport;
use super::watch::Watch;
use crate::complain;

pub(super) struct Player<'a> {
    scene: Scene,
    /// How long the scene has played.
    now: Time,
    /// Why the files as they were last read cannot be used.
    error: Option<LoadError>,
    watch: Watch<'a>,
    transport: Transport,
    hud: Hud,
}

impl<'a> Player<'a> {
    pub(super) fn new(
        stage: &mut Stage,
        loaded: &LoadedScene,
        watch: Watch<'a>,
        transport: Transport,
    ) -> Result<Self> {
        // The scene's cameras are placed after the step, so both are done here.
        (stage.auto_step, stage.fill_window) = (false, false);
        let scene = start(stage, loaded)?;
        Ok(Self { scene, now: Time::ZERO, error: None, watch, transport, hud: Hud::default() })
    }

    pub(super) fn view_size(&self) -> UVec2 {
        self.scene.view().size
    }

    pub(super) fn frame(&mut self, stage: &mut Stage) -> Result<()> {
        if stage.input.pressed(Key::Escape) || stage.input.pressed(Key::Q) {
            stage.quit();
        }
        let mut moment = self.transport.advance(&stage.input, self.now, stage.dt);
        let is_due = self.watch.is_due(stage.dt) || stage.input.pressed(Key::R);
        if is_due && self.reload(stage) == Some(Update::Respawned) {
            self.now = Time::ZERO;
            // Someone who has paused is working on that very moment.
            if !self.transport.is_paused() {
                moment = Time::ZERO;
            }
        }
        self.seek(stage, moment)?;
        let camera = self.place_cameras(stage);
        stage.background = self.scene.view().background.0;
        self.hud.draw(stage, camera, &self.transport.status(self.now), self.error.as_ref());
        Ok(())
    }

    /// One long step equals many short ones, so going back is starting again and stepping once.
    pub(super) fn seek(&mut self, stage: &mut Stage, moment: Time) -> Result<()> {
        if moment < self.now {
            (self.scene, self.now) = (start(stage, self.scene.loaded())?, Time::ZERO);
        }
        stage.animations.step(&mut stage.world, moment - self.now)?;
        self.now = moment;
        Ok(())
    }

    fn reload(&mut self, stage: &mut Stage) -> Option<Update> {
        let outcome = self.watch.load().and_then(|loaded| self.scene.update(stage.into(), &loaded));
        match &outcome {
            Ok(_) => {
                complain("reloaded", &self.scene.loaded().root().path().display());
                self.hud.announce("reloaded");
            }
            Err(error) => complain("error", error),
        }
        self.error = outcome.clone().err();
        outcome.ok()
    }

    /// Gives the stage the scene's cameras, and returns the one to draw the HUD with: the last of
    /// the largest, which others are least likely to cover.
    fn place_cameras(&self, stage: &mut Stage) -> (Entity, Camera) {
        for entity in std::mem::take(&mut stage.other_cameras) {
            let _ = stage.world.despawn(entity);
        }
        let window = stage.size();
        let cameras = self.scene.cameras(&stage.world, window).into_iter();
        let mut cameras = cameras.filter(|camera| camera.view().bounds().is_some());
        // A camera that sees nothing shows no text either, so it gets a stand-in, far from it all.
        let nowhere = Camera::new(window.x, window.y).with_position(Vec2::splat(1e9));
        *stage.camera() = cameras.next().unwrap_or(nowhere);
        let main = (stage.main_camera, *stage.camera());
        let area =
            |(_, camera): &(_, Camera)| camera.viewport.size().as_u64vec2().element_product();
        let others = cameras.map(|camera| (stage.add_camera(camera), camera));
        others.fold(main, |largest, other| std::cmp::max_by_key(largest, other, area))
    }
}

/// Spawns a scene on an emptied stage. The sheets stay, since the new ones replace them by name.
fn start(stage: &mut Stage, loaded: &LoadedScene) -> Result<Scene, LoadError> {
    stage.world.clear();
    stage.other_cameras.clear();
    stage.main_camera = stage.world.spawn((Camera::new(1, 1),));
    (stage.animations, stage.order) = (Animations::new(), DrawOrder::new());
    Scene::spawn(stage.into(), loaded, SceneOptions::new().gallery())
}
