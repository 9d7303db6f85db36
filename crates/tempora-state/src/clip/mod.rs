//! Clips: what people edit, the checked form that plays, and the registry that joins them.
//!
//! [`Clips::insert`] checks a [`ClipDef`] and unrolls its direction into a [`Clip`]: one cycle of
//! timed showings, so that playing never has to ask which way it goes.

mod checked;
mod def;
mod error;
mod id;
mod registry;
mod saved;
mod set;

pub use checked::{Clip, Pose};
pub(crate) use checked::{LONGEST_WAIT, Showing};
pub use def::{ClipDef, ClipDirection, ClipFrame};
pub use error::{ClipError, ClipFault};
pub use id::{ClipId, ClipSetId, MarkerId};
pub use registry::Clips;
pub(crate) use saved::SavedClipId;
pub use set::ClipSet;
