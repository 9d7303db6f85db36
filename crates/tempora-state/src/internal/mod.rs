//! What serves only Tempora's other crates: shortcuts for stepping crowds, and descriptions for
//! saved games. None of it is part of the API, and any release may change it.

mod saved_event;
mod shortcuts;

pub use saved_event::SavedEventKind;
pub use shortcuts::{is_animator_due, is_machine_due, try_next_frame, try_quiet_frame};

pub use crate::clip::any_clip_replaced;
pub use crate::driver::SavedAnimator;
pub use crate::machine::{SavedMachine, any_machine_replaced};
