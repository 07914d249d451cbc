use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

use super::{descendants, parse, to_json};
use crate::{Editor, New, Node, Span};

fn try_edit(text: &str, change: impl for<'a> FnOnce(&mut Editor<'a>, Node<'a>)) -> Option<String> {
    let tree = parse(text).unwrap();
    let mut editor = Editor::new(tree.root());
    change(&mut editor, tree.root());
    Some(Span::replace_all(
        text,
        editor
            .finish()?
            .iter()
            .map(|(span, new)| (*span, new.as_str())),
    ))
}

fn edit(text: &str, change: impl for<'a> FnOnce(&mut Editor<'a>, Node<'a>)) -> String {
    try_edit(text, change).unwrap_or_else(|| panic!("no edits for\n{text}"))
}

fn set(text: &str, path: &str, value: impl Into<New>) -> String {
    edit(text, |editor, root| {
        editor.set(root, &path.split('.').collect::<Vec<_>>(), value)
    })
}

fn at<'a>(root: Node<'a>, path: &str) -> Node<'a> {
    let step = |node: Node<'a>, key: &str| {
        node.get(key)
            .or_else(|| node.items().nth(key.parse().ok()?))
    };
    path.split('.').try_fold(root, step).unwrap()
}

fn remove(text: &str, path: &str) -> String {
    edit(text, |editor, root| editor.remove(at(root, path)))
}

/// Moves a value under the new key `outer`, as `inner`.
fn wrap(text: &str, path: &str) -> String {
    edit(text, |editor, root| {
        let moved = editor.take(at(root, path));
        editor.insert_before(at(root, path), "outer", New::map([("inner", moved)]));
    })
}

#[test]
fn no_edit_takes_an_overridden_entry_with_it() {
    let text = "m:\n  a: 1\n  b: 2\n  a: 3\nz: 4\n";
    for path in ["m", "m.a"] {
        assert_eq!(
            try_edit(text, |editor, root| editor.remove(at(root, path))),
            None
        );
    }
    assert_eq!(
        try_edit(text, |editor, root| editor.rename(at(root, "m.a"), "c")),
        None
    );
    assert_eq!(set(text, "m.b", 5), text.replace('2', "5"));
    assert!(wrap(text, "m").contains("    a: 1\n    b: 2\n    a: 3\n"));
}

#[test]
fn what_is_dropped_is_told_from_what_is_moved() {
    let tree = parse("a: {b: 1, c: [2]}\nd: {e: 3}\nf: 4\ng: 5\nh: ~\n").unwrap();
    let (root, mut editor) = (tree.root(), Editor::new(tree.root()));
    ["a", "d", "h"]
        .iter()
        .for_each(|path| editor.remove(at(root, path)));
    editor.set(root, &["moved"], at(root, "a.b"));
    editor.replace(at(root, "f"), New::List(vec![4.into()]));
    editor.replace(at(root, "g"), 6);
    let dropped: Vec<_> = editor
        .dropped()
        .iter()
        .map(|node| node.path_from(root))
        .collect();
    assert_eq!(dropped, ["a.c", "d", "g"]);
}

#[test]
fn overridden_scalars_count_as_written_and_aliases_do_not() {
    let tree = parse("a: &x {b: 0x10}\nc: [one]\nc: *x\nd: {<<: *x, e: yes, f: ~}\n").unwrap();
    let texts: Vec<_> = tree
        .written_scalars()
        .into_iter()
        .map(|(_, text)| text)
        .collect();
    assert_eq!(texts, ["16", "one", "true"]);
}

#[test]
fn a_string_keeps_its_quotes_and_gets_them_where_it_needs_them() {
    assert_eq!(set("a: 'x' # c\n", "a", "it's"), "a: 'it''s' # c\n");
    assert_eq!(set("a: \"x\"\n", "a", "y/z"), "a: \"y/z\"\n");
    assert_eq!(set("a: x\n", "a", "apps/v1"), "a: apps/v1\n");
    assert_eq!(set("a: on\n", "a", "on"), "a: \"on\"\n");
    assert_eq!(set("a: '1'\n", "a", 1), "a: 1\n");
    assert_eq!(set("a: # c\n", "a", ""), "a: \"\" # c\n");
    assert_eq!(set("m: {a, b: }\n", "m.a", 1), "m: {a: 1, b: }\n");
}

