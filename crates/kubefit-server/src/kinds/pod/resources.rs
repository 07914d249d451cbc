//! Requests, limits and claims.

use kubefit_api::{Quantity, gates};
use kubefit_model::{InsertAll, quoted, rule};
use kubefit_yaml::Node;

use super::{Amounts, CONTAINER_LISTS, Pod, amounts, containers, peak_amounts};
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::checks::{Defined, FIELD_REQUIRED, Seen};
use crate::vocabulary::format::{Format, ensure};
use crate::vocabulary::names::{DNS_LABEL, DNS_SUBDOMAIN, NAME_INVALID, qualified_name};

rule! {
    /// A container asks for more of a resource than its limit allows.
    ///
    /// Amounts compare by value, so `1Gi` is above `1G`. For huge pages and devices such as GPUs,
    /// the request must equal the limit. A pod's own `resources` must cover those of its
    /// containers.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     resources: {requests: {memory: 1Gi}, limits: {memory: 1G}}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     resources: {requests: {memory: 1Gi}, limits: {memory: 1Gi}}
    /// ```
    pub(crate) REQUEST_EXCEEDS_LIMIT = "request-exceeds-limit", Error
    symptom {
        messages: &[
            "{path}: Invalid value … must be less than or equal to {_} limit",
            "{path}: Invalid value … must be equal to {_} limit",
        ],
        cause: "a container asks for more than its limit allows{detail}",
        remedy: "lower the request or raise the limit; `1Gi` is more than `1G`",
        perhaps: "a LimitRange in the namespace gives the container a default limit below its request",
    }
}

pub(crate) const HUGE_PAGES: &str = "hugepages-";

pub(crate) static CONTAINER_RESOURCE: Format = Format {
    rule: &NAME_INVALID,
    test: |name| {
        if matches!(name, "cpu" | "memory" | "ephemeral-storage") {
            return Ok(());
        }
        qualified_name(name)?;
        ensure(
            name.contains('/') || name.starts_with(HUGE_PAGES),
            "there is no such resource",
        )?;
        ensure(
            !is_extended(name) || !name.starts_with("requests."),
            "it starts with `requests.`",
        )
    },
    advice: "use `cpu`, `memory`, `ephemeral-storage`, `hugepages-<size>`, or a name with a domain \
        such as `nvidia.com/gpu`",
};

/// In a Pod, a limit stands in for a missing request.
pub(super) fn fill_requests(spec: &mut Defaults<'_>) {
    for list in CONTAINER_LISTS {
        spec.each(list, |container| {
            _ = container
                .get("resources")
                .copy_entries("limits", "requests")
        });
    }
    if spec
        .value(&["resources", "limits"])
        .or(spec.value(&["resources", "requests"]))
        .is_some()
    {
        fill_pod_level(spec);
    }
}

/// A pod that sets some of its own `resources` gets the others from those of its containers.
fn fill_pod_level(spec: &mut Defaults<'_>) {
    let fills_all = spec
        .target
        .has_gate(&gates::POD_LEVEL_RESOURCES_FIX_DEFAULTING);
    // 1.33 added huge pages to a pod's own resources.
    if spec.target.since(33) {
        fill_section(spec, "limits", |spec| {
            let mut sums = container_sums(spec, "limits");
            sums.retain(|name, _| {
                name.starts_with(HUGE_PAGES) && spec.at(&["resources", "requests", name]).is_none()
            });
            sums
        });
    }
    if !fills_all && spec.value(&["resources", "limits"]).is_none() {
        return;
    }
    // A missing request is what the containers ask for or, if they ask for none, the pod's limit.
    fill_section(spec, "requests", |spec| {
        let mut sums = container_sums(spec, "requests");
        sums.retain(|name, _| matches!(*name, "cpu" | "memory"));
        sums
    });
    spec.get("resources").copy_entries("limits", "requests");
    if fills_all {
        fill_section(spec, "limits", implied_limits);
    }
}

/// For each request of the pod that every container limits, the larger of it and of their sum.
fn implied_limits(spec: Node<'_>) -> Amounts<'_> {
    let sums = container_sums(spec, "limits");
    let is_limited = |name: &str| {
        containers(spec).all(|container| container.at(&["resources", "limits", name]).is_some())
    };
    amounts(spec.at(&["resources", "requests"]))
        .into_iter()
        .filter(|(name, _)| is_limited(name))
        .filter_map(|(name, request)| Some((name, request.max(*sums.get(name)?))))
        .insert_all()
}

/// The peak of the containers' `requests` or `limits`.
fn container_sums<'a>(spec: Node<'a>, section: &str) -> Amounts<'a> {
    peak_amounts(spec, |container| {
        amounts(container.at(&["resources", section]))
    })
}

