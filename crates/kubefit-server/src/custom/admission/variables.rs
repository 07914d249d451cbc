//! The variables that admission expressions are compiled with.

use std::sync::Arc;

use kubefit_cel::{Program, Shape, Type};

use crate::custom::expression::record;

/// Each of a policy's variables sees those before it, which takes quadratic time. Past this many they have no types.
const MOST_TYPED: usize = 200;

pub(super) struct Variables {
    declared: Vec<(String, Shape)>,
    own: Vec<(Arc<str>, Shape)>,
}

impl Variables {
    pub fn new(has_params: bool) -> Self {
        let mut declared = vec![
            ("object", Type::Dyn.into()),
            ("oldObject", Type::Dyn.into()),
            ("request", request()),
            ("namespaceObject", namespace()),
            ("authorizer", Type::Opaque("Authorizer").into()),
            (
                "authorizer.requestResource",
                Type::Opaque("ResourceCheck").into(),
            ),
        ];
        declared.extend(has_params.then(|| ("params", Type::Dyn.into())));
        let declared = declared
            .into_iter()
            .map(|(name, shape)| (name.to_owned(), shape))
            .collect();
        Self {
            declared,
            own: Vec::new(),
        }
    }

    /// Adds one of a policy's `variables`. It is declared by its whole name too, so that it is evaluated alone.
    pub fn add(&mut self, name: &str, program: Option<&Program>) {
        if self.own.len() <= MOST_TYPED {
            let shape =
                Shape::from(program.map_or(Type::Dyn, |program| remembered(program.result_type())));
            self.declared
                .push((format!("variables.{name}"), shape.clone()));
            self.own.push((name.into(), shape));
        }
    }

    pub fn all(&self) -> Vec<(&str, Shape)> {
        let mut all: Vec<_> = self
            .declared
            .iter()
            .map(|(name, shape)| (name.as_str(), shape.clone()))
            .collect();
        all.push(match self.own.len() {
            0 => return all,
            1..=MOST_TYPED => ("variables", Shape::record(self.own.clone())),
            _ => ("variables", Type::Dyn.into()),
        });
        all
    }
}

/// What the server keeps of a variable's type.
fn remembered(ty: &Type) -> Type {
    match ty {
        Type::List(item) => Type::list(remembered(item)),
        Type::Map(key, value) => Type::map(remembered(key), remembered(value)),
        Type::Object(_) | Type::Opaque(_) | Type::Optional(_) | Type::Type => Type::Dyn,
        _ => ty.clone(),
    }
}

fn texts() -> Shape {
    Type::list(Type::String).into()
}

fn request() -> Shape {
    let (kind, resource) = (
        record("group version kind", &[]),
        record("group version resource", &[]),
    );
    let user = record(
        "username uid",
        &[("groups", texts()), ("extra", Shape::map(0, texts(), 0))],
    );
    record(
        "subResource requestSubResource name namespace operation",
        &[
            ("kind", kind.clone()),
            ("requestKind", kind),
            ("resource", resource.clone()),
            ("requestResource", resource),
            ("userInfo", user),
            ("dryRun", Type::Bool.into()),
            ("options", Type::Dyn.into()),
        ],
    )
}

fn namespace() -> Shape {
    let labels = || Shape::from(Type::map(Type::String, Type::String));
    let metadata = record(
        "name generateName namespace UID resourceVersion",
        &[
            ("labels", labels()),
            ("annotations", labels()),
            ("finalizers", texts()),
            ("creationTimestamp", Type::Timestamp.into()),
            ("deletionTimestamp", Type::Timestamp.into()),
            ("deletionGracePeriodSeconds", Type::Int.into()),
            ("generation", Type::Int.into()),
        ],
    );
    let condition = record(
        "status type message reason",
        &[("lastTransitionTime", Type::Timestamp.into())],
    );
    let status = record("phase", &[("conditions", Shape::list(condition, 0))]);
    record(
        "",
        &[
            ("metadata", metadata),
            ("spec", record("", &[("finalizers", texts())])),
            ("status", status),
        ],
    )
}
