//! The number that ties clips, tweens and sprites to a picture.

use serde::{Deserialize, Serialize};

use crate::internal::saving::ids;

/// The number of a frame among all loaded sheets.
///
/// A sheet's frames are consecutive, so an integer tween can run through them.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct FrameId(#[serde(with = "ids::frame")] pub u32);