#[test]
fn new_entries_follow_the_style_around_them() {
    assert_eq!(
        set("a:\n    b: 1 # c\nz: 2", "a.c.d", 3),
        "a:\n    b: 1 # c\n    c:\n        d: 3\nz: 2"
    );
    assert_eq!(
        set("a:\r\n  b: 1\r\n", "c.d", 3),
        "a:\r\n  b: 1\r\nc:\r\n  d: 3\r\n"
    );
    assert_eq!(set("a: {b: 1}\n", "a.c.d", "x"), "a: {b: 1, c: {d: x}}\n");
    assert_eq!(set("a: {}\n", "a.c", "x"), "a:\n  c: x\n");
    assert_eq!(
        set("a: {\n  b: 1 # c\n}\n", "a.c", 2),
        "a: {\n  b: 1, # c\n  c: 2\n}\n"
    );
    assert_eq!(
        set(r#"{"a":{"b":1}}"#, "a.c.d", "x"),
        r#"{"a":{"b":1,"c":{"d":"x"}}}"#
    );
    assert_eq!(
        set("{\n\t\"a\": {\n\t\t\"b\": 1\n\t}\n}", "c.d", "x"),
        "{\n\t\"a\": {\n\t\t\"b\": 1\n\t},\n\t\"c\": {\n\t\t\"d\": \"x\"\n\t}\n}"
    );
    let list = || New::List(vec![New::map([("k", 1.into()), ("l", 2.into())])]);
    assert_eq!(
        set("a:\n- 1\n", "b", list()),
        "a:\n- 1\nb:\n- k: 1\n  l: 2\n"
    );
    assert_eq!(
        set("a:\n  - 1\n", "b", list()),
        "a:\n  - 1\nb:\n  - k: 1\n    l: 2\n"
    );
}

#[test]
fn nothing_is_added_behind_a_scalar_that_would_change_with_it() {
    assert_eq!(set("a: |\n  x", "b", 1), "b: 1\na: |\n  x");
    assert_eq!(set("a: |+\n  x\n\n", "b", 1), "b: 1\na: |+\n  x\n\n");
}

#[test]
fn removal_leaves_the_comments() {
    assert_eq!(remove("a: 1\nb: 2\nc: 3\n", "b"), "a: 1\nc: 3\n");
    assert_eq!(
        remove("a: 1\n# one\nb: # two\n  x: '#' # three\n", "b"),
        "a: 1\n# one\n# two\n# three\n"
    );
    assert_eq!(remove("l:\n- a: 1\n  b: 2\n", "l.0.a"), "l:\n- b: 2\n");
    assert_eq!(
        remove("l:\n- a\n# c\n- b\n- c\n", "l.1"),
        "l:\n- a\n# c\n- c\n"
    );
    assert_eq!(remove("m:\n  a: 1\n", "m.a"), "m: {}\n");
    assert_eq!(remove("m: {a: 1, b: 2}\n", "m.a"), "m: {b: 2}\n");
    assert_eq!(remove("m: {a: 1, b: 2}\n", "m.b"), "m: {a: 1}\n");
}

#[test]
fn a_moved_value_takes_its_text_along() {
    assert_eq!(
        wrap(
            "z: 1\n# one\na: # two\n  b: |\n    x\n\n    y\n  # three\n",
            "a"
        ),
        "z: 1\nouter:\n  # one\n  inner: # two\n    b: |\n      x\n\n      y\n    # three\n"
    );
    assert_eq!(wrap("m: {a: 'x'}\n", "m.a"), "m: {outer: {inner: 'x'}}\n");
    assert_eq!(
        wrap("z: &n x\na: *n\n", "a"),
        "z: &n x\nouter:\n  inner: *n\n"
    );
}

#[test]
fn a_change_does_not_spread_through_an_anchor() {
    assert_eq!(set("a: &x 1\nb: *x\n", "a", 2), "a: &x 2\nb: 1\n");
    assert_eq!(set("a: &x 1\nb: *x\n", "b", 2), "a: &x 1\nb: 2\n");
    assert_eq!(
        set("a: &x\n  k: 1\nb: *x\n", "a.l", 2),
        "a: &x\n  k: 1\n  l: 2\nb:\n  k: 1\n"
    );
    assert_eq!(
        set("a: &x {k: 1}\nb: *x\n", "b.k", 2),
        "a: &x {k: 1}\nb: {k: 2}\n"
    );
    assert_eq!(
        set("a: &x {k: 1}\nb:\n  <<: *x\n", "a.k", 2),
        "a: &x {k: 2}\nb:\n  <<: {\"k\": 1}\n"
    );
    assert_eq!(
        set("a: &x {k: 1}\nb:\n  <<: *x\n  l: 3\n", "b.k", 2),
        "a: &x {k: 1}\nb:\n  <<: *x\n  l: 3\n  k: 2\n"
    );
    assert_eq!(
        remove("a: &x {k: 1}\nb:\n  <<: *x\n  l: 3 # c\n", "b.k"),
        "a: &x {k: 1}\nb:\n  l: 3 # c\n"
    );
    assert_eq!(remove("a: &x 1\nb: *x\n", "a"), "b: 1\n");
}

#[test]
fn an_alias_stays_if_it_changes_with_its_anchor() {
    let both = edit("a: &x {k: 1}\nb: *x\n", |editor, root| {
        editor.rename(at(root, "a.k"), "l");
        editor.rename(at(root, "b.k"), "l");
    });
    assert_eq!(both, "a: &x {l: 1}\nb: *x\n");
}

#[test]
fn what_cannot_be_edited_gives_no_edits() {
    assert_eq!(
        try_edit("a: !!str 1\n", |editor, root| editor.set(root, &["a"], 1)),
        None
    );
    assert_eq!(
        try_edit("? a\n: 1\nb: 2\n", |editor, root| editor
            .remove(at(root, "a"))),
        None
    );
    assert_eq!(
        try_edit("a: text\n", |editor, root| editor.set(root, &["a", "b"], 1)),
        None
    );
}

fn any_map() -> impl Strategy<Value = Json> {
    let text = prop::sample::select(vec!["x", "a: b", "two\nlines\n", "on", "", "é, 😀"]);
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<i8>().prop_map(Json::from),
        text.prop_map(Json::from)
    ];
    let map = |value| prop::collection::btree_map("[a-e]", value, 1..4).prop_map(|map| json!(map));
    map(leaf
        .prop_recursive(3, 16, 3, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Json::from),
                map(inner)
            ]
        })
        .boxed())
}

