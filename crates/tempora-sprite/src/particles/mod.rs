//! Particles: pools of columns, evaluated in closed form from each particle's time of birth.
//!
//! A step only bears and retires. [`stream`] says when births are due, [`admission`] which of them
//! find room, and [`spawn`] what each draws at birth, to be kept in a [`pool`] of [`block`]s.
//! Nothing moves until it is looked at: extraction finds the particles in view ([`cull`]), works
//! out their state from their age ([`evaluate`]) and writes their [`quads`].

mod admission;
mod anchor;
mod block;
mod check;
mod control;
mod cull;
mod def;
mod emitter;
mod engine;
mod evaluate;
mod pool;
mod quads;
mod saved;
mod snapshot;
mod source;
mod spawn;
mod stream;

pub use check::EmitterError;
pub use control::EmitterControl;
pub use def::{Between, Burst, EmitterDef, EmitterShape, MarkerBurst, ParticleSpace};
pub use emitter::{Emitter, Emitters};
pub use engine::Particles;
pub use evaluate::Particle;
pub(crate) use saved::SavedEmitters;
pub(crate) use source::{ParticleSource, Survey, top_particle_depth};
