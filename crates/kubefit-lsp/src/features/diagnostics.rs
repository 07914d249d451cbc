//! Findings.

use kubefit::{Related, Severity};
use lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString};

use crate::session::Session;
use crate::text::to_range;

/// More on one file would slow the editor down.
const MOST_SHOWN: usize = 1000;

impl Session<'_> {
    /// Of too many it keeps the most severe.
    pub fn diagnostics(&self, findings: &[kubefit::Diagnostic]) -> Vec<Diagnostic> {
        let mut findings: Vec<_> = findings.iter().collect();
        if findings.len() > MOST_SHOWN {
            findings.sort_by_key(|finding| finding.severity);
        }
        findings
            .into_iter()
            .take(MOST_SHOWN)
            .map(|it| self.diagnostic(it))
            .collect()
    }

    pub fn diagnostic(&self, finding: &kubefit::Diagnostic) -> Diagnostic {
        let mut message = finding.message.clone();
        if let Some(help) = &finding.help {
            message += &format!("\nhelp: {help}");
        }
        if !finding.bundles.is_empty() {
            message += &format!("\nin: {}", finding.bundles.join(", "));
        }
        let related = |related: &Related| {
            Some(DiagnosticRelatedInformation {
                location: self.location(&related.file, to_range(related.range))?,
                message: related.message.clone(),
            })
        };
        Diagnostic {
            source: Some("kubefit".to_owned()),
            code: Some(NumberOrString::String(finding.rule.clone())),
            severity: Some(match finding.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Note => DiagnosticSeverity::INFORMATION,
            }),
            related_information: Some(finding.related.iter().filter_map(related).collect()),
            ..Diagnostic::new_simple(to_range(finding.range), message)
        }
    }
}
