//! One line on a terminal that says what a long run is doing. The input's size stands in for a clock.

use std::cell::Cell;

use kubefit::File;

use crate::{Host, Stream};

const MANY_FILES: usize = 500;
pub(crate) const FILES_PER_UPDATE: usize = 100;
const MEGABYTE: usize = 1_000_000;
const MANY_BYTES: usize = 4 * MEGABYTE;
const ERASE_LINE: &str = "\r\u{1b}[K";

pub(crate) struct Progress<'a> {
    host: &'a dyn Host,
    is_shown: Cell<bool>,
}

impl<'a> Progress<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self {
            host,
            is_shown: Cell::new(false),
        }
    }

    pub fn reading(&self, done: usize, all: usize) {
        if all >= MANY_FILES {
            self.show(&format!("Reading file {} of {all}", done + 1));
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
            self.host.write(Stream::Error, ERASE_LINE.as_bytes()).ok();
        }
    }

    fn show(&self, text: &str) {
        if crate::is_capable_terminal(self.host, Stream::Error) {
            self.is_shown.set(true);
            self.host
                .write(Stream::Error, [ERASE_LINE, text].concat().as_bytes())
                .ok();
        }
    }
}

/// So that an error's message starts on a clean line.
impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.clear();
    }
}
