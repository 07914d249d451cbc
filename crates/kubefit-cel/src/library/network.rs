//! IP addresses and ranges, in their strict forms: no leading zeros, zones or mapped addresses.

use std::net::IpAddr;

use kubefit_api::network::{
    Cidr, is_link_local_multicast, is_link_local_unicast, parse_ip_strictly,
};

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
        run!([Ip(ip)] => is_link_local_unicast(*ip)),
    ),
    function(
        ".isLinkLocalMulticast",
        TEST,
        unit,
        run!([Ip(ip)] => is_link_local_multicast(*ip)),
    ),
    function(
        ".isGlobalUnicast",
        TEST,
        unit,
        run!([Ip(ip)] => {
            let is_broadcast = matches!(ip, IpAddr::V4(ip) if ip.is_broadcast());
            !(ip.is_unspecified() || ip.is_loopback() || ip.is_multicast() || is_link_local_unicast(*ip) || is_broadcast)
        }),
    ),
    function(
        "isCIDR",
        "string -> bool",
        reads_first,
        run!([Str(text)] => cidr(text).is_ok()),
    ),
    function(
        "cidr",
        "string -> CIDR",
        reads_first,
        run!([Str(text)] => Value::Cidr(cidr(text)?)),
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
        run!([Ip(ip)] => ip.to_string(), [Value::Cidr(range)] => range.to_string()),
    ),
];

fn parsing(operands: Operands<'_>, comparing: u64) -> Price {
    (comparing + reading(operands.size(1))).into()
}

fn address(text: &str) -> Result<IpAddr, Stop> {
    Ok(parse_ip_strictly(text).ok_or("the text is not an IP address")?)
}

fn cidr(text: &str) -> Result<Cidr, Stop> {
    Ok(Cidr::parse_strictly(text).ok_or("the text is not a range of IP addresses")?)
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
        [Value::Cidr(outer), Str(text)] => (outer, cidr(text)?),
        _ => return Err(Stop::Mismatch),
    };
    // Older servers recognise only a range that starts where the outer one does.
    let is_recognised = || inner.address == outer.masked().address || server.since(33);
    Ok((outer.prefix <= inner.prefix && outer.contains(inner.address) && is_recognised()).into())
}
