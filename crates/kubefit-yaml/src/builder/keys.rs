//! Leaves each key in a map once: whatever comes later wins, be it a repeated key or a merge.

use foldhash::{HashMap, HashMapExt};

use super::Builder;
use crate::error::Parsed;
use crate::tree::{Content, Slot, key_hash, key_mark};
use crate::written::Overridden;
use crate::{Error, NodeId, Problem, Remark, Sort, Span, Style};

/// Up to this many keys, comparing them is quicker than hashing them.
const FEW_KEYS: usize = 48;

#[derive(Clone, Copy)]
struct Candidate {
    key: Slot,
    value: Slot,
    /// The `<<` that brought it.
    merge: Option<Span>,
}

impl Builder<'_> {
    /// Gives the marks of the keys.
    #[inline]
    pub(super) fn settle_keys(&mut self, first: usize) -> Parsed<u16> {
        match self.marks_if_plainly_distinct(&self.pending[first..]) {
            Some(marks) => Ok(marks),
            None => self.settle_slowly(first).map(|()| u16::MAX),
        }
    }

    /// None unless there are just a few keys, all different and all stored as they are spelt.
    fn marks_if_plainly_distinct(&self, children: &[Slot]) -> Option<u16> {
        if children.len() > 2 * FEW_KEYS {
            return None;
        }
        let source = self.source.as_bytes();
        let (mut marks, mut seen) = (0, 0_u64);
        for (index, [key, _]) in children.as_chunks().0.iter().enumerate() {
            let Content::Source(span) = key.content else {
                return None;
            };
            let name = &source[span.range()];
            let fingerprint = 1 << (key_hash(name) % 64);
            let is_same = |other: &Slot| matches!(other.content, Content::Source(at) if source[at.range()] == *name);
            if seen & fingerprint != 0 && children[..2 * index].iter().step_by(2).any(is_same) {
                return None;
            }
            seen |= fingerprint;
            marks |= key_mark(name);
        }
        Some(marks)
    }

    #[inline(never)]
    fn settle_slowly(&mut self, first: usize) -> Parsed<()> {
        let candidates = self.candidates(first)?;
        let mut latest = HashMap::with_capacity(candidates.len());
        let mut replaced_by = vec![None; candidates.len()];
        let mut overrides = vec![false; candidates.len()];
        for (index, candidate) in candidates.iter().enumerate() {
            if let Some(earlier) = latest.insert(self.text(candidate.key.content), index) {
                replaced_by[earlier] = Some(index);
                overrides[index] = true;
            }
        }

        // Going backwards, the node of the key that wins is known by the time that its losers come up.
        let winners = latest.len();
        let mut next_id = self.slots.len() + 2 * winners;
        let mut ids = vec![NodeId(0); candidates.len()];
        for (index, candidate) in candidates.iter().enumerate().rev() {
            let remark = if let Some(later) = replaced_by[index] {
                ids[index] = ids[later];
                if candidate.merge.is_none() {
                    self.overridden.push(Overridden {
                        key: candidate.key.span,
                        value: candidate.value,
                        winner: ids[index],
                    });
                }
                self.remark_on_loss(ids[index], candidate, &candidates[later])
            } else {
                next_id -= 2;
                ids[index] = NodeId(next_id as u32);
                self.is_converted(candidate)
                    .then_some(Remark::KeyConverted { key: ids[index] })
            };
            self.remarks.extend(remark);
        }

        self.pending.truncate(first);
        for (index, winner) in candidates
            .iter()
            .enumerate()
            .filter(|(index, _)| replaced_by[*index].is_none())
        {
            let key = Slot {
                merged: winner.merge.is_some(),
                overrides: overrides[index],
                ..winner.key
            };
            self.pending.extend([key, winner.value]);
        }
        Ok(())
    }

    /// The entries in the order in which they take effect, with merges spread out.
    fn candidates(&mut self, first: usize) -> Parsed<Vec<Candidate>> {
        let mut candidates = Vec::new();
        for entry in self.pending[first..].chunks_exact(2) {
            let (key, value) = (entry[0], entry[1]);
            if !matches!(key.content, Content::Merge) {
                candidates.push(Candidate {
                    key,
                    value,
                    merge: None,
                });
                continue;
            }
            let maps = match value.content {
                Content::List { first, end } if !value.shared => {
                    &self.slots[first as usize..end as usize]
                }
                _ => &entry[1..],
            };
            // Within one list it is the first map that wins.
            for map in maps.iter().rev() {
                let Content::Map { first, end, .. } = map.content else {
                    return Error::new(Problem::BadMerge, key.span).raise();
                };
                let merged = self.slots[first as usize..end as usize].chunks_exact(2);
                candidates.extend(merged.map(|pair| Candidate {
                    key: pair[0],
                    value: pair[1],
                    merge: Some(key.span),
                }));
            }
        }
        if self.is_yaml_1_2 {
            candidates.sort_on(|candidate| candidate.merge.is_none());
        }
        // Merges inside merges move the same entries again and again.
        let merges = candidates.iter().filter_map(|candidate| candidate.merge);
        if let Some(first_merge) = merges.clone().next() {
            self.charge_for_copy(merges.count() * 2 * size_of::<Slot>())
                .map_err(|limit| Error::new(limit, first_merge))?;
        }
        Ok(candidates)
    }

    fn remark_on_loss(&self, key: NodeId, loser: &Candidate, winner: &Candidate) -> Option<Remark> {
        let earlier = loser.key.span;
        match (loser.merge, winner.merge) {
            (Some(_), _) => None,
            (None, None) => Some(Remark::DuplicateKey {
                key,
                earlier,
                later: winner.key.span,
            }),
            (None, Some(merge)) => (self.spelling(loser.value) != self.spelling(winner.value))
                .then_some(Remark::MergeOverwrites {
                    key,
                    earlier,
                    merge,
                }),
        }
    }

    fn is_converted(&self, Candidate { key, merge, .. }: &Candidate) -> bool {
        let is_written_bare = merge.is_none() && !key.shared && key.style == Style::Plain;
        let spelling = self.spelling(*key);
        // kustomize fails on any key that is no string, even if it would keep its spelling.
        let is_no_string = self.is_yaml_1_2 && matches!(key.content, Content::Decoded(_));
        is_written_bare
            && (is_no_string || spelling != self.text(key.content))
            && !spelling.contains(char::is_whitespace)
    }

    fn spelling(&self, slot: Slot) -> &str {
        &self.source[slot.span.range()]
    }
}
