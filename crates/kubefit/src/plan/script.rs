//! A plan as files: numbered manifests, and a POSIX script that applies them.

use std::fmt::Write;

use kubefit_apply::Item;
use kubefit_model::{File, printable};

use super::{Batch, Omission, Plan, Wait, joined, runs};

const MARK: &str = "# Written by kubefit plan, which may replace this file.";
const SHEBANG: &str = "#!/bin/sh";

impl Plan {
    /// Whether a text is one of [`Plan::files`], of this plan or another. No other file may be overwritten.
    pub fn wrote(text: &str) -> bool {
        text.lines().find(|line| *line != SHEBANG) == Some(MARK)
    }
}

/// What a plan's files are made of, apart from its stages.
pub(super) struct Script<'a> {
    /// The text of each object of the input.
    pub documents: &'a [String],
    pub namespace: Option<&'a str>,
    pub left_out: &'a [Omission],
    pub assumptions: &'a [String],
}

impl Script<'_> {
    pub fn files(&self, batches: &[Batch<'_>]) -> Vec<File> {
        let mut files = Vec::new();
        let mut script = format!("{SHEBANG}\n{MARK}\n{}", include_str!("prelude.sh"));
        script += &self.caveats();
        for (number, batch) in (1..).zip(batches) {
            let _ = write!(script, "\necho 'Stage {number} of {}'\n", batches.len());
            let parts = runs(&batch.items, |item| self.wants_namespace_flag(item));
            for (part, (wants_flag, items)) in (1..).zip(&parts) {
                let name = if parts.len() == 1 {
                    format!("{number:02}.yaml")
                } else {
                    format!("{number:02}-{part:02}.yaml")
                };
                let apply = if batch.server_side {
                    "apply_server_side"
                } else {
                    "apply"
                };
                let flag = namespace_flag(self.namespace.filter(|_| *wants_flag == Some(true)));
                let _ = writeln!(script, "{apply}{flag} -f {name}");
                files.push(File::new(
                    name,
                    format!("{MARK}\n{}", joined(self.documents, items)),
                ));
            }
            for wait in &batch.waits {
                let _ = writeln!(script, "# {}\n{}", printable(&wait.reason), command(wait));
            }
        }
        files.push(File::new("apply.sh", script));
        files
    }

    /// `kubectl apply -n` refuses an object that names another namespace. None if it makes no difference.
    fn wants_namespace_flag(&self, item: &Item<'_>) -> Option<bool> {
        match item.object.namespace() {
            _ if item.identity.namespace.is_empty() => None,
            Some(own) => (own != self.namespace?).then_some(false),
            None => self.namespace.map(|_| true),
        }
    }

    /// The lines that say what is left out and what is assumed, before anything is applied.
    fn caveats(&self) -> String {
        let mut lines = String::new();
        for omission in self.left_out {
            let _ = writeln!(
                lines,
                "left_out {}",
                quote(&printable(&omission.to_string()))
            );
        }
        if !self.left_out.is_empty() {
            lines += "stop_unless_incomplete_is_allowed\n";
        }
        for assumption in self.assumptions {
            let _ = writeln!(lines, "assumes {}", quote(&printable(assumption)));
        }
        if lines.is_empty() {
            lines
        } else {
            format!("\n{lines}")
        }
    }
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
