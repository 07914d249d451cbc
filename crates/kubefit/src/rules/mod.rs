//! Every rule of every crate, and the comments that silence rules by name.

mod bundles;
mod ignore_comment;
mod rejection;

use kubefit_model::{Rule, Sort, closest, quoted};

pub use self::bundles::{BUNDLE_ORDER, BUNDLE_RULES, BUNDLE_UNCHECKED, RENDER_FAILED};
pub use self::ignore_comment::IgnoreComments;
pub(crate) use self::ignore_comment::silences;
pub(crate) use self::rejection::rejected_objects;
use crate::reading;

/// Every rule, sorted by name.
pub fn all_rules() -> Vec<&'static Rule> {
    let mut rules = [
        reading::RULES,
        kubefit_server::DECODING_RULES,
        kubefit_server::BUILT_IN_RULES,
        kubefit_server::CUSTOM_RULES,
        kubefit_server::REFERENCE_RULES,
        kubefit_apply::RULES,
        BUNDLE_RULES,
        &[&ignore_comment::IGNORE_COMMENT_INVALID],
        &[&crate::check::CLUSTER_UNCHECKED],
        &[&rejection::KIND_REJECTED],
    ]
    .concat();
    rules.sort_on(|rule| rule.name);
    rules
}

pub fn rule_named(name: &str) -> Option<&'static Rule> {
    all_rules().into_iter().find(|rule| rule.name == name)
}

/// The error says that there is no such rule, and which one may have been meant.
pub(crate) fn known_rule(name: &str) -> Result<&'static Rule, String> {
    rule_named(name).ok_or_else(|| {
        let near = closest(name, all_rules().iter().map(|rule| rule.name));
        let hint = near.map(|near| format!(": did you mean `{near}`?"));
        format!("unknown rule {}{}", quoted(name), hint.unwrap_or_default())
    })
}
