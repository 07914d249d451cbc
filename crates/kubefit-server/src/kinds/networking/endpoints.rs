//! Endpoints and EndpointSlices.

use super::allocation::CANONICAL_IP;
use super::service_ports::check_port;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::change::Change;
use crate::vocabulary::checks::Seen;
use crate::vocabulary::format::{Format, VALUE_INVALID, ensure};
use crate::vocabulary::names::{
    DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, NAME_INVALID, QUALIFIED_NAME, dns_label, no_longer_than,
};
use crate::vocabulary::network::parse_ip;

static HOST_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        let name = text.strip_suffix('.').unwrap_or(text);
        name.split('.')
            .try_for_each(dns_label)
            .map_err(|fault| format!("as for one of its parts, {fault}"))?;
        ensure(name.contains('.'), "it has no domain").and(no_longer_than(name, 253))
    },
    advice: "use a lower-case host name such as `db.example.com`",
};

static SHORTEST_IPV6: Format = Format {
    rule: &VALUE_INVALID,
    advice: "write it in lower case, with `::` for the longest run of zeros",
    ..CANONICAL_IP
};

pub(crate) fn fill(object: &mut Defaults<'_>) {
    object.each("subsets", |subset| {
        subset.each("ports", |port| {
            _ = port
                .remove_if_empty("name")
                .remove_if_empty("protocol")
                .fill("protocol", "TCP")
        });
    });
}

pub(crate) fn fill_slice(object: &mut Defaults<'_>) {
    object.each("endpoints", |endpoint| _ = endpoint.map("conditions"));
    object.each("ports", |port| {
        _ = port.fill("name", "").fill("protocol", "TCP")
    });
}

pub(crate) fn check(object: Cursor<'_>) {
    for subset in object.get("subsets").items() {
        let (ready, not_ready) = (subset.get("addresses"), subset.get("notReadyAddresses"));
        if !ready.is_set() && !not_ready.is_set() {
            subset.lacks_one_of(&["addresses", "notReadyAddresses"]);
        }
        for address in ready.items().chain(not_ready.items()) {
            address.need("ip").routable_ip();
            address.get("hostname").is(&DNS_LABEL);
            address.get("nodeName").is(&DNS_SUBDOMAIN);
        }
        let ports = subset.get("ports");
        ports
            .items()
            .for_each(|port| _ = check_port(port, ports.count()));
    }
}

pub(crate) fn check_slice(object: Cursor<'_>) {
    let sort = object.need("addressType").one_of(&["IPv4", "IPv6", "FQDN"]);
    if sort.text() == "FQDN" {
        sort.deprecated("FQDN", 27, "use a Service of type `ExternalName`");
    }
    for endpoint in object.get("endpoints").at_most_items(1000).items() {
        endpoint
            .need("addresses")
            .at_most_items(100)
            .items()
            .for_each(|address| check_address(address, sort.text()));
        endpoint.get("hostname").is(&DNS_LABEL);
        endpoint.get("nodeName").is(&DNS_SUBDOMAIN);
        endpoint.get("topology").labels().at_most_items(16);
        for (list, format) in [("forZones", &LABEL_VALUE), ("forNodes", &DNS_SUBDOMAIN)] {
            let hints = endpoint
                .get("hints")
                .get(list)
                .at_most_items(8)
                .unique_by("name");
            hints
                .items()
                .for_each(|hint| _ = hint.get("name").is(format));
        }
    }
    let mut names = Seen::default();
    for port in object.get("ports").at_most_items(20000).items() {
        let name = port.get("name");
        name.unless_empty().is(&DNS_LABEL);
        if let Some(first) = names.earlier(name.text(), name) {
            name.repeats(
                first,
                if name.is_unset_or_empty() {
                    "the empty name"
                } else {
                    "this name"
                },
            );
        }
        port.get("protocol").protocol();
        port.get("appProtocol").is(&QUALIFIED_NAME);
    }
}

fn check_address(address: Cursor<'_>, sort: &str) {
    match sort {
        "" => {}
        "FQDN" => _ = address.is(&HOST_NAME),
        _ => {
            // 1.21 began to refuse loopback and link-local addresses in slices (CVE-2021-25737).
            let address = if address.target().since(21) {
                address.routable_ip()
            } else {
                address.ip()
            };
            if parse_ip(address.text()).is_some_and(|address| address.is_ipv4() != (sort == "IPv4"))
            {
                address.conflicts(
                    &format!("when `addressType` is `{sort}`"),
                    "use one slice for each family",
                );
            } else if sort == "IPv6" && address.target().since(33) {
                // 1.33 reworked the checks on addresses, and wants new ones in canonical form.
                address.is(&SHORTEST_IPV6);
            }
        }
    }
}

pub(crate) fn check_slice_update(object: Change<'_>) {
    object.get("addressType").fixed();
}
