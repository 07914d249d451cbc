//! Anchors, aliases and tags.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::Parser;
use crate::error::Parsed;
use crate::scalar::Scalar;
use crate::tree::{Content, Slot};
use crate::{Error, Problem, Span, Style};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// What is written before a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Properties {
    /// The builder's number for it, and its place.
    anchor: Option<(usize, Span)>,
    tag: Option<Span>,
}

impl Properties {
    #[inline]
    pub fn is_some(&self) -> bool {
        self.anchor.is_some() || self.tag.is_some()
    }

    fn span(&self) -> Span {
        self.anchor
            .map(|(_, span)| span)
            .or(self.tag)
            .unwrap_or_default()
    }
}

impl<'a> Parser<'a, '_> {
    /// Adds the properties that follow on this line, passes the blanks after them, and gives their end.
    pub(super) fn line_properties(&mut self, properties: &mut Properties) -> Parsed<usize> {
        let mut end = self.at;
        loop {
            let (start, mut found) = (self.at, Properties::default());
            match self.peek() {
                b'!' => found.tag = Some(self.tag()?),
                b'&' => {
                    let name = self.anchor_name()?;
                    found.anchor =
                        Some((self.builder.declare_anchor(name), Span::new(start, self.at)));
                }
                _ => return Ok(end),
            }
            *properties = self.combine(*properties, found)?;
            end = self.at;
            self.skip_blanks();
        }
    }

    #[inline]
    pub(super) fn combine(&self, first: Properties, second: Properties) -> Parsed<Properties> {
        if first.anchor.and(second.anchor).is_some() || first.tag.and(second.tag).is_some() {
            return Error::new(Problem::RepeatedProperty, second.span()).raise();
        }
        Ok(Properties {
            anchor: first.anchor.or(second.anchor),
            tag: first.tag.or(second.tag),
        })
    }

    #[inline]
    pub(super) fn apply(&mut self, properties: Properties, node: Slot) -> Parsed<Slot> {
        if properties.is_some() {
            self.apply_some(properties, node)
        } else {
            Ok(node)
        }
    }

    fn apply_some(&mut self, properties: Properties, mut node: Slot) -> Parsed<Slot> {
        let is_alias = node.shared;
        if is_alias {
            return Error::new(Problem::RepeatedProperty, properties.span()).raise();
        }
        if let Some(tag) = properties.tag
            && !matches!(node.content, Content::List { .. } | Content::Map { .. })
        {
            node.content = self
                .tagged(tag, node)
                .ok_or_else(|| Box::new(Error::new(Problem::TagMismatch, tag)))?;
        }
        if let Some((anchor, _)) = properties.anchor {
            self.builder.define_anchor(anchor, node);
        }
        Ok(node)
    }

    pub(super) fn alias(&mut self) -> Parsed<Slot> {
        let start = self.at;
        let name = self.anchor_name()?;
        self.last_scalar = Scalar::Text;
        self.builder.expand_alias(name, Span::new(start, self.at))
    }

    /// Reads `&name` or `*name`.
    pub(super) fn anchor_name(&mut self) -> Parsed<&'a str> {
        let rest = &self.text[self.at + 1..];
        let name = &rest[..rest.bytes().take_while(is_name_byte).count()];
        let end = self.at + 1 + name.len();
        if name.is_empty() || !(self.is_separation(end) || b"?:,]}%@`".contains(&self.byte(end))) {
            return self.fail(Problem::BadAnchorName);
        }
        self.at = end;
        Ok(name)
    }

    pub(super) fn tag(&mut self) -> Parsed<Span> {
        let start = self.at;
        let end = (start..self.text.len())
            .find(|&at| self.is_separation(at))
            .unwrap_or(self.text.len());
        let span = Span::new(start, end);
        if !is_valid_tag(&self.text[start + 1..end]) {
            return Error::new(Problem::BadTag, span).raise();
        }
        self.at = end;
        Ok(span)
    }

    /// A scalar's value under a tag, if it can have it. Any tag that kubectl does not know makes a string.
    fn tagged(&mut self, tag: Span, node: Slot) -> Option<Content> {
        let string = match node.content {
            Content::Decoded(_) => node.content,
            _ if node.style == Style::Plain => Content::Source(node.span),
            _ => node.content,
        };
        let text = self.builder.text(string);
        let tag = &self.text[tag.range()];
        let long_form = || tag.strip_prefix("!<tag:yaml.org,2002:")?.strip_suffix('>');
        self.last_scalar = match (
            tag.strip_prefix("!!").or_else(long_form).unwrap_or(tag),
            Scalar::of(text),
        ) {
            ("null", scalar @ Scalar::Null)
            | ("bool", scalar @ Scalar::Bool(_))
            | ("int", scalar @ (Scalar::Int(_) | Scalar::Unsigned(_)))
            | ("float", scalar @ Scalar::Float(_))
            | ("merge" | "!", scalar @ Scalar::Merge) => scalar,
            ("float", Scalar::Int(number)) => Scalar::Float(number as f64),
            ("timestamp", Scalar::Text) if starts_with_year(text) => Scalar::Text,
            ("null" | "bool" | "int" | "float" | "timestamp", _) => return None,
            ("binary", _) => {
                let bytes = BASE64.decode(text.replace(['\r', '\n'], "")).ok()?;
                return Some(self.builder.store(&String::from_utf8_lossy(&bytes)));
            }
            _ => Scalar::Text,
        };
        Some(self.last_scalar.content().unwrap_or(string))
    }
}

fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

/// Takes what follows the first `!`.
fn is_valid_tag(tag: &str) -> bool {
    if let Some(verbatim) = tag.strip_prefix('<') {
        return verbatim
            .strip_suffix('>')
            .is_some_and(|uri| !uri.is_empty() && is_uri(uri));
    }
    // A handle such as `!name!` would need a directive to define it.
    let has_named_handle = tag
        .split_once('!')
        .is_some_and(|(name, _)| !name.is_empty() && name.bytes().all(|byte| is_name_byte(&byte)));
    tag != "!" && !has_named_handle && is_uri(tag)
}

fn is_uri(text: &str) -> bool {
    let is_escape = |after: &str| after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    text.bytes()
        .all(|byte| is_name_byte(&byte) || b";/?:@&=+$,.!~*'()[]%".contains(&byte))
        && text.split('%').skip(1).all(is_escape)
}

fn starts_with_year(text: &str) -> bool {
    text.split_once('-')
        .is_some_and(|(year, _)| year.len() == 4 && year.bytes().all(|byte| byte.is_ascii_digit()))
}
