//! Finds the failures in a log, in time that grows in proportion to it.

mod field_error;
mod frames;
mod phrase;
mod table;
mod text;

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use kubefit_api::Releases;
use kubefit_model::{Rule, Sort, Symptom};

use self::frames::Frame;
pub(super) use self::phrase::Words;
use self::table::{Hit, Message, TABLE};
use self::text::Text;

/// Of those that one symptom stands for.
const MOST_FAILURES: usize = 1_000;
/// How far apart the parts of one message may be, not counting a value.
const REACH: usize = 400;
/// The server prints a whole pod template as one value.
const LONGEST_VALUE: usize = 1 << 16;

/// One thing that went wrong with one object.
#[derive(Clone)]
pub(super) struct Failure {
    /// All that fit its message equally well, the commonest first. There is at least one.
    pub symptoms: Vec<(&'static Rule, &'static Symptom)>,
    pub words: Words,
    pub is_warning: bool,
}

pub(super) struct Log {
    /// Each once, in the order of the log.
    pub failures: Vec<Failure>,
    /// The namespaces, and the groups of the CRDs, that the same run has created.
    pub created: HashSet<String>,
    /// The releases whose server words things as this one does.
    pub releases: Releases,
    /// How many refusals fit no symptom.
    pub unrecognised: usize,
    /// How many failures are past the limit.
    pub omitted: usize,
}

impl Log {
    /// The text is to be shorter than 4 GiB.
    pub fn read(log: &str) -> Self {
        let scan = |log: &str| {
            let text = Text::new(log);
            (TABLE.hits(&text.flat), text)
        };
        let mut best = scan(log);
        if let Some((joined, is_sure)) = text::unwrapped(log) {
            let joined = scan(&joined);
            if sense(&joined, is_sure) > sense(&best, is_sure) {
                best = joined;
            }
        }
        Reader::new(&best.1).read(&best.0)
    }
}

/// How well one reading of a log is understood. A word that is cut in two costs a phrase, puts a space into a slot, or
/// makes a slot shorter.
fn sense((hits, text): &(Vec<Hit>, Text), counts_length: bool) -> (usize, usize) {
    hits.iter().fold((0, 0), |(fixed, length), hit| {
        let words = &text.flat[hit.start()..hit.end()];
        let own = (3 * hit.entry().phrase.weight()).saturating_sub(words.matches(' ').count());
        (
            fixed + own,
            length + usize::from(counts_length) * words.len(),
        )
    })
}

