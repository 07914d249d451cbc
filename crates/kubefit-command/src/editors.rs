//! `kubefit lsp` and `kubefit config-schema`.

use kubefit::Config;

use crate::arguments::{Flag, Subcommand};
use crate::{Failure, Verdict};

/// `npm/src/cli.ts` starts the server itself, so only the native program comes to run this.
pub(crate) const LSP: Subcommand = Subcommand {
    name: "lsp",
    about: "Run the language server, which comes with the npm package",
    operands: (
        "",
        "An editor starts it, and speaks the Language Server Protocol with it",
    ),
    flags: &[&[Flag::new(
        "--stdio",
        "Speak on standard input and output, which is the default",
    )]],
    run: |_, _| {
        Err(Failure(
            "the language server comes with the npm package: run `npx kubefit lsp --stdio`"
                .to_owned(),
        ))
    },
};

pub(crate) const CONFIG_SCHEMA: Subcommand = Subcommand {
    name: "config-schema",
    about: "Print the JSON Schema of .kubefit.yaml",
    operands: (
        "",
        "With it, an editor completes and checks the config file",
    ),
    flags: &[],
    run: |_, context| {
        context
            .print(&Config::json_schema())
            .map(|()| Verdict::Passed)
    },
};
