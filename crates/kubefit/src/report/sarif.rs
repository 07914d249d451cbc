//! SARIF 2.1.0, which code-scanning services read.

use foldhash::HashSet;
use kubefit_model::Rule;

use super::{Printer, RuleDescription, for_ci, object_name, severity_name};
use crate::json::Json;
use crate::rules::all_rules;
use crate::{Diagnostic, Range, Report};

pub(super) fn report(report: &Report) -> String {
    let reported: HashSet<_> = report
        .diagnostics
        .iter()
        .map(|diagnostic| diagnostic.rule.as_str())
        .collect();
    let rules = all_rules()
        .into_iter()
        .filter(|rule| reported.contains(rule.name))
        .map(descriptor);
    let driver = Json::map(vec![
        ("name", Json::text("kubefit")),
        ("rules", Json::List(rules.collect())),
        ("version", Json::text(env!("CARGO_PKG_VERSION"))),
    ]);
    let run = Json::map(vec![
        ("columnKind", Json::text("utf16CodeUnits")),
        (
            "properties",
            single("kubernetes", Json::text(&report.kubernetes)),
        ),
        (
            "results",
            Json::List(for_ci(&report.diagnostics).iter().map(result).collect()),
        ),
        ("tool", single("driver", driver)),
    ]);
    Printer::json(&Json::map(vec![
        (
            "$schema",
            Json::text("https://json.schemastore.org/sarif-2.1.0.json"),
        ),
        ("runs", Json::List(vec![run])),
        ("version", Json::text("2.1.0")),
    ]))
}

fn descriptor(rule: &Rule) -> Json {
    let RuleDescription {
        name,
        severity,
        summary,
        documentation,
    } = rule.into();
    Json::map(vec![
        (
            "defaultConfiguration",
            single("level", Json::text(severity_name(severity))),
        ),
        (
            "help",
            Json::map(vec![
                ("markdown", Json::text(&documentation)),
                ("text", Json::text(&documentation)),
            ]),
        ),
        ("id", Json::text(name)),
        ("shortDescription", single("text", Json::text(&summary))),
    ])
}

fn result(diagnostic: &Diagnostic) -> Json {
    let mut place = Vec::new();
    if let Some(object) = &diagnostic.object {
        let location = Json::map(vec![
            ("kind", Json::text("resource")),
            ("name", Json::Text(object_name(object))),
        ]);
        place.push(("logicalLocations", Json::List(vec![location])));
    }
    place.push((
        "physicalLocation",
        physical_location(&diagnostic.file, diagnostic.range),
    ));
    let related = diagnostic.related.iter().zip(0..).map(|(related, id)| {
        Json::map(vec![
            ("id", Json::Int(id)),
            ("message", message(&related.message)),
            (
                "physicalLocation",
                physical_location(&related.file, related.range),
            ),
        ])
    });
    let line = |name, text: &Option<String>| {
        text.as_ref()
            .map(|text| format!("\n{name}: {text}"))
            .unwrap_or_default()
    };
    let text = diagnostic.message.clone()
        + &line("source", &diagnostic.source)
        + &line("help", &diagnostic.help);
    Json::map(vec![
        ("level", Json::text(severity_name(diagnostic.severity))),
        ("locations", Json::List(vec![Json::map(place)])),
        ("message", message(&text)),
        ("relatedLocations", Json::List(related.collect())),
        ("ruleId", Json::text(&diagnostic.rule)),
    ])
}

fn physical_location(file: &str, Range { start, end }: Range) -> Json {
    let region = [
        ("endColumn", end.column),
        ("endLine", end.line),
        ("startColumn", start.column),
        ("startLine", start.line),
    ];
    Json::map(vec![
        ("artifactLocation", single("uri", Json::Text(uri(file)))),
        (
            "region",
            Json::map(
                region
                    .iter()
                    .map(|&(name, number)| (name, Json::Int(number.into())))
                    .collect(),
            ),
        ),
    ])
}

/// Viewers read `[text](target)` in a message as a link.
fn message(text: &str) -> Json {
    single("text", Json::Text(text.replace("](", "\\](")))
}

fn single(name: &str, value: Json) -> Json {
    Json::map(vec![(name, value)])
}

fn uri(file: &str) -> String {
    let mut uri = String::from(if file.starts_with('/') { "file://" } else { "" });
    for byte in file.trim_start_matches("./").bytes() {
        match byte {
            b'\\' => uri.push('/'),
            _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => {
                uri.push(char::from(byte))
            }
            _ => uri += &format!("%{byte:02X}"),
        }
    }
    uri
}
