//! `kubefit explain`.

use clap::Args;
use kubefit::RuleDescription;
use kubefit_workspace::Failure;

use crate::{Context, Verdict};

#[derive(Args)]
pub(crate) struct Explain {
    /// A name as findings show it in brackets, such as api-removed
    rule: Option<String>,
}

impl Explain {
    pub fn run(&self, context: &Context<'_>) -> Result<Verdict, Failure> {
        context.answer(&match &self.rule {
            None => RuleDescription::table(),
            Some(name) => RuleDescription::named(name)?.page(),
        })
    }
}
