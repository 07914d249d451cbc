//! IP addresses and ranges, in their strict forms: no leading zeros, zones or mapped addresses.

use std::net::IpAddr;

use super::cost::{Operands, Price, reading, reads_first, scaled, unit};
use super::{Function, Outcome, Stop, function};
use crate::Server;
use crate::Value::{self, Ip, Str};

const TEST: &str = "IP -> bool";

pub(super) static FUNCTIONS: &[Function] = &[
    function(
        "isIP",
        "string -> bool",
        reads_first,
        run!([Str(text)] => address(text).is_ok()),
    ),
    function(
        "ip",
        "string -> IP",
        reads_first,
        run!([Str(text)] => Ip(address(text)?)),
    ),
    function(
        "ip.isCanonical",
        "string -> bool",
        |operands| scaled(operands.size(0), 0.2).into(),
        run!([Str(text)] => address(text)?.to_string() == **text),
    ),
    function(
        ".family",
        "IP -> int",
        unit,
        run!([Ip(ip)] => if ip.is_ipv4() { 4 } else { 6 }),
    ),
    function(
        ".isUnspecified",
        TEST,
        unit,
        run!([Ip(ip)] => ip.is_unspecified()),
    ),
    function(
        ".isLoopback",
        TEST,
        unit,
        run!([Ip(ip)] => ip.is_loopback()),
    ),
    function(
        ".isLinkLocalUnicast",
        TEST,
        unit,
        run!([Ip(ip)] => is_link_local(*ip)),
    ),
    function(
        ".isLinkLocalMulticast",
        TEST,
        unit,
        run!(
            [Ip(IpAddr::V4(ip))] => matches!(ip.octets(), [224, 0, 0, _]),
            [Ip(IpAddr::V6(ip))] => ip.segments()[0] & 0xff0f == 0xff02,
        ),
    ),
    function(
        ".isGlobalUnicast",
        TEST,
        unit,
        run!([Ip(ip)] => {
            let is_broadcast = matches!(ip, IpAddr::V4(ip) if ip.is_broadcast());
            !(ip.is_unspecified() || ip.is_loopback() || ip.is_multicast() || is_link_local(*ip) || is_broadcast)
        }),
    ),
    function(
        "isCIDR",
        "string -> bool",
        reads_first,
        run!([Str(text)] => Cidr::parse(text).is_ok()),
    ),
    function(
        "cidr",
        "string -> CIDR",
        reads_first,
        run!([Str(text)] => Value::Cidr(Cidr::parse(text)?)),
    ),
    function(".containsIP", "CIDR, IP -> bool", |_| 4.into(), contains_ip),
    function(
        ".containsIP",
        "CIDR, string -> bool",
        |operands| parsing(operands, 4),
        contains_ip,
    ),
    function(
        ".containsCIDR",
        "CIDR, CIDR -> bool",
        |_| 7.into(),
        contains_cidr,
    ),
    function(
        ".containsCIDR",
        "CIDR, string -> bool",
        |operands| parsing(operands, 7),
        contains_cidr,
    ),
    function(
        ".ip",
        "CIDR -> IP",
        unit,
        run!([Value::Cidr(range)] => Ip(range.address)),
    ),
    function(
        ".prefixLength",
        "CIDR -> int",
        unit,
        run!([Value::Cidr(range)] => i64::from(range.prefix)),
    ),
    function(
        ".masked",
        "CIDR -> CIDR",
        unit,
        run!([Value::Cidr(range)] => Value::Cidr(range.masked())),
    ),
    function(
        "string",
        "IP -> string | CIDR -> string",
        unit,
        run!([Ip(ip)] => ip.to_string(), [Value::Cidr(range)] => format!("{}/{}", range.address, range.prefix)),
    ),
];

fn parsing(operands: Operands<'_>, comparing: u64) -> Price {
    (comparing + reading(operands.size(1))).into()
}

fn address(text: &str) -> Result<IpAddr, Stop> {
    Ok(text
        .parse()
        .ok()
        .filter(|ip: &IpAddr| ip.to_canonical() == *ip)
        .ok_or("the text is not an IP address")?)
}

fn is_link_local(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_unicast_link_local(),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cidr {
    address: IpAddr,
    prefix: u8,
}

impl Cidr {
    fn parse(text: &str) -> Result<Self, Stop> {
        let range = text.split_once('/').and_then(|(ip, digits)| {
            let (address, prefix) = (address(ip).ok()?, digits.parse::<u8>().ok()?);
            let fits = prefix <= if address.is_ipv4() { 32 } else { 128 };
            (fits && prefix.to_string() == digits).then_some(Self { address, prefix })
        });
        Ok(range.ok_or("the text is not a range of IP addresses")?)
    }

    fn masked(self) -> Self {
        let mask = !u128::MAX.checked_shr(self.prefix.into()).unwrap_or(0);
        let address = match self.address {
            IpAddr::V4(ip) => IpAddr::V4((ip.to_bits() & (mask >> 96) as u32).into()),
            IpAddr::V6(ip) => IpAddr::V6((ip.to_bits() & mask).into()),
        };
        Self { address, ..self }
    }

    fn contains(self, address: IpAddr) -> bool {
        Self { address, ..self }.masked() == self.masked()
    }
}

fn contains_ip(arguments: &[Value], _: Server<'_>) -> Outcome {
    match arguments {
        [Value::Cidr(range), Ip(ip)] => Ok(range.contains(*ip).into()),
        [Value::Cidr(range), Str(text)] => Ok(range.contains(address(text)?).into()),
        _ => Err(Stop::Mismatch),
    }
}

fn contains_cidr(arguments: &[Value], server: Server<'_>) -> Outcome {
    let (outer, inner) = match arguments {
        [Value::Cidr(outer), Value::Cidr(inner)] => (outer, *inner),
        [Value::Cidr(outer), Str(text)] => (outer, Cidr::parse(text)?),
        _ => return Err(Stop::Mismatch),
    };
    // Older servers recognise only a range that starts where the outer one does.
    let is_recognised = || inner.address == outer.masked().address || server.since(33);
    Ok((outer.prefix <= inner.prefix && outer.contains(inner.address) && is_recognised()).into())
}
