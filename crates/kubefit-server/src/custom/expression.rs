//! Compiles the CEL in a field, and reports what keeps the server from accepting it.

use std::ops::Range;

use kubefit_cel::{
    CompileError, Environment, Extension, Failure, Program, Server, Shape, Type, Value,
};
use kubefit_model::{closest, rule};
use kubefit_yaml::{Node, Span, Style};

use crate::inspection::Cursor;

rule! {
    /// A CEL expression does not compile, or gives a value of the wrong type.
    ///
    /// The server checks expressions against the schema and against the libraries of its release. It accepts a new
    /// library one release after it first ships.
    ///
    /// ```yaml bad
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingAdmissionPolicy
    /// metadata: {name: replicas}
    /// spec:
    ///   matchConstraints:
    ///     resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
    ///   validations: [{expression: "objet.spec.replicas <= 5"}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingAdmissionPolicy
    /// metadata: {name: replicas}
    /// spec:
    ///   matchConstraints:
    ///     resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
    ///   validations: [{expression: "object.spec.replicas <= 5"}]
    /// ```
    pub(super) CEL_INVALID = "cel-invalid", Error
    symptom {
        messages: &["{path}: Invalid value … compilation failed", "{path}: Invalid value … must evaluate to"],
        cause: "a CEL expression does not compile, or gives the wrong type",
        remedy: "correct it where the message points; a function may be newer than the cluster's release",
        perhaps: "the cluster's release lacks a function that the expression uses",
    }
}

rule! {
    /// The server's estimate of what a CEL expression could cost is over its limit.
    ///
    /// The estimate assumes the largest value that the schema allows, and without a bound that is as much as fits into
    /// a request. Give the lists, maps and strings that the rule reads `maxItems`, `maxProperties` and `maxLength`, and
    /// the lists and maps around the rule too.
    ///
    /// ```yaml bad
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///     - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
    ///         hosts: {type: array, items: {type: string},
    ///           x-kubernetes-validations: [{rule: "self.all(host, host.contains('.'))"}]}}}}}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///     - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
    ///         hosts: {type: array, maxItems: 100, items: {type: string, maxLength: 253},
    ///           x-kubernetes-validations: [{rule: "self.all(host, host.contains('.'))"}]}}}}}
    /// ```
    pub(super) CEL_TOO_COSTLY = "cel-too-costly", Error
    symptom {
        messages: &[
            "{path}: Forbidden … cost exceeds budget",
            "{path}: Forbidden … contributed to estimated rule cost",
            "{path}: Forbidden … cost total for entire OpenAPIv3 schema exceeds budget",
        ],
        cause: "the server estimates that a CEL rule could cost too much",
        remedy: "give the lists, maps and strings that it reads `maxItems`, `maxProperties` and `maxLength`",
    }
}

rule! {
    /// A CEL expression or a pattern could not be checked, so the server may accept or refuse the object.
    ///
    /// That happens if it would take too long, or needs Unicode tables or time zones, and where a JSON Schema says what
    /// no CRD can. Try the object with `kubectl apply --dry-run=server`.
    ///
    /// ```yaml bad
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///     - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
    ///         title: {type: string, pattern: '^\p{Greek}+$', default: αβγ}}}}}
    /// ```
    pub(super) EXPRESSION_NOT_CHECKED = "expression-not-checked", Note
}

/// What an expression in some place may use, and must give.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub variables: &'a [(&'a str, Shape)],
    pub extension: Option<Extension>,
    /// Any type will do if there is none.
    pub results: &'a [Type],
}

