//! Repairs and migrations, as text edits.

pub(crate) static RULES: &[&crate::Rule] = &[];
