//! The API server's own rules for built-in kinds: one file for each type.

use kubefit_api::Kind;

use crate::Rule;
use crate::cursor::Cursor;

pub(crate) static RULES: &[&Rule] = &[];

/// The object is known to decode: its fields exist and have the right types.
pub(crate) fn check(_object: Cursor<'_>, _kind: &'static Kind) {}
