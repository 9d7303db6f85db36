//! What a cue sets a state machine's parameter to.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// What a [cue](crate::Child::set_param) sets a state machine's parameter to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CueValue {
    /// For a bool.
    Bool(bool),
    /// For a number.
    Number(f32),
    /// For a direction.
    Direction(Vec2),
}

impl CueValue {
    pub(crate) fn is_finite(self) -> bool {
        match self {
            Self::Bool(_) => true,
            Self::Number(number) => number.is_finite(),
            Self::Direction(direction) => direction.is_finite(),
        }
    }
}

impl From<bool> for CueValue {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f32> for CueValue {
    fn from(value: f32) -> Self {
        Self::Number(value)
    }
}

impl From<Vec2> for CueValue {
    fn from(value: Vec2) -> Self {
        Self::Direction(value)
    }
}
