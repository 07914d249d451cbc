//! Every phrase that is looked for, and one pass over a log that finds them all.

use std::sync::LazyLock;

use kubefit_model::{Rule, Symptom};

use super::frames::{FRAMES, Frame};
use super::phrase::Phrase;
use crate::rules::all_rules;
use crate::why::elsewhere;

/// Phrases are sorted into buckets by the first four bytes of their anchors.
const BUCKET_BITS: u32 = 12;

pub(super) static TABLE: LazyLock<Table> = LazyLock::new(Table::new);

pub(super) struct Table {
    pub entries: Vec<Entry>,
    buckets: Vec<Vec<usize>>,
}

pub(super) struct Entry {
    pub phrase: Phrase,
    pub frame: Option<Frame>,
    /// Those that start with it.
    pub messages: Vec<Message>,
}

/// One of a symptom's messages.
pub(super) struct Message {
    pub rule: &'static Rule,
    pub symptom: &'static Symptom,
    /// The entry of what comes after its gap.
    pub ending: Option<usize>,
    /// The rest of its line is someone else's words.
    pub takes_line: bool,
}

/// A phrase in a log. Offsets are narrow, since a log may have millions of these.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    entry: u32,
    anchor: u32,
    start: u32,
    end: u32,
}

impl Hit {
    pub fn index(self) -> usize {
        self.entry as usize
    }

    pub fn entry(self) -> &'static Entry {
        &TABLE.entries[self.index()]
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn words(self, text: &str) -> super::Words {
        let mut words = super::Words::default();
        let mut keep = |slot, word: &str| words.set(slot, word);
        (self.entry().phrase).read(text, self.anchor as usize, &mut keep);
        words
    }
}

impl Table {
    fn new() -> Self {
        let mut table = Self {
            entries: Vec::new(),
            buckets: vec![Vec::new(); 1 << BUCKET_BITS],
        };
        for (frame, text) in FRAMES {
            let index = table.add(text);
            table.entries[index].frame = Some(*frame);
        }
        for rule in all_rules().into_iter().chain(elsewhere::RULES) {
            for symptom in rule.symptoms {
                for text in symptom.messages {
                    let (start, ending) = text.split_once(" …").unzip();
                    let index = table.add(start.unwrap_or(text));
                    let message = Message {
                        rule,
                        symptom,
                        ending: ending
                            .and_then(|ending| ending.strip_prefix(' '))
                            .map(|ending| table.add(ending)),
                        takes_line: ending == Some(""),
                    };
                    table.entries[index].messages.push(message);
                }
            }
        }
        table
    }

    fn add(&mut self, text: &'static str) -> usize {
        let phrase = Phrase::new(text);
        let first = phrase.anchor().first_chunk();
        let bucket = &mut self.buckets[bucket_of(*first.expect("a phrase fixes four bytes"))];
        let mut known = bucket.iter().copied();
        if let Some(index) = known.find(|index| self.entries[*index].phrase.text == text) {
            return index;
        }
        bucket.push(self.entries.len());
        self.entries.push(Entry {
            phrase,
            frame: None,
            messages: Vec::new(),
        });
        self.entries.len() - 1
    }

    /// In the order of their starts.
    pub fn hits(&self, text: &str) -> Vec<Hit> {
        let mut hits: Vec<Hit> = Vec::new();
        let mut last_four = 0;
        for (offset, byte) in text.bytes().enumerate() {
            last_four = last_four << 8 | u32::from(byte);
            for &entry in &self.buckets[bucket_of(last_four.to_be_bytes())] {
                let anchor = offset.saturating_sub(3);
                let Some(range) = self.entries[entry]
                    .phrase
                    .read(text, anchor, &mut |_, _| {})
                else {
                    continue;
                };
                let hit = Hit {
                    entry: entry as u32,
                    anchor: anchor as u32,
                    start: range.start as u32,
                    end: range.end as u32,
                };
                // A phrase starts at most a few words before its anchor, so its place is near the end.
                let earlier = hits.iter().rposition(|other| other.start <= hit.start);
                hits.insert(earlier.map_or(0, |index| index + 1), hit);
            }
        }
        hits
    }
}

fn bucket_of(bytes: [u8; 4]) -> usize {
    (u32::from_be_bytes(bytes).wrapping_mul(0x9e37_79b1) >> (32 - BUCKET_BITS)) as usize
}
