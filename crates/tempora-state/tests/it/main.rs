//! Clips and machines, with no ECS.

mod clips;
