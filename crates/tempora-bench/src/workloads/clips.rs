//! The workloads of clips and state machines.

use tempora::prelude::*;
use tempora::{ClipFrame, ClipId, Grid, Image, Param, SheetDef, SliceDef, Socket, follow_sockets};

use super::Animated;
use crate::motion::clip_phase;
use crate::{Result, Scenario};

/// The number of frames in the loop of `clips`.
pub const FRAMES: u32 = 8;
/// The frames per second of the loop of `clips`.
pub const FPS: f64 = 12.0;

/// Spawns sprites that loop the frames from `first` on.
pub(crate) fn spawn_looping(
    scene: &mut Animated,
    count: usize,
    first: FrameId,
) -> Result<Vec<Entity>> {
    let frames = (first.0..first.0 + FRAMES).map(FrameId);
    let clip = scene.anim.add_clip(ClipDef::new("loop", frames).fps(FPS))?;
    let animators = animators(clip, count)?.into_iter();
    Ok(scene
        .world
        .spawn_batch(animators.map(|animator| (Transform::IDENTITY, Sprite::new(first), animator)))
        .collect())
}

fn animators(clip: ClipId, count: usize) -> Result<Vec<Animator>> {
    (0..count).map(|index| Ok(Animator::new(clip).with_phase(clip_phase(index).into())?)).collect()
}

pub(crate) fn clips(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut scene = Animated::new(anim);
    spawn_looping(&mut scene, count, FrameId(0))?;
    Ok(Box::new(scene))
}

pub(crate) fn backwards(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut scene = Animated::new(anim);
    for entity in spawn_looping(&mut scene, count, FrameId(0))? {
        scene.anim.animator(&mut scene.world, entity)?.reverse();
    }
    Ok(Box::new(scene))
}

struct Machines {
    scene: Animated,
    entities: Vec<Entity>,
    speed: Param<f32>,
    rng: Rng,
}

pub(crate) fn machines(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    Ok(Box::new(runners(anim, count)?))
}

pub(crate) fn clip_sets(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    const SETS: u32 = 4;
    let mut runners = runners(anim, count)?;
    let Animated { world, anim } = &mut runners.scene;
    let originals = Vec::from_iter(anim.clips().iter().map(|(_, clip)| clip.def().clone()));
    let mut sets = Vec::new();
    for set in 1..=SETS {
        let mut clips = Vec::new();
        for original in &originals {
            let mut def = original.clone();
            def.name = format!("{set}/{}", original.name).into();
            def.frames
                .iter_mut()
                .for_each(|it| it.frame.0 += set * originals.len() as u32 * FRAMES);
            clips.push((&original.name, anim.add_clip(def)?));
        }
        sets.push(anim.clips_mut().insert_clip_set(set.to_string(), clips));
    }
    for (&entity, &set) in runners.entities.iter().zip(sets.iter().cycle()) {
        world.insert_one(entity, set)?;
    }
    Ok(Box::new(runners))
}

fn runners(mut anim: Animations, count: usize) -> Result<Machines> {
    let clip = |name: &str, nth: u32, marked: &[u32]| {
        let frames = (0..FRAMES).map(|index| {
            let frame = ClipFrame::new(FrameId(nth * FRAMES + index));
            if marked.contains(&index) { frame.marker("beat") } else { frame }
        });
        ClipDef::new(name, frames).fps(FPS)
    };
    let idle = anim.add_clip(clip("idle", 0, &[3]))?;
    anim.add_clip(clip("walk", 1, &[1, 5]))?;
    anim.add_clip(clip("run", 2, &[1, 5]))?;
    anim.add_clip(clip("skid", 3, &[2]).plays(Plays::ONCE))?;
    let to = Transition::to;
    let machine = anim.add_machine(
        MachineDef::new("runner")
            .number("speed")
            .state("idle", "idle", [to("walk").when_gt("speed", 1.0)])
            .state(
                "walk",
                "walk",
                [to("idle").when_lte("speed", 1.0), to("run").when_gt("speed", 2.0)],
            )
            .state("run", "run", [to("skid").when_lte("speed", 2.0)])
            .state("skid", "skid", [to("idle").on_finish()]),
    )?;
    let speed = anim.machines().param(machine, "speed")?;

    let mut scene = Animated::new(anim);
    let runner = |animator| {
        (Transform::IDENTITY, Sprite::new(FrameId(0)), animator, StateMachine::new(machine))
    };
    let entities =
        scene.world.spawn_batch(animators(idle, count)?.into_iter().map(runner)).collect();
    Ok(Machines { scene, entities, speed, rng: Rng::new(6) })
}

impl Scenario for Machines {
    fn step(&mut self) -> Result {
        let mut machines = self.scene.world.view_mut::<&mut StateMachine>();
        for _ in 0..self.entities.len().div_ceil(100) {
            let machine =
                self.rng.pick(&self.entities).and_then(|&entity| machines.get_mut(entity));
            machine.ok_or("a runner is missing")?.set(self.speed, self.rng.between(0.0, 3.0))?;
        }
        drop(machines);
        self.scene.step()
    }

    fn world(&self) -> &World {
        &self.scene.world
    }

    fn harness_bytes(&self) -> usize {
        size_of_val(&*self.entities)
    }
}

struct Sockets {
    scene: Animated,
    sheets: Sheets,
}

pub(crate) fn sockets(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let (mut scene, mut sheets) = (Animated::new(anim), Sheets::new());
    let page = sheets.add_texture(Image::filled(FRAMES * 16, 16, [255; 4])?)?;
    let hand = |at: usize| SliceDef::new("hand", at..at + 1, Rect::new(at as f32, 8.0, 2.0, 2.0));
    let def = SheetDef::grid("cells", [page], Grid::new(16, 16));
    sheets.add_sheet(def.with_slices((0..FRAMES as usize).map(hand)))?;
    let (holders, socket) =
        (spawn_looping(&mut scene, count.div_ceil(2), FrameId(0))?, Socket::new("hand"));
    let weapon =
        |&holder| (Transform::IDENTITY, Sprite::new(FrameId(0)), Parent(holder), socket.clone());
    scene.world.spawn_batch(holders[..count / 2].iter().map(weapon));
    Ok(Box::new(Sockets { scene, sheets }))
}

impl Scenario for Sockets {
    fn step(&mut self) -> Result {
        self.scene.step()?;
        follow_sockets(&mut self.scene.world, &self.sheets);
        Ok(())
    }

    fn world(&self) -> &World {
        &self.scene.world
    }
}
