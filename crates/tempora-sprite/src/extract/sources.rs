//! The list of everything that draws [blocks](super::blocks).

use hecs::World;

use super::{BlockSource, Context};
use crate::parallax::LayerSource;
use crate::particles::{ParticleSource, Survey, top_particle_depth};

/// Calls `extract` with every source. Where blocks tie, those of a later source are on top.
pub(super) fn with_sources<R>(
    context: &Context<'_>,
    survey: &mut Survey,
    extract: impl FnOnce(&[&dyn BlockSource]) -> R,
) -> R {
    extract(&[&LayerSource, &ParticleSource::new(context, survey)])
}

/// The highest finite depth of any block in the scene's band, in view or not, or minus infinity.
pub(crate) fn top_block_depth(world: &World) -> f32 {
    top_particle_depth(world)
}
