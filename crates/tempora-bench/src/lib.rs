//! The workloads that measure Tempora, and the plain loops that they are compared with.
//!
//! `tempora bench`, the criterion benchmarks and the comparison with other libraries all run these.
//! Each uses only the public API. Steps are 1/60 s, and phases are random with a fixed seed.
//!
//! This library exists for those programs. It is not for other crates: any release may change any of it.

#![forbid(unsafe_code)]

mod disorder;
mod measure;
mod motion;
mod plain;
mod scenario;
mod timings;
mod workload;
mod workloads;

pub use disorder::{Change, ShufflePlan, TAGS, aging_order};
pub use measure::{HeapUse, Measurement, PartTime, measure, timed_step, warm_up};
pub use motion::{Hop, Keys, Motion, Pull, clip_phase};
pub use plain::floor;
pub use scenario::{Result, STEP, Scenario, checksum};
pub use timings::Timings;
pub use workload::{PlainLoop, Setup, Workload};
pub use workloads::clips::{FPS, FRAMES};
pub use workloads::forks::{JOBS, Job, TALLIES};
pub use workloads::{Shuffler, aged_world};
