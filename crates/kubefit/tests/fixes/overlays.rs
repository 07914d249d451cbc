//! Bases, and the kustomizations and patches around them.

use kubefit::{File, FixContext, FixOptions, Fixed, Kustomizations};

use super::{checker, invariants, object};

const JOB: &str = "spec:\n  schedule: '@daily'\n  jobTemplate:\n    spec:\n      template:\n        spec:\n          restartPolicy: Never\n          containers: [{name: a, image: a}]\n";
const WORKLOAD: &str = "  labels: {app: web}\nspec:\n  selector: {matchLabels: {app: web}}\n  template:\n    metadata: {labels: {app: web}}\n    spec:\n      containers: [{name: a, image: a, args: [b]}]\n";
const WEEKLY: &str = "  patch: '[{op: replace, path: /spec/schedule, value: \"@weekly\"}]'\n";

fn job(version: &str) -> String {
    object(&format!("batch/{version}"), "CronJob", JOB)
}

fn target(version: &str) -> String {
    format!("patches:\n- target: {{group: batch, version: {version}, kind: CronJob}}\n{WEEKLY}")
}

fn old_deployment(rest: &str) -> String {
    object("extensions/v1beta1", "Deployment", rest)
}

/// A base, and an overlay with these lines and a file `patch.yaml`.
fn project(base: &str, overlay: &str, patch: &str) -> Vec<File> {
    vec![
        File::new("base/all.yaml", base),
        File::new("base/kustomization.yaml", "resources: [all.yaml]\n"),
        File::new(
            "prod/kustomization.yaml",
            format!("resources: [../base]\n{overlay}"),
        ),
        File::new("prod/patch.yaml", patch),
    ]
}

#[track_caller]
fn fix(files: &[File], allow_unsafe: bool) -> Fixed {
    invariants::fix_all_soundly(&checker("1.34"), files, allow_unsafe)
        .unwrap_or_else(|fault| panic!("{fault}"))
}

#[track_caller]
fn assert_left(files: &[File], reason: &str) {
    let fixed = fix(files, true);
    assert_eq!(fixed.files, files);
    let help = fixed.diagnostics[0].help.as_ref().unwrap();
    assert!(help.contains(reason), "{help}");
}

#[track_caller]
fn assert_guess(files: &[File], doubt: &str) {
    assert_eq!(fix(files, false).files, files);
    let title = &fix(files, true).applied[0].title;
    assert!(title.contains(doubt), "{title}");
}

#[test]
fn all_that_names_a_base_moves_with_it() {
    let patch = |version| {
        object(
            &format!("batch/{version}"),
            "CronJob",
            "spec: {suspend: true}\n",
        )
    };
    let overlays: [&dyn Fn(&str) -> String; 6] = [
        &target,
        &|version| target(version).replace("patches", "patchesJson6902"),
        &|version| {
            format!(
                "patchesStrategicMerge:\n- |-\n  apiVersion: batch/{version}\n  kind: CronJob\n  metadata: {{name: web}}\n"
            )
        },
        &|version| {
            format!(
                "replacements:\n- source: {{kind: CronJob, version: {version}}}\n  targets:\n  - select: {{version: {version}, name: web}}\n    fieldPaths: [spec.schedule]\n"
            )
        },
        &|version| {
            format!(
                "vars:\n- name: A\n  objref: {{apiVersion: batch/{version}, kind: CronJob, name: web}}\n"
            )
        },
        &|version| target(version).replace("kind: CronJob", "kind: Cron.*, name: w.b"),
    ];
    for overlay in overlays {
        for line_end in ["\n", "\r\n"] {
            let at = |version| {
                let overlay = overlay(version)
                    + "transformers: ['{kind: PatchTransformer, path: patch.yaml}']\n";
                let files = project(&job(version), &overlay, &patch(version)).into_iter();
                files
                    .map(|file| File::new(file.name, file.text.replace('\n', line_end)))
                    .collect::<Vec<_>>()
            };
            assert_eq!(fix(&at("v1beta1"), false).files, at("v1"));
        }
    }
}

#[test]
fn a_patch_gets_no_defaults_and_keeps_its_nulls() {
    let patch = old_deployment("  annotations: {debug: null}\nspec:\n  replicas: 3\n");
    let fixed = fix(
        &project(
            &old_deployment(WORKLOAD),
            "patches: [{path: patch.yaml}]\n",
            &patch,
        ),
        true,
    );
    assert_eq!(
        *fixed.files[3].text,
        patch.replace("extensions/v1beta1", "apps/v1")
    );
    assert_eq!(
        (
            fixed.applied.len(),
            fixed.applied[0].safe,
            fixed.summary.errors
        ),
        (1, true, 0)
    );
}

#[test]
fn the_fields_of_a_patch_follow_those_of_its_base() {
    let ingress = |version, backend| object(version, "Ingress", &format!("spec:\n  {backend}\n"));
    let old = ingress(
        "extensions/v1beta1",
        "backend: {serviceName: a, servicePort: 80}",
    );
    let new = ingress(
        "networking.k8s.io/v1",
        "defaultBackend: {service: {name: a, port: {number: 80}}}",
    );
    let overlay = "patchesStrategicMerge: [patch.yaml]\n";
    let fixed = fix(&project(&old, overlay, &old.replace("80", "81")), false);
    assert_eq!(
        fixed.files,
        project(&new, overlay, &new.replace("80", "81"))
    );

    let pointer = "patches:\n- target: {kind: Ingress}\n  path: patch.yaml\n";
    assert_left(
        &project(
            &old,
            pointer,
            "- {op: replace, path: /spec/backend/serviceName, value: b}\n",
        ),
        "relies on a field",
    );
    assert_left(
        &project(
            &old,
            "configurations: [patch.yaml]\n",
            "varReference: [{kind: Ingress, path: spec/backend/serviceName}]\n",
        ),
        "relies on a field",
    );
}

