//! What happens at each frame of the window: keys, reloading, stepping and the HUD.

use std::mem;

use anyhow::Result;
use tempora::assets::internal::WatchedLoader;
use tempora::assets::{Disk, LoadError};
use tempora::glam::{UVec2, Vec2};
use tempora::hecs::Entity;
use tempora::internal::ScenePlayer;
use tempora::scene::{Scene, SceneOptions, Update};
use tempora::window::{Key, Stage};
use tempora::{Camera, Time};

use super::controls::Controls;
use super::hud::Hud;
use crate::input::InputArgs;
use crate::messages::{complain, warn_of};
use crate::output::FilesRead;

/// Keeps a stage showing the newest good version of a scene, at the playhead.
///
/// A stage draws its own world, so the player's is lent to it from the end of one
/// [`frame`](Self::frame) to the start of the next.
pub(super) struct PlayWindow<'a> {
    input: &'a InputArgs,
    loader: WatchedLoader,
    player: ScenePlayer,
    /// Why the files as they were last read cannot be used.
    error: Option<LoadError>,
    controls: Controls,
    hud: Hud,
}

impl<'a> PlayWindow<'a> {
    /// Loads the scene, and plays it up to `start`.
    pub(super) fn new(input: &'a InputArgs, controls: Controls, start: Time) -> Result<Self> {
        let mut window = Self {
            input,
            loader: WatchedLoader::new(Disk),
            player: ScenePlayer::new(SceneOptions::new().gallery()),
            error: None,
            controls,
            hud: Hud::default(),
        };
        window.load()?;
        window.player.step_to(start)?;
        Ok(window)
    }

    pub(super) fn files_read(&mut self) -> FilesRead {
        FilesRead::of(self.loader.loader_mut())
    }

    pub(super) fn view_size(&self) -> UVec2 {
        self.scene().view().size
    }

    /// The stage to run [`frame`](Self::frame) on.
    pub(super) fn stage(&mut self) -> Stage {
        let mut stage = Stage::new();
        stage.auto_step = false;
        stage.fill_window = false;
        self.lend_world(&mut stage);
        stage
    }

    pub(super) fn frame(&mut self, stage: &mut Stage) -> Result<()> {
        if stage.input.pressed(Key::Escape) || stage.input.pressed(Key::Q) {
            stage.quit();
        }
        self.take_world_back(stage);
        let mut moment = self.controls.advance(&stage.input, self.player.time(), stage.dt);
        let is_due = self.loader.has_settled(stage.dt) || stage.input.pressed(Key::R);
        // A scene that is spawned again starts again, unless someone has paused to work on a moment.
        if is_due && self.reload() == Some(Update::Respawned) && !self.controls.is_paused() {
            moment = Time::ZERO;
        }
        let is_rewound = moment < self.player.time();
        if is_rewound {
            self.player.restart()?;
        }
        // Even a step of zero lets each state machine take a transition, which a pause must not.
        if is_due || is_rewound || moment != self.player.time() {
            self.player.step_to(moment)?;
        }

        let camera = self.lend_world(stage);
        stage.background = self.scene().view().background.0;
        self.hud.draw(stage, camera, &self.controls.status(moment), self.error.as_ref());
        Ok(())
    }

    fn scene(&self) -> &Scene {
        self.player.scene().expect("a window is made only for a scene that loads")
    }

    fn load(&mut self) -> Result<Update, LoadError> {
        let loaded = self.input.load(self.loader.begin_load())?;
        warn_of(loaded.warnings());
        self.player.show(&loaded)
    }

    fn reload(&mut self) -> Option<Update> {
        let outcome = self.load();
        match &outcome {
            Ok(_) => {
                complain("reloaded", &self.scene().loaded().root().path().display());
                self.hud.announce("reloaded");
            }
            Err(error) => complain("error", error),
        }
        self.error = outcome.clone().err();
        outcome.ok()
    }

    /// Gives the stage the scene and its cameras. Returns the camera to draw the HUD with: the last
    /// of the largest, which others are least likely to cover.
    fn lend_world(&mut self, stage: &mut Stage) -> (Entity, Camera) {
        let window = stage.size();
        let cameras = self.player.cameras(window).into_iter();
        let mut cameras = cameras.filter(|camera| camera.view().bounds().is_some());
        // A camera that sees nothing shows no text either, so it gets a stand-in, far from it all.
        let nowhere = Camera::new(window.x, window.y).with_position(Vec2::splat(1e9));
        let main = cameras.next().unwrap_or(nowhere);

        self.swap_worlds(stage);
        stage.main_camera = stage.world.spawn((main,));
        let main = (stage.main_camera, main);
        let area =
            |(_, camera): &(_, Camera)| camera.viewport.size().as_u64vec2().element_product();
        let others = cameras.map(|camera| (stage.add_camera(camera), camera));
        others.fold(main, |largest, other| std::cmp::max_by_key(largest, other, area))
    }

    fn take_world_back(&mut self, stage: &mut Stage) {
        for camera in stage.other_cameras.drain(..).chain([stage.main_camera]) {
            _ = stage.world.despawn(camera);
        }
        self.swap_worlds(stage);
    }

    fn swap_worlds(&mut self, stage: &mut Stage) {
        mem::swap(&mut self.player.world, &mut stage.world);
        mem::swap(&mut self.player.sheets, &mut stage.sheets);
        mem::swap(&mut self.player.order, &mut stage.order);
    }
}
