//! The kinds that need a JSON Schema, so that a host can fetch those and no others.

use std::collections::BTreeMap;
use std::sync::Arc;

use kubefit_model::{File, quoted};
use kubefit_server::{Catalog, SchemaFiles, SchemaName};

use crate::{Checker, OptionsError};

/// A kind in one version, whose CRD is neither in the input nor installed.
pub struct CustomKind {
    pub group: String,
    pub version: String,
    pub kind: String,
    /// How many of the input's objects have it.
    pub objects: usize,
    /// Whether the checker has a JSON Schema for it.
    pub has_schema: bool,
}

impl CustomKind {
    /// None if no CRD can define it.
    pub fn schema_name(&self) -> Option<SchemaName> {
        let is_built_in = kubefit_api::kinds().iter().any(|it| it.group == self.group);
        SchemaName::of(&self.group, &self.version, &self.kind).filter(|_| !is_built_in)
    }

    /// The message of `crd-missing` for so many objects.
    pub fn word_unchecked(group: &str, kind: &str, objects: usize) -> String {
        kubefit_apply::word_unchecked_kind(group, kind, objects)
    }
}

impl Checker {
    /// This checker, with other `schemas`. Checkers that share them read each schema once between them.
    pub fn with_schemas(self, schemas: Arc<SchemaFiles>) -> Self {
        Self { schemas, ..self }
    }

    /// Sorted, and without those that are skipped.
    pub fn kinds_without_crd(&self, files: &[File]) -> Vec<CustomKind> {
        let bundle = self.read(files);
        let catalog = Catalog::new(&bundle.objects);
        let definitions = self.definitions(&bundle, &catalog);
        let mut kinds = BTreeMap::new();
        for object in bundle.objects.iter().filter(|it| it.built_in.is_none()) {
            let (group, version, kind) = (object.group(), object.version(), object.kind());
            if definitions.find(group, kind).is_none() && !self.settings.skips(object) {
                let first = || CustomKind {
                    group: group.to_owned(),
                    version: version.to_owned(),
                    kind: kind.to_owned(),
                    objects: 0,
                    has_schema: definitions.have_stand_in(object),
                };
                (kinds.entry((group, kind, version)).or_insert_with(first)).objects += 1;
            }
        }
        kinds.into_values().collect()
    }
}

/// A catalogue has other files too, so names are refused only if none will do.
pub(super) fn schema_files(files: Vec<File>) -> Result<SchemaFiles, OptionsError> {
    let schemas = SchemaFiles::new(files);
    match schemas.files().first().filter(|_| schemas.is_empty()) {
        None => Ok(schemas),
        Some(file) => Err(OptionsError(format!(
            "{} is no name for a schema: write GROUP/KIND_VERSION.json, as in `cert-manager.io/issuer_v1.json`",
            quoted(&file.name)
        ))),
    }
}
