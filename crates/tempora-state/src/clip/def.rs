//! A clip as people write and edit it.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tempora_core::{FrameId, Name, Plays, Time};

/// An editable clip. [`Clips::insert`](crate::Clips::insert) checks it and makes it playable.
///
/// ```
/// use tempora_core::{FrameId, Plays, ms};
/// use tempora_state::{ClipDef, ClipFrame};
///
/// let walk = ClipDef::new("walk", (0..8).map(FrameId)).fps(10.0);
/// let attack = ClipDef::new(
///     "attack",
///     [
///         ClipFrame::new(FrameId(8)).duration(ms(200)),
///         ClipFrame::new(FrameId(9)).marker("hit"),
///     ],
/// )
/// .plays(Plays::ONCE);
/// assert_eq!((walk.frames.len(), attack.fps), (8, 12.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipDef {
    /// What the clip is registered as.
    pub name: Name,
    /// The frames, before the direction is applied. There must be at least one.
    pub frames: Vec<ClipFrame>,
    /// The rate of frames that have no duration of their own. The default is 12.
    pub fps: f64,
    /// The order in which the frames are shown. The default is forward.
    pub direction: ClipDirection,
    /// How often it plays. Each leg of a ping-pong is one play. The default is forever.
    pub plays: Plays,
}

impl ClipDef {
    /// The frame rate of a clip that names none.
    pub const DEFAULT_FPS: f64 = 12.0;

    /// A forward loop at 12 frames a second, of [`FrameId`]s or [`ClipFrame`]s.
    pub fn new(
        name: impl Into<Name>,
        frames: impl IntoIterator<Item = impl Into<ClipFrame>>,
    ) -> Self {
        Self {
            name: name.into(),
            frames: frames.into_iter().map(Into::into).collect(),
            fps: Self::DEFAULT_FPS,
            direction: ClipDirection::Forward,
            plays: Plays::Forever,
        }
    }

    /// Sets the rate of frames that have no duration of their own.
    #[must_use]
    pub fn fps(mut self, fps: f64) -> Self {
        self.fps = fps;
        self
    }

    /// Sets the order in which the frames are shown.
    #[must_use]
    pub fn direction(mut self, direction: ClipDirection) -> Self {
        self.direction = direction;
        self
    }

    /// Sets how often it plays.
    #[must_use]
    pub fn plays(mut self, plays: impl Into<Plays>) -> Self {
        self.plays = plays.into();
        self
    }
}

/// One frame of a [`ClipDef`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipFrame {
    /// The picture, from any sheet.
    pub frame: FrameId,
    /// How long it is shown, from one tick to one hour. `None` follows the clip's frame rate.
    pub duration: Option<Time>,
    /// How far from its usual place it is drawn, in pixels.
    pub offset: Vec2,
    /// The markers that fire, in this order, each time the frame is entered.
    pub markers: Vec<Name>,
}

impl ClipFrame {
    /// A frame at the clip's rate, with no offset or markers.
    pub fn new(frame: FrameId) -> Self {
        Self { frame, duration: None, offset: Vec2::ZERO, markers: Vec::new() }
    }

    /// Gives the frame a duration of its own.
    #[must_use]
    pub fn duration(mut self, duration: Time) -> Self {
        self.duration = Some(duration);
        self
    }

    /// Sets the draw offset, in pixels.
    #[must_use]
    pub fn offset(mut self, offset: Vec2) -> Self {
        self.offset = offset;
        self
    }

    /// Adds a marker.
    #[must_use]
    pub fn marker(mut self, name: impl Into<Name>) -> Self {
        self.markers.push(name.into());
        self
    }
}

impl From<FrameId> for ClipFrame {
    fn from(frame: FrameId) -> Self {
        Self::new(frame)
    }
}

/// The order in which a clip shows its frames. The examples are for three frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ClipDirection {
    /// 0 1 2, 0 1 2, and so on.
    #[default]
    Forward,
    /// 2 1 0, 2 1 0, and so on.
    Reverse,
    /// 0 1 2, 1 0, 1 2, and so on: the end frames are not doubled.
    PingPong,
    /// 2 1 0, 1 2, 1 0, and so on.
    PingPongReverse,
}
