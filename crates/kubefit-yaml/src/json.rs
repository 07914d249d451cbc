//! Strict JSON. It is not read as YAML, which lacks `\/` and surrogate pairs and allows much else.

use crate::builder::{Builder, Open};
use crate::error::Parsed;
use crate::scalar::float_content;
use crate::tree::{Content, Slot};
use crate::{Document, Error, Problem, Span, Style};

/// The next value from `at` on, if there is one.
pub(crate) fn read(builder: &mut Builder<'_>, at: usize) -> Option<Document> {
    let mut parser = Parser {
        text: builder.source,
        at,
        builder,
    };
    parser.next_byte()?;
    let start = parser.at;
    let root = if parser.rest().starts_with("---") {
        Error::new(Problem::JsonSeparator, Span::new(start, start + 3)).raise()
    } else {
        parser.value()
    };
    let span = Span::new(start, parser.at);
    Some(builder.finish(span, root))
}

struct Parser<'a, 'b> {
    text: &'a str,
    at: usize,
    builder: &'b mut Builder<'a>,
}

impl<'a> Parser<'a, '_> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// Skips white space.
    fn next_byte(&mut self) -> Option<u8> {
        while matches!(self.peek()?, b' ' | b'\t' | b'\r' | b'\n') {
            self.at += 1;
        }
        self.peek()
    }

    fn eat(&mut self, any_of: &[u8]) -> bool {
        let found = self.peek().is_some_and(|byte| any_of.contains(&byte));
        self.at += usize::from(found);
        found
    }

    fn fail<T>(&self, problem: Problem) -> Parsed<T> {
        let problem = match self.rest().as_bytes() {
            [0, ..] if self.text.as_bytes().starts_with(b"{\0") => Problem::Utf16,
            [0xC2, 0xA0, ..] => Problem::NonBreakingSpace,
            [0xEF, 0xBB, 0xBF, ..] => Problem::ByteOrderMark,
            _ => problem,
        };
        Error::new(problem, Span::character(self.text, self.at)).raise()
    }

    fn value(&mut self) -> Parsed<Slot> {
        let first = self.next_byte();
        let start = self.at;
        let content = match first {
            Some(b'{') => return self.object(),
            Some(b'[') => return self.array(),
            Some(b'"') => return self.string(),
            Some(b'-' | b'0'..=b'9') => self.number()?,
            _ => self.word()?,
        };
        Ok(Slot::new(Span::new(start, self.at), content, Style::Plain))
    }

    fn object(&mut self) -> Parsed<Slot> {
        let open = self.builder.open(self.at)?;
        while self.has_entry(open, b'}')? {
            if self.peek() != Some(b'"') {
                return self.fail(Problem::JsonKey);
            }
            let key = self.string()?;
            self.builder.push(key)?;
            if self.next_byte() != Some(b':') {
                return self.fail(Problem::JsonColon);
            }
            self.at += 1;
            let value = self.value()?;
            self.builder.push(value)?;
        }
        self.builder.close_map(open, self.at, Style::Flow)
    }

    fn array(&mut self) -> Parsed<Slot> {
        let open = self.builder.open(self.at)?;
        while self.has_entry(open, b']')? {
            let item = self.value()?;
            self.builder.push(item)?;
        }
        Ok(self.builder.close_list(open, self.at, Style::Flow))
    }

    /// Moves on to the next entry, or past the closing bracket.
    fn has_entry(&mut self, open: Open, closer: u8) -> Parsed<bool> {
        let is_first = self.at == open.start;
        self.at += usize::from(is_first);
        match self.next_byte() {
            None => Error::new(
                Problem::UnclosedBracket,
                Span::character(self.text, open.start),
            )
            .raise(),
            Some(_) if self.eat(&[closer]) => Ok(false),
            Some(_) if is_first => Ok(true),
            Some(b',') => {
                let comma = Span::new(self.at, self.at + 1);
                self.at += 1;
                if self.next_byte() == Some(closer) {
                    return Error::new(Problem::JsonTrailingComma, comma).raise();
                }
                Ok(true)
            }
            Some(_) => self.fail(Problem::JsonComma),
        }
    }

    fn word(&mut self) -> Parsed<Content> {
        let words = [
            ("true", Content::Bool(true)),
            ("false", Content::Bool(false)),
            ("null", Content::Null),
        ];
        let Some((word, content)) = words
            .into_iter()
            .find(|(word, _)| self.rest().starts_with(word))
        else {
            return self.fail(Problem::JsonValue);
        };
        self.at += word.len();
        Ok(content)
    }

    fn number(&mut self) -> Parsed<Content> {
        let start = self.at;
        self.eat(b"-");
        let mut is_sound = self.eat(b"0") || self.digits();
        if self.eat(b".") {
            is_sound &= self.digits();
        }
        if self.eat(b"eE") {
            self.eat(b"+-");
            is_sound &= self.digits();
        }
        let text = &self.text[start..self.at];
        let integer = text
            .parse()
            .ok()
            .map(|number: i64| Content::Int(number.to_ne_bytes()));
        let float = || {
            text.parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .map(float_content)
        };
        match integer.or_else(float) {
            Some(content) if is_sound => Ok(content),
            _ => Error::new(Problem::JsonNumber, Span::new(start, self.at)).raise(),
        }
    }

    fn digits(&mut self) -> bool {
        let count = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        self.at += count;
        count > 0
    }

    fn string(&mut self) -> Parsed<Slot> {
        let (start, decoded_start) = (self.at, self.builder.decoded.len());
        self.at += 1;
        let content = loop {
            let (run, rest) = (self.at, self.rest());
            let Some(length) = rest
                .bytes()
                .position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))
            else {
                return Error::new(Problem::UnclosedQuote, Span::new(start, start + 1)).raise();
            };
            self.at += length;
            if run == start + 1 && self.eat(b"\"") {
                break Content::Source(Span::new(run, run + length));
            }
            self.builder.decoded.push_str(&rest[..length]);
            if self.eat(b"\"") {
                break self.builder.decoded_since(decoded_start);
            }
            let character = self.escape()?;
            self.builder.decoded.push(character);
        };
        Ok(Slot::new(
            Span::new(start, self.at),
            content,
            Style::DoubleQuoted,
        ))
    }

    fn escape(&mut self) -> Parsed<char> {
        if let Some(unit) = code_unit(self.rest()) {
            let units = std::iter::once(unit).chain(code_unit(&self.rest()[6..]));
            let character = char::decode_utf16(units)
                .next()
                .and_then(Result::ok)
                .unwrap_or('\u{fffd}');
            self.at += 6 * character.len_utf16();
            return Ok(character);
        }
        let character = match self.rest().as_bytes() {
            [b'\\', same @ (b'"' | b'\\' | b'/'), ..] => char::from(*same),
            [b'\\', b'b', ..] => '\u{8}',
            [b'\\', b'f', ..] => '\u{c}',
            [b'\\', b'n', ..] => '\n',
            [b'\\', b'r', ..] => '\r',
            [b'\\', b't', ..] => '\t',
            [b'\\', ..] => return self.fail(Problem::JsonEscape),
            _ => return self.fail(Problem::JsonControlCharacter),
        };
        self.at += 2;
        Ok(character)
    }
}

/// The value of the `\uXXXX` that the text starts with.
fn code_unit(text: &str) -> Option<u16> {
    let digits = text
        .strip_prefix("\\u")?
        .get(..4)
        .filter(|digits| !digits.starts_with('+'))?;
    u16::from_str_radix(digits, 16).ok()
}
