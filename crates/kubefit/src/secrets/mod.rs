//! The one place that decides what may belong to a Secret, and so is never shown.
//!
//! [`Secrets`] tells which bytes of a text are hidden, for excerpts and diffs. The [`Guard`] takes a Secret's values
//! out of findings, whichever rule made them.

mod guard;
mod signs;
mod survey;
mod traces;

use std::cell::OnceCell;
use std::ops::Range;

pub(crate) use self::guard::{Censor, Guard};
use self::survey::Survey;

/// Whether a text might hold a Secret. It need not parse, and a doubt counts as yes.
pub fn may_hold_secret(text: &str) -> bool {
    Secrets::new(text).are_present()
}

/// Where the Secrets in one text are. A document is read only when a question is asked about it.
pub struct Secrets<'a> {
    text: &'a str,
    sections: OnceCell<Vec<Section>>,
    /// How many sections name a Secret.
    naming_sections: OnceCell<usize>,
}

/// The text from one line that starts with `---` to the next. Unlike documents, sections leave no text out.
struct Section {
    range: Range<usize>,
    /// None if it holds nothing of a Secret.
    survey: OnceCell<Option<Box<Survey>>>,
}

impl<'a> Secrets<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            sections: OnceCell::new(),
            naming_sections: OnceCell::new(),
        }
    }

    /// Whether these bytes may hold part of a Secret's value.
    pub fn hide(&self, bytes: Range<usize>) -> bool {
        let sections = self.sections();
        sections[self.index_at(bytes.start)..]
            .iter()
            .take_while(|section| section.range.start < bytes.end)
            .filter_map(|section| self.survey(section))
            .any(|survey| survey.hides(&bytes))
    }

    /// Whether the lines that these bytes are on may hold part of a Secret's value.
    pub(crate) fn hide_lines_of(&self, bytes: Range<usize>) -> bool {
        let text = self.text.as_bytes();
        let start = memchr::memrchr(b'\n', &text[..bytes.start]).map_or(0, |at| at + 1);
        let is_whole = bytes.end == start || text[bytes.end - 1] == b'\n';
        let end = match memchr::memchr(b'\n', &text[bytes.end..]) {
            _ if is_whole => bytes.end,
            Some(length) => bytes.end + length,
            None => text.len(),
        };
        self.hide(start..end)
    }

    /// Whether another text repeats a value of one of these Secrets, as the values file behind them does.
    pub fn appear_in(&self, text: &str) -> bool {
        self.named().any(|survey| survey.traces.appear_in(text))
    }

    fn are_present(&self) -> bool {
        let mut sections = self.sections().iter();
        sections.any(|section| self.survey(section).is_some())
    }

    /// The survey of the Secret that these bytes are part of, be they hidden or not.
    fn around(&self, bytes: Range<usize>) -> Option<&Survey> {
        self.survey(&self.sections()[self.index_at(bytes.start)])
            .filter(|survey| survey.concerns(&bytes))
    }

    /// The surveys of the sections that say that they hold a Secret.
    fn named(&self) -> impl Iterator<Item = &Survey> {
        self.sections()
            .iter()
            .filter(|section| self.names_secret(section))
            .filter_map(|section| self.survey(section))
    }

    fn names_secret(&self, section: &Section) -> bool {
        signs::names_secret(&self.text[section.range.clone()])
    }

    fn survey<'s>(&'s self, section: &'s Section) -> Option<&'s Survey> {
        let has_secret_beside = || {
            let naming = || self.sections().iter().filter(|it| self.names_secret(it));
            *self.naming_sections.get_or_init(|| naming().count())
                > usize::from(self.names_secret(section))
        };
        let survey = || {
            let text = &self.text[section.range.clone()];
            Survey::of(text, section.range.start, &has_secret_beside).map(Box::new)
        };
        section.survey.get_or_init(survey).as_deref()
    }

    fn index_at(&self, offset: usize) -> usize {
        self.sections()
            .partition_point(|section| section.range.start <= offset)
            - 1
    }

    /// There is at least one, which starts at 0.
    fn sections(&self) -> &[Section] {
        self.sections.get_or_init(|| {
            let mut start = 0;
            memchr::memmem::find_iter(self.text.as_bytes(), b"\n---")
                .map(|line_feed| line_feed + 1)
                .chain([self.text.len()])
                .map(|end| Section {
                    range: std::mem::replace(&mut start, end)..end,
                    survey: OnceCell::new(),
                })
                .collect()
        })
    }
}
