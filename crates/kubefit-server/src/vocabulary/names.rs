//! The forms of names, keys and paths.

use kubefit_model::{quoted, rule};

use super::format::{Format, VALUE_INVALID, Verdict, ensure};

rule! {
    /// A name has a character that is not allowed, or is too long.
    ///
    /// The form depends on what is named. Most objects take up to 253 lower-case letters, digits, `-` and `.`.
    /// Namespaces, containers and volumes take 63 and no dots, a Service's name also starts with a letter, and a
    /// container's port has 15 characters at most. Roles and their bindings take almost anything.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: app_settings}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: app-settings}
    /// ```
    pub(crate) NAME_INVALID = "name-invalid", Error
}

rule! {
    /// The key or value of a label, or the key of an annotation, is not allowed.
    ///
    /// A key is an optional domain and `/`, then up to 63 letters, digits, `-`, `_` and `.` that start and end with a
    /// letter or digit. A label's value is empty or has the form of that last part. Put other text in an annotation.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    ///   labels: {version: 1.2.0+build7}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    ///   labels: {version: 1.2.0_build7}
    /// ```
    pub(crate) LABEL_INVALID = "label-invalid", Error
}

const KEY_ADVICE: &str = "use up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end, \
    after an optional prefix such as `example.com/`";

pub(crate) static DNS_LABEL: Format = Format {
    rule: &NAME_INVALID,
    test: dns_label,
    advice: "use up to 63 lower-case letters, digits and `-`, with a letter or digit at each end",
};

/// A label as RFC 1035 has it.
pub(crate) static LETTER_DNS_LABEL: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        dns_label(text).and(ensure(
            !text.starts_with(|c: char| c.is_ascii_digit()),
            "it starts with a digit",
        ))
    },
    advice: "use up to 63 lower-case letters, digits and `-`, starting with a letter and not ending with `-`",
};

pub(crate) static DNS_SUBDOMAIN: Format = Format {
    rule: &NAME_INVALID,
    test: dns_subdomain,
    advice: "use up to 253 lower-case letters, digits, `-` and `.`, with a letter or digit at each end and around each dot",
};

pub(crate) static WILDCARD_DOMAIN: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        no_longer_than(text, 253).and(dns_subdomain(text.strip_prefix("*.").unwrap_or(text)))
    },
    advice: "use a lower-case host name such as `shop.example.com` or `*.example.com`, without scheme, port or path",
};

/// A domain of at least three parts.
pub(crate) static FULL_DOMAIN: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        dns_subdomain(text).and(ensure(
            text.split('.').count() >= 3,
            "it has fewer than three parts",
        ))
    },
    advice: "use a lower-case domain name with at least two dots, such as `check.example.com`",
};

/// Anything that can be one step of a URL's path.
pub(crate) static PATH_SEGMENT: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        ensure(!matches!(text, "." | ".."), "it is reserved")
            .and(only(text, |c| !matches!(c, b'/' | b'%')))
    },
    advice: "use a name without `/` and `%`",
};

pub(crate) static PORT_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        word(text, 15, is_dns_character)?;
        ensure(
            text.bytes().any(|c| c.is_ascii_lowercase()),
            "it is read as a name, and a name needs a letter",
        )?;
        ensure(!text.contains("--"), "it contains `--`")
    },
    advice: "use up to 15 lower-case letters, digits and single `-`, or a port number without quotes",
};

/// A name with an optional domain, such as `example.com/gpu`.
pub(crate) static QUALIFIED_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: qualified_name,
    advice: KEY_ADVICE,
};

/// A [`QUALIFIED_NAME`] whose domain may have capitals.
pub(crate) static ANY_CASE_QUALIFIED_NAME: Format = Format {
    rule: &NAME_INVALID,
    ..ANNOTATION_KEY
};

