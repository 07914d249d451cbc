//! JSON Schemas in the place of CRDs.

use kubefit::{Checker, File, Options, Report};
use serde_json::{Value, json};

const NAME: &str = "example.com/widget_v1.json";

/// A converter's output for a CRD with this `spec`.
fn schema(spec: Value) -> String {
    let status = json!({ "type": "object", "properties": { "phase": { "type": "string" } } });
    let properties = json!({ "metadata": { "type": "object" }, "spec": spec, "status": status });
    json!({ "description": "Widget is the Schema for widgets.", "type": "object", "properties": properties })
        .to_string()
}

fn closed(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn with(mut schema: Value, key: &str, value: Value) -> Value {
    schema[key] = value;
    schema
}

fn widget(rest: &str) -> String {
    format!("---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: a}}\n{rest}\n")
}

fn checker(schema: &str, options: Value) -> Checker {
    let options = Options {
        schemas: vec![File::new(NAME, schema)],
        ..serde_json::from_value(options).unwrap()
    };
    Checker::new(options).unwrap()
}

fn check(schema: &str, input: &str) -> Report {
    checker(schema, json!({})).check(&[File::new("a.yaml", input)])
}

fn outline(report: &Report) -> String {
    let findings = report.diagnostics.iter();
    let findings = findings.map(|it| format!("{:?} {}", it.severity, it.rule));
    findings.collect::<Vec<_>>().join(", ")
}

/// Each row is a `spec` and its findings, all of which have to name the schema.
#[track_caller]
fn expect(spec_schema: Value, rows: &[(&str, &str)]) {
    let schema = schema(spec_schema);
    for (spec, expected) in rows {
        let report = check(&schema, &widget(&format!("spec: {spec}")));
        assert_eq!(outline(&report), *expected, "{spec}");
        assert!(
            report
                .diagnostics
                .iter()
                .all(|it| it.message.contains(NAME))
        );
        assert_eq!(
            report.summary.unchecked,
            usize::from(expected.contains("Note"))
        );
    }
}

#[test]
fn an_unknown_field_is_an_error_only_as_a_near_miss() {
    let text = json!({ "type": "string" });
    let fields = json!({ "interval": text, "minPort": text, "ipv4": text, "chart": closed(json!({ "version": text })) });
    expect(
        closed(fields.clone()),
        &[
            ("{interval: a}", ""),
            ("{intreval: a}", "Error field-unknown"),
            ("{Interval: a}", "Error field-unknown"),
            ("{retries: 3}", "Warning field-unknown"),
            ("{maxPort: a}", "Warning field-unknown"),
            ("{ipv6: a}", "Warning field-unknown"),
            ("{version: a}", "Warning field-unknown"),
            ("{}\ninterval: a", "Error field-unknown"),
            (
                "{retries: 3, interval: 5}",
                "Warning field-unknown, Error value-wrong-type",
            ),
        ],
    );
    expect(
        with(closed(fields), "required", json!(["interval"])),
        &[
            ("{}", "Error field-required"),
            ("{intrvl: a}", "Error field-unknown"),
            (
                "{schedule: a}",
                "Warning field-required, Warning field-unknown",
            ),
        ],
    );
}

#[test]
fn a_list_of_versions_may_have_grown() {
    let choices = |choices| json!({ "type": "string", "enum": choices });
    expect(
        closed(json!({ "version": choices(["9.6", "17"]), "mode": choices(["on", "1"]) })),
        &[
            ("{version: '18'}", "Warning value-unsupported"),
            ("{version: latest}", "Error value-unsupported"),
            ("{mode: '2'}", "Error value-unsupported"),
        ],
    );
}

#[test]
fn a_bad_namespace_is_a_warning_since_the_scope_is_unknown() {
    let report = check(
        &schema(json!({})),
        &widget("").replace("name: a", "name: a, namespace: a.b"),
    );
    assert_eq!(outline(&report), "Warning name-invalid");
    let report = check(
        &schema(json!({})),
        &widget("").replace("name: a", "name: A"),
    );
    assert_eq!(outline(&report), "Error name-invalid");
}

#[test]
fn rules_run_and_allow_for_a_new_field() {
    let fields =
        json!({ "chart": { "type": "string" }, "size": { "type": "integer", "default": 1 } });
    let rules = json!([{ "rule": "has(self.chart) && self.size > 0" }]);
    let spec = with(closed(fields), "x-kubernetes-validations", rules);
    expect(
        spec,
        &[
            ("{chart: a}", ""),
            ("{chart: a, size: 0}", "Error cel-rule-failed"),
            (
                "{source: a}",
                "Warning cel-rule-failed, Warning field-unknown",
            ),
        ],
    );
}

#[test]
fn transition_rules_judge_an_update() {
    let size =
        json!({ "type": "integer", "x-kubernetes-validations": [{ "rule": "self == oldSelf" }] });
    let previous =
        json!({ "previous": [{ "name": "old.yaml", "text": widget("spec: {size: 1}") }] });
    let checker = checker(&schema(closed(json!({ "size": size }))), previous);
    let found = |spec| outline(&checker.check(&[File::new("a.yaml", widget(spec))]));
    assert_eq!(
        [found("spec: {size: 1}"), found("spec: {size: 2}")],
        ["", "Error field-immutable"]
    );
}

#[test]
fn the_converters_quirks_are_undone() {
    let fields = json!({
        "values": with(closed(json!({ "known": { "type": "string" } })), "x-kubernetes-preserve-unknown-fields", json!(true)),
        "properties": { "type": "string" },
        "additionalProperties": false,
        "port": { "oneOf": [{ "type": "string" }, { "type": "integer" }] },
        "size": { "type": "string", "format": "int-or-string" },
        "note": { "type": ["string", "null"] },
        "free": { "type": "object" },
    });
    let rules = json!([{ "rule": "!has(self.port) || self.port != 0" }]);
    expect(
        with(closed(fields), "x-kubernetes-validations", rules),
        &[
            (
                "{values: {knwon: {deep: 1}}, properties: a, free: {a: {b: c}}}",
                "",
            ),
            ("{port: 80, size: 1, note: null}", ""),
            ("{port: http, size: 1Gi}\nstatus: {phase: 3}", ""),
            ("{port: 0}", "Error cel-rule-failed"),
            ("{port: true}", "Error value-wrong-type"),
            ("{note: 1}", "Error value-wrong-type"),
            ("{values: {known: 1}}", "Error value-wrong-type"),
        ],
    );
}

#[test]
fn what_no_crd_can_say_is_followed_or_noted() {
    let fields = json!({
        "size": { "type": "integer", "exclusiveMinimum": 0 },
        "other": { "$ref": "#/properties/spec/properties/size" },
        "inner": { "$ref": "#/properties/spec" },
        "far": { "$ref": "definitions.json#/a" },
        "tags": { "type": "object", "patternProperties": { "^a": { "type": "string" } } },
        "word": { "type": "string", "pattern": "^(?!a)" },
    });
    let noted = "Note expression-not-checked";
    expect(
        closed(fields),
        &[
            ("{size: 1, other: 1}", ""),
            ("{other: 0}", "Error value-out-of-range"),
            ("{inner: {a: b}}", noted),
            ("{far: 1}", noted),
            ("{tags: {a: b}}", noted),
            ("{word: b}", noted),
        ],
    );
}

#[test]
fn a_schema_that_cannot_be_used_says_why() {
    let mut doubling = json!({ "$ref": "#/0" });
    for level in 0..40 {
        let next = json!({ "$ref": format!("#/{}", level + 1) });
        doubling[level.to_string()] = json!({ "properties": { "a": next, "b": next } });
    }
    for (text, why) in [
        ("", "it is empty"),
        ("{\"type\": \"object\", \"prop", "not valid JSON"),
        ("404: Not Found", "no JSON Schema"),
        ("{}", "no JSON Schema"),
        (&doubling.to_string(), "more than 200000 parts"),
        (&" ".repeat((16 << 20) + 1), "larger than 16 MiB"),
    ] {
        let report = check(text, &widget(""));
        assert_eq!(outline(&report), "Note crd-schema-unreadable");
        assert!(report.diagnostics[0].message.contains(why), "{why}");
        assert_eq!(report.summary.unchecked, 1);
    }
    let marked = format!("\u{feff}{}\r\n", schema(json!({ "type": "object" })));
    assert_eq!(
        outline(&check(&marked, &widget("spec: 1"))),
        "Error value-wrong-type"
    );
}

#[test]
fn a_crd_wins_in_every_version() {
    let crd = |version| {
        let crd = super::CRD
            .replace("kind: W,", "kind: Widget,")
            .replace('@', "spec: {type: string}");
        json!({ "installed": [{ "name": "crd.yaml", "text": format!("---\n{}", crd.replace("name: v1", version)) }] })
    };
    let schema = schema(json!({ "type": "object" }));
    let found = |options| {
        outline(&checker(&schema, options).check(&[File::new("a.yaml", widget("spec: a"))]))
    };
    assert_eq!(found(json!({})), "Error value-wrong-type");
    assert_eq!(found(crd("name: v1")), "");
    assert_eq!(found(crd("name: v2")), "Error crd-version-not-served");
}

#[test]
fn a_schema_does_not_put_its_crd_in_the_cluster() {
    let (schema, input) = (schema(json!({})), [File::new("a.yaml", widget(""))]);
    let fresh = checker(&schema, json!({ "fresh": true })).check(&input);
    assert_eq!(outline(&fresh), "Error crd-missing");
    let plan = checker(&schema, json!({})).plan(&input);
    assert_eq!(
        plan.assumptions,
        ["the cluster has the CRD of `Widget` in `example.com`"]
    );
}

#[test]
fn a_near_miss_of_a_known_kind_says_so() {
    for (right, wrong, advice) in [
        ("Widget", "Widgte", "the kind `Widget`"),
        ("Widget", "WidGet", "the kind `Widget`"),
        ("/v1", "/v1beta1", "the version `v1`"),
        ("example.com", "exmaple.com", "the group `example.com`"),
        (
            "example.com/v1\nkind: Widget",
            "helm.toolkit.fluxcd.io/v2\nkind: HelmRelese",
            "the kind `HelmRelease`",
        ),
    ] {
        let report = check(&schema(json!({})), &widget("").replace(right, wrong));
        assert_eq!(outline(&report), "Warning crd-missing");
        let help = report.diagnostics[0].help.as_ref().unwrap();
        assert!(
            help.starts_with(&format!("did you mean {advice}")),
            "{help}"
        );
    }
}

#[test]
fn a_missing_kind_has_its_count_and_its_cure() {
    let gadget = |number| {
        widget("")
            .replace("Widget", "Sprocket")
            .replace("name: a", &format!("name: a{number}"))
    };
    let report = check(&schema(json!({})), &(0..7).map(gadget).collect::<String>());
    let [finding] = &report.diagnostics[..] else {
        panic!("{report:?}");
    };
    assert!(finding.message.contains("7 objects of this kind"));
    assert!(
        finding
            .help
            .as_ref()
            .unwrap()
            .contains("`kubefit schemas . --out schemas`")
    );
    assert_eq!(report.summary.unchecked, 7);
}

#[test]
fn names_are_refused_only_if_none_will_do() {
    let open = |names: &[&str]| {
        let schemas = names
            .iter()
            .map(|name| File::new(*name, "never read"))
            .collect();
        Checker::new(Options {
            schemas,
            ..Options::default()
        })
        .map(drop)
    };
    assert!(open(&["README.md", NAME]).is_ok());
    assert!(
        open(&["widget.json"])
            .unwrap_err()
            .to_string()
            .contains("GROUP/KIND_VERSION.json")
    );
}
