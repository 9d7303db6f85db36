//! The value that owns all animation state outside the world.

use std::fmt;
use std::sync::Arc;

use hecs::{Entity, World};
use tempora_core::{Clocks, Color, Group, Name, Simd, Time, TimeError};
use tempora_schedule::Executor;
use tempora_sprite::{
    AnimatorControl, Animators, Burst, EmitterControl, EmitterDef, EmitterError, Emitters,
    LayerControl, LayerDef, LayerError, Parallax, Particles, Sheets, built_in_fields,
};
use tempora_state::{
    AnimatorError, ClipDef, ClipError, ClipId, Clips, MachineDef, MachineError, MachineId,
    Machines, ParamKind, StateMachine,
};
use tempora_tween::{
    Playback, Registry, TimelineControl, TimelineId, Tween, TweenControl, TweenError, TweenId,
    Tweenable, Tweens,
};

use super::cues;
use super::cues::FailedCue;
use super::delivery::{self, Delivery};
use super::events::{Event, merge};
use super::listeners::Listeners;
use crate::snapshot::Snapshots;
use crate::systems;

/// Every kind of animation in one world, stepped together.
///
/// It borrows the world for each call, and keeps nothing of it in between.
///
/// ```
/// use tempora::prelude::*;
///
/// let (mut world, mut anim) = (World::new(), Animations::new());
/// let hero = world.spawn((Transform::IDENTITY,));
///
/// let slide = anim.start(&mut world, Tween::to(hero, Transform::X, 300.0, ms(400)))?;
/// anim.step(&mut world, ms(100))?;
/// assert_eq!(world.get::<&Transform>(hero)?.position.x, 75.0);
///
/// anim.tween(&mut world, slide)?.finish();
/// assert_eq!(world.get::<&Transform>(hero)?.position.x, 300.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Animations {
    pub(crate) clocks: Clocks,
    pub(crate) tweens: Tweens,
    pub(crate) animators: Animators,
    pub(crate) particles: Particles,
    pub(crate) parallax: Parallax,
    pub(crate) listeners: Listeners,
    pub(crate) delivery: Delivery,
    pub(crate) failed_cues: Vec<FailedCue>,
    pub(crate) registry: Registry,
    pub(crate) snapshots: Snapshots,
    pub(crate) executor: Arc<dyn Executor>,
}

/// Setting up and stepping.
impl Animations {
    /// Animations that run on the current rayon pool, or on the calling thread without `rayon`.
    pub fn new() -> Self {
        #[cfg(feature = "rayon")]
        let executor = tempora_schedule::Rayon::default();
        #[cfg(not(feature = "rayon"))]
        let executor = tempora_schedule::Serial;
        Self::with_executor(Arc::new(executor))
    }

    /// Animations that run their batches on `executor`.
    pub fn with_executor(executor: Arc<dyn Executor>) -> Self {
        let mut registry = built_in_fields();
        Self {
            clocks: Clocks::new(),
            tweens: Tweens::new(),
            animators: Animators::new(),
            particles: Particles::new(),
            parallax: Parallax::new(),
            listeners: Listeners::default(),
            delivery: Delivery::default(),
            failed_cues: Vec::new(),
            snapshots: Snapshots::new(&mut registry),
            registry,
            executor,
        }
    }

    /// Moves everything on by `dt`, then calls the closures of what happened.
    ///
    /// This runs the [`systems`] in order.
    ///
    /// # Errors
    /// If `dt` is NaN, negative or too long. Nothing changes then.
    pub fn step(&mut self, world: &mut World, dt: Time) -> Result<(), TimeError> {
        systems::clocks(self, &systems::Delta(dt))?;
        let executor = Arc::clone(&self.executor);
        systems::tweens(self, world, &*executor);
        systems::animators(self, world, &*executor);
        systems::effects(self, world, &*executor);
        systems::closures(self, world);
        Ok(())
    }

    /// What happened in the last step and the calls before it, in order of time.
    ///
    /// At one instant, tweens come first, then timelines, then animators. For one kind alone,
    /// [`tweens`](Self::tweens) and [`animators`](Self::animators) have plain slices.
    pub fn events(&self) -> impl Iterator<Item = Event> {
        merge(self.tweens.events(), self.tweens.timeline_events(), self.animators.events())
    }

    /// The timeline cues of the last step that could not be carried out, as for an unknown name.
    pub fn failed_cues(&self) -> &[FailedCue] {
        &self.failed_cues
    }

    /// The host's time and the groups' clocks.
    pub fn clocks(&self) -> &Clocks {
        &self.clocks
    }

