//! From text to tokens.

use std::ops::Range;

use crate::program::Compiled;
use crate::{CompileError, Environment, Value};

#[derive(Clone)]
pub(super) enum Token {
    Word,
    Symbol,
    Literal(Value),
    /// Without its sign, which decides whether it is in range.
    Integer(u64),
    End,
}

pub(super) struct Lexer<'a> {
    pub source: &'a str,
    pub token: Token,
    pub span: Range<usize>,
    environment: Environment<'a>,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, environment: Environment<'a>) -> Compiled<Self> {
        let mut lexer = Self {
            source,
            token: Token::End,
            span: 0..0,
            environment,
        };
        lexer.advance()?;
        Ok(lexer)
    }

    pub fn text(&self) -> &'a str {
        &self.source[self.span.clone()]
    }

    pub fn advance(&mut self) -> Compiled<()> {
        let mut rest = &self.source[self.span.end..];
        loop {
            rest = rest.trim_ascii_start();
            let Some(comment) = rest.strip_prefix("//") else {
                break;
            };
            rest = comment.trim_start_matches(|character| character != '\n');
        }
        let start = self.source.len() - rest.len();
        let word = leading(rest, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_prefix = ["", "r", "b", "br"]
            .iter()
            .any(|prefix| rest[..word].eq_ignore_ascii_case(prefix));
        let (token, length) = match rest.as_bytes() {
            [] => (Token::End, 0),
            _ if is_prefix && rest[word..].starts_with(['"', '\'']) => self.quoted(start, word)?,
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(rest, start)?,
            _ if word > 0 => {
                let token = match &rest[..word] {
                    "true" => Token::Literal(true.into()),
                    "false" => Token::Literal(false.into()),
                    "null" => Token::Literal(Value::Null),
                    "in" => Token::Symbol,
                    _ => Token::Word,
                };
                (token, word)
            }
            [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => {
                (Token::Symbol, 2)
            }
            _ => (Token::Symbol, rest.chars().next().map_or(0, char::len_utf8)),
        };
        (self.token, self.span) = (token, start..start + length);
        Ok(())
    }

    /// A string or bytes, whose quote follows `prefix` letters.
    fn quoted(&self, start: usize, prefix: usize) -> Compiled<(Token, usize)> {
        let (letters, text) = self.source[start..].split_at(prefix);
        let (is_raw, is_bytes) = (letters.contains(['r', 'R']), letters.contains(['b', 'B']));
        let is_triple = text.starts_with("'''") || text.starts_with("\"\"\"");
        let (quote, mut rest) = text.split_at(if is_triple { 3 } else { 1 });
        let mut bytes = Vec::new();
        while !rest.starts_with(quote) {
            let at = self.source.len() - rest.len();
            let Some(character) = rest
                .chars()
                .next()
                .filter(|next| is_triple || !matches!(next, '\n' | '\r'))
            else {
                return Err(CompileError::new(
                    &(start..at),
                    "this string does not end on its line",
                ));
            };
            let mut length = character.len_utf8();
            if character == '\\' && !is_raw {
                length = self.escape(rest, is_bytes, &mut bytes).ok_or_else(|| {
                    let escape: String = rest.chars().take(2).collect();
                    CompileError::new(
                        &(at..at + escape.len()),
                        format!("`{escape}` is not an escape that CEL knows"),
                    )
                    .help("double the backslash, or use a raw string such as `r'\\d+'`")
                })?;
            } else {
                bytes.extend(rest[..length].bytes());
            }
            rest = &rest[length..];
        }
        let value = if is_bytes {
            Value::Bytes(bytes.into())
        } else {
            (*String::from_utf8_lossy(&bytes)).into()
        };
        Ok((
            Token::Literal(value),
            self.source.len() - rest.len() + quote.len() - start,
        ))
    }

    /// Decodes the escape that starts `text`, and returns its length.
    fn escape(&self, text: &str, is_bytes: bool, decoded: &mut Vec<u8>) -> Option<usize> {
        let (digits, radix) = match *text.as_bytes().get(1)? {
            b'x' | b'X' => (2..4, 16),
            b'u' if !is_bytes => (2..6, 16),
            b'U' if !is_bytes => (2..10, 16),
            b'0'..=b'3' => (1..4, 8),
            letter => {
                let index = b"abfnrtv\\'\"`?"
                    .iter()
                    .position(|known| *known == letter)?;
                decoded.push(b"\x07\x08\x0c\n\r\t\x0b\\'\"`?"[index]);
                return Some(2);
            }
        };
        let length = digits.end;
        let code = u32::from_str_radix(
            text.get(digits).filter(|digits| !digits.starts_with('+'))?,
            radix,
        )
        .ok()?;
        if is_bytes {
            decoded.push(code as u8);
        } else {
            let replacement =
                || (!self.environment.enforces_since(33)).then_some(char::REPLACEMENT_CHARACTER);
            decoded.extend(
                char::from_u32(code)
                    .or_else(replacement)?
                    .encode_utf8(&mut [0; 4])
                    .bytes(),
            );
        }
        Some(length)
    }
}

fn leading(text: &str, wanted: fn(u8) -> bool) -> usize {
    text.bytes().take_while(|byte| wanted(*byte)).count()
}

fn number(text: &str, start: usize) -> Compiled<(Token, usize)> {
    let digits_after = |at: usize| at + leading(&text[at..], |byte| byte.is_ascii_digit());
    let hexadecimal = text
        .strip_prefix("0x")
        .map_or(0, |rest| leading(rest, |byte| byte.is_ascii_hexdigit()));
    let (digits, radix) = if hexadecimal > 0 {
        (2..2 + hexadecimal, 16)
    } else {
        (0..digits_after(0), 10)
    };
    let mut end = digits.end;
    if radix == 10 {
        for markers in [&["."][..], &["e", "e+", "e-", "E", "E+", "E-"]] {
            let found = markers
                .iter()
                .filter(|marker| text[end..].starts_with(**marker));
            let longest = end + found.map(|marker| marker.len()).max().unwrap_or(0);
            if digits_after(longest) > longest {
                end = digits_after(longest);
            }
        }
    }
    let token = if end > digits.end {
        text[..end]
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(Value::Double)
            .map(Token::Literal)
    } else if text[end..].starts_with(['u', 'U']) {
        end += 1;
        u64::from_str_radix(&text[digits], radix)
            .ok()
            .map(Value::Uint)
            .map(Token::Literal)
    } else {
        u64::from_str_radix(&text[digits], radix)
            .ok()
            .map(Token::Integer)
    };
    Ok((
        token.ok_or_else(|| out_of_range(&(start..start + end)))?,
        end,
    ))
}

pub(super) fn out_of_range(span: &Range<usize>) -> Box<CompileError> {
    CompileError::new(span, "this number is too large for its type")
}
