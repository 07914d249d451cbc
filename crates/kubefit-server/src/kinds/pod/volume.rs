//! A pod's volumes.

use kubefit_yaml::{Entry, Value};

use super::container::{PULL_POLICIES, default_pull_policy};
use super::{Pod, projection};
use crate::inspection::{Cursor, Defaults};
use crate::kinds::metadata::check_only_labels_and_annotations;
use crate::kinds::storage::{backend, claim};
use crate::vocabulary::checks::{FIELD_REQUIRED, Seen};
use crate::vocabulary::names::{DNS_LABEL, RELATIVE_PATH};

pub(super) fn fill(volume: &mut Defaults<'_>) {
    let Some(node) = volume.node() else { return };
    // The server looks for a source before it drops one that a gate turns off.
    let written = node.written().unwrap_or(node);
    let is_source = |entry: Entry<'_>| entry.name != "name" && !entry.value.is_null();
    if !node.entries().chain(written.entries()).any(is_source) {
        volume.fill("emptyDir", Value::Map);
    }
    for sort in ["configMap", "secret", "downwardAPI", "projected"] {
        projection::fill(&mut volume.get(sort));
    }
    let mut image = volume.get("image");
    let policy = default_pull_policy(image.text("reference"));
    image.fill("pullPolicy", policy);
    claim::fill_template(&mut volume.get("ephemeral").get("volumeClaimTemplate"));
    backend::fill(volume);
}

pub(super) fn check_all<'a>(pod: &Pod<'a>, volumes: Cursor<'a>) {
    let mut names = Seen::default();
    for volume in volumes.items() {
        // A StatefulSet's claim template, which has a `spec`, takes the place of a volume with its
        // name.
        if pod
            .volumes
            .get(volume.get("name").text())
            .is_some_and(|used| used.get("spec").is_set())
        {
            continue;
        }
        let name = volume.need("name").is(&DNS_LABEL);
        if let Some(first) = name
            .text_if_set()
            .and_then(|text| names.earlier(text, name))
        {
            name.repeats(first, &name.shown());
        }
        let mut sources = volume.fields().filter(|(field, _)| *field != "name");
        match sources.next() {
            Some((sort, source)) => {
                sources.for_each(|(_, further)| further.excludes(source));
                check_source(pod, name, sort, source);
            }
            None => check_dropped_source(volume),
        }
    }
}

/// A volume with no source is an `emptyDir`, but that default comes before the server drops a gated
/// source. An `image` volume is dropped whole.
fn check_dropped_source(volume: Cursor<'_>) {
    let mut written = volume
        .as_written()
        .node()
        .into_iter()
        .flat_map(|node| node.entries());
    if let Some(source) =
        written.find(|entry| !matches!(entry.name, "name" | "image") && !entry.value.is_null())
    {
        let message = format!(
            "this cluster drops `{}`, which leaves the volume without a source",
            source.name
        );
        volume
            .report(&FIELD_REQUIRED, message)
            .help("use another sort of volume");
    }
}

fn check_source(pod: &Pod<'_>, name: Cursor<'_>, sort: &str, source: Cursor<'_>) {
    match sort {
        "emptyDir" => _ = source.get("sizeLimit").amount_not_negative(),
        "persistentVolumeClaim" => _ = source.need("claimName"),
        "configMap" => projection::check_keys(source, "name"),
        "secret" => projection::check_keys(source, "secretName"),
        "downwardAPI" => projection::check_downward(source),
        "projected" => projection::check_projected(source),
        "ephemeral" => check_ephemeral(source.need("volumeClaimTemplate")),
        "image" => {
            let check_reference = || _ = source.need("reference");
            // 1.37 began to require the reference in templates too.
            if source.target().since(37) {
                check_reference()
            } else {
                pod.once_created(&check_reference)
            }
            source.get("pullPolicy").one_of(PULL_POLICIES);
        }
        "gitRepo" => {
            source.need("repository");
            source.get("directory").is(&RELATIVE_PATH);
            const ADVICE: &str = "clone into an `emptyDir` from an init container";
            // 1.36 took away the last way to switch the kubelet's driver on.
            if source.target().since(36) {
                source.defunct(sort, 36, ADVICE)
            } else {
                source.deprecated(sort, 11, ADVICE)
            }
        }
        _ => backend::check(sort, source, backend::Holder::Pod, name),
    }
}

fn check_ephemeral(template: Cursor<'_>) {
    check_only_labels_and_annotations(template.get("metadata"));
    claim::check_spec(template.need("spec"));
}
