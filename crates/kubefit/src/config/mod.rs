//! The config file, and the comments that silence findings.

pub(crate) static RULES: &[&crate::Rule] = &[];
