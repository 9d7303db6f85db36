//! The engine that owns clips and machines, and steps every animator of a world.

use std::sync::Arc;

use hecs::{Entity, Without, World};
use tempora_core::internal::{Demand, SharedSorter, Trial};
use tempora_core::{Clocks, Name, Time};
use tempora_schedule::{Executor, for_each_batch};
use tempora_state::internal::{Refit, SeenAssets};
use tempora_state::{
    Animator, AnimatorError, ClipDef, ClipError, ClipId, Clips, Fade, MachineDef, MachineError,
    MachineId, Machines, StateMachine,
};

use super::batch::StepBuffers;
use super::conditions::{ChangedResult, ConditionFns};
use super::event::EventRecorder;
use super::row::{AnimatorContext, AnimatorRow, RowQuery, StepStart, show_weight};
use super::{AnimatorControl, AnimatorEvent};
use crate::Sprite;

/// Plays the [`Animator`]s and [`StateMachine`]s of one world, and writes their [`Sprite`]s.
///
/// Spawn either component, or both, like any other. An entity needs no sprite to have events.
/// Cloning the engine shares its clips and machines.
///
/// ```
/// use tempora_core::{Clocks, FrameId, ms};
/// use tempora_schedule::Serial;
/// use tempora_sprite::{Animators, Sprite};
/// use tempora_state::{Animator, ClipDef};
///
/// let (mut world, mut clocks, mut animators) = (hecs::World::new(), Clocks::new(), Animators::new());
/// let walk = animators.add_clip(ClipDef::new("walk", (0..4).map(FrameId)).fps(10.0))?;
/// let hero = world.spawn((Sprite::new(FrameId(0)), Animator::new(walk)));
///
/// clocks.advance(ms(500))?;
/// animators.step(&mut world, &clocks, &Serial);
/// assert_eq!(world.get::<&Sprite>(hero)?.frame, FrameId(1));
/// assert_eq!(animators.events()[0].time, ms(400));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Animators {
    pub(super) clips: Arc<Clips>,
    pub(super) machines: Arc<Machines>,
    conditions: Arc<ConditionFns>,
    /// The clips and machines that the world's animators are fitted to.
    pub(super) fitted: SeenAssets,
    /// Whether the registries may differ from those.
    pub(super) is_edited: bool,
    /// The host time of the last step.
    pub(super) stepped_to: Time,
    pub(super) events: Vec<AnimatorEvent>,
    /// Events of calls, waiting for the next step.
    pub(super) pending: Vec<AnimatorEvent>,
    batches: StepBuffers,
    changes: Vec<ChangedResult>,
    sorter: SharedSorter<AnimatorEvent>,
    demand: Demand,
}

impl Animators {
    /// An engine with no clips or machines.
    pub fn new() -> Self {
        Self::default()
    }

    /// The clips.
    pub fn clips(&self) -> &Clips {
        &self.clips
    }

    /// The clips, for adding and replacing. Animators that play a replaced clip keep their phase,
    /// and show it from the next step or [`control`](Self::control).
    pub fn clips_mut(&mut self) -> &mut Clips {
        self.is_edited = true;
        Arc::make_mut(&mut self.clips)
    }

    /// Adds a clip, or replaces the one of the same name. See [`clips_mut`](Self::clips_mut).
    ///
    /// # Errors
    /// If the clip cannot be played.
    pub fn add_clip(&mut self, def: ClipDef) -> Result<ClipId, ClipError> {
        self.clips_mut().insert(def)
    }

    /// The state machines.
    pub fn machines(&self) -> &Machines {
        &self.machines
    }

    /// Adds a state machine, or replaces the one of the same name.
    ///
    /// Entities that run a replaced machine keep their parameters, state and phase, by name. One
    /// whose state is gone enters the initial state.
    ///
    /// # Errors
    /// If it names something unknown, uses a parameter as the wrong kind, or has an unusable
    /// number.
    pub fn add_machine(&mut self, def: MachineDef) -> Result<MachineId, MachineError> {
        self.is_edited = true;
        let id = Arc::make_mut(&mut self.machines).insert(def, &self.clips)?;
        if let Some(machine) = self.machines.get(id) {
            Arc::make_mut(&mut self.conditions).bind(id, machine);
        }
        Ok(id)
    }

    /// Adds or replaces a function that [`Transition::when_fn`](tempora_state::Transition::when_fn)
    /// can name, in machines added from now on.
    ///
    /// At the start of each step it is called once, on the calling thread, for each entity whose
    /// machine names it. It should only read the world. Setting a bool from a query is cheaper.
    pub fn add_condition(
        &mut self,
        name: impl Into<Name>,
        function: impl Fn(&World, Entity) -> bool + Send + Sync + 'static,
    ) {
        let name = name.into();
        Arc::make_mut(&mut self.machines).declare_function(&name);
        Arc::make_mut(&mut self.conditions).register(name, Arc::new(function), &self.machines);
    }

