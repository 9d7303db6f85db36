//! Adding, finding and stepping the emitters of a world.

use std::sync::{Arc, Mutex, PoisonError};

use hecs::{Entity, World};
use prefetch_index::prefetch_index;
use smallvec::SmallVec;
use tempora_core::{Clocks, Color, Name, Rng, Simd, Time, UnknownName};
use tempora_schedule::{Executor, for_each_batch};
use tempora_state::AnimatorEventKind;

use super::admission::BirthScratch;
use super::anchor::{AnchorColumns, AnchorRows, EmitterAnchor, links_of_emitters, with_emitters};
use super::check::{EmitterError, check_tint};
use super::control::EmitterControl;
use super::def::{Burst, EmitterDef};
use super::emitter::{Emitter, Emitters};
use super::lingering::{despawn_finished, spawn_lingering};
use super::state::{EmitterState, StepResources};
use crate::Animators;
use crate::components::hierarchy::tinted;

/// Emitters differ in cost, so each thread gets several batches to even that out.
const BATCHES_PER_THREAD: usize = 8;
/// Roughly what a step costs for an emitter that sleeps through it.
const SLEEPING_NANOS: usize = 4;
/// Work that is certainly worth another thread.
const AMPLE_NANOS: usize = 200_000;
/// How many due emitters are asked of memory before the first is run.
const LOOK_AHEAD: usize = 16;
/// How many rows ahead memory is asked for them.
const ROWS_AHEAD: usize = 64;

/// With no more archetypes of emitters than this holds inline, a step allocates nothing.
type PerArchetype<T> = SmallVec<[T; 16]>;

/// Runs the particle emitters of a world. They live in the [`Emitters`] of their entities.
///
/// ```
/// use glam::vec2;
/// use tempora_core::{Clocks, FrameId, ms};
/// use tempora_schedule::Serial;
/// use tempora_sprite::{EmitterDef, Particles, Transform};
///
/// let (mut world, mut clocks) = (hecs::World::new(), Clocks::new());
/// let mut particles = Particles::new();
///
/// let mut flame = EmitterDef::new([FrameId(0)]);
/// flame.rate = 100.0;
/// let torch = world.spawn((Transform::at(vec2(40., 90.)),));
/// particles.add(&mut world, &clocks, torch, "flame", flame)?;
///
/// clocks.advance(ms(100))?;
/// particles.step(&mut world, &clocks, &Serial);
///
/// let mut flame = particles.control(&mut world, &clocks, torch, "flame")?;
/// flame.burst(5)?;
/// assert_eq!(flame.live_count(), 15);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Particles {
    /// How many emitters were ever added. Of two at one depth, the newer is drawn on top.
    pub(crate) added: u64,
    simd: Simd,
    /// One for each thread that has worked at the same time as others.
    scratch: Vec<BirthScratch>,
}

impl Particles {
    /// An engine that uses the widest instruction set of this CPU.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the instruction set with which emitters are stepped, and drawn from the next step
    /// on. Results are the same with each.
    pub fn set_simd(&mut self, simd: Simd) {
        self.simd = simd;
    }

