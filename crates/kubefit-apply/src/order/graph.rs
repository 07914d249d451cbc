//! What must happen before what.

use foldhash::HashSet;
use kubefit_model::Sort;

use crate::inventory::ItemId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Vertex {
    Applied(ItemId),
    /// Reaching this takes a wait, and so a later round.
    Ready(ItemId),
    /// The webhook with this index is in place and can answer.
    Answering(usize),
}

/// Each needs the next, and the last needs the first.
pub(super) struct Cycle(pub Vec<Vertex>);

pub(super) struct Graph {
    items: usize,
    needs: Vec<Vec<Vertex>>,
    /// For each item that is waited for, what it does for those who wait.
    purposes: Vec<&'static str>,
}

impl Graph {
    pub fn new(items: usize, webhooks: usize) -> Self {
        Self {
            items,
            needs: vec![Vec::new(); 2 * items + webhooks],
            purposes: vec![""; items],
        }
    }

    pub fn len(&self) -> usize {
        self.needs.len()
    }

    pub fn index(&self, vertex: Vertex) -> usize {
        match vertex {
            Vertex::Applied(id) => id,
            Vertex::Ready(id) => self.items + id,
            Vertex::Answering(webhook) => 2 * self.items + webhook,
        }
    }

    pub fn add(&mut self, vertex: Vertex, needed: Vertex) {
        let index = self.index(vertex);
        self.needs[index].push(needed);
    }

    /// `purpose` completes a sentence about the object that waits. True if this is the first wait for the item.
    pub fn add_wait(&mut self, vertex: Vertex, awaited: ItemId, purpose: &'static str) -> bool {
        self.add(vertex, Vertex::Ready(awaited));
        let is_first = self.purposes[awaited].is_empty();
        if is_first {
            self.purposes[awaited] = purpose;
            self.add(Vertex::Ready(awaited), Vertex::Applied(awaited));
        }
        is_first
    }

    /// The indexes of the vertices that `start` needs, however indirectly.
    pub fn needed_by(&self, start: Vertex) -> HashSet<usize> {
        let mut found = HashSet::default();
        let mut pending = vec![start];
        while let Some(vertex) = pending.pop() {
            let needs = self.needs[self.index(vertex)].iter();
            pending.extend(needs.filter(|needed| found.insert(self.index(**needed))));
        }
        found
    }

    /// For each item, whether anything has to come after it.
    pub fn has_followers(&self) -> Vec<bool> {
        let mut has_followers = vec![false; self.items];
        for needed in self.needs.iter().flatten() {
            if let Vertex::Applied(id) = *needed {
                has_followers[id] = true;
            }
        }
        has_followers
    }

    /// The items that an object waits for, with their purposes, less those that are placed already.
    pub fn waits_of(&self, id: ItemId, is_placed: &mut [bool]) -> Vec<(ItemId, &'static str)> {
        let mut waits = Vec::new();
        self.collect_waits(Vertex::Applied(id), is_placed, &mut waits);
        waits
    }

    fn collect_waits(
        &self,
        vertex: Vertex,
        is_placed: &mut [bool],
        waits: &mut Vec<(ItemId, &'static str)>,
    ) {
        for &needed in self.needs[self.index(vertex)]
            .iter()
            .filter(|needed| !matches!(needed, Vertex::Applied(_)))
        {
            if !std::mem::replace(&mut is_placed[self.index(needed)], true) {
                self.collect_waits(needed, is_placed, waits);
                if let Vertex::Ready(id) = needed {
                    waits.push((id, self.purposes[id]));
                }
            }
        }
    }

    /// The items with their rounds, each as early as it can be. Within a round they keep the order of the input,
    /// except that what one needs is pulled ahead of it.
    pub fn sort(&self, left_out: &[bool]) -> Result<Vec<(usize, ItemId)>, Cycle> {
        let mut by_round = self.walk((0..self.items).filter(|&id| !left_out[id]).collect())?;
        // The second walk goes round by round. Otherwise an object of a later round would pull what it
        // needs ahead of the other objects of an earlier round.
        by_round.sort_on(|it| *it);
        self.walk(by_round.into_iter().map(|(_, id)| id).collect())
    }

    /// Lists the items in turn, each after what it needs, with their rounds.
    fn walk(&self, starts: Vec<ItemId>) -> Result<Vec<(usize, ItemId)>, Cycle> {
        let mut levels: Vec<Option<usize>> = vec![None; self.len()];
        let mut is_open = vec![false; self.len()];
        let mut sorted = Vec::with_capacity(self.items);
        // A depth-first walk with a stack of its own, since a chain can be as long as the input.
        let mut path: Vec<(Vertex, usize)> = Vec::new();
        for start in starts {
            path.extend(
                levels[start]
                    .is_none()
                    .then_some((Vertex::Applied(start), 0)),
            );
            while let Some((vertex, visited)) = path.pop() {
                let index = self.index(vertex);
                is_open[index] = true;
                if let Some(&next) = self.needs[index].get(visited) {
                    path.push((vertex, visited + 1));
                    if is_open[self.index(next)] {
                        return Err(Cycle(
                            path.iter()
                                .map(|step| step.0)
                                .skip_while(|step| *step != next)
                                .collect(),
                        ));
                    }
                    path.extend(levels[self.index(next)].is_none().then_some((next, 0)));
                    continue;
                }
                let level_after = |needed: &Vertex| {
                    let takes_a_wait =
                        matches!((vertex, needed), (Vertex::Ready(_), Vertex::Applied(_)));
                    levels[self.index(*needed)].unwrap_or(0) + usize::from(takes_a_wait)
                };
                let level = self.needs[index].iter().map(level_after).max().unwrap_or(0);
                (levels[index], is_open[index]) = (Some(level), false);
                if let Vertex::Applied(id) = vertex {
                    sorted.push((level, id));
                }
            }
        }
        Ok(sorted)
    }
}
