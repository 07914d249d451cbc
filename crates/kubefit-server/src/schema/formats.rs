//! The values of `format` that the server enforces. It ignores any other.

use kubefit_api::network::{Cidr, parse_ip};
use kubefit_api::{Timestamp, duration, names};
use kubefit_cel::Format;

pub(crate) struct StringFormat {
    /// Without dashes, which the server ignores.
    name: &'static str,
    pub example: &'static str,
    pub accepts: fn(&str) -> bool,
}

const fn format(
    name: &'static str,
    example: &'static str,
    accepts: fn(&str) -> bool,
) -> StringFormat {
    StringFormat {
        name,
        example,
        accepts,
    }
}

static FORMATS: &[StringFormat] = &[
    format("bsonobjectid", "507f1f77bcf86cd799439011", |text| {
        is_hex(text, 24)
    }),
    format("byte", "aGVsbG8=", |text| shared("byte", text)),
    format("cidr", "192.0.2.0/24", |text| Cidr::parse(text).is_some()),
    format("creditcard", "4111111111111111", is_card_number),
    format("date", "2025-01-31", |text| {
        Timestamp::parse_date(text).is_some()
    }),
    format("datetime", "2025-01-31T12:00:00Z", |text| {
        Timestamp::parse_leniently(text).is_some()
    }),
    format("duration", "1h30m", |text| {
        duration::parse_leniently(text).is_some()
    }),
    format("email", "team@example.com", is_email),
    format("hexcolor", "#336699", |text| {
        [3, 6]
            .iter()
            .any(|&n| is_hex(text.strip_prefix('#').unwrap_or(text), n))
    }),
    format("hostname", "www.example.com", is_hostname),
    format("ipv4", "192.0.2.1", |text| {
        text.contains('.') && parse_ip(text).is_some()
    }),
    format("ipv6", "2001:db8::1", |text| {
        text.contains(':') && parse_ip(text).is_some()
    }),
    format("isbn", "978-0321751041", |text| {
        is_isbn(text, 10) || is_isbn(text, 13)
    }),
    format("isbn10", "0321751043", |text| is_isbn(text, 10)),
    format("isbn13", "978-0321751041", |text| is_isbn(text, 13)),
    format("k8slongname", "web.example", |text| {
        names::dns_subdomain(text).is_ok()
    }),
    format("k8sshortname", "web-1", |text| {
        names::dns_label(text).is_ok()
    }),
    format("mac", "00:00:5e:00:53:01", is_mac),
    format("password", "", |_| true),
    format("rgbcolor", "rgb(51, 102, 153)", is_rgb),
    format("ssn", "123-45-6789", is_ssn),
    format("uri", "https://example.com/path", |text| {
        shared("uri", text)
    }),
    format("uuid", "123e4567-e89b-12d3-a456-426614174000", |text| {
        shared("uuid", text)
    }),
    format("uuid3", "123e4567-e89b-32d3-a456-426614174000", |text| {
        is_uuid_of(text, b'3')
    }),
    format("uuid4", "123e4567-e89b-42d3-a456-426614174000", |text| {
        is_uuid_of(text, b'4')
    }),
    format("uuid5", "123e4567-e89b-52d3-a456-426614174000", |text| {
        is_uuid_of(text, b'5')
    }),
];

impl StringFormat {
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMATS.iter().find(|format| {
            format
                .name
                .bytes()
                .eq(name.bytes().filter(|byte| *byte != b'-'))
        })
    }

    /// The first release that enforces it.
    pub fn since(&self) -> u8 {
        if self.name.starts_with("k8s") { 35 } else { 0 }
    }
}

/// A format that CEL has too.
fn shared(name: &str, text: &str) -> bool {
    Format::named(name).is_some_and(|format| format.accepts(text))
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_uuid_of(text: &str, version: u8) -> bool {
    let digit = |index| {
        text.bytes()
            .filter(|byte| *byte != b'-')
            .nth(index)
            .unwrap_or_default()
    };
    shared("uuid", text)
        && digit(12) == version
        && (version == b'3' || b"89abAB".contains(&digit(16)))
}

fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)]
        .into_iter()
        .any(|(separator, digits)| {
            let groups = text.split(separator);
            groups.clone().all(|group| is_hex(group, digits))
                && matches!(groups.count() * digits / 2, 6 | 8 | 20)
        })
}