fn layouts(value: &Json) -> [String; 5] {
    let block = serde_yaml::to_string(value).unwrap();
    let comment = |(index, line): (usize, &str)| {
        let is_text = ["two", "lines"].contains(&line.trim());
        if is_text {
            format!("{line}\n")
        } else {
            format!("{line} # {index}.\n")
        }
    };
    let commented = block.lines().enumerate().map(comment).collect();
    [
        value.to_string(),
        serde_json::to_string_pretty(value).unwrap(),
        block.replace('\n', "\r\n"),
        commented,
        block,
    ]
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, cases: 300, ..Config::default() })]

    #[test]
    fn edits_mean_what_was_asked_and_keep_comments(
        value in any_map(),
        changes in prop::collection::vec((any::<prop::sample::Index>(), 0..6_u8), 1..4),
    ) {
        for text in layouts(&value) {
            let tree = parse(&text).unwrap();
            let mut editor = Editor::new(tree.root());
            editor.set(tree.root(), &["new"], true);
            let mut values = descendants(tree.root()).split_off(1);
            values.retain(|node| node.holder().is_none_or(|entry| entry.value.id() == node.id()));
            for (round, (index, action)) in changes.iter().enumerate() {
                let (node, name) = (*index.get(&values), format!("k{round}"));
                let key = if node.holder().is_some() { name.as_str() } else { "" };
                let nested = New::map([("p", New::List(vec!["a: b".into()]))]);
                match action {
                    0 => editor.remove(node),
                    1 => editor.replace(node, "1"),
                    2 => editor.replace(node, nested),
                    3 => editor.insert_before(node, key, nested),
                    4 => editor.insert_after(node, key, 7),
                    _ => {
                        let moved = editor.take(node);
                        editor.set(tree.root(), &[&name, "moved"], moved);
                    }
                }
            }
            let expected = to_json(editor.preview(tree.root()).unwrap().root());
            let edits = editor.finish();
            prop_assert!(edits.is_some(), "no edits for\n{text}\nto {expected}");
            let edited = Span::replace_all(&text, edits.unwrap().iter().map(|(span, new)| (*span, new.as_str())));
            prop_assert_eq!(to_json(parse(&edited).unwrap().root()), expected);
            for (start, _) in text.match_indices('#') {
                let comment = text[start..].lines().next().unwrap();
                prop_assert!(edited.contains(comment), "{comment} of\n{text}is not in\n{edited}");
            }
            prop_assert!(!text.contains('\r') || !edited.replace("\r\n", "").contains('\n'));
        }
    }
}