/// A domain and a path, such as `example.com/controller`.
pub(crate) static DOMAIN_PATH: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        let (domain, path) = text.split_once('/').ok_or("it has no `/`")?;
        dns_subdomain(domain).map_err(in_prefix)?;
        ensure(!path.is_empty(), "nothing follows the `/`")?;
        only(path, |c| {
            c.is_ascii_alphanumeric() || b"/-._~%!$&'()*+,;=:".contains(&c)
        })
    },
    advice: "use a domain and a path, such as `example.com/controller`",
};

pub(crate) static LABEL_KEY: Format = Format {
    rule: &LABEL_INVALID,
    test: qualified_name,
    advice: KEY_ADVICE,
};

pub(crate) static LABEL_VALUE: Format = Format {
    rule: &LABEL_INVALID,
    test: |text| {
        if text.is_empty() {
            Ok(())
        } else {
            word(text, 63, is_key_character)
        }
    },
    advice: "use up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end",
};

/// Unlike a label's, its prefix may have capitals.
pub(crate) static ANNOTATION_KEY: Format = Format {
    rule: &LABEL_INVALID,
    test: |text| qualified_name(text).or_else(|_| qualified_name(&lowercase(text))),
    advice: KEY_ADVICE,
};

/// Lower case for a name that must then be ASCII, without Unicode's large tables. Two other letters turn into ASCII.
pub(crate) fn lowercase(text: &str) -> String {
    let lower = |letter: char| match letter {
        '\u{130}' => 'i',
        '\u{212a}' => 'k',
        _ => letter.to_ascii_lowercase(),
    };
    text.chars().map(lower).collect()
}

/// The key of a ConfigMap or Secret, which may become a file's name.
pub(crate) static DATA_KEY: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        ensure(!text.is_empty(), "it is empty")?;
        only(text, is_key_character).and(no_longer_than(text, 253))?;
        ensure(
            text != "." && !text.starts_with(".."),
            "it could be taken for a folder",
        )
    },
    advice: "use up to 253 letters, digits, `-`, `_` and `.`, not starting with `..`",
};

pub(crate) static C_IDENTIFIER: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        only(text, |c| c.is_ascii_alphanumeric() || c == b'_').and(starts_without_digit(text))
    },
    advice: "use letters, digits and `_`, not starting with a digit",
};

pub(crate) static HEADER_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        ensure(!text.is_empty(), "it is empty")
            .and(only(text, |c| c.is_ascii_alphanumeric() || c == b'-'))
    },
    advice: "use letters, digits and `-`",
};

pub(crate) static PATH_WITHOUT_BACKSTEPS: Format = Format {
    rule: &VALUE_INVALID,
    test: no_backsteps,
    advice: "write the path without `..`",
};

/// A path that stays inside the folder that it starts from.
pub(crate) static RELATIVE_PATH: Format = Format {
    rule: &VALUE_INVALID,
    test: |text| ensure(!text.starts_with('/'), "it is absolute").and(no_backsteps(text)),
    advice: "use a path inside the volume, without a leading `/` and without `..`",
};

pub fn dns_label(text: &str) -> Verdict {
    word(text, 63, is_dns_character)
}

pub(crate) fn dns_subdomain(text: &str) -> Verdict {
    word(text, 253, |c| is_dns_character(c) || c == b'.')?;
    let is_bad_joint = |pair: &&[u8]| matches!(pair, [b'.', b'.' | b'-'] | [b'-', b'.']);
    match text.as_bytes().windows(2).find(is_bad_joint) {
        Some(pair) => Err(format!("it contains `{}`", pair.escape_ascii())),
        None => Ok(()),
    }
}

pub(crate) fn qualified_name(text: &str) -> Verdict {
    let Some((prefix, name)) = text.split_once('/') else {
        return word(text, 63, is_key_character);
    };
    dns_subdomain(prefix).map_err(in_prefix)?;
    word(name, 63, is_key_character)
        .map_err(|fault| fault.replacen("it", "the part after the `/`", 1))
}

fn in_prefix(fault: String) -> String {
    fault.replacen("it", "the part before the `/`", 1)
}

