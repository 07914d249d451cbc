//! The named sets of characters. Each is written as the first and last characters of its ranges, in order.

pub(super) fn perl(letter: char) -> Option<&'static str> {
    match letter.to_ascii_lowercase() {
        'd' => posix("digit"),
        'w' => posix("word"),
        's' => Some("\t\n\x0c\r  "),
        _ => None,
    }
}

pub(super) fn posix(name: &str) -> Option<&'static str> {
    Some(match name {
        "alnum" => "09AZaz",
        "alpha" => "AZaz",
        "ascii" => "\0\x7f",
        "blank" => "\t\t  ",
        "cntrl" => "\0\x1f\x7f\x7f",
        "digit" => "09",
        "graph" => "!~",
        "lower" => "az",
        "print" => " ~",
        "punct" => "!/:@[`{~",
        "space" => "\t\r  ",
        "upper" => "AZ",
        "word" => "09AZ__az",
        "xdigit" => "09AFaf",
        _ => return None,
    })
}

/// The ASCII characters of a Unicode category or script.
pub(super) fn unicode(name: &str) -> Option<&'static str> {
    Some(match name {
        "Any" => "\0\x7f",
        "L" | "Latin" => "AZaz",
        "Lu" => "AZ",
        "Ll" => "az",
        "N" | "Nd" => "09",
        "Z" | "Zs" => "  ",
        "C" | "Cc" => "\0\x1f\x7f\x7f",
        "P" => "!#%*,/:;?@[]__{{}}",
        "Pc" => "__",
        "Pd" => "--",
        "S" => "$$++<>^^``||~~",
        "Sc" => "$$",
        "Lm" | "Lo" | "Lt" | "M" | "Mc" | "Me" | "Mn" | "Nl" | "No" | "So" | "Zl" | "Zp" | "Cf" => {
            ""
        }
        "Arabic" | "Cyrillic" | "Greek" | "Han" | "Hangul" | "Hebrew" | "Hiragana" | "Katakana" => {
            ""
        }
        _ => return None,
    })
}

pub(super) fn ranges(class: &str, is_negated: bool) -> Vec<(u32, u32)> {
    let ranges = class
        .as_bytes()
        .chunks_exact(2)
        .map(|pair| (u32::from(pair[0]), u32::from(pair[1])));
    if !is_negated {
        return ranges.collect();
    }
    let mut gaps = Vec::new();
    let mut next = 0;
    for (first, last) in ranges {
        if first > next {
            gaps.push((next, first - 1));
        }
        next = last + 1;
    }
    gaps.push((next, char::MAX.into()));
    gaps
}
