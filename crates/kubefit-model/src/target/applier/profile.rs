//! What a program does with any input.

use super::request::Sending;
use crate::Object;

pub struct Profile {
    pub reader: Reader,
    /// It gives up on a file at the first document that it cannot read.
    pub stops_at_broken_document: bool,
    /// It fails on input that holds no object.
    pub needs_objects: bool,
    /// The `namespace` option replaces the namespace that an object names.
    pub overrides_namespace: bool,
    /// It installs the input as a chart, and upgrades the release once that exists.
    pub installs_chart: bool,
    /// It updates a CRD in the chart's `crds/` on a first install. An upgrade never does.
    pub updates_crds_folder: bool,
    /// The keys of the labels that it adds to each object.
    pub added_labels: &'static [&'static str],
    /// The keys of the annotations that it adds to each object.
    pub added_annotations: &'static [&'static str],
    /// How to send an object without a copy of it in an annotation.
    pub server_side_advice: &'static str,
    /// Its names in an object's `managedFields`. The first is the one under which it applies server-side.
    pub managers: &'static [&'static str],
    /// It goes on sending patches for an object that it has never applied server-side.
    pub keeps_patching: bool,
    /// Whether its server-side apply takes fields from other managers, instead of failing.
    pub forces_conflicts: bool,
    /// How to make it do so.
    pub force_advice: &'static str,
    /// How to have it delete an object and create it again by itself, as a sentence.
    pub(super) recreate_advice: fn(&Object) -> Option<&'static str>,
    /// How it sends one object.
    pub(super) sending: fn(&Object, &ApplierOptions) -> Sending,
}

/// Whose rules turn text into objects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// Those of the kubectl that goes with the cluster's release.
    Kubectl,
    /// Those of the newest kubectl, whatever the cluster's release.
    NewestKubectl,
    /// YAML 1.2, where keys must be distinct strings and any annotation is taken as text.
    Kustomize,
}

/// What the applier is told for a whole bundle. An object's annotations add to it.
#[derive(Clone, Debug, Default)]
pub struct ApplierOptions {
    /// An Argo CD Application's `syncOptions`, such as `ServerSideApply=true`.
    pub sync_options: Vec<String>,
    /// A Flux Kustomization's `force`.
    pub force: bool,
}
