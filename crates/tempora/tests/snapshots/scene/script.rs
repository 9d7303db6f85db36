//! What happens in the scene. Calls that are refused are part of it.

use tempora::glam::{Quat, Vec3};
use tempora::prelude::*;
use tempora::{ColorSpace, Looping, Turn, TweenId};

use super::{Body, Director, Marked, Scene};

const ACTORS: usize = 16;
/// How many handles the director holds before it releases the oldest.
const HANDLES: usize = 24;
const ACTIONS_PER_STEP: usize = 6;

pub(super) fn set_up(scene: &mut Scene, seed: u64) {
    let Scene { world, anim, assets, .. } = scene;
    let slow = anim.clocks_mut().add_group("slow");
    anim.clocks_mut().set_group_speed(slow, 0.37).unwrap();

    let home = world.spawn((Camera::new(640, 480),));
    anim.start(world, Tween::to(home, Camera::ZOOM, 3.0, secs(2.0)).yoyo().forever()).unwrap();
    let mut clouds = LayerDef::texture(FrameId(2), 0.3);
    (clouds.repeat_x, clouds.drift, clouds.group) = (true, vec2(-7.5, 0.), slow);
    let layer = world.spawn(());
    anim.add_layer(world, &assets.sheets, layer, clouds).unwrap();

    let (rng, actors, tweens, timelines) = (Rng::new(seed), Vec::new(), Vec::new(), Vec::new());
    let mut director = Director { rng, actors, tweens, timelines, answers: 0 };
    let mut script = Script { scene, director: &mut director };
    for _ in 0..ACTORS {
        let actor = script.spawn();
        script.director.actors.push(actor);
    }
    scene.world.insert_one(home, director).unwrap();
}

/// Steps, then acts, so that a snapshot between steps finds calls with their events still to come.
pub(super) fn step(scene: &mut Scene) {
    let found = scene.world.query_mut::<(Entity, &Director)>().into_iter().next();
    let Some((home, mut director)) = found.map(|(home, director)| (home, director.clone())) else {
        return;
    };
    let dt = match director.rng.below(16) {
        0 => Time::ZERO,
        1 => ms(350),
        2..=4 => Time::from_ticks(director.rng.below(20_000_000) as i64),
        _ => Time::frames(1, 60),
    };
    let has_stepped = scene.anim.step(&mut scene.world, dt).is_ok();
    let mut script = Script { scene, director: &mut director };
    script.answer(has_stepped);
    (0..ACTIONS_PER_STEP).for_each(|_| _ = script.act());
    _ = scene.world.insert_one(home, director);
}

/// Many entities that each play a clip and a tween, and a cloud of particles.
pub(super) fn add_crowd(Scene { world, anim, assets, .. }: &mut Scene, count: u32) {
    let (rng, walk) = (&mut Rng::new(1), anim.clips().id("walk").unwrap());
    for index in 0..count {
        let entity = world.spawn((Transform::IDENTITY, Animator::new(walk).with_random_phase(rng)));
        let duration = ms(100 + rng.below(900) as i64);
        let tween = match index % 8 {
            0 => Tween::keyframes(entity, Transform::X, [Keyframe::new(rng.unit(), duration)]),
            1 => Tween::to(entity, Transform::POSITION, vec2(rng.unit(), 9.0), duration),
            _ => continue,
        };
        anim.start(world, tween.ease(*rng.pick(&assets.eases).unwrap()).yoyo().plays(3)).unwrap();
    }
    let mut cloud = EmitterDef::clone(&assets.emitters[0]);
    (cloud.rate, cloud.capacity) = (60_000.0, 9000);
    let source = world.spawn((Transform::IDENTITY,));
    anim.add_emitter(world, source, "cloud", cloud).unwrap();
}

struct Script<'a> {
    scene: &'a mut Scene,
    director: &'a mut Director,
}

