//! A CustomResourceDefinition itself, in v1 and v1beta1.

mod defaults;
mod keywords;
mod lists;
mod names;
mod structure;
mod update;
mod validations;
mod versions;

pub(super) use self::defaults::CRD_DEFAULT_INVALID;
pub(super) use self::keywords::CRD_SCHEMA_INVALID;
pub(super) use self::names::CRD_APPROVAL_MISSING;
pub(super) use self::structure::CRD_SCHEMA_NOT_STRUCTURAL;
pub(super) use self::update::CRD_STORED_VERSION_REMOVED;
use kubefit_api::Kind;

use self::update::Liberties;
use crate::inspection::{Cursor, Defaults, Inspection};
use crate::kinds::{check_client_config, fill_client_config};
use crate::schema::crd::Schema;
use crate::vocabulary::change::Change;
use crate::vocabulary::checks::{FIELD_CONFLICT, VALUE_UNSUPPORTED};
use crate::vocabulary::names::LETTER_DNS_LABEL;

/// Structural schemas and pruning came in this release, and the features that need them began to insist on them.
const STRUCTURAL_SCHEMAS_SINCE: u8 = 15;

/// What holds for all the schemas of one CRD.
#[derive(Clone, Copy)]
struct Crd<'a> {
    spec: Cursor<'a>,
    is_v1: bool,
    /// The server keeps fields that the schema does not have.
    preserves: bool,
    liberties: Liberties,
}

pub(super) fn fill(object: &mut Defaults<'_>, kind: &Kind) {
    let mut spec = object.get("spec");
    names::fill(&mut spec.get("names"));
    if !spec.has("conversion") {
        spec.map("conversion").fill("strategy", "None");
    }
    if kind.version == "v1" {
        spec.remove_if_empty("preserveUnknownFields");
        fill_client_config(&mut spec.get("conversion").get("webhook").get("clientConfig"));
        return;
    }
    spec.fill("scope", "Namespaced")
        .fill("preserveUnknownFields", true);
    versions::fill_short_form(&mut spec);
    let mut conversion = spec.get("conversion");
    fill_client_config(&mut conversion.get("webhookClientConfig"));
    if conversion.text("strategy") == "Webhook" {
        conversion.fill_list("conversionReviewVersions", &["v1beta1"]);
    }
}

/// `old` is the CRD that it updates.
pub(super) fn check<'a>(object: Cursor<'a>, old: Option<Cursor<'a>>) {
    let (spec, is_v1) = (
        object.need("spec"),
        object.inspection.object.version() == "v1",
    );
    let preserves = spec.get("preserveUnknownFields");
    let liberties = old.map(Liberties::of).unwrap_or_default();
    let may_preserve = !is_v1 || liberties.preserves_unknown_fields;
    if preserves.is_true() && !may_preserve {
        preserves
            .report(&FIELD_CONFLICT, "`preserveUnknownFields` cannot be true in `apiextensions.k8s.io/v1`")
            .help("remove it, and put `x-kubernetes-preserve-unknown-fields: true` at the root of each schema");
    }
    let crd = Crd {
        spec,
        is_v1,
        preserves: (may_preserve && preserves.is_true())
            || old.is_some_and(|old| update::inherits_preserving(object, old)),
        liberties,
    };
    names::check(object, old, is_v1);
    versions::check(crd);
    check_conversion(crd);
    if let Some(old) = old {
        update::check(Change { new: object, old });
    }
}

fn check_conversion(crd: Crd<'_>) {
    const FOR_WEBHOOK: &str = "when `strategy` is `Webhook`";
    let conversion = crd.spec.get("conversion");
    let strategy = conversion.need("strategy").one_of(&["None", "Webhook"]);
    let (webhook, config) = if crd.is_v1 {
        (conversion.get("webhook"), "clientConfig")
    } else {
        (conversion, "webhookClientConfig")
    };
    let review_versions = webhook.get("conversionReviewVersions").unless_empty();
    match strategy.text() {
        "None" => [webhook.get(config), review_versions]
            .iter()
            .for_each(|it| it.forbid("unless `strategy` is `Webhook`")),
        "Webhook" => {
            if crd.is_v1 {
                conversion
                    .need_when("webhook", FOR_WEBHOOK)
                    .need_when("conversionReviewVersions", FOR_WEBHOOK);
            }
            check_client_config(webhook.need_when(config, FOR_WEBHOOK));
            let has_errors = has_errors(strategy.inspection, || {
                _ = review_versions.each_is(&LETTER_DNS_LABEL).unique()
            });
            if review_versions.is_set()
                && !has_errors
                && !review_versions.holds("v1")
                && !review_versions.holds("v1beta1")
            {
                review_versions
                    .report(
                        &VALUE_UNSUPPORTED,
                        "`conversionReviewVersions` has no version that the server speaks",
                    )
                    .help(
                        "add `v1`: these are versions of ConversionReview, not of the custom kind",
                    );
            }
            if crd.preserves && strategy.target().since(STRUCTURAL_SCHEMAS_SINCE) {
                strategy
                    .report(
                        &FIELD_CONFLICT,
                        "a conversion webhook needs `preserveUnknownFields: false`",
                    )
                    .help("set that in `spec`, and give each version a schema");
            }
        }
        _ => {}
    }
}

/// Runs some checks, and tells whether they found an error.
fn has_errors(inspection: &Inspection<'_>, checks: impl FnOnce()) -> bool {
    let mut found = false;
    inspection.revise(checks, |finding| {
        found |= finding.is_error();
        true
    });
    found
}

/// Checks an `openAPIV3Schema`, and gives it back if it is sound.
fn check_schema(crd: Crd<'_>, root: Cursor<'_>, has_status: bool) -> Option<Schema> {
    let inspection = root.inspection;
    let schema = Schema::read(root.node()?);
    let is_unsound = has_errors(inspection, || {
        let uses_extensions = keywords::check(crd, root, has_status);
        let is_asked_by_api = crd.is_v1 && !crd.liberties.is_not_structural;
        if (is_asked_by_api || !crd.preserves || uses_extensions)
            && root.target().since(STRUCTURAL_SCHEMAS_SINCE)
        {
            structure::check(root, &schema);
        }
    });
    if is_unsound {
        return None;
    }
    if crd.preserves && crd.is_v1 && schema.leads_to_defaults {
        (crd.spec.get("preserveUnknownFields"))
            .report(&FIELD_CONFLICT, "a schema cannot have defaults while the CRD has `preserveUnknownFields: true`, which it keeps from v1beta1")
            .help("set `preserveUnknownFields: false` in `spec`; resources then lose the fields that the schema does not have");
    }
    // A rule that does not compile cannot be run on defaults.
    if !has_errors(inspection, || validations::check(root, &schema)) {
        defaults::check(root, &schema);
    }
    Some(schema)
}

/// The place of a schema in the CRD that is being checked.
fn place_of<'a>(anywhere: Cursor<'a>, schema: &Schema) -> Cursor<'a> {
    Cursor::new(
        anywhere.inspection,
        anywhere.inspection.object.node(schema.node),
    )
}
