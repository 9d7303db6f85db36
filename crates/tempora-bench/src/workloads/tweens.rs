//! The workloads of tweens and timelines.

use tempora::prelude::*;
use tempora::schedule::{Resources, Schedule, Serial};
use tempora::systems::Animate;

use super::{Animated, Shuffler, aged_world, spawn_transforms};
use crate::{Hop, Motion, Result, Scenario, warm_up};

pub(crate) const SPARSE_ONE_IN: usize = 1000;

/// Gives one entity in `one_in` its motion.
pub(crate) fn yoyos(
    anim: Animations,
    count: usize,
    one_in: usize,
    motion: fn(usize) -> Motion,
) -> Result<Animated> {
    let mut scene = Animated::new(anim);
    for (index, entity) in
        spawn_transforms(&mut scene.world, count).into_iter().enumerate().step_by(one_in)
    {
        scene.anim.start(&mut scene.world, motion(index).tween(entity))?;
    }
    Ok(scene)
}

pub(crate) fn aged(mut anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut world = aged_world(count, |_| (Transform::IDENTITY,));
    for (index, entity) in spawn_transforms(&mut world, count).into_iter().enumerate() {
        anim.start(&mut world, Motion::mixed(index).tween(entity))?;
    }
    Ok(Box::new(Animated { world, anim }))
}

pub(crate) fn idle(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let Animated { mut world, mut anim } = Animated::new(anim);
    for (index, entity) in spawn_transforms(&mut world, count).into_iter().enumerate() {
        let tween = Motion::mixed(index).tween(entity);
        if index % 2 == 0 {
            let id = anim.start(&mut world, tween)?;
            anim.tween(&mut world, id)?.pause();
        } else {
            anim.start(&mut world, tween.delay(secs(1e7)))?;
        }
    }
    Ok(Box::new(Animated { world, anim }))
}

fn routine() -> TimelineDef {
    let it = Slot(0);
    TimelineDef::new()
        .then(Tween::by(it, Transform::POSITION, vec2(120.0, 0.0), ms(600)).ease(Ease::CubicOut))
        .at("-=200ms", Tween::to(it, Transform::ROTATION, 1.5, ms(500)).ease(Ease::BackOut))
        .then(Tween::to(it, Transform::SCALE, vec2(2.0, 2.0), ms(400)).ease(Ease::ElasticOut))
        .then(Tween::by(it, Transform::POSITION, vec2(-120.0, 60.0), ms(700)).ease(Ease::SineInOut))
        .then(Tween::to(it, Transform::SCALE, Vec2::ONE, ms(400)).ease(Ease::QuadIn))
        .forever()
}

pub(crate) fn timelines(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    play_on_each(anim, count, &[routine().build()?])
}

pub(crate) fn layered(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let lean =
        |angle| Tween::to(Slot(0), Transform::ROTATION, angle, ms(700)).ease(Ease::SineInOut);
    let sway = TimelineDef::new().then(lean(0.3)).then(lean(-0.3)).forever();
    play_on_each(anim, count, &[routine().build()?, sway.build()?])
}

/// Plays all of `timelines` on each entity, at random phases.
fn play_on_each(
    anim: Animations,
    count: usize,
    timelines: &[Timeline],
) -> Result<Box<dyn Scenario>> {
    let (mut scene, mut rng) = (Animated::new(anim), Rng::new(4));
    for entity in spawn_transforms(&mut scene.world, count) {
        for timeline in timelines {
            let offset = rng.below(timeline.duration().ticks().unsigned_abs());
            let playback = timeline.on([entity]).offset(Time::from_ticks(offset as i64));
            scene.anim.start_timeline(&mut scene.world, playback)?;
        }
    }
    Ok(Box::new(scene))
}

struct Shuffled {
    scene: Animated,
    shuffler: Shuffler,
}

pub(crate) fn shuffled(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut scene = Animated::new(anim);
    let shuffler = Shuffler::spawn(&mut scene.world, count, |_| (Transform::IDENTITY,));
    let mut shuffled = Shuffled { scene, shuffler };
    (0..count).try_for_each(|index| shuffled.animate(index))?;
    Ok(Box::new(shuffled))
}

