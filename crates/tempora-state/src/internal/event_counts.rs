//! The counts that stand for the events that a very long step leaves out.

use std::collections::BTreeMap;

use crate::AnimatorEventKind::{self, Looped, Omitted, StatesSkipped};

/// Sums up `left_out`: the plays of each clip, then the skipped states, then all else.
pub fn count_events(
    left_out: impl Iterator<Item = AnimatorEventKind>,
) -> impl Iterator<Item = AnimatorEventKind> {
    let (mut plays, mut states, mut others) = (BTreeMap::new(), 0_u64, 0_u64);
    for kind in left_out {
        let (sum, count) = match kind {
            Looped { clip, count } => (plays.entry(clip).or_default(), count),
            StatesSkipped { count } => (&mut states, count),
            Omitted { count } => (&mut others, count),
            _ => (&mut others, 1),
        };
        *sum = sum.saturating_add(count);
    }
    (plays.into_iter().map(|(clip, count)| Looped { clip, count }))
        .chain((states > 0).then_some(StatesSkipped { count: states }))
        .chain((others > 0).then_some(Omitted { count: others }))
}
