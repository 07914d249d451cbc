//! Which lines two texts share, found in about linear time.
//!
//! Myers' algorithm takes time with the square of the changes, so it gets only the stretches between anchors.

use std::collections::HashMap;
use std::ops::Range;

use similar::DiffOp;
use similar::algorithms::{Capture, DiffHook, NoFinishHook, Replace, myers};

/// Where neither side has more lines than this, Myers' algorithm is quick, and its result the shortest.
const MOST_COMPARED: usize = 1000;

/// Anchors are first the lines that each side has once. Between those, any that both have equally often will do.
const MOST_OCCURRENCES: [usize; 2] = [1, usize::MAX];

struct Comparison<'a> {
    old: &'a [&'a str],
    new: &'a [&'a str],
    changes: Replace<Capture>,
}

pub(crate) fn changes(
    old: &[&str],
    from: Range<usize>,
    new: &[&str],
    to: Range<usize>,
) -> Vec<DiffOp> {
    let changes = Replace::new(Capture::new());
    let mut comparison = Comparison { old, new, changes };
    comparison.compare(from, to, &MOST_OCCURRENCES);
    let Ok(()) = comparison.changes.finish();
    comparison.changes.into_inner().into_ops()
}

impl Comparison<'_> {
    fn compare(&mut self, from: Range<usize>, to: Range<usize>, most_occurrences: &[usize]) {
        if from.len().max(to.len()) <= MOST_COMPARED || from.is_empty() || to.is_empty() {
            let mut changes = NoFinishHook::new(&mut self.changes);
            let Ok(()) = myers::diff(&mut changes, self.old, from, self.new, to);
            return;
        }
        let [most, others @ ..] = most_occurrences else {
            let Ok(()) = (self.changes).replace(from.start, from.len(), to.start, to.len());
            return;
        };
        let (mut old_start, mut new_start) = (from.start, to.start);
        for (old, new) in longest_rising(self.pairs(from.clone(), to.clone(), *most)) {
            self.compare(old_start..old, new_start..new, others);
            let Ok(()) = self.changes.equal(old, new, 1);
            (old_start, new_start) = (old + 1, new + 1);
        }
        self.compare(old_start..from.end, new_start..to.end, others);
    }

    /// Pairs the occurrences, in turn, of each line that both sides have equally often. Sorted by the old side.
    fn pairs(&self, from: Range<usize>, to: Range<usize>, most: usize) -> Vec<(usize, usize)> {
        let mut places = HashMap::<_, (Vec<_>, Vec<_>)>::new();
        from.for_each(|index| places.entry(self.old[index]).or_default().0.push(index));
        to.for_each(|index| places.entry(self.new[index]).or_default().1.push(index));
        let alike = places
            .into_values()
            .filter(|(old, new)| old.len() == new.len() && old.len() <= most);
        let mut pairs: Vec<_> = alike
            .flat_map(|(old, new)| old.into_iter().zip(new))
            .collect();
        pairs.sort_unstable();
        pairs
    }
}

/// The most pairs that are in order on the new side too.
fn longest_rising(pairs: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
    // For each length, the pair that ends a run of that length the earliest.
    let mut ends: Vec<usize> = Vec::new();
    let mut predecessors = Vec::with_capacity(pairs.len());
    for (index, (_, line)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < *line);
        predecessors.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| predecessors[index]);
    let mut run: Vec<_> = backwards.map(|index| pairs[index]).collect();
    run.reverse();
    run
}

#[cfg(test)]
mod tests {
    use similar::DiffTag;

    use super::*;

    /// How many lines go and come. It checks that the changes turn the one text into the other.
    fn size_of_diff(old: &[String], new: &[String]) -> usize {
        let [old, new] = [old, new].map(|it| Vec::from_iter(it.iter().map(String::as_str)));
        let (mut size, mut old_end, mut new_end) = (0, 0, 0);
        for change in changes(&old, 0..old.len(), &new, 0..new.len()) {
            let (gone, come) = (change.old_range(), change.new_range());
            assert!(gone.is_empty() || gone.start == old_end);
            assert!(come.is_empty() || come.start == new_end);
            (old_end, new_end) = (old_end + gone.len(), new_end + come.len());
            match change.tag() {
                DiffTag::Equal => assert_eq!(old[gone], new[come]),
                _ => size += gone.len() + come.len(),
            }
        }
        assert_eq!((old_end, new_end), (old.len(), new.len()));
        size
    }

    fn documents(lines: &str) -> Vec<String> {
        let document = |number: usize| {
            lines
                .split(' ')
                .map(move |it| it.replace('#', &number.to_string()))
        };
        (0..600).flat_map(document).collect()
    }

    #[test]
    fn a_long_text_gets_a_short_diff() {
        let old = documents("--- v1beta1 name# spec");
        assert_eq!(size_of_diff(&old, &documents("--- v1 name# spec")), 1200);
        assert_eq!(
            size_of_diff(&old, &documents("--- v1beta1 name# spec spec")),
            600
        );
        assert_eq!(
            size_of_diff(&documents("--- a b"), &documents("--- c b")),
            1200
        );
        let mut moved = old.clone();
        moved.rotate_right(4);
        assert!(size_of_diff(&old, &moved) <= 8);
    }

    #[test]
    fn texts_with_nothing_in_common_replace_each_other() {
        assert_eq!(
            size_of_diff(&documents("a# b#"), &documents("c# d# e#")),
            3000
        );
    }
}