/// Adds the amounts that the pod's own `requests` or `limits` lack.
fn fill_section(spec: &mut Defaults<'_>, section: &str, wanted: fn(Node<'_>) -> Amounts<'_>) {
    let spell = |(name, amount): (&str, Quantity)| {
        (
            name.to_owned(),
            amount.canonical(if name == "cpu" { "" } else { "Ki" }),
        )
    };
    let spelt: Vec<_> = spec
        .node()
        .into_iter()
        .flat_map(wanted)
        .map(spell)
        .collect();
    for (name, amount) in spelt {
        spec.get("resources").map(section).fill(&name, &*amount);
    }
}

/// Whether a device plugin or an administrator provides it, in whole units.
pub(crate) fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

/// Whether a request may be lower than the limit.
pub(crate) fn can_overcommit(name: &str) -> bool {
    !is_extended(name) && !name.starts_with(HUGE_PAGES)
}

pub(super) fn check_container<'a>(pod: &Pod<'a>, resources: Cursor<'a>) {
    check_requirements(resources);
    let Some(claims) = resources.get("claims").if_set() else {
        return;
    };
    let defined = Defined::by_name(pod.spec.get("resourceClaims").items());
    let (mut uses, mut first_uses) = (Seen::default(), Seen::default());
    for claim in claims.items() {
        let (name, request) = (claim.need("name"), claim.get("request").is(&DNS_LABEL));
        defined.resolve(name, "resource claim");
        // A claim is used either whole or request by request.
        let any_earlier = first_uses.earlier(name.text(), claim);
        let same = uses
            .earlier((name.text(), request.text()), claim)
            .or(uses.get(&(name.text(), "")).filter(|_| request.is_set()));
        if let Some(first) = if request.is_set() { same } else { any_earlier } {
            name.repeats(first, &format!("the claim {}", name.shown()));
        }
    }
}

pub(crate) fn check_overhead(overhead: Cursor<'_>) {
    check_amounts(overhead);
    check_huge_pages_have_company(overhead.entries());
}

fn check_requirements(resources: Cursor<'_>) {
    let (requests, limits) = (resources.get("requests"), resources.get("limits"));
    check_amounts(limits);
    check_amounts(requests);
    check_huge_pages_have_company(limits.entries().chain(requests.entries()));
    let limit_of = Defined::by_key(limits);
    for (name, request) in requests
        .written_entries()
        .map(|(key, request)| (key.text(), request))
    {
        let Some(limit) = limit_of.get(name) else {
            if !can_overcommit(name) && CONTAINER_RESOURCE.accepts(name) {
                request
                    .report(
                        &FIELD_REQUIRED,
                        format!("a request for {} needs an equal limit", quoted(name)),
                    )
                    .help("put the same amount under `limits`");
            }
            continue;
        };
        let (asked, allowed) = (request.millis().unwrap_or(0), limit.millis().unwrap_or(0));
        if asked < 0 || allowed < 0 || asked == allowed || (asked < allowed && can_overcommit(name))
        {
            continue;
        }
        let (relation, help) = if can_overcommit(name) {
            ("is above", "lower the request, or raise the limit")
        } else {
            (
                "differs from",
                "make them equal, as this resource cannot be shared",
            )
        };
        let message = format!(
            "the {} request of {} {relation} its limit of {}",
            quoted(name),
            request.shown(),
            limit.shown()
        );
        request
            .report(&REQUEST_EXCEEDS_LIMIT, message)
            .help(help)
            .related(limit.place(), "the limit");
    }
}

fn check_amounts(amounts: Cursor<'_>) {
    for (key, amount) in amounts.written_entries() {
        let (name, amount) = (
            key.is(&CONTAINER_RESOURCE).text(),
            amount.amount_not_negative(),
        );
        if matches!(name, "memory" | "ephemeral-storage") {
            amount.whole_bytes();
        } else if is_extended(name) {
            amount.amount_whole();
        } else if let Some(size) = name
            .strip_prefix(HUGE_PAGES)
            .filter(|_| key.target().since(21))
        {
            // 1.21 began to refuse amounts that are no multiple of the page size.
            match Quantity::parse(size)
                .and_then(Quantity::as_integer)
                .filter(|size| *size > 0)
            {
                Some(size) => {
                    let fits = amount
                        .quantity()
                        .is_none_or(|amount| amount.value() % i128::from(size) == 0);
                    amount.amount_must(fits, "a multiple of the page size");
                }
                None => {
                    _ = key.refuse("it names no page size", "write one such as `hugepages-2Mi`")
                }
            }
        }
    }
}

