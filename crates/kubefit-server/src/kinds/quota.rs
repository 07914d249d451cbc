//! ResourceQuotas.

use kubefit_api::gates;

use super::pod::resources::{HUGE_PAGES, is_extended};
use crate::inspection::Cursor;
use crate::vocabulary::change::Change;
use crate::vocabulary::checks::FIELD_CONFLICT;
use crate::vocabulary::format::{Format, ensure};
use crate::vocabulary::names::{NAME_INVALID, qualified_name};

const COUNTS: &[&str] = &[
    "pods",
    "services",
    "services.nodeports",
    "services.loadbalancers",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "configmaps",
    "persistentvolumeclaims",
];

pub(super) static QUOTA_RESOURCE: Format = Format {
    rule: &NAME_INVALID,
    test: |name| {
        qualified_name(name).and(ensure(
            name.contains('/') || is_standard(name),
            "there is no such resource",
        ))
    },
    advice: "use a name such as `pods`, `requests.cpu`, `limits.memory`, `count/jobs.batch` or \
        `requests.nvidia.com/gpu`",
};

fn is_standard(name: &str) -> bool {
    COUNTS.contains(&name)
        || matches!(unprefixed(name), "cpu" | "memory" | "ephemeral-storage")
        || name == "requests.storage"
        || name
            .strip_prefix("requests.")
            .unwrap_or(name)
            .starts_with(HUGE_PAGES)
}

fn unprefixed(name: &str) -> &str {
    name.strip_prefix("requests.")
        .or(name.strip_prefix("limits."))
        .unwrap_or(name)
}

pub(super) fn check(object: Cursor<'_>) {
    let spec = object.get("spec");
    let hard = spec.get("hard");
    for (key, amount) in hard.entries() {
        let (name, amount) = (key.is(&QUOTA_RESOURCE).text(), amount.amount_not_negative());
        if COUNTS.contains(&name) || (is_extended(name) && !name.starts_with("requests.")) {
            amount.amount_whole();
        } else if matches!(unprefixed(name), "memory" | "storage" | "ephemeral-storage") {
            amount.whole_bytes();
        }
    }
    check_scopes(&mut spec.get("scopes").items(), hard);
    let requirements = spec.get("scopeSelector").get("matchExpressions");
    check_scopes(
        &mut requirements
            .items()
            .map(|requirement| requirement.need("scopeName")),
        hard,
    );
    for requirement in requirements.items() {
        requirement.set_requirement();
        let (scope, operator) = (
            requirement.get("scopeName").text(),
            requirement.get("operator"),
        );
        if matches!(operator.text(), "In" | "NotIn" | "DoesNotExist") && !scope.ends_with("Class") {
            operator.conflicts("for this scope", "use `Exists`");
        }
    }
}

fn check_scopes<'a>(scopes: &mut dyn Iterator<Item = Cursor<'a>>, hard: Cursor<'a>) {
    const SCOPES: &[&str] = &[
        "Terminating",
        "NotTerminating",
        "BestEffort",
        "NotBestEffort",
        "PriorityClass",
        "CrossNamespacePodAffinity",
        "VolumeAttributesClass",
    ];
    let mut earlier: Vec<&str> = Vec::new();
    for scope in scopes {
        let scope = match scope.text() {
            "CrossNamespacePodAffinity" => {
                scope.one_of_gated(&SCOPES[..6], &gates::POD_AFFINITY_NAMESPACE_SELECTOR)
            }
            // 1.33 added this scope, for the feature VolumeAttributesClass.
            "VolumeAttributesClass" if scope.target().before(33) => scope.one_of(&SCOPES[..6]),
            _ => scope.one_of(SCOPES),
        };
        let Some(name) = scope.text_if_set().filter(|name| !earlier.contains(name)) else {
            continue;
        };
        if let Some(opposite) = earlier
            .iter()
            .find(|other| other.trim_start_matches("Not") == name.trim_start_matches("Not"))
        {
            scope.conflicts(&format!("beside `{opposite}`"), "use one quota for each");
        }
        earlier.push(name);
        if let Some((key, _)) = hard
            .entries()
            .find(|(key, _)| is_standard(key.text()) && !can_limit(name, key.text()))
        {
            key.report(
                &FIELD_CONFLICT,
                format!(
                    "a quota with the scope `{name}` cannot limit {}",
                    key.shown()
                ),
            )
            .help("move it to a quota without that scope")
            .related(scope.place(), "the scope");
        }
    }
}

fn can_limit(scope: &str, resource: &str) -> bool {
    match scope {
        "BestEffort" => resource == "pods",
        "VolumeAttributesClass" => {
            matches!(resource, "persistentvolumeclaims" | "requests.storage")
        }
        _ => matches!(unprefixed(resource), "pods" | "cpu" | "memory"),
    }
}

pub(super) fn check_update(object: Change<'_>) {
    let scopes = object.get("spec").get("scopes");
    let is_within =
        |part: Cursor<'_>, whole: Cursor<'_>| part.items().all(|scope| whole.holds(scope.text()));
    if !is_within(scopes.new, scopes.old) || !is_within(scopes.old, scopes.new) {
        scopes.fixed();
    }
}
