//! Tolerations of a node's taints.

use kubefit_api::gates;

use crate::inspection::Cursor;
use crate::vocabulary::names::{LABEL_KEY, LABEL_VALUE};

pub(crate) const EFFECTS: &[&str] = &["NoSchedule", "PreferNoSchedule", "NoExecute"];
const OPERATORS: &[&str] = &["Equal", "Exists"];

pub(crate) fn check_all(tolerations: Cursor<'_>) {
    for toleration in tolerations.items() {
        let (operator, value) = (toleration.get("operator"), toleration.get("value"));
        if operator.text() != "Exists" {
            toleration.need_when("key", "unless `operator` is `Exists`");
        }
        toleration.get("key").is(&LABEL_KEY);
        let gate = &gates::TAINT_TOLERATION_COMPARISON_OPERATORS;
        match operator.text() {
            "Exists" => value.forbid("when `operator` is `Exists`"),
            "" | "Equal" => _ = value.is(&LABEL_VALUE),
            "Lt" | "Gt" if !toleration.target().has_gate(gate) => {
                _ = operator.lacks_gate(gate, OPERATORS)
            }
            "Lt" | "Gt" if value.text().parse::<i64>().is_err() => {
                toleration
                    .get("value")
                    .refuse("it is not a whole number", "write one in quotes");
            }
            "Lt" | "Gt" => {}
            _ => _ = operator.one_of(OPERATORS),
        }
        let effect = toleration.get("effect");
        if effect.one_of(EFFECTS).is_set() == effect.is_set() && effect.text() != "NoExecute" {
            toleration
                .get("tolerationSeconds")
                .forbid("unless `effect` is `NoExecute`");
        }
    }
}
