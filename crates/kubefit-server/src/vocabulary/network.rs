//! Addresses, ranges, ports and URLs.

use std::net::IpAddr;

use kubefit_api::gates;
pub(crate) use kubefit_api::network::{Cidr, ambiguity, parse_ip};
use kubefit_api::network::{is_link_local_multicast, is_link_local_unicast};

use super::format::{Format, VALUE_INVALID, Verdict, ensure};
use super::names::{PORT_NAME, only};
use super::warnings::SETTING_MISLEADING;
use crate::inspection::Cursor;

pub(crate) static IP: Format = Format {
    rule: &VALUE_INVALID,
    test: |text| ensure(parse_ip(text).is_some(), "it is not an IP address"),
    advice: "write an address such as `192.0.2.7` or `2001:db8::7`",
};

pub(crate) static CIDR: Format = Format {
    rule: &VALUE_INVALID,
    test: |text| {
        ensure(
            Cidr::parse(text).is_some(),
            "it is not a range of IP addresses",
        )
    },
    advice: "write an address and a prefix length, such as `192.0.2.0/24`, or `192.0.2.7/32` for \
        one address",
};

pub(crate) static WEBHOOK_URL: Format = Format {
    rule: &VALUE_INVALID,
    test: webhook_url,
    advice: "write `https://host:port/path`, without a user, a query or a fragment",
};

fn webhook_url(text: &str) -> Verdict {
    only(text, |c| !c.is_ascii_control())?;
    let (scheme, rest) = text.split_once("://").unwrap_or_default();
    ensure(
        scheme.eq_ignore_ascii_case("https"),
        "it does not start with `https://`",
    )?;
    let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    ensure(fragment.is_empty(), "it has a fragment")
        .and(ensure(query.is_empty(), "it has a query"))?;
    let host = rest.split('/').next().unwrap_or_default();
    ensure(!host.is_empty(), "it has no host").and(ensure(!host.contains('@'), "it has a user"))?;
    only(host, |c| !b" \\^`{|}".contains(&c))?;
    let port = host
        .rsplit(']')
        .next()
        .and_then(|end| end.rsplit_once(':'))
        .map_or("", |(_, port)| port);
    ensure(
        port.bytes().all(|c| c.is_ascii_digit()),
        "its port is not a number",
    )?;
    let is_escape = |after: &str| after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    ensure(
        rest.split('%').skip(1).all(is_escape),
        "it has a `%` that starts no escape",
    )
}

impl Cursor<'_> {
    /// An address in a field that has always been read leniently.
    pub fn ip(self) -> Self {
        self.is(&IP).unambiguous()
    }

    /// A range in a field that has always been read leniently.
    pub fn cidr(self) -> Self {
        self.is(&CIDR).unambiguous()
    }

    /// A range in a field that also allows white space around it.
    pub fn padded_cidr(self) {
        let range = self.text().trim();
        if CIDR.accepts(range) {
            self.report_ambiguity(ambiguity(range));
        } else {
            self.is(&CIDR);
        }
    }

    /// An address that other machines can reach.
    pub fn routable_ip(self) -> Self {
        let checked = self.ip();
        let is_special = |address: IpAddr| {
            let link_local = is_link_local_unicast(address) || is_link_local_multicast(address);
            link_local || address.is_unspecified() || address.is_loopback()
        };
        if parse_ip(checked.text()).is_some_and(is_special) {
            return self.refuse(
                "it is a loopback, link-local or all-zero address",
                "use one that other machines can reach",
            );
        }
        checked
    }

    fn unambiguous(self) -> Self {
        self.report_ambiguity(ambiguity(self.text()))
    }

    /// Programs disagree on what some spellings mean, so the server first warned about them and now
    /// refuses them.
    pub fn report_ambiguity(self, fault: Option<&str>) -> Self {
        const ADVICE: &str = "write IPv4 in plain decimal, and start a range at its first address";
        let Some(fault) = fault else {
            return self;
        };
        if self.target().has_gate(&gates::STRICT_IPCIDR_VALIDATION) {
            return self.refuse(fault, ADVICE);
        }
        // The warnings came in 1.33, together with the gate.
        if self.target().since(33) {
            self.report(
                &SETTING_MISLEADING,
                format!("{} is ambiguous: {fault}", self.shown()),
            )
            .help(ADVICE);
        }
        self
    }

    pub fn port_number(self) -> Self {
        self.between(1, 65535)
    }

    pub fn port_number_or_name(self) -> Self {
        self.port_number()
            .not_quoted_number("a port's name")
            .is(&PORT_NAME)
    }

    pub fn protocol(self) -> Self {
        self.one_of(&["TCP", "UDP", "SCTP"])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn webhook_urls_are_plain_https() {
        for text in [
            "https://a",
            "HTTPS://a:8443/b c",
            "https://[::1]/a?",
            "https://a/%20",
        ] {
            assert!(WEBHOOK_URL.accepts(text), "{text}");
        }
        for text in [
            "http://a",
            "a",
            "https://",
            "https://u@a",
            "https://a?b",
            "https://a:b",
            "https://a b/",
            "https://a/%",
        ] {
            assert!(!WEBHOOK_URL.accepts(text), "{text}");
        }
    }
}
