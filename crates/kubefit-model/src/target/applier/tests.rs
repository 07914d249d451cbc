use std::sync::Arc;

use kubefit_api::Release;
use kubefit_yaml::Latest;

use super::{Applier, ApplierOptions, OnExisting};
use crate::{FileId, Object, Settings, Target};

/// Whether a ConfigMap with these annotations is sent server-side, and what comes of an existing one.
fn sent(applier: Applier, options: &ApplierOptions, annotations: &str) -> (bool, OnExisting) {
    let text =
        format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{annotations: {{{annotations}}}}}");
    let document = kubefit_yaml::read(&text.into(), &Latest).remove(0);
    let tree = Arc::new(document.tree.unwrap());
    let object = Object::new(
        FileId::Input(0),
        document.span,
        Arc::clone(&tree),
        tree.root().id(),
    );
    let settings = Settings {
        applier,
        applier_options: options.clone(),
        ..Settings::default()
    };
    let target = Target::new(&settings, Release::NEWEST);
    let request = target.request(&object);
    (request.is_server_side(), request.on_existing())
}

#[test]
fn an_objects_sync_options_add_to_its_applications() {
    let options = ApplierOptions {
        sync_options: vec!["ServerSideApply=true".into()],
        force: false,
    };
    let with = |own| {
        sent(
            Applier::Argocd,
            &options,
            &format!("argocd.argoproj.io/sync-options: '{own}'"),
        )
    };
    assert_eq!(with(""), (true, OnExisting::Patch));
    assert_eq!(with("ServerSideApply=false"), (false, OnExisting::Patch));
    assert_eq!(with("Replace=true"), (false, OnExisting::Replace));
}

#[test]
fn a_kustomizations_force_covers_its_objects() {
    let options = ApplierOptions {
        force: true,
        ..ApplierOptions::default()
    };
    assert_eq!(
        sent(Applier::Flux, &options, ""),
        (true, OnExisting::RecreateIfRefused)
    );
}
