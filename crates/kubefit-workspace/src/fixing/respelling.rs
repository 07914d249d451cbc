//! Corrects the keys and values that a source has to the letter.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use kubefit::{AppliedFix, Diagnostic, File, PositionIndex, TextEdit};
use kubefit_yaml::Span;

use super::wishes::Wish;
use super::{Attempt, Fixer, is_skipped};
use crate::placing::respellings;

/// One repair may uncover the next.
const MOST_ROUNDS: usize = 5;

struct Respelling {
    /// There is at least one, and all are in the file that `applied` names.
    edits: Vec<TextEdit>,
    applied: AppliedFix,
}

impl Fixer<'_> {
    pub(super) fn respell(&mut self) {
        let mut owners = BTreeSet::from_iter(0..self.bundles.len());
        let mut refused = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let wishes = owners.iter().flat_map(|owner| self.respellings_of(*owner));
            let mut wishes: Vec<_> = wishes
                .filter(|wish| !refused.contains(&wish.detail.applied))
                .collect();
            owners = wishes.iter().map(|wish| wish.owner).collect();
            // One word may have reached several objects. From the end of a file, edits leave the earlier places alone.
            let place = |it: &Wish<Respelling>| (it.files.clone(), it.detail.edits[0].range.start);
            wishes.sort_by_cached_key(|wish| Reverse(place(wish)));
            wishes.dedup_by_key(|wish| place(wish));
            let left = self.grant(wishes, Self::respelt);
            refused.extend(left.into_iter().map(|wish| wish.detail.applied));
        }
    }

    fn respellings_of(&self, owner: usize) -> Vec<Wish<Respelling>> {
        let bundle = &self.bundles[owner];
        let Some(rendering) = bundle
            .rendering
            .as_ref()
            .filter(|_| self.only.is_in(bundle))
        else {
            return Vec::new();
        };
        let findings = bundle.checker.check(&rendering.documents).diagnostics;
        let is_wanted = |finding: &&Diagnostic| {
            let fix = finding.fix.as_ref();
            fix.is_some_and(|fix| fix.safe || self.allow_unsafe)
        };
        let wanted: Vec<_> = findings.iter().filter(is_wanted).collect();
        let fixes = respellings(self.workspace, rendering, &wanted).into_iter();
        let wishes = fixes.filter_map(|(finding, fix)| {
            let file = fix.edits.first()?.file.clone();
            (self.only.makes(&fix.edits) && !is_skipped(self.workspace, &file)).then(|| Wish {
                owner,
                files: vec![file.clone()],
                detail: Respelling {
                    edits: fix.edits,
                    applied: AppliedFix {
                        rule: finding.rule.clone(),
                        title: fix.title,
                        safe: fix.safe,
                        file,
                        object: finding.object.clone(),
                    },
                },
            })
        });
        wishes.collect()
    }

    fn respelt(&self, wishes: &[Wish<Respelling>]) -> Attempt {
        let mut attempt = Attempt::default();
        for own in wishes.chunk_by(|a, b| a.files == b.files).rev() {
            let rendering = self.bundles[own[0].owner].rendering.as_ref();
            let Some(file) = rendering.and_then(|it| it.source(&own[0].files[0])) else {
                continue;
            };
            let positions = PositionIndex::new(&file.text);
            let edits = own.iter().rev().flat_map(|wish| &wish.detail.edits);
            let edits = edits.filter_map(|TextEdit { range, text, .. }| {
                let (start, end) = (
                    positions.byte_at(range.start)?,
                    positions.byte_at(range.end)?,
                );
                Some((Span::new(start, end), text.as_str()))
            });
            let text = Span::replace_all(&file.text, edits);
            attempt
                .changes
                .add(file.clone(), File::new(&file.name, text));
            for wish in own.iter().rev() {
                attempt.owners.push(wish.owner);
                attempt.applied.push(wish.detail.applied.clone());
            }
        }
        attempt
    }
}
