//! What the workloads of endless yoyos have in common.

use tempora_bench::{Motion, Workload};

/// The motion of each entity, by its number, if the workload is one of yoyos.
pub fn motion_of(workload: Workload) -> Option<fn(usize) -> Motion> {
    match workload {
        Workload::Uniform => Some(Motion::uniform),
        Workload::Grouped => Some(Motion::grouped),
        Workload::Mixed | Workload::Shuffled | Workload::Aged => Some(Motion::mixed),
        _ => None,
    }
}
