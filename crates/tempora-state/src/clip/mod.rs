//! Clips: what people edit, the checked form that plays, and the registry that joins them.

mod checked;
mod def;
mod error;
mod registry;

pub use checked::{Clip, Pose};
pub(crate) use checked::{LONGEST_WAIT, Slot};
pub use def::{ClipDef, ClipDirection, ClipFrame};
pub use error::{ClipError, ClipFault};
pub use registry::{ClipId, Clips, MarkerId};
