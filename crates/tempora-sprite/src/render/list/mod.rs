//! What renderers read: a [`DrawList`] of [`Instance`]s, back to front, cut into [`DrawCall`]s.
//!
//! [Extraction](super::extract) fills a list from a world. [`Region`]s and text need no entity:
//! each is culled by itself and goes on top of what the list has.

mod batch;
mod call;
mod draw_list;
mod instance;
mod region;
mod screen;
mod stats;
mod texture_summary;
mod triangles;

pub use batch::Batch;
pub use call::DrawCall;
pub use draw_list::DrawList;
pub use instance::Instance;
pub use region::Region;
pub use stats::DrawStats;
pub(crate) use texture_summary::TextureSummary;
pub use triangles::{TriangleBatch, Triangles, Vertex};
