//! From an error to its causes, and to the findings that it speaks of.

use kubefit::{Cause, Checker, Explanation, File, Options, Printer, RuleDescription, all_rules};

fn why(error: &str, manifests: &[&str]) -> Explanation {
    let name = |(index, text): (usize, &&str)| File::new(format!("{index}.yaml"), *text);
    let files: Vec<_> = manifests.iter().enumerate().map(name).collect();
    Checker::new(Options::default()).unwrap().why(error, &files)
}

fn rules(explanation: &Explanation) -> Vec<&str> {
    explanation
        .causes
        .iter()
        .map(|it| it.rule.as_str())
        .collect()
}

/// Each error of `messages.txt`, with the lines that say what it gives.
fn cases() -> Vec<(String, Vec<&'static str>)> {
    let lines: Vec<_> = include_str!("messages.txt").lines().collect();
    let case = |lines: &[&'static str]| {
        let error = lines.iter().take_while(|line| !line.starts_with("=> "));
        let expected = lines.iter().filter_map(|line| line.strip_prefix("=> "));
        (
            error.copied().collect::<Vec<_>>().join("\n"),
            expected.collect(),
        )
    };
    lines
        .split(|line| line.is_empty())
        .skip(1)
        .map(case)
        .collect()
}

fn described(explanation: &Explanation) -> Vec<String> {
    let mut causes: Vec<&Cause> = explanation.causes.iter().collect();
    causes.sort_by_key(|cause| cause.failure);
    let mut lines = Vec::new();
    for (index, cause) in causes.iter().enumerate() {
        let is_rival = index > 0 && causes[index - 1].failure == cause.failure;
        let object = cause.object.as_ref().map(ToString::to_string);
        let mark = if is_rival { "+ " } else { "" };
        lines.push(format!(
            "{mark}{} | {object:?} {}",
            cause.rule,
            Printer::json(cause)
        ));
    }
    lines.extend(
        explanation
            .release
            .iter()
            .map(|it| format!("release | {it}")),
    );
    lines.extend(lines.is_empty().then(|| "nothing | ".to_owned()));
    lines
}

