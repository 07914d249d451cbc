//! No output shows a Secret's values, however the Secret is written or damaged.

use kubefit::{File, Format, Printer, Secrets, may_hold_secret};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::samples::*;

/// It is a number, so that it can stand in values of every type.
const MARKER: &str = "77194422";

const BLOCK: &str = "apiVersion: v1
kind: Secret
metadata:
  name: login
  labels:
    app: web
stringData:
  password: VALUE
  # The old one was x@.
  config: |
    user = admin
    token = x@
data:
  key: @ # x@
";

/// Ways to write a Secret. `@` stands for the marker.
fn layouts() -> Vec<String> {
    let indented = |margin: &str| BLOCK.trim_end().replace('\n', &format!("\n{margin}"));
    let json = r#"{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login"}, "stringData": {"a": "VALUE", "b": @}}"#;
    let other = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: other\ndata:\n  size: 1\n";
    let exported = format!(
        "  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: |\n      {json}\n  labels:"
    );
    vec![
        BLOCK.to_owned(),
        BLOCK.replace('\n', "\r\n"),
        BLOCK.replace("Secret", "secert"),
        BLOCK.replace("kind: Secret\n", "") + "kind: Secret\n",
        BLOCK.replace("  labels:", &exported),
        format!("{other}---\n{BLOCK}---\n{other}"),
        format!(
            "apiVersion: v1\nitems:\n- {}\n- {}\nkind: List\n",
            indented("  "),
            pod("A", "", "")
        ),
        format!(
            "apiVersion: v1\nkind: SecretList\nitems:\n- {}\n",
            indented("  ")
        ),
        format!(
            "apiVersion: example.com/v1\nkind: Template\nmetadata: {{name: a}}\nobjects:\n- {}\n",
            indented("  ")
        ),
        object("v1", "Secret", "login", "stringData: {a: VALUE, b: @}"),
        json.to_owned(),
        json.replace(", ", ",\n "),
        format!(
            r#"{{"apiVersion": "v1", "kind": "List", "items": [{json}, {{"apiVersion": "v2", "kind": "Pod"}}]}}"#
        ),
    ]
}

const VALUES: [&str; 12] = [
    "@", "x@", "'x@'", "“x@”", "x@: y", "[x@]", "{x@}", "*x@", "&a x@", "{{ x@ }}", "y,x@",
    "x@ # y",
];
const SLIPS: [&str; 14] = [
    "", " ", "\t", "\n", "\n---\n", "\n...\n", ":", ": ", "\"", "- ", "{", "#", "x", "\u{a0}",
];

/// One slip of the hand or the clipboard.
fn damage(text: &str, kind: usize, place: Index, slip: &str) -> String {
    let mut lines: Vec<_> = text.split_inclusive('\n').map(str::to_owned).collect();
    let line = place.index(lines.len());
    match kind {
        0 => drop(lines.remove(line)),
        1 => lines.insert(line, lines[line].clone()),
        2 => lines[line].insert_str(0, "  "),
        3 => lines[line] = lines[line].trim_start().to_owned(),
        _ => {
            let at = text.floor_char_boundary(place.index(text.len()));
            let end = if kind == 4 {
                at
            } else {
                text.ceil_char_boundary(at + 1)
            };
            return [&text[..at], slip, &text[end..]].concat();
        }
    }
    lines.concat()
}

/// All that is printed about a text, as input and as what is installed, but for the manifests themselves.
fn outputs(text: &str) -> String {
    let files = [File::new("secret.yaml", text)];
    let printer = Printer {
        input: &files,
        installed: &[],
        color: false,
    };
    let plain = checker(json!({}));
    let as_installed = checker(json!({ "installed": files })).check(&[file(&[config_map("a")])]);
    let mut all = String::new();
    for report in [plain.check(&files), as_installed] {
        for format in [Format::Human, Format::Json, Format::Junit, Format::Github] {
            all += &printer.report(&report, format);
        }
    }
    let (plan, fixed) = (plain.plan(&files), plain.fix(&files, true));
    all += &(printer.plan(&plan) + &plan.files.last().unwrap().text);
    all += &Printer::json(&(&fixed.applied, &fixed.diagnostics));
    let after = Printer {
        input: &fixed.files,
        ..printer
    };
    all + &after.fixed(&fixed, false)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_marker_in_a_damaged_secret_is_in_no_output(
        layout in select(layouts()),
        value in select(&VALUES[..]),
        (kind, place, slip) in (0..6_usize, any::<Index>(), select(&SLIPS[..])),
    ) {
        let text = damage(&layout.replace("VALUE", value), kind, place, slip).replace('@', MARKER);
        let output = outputs(&text);
        prop_assert!(!output.contains(MARKER), "{text}\n\n{output}");
        let secrets = Secrets::new(&text);
        for (at, _) in text.match_indices(MARKER) {
            prop_assert!(secrets.hide(at..at + MARKER.len()), "at {at} in\n{text}");
        }
    }
}

#[test]
fn each_way_to_write_a_secret_is_recognised_and_a_reference_is_not() {
    for layout in layouts() {
        let text = layout.replace("VALUE", "a").replace('@', MARKER);
        assert!(may_hold_secret(&text), "{text}");
    }
    assert!(may_hold_secret(
        "secretGenerator: [{name: a, literals: [b=c]}]"
    ));
    for text in [
        pod(
            "a",
            "volumes: [{name: secret, secret: {secretName: a}}]",
            "",
        ),
        object(
            "example.com/v1",
            "Gateway",
            "a",
            "spec: {refs: [{kind: Secret, name: b}]}",
        ),
        object(
            "bitnami.com/v1alpha1",
            "SealedSecret",
            "a",
            "spec: {data: {a: b}}",
        ),
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: b: c\n".to_owned(),
    ] {
        assert!(!may_hold_secret(&text), "{text}");
    }
}

#[test]
fn names_labels_and_neighbours_are_still_quoted() {
    let secret = BLOCK
        .replace("VALUE", "a")
        .replace('@', "AAAA")
        .replace("app: web", "app: 12");
    let output = outputs(&format!(
        "{secret}---\napiVersion: v1\nkind: Pod\nspec: a: b\n"
    ));
    assert!(
        output.contains("|     app: 12") && output.contains("| spec: a: b"),
        "{output}"
    );
}

#[test]
fn a_value_is_quoted_by_two_edits_that_do_not_repeat_it() {
    let secret = object(
        "v1",
        "Secret",
        "a",
        &format!("stringData: {{pin: {MARKER}}}"),
    );
    let found = checker(json!({})).check(&[file(&[secret])]).diagnostics;
    let edits = &found[0].fix.as_ref().unwrap().edits;
    let [open, close] = edits.as_slice() else {
        panic!("{edits:?}");
    };
    assert_eq!([open.text.as_str(), close.text.as_str()], ["\"", "\""]);
    assert_eq!(
        close.range.start.offset - open.range.end.offset,
        MARKER.len() as u32
    );
}
