//! The CEL of webhooks and admission policies: whether it compiles, and what it says of an object.

mod check;
mod subject;
mod variables;

use std::cell::{Cell, OnceCell};

use kubefit_cel::{Environment, Failure, Inputs, Program, Server, Value};
use kubefit_model::Target;
use kubefit_yaml::Node;

use self::variables::Variables;
use super::expression::message_from;

pub(super) use self::check::check;
pub use self::subject::Subject;

/// The server's limit for all the expressions of one policy on one request.
const MOST_COST: u64 = 10_000_000;

/// What some expressions say of a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    True,
    False,
    /// The server fails to evaluate it, for this reason, and `failurePolicy` decides.
    Error(String),
    /// It takes a live cluster to tell, for this reason.
    Undecided(&'static str),
}

/// One of a policy's `validations` that is not known to hold.
pub struct Objection<'a> {
    /// Its `expression`.
    pub expression: Node<'a>,
    pub outcome: Outcome,
    /// What its `messageExpression` or `message` says, if it is false and has one.
    pub message: Option<String>,
}

/// The value of `oldObject`, `params` or `namespaceObject`.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Null,
    /// The cluster has an object that the manifests do not show.
    Unknown,
    Object(Subject<'a>),
}

/// A request to create or update an object. One serves any number of webhooks and policies.
pub struct Review<'a> {
    subject: Subject<'a>,
    resource: &'a str,
    /// What it updates. A creation has none.
    old: Binding<'a>,
    namespace: Binding<'a>,
    target: &'a Target<'a>,
    object: OnceCell<Value>,
    old_object: OnceCell<Value>,
    namespace_object: OnceCell<Value>,
}

impl<'a> Review<'a> {
    /// `resource` is the name in rules, such as `deployments`. This does no work until an expression needs it.
    pub fn new(
        subject: Subject<'a>,
        resource: &'a str,
        old: Binding<'a>,
        namespace: Binding<'a>,
        target: &'a Target<'a>,
    ) -> Self {
        Self {
            subject,
            resource,
            old,
            namespace,
            target,
            object: OnceCell::new(),
            old_object: OnceCell::new(),
            namespace_object: OnceCell::new(),
        }
    }

    fn bound(&self, binding: Binding<'_>) -> Value {
        match binding {
            Binding::Null => Value::Null,
            Binding::Unknown => Value::Unknown("it reads an object that only the cluster has"),
            Binding::Object(subject) => subject.value(self.target),
        }
    }

    fn request(&self) -> Value {
        let object = self.subject.object;
        let (group, version, kind) = (object.group(), object.version(), object.kind());
        let in_api = |key: &str, name: &str| {
            let entries = [("group", group), ("version", version), (key, name)];
            Value::map(
                entries
                    .iter()
                    .map(|&(key, text)| (key.into(), text.into()))
                    .collect(),
            )
        };
        let (kind, resource) = (in_api("kind", kind), in_api("resource", self.resource));
        let mut entries = vec![
            ("requestKind".into(), kind.clone()),
            ("kind".into(), kind),
            ("requestResource".into(), resource.clone()),
            ("resource".into(), resource),
            (
                "operation".into(),
                if matches!(self.old, Binding::Null) {
                    "CREATE"
                } else {
                    "UPDATE"
                }
                .into(),
            ),
            ("dryRun".into(), false.into()),
            ("userInfo".into(), Value::Unknown("it depends on the user")),
        ];
        let name = object.name();
        // The request for a Namespace is in that namespace.
        let namespace = if object.is("", "Namespace") {
            name
        } else {
            object.namespace().unwrap_or_default()
        };
        let texts = [("name", name), ("namespace", namespace)]
            .into_iter()
            .filter(|(_, text)| !text.is_empty());
        entries.extend(texts.map(|(key, text)| (key.into(), text.into())));
        Value::partial_map(entries, &["name", "options", "uid", "object", "oldObject"])
    }
}

/// None if it does not compile, which has a finding of its own.
type Compiled = Option<Program>;

