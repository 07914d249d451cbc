//! The rules in `x-kubernetes-validations`, as both a CRD and its resources need them.

use kubefit_cel::{Environment, Program, Shape};
use kubefit_model::Object;
use kubefit_yaml::{Node, NodeId};

use super::crd::Schema;
use super::shape::Outliner;

/// A rule that is ready to run, on any release.
pub(crate) struct CompiledRule {
    /// The item of `x-kubernetes-validations`.
    pub node: NodeId,
    /// The error says why it cannot be run.
    pub condition: Result<Program, String>,
    pub message: Option<Program>,
    /// It compares the object with its earlier state.
    pub is_transition: bool,
    pub has_optional_old_self: bool,
}

impl Schema {
    pub fn compiled_rules(&self, crd: &Object, is_root: bool) -> &[CompiledRule] {
        let Some(rules) = self.rules else { return &[] };
        self.compiled_rules.get_or_init(|| {
            let outline = Outliner {
                crd,
                since: &|_| true,
            }
            .outline(self, is_root);
            crd.node(rules)
                .items()
                .map(|rule| compile(rule, outline.as_ref().map(|known| &known.shape)))
                .collect()
        })
    }
}

fn compile(rule: Node<'_>, subject: Option<&Shape>) -> CompiledRule {
    let has_optional_old_self = rule.get("optionalOldSelf").and_then(Node::as_bool) == Some(true);
    let program = |source: Option<&str>| {
        let variables = &variables(
            subject.ok_or("its field has no type")?,
            has_optional_old_self,
        );
        Program::compile(
            source.unwrap_or_default(),
            Environment {
                variables,
                server: None,
                extension: None,
            },
        )
        .map_err(|error| {
            if error.is_undecided {
                error.message
            } else {
                "it does not compile".to_owned()
            }
        })
    };
    let condition = program(rule.get("rule").and_then(Node::as_str));
    CompiledRule {
        node: rule.id(),
        is_transition: condition
            .as_ref()
            .is_ok_and(|program| program.mentions("oldSelf")),
        message: rule
            .get("messageExpression")
            .and_then(|source| program(source.as_str()).ok()),
        condition,
        has_optional_old_self,
    }
}

pub(crate) fn variables(
    subject: &Shape,
    has_optional_old_self: bool,
) -> [(&'static str, Shape); 2] {
    let old = if has_optional_old_self {
        subject.clone().optional()
    } else {
        subject.clone()
    };
    [("self", subject.clone()), ("oldSelf", old)]
}

/// The keys in a path such as `.spec.labels['example.com/tier']`. None if it is not written like that.
pub(crate) fn path_keys(path: &str) -> Option<Vec<String>> {
    let (mut keys, mut rest) = (Vec::new(), path);
    while !rest.is_empty() {
        if let Some(after) = rest.strip_prefix('.') {
            let key;
            (key, rest) = after.split_at(after.find(['.', '[', ']']).unwrap_or(after.len()));
            keys.push(Some(key).filter(|key| !key.is_empty())?.to_owned());
        } else {
            let after = rest.strip_prefix("['")?;
            let (end, _) = after
                .match_indices('\'')
                .find(|(at, _)| !after[..*at].ends_with('\\'))?;
            keys.push(after[..end].replace("\\'", "'").replace("\\\\", "\\"));
            rest = after[end..].strip_prefix("']")?;
        }
    }
    Some(keys)
}

impl Schema {
    /// The schema of the field at a path.
    pub fn at_path(&self, path: &str) -> Option<&Self> {
        path_keys(path)?
            .iter()
            .try_fold(self, |schema, key| schema.entry(key))
    }
}
