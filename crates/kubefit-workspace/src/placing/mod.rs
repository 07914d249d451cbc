//! Moves findings from rendered text to the files that produced it.

use foldhash::{HashMap, HashSet};
use kubefit::{File, Report, Severity, Summary};

use crate::problems::locate_start;
use crate::{Bundle, Workspace};

pub struct Placed {
    /// On all bundles together. It names no rendered document.
    pub report: Report,
    /// The files whose lines a printer may quote.
    pub sources: Vec<File>,
}

pub fn place(_workspace: &Workspace<'_>, checked: Vec<(&Bundle, Report)>) -> Placed {
    let (mut origins, mut sources) = (HashMap::default(), Vec::new());
    for (bundle, _) in &checked {
        let Some(rendering) = &bundle.rendering else {
            sources.extend(bundle.files.iter().chain(&bundle.patches).cloned());
            continue;
        };
        for (document, origin) in rendering.documents.iter().zip(&rendering.origins) {
            let source = origin.as_ref().and_then(|name| rendering.source(name));
            origins.extend(
                source
                    .or(rendering.sources.first())
                    .map(|file| (&document.name, file)),
            );
        }
    }
    let (mut releases, mut diagnostics, mut summary) = (Vec::new(), Vec::new(), Summary::default());
    let mut seen = HashSet::default();
    for (bundle, report) in &checked {
        if !releases.contains(&report.kubernetes) {
            releases.push(report.kubernetes.clone());
        }
        summary += report.summary;
        for mut finding in report.diagnostics.iter().cloned() {
            if let Some(source) = origins.get(&finding.file) {
                (finding.file, finding.range) = locate_start(source);
                (finding.fix, finding.related) = (None, Vec::new());
            }
            let identity = (
                finding.file.clone(),
                finding.range.start.offset,
                finding.path.clone(),
                finding.message.clone(),
            );
            if !bundle.is_found() || seen.insert(identity) {
                diagnostics.push(finding);
            }
        }
    }
    let count = |severity| {
        diagnostics
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    };
    summary.errors = count(Severity::Error);
    summary.warnings = count(Severity::Warning);
    summary.notes = count(Severity::Note);
    Placed {
        report: Report {
            kubernetes: releases.join(", "),
            diagnostics,
            summary,
        },
        sources,
    }
}