/// The compiled expressions of one webhook or validating policy. They are the same on every release.
pub struct Admission<'a> {
    conditions: Vec<Compiled>,
    variables: Vec<(&'a str, Compiled)>,
    /// Each item of `validations`, its `expression` and its `messageExpression`.
    validations: Vec<(Node<'a>, Compiled, Compiled)>,
}

impl<'a> Admission<'a> {
    /// `holder` is a webhook, or the `spec` of a policy.
    pub fn new(holder: Node<'a>) -> Self {
        let list = |key| holder.get(key).into_iter().flat_map(Node::items);
        let compile = |item: Node<'_>, key, declared: &Variables| {
            let source = item.get(key)?.as_str()?;
            Program::compile(
                source,
                Environment {
                    variables: &declared.all(),
                    server: None,
                    extension: None,
                },
            )
            .ok()
        };
        let mut declared = Variables::new(true);
        let conditions = list("matchConditions")
            .map(|item| compile(item, "expression", &declared))
            .collect();
        let mut variables = Vec::new();
        for item in list("variables") {
            let name = item.get("name").and_then(Node::as_str).unwrap_or_default();
            let program = compile(item, "expression", &declared);
            declared.add(name, program.as_ref());
            variables.push((name, program));
        }
        let validations = list("validations")
            .map(|item| {
                (
                    item,
                    compile(item, "expression", &declared),
                    compile(item, "messageExpression", &declared),
                )
            })
            .collect();
        Self {
            conditions,
            variables,
            validations,
        }
    }

    /// Its `matchConditions` together: one that is false outweighs an error in another.
    pub fn matches(&self, review: &Review<'_>, params: Binding<'_>) -> Outcome {
        let scope = Scope::new(review, params, false);
        let mut result = Outcome::True;
        for condition in &self.conditions {
            match (scope.test(condition), &result) {
                (Outcome::False, _) => return Outcome::False,
                (doubt @ Outcome::Undecided(_), _) | (doubt @ Outcome::Error(_), Outcome::True) => {
                    result = doubt
                }
                _ => {}
            }
        }
        result
    }

    pub fn objections(&self, review: &Review<'_>, params: Binding<'_>) -> Vec<Objection<'a>> {
        let mut scope = Scope::new(review, params, true);
        for (name, program) in &self.variables {
            let value = scope.evaluate(program);
            scope.variables.push((name, value));
        }
        let objection = |(item, condition, wording): &(Node<'a>, Compiled, Compiled)| {
            let outcome =
                Some(scope.test(condition)).filter(|outcome| *outcome != Outcome::True)?;
            let fixed = || {
                Some(item.get("message")?.as_str()?.trim().to_owned())
                    .filter(|text| !text.is_empty())
            };
            let message = (outcome == Outcome::False)
                .then(|| message_from(scope.evaluate(wording)).or_else(fixed));
            Some(Objection {
                expression: item.get("expression")?,
                outcome,
                message: message.flatten(),
            })
        };
        self.validations.iter().filter_map(objection).collect()
    }
}

/// The values of the variables in one round of expressions.
struct Scope<'a> {
    review: &'a Review<'a>,
    params: (Binding<'a>, OnceCell<Value>),
    /// The server does not look the Namespace up for `matchConditions`.
    has_namespace: bool,
    variables: Vec<(&'a str, Result<Value, Failure>)>,
    budget: Cell<u64>,
}

impl<'a> Scope<'a> {
    fn new(review: &'a Review<'_>, params: Binding<'a>, has_namespace: bool) -> Self {
        Self {
            review,
            params: (params, OnceCell::new()),
            has_namespace,
            variables: Vec::new(),
            budget: MOST_COST.into(),
        }
    }

    fn variable(&self, name: &str) -> Option<Result<Value, Failure>> {
        let review = self.review;
        if let Some(own) = name.strip_prefix("variables.") {
            return self
                .variables
                .iter()
                .find(|(known, _)| *known == own)
                .map(|(_, value)| value.clone());
        }
        Some(Ok(match name {
            "object" => review
                .object
                .get_or_init(|| review.subject.value(review.target))
                .clone(),
            "oldObject" => review
                .old_object
                .get_or_init(|| review.bound(review.old))
                .clone(),
            "namespaceObject" if self.has_namespace => review
                .namespace_object
                .get_or_init(|| review.bound(review.namespace))
                .clone(),
            "namespaceObject" => Value::Null,
            "params" => self
                .params
                .1
                .get_or_init(|| review.bound(self.params.0))
                .clone(),
            "request" => review.request(),
            "variables" => Value::Unknown("it reads `variables` as a whole"),
            "authorizer" | "authorizer.requestResource" => Value::Unknown("it asks the authorizer"),
            _ => return None,
        }))
    }

    fn evaluate(&self, program: &Compiled) -> Result<Value, Failure> {
        let program = program
            .as_ref()
            .ok_or(Failure::Undecidable("it could not be compiled"))?;
        let server = Server(&|releases| self.review.target.is_in(releases));
        let mut budget = self.budget.get();
        let result = program.evaluate(
            Inputs {
                variable: &|name| self.variable(name),
                server,
            },
            &mut budget,
        );
        self.budget.set(budget);
        result
    }

    fn test(&self, program: &Compiled) -> Outcome {
        match self.evaluate(program) {
            Ok(Value::Bool(true)) => Outcome::True,
            Ok(_) => Outcome::False,
            Err(Failure::Error(fault)) => Outcome::Error(fault),
            Err(Failure::Undecidable(reason)) => Outcome::Undecided(reason),
        }
    }
}
