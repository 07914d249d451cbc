//! `fix` from the outside. Every run here is also held to the promises in `support/invariants.rs`.

mod grades;
#[path = "../support/invariants.rs"]
mod invariants;
mod overlays;
mod references;

use std::path::Path;

use kubefit::{Checker, File, Fixed, Options, Severity};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;
use serde_json::Value;

fn checker(release: &str) -> Checker {
    Checker::new(Options {
        kubernetes: Some(release.to_owned()),
        ..Options::default()
    })
    .unwrap()
}

#[track_caller]
fn fix(release: &str, text: &str, allow_unsafe: bool) -> Fixed {
    match invariants::fix_soundly(&checker(release), text, allow_unsafe) {
        Ok(fixed) => fixed,
        Err(fault) => panic!("{fault}"),
    }
}

#[track_caller]
fn assert_fixes(before: &str, after: &str) {
    assert_eq!(&*fix("1.34", before, false).files[0].text, after);
}

#[track_caller]
fn assert_guesses(before: &str, after: &str) {
    assert_fixes(before, before);
    assert_eq!(&*fix("1.34", before, true).files[0].text, after);
}

/// The help of the first finding on a text that no fix changes.
#[track_caller]
fn excuse(release: &str, text: &str) -> String {
    let fixed = fix(release, text, true);
    assert_eq!(&*fixed.files[0].text, text);
    fixed.diagnostics[0].help.clone().unwrap()
}

fn object(api_version: &str, kind: &str, rest: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: web\n{rest}")
}

fn pod(rest: &str) -> String {
    object(
        "v1",
        "Pod",
        &format!("spec:\n  containers:\n  - name: web\n    image: nginx\n{rest}"),
    )
}

/// Each fixture's name and text.
fn migrations() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/migrations");
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let named = paths.map(|path| (path.file_stem().unwrap().display().to_string(), path));
    let mut fixtures: Vec<_> = named
        .filter(|(name, _)| !name.ends_with(".resources"))
        .collect();
    fixtures.sort();
    fixtures
        .into_iter()
        .map(|(name, path)| (name, std::fs::read_to_string(path).unwrap()))
        .collect()
}

fn values(text: &str) -> Vec<Value> {
    serde_yaml::Deserializer::from_str(text)
        .map(|document| Value::deserialize(document).unwrap())
        .collect()
}

#[test]
fn migrations_give_the_reviewed_diffs() {
    for (name, text) in migrations() {
        let fixed = fix("1.36", &text, true);
        assert_eq!(
            fixed.applied.len(),
            values(&text).len(),
            "{name}: {:#?}",
            fixed.diagnostics
        );
        assert_eq!(fixed.summary.errors, 0, "{name}: {:#?}", fixed.diagnostics);
        assert!(
            fixed
                .applied
                .iter()
                .all(|fix| fix.safe == (name != "guesses")),
            "{:#?}",
            fixed.applied
        );
        let guesses: String = fixed
            .applied
            .iter()
            .filter(|fix| !fix.safe)
            .map(|fix| fix.title.clone() + "\n")
            .collect();
        let diff = similar::TextDiff::from_lines(text.as_str(), &*fixed.files[0].text);
        let changes = guesses + &diff.unified_diff().context_radius(1).to_string();
        insta::assert_snapshot!(name, changes);
    }
}

#[test]
fn migrations_mean_the_same_in_json_and_with_crlf() {
    for (name, text) in migrations() {
        let fixed = fix("1.36", &text, true).files.remove(0).text;
        assert_eq!(
            *fix("1.36", &text.replace('\n', "\r\n"), true).files[0].text,
            fixed.replace('\n', "\r\n")
        );
        for (old, new) in values(&text).iter().zip(values(&fixed)) {
            for json in [old.to_string(), serde_json::to_string_pretty(old).unwrap()] {
                let migrated = fix("1.36", &json, true).files.remove(0).text;
                assert_eq!(
                    serde_json::from_str::<Value>(&migrated).unwrap(),
                    new,
                    "{name}"
                );
                assert_eq!(migrated.contains('\n'), json.contains('\n'));
            }
        }
    }
}

#[test]
fn a_migration_with_a_guess_in_it_is_not_begun_without_permission() {
    let (_, text) = migrations()
        .into_iter()
        .find(|(name, _)| name == "guesses")
        .unwrap();
    let fixed = fix("1.34", &text, false);
    assert_eq!(*fixed.files[0].text, text);
    let offered = fixed
        .diagnostics
        .iter()
        .filter_map(|found| found.fix.as_ref());
    assert_eq!(offered.filter(|fix| !fix.safe).count(), values(&text).len());
}

#[test]
fn an_object_moves_as_far_as_the_release_allows() {
    let ingress = |api_version| {
        object(
            api_version,
            "Ingress",
            "spec:\n  backend: {serviceName: a, servicePort: 80}\n",
        )
    };
    let old = ingress("extensions/v1beta1");
    assert_eq!(*fix("1.13", &old, false).files[0].text, old);
    assert_eq!(
        *fix("1.18", &old, false).files[0].text,
        ingress("networking.k8s.io/v1beta1")
    );
    assert!(
        fix("1.19", &old, false).files[0]
            .text
            .contains("defaultBackend: {service: {name: a, port: {number: 80}}}")
    );
}

