//! Recognises a Secret's values in a message, in any form that a rule could give them.

use base64::prelude::{BASE64_STANDARD, Engine};
use foldhash::HashSet;
use kubefit_yaml::{Node, Value};

/// How many characters of a value are kept. Messages cut long values, but never as short as this.
const LONGEST: usize = 16;
/// From this length a trace counts even in the middle of a word.
const UNMISTAKABLE: usize = 8;
/// Below this length a trace counts only if it is all that stands between two backticks.
const SHORTEST_WORD: usize = 4;

/// How some values start, so that searching a message for them all takes the same time however many they are.
#[derive(Default)]
pub(super) struct Traces(HashSet<String>);

impl Traces {
    pub fn add_value(&mut self, node: Node<'_>) {
        match node.value() {
            Value::Null | Value::List | Value::Map => return,
            Value::Bool(flag) => self.add_text(&flag.to_string()),
            Value::Int(number) => self.add_text(&number.to_string()),
            Value::Float(number) => self.add_text(&number.to_string()),
            Value::Str(text) => {
                self.add_text(text);
                // The server holds `stringData` in base64, and a policy may read either form.
                self.add_piece(&BASE64_STANDARD.encode(text));
                let bytes = BASE64_STANDARD.decode(text.replace(['\r', '\n'], ""));
                self.add_text(str::from_utf8(&bytes.unwrap_or_default()).unwrap_or_default());
            }
        }
        self.add_piece(node.raw());
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// Each line, and each word that looks more like a token than like prose.
    fn add_text(&mut self, text: &str) {
        let is_token = |word: &&str| {
            word.len() >= UNMISTAKABLE
                && word.contains(|character: char| character.is_ascii_digit())
        };
        let tokens = text
            .split(|character: char| !character.is_alphanumeric())
            .filter(is_token);
        for piece in text.split(char::is_control).chain(tokens) {
            self.add_piece(piece);
        }
    }

    fn add_piece(&mut self, piece: &str) {
        let start: String = piece.trim().chars().take(LONGEST).collect();
        if !start.is_empty() {
            self.0.insert(start);
        }
    }

    pub fn appear_in(&self, text: &str) -> bool {
        let bounds: Vec<_> = text
            .char_indices()
            .map(|(at, _)| at)
            .chain([text.len()])
            .collect();
        let stands_out = |start: usize, end: usize, length: usize| {
            let (before, after) = (&text[..start], &text[end..]);
            match length {
                UNMISTAKABLE.. => true,
                SHORTEST_WORD.. => {
                    !before.ends_with(char::is_alphanumeric)
                        && !after.starts_with(char::is_alphanumeric)
                }
                _ => before.ends_with('`') && after.starts_with('`'),
            }
        };
        bounds.iter().enumerate().any(|(index, &start)| {
            let mut ends = (1..=LONGEST).zip(&bounds[index + 1..]);
            ends.any(|(length, &end)| {
                stands_out(start, end, length) && self.0.contains(&text[start..end])
            })
        })
    }
}
