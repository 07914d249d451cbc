//! Cron schedules.

use kubefit_model::{quoted, rule};

use crate::vocabulary::format::{Format, Verdict, ensure};

rule! {
    /// A CronJob's schedule cannot be read.
    ///
    /// A schedule has five fields: minute, hour, day of the month, month and day of the week. There
    /// is none for seconds, and Sunday is `0` or `sun`, never `7`. Macros such as `@daily` and
    /// `@every 90m` work too. A time zone belongs in `timeZone`.
    ///
    /// ```yaml bad
    /// apiVersion: batch/v1
    /// kind: CronJob
    /// metadata: {name: report}
    /// spec:
    ///   schedule: 0 6 * * 7
    ///   jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: run, image: report}]}}}}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: batch/v1
    /// kind: CronJob
    /// metadata: {name: report}
    /// spec:
    ///   schedule: 0 6 * * sun
    ///   jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: run, image: report}]}}}}
    /// ```
    pub(crate) SCHEDULE_INVALID = "schedule-invalid", Error
    symptom {
        messages: &["spec.schedule: Invalid value"],
        cause: "the CronJob's schedule cannot be read{detail}",
        remedy: "write five fields, with no seconds and with Sunday as `0`, and put a time zone in `timeZone`",
    }
}

pub(super) static SCHEDULE: Format = Format {
    rule: &SCHEDULE_INVALID,
    test: schedule,
    advice: "write minute, hour, day, month and weekday, as in `30 6 * * mon-fri`, or a macro such \
        as `@daily`",
};

struct Field {
    what: &'static str,
    least: u64,
    most: u64,
    /// The names of the values from `least` on.
    names: &'static str,
}

const FIELDS: [Field; 5] = [
    Field {
        what: "minute",
        least: 0,
        most: 59,
        names: "",
    },
    Field {
        what: "hour",
        least: 0,
        most: 23,
        names: "",
    },
    Field {
        what: "day of the month",
        least: 1,
        most: 31,
        names: "",
    },
    Field {
        what: "month",
        least: 1,
        most: 12,
        names: "jan feb mar apr may jun jul aug sep oct nov dec",
    },
    Field {
        what: "day of the week",
        least: 0,
        most: 6,
        names: "sun mon tue wed thu fri sat",
    },
];

fn schedule(text: &str) -> Verdict {
    if let Some(interval) = text.strip_prefix("@every ") {
        return ensure(
            is_duration(interval),
            "the interval is not a duration such as `1h30m`",
        );
    }
    if let Some(name) = text.strip_prefix('@') {
        let is_known = matches!(
            name,
            "yearly" | "annually" | "monthly" | "weekly" | "daily" | "midnight" | "hourly"
        );
        return ensure(is_known, "there is no such macro");
    }
    let count = text.split_whitespace().count();
    if count != FIELDS.len() {
        return Err(format!("it needs 5 fields, and has {count}"));
    }
    text.split_whitespace()
        .zip(&FIELDS)
        .try_for_each(|(list, field)| {
            list.split(',')
                .filter(|term| !term.is_empty())
                .try_for_each(|term| field.check(term))
        })
}

impl Field {
    fn check(&self, term: &str) -> Verdict {
        let (range, step) = term.split_once('/').unwrap_or((term, "1"));
        ensure(
            step.parse::<u64>().is_ok_and(|step| step > 0),
            "a step after `/` must be a number above 0",
        )?;
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        if matches!(first, "*" | "?") {
            return Ok(());
        }
        ensure(
            self.value(first)? <= self.value(last)?,
            "a range runs backwards",
        )
    }

    fn value(&self, text: &str) -> Result<u64, String> {
        let named = || {
            self.names
                .split_whitespace()
                .zip(self.least..)
                .find(|(name, _)| name.eq_ignore_ascii_case(text))
        };
        let number = text
            .parse()
            .ok()
            .or_else(|| named().map(|(_, number)| number));
        number
            .filter(|number| (self.least..=self.most).contains(number))
            .ok_or_else(|| {
                format!(
                    "the {} goes from {} to {}, so it cannot be {}",
                    self.what,
                    self.least,
                    self.most,
                    quoted(text)
                )
            })
    }
}

fn is_duration(text: &str) -> bool {
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut numbers = text
        .split(|c| !is_numeric(c))
        .filter(|part| !part.is_empty());
    let mut units = text.split(is_numeric).filter(|part| !part.is_empty());
    text == "0"
        || (text.starts_with(is_numeric)
            && !text.ends_with(is_numeric)
            && numbers.all(|number| number != "." && number.matches('.').count() < 2)
            && units.all(|unit| matches!(unit, "ns" | "us" | "µs" | "μs" | "ms" | "s" | "m" | "h")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_schedules_as_the_server_does() {
        for text in [
            "* * * * *",
            "*/5 0-23/2 ? JAN,dec Mon-fri",
            " 5/10  1 1 1 0 ",
            "@daily",
            "@every 1h30m",
            "@every .5s",
        ] {
            assert_eq!(schedule(text), Ok(()), "{text}");
        }
        for text in [
            "* * * *",
            "0 * * * * *",
            "60 * * * *",
            "* * 0 * *",
            "* * * * 7",
            "*/0 * * * *",
            "5-1 * * * *",
            "* * L * *",
            "@reboot",
            "@every 1d",
            "@every 5",
        ] {
            assert!(schedule(text).is_err(), "{text}");
        }
    }
}
