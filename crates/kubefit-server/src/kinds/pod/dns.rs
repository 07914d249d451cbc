//! How a pod resolves names, and what it calls itself.

use kubefit_api::gates;

use crate::inspection::Cursor;
use crate::vocabulary::checks::VALUE_OUT_OF_RANGE;
use crate::vocabulary::names::{DNS_SUBDOMAIN, dns_subdomain};

pub(super) fn check_policy(spec: Cursor<'_>, policy: Cursor<'_>) {
    let policies = ["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"];
    if policy
        .one_of_gated(&policies, &gates::CUSTOM_POD_DNS)
        .text()
        == "None"
    {
        const CONDITION: &str = "when `dnsPolicy` is `None`";
        spec.need_when("dnsConfig", CONDITION)
            .need_when("nameservers", CONDITION);
    }
}

pub(super) fn check_config(config: Cursor<'_>) {
    config
        .get("nameservers")
        .at_most_items(3)
        .items()
        .for_each(|server| _ = server.ip());
    config
        .get("options")
        .items()
        .for_each(|option| _ = option.need("name"));
    let Some(searches) = config.get("searches").if_set() else {
        return;
    };
    let is_expanded = config.target().has_gate(&gates::EXPANDED_DNS_CONFIG);
    let (most, longest) = if is_expanded { (32, 2048) } else { (6, 256) };
    let length = searches
        .at_most_items(most)
        .items()
        .map(|search| search.text().len() + 1)
        .sum::<usize>();
    if length > longest + 1 {
        let message = format!(
            "the search list has {} characters, and the limit is {longest}",
            length - 1
        );
        searches
            .report(&VALUE_OUT_OF_RANGE, message)
            .help("remove a domain");
    }
    for search in searches.items() {
        let domain = search.text().strip_suffix('.').unwrap_or(search.text());
        let Err(fault) = dns_subdomain(domain) else {
            continue;
        };
        let is_relaxed_form =
            search.text() == "." || domain.split('.').all(is_label_with_underscores);
        if !(is_relaxed_form
            && domain.len() <= 253
            && search
                .target()
                .has_gate(&gates::RELAXED_DNS_SEARCH_VALIDATION))
        {
            search.refuse(&fault, DNS_SUBDOMAIN.advice);
        }
    }
}

fn is_label_with_underscores(label: &str) -> bool {
    dns_subdomain(&label.strip_prefix('_').unwrap_or(label).replace('_', "-")).is_ok()
}

pub(super) fn check_aliases(aliases: Cursor<'_>) {
    for alias in aliases.merged_by("ip").items() {
        alias.need("ip").ip();
        alias.get("hostnames").each_is(&DNS_SUBDOMAIN);
    }
}

pub(super) fn check_hostname_override(spec: Cursor<'_>, hostname: Cursor<'_>) {
    hostname.is(&DNS_SUBDOMAIN).at_most_bytes(64);
    hostname.excludes(spec.get("setHostnameAsFQDN").unless_empty());
    hostname.excludes(spec.get("hostNetwork"));
}