    /// The clocks, for adding groups and for setting speeds and pauses.
    pub fn clocks_mut(&mut self) -> &mut Clocks {
        &mut self.clocks
    }

    /// The fields and eases that files may name. It starts with the built-in fields.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The registry, for adding your own fields and eases.
    pub fn registry_mut(&mut self) -> &mut Registry {
        &mut self.registry
    }

    /// Where [`step`](Self::step) runs its batches.
    pub fn executor(&self) -> &dyn Executor {
        &*self.executor
    }

    /// Runs later steps' batches on `executor`. That changes the speed, and never a result.
    pub fn set_executor(&mut self, executor: Arc<dyn Executor>) {
        self.executor = executor;
    }

    /// The instruction set in use: the widest that this CPU has, unless another was set.
    pub fn simd(&self) -> Simd {
        self.tweens.simd()
    }

    /// Chooses another instruction set. That changes the speed, and never a result.
    pub fn set_simd(&mut self, simd: Simd) {
        self.tweens.set_simd(simd);
        self.particles.set_simd(simd);
    }

    /// Sets whether a cleared world cancels every tween and timeline, as it does by default.
    ///
    /// hecs cannot tell [`World::clear`] from a [`World::spawn_at`] that takes the id of Tempora's own
    /// entity. So a host that chooses its ids turns this off, and calls [`leave_world`](Self::leave_world) before
    /// it clears or drops the world.
    pub fn set_cancel_on_clear(&mut self, cancels: bool) {
        self.tweens.set_cancel_on_clear(cancels);
    }

    /// Stops all that animates `entities`, as a pool must before it uses them again.
    ///
    /// Their tweens, animators and emitters are stopped, and their layers paused. A timeline that
    /// has no other living target is stopped. Any other plays on, and never again writes to these
    /// or cues them. Values stay as they are, but for shakes and punches, which leave no trace.
    ///
    /// Each call looks at every playing timeline, so give it all of a frame's entities at once.
    pub fn stop_all_on(&mut self, world: &mut World, entities: impl IntoIterator<Item = Entity>) {
        let entities = Vec::from_iter(entities);
        // Between the parts of a step, cues are waiting that came before this call.
        cues::apply(self, world);
        self.tweens.stop_all_on(world, &self.clocks, entities.iter().copied());
        for entity in entities {
            self.reset_triggers(world, entity);
            if let Ok(mut animator) = self.animator(world, entity) {
                animator.stop();
            }
            if let Ok(mut layer) = self.layer(world, entity) {
                layer.pause();
            }
            let emitters =
                world.query_one_mut::<&Emitters>(entity).into_iter().flat_map(Emitters::iter);
            for name in Vec::from_iter(emitters.map(|emitter| emitter.name().clone())) {
                if let Ok(mut emitter) = self.emitter(world, entity, &name) {
                    emitter.stop();
                }
            }
        }
    }

    fn reset_triggers(&self, world: &mut World, entity: Entity) {
        let Ok(running) = world.query_one_mut::<&mut StateMachine>(entity) else { return };
        let Some(machine) = self.machines().get(running.machine()) else { return };
        let triggers = machine.def().params.iter().filter(|it| it.kind == ParamKind::Trigger);
        for trigger in triggers.filter_map(|it| machine.param(&it.name).ok()) {
            _ = running.reset_trigger(trigger);
        }
    }

    /// Stops every tween and timeline, drops every closure, and despawns Tempora's own entity.
    ///
    /// Futures resolve as stopped. Clips, machines and clocks stay, ready for any world.
    pub fn leave_world(&mut self, world: &mut World) {
        // Between the parts of a step, events have happened that `systems::events` has yet to get.
        delivery::collect(self, world);
        self.tweens.leave_world(world, &self.clocks);
        self.listeners.keep_first(0);
        self.delivery.abandon();
    }
}

/// Tweens and timelines.
impl Animations {
    /// Starts a tween. Ignoring the handle is fine.
    ///
    /// # Errors
    /// If the tween is not valid, or its target lacks a component.
    #[inline]
    pub fn start(&mut self, world: &mut World, tween: Tween) -> Result<TweenId, TweenError> {
        self.tweens.start(world, &self.clocks, tween)
    }

    /// Starts one tween for each of a list of targets, spread out by its stagger.
    ///
    /// # Errors
    /// If the tween is not valid, or any target lacks a component. None is started then.
    pub fn start_each(
        &mut self,
        world: &mut World,
        tween: Tween<impl IntoIterator<Item = Entity>>,
    ) -> Result<Vec<TweenId>, TweenError> {
        self.tweens.start_each(world, &self.clocks, tween)
    }

