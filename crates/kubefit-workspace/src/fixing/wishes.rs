//! Finds out which of many wishes a bundle objects to, in few attempts.

use std::collections::{BTreeMap, BTreeSet};

/// After a bundle has objected so often, all that it casts doubt on is refused. Each objection costs a rendering.
const MOST_OBJECTIONS: usize = 40;

/// Something that one bundle wants repaired, and that is granted or refused as a whole.
pub(super) struct Wish<T> {
    pub owner: usize,
    /// Where the fault is written.
    pub files: Vec<String>,
    pub detail: T,
}

/// Why one bundle does not take an attempt.
pub(super) struct Objection {
    pub bundle: usize,
    /// The files from which the objects came that changed in other ways than by a repair.
    pub origins: BTreeSet<String>,
    /// All files that go into the bundle.
    pub sources: BTreeSet<String>,
}

/// Hands out groups of wishes to try. Those of one file come in the order in which they were given.
pub(super) struct Sorter<T> {
    /// The last is next.
    groups: Vec<Vec<Wish<T>>>,
    objection_counts: BTreeMap<usize, usize>,
    pub refused: Vec<Wish<T>>,
}

impl<T> Wish<T> {
    fn is_in(&self, files: &BTreeSet<String>) -> bool {
        self.files.iter().any(|file| files.contains(file))
    }
}

impl<T> Sorter<T> {
    pub fn new(wishes: Vec<Wish<T>>) -> Self {
        Self {
            groups: vec![wishes],
            objection_counts: BTreeMap::new(),
            refused: Vec::new(),
        }
    }

    pub fn next_group(&mut self) -> Option<Vec<Wish<T>>> {
        std::iter::from_fn(|| self.groups.pop()).find(|group| !group.is_empty())
    }

    /// Takes back a group that has failed. What is left of it comes again in smaller groups.
    pub fn divide(&mut self, mut group: Vec<Wish<T>>, objections: &[Objection]) {
        let size = group.len();
        let origins: BTreeSet<_> = objections.iter().flat_map(|it| &it.origins).collect();
        let mut blamed = BTreeSet::new();
        for origin in origins {
            let wishes: Vec<_> = group
                .extract_if(.., |wish| wish.files.contains(origin))
                .collect();
            if !wishes.is_empty() {
                blamed.insert(origin.clone());
                let objection = objections.iter().find(|it| it.origins.contains(origin));
                self.halve(wishes, objection.map(|it| it.bundle));
            }
        }
        let is_explained = |objection: &&Objection| !objection.origins.is_disjoint(&blamed);
        for objection in objections.iter().filter(|it| !is_explained(it)) {
            let suspects: Vec<_> = group
                .extract_if(.., |wish| wish.is_in(&objection.sources))
                .collect();
            match suspects.len() == size {
                true => self.halve(suspects, Some(objection.bundle)),
                false => self.groups.push(suspects),
            }
        }
        match group.len() == size {
            true => self.halve(group, objections.first().map(|it| it.bundle)),
            false => self.groups.push(group),
        }
    }

    /// At least one of these wishes is at fault.
    fn halve(&mut self, mut wishes: Vec<Wish<T>>, objector: Option<usize>) {
        if wishes.len() > 1 && objector.is_some_and(|bundle| self.may_object_again(bundle)) {
            let second = wishes.split_off(wishes.len() / 2);
            self.groups.extend([second, wishes]);
        } else {
            self.refused.append(&mut wishes);
        }
    }

    fn may_object_again(&mut self, bundle: usize) -> bool {
        let count = self.objection_counts.entry(bundle).or_default();
        *count += 1;
        *count <= MOST_OBJECTIONS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A hundred wishes, each in a file of its own. Gives the number of attempts, and the wishes that are refused.
    fn sort(harmful: &[usize], names_origins: bool) -> (usize, Vec<usize>) {
        let wish = |detail: usize| Wish {
            owner: 0,
            files: vec![detail.to_string()],
            detail,
        };
        let mut sorter = Sorter::new((0..100).map(wish).collect());
        let (mut attempts, mut granted) = (0, 0);
        while let Some(group) = sorter.next_group() {
            attempts += 1;
            let culprits = group.iter().filter(|wish| harmful.contains(&wish.detail));
            let culprits: BTreeSet<_> = culprits.flat_map(|wish| wish.files.clone()).collect();
            if culprits.is_empty() {
                granted += group.len();
                continue;
            }
            let objection = Objection {
                bundle: 0,
                origins: culprits.into_iter().filter(|_| names_origins).collect(),
                sources: (0..100).map(|file| file.to_string()).collect(),
            };
            sorter.divide(group, &[objection]);
        }
        let mut refused: Vec<_> = sorter.refused.iter().map(|wish| wish.detail).collect();
        refused.sort_unstable();
        assert_eq!(granted + refused.len(), 100);
        (attempts, refused)
    }

    #[test]
    fn harmless_wishes_take_one_attempt() {
        assert_eq!(sort(&[], false), (1, vec![]));
    }

    #[test]
    fn wishes_that_an_objection_names_take_one_more() {
        assert_eq!(sort(&[3, 50, 99], true), (2, vec![3, 50, 99]));
    }

    #[test]
    fn others_are_found_by_halving() {
        let (attempts, refused) = sort(&[3, 99], false);
        assert_eq!(refused, [3, 99]);
        assert!(attempts < 30, "{attempts}");
    }

    #[test]
    fn a_bundle_that_objects_to_everything_is_not_asked_for_ever() {
        let (attempts, refused) = sort(&Vec::from_iter(0..100), false);
        assert_eq!((attempts, refused.len()), (2 * MOST_OBJECTIONS + 1, 100));
    }
}
