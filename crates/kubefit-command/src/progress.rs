//! One line on a terminal that says what a long run is doing. The input's size stands in for a clock.

use std::cell::Cell;

use kubefit::File;
use kubefit_workspace::{Step, Stream};

use crate::Context;

const MANY_FILES: usize = 500;
const MEGABYTE: usize = 1_000_000;
const MANY_BYTES: usize = 4 * MEGABYTE;
const ERASE_LINE: &str = "\r\u{1b}[K";

pub(crate) struct Progress<'a> {
    context: &'a Context<'a>,
    is_shown: Cell<bool>,
}

impl<'a> Progress<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self {
            context,
            is_shown: Cell::new(false),
        }
    }

    pub fn step(&self, step: Step) {
        match step {
            Step::Reading { done, all } if all >= MANY_FILES => {
                self.show(&format!("Reading file {} of {all}", done + 1))
            }
            Step::Reading { .. } => {}
            Step::Rendering { done, all } => {
                self.show(&format!("Rendered {done} of {all} bundles"))
            }
        }
    }

    pub fn working(&self, activity: &str, files: &[File]) {
        let bytes: usize = files.iter().map(|file| file.text.len()).sum();
        if files.len() >= MANY_FILES || bytes >= MANY_BYTES {
            self.show(&format!(
                "{activity} {} MB of manifests...",
                bytes.div_ceil(MEGABYTE)
            ));
        }
    }

    pub fn clear(&self) {
        if self.is_shown.replace(false) {
            self.context
                .write(Stream::Error, ERASE_LINE.as_bytes())
                .ok();
        }
    }

    fn show(&self, text: &str) {
        if self.context.is_capable_terminal(Stream::Error) {
            self.is_shown.set(true);
            self.context
                .write(Stream::Error, [ERASE_LINE, text].concat().as_bytes())
                .ok();
        }
    }
}

/// So that the report, or an error's message, starts on a clean line.
impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.clear();
    }
}
