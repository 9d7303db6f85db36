//! The list of everything that draws [blocks](super::blocks).

use hecs::World;

use super::BlockSource;

/// Calls `extract` with every source. Where blocks tie, those of a later source are on top.
pub(super) fn with_sources<R>(_world: &World, extract: impl FnOnce(&[&dyn BlockSource]) -> R) -> R {
    extract(&[])
}

/// The highest finite depth of any block in the scene's band, in view or not, or minus infinity.
pub(crate) fn top_block_depth(_world: &World) -> f32 {
    f32::NEG_INFINITY
}
