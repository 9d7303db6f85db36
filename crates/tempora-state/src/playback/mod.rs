//! What one animator stores: plain data, with no logic of playing.
//!
//! An [`Animator`] is a clip, flags and a [`FrameTimer`], which says when the next frame is due.
//! Its [`Fade`] is a separate value, since most animators never fade. The [driver](crate::driver)
//! changes both.

mod animator;
mod directed_clip;
mod fade;
mod timer;

pub use animator::{Animator, Looping};
pub(crate) use animator::{Flags, Phase};
pub(crate) use directed_clip::DirectedClip;
pub use fade::Fade;
pub(crate) use timer::{FrameTimer, SubTickTime};
