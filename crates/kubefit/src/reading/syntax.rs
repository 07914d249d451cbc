//! Text that cannot be read, be it broken or a template.

use kubefit_model::{LIMIT_EXCEEDED, rule};
use kubefit_yaml::{Document, Error, Problem, Span};

use super::FileReader;

rule! {
    /// The text is not YAML or JSON that kubectl can read.
    ///
    /// kubectl applies the documents before it and skips the rest of the file. Those are still checked here.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data:
    ///   greeting: Note: hello
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data:
    ///   greeting: "Note: hello"
    /// ```
    pub(super) SYNTAX_INVALID = "syntax-invalid", Error
    symptom {
        messages: &[
            "error converting YAML to JSON",
            "error converting YAML to JSON: yaml: line {line}: ",
            "MalformedYAMLError",
            "error parsing {file}: json: {_}",
            "error parsing {file}: invalid character",
        ],
        cause: "the text is not YAML or JSON that can be read{at_line}",
        remedy: "look at that place and just above it, for indentation, a tab or an open quote; Helm's lines are those \
            of `helm template --debug`",
    }
    symptom {
        messages: &["error converting YAML to JSON … unknown anchor '{_}' referenced"],
        cause: "an alias uses an anchor that its document does not define",
        remedy: "define the anchor in the same document, since none reaches past `---`; or put quotes around a value \
            that starts with `*`",
    }
    symptom {
        messages: &[
            "error converting YAML to JSON … control characters are not allowed",
            "error converting YAML to JSON … invalid leading UTF-8 octet",
        ],
        cause: "the file has a control character, or is not in UTF-8",
        remedy: "save it as UTF-8, without the colour codes of a terminal",
    }
    symptom {
        messages: &["invalid Yaml document separator"],
        cause: "a line starts with `---` and goes on with other text",
        remedy: "put `---` on a line of its own, or indent the line if it is part of a value",
    }
}

rule! {
    /// The file is a template that has not been rendered, and cannot be read as it is.
    ///
    /// Check what `helm template` or `envsubst` makes of it. The file gets this one finding, and its documents with
    /// placeholders are not checked. A template that happens to be valid YAML is checked as it stands.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: {{ .Release.Name }}
    /// ```
    pub(super) TEMPLATE_UNRENDERED = "template-unrendered", Error
    symptom {
        messages: &["error converting YAML to JSON … invalid map key"],
        cause: "the file is a template that has not been rendered, so YAML takes `{{` for a map",
        remedy: "render it first, as with `helm template`, or put quotes around the braces",
    }
}

/// What opens a placeholder, and what to do about it.
const PLACEHOLDERS: [(&str, &str); 3] = [
    (
        "{{",
        "render it first, as with `helm template`; or put the value in quotes if the braces are meant as text",
    ),
    ("{%", "render it first, and check the result"),
    (
        "${",
        "render it first, as with `envsubst`; or put the value in quotes if it is meant as text",
    ),
];

impl FileReader<'_> {
    pub(super) fn report_syntax(&mut self, error: Error) {
        let mut message = error.problem.message().to_owned();
        let related = error
            .related
            .map(|(span, what)| (self.place(span), what.to_owned()));
        let finding = if error.problem.is_limit() {
            self.report(&LIMIT_EXCEEDED, error.span, message)
        } else {
            if error.problem == Problem::TextAfterSeparator && !self.objects.is_empty() {
                message.push_str(" (this also costs the document above)");
            }
            self.refuse(&SYNTAX_INVALID, error.span, message)
        };
        finding.help(error.problem.help()).related.extend(related);
    }

    /// For a file that the host has not read, because of its size.
    pub(super) fn report_unread(&mut self) {
        self.report_syntax(Error {
            problem: Problem::FileTooLarge,
            span: Span::default(),
            related: None,
        });
    }

    /// If a placeholder is why a document cannot be read, reports it and drops each document that has one.
    pub(super) fn set_templates_aside(&mut self, documents: &mut Vec<Document>) {
        let text = self.text;
        let mut errors = documents
            .iter()
            .filter_map(|document| document.tree.as_ref().err());
        let Some((span, help)) = errors.find_map(|error| placeholder_behind(text, error)) else {
            return;
        };
        self.report(
            &TEMPLATE_UNRENDERED,
            span,
            "this file is a template, which cannot be read until it is rendered",
        )
        .help(help);
        documents.retain(|document| {
            document.tree.is_ok()
                && !PLACEHOLDERS
                    .iter()
                    .any(|(opener, _)| text[document.span.range()].contains(opener))
        });
    }
}

/// The placeholder that caused an error. One that merely sits nearby, say in an alert's text, does not count.
fn placeholder_behind(text: &str, error: &Error) -> Option<(Span, &'static str)> {
    let fault = error.span.range();
    // A placeholder on a line of its own reads as part of a value, so the error comes only with the next key.
    let from = match (error.problem, error.related) {
        (Problem::KeyInsideValue, Some((value, _))) => value.range().start,
        _ => fault.start,
    };
    let mut line_start = text[..from].rfind('\n').map_or(0, |newline| newline + 1);
    for line in text[line_start..].split_inclusive('\n') {
        if line_start > fault.start {
            break;
        }
        for (opener, help) in PLACEHOLDERS {
            let Some(offset) = line.find(opener) else {
                continue;
            };
            let placeholder = line[offset..].trim_end();
            let closer = if opener == "{{" { "}}" } else { "}" };
            let start = line_start + offset;
            let end = start
                + placeholder
                    .find(closer)
                    .map_or(placeholder.len(), |at| at + closer.len());
            let is_first = line[..offset]
                .trim_start_matches([' ', '\t', '\u{feff}'])
                .is_empty();
            let starts_value =
                opener == "{{" && line[..offset].trim_end().ends_with([':', '-', '[', ',']);
            if is_first
                || (starts_value && start <= fault.start)
                || (start..end).contains(&fault.start)
            {
                return Some((Span::new(start, end), help));
            }
        }
        line_start += line.len();
    }
    None
}
