//! The forms of names, keys and paths.

/// The error says what is wrong, as in "it contains `_`".
pub type Verdict = Result<(), String>;

pub fn ensure(holds: bool, fault: &str) -> Verdict {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

pub fn dns_label(text: &str) -> Verdict {
    word(text, 63, is_dns_character)
}

pub fn dns_subdomain(text: &str) -> Verdict {
    word(text, 253, |c| is_dns_character(c) || c == b'.')?;
    let is_bad_joint = |pair: &&[u8]| matches!(pair, [b'.', b'.' | b'-'] | [b'-', b'.']);
    match text.as_bytes().windows(2).find(is_bad_joint) {
        Some(pair) => Err(format!("it contains `{}`", pair.escape_ascii())),
        None => Ok(()),
    }
}

/// A name with an optional domain, such as `example.com/gpu`.
pub fn qualified_name(text: &str) -> Verdict {
    let Some((prefix, name)) = text.split_once('/') else {
        return word(text, 63, is_key_character);
    };
    dns_subdomain(prefix).map_err(in_prefix)?;
    word(name, 63, is_key_character)
        .map_err(|fault| fault.replacen("it", "the part after the `/`", 1))
}

/// A label as RFC 1035 has it.
pub fn letter_dns_label(text: &str) -> Verdict {
    dns_label(text).and(ensure(
        !text.starts_with(|c: char| c.is_ascii_digit()),
        "it starts with a digit",
    ))
}

/// A domain that may start with `*.`.
pub fn wildcard_domain(text: &str) -> Verdict {
    no_longer_than(text, 253).and(dns_subdomain(text.strip_prefix("*.").unwrap_or(text)))
}

/// A domain of at least three parts.
pub fn full_domain(text: &str) -> Verdict {
    dns_subdomain(text).and(ensure(
        text.split('.').count() >= 3,
        "it has fewer than three parts",
    ))
}

/// Anything that can be one step of a URL's path.
pub fn path_segment(text: &str) -> Verdict {
    ensure(!matches!(text, "." | ".."), "it is reserved")
        .and(only(text, |c| !matches!(c, b'/' | b'%')))
}

pub fn port_name(text: &str) -> Verdict {
    word(text, 15, is_dns_character)?;
    ensure(
        text.bytes().any(|c| c.is_ascii_lowercase()),
        "it is read as a name, and a name needs a letter",
    )?;
    ensure(!text.contains("--"), "it contains `--`")
}

/// A domain and a path, such as `example.com/controller`.
pub fn domain_path(text: &str) -> Verdict {
    let (domain, path) = text.split_once('/').ok_or("it has no `/`")?;
    dns_subdomain(domain).map_err(in_prefix)?;
    ensure(!path.is_empty(), "nothing follows the `/`")?;
    only(path, |c| {
        c.is_ascii_alphanumeric() || b"/-._~%!$&'()*+,;=:".contains(&c)
    })
}

pub fn label_value(text: &str) -> Verdict {
    if text.is_empty() {
        Ok(())
    } else {
        word(text, 63, is_key_character)
    }
}

/// A [`qualified_name`] whose domain may have capitals.
pub fn annotation_key(text: &str) -> Verdict {
    qualified_name(text).or_else(|_| qualified_name(&lowercase(text)))
}

/// The key of a ConfigMap or Secret, which may become a file's name.
pub fn data_key(text: &str) -> Verdict {
    ensure(!text.is_empty(), "it is empty")?;
    only(text, is_key_character).and(no_longer_than(text, 253))?;
    ensure(
        text != "." && !text.starts_with(".."),
        "it could be taken for a folder",
    )
}

pub fn c_identifier(text: &str) -> Verdict {
    only(text, |c| c.is_ascii_alphanumeric() || c == b'_').and(starts_without_digit(text))
}

pub fn header_name(text: &str) -> Verdict {
    ensure(!text.is_empty(), "it is empty")
        .and(only(text, |c| c.is_ascii_alphanumeric() || c == b'-'))
}

/// A path that stays inside the folder that it starts from.
pub fn relative_path(text: &str) -> Verdict {
    ensure(!text.starts_with('/'), "it is absolute").and(no_backsteps(text))
}

/// Whether a name to which the server adds a random ending passes a test. Such a prefix may end with a dash.
pub fn prefix_of(test: fn(&str) -> Verdict, text: &str) -> Verdict {
    let stem = text.strip_suffix('-').filter(|stem| !stem.is_empty());
    match stem {
        Some(stem) if test(&format!("{stem}a")).is_ok() => Ok(()),
        _ => test(text),
    }
}

/// Lower case for a name that must then be ASCII, without Unicode's large tables. Two other letters turn into ASCII.
pub fn lowercase(text: &str) -> String {
    let lower = |letter: char| match letter {
        '\u{130}' => 'i',
        '\u{212a}' => 'k',
        _ => letter.to_ascii_lowercase(),
    };
    text.chars().map(lower).collect()
}

fn in_prefix(fault: String) -> String {
    fault.replacen("it", "the part before the `/`", 1)
}

pub fn no_backsteps(path: &str) -> Verdict {
    ensure(path.split('/').all(|step| step != ".."), "it contains `..`")
}

pub fn starts_without_digit(text: &str) -> Verdict {
    let first = text.bytes().next().ok_or("it is empty")?;
    ensure(!first.is_ascii_digit(), "it starts with a digit")
}

fn is_dns_character(byte: u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-'
}

pub fn is_key_character(byte: u8) -> bool {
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

pub fn only(text: &str, allowed: impl Fn(u8) -> bool) -> Verdict {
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
        other => {
            let shown = if other.is_control() {
                other.escape_default().to_string()
            } else {
                other.to_string()
            };
            if other.is_ascii() {
                format!("it contains `{shown}`")
            } else {
                format!("it contains `{shown}` (U+{:04X})", u32::from(other))
            }
        }
    }
}

pub fn no_longer_than(text: &str, longest: usize) -> Verdict {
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

    type Test = fn(&str) -> Verdict;

    #[test]
    fn says_what_is_at_fault() {
        let long = "a".repeat(64);
        for (test, text, fault) in [
            (dns_label as Test, "my_app", "it contains `_`"),
            (dns_label, "myApp", "it contains the capital `A`"),
            (dns_label, "a\u{2013}b", "it contains `\u{2013}` (U+2013)"),
            (dns_label, "app-", "it ends with `-`"),
            (
                dns_label,
                &long,
                "it has 64 characters, and the limit is 63",
            ),
            (letter_dns_label, "3scale", "it starts with a digit"),
            (dns_subdomain, "a.-b", "it contains `.-`"),
            (
                qualified_name,
                "Example.com/a",
                "the part before the `/` contains the capital `E`",
            ),
            (
                qualified_name,
                "a/b/c",
                "the part after the `/` contains `/`",
            ),
            (
                port_name,
                "8080",
                "it is read as a name, and a name needs a letter",
            ),
            (data_key, "..data", "it could be taken for a folder"),
        ] {
            assert_eq!(test(text), Err(fault.to_owned()), "{text}");
        }
    }

    #[test]
    fn accepts_unusual_names() {
        let long_part = format!("{}.b", "a".repeat(100));
        for (test, text) in [
            (dns_label as Test, "3scale"),
            (dns_subdomain, &long_part),
            (annotation_key, "Example.com/Key"),
            (annotation_key, "\u{212a}elvin"),
            (path_segment, "system:Node reader é"),
            (label_value, ""),
            (data_key, ".env"),
            (relative_path, "a..b/c"),
        ] {
            assert_eq!(test(text), Ok(()), "{text}");
        }
    }
}
