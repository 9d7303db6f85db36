//! Putting a step's events in order.

use crate::Time;

/// Shorter lists are not worth spreading into buckets.
const FEWEST_BUCKETED: usize = 64;

/// Sorts `events` by `key`: a time, then whatever breaks ties. Equal keys keep their order.
///
/// A step's events are spread over a short span, so they are first dealt into buckets by time,
/// which is linear. `scratch` is working space: reuse it, and nothing is allocated.
pub fn sort_by_time<E, K: Ord>(
    events: &mut [E],
    scratch: &mut Vec<u32>,
    key: impl Fn(&E) -> (Time, K),
) {
    if events.is_sorted_by_key(&key) {
        return;
    }
    let count = events.len();
    scratch.clear();
    scratch.resize(3 * count + 1, 0);
    let (order, rest) = scratch.split_at_mut(count);
    let (bucket_of, ends) = rest.split_at_mut(count);
    let by_key = |&index: &u32| (key(&events[index as usize]), index);

    if count < FEWEST_BUCKETED {
        order.iter_mut().zip(0..).for_each(|(place, index)| *place = index);
        order.sort_unstable_by_key(by_key);
    } else {
        let times = || events.iter().map(|event| key(event).0.ticks());
        let (first, last) =
            times().fold((i64::MAX, i64::MIN), |(low, high), time| (low.min(time), high.max(time)));
        let buckets_per_tick = (count - 1) as f64 / last.abs_diff(first).max(1) as f64;
        for (bucket, time) in bucket_of.iter_mut().zip(times()) {
            *bucket = (time.abs_diff(first) as f64 * buckets_per_tick) as u32;
            ends[*bucket as usize + 1] += 1;
        }
        for bucket in 1..=count {
            ends[bucket] += ends[bucket - 1];
        }
        for (&bucket, index) in bucket_of.iter().zip(0..) {
            order[ends[bucket as usize] as usize] = index;
            ends[bucket as usize] += 1;
        }
        let mut start = 0;
        for &end in &ends[..count] {
            if end - start > 1 {
                order[start as usize..end as usize].sort_unstable_by_key(by_key);
            }
            start = end;
        }
    }
    permute(events, order);
}

/// Moves `items[order[i]]` to place `i`, by following each cycle of the permutation once.
fn permute<E>(items: &mut [E], order: &mut [u32]) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut order[place], place as u32) as usize;
            if source == start || source == place {
                break;
            }
            items.swap(place, source);
            place = source;
        }
    }
}
