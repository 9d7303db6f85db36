//! What is rendered: a scene or one of its clips, stepped to given moments and drawn with the CPU.

use anyhow::{Context, Result};
use tempora::assets::LoadedScene;
use tempora::glam::UVec2;
use tempora::internal::{ScenePlayer, bounds_of};
use tempora::prelude::*;
use tempora::scene::SceneOptions;
use tempora::{CpuRenderer, Image, Looping};

use crate::plan::RenderPlan;

/// Registers what a scene needs from its host, as [`ScenePlayer::prepare`] does.
pub type Prepare = fn(&mut Animations, &LoadedScene);

/// A scene or a clip that is ready to be drawn.
#[derive(Debug)]
pub struct Subject {
    player: ScenePlayer,
    /// The size that it is composed for.
    pub size: UVec2,
    /// How much of it is worth recording, if it says.
    pub duration: Option<Time>,
    /// What it is meant to be shown against.
    pub background: Color,
    /// For a clip, the area that covers all its frames. A scene has cameras of its own.
    clip_bounds: Option<Rect>,
}

impl Subject {
    /// A scene through its cameras, or a gallery if it has no entities.
    ///
    /// # Errors
    /// If it cannot be spawned.
    pub fn scene(loaded: &LoadedScene, prepare: Prepare) -> Result<Self> {
        let mut player = ScenePlayer::new(SceneOptions::new().gallery());
        player.prepare = prepare;
        player.show(loaded)?;
        let view = player.scene().expect("it has just been shown").view().clone();
        let background = view.background.0;
        Ok(Self { player, size: view.size, duration: view.duration, background, clip_bounds: None })
    }

    /// One of a scene's clips by itself, looping.
    ///
    /// # Errors
    /// If the scene cannot be spawned, or has no such clip.
    pub fn clip(loaded: &LoadedScene, name: &str, prepare: Prepare) -> Result<Self> {
        let mut player = Self::scene(loaded, prepare)?.player;
        let id = player.scene().expect("it has just been shown").clip(name)?;
        player.despawn();
        let animator = Animator::new(id).with_looping(Looping::Always);
        player.world.spawn((Transform::IDENTITY, Sprite::new(FrameId(0)), animator));

        let clip = player.animations.clips().get(id).expect("the scene has just added it");
        let bounds = bounds_of(&clip.def().frames, &player.sheets);
        let Rect { min, max } = bounds.context("the clip has no frames")?;
        // Only the far corner moves to make whole pixels. Moving the near one would blur the texels.
        let size = (max - min - 1e-3).ceil().max(Vec2::ONE);
        Ok(Self {
            size: size.as_uvec2(),
            duration: Some(clip.cycle()),
            background: Color::BLACK.with_alpha(0.0),
            clip_bounds: Some(Rect { min, max: min + size }),
            player,
        })
    }

    /// The plan's frames, each drawn when it is asked for.
    ///
    /// # Errors
    /// If the plan's size is more than can be drawn.
    pub fn frames(
        &mut self,
        plan: &RenderPlan,
    ) -> Result<impl ExactSizeIterator<Item = Result<Image>>> {
        let mut renderer = CpuRenderer::new(plan.size.x, plan.size.y)?;
        let mut lists = Vec::new();
        Ok(plan.moments().map(move |moment| {
            self.player.step_to(moment)?;
            self.player.extract(&self.cameras(plan.size), &mut lists);
            let ScenePlayer { sheets, animations, .. } = &self.player;
            Ok(renderer.render(plan.background, &lists, sheets, animations.executor())?)
        }))
    }

    fn cameras(&self, surface: UVec2) -> Vec<Camera> {
        let Some(bounds) = self.clip_bounds else { return self.player.cameras(surface) };
        let zoom = (surface.as_vec2() / bounds.size()).min_element();
        vec![Camera::new(surface.x, surface.y).with_position(bounds.center()).with_zoom(zoom)]
    }
}
