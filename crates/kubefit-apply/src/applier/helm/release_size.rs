//! The Secret in which Helm stores a release has the size limit of any Secret.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::DeflateEncoder;
use kubefit_model::{Finding, Severity};

use super::{HELM_REFUSES, Helm};
use crate::inventory::Item;

const LIMIT: usize = 1 << 20;

/// No text grows by more than this: it is stored twice, and base64 adds a third each time.
const MOST_GROWTH: usize = 4;

impl Helm<'_> {
    pub(super) fn check_release_size(&self) -> Option<Finding> {
        let mut documents: Vec<_> = self.inventory.input().iter().collect();
        documents.dedup_by_key(|item| (item.object.file, item.object.document));
        let length: usize = documents.iter().map(|item| text(item).len()).sum();
        if length * MOST_GROWTH < LIMIT || self.fits(&documents)? {
            return None;
        }
        let largest = documents.into_iter().max_by_key(|item| text(item).len())?;
        let message = "the release is likely to exceed the 1 MiB that Helm can store in its Secret; \
                       this is its largest object";
        let mut finding = Finding::on(&HELM_REFUSES, largest.object, largest.name_node(), message);
        finding.object = Some(largest.id);
        finding.severity(Severity::Warning).help(
            "split the chart, or move large files into a subchart, whose files are not stored",
        );
        Some(finding)
    }

    /// Helm stores the base64 of gzipped JSON, with the chart's own files in base64 and the
    /// rendered templates as strings. Each template is taken to be as large as its output.
    fn fits(&self, documents: &[&Item<'_>]) -> Option<bool> {
        let own_files = documents
            .iter()
            .filter(|item| self.inventory.chart.paths[item.id].split('/').nth(1) != Some("charts"))
            .map(|item| BASE64_STANDARD.encode(text(item)));
        let manifests = documents
            .iter()
            .filter(|item| !self.is_in_crds_folder(item))
            .map(|item| serde_json::Value::from(text(item)).to_string());
        let fits = |compressed: &[u8]| compressed.len() * 4 / 3 <= LIMIT;
        // gzip adds only a few bytes to this, and its checksum would add a large table to the wasm module.
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        for part in own_files.chain(manifests) {
            encoder.write_all(part.as_bytes()).ok()?;
            if !fits(encoder.get_ref()) {
                return Some(false);
            }
        }
        Some(fits(&encoder.finish().ok()?))
    }
}

fn text<'a>(item: &Item<'a>) -> &'a str {
    &item.root().source()[item.object.document.range()]
}
