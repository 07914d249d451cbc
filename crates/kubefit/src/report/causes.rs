//! For people: why a deploy failed.

use anstyle::AnsiColor;
use kubefit_model::{Severity, printable};

use super::human::{self, headline};
use super::{Printer, counted, severity_name};
use crate::{Cause, Explanation};

const MOST_SHOWN: usize = 50;
const MOST_OBJECTS_NAMED: usize = 5;

pub(super) fn explanation(printer: Printer<'_>, explanation: &Explanation) -> String {
    let Explanation { causes, .. } = explanation;
    let Some(failures) = causes.iter().map(|cause| cause.failure + 1).max() else {
        return headline(printer, AnsiColor::Yellow, "This text is not recognised")
            + "kubefit knows the errors of kubectl, Helm, kustomize, Argo CD, Flux and the API server. Give it the \
               whole message.\n";
    };
    let (leading, rivals) = causes.split_at(failures);
    // A finding says all that its cause would, and where.
    let mut text = human::diagnostics(printer, &explanation.diagnostics);
    let open: Vec<_> = leading.iter().filter(|cause| !cause.is_found).collect();
    for cause in open.iter().take(MOST_SHOWN) {
        text += &block(printer, cause, rivals);
    }
    let left_out = [
        (
            open.len().saturating_sub(MOST_SHOWN),
            "more cause",
            "not shown: `--output json` lists all",
        ),
        (
            explanation.omitted,
            "more failure",
            "of the same kinds not looked at",
        ),
        (explanation.unrecognised, "other refusal", "not recognised"),
    ];
    for (count, noun, fate) in left_out.into_iter().filter(|(count, ..)| *count > 0) {
        text += &format!("{} {fate}\n", counted(count, noun));
    }
    let mut summary = counted(failures, "cause");
    if open.len() < failures {
        summary += &format!(", {} found in the manifests", failures - open.len());
    }
    if let Some(release) = &explanation.release {
        summary += &format!("; by this error, the cluster runs Kubernetes {release}");
    }
    text + &headline(printer, AnsiColor::Red, &summary)
}

fn block(printer: Printer<'_>, cause: &Cause, rivals: &[Cause]) -> String {
    let color = match cause.severity {
        Severity::Error => AnsiColor::Red,
        _ => AnsiColor::Yellow,
    };
    let title = format!(
        "{}[{}]: {}",
        severity_name(cause.severity),
        cause.rule,
        cause.message
    );
    let mut text = headline(printer, color, &printable(&title));
    let mut remark = |label: &str, words: Option<&str>| {
        text.extend(words.map(|words| format!("  {label}: {}\n", printable(words))));
    };
    remark("= object", objects(cause).as_deref());
    remark("= field", cause.path.as_deref());
    remark("= file", cause.file.as_deref());
    let blame = cause
        .is_elsewhere
        .then_some("no check of the manifests can show this");
    remark("= note", blame.or(cause.cluster.as_deref()));
    remark("= help", cause.help.as_deref());
    for rival in rivals.iter().filter(|it| it.failure == cause.failure) {
        remark(&format!("= or [{}]", rival.rule), Some(&rival.message));
        remark("  help", rival.help.as_deref());
    }
    text + "\n"
}

fn objects(cause: &Cause) -> Option<String> {
    let all = cause.object.iter().chain(&cause.likewise);
    let names: Vec<_> = all
        .clone()
        .take(MOST_OBJECTS_NAMED)
        .map(ToString::to_string)
        .collect();
    match all.count() - names.len() {
        _ if names.is_empty() => None,
        0 => Some(names.join(", ")),
        more => Some(format!("{} and {more} more", names.join(", "))),
    }
}
