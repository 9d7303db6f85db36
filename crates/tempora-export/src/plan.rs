//! Which moments are drawn, and how they are meant to be shown.

use tempora::glam::UVec2;
use tempora::{Color, Time};

/// Over nine hours at 30 frames a second. More is likely a mistake, and would fill the disk.
const MOST_FRAMES: u32 = 1_000_000;

/// The frames of a picture or an animation.
#[derive(Clone, Debug)]
pub struct RenderPlan {
    /// In pixels.
    pub size: UVec2,
    /// What is behind everything.
    pub background: Color,
    /// The moment of the first frame.
    pub start: Time,
    /// At least 1.
    pub frames: u32,
    /// Frames a second.
    pub fps: u16,
    /// `None` is forever.
    pub plays: Option<u16>,
}

impl RenderPlan {
    /// How many frames begin within `duration`, but at least one. `None` if over a million.
    pub fn frames_in(duration: Time, fps: u16) -> Option<u32> {
        // Less a tick, so that a whole number of frames which was rounded up gains no extra one.
        let ticks = i128::from(duration.ticks() - 1).max(0);
        let frames = ticks * i128::from(fps) / i128::from(Time::TICKS_PER_SECOND) + 1;
        u32::try_from(frames).ok().filter(|&frames| frames <= MOST_FRAMES)
    }

    /// The moment of each frame. They are counted from the start, so rounding never adds up.
    pub(crate) fn moments(&self) -> impl ExactSizeIterator<Item = Time> {
        (0..self.frames).map(|frame| self.start + Time::frames(frame.into(), self.fps.into()))
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.background.to_rgba8()[3] == u8::MAX
    }
}
