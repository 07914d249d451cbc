use std::sync::Arc;

use crate::{Amendment, Draft, Latest, Origin, Tree, Value, read};

fn tree(text: &str) -> Arc<Tree> {
    Arc::new(read(&text.into(), &Latest).remove(0).tree.unwrap())
}

#[test]
fn values_know_their_origin() {
    let (written, other) = (tree("a: {b: \"1\\n\", c: 2}\nd: [x]"), tree("k: [{l: m}]"));
    let id = |keys: &[&str]| written.root().at(keys).unwrap().id();
    let amendments = [
        (id(&["a", "b"]), Amendment::Text("one".into())),
        (id(&["a", "c"]), Amendment::Drop),
    ];
    let mut draft = Draft::new(&written, written.root().id(), &amendments);
    let inner = draft.node(draft.root()).get("a").unwrap().id();
    let list = draft.node(draft.root()).get("d").unwrap().id();
    draft.add(inner, Some("e"), Value::Int(3));
    draft.add_copy(inner, Some("f"), list);
    draft.add_foreign(
        inner,
        [(Some("k"), other.root().get("k").unwrap())],
        Origin::Kept,
    );
    draft.remove(draft.root(), "d");
    let changed = draft.finish();

    assert!(
        changed
            .root()
            .equals(tree("a: {b: one, e: 3, f: [x], k: [{l: m}]}").root())
    );
    let describe = |key| {
        let node = changed.root().at(&["a", key]).unwrap();
        (node.origin(), node.written().map(|node| node.raw()))
    };
    assert_eq!(describe("b"), (Origin::Written, Some("\"1\\n\"")));
    assert_eq!(describe("e"), (Origin::Default, None));
    assert_eq!(describe("f"), (Origin::Default, Some("[x]")));
    assert_eq!(describe("k"), (Origin::Kept, None));
}

#[test]
fn a_wide_map_finds_the_keys_that_it_gains() {
    let written = tree(
        &(0..300)
            .map(|index| format!("k{index}: {index}\n"))
            .collect::<String>(),
    );
    let mut draft = Draft::new(&written, written.root().id(), &[]);
    assert!(draft.node(draft.root()).get("new").is_none());
    draft.add(draft.root(), Some("new"), Value::Bool(true));
    let changed = draft.finish();
    assert_eq!(changed.root().get("new").unwrap().as_bool(), Some(true));
    assert_eq!(changed.root().get("k299").unwrap().as_int(), Some(299));
}
