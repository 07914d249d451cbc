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
    /// The keys of the labels that it adds to each object.
    pub added_labels: &'static [&'static str],
    /// The keys of the annotations that it adds to each object.
    pub added_annotations: &'static [&'static str],
    /// How to send an object without a copy of it in an annotation.
    pub server_side_advice: &'static str,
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
