//! What serves only Tempora's other crates. None of it is part of the API, and any release may
//! change it.

mod event_limit;
mod event_sorter;
mod radix;
pub mod saving;
mod set_bits;
mod shared_sorter;

pub use event_limit::{Countable, EventLimit, MOST_EVENTS_HELD};
pub use event_sorter::EventSorter;
pub use radix::sort_roughly;
pub use set_bits::SetBits;
pub use shared_sorter::SharedSorter;

pub use crate::color::{color_coordinates, encode_with, oklab_to_light};
pub use crate::ease::ease_each;
pub use crate::simd::simd_level;
pub use crate::time::clocks::{check_saved_clocks, group_stood};
pub use crate::time::cycles::{CyclePoint, Cycles};
pub use crate::time::playhead::Playhead;
pub use crate::time::speed::Speed;
