//! The Test Anything Protocol: a test for each finding, and one that passes for each file that has none.

use kubefit_model::{File, Severity, printable};

use super::{clean_files, for_ci, location, plain_lines, severity_name, summary_line};
use crate::{Diagnostic, Report};

pub(super) fn report(report: &Report, files: &[File], failures: &[String]) -> String {
    let findings = for_ci(&report.diagnostics);
    let clean = clean_files(report, files).map(|file| ("ok", description(&file.name)));
    let mut tests: Vec<_> = findings.iter().map(finding).chain(clean).collect();
    for failure in failures {
        tests.push(("not ok", description(failure)));
    }
    let mut text = format!("TAP version 13\n1..{}\n", tests.len());
    for (number, (result, test)) in (1..).zip(tests) {
        text += &format!("{result} {number} - {test}\n");
    }
    text + &format!("# {}\n", summary_line(report))
}

/// Its result, and what follows its number.
fn finding(diagnostic: &Diagnostic) -> (&'static str, String) {
    let (result, directive) = match diagnostic.severity {
        Severity::Error => ("not ok", ""),
        Severity::Warning if diagnostic.rule != "crd-missing" => ("ok", ""),
        Severity::Warning | Severity::Note => ("ok", " # SKIP not checked"),
    };
    let title = format!(
        "{}: {}: {}",
        location(&diagnostic.file, diagnostic.range),
        severity_name(diagnostic.severity),
        diagnostic.rule
    );
    let mut test = description(&title) + directive;
    for line in plain_lines(diagnostic) {
        test += &format!("\n# {line}");
    }
    (result, test)
}

/// A bare `#` would start a directive, with which a file's name could excuse its own failure.
fn description(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('#', "\\#")
}
