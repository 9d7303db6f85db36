//! What serves only Tempora's other crates. None of it is part of the API, and any release may
//! change it.

mod cold_sort;
mod demand;
mod event_limit;
mod event_sorter;
mod name_index;
mod radix;
pub mod saving;
mod set_bits;
mod shared_list;
mod shared_sorter;
mod trial;

pub use cold_sort::ColdSort;
pub use demand::{Demand, Room};
pub use event_limit::{Countable, EventLimit, MOST_EVENTS_HELD};
pub use event_sorter::EventSorter;
pub use name_index::NameIndex;
pub use radix::sort_roughly;
pub use set_bits::SetBits;
pub use shared_list::SharedList;
pub use shared_sorter::SharedSorter;
pub use trial::{Journal, Trial};

pub use crate::color::{color_coordinates, encode_with, oklab_to_light};
pub use crate::ease::ease_each;
pub use crate::simd::simd_level;
pub use crate::time::clocks::{group_stood, load_clocks, truncate_groups};
pub use crate::time::cycles::{CyclePoint, Cycles};
pub use crate::time::playhead::Playhead;
pub use crate::time::speed::Speed;
