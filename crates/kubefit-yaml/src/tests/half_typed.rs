use crate::{Caret, read_mended};

/// The way to the `‸`, which ends in `?` for a key and in `=` for a value.
fn way(text: &str) -> Option<String> {
    let caret = Caret::at(&text.replace('‸', ""), text.find('‸').unwrap())?;
    let path = caret.node().path_from(caret.tree.root());
    Some(match path.strip_suffix(Caret::MARK) {
        Some(map) => format!("{map}?"),
        None => format!("{path}="),
    })
}

#[test]
fn finds_keys_and_values() {
    for (text, expected) in [
        ("‸", "?"),
        ("\u{feff}a‸", "?"),
        ("a:\n  b: 1\n  ‸\nc: 2", "a.?"),
        ("a:\r\n  b: 1\r\n  c‸\r\nd: 2", "a.?"),
        ("a:\n  b‸c: 1", "a.?"),
        ("a: ‸", "a="),
        ("a: 'b‸'", "a="),
        ("a: \"b‸", "a="),
        ("a:\n- b: 1\n- ‸", "a[1].?"),
        ("a:\n  - b: 1\n  ‸", "a[1].?"),
        ("a:\n- b: 1\n‸", "?"),
        ("a: {b: [c, ‸", "a.b[1]="),
        ("a: {b: 1, ‸}", "a.?"),
        ("{\n  \"a\": {\n    \"‸\"\n    \"b\": 1\n  }\n}", "a.?"),
        ("x: [\n---\na:\n  ‸\n---\ny: [", "a.?"),
    ] {
        assert_eq!(way(text).as_deref(), Some(expected), "{text:?}");
    }
}

#[test]
fn passes_over_faults_on_other_lines() {
    for (text, expected) in [
        ("a:\n  half\n  b:\n    ‸", "a.b.?"),
        ("a:\n  b: [1,\n  c: ‸\nd: \"", "a.c="),
        ("a:\n{{- if .b }}\n- c: {{ .d }}\n  ‸\n{{- end }}", "a[0].?"),
        ("a:\n  b‸: {{ .c }}", "a.?"),
        ("x:\n    y: 1\n  z: 2\na:\n  ‸", "a.?"),
    ] {
        assert_eq!(way(text).as_deref(), Some(expected), "{text:?}");
    }
}

#[test]
fn finds_nothing_in_comments_and_texts() {
    for text in [
        "# a ‸",
        "a: 1 # ‸",
        "a: |\n  b:\n    ‸",
        "a: b ‸",
        "a:‸",
        "--‸-",
        "a:\n  b:\n‸\n    c: 1\n  d: 2",
        "a: 1\nb\n  ‸",
    ] {
        assert_eq!(way(text), None, "{text:?}");
    }
}

#[test]
fn mending_keeps_offsets() {
    let text = "a: {{ é }}\nhalf\nb: 1\n---\nc: 2\n---\nd: 3\ne:\n    f: 4\n  g: 5\n";
    let mut keys = Vec::new();
    for document in read_mended(text) {
        let tree = document.tree.unwrap();
        keys.extend(
            tree.root()
                .entries()
                .map(|entry| &text[entry.key.span().range()]),
        );
    }
    assert_eq!(keys, ["a", "b", "c", "d", "e"]);
}
