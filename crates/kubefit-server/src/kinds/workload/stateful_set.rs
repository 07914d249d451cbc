//! StatefulSets.

use kubefit_api::{Kind, gates};

use super::{check_common, check_selector};
use crate::inspection::Cursor;
use crate::kinds::pod;
use crate::kinds::storage::claim;
use crate::vocabulary::names::DNS_LABEL;

pub(crate) fn check(object: Cursor<'_>, kind: &Kind) {
    let spec = object.need("spec");
    check_selector(spec, kind);
    let template = check_common(spec);
    pod::check_template_metadata(template);
    spec.optional("podManagementPolicy")
        .one_of(&["OrderedReady", "Parallel"]);
    spec.get("ordinals").get("start").not_negative();
    for (_, policy) in spec.get("persistentVolumeClaimRetentionPolicy").fields() {
        policy.unless_empty().one_of(&["Retain", "Delete"]);
    }
    check_strategy(spec.get("updateStrategy"), kind);

    let policy = template.get("spec").optional("restartPolicy");
    if !matches!(policy.text(), "OnFailure" | "Never") && spec.target().before(34) {
        policy.one_of(&["Always"]);
    }

    let claims = spec.get("volumeClaimTemplates");
    checked_since(33, spec, "pods", &|| {
        _ = spec.optional("serviceName").is(&DNS_LABEL)
    });
    checked_since(34, spec, "pods", &|| {
        template.need("spec");
        pod::check_spec_with_claims(template, claims);
        claims
            .items()
            .for_each(|claim| _ = claim.need("metadata").need("name").is(&DNS_LABEL));
    });
    checked_since(34, spec, "claims", &|| {
        claims
            .items()
            .for_each(|claim| claim::check_spec(claim.need("spec")))
    });
}

/// Before release `1.minor`, the server finds these faults only in the `things` that the controller makes.
fn checked_since(minor: u8, spec: Cursor<'_>, things: &str, checks: &dyn Fn()) {
    if spec.target().since(minor) {
        checks()
    } else {
        pod::deferred(spec, things, checks)
    }
}

fn check_strategy(strategy: Cursor<'_>, kind: &Kind) {
    let rolling = strategy.get("rollingUpdate");
    let sort = strategy.optional("type").one_of_gated(
        &["RollingUpdate", "OnDelete", "Recreate"],
        &gates::STATEFUL_SET_RECREATE_STRATEGY,
    );
    if sort.text_or(if kind.version == "v1beta1" {
        "OnDelete"
    } else {
        "RollingUpdate"
    }) != "RollingUpdate"
    {
        return rolling.forbid("unless `type` is `RollingUpdate`");
    }
    rolling.get("partition").not_negative();
    let unavailable = rolling.get("maxUnavailable");
    unavailable.amount_must(unavailable.count_or_percent(100) != Some(0), "above zero");
}
