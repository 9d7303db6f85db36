//! The descriptions of a world's emitters.
//!
//! An [`EmitterDef`] is described rather than named: it has no name, and a running emitter's can be
//! edited. Equal ones are listed once.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use hecs::{Entity, World};
use serde::{Deserialize, Serialize};
use tempora_core::internal::Playhead;
use tempora_core::internal::saving::{Fault, Table, entry, incidental_if_default, require};
use tempora_core::{Clocks, Color, FrameId, Group, Name, Time};
use tempora_schedule::Serial;
use tempora_tween::Registry;
use tempora_tween::internal::SavedEase;

use super::admission::BirthCounts;
use super::block::BirthState;
use super::check::LONGEST_LIFETIME;
use super::def::{Between, Burst, EmitterDef, EmitterShape, MarkerBurst, ParticleSpace};
use super::emitter::{Emitter, Emitters};
use super::pool::Pool;
use super::state::EmitterState;
use super::stream::BirthStream;
use crate::Blend;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedEmitters {
    defs: Vec<SavedDef>,
    /// In order of entity.
    rows: Vec<(Entity, Vec<SavedEmitter>)>,
}

impl SavedEmitters {
    pub(crate) fn of(world: &World, clocks: &Clocks, with_particles: bool) -> Self {
        let mut query = world.query::<(Entity, &Emitters)>();
        let mut rows = Vec::from_iter(query.iter());
        rows.sort_unstable_by_key(|&(entity, _)| entity);
        let mut defs = Table::default();
        let mut describe = |emitter: &Emitter| {
            let def = defs.index_of(emitter.def(), || SavedDef::of(emitter.def()));
            SavedEmitter::of(emitter, def, clocks, with_particles)
        };
        let rows = rows
            .into_iter()
            .map(|(entity, emitters)| (entity, emitters.iter().map(&mut describe).collect()));
        Self { rows: rows.collect(), defs: defs.into_entries() }
    }

