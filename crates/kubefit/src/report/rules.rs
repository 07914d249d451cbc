//! The rules' documentation.

use kubefit_model::{Rule, Severity, Sort, closest};
use serde::Serialize;

use super::severity_name;
use crate::rules::{all_rules, rule_named};
use crate::why::elsewhere;
use crate::{Checker, Options, OptionsError};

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
    /// What kubectl, the server and other programs print for it. `…` and words in capitals stand for what varies.
    pub messages: Vec<String>,
}

impl From<&Rule> for RuleDescription {
    fn from(rule: &Rule) -> Self {
        let documentation = rule.documentation();
        let summary = documentation
            .lines()
            .take_while(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        let messages = rule.symptoms.iter().flat_map(|symptom| symptom.messages);
        Self {
            messages: messages.map(|message| readable(message)).collect(),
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

    /// It also knows the causes of `why` that no check reports.
    pub fn named(name: &str) -> Result<Self, OptionsError> {
        let other = || elsewhere::RULES.into_iter().find(|rule| rule.name == name);
        rule_named(name)
            .or_else(other)
            .map(Self::from)
            .ok_or_else(|| {
                OptionsError(
                    match closest(name, all_rules().iter().map(|rule| rule.name)) {
                        Some(near) => format!("unknown rule `{name}`: did you mean `{near}`?"),
                        None => format!("unknown rule `{name}`: `kubefit explain` lists them"),
                    },
                )
            })
    }

    /// The rules that an error leads to, or else those that have these words, the best first. No words give all.
    pub fn search(query: &str) -> Vec<Self> {
        let words: Vec<_> = words_of(query).collect();
        if words.is_empty() {
            return Self::all();
        }
        let causes = Checker::new(Options::default()).map(|it| it.why(query, &[]).causes);
        let causes = causes.unwrap_or_default();
        let phrase = words.join(" ");
        let rank = |rule: &Self| {
            if !causes.is_empty() {
                return causes.iter().position(|cause| cause.rule == rule.name);
            }
            let plain = |text: &str| words_of(text).collect::<Vec<_>>().join(" ");
            let messages = plain(&rule.messages.join(" "));
            let all = [rule.name, &plain(&rule.documentation), &messages].join(" ");
            let signs = [
                rule.name.contains(&phrase) || messages.contains(&phrase),
                all.contains(&phrase),
                words.iter().all(|word| all.contains(word)),
            ];
            signs.iter().position(|sign| *sign)
        };
        let rules = all_rules()
            .into_iter()
            .chain(elsewhere::RULES)
            .map(Self::from);
        let mut found: Vec<_> = rules
            .filter_map(|rule| Some((rank(&rule)?, rule)))
            .collect();
        found.sort_on(|(rank, _)| *rank);
        found.into_iter().map(|(_, rule)| rule).collect()
    }

    /// Each rule on a line of its own.
    pub fn table(rules: &[Self]) -> String {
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
        if !self.messages.is_empty() {
            page += "\nA failed deploy shows it as:\n\n";
            page.extend(self.messages.iter().map(|it| format!("    {it}\n")));
        }
        page
    }
}

/// A symptom's message with its slots spelt out.
fn readable(message: &str) -> String {
    let part = |(index, part): (usize, &str)| match part {
        _ if index % 2 == 0 => part.to_owned(),
        "_" => "…".to_owned(),
        "needed" | "webhook" => "NAME".to_owned(),
        "member" => "FIELD".to_owned(),
        _ => part.to_ascii_uppercase(),
    };
    message.split(['{', '}']).enumerate().map(part).collect()
}

/// In lower case, and without the punctuation around them.
fn words_of(text: &str) -> impl Iterator<Item = String> {
    let words = text.split_whitespace();
    let words = words.map(|word| word.trim_matches(|it: char| !it.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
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