pub(crate) fn no_backsteps(path: &str) -> Verdict {
    ensure(path.split('/').all(|step| step != ".."), "it contains `..`")
}

pub(crate) fn starts_without_digit(text: &str) -> Verdict {
    let first = text.bytes().next().ok_or("it is empty")?;
    ensure(!first.is_ascii_digit(), "it starts with a digit")
}

fn is_dns_character(byte: u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-'
}

pub(crate) fn is_key_character(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.')
}

/// Allowed characters, with a letter or digit at each end.
fn word(text: &str, longest: usize, allowed: impl Fn(u8) -> bool) -> Verdict {
    only(text, allowed)?;
    match text.as_bytes() {
        [] => Err("it is empty".to_owned()),
        [first, ..] if !first.is_ascii_alphanumeric() => {
            Err(format!("it starts with `{}`", char::from(*first)))
        }
        [.., last] if !last.is_ascii_alphanumeric() => {
            Err(format!("it ends with `{}`", char::from(*last)))
        }
        _ => no_longer_than(text, longest),
    }
}

pub(crate) fn only(text: &str, allowed: impl Fn(u8) -> bool) -> Verdict {
    text.bytes()
        .position(|byte| !allowed(byte))
        .map_or(Ok(()), |at| Err(unwanted_character(text, at)))
}

fn unwanted_character(text: &str, at: usize) -> String {
    match text
        .get(at..)
        .and_then(|rest| rest.chars().next())
        .unwrap_or_default()
    {
        ' ' => "it contains a space".to_owned(),
        capital @ 'A'..='Z' => format!("it contains the capital `{capital}`"),
        other if other.is_ascii() => format!("it contains {}", quoted(&other.to_string())),
        other => format!(
            "it contains {} (U+{:04X})",
            quoted(&other.to_string()),
            u32::from(other)
        ),
    }
}

pub(crate) fn no_longer_than(text: &str, longest: usize) -> Verdict {
    if text.len() <= longest {
        return Ok(());
    }
    Err(format!(
        "it has {} characters, and the limit is {longest}",
        text.len()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn says_what_is_at_fault() {
        let long = "a".repeat(64);
        for (format, text, fault) in [
            (&DNS_LABEL, "my_app", "it contains `_`"),
            (&DNS_LABEL, "myApp", "it contains the capital `A`"),
            (&DNS_LABEL, "a\u{2013}b", "it contains `\u{2013}` (U+2013)"),
            (&DNS_LABEL, "app-", "it ends with `-`"),
            (
                &DNS_LABEL,
                &long,
                "it has 64 characters, and the limit is 63",
            ),
            (&LETTER_DNS_LABEL, "3scale", "it starts with a digit"),
            (&DNS_SUBDOMAIN, "a.-b", "it contains `.-`"),
            (
                &LABEL_KEY,
                "Example.com/a",
                "the part before the `/` contains the capital `E`",
            ),
            (&LABEL_KEY, "a/b/c", "the part after the `/` contains `/`"),
            (
                &PORT_NAME,
                "8080",
                "it is read as a name, and a name needs a letter",
            ),
            (&DATA_KEY, "..data", "it could be taken for a folder"),
        ] {
            assert_eq!((format.test)(text), Err(fault.to_owned()), "{text}");
        }
    }

    #[test]
    fn accepts_unusual_names() {
        let long_part = format!("{}.b", "a".repeat(100));
        for (format, text) in [
            (&DNS_LABEL, "3scale"),
            (&DNS_SUBDOMAIN, &long_part),
            (&ANNOTATION_KEY, "Example.com/Key"),
            (&ANNOTATION_KEY, "\u{212a}elvin"),
            (&PATH_SEGMENT, "system:Node reader é"),
            (&LABEL_VALUE, ""),
            (&DATA_KEY, ".env"),
            (&RELATIVE_PATH, "a..b/c"),
        ] {
            assert!(format.accepts(text), "{text}");
        }
    }
}
