//! Limits on numbers and on lengths.

use kubefit_model::rule;

use crate::inspection::Cursor;

rule! {
    /// A number is too small or too large, or a text or list is too long.
    ///
    /// The bound may come from another field, or from that field's default.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports: [{port: 80800}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports: [{port: 8080}]
    /// ```
    pub(crate) VALUE_OUT_OF_RANGE = "value-out-of-range", Error
    symptom {
        messages: &[
            "{path}: Too long",
            "{path}: Too many",
            "{path}: Invalid value … must be between",
            "{path}: Invalid value … must be greater than",
            "{path}: Invalid value … must be less than",
            "{path}: Invalid value … must be a number between",
            "{path}: Invalid value … must be in the range",
            "{path}: Invalid value … must be positive",
            "{path}: Invalid value … must not have more than",
            "{path}: Invalid value … should not be greater than",
            "{path}: Invalid value … must be a positive",
            "{path}: Invalid value … must be an integer",
            "{path}: Invalid value … is greater than",
            "{path}: Invalid value … is less than",
            "{path}: Invalid value … must be 1",
            "{path}: Invalid value … must be at least",
            "{path}: Invalid value … must not be greater than",
            "{path}: Invalid value … must be non-negative",
            "{path}: Invalid value … must not be negative",
            "{path}: Invalid value … may not specify a duration",
            "{path}: Invalid value … in body should be greater than",
            "{path}: Invalid value … in body should be less than",
            "{path}: Invalid value … in body should be at",
            "{path}: Invalid value … in body should have at",
        ],
        cause: "{field} is too small, too large or too long{detail}",
        remedy: "keep it within the bound",
    }
    symptom {
        messages: &[
            "{path}: Invalid value: 0: must be between 1",
            "{path}: Invalid value: 0: must be in the range 1",
            "{path}: Invalid value: 0: must be positive",
        ],
        cause: "{field} is written as 0",
        remedy: "if so, choose a number from 1 up",
        rank: 2,
    }
}

impl Cursor<'_> {
    /// Reports a number outside the range, which includes both ends. It then reads as unset.
    pub fn between(self, least: i64, most: i64) -> Self {
        let Some(number) = self
            .int()
            .filter(|number| !(least..=most).contains(number) && !self.is_default())
        else {
            return self;
        };
        let allowed = if most == i64::MAX {
            format!("{least} or more")
        } else {
            format!("from {least} to {most}")
        };
        self.report(
            &VALUE_OUT_OF_RANGE,
            format!("{} cannot be {number}", self.subject()),
        )
        .help(format!(
            "use a number {}{allowed}",
            if most == i64::MAX { "that is " } else { "" }
        ));
        self.unset()
    }

    pub fn at_least(self, least: i64) -> Self {
        self.between(least, i64::MAX)
    }

    pub fn not_negative(self) -> Self {
        self.at_least(0)
    }

    /// Limits the items of a list or the entries of a map.
    pub fn at_most_items(self, most: usize) -> Self {
        let count = self.count();
        if count > most {
            self.report(
                &VALUE_OUT_OF_RANGE,
                format!(
                    "{} has {count} items, and the limit is {most}",
                    self.subject()
                ),
            )
            .help(format!("remove {}", count - most));
        }
        self
    }

    pub fn at_most_bytes(self, most: usize) -> Self {
        let length = self.text().len();
        if length > most {
            let message = format!(
                "{} is {length} bytes long, and the limit is {most}",
                self.subject()
            );
            self.report(&VALUE_OUT_OF_RANGE, message).help("shorten it");
        }
        self
    }

    /// Reports a number that is above the one in another field.
    pub fn not_above(self, bound: Self) -> Self {
        let (Some(amount), Some(most)) = (self.millis(), bound.millis()) else {
            return self;
        };
        if amount <= most {
            return self;
        }
        let (name, other) = (self.subject(), bound.subject());
        self.report(
            &VALUE_OUT_OF_RANGE,
            format!(
                "{name} is {}, which is above the {} of {other}",
                self.shown(),
                bound.shown()
            ),
        )
        .help(format!("lower {name}, or raise {other}"))
        .related(bound.place(), "the bound");
        self.unset()
    }
}
