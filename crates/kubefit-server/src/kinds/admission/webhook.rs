//! Mutating and validating webhook configurations.

use kubefit_api::Kind;

use super::{
    FAILURE_POLICIES, REINVOCATION_POLICIES, check_conditions, check_matching, check_rule,
    fill_matching,
};
use crate::inspection::{Cursor, Defaults};
use crate::kinds::{check_client_config, fill_client_config};
use crate::vocabulary::checks::VALUE_UNSUPPORTED;
use crate::vocabulary::names::{FULL_DOMAIN, LETTER_DNS_LABEL};

pub(crate) fn fill(object: &mut Defaults<'_>, kind: &Kind) {
    object.each("webhooks", |webhook| {
        if kind.version == "v1" {
            webhook
                .fill("failurePolicy", "Fail")
                .fill("timeoutSeconds", 10);
            fill_matching(webhook, "Equivalent");
        } else {
            webhook
                .fill("failurePolicy", "Ignore")
                .fill_since(14, "timeoutSeconds", 30)
                .fill_since(12, "sideEffects", "Unknown");
            webhook.fill_list("admissionReviewVersions", &["v1beta1"]);
            fill_matching(webhook, "Exact");
        }
        if kind.name == "MutatingWebhookConfiguration" {
            webhook.fill_since(15, "reinvocationPolicy", "Never");
        }
        fill_client_config(&mut webhook.get("clientConfig"));
    });
}

pub(crate) fn check(object: Cursor<'_>, kind: &Kind) {
    let (webhooks, is_beta) = (object.get("webhooks"), kind.version != "v1");
    if !is_beta {
        webhooks.unique_by("name");
    }
    for webhook in webhooks.items() {
        webhook.need("name").is(&FULL_DOMAIN);
        check_client_config(webhook.need("clientConfig"));
        check_matching(webhook);
        check_conditions(webhook.get("matchConditions"));
        webhook.get("rules").items().for_each(check_rule);
        webhook.get("failurePolicy").one_of(FAILURE_POLICIES);
        webhook
            .get("reinvocationPolicy")
            .one_of(REINVOCATION_POLICIES);
        webhook.get("timeoutSeconds").between(1, 30);
        if is_beta {
            webhook
                .get("sideEffects")
                .one_of(&["None", "NoneOnDryRun", "Some", "Unknown"]);
            check_review_versions(webhook.get("admissionReviewVersions"));
        } else {
            webhook
                .need_allowing_empty("sideEffects", "(`None` or `NoneOnDryRun`)")
                .one_of(&["None", "NoneOnDryRun"]);
            check_review_versions(webhook.need_when("admissionReviewVersions", "(usually `[v1]`)"));
        }
    }
}

fn check_review_versions(versions: Cursor<'_>) {
    versions.unique().each_is(&LETTER_DNS_LABEL);
    let are_well_formed = versions
        .items()
        .all(|version| LETTER_DNS_LABEL.accepts(version.text()));
    if versions.is_set() && are_well_formed && !versions.holds("v1") && !versions.holds("v1beta1") {
        versions
            .report(
                &VALUE_UNSUPPORTED,
                "the server speaks none of these versions",
            )
            .help("add `v1` or `v1beta1`");
    }
}