#[test]
fn an_object_that_stays_says_why() {
    assert!(
        excuse("1.25", &object("policy/v1beta1", "PodSecurityPolicy", ""))
            .contains("Pod Security Admission")
    );
    let unlabelled = "spec:\n  template:\n    spec:\n      containers: [{name: a, image: a}]\n";
    assert!(
        excuse("1.34", &object("apps/v1beta1", "Deployment", unlabelled)).contains("no labels")
    );
    let redesigned = object(
        "resource.k8s.io/v1alpha2",
        "ResourceClaim",
        "spec: {resourceClassName: gpu}\n",
    );
    assert!(excuse("1.34", &redesigned).contains("`spec.resourceClassName`"));
}

#[test]
fn fields_follow_an_api_version_that_was_changed_by_hand() {
    let ingress = |spec| object("networking.k8s.io/v1", "Ingress", spec);
    assert_fixes(
        &ingress("spec:\n  backend: {serviceName: a, servicePort: web}\n"),
        &ingress("spec:\n  defaultBackend: {service: {name: a, port: {name: web}}}\n"),
    );
}

#[test]
fn slips_in_a_pod_are_put_right() {
    for (before, after) in [
        (
            "    args: [1.10, yes, 0x1F] # c\n",
            "    args: [\"1.10\", \"yes\", \"0x1F\"] # c\n",
        ),
        (
            "    stdin: 'true'\n  priority: \"0\"\n",
            "    stdin: true\n  priority: 0\n",
        ),
        (
            "    workingdir: /\n    tyt: true\n",
            "    workingDir: /\n    tty: true\n",
        ),
        (
            "  # why\n  imagePullPolicy: Never # c\n",
            "    # why\n    imagePullPolicy: Never # c\n",
        ),
        (
            "    hostname: a\n    subdomain: b\n",
            "  hostname: a\n  subdomain: b\n",
        ),
        (
            "    ports:\n      containerPort: 80 # c\n",
            "    ports:\n    - containerPort: 80 # c\n",
        ),
        (
            "    resources:\n    - limits: {cpu: 1}\n",
            "    resources:\n      limits: {cpu: 1}\n",
        ),
        (
            "    command: sh\n    env: {}\n",
            "    command:\n    - sh\n    env: []\n",
        ),
        ("  nodeSelector: {on: a}\n", "  nodeSelector: {\"on\": a}\n"),
    ] {
        assert_fixes(&pod(before), &pod(after));
    }
}

#[test]
fn what_could_mean_two_things_is_a_guess() {
    assert_guesses(&pod("    wrkingDr: /\n"), &pod("    workingDir: /\n"));
    let two = "  - name: other\n    image: nginx\n";
    assert_guesses(
        &pod(&format!("{two}  hostPID: true\n  workingDir: /\n")),
        &pod(&format!("{two}    workingDir: /\n  hostPID: true\n")),
    );
    let resources = |rest| {
        pod(&format!(
            "    resources:\n      requests:\n      limits:\n        memory: 1Gi\n{rest}"
        ))
    };
    assert_guesses(&resources("      cpu: 1\n"), &resources("        cpu: 1\n"));
    let service = object(
        "v1",
        "Service",
        "spec:\n  ports:\n  - port: 80\n  selector:\n  name: web\n",
    );
    assert_fixes(&service, &service);
    let mode = pod("  volumes: [{name: a, secret: {secretName: a, defaultMode: \"0644\"}}]\n");
    assert_eq!(*fix("1.34", &mode, true).files[0].text, mode);
}

#[test]
fn two_slips_for_one_field_do_not_become_a_repeated_key() {
    assert_fixes(
        &pod("    ttty: true\n    TTY: false\n"),
        &pod("    tty: true\n    TTY: false\n"),
    );
}

#[test]
fn the_type_of_a_document_is_put_right() {
    let right = object("v1", "ConfigMap", "");
    assert_fixes(&right.replace("ConfigMap", "Configmap"), &right);
    assert_fixes(&right.replace("apiVersion", "apiversion"), &right);
    assert_fixes(
        &object("v1", "Role", ""),
        &object("rbac.authorization.k8s.io/v1", "Role", ""),
    );
}

#[test]
fn missing_separators_are_added() {
    let documents: Vec<_> = (0..150)
        .map(|n| {
            format!(
                "# {n}\n{}",
                object("v1", "Secret", "").replace("web", &format!("s{n}"))
            )
        })
        .collect();
    assert_fixes(&documents.concat(), &documents.join("---\n"));
    assert_fixes(
        &documents[..2].join("...\n"),
        &documents[..2].join("...\n---\n"),
    );
}

