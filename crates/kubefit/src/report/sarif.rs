//! SARIF 2.1.0, which code-scanning services read.

use foldhash::HashSet;
use kubefit_model::{Severity, printable};
use serde::Serialize;

use super::{Printer, RuleDescription, for_ci, provenance};
use crate::{Diagnostic, Range, Report};

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    runs: [Run<'a>; 1],
    version: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    column_kind: &'static str,
    properties: Properties<'a>,
    results: Vec<Outcome<'a>>,
    tool: Tool,
}

#[derive(Serialize)]
struct Properties<'a> {
    kubernetes: &'a str,
}

#[derive(Serialize)]
struct Tool {
    driver: Driver,
}

#[derive(Serialize)]
struct Driver {
    name: &'static str,
    rules: Vec<Descriptor>,
    version: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Descriptor {
    default_configuration: Configuration,
    help: Help,
    id: &'static str,
    short_description: Message,
}

#[derive(Serialize)]
struct Configuration {
    level: Severity,
}

#[derive(Serialize)]
struct Help {
    markdown: String,
    text: String,
}

/// SARIF calls this a result.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome<'a> {
    level: Severity,
    locations: [Location; 1],
    message: Message,
    related_locations: Vec<RelatedLocation>,
    rule_id: &'a str,
}

#[derive(Serialize)]
struct Message {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    #[serde(skip_serializing_if = "Option::is_none")]
    logical_locations: Option<[LogicalLocation; 1]>,
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RelatedLocation {
    id: usize,
    message: Message,
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
struct LogicalLocation {
    kind: &'static str,
    name: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: ArtifactLocation,
    region: Region,
}

#[derive(Serialize)]
struct ArtifactLocation {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    end_column: u32,
    end_line: u32,
    start_column: u32,
    start_line: u32,
}

pub(super) fn report(report: &Report) -> String {
    let reported: HashSet<_> = report
        .diagnostics
        .iter()
        .map(|diagnostic| diagnostic.rule.as_str())
        .collect();
    let rules = RuleDescription::all()
        .into_iter()
        .filter(|rule| reported.contains(rule.name));
    let diagnostics = for_ci(&report.diagnostics);
    Printer::json(&Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        runs: [Run {
            column_kind: "utf16CodeUnits",
            properties: Properties {
                kubernetes: &report.kubernetes,
            },
            results: diagnostics.iter().map(outcome).collect(),
            tool: Tool {
                driver: Driver {
                    name: "kubefit",
                    rules: rules.map(descriptor).collect(),
                    version: env!("CARGO_PKG_VERSION"),
                },
            },
        }],
        version: "2.1.0",
    })
}

fn descriptor(rule: RuleDescription) -> Descriptor {
    Descriptor {
        default_configuration: Configuration {
            level: rule.severity,
        },
        help: Help {
            markdown: rule.documentation.clone(),
            text: rule.documentation,
        },
        id: rule.name,
        short_description: Message { text: rule.summary },
    }
}

fn outcome(diagnostic: &Diagnostic) -> Outcome<'_> {
    let resource = diagnostic.object.as_ref().map(|object| {
        [LogicalLocation {
            kind: "resource",
            name: printable(&object.to_string()).into_owned(),
        }]
    });
    let related = diagnostic.related.iter().enumerate();
    let related = related.map(|(id, related)| RelatedLocation {
        id,
        message: Message {
            text: literal(&related.message),
        },
        physical_location: physical_location(&related.file, related.range),
    });
    let mut text = literal(&diagnostic.message);
    for (name, lines) in provenance(diagnostic) {
        let lines: Vec<_> = lines.lines().map(literal).collect();
        text += &format!("\n{name}: {}", lines.join("\n"));
    }
    if let Some(help) = &diagnostic.help {
        text += &format!("\nhelp: {}", literal(help));
    }
    Outcome {
        level: diagnostic.severity,
        locations: [Location {
            logical_locations: resource,
            physical_location: physical_location(&diagnostic.file, diagnostic.range),
        }],
        message: Message { text },
        related_locations: related.collect(),
        rule_id: &diagnostic.rule,
    }
}

fn physical_location(file: &str, Range { start, end }: Range) -> PhysicalLocation {
    PhysicalLocation {
        artifact_location: ArtifactLocation { uri: uri(file) },
        region: Region {
            end_column: end.column,
            end_line: end.line,
            start_column: start.column,
            start_line: start.line,
        },
    }
}

/// A line of a message, in which viewers would otherwise read `[text](target)` as a link and `{0}` as a placeholder.
fn literal(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        match character {
            '\\' | '[' | ']' => escaped.push('\\'),
            '{' | '}' => escaped.push(character),
            _ => {}
        }
        escaped.push(character);
    }
    escaped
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
