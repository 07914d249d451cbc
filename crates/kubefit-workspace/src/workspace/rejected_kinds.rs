//! Slips in the kinds to reject, which would otherwise let everything pass.

use std::collections::BTreeSet;

use kubefit_model::is_one_slip;

use crate::Bundle;

/// A warning on each name that narrowly misses a built-in kind, and that no object has.
pub(super) fn likely_slips(bundles: &[Bundle]) -> Vec<String> {
    let names = bundles.iter().flat_map(|it| &it.options.reject_kinds);
    let names: BTreeSet<_> = names.filter_map(|it| it.rsplit('/').next()).collect();
    let built_in = || kubefit_api::kinds().iter().map(|kind| kind.name);
    let is_in_use = |name: &str| {
        let mut objects = bundles
            .iter()
            .flat_map(|it| it.checker.wanted_objects(&it.files));
        objects.any(|object| object.name.kind == name)
    };
    let warning = |name: &str| {
        let meant = built_in().find(|kind| is_one_slip(name, kind))?;
        (built_in().all(|kind| kind != name) && !is_in_use(name)).then(|| {
            format!(
                "no object has the kind `{name}`, which is to be rejected: did you mean `{meant}`?"
            )
        })
    };
    names.into_iter().filter_map(warning).collect()
}