#[test]
fn a_namespace_moves_ahead_with_its_comments_but_not_over_the_heading() {
    let contents = object("v1", "ConfigMap", "  namespace: web\n");
    let namespace = format!("# ours\n{}", object("v1", "Namespace", ""));
    assert_fixes(
        &format!("# licence\n\n{contents}---\n{namespace}"),
        &format!("# licence\n\n{namespace}---\n{contents}"),
    );
}

#[test]
fn a_slip_under_an_anchor_is_corrected_once() {
    let shared = |value| {
        pod(&format!(
            "    env: &e [{{name: A, value: {value}}}]\n  - {{name: b, image: b, env: *e}}\n"
        ))
    };
    assert_fixes(&shared("1"), &shared("\"1\""));
    let port = |value| {
        pod(&format!(
            "    ports: [{{containerPort: &p 80}}]\n    args: [{value}]\n"
        ))
    };
    assert_fixes(&port("*p"), &port("\"80\""));
}

#[test]
fn another_object_does_not_change_through_an_anchor() {
    let list = |first: &str, second: &str| {
        format!(
            "apiVersion: v1\nkind: List\nitems:\n\
             - {{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}, data: &d {{size: {first}}}}}\n\
             - {{apiVersion: example.com/v1, kind: Widget, metadata: {{name: b}}, spec: {second}}}\n"
        )
    };
    assert_fixes(&list("1", "*d"), &list("\"1\"", "{size: 1}"));
}

#[test]
fn a_fix_that_would_get_an_accepted_object_refused_is_withdrawn() {
    let joined =
        object("v1", "Secret", "").replace("web", "NOT_VALID") + &object("v1", "ConfigMap", "");
    assert!(excuse("1.34", &joined).contains("afterwards"));
    let hides_bad_syntax =
        "apiVersion: v1\nkind: Pod\nmetadata:\n...\nname: web\n  namespace: shop\n";
    assert_fixes(hides_bad_syntax, hides_bad_syntax);
}

#[test]
fn a_rule_that_is_off_fixes_nothing() {
    let options = serde_json::from_str(r#"{"rules": {"value-wrong-type": "off"}}"#).unwrap();
    let files = [File::new("a.yaml", pod("    args: [1]\n"))];
    assert_eq!(
        Checker::new(options).unwrap().fix(&files, true).files,
        files
    );
}

#[test]
fn an_encrypted_file_gets_one_note_and_no_edit() {
    let secret = object(
        "v1",
        "Secret",
        "data: {a: 'ENC[AES256_GCM,data:YQ==]', b: 1}\nsops: {mac: 'ENC[AES256_GCM]'}\n",
    );
    let fixed = fix("1.34", &[secret.as_str(); 2].join("---\n"), true);
    let found: Vec<_> = fixed
        .diagnostics
        .iter()
        .map(|found| (found.rule.as_str(), found.severity))
        .collect();
    assert_eq!(
        (found, fixed.applied),
        (vec![("file-encrypted", Severity::Note)], vec![])
    );
}

/// One of the things that a hand does to a line.
fn slip(line: &str, how: u8) -> String {
    match (how, line.rsplit_once(": ")) {
        (0, _) => format!("  {line}"),
        (1, _) => line.replacen("  ", "", 1),
        (2, _) => line.replacen("- ", "  ", 1),
        (3, _) => format!("# remark\n{line} # aside"),
        (4, _) => format!("{line}\n{line}"),
        (5, Some((key, value))) => format!("{key}s: {value}"),
        (6, Some((key, _))) => format!("{key}: 1"),
        (7, Some((key, value))) => format!("{key}: '{value}'"),
        (8, Some((key, _))) => format!("{key}: earlier\n{line}"),
        (9, _) => format!("{line}\n{line}2").replace("- ", "  "),
        _ => String::new(),
    }
}

#[test]
fn no_mistake_makes_fix_break_a_promise() {
    let fixtures = migrations();
    let documents: Vec<_> = fixtures
        .iter()
        .flat_map(|(_, text)| text.split("\n---\n"))
        .map(str::to_owned)
        .collect();
    let checkers = ["1.21", "1.34"].map(checker);
    let config = Config {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        cases: 600,
        ..Config::default()
    };
    let slips = prop::collection::vec((any::<prop::sample::Index>(), 0..11_u8), 1..4);
    proptest!(config, |(text in prop::sample::select(documents), slips in slips, release in 0..2_usize, guess in any::<bool>())| {
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        for (index, how) in slips {
            let line = index.get_mut(&mut lines);
            *line = slip(line, how);
        }
        let files = [
            File::new("early.yaml", object("v1", "ConfigMap", "  namespace: web\n")),
            File::new("late.yaml", object("v1", "Namespace", "---\n") + &lines.join("\n")),
        ];
        // One test in two has a Namespace that would be wanted in another file.
        let files = if lines.len() % 2 == 0 { &files[..] } else { &files[1..] };
        invariants::fix_all_soundly(&checkers[release], files, guess).map_err(TestCaseError::fail)?;
    });
}
