//! `kubefit snapshot`.

use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use kubefit_workspace::{Connection, Failure};

use crate::{Context, Verdict};

#[derive(Args)]
pub(crate) struct Snapshot {
    /// The kubeconfig's context [default: the current one]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    context: Option<String>,
}

impl Snapshot {
    pub fn run(&self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let connection = Connection {
            context: self.context.clone(),
        };
        let snapshot = kubefit_workspace::Snapshot::take(context.host, &connection)?;
        if !snapshot.unread.is_empty() {
            let unread = snapshot.unread.join(", ");
            context.warn(&[format!(
                "the snapshot lacks what could not be read, and a check against it will say so: {unread}"
            )])?;
        }
        context.answer(&snapshot.text())
    }
}
