//! Checks the files of a kustomization as they are written, for where it cannot be rendered.

use std::collections::BTreeMap;

use kubefit_model::{Bundle, File, FileId, Finding, Object, Severity};
use kubefit_server::Catalog;
use kubefit_yaml::Node;

use super::inspection::inspect;
use crate::kustomize::keys_of;
use crate::{Checker, Kustomizations, Report, Role};

/// The rules that judge one key or value by itself, whatever the rest of its object is.
const RULES_FOR_PARTS: [&str; 16] = [
    "base64-invalid",
    "character-lookalike",
    "field-dropped",
    "field-removed",
    "field-too-new",
    "field-unknown",
    "image-registry-frozen",
    "key-converted",
    "key-duplicate",
    "label-invalid",
    "limit-exceeded",
    "quantity-invalid",
    "schedule-invalid",
    "syntax-invalid",
    "value-unsupported",
    "value-wrong-type",
];

impl Checker {
    /// As [`Checker::check`], but the files that a kustomization among them uses as patches count as such.
    pub fn check_as_written(&self, files: &[File]) -> Report {
        let kustomizations = Kustomizations::new(files, &BTreeMap::new());
        self.check_parts(files, |file| {
            let used = kustomizations.use_of(file);
            used.is_some_and(|it| it.role == Role::Patch)
        })
    }

    /// Checks whole objects, and patches as parts of objects. No patch is applied.
    pub fn check_with_patches(&self, files: &[File], patches: &[File]) -> Report {
        self.check_parts(&[files, patches].concat(), |file| file >= files.len())
    }

    fn check_parts(&self, files: &[File], is_patch: impl Fn(usize) -> bool) -> Report {
        if !(0..files.len()).any(&is_patch) {
            return self.check(files);
        }
        // Each file keeps its index in both halves, so that their findings can go into one report.
        let half = |wants_patches| -> Vec<_> {
            let keep = |(index, file): (usize, &File)| match is_patch(index) == wants_patches {
                true => file.clone(),
                false => File::new(&file.name, ""),
            };
            files.iter().enumerate().map(keep).collect()
        };
        let (whole_files, patch_files) = (half(false), half(true));
        let (mut bundle, patches) = (self.read(&whole_files), self.read(&patch_files));
        let mut findings = self.findings(&whole_files, &bundle);
        findings.retain(|finding| finding.rule.name != "objects-missing");
        for finding in &mut findings {
            allow_for_patches(finding, &bundle.objects, &patches.objects, files);
        }

        let whole_count = bundle.objects.len();
        let on_patches = self.findings_on_patches(&patch_files, &patches, &bundle);
        findings.extend(on_patches.into_iter().map(|finding| Finding {
            object: finding.object.map(|index| whole_count + index),
            ..finding
        }));
        bundle.objects.extend(patches.objects);
        self.report(files, &bundle, findings)
    }

    fn findings_on_patches(
        &self,
        files: &[File],
        patches: &Bundle,
        whole: &Bundle,
    ) -> Vec<Finding> {
        let catalog = Catalog::new(&whole.objects);
        let definitions = self.definitions(whole, &catalog);
        let objects = patches.objects.iter();
        let inspected = objects.map(|patch| inspect(patch, None, &self.target(), &definitions));
        let mut findings = patches.findings_with(inspected.collect());
        let checker = self.for_input(files, patches);
        findings.retain(|finding| {
            holds_for_part(finding, files) && checker.severity_of(finding).is_some()
        });
        findings
    }
}

fn holds_for_part(finding: &Finding, files: &[File]) -> bool {
    let FileId::Input(file) = finding.place.file else {
        return false;
    };
    let written = files[file].text.get(finding.place.span.range());
    // `$patch` and its like steer the merge, and `$(NAME)` and `${NAME}` are filled in later.
    let is_for_kustomize = written.is_some_and(|text| text.contains('$'));
    // A patch clears a value with null.
    let is_null = written.is_some_and(|text| matches!(text, "null" | "~"));
    RULES_FOR_PARTS.contains(&finding.rule.name) && !is_for_kustomize && !is_null
}

/// An error is only a warning where a patch writes to the same place, since it may supply or replace the value.
fn allow_for_patches(
    finding: &mut Finding,
    objects: &[Object],
    patches: &[Object],
    files: &[File],
) {
    let (Some(object), Some(path)) = (finding.object, &finding.path) else {
        return;
    };
    if !finding.is_error() || finding.rule.name == "field-unknown" {
        return;
    }
    let (object, keys) = (&objects[object], keys_of(path));
    if matches!(path.as_str(), "apiVersion" | "kind" | "metadata.name") {
        return;
    }
    // A patch that names no object at hand is meant for those that its target selects.
    let may_target = |patch: &&Object| {
        let is_named = |other: &Object| other.name() == patch.name();
        patch.kind() == object.kind() && (is_named(object) || !objects.iter().any(is_named))
    };
    let mut patches = patches.iter().filter(may_target);
    if let Some(patch) = patches.find(|patch| writes(patch.root(), &keys))
        && let FileId::Input(file) = patch.file
    {
        finding.severity = Severity::Warning;
        finding.message += &format!(", unless the patch `{}` changes that", files[file].name);
    }
}

fn writes(node: Node<'_>, keys: &[String]) -> bool {
    let [key, below @ ..] = keys else {
        return true;
    };
    node.get(key).is_some_and(|inner| writes(inner, below))
        || node.items().any(|item| writes(item, keys))
}
