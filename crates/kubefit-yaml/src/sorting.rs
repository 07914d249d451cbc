//! Sorting with one copy of the algorithm.
//!
//! The standard library compiles its sort again for each type or caller, and collecting into a `BTreeMap` or a
//! `BTreeSet` sorts too. Each copy adds about 2 kB to what every visitor of the page downloads.

use std::cmp::Ordering;

pub trait Sort<T> {
    /// Items with equal keys keep their order.
    fn sort_on<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn sort_on<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<_> = self.iter().map(key).collect();
        let compare = |a: usize, b: usize| keys[a].cmp(&keys[b]);
        sort(self.len(), &compare, &mut |a, b| self.swap(a, b));
    }
}

pub trait InsertAll: Iterator + Sized {
    /// As `collect`, for a `BTreeMap` or a `BTreeSet`.
    fn insert_all<C: Default + Extend<Self::Item>>(self) -> C {
        let mut collection = C::default();
        collection.extend(self);
        collection
    }
}

impl<I: Iterator> InsertAll for I {}

/// `compare` takes the indexes that items had at the start.
fn sort(
    length: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
    swap: &mut dyn FnMut(usize, usize),
) {
    let mut sources = Vec::from_iter(0..length);
    sources.sort_by(|a, b| compare(*a, *b));
    for start in 0..length {
        // The item at `start` is handed along its cycle, and each place that it leaves is settled.
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Sort;

    #[test]
    fn sorts_as_the_standard_library_does() {
        for number in 0..5_usize.pow(5) {
            let digit = |place| (number / 5_usize.pow(place) % 5, place);
            let mut items = [0, 1, 2, 3, 4].map(digit);
            let mut expected = items;
            expected.sort_by_key(|(key, _)| *key);
            items.sort_on(|(key, _)| *key);
            assert_eq!(items, expected);
        }
    }
}
