//! Labels, and the selectors that match them.

use kubefit_yaml::Node;

use super::names::{LABEL_KEY, LABEL_VALUE};
use crate::inspection::Cursor;

impl Cursor<'_> {
    /// A map of labels, or a selector that is just such a map.
    pub fn labels(self) -> Self {
        for (key, value) in self.entries() {
            key.is(&LABEL_KEY);
            value.is(&LABEL_VALUE);
        }
        self
    }

    /// A selector with `matchLabels` and `matchExpressions`.
    pub fn label_selector(self) -> Self {
        // 1.27 began to check the values of every selector's conditions.
        self.selector_with(|| self.target().since(27))
    }

    /// A selector whose values every release checks.
    pub fn strict_label_selector(self) -> Self {
        self.selector_with(|| true)
    }

    fn selector_with(self, checks_values: impl Fn() -> bool) -> Self {
        self.get("matchLabels").labels();
        for requirement in self.get("matchExpressions").items() {
            requirement.need("key").is(&LABEL_KEY);
            let values = requirement.set_requirement();
            if values
                .items()
                .any(|value| !LABEL_VALUE.accepts(value.text()))
                && checks_values()
            {
                values.each_is(&LABEL_VALUE);
            }
        }
        self
    }

    /// Checks that `operator` suits `values`, and returns the values.
    pub fn set_requirement(self) -> Self {
        match self
            .need("operator")
            .one_of(&["In", "NotIn", "Exists", "DoesNotExist"])
            .text()
        {
            "In" | "NotIn" => {
                return self.need_when("values", "when `operator` is `In` or `NotIn`");
            }
            "" => {}
            _ => self
                .get("values")
                .unless_empty()
                .forbid("when `operator` is `Exists` or `DoesNotExist`"),
        }
        self.get("values").unset()
    }
}

/// Whether a label's value, or its absence, meets one item of `matchExpressions`.
pub fn meets(requirement: Node<'_>, value: Option<&str>) -> bool {
    let mut values = requirement.get("values").into_iter().flat_map(Node::items);
    let listed =
        value.is_some_and(|value| values.any(|item| item.as_str().unwrap_or_default() == value));
    match requirement.get("operator").and_then(Node::as_str) {
        Some("In") => listed,
        Some("NotIn") => !listed,
        Some("Exists") => value.is_some(),
        _ => value.is_none(),
    }
}
