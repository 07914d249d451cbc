//! The rules on how a repository's bundles are made. The command reports them, since they take files and programs.

use kubefit_model::{Rule, rule};

pub static BUNDLE_RULES: &[&Rule] = &[&BUNDLE_ORDER, &BUNDLE_UNCHECKED, &RENDER_FAILED];

rule! {
    /// kustomize or Helm cannot render a bundle, through a fault in the repository.
    ///
    /// Nothing of the bundle can be applied. The usual causes are a path that leads nowhere, a patch that matches no
    /// object, and a mistake in a template. A kustomization's resources are still checked as they are written.
    pub RENDER_FAILED = "render-failed", Error
}

rule! {
    /// A bundle, or a part of one, was not checked.
    ///
    /// It may need a download, a plugin, a program that is not on the PATH, or a value that nothing gives. A manifest or
    /// a component that no kustomization uses is not checked either. The finding says what to do. To fail a run in
    /// which anything is left out, set this rule to `error`.
    pub BUNDLE_UNCHECKED = "bundle-unchecked", Note
}

rule! {
    /// The order that Flux or Argo CD is given for some bundles does not work.
    ///
    /// One bundle needs a CRD or a namespace from another, and its `dependsOn` lacks that one or its wave is earlier.
    /// On a new cluster it fails until the other is applied. Flux never applies an object whose `dependsOn` names one
    /// that does not exist, or leads back to itself.
    pub BUNDLE_ORDER = "bundle-order", Warning
}
