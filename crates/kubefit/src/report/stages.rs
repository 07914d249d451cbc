//! A plan, for people.

use anstyle::AnsiColor;

use super::human::headline;
use super::{Printer, counted, object_name, printable};
use crate::{ObjectRef, Plan, Stage, Summary};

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
    let Summary {
        objects, errors, ..
    } = plan.summary;
    let planned: usize = plan.stages.iter().map(|stage| stage.objects.len()).sum();
    let summary = format!(
        "Kubernetes {}: {} in {}",
        plan.kubernetes,
        counted(planned, "object"),
        counted(plan.stages.len(), "stage")
    );
    text + &match (errors, objects - planned) {
        (0, _) => headline(printer, AnsiColor::Green, &summary),
        (_, 0) => headline(
            printer,
            AnsiColor::Red,
            &format!("{summary}; {}", counted(errors, "error")),
        ),
        (_, left_out) => headline(
            printer,
            AnsiColor::Red,
            &format!("{summary}; {left_out} left out, which no order can save"),
        ),
    }
}

fn contents(stage: &Stage) -> String {
    let mut lines: Vec<_> = stage
        .objects
        .iter()
        .map(|object| format!("  {}", object_name(object)))
        .collect();
    lines.extend((!stage.waits.is_empty()).then(|| "Then wait for:".to_owned()));
    for wait in &stage.waits {
        let awaited = ObjectRef {
            api_version: String::new(),
            kind: wait.kind.clone(),
            name: wait.name.clone(),
            namespace: wait.namespace.clone(),
        };
        lines.push(format!("  {}", object_name(&awaited)));
        lines.push(format!("    {}", wait.reason));
    }
    lines
        .iter()
        .map(|line| printable(line) + "\n")
        .chain(["\n".into()])
        .collect()
}
