//! Addresses, ranges, ports and URLs.

use std::net::{IpAddr, Ipv4Addr};

use kubefit_api::gates;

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
    advice: "write an address and a prefix length, such as `192.0.2.0/24`, or `192.0.2.7/32` for one address",
};

pub(crate) static WEBHOOK_URL: Format = Format {
    rule: &VALUE_INVALID,
    test: webhook_url,
    advice: "write `https://host:port/path`, without a user, a query or a fragment",
};

/// Reads an address as the server does, which allows leading zeros and takes a mapped IPv4 address for IPv4.
pub(crate) fn parse_ip(text: &str) -> Option<IpAddr> {
    if text.contains(':') {
        return text
            .parse()
            .ok()
            .map(|address| IpAddr::V6(address).to_canonical());
    }
    let mut parts = text.split('.').map(decimal);
    let octets = [
        parts.next()??,
        parts.next()??,
        parts.next()??,
        parts.next()??,
    ];
    parts
        .next()
        .is_none()
        .then(|| Ipv4Addr::from(octets).into())
}

fn decimal(text: &str) -> Option<u8> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

#[derive(Clone, Copy)]
pub(crate) struct Cidr {
    pub address: IpAddr,
    pub prefix: u8,
}

impl Cidr {
    pub fn parse(text: &str) -> Option<Self> {
        let (written, prefix) = text.split_once('/')?;
        let (address, prefix) = (parse_ip(written)?, decimal(prefix)?);
        let mapped_bits = if address.is_ipv4() && written.contains(':') {
            96
        } else {
            0
        };
        let prefix = prefix.saturating_sub(mapped_bits);
        (prefix <= if address.is_ipv4() { 32 } else { 128 }).then_some(Self { address, prefix })
    }

    pub fn contains(self, address: IpAddr) -> bool {
        let differing = left_aligned(self.address) ^ left_aligned(address);
        self.address.is_ipv4() == address.is_ipv4()
            && differing.leading_zeros() >= self.prefix.into()
    }

    /// Whether the address has bits set beyond the prefix, as in `10.0.0.1/8`.
    fn has_host_bits(self) -> bool {
        left_aligned(self.address)
            .checked_shl(self.prefix.into())
            .is_some_and(|rest| rest != 0)
    }
}

/// What makes a valid address or range ambiguous, if anything.
pub(crate) fn ambiguity(text: &str) -> Option<&'static str> {
    let written = text.split('/').next().unwrap_or_default();
    match (parse_ip(written)?, written.parse()) {
        (IpAddr::V4(_), Err(_)) => Some("it has leading zeros, which some programs read as octal"),
        (IpAddr::V4(_), Ok(IpAddr::V6(_))) => Some("it is an IPv4 address written as IPv6"),
        _ => Cidr::parse(text)?
            .has_host_bits()
            .then_some("it has bits set beyond its prefix"),
    }
}

fn left_aligned(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => u128::from(address.to_bits()) << 96,
        IpAddr::V6(address) => address.to_bits(),
    }
}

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

    /// An address that other machines can reach.
    pub fn routable_ip(self) -> Self {
        let checked = self.ip();
        let is_special = |address: IpAddr| {
            let link_local = match address {
                IpAddr::V4(address) => {
                    address.is_link_local() || matches!(address.octets(), [224, 0, 0, _])
                }
                IpAddr::V6(address) => {
                    address.is_unicast_link_local() || address.segments()[0] & 0xff0f == 0xff02
                }
            };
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

    /// Programs disagree on what some spellings mean, so the server first warned about them and now refuses them.
    fn unambiguous(self) -> Self {
        const ADVICE: &str = "write IPv4 in plain decimal, and start a range at its first address";
        let Some(fault) = ambiguity(self.text()) else {
            return self;
        };
        if self.target().has_gate(&gates::STRICT_IPCIDR_VALIDATION) {
            return self.refuse(fault, ADVICE);
        }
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
    fn reads_addresses_as_the_server_does() {
        for text in [
            "10.0.0.1",
            "010.001.0.1",
            "::1",
            "2001:DB8::1",
            "::ffff:1.2.3.4",
        ] {
            assert!(IP.accepts(text), "{text}");
        }
        for text in [
            "",
            "10.0.0",
            "10.0.0.256",
            "1.2.3.4.5",
            "+1.2.3.4",
            "1.2.3.4 ",
            "fe80::1%eth0",
            "1.2.3.4/32",
        ] {
            assert!(!IP.accepts(text), "{text}");
        }
    }

    #[test]
    fn ranges_hold_addresses_of_their_family() {
        let holds = |range, address| {
            Cidr::parse(range)
                .unwrap()
                .contains(parse_ip(address).unwrap())
        };
        assert!(
            holds("10.0.0.0/8", "10.255.0.1")
                && holds("0.0.0.0/0", "1.2.3.4")
                && holds("::1/128", "::1")
        );
        assert!(!holds("10.0.0.0/8", "11.0.0.0") && !holds("::/0", "1.2.3.4"));
        assert!(!CIDR.accepts("10.0.0.0/33") && !CIDR.accepts("10.0.0.0"));
    }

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