impl Script<'_> {
    fn act(&mut self) -> Option<()> {
        let index = self.below(self.director.actors.len() as u64) as usize;
        let actor = *self.director.actors.get(index)?;
        match self.below(24) {
            0 => {
                _ = self.scene.world.despawn(actor);
                // Every other time, the freed id is not taken at once.
                if self.chance(0.5) {
                    self.director.actors[index] = self.spawn();
                }
            }
            1 if !self.scene.world.contains(actor) => self.director.actors[index] = self.spawn(),
            1 | 2 => self.reshape(actor)?,
            3..=8 => self.start_tween(actor)?,
            9..=12 => self.control_tween()?,
            13 => self.start_timeline(actor)?,
            14..=16 => self.control_timeline()?,
            17..=20 => self.control_animator(actor)?,
            21 | 22 => self.control_emitter(actor)?,
            _ => self.control_clocks(actor),
        }
        Some(())
    }

    fn spawn(&mut self) -> Entity {
        let (position, group, kind) = (self.point(), self.group(), self.below(4));
        let Scene { world, anim, assets, order, .. } = self.scene;
        let parts = (Transform::at(position), Sprite::new(FrameId(0)), Body::default());
        let actor = if kind == 0 { world.spawn(parts) } else { order.spawn(world, parts) };
        let machine = |name| StateMachine::new(anim.machines().id(name).unwrap());
        let animator = Animator::new(anim.clips().id("walk").unwrap()).with_group(group);
        match kind {
            0 => world.insert_one(actor, animator.with_random_phase(&mut self.director.rng)),
            1 => world.insert_one(actor, machine("walker")),
            _ => world.insert(actor, (animator.with_frame_events(kind == 2), machine("fighter"))),
        }
        .unwrap();
        if let Some(def) = assets.emitters.get(kind as usize) {
            anim.add_emitter(world, actor, "sparks", def.clone()).unwrap();
        }
        actor
    }

    /// Moves an actor to another archetype.
    fn reshape(&mut self, actor: Entity) -> Option<()> {
        let (other, choice) = (self.actor()?, self.below(6));
        let world = &mut self.scene.world;
        match choice {
            0 | 1 => world.insert_one(actor, Marked(format!("{other:?}"))).ok(),
            2 => world.remove_one::<Marked>(actor).map(drop).ok(),
            3 => tempora::set_parent(world, actor, other).ok(),
            4 => world.remove_one::<Parent>(actor).map(drop).ok(),
            _ if world.remove_one::<Body>(actor).is_ok() => Some(()),
            _ => world.insert_one(actor, Body::default()).ok(),
        }
    }

    fn motion(&mut self, actor: Entity) -> Tween {
        let (point, time, ease) = (self.point(), self.duration(), self.ease());
        let leader = self.actor();
        let path = &self.scene.assets.paths[self.director.rng.below(2) as usize];
        let spring = Spring::with_bounce(ms(200), 0.4).unwrap();
        let keys = [Keyframe::new(point, time).ease(ease), Keyframe::new(Vec2::ONE, ms(90))];
        let (position, leader) = (Transform::POSITION, leader.unwrap_or(actor));
        match self.director.rng.below(20) {
            0..=2 => Tween::to(actor, Transform::POSITION, point, time),
            3 => Tween::from_to(actor, Transform::Y, point.x, point.y, time),
            4 => Tween::from(actor, Transform::X, point.x, time).and_to(Sprite::DEPTH, point.y),
            5 => Tween::by(actor, Transform::SCALE_X, 0.25, time).accumulate(),
            6 => Tween::to(actor, Transform::ROTATION, point.x, time).turn(Turn::Shortest),
            7 => Tween::to(actor, Sprite::TINT, Color::hex(0x3080C0), time)
                .color_space(ColorSpace::Oklab),
            8 => Tween::keyframes(actor, Transform::POSITION, keys),
            9 => Tween::along(actor, Transform::POSITION, path, time).facing(Transform::ROTATION),
            10 | 11 => Tween::spring(actor, Transform::POSITION, point, spring),
            12 => Tween::shake(actor, Transform::POSITION, vec2(5., 3.), time),
            13 => Tween::punch(actor, Transform::SCALE, vec2(0.3, 0.3), time),
            14 => Tween::to(actor, Body::HEALTH, point.x as i32, time).and_by(Body::MASS, 0.1),
            15 => Tween::to(actor, Body::ATTITUDE, Quat::from_xyzw(0.6, 0.0, 0.0, 0.8), time),
            16 => Tween::to(actor, Body::GLOW, Vec3::splat(point.y), time),
            17 => Tween::follow(actor, position, leader, position, spring),
            18 => Tween::follow_for(actor, position, leader, position, time),
            _ => Tween::to(actor, Sprite::ALPHA, 0.5, time),
        }
        .ease(ease)
    }

    fn start_tween(&mut self, actor: Entity) -> Option<()> {
        let mut tween = self.motion(actor);
        for _ in 0..self.below(4) {
            let (time, group) = (self.duration(), self.group());
            tween = match self.below(11) {
                0 => tween.delay(time),
                1 => tween.plays(3).yoyo(),
                2 => tween.forever(),
                3 => tween.plays(4).repeat_delay(time),
                4 => tween.plays(2).yoyo_same_curve(),
                5 => tween.speed(0.7),
                6 => tween.offset(ms(45)),
                7 => tween.group(group),
                8 => tween.report_updates(),
                _ => tween.kept(),
            };
        }
        let (leader, how, other) = (self.tween(), self.below(8), self.actor()?);
        let Scene { world, anim, .. } = self.scene;
        let id = match (how, leader) {
            (0 | 1, Some(leader)) => anim.chain(world, leader, tween).ok()?,
            (2, _) => anim.create(world, tween).ok()?,
            (3, _) => {
                let pair = Tween::to([actor, other], Transform::SCALE_Y, 1.5, ms(200));
                anim.start_each(world, pair.stagger(ms(120))).ok()?[1]
            }
            _ => anim.start(world, tween).ok()?,
        };
        self.director.tweens.push(id);
        if self.director.tweens.len() > HANDLES {
            anim.tween(world, self.director.tweens.remove(0)).ok()?.release();
        }
        Some(())
    }

    fn control_tween(&mut self) -> Option<()> {
        let (id, other, time, point) =
            (self.tween()?, self.tween()?, self.duration(), self.point());
        self.answer(self.scene.anim.tweens().contains(id));
        let Scene { world, anim, .. } = self.scene;
        let mut tween = anim.tween(world, id).ok()?;
        match self.director.rng.below(13) {
            0 => tween.pause(),
            1 => tween.resume(),
            2 => tween.play(),
            3 => tween.reverse(),
            4 => tween.restart(),
            5 => tween.start(),
            6 => tween.stop(),
            7 => tween.finish(),
            8 => tween.seek(time).ok()?,
            9 => tween.set_speed(time.as_secs() * 4.0).ok()?,
            10 => tween.retarget(point).ok()?,
            11 => tween.chain(other).ok()?,
            _ => {}
        }
        let answer = tween.time().ticks() as u64 ^ tween.state() as u64;
        self.answer(answer);
        Some(())
    }

    fn start_timeline(&mut self, actor: Entity) -> Option<()> {
        let (other, group, option) = (self.actor()?, self.group(), self.below(8));
        let Scene { world, anim, assets, .. } = self.scene;
        let playback = self.director.rng.pick(&assets.timelines)?.on([actor, other]);
        let playback = match option {
            0 => playback.paused(),
            1 => playback.speed(1.3).group(group),
            2 => playback.offset(ms(130)).report_updates(),
            3 => playback.begin_at(anim.events().next()?.time()),
            4 | 5 => playback.kept(),
            _ => playback,
        };
        self.director.timelines.push(anim.start_timeline(world, playback).ok()?);
        if self.director.timelines.len() > HANDLES / 4 {
            anim.timeline(world, self.director.timelines.remove(0)).ok()?.release();
        }
        Some(())
    }

    fn control_timeline(&mut self) -> Option<()> {
        let (id, time) = (*self.director.rng.pick(&self.director.timelines)?, self.duration());
        self.answer(self.scene.anim.tweens().contains_timeline(id));
        let Scene { world, anim, .. } = self.scene;
        let mut timeline = anim.timeline(world, id).ok()?;
        match self.director.rng.below(20) {
            0 => timeline.pause(),
            1 => timeline.resume(),
            2 | 3 => timeline.play(),
            4 => timeline.reverse(),
            5 => timeline.restart(),
            6 => timeline.stop(),
            7 => timeline.finish(),
            8 => timeline.seek(time).ok()?,
            9 => timeline.seek_firing(time).ok()?,
            10 => timeline.set_speed(time.as_secs() * 4.0).ok()?,
            11 => timeline.add(time, Tween::to(Slot(1), Sprite::DEPTH, 3.0, ms(80))).ok()?,
            _ => {}
        }
        let answer = timeline.time().ticks() as u64 ^ timeline.state() as u64;
        self.answer(answer);
        Some(())
    }

    fn control_animator(&mut self, actor: Entity) -> Option<()> {
        let (time, point, group) = (self.duration(), self.point(), self.group());
        let clip = *self.director.rng.pick(&["idle", "walk", "swing", "spin"])?;
        let Scene { world, anim, .. } = self.scene;
        let mut animator = anim.animator(world, actor).ok()?;
        match self.director.rng.below(20) {
            0 => animator.play_with(clip, PlayOptions::new().fade(time)).ok()?,
            1 => animator.play_with(clip, PlayOptions::new().keep_phase().plays(3)).ok()?,
            2 => animator.pause(),
            3 | 4 => animator.resume(),
            5 => animator.stop(),
            6 => animator.restart(),
            7 => animator.seek_firing(time).ok()?,
            8 => animator.set_speed(time.as_secs() * 5.0).ok()?,
            9 => animator.set_enabled(point.x > -70.0),
            10 => animator.set_looping(if point.x > 0.0 { Looping::Always } else { Looping::Once }),
            11 => animator.set_group(group),
            12 | 13 => animator.set("speed", point.x).ok()?,
            14 | 15 => animator.set("dizzy", point.x > 0.0).ok()?,
            16 | 17 => animator.set("facing", point).ok()?,
            _ => animator.trigger("attack").ok()?,
        }
        Some(())
    }

    fn control_emitter(&mut self, actor: Entity) -> Option<()> {
        let (time, choice) = (self.duration(), self.below(12));
        let Scene { world, anim, assets, .. } = self.scene;
        if choice == 0 {
            return anim.remove_emitter(world, actor, "sparks").ok();
        } else if choice == 1 {
            return anim
                .add_emitter(world, actor, "aura", assets.emitters[1].clone())
                .map(drop)
                .ok();
        }
        let mut emitter = anim.emitter(world, actor, "sparks").ok()?;
        match choice {
            2 => emitter.pause(),
            3 => emitter.stop(),
            4 | 5 => emitter.play(),
            6 => emitter.restart(),
            7 => emitter.teleport(),
            8 => emitter.set_speed(time.as_secs() * 4.0).ok()?,
            9 => emitter.edit(|def| def.rate = time.as_ms() / 7.0).ok()?,
            _ => emitter.burst(5).ok()?,
        }
        Some(())
    }

    fn control_clocks(&mut self, actor: Entity) {
        let (group, speed) = (self.group(), 0.5 + self.duration().as_secs());
        let Scene { world, anim, .. } = self.scene;
        match self.director.rng.below(12) {
            0 if group != Group::DEFAULT => anim.clocks_mut().pause(group),
            1 => anim.clocks_mut().set_speed(speed).unwrap(),
            2 => anim.clocks_mut().set_group_speed(group, speed).unwrap(),
            3 if group != Group::DEFAULT => anim.stop_group(world, group),
            4 => anim.stop_entity(world, actor),
            _ => anim.clocks_mut().resume(group),
        }
    }

    fn answer(&mut self, answer: impl Into<u64>) {
        self.director.answers = Rng::keyed(self.director.answers, answer.into()).next_u64();
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.director.rng.below(bound)
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.director.rng.chance(probability)
    }

    fn point(&mut self) -> Vec2 {
        Vec2::from([(); 2].map(|()| self.director.rng.between(-100.0, 100.0)))
    }

    fn duration(&mut self) -> Time {
        ms(self.below(60) as i64 * 10) + Time::from_ticks(self.below(3) as i64 * 17)
    }

    fn ease(&mut self) -> Ease {
        *self.director.rng.pick(&self.scene.assets.eases).unwrap()
    }

    fn group(&mut self) -> Group {
        let name = *self.director.rng.pick(&["default", "default", "slow", "late"]).unwrap();
        self.scene.anim.clocks_mut().add_group(name)
    }

    fn actor(&mut self) -> Option<Entity> {
        self.director.rng.pick(&self.director.actors).copied()
    }

    fn tween(&mut self) -> Option<TweenId> {
        self.director.rng.pick(&self.director.tweens).copied()
    }
}
