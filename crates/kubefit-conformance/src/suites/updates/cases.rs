//! Pairs of an old and a new manifest: those that the fixtures list, and seeded ones.

use fastrand::Rng;
use serde_json::Value;

use crate::fixtures::bundles::name_of;
use crate::fixtures::updates::Family;
use crate::suites::mutations::mutants;

pub(super) struct Case<'a> {
    pub name: String,
    pub family: &'a Family,
    pub previous: Value,
    pub manifest: Value,
    /// The old manifest of a seeded case may be invalid.
    pub is_seeded: bool,
}

impl Case<'_> {
    /// Gives the object a name that is part of no other, since that is how a program's refusals are told apart.
    fn numbered(mut self, number: usize) -> Self {
        // An address is its own name.
        if self.previous["kind"] != "IPAddress" {
            let sort = if self.is_seeded { "seeded" } else { "listed" };
            let name = format!("{}-{sort}-{number:05}", name_of(&self.previous));
            self.previous["metadata"]["name"] = name.clone().into();
            self.manifest["metadata"]["name"] = name.into();
        }
        self
    }
}

pub(super) fn listed(families: &[Family]) -> Vec<Case<'_>> {
    let changes = families
        .iter()
        .flat_map(|family| family.changes.iter().map(move |change| (family, change)));
    let case = |(number, (family, change)): (_, (_, &Value))| {
        Case {
            manifest: Family::changed(family, change),
            name: format!("{} changed by {change}", family.name),
            family,
            previous: family.previous.clone(),
            is_seeded: false,
        }
        .numbered(number)
    };
    changes.enumerate().map(case).collect()
}

/// Every fifth case, and all that have a second field manager. Five seeds in a row cover them all.
pub(super) fn sample(cases: Vec<Case<'_>>, seed: u64) -> Vec<Case<'_>> {
    let is_chosen = |(number, case): &(u64, Case<'_>)| {
        number % 5 == seed % 5 || case.family.meanwhile.has_second_manager()
    };
    (0..)
        .zip(cases)
        .filter(is_chosen)
        .map(|(_, case)| case)
        .collect()
}

/// Each goes from one of a family's manifests to another. In every third, that one has a mutation too.
pub(super) fn seeded(families: &[Family], seed: u64, count: usize) -> Vec<Case<'_>> {
    let mut rng = Rng::with_seed(seed);
    let starts = listed(families);
    let case = |number| {
        let start = rng.choice(&starts)?;
        let family = start.family;
        let mut manifest = match family.changes.get(rng.usize(..=family.changes.len())) {
            Some(change) => family.changed(change),
            None => family.previous.clone(),
        };
        if number % 3 == 0 {
            let (_, text) = mutants(&[("", manifest.clone())], rng.u64(..), 1).pop()?;
            let mutant: Value = serde_json::from_str(&text).ok()?;
            manifest = Some(mutant).filter(|mutant| mutant["metadata"] == manifest["metadata"])?;
        }
        // What happens meanwhile is written for the family's own object.
        let mut previous = match family.meanwhile.requests().next() {
            Some(_) => start.previous.clone(),
            None => start.manifest.clone(),
        };
        previous["metadata"]["name"] = name_of(&family.previous).into();
        let case = Case {
            name: format!("{}, seeded change {number}", family.name),
            family,
            previous,
            manifest,
            is_seeded: true,
        };
        // A second case for one address would meet the first one's object.
        (case.previous["kind"] != "IPAddress").then(|| case.numbered(number))
    };
    (0..count).filter_map(case).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::fixtures::updates::families;

    #[test]
    fn each_case_changes_an_object_of_its_own() {
        let families = families(34).unwrap();
        let mut cases = listed(&families);
        assert!(cases.iter().all(|case| case.previous != case.manifest));
        cases.extend(seeded(&families, 1, 300));
        let names: BTreeSet<_> = cases.iter().map(|case| name_of(&case.manifest)).collect();
        assert_eq!(names.len(), cases.len());
    }
}
