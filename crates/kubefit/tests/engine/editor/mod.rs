//! Completion and hover. A `‸` marks the cursor.

mod completion;
mod damage;
mod hover;

use kubefit::{Checker, File, Options};

const DEFINITION: &str = "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v0, served: false, storage: false}
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: A Widget is a ![small](https://example.com/a.png) thing.
        type: object
        properties:
          spec:
            type: object
            required: [size, parts]
            properties:
              size: {type: integer, description: How large it is.}
              mode:
                type: string
                enum: [fast, 'off']
                default: fast
                x-kubernetes-validations: [{rule: self == oldSelf}]
              parts:
                type: array
                items: {type: object, required: [name], properties: {name: {type: string}}}
              tokenSecretRef: {type: object, properties: {name: {type: string}, key: {type: string}}}
";

const SCHEMA: &str = r#"{
  "description": "GadgetSet is a set.",
  "type": "object",
  "properties": {"spec": {"type": "object", "properties": {"hue": {"description": "Its colour.", "type": "string", "enum": ["red"]}}}}
}"#;

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n";
const WIDGET: &str = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n";
const GADGETS: &str = "apiVersion: example.org/v2\nkind: GadgetSet\nmetadata: {name: a}\nspec:\n";

fn checker(release: &str) -> Checker {
    Checker::new(Options {
        kubernetes: Some(release.to_owned()),
        installed: vec![File::new("crd.yaml", DEFINITION)],
        schemas: vec![File::new("example.org/gadgetset_v2.json", SCHEMA)],
        ..Options::default()
    })
    .unwrap()
}

/// The text without its cursor, and the cursor's offset.
fn split(marked: &str) -> (String, u32) {
    let (before, after) = marked.split_once('‸').unwrap();
    (
        format!("{before}{after}"),
        before.encode_utf16().count() as u32,
    )
}

fn accept(text: &str, offer: &kubefit::Completion) -> String {
    let mut units: Vec<_> = text.encode_utf16().collect();
    let mut edits: Vec<_> = offer
        .also
        .iter()
        .cloned()
        .chain([(offer.range, offer.text.clone())])
        .collect();
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    for (range, new) in edits {
        units.splice(
            range.start.offset as usize..range.end.offset as usize,
            new.encode_utf16(),
        );
    }
    String::from_utf16(&units).unwrap()
}
