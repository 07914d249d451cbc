//! Fields and values that rule each other out.

use kubefit_model::{quoted, rule};

use crate::inspection::Cursor;

rule! {
    /// A field is set where another setting rules it out.
    ///
    /// Either the two are alternatives, or the field has a meaning only in another mode. Remove one
    /// of them.
    ///
    /// ```yaml bad
    /// apiVersion: policy/v1
    /// kind: PodDisruptionBudget
    /// metadata: {name: web}
    /// spec: {minAvailable: 1, maxUnavailable: 1}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: policy/v1
    /// kind: PodDisruptionBudget
    /// metadata: {name: web}
    /// spec: {maxUnavailable: 1}
    /// ```
    pub(crate) FIELD_CONFLICT = "field-conflict", Error
    symptom {
        messages: &[
            "{path}: Forbidden",
            "{path}: Invalid value … may not be specified when",
            "{path}: Invalid value … cannot be both set",
            "{path}: Invalid value … cannot set both",
            "{path}: Invalid value … cannot be 0",
            "{path}: Required value … cannot be 0 when",
            "{path}: Invalid value … can only",
            "{path}: Invalid value … only allowed for",
            "{path}: Invalid value … must match `",
            "{path}: Invalid value … must not be specified",
            "{path}: Invalid value … cannot both be",
            "{path}: Invalid value … can not be set",
            "{path}: Invalid value … cannot set to",
            "{path}: Invalid value … conflicting scopes",
            "{path}: Invalid value … cannot apply to",
            "{path}: Invalid value … must not contain both",
            "{path}: Invalid value … 0 when `maxSurge` is 0",
            "{path}: Invalid value … is present, must not specify other",
            "{path}: Invalid value … cannot set `",
            "{path}: Invalid value … may not have",
            "{path}: Invalid value … may only be",
            "{path}: Invalid value … may not be set",
            "{path}: Invalid value … must not be set",
            "{path}: Invalid value … must be empty when",
            "{path}: Invalid value … mutually exclusive",
            "{path}: Invalid value … operator must be Exists when",
            "{path}: Invalid value … effect must be 'NoExecute' when",
        ],
        cause: "{field} is set where another setting rules it out{detail}",
        remedy: "remove one of the two; if the manifest has only one, the other is left over in the cluster, so set it \
            to `null`",
        perhaps: "the other setting is in the object that the cluster has, as a default or from an earlier apply, and \
            the update keeps it",
    }
    symptom {
        messages: &["{path}: Invalid value … `selector` not auto-generated", "controller-uid]: Invalid value"],
        cause: "a Job has a selector or labels that only the server sets, usually left over from an export",
        remedy: "remove its `selector` and the labels with `controller-uid`, or set `manualSelector: true`",
    }
    symptom {
        messages: &["{path}: Forbidden … feature gate", "{path}: Forbidden … feature-gate"],
        cause: "{field} needs a feature gate that is off in the cluster's release{detail}",
        remedy: "remove the field, switch the gate on, or upgrade the cluster",
        cluster: "the gate is off in the cluster: give its release, and its gates as `featureGates`",
    }
}

impl<'a> Cursor<'a> {
    /// Reports it if it is set. `condition` completes "cannot be set", as in "when `type` is
    /// `Recreate`".
    pub fn forbid(self, condition: &str) {
        if self.is_set() {
            let name = quoted(self.name());
            self.report(&FIELD_CONFLICT, format!("{name} cannot be set {condition}"))
                .help(format!("remove {name}"));
        }
    }

    /// Reports a value that another setting rules out. `condition` completes "cannot be `value`".
    pub fn conflicts(self, condition: &str, advice: &str) {
        self.report(
            &FIELD_CONFLICT,
            format!("{} cannot be {} {condition}", self.subject(), self.shown()),
        )
        .help(advice);
    }

    /// Reports it if both are set.
    pub fn excludes(self, other: Self) {
        if self.is_set() && other.is_set() {
            let (name, other_name) = (quoted(self.name()), quoted(other.name()));
            self.report(
                &FIELD_CONFLICT,
                format!("{name} cannot be set together with {other_name}"),
            )
            .help("keep one of the two")
            .related(other.place(), format!("{other_name} is set here"));
        }
    }

    /// The first of these fields that is set. Any further one is reported.
    pub fn at_most_one_of(self, names: &[&str]) -> Option<(&'a str, Self)> {
        let mut chosen = self.fields().filter(|(name, _)| names.contains(name));
        let first = chosen.next()?;
        chosen.for_each(|(_, further)| further.excludes(first.1));
        Some(first)
    }

    pub fn exactly_one_of(self, names: &[&str]) -> Option<(&'a str, Self)> {
        let chosen = self.at_most_one_of(names);
        if chosen.is_none() {
            self.lacks_one_of(names);
        }
        chosen
    }

    /// Like [`Cursor::exactly_one_of`] for two fields, which the caller has already read.
    pub fn either(self, first: Self, second: Self) {
        second.excludes(first);
        if !first.is_set() && !second.is_set() {
            self.lacks_one_of(&[first.name(), second.name()]);
        }
    }

    /// In this list `*` stands for everything, so any other item beside it is refused.
    pub fn wildcard_alone(self) -> Self {
        if let Some(wildcard) = self
            .items()
            .find(|item| item.text() == "*")
            .filter(|_| self.count() > 1)
        {
            wildcard.conflicts("beside other items", "keep either `*` or the others");
        }
        self
    }
}
