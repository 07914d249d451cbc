//! The one place where the core spreads work over threads. Results keep their order.

use std::sync::atomic::{AtomicUsize, Ordering};

#[cfg(feature = "parallel")]
use rayon::prelude::*;

pub const HAS_THREADS: bool = cfg!(feature = "parallel");

/// Fewer items are not worth starting the threads for.
#[cfg(feature = "parallel")]
const FEWEST_ITEMS: usize = 2;

pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    work: impl Fn(usize, &'a T) -> R + Sync,
) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if items.len() >= FEWEST_ITEMS {
        return items
            .par_iter()
            .enumerate()
            .map(|(index, item)| work(index, item))
            .collect();
    }
    items
        .iter()
        .enumerate()
        .map(|(index, item)| work(index, item))
        .collect()
}

/// As [`map`], but it ends with the result that takes the sum of their sizes past the budget. Which one that is does
/// not depend on the threads.
pub fn map_within<'a, T: Sync, R: Send>(
    items: &'a [T],
    budget: usize,
    work: impl Fn(usize, &'a T) -> R + Sync,
    size: impl Fn(&R) -> usize + Sync,
) -> Vec<R> {
    let spent = AtomicUsize::new(0);
    let early = map(items, |index, item| {
        let result = (spent.load(Ordering::Relaxed) <= budget).then(|| work(index, item))?;
        spent.fetch_add(size(&result), Ordering::Relaxed);
        Some(result)
    });
    // A thread may have spent the budget on later items, so that earlier ones are still to do.
    let (mut results, mut spent) = (Vec::with_capacity(items.len()), 0);
    for (index, result) in early.into_iter().enumerate() {
        if spent > budget {
            break;
        }
        let result = result.unwrap_or_else(|| work(index, &items[index]));
        spent += size(&result);
        results.push(result);
    }
    results
}

/// Two jobs on so many items.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub fn join<A: Send, B: Send>(
    items: usize,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "parallel")]
    if items >= FEWEST_ITEMS {
        return rayon::join(first, second);
    }
    (first(), second())
}
