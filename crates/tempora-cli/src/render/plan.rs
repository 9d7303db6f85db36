//! Which moments are drawn, and how they are meant to be shown.

use tempora::glam::UVec2;
use tempora::{Color, Time};

use crate::messages::UsageError;
use crate::phrases::seconds;

/// Over nine hours at 30 frames a second. More is likely a mistake, and would fill the disk.
const MOST_FRAMES: u32 = 1_000_000;

pub(super) struct RenderPlan {
    pub(super) size: UVec2,
    pub(super) background: Color,
    /// The moment of the first frame.
    pub(super) start: Time,
    /// At least 1.
    pub(super) frames: u32,
    pub(super) fps: u16,
    /// `None` is forever.
    pub(super) plays: Option<u16>,
}

impl RenderPlan {
    /// How many frames begin within `duration`, but at least one.
    pub(super) fn frames_in(duration: Time, fps: u16) -> Result<u32, UsageError> {
        // Less a tick, so that a whole number of frames which was rounded up gains no extra one.
        let ticks = i128::from(duration.ticks() - 1).max(0);
        let frames = ticks * i128::from(fps) / i128::from(Time::TICKS_PER_SECOND) + 1;
        u32::try_from(frames).ok().filter(|&frames| frames <= MOST_FRAMES).ok_or_else(|| {
            let duration = seconds(duration);
            UsageError(format!(
                "{duration} at {fps} fps is over the limit of a million frames: \
                 choose a shorter range with --from and --to"
            ))
        })
    }

    /// The moment of each frame. They are counted from the start, so rounding never adds up.
    pub(super) fn moments(&self) -> impl ExactSizeIterator<Item = Time> {
        (0..self.frames).map(|frame| self.start + Time::frames(frame.into(), self.fps.into()))
    }

    pub(super) fn is_opaque(&self) -> bool {
        self.background.to_rgba8()[3] == u8::MAX
    }
}
