//! The patterns of `.gitignore` files, and of others in that format.

use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::read_file;
use crate::paths::{is_within, upward, within};
use crate::{EntryKind, Host};

pub(crate) const GITIGNORE: &str = ".gitignore";

/// The files that hold for a folder, outermost first, each with its own folder. Paths are absolute.
#[derive(Clone, Default)]
pub(crate) struct Ignores(Vec<Arc<(String, Gitignore)>>);

impl Ignores {
    /// These, and the patterns of a file in a folder if it is there.
    pub fn with_file(self, host: &dyn Host, folder: &str, name: &str) -> Self {
        let path = format!("{folder}/{name}");
        let is_file = host
            .kind_of(&path)
            .is_ok_and(|kind| kind == EntryKind::File);
        match is_file.then(|| read_file(host, &path)) {
            Some(Ok(file)) => self.with_lines(folder, &file.text),
            _ => self,
        }
    }

    /// As in git, a malformed line matches nothing.
    pub fn with_lines(mut self, folder: &str, lines: &str) -> Self {
        let mut builder = GitignoreBuilder::new(".");
        for line in lines.lines() {
            builder.add_line(None, line).ok();
        }
        self.0.extend(
            builder
                .build()
                .map(|matcher| Arc::new((folder.to_owned(), matcher))),
        );
        self
    }

    /// Whether they match this very path. The folders above it do not count.
    pub fn matches(&self, path: &str, kind: EntryKind) -> bool {
        let verdicts = self.0.iter().rev().filter_map(|file| {
            let (folder, matcher) = &**file;
            Some(matcher.matched(within(folder, path)?, kind == EntryKind::Folder))
        });
        let mut verdicts = verdicts.filter(|verdict| !verdict.is_none());
        verdicts.next().is_some_and(|verdict| verdict.is_ignore())
    }

    /// Whether git would ignore a path in the repository at `root`. It need not exist.
    pub fn cover(host: &dyn Host, root: &str, path: &str) -> bool {
        let steps: Vec<_> = upward(path)
            .take_while(|step| is_within(root, step))
            .collect();
        let mut ignores = Self::default();
        steps.iter().rev().any(|step| {
            ignores = std::mem::take(&mut ignores).with_file(host, step, GITIGNORE);
            ignores.matches(step, EntryKind::Folder)
        })
    }
}
