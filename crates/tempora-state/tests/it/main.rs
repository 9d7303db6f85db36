//! Clips and machines, with no ECS.

mod clips;
mod machines;
mod properties;
