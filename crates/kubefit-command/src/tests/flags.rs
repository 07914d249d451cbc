//! Flags that must not fail, or do nothing, in silence.

use super::memory::Memory;

fn run(kind: &str, line: &str) -> (u8, String) {
    let text = format!("{{apiVersion: example.com/v1, kind: {kind}, metadata: {{name: a}}}}");
    Memory::with_files([("a.yaml", format!("---\n{text}\n"))]).run(line)
}

#[test]
fn a_denied_run_says_why_and_has_a_failing_test() {
    for (flag, cause) in [
        ("--deny-warnings", "there is 1 warning"),
        ("--deny-unchecked", "1 object was not fully checked"),
    ] {
        for (format, failure) in [
            ("human", "error: "),
            ("tap", "not ok 2"),
            ("junit", "<failure"),
        ] {
            let (code, screen) = run("Widget", &format!("check a.yaml -o {format} {flag}"));
            let reason = format!("error: `{flag}` fails the run, as {cause}\n");
            assert!(
                code == 1 && screen.contains(failure) && screen.ends_with(&reason),
                "{screen}"
            );
            let (code, screen) = run("Widget", &format!("check a.yaml -o {format}"));
            assert!(code == 0 && !screen.contains(failure), "{screen}");
        }
    }
}

#[test]
fn a_slip_in_a_kind_to_reject_gets_a_warning() {
    for (kind, rejected, warns) in [
        ("Widget", "Secrte", true),
        ("Widget", "v1/Secrets", true),
        ("Widget", "Secret", false),
        ("Widget", "Gadget", false),
        ("Secrets", "Secrets", false),
    ] {
        let (_, screen) = run(kind, &format!("check a.yaml --reject-kinds {rejected}"));
        assert_eq!(
            screen.contains("rejected: did you mean `Secret`?"),
            warns,
            "{screen}"
        );
    }
}

#[test]
fn schemas_from_a_missing_folder_is_an_error() {
    for from in ["typo", "typo/{{.ResourceKind}}.json"] {
        let (code, screen) = run("Widget", &format!("schemas a.yaml --out x --from {from}"));
        assert!(
            code == 2 && screen.contains("folder `typo`, which does not exist"),
            "{screen}"
        );
    }
}