    /// Adds a tween without starting it. It is [kept](Tween::kept), so release it when done.
    ///
    /// # Errors
    /// If the tween is not valid, or its target lacks a component.
    pub fn create(&mut self, world: &mut World, tween: Tween) -> Result<TweenId, TweenError> {
        self.tweens.create(world, &self.clocks, tween)
    }

    /// Adds `next`, to start at the exact time that `first` completes.
    ///
    /// # Errors
    /// If `first` has ended, `next` is not valid, or its target lacks a component.
    pub fn chain(
        &mut self,
        world: &mut World,
        first: TweenId,
        next: Tween,
    ) -> Result<TweenId, TweenError> {
        self.tweens.chain(world, &self.clocks, first, next)
    }

    /// The controls of a tween.
    ///
    /// # Errors
    /// If it has ended and was not kept, or its target is gone.
    #[inline]
    pub fn tween<'a>(
        &'a mut self,
        world: &'a mut World,
        tween: TweenId,
    ) -> Result<TweenControl<'a>, TweenError> {
        self.tweens.control(world, &self.clocks, tween)
    }

    /// Gives each of many springs a new goal, as [`TweenControl::retarget`] does, at less cost.
    ///
    /// Stale handles are passed over.
    ///
    /// # Errors
    /// The first that `retarget` would give. Every other spring has still been given its goal.
    pub fn retarget_each<V: Tweenable>(
        &mut self,
        world: &mut World,
        goals: impl IntoIterator<Item = (TweenId, V)>,
    ) -> Result<(), TweenError> {
        self.tweens.retarget_each(world, &self.clocks, goals)
    }

    /// Stops every tween of `entity`. [`stop_all_on`](Self::stop_all_on) reaches into timelines too.
    pub fn stop_entity(&mut self, world: &mut World, entity: Entity) {
        self.tweens.stop_entity(world, &self.clocks, entity);
    }

    /// Stops every tween in `group`. This does not reach into timelines.
    pub fn stop_group(&mut self, world: &mut World, group: Group) {
        self.tweens.stop_group(world, &self.clocks, group);
    }

    /// Starts playing a timeline. Ignoring the handle is fine.
    ///
    /// # Errors
    /// If it is given too few entities for its slots, or a bad offset or speed.
    pub fn start_timeline(
        &mut self,
        world: &mut World,
        playback: impl Into<Playback>,
    ) -> Result<TimelineId, TweenError> {
        self.tweens.start_timeline(world, &self.clocks, playback)
    }

    /// The controls of a playing timeline.
    ///
    /// # Errors
    /// If it has ended and was not kept.
    pub fn timeline<'a>(
        &'a mut self,
        world: &'a mut World,
        timeline: TimelineId,
    ) -> Result<TimelineControl<'a>, TweenError> {
        self.tweens.control_timeline(world, &self.clocks, timeline)
    }

    /// The engine that runs tweens and timelines.
    pub fn tweens(&self) -> &Tweens {
        &self.tweens
    }
}

/// Clips and state machines.
impl Animations {
    /// Adds a clip, or replaces the one of the same name.
    ///
    /// # Errors
    /// If the clip cannot be played.
    pub fn add_clip(&mut self, def: ClipDef) -> Result<ClipId, ClipError> {
        self.animators.add_clip(def)
    }

    /// Adds a state machine, or replaces the one of the same name.
    ///
    /// # Errors
    /// If it names something unknown, uses a parameter as the wrong kind, or has an unusable number.
    pub fn add_machine(&mut self, def: MachineDef) -> Result<MachineId, MachineError> {
        self.animators.add_machine(def)
    }

    /// Adds a function that machines added from now on can name. See [`Animators::add_condition`].
    pub fn add_condition(
        &mut self,
        name: impl Into<Name>,
        function: impl Fn(&World, Entity) -> bool + Send + Sync + 'static,
    ) {
        self.animators.add_condition(name, function);
    }

    /// The clips.
    pub fn clips(&self) -> &Clips {
        self.animators.clips()
    }

    /// The clips, for adding and replacing. Animators that play a replaced clip keep their phase.
    pub fn clips_mut(&mut self) -> &mut Clips {
        self.animators.clips_mut()
    }

    /// The state machines.
    pub fn machines(&self) -> &Machines {
        self.animators.machines()
    }