fn check_huge_pages_have_company<'a>(
    amounts: impl Iterator<Item = (Cursor<'a>, Cursor<'a>)> + Clone,
) {
    let mut names = amounts.map(|(name, _)| name);
    if let Some(pages) = names
        .clone()
        .find(|name| name.text().starts_with(HUGE_PAGES))
        && !names.any(|name| matches!(name.text(), "cpu" | "memory"))
    {
        pages
            .report(
                &FIELD_REQUIRED,
                "huge pages need `cpu` or `memory` beside them",
            )
            .help("add one of the two");
    }
}

pub(super) fn check_pod_level(pod: &Pod<'_>, resources: Cursor<'_>) {
    resources
        .get("claims")
        .forbid("on a pod; its containers use claims");
    check_requirements(resources);
    let (requests, limits) = (resources.get("requests"), resources.get("limits"));
    for (name, _) in requests.written_entries().chain(limits.written_entries()) {
        // 1.33 added huge pages to PodLevelResources.
        if CONTAINER_RESOURCE.accepts(name.text())
            && !(name.text().starts_with(HUGE_PAGES) && name.target().since(33))
        {
            name.one_of(&["cpu", "memory"]);
        }
    }
    check_huge_page_limits(pod, limits);
    for name in ["cpu", "memory"] {
        let (request, limit) = (requests.get(name).unless_default(), limits.get(name));
        let exceeds = |bound: Cursor<'_>, is_created| {
            if bound
                .millis()
                .is_some_and(|bound| bound >= 0 && peak_request(pod, name, is_created) > bound)
            {
                let message = format!(
                    "the containers together ask for more `{name}` than the pod's {}",
                    bound.shown()
                );
                bound
                    .report(&REQUEST_EXCEEDS_LIMIT, message)
                    .help("raise it, or lower the containers' requests");
                return true;
            }
            false
        };
        if !exceeds(request, false) {
            pod.once_created(&|| _ = exceeds(if request.is_set() { request } else { limit }, true));
        }
        for own in pod
            .spec
            .get("containers")
            .items()
            .map(|container| container.get("resources").get("limits").get(name))
        {
            if limit.is_set() && own.millis() > limit.millis() {
                let message = format!(
                    "the `{name}` limit of {} is above the pod's {}",
                    own.shown(),
                    limit.shown()
                );
                own.report(&REQUEST_EXCEEDS_LIMIT, message)
                    .help("lower it")
                    .related(limit.place(), "the pod's limit");
            }
        }
    }
}

/// Huge pages cannot be overcommitted, so the pod's limit must cover all of its containers' limits.
fn check_huge_page_limits(pod: &Pod<'_>, limits: Cursor<'_>) {
    let Some(spec) = pod.spec.node() else { return };
    for (name, sum) in container_sums(spec, "limits") {
        let limit = limits.get(name);
        let is_exceeded = limit.quantity().is_some_and(|limit| sum > limit);
        // 1.34 added this check, when a pod's own resources became beta.
        if name.starts_with(HUGE_PAGES) && is_exceeded && limit.target().since(34) {
            let message = format!(
                "the containers together have more {} than the pod's {}",
                quoted(name),
                limit.shown()
            );
            limit
                .report(&REQUEST_EXCEEDS_LIMIT, message)
                .help("raise it, or lower the containers' limits");
        }
    }
}

/// The most that the containers ask for at any one time. Once a template is a Pod, limits stand in
/// for missing requests.
fn peak_request(pod: &Pod<'_>, name: &str, is_created: bool) -> i128 {
    let requests = |container| {
        let section = |section| amounts(Node::at(container, &["resources", section]));
        let mut requests = if is_created {
            section("limits")
        } else {
            Amounts::new()
        };
        requests.extend(section("requests"));
        requests
    };
    let peak = pod
        .spec
        .node()
        .and_then(|spec| peak_amounts(spec, requests).get(name).copied());
    peak.map_or(0, Quantity::milli_value)
}

pub(super) fn check_pod_claims(claims: Cursor<'_>) {
    for claim in claims.unique_by("name").items() {
        claim.need("name").is(&DNS_LABEL);
        // 1.31 redesigned DynamicResourceAllocation, and moved the fields of `source` up.
        let source = if claim.target().before(31) {
            claim.need("source")
        } else {
            claim
        };
        if let Some((_, name)) =
            source.exactly_one_of(&["resourceClaimName", "resourceClaimTemplateName"])
        {
            name.is(&DNS_SUBDOMAIN);
        }
    }
}
