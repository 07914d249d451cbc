//! Runs the examples in every rule's documentation.

use kubefit::{Checker, File, Options, all_rules};
use serde_json::{Value, json};

struct Example {
    is_bad: bool,
    is_for_plan: bool,
    options: Options,
    text: String,
}

/// Reads the blocks fenced as `yaml bad` or `yaml good`. After that come options: `name=value`, a bare flag,
/// or `plan` for a rule that only planning reports.
fn examples(documentation: &str) -> Vec<Example> {
    let blocks = documentation.split("```").skip(1).step_by(2);
    let example = |block: &str| {
        let (fence, text) = block.split_once('\n')?;
        let mut words = fence.strip_prefix("yaml ")?.split(' ');
        let verdict = words.next()?;
        assert!(
            ["bad", "good"].contains(&verdict),
            "unknown fence `{fence}`"
        );
        let mut options = json!({ "kubernetes": "1.34" });
        let mut text = text.to_owned();
        for word in words {
            match (word, word.split_once('=')) {
                ("plan", _) => {}
                ("carriage-returns", _) => text = text.replace('\n', "\r"),
                ("first-installed", _) => {
                    let (first, rest) = text.split_once("---\n").unwrap();
                    options["installed"] = json!([{ "name": "installed.yaml", "text": first }]);
                    text = rest.to_owned();
                }
                (_, Some(("reject-kinds", kind))) => options["rejectKinds"] = json!([kind]),
                (_, Some((name, value))) => options[name] = value.into(),
                (name, None) => options[name] = Value::Bool(true),
            }
        }
        Some(Example {
            is_bad: verdict == "bad",
            is_for_plan: fence.ends_with(" plan"),
            options: serde_json::from_value(options).unwrap(),
            text,
        })
    };
    blocks.filter_map(example).collect()
}

#[test]
fn examples_do_what_they_say() {
    let mut failures = Vec::new();
    for rule in all_rules() {
        let examples = examples(&rule.documentation());
        // These take a repository, and `tests/repositories` has one for each.
        let is_on_bundles = kubefit::BUNDLE_RULES.iter().any(|it| it.name == rule.name);
        if !is_on_bundles && !examples.iter().any(|example| example.is_bad) {
            failures.push(format!("{}: no bad example", rule.name));
        }
        for Example {
            is_bad,
            is_for_plan,
            options,
            text,
        } in examples
        {
            let (checker, files) = (
                Checker::new(options).unwrap(),
                [File::new("example.yaml", text.as_str())],
            );
            let found = if is_for_plan {
                checker.plan(&files).diagnostics
            } else {
                checker.check(&files).diagnostics
            };
            if if is_bad {
                !found.iter().any(|found| found.rule == rule.name)
            } else {
                !found.is_empty()
            } {
                let found: Vec<_> = found
                    .iter()
                    .map(|found| format!("{}: {}", found.rule, found.message))
                    .collect();
                failures.push(format!(
                    "{}: this example gave {found:?}\n{text}",
                    rule.name
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn names_are_unique_and_kebab_case() {
    let names: Vec<_> = all_rules().iter().map(|rule| rule.name).collect();
    assert!(
        names.is_sorted_by(|a, b| a < b),
        "a name is used twice: {names:?}"
    );
    for name in names {
        assert!(
            name.bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')),
            "{name}"
        );
    }
}
