//! Turns files into objects as kubectl does, and reports where that fails or surprises.

use crate::bundle::{Bundle, FileId};
use crate::target::Target;
use crate::{File, Rule};

pub(crate) static RULES: &[&Rule] = &[];

pub(crate) fn read(_files: &[File], _id: fn(usize) -> FileId, _target: &Target<'_>) -> Bundle {
    Bundle::default()
}