#[test]
fn errors_lead_to_their_causes() {
    let mut wrong = Vec::new();
    for (error, expected) in cases() {
        let lines = described(&why(&error, &[]));
        let fits = |(line, expected): (&String, &&str)| {
            let mut parts = expected.split(" | ");
            line.starts_with(&format!("{} | ", parts.next().unwrap()))
                && parts.all(|it| line.contains(it))
        };
        if lines.len() != expected.len() || !lines.iter().zip(&expected).all(fits) {
            wrong.push(format!("{error}\n{}", lines.join("\n")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

fn wrapped_at_spaces(error: &str, prefix: &str) -> String {
    let mut lines = Vec::new();
    for line in error.lines() {
        lines.push(String::new());
        for word in line.split(' ') {
            if lines.last().unwrap().len() + word.len() > 72 {
                lines.push(String::new());
            }
            *lines.last_mut().unwrap() += &format!("{word} ");
        }
    }
    lines
        .iter()
        .map(|line| format!("{prefix}{line}\n"))
        .collect()
}

fn cut_by_terminal(error: &str) -> String {
    let rows = error.lines().flat_map(|line| line.as_bytes().chunks(80));
    rows.map(|row| String::from_utf8_lossy(row) + "\n")
        .collect()
}

#[test]
fn what_is_around_an_error_changes_nothing() {
    let json = |text: &str| {
        serde_json::json!({ "level": "error", "error": text, "name": "apps" }).to_string()
    };
    let outline = |error: &str| {
        let causes = why(error, &[]).causes.into_iter();
        causes
            .map(|it| (it.rule, it.object, it.path))
            .collect::<Vec<_>>()
    };
    let mut wrong = Vec::new();
    for (error, _) in cases() {
        let each_line = |before: &str, after: &str| {
            let lines = error.lines().map(|line| format!("{before}{line}{after}\n"));
            lines.collect::<String>()
        };
        let forms = [
            each_line("", "\r"),
            each_line("\u{1b}[1;31m", "\u{1b}[0m"),
            each_line("deploy\tApply\t2024-05-01T12:00:00.1234567Z ", ""),
            format!(
                "\u{feff}Cloning into 'shop'...\n{error}\nProcess completed with exit code 1.\n"
            ),
            json(&error),
            json(&json(&each_line("\u{1b}[31m", ""))),
            format!("time=\"2024-05-01T12:00:00Z\" level=error msg={error:?} application=shop"),
            wrapped_at_spaces(&error, "[12:00:00] "),
            wrapped_at_spaces(&error, "\u{1b}[31m│\u{1b}[0m "),
            cut_by_terminal(&error),
        ];
        for form in forms
            .into_iter()
            .filter(|form| outline(form) != outline(&error))
        {
            wrong.push(format!("{form}\n{:?}", outline(&form)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_hundred_failures_with_one_cause_are_one_answer() {
    let line = |number| {
        format!(
            "The Service \"web-{number}\" is invalid: spec.ports[{number}].name: Required value\n"
        )
    };
    let log: String = (0..100).chain(0..100).map(line).collect();
    let [cause] = &why(&log, &[]).causes[..] else {
        panic!("there is more than one cause");
    };
    assert_eq!(cause.likewise.len(), 99);
    assert_eq!(
        why(&(0..1200).map(line).collect::<String>(), &[]).omitted,
        200
    );
}

#[test]
fn a_refusal_that_is_not_recognised_is_counted() {
    let log = "Error from server (Gone): it went away\nError from server (NotFound): namespaces \"shop\" not found";
    let explanation = why(log, &[]);
    assert_eq!(rules(&explanation)[0], "namespace-missing");
    assert_eq!(explanation.unrecognised, 1);
}

fn service(name: &str, port: u32) -> String {
    format!(
        "apiVersion: v1\nkind: Service\nmetadata: {{name: {name}}}\nspec:\n  ports: [{{port: {port}}}]\n"
    )
}

#[test]
fn finds_the_object_that_the_error_names_and_no_other() {
    let error = "The Service \"web\" is invalid: spec.ports[0].port: Invalid value: 70000: must be between 1 and 65535";
    let both = why(error, &[&service("api", 70_000), &service("web", 70_000)]);
    let places: Vec<_> = both
        .diagnostics
        .iter()
        .map(|it| (&*it.file, it.range.start.line))
        .collect();
    assert_eq!(places, [("1.yaml", 5)]);
    assert!(both.causes[0].is_found);

    let mended = why(error, &[&service("api", 70_000), &service("web", 80)]);
    assert_eq!(mended.diagnostics, []);
    assert!(
        mended.causes[0]
            .cluster
            .as_ref()
            .unwrap()
            .contains("others were applied")
    );
}

#[test]
fn clean_manifests_say_what_the_cluster_must_have() {
    let error = "The Service \"web\" is invalid: spec.clusterIPs[0]: Invalid value: [\"None\"]: may not change once set";
    let cause = why(error, &[&service("web", 80)]).causes.remove(0);
    assert!(
        cause
            .cluster
            .unwrap()
            .contains("the object in the cluster has another value")
    );
}

fn note(error: &str, manifests: &[&str]) -> String {
    why(error, manifests).causes.remove(0).cluster.unwrap()
}

#[test]
fn what_was_not_checked_is_not_called_free_of_the_fault() {
    let widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n";
    let on_widget = r#"Widget.example.com "b" is invalid: spec.size: Required value"#;
    let said = note(on_widget, &[widget]);
    assert!(
        said.starts_with("the Widget was not checked") && said.contains("`--schemas`"),
        "{said}"
    );

    let on_service = r#"The Service "web" is invalid: spec.ports: Required value"#;
    for unread in [
        "kind: Service\nspec: [",
        "kind: Service\n{{- if .Values.web }}\nspec: {}\n{{- end }}\n",
    ] {
        let said = note(on_service, &[widget, unread]);
        assert!(said.contains("not checked, at 1.yaml:"), "{said}");
    }
    let said = note(on_service, &[widget, &service("web", 80)]);
    assert!(said.contains("others were applied"), "{said}");
}

#[test]
fn other_values_come_first_for_a_chart_and_the_cluster_is_only_a_possibility() {
    let error = r#"Service "web" is invalid: spec.type: Unsupported value: "nodeport": supported values: "NodePort""#;
    let plain = service("web", 80);
    let rendered = format!("# Source: shop/templates/web.yaml\n{plain}");
    for (manifest, first) in [(plain, "others were applied"), (rendered, "`--set`")] {
        let said = note(error, &[&manifest]);
        let (likeliest, _) = said
            .split_once("; or perhaps the cluster's release")
            .unwrap();
        assert!(likeliest.contains(first), "{said}");
    }
}

#[test]
fn checks_on_the_release_that_the_error_shows() {
    let error =
        "ValidationError(Pod.spec): unknown field \"hostUsers\" in io.k8s.api.core.v1.PodSpec";
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {hostUsers: false, containers: [{name: a, image: a}]}";
    assert_eq!(why(error, &[pod]).diagnostics[0].rule, "field-too-new");
}

#[test]
fn repeats_no_value_of_a_secret() {
    let value = r#"spec: Forbidden: hunter2 unknown field \"hunter2\""#;
    let logs = [
        format!(
            "Error from server (Invalid): error when applying patch:\n{{\"stringData\":{{\"key\":\"{value}\"}}}}\nto:\n\
             Resource: \"/v1, Resource=secrets\", GroupVersionKind: \"/v1, Kind=Secret\"\nName: \"db\", Namespace: \"shop\"\n\
             for: \"db.yaml\": Secret \"db\" is invalid: data: Forbidden: field is immutable when `immutable` is set"
        ),
        r#"The Secret "db" is invalid: data[.dockerconfigjson]: Invalid value: "hunter2": cannot read hunter2"#.into(),
        r#"data[key]: Invalid value: "hunter2": cannot read hunter2"#.into(),
        format!("v1.Secret.Data: decode base64: illegal base64 data at input byte 4, error found in #10 byte of ...|hunter2|..., bigger context ...|{value}|..."),
        format!("unable to decode \"db.yaml\": Object 'Kind' is missing in '{{\"data\":{{\"key\":\"{value}\"}}}}'"),
        "error converting YAML to JSON: yaml: unknown anchor 'hunter2' referenced".into(),
        r#"Secret in version "v1" cannot be handled as a Secret: strict decoding error: unknown field "password:hunter2""#.into(),
        r#"The Secret "db password: hunter2" is invalid: metadata.name: Invalid value: "db password: hunter2": bad"#.into(),
        "The Pod \"a\" is invalid: spec.os: Invalid value: 1: bad\nPASSWORD=hunter2".into(),
        r#"{"error":"Pod \"a\" is invalid: spec.os: Invalid value: 1: bad","password":"hunter2"}"#.into(),
    ];
    for log in logs {
        for form in [
            cut_by_terminal(&log),
            serde_json::to_string(&log).unwrap(),
            log,
        ] {
            let explanation = why(&form, &[]);
            assert!(!explanation.causes.is_empty(), "{form}");
            assert!(
                !Printer::json(&explanation).contains("hunter2"),
                "{form}\n{explanation:?}"
            );
        }
    }
}

/// A message with a word in each slot, after words that name an object.
fn instance(message: &str) -> String {
    let word = |(index, part): (usize, &str)| match part {
        _ if index % 2 == 0 => part.replace('…', "x"),
        "path" => "spec.size".to_owned(),
        "kind" => "Pod".to_owned(),
        _ => "a".to_owned(),
    };
    let message = message
        .replace("Invalid value …", "Invalid value: 1:")
        .replace("Forbidden …", "Forbidden:");
    let message: String = message.split(['{', '}']).enumerate().map(word).collect();
    format!("The Pod \"a\" is invalid: {message}")
}

#[test]
fn every_message_leads_to_its_rule_with_every_slot_filled() {
    // The version tables choose among the rules that share these.
    let is_by_tables = |message: &str| {
        ["matches for", "not find", " field ", "registered for"]
            .iter()
            .any(|it| message.contains(it))
    };
    let mut wrong = Vec::new();
    for rule in all_rules() {
        for message in rule.symptoms.iter().flat_map(|symptom| symptom.messages) {
            let explanation = why(&instance(message), &[]);
            let has_slot = |cause: &Cause| {
                let text = format!("{} {:?}", cause.message, cause.help);
                text.split('{')
                    .skip(1)
                    .any(|rest| rest.starts_with(char::is_lowercase))
            };
            let is_named = rules(&explanation).contains(&rule.name)
                || (is_by_tables(message) && !explanation.causes.is_empty());
            if !is_named || explanation.causes.iter().any(has_slot) {
                wrong.push(format!(
                    "{}: {message} gave {:?}",
                    rule.name,
                    rules(&explanation)
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_search_finds_rules_by_words_of_an_error() {
    for (words, rule) in [
        ("field is immutable", "field-immutable"),
        ("no matches for kind", "api-removed"),
        ("cannot unmarshal number", "value-wrong-type"),
        ("failed calling webhook", "webhook-not-ready"),
        ("illegal base64 data", "base64-invalid"),
        ("Duplicate value", "value-duplicate"),
        ("exceeded quota", "quota-exceeded"),
        ("namespaces \"shop\" not found", "namespace-missing"),
        ("ImagePullBackOff", "image-not-pulled"),
    ] {
        let found: Vec<_> = RuleDescription::search(words)
            .iter()
            .map(|it| it.name)
            .collect();
        assert!(
            found.iter().take(4).any(|name| *name == rule),
            "{words}: {found:?}"
        );
    }
    assert!(RuleDescription::search("flux capacitor").is_empty());
}

#[test]
fn a_check_of_a_log_points_to_why() {
    let helps = |text: &str| {
        let report = Checker::new(Options::default())
            .unwrap()
            .check(&[File::new("input", text)]);
        let points = |help: &String| help.contains("`kubefit why`");
        report
            .diagnostics
            .iter()
            .map(|it| it.help.iter().any(points))
            .collect::<Vec<_>>()
    };
    for log in [
        "error: no objects passed to apply\n",
        "The Pod \"a\" is invalid:\n* spec.os: Required value\n* metadata.name: Required value\n",
        "service/web created\nError from server (NotFound): error when creating \"a.yaml\": namespaces \"a\" not found\n",
        "{\"level\":\"error\",\"error\":\"Pod/a dry-run failed\"}\n",
    ] {
        assert_eq!(helps(log), [true], "{log}");
    }
    assert_eq!(
        helps("apiVersion: v1\nkind: ConfigMap\ndata:\n  note: Error: a: b\n"),
        [false]
    );
}
