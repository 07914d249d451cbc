use super::memory::Memory;

const JOB: &str =
    "apiVersion: batch/v1\nkind: Job\nmetadata: {name: seed}\nspec:\n  paralelism: 2\n";

fn why(words: &[&str]) -> (u8, String) {
    Memory::with_files([("job.yaml", JOB)]).run_words(&[&["why", "--color=never"], words].concat())
}

#[test]
fn shows_the_line_that_an_error_speaks_of() {
    let error = r#"Job in version "v1" cannot be handled as a Job: strict decoding error: unknown field "spec.paralelism""#;
    let (code, screen) = why(&["job.yaml", "--error", error]);
    assert_eq!(code, 0);
    assert!(screen.contains("--> job.yaml:5:3"), "{screen}");
    assert!(!screen.contains("field-required"), "{screen}");
    assert!(screen.ends_with(
        "1 cause, 1 found in the manifests; by this error, the cluster runs Kubernetes 1.25 or later\n"
    ));
}

#[test]
fn other_values_are_no_explanation_for_a_kind_that_only_plain_manifests_have() {
    let chart =
        "# Source: shop/templates/a.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
    let plain = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n";
    for (kind, blames_values) in [("ConfigMap", true), ("Service", true), ("Secret", false)] {
        let error = format!("The {kind} \"a\" is invalid: metadata.name: Required value");
        let (_, screen) = Memory::with_files([("chart.yaml", chart), ("plain.yaml", plain)])
            .run_words(&["why", "chart.yaml", "plain.yaml", "--error", &error]);
        assert_eq!(screen.contains("`--set`"), blames_values, "{screen}");
    }
}

#[test]
fn exit_codes_tell_an_unknown_text_from_none() {
    assert_eq!(why(&["--error", "make: *** [deploy] Error 2"]).0, 1);
    let (code, screen) = why(&["job.yaml"]);
    assert_eq!(
        (code, screen.starts_with("error: no error given")),
        (2, true)
    );
    let (code, screen) = why(&["-"]);
    assert_eq!((code, screen.contains("cannot hold both")), (2, true));
}

#[test]
fn explain_finds_a_rule_by_its_message() {
    let explain = |line| Memory::default().run(line);
    let (code, screen) = explain("explain does not support dry run");
    assert_eq!(
        (code, screen.starts_with("webhook-blocks-dry-run")),
        (0, true)
    );
    let (code, screen) = explain("explain api-remvoed");
    assert_eq!(
        (code, screen.contains("did you mean `api-removed`")),
        (2, true)
    );
}