/// Stricter than DNS in one way: a name without dots may have a dash only as its second character.
fn is_hostname(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || !c.is_ascii() || "$+<=>^`|~".contains(c);
    let is_label = |label: &str| {
        label.starts_with(is_plain)
            && label.ends_with(is_plain)
            && label.chars().all(|c| is_plain(c) || c == '-')
    };
    let is_well_formed = match text.rsplit_once('.') {
        None => {
            text.starts_with(is_plain)
                && text
                    .chars()
                    .enumerate()
                    .all(|(at, c)| is_plain(c) || (at, c) == (1, '-'))
        }
        Some((labels, last)) => {
            labels.split('.').all(is_label)
                && last.chars().count() > 1
                && last.chars().all(char::is_alphabetic)
        }
    };
    is_well_formed && text.len() <= 255 && text.split('.').all(|label| label.len() <= 63)
}

/// Of an address with quotes, comments, brackets or a group, only the `@` is looked for.
fn is_email(text: &str) -> bool {
    if text.contains(['"', '(', '[', ';']) {
        return text.contains('@');
    }
    let text = text.trim_matches([' ', '\t']);
    let address = text
        .strip_suffix('>')
        .and_then(|rest| rest.split_once('<'))
        .map_or(text, |(_, inside)| inside);
    let is_atom = |atom: &str| {
        !atom.is_empty()
            && !atom.contains(|c: char| c.is_ascii_control() || " ()<>[]:;@\\,".contains(c))
    };
    let (local, domain) = address.split_once('@').unwrap_or_default();
    local
        .trim_start()
        .split('.')
        .chain(domain.trim_start().split('.'))
        .all(is_atom)
}

fn is_isbn(text: &str, length: usize) -> bool {
    let digits: Vec<_> = text
        .bytes()
        .filter(|byte| !byte.is_ascii_whitespace() && *byte != b'-')
        .collect();
    let weighted = digits
        .iter()
        .take(length)
        .enumerate()
        .map(|(index, digit)| match (digit, index, length) {
            (b'0'..=b'9', _, 10) => Some(usize::from(digit - b'0') * (index + 1)),
            (b'0'..=b'9', ..) => Some(usize::from(digit - b'0') * (1 + index % 2 * 2)),
            (b'X', 9, 10) => Some(100),
            _ => None,
        });
    let modulus = if length == 10 { 11 } else { 10 };
    digits.len() == length
        && weighted
            .sum::<Option<usize>>()
            .is_some_and(|sum| sum % modulus == 0)
}

/// By its length and check digit. The server also knows the issuers' prefixes.
fn is_card_number(text: &str) -> bool {
    let digits = text
        .bytes()
        .rev()
        .filter(u8::is_ascii_digit)
        .map(|digit| usize::from(digit - b'0'));
    let doubled = digits
        .clone()
        .enumerate()
        .map(|(index, digit)| digit << (index % 2));
    (13..=16).contains(&digits.count())
        && doubled.map(|value| value / 10 + value % 10).sum::<usize>() % 10 == 0
}

fn is_ssn(text: &str) -> bool {
    let fits = |(index, byte): (usize, u8)| {
        if index == 3 || index == 6 {
            b"- ".contains(&byte)
        } else {
            byte.is_ascii_digit()
        }
    };
    text.len() == 11 && text.bytes().enumerate().all(fits)
}

fn is_rgb(text: &str) -> bool {
    let parts = text
        .strip_prefix("rgb(")
        .and_then(|rest| rest.strip_suffix(')'))
        .unwrap_or_default()
        .split(',');
    let is_byte =
        |part: &str| part.parse::<u8>().is_ok() && (part == "0" || !part.starts_with(['0', '+']));
    parts.clone().count() == 3 && parts.map(str::trim).all(is_byte)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_example_has_its_format() {
        for format in super::FORMATS {
            assert!((format.accepts)(format.example), "{}", format.name);
        }
    }
}
