//! Checks a pattern as Go does, and rewrites it in the part of the syntax that regex-lite reads the same way.

use std::fmt::Write;

use super::{PatternError, classes};

/// Go's limit on a count, and on the product of nested counts.
const MOST_REPEATS: u64 = 1000;

pub(super) struct Translation {
    /// None if it names a set of characters that is not known here.
    pub syntax: Option<String>,
    /// It is exact only for ASCII text.
    pub needs_ascii: bool,
    pub states: u64,
    pub has_short_group_name: bool,
}

/// A group, or the last thing in one.
#[derive(Clone, Copy)]
struct Extent {
    states: u64,
    repeats: u64,
}

const SINGLE: Extent = Extent {
    states: 1,
    repeats: 1,
};

type Ranges = Vec<(u32, u32)>;
type Step<T> = Result<T, &'static str>;

struct Translator<'a> {
    rest: &'a str,
    syntax: String,
    /// The innermost open group, and those around it.
    group: Extent,
    outer: Vec<Extent>,
    /// What a repetition would apply to. It is not yet counted in `group`.
    last: Option<Extent>,
    follows_repetition: bool,
    has_unknown_class: bool,
    has_unicode_class: bool,
    ignores_case: bool,
    has_short_group_name: bool,
}

pub(super) fn translate(source: &str) -> Result<Translation, PatternError> {
    let mut translator = Translator {
        rest: source,
        syntax: String::new(),
        group: SINGLE,
        outer: Vec::new(),
        last: None,
        follows_repetition: false,
        has_unknown_class: false,
        has_unicode_class: false,
        ignores_case: false,
        has_short_group_name: false,
    };
    while !translator.rest.is_empty() {
        let start = source.len() - translator.rest.len();
        let step = translator.step();
        step.map_err(|message| PatternError {
            span: start..source.len() - translator.rest.len(),
            message,
        })?;
    }
    if !translator.outer.is_empty() {
        return Err(PatternError {
            span: 0..source.len(),
            message: "a `(` is not closed",
        });
    }
    translator.begin(None);
    let folds_beyond_ascii =
        translator.ignores_case && (!source.is_ascii() || source.contains("\\x"));
    Ok(Translation {
        syntax: Some(translator.syntax).filter(|_| !translator.has_unknown_class),
        needs_ascii: translator.has_unicode_class || folds_beyond_ascii,
        states: translator.group.states,
        has_short_group_name: translator.has_short_group_name,
    })
}

