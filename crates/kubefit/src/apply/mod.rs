//! Applies a bundle, step by step, to a model of the cluster.

use crate::Rule;
use crate::bundle::Bundle;
use crate::finding::Finding;
use crate::target::Target;

pub(crate) static RULES: &[&Rule] = &[];

pub(crate) fn simulate(
    _bundle: &Bundle,
    _findings: &[Finding],
    _installed: &Bundle,
    _target: &Target<'_>,
) -> Vec<Finding> {
    Vec::new()
}
