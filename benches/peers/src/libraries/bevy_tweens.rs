//! The workloads of tweens, for either of Bevy's two plugins.

use std::marker::PhantomData;

use bevy::ecs::bundle::NoBundleEffect;
use bevy::math::curve::{Curve, EaseFunction};
use bevy::prelude::{App, Bundle, Component, Entity, EntityWorldMut, Transform, Vec3};
use tempora::glam::Vec2;
use tempora::{Ease, Time};
use tempora_bench::{Change, Motion, Result, ShufflePlan, TAGS, Workload, aging_order};

use super::bevy_app::{headless_app, read_each};
use crate::contender::{Contender, Curves, Executor, Library, Values};
use crate::expected::EXACT;
use crate::hop::CurrentHop;
use crate::yoyos::motion_of;

/// What differs between the plugins.
pub trait Tweener: 'static {
    /// Adds the plugin.
    fn install(app: &mut App);

    /// Adds a system that starts an entity's next hop when it completes one.
    fn chain_hops(app: &mut App);

    /// The components that make `entity` play `motion`.
    fn yoyo(entity: Entity, motion: Motion) -> impl Bundle;

    /// The components that make `entity` play `hop`, as it stands at time zero.
    fn hop(entity: Entity, hop: CurrentHop) -> impl Bundle<Effect: NoBundleEffect>;
}

/// The hop that an entity is on in `churn`.
#[derive(Component)]
pub struct Hopping(pub CurrentHop);

impl Hopping {
    /// Moves on to the next hop, and returns how far into it the clock already is.
    pub fn advance(&mut self, clock: &bevy::time::Time) -> Time {
        self.0.advance();
        self.0.elapsed(clock.elapsed().into())
    }
}

pub const fn library<T: Tweener>(name: &'static str) -> Library {
    Library {
        name,
        workloads: &[
            Workload::Uniform,
            Workload::Mixed,
            Workload::Grouped,
            Workload::Shuffled,
            Workload::Aged,
            Workload::Churn,
            Workload::Start,
        ],
        executors: Executor::BOTH,
        build: build::<T>,
        curves: Curves { yoyo: yoyo_curve, ..EXACT },
    }
}

/// Bevy has its own equations for seven of the eases. The rest must match Tempora's.
fn yoyo_curve(ease: Ease, legs: f32) -> f32 {
    let t = legs.min(2.0 - legs);
    match ease {
        Ease::ExpoIn
        | Ease::ExpoOut
        | Ease::ExpoInOut
        | Ease::BackInOut
        | Ease::BounceIn
        | Ease::BounceOut
        | Ease::BounceInOut => ease_function(ease).sample_clamped(t),
        _ => ease.apply(t),
    }
}

fn build<T: Tweener>(
    workload: Workload,
    count: usize,
    executor: Executor,
) -> Result<Box<dyn Contender>> {
    let mut app = headless_app(executor, |app| {
        T::install(app);
        if workload == Workload::Churn {
            T::chain_hops(app);
        }
    });
    let world = app.world_mut();
    if workload == Workload::Aged {
        for doomed in
            aging_order(world.spawn_batch((0..count).map(|_| Transform::IDENTITY)).collect())
        {
            world.despawn(doomed);
        }
    }
    let entities: Vec<_> = world.spawn_batch((0..count).map(|_| Transform::IDENTITY)).collect();
    if workload == Workload::Start {
        let hops = (0..count).map(CurrentHop::lone).collect();
        let scene = Scene { app, entities };
        return Ok(Box::new(Start::<T> { scene, hops, tweener: PhantomData }));
    }
    for (index, &entity) in entities.iter().enumerate() {
        if let Some(motion) = motion_of(workload) {
            world.entity_mut(entity).insert(T::yoyo(entity, motion(index)));
        } else {
            let hop = CurrentHop::first(index);
            world.entity_mut(entity).insert((T::hop(entity, hop), Hopping(hop)));
        }
    }
    let scene = Scene { app, entities };
    Ok(match workload {
        Workload::Shuffled => Box::new(Shuffled::<T>::new(scene)),
        _ => Box::new(scene),
    })
}

struct Scene {
    app: App,
    entities: Vec<Entity>,
}

impl Contender for Scene {
    fn step(&mut self) -> Result {
        self.app.update();
        Ok(())
    }

    fn values(&self) -> Values {
        Values::Positions(read_each(&self.app, &self.entities, |transform: &Transform| {
            Some(Vec2::new(transform.translation.x, transform.translation.y))
        }))
    }
}

struct Shuffled<T> {
    scene: Scene,
    plan: ShufflePlan,
    tweener: PhantomData<T>,
}

impl<T: Tweener> Shuffled<T> {
    fn new(mut scene: Scene) -> Self {
        let (plan, tags) = ShufflePlan::new(scene.entities.len());
        for (&entity, tags) in scene.entities.iter().zip(tags) {
            add_tags(&mut scene.app.world_mut().entity_mut(entity), tags);
        }
        Self { scene, plan, tweener: PhantomData }
    }
}

