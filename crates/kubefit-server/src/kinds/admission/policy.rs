//! Validating and mutating admission policies, and their bindings.

use kubefit_api::Kind;

use super::{
    FAILURE_POLICIES, REINVOCATION_POLICIES, check_conditions, check_matching, check_rule,
    fill_matching,
};
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::format::{Format, ensure};
use crate::vocabulary::names::{
    C_IDENTIFIER, DNS_SUBDOMAIN, LETTER_DNS_LABEL, NAME_INVALID, PATH_SEGMENT, QUALIFIED_NAME,
    dns_subdomain, lowercase,
};

static VARIABLE_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |name| {
        const RESERVED: &str = "true false null in as break const continue else for function if \
            import let loop package namespace return var void while";
        (C_IDENTIFIER.test)(name).and(ensure(
            !RESERVED.split(' ').any(|word| word == name),
            "it is a reserved word of CEL",
        ))
    },
    advice: "use letters, digits and `_`, not starting with a digit",
};

static API_VERSION: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        let (group, version) = text.split_once('/').unwrap_or(("", text));
        (LETTER_DNS_LABEL.test)(version).and(if group.is_empty() {
            Ok(())
        } else {
            dns_subdomain(group)
        })
    },
    advice: "write `group/version`, or `v1` for the core group",
};

static KIND: Format = Format {
    rule: &NAME_INVALID,
    test: |text| (LETTER_DNS_LABEL.test)(&lowercase(text)),
    advice: "use up to 63 letters and digits, starting with a letter",
};

pub(crate) fn fill(object: &mut Defaults<'_>) {
    let mut spec = object.get("spec");
    spec.fill("failurePolicy", "Fail");
    fill_matching(&mut spec.get("matchConstraints"), "Equivalent");
}

pub(crate) fn fill_binding(object: &mut Defaults<'_>, kind: &Kind) {
    let mut spec = object.get("spec");
    fill_matching(&mut spec.get("matchResources"), "Equivalent");
    if kind.version == "v1alpha1" {
        spec.get("paramRef").fill("parameterNotFoundAction", "Deny");
    }
}

pub(crate) fn check_validating(object: Cursor<'_>) {
    let spec = check_policy(object);
    let (validations, annotations) = (spec.get("validations"), spec.get("auditAnnotations"));
    if !validations.is_set() && !annotations.is_set() {
        spec.lacks_one_of(&["validations", "auditAnnotations"]);
    }
    for validation in validations.items() {
        validation.need("expression").not_blank();
        validation
            .get("reason")
            .one_of(&["Invalid", "Forbidden", "RequestEntityTooLarge"]);
        let message = validation.get("message").not_blank();
        validation.get("messageExpression").not_blank();
        if message.text().trim().contains('\n') {
            message.refuse(
                "it has a line break",
                "write it on one line, or fold it with `>`",
            );
        }
    }
    for annotation in annotations.at_most_items(20).unique_by("key").items() {
        let key = annotation.need("key").is(&QUALIFIED_NAME);
        if key.text().contains('/') {
            key.refuse_as(
                &NAME_INVALID,
                "it contains `/`",
                "leave out the prefix, which is the policy's name",
            );
        }
        annotation
            .need("valueExpression")
            .not_blank()
            .at_most_bytes(5 * 1024);
    }
}

pub(crate) fn check_mutating(object: Cursor<'_>) {
    let spec = check_policy(object);
    spec.need("reinvocationPolicy")
        .one_of(REINVOCATION_POLICIES);
    for mutation in spec.need("mutations").items() {
        let (used, unused) = match mutation
            .need("patchType")
            .one_of(&["ApplyConfiguration", "JSONPatch"])
            .text()
        {
            "ApplyConfiguration" => ("applyConfiguration", "jsonPatch"),
            "JSONPatch" => ("jsonPatch", "applyConfiguration"),
            _ => continue,
        };
        mutation
            .need_when(used, "for this `patchType`")
            .need("expression")
            .not_blank();
        mutation.get(unused).forbid("for this `patchType`");
    }
    let rules = spec.get("matchConstraints").get("resourceRules").items();
    for operation in rules
        .flat_map(|rule| rule.get("operations").items())
        .filter(|operation| operation.text() == "DELETE")
    {
        operation.conflicts("in a mutating policy", "remove it");
    }
}

/// Checks what both sorts of policy have, and returns the `spec`.
fn check_policy(object: Cursor<'_>) -> Cursor<'_> {
    let spec = object.need("spec");
    spec.get("failurePolicy").one_of(FAILURE_POLICIES);
    spec.get("paramKind").need("apiVersion").is(&API_VERSION);
    spec.get("paramKind").need("kind").is(&KIND);
    let constraints = spec.need("matchConstraints");
    constraints.need("resourceRules");
    check_resources(constraints);
    check_conditions(spec.get("matchConditions"));
    for variable in spec.get("variables").merged_by("name").items() {
        variable.need("name").is(&VARIABLE_NAME);
        variable.need("expression").not_blank();
    }
    spec
}

fn check_resources(resources: Cursor<'_>) {
    check_matching(resources);
    for rule in resources
        .get("resourceRules")
        .items()
        .chain(resources.get("excludeResourceRules").items())
    {
        check_rule(rule);
        rule.get("resourceNames").unique().each_is(&PATH_SEGMENT);
    }
}

pub(crate) fn check_validating_binding(object: Cursor<'_>) {
    let actions = check_binding(object)
        .need("validationActions")
        .each_one_of(&["Deny", "Warn", "Audit"])
        .unique();
    if let Some(warn) = actions
        .items()
        .find(|action| action.text() == "Warn")
        .filter(|_| actions.holds("Deny"))
    {
        warn.conflicts(
            "beside `Deny`, which already tells the client",
            "keep one of the two",
        );
    }
}

/// Checks what the bindings of both sorts of policy have, and returns the `spec`.
pub(crate) fn check_binding(object: Cursor<'_>) -> Cursor<'_> {
    let spec = object.need("spec");
    spec.need("policyName").is(&DNS_SUBDOMAIN);
    check_resources(spec.get("matchResources"));
    let parameters = spec.get("paramRef");
    parameters.either(
        parameters.get("name"),
        parameters.get("selector").label_selector(),
    );
    parameters.get("name").is(&PATH_SEGMENT);
    parameters
        .need("parameterNotFoundAction")
        .one_of(&["Allow", "Deny"]);
    spec
}
