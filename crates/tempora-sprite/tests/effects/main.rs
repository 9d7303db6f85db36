//! Particles and parallax, through the public API.

mod emission;
mod emitter_control;
mod exactness;
mod layer_arithmetic;
mod layers;
mod markers;
mod motion;
mod particle_drawing;
mod stage;
mod y_up;