#[test]
fn a_base_stays_if_an_overlay_would_come_out_wrong() {
    let with = |patch| {
        project(
            &old_deployment(WORKLOAD),
            "patches: [patch.yaml]\n",
            &old_deployment(patch),
        )
    };
    assert_left(
        &with("spec:\n  strategy: {type: Recreate}\n"),
        "with the patch in `prod/patch.yaml`",
    );
    // Kustomize replaces this list in the old version, and merges it in the new.
    assert_guess(
        &with("spec:\n  template:\n    spec:\n      containers: [{name: a, image: b}]\n"),
        "containers.args",
    );

    let inferred = old_deployment(&WORKLOAD.replace("  selector: {matchLabels: {app: web}}\n", ""));
    assert_guess(
        &project(&inferred, "commonLabels: {tier: prod}\n", ""),
        "spec.selector",
    );
    assert_guess(&project(&job("v1beta1"), &target("v1"), ""), "from now on");
    assert_guess(
        &project(&job("v1beta1"), "patches: [{path: absent.yaml}]\n", ""),
        "could not be read",
    );
}

#[test]
fn a_namespace_that_would_reach_a_conversion_webhook_is_a_guess() {
    let spec = "spec:\n  group: example.com\n  version: v1\n  names: {kind: Web, plural: webs}\n  \
        preserveUnknownFields: false\n  validation: {openAPIV3Schema: {type: object}}\n  conversion:\n    \
        strategy: Webhook\n    webhookClientConfig: {service: {name: a, namespace: a}}\n";
    let crd = object(
        "apiextensions.k8s.io/v1beta1",
        "CustomResourceDefinition",
        spec,
    )
    .replace("name: web", "name: webs.example.com");
    assert_guess(&project(&crd, "namespace: prod\n", ""), "service.namespace");
}

#[test]
fn a_target_selects_the_same_objects_afterwards() {
    let two = |first, second| [job(first), job(second).replace("web", "other")].join("---\n");
    let fixed = fix(
        &project(&two("v1beta1", "v1beta1"), &target("v1beta1"), ""),
        false,
    );
    assert_eq!(fixed.files, project(&two("v1", "v1"), &target("v1"), ""));

    assert_left(
        &project(&two("v1beta1", "v1"), &target("v1beta1"), ""),
        "would then also select CronJob `other`",
    );
    let ignored =
        two("v1beta1", "v1beta1").replace("---\n", "---\n# kubefit-ignore: api-removed\n");
    assert_left(
        &project(&ignored, &target("v1beta1"), ""),
        "does not move along",
    );
    let remote = target("v1beta1") + "bases: ['https://example.com/more']\n";
    assert_left(&project(&job("v1beta1"), &remote, ""), "not at hand");
}

#[test]
fn patches_are_found_through_prefixes_components_and_flux() {
    let at = |version| {
        let named = target(version).replace("kind: CronJob", "name: my-web");
        let flux = format!(
            "spec:\n  path: ./base\n  {}",
            target(version).replace('\n', "\n  ")
        );
        [
            File::new("base/all.yaml", job(version)),
            File::new(
                "base/kustomization.yaml",
                "resources: [all.yaml]\nnamePrefix: my-\n",
            ),
            File::new(
                "prod/kustomization.yml",
                "resources: [../base]\ncomponents: [../weekly]\n",
            ),
            File::new(
                "weekly/kustomization.yaml",
                format!("kind: Component\n{named}"),
            ),
            File::new(
                "flux.yaml",
                object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", &flux),
            ),
        ]
    };
    assert_eq!(fix(&at("v1beta1"), false).files, at("v1"));
}

#[test]
fn an_overlay_that_is_only_context_holds_its_base_back() {
    let fix_base = |overlay: &str| {
        let mut files = project(&job("v1beta1"), overlay, "");
        let context = FixContext {
            files: files.split_off(1),
            ..FixContext::default()
        };
        checker("1.34").fix_with(
            &files,
            &FixOptions {
                context,
                ..FixOptions::default()
            },
        )
    };
    let help = fix_base(&target("v1beta1"))
        .diagnostics
        .remove(0)
        .help
        .unwrap();
    assert!(
        help.contains("`prod/kustomization.yaml` would have to change with it, and is not among"),
        "{help}"
    );
    assert_eq!(
        *fix_base(&target("v1beta1").replace("version: v1beta1, ", "")).files[0].text,
        job("v1")
    );
}

#[test]
fn a_slip_that_an_overlay_relies_on_stays_and_so_does_data() {
    let misspelt = job("v1").replace("  schedule", "  Suspend: true\n  schedule");
    let pointer =
        "patches:\n- target: {kind: CronJob}\n  patch: '[{op: remove, path: /spec/Suspend}]'\n";
    assert_left(&project(&misspelt, pointer, ""), "relies on `spec.Suspend`");
    assert_left(
        &project(
            &job("v1beta1"),
            "configMapGenerator: [{name: a, files: [a=../base/all.yaml]}]\n",
            "",
        ),
        "as data",
    );
}

#[test]
fn kustomizations_tell_which_files_they_lack() {
    let files = [File::new(
        "a/kustomization.yaml",
        "resources: [., ../b]\npatches: [{path: c.yaml}]\n",
    )];
    let kustomizations = Kustomizations::new(&files, &Default::default());
    assert_eq!(
        kustomizations.missing().collect::<Vec<_>>(),
        ["/a/c.yaml", "/b"]
    );
}
