//! Each suite puts one kind of question to both kubefit and a server.

mod bundles;
mod cluster;
mod defaults;
mod manifests;
mod messages;
mod migrations;
mod mutations;
mod objects;
mod script;
mod updates;

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};

use crate::harness::Session;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Suite {
    /// The valid and invalid objects
    Fixtures,
    /// The valid objects, which kubefit has to fill in as the server does
    Defaults,
    /// The examples in the rules' documentation
    Examples,
    /// The objects in --manifests, as they are written
    Manifests,
    /// Seeded edits of the valid objects
    Mutations,
    /// Bundles, applied for real by kubectl and Helm
    Bundles,
    /// Changes to objects that exist, applied for real by kubectl and Helm
    Updates,
    /// A plan's apply.sh
    Script,
    /// Old objects and their migrated forms, which have to read back the same
    Migrations,
    /// The command, with --cluster, a snapshot or --since
    Cluster,
}

impl Suite {
    pub fn run(self, session: &Session, selection: &Selection) -> Result<Tally> {
        match self {
            Self::Fixtures => objects::fixtures(session, selection),
            Self::Defaults => defaults::run(session, selection),
            Self::Examples => objects::examples(session, selection),
            Self::Manifests => manifests::run(session, selection),
            Self::Bundles => bundles::run(session, selection),
            Self::Updates => updates::run(session, selection),
            Self::Script => script::run(session, selection),
            Self::Migrations => migrations::run(session, selection),
            Self::Cluster => cluster::run(session, selection),
            Self::Mutations => mutations::run(session, selection),
        }
    }
}

#[derive(Args)]
pub struct Selection {
    /// Run only the cases whose name contains this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// The seed of the mutations and updates
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many mutations to try. A third as many updates are seeded
    #[arg(long, default_value_t = 300)]
    count: usize,
    /// Judge and mutate the manifests in this folder, in place of the fixtures
    #[arg(long, value_name = "FOLDER", value_parser = |text: &str| std::fs::canonicalize(text))]
    manifests: Option<PathBuf>,
}

impl Selection {
    /// The suites to run if none is named.
    pub fn suites(&self) -> Vec<Suite> {
        if self.manifests.is_some() {
            return vec![Suite::Manifests, Suite::Mutations];
        }
        let all = Suite::value_variants().iter().copied();
        all.filter(|suite| !matches!(suite, Suite::Manifests))
            .collect()
    }

    fn includes(&self, name: &str) -> bool {
        self.only.as_ref().is_none_or(|part| name.contains(part))
    }
}

#[derive(Default)]
pub struct Tally {
    pub cases: usize,
    pub gaps: Vec<String>,
    /// Only for the suites that ask whether kubefit has an error for just what the server refuses.
    pub accuracy: Option<Accuracy>,
}

#[derive(Default)]
pub struct Accuracy {
    refused: usize,
    caught: usize,
    accepted: usize,
    false_errors: usize,
}

impl Accuracy {
    fn record(&mut self, is_refused: bool, has_error: bool) {
        let (cases, errors) = if is_refused {
            (&mut self.refused, &mut self.caught)
        } else {
            (&mut self.accepted, &mut self.false_errors)
        };
        *cases += 1;
        *errors += usize::from(has_error);
    }
}

impl fmt::Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share = |part: usize, whole: usize, verdict: &str| match whole {
            0 => format!("0 of 0 {verdict}"),
            _ => format!(
                "{part} of {whole} {verdict} ({:.2}%)",
                100.0 * part as f64 / whole as f64
            ),
        };
        let caught = share(self.caught, self.refused, "refused");
        let wrong = share(self.false_errors, self.accepted, "accepted");
        write!(f, "caught {caught}, false errors on {wrong}")
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accuracy_counts_misses_and_false_errors_apart() {
        let mut accuracy = Accuracy::default();
        for (is_refused, has_error) in [
            (true, true),
            (true, true),
            (true, false),
            (false, true),
            (false, false),
        ] {
            accuracy.record(is_refused, has_error);
        }
        assert_eq!(
            accuracy.to_string(),
            "caught 2 of 3 refused (66.67%), false errors on 1 of 2 accepted (50.00%)"
        );
    }
}
