//! JUnit XML: a test case for each finding, and one that passes for each file that has none.

use kubefit_model::{File, Severity, printable};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite, XmlString};

use super::{clean_files, for_ci, location, plain_lines, severity_name};
use crate::{Diagnostic, Report};

pub(super) fn report(report: &Report, files: &[File], failures: &[String]) -> String {
    let clean_files = clean_files(report, files)
        .map(|file| case(&file.name, &file.name, TestCaseStatus::success()));

    let mut suite = TestSuite::new(text(&format!("Kubernetes {}", report.kubernetes)));
    suite.add_test_cases(for_ci(&report.diagnostics).iter().map(finding));
    suite.add_test_cases(clean_files);
    for failure in failures {
        let mut case = TestCase::new(
            text(failure),
            TestCaseStatus::non_success(NonSuccessKind::Failure),
        );
        case.set_classname(text("kubefit"))
            .status
            .set_message(text(failure));
        suite.add_test_case(case);
    }
    let mut junit = quick_junit::Report::new("kubefit");
    junit.add_test_suite(suite);
    junit.to_string().expect("writing to memory cannot fail")
}

fn finding(diagnostic: &Diagnostic) -> TestCase {
    let place = location(&diagnostic.file, diagnostic.range);
    let details = format!(
        "{}: {}: {}",
        printable(&place),
        severity_name(diagnostic.severity),
        plain_lines(diagnostic).join("\n")
    );
    let name = format!("{} at {place}", diagnostic.rule);
    let mut case = case(&name, &diagnostic.file, TestCaseStatus::success());
    let line = diagnostic.range.start.line.to_string();
    case.extra.insert("line".into(), line.into());
    match diagnostic.severity {
        Severity::Error => {
            case.status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            case.status
                .set_type(text(&diagnostic.rule))
                .set_message(text(&diagnostic.message))
                .set_description(details);
        }
        Severity::Warning => {
            case.set_system_out(details);
        }
        Severity::Note => {
            case.status = TestCaseStatus::skipped();
            case.status.set_message(text(&diagnostic.message));
        }
    }
    case
}

fn case(name: &str, file: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(text(name), status);
    case.set_classname(text(file));
    case.extra.insert("file".into(), text(file));
    case
}

/// Control characters are spelled out, where the library would drop them.
fn text(text: &str) -> XmlString {
    XmlString::new(printable(text))
}
