//! What an animator stores.

mod animator;
mod cursor;
mod fade;
mod shortcuts;

pub use animator::{Animator, Looping};
pub(crate) use animator::{Flags, Phase};
pub(crate) use cursor::{Cursor, Fine};
pub use fade::Fade;
