//! Fixed words with slots between them, as in `namespaces "{needed}" not found`.

use std::ops::Range;

/// A slot takes no more, so that trying a phrase at one place takes a fixed time.
const LONGEST_WORD: usize = 400;

/// What the slots of some phrases hold, by name.
#[derive(Clone, Default, Hash)]
pub(in crate::why) struct Words(Vec<(&'static str, String)>);

impl Words {
    pub fn get(&self, slot: &str) -> Option<&str> {
        let found = self.0.iter().find(|(name, _)| *name == slot);
        found.map(|(_, word)| word.as_str())
    }

    /// An empty word changes nothing.
    pub fn set(&mut self, slot: &'static str, word: &str) {
        if slot != "_" && !word.is_empty() {
            self.0.retain(|(name, _)| *name != slot);
            self.0.push((slot, word.to_owned()));
        }
    }

    pub fn add(&mut self, others: &Self) {
        others
            .0
            .iter()
            .for_each(|(slot, word)| self.set(slot, word));
    }
}

pub(super) struct Phrase {
    pub text: &'static str,
    /// Fixed words and the names of slots in turn. The first and the last are fixed words, and may be empty.
    parts: Vec<&'static str>,
    /// The index of the longest fixed part.
    anchor: usize,
}

impl Phrase {
    pub fn new(text: &'static str) -> Self {
        let parts: Vec<_> = text.split(['{', '}']).collect();
        let fixed = (0..parts.len()).step_by(2);
        let anchor = fixed.max_by_key(|index| parts[*index].len()).unwrap_or(0);
        Self {
            text,
            parts,
            anchor,
        }
    }

    /// The words by which it is looked for.
    pub fn anchor(&self) -> &'static [u8] {
        self.parts[self.anchor].as_bytes()
    }

    /// How many bytes it fixes.
    pub fn weight(&self) -> usize {
        self.parts.iter().step_by(2).map(|part| part.len()).sum()
    }

    /// Whether it is the start of the server's `path: Type of error: value: reason`.
    pub fn starts_with_path(&self) -> bool {
        self.text.starts_with("{path}: ")
    }

    /// The bytes that it covers if its anchor is `at` this offset. `on_slot` hears what each slot holds.
    pub fn read(
        &self,
        text: &str,
        at: usize,
        on_slot: &mut dyn FnMut(&'static str, &str),
    ) -> Option<Range<usize>> {
        let bytes = text.as_bytes();
        if !bytes[at..].starts_with(self.anchor()) {
            return None;
        }
        let mut range = at..at + self.anchor().len();
        for slot in (self.anchor + 1..self.parts.len()).step_by(2) {
            let (rest, fixed) = (&bytes[range.end..], self.parts[slot + 1].as_bytes());
            let is_end = |length: usize| rest[length..].starts_with(fixed);
            let length = self.slot_length(slot, slot + 1, &mut rest.iter(), &is_end)?;
            on_slot(self.parts[slot], text.get(range.end..range.end + length)?);
            range.end += length + fixed.len();
        }
        for slot in (1..self.anchor).step_by(2).rev() {
            let (rest, fixed) = (&bytes[..range.start], self.parts[slot - 1].as_bytes());
            let is_end = |length: usize| rest[..rest.len() - length].ends_with(fixed);
            let length = self.slot_length(slot, slot - 1, &mut rest.iter().rev(), &is_end)?;
            on_slot(
                self.parts[slot],
                text.get(range.start - length..range.start)?,
            );
            range.start -= length + fixed.len();
        }
        Some(range)
    }

    /// A slot reaches to the fixed part `beyond` it, and holds spaces only in quotes or brackets. With nothing beyond
    /// it, it holds the characters of a name or a path.
    fn slot_length(
        &self,
        slot: usize,
        beyond: usize,
        outwards: &mut dyn Iterator<Item = &u8>,
        is_end: &dyn Fn(usize) -> bool,
    ) -> Option<usize> {
        let is_last = self.parts[beyond].is_empty();
        let is_quoted = self.parts[slot - 1].ends_with('"');
        let marks: &[u8] = match self.parts[slot] {
            "kind" => b"-.",
            _ => b"-._/",
        };
        let (opening, closing) = if beyond > slot {
            (b'[', b']')
        } else {
            (b']', b'[')
        };
        let (mut depth, mut balanced) = (0, 0);
        for (length, &byte) in outwards.take(LONGEST_WORD).enumerate() {
            if !is_last && is_end(length) {
                return Some(length);
            }
            match byte {
                b'"' if is_quoted => break,
                _ if is_quoted => {}
                _ if byte == opening => depth += 1,
                _ if byte == closing && depth > 0 => depth -= 1,
                _ if depth > 0 || byte.is_ascii_alphanumeric() || marks.contains(&byte) => {}
                _ if is_last || byte == b' ' => break,
                _ => {}
            }
            if depth == 0 {
                balanced = length + 1;
            }
        }
        is_last.then_some(balanced)
    }
}
