//! Fields that a feature gate turns off.

use kubefit_api::{Gate, gates};
use kubefit_model::rule;
use kubefit_yaml::{Entry, Node, Value};

use crate::inspection::Inspection;

rule! {
    /// The field's feature gate is off, so the server discards the field without a word.
    ///
    /// The object applies, and behaves as if the field were not there. If your cluster has the gate
    /// on, say so in the `featureGates` option.
    ///
    /// ```yaml bad kubernetes=1.32
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   hostUsers: false
    ///   containers: [{name: web, image: nginx}]
    /// ```
    ///
    /// ```yaml good kubernetes=1.33
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   hostUsers: false
    ///   containers: [{name: web, image: nginx}]
    /// ```
    pub(crate) FIELD_DROPPED = "field-dropped", Warning
}

pub(super) fn check(inspection: &Inspection<'_>, entry: Entry<'_>, gate: &Gate) {
    let target = inspection.target;
    // 1.34 brought ContainerRestartRules, which gives this field a meaning on other containers.
    let gate = if is_restart_policy_of_main_container(entry) && target.since(34) {
        &gates::CONTAINER_RESTART_RULES
    } else {
        gate
    };
    if entry.value.is_null() || target.has_gate(gate) {
        return;
    }
    inspection.drop_value(entry.value);
    if changes_nothing(entry) {
        return;
    }
    let (field, name, release) = (entry.name, gate.name, target.release());
    let message = format!(
        "the server silently discards `{field}`, because the feature gate `{name}` is off in \
            {release}"
    );
    let mut help = "if the cluster has the gate on, say so in `featureGates`".to_owned();
    if let Some(later) = gate.on.iter().find(|later| *later > release) {
        help += &format!("; it is on by default from {later}");
    }
    inspection
        .report(&FIELD_DROPPED, entry.key, message)
        .help(help);
}

/// The tables give the gate of `restartPolicy` on init containers. On the other containers, the
/// same field is behind another gate.
fn is_restart_policy_of_main_container(entry: Entry<'_>) -> bool {
    let list = || {
        entry
            .key
            .parent()
            .and_then(Node::parent)
            .and_then(Node::holder)
    };
    entry.name == "restartPolicy" && list().is_some_and(|list| list.name == "containers")
}

/// Whether the field only spells out what happens without the feature.
fn changes_nothing(entry: Entry<'_>) -> bool {
    match (entry.name, entry.value.value()) {
        ("hostUsers" | "allocateLoadBalancerNodePorts", Value::Bool(flag)) => flag,
        (_, Value::Bool(flag)) => !flag,
        ("minReadySeconds" | "maxSurge", Value::Int(0))
        | ("completionMode", Value::Str("NonIndexed"))
        | ("internalTrafficPolicy", Value::Str("Cluster"))
        | ("ipFamilyPolicy", Value::Str("SingleStack"))
        | ("preemptionPolicy", Value::Str("PreemptLowerPriority"))
        | ("procMount", Value::Str("Default"))
        | ("volumeMode", Value::Str("Filesystem"))
        | (_, Value::Str("")) => true,
        (_, Value::List) => entry.value.items().len() == 0,
        (_, Value::Map) => entry.value.entries().len() == 0,
        _ => false,
    }
}
