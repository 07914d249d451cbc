//! SARIF 2.1.0, which code-scanning services read.

use foldhash::HashSet;
use serde_json::{Value, json};

use super::{Printer, RuleDescription, for_ci, object_name, severity_name};
use crate::{Diagnostic, Range, Report, Rule};

pub(super) fn report(report: &Report) -> String {
    let reported: HashSet<_> = report.diagnostics.iter().map(|diagnostic| diagnostic.rule.as_str()).collect();
    let rules: Vec<_> = Rule::all().into_iter().filter(|rule| reported.contains(rule.name)).map(descriptor).collect();
    let mut run = json!({
        "tool": { "driver": { "name": "kubefit", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "columnKind": "utf16CodeUnits",
        "properties": { "kubernetes": report.kubernetes },
    });
    // Assigned rather than written into `json!`, which would copy them.
    run["results"] = for_ci(&report.diagnostics).iter().map(result).collect();
    let mut log = json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0" });
    log["runs"] = Value::Array(vec![run]);
    Printer::json(&log)
}

fn descriptor(rule: &Rule) -> Value {
    let RuleDescription { name, severity, summary, documentation } = rule.into();
    json!({
        "id": name,
        "shortDescription": { "text": summary },
        "help": { "text": documentation, "markdown": documentation },
        "defaultConfiguration": { "level": severity_name(severity) },
    })
}

fn result(diagnostic: &Diagnostic) -> Value {
    let mut place = json!({ "physicalLocation": physical_location(&diagnostic.file, diagnostic.range) });
    if let Some(object) = &diagnostic.object {
        place["logicalLocations"] = json!([{ "name": object_name(object), "kind": "resource" }]);
    }
    let related = diagnostic.related.iter().enumerate().map(|(id, related)| {
        let place = physical_location(&related.file, related.range);
        json!({ "id": id, "physicalLocation": place, "message": message(&related.message) })
    });
    let line = |name, text: &Option<String>| text.as_ref().map(|text| format!("\n{name}: {text}")).unwrap_or_default();
    let text = diagnostic.message.clone() + &line("source", &diagnostic.source) + &line("help", &diagnostic.help);
    json!({
        "ruleId": diagnostic.rule,
        "level": severity_name(diagnostic.severity),
        "message": message(&text),
        "locations": [place],
        "relatedLocations": related.collect::<Value>(),
    })
}

fn physical_location(file: &str, Range { start, end }: Range) -> Value {
    json!({
        "artifactLocation": { "uri": uri(file) },
        "region": { "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column },
    })
}

/// Viewers read `[text](target)` in a message as a link.
fn message(text: &str) -> Value {
    json!({ "text": text.replace("](", "\\](") })
}

fn uri(file: &str) -> String {
    let mut uri = String::from(if file.starts_with('/') { "file://" } else { "" });
    for byte in file.trim_start_matches("./").bytes() {
        match byte {
            b'\\' => uri.push('/'),
            _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => uri.push(char::from(byte)),
            _ => uri += &format!("%{byte:02X}"),
        }
    }
    uri
}