    /// Gives `entity` an emitter called `name`, which starts now, where the entity is.
    ///
    /// # Errors
    /// If `def` fails [`EmitterDef::check`], or the entity is dead or has an emitter of that name.
    pub fn add<'a>(
        &'a mut self,
        world: &'a mut World,
        clocks: &'a Clocks,
        entity: Entity,
        name: impl Into<Name>,
        def: impl Into<Arc<EmitterDef>>,
    ) -> Result<EmitterControl<'a>, EmitterError> {
        let (name, def) = (name.into(), def.into());
        def.check()?;
        let dead = EmitterError::NoEntity(entity);
        if !world.satisfies::<&Emitters>(entity) {
            world.insert_one(entity, Emitters(SmallVec::new())).map_err(|_| dead.clone())?;
        }
        let anchor = EmitterAnchor::of(world, entity);
        let emitters = world.query_one_mut::<&mut Emitters>(entity).map_err(|_| dead)?;
        if emitters.iter().any(|emitter| *emitter.name() == name) {
            return Err(EmitterError::Duplicate(name));
        }
        self.added += 1;
        let index = emitters.0.len();
        let pose = anchor.pose(def.flip_with_sprite);
        emitters
            .0
            .push(Emitter::new(EmitterState::new(entity, name, def, self.added, clocks), pose));
        let mut control = self.control_of(&mut emitters.0[index], anchor, clocks);
        control.begin();
        Ok(control)
    }

    /// Bears one burst of `def`'s particles now, multiplied by `tint`, with no entity of the host's.
    ///
    /// The burst's position is in the world, and the description's `offset` is from there. Its
    /// `rate` and `prewarm` are not used. The entity that is returned holds the particles and goes
    /// with the last of them. It can be given a `CameraMask` or `ScreenSpace`.
    ///
    /// # Errors
    /// If `def` fails [`EmitterDef::check`], or the burst or the tint is not finite.
    pub fn spawn_burst(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        def: impl Into<Arc<EmitterDef>>,
        burst: impl Into<Burst>,
        tint: Color,
    ) -> Result<Entity, EmitterError> {
        let (mut def, mut burst) = (def.into(), burst.into());
        def.check()?;
        burst.check()?;
        check_tint(tint)?;
        if tint != Color::WHITE {
            let def = Arc::make_mut(&mut def);
            def.start_color = tinted(def.start_color, tint);
            def.end_color = def.end_color.map(|color| tinted(color, tint));
        }
        self.added += 1;
        let mut state =
            EmitterState::new(Entity::DANGLING, "burst".into(), def, self.added, clocks);
        // Which entity it will get depends on the steps in which earlier bursts were despawned.
        state.default_seed = Rng::new(self.added).next_u64();
        let anchor = EmitterAnchor::at(burst.position.take().unwrap_or_default());
        let mut emitter = Emitter::new(state, anchor.pose(false));
        self.control_of(&mut emitter, anchor, clocks).burst(burst)?;
        Ok(spawn_lingering(world, emitter))
    }

    /// The controls of one of an entity's emitters.
    ///
    /// # Errors
    /// If the entity is dead or has no emitter of that name.
    pub fn control<'a>(
        &'a mut self,
        world: &'a mut World,
        clocks: &'a Clocks,
        entity: Entity,
        name: &str,
    ) -> Result<EmitterControl<'a>, EmitterError> {
        let anchor = EmitterAnchor::of(world, entity);
        let (emitters, index) = find(world, entity, name)?;
        Ok(self.control_of(&mut emitters.0[index], anchor, clocks))
    }

    /// Removes an emitter with its particles, and frees its pool.
    ///
    /// # Errors
    /// If the entity is dead or has no emitter of that name.
    pub fn remove(
        &mut self,
        world: &mut World,
        entity: Entity,
        name: &str,
    ) -> Result<(), EmitterError> {
        let (emitters, index) = find(world, entity, name)?;
        emitters.0.remove(index);
        if emitters.0.is_empty() {
            world.remove_one::<Emitters>(entity).map_err(|_| EmitterError::NoEntity(entity))?;
        }
        Ok(())
    }

    /// Has a burst born at an exact moment of the step that is about to run, at the point that the
    /// entity passes then. Call it between [`Clocks::advance`] and [`step`](Self::step).
    ///
    /// A `host_time` outside that step counts as its nearer end. Bursts at one moment are born in
    /// the order asked for.
    ///
    /// # Errors
    /// If the time or the burst is not valid, or the entity is dead or has no emitter of that name.
    pub fn burst_at(
        &mut self,
        world: &mut World,
        clocks: &Clocks,
        entity: Entity,
        name: &str,
        host_time: Time,
        burst: impl Into<Burst>,
    ) -> Result<(), EmitterError> {
        let (host_time, burst) = (host_time.check()?, burst.into());
        burst.check()?;
        let (emitters, index) = find(world, entity, name)?;
        emitters.0[index].wake().schedule(clocks, host_time, burst);
        Ok(())
    }

    /// Has the bursts that are [bound to markers](EmitterDef::on_marker) born at the moments when
    /// those fired. Call it once between [`Animators::step`] and [`step`](Self::step).
    pub fn burst_on_markers(&mut self, world: &mut World, clocks: &Clocks, animators: &Animators) {
        if world.query_mut::<&Emitters>().into_iter().len() == 0 {
            return;
        }
        for event in animators.events() {
            if let AnimatorEventKind::Marker { marker, .. } = event.kind
                && let Ok(emitters) = world.query_one_mut::<&mut Emitters>(event.entity)
                && let Some(marker) = animators.clips().marker_name(marker)
            {
                for emitter in &mut emitters.0 {
                    emitter.burst_on_marker(clocks, event.time, marker);
                }
            }
        }
    }

    /// Brings every emitter up to the clocks' now. Call it once entities are where this step
    /// leaves them: each emitter has come there in a straight line.
    ///
    /// It also despawns the entities that held [finished bursts](Self::spawn_burst) and
    /// [detached emitters](crate::detach_emitters).
    pub fn step(&mut self, world: &mut World, clocks: &Clocks, executor: &dyn Executor) {
        self.step_emitters(world, clocks, executor);
        despawn_finished(world);
    }

    fn step_emitters(&mut self, world: &mut World, clocks: &Clocks, executor: &dyn Executor) {
        self.scratch.iter_mut().for_each(BirthScratch::end_step);
        let rows = world.query_mut::<&Emitters>().into_iter().len();
        if rows == 0 {
            return;
        }
        let nanos = estimated_nanos(world, clocks, executor.threads());
        let batch_rows = rows.div_ceil(executor.threads().max(1) * BATCHES_PER_THREAD);
        let (world, simd) = (&*world, self.simd);
        let idle_scratch = Mutex::new(&mut self.scratch);
        let idle_scratch = || idle_scratch.lock().unwrap_or_else(PoisonError::into_inner);

        let links = links_of_emitters(world);
        let mut columns: PerArchetype<_> = with_emitters(world)
            .filter_map(|(_, it)| Some((it.get::<&mut Emitters>()?, AnchorColumns::borrow(it))))
            .collect();
        let archetypes: PerArchetype<_> = columns
            .iter_mut()
            .map(|(emitters, anchors)| (&mut **emitters, anchors.rows(links.as_ref())))
            .collect();
        let batches = archetypes.into_iter().flat_map(|(emitters, anchors)| {
            let batches = emitters.chunks_mut(batch_rows).enumerate();
            batches.map(move |(index, batch)| (batch, index * batch_rows, anchors))
        });
        for_each_batch(executor, nanos, batches.take(rows), |(batch, first_row, anchors)| {
            let mut scratch = idle_scratch().pop().unwrap_or_default();
            // A large pool shares out its own chunks through the same executor.
            let mut resources = StepResources { scratch: &mut scratch, simd, executor };
            step_rows(batch, first_row, anchors, clocks, &mut resources);
            idle_scratch().push(scratch);
        });
    }

    fn control_of<'a>(
        &'a mut self,
        emitter: &'a mut Emitter,
        anchor: EmitterAnchor,
        clocks: &'a Clocks,
    ) -> EmitterControl<'a> {
        self.scratch.resize_with(self.scratch.len().max(1), BirthScratch::default);
        EmitterControl::new(emitter, anchor, clocks, &mut self.scratch[0], self.simd)
    }
}

