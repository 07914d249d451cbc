//! StatefulSets.

use kubefit_api::{Kind, gates};

use super::{check_common, check_selector, fill_common};
use crate::inspection::{Cursor, Defaults};
use crate::kinds::pod;
use crate::kinds::storage::claim;
use crate::vocabulary::change::Change;
use crate::vocabulary::names::DNS_LABEL;

pub(crate) fn fill(object: &mut Defaults<'_>, kind: &Kind) {
    fill_common(object, kind);
    let mut spec = object.get("spec");
    spec.fill("replicas", 1)
        .fill("serviceName", "")
        .fill_since(7, "podManagementPolicy", "OrderedReady")
        .fill_since(7, "revisionHistoryLimit", 10);
    spec.each("volumeClaimTemplates", |template| {
        claim::fill_template(template);
        // The template is stored as a whole claim.
        template
            .remove("apiVersion")
            .remove("kind")
            .fill_since(17, "apiVersion", "v1")
            .fill_since(17, "kind", "PersistentVolumeClaim");
        template.map("status").fill("phase", "Pending");
    });
    spec.get("ordinals").fill("start", 0);
    if spec.target.has_gate(&gates::STATEFUL_SET_AUTO_DELETE_PVC) {
        spec.map("persistentVolumeClaimRetentionPolicy")
            .fill("whenDeleted", "Retain")
            .fill("whenScaled", "Retain");
    }
    fill_strategy(&mut spec.map("updateStrategy"), kind);
}

fn fill_strategy(strategy: &mut Defaults<'_>, kind: &Kind) {
    if kind.version == "v1beta1" {
        strategy.fill("type", "OnDelete");
    } else if !strategy.has("type") {
        strategy.fill("type", "RollingUpdate").map("rollingUpdate");
    }
    // A strategy that names its type gets no `rollingUpdate` unless it has one.
    if strategy.text("type") == "RollingUpdate" && strategy.has("rollingUpdate") {
        let mut rolling = strategy.get("rollingUpdate");
        rolling.fill("partition", 0);
        if rolling
            .target
            .has_gate(&gates::MAX_UNAVAILABLE_STATEFUL_SET)
        {
            rolling.fill("maxUnavailable", 1);
        }
    }
}

pub(crate) fn check(object: Cursor<'_>, kind: &Kind) {
    let spec = object.need("spec");
    check_selector(spec, kind);
    let template = check_common(spec);
    pod::check_template_metadata(template);
    spec.get("podManagementPolicy")
        .one_of(&["OrderedReady", "Parallel"]);
    spec.get("ordinals").get("start").not_negative();
    for (_, policy) in spec.get("persistentVolumeClaimRetentionPolicy").fields() {
        policy.one_of(&["Retain", "Delete"]);
    }
    check_strategy(spec.get("updateStrategy"));

    let policy = template.get("spec").get("restartPolicy");
    // From 1.34 the check of the whole pod template, below, finds an unknown policy.
    if !matches!(policy.text(), "OnFailure" | "Never") && spec.target().before(34) {
        policy.one_of(&["Always"]);
    }

    let claims = spec.get("volumeClaimTemplates");
    // 1.33 began to validate `serviceName`, and 1.34 the templates of pods and claims.
    checked_since(33, spec, "pods", &|| {
        _ = spec.get("serviceName").is(&DNS_LABEL)
    });
    checked_since(34, spec, "pods", &|| {
        template.need("spec");
        pod::check_spec_with_claims(template, claims);
        claims
            .items()
            .for_each(|claim| _ = claim.get("metadata").need("name").is(&DNS_LABEL));
    });
    checked_since(34, spec, "claims", &|| {
        claims
            .items()
            .for_each(|claim| claim::check_spec(claim.need("spec")))
    });
}

/// Before release `1.minor`, the server finds these faults only in the `things` that the controller
/// makes.
fn checked_since(minor: u8, spec: Cursor<'_>, things: &str, checks: &dyn Fn()) {
    if spec.target().since(minor) {
        checks()
    } else {
        pod::deferred(spec, things, checks)
    }
}

fn check_strategy(strategy: Cursor<'_>) {
    let rolling = strategy.get("rollingUpdate");
    let sort = strategy.get("type").one_of_gated(
        &["RollingUpdate", "OnDelete", "Recreate"],
        &gates::STATEFUL_SET_RECREATE_STRATEGY,
    );
    if matches!(sort.text(), "OnDelete" | "Recreate") {
        return rolling.forbid("unless `type` is `RollingUpdate`");
    }
    rolling.get("partition").not_negative();
    let unavailable = rolling.get("maxUnavailable");
    unavailable.amount_must(unavailable.count_or_percent(100) != Some(0), "above zero");
}

pub(crate) fn check_update(object: Change<'_>) {
    let mut free = vec![
        "minReadySeconds",
        "ordinals",
        "persistentVolumeClaimRetentionPolicy",
        "replicas",
        "template",
        "updateStrategy",
    ];
    // 1.33 added this field to those that may change.
    free.extend(object.target().since(33).then_some("revisionHistoryLimit"));
    object
        .get("spec")
        .fields_except(&free)
        .for_each(Change::fixed);
}
