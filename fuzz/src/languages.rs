//! The three parsers.

use kubefit_api::{Release, Releases};
use kubefit_cel::{Environment, Extension, Inputs, Pattern, Program, Server, Shape, Type, Value};
use kubefit_yaml::Dialect;

struct Kubectl {
    is_recent: bool,
}

impl Dialect for Kubectl {
    fn splits_at_any_dashes(&self) -> bool {
        self.is_recent
    }

    fn falls_back_to_yaml(&self) -> bool {
        self.is_recent
    }
}

/// Every span is a slice of the text, and every node knows its parent.
pub fn reader(text: &str) {
    for document in kubefit_yaml::read(
        &text.into(),
        &Kubectl {
            is_recent: !text.len().is_multiple_of(4),
        },
    ) {
        assert!(text.get(document.span.range()).is_some());
        match &document.tree {
            Err(error) => assert!(text.get(error.span.range()).is_some()),
            Ok(tree) => {
                let mut pending = vec![tree.root()];
                while let Some(node) = pending.pop() {
                    assert!(text.get(node.span().range()).is_some());
                    for child in node
                        .items()
                        .chain(node.entries().flat_map(|entry| [entry.key, entry.value]))
                    {
                        assert_eq!(child.parent().map(|parent| parent.id()), Some(node.id()));
                        pending.push(child);
                    }
                }
            }
        }
    }
}

/// The first line is a pattern, and the rest a text to match. A fault lies within the pattern.
pub fn pattern(text: &str) {
    let (source, subject) = text
        .split_once('\n')
        .unwrap_or((text, "sample-1.example.com"));
    match Pattern::new(source) {
        Ok(pattern) => _ = pattern.is_match(subject),
        Err(error) => assert!(source.get(error.span).is_some()),
    }
}

/// A fault lies within the expression. One that compiles can be estimated and evaluated.
pub fn cel(text: &str) {
    let release = Release::new(if text.len().is_multiple_of(4) { 25 } else { 34 });
    let server = Server(&|releases: Releases| releases.contains(release));
    let string = || Shape::sized(Type::String, 100);
    let shape = Shape::object(vec![
        ("name".into(), string()),
        ("count".into(), Type::Int.into()),
        ("hosts".into(), Shape::list(string(), 10)),
        ("labels".into(), Shape::map(63, string(), 10)),
        ("any".into(), Type::Dyn.into()),
    ]);
    let value = Value::map(vec![
        ("name".into(), "w\u{e9}b-1".into()),
        ("count".into(), i64::MAX.into()),
        (
            "hosts".into(),
            Value::list(vec![
                "10.0.0.1".into(),
                "https://example.com/?a=b".into(),
                "".into(),
            ]),
        ),
        (
            "labels".into(),
            Value::map(vec![("size".into(), "1.5Gi".into())]),
        ),
        ("any".into(), Value::Double(0.5)),
    ]);
    let extension = [None, Some(Extension::Device), Some(Extension::Mutation)][text.len() % 3];
    match Program::compile(
        text,
        Environment {
            variables: &[("self", shape.clone())],
            server: Some(server),
            extension,
        },
    ) {
        Err(error) => assert!(text.get(error.span).is_some()),
        Ok(program) => {
            let variable = |name: &str| (name == "self").then(|| Ok(value.clone()));
            program.estimated_cost(&shape, server);
            program
                .evaluate(
                    Inputs {
                        variable: &variable,
                        server,
                    },
                    &mut 100_000,
                )
                .ok();
        }
    }
}
