//! How a clip is started.

use serde::{Deserialize, Serialize};
use tempora_core::{Plays, Time};

use crate::AnimatorError;

/// How to start a clip or enter a state. The default is a cut to the first frame.
///
/// ```
/// use tempora_core::ms;
/// use tempora_state::PlayOptions;
///
/// let twice_and_gently = PlayOptions::new().plays(2).fade(ms(150));
/// assert_eq!(twice_and_gently.fade, ms(150));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PlayOptions {
    /// Whether the current clip starts again, if it is the one asked for.
    pub restart: bool,
    /// How long the old frame takes to fade out, whatever the animator's speed.
    pub fade: Time,
    /// Whether the new clip starts at the old one's phase. No marker fires for that frame.
    /// A clip that is stopped or complete has no phase to keep.
    pub keep_phase: bool,
    /// How often to play it this once, whatever the clip and the loop setting say.
    pub plays: Option<Plays>,
    /// Whether it runs from its end to its start. The current clip turns round where it is.
    pub backwards: bool,
    /// Whether a state machine starts its state's clip again at the instant that this one completes,
    /// unless it takes a transition then. Entering a state ignores this.
    pub then_resume: bool,
}

impl PlayOptions {
    /// The default.
    pub const fn new() -> Self {
        Self {
            restart: false,
            fade: Time::ZERO,
            keep_phase: false,
            plays: None,
            backwards: false,
            then_resume: false,
        }
    }

    /// Starts the clip again even if it is the current one.
    #[must_use]
    pub const fn restart(self) -> Self {
        Self { restart: true, ..self }
    }

    /// Fades the old frame out over `duration`.
    #[must_use]
    pub const fn fade(self, duration: Time) -> Self {
        Self { fade: duration, ..self }
    }

    /// Starts the new clip at the old one's phase.
    #[must_use]
    pub const fn keep_phase(self) -> Self {
        Self { keep_phase: true, ..self }
    }

    /// Hands back to the state machine when it completes.
    #[must_use]
    pub const fn then_resume(self) -> Self {
        Self { then_resume: true, ..self }
    }

    /// Runs it backwards.
    #[must_use]
    pub const fn backwards(self) -> Self {
        Self { backwards: true, ..self }
    }

    /// Sets how often to play it this once.
    #[must_use]
    pub fn plays(self, plays: impl Into<Plays>) -> Self {
        Self { plays: Some(plays.into()), ..self }
    }

    /// Returns these options if they can be used.
    ///
    /// # Errors
    /// If the fade is NaN, negative or huge, or the number of plays is zero.
    pub fn check(self) -> Result<Self, AnimatorError> {
        self.fade.check()?;
        if self.plays == Some(Plays::Times(0)) { Err(AnimatorError::NoPlays) } else { Ok(self) }
    }
}
