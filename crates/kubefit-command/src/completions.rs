//! `kubefit completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, Args, CommandFactory};
use clap_complete::Shell;
use kubefit_workspace::Failure;

use crate::arguments::{Arguments, is_switch};
use crate::{Context, Verdict};

#[derive(Args)]
pub(crate) struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(&self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let mut command =
            Arguments::command().mut_subcommands(|subcommand| subcommand.mut_args(with_offers));
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "kubefit", &mut script);
        context.answer(&String::from_utf8_lossy(&script))
    }
}

/// Offers the usual values of a word that accepts others too, or whose mistakes the engine explains better.
fn with_offers(word: Arg) -> Arg {
    match word.get_id().as_str() {
        "kubernetes" => word.value_parser(PossibleValuesParser::new(kubefit::releases())),
        "rule" => word.value_parser(PossibleValuesParser::new(
            kubefit::all_rules().iter().map(|rule| rule.name),
        )),
        _ if is_switch(&word) => word.action(ArgAction::SetTrue),
        _ => word,
    }
}
