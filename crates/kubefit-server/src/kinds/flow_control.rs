//! FlowSchemas and PriorityLevelConfigurations.

use kubefit_api::Kind;

use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::format::{Format, VALUE_INVALID, ensure};
use crate::vocabulary::names::{DNS_LABEL, DNS_SUBDOMAIN};

const VERBS: &[&str] = &[
    "*",
    "get",
    "list",
    "create",
    "update",
    "delete",
    "deletecollection",
    "patch",
    "watch",
    "proxy",
];

static URL_PATTERN: Format = Format {
    rule: &VALUE_INVALID,
    test: |text| {
        ensure(
            text == "*" || text.starts_with('/'),
            "it does not start with `/`",
        )?;
        ensure(
            !text.contains(' ') && !text.contains("//"),
            "it contains a space or `//`",
        )?;
        ensure(
            text == "*" || !text.strip_suffix("/*").unwrap_or(text).contains('*'),
            "`*` is not its whole last step",
        )
    },
    advice: "write a path such as `/healthz` or `/debug/*`",
};

pub(super) fn fill_schema(object: &mut Defaults<'_>) {
    object
        .get("spec")
        .remove_if_empty("matchingPrecedence")
        .fill("matchingPrecedence", 1000);
}

pub(super) fn fill_level(object: &mut Defaults<'_>, kind: &Kind) {
    let mut spec = object.get("spec");
    spec.get("exempt")
        .fill("nominalConcurrencyShares", 0)
        .fill("lendablePercent", 0);
    let mut limited = spec.get("limited");
    // Only `v1` can ask for zero shares. The earlier versions take 0 for unset.
    if kind.version != "v1" {
        limited.remove_if_empty(shares_field(kind));
    }
    limited
        .fill(shares_field(kind), 30)
        .fill_since(26, "lendablePercent", 0);
    for (name, value) in [("queues", 64), ("handSize", 8), ("queueLengthLimit", 50)] {
        limited
            .get("limitResponse")
            .get("queuing")
            .remove_if_empty(name)
            .fill(name, value);
    }
}

fn shares_field(kind: &Kind) -> &'static str {
    if matches!(kind.version, "v1" | "v1beta3") {
        "nominalConcurrencyShares"
    } else {
        "assuredConcurrencyShares"
    }
}

pub(super) fn check_schema(object: Cursor<'_>) {
    let spec = object.need("spec");
    // Precedence 1 is reserved for the built-in schema `exempt`.
    let first = if object.get("metadata").get("name").text() == "exempt" {
        1
    } else {
        2
    };
    spec.get("matchingPrecedence")
        .unless_empty()
        .between(first, 10000);
    spec.get("distinguisherMethod")
        .need("type")
        .one_of(&["ByUser", "ByNamespace"]);
    spec.need("priorityLevelConfiguration")
        .need("name")
        .is(&DNS_SUBDOMAIN);
    for rule in spec.get("rules").items() {
        rule.need("subjects").items().for_each(check_subject);
        let (resources, others) = (rule.get("resourceRules"), rule.get("nonResourceRules"));
        if !resources.is_set() && !others.is_set() {
            rule.lacks_one_of(&["resourceRules", "nonResourceRules"]);
        }
        for rule in resources.items().chain(others.items()) {
            rule.need("verbs").wildcard_alone().each_one_of(VERBS);
        }
        resources.items().for_each(check_resource_rule);
        others.items().for_each(|rule| {
            _ = rule
                .need("nonResourceURLs")
                .wildcard_alone()
                .each_is(&URL_PATTERN)
        });
    }
}

fn check_subject(subject: Cursor<'_>) {
    let field = match subject
        .need("kind")
        .one_of(&["ServiceAccount", "User", "Group"])
        .text()
    {
        "ServiceAccount" => "serviceAccount",
        "User" => "user",
        "Group" => "group",
        _ => return,
    };
    let details = subject.need_when(field, "for a subject of this `kind`");
    if details.is_set() {
        subject.at_most_one_of(&["serviceAccount", "user", "group"]);
    }
    let name = details.need("name");
    if field == "serviceAccount" {
        details.need("namespace").is(&DNS_LABEL);
        if name.text() != "*" {
            name.is(&DNS_SUBDOMAIN);
        }
    }
}

fn check_resource_rule(rule: Cursor<'_>) {
    rule.need("apiGroups").wildcard_alone();
    rule.need("resources").wildcard_alone();
    if !rule.get("clusterScope").is_true() {
        rule.need_when("namespaces", "unless `clusterScope` is true");
    }
    rule.get("namespaces")
        .wildcard_alone()
        .items()
        .filter(|name| name.text() != "*")
        .for_each(|name| _ = name.is(&DNS_LABEL));
}

pub(super) fn check_level(object: Cursor<'_>, kind: &Kind) {
    let spec = object.need("spec");
    let sort = spec.need("type").one_of(&["Limited", "Exempt"]);
    if sort.is_set()
        && (sort.text() == "Exempt") != (object.get("metadata").get("name").text() == "exempt")
    {
        return sort.conflicts(
            "for this name",
            "use `Exempt` for the level named `exempt`, and `Limited` for all others",
        );
    }
    let (used, unused) = match sort.text() {
        "Limited" => (
            spec.need_when("limited", "when `type` is `Limited`"),
            "exempt",
        ),
        "Exempt" => (spec.get("exempt"), "limited"),
        _ => return,
    };
    spec.get(unused).forbid("for a level of this `type`");
    used.get(shares_field(kind)).not_negative();
    used.get("lendablePercent").between(0, 100);
    used.get("borrowingLimitPercent").not_negative();
    let response = spec.get("limited").need("limitResponse");
    match response.need("type").one_of(&["Queue", "Reject"]).text() {
        "Queue" => check_queuing(response.need_when("queuing", "when `type` is `Queue`")),
        "Reject" => response.get("queuing").forbid("when `type` is `Reject`"),
        _ => {}
    }
}

fn check_queuing(queuing: Cursor<'_>) {
    queuing.get("queueLengthLimit").unless_empty().at_least(1);
    let (queues, hand) = (queuing.get("queues"), queuing.get("handSize"));

    let (Some(count), Some(size)) = (queues.between(1, 10_000_000).int(), hand.at_least(1).int())
    else {
        return;
    };
    // The server picks a flow's `handSize` queues with one hash, of which it can use 60 bits.
    let fits = size <= count && (count as f64).log2() * size as f64 <= 60.0;
    let wanted = "so that `handSize` (8 unless set) is at most `queues` (64 unless set), and at \
        most 60 / log2(`queues`)";
    if hand.is_default() { queues } else { hand }.amount_must(fits, wanted);
}
