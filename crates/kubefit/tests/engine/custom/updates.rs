//! What the findings on updates say, and what depends on more than the two manifests.

use kubefit::{Applier, Checker, Diagnostic, File, Options, Severity};

use super::{CRD, RESOURCE, check, check_update, fill};

const EXPORTED: &str = "uid: a1, resourceVersion: '1'";

fn summary(found: &[Diagnostic]) -> Vec<(&str, Severity)> {
    Vec::from_iter(found.iter().map(|found| (&*found.rule, found.severity)))
}

#[test]
fn a_transition_rule_names_the_change_that_it_reads() {
    let crd = CRD.replace(
        '@',
        "spec: {type: object, properties: {note: {type: string}, size: {type: integer, default: 3}}, \
         x-kubernetes-validations: [{rule: self.size >= oldSelf.size, message: it only grows}]}",
    );
    let [old, new] = ["spec: {note: a}", "spec: {note: b, size: 2}"].map(|it| fill(RESOURCE, it));
    let found = check_update("1.34", &crd, &old, &new);
    assert_eq!(summary(&found), [("field-immutable", Severity::Error)]);
    assert_eq!(found[0].path.as_deref(), Some("spec.size"));
    assert_eq!(
        found[0].message,
        "`spec.size` cannot change from `3` (the default) to `2`, because of a rule of its CRD: it only grows"
    );
}

#[test]
fn rules_read_the_live_status_whatever_the_manifest_says() {
    let crd = fill(
        CRD,
        "size: {type: integer}, status: {type: object, properties: {used: {type: integer}}} ;; \
         storage: true => storage: true, subresources: {status: {}} ;; \
         openAPIV3Schema: { => openAPIV3Schema: {x-kubernetes-validations: [{rule: '!has(self.status) || self.size >= self.status.used'}],",
    );
    let live = fill(RESOURCE, "size: 5, status: {used: 4}")
        .replace("name: a", &format!("name: a, {EXPORTED}"));
    let installed = format!("{crd}\n---\n{live}");
    let update = |fields| check("1.34", &installed, &fill(RESOURCE, fields));
    assert_eq!(summary(&update("size: 4, status: {used: 9}")), []);
    assert_eq!(
        summary(&update("size: 3, status: {used: 0}")),
        [("cel-rule-failed", Severity::Error)]
    );
}

#[test]
fn only_an_export_tells_which_versions_were_stored() {
    let new = CRD.replace('@', "");
    let old = fill(
        &new,
        "[{ => [{name: v0, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}, {",
    );
    let live = |stored: &str| {
        let fields = format!("{EXPORTED}}}, status: {{storedVersions: [{stored}]}}");
        old.replace("ws.example.com}", &format!("ws.example.com, {fields}"))
    };
    let rule = "crd-stored-version-removed";
    assert_eq!(summary(&check("1.34", &live("v1"), &new)), []);
    assert_eq!(
        summary(&check("1.34", &live("v0, v1"), &new)),
        [(rule, Severity::Error)]
    );
    assert_eq!(
        summary(&check_update("1.34", "", &old, &new)),
        [(rule, Severity::Warning)]
    );
}

#[test]
fn a_changed_crd_is_held_to_the_resources_that_stay() {
    let old =
        "size: {type: integer, minimum: 9}, note: {type: string}, tier: {type: string, default: a}";
    let resource = RESOURCE.replace('@', "size: 5, note: a");
    let installed = format!("{}\n---\n{resource}", CRD.replace('@', old));
    let messages = |release, changes: &str, rest: &str| {
        let input = format!("{}\n---\n{rest}", CRD.replace('@', &fill(old, changes)));
        let found = check(release, &installed, &input).into_iter();
        let own = found.filter(|found| found.rule == "crd-breaks-resources");
        Vec::from_iter(own.map(|found| found.message))
    };
    // Neither a fault that it had before nor a lost default counts.
    assert_eq!(messages("1.34", "tier => rank", ""), [""; 0]);
    assert_eq!(
        messages("1.34", "note => remark", ""),
        ["the new schema does not have `note`, so the installed W `a` loses that field"]
    );
    let tightened = "note: { => note: {minLength: 2,";
    assert!(messages("1.29", tightened, "")[0].contains("every update of it is refused: `note`"));
    assert!(messages("1.30", tightened, "")[0].contains("cannot be created again"));
    assert_eq!(messages("1.34", tightened, &resource), [""; 0]);
}

#[test]
fn another_version_is_compared_unless_a_webhook_converts() {
    let schema = "schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}";
    let crd = CRD
        .replace(
            "[{",
            &format!("[{{name: v0, served: true, storage: false, {schema}}}, {{"),
        )
        .replace(
            '@',
            "size: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}",
        );
    let (old, new) = (
        fill(RESOURCE, "size: 1 ;; /v1 => /v0"),
        fill(RESOURCE, "size: 2"),
    );
    assert_eq!(
        summary(&check_update("1.34", &crd, &old, &new)),
        [("field-immutable", Severity::Error)]
    );
    let webhook = "{conversionReviewVersions: [v1], clientConfig: {url: 'https://example.com'}}";
    let crd = crd.replace(
        "scope:",
        &format!("conversion: {{strategy: Webhook, webhook: {webhook}}}, scope:"),
    );
    assert_eq!(
        summary(&check_update("1.34", &crd, &old, &new)),
        [("expression-not-checked", Severity::Note)]
    );
}

/// The verdicts are those of a real server.
#[test]
fn server_side_apply_leaves_nulls_and_no_emptied_collections() {
    let crd = CRD.replace(
        '@',
        "s: {type: string}, d: {type: string, default: x}, m: {type: object, properties: {a: {type: integer}}}, \
         w: {type: object, required: [l], properties: {a: {type: integer}, \
         l: {type: array, x-kubernetes-list-type: set, items: {type: integer}}}}",
    );
    let file = |text: &str| File::new("test.yaml", format!("---\n{text}\n"));
    for (old, new, rule) in [
        (None, "s: null", Some("value-null")),
        (Some("s: a"), "s: null", Some("value-null")),
        (Some("d: a"), "d: null", None),
        (Some("m: {a: 1}"), "m: null", Some("value-null")),
        (Some("m: {a: 1}"), "m: {}", Some("value-null")),
        (Some("m: {}"), "m: {}, s: a", None),
        (Some("w: {l: [1]}"), "w: {l: []}", None),
        (
            Some("w: {l: [1], a: 1}"),
            "w: {l: [], a: 1}",
            Some("field-required"),
        ),
        (Some("w: {l: [], a: 1}"), "w: {l: [], a: 2}", None),
    ] {
        let options = Options {
            kubernetes: Some("1.34".to_owned()),
            applier: Applier::KubectlServerSide,
            installed: vec![file(&crd)],
            previous: Vec::from_iter(old.map(|fields| file(&fill(RESOURCE, fields)))),
            ..Options::default()
        };
        let report = Checker::new(options)
            .unwrap()
            .check(&[file(&fill(RESOURCE, new))]);
        let expected = Vec::from_iter(rule.map(|rule| (rule, Severity::Error)));
        assert_eq!(summary(&report.diagnostics), expected, "{old:?} to {new}");
    }
}
