//! The text of `--help`.

use crate::SUBCOMMANDS;
use crate::arguments::{Flag, Subcommand};

pub(crate) fn overview() -> String {
    let subcommands = columns(
        SUBCOMMANDS
            .iter()
            .map(|subcommand| (subcommand.name.into(), subcommand.about.into()))
            .collect(),
    );
    format!(
        "Tells whether Kubernetes manifests will apply on a given release, without a cluster.

Usage: kubefit COMMAND [FLAGS] [PATH]...

Commands:
{subcommands}
`kubefit COMMAND --help` lists a command's flags, and `kubefit --version` prints the version.
Exit codes: 0 no errors, 1 errors found, 2 could not run.
"
    )
}

pub(crate) fn page(subcommand: &Subcommand) -> String {
    let Subcommand {
        name,
        about,
        operands: (operands, meaning),
        ..
    } = subcommand;
    let flags = columns(subcommand.all_flags().map(row).collect());
    format!("{about}.\n\nUsage: kubefit {name} [FLAGS] {operands}\n\n{meaning}.\n\nFlags:\n{flags}")
}

fn row(flag: &Flag) -> (String, String) {
    let short = flag
        .short
        .map(|short| format!("{short},"))
        .unwrap_or_default();
    let help = match flag.choices {
        [] => flag.help.to_owned(),
        [default, others @ ..] => {
            format!("{}:\n{default} (default), {}", flag.help, others.join(", "))
        }
    };
    (
        format!("{short:3} {} {}", flag.long, flag.value.unwrap_or_default()),
        help,
    )
}

fn columns(rows: Vec<(String, String)>) -> String {
    let width = rows
        .iter()
        .map(|(left, _)| left.len())
        .max()
        .unwrap_or_default();
    let line_break = format!("\n  {:width$}  ", "");
    rows.iter()
        .map(|(left, right)| format!("  {left:width$}  {}\n", right.replace('\n', &line_break)))
        .collect()
}