impl Shuffled {
    fn animate(&mut self, index: usize) -> Result {
        let tween = Motion::mixed(index).tween(self.shuffler.entities[index]);
        Ok(self.scene.anim.start(&mut self.scene.world, tween).map(drop)?)
    }
}

impl Scenario for Shuffled {
    fn prepare(&mut self) -> Result {
        let replaced = self.shuffler.shuffle(&mut self.scene.world, |_| (Transform::IDENTITY,));
        replaced.into_iter().try_for_each(|index| self.animate(index))
    }

    fn step(&mut self) -> Result {
        self.scene.step()
    }

    fn world(&self) -> &World {
        &self.scene.world
    }

    fn harness_bytes(&self) -> usize {
        size_of_val(&*self.shuffler.entities)
    }
}

struct Churn {
    scene: Animated,
    finished: Vec<(Entity, Time)>,
}

pub(crate) fn churn(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut scene = Animated::new(anim);
    for entity in spawn_transforms(&mut scene.world, count) {
        let (hop, offset) = Hop::first(entity.id() as usize);
        scene.anim.start(&mut scene.world, hop.tween(entity).offset(offset))?;
    }
    Ok(Box::new(Churn { scene, finished: Vec::new() }))
}

impl Scenario for Churn {
    fn step(&mut self) -> Result {
        self.scene.step()?;
        let Animated { world, anim } = &mut self.scene;
        let completions =
            anim.tweens().events().iter().filter(|event| event.kind == TweenEventKind::Completed);
        self.finished.extend(completions.map(|event| (event.target, event.time)));
        for (entity, time) in self.finished.drain(..) {
            let hop = Hop::after(entity.id() as usize, time);
            anim.start(world, hop.tween(entity).begin_at(time))?;
        }
        Ok(())
    }

    fn world(&self) -> &World {
        &self.scene.world
    }

    fn harness_bytes(&self) -> usize {
        self.finished.capacity() * size_of::<(Entity, Time)>()
    }
}

struct Start {
    scene: Animated,
    hops: Vec<(Entity, Hop)>,
    /// The schedule that starts them, unless they are started directly.
    queued: Option<(Schedule, Resources)>,
}

pub(crate) fn start(anim: Animations, count: usize) -> Box<dyn Scenario> {
    Box::new(unstarted(anim, count))
}

pub(crate) fn start_queued(anim: Animations, count: usize) -> Box<dyn Scenario> {
    let mut schedule = Schedule::new();
    schedule.add(|hops: &Vec<(Entity, Hop)>, mut animate: Animate| {
        hops.iter().for_each(|&(entity, hop)| _ = animate.start(hop.tween(entity)));
    });
    Box::new(Start { queued: Some((schedule, Resources::new())), ..unstarted(anim, count) })
}

fn unstarted(anim: Animations, count: usize) -> Start {
    let mut scene = Animated::new(anim);
    let entities = spawn_transforms(&mut scene.world, count).into_iter().enumerate();
    let hops = entities.map(|(index, entity)| (entity, Hop::lone(index))).collect();
    Start { scene, hops, queued: None }
}

impl Scenario for Start {
    fn prepare(&mut self) -> Result {
        let Animated { world, anim } = &mut self.scene;
        anim.step(world, secs(10.0))?;
        world
            .query_mut::<&mut Transform>()
            .into_iter()
            .for_each(|transform| transform.position = Vec2::ZERO);
        Ok(())
    }

    fn step(&mut self) -> Result {
        let Animated { world, anim } = &mut self.scene;
        if let Some((schedule, resources)) = &mut self.queued {
            schedule.run(world, resources.lend_mut(anim).lend(&self.hops), &Serial)?;
        } else {
            for &(entity, hop) in &self.hops {
                anim.start(world, hop.tween(entity))?;
            }
        }
        self.scene.step()
    }

    fn settle(&mut self) -> Result {
        warm_up(&mut self.scene)
    }

    fn world(&self) -> &World {
        &self.scene.world
    }

    fn harness_bytes(&self) -> usize {
        self.hops.capacity() * size_of::<(Entity, Hop)>()
    }
}
