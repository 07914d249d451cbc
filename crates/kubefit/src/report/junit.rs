//! JUnit XML: a test case for each finding, and one that passes for each file that has none.

use foldhash::HashSet;
use kubefit_model::{File, Severity};

use super::{for_ci, location, plain_lines, printable, severity_name};
use crate::{Diagnostic, Report};

pub(super) fn report(report: &Report, files: &[File]) -> String {
    let mut cases: Vec<_> = for_ci(&report.diagnostics).iter().map(case).collect();
    let with_findings: HashSet<_> = report
        .diagnostics
        .iter()
        .map(|diagnostic| diagnostic.file.as_str())
        .collect();
    for file in files
        .iter()
        .filter(|file| !with_findings.contains(file.name.as_str()))
    {
        let name = escaped(&file.name);
        cases.push(format!(
            "    <testcase classname=\"{name}\" name=\"{name}\" file=\"{name}\"/>\n"
        ));
    }

    let (failures, skipped) = (report.summary.errors, report.summary.notes);
    let counts = format!(
        "tests=\"{}\" failures=\"{failures}\" errors=\"0\"",
        cases.len()
    );
    let (release, cases) = (escaped(&report.kubernetes), cases.concat());
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="kubefit" {counts}>
  <testsuite name="Kubernetes {release}" {counts} skipped="{skipped}">
{cases}  </testsuite>
</testsuites>
"#
    )
}

fn case(diagnostic: &Diagnostic) -> String {
    let Diagnostic {
        rule,
        severity,
        message,
        file,
        range,
        ..
    } = diagnostic;
    let (rule, message, place) = (
        escaped(rule),
        escaped(message),
        escaped(&location(file, *range)),
    );
    let lines: Vec<_> = plain_lines(diagnostic)
        .iter()
        .map(|line| escaped(line))
        .collect();
    let details = format!(
        "{place}: {}: {}",
        severity_name(*severity),
        lines.join("\n")
    );
    let outcome = match severity {
        Severity::Error => {
            format!("<failure type=\"{rule}\" message=\"{message}\">{details}</failure>")
        }
        Severity::Warning => format!("<system-out>{details}</system-out>"),
        Severity::Note => format!("<skipped message=\"{message}\"/>"),
    };
    let (file, line) = (escaped(file), range.start.line);
    let attributes =
        format!("classname=\"{file}\" name=\"{rule} at {place}\" file=\"{file}\" line=\"{line}\"");
    format!("    <testcase {attributes}>\n      {outcome}\n    </testcase>\n")
}

fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
