//! Quantities and percentages.

use kubefit_api::Quantity;
use kubefit_model::quoted;
use kubefit_yaml::Value;

use super::checks::VALUE_OUT_OF_RANGE;
use super::format::VALUE_INVALID;
use super::warnings::SETTING_MISLEADING;
use crate::inspection::{Cursor, repair};

impl Cursor<'_> {
    /// A quantity in thousandths, to which the server rounds up the amounts of resources.
    pub fn millis(self) -> Option<i128> {
        self.quantity().map(Quantity::milli_value)
    }

    /// A number or a string, as a message shows it: as it is written, if it is.
    pub fn shown(self) -> String {
        let written = self.as_written().node().or(self.node());
        match written.map(|node| (node.value(), node.raw())) {
            Some((Value::Str(text), _)) => quoted(text),
            Some((Value::Int(number), "")) => format!("`{number}`"),
            Some((Value::Bool(flag), "")) => format!("`{flag}`"),
            Some((_, raw)) => quoted(raw),
            None => "`0`".to_owned(),
        }
    }

    pub fn amount_not_negative(self) -> Self {
        self.amount_must(
            self.millis().is_none_or(|amount| amount >= 0),
            "zero or more",
        )
    }

    pub fn amount_positive(self) -> Self {
        self.amount_must(self.millis().is_none_or(|amount| amount > 0), "above zero")
    }

    pub fn amount_whole(self) -> Self {
        self.amount_must(
            self.millis().is_none_or(|amount| amount % 1000 == 0),
            "a whole number",
        )
    }

    /// Reads as unset afterwards if the condition fails. `wanted` completes "must be".
    pub fn amount_must(self, holds: bool, wanted: &str) -> Self {
        if holds {
            return self;
        }
        self.report(
            &VALUE_OUT_OF_RANGE,
            format!("{} cannot be {}", self.subject(), self.shown()),
        )
        .help(format!("make it {wanted}"));
        self.unset()
    }

    /// Warns about an amount of memory or storage that is no whole number of bytes.
    pub fn whole_bytes(self) {
        if self.millis().is_some_and(|amount| amount % 1000 != 0) {
            let help = match self.as_written().text().strip_suffix('m') {
                Some(number) => format!(
                    "`m` means thousandths: did you mean {}?",
                    quoted(&format!("{number}Mi"))
                ),
                None => "use a whole number of a smaller unit".to_owned(),
            };
            self.report(
                &SETTING_MISLEADING,
                format!("{} is not a whole number of bytes", self.shown()),
            )
            .help(help);
        }
    }

    /// Reports a number in quotes, in a field that reads a string as `what`. It is unset afterwards
    /// if it was one.
    pub fn not_quoted_number(self, what: &str) -> Self {
        let Some(number) = self
            .text()
            .parse::<i32>()
            .ok()
            .filter(|number| number.to_string() == self.text())
        else {
            return self;
        };
        self.report(
            &VALUE_INVALID,
            format!(
                "in quotes, {} is read as {what} and not as a number",
                self.shown()
            ),
        )
        .help("remove the quotes")
        .fix(
            "remove the quotes",
            repair::replace(self, i64::from(number)),
        );
        self.unset()
    }

    /// Checks a number of pods or a percentage of them, and returns the figure if it is set and
    /// valid.
    pub fn count_or_percent(self, most_percent: i64) -> Option<i64> {
        let Some(text) = self.text_if_set() else {
            return self.not_negative().int();
        };
        self.not_quoted_number("a percentage").if_set()?;
        let digits = text
            .strip_suffix('%')
            .filter(|rest| !rest.is_empty() && rest.bytes().all(|c| c.is_ascii_digit()));
        let Some(digits) = digits else {
            self.refuse(
                "a string here must be a percentage",
                "write a whole number without quotes, or one such as `25%`",
            );
            return None;
        };
        let percent = digits.parse().unwrap_or(i64::MAX);
        self.amount_must(percent <= most_percent, "`100%` or less")
            .is_set()
            .then_some(percent)
    }
}
