use super::{descendants, parse};

fn raw_values(text: &str) -> Vec<String> {
    let tree = parse(text).unwrap();
    let is_key = |node: &crate::Node<'_>| {
        node.holder()
            .is_some_and(|entry| entry.key.id() == node.id())
    };
    descendants(tree.root())
        .into_iter()
        .filter(|node| !is_key(node))
        .map(|node| node.raw().to_owned())
        .collect()
}

#[test]
fn spans_are_tight() {
    assert_eq!(
        raw_values("# c\na:  # c\n  - é  # c\n  - 'b'\n\n# c\n"),
        [
            "a:  # c\n  - é  # c\n  - 'b'",
            "- é  # c\n  - 'b'",
            "é",
            "'b'"
        ]
    );
    assert_eq!(
        raw_values("- |+ # c\r\n  a\r\n\r\n- b\r\n  c \r\n")[1..],
        ["|+ # c\r\n  a", "b\r\n  c"]
    );
    assert_eq!(
        raw_values("- [ a: b , {c} ] # c")[1..],
        ["[ a: b , {c} ]", "a: b", "b", "{c}", ""]
    );
    assert_eq!(raw_values("- &x !!str a\n- *x")[1..], ["a", "*x"]);
    assert_eq!(
        raw_values(" {\"a\": [ 1 ] } "),
        ["{\"a\": [ 1 ] }", "[ 1 ]", "1"]
    );
}

#[test]
fn a_missing_value_is_right_after_its_colon() {
    let tree = parse("a:  # c\nb: 1").unwrap();
    assert_eq!(tree.root().get("a").unwrap().span().range(), 2..2);
}

#[test]
fn copies_have_their_own_paths_and_share_their_text() {
    let tree = parse("a: &x {k: 1}\nb: {<<: *x, own: 2}\nc: &unused 3\nd: [*x]").unwrap();
    let root = tree.root();
    let scalars = descendants(root)
        .into_iter()
        .filter(|node| node.as_int().is_some());
    let found: Vec<_> = scalars
        .map(|node| format!("{} {}", node.path_from(root), node.is_shared()))
        .collect();
    assert_eq!(
        found,
        [
            "a.k true",
            "b.k true",
            "b.own false",
            "c false",
            "d[0].k true"
        ]
    );
}
