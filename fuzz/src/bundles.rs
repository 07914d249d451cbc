//! `check`, `fix` and `plan` as a whole.

#[path = "../../crates/kubefit/tests/support/harm.rs"]
mod harm;

use kubefit::{Applier, Checker, Diagnostic, File, Format, Options, Printer};

/// The text's length picks the options, so that any manifest will do as a seed.
fn prepare(text: &str) -> (Checker, [File; 1]) {
    use Applier::*;
    let releases = ["1.34", "1.37", "1.34", "1.30", "1.25", "1.21", "1.9"];
    let appliers = [
        Kubectl,
        Kubectl,
        Kubectl,
        Kubectl,
        Kubectl,
        KubectlServerSide,
        Helm3,
        Helm4,
        Argocd,
        Argocd,
        Flux,
    ];
    let options = Options {
        kubernetes: Some(releases[text.len() % releases.len()].to_owned()),
        applier: appliers[text.len() % appliers.len()],
        fresh: text.len().is_multiple_of(3),
        ..Options::default()
    };
    (
        Checker::new(options).unwrap(),
        [File::new("input.yaml", text)],
    )
}

/// Every finding lies within the text and can be printed, and `versions` agrees with `check`.
pub fn check(text: &str) {
    let (checker, files) = prepare(text);
    let report = checker.check(&files);
    let length = text.encode_utf16().count();
    for Diagnostic { range, .. } in &report.diagnostics {
        assert!(range.start.offset <= range.end.offset && range.end.offset as usize <= length);
    }
    let format = [
        Format::Human,
        Format::Human,
        Format::Sarif,
        Format::Junit,
        Format::Github,
    ][text.len() % 5];
    assert!(
        Printer {
            input: &files,
            installed: &[],
            color: false
        }
        .report(&report, format)
        .ends_with('\n')
    );

    if text.len().is_multiple_of(4) {
        let own = checker
            .versions(&files)
            .into_iter()
            .find(|outcome| outcome.kubernetes == report.kubernetes)
            .unwrap();
        assert_eq!(
            (own.errors, own.warnings),
            (report.summary.errors, report.summary.warnings)
        );
    }
}

/// Fixing leaves files without findings alone, and does none of the harms that the seeded tests look for.
pub fn fix(text: &str) {
    let ((checker, _), allow_unsafe) = (prepare(text), text.len().is_multiple_of(2));
    // With two files, an object has another to go to.
    let parts = text.splitn(2, "\n---\n").enumerate();
    let files: Vec<_> = parts
        .map(|(index, part)| File::new(format!("{index}.yaml"), part))
        .collect();
    let fixed = checker.fix(&files, allow_unsafe);
    assert!(!checker.check(&files).diagnostics.is_empty() || fixed.files == files);
    assert_eq!(
        harm::done(&checker, &files, &fixed, allow_unsafe),
        None,
        "{text:?}"
    );
}

/// Each object is refused or in one stage, and the stages' text reads back as those objects.
pub fn plan(text: &str) {
    let (checker, files) = prepare(text);
    let plan = checker.plan(&files);
    let planned: usize = plan.stages.iter().map(|stage| stage.objects.len()).sum();
    assert_eq!(planned + plan.summary.refused, plan.summary.objects);
    for stage in &plan.stages {
        let summary = checker
            .check(&[File::new("stage.yaml", stage.manifest.as_str())])
            .summary;
        assert_eq!(summary.objects, stage.objects.len(), "{}", stage.manifest);
    }
}
