//! A plan as files: numbered manifests, and a POSIX script that applies them.

use std::fmt::Write;

use kubefit_apply::{Inventory, Item};
use kubefit_model::File;

use super::{Batch, Plan, Wait, manifest, runs};

const MARK: &str = "# Written by kubefit plan, which may replace this file.\n";
const SHEBANG: &str = "#!/bin/sh\n";

impl Plan {
    /// Whether a text is one of [`Plan::files`], of this plan or another. No other file may be overwritten.
    pub fn wrote(text: &str) -> bool {
        text.strip_prefix(SHEBANG).unwrap_or(text).starts_with(MARK)
    }
}

pub(super) fn files(
    inventory: &Inventory<'_>,
    batches: &[Batch<'_>],
    namespace: Option<&str>,
) -> Vec<File> {
    let mut files = Vec::new();
    let mut script = [SHEBANG, MARK, include_str!("prelude.sh")].concat();
    for (number, batch) in (1..).zip(batches) {
        let _ = write!(script, "\necho 'Stage {number} of {}'\n", batches.len());
        // `kubectl apply -n` refuses an object that names another namespace, so those go without the flag.
        let wants_flag = |item: &Item<'_>| match item.object.namespace() {
            _ if item.identity.namespace.is_empty() => None,
            Some(own) => (own != namespace?).then_some(false),
            None => namespace.map(|_| true),
        };
        let parts = runs(&batch.items, wants_flag);
        for (part, (wants_flag, items)) in (1..).zip(&parts) {
            let name = if parts.len() == 1 {
                format!("{number:02}.yaml")
            } else {
                format!("{number:02}-{part:02}.yaml")
            };
            let mode = if batch.server_side {
                " --server-side --force-conflicts"
            } else {
                ""
            };
            let flag = namespace_flag(namespace.filter(|_| *wants_flag == Some(true)));
            let _ = writeln!(script, "apply{mode}{flag} -f {name}");
            files.push(File::new(
                name,
                [MARK, &manifest::join(inventory, items)].concat(),
            ));
        }
        for wait in &batch.waits {
            let _ = writeln!(
                script,
                "# {}\n{}",
                wait.reason.replace(char::is_control, " "),
                command(wait)
            );
        }
    }
    files.push(File::new("apply.sh", script));
    files
}

fn command(wait: &Wait) -> String {
    let test = match wait.kind.as_str() {
        "CustomResourceDefinition" => "established",
        "APIService" => "available",
        "ServiceAccount" => "exists",
        "Pod" => "ready",
        "Deployment" => "rolled_out",
        // `rollout status` does not work for every kind and update strategy.
        _ => "has_ready_pod",
    };
    let object = quote(&format!("{}/{}", wait.kind.to_ascii_lowercase(), wait.name));
    format!(
        "wait_for {test} {object}{}",
        namespace_flag(wait.namespace.as_deref())
    )
}

fn namespace_flag(namespace: Option<&str>) -> String {
    namespace
        .map(|namespace| format!(" --namespace={}", quote(namespace)))
        .unwrap_or_default()
}

fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}
