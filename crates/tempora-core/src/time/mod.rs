//! From the host's steps to a place in an animation, in whole numbers all the way.
//!
//! ```text
//! step --clocks--> a group's time --playhead--> position --cycles--> which play, and how far in
//! ```
//!
//! Each of those is a `Time`, from `ticks`. Clocks and playheads scale by a `Speed`, an exact
//! fraction whose remainder they carry, so one long step lands on the same tick as many short ones.

pub(crate) mod clocks;
pub(crate) mod cycles;
pub(crate) mod play_state;
pub(crate) mod playhead;
pub(crate) mod speed;
pub(crate) mod ticks;
