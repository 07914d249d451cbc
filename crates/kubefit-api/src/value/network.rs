//! IP addresses and ranges of them.
//!
//! Old fields are read leniently. CEL reads strictly: no leading zeros, and no IPv4 address written as IPv6.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};

/// Reads an address leniently, which allows leading zeros and takes a mapped IPv4 address for IPv4.
pub fn parse_ip(text: &str) -> Option<IpAddr> {
    if text.contains(':') {
        return Some(IpAddr::V6(text.parse().ok()?).to_canonical());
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

pub fn parse_ip_strictly(text: &str) -> Option<IpAddr> {
    text.parse()
        .ok()
        .filter(|ip: &IpAddr| ip.to_canonical() == *ip)
}

fn decimal(text: &str) -> Option<u8> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

pub fn is_link_local_unicast(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

pub fn is_link_local_multicast(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => matches!(address.octets(), [224, 0, 0, _]),
        IpAddr::V6(address) => address.segments()[0] & 0xff0f == 0xff02,
    }
}

/// What makes an address or range ambiguous that [`parse_ip`] or [`Cidr::parse`] reads, if anything.
pub fn ambiguity(text: &str) -> Option<&'static str> {
    let written = text.split('/').next().unwrap_or_default();
    match (parse_ip(written)?, written.parse()) {
        (IpAddr::V4(_), Err(_)) => Some("it has leading zeros, which some programs read as octal"),
        (IpAddr::V4(_), Ok(IpAddr::V6(_))) => Some("it is an IPv4 address written as IPv6"),
        _ => {
            let range = Cidr::parse(text)?;
            if text.contains("/0") && !text.ends_with("/0") {
                return Some("its prefix length has a leading zero");
            }
            (range != range.masked()).then_some("it has bits set beyond its prefix")
        }
    }
}

/// A range of addresses, such as `192.0.2.0/24`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cidr {
    /// As written, so it may have bits set beyond the prefix.
    pub address: IpAddr,
    pub prefix: u8,
}

impl Cidr {
    pub fn parse(text: &str) -> Option<Self> {
        let (written, prefix) = text.split_once('/')?;
        let address = parse_ip(written)?;
        let is_mapped = address.is_ipv4() && written.contains(':');
        let mapped_bits = if is_mapped { 96 } else { 0 };
        Self::new(address, decimal(prefix)?.saturating_sub(mapped_bits))
    }

    pub fn parse_strictly(text: &str) -> Option<Self> {
        let (address, digits) = text.split_once('/')?;
        let prefix = decimal(digits).filter(|prefix| prefix.to_string() == digits)?;
        Self::new(parse_ip_strictly(address)?, prefix)
    }

    fn new(address: IpAddr, prefix: u8) -> Option<Self> {
        let bits = if address.is_ipv4() { 32 } else { 128 };
        (prefix <= bits).then_some(Self { address, prefix })
    }

    /// The same range, written with its first address.
    pub fn masked(self) -> Self {
        let mask = !u128::MAX.checked_shr(self.prefix.into()).unwrap_or(0);
        let address = match self.address {
            IpAddr::V4(ip) => IpAddr::V4((ip.to_bits() & (mask >> 96) as u32).into()),
            IpAddr::V6(ip) => IpAddr::V6((ip.to_bits() & mask).into()),
        };
        Self { address, ..self }
    }

    pub fn contains(self, address: IpAddr) -> bool {
        Self { address, ..self }.masked() == self.masked()
    }
}

impl fmt::Display for Cidr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.address, self.prefix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_addresses_as_the_server_does() {
        let verdicts = |text| (parse_ip(text).is_some(), parse_ip_strictly(text).is_some());
        for text in ["10.0.0.1", "::1", "2001:DB8::1"] {
            assert_eq!(verdicts(text), (true, true), "{text}");
        }
        for text in ["010.001.0.1", "::ffff:1.2.3.4"] {
            assert_eq!(verdicts(text), (true, false), "{text}");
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
            assert_eq!(verdicts(text), (false, false), "{text}");
        }
    }

    #[test]
    fn ranges_hold_addresses_of_their_family() {
        let holds = |range, address| {
            Cidr::parse(range)
                .unwrap()
                .contains(parse_ip(address).unwrap())
        };
        assert!(holds("10.0.0.0/8", "10.255.0.1"));
        assert!(holds("0.0.0.0/0", "1.2.3.4") && holds("::1/128", "::1"));
        assert!(!holds("10.0.0.0/8", "11.0.0.0") && !holds("::/0", "1.2.3.4"));
        assert_eq!(Cidr::parse("10.0.0.0/33").or(Cidr::parse("10.0.0.0")), None);
    }
}
