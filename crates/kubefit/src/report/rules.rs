//! The rules' documentation.

use kubefit_model::{Rule, Severity, closest};
use serde::Serialize;

use super::severity_name;
use crate::OptionsError;
use crate::rules::{all_rules, rule_named};

/// A rule as its users read about it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RuleDescription {
    pub name: &'static str,
    /// What its findings usually are.
    pub severity: Severity,
    /// One sentence, in Markdown.
    pub summary: String,
    /// What the rule finds, why it matters and what to do, in Markdown. It starts with the summary.
    pub documentation: String,
}

impl From<&Rule> for RuleDescription {
    fn from(rule: &Rule) -> Self {
        let documentation = rule.documentation();
        let summary = documentation
            .lines()
            .take_while(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        Self {
            name: rule.name,
            severity: rule.severity,
            summary,
            documentation,
        }
    }
}

impl RuleDescription {
    /// Sorted by name.
    pub fn all() -> Vec<Self> {
        all_rules().into_iter().map(Self::from).collect()
    }

    pub fn named(name: &str) -> Result<Self, OptionsError> {
        rule_named(name).map(Self::from).ok_or_else(|| {
            OptionsError(
                match closest(name, all_rules().iter().map(|rule| rule.name)) {
                    Some(near) => format!("unknown rule `{name}`: did you mean `{near}`?"),
                    None => format!("unknown rule `{name}`: `kubefit explain` lists them"),
                },
            )
        })
    }

    /// Every rule on a line of its own.
    pub fn table() -> String {
        let rules = Self::all();
        let width = rules
            .iter()
            .map(|rule| rule.name.len())
            .max()
            .unwrap_or_default();
        let row = |rule: &Self| {
            format!(
                "{:width$}  {:7}  {}\n",
                rule.name,
                severity_name(rule.severity),
                rule.summary
            )
        };
        rules.iter().map(row).collect()
    }

    /// The documentation for a terminal: examples are indented under a caption instead of fenced.
    pub fn page(&self) -> String {
        let mut page = format!("{} ({})\n\n", self.name, severity_name(self.severity));
        let mut is_in_example = false;
        for line in self.documentation.lines() {
            if let Some(fence) = line.strip_prefix("```") {
                is_in_example = !is_in_example;
                page += &caption(fence);
            } else {
                page += if is_in_example && !line.is_empty() {
                    "    "
                } else {
                    ""
                };
                page += line;
                page += "\n";
            }
        }
        page
    }
}

/// Words a fence such as `yaml bad kubernetes=1.21`.
fn caption(fence: &str) -> String {
    let words: Vec<_> = fence.split_whitespace().collect();
    let (verdict, options) = match words.as_slice() {
        [_, "bad", "plan"] => return "Reported by `kubefit plan`:\n\n".to_owned(),
        [_, "bad", "first-installed"] => {
            return "Reported if the first object is installed:\n\n".to_owned();
        }
        [_, "bad", "carriage-returns"] => {
            return "Reported if saved with such line ends:\n\n".to_owned();
        }
        [_, "bad", options @ ..] => ("Reported", options),
        [_, "good", options @ ..] => ("Fine", options),
        _ => return String::new(),
    };
    let flags: String = options
        .iter()
        .map(|option| format!(" --{}", option.replace('=', " ")))
        .collect();
    format!(
        "{verdict}{}{flags}:\n\n",
        if flags.is_empty() { "" } else { " with" }
    )
}
