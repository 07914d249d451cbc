//! Strings that must have a certain form.

use kubefit_api::names::prefix_of;
pub(crate) use kubefit_api::names::{Verdict, ensure};
use kubefit_model::{Rule, quoted, rule};

use crate::inspection::Cursor;

rule! {
    /// A value does not have the form that its field needs, such as an IP address, a path or a percentage.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports: [{port: 80}]
    ///   externalIPs: [192.0.2.300]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports: [{port: 80}]
    ///   externalIPs: [192.0.2.30]
    /// ```
    pub(crate) VALUE_INVALID = "value-invalid", Error
    symptom {
        messages: &["{path}: Invalid value"],
        cause: "{field} has a value that the server does not take{detail}",
        remedy: "correct the value",
    }
    symptom {
        messages: &["{path}: Invalid value … must contain at least one letter"],
        cause: "{field} is a number in quotes, which the server takes for the name of a port",
        remedy: "take the quotes off",
    }
}

pub(crate) struct Format {
    pub rule: &'static Rule,
    pub test: fn(&str) -> Verdict,
    /// What to write instead.
    pub advice: &'static str,
}

impl Format {
    pub fn accepts(&self, text: &str) -> bool {
        (self.test)(text).is_ok()
    }
}

/// Whether it is a JSON object or list, as the bracket says, or else `null`, which Go reads as
/// either.
pub(crate) fn is_json_opening_with(bracket: char, text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
        && text.trim_start().starts_with([bracket, 'n'])
}

impl Cursor<'_> {
    /// Reads as unset afterwards if the string has another form, so that nothing further is
    /// reported on it.
    pub fn is(self, format: &Format) -> Self {
        match self.text_if_set().map(format.test) {
            // A default is valid, or it copies a value that is checked where it is written.
            Some(Err(fault)) if !self.is_default() => {
                self.refuse_as(format.rule, &fault, format.advice)
            }
            _ => self,
        }
    }

    /// Checks the start of a name. The server appends to it, so it may end with a dash.
    pub fn is_prefix_of(self, format: &Format) -> Self {
        if prefix_of(format.test, self.text()).is_ok() {
            self
        } else {
            self.is(format)
        }
    }

    pub fn each_is(self, format: &Format) -> Self {
        for item in self.items() {
            item.is(format);
        }
        self
    }

    /// Reports a string as invalid. `fault` says why, as in "it contains `..`".
    pub fn refuse(self, fault: &str, advice: &str) -> Self {
        self.refuse_as(&VALUE_INVALID, fault, advice)
    }

    pub fn refuse_as(self, rule: &'static Rule, fault: &str, advice: &str) -> Self {
        let message = match self.text() {
            "" if self.is_key() => "a key cannot be empty".to_owned(),
            "" => format!("{} cannot be empty", self.subject()),
            text if self.is_key() => format!("the key {} is not valid: {fault}", quoted(text)),
            text => format!("{} cannot be {}: {fault}", self.subject(), quoted(text)),
        };
        self.report(rule, message).help(advice);
        self.unset()
    }
}