    pub(crate) fn load(
        &self,
        clocks: &Clocks,
        registry: &Registry,
    ) -> Result<Vec<(Entity, Emitters)>, Fault> {
        let defs = self.defs.iter().map(|def| def.load(registry).map(Arc::new));
        let defs: Vec<_> = defs.collect::<Result<_, _>>()?;
        let rows = self.rows.iter().map(|(entity, emitters)| {
            let emitters = emitters.iter().map(|emitter| {
                let place = format_args!("emitter {:?} of entity {entity:?}", emitter.name);
                emitter.load(&defs, clocks).map_err(|fault| fault.within(place))
            });
            Ok((*entity, Emitters(emitters.collect::<Result<_, _>>()?)))
        });
        rows.collect()
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedEmitter {
    name: Name,
    def: u32,
    playhead: Playhead,
    time: Time,
    playing: bool,
    paused: bool,
    /// Until the next birth, in parts of which 705,600,000,000,000 make an interval.
    wait: i64,
    tally: BirthCounts,
    bursts: Vec<(Time, Burst)>,
    #[serde(default, serialize_with = "incidental_if_default")]
    cuts: Vec<Time>,
    pose: Affine2,
    jumps: bool,
    sequence: u64,
    default_seed: u64,
    /// Oldest first.
    particles: Vec<BirthState>,
}

impl SavedEmitter {
    fn of(emitter: &Emitter, def: u32, clocks: &Clocks, with_particles: bool) -> Self {
        let (state, time) = (emitter.inner(), emitter.time());
        let blocks = state.pool.blocks().take_while(|_| with_particles);
        let particles =
            blocks.flat_map(|block| block.outliving(time).into_iter().map(|lane| block.get(lane)));
        // What is dropped depends on the particles that are there.
        let dropped = if with_particles { state.tally.dropped } else { 0 };
        Self {
            name: state.name.clone(),
            def,
            playhead: state.playhead.rebased(clocks.now(state.def.group)),
            time,
            playing: state.playing,
            paused: state.paused,
            wait: state.stream.wait(time),
            tally: BirthCounts { dropped, ..state.tally },
            bursts: state.bursts.to_vec(),
            cuts: state.cuts.clone(),
            pose: emitter.pose(),
            jumps: emitter.jumps,
            sequence: state.sequence,
            default_seed: state.default_seed,
            particles: particles.collect(),
        }
    }

    fn load(&self, defs: &[Arc<EmitterDef>], clocks: &Clocks) -> Result<Emitter, Fault> {
        let def = entry(defs, self.def, "description")?.clone();
        let time = self.time.check().map_err(Fault::invalid)?;
        let mut stream = BirthStream::waiting(self.wait)
            .ok_or_else(|| Fault::invalid("its next birth is out of range"))?;
        stream.set_rate(time, if self.playing { def.rate } else { 0.0 });

        require(self.bursts.is_sorted_by_key(|burst| burst.0), "its bursts are out of order")?;
        self.bursts.iter().try_for_each(|(_, burst)| burst.check()).map_err(Fault::invalid)?;
        let is_alive = |&BirthState { birth, death, frame_pick, .. }: &BirthState| {
            (Time::ZERO..=time).contains(&birth)
                && (time + Time::TICK..=birth + LONGEST_LIFETIME).contains(&death)
                && (0.0..1.0).contains(&frame_pick)
        };
        require(self.particles.iter().all(is_alive), "it has a particle that is not alive")?;
        let fits = self.particles.len() <= EmitterDef::MAX_CAPACITY as usize;
        require(fits, "it has too many particles")?;
        let mut pool = Pool::default();
        pool.clear(time);
        pool.extend(&self.particles, &Serial, |&particle| particle);

        let state = EmitterState {
            name: self.name.clone(),
            playhead: self.playhead.rebased(clocks.now(def.group)),
            def,
            playing: self.playing,
            paused: self.paused,
            stream,
            tally: self.tally,
            pool,
            bursts: self.bursts.iter().copied().collect(),
            cuts: self.cuts.clone(),
            sequence: self.sequence,
            default_seed: self.default_seed,
        };
        let mut emitter = Emitter::new(state, self.pose);
        emitter.jumps = self.jumps;
        Ok(emitter)
    }
}

/// Declares [`SavedDef`] as an [`EmitterDef`] with its eases as text.
macro_rules! saved_def {
    ($($(#[$attribute:meta])* $field:ident: $type:ty,)*) => {
        #[derive(Debug, Serialize, Deserialize)]
        struct SavedDef {
            $($(#[$attribute])* $field: $type,)*
            size_ease: SavedEase,
            color_ease: SavedEase,
        }

        impl SavedDef {
            fn of(def: &EmitterDef) -> Self {
                let EmitterDef { $($field,)* size_ease, color_ease } = def.clone();
                let (size_ease, color_ease) = (SavedEase::of(size_ease), SavedEase::of(color_ease));
                Self { $($field,)* size_ease, color_ease }
            }

            fn load(&self, registry: &Registry) -> Result<EmitterDef, Fault> {
                let def = EmitterDef {
                    $($field: self.$field.clone(),)*
                    size_ease: self.size_ease.load(registry)?,
                    color_ease: self.color_ease.load(registry)?,
                };
                def.check().map(|()| def).map_err(Fault::invalid)
            }
        }
    };
}

saved_def! {
    frames: Vec<FrameId>,
    fps: f64,
    capacity: u32,
    rate: f64,
    shape: EmitterShape,
    offset: Vec2,
    direction: f32,
    spread: f32,
    lifetime: Between<Time>,
    speed: Between<f32>,
    start_size: Between<f32>,
    end_size: Option<Between<f32>>,
    rotation: Between<f32>,
    spin: Between<f32>,
    start_color: Color,
    end_color: Option<Color>,
    acceleration: Vec2,
    drag: f32,
    space: ParticleSpace,
    flip_with_sprite: bool,
    depth: f32,
    blend: Blend,
    visible: bool,
    enabled: bool,
    autoplay: bool,
    prewarm: Time,
    seed: Option<u64>,
    group: Group,
    on_marker: Vec<MarkerBurst>,
    #[serde(default, serialize_with = "incidental_if_default")]
    size_curve: Vec<(f32, f32)>,
    #[serde(default, serialize_with = "incidental_if_default")]
    color_gradient: Vec<(f32, Color)>,
    #[serde(default, serialize_with = "incidental_if_default")]
    ribbon: bool,
    #[serde(default, serialize_with = "incidental_if_default")]
    linger: bool,
}
