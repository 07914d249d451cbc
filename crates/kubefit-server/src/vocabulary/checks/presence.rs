//! Fields that must be there.

use kubefit_model::{alternatives, quoted, rule};
use kubefit_yaml::{Node, Value};

use crate::inspection::Cursor;

rule! {
    /// A field that the server insists on is missing or empty.
    ///
    /// Some fields are required only beside certain others, and many are not marked in the
    /// published schema.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers: [{name: web}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers: [{name: web, image: nginx}]
    /// ```
    pub(crate) FIELD_REQUIRED = "field-required", Error
    symptom {
        messages: &[
            "{path}: Required value",
            r#"missing required field "{field}""#,
            "field {field} for {type} is required",
            "{path}: Invalid value … must specify",
            "{path}: Invalid value … must not be empty",
            "{path}: Invalid value … must be specified",
            "{path}: Invalid value … is required",
            "{path}: Invalid value … must be set",
            "{path}: Invalid value … empty selector is invalid",
            "{path}: Invalid value … must have exactly one version marked",
            "{path}: Invalid value … must be non-empty",
            "{path}: Invalid value … may not be empty",
            r#"{path}: Invalid value: "": not a valid selector operator"#,
            r#"{path}: Invalid value: "": a {_} RFC 1123 {_} must consist of"#,
            r#"{path}: Invalid value: "": a DNS-{_} {_} must consist of lower"#,
            r#"{path}: Invalid value: "": must contain only alpha-numeric characters"#,
            r#"{path}: Invalid value: "": compilation failed"#,
            "x-kubernetes-list-map-keys: Required value",
        ],
        cause: "{field} is required, but is missing or empty{detail}",
        remedy: "add it; if it is there, check its indentation, and that a template gives it a value",
    }
    symptom {
        messages: &[
            "resource name may not be empty",
            "name or generateName is required",
            "missing metadata.name in object",
        ],
        cause: "an object has no `metadata.name`",
        remedy: "add the name; in a template, look for a value that is not set",
    }
    symptom {
        messages: &["cannot use generate name with apply"],
        cause: "an object has a `generateName` and no name, which `kubectl apply` cannot follow",
        remedy: "give it a `name`, or send it with `kubectl create`",
    }
    symptom {
        messages: &[r#"{path}: Unsupported value: """#],
        cause: "{field} is missing{detail}",
        remedy: "add it; if it is there, check its indentation, and that a template gives it a value",
    }
    symptom {
        messages: &[
            "{path}: Invalid value: 0: must be between 1",
            "{path}: Invalid value: 0: must be in the range 1",
            "{path}: Invalid value: 0: must be positive",
        ],
        cause: "{field} is missing, which the server reads as 0",
        remedy: "add it; if it is there, check its indentation, and that a template gives it a value",
    }
}

impl<'a> Cursor<'a> {
    /// Goes down to a field, and reports it if it is missing or empty.
    pub fn need(self, name: &'a str) -> Self {
        self.need_when(name, "")
    }

    /// Like [`Cursor::need`], with a `condition` that completes "is required", as in "when `type`
    /// is `Localhost`".
    pub fn need_when(self, name: &'a str, condition: &str) -> Self {
        let held = self.get(name);
        if !held.is_unset_or_empty() {
            return held;
        }
        // Decoding drops a map without values, but the user can see it. So the finding names the
        // fields that the map lacks, and not the map itself.
        let written = held.or_empty_value();
        let field = if written.node().is_some_and(Node::is_map) {
            written
        } else {
            held
        };
        if field.is_unset_or_empty() && self.is_set() {
            field.report_missing(condition);
        }
        field.unless_empty()
    }

    /// Like [`Cursor::need_when`], but an empty value will do.
    pub fn need_allowing_empty(self, name: &'a str, condition: &str) -> Self {
        let field = self.get(name);
        if !field.is_set() && self.is_set() {
            field.report_missing(condition);
        }
        field
    }

    /// Reports an empty value in a field that may be left out.
    pub fn not_empty(self) -> Self {
        if self.is_unset_or_empty() && self.is_set() {
            self.report(
                &FIELD_REQUIRED,
                format!("{} cannot be empty", self.subject()),
            )
            .help("give it a value, or remove it");
        }
        self.unless_empty()
    }

    /// Reports a string that holds nothing but white space.
    pub fn not_blank(self) -> Self {
        if self.is_set() && self.text().trim().is_empty() {
            self.report_missing("");
        }
        self
    }

    pub fn report_missing(self, condition: &str) {
        let name = quoted(self.name());
        let condition = if condition.is_empty() {
            String::new()
        } else {
            format!(" {condition}")
        };
        let (problem, help) = match self.or_empty_value().node().map(|node| node.value()) {
            None | Some(Value::Map) => ("is required", format!("add {name}")),
            Some(Value::List) => ("needs at least one item", "add an item".to_owned()),
            Some(Value::Int(_)) => ("cannot be 0", "give it a value above 0".to_owned()),
            Some(_) => ("cannot be empty", "give it a value".to_owned()),
        };
        self.report(&FIELD_REQUIRED, format!("{name} {problem}{condition}"))
            .help(help);
    }

    /// Reports that it has none of these fields.
    pub fn lacks_one_of(self, names: &[&str]) {
        if self.is_set() {
            let choices = alternatives(names.iter().copied());
            self.report(
                &FIELD_REQUIRED,
                format!("{} needs {choices}", self.subject()),
            )
            .help("add one of them");
        }
    }
}
