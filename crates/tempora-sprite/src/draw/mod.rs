//! What renderers read, and drawing into it without entities.

mod batch;
mod instance;
mod list;
mod region;
mod stats;
mod text;

pub use self::batch::Batch;
pub use self::instance::Instance;
pub use self::list::DrawList;
pub use self::region::Region;
pub use self::stats::DrawStats;
pub(crate) use self::stats::Stopwatch;
pub use self::text::Text;
