//! Where running animations are kept.
//!
//! A `page` holds everything that animates the `entities` with 4,096 consecutive ids. Its tweens, timeline
//! channels and `offsets` are records in a slab each, which sleep until their time in `wakes`.
//! Meanwhile their segments run as `lanes`: a `track` for each field, and in that a `bucket` of
//! SIMD blocks for each program.

mod bucket;
mod entities;
mod lanes;
mod offsets;
mod page;
mod track;
mod wakes;

pub(crate) use entities::{Entities, local_id_of, page_of};
pub(crate) use lanes::{LaneAddress, Lanes, Pass, TrackKey};
pub(crate) use offsets::Offsets;
pub(crate) use page::{Page, PageMut, When, stands};
pub(crate) use track::Track;
