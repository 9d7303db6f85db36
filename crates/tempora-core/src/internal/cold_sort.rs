//! Sorting, for code that runs as things are loaded or built.
//!
//! The standard library compiles a whole sort for each type and comparison, of several kilobytes.
//! These share one, which matters to a program that a browser must download.

use std::cmp::Ordering;

/// Stable sorts that allocate and compare through a pointer, and so suit neither a step nor a whole world.
pub trait ColdSort<T> {
    /// Like [`slice::sort_by`].
    fn cold_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Like [`slice::sort_by_key`].
    fn cold_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.cold_sort_by(|a, b| key(a).cmp(&key(b)));
    }

    /// Like [`slice::sort`].
    fn cold_sort(&mut self)
    where
        T: Ord,
    {
        self.cold_sort_by(T::cmp);
    }
}

impl<T> ColdSort<T> for [T] {
    fn cold_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sorted_indices(self.len(), &|a, b| compare(&self[a], &self[b]));
        permute(sources, &mut |a, b| self.swap(a, b));
    }
}

/// Where each item of the sorted slice comes from. Empty if it is in order already.
#[inline(never)]
fn sorted_indices(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..len).all(|index| compare(index - 1, index).is_le()) {
        return Vec::new();
    }
    let mut sources = Vec::from_iter(0..len);
    sources.sort_by(|&a, &b| compare(a, b));
    sources
}

/// Brings each item from its source, one cycle at a time.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn it_agrees_with_the_stable_sort() {
        let mut rng = Rng::new(1);
        for len in 0..200 {
            let mut items = Vec::from_iter((0..len).map(|index| (rng.below(20), index)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            for _ in 0..2 {
                items.cold_sort_by_key(|item| item.0);
                assert_eq!(items, expected);
            }
        }
    }
}
