//! Each suite puts one kind of question to both kubefit and a server.

mod bundles;
mod migrations;
mod mutations;
mod objects;
mod script;

use anyhow::Result;
use clap::{Args, ValueEnum};

use crate::harness::Session;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Suite {
    /// The valid and invalid objects
    Fixtures,
    /// The examples in the rules' documentation
    Examples,
    /// Seeded edits of the valid objects
    Mutations,
    /// Bundles, applied for real by kubectl and Helm
    Bundles,
    /// A plan's apply.sh
    Script,
    /// Old objects and their migrated forms, which have to read back the same
    Migrations,
}

impl Suite {
    pub fn run(self, session: &Session, selection: &Selection) -> Result<Tally> {
        match self {
            Self::Fixtures => objects::fixtures(session, selection),
            Self::Examples => objects::examples(session, selection),
            Self::Bundles => bundles::run(session, selection),
            Self::Script => script::run(session, selection),
            Self::Migrations => migrations::run(session, selection),
            Self::Mutations => mutations::run(session, selection),
        }
    }
}

#[derive(Args)]
pub struct Selection {
    /// Run only the cases whose name contains this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// The seed of the mutations
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many mutations to try
    #[arg(long, default_value_t = 300)]
    count: usize,
}

impl Selection {
    fn includes(&self, name: &str) -> bool {
        self.only.as_ref().is_none_or(|part| name.contains(part))
    }
}

#[derive(Default)]
pub struct Tally {
    pub cases: usize,
    pub gaps: Vec<String>,
}

impl Tally {
    /// Counts a case. The evidence, who said what, is kept if they do not agree.
    fn record(&mut self, name: &str, agrees: bool, evidence: &[(&str, &str)]) {
        self.cases += 1;
        if !agrees {
            let line = |(who, what): &(&str, &str)| {
                format!(
                    "\n  {who:>8}: {}",
                    what.trim().replace('\n', "\n            ")
                )
            };
            self.gaps.push(format!(
                "{name}{}",
                evidence.iter().map(line).collect::<String>()
            ));
        }
    }
}
