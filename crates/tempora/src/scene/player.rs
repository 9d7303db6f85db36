//! A scene in a world of its own, as the editor and the command line play it.

use std::fmt;

use glam::UVec2;
use hecs::World;
use tempora_assets::{LoadError, LoadedScene};
use tempora_core::{Time, TimeError, ms, secs};
use tempora_sprite::{Camera, DrawList, DrawOrder, Emitters, Sheets, follow_sockets};
use tempora_state::StateMachine;
use tempora_state::internal::awaits_end_of_step;

use super::{Host, Scene, SceneOptions, Update};
use crate::Animations;

/// A scene looks as it does when it is played in steps of this length.
const FRAME: Time = Time::frames(1, 60);
/// A step for when nothing depends on its length. It is short of the 1,024 cycles past which a clip
/// or a timeline would leave out its bursts and cues.
const STRIDE: Time = ms(10_000);
/// How much of a seek is taken in such steps. The rest is one step, so that none takes for ever.
const LONGEST_REPLAY: Time = ms(3_600_000);

/// Plays one scene, and takes new versions of it.
///
/// Any moment is a [`restart`](Self::restart) and a [`step_to`](Self::step_to) away.
pub struct ScenePlayer {
    /// The scene's entities.
    pub world: World,
    /// What moves them.
    pub animations: Animations,
    /// The scene's pictures.
    pub sheets: Sheets,
    /// The order of sprites that have the same depth.
    pub order: DrawOrder,
    /// Registers what a version of the scene needs from its host, before that is spawned.
    pub prepare: fn(&mut Animations, &LoadedScene),
    options: SceneOptions,
    scene: Option<Scene>,
    time: Time,
    has_stepped: bool,
}

impl ScenePlayer {
    /// A player with no scene yet.
    pub fn new(options: SceneOptions) -> Self {
        Self {
            world: World::new(),
            animations: Animations::new(),
            sheets: Sheets::new(),
            order: DrawOrder::new(),
            prepare: |_, _| {},
            options,
            scene: None,
            time: Time::ZERO,
            has_stepped: false,
        }
    }

    /// Spawns the scene, or takes a new version of it. If it is spawned, its time starts from zero.
    ///
    /// # Errors
    /// As for [`Scene::spawn`]. The old version plays on then.
    pub fn show(&mut self, loaded: &LoadedScene) -> Result<Update, LoadError> {
        (self.prepare)(&mut self.animations, loaded);
        let Self { world, animations, sheets, order, .. } = self;
        let host = Host::new(world, animations, sheets, order);
        let update = Scene::spawn_or_update(&mut self.scene, host, loaded, &self.options)?;
        if update == Update::Respawned {
            self.time = Time::ZERO;
            self.has_stepped = false;
        }
        Ok(update)
    }

    /// Takes the scene out, and leaves its sheets and clips.
    pub fn despawn(&mut self) {
        if let Some(scene) = self.scene.take() {
            scene.despawn(&mut self.world, &mut self.animations);
        }
    }

    /// Spawns the scene again in a new world. The sheets stay, so no texture is uploaded again.
    ///
    /// # Errors
    /// As for [`Scene::spawn`].
    pub fn restart(&mut self) -> Result<(), LoadError> {
        let Some(scene) = self.scene.take() else { return Ok(()) };
        self.world = World::new();
        self.animations = Animations::new();
        self.order = DrawOrder::new();
        self.show(scene.loaded()).map(drop)
    }

    /// Plays on until `moment`, with the result of a step of zero at the start and then 60 a second.
    ///
    /// # Errors
    /// If that has passed, or is too far off.
    pub fn step_to(&mut self, moment: Time) -> Result<(), TimeError> {
        let way = (moment.check()? - self.time).check()?;
        if !std::mem::replace(&mut self.has_stepped, true) || way == Time::ZERO {
            self.step(self.time)?;
        }
        if way > STRIDE {
            let trail = self.longest_trail();
            self.hurry_to(whole_frames(moment - trail))?;
        }
        self.play_to(moment)
    }

    /// Takes long steps wherever no state machine would notice. Particles that are born in them
    /// may lie beside their trails.
    fn hurry_to(&mut self, moment: Time) -> Result<(), TimeError> {
        let replayed = moment.min(whole_frames(self.time + LONGEST_REPLAY));
        while self.time < replayed {
            let machines = self.animations.machines();
            let mut instances = self.world.query_mut::<&StateMachine>().into_iter();
            if instances.any(|instance| awaits_end_of_step(instance, machines)) {
                self.play_to(whole_frames(self.time + secs(1.0)).min(replayed))?;
            } else {
                self.step(whole_frames(self.time + STRIDE).min(replayed))?;
            }
        }
        if self.time < moment { self.step(moment) } else { Ok(()) }
    }

    fn play_to(&mut self, moment: Time) -> Result<(), TimeError> {
        while self.time < moment {
            self.step((whole_frames(self.time) + FRAME).min(moment))?;
        }
        Ok(())
    }

    fn step(&mut self, to: Time) -> Result<(), TimeError> {
        self.animations.step(&mut self.world, to - self.time)?;
        follow_sockets(&mut self.world, &self.sheets);
        self.time = to;
        Ok(())
    }

    /// The longest that a particle lives, in host time. Where it is born depends on the steps.
    fn longest_trail(&mut self) -> Time {
        let clocks = self.animations.clocks();
        let emitters = self.world.query_mut::<&Emitters>().into_iter().flat_map(Emitters::iter);
        let lifetimes = emitters.filter_map(|emitter| {
            let (def, speed) = (emitter.def(), clocks.group_speed(emitter.def().group));
            (speed > 0.0).then(|| def.lifetime.max.as_secs() / speed)
        });
        secs(lifetimes.fold(0.0, f64::max).min(LONGEST_REPLAY.as_secs()))
    }

    /// How long the scene has played since it was last spawned.
    pub fn time(&self) -> Time {
        self.time
    }

    /// The last version that could be shown.
    pub fn scene(&self) -> Option<&Scene> {
        self.scene.as_ref()
    }

    /// The scene's [cameras](Scene::cameras), for a surface of this size.
    pub fn cameras(&self, surface: UVec2) -> Vec<Camera> {
        self.scene().map_or(Vec::new(), |scene| scene.cameras(&self.world, surface))
    }

    /// Fills one list with what each camera sees now.
    pub fn extract(&mut self, cameras: &[Camera], lists: &mut Vec<DrawList>) {
        let executor = self.animations.executor();
        lists.resize_with(cameras.len(), DrawList::new);
        for (list, camera) in lists.iter_mut().zip(cameras) {
            list.set_simd(self.animations.simd());
            list.extract(&mut self.world, &mut self.order, &self.sheets, camera, executor);
        }
    }
}

/// The last boundary of a frame at or before `time`.
fn whole_frames(time: Time) -> Time {
    FRAME * time.ticks().div_euclid(FRAME.ticks())
}

impl fmt::Debug for ScenePlayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScenePlayer").field("scene", &self.scene).finish_non_exhaustive()
    }
}
