//! What kubectl 1.34 makes of `v:` followed by each text.

use super::{parse, to_json};

#[track_caller]
fn assert_values(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let tree =
            parse(&format!("v:{text}")).unwrap_or_else(|error| panic!("{text:?}: {error:?}"));
        let expected: serde_json::Value = serde_json::from_str(expected).unwrap();
        assert_eq!(to_json(tree.root().get("v").unwrap()), expected, "{text:?}");
    }
}

#[test]
fn scalars_follow_yaml_1_1() {
    assert_values(&[
        (
            " [y, No, on, OFF, yEs, ~, Null, =]",
            r#"[true, false, true, false, "yEs", null, null, "="]"#,
        ),
        (
            " [017, 0o17, 0x1F, 0b11, 08, 1_000, +1, -0]",
            "[15, 15, 31, 3, 8, 1000, 1, 0]",
        ),
        (
            " [1e3, 80.0, .5, 1., -2.5e-1, 1e21]",
            "[1000, 80, 0.5, 1, -0.25, 1e21]",
        ),
        (
            " [1:30, 2001-01-01, 1.2.3, 1e999, 0x, +, ._5]",
            r#"["1:30", "2001-01-01", "1.2.3", "1e999", "0x", "+", "._5"]"#,
        ),
        (
            " [-9223372036854775808, 9223372036854775807]",
            "[-9223372036854775808, 9223372036854775807]",
        ),
        (" <<", r#""<<""#),
    ]);
}

#[test]
fn keys_become_strings() {
    assert_values(&[
        (
            " {on: 1, n: 2, 0x10: 3, 1.10: 4, 1e7: 5}",
            r#"{"true": 1, "false": 2, "16": 3, "1.1": 4, "1e+07": 5}"#,
        ),
        (" {.inf: 1, '<<': 2}", r#"{".inf": 1, "<<": 2}"#),
        (
            "\n  ? a\n  : b\n  ? |\n    c\n  ? d",
            r#"{"a": "b", "c\n": null, "d": null}"#,
        ),
        (" {a: 1, b: 2, 'a': 3}", r#"{"a": 3, "b": 2}"#),
    ]);
}

#[test]
fn tags_change_scalars_only() {
    assert_values(&[
        (
            " [!!str 1, !!int '2', !!float 3, !Ref 4, ! 5, !!binary aGk=]",
            r#"["1", 2, 3, "4", "5", "hi"]"#,
        ),
        (" !!str", r#""""#),
        (" !!set\n  a: 1", r#"{"a": 1}"#),
        (" [!!str, a]", r#"["a"]"#),
    ]);
}

#[test]
fn whatever_comes_later_wins_a_merge() {
    assert_values(&[
        (
            " [&a {x: 1}, {<<: *a, x: 2}, {x: 2, <<: *a}]",
            r#"[{"x": 1}, {"x": 2}, {"x": 1}]"#,
        ),
        (" {<<: [{x: 1}, {x: 2, z: 3}]}", r#"{"x": 1, "z": 3}"#),
        (" [&a 1, &a 2, *a]", "[1, 2, 2]"),
        ("\n- &k a: 1\n- *k : 2", r#"[{"a": 1}, {"a": 2}]"#),
        ("\n- &m\n  a: 1\n- *m", r#"[{"a": 1}, {"a": 1}]"#),
    ]);
}

#[test]
fn brackets_and_quotes_ignore_indentation() {
    assert_values(&[
        ("\n  a: [x,\nq]", r#"{"a": ["x", "q"]}"#),
        ("\n  a: \"x\nq\"", r#"{"a": "x q"}"#),
        (
            " [a:, b:c, -, d: e, ?f, \"g\":h,]",
            r#"["a:", "b:c", "-", {"d": "e"}, {"f": null}, {"g": "h"}]"#,
        ),
        (" {a, b: , c:d}", r#"{"a": null, "b": null, "c:d": null}"#),
        (" [\n\t'a',#c\n\t'b'\n]#c", r#"["a", "b"]"#),
    ]);
}

#[test]
fn lines_fold() {
    assert_values(&[
        (" a\n  b \n\n  c # d", r#""a b\nc""#),
        (" 'a''b  \r\n\r\n  c '", r#""a'b\nc ""#),
        (" \"a \\\n  b\\x41\\'\\e\\U0001F600\"", r#""a bA'\u001b😀""#),
        (" \"a\u{85}b\u{2028}c\"", r#""a b\u2028c""#),
        (" >\n\n  a\n  b\n\n   c\n  d\n\n", r#""\na b\n\n c\nd\n""#),
        (" |\r\n  a\r\n  \tb", r#""a\n\tb\n""#),
        (" |+\n  a\n\n", r#""a\n\n""#),
        (" |2-\n    a\n  b\n", r#""  a\nb""#),
        (" |\nw: 1", r#""""#),
        ("\n|\n a", r#""a\n""#),
    ]);
}
