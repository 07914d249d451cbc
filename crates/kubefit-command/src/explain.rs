//! `kubefit explain`.

use clap::Args;
use kubefit::RuleDescription;

use crate::{Context, Failure, Verdict};

#[derive(Args)]
pub(crate) struct Explain {
    /// A rule's name, as findings show it in brackets
    rule: Option<String>,
}

impl Explain {
    pub fn run(self, context: &Context<'_>) -> Result<Verdict, Failure> {
        context.print(&match self.rule {
            Some(name) => RuleDescription::named(&name)?.page(),
            None => RuleDescription::table(),
        })?;
        Ok(Verdict::Passed)
    }
}