impl<T: Tweener> Contender for Shuffled<T> {
    fn prepare(&mut self) -> Result {
        let world = self.scene.app.world_mut();
        for (index, change) in self.plan.next_changes() {
            let entity = &mut self.scene.entities[index];
            match change {
                Change::Toggle(tag) => toggle(&mut world.entity_mut(*entity), tag),
                Change::Replace(tags) => {
                    world.despawn(*entity);
                    let mut new = world.spawn(Transform::IDENTITY);
                    *entity = new.id();
                    add_tags(new.insert(T::yoyo(*entity, Motion::mixed(index))), tags);
                }
            }
        }
        Ok(())
    }

    fn step(&mut self) -> Result {
        self.scene.step()
    }

    fn values(&self) -> Values {
        self.scene.values()
    }
}

#[derive(Component, Default)]
struct Tag<const N: u8>;

fn add_tags(entity: &mut EntityWorldMut<'_>, tags: [bool; TAGS]) {
    (0..TAGS).filter(|&tag| tags[tag]).for_each(|tag| toggle(entity, tag));
}

fn toggle(entity: &mut EntityWorldMut<'_>, tag: usize) {
    fn flip<T: Component + Default>(entity: &mut EntityWorldMut<'_>) {
        if entity.take::<T>().is_none() {
            entity.insert(T::default());
        }
    }
    [flip::<Tag<0>>, flip::<Tag<1>>, flip::<Tag<2>>, flip::<Tag<3>>][tag](entity);
}

struct Start<T> {
    scene: Scene,
    hops: Vec<CurrentHop>,
    tweener: PhantomData<T>,
}

impl<T: Tweener> Contender for Start<T> {
    fn prepare(&mut self) -> Result {
        let world = self.scene.app.world_mut();
        for &entity in &self.scene.entities {
            world.entity_mut(entity).retain::<Transform>().insert(Transform::IDENTITY);
        }
        // The plugin must see the removals now, or it would tidy up after them while timed.
        self.scene.step()
    }

    fn step(&mut self) -> Result {
        let hops = self.scene.entities.iter().zip(&self.hops);
        let tweens = hops.map(|(&entity, &hop)| (entity, T::hop(entity, hop)));
        self.scene.app.world_mut().insert_batch(tweens);
        self.scene.step()
    }

    fn values(&self) -> Values {
        self.scene.values()
    }
}

pub fn to_vec3(position: Vec2) -> Vec3 {
    Vec3::new(position.x, position.y, 0.0)
}

pub fn ease_function(ease: Ease) -> EaseFunction {
    match ease {
        Ease::Linear => EaseFunction::Linear,
        Ease::QuadIn => EaseFunction::QuadraticIn,
        Ease::QuadOut => EaseFunction::QuadraticOut,
        Ease::QuadInOut => EaseFunction::QuadraticInOut,
        Ease::CubicIn => EaseFunction::CubicIn,
        Ease::CubicOut => EaseFunction::CubicOut,
        Ease::CubicInOut => EaseFunction::CubicInOut,
        Ease::QuartIn => EaseFunction::QuarticIn,
        Ease::QuartOut => EaseFunction::QuarticOut,
        Ease::QuartInOut => EaseFunction::QuarticInOut,
        Ease::QuintIn => EaseFunction::QuinticIn,
        Ease::QuintOut => EaseFunction::QuinticOut,
        Ease::QuintInOut => EaseFunction::QuinticInOut,
        Ease::SineIn => EaseFunction::SineIn,
        Ease::SineOut => EaseFunction::SineOut,
        Ease::SineInOut => EaseFunction::SineInOut,
        Ease::ExpoIn => EaseFunction::ExponentialIn,
        Ease::ExpoOut => EaseFunction::ExponentialOut,
        Ease::ExpoInOut => EaseFunction::ExponentialInOut,
        Ease::CircIn => EaseFunction::CircularIn,
        Ease::CircOut => EaseFunction::CircularOut,
        Ease::CircInOut => EaseFunction::CircularInOut,
        Ease::BackIn => EaseFunction::BackIn,
        Ease::BackOut => EaseFunction::BackOut,
        Ease::BackInOut => EaseFunction::BackInOut,
        Ease::ElasticIn => EaseFunction::ElasticIn,
        Ease::ElasticOut => EaseFunction::ElasticOut,
        Ease::ElasticInOut => EaseFunction::ElasticInOut,
        Ease::BounceIn => EaseFunction::BounceIn,
        Ease::BounceOut => EaseFunction::BounceOut,
        Ease::BounceInOut => EaseFunction::BounceInOut,
        _ => unreachable!("motions use only the built-in eases"),
    }
}