impl<'a> Translator<'a> {
    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest
            .strip_prefix(prefix)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    /// Takes the text up to `end`, and that too.
    fn until(&mut self, end: &str) -> Option<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_once(end)?;
        Some(taken)
    }

    fn begin(&mut self, next: Option<Extent>) {
        if let Some(last) = std::mem::replace(&mut self.last, next) {
            self.group.states = self.group.states.saturating_add(last.states);
            self.group.repeats = self.group.repeats.max(last.repeats);
        }
        self.follows_repetition = false;
    }

    fn atom(&mut self, syntax: &str) {
        self.begin(Some(SINGLE));
        self.syntax.push_str(syntax);
    }

    fn literal(&mut self, code: u32) {
        self.atom(&format!("\\x{{{code:x}}}"));
    }

    fn set(&mut self, ranges: &[(u32, u32)], is_negated: bool) {
        let everything = [(0, char::MAX.into())];
        self.atom(if is_negated != ranges.is_empty() {
            "[^"
        } else {
            "["
        });
        for (first, last) in if ranges.is_empty() {
            &everything
        } else {
            ranges
        } {
            let _ = write!(self.syntax, "\\x{{{first:x}}}-\\x{{{last:x}}}");
        }
        self.syntax.push(']');
    }

    fn step(&mut self) -> Step<()> {
        if let Some(ranges) = self.escaped_class()? {
            self.set(&ranges, false);
        } else if let Some(assertion) = ["^", "$", ".", r"\A", r"\z", r"\b", r"\B"]
            .iter()
            .find(|it| self.eat(it))
        {
            self.atom(assertion);
        } else if self.eat(r"\Q") {
            let text = self
                .until(r"\E")
                .unwrap_or_else(|| std::mem::take(&mut self.rest));
            text.chars()
                .for_each(|character| self.literal(character.into()));
        } else if let Some((least, most)) = self.counts() {
            self.repeat(least, most)?;
        } else if self.eat("(") {
            self.open()?;
        } else if self.eat(")") {
            self.begin(None);
            let enclosing = self.outer.pop().ok_or("a `)` closes nothing")?;
            self.last = Some(std::mem::replace(&mut self.group, enclosing));
            self.syntax.push(')');
        } else if self.eat("|") {
            self.begin(None);
            self.syntax.push('|');
        } else if self.eat("[") {
            self.class()?;
        } else {
            let code = self.character()?;
            self.literal(code);
        }
        Ok(())
    }

    /// Takes a repetition. Braces that do not hold counts are plain text.
    fn counts(&mut self) -> Option<(u64, Option<u64>)> {
        let operators = [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))];
        if let Some((_, counts)) = operators
            .into_iter()
            .find(|(operator, _)| self.eat(operator))
        {
            return Some(counts);
        }
        let inside = self.rest.strip_prefix('{')?;
        let after = inside
            .trim_start_matches(|character: char| character.is_ascii_digit() || character == ',');
        let (counts, rest) = (
            &inside[..inside.len() - after.len()],
            after.strip_prefix('}')?,
        );
        let number = |digits: &str| {
            let is_count = digits == "0"
                || (digits.starts_with(|first| first != '0') && !digits.contains(','));
            is_count.then(|| digits.parse().unwrap_or(u64::MAX))
        };
        let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
        let counts = (
            number(least)?,
            if most.is_empty() {
                None
            } else {
                Some(number(most)?)
            },
        );
        self.rest = rest;
        Some(counts)
    }

    fn repeat(&mut self, least: u64, most: Option<u64>) -> Step<()> {
        let laziness = if self.eat("?") { "?" } else { "" };
        if std::mem::replace(&mut self.follows_repetition, true) {
            return Err(
                "a repetition cannot be repeated, and RE2 has no possessive form such as `++`",
            );
        }
        let last = self.last.as_mut().ok_or("there is nothing to repeat")?;
        let times = most.unwrap_or(least.max(1));
        *last = Extent {
            states: last.states.saturating_mul(times),
            repeats: last.repeats.saturating_mul(times),
        };
        if times < least {
            return Err("the least count exceeds the most");
        }
        if last.repeats > MOST_REPEATS {
            return Err("RE2 repeats at most 1000 times, with nested counts multiplied");
        }
        let most = most.map(|most| most.to_string()).unwrap_or_default();
        let _ = write!(self.syntax, "{{{least},{most}}}{laziness}");
        Ok(())
    }

    fn open(&mut self) -> Step<()> {
        let mut flags = "";
        self.has_short_group_name |= self.rest.starts_with("?<");
        if ["?=", "?!", "?<=", "?<!"]
            .iter()
            .any(|lookaround| self.eat(lookaround))
        {
            return Err("RE2 has no lookahead or lookbehind");
        } else if self.eat("?P<") || self.eat("?<") {
            let is_word = |name: &&str| {
                name.bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            };
            self.until(">")
                .filter(is_word)
                .filter(|name| !name.is_empty())
                .ok_or("the group's name is not valid")?;
        } else if self.eat("?") {
            let after = self.rest.trim_start_matches(['i', 'm', 's', 'U', '-']);
            (flags, self.rest) = self.rest.split_at(self.rest.len() - after.len());
            let end = self.next();
            if !matches!(end, Some(':' | ')'))
                || flags.ends_with('-')
                || flags.matches('-').count() > 1
            {
                return Err(
                    "RE2 does not have this kind of group, and its flags are `i`, `m`, `s` and `U`",
                );
            }
            self.ignores_case |= flags.contains('i');
            if end == Some(')') {
                self.follows_repetition = false;
                let _ = write!(self.syntax, "(?{flags})");
                return Ok(());
            }
        }
        self.begin(None);
        self.outer.push(std::mem::replace(&mut self.group, SINGLE));
        let _ = write!(self.syntax, "(?{flags}:");
        Ok(())
    }

    /// What follows `[`. The first character may be `]`, and a `-` that forms no range is plain.
    fn class(&mut self) -> Step<()> {
        let is_negated = self.eat("^");
        let mut ranges = Vec::new();
        let mut is_first = true;
        while std::mem::take(&mut is_first) || !self.eat("]") {
            if let Some(named) = self
                .escaped_class()?
                .map_or_else(|| self.posix_class(), |named| Ok(Some(named)))?
            {
                ranges.extend(named);
                continue;
            }
            let first = self.character()?;
            let last = if !self.rest.starts_with("-]") && self.eat("-") {
                self.character()?
            } else {
                first
            };
            if last < first {
                return Err("a range of characters runs backwards");
            }
            ranges.push((first, last));
        }
        self.set(&ranges, is_negated);
        Ok(())
    }

    fn posix_class(&mut self) -> Step<Option<Ranges>> {
        const LONGEST_NAME: usize = 16;
        let is_closed = || {
            self.rest.as_bytes()[2..]
                .windows(2)
                .take(LONGEST_NAME)
                .any(|pair| pair == b":]")
        };
        if !(self.rest.starts_with("[:") && is_closed() && self.eat("[:")) {
            return Ok(None);
        }
        let is_negated = self.eat("^");
        let class = self
            .until(":]")
            .and_then(classes::posix)
            .ok_or("there is no such class of characters")?;
        Ok(Some(classes::ranges(class, is_negated)))
    }

    /// Takes `\d`, `\p{L}` and their like.
    fn escaped_class(&mut self) -> Step<Option<Ranges>> {
        let Some(letter) = self
            .rest
            .strip_prefix('\\')
            .and_then(|rest| rest.chars().next())
        else {
            return Ok(None);
        };
        if let Some(class) = classes::perl(letter) {
            self.rest = &self.rest[2..];
            return Ok(Some(classes::ranges(class, letter.is_ascii_uppercase())));
        }
        if !self.eat(r"\p") && !self.eat(r"\P") {
            return Ok(None);
        }
        let before = self.rest;
        let name = if self.eat("{") {
            self.until("}")
        } else {
            self.next().map(|it| &before[..it.len_utf8()])
        };
        let name = name.ok_or("the name of a class of characters is not complete")?;
        if name.starts_with("Is")
            || "Alnum Alpha Blank Graph Lower Print Space Upper XDigit"
                .split(' ')
                .any(|it| it == name)
        {
            return Err(
                "RE2 does not have Java's classes, and writes `[[:alpha:]]` for `\\p{Alpha}`",
            );
        }
        let class = classes::unicode(name.strip_prefix('^').unwrap_or(name));
        self.has_unicode_class = true;
        self.has_unknown_class |= class.is_none();
        Ok(Some(classes::ranges(
            class.unwrap_or_default(),
            (letter == 'P') != name.starts_with('^'),
        )))
    }

    /// Takes one character, which may be escaped.
    fn character(&mut self) -> Step<u32> {
        let character = self.next().ok_or("a `[` is not closed")?;
        if character != '\\' {
            return Ok(character.into());
        }
        let octal = self
            .rest
            .bytes()
            .take(3)
            .take_while(|byte| matches!(byte, b'0'..=b'7'))
            .count();
        let (digits, radix) = if octal > 1 || self.rest.starts_with('0') {
            (self.take(octal), 8)
        } else if self.eat("x{") {
            (self.until("}"), 16)
        } else if self.eat("x") {
            (self.take(2), 16)
        } else {
            return match self.next().ok_or("it ends with a backslash")? {
                '1'..='9' => Err("RE2 has no backreferences"),
                'u' => Err("RE2 writes a code point as `\\x{00e9}`, not with `\\u`"),
                letter if let Some(index) = "afnrtv".find(letter) => {
                    Ok(b"\x07\x0c\n\r\t\x0b"[index].into())
                }
                mark if mark.is_ascii() && !mark.is_ascii_alphanumeric() => Ok(mark.into()),
                _ => Err("RE2 does not have this escape"),
            };
        };
        let code = digits
            .filter(|digits| !digits.starts_with('+'))
            .and_then(|it| u32::from_str_radix(it, radix).ok());
        code.filter(|code| *code <= char::MAX.into())
            .ok_or("the code of a character is not valid")
    }

    fn take(&mut self, bytes: usize) -> Option<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_at_checked(bytes)?;
        Some(taken)
    }
}
