//! CustomResourceDefinitions, their resources, and CEL wherever it appears.

mod catalog;

use kubefit_api::Kind;

pub(crate) use self::catalog::{Catalog, Definition, Definitions};
use crate::Rule;
use crate::cursor::Cursor;

pub(crate) static RULES: &[&Rule] = &[];

/// Checks a CRD, or the CEL in another built-in kind.
pub(crate) fn check_built_in(_object: Cursor<'_>, _kind: &'static Kind) {}

/// Checks a custom resource against its CRD. Whether the CRD is there in time is the apply simulation's question.
pub(crate) fn check_resource(_object: Cursor<'_>, _definitions: &Definitions<'_>) {}
