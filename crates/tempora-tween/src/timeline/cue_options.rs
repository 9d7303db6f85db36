//! What the cues for animators carry.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// How a [cue](crate::Child::play_clip_with) plays its clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClipCueOptions {
    /// Whether it runs from its end to its start.
    pub backwards: bool,
    /// Whether the target's state machine plays its own clip again once this one completes.
    pub then_resume: bool,
}

impl ClipCueOptions {
    /// Forwards, and staying on its last frame.
    pub const fn new() -> Self {
        Self { backwards: false, then_resume: false }
    }

    /// Runs it backwards.
    #[must_use]
    pub const fn backwards(self) -> Self {
        Self { backwards: true, ..self }
    }

    /// Hands back to the state machine when it completes.
    #[must_use]
    pub const fn then_resume(self) -> Self {
        Self { then_resume: true, ..self }
    }
}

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