    /// Brings every animator up to `clocks`. Call it once after each [`Clocks::advance`].
    ///
    /// An animator spawned since the last step begins at this one's start.
    pub fn step(&mut self, world: &mut World, clocks: &Clocks, executor: &dyn Executor) {
        repair_lone_components(world);
        self.refit(world, clocks);
        self.demand.note(self.conditions.sample(world, &mut self.changes));

        self.events.clear();
        self.events.append(&mut self.pending);
        let context = AnimatorContext { clips: &self.clips, machines: &self.machines, clocks };
        let start = self.step_start(clocks);
        self.batches.run(world, context, start, executor, &mut self.events);
        self.sorter.sort(
            &mut self.events,
            |event| (event.time, event.entity),
            executor.threads(),
            |nanos, spans, sort| for_each_batch(executor, nanos, spans, sort),
        );
        self.stepped_to = clocks.host_now();
        self.trim_buffers();
    }

    /// The events of the last step, and of the calls before it, by time and then by entity.
    pub fn events(&self) -> &[AnimatorEvent] {
        &self.events
    }

    /// The controls of an entity's animator.
    ///
    /// # Errors
    /// If the entity is gone, or has neither an [`Animator`] nor a [`StateMachine`].
    pub fn control<'a>(
        &'a mut self,
        world: &'a mut World,
        clocks: &'a Clocks,
        entity: Entity,
    ) -> Result<AnimatorControl<'a>, AnimatorError> {
        let found = world.entity(entity).map_err(|_| AnimatorError::NoAnimator)?;
        if !found.has::<Animator>() {
            if !found.has::<StateMachine>() {
                return Err(AnimatorError::NoAnimator);
            }
            world.insert_one(entity, Animator::default()).map_err(|_| AnimatorError::NoAnimator)?;
        }
        self.refit(world, clocks);
        let context = AnimatorContext { clips: &self.clips, machines: &self.machines, clocks };
        let start = self.step_start(clocks);
        Ok(AnimatorControl { world, entity, context, start, pending: &mut self.pending })
    }

    fn step_start(&self, clocks: &Clocks) -> StepStart {
        StepStart { is_behind: self.stepped_to != clocks.host_now() }
    }

    /// Gives back what a burst of events took.
    fn trim_buffers(&mut self) {
        self.demand.note(self.events.len());
        let Some(room) = self.demand.end_step() else { return };
        room.trim(&mut self.events);
        room.trim(&mut self.pending);
        room.trim(&mut self.changes);
        self.batches.trim(room);
        if room.is_far_below(self.sorter.capacity()) {
            self.sorter = SharedSorter::default();
        }
    }

    /// Fits the world's animators to clips and machines that have been replaced.
    fn refit(&mut self, world: &mut World, clocks: &Clocks) {
        if !self.is_edited {
            return;
        }
        if let Some(refit) = self.due_refit() {
            let mut pending = std::mem::take(&mut self.pending);
            for (entity, row) in world.query_mut::<(Entity, RowQuery<'_>)>() {
                self.refit_row(&refit, entity, row.into(), clocks, &mut pending);
            }
            self.pending = pending;
        }
        self.fitted.catch_up(&self.clips, &self.machines);
        self.is_edited = false;
    }

    /// What the next step or control has to fit the animators with, if anything.
    pub(super) fn due_refit(&self) -> Option<Refit> {
        self.fitted.refit_for(&self.clips, &self.machines)
    }

    pub(super) fn refit_row(
        &self,
        refit: &Refit,
        entity: Entity,
        row: AnimatorRow<'_>,
        clocks: &Clocks,
        events: &mut Vec<AnimatorEvent>,
    ) {
        let context = AnimatorContext { clips: &self.clips, machines: &self.machines, clocks };
        let (start, group) = (self.step_start(clocks), row.animator.group());
        let record = |time, kind| events.push(AnimatorEvent { time, entity, kind });
        let mut recorder = EventRecorder::new(clocks, group, record);
        let behind = if start.is_behind { clocks.host_dt() } else { Time::ZERO };
        recorder.call_time = Some(clocks.host_now() - behind);
        row.drive(context, start.time(clocks, group), &mut recorder, |driver| refit.apply(driver));
    }
}

/// It covers the clips and the machines.
#[doc(hidden)]
impl Trial for Animators {
    fn begin_trial(&mut self) {
        Arc::make_mut(&mut self.clips).begin_trial();
        Arc::make_mut(&mut self.machines).begin_trial();
    }

    fn keep_trial(&mut self) {
        Arc::make_mut(&mut self.clips).keep_trial();
        Arc::make_mut(&mut self.machines).keep_trial();
    }

    fn undo_trial(&mut self) {
        self.clips_mut().undo_trial();
        Arc::make_mut(&mut self.machines).undo_trial();
        Arc::make_mut(&mut self.conditions).bind_all(&self.machines);
    }
}

/// Gives an animator to machines that were spawned alone, and ends fades whose animator has gone.
fn repair_lone_components(world: &mut World) {
    let any_lone = world.archetypes().any(|archetype| {
        !archetype.is_empty()
            && !archetype.has::<Animator>()
            && (archetype.has::<StateMachine>() || archetype.has::<Fade>())
    });
    if !any_lone {
        return;
    }
    let mut commands = hecs::CommandBuffer::new();
    for (entity, _) in world.query_mut::<Without<(Entity, &StateMachine), &Animator>>() {
        commands.insert_one(entity, Animator::default());
    }
    type Orphan<'a> = Without<(Entity, &'a Fade, Option<&'a mut Sprite>), &'a Animator>;
    for (entity, _, sprite) in world.query_mut::<Orphan<'_>>() {
        commands.remove_one::<Fade>(entity);
        if let Some(sprite) = sprite {
            show_weight(sprite, None);
        }
    }
    commands.run_on(world);
}
