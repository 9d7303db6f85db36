//! The states that everything playable shares.

/// What a tween, timeline, animator, emitter or parallax layer is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PlayState {
    /// A tween that has not been started, or an animator with no clip.
    Idle,
    /// Under way, even if it is waiting out a delay, is disabled, or has a speed of zero.
    Active,
    /// Holding still until resumed.
    Paused,
    /// Ended early. A tween or timeline stays where it was, and is seen so only if it is kept. An
    /// animator stands at the start of its clip, and an emitter bears only bursts.
    Stopped,
    /// At the end that it was heading for. A tween or timeline is seen so only if it is kept.
    Complete,
}
