//! URLs, as Go reads the target of a request: absolute, or a path from the root.

use std::fmt::Write;
use std::sync::Arc;

use super::cost::{Price, reading, unit};
use super::{Function, function};
use crate::Value::{self, Str};
use crate::value::sort_by_key;

const PART: &str = "URL -> string";

pub(super) static FUNCTIONS: &[Function] = &[
    function(
        "isURL",
        "string -> bool",
        unit,
        run!([Str(text)] => Url::is_valid(text)),
    ),
    function(
        "url",
        "string -> URL",
        |operands| Price {
            cost: reading(operands.size(0)),
            size: operands.since(32).then_some(operands.size(0)),
        },
        run!([Str(text)] => Value::Url(Arc::new(Url::parse(text).ok_or("the text is not a URL")?))),
    ),
    function(
        ".getScheme",
        PART,
        unit,
        run!([Value::Url(url)] => &*url.scheme),
    ),
    function(
        ".getHost",
        PART,
        unit,
        run!([Value::Url(url)] => &*url.host),
    ),
    function(
        ".getHostname",
        PART,
        unit,
        run!([Value::Url(url)] => split_port(&url.host).0.trim_matches(['[', ']'])),
    ),
    function(
        ".getPort",
        PART,
        unit,
        run!([Value::Url(url)] => split_port(&url.host).1),
    ),
    function(
        ".getEscapedPath",
        PART,
        unit,
        run!([Value::Url(url)] => url.escaped_path()),
    ),
    function(
        ".getQuery",
        "URL -> map(string, list(string))",
        unit,
        run!([Value::Url(url)] => url.query()),
    ),
];

#[derive(Default, PartialEq, Eq)]
pub struct Url {
    scheme: String,
    host: String,
    path: String,
    query: String,
    /// The user, the fragment, and what follows a scheme such as `mailto:`. They count only for equality.
    others: [String; 3],
}

/// Allowed in a path, a host and a user's name alike.
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.~!$&'()*+,;=:".contains(&byte)
}

fn split_port(host: &str) -> (&str, &str) {
    host.rsplit_once(':')
        .filter(|(_, port)| !port.contains(']'))
        .unwrap_or((host, ""))
}

fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece
            .split_at_checked(2)
            .filter(|_| !piece.starts_with('+'))?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    Some(bytes)
}

impl Url {
    /// A request has no fragment, so here a `#` belongs to whichever part it is in.
    pub(super) fn is_valid(text: &str) -> bool {
        Self::parse_request(text).is_some()
    }

    fn parse(text: &str) -> Option<Self> {
        let (request, fragment) = text.split_once('#').unwrap_or((text, ""));
        let mut url = Self::parse_request(request)
            .filter(|_| Self::is_valid(text) && unescape(fragment).is_some())?;
        url.others[1] = fragment.to_owned();
        Some(url)
    }

    fn parse_request(text: &str) -> Option<Self> {
        let is_scheme = |scheme: &str| {
            scheme.starts_with(|first: char| first.is_ascii_alphabetic())
                && scheme
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
        };
        let (scheme, rest) = text
            .split_once(':')
            .filter(|(scheme, _)| is_scheme(scheme))
            .unwrap_or(("", text));
        let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut url = Self {
            scheme: scheme.to_ascii_lowercase(),
            query: query.to_owned(),
            ..Self::default()
        };
        if text.bytes().any(|byte| byte.is_ascii_control()) {
            return None;
        }
        if !path.starts_with('/') && text != "*" {
            url.others[2] = path.to_owned();
            return Some(url).filter(|_| !scheme.is_empty());
        }
        if let Some(rest) = path.strip_prefix("//").filter(|_| !scheme.is_empty()) {
            let authority;
            (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
            let is_user = unescape(user).is_some()
                && user
                    .bytes()
                    .all(|byte| is_plain(byte) || b"%@".contains(&byte));
            url.host = parse_host(host).filter(|_| is_user)?;
            url.others[0] = user.to_owned();
        }
        url.path = unescape(path).map(|_| path.to_owned())?;
        Some(url)
    }

    pub(crate) fn len(&self) -> usize {
        self.host.len()
            + self.path.len()
            + self.query.len()
            + self.others.iter().map(String::len).sum::<usize>()
    }

    /// The path as written, unless something in it needs an escape: then all of it is escaped anew.
    fn escaped_path(&self) -> String {
        if self
            .path
            .bytes()
            .all(|byte| is_plain(byte) || b"/@[]%".contains(&byte))
        {
            return self.path.clone();
        }
        let mut escaped = String::new();
        for byte in unescape(&self.path).unwrap_or_default() {
            if byte.is_ascii_alphanumeric() || b"-_.~$&+,/:;=@".contains(&byte) {
                escaped.push(byte.into());
            } else {
                let _ = write!(escaped, "%{byte:02X}");
            }
        }
        escaped
    }

    fn query(&self) -> Value {
        let decode = |text: &str| {
            unescape(&text.replace("+", " ")).map(|it| Value::from(&*String::from_utf8_lossy(&it)))
        };
        let pairs = self
            .query
            .split('&')
            .filter(|pair| !pair.is_empty() && !pair.contains(';'));
        let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        let mut pairs: Vec<_> = pairs
            .filter_map(|(key, value)| decode(key).zip(decode(value)))
            .collect();
        sort_by_key(&mut pairs);
        let groups = pairs.chunk_by(|(left, _), (right, _)| left.equals(right));
        let values = |group: &[(Value, Value)]| {
            Value::list(group.iter().map(|(_, value)| value.clone()).collect())
        };
        Value::map(
            groups
                .map(|group| (group[0].0.clone(), values(group)))
                .collect(),
        )
    }
}

/// Escapes may stand only for bytes beyond ASCII, and for the `%` before a zone.
fn parse_host(host: &str) -> Option<String> {
    let (name, port) = split_port(host);
    let is_sound = host
        .bytes()
        .all(|byte| !byte.is_ascii() || is_plain(byte) || b"[]<>\"%".contains(&byte))
        && host
            .split('%')
            .skip(1)
            .all(|escape| escape >= "8" || escape.starts_with("25"))
        && port.bytes().all(|byte| byte.is_ascii_digit())
        && (!name.starts_with('[') || name.ends_with(']'));
    unescape(host)
        .filter(|_| is_sound)
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}
