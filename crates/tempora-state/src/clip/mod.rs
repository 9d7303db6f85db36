//! Clips: what people edit, the checked form that plays, and the registry that joins them.

#[expect(dead_code, reason = "playback is built on these")]
mod checked;
mod def;
mod error;
mod registry;

pub use checked::{Clip, Pose};
pub use def::{ClipDef, ClipDirection, ClipFrame};
pub use error::{ClipError, ClipFault};
pub use registry::{ClipId, Clips, MarkerId};
