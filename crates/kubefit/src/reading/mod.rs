//! Turns files into objects as kubectl does, and reports where that fails or surprises.

use std::sync::Arc;

use kubefit_yaml::{Latest, Node};

use crate::bundle::{Bundle, FileId, Object};
use crate::finding::{Finding, Place};
use crate::rule::rule;
use crate::target::Target;
use crate::{File, Rule};

pub(crate) static RULES: &[&Rule] = &[&SYNTAX];

rule! {
    /// The text is not YAML or JSON that kubectl can read.
    ///
    /// ```yaml bad
    /// kind: a: b
    /// ```
    SYNTAX = "syntax-invalid", Error
}

pub(crate) fn read(files: &[File], id: fn(usize) -> FileId, _target: &Target<'_>) -> Bundle {
    let mut bundle = Bundle::default();
    for (index, file) in files.iter().enumerate() {
        for document in kubefit_yaml::read(&file.text, &Latest) {
            match document.tree.map(Arc::new) {
                Ok(tree) => {
                    let roots = tree.root().get("items").map_or(vec![tree.root()], |items| items.items().collect());
                    for root in roots {
                        if ["apiVersion", "kind"].iter().all(|key| root.get(key).and_then(Node::as_str).is_some()) {
                            bundle.objects.push(Object::new(id(index), document.span, tree.clone(), root.id()));
                        }
                    }
                }
                Err(error) => {
                    let place = Place { file: id(index), span: error.span };
                    bundle.findings.push(Finding::new(&SYNTAX, place, error.problem.message()));
                }
            }
        }
    }
    bundle
}
