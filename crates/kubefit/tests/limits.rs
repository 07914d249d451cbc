//! Input that is far larger than real input, in one respect at a time.

use kubefit::{Checker, File, Format, Options, Printer, Report};

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";

/// The text so many times, with a counter for each `@`.
fn repeated(text: &str, count: usize) -> String {
    (0..count)
        .map(|index| text.replace('@', &index.to_string()))
        .collect()
}

fn checker() -> Checker {
    Checker::new(Options {
        kubernetes: Some("1.34".into()),
        ..Options::default()
    })
    .unwrap()
}

fn check(text: String) -> Report {
    checker().check(&[File::new("large.yaml", text)])
}

#[test]
fn an_object_with_too_many_findings_is_refused_and_not_fixed() {
    let is_limit = |found: &kubefit::Diagnostic| found.rule == "limit-exceeded";
    let numbers = |count| format!("{CONFIG_MAP}data:\n{}", repeated("  k@: 1\n", count));
    let below = check(numbers(10_000)).diagnostics;
    assert!(below.len() == 10_000 && below.iter().all(|found| found.fix.is_some()));

    let above = check(numbers(50_000)).diagnostics;
    assert_eq!(
        (
            above.len(),
            above.iter().filter(|found| is_limit(found)).count()
        ),
        (10_001, 1)
    );
    assert!(above.iter().all(|found| found.fix.is_none()));
}

#[test]
fn reading_stops_after_too_many_findings() {
    let report = check(format!(
        "apiVersion: v1\nkind: List\nitems: [{}]\n",
        "1,".repeat(150_000)
    ));
    assert_eq!(
        (
            report.diagnostics.len(),
            report.diagnostics[0].rule.as_str()
        ),
        (100_001, "limit-exceeded")
    );
}

#[test]
fn the_findings_of_all_files_and_objects_have_a_limit() {
    let faults = repeated("  k: x\n", 51_000);
    let on_text = vec![File::new("text.yaml", format!("{CONFIG_MAP}data:\n{faults}")); 3];
    let object = format!(
        "---\n{CONFIG_MAP}data: {{{}}}\n",
        repeated("k@: [],", 5_000)
    );
    let on_objects = vec![File::new("objects.yaml", object.repeat(22))];
    for files in [on_text, on_objects] {
        let report = checker().check(&files);
        let printer = Printer {
            input: &[],
            installed: &[],
            color: false,
        };
        assert!(
            printer
                .report(&report, Format::Human)
                .contains("error[limit-exceeded]")
        );
        let found = report.diagnostics;
        let limits = found.iter().filter(|found| found.rule == "limit-exceeded");
        assert_eq!((found.len(), limits.count()), (100_001, 1));
    }
}

#[test]
fn slips_that_aliases_multiply_get_few_fixes_and_are_all_cured() {
    let rule = format!(
        "- &rule {{verbs: [{}], apiGroups: [a], resources: [a]}}\n",
        "1, ".repeat(3)
    );
    let role =
        "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: a}\nrules:\n";
    let files = [File::new(
        "role.yaml",
        format!("{role}{rule}{}", "- *rule\n".repeat(300)),
    )];
    let found = checker().check(&files).diagnostics;
    assert_eq!(found.len(), 903);
    assert!(found.iter().filter(|found| found.fix.is_some()).count() < 100);
    assert_eq!(checker().fix(&files, false).diagnostics, []);
}

#[test]
fn long_names_are_not_repeated_with_each_finding() {
    let long = "x".repeat(100_000);
    let report = check(format!(
        "# Source: {long}\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {long}}}\ndata:\n  ? {long}\n  : 1\n"
    ));
    assert_eq!(report.summary.errors, 1);
    assert!(Printer::json(&report).len() < 10_000);
}

#[test]
fn ci_systems_get_the_errors_first_and_hear_what_is_missing() {
    let mut report = check(format!("{CONFIG_MAP}data: {{a: b, a: c}}\nimmutable: 1\n"));
    let [warning, error] = report.diagnostics.try_into().unwrap();
    report.diagnostics = [vec![warning; 25_006], vec![error]].concat();
    let text = Printer {
        input: &[],
        installed: &[],
        color: false,
    }
    .report(&report, Format::Github);
    assert!(text.starts_with("::error") && text.contains("7 more findings not shown"));
    assert_eq!(
        text.lines().filter(|line| line.starts_with("::")).count(),
        25_000
    );
}
