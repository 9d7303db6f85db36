//! Sprite clips, markers and state machines as plain logic.

#![forbid(unsafe_code)]

mod clip;
mod registry;

pub use clip::{
    Clip, ClipDef, ClipDirection, ClipError, ClipFault, ClipFrame, ClipId, Clips, MarkerId, Pose,
};