    /// The controls of an entity's animator and state machine.
    ///
    /// # Errors
    /// If the entity is gone, or has neither.
    pub fn animator<'a>(
        &'a mut self,
        world: &'a mut World,
        entity: Entity,
    ) -> Result<AnimatorControl<'a>, AnimatorError> {
        self.animators.control(world, &self.clocks, entity)
    }

    /// The engine that runs animators.
    pub fn animators(&self) -> &Animators {
        &self.animators
    }
}

/// Particles and parallax.
impl Animations {
    /// Gives `entity` an emitter called `name`, which starts now, where the entity is.
    ///
    /// # Errors
    /// If `def` is not valid, or the entity is dead or has an emitter of that name.
    pub fn add_emitter<'a>(
        &'a mut self,
        world: &'a mut World,
        entity: Entity,
        name: impl Into<Name>,
        def: impl Into<Arc<EmitterDef>>,
    ) -> Result<EmitterControl<'a>, EmitterError> {
        self.particles.add(world, &self.clocks, entity, name, def)
    }

    /// Bears one burst of `def`'s particles now, multiplied by `tint`, with no entity of the host's.
    ///
    /// The burst's position is in the world. See [`Particles::spawn_burst`].
    ///
    /// # Errors
    /// If `def` is not valid, or the burst or the tint is not finite.
    pub fn spawn_burst(
        &mut self,
        world: &mut World,
        def: impl Into<Arc<EmitterDef>>,
        burst: impl Into<Burst>,
        tint: Color,
    ) -> Result<Entity, EmitterError> {
        self.particles.spawn_burst(world, &self.clocks, def, burst, tint)
    }

    /// The controls of one of an entity's emitters.
    ///
    /// # Errors
    /// If the entity is dead or has no emitter of that name.
    pub fn emitter<'a>(
        &'a mut self,
        world: &'a mut World,
        entity: Entity,
        name: &str,
    ) -> Result<EmitterControl<'a>, EmitterError> {
        self.particles.control(world, &self.clocks, entity, name)
    }

    /// Removes an emitter with its particles, and frees its pool.
    ///
    /// # Errors
    /// If the entity is dead or has no emitter of that name.
    pub fn remove_emitter(
        &mut self,
        world: &mut World,
        entity: Entity,
        name: &str,
    ) -> Result<(), EmitterError> {
        self.particles.remove(world, entity, name)
    }

    /// Makes `entity` a parallax layer, in place of any that it was.
    ///
    /// Measuring a tree scans the world's parents, so add many with [`add_layers`](Self::add_layers).
    ///
    /// # Errors
    /// If `def` is not valid, or the entity is dead.
    pub fn add_layer<'a>(
        &'a mut self,
        world: &'a mut World,
        sheets: &Sheets,
        entity: Entity,
        def: LayerDef,
    ) -> Result<LayerControl<'a>, LayerError> {
        self.parallax.add(world, &self.clocks, sheets, entity, def)
    }

    /// Adds many layers, in order, at a cost that is linear in the world and their trees.
    ///
    /// # Errors
    /// If a description is not valid, or an entity is dead. None is added then.
    pub fn add_layers(
        &mut self,
        world: &mut World,
        sheets: &Sheets,
        layers: impl IntoIterator<Item = (Entity, LayerDef)>,
    ) -> Result<(), LayerError> {
        self.parallax.add_each(world, &self.clocks, sheets, layers)
    }

    /// The controls of a parallax layer.
    ///
    /// # Errors
    /// If the entity is dead or not a layer.
    pub fn layer<'a>(
        &'a mut self,
        world: &'a mut World,
        entity: Entity,
    ) -> Result<LayerControl<'a>, LayerError> {
        self.parallax.control(world, &self.clocks, entity)
    }

    /// Measures a layer's tree of sprites again, for culling. Call it when the tree has grown.
    ///
    /// # Errors
    /// If the entity is dead or not a layer.
    pub fn measure_layer(
        &mut self,
        world: &mut World,
        sheets: &Sheets,
        entity: Entity,
    ) -> Result<(), LayerError> {
        self.parallax.measure(world, sheets, entity).map(drop)
    }

    /// Measures many layers again, at a cost that is linear in the world and their trees. Entities
    /// that are no layers are passed over.
    pub fn measure_layers(
        &mut self,
        world: &mut World,
        sheets: &Sheets,
        layers: impl IntoIterator<Item = Entity>,
    ) {
        self.parallax.measure_each(world, sheets, layers);
    }
}

impl Default for Animations {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Animations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Animations").field("clocks", &self.clocks).finish_non_exhaustive()
    }
}
