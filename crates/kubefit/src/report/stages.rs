//! A plan, for people.

use anstyle::AnsiColor;

use super::human::headline;
use super::{Printer, counted, printable};
use crate::{ObjectRef, Plan, Stage};

pub(super) fn plan(printer: Printer<'_>, plan: &Plan) -> String {
    let mut text = printer.diagnostics(&plan.diagnostics);
    for (number, stage) in (1..).zip(&plan.stages) {
        let mode = if stage.server_side {
            "kubectl apply --server-side"
        } else {
            "kubectl apply"
        };
        text += &headline(
            printer,
            AnsiColor::Cyan,
            &format!(
                "Stage {number}: {mode}, {}",
                counted(stage.objects.len(), "object")
            ),
        );
        text += &contents(stage);
    }
    text += &caveats(printer, "Left out:", &plan.left_out);
    text += &caveats(printer, "The plan assumes that:", &plan.assumptions);

    let planned: usize = plan.stages.iter().map(|stage| stage.objects.len()).sum();
    let summary = format!(
        "Kubernetes {}: {} in {}",
        plan.kubernetes,
        counted(planned, "object"),
        counted(plan.stages.len(), "stage")
    );
    text + &match (plan.summary.errors, plan.left_out.len()) {
        (0, 0) => headline(printer, AnsiColor::Green, &summary),
        (errors, 0) => headline(
            printer,
            AnsiColor::Red,
            &format!("{summary}; {}", counted(errors, "error")),
        ),
        (_, left_out) => headline(
            printer,
            AnsiColor::Red,
            &format!("{summary}; {left_out} left out"),
        ),
    }
}

fn caveats(printer: Printer<'_>, title: &str, caveats: &[impl ToString]) -> String {
    const MOST_SHOWN: usize = 200;
    if caveats.is_empty() {
        return String::new();
    }
    let mut text = headline(printer, AnsiColor::Yellow, title);
    for caveat in caveats.iter().take(MOST_SHOWN) {
        text += &format!("  {}\n", printable(&caveat.to_string()));
    }
    if caveats.len() > MOST_SHOWN {
        text += &format!(
            "  and {} more: `--output json` lists all\n",
            caveats.len() - MOST_SHOWN
        );
    }
    text + "\n"
}

fn contents(stage: &Stage) -> String {
    let mut lines: Vec<_> = stage
        .objects
        .iter()
        .map(|object| format!("  {object}"))
        .collect();
    lines.extend((!stage.waits.is_empty()).then(|| "Then wait for:".to_owned()));
    for wait in &stage.waits {
        let awaited = ObjectRef {
            api_version: String::new(),
            kind: wait.kind.clone(),
            name: wait.name.clone(),
            namespace: wait.namespace.clone(),
        };
        lines.push(format!("  {awaited}"));
        lines.push(format!("    {}", wait.reason));
    }
    lines
        .iter()
        .map(|line| printable(line) + "\n")
        .chain(["\n".into()])
        .collect()
}
