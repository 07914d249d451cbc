//! The one place where the core spreads work over threads. Results keep their order.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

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
