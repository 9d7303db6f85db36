//! Steps a scene to given moments, and draws each with the CPU.

use anyhow::{Context, Result};
use tempora::assets::LoadedScene;
use tempora::glam::UVec2;
use tempora::prelude::*;
use tempora::scene::{Host, Scene, SceneOptions};
use tempora::{ClipId, CpuRenderer, DrawList, DrawOrder, Image, Looping, Rect};

use super::film::Film;

pub(super) struct Studio {
    world: World,
    animations: Animations,
    sheets: Sheets,
    order: DrawOrder,
    subject: Subject,
}

enum Subject {
    Scene(Box<Scene>),
    /// One clip, looping. The bounds cover all its frames, and are a whole number of pixels across.
    Clip {
        bounds: Rect,
        duration: Time,
    },
}

impl Studio {
    /// Sets up the scene, or only the clip of it that is named.
    pub(super) fn new(loaded: &LoadedScene, clip: Option<&str>) -> Result<Self> {
        let (mut world, mut animations) = (World::new(), Animations::new());
        let (mut sheets, mut order) = (Sheets::new(), DrawOrder::new());
        let host = Host::new(&mut world, &mut animations, &mut sheets, &mut order);
        let scene = Scene::spawn(host, loaded, SceneOptions::new().gallery())?;
        let subject = match clip {
            None => Subject::Scene(Box::new(scene)),
            Some(name) => {
                let clip = scene.clip(name)?;
                scene.despawn(&mut world, &mut animations);
                let animator = Animator::new(clip).with_looping(Looping::Always);
                world.spawn((Transform::IDENTITY, Sprite::new(FrameId(0)), animator));
                measure(clip, &animations, &sheets).context("the clip has no frames")?
            }
        };
        Ok(Self { world, animations, sheets, order, subject })
    }

    /// The size that the subject is composed for.
    pub(super) fn size(&self) -> UVec2 {
        match &self.subject {
            Subject::Scene(scene) => scene.view().size,
            Subject::Clip { bounds, .. } => bounds.size().round().as_uvec2(),
        }
    }

    /// How much of the subject is worth recording, if it says.
    pub(super) fn duration(&self) -> Option<Time> {
        match &self.subject {
            Subject::Scene(scene) => scene.view().duration,
            Subject::Clip { duration, .. } => Some(*duration),
        }
    }

    pub(super) fn background(&self) -> Color {
        match &self.subject {
            Subject::Scene(scene) => scene.view().background.0,
            Subject::Clip { .. } => Color::BLACK.with_alpha(0.0),
        }
    }

    /// The film's frames, each drawn when it is asked for.
    pub(super) fn shoot(
        &mut self,
        film: &Film,
    ) -> Result<impl ExactSizeIterator<Item = Result<Image>>> {
        let mut renderer = CpuRenderer::new(film.size.x, film.size.y)?;
        let (mut lists, mut now) = (Vec::new(), Time::ZERO);
        Ok(film.moments().map(move |moment| {
            self.animations.step(&mut self.world, moment - now)?;
            now = moment;
            let (cameras, executor) = (self.cameras(film.size), self.animations.executor());
            lists.resize_with(cameras.len(), DrawList::new);
            for (list, camera) in lists.iter_mut().zip(&cameras) {
                list.extract(&mut self.world, &mut self.order, &self.sheets, camera, executor);
            }
            Ok(renderer.render(film.background, &lists, &self.sheets, executor)?)
        }))
    }

    fn cameras(&self, surface: UVec2) -> Vec<Camera> {
        match &self.subject {
            Subject::Scene(scene) => scene.cameras(&self.world, surface),
            Subject::Clip { bounds, .. } => {
                let zoom = (surface.as_vec2() / bounds.size()).min_element();
                vec![
                    Camera::new(surface.x, surface.y)
                        .with_position(bounds.center())
                        .with_zoom(zoom),
                ]
            }
        }
    }
}

fn measure(clip: ClipId, animations: &Animations, sheets: &Sheets) -> Option<Subject> {
    let clip = animations.clips().get(clip)?;
    let places = clip.def().frames.iter().filter_map(|shown| {
        let frame = sheets.frame(shown.frame)?;
        Some(Rect::around(shown.offset + (0.5 - frame.pivot) * frame.size(), frame.size()))
    });
    let Rect { min, max } = places.reduce(Rect::union)?;
    // The corner stays where it is, so that a pivot between texels does not blur them.
    let size = (max - min - 1e-3).ceil().max(Vec2::ONE);
    Some(Subject::Clip { bounds: Rect { min, max: min + size }, duration: clip.cycle() })
}
