//! Why a stage stopped early.

use std::error::Error;
use std::path::PathBuf;
use std::{fmt, io};

use tempora_sprite::Image;

/// Any error. The closure given to [`Stage::run`](super::Stage::run) returns one, so `?` works there.
pub type BoxError = Box<dyn Error + Send + Sync>;

/// Why [`Stage::run`](super::Stage::run) failed, or its [`Options`](super::Options) were refused.
///
/// A missing display or GPU is not among the reasons, since a stage runs without them, except in a
/// browser.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// A command-line flag is unknown, or its value is missing or malformed.
    #[error("cannot use `{flag}`: expected {expected}")]
    #[non_exhaustive]
    Argument {
        /// The flag as it was given.
        flag: String,
        /// What would have been understood.
        expected: &'static str,
    },
    /// A side of the picture is 0 or over [`Image::MAX_SIDE`].
    #[error(
        "the size is {width} × {height}, but each side must be from 1 to {} px",
        Image::MAX_SIDE
    )]
    #[non_exhaustive]
    Size {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
    },
    /// The number of frames is 0.
    #[error("the number of frames must be at least 1")]
    NoFrames,
    /// The closure returned this error.
    #[error(transparent)]
    Frame(BoxError),
    /// The animations refused the frame's [`dt`](super::Stage::dt).
    #[error("cannot step the animations: {0}")]
    Step(BoxError),
    /// The renderer refused the scene, such as for a texture that is too large, or its device failed.
    #[error("cannot draw: {0}")]
    Draw(BoxError),
    /// The display failed while the window was open.
    #[error("the window failed: {0}")]
    Window(String),
    /// The picture could not be written.
    #[error("cannot save the picture: {cause}")]
    #[non_exhaustive]
    Save {
        /// Where it was to go.
        path: PathBuf,
        /// What went wrong. It names the path too.
        cause: io::Error,
    },
}

impl RunError {
    pub(super) fn draw(error: impl Into<BoxError>) -> Self {
        Self::Draw(error.into())
    }
}

/// The same as `Display`, since this is what people read when `main` returns the error.
impl fmt::Debug for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
