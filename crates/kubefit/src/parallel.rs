//! The one place where work is spread over threads. Results keep their order.

#[cfg(feature = "parallel")]
pub(crate) fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(usize, &'a T) -> R + Sync) -> Vec<R> {
    use rayon::prelude::*;
    // A single item is not worth starting the pool for.
    if let [item] = items {
        return vec![work(0, item)];
    }
    items.par_iter().enumerate().map(|(index, item)| work(index, item)).collect()
}

#[cfg(not(feature = "parallel"))]
pub(crate) fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(usize, &'a T) -> R + Sync) -> Vec<R> {
    items.iter().enumerate().map(|(index, item)| work(index, item)).collect()
}
