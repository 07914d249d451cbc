//! Tables of small objects and the findings that they must give.

mod cluster;
mod networking;
mod newest;
mod pods;
mod repairs;
mod storage;
mod workloads;

use kubefit::{Checker, File, Severity};
use serde_json::json;

/// A release's minor number, the text that replaces `$` in the table's object, and the findings.
/// Each finding is its rule and the end of its path, after `warning` if it is one, and `; ` comes
/// between two.
type Row = (u8, &'static str, &'static str);

fn checker(minor: u8) -> Checker {
    Checker::new(serde_json::from_value(json!({ "kubernetes": format!("1.{minor}") })).unwrap())
        .unwrap()
}

/// `head` is the API version and the kind. An object that has no `metadata` of its own is named
/// `a`.
fn manifest(head: &str, body: &str) -> String {
    let (version, kind) = head.split_once(' ').unwrap();
    let metadata = if body.starts_with("metadata:") {
        ""
    } else {
        "metadata: {name: a}, "
    };
    format!("---\n{{apiVersion: {version}, kind: {kind}, {metadata}{body}}}\n")
}

/// Whether `end` is the path's last steps, so that `name` does not pass for `hostname`. The root is
/// the empty path.
fn ends_with_steps(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|start| {
        start.is_empty() || start.ends_with('.') || end.starts_with(['.', '['])
    })
}

#[track_caller]
fn table(head: &str, body: &str, rows: &[Row]) {
    let mut failures = Vec::new();
    for (minor, part, expected) in rows {
        let text = manifest(head, &body.replace('$', part));
        let mut found = checker(*minor)
            .check(&[File::new("test.yaml", text)])
            .diagnostics;
        found.retain(|finding| {
            finding.severity == Severity::Error
                || kubefit_server::BUILT_IN_RULES
                    .iter()
                    .any(|rule| rule.name == finding.rule)
        });
        let found: Vec<_> = found
            .iter()
            .map(|finding| {
                let prefix = if finding.severity == Severity::Error {
                    ""
                } else {
                    "warning "
                };
                (
                    format!("{prefix}{}", finding.rule),
                    finding.path.as_deref().unwrap_or_default(),
                    &finding.message,
                )
            })
            .collect();
        let wanted: Vec<_> = expected
            .split_terminator("; ")
            .map(|finding| {
                finding
                    .rsplit_once(' ')
                    .unwrap_or_else(|| panic!("`{finding}` is not a rule and the end of a path"))
            })
            .collect();
        let agrees = wanted
            .iter()
            .zip(&found)
            .all(|((rule, end), found)| found.0 == *rule && ends_with_steps(found.1, end));
        if !agrees || wanted.len() != found.len() {
            failures.push(format!(
                "1.{minor} {part}\n  expected {expected}\n  found {found:?}"
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