struct Reader<'a> {
    text: &'a Text,
    log: Log,
    /// What the frames of the current message have named.
    subject: Words,
    /// Where the last frame or failure of the current message ends.
    subject_end: usize,
    /// Whether the current message has had a failure.
    has_failed: bool,
    awaits_failure: bool,
    /// The last failure, with the end of its line. What follows may still say the same better.
    pending: Option<(Failure, usize)>,
    frame_end: usize,
    /// What starts before these offsets is part of a value, of a failure, of someone else's words, or of a warning.
    value_end: usize,
    failure_end: usize,
    quotation_end: usize,
    warning_end: usize,
    /// The end of the last line that was asked for.
    line_end: usize,
    seen: HashSet<u64>,
    counts: HashMap<&'static str, usize>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a Text) -> Self {
        Self {
            text,
            log: Log {
                failures: Vec::new(),
                created: HashSet::default(),
                releases: Releases::ALL,
                unrecognised: 0,
                omitted: 0,
            },
            subject: Words::default(),
            subject_end: 0,
            has_failed: false,
            awaits_failure: false,
            pending: None,
            frame_end: 0,
            value_end: 0,
            failure_end: 0,
            quotation_end: 0,
            warning_end: 0,
            line_end: 0,
            seen: HashSet::default(),
            counts: HashMap::default(),
        }
    }

    fn read(mut self, hits: &[Hit]) -> Log {
        for (index, hit) in hits.iter().enumerate() {
            if hit.start() < self.value_end {
                continue;
            }
            if let Some(frame) = hit.entry().frame {
                self.read_frame(*hit, frame);
            }
            let is_free = hit.start() >= self.failure_end.max(self.quotation_end);
            if is_free && !hit.entry().messages.is_empty() {
                self.read_failure(&hits[index..]);
            }
        }
        self.keep_pending();
        self.log.unrecognised += usize::from(self.awaits_failure);
        self.log
    }

    fn read_frame(&mut self, hit: Hit, frame: Frame) {
        let words = hit.words(&self.text.flat);
        match frame {
            Frame::Wording(releases) => return self.log.releases = self.log.releases & releases,
            Frame::Created => {
                return (self.log.created).extend(words.get("needed").map(str::to_owned));
            }
            Frame::Listed => return self.read_listed(hit, &words),
            // A shorter form of the last frame.
            _ if hit.end() <= self.frame_end => return,
            Frame::Refusal => {
                self.log.unrecognised += usize::from(self.awaits_failure);
                self.awaits_failure = true;
            }
            Frame::Warning => self.warning_end = self.end_of_line(hit.end()),
            Frame::Opening | Frame::Naming => {}
        }
        if frame.starts_message() {
            self.quotation_end = 0;
        }
        // Old kubectl lists one object's faults, each with the place that it is in.
        let is_next_fault = words.get("parent").is_some();
        let is_stale = hit.start() > self.subject_end + REACH && self.is_after_line_end(hit);
        if frame.starts_message() || is_stale || (self.has_failed && !is_next_fault) {
            self.subject = Words::default();
        }
        self.subject.add(&words);
        (self.subject_end, self.frame_end, self.has_failed) = (hit.end(), hit.end(), false);
    }

    /// Each field of a conflict is a failure of its own. The message has taken the first.
    fn read_listed(&mut self, hit: Hit, words: &Words) {
        let is_near = (self.failure_end..self.failure_end + REACH).contains(&hit.start());
        let last = self.pending.as_ref().filter(|(last, _)| {
            is_near && self.has_failed && last.symptoms[0].0.name == "field-manager-conflict"
        });
        if let Some((mut failure, line_end)) = last.cloned() {
            failure.words.add(words);
            (self.failure_end, self.subject_end) = (hit.end(), hit.end());
            self.add(failure, hit.start(), line_end);
        }
    }

    fn is_after_line_end(&mut self, hit: Hit) -> bool {
        hit.start() > self.end_of_line(self.subject_end)
    }

    /// The first of the hits starts a message.
    fn read_failure(&mut self, hits: &[Hit]) {
        let (flat, first) = (self.text.flat.as_str(), hits[0]);
        let overlapping = hits.iter().take_while(|hit| hit.start() < first.end());
        let (starts, later) = hits.split_at(overlapping.count());
        let starts = starts.iter().filter(|hit| !hit.entry().messages.is_empty());
        let field_error = starts
            .clone()
            .filter(|hit| hit.entry().phrase.starts_with_path());
        let field_error = field_error.min_by_key(|hit| hit.end());

        let mut words = Words::default();
        starts.clone().for_each(|hit| words.add(&hit.words(flat)));
        let names_field = ["path", "field"].iter().any(|it| words.get(it).is_some());
        let has_subject = first.start() <= self.subject_end + 2 * REACH
            && (!self.has_failed || names_field || field_error.is_some());
        let is_plausible = match words.get("path").filter(|_| field_error.is_some()) {
            Some(path) if field_error::is_path(path) => true,
            // The server calls a patch that it cannot read a field. The reason that follows is the failure.
            Some("error" | "patch") => false,
            _ if field_error.is_some() => has_subject && self.subject.get("kind").is_some(),
            _ if first.entry().phrase.text.starts_with("{kind}") => {
                words.get("kind").is_some_and(super::subject::is_kind)
            }
            _ => true,
        };
        if !is_plausible {
            return;
        }

        let is_next =
            |hit: &Hit| hit.index() == first.index() || hit.entry().phrase.starts_with_path();
        let limit = |from: usize, reach: usize, stops: &dyn Fn(&Hit) -> bool| {
            let mut near = later.iter().take_while(|hit| hit.start() < from + reach);
            let next = near.find(|hit| hit.start() >= from && stops(hit));
            next.map_or(flat.floor_char_boundary(from + reach), |hit| hit.start())
        };
        let reason = field_error.and_then(|hit| {
            let rest = &self.text.lines[hit.end()..limit(hit.end(), LONGEST_VALUE, &is_next)];
            Some(hit.end() + field_error::reason_start(hit.entry().phrase.text, rest)?)
        });
        let from = reason.unwrap_or(first.end());
        let to = limit(from, REACH, &|hit| {
            is_next(hit) || hit.entry().frame.is_some_and(Frame::starts_message)
        });
        // An ending may be wrapped onto the next line, but is no further off.
        let two_lines = self.text.lines[from..to].match_indices('\n').nth(1);
        let to = two_lines.map_or(to, |(at, _)| from + at);
        let endings = later.iter().take_while(|hit| hit.start() < to);
        let endings: Vec<_> = endings.filter(|hit| hit.start() >= from).collect();

        let mut end = from;
        let mut best: (usize, Vec<&Message>) = (0, Vec::new());
        for (start, message) in
            starts.flat_map(|hit| hit.entry().messages.iter().map(move |it| (hit, it)))
        {
            let ending = match message.ending {
                None => None,
                Some(index) => match endings.iter().find(|hit| hit.index() == index) {
                    None => continue,
                    found => found.copied(),
                },
            };
            end = end.max(ending.unwrap_or(start).end());
            let parts = std::iter::once(start).chain(ending);
            let weight = parts.map(|hit| hit.entry().phrase.weight()).sum();
            if weight > best.0 {
                best = (weight, Vec::new());
                ending.inspect(|hit| words.add(&hit.words(flat)));
            }
            if weight == best.0 {
                best.1.push(message);
            }
        }
        if best.1.is_empty() {
            return;
        }

        let line_end = self.end_of_line(end);
        if let Some(reason) = reason {
            self.value_end = reason;
            let text = &self.text.lines[reason..line_end.min(to).max(reason)];
            // With no colon before it, the text is only the end of the message's own sentence.
            if field_error.is_some_and(|hit| reason > hit.end()) {
                words.set("detail", &field_error::reason(text));
            }
        }
        if best.1.iter().any(|message| message.takes_line) {
            self.quotation_end = line_end;
        }
        if !has_subject {
            self.subject = Words::default();
        }
        let mut failure = Failure {
            symptoms: best.1.iter().map(|it| (it.rule, it.symptom)).collect(),
            words: self.subject.clone(),
            is_warning: first.start() < self.warning_end,
        };
        failure.words.add(&words);
        failure.symptoms.sort_on(|(_, it)| usize::from(it.rank));
        failure.symptoms.dedup_by_key(|(rule, _)| rule.name);
        (self.failure_end, self.subject_end) = (end, end);
        (self.has_failed, self.awaits_failure) = (true, false);
        self.add(failure, first.start(), line_end);
    }

    /// Of two failures on one line, a vague one counts for nothing.
    fn add(&mut self, failure: Failure, start: usize, line_end: usize) {
        let is_vague = |failure: &Failure| failure.symptoms[0].1.is_vague;
        match &self.pending {
            Some((_, end)) if start < *end && is_vague(&failure) => return,
            Some((last, end)) if start < *end && is_vague(last) => {}
            _ => self.keep_pending(),
        }
        self.pending = Some((failure, line_end));
    }

    fn keep_pending(&mut self) {
        let Some((failure, _)) = self.pending.take() else {
            return;
        };
        let cause = failure.symptoms[0].1.cause;
        let identity = FixedState::default().hash_one((cause, &failure.words, failure.is_warning));
        if !self.seen.insert(identity) {
            return;
        }
        let count = self.counts.entry(cause).or_default();
        *count += 1;
        if *count > MOST_FAILURES {
            self.log.omitted += 1;
        } else {
            self.log.failures.push(failure);
        }
    }

    /// Reading only moves on, so no line is searched twice.
    fn end_of_line(&mut self, from: usize) -> usize {
        if from > self.line_end || self.line_end == 0 {
            let rest = &self.text.lines.as_bytes()[from..];
            self.line_end = from + memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        }
        self.line_end
    }
}
