use tempora_core::internal::{EventSorter, SharedSorter};
use tempora_core::{Rng, Time};

#[test]
fn sorting_by_time_equals_a_stable_sort() {
    let mut rng = Rng::new(3);
    let mut sorter = EventSorter::default();
    for _ in 0..200 {
        let span = 1 << rng.below(63);
        let mut events: Vec<_> = (0..rng.below(400))
            .map(|index| (Time::from_ticks(rng.below(span) as i64 - 5), rng.below(3), index))
            .collect();
        let mut expected = events.clone();
        expected.sort_by_key(|&(time, tie, _)| (time, tie));
        sorter.sort(&mut events, |&(time, tie, _)| (time, tie));
        assert_eq!(events, expected);
    }
}

#[test]
fn sorting_in_spans_equals_a_stable_sort() {
    let (mut rng, mut sorter) = (Rng::new(4), SharedSorter::default());
    for (threads, times) in [(2, 1 << 40), (5, 1000), (64, 3), (3, 1)] {
        let mut events: Vec<_> = (0..21_000)
            .map(|index| (Time::from_ticks(rng.below(times) as i64 - 5), rng.below(3), index))
            .collect();
        let mut expected = events.clone();
        expected.sort_by_key(|&(time, tie, _)| (time, tie));
        let mut shared = 0;
        sorter.sort(
            &mut events,
            |&(time, tie, _)| (time, tie),
            threads,
            |_, spans, sort| {
                for span in spans.rev() {
                    shared += 1;
                    sort(span);
                }
            },
        );
        assert!(events == expected, "{threads} threads");
        assert_eq!(shared, threads.min(5));
    }
}
