use super::{documents, parse};
use crate::{MAX_ALIAS_BYTES, MAX_DEPTH, MAX_DOCUMENTS, MAX_FILE_BYTES, MAX_VALUES, Problem};

fn problem(text: &str) -> Option<Problem> {
    documents(text)
        .pop()
        .unwrap()
        .tree
        .err()
        .map(|error| error.problem)
}

#[test]
fn nesting_is_limited_in_every_syntax() {
    let nested = |depth: usize| {
        let lists = "[".repeat(depth - 1) + &"]".repeat(depth - 1);
        let maps = (0..depth).map(|level| " ".repeat(level) + "a:\n").collect();
        [
            format!("a: {lists}"),
            format!("{{\"a\": {lists}}}"),
            "- ".repeat(depth),
            maps,
        ]
    };
    assert_eq!(nested(MAX_DEPTH).map(|text| problem(&text)), [None; 4]);
    assert_eq!(
        nested(MAX_DEPTH + 1).map(|text| problem(&text)),
        [Some(Problem::TooDeep); 4]
    );

    let (open, close) = ("[".repeat(MAX_DEPTH / 2), "]".repeat(MAX_DEPTH / 2));
    assert_eq!(
        problem(&format!("a: &a {open}{close}\nb: {open}*a{close}")),
        Some(Problem::TooDeep)
    );
}

#[test]
fn expansion_is_limited() {
    let doubling: String = (1..60)
        .map(|level| format!("- &a{level} [*a{0}, *a{0}]\n", level - 1))
        .collect();
    assert_eq!(
        problem(&format!("- &a0 x\n{doubling}")),
        Some(Problem::TooManyAliases)
    );

    let half = format!(
        "- &a {}\n{}---\n",
        "x".repeat(MAX_ALIAS_BYTES / 512),
        "- *a\n".repeat(256)
    );
    assert_eq!(problem(&half), None);
    assert_eq!(problem(&half.repeat(3)), Some(Problem::AliasesTooLarge));

    let keys: String = (0..5000).map(|key| format!("k{key},")).collect();
    let merges = format!("a: {}{{{keys}}}{}", "{<<: ".repeat(390), "}".repeat(390));
    assert_eq!(problem(&merges), Some(Problem::AliasesTooLarge));
}

#[test]
fn size_is_limited() {
    assert_eq!(
        problem(&" ".repeat(MAX_FILE_BYTES + 1)),
        Some(Problem::FileTooLarge)
    );
    assert_eq!(
        problem(&"a\n---\n".repeat(MAX_DOCUMENTS + 9)),
        Some(Problem::TooManyDocuments)
    );
    // The documents are broken at their ends, so that none has to be kept.
    let document = "-\n".repeat(MAX_VALUES / 100) + "x\n---\n";
    assert_eq!(problem(&document.repeat(101)), Some(Problem::TooManyValues));
}

/// These would take hours if anything were quadratic.
#[test]
fn wide_maps_and_long_lines_are_read() {
    let keys: String = (0..300_000)
        .map(|key| format!("k{}: 1\n", key % 200_000))
        .collect();
    let tree = parse(&keys).unwrap();
    let map = tree.root();
    assert_eq!(map.entries().len(), 200_000);
    assert!(
        map.entries()
            .all(|entry| map.get(entry.name).unwrap().id() == entry.value.id())
    );
    assert!(map.get("k").is_none());

    let line = "a#b:é ".repeat(3_000_000) + ".";
    for text in [
        format!("v: {line}"),
        format!("v: '{line}'"),
        format!("v: >-\n {line}"),
    ] {
        assert!(parse(&text).unwrap().root().get("v").unwrap().as_str() == Some(&line));
    }
}