impl Setting<'_> {
    /// None if the field is blank, or has been reported.
    pub fn compile(self, field: Cursor<'_>) -> Option<Program> {
        let source = field
            .text_if_set()
            .filter(|source| !source.trim().is_empty())?;
        let server = Server(&|releases| field.target().is_in(releases));
        let environment = Environment {
            variables: self.variables,
            server: Some(server),
            extension: self.extension,
        };
        let program = Program::compile(source, environment)
            .map_err(|error| report(field, *error))
            .ok()?;
        let result = program.result_type();
        let Some(wanted) = self
            .results
            .first()
            .filter(|_| !self.results.contains(result))
        else {
            return Some(program);
        };
        let help = match (wanted, result) {
            (Type::Bool, Type::Dyn) => {
                "its type is not known in advance: compare it, as with `== true`".to_owned()
            }
            (Type::Bool, _) => "write a condition, such as a comparison".to_owned(),
            (Type::String, _) => "convert it with `string()`".to_owned(),
            _ => format!("build a value of type `{wanted}`"),
        };
        let message = format!(
            "{} must give a `{wanted}`, but gives `{result}`",
            field.subject()
        );
        field.report(&CEL_INVALID, message).help(help);
        None
    }
}

#[cold]
fn report(field: Cursor<'_>, error: CompileError) {
    let subject = field.subject();
    let mut finding = if error.is_undecided {
        field.report(
            &EXPRESSION_NOT_CHECKED,
            format!("{subject} was not checked, because {}", error.message),
        )
    } else {
        field.report(
            &CEL_INVALID,
            format!("{subject} does not compile: {}", error.message),
        )
    };
    let word = field.text().get(error.span.clone()).unwrap_or_default();
    let near = closest(word, error.known_names.iter().map(String::as_str));
    finding.help = near
        .map(|near| format!("did you mean `{near}`?"))
        .or(error.help);
    if let Some(span) = field.node().and_then(|node| span_within(node, error.span)) {
        finding.place.span = span;
    }
}

/// Where some bytes of a string are written. Quotes and folding shift them, so they are found again by their text.
pub(super) fn span_within(node: Node<'_>, bytes: Range<usize>) -> Option<Span> {
    let (text, raw) = (node.as_str()?, node.raw());
    let part = text.get(bytes.clone()).filter(|part| !part.is_empty())?;
    let start = match node.style() {
        Style::Block => raw.find('\n')?,
        Style::Plain => 0,
        _ => 1,
    };
    let earlier = text[..bytes.start].matches(part).count();
    let (offset, _) = raw.get(start..)?.match_indices(part).nth(earlier)?;
    let start = node.span().range().start + start + offset;
    Some(Span::new(start, start + part.len()))
}

pub(super) fn estimate(field: Cursor<'_>, program: &Program, subject: &Shape) -> u64 {
    program.estimated_cost(subject, Server(&|releases| field.target().is_in(releases)))
}

/// How a message puts a cost that is over its limit.
pub(super) fn excess(cost: u64, limit: u64) -> String {
    if cost / limit >= 1000 {
        format!("over 1000 times the limit of {limit}")
    } else {
        format!("{cost}, and the limit is {limit}")
    }
}

/// An object that the server declares itself.
pub(super) fn record(texts: &str, others: &[(&str, Shape)]) -> Shape {
    let texts = texts
        .split_whitespace()
        .map(|name| (name.into(), Type::String.into()));
    Shape::record(
        texts
            .chain(
                others
                    .iter()
                    .map(|(name, shape)| ((*name).into(), shape.clone())),
            )
            .collect(),
    )
}

/// Null for a list or a map.
pub(super) fn scalar(written: kubefit_yaml::Value<'_>) -> Value {
    match written {
        kubefit_yaml::Value::Bool(flag) => flag.into(),
        kubefit_yaml::Value::Int(number) => number.into(),
        kubefit_yaml::Value::Float(number) => Value::Double(number),
        kubefit_yaml::Value::Str(text) => text.into(),
        _ => Value::Null,
    }
}

/// What the server makes of the result of a `messageExpression`. None if it falls back on `message`.
pub(super) fn message_from(result: Result<Value, Failure>) -> Option<String> {
    let Ok(Value::Str(text)) = result else {
        return None;
    };
    Some(text.trim().to_owned())
        .filter(|text| !text.is_empty() && text.len() <= 5 * 1024 && !text.contains('\n'))
}
