//! The rule that every phase reports when it gives up.

use crate::{Finding, Place, rule};

/// For one input. A finding takes a thousand times the memory of the text that causes it.
pub const MOST_FINDINGS: usize = 100_000;

rule! {
    /// The input is too large, nests too deeply, expands too far or has too many faults to be checked.
    ///
    /// kubefit reads files of up to 128 MiB, 500,000 documents and 16,000,000 values, with values nested 400 deep and
    /// aliases that expand to 64 MiB. It stops after 10,000 findings on one object, or 100,000 in all.
    /// kubectl might take more, but what was never checked must not pass. kubectl itself refuses a large document that
    /// is nearly all aliases.
    ///
    /// ```yaml bad
    /// a: &a [x, x, x, x, x, x, x, x, x, x]
    /// b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
    /// c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
    /// d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
    /// ```
    pub LIMIT_EXCEEDED = "limit-exceeded", Error
    symptom {
        messages: &[
            "Request entity too large: limit is",
            "etcdserver: request is too large",
            "document contains excessive aliasing",
        ],
        cause: "an object is too large to be sent or stored",
        remedy: "split it, or keep its data outside the cluster",
    }
}

impl Finding {
    /// Says that [`MOST_FINDINGS`] ended the check at this place.
    pub fn too_many(place: Place) -> Self {
        let message =
            format!("kubefit stops after {MOST_FINDINGS} findings, so the rest was not checked");
        let mut finding = Self::new(&LIMIT_EXCEEDED, place, message);
        finding.help("correct these, and check again");
        finding
    }
}
