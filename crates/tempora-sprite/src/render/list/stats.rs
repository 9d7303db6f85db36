//! What a frame cost.

use std::time::Duration;

/// The counts and times of one [`DrawList`](crate::DrawList).
///
/// Times are zero on WebAssembly, where the standard library has no clock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DrawStats {
    /// The number of [draw calls](crate::DrawList::draw_calls).
    pub draw_calls: usize,
    /// The quads in those calls.
    pub quads_drawn: usize,
    /// The quads left out for being outside the view. Hidden sprites are not counted.
    pub quads_culled: usize,
    /// The quads left out because they cannot be drawn: a number that is not finite, an unknown or
    /// empty frame, a dead parent, a cycle of parents, or the camera's own target as the texture.
    pub quads_skipped: usize,
    /// Whether the sprites had to be sorted. They do not when the same ones are in view as last
    /// time, at the same depths and, where that counts, the same y.
    pub sorted: bool,
    /// The time spent placing sprites, parents included, and culling them.
    pub cull_time: Duration,
    /// The time spent sorting.
    pub sort_time: Duration,
    /// The time spent writing instances in order, particles and parallax included.
    pub fill_time: Duration,
}
