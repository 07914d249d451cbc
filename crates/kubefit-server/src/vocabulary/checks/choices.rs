//! Strings that must be one of a few values.

use kubefit_api::Gate;
use kubefit_model::{alternatives, closest, quoted, rule};

use crate::inspection::{Cursor, repair};

rule! {
    /// A value is not among those that the field allows.
    ///
    /// Values are case-sensitive, and some exist only from a certain release on.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports: [{port: 80, protocol: tcp}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports: [{port: 80, protocol: TCP}]
    /// ```
    pub(crate) VALUE_UNSUPPORTED = "value-unsupported", Error
    symptom {
        messages: &[
            "{path}: Unsupported value",
            "{path}: Invalid value … must be one of",
            "{path}: Invalid value … must be either",
            "{path}: Invalid value … not a valid selector operator",
            "{path}: Invalid value … unsupported",
            "{path}: Invalid value … not supported",
            "{path}: Invalid value … must be '{_}' or '{_}'",
            "{path}: Invalid value … must include at least one of",
            "{path}: Invalid value … should be one of",
        ],
        cause: "{field} is not one of the values that it allows{detail}",
        remedy: "choose one of those: they are case-sensitive, and some exist only in later releases or a newer CRD",
        perhaps: "the cluster's release, or its CRD, allows other values than the one that they were checked against",
    }
    symptom {
        messages: &[r#"{path}: Unsupported value: """#],
        cause: "{field} is written as an empty text",
        remedy: "if so, give it one of those values, or remove it to get the default",
        rank: 2,
    }
}

impl Cursor<'_> {
    /// Reads as unset afterwards if the string is not allowed, so that nothing further is reported
    /// on it.
    pub fn one_of(self, allowed: &[&str]) -> Self {
        let Some(text) = self.text_if_set().filter(|text| !allowed.contains(text)) else {
            return self;
        };
        let choices = alternatives(allowed.iter().copied().filter(|choice| !choice.is_empty()));
        let help = match closest(text, allowed.iter().copied())
            .filter(|near| !near.is_empty() && !text.is_empty())
        {
            Some(near) if allowed.len() > 1 => {
                format!("did you mean `{near}`? The choices are {choices}")
            }
            _ => format!("use {choices}"),
        };
        let value = if text.is_empty() {
            "empty".to_owned()
        } else {
            quoted(text)
        };
        let mut finding = self.report(
            &VALUE_UNSUPPORTED,
            format!(
                "{} cannot be {value}",
                if self.is_key() {
                    "this key".to_owned()
                } else {
                    self.subject()
                }
            ),
        );
        finding.help(help);
        if let Some(meant) = allowed
            .iter()
            .find(|choice| choice.eq_ignore_ascii_case(text.trim()))
        {
            let edits = if self.is_key() {
                repair::rename(self, meant)
            } else {
                repair::replace(self, *meant)
            };
            finding.fix(format!("write `{meant}`"), edits);
        }
        self.unset()
    }

    /// Like [`Cursor::one_of`], but the last of the values is allowed only with a feature gate.
    pub fn one_of_gated(self, allowed: &[&str], gate: &Gate) -> Self {
        match allowed.split_last() {
            Some((last, others)) if self.text() == *last && !self.target().has_gate(gate) => {
                self.lacks_gate(gate, others)
            }
            _ => self.one_of(allowed),
        }
    }

    /// Reports a value that needs a feature which the cluster lacks.
    pub fn lacks_gate(self, gate: &Gate, allowed: &[&str]) -> Self {
        let message = format!(
            "{} cannot be {} on {}",
            self.subject(),
            self.shown(),
            self.target().release()
        );
        let choices = alternatives(allowed.iter().copied());
        self.report(&VALUE_UNSUPPORTED, message).help(format!(
            "use {choices}, or a cluster with the feature `{}`",
            gate.name
        ));
        self.unset()
    }

    pub fn each_one_of(self, allowed: &[&str]) -> Self {
        for item in self.items() {
            item.one_of(allowed);
        }
        self
    }
}
