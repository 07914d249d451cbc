//! `kubefit explain`.

use clap::Args;
use kubefit::RuleDescription;
use kubefit_workspace::Failure;

use crate::{Context, Verdict};

#[derive(Args)]
pub(crate) struct Explain {
    /// A name as findings show it in brackets, such as api-removed, or some words of an error
    #[arg(value_name = "RULE_OR_WORDS")]
    rule: Vec<String>,
}

impl Explain {
    pub fn run(&self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let query = self.rule.join(" ");
        let is_name = query.contains('-') && !query.contains(char::is_whitespace);
        let rules = match RuleDescription::named(&query) {
            Ok(rule) => vec![rule],
            Err(unknown) if is_name => return Err(unknown.into()),
            Err(_) => RuleDescription::search(&query),
        };
        if rules.is_empty() {
            // The words are not repeated, since a pasted error may quote a Secret.
            return Err(Failure::new(
                "no rule has these words: `kubefit explain` lists them all, and `kubefit why` reads a log",
            ));
        }
        context.answer(&match rules.as_slice() {
            [rule] => rule.page(),
            _ => RuleDescription::table(&rules),
        })
    }
}
