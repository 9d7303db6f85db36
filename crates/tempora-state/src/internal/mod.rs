//! What serves only Tempora's other crates: shortcuts for stepping crowds, and descriptions for
//! saved games. None of it is part of the API, and any release may change it.

mod event_counts;
mod saved_event;
mod saved_ids;
mod seen;
mod shortcuts;

pub use event_counts::count_events;
pub use saved_event::SavedEventKind;
pub use saved_ids::SavedIds;
pub use seen::{Refit, SeenAssets};
pub use shortcuts::{is_animator_due, is_machine_due, pose_key, try_next_frame, try_quiet_frame};

pub use crate::driver::SavedAnimator;
pub use crate::machine::{SavedMachine, awaits_end_of_step};
