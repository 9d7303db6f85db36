//! Particles: pools of columns, evaluated in closed form from each particle's time of birth.
//!
//! An [`EmitterDef`] describes an emitter, the [`Particles`] engine makes it an [`Emitter`] in an
//! entity's [`Emitters`], and an [`EmitterControl`] changes that.
//!
//! A step only bears and retires, and an emitter with neither to do sleeps through it. Otherwise
//! its [`state`] runs: [`stream`] says when births are due, [`admission`] which of them find room,
//! and [`spawn`] what each draws at birth. That is kept in the emitter's [`pool`]: a list of
//! [`chunk`]s of up to 1,024 particles, each made of [`block`]s of eight.
//!
//! Nothing moves until it is looked at. At extraction, [`source`] shares the emitters out among the
//! threads. Each finds those of its particles that are [`visible`], first by each chunk's [`bounds`]
//! and then one by one ([`cull`]). [`evaluate`] works out their state from their age, a *strip* of
//! blocks from any number of pools at a time, and [`quads`] writes their instances. A
//! [`ribbon`] joins its particles instead.

mod admission;
mod anchor;
mod appearance;
mod block;
mod bounds;
mod check;
mod chunk;
mod control;
mod cull;
mod def;
mod emitter;
mod engine;
mod evaluate;
mod interpolation;
mod lingering;
mod pool;
mod quads;
mod ribbon;
mod saved;
mod snapshot;
mod source;
mod spawn;
mod state;
mod stops;
mod stream;
mod visible;

pub use check::EmitterError;
pub use control::EmitterControl;
pub use def::{Between, Burst, EmitterDef, EmitterShape, MarkerBurst, ParticleSpace};
pub use emitter::{Emitter, Emitters};
pub use engine::Particles;
pub use evaluate::Particle;
pub(crate) use interpolation::EmitterTrack;
pub use lingering::{Lingering, despawn_lingering, detach_emitters};
pub(crate) use saved::SavedEmitters;
pub use snapshot::{clone_settings, clone_without_particles};
pub(crate) use source::{ParticleSource, top_particle_depth};
