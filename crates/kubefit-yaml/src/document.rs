//! What reading gives.

use crate::{Error, NodeId, Span, Tree};

#[derive(Debug)]
pub struct Document {
    /// The text that was read, comments included and separators not.
    pub span: Span,
    pub tree: Result<Tree, Error>,
    pub remarks: Vec<Remark>,
}

/// A place where kubectl, without a word, takes something other than what is written.
///
/// A `key` has no way up to the root if its whole map was itself replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    /// The entry whose key is at `later` replaces the one at `earlier`. `key` is the last of that name.
    DuplicateKey {
        key: NodeId,
        earlier: Span,
        later: Span,
    },
    /// The `<<` at `merge` replaces the value of the key at `earlier` with another.
    MergeOverwrites {
        key: NodeId,
        earlier: Span,
        merge: Span,
    },
    /// The key was read as a boolean or a number, whose text differs from its spelling.
    KeyConverted { key: NodeId },
    /// The document ends early. `skipped` is the first line of what is left out.
    TextSkipped { skipped: Span, cutoff: Cutoff },
}

/// What ends a document before its text ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cutoff {
    /// A `...` line or a directive.
    EndMarker(Span),
    /// A `---` that kubectl did not split the file at.
    StartMarker(Span),
    /// The top-level value is complete: its bracket is closed, or a line is indented less than its first.
    RootEnded,
}

impl Document {
    pub(crate) fn refused(span: Span, error: Error) -> Self {
        Self {
            span,
            tree: Err(error),
            remarks: Vec::new(),
        }
    }
}