/// Steps `batch`, which is the rows of `anchors` from `first_row` on.
fn step_rows(
    batch: &mut [Emitters],
    first_row: usize,
    anchors: AnchorRows<'_>,
    clocks: &Clocks,
    resources: &mut StepResources<'_>,
) {
    let mut rows = batch.iter_mut().zip(first_row..);
    let mut due = SmallVec::<[_; 2 * LOOK_AHEAD]>::new();
    loop {
        // Few are due, so this loop is kept free of what running one takes.
        for (emitters, row) in rows.by_ref() {
            prefetch_index(std::slice::from_ref(emitters), ROWS_AHEAD);
            for emitter in &mut emitters.0 {
                emitter.simd = resources.simd;
                if !emitter.sleep_through(clocks, |flip| anchors.pose(row, flip)) {
                    emitter.prefetch();
                    due.push((emitter, row));
                }
            }
            if due.len() >= LOOK_AHEAD {
                break;
            }
        }
        if due.is_empty() {
            return;
        }
        due.iter().for_each(|(emitter, _)| emitter.inner().pool.prefetch());
        for (emitter, row) in due.drain(..) {
            emitter.step(clocks, anchors.pose(row, emitter.def().flip_with_sprite), resources);
        }
    }
}

/// Roughly how long one thread takes to step the emitters. Counting stops once that is enough work
/// for all `threads`, so that a crowd is not walked twice.
fn estimated_nanos(world: &mut World, clocks: &Clocks, threads: usize) -> usize {
    let rows = world.query_mut::<&Emitters>().into_iter();
    let mut nanos = rows.len() * SLEEPING_NANOS;
    for emitter in rows.flat_map(Emitters::iter) {
        if nanos >= threads.saturating_sub(1).saturating_mul(AMPLE_NANOS) {
            break;
        }
        if emitter.is_due(clocks) {
            nanos = nanos.saturating_add(emitter.inner().estimated_nanos(clocks));
        }
    }
    nanos
}

/// An entity's emitters, and the index among them of the one called `name`.
fn find<'w>(
    world: &'w mut World,
    entity: Entity,
    name: &str,
) -> Result<(&'w mut Emitters, usize), EmitterError> {
    let emitters = world
        .query_one_mut::<Option<&mut Emitters>>(entity)
        .map_err(|_| EmitterError::NoEntity(entity))?
        .ok_or_else(|| UnknownName::new("emitter", name, [""; 0]))?;
    let index = emitters.position(name)?;
    Ok((emitters, index))
}
