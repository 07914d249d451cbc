//! The rules on how a repository's bundles are made. The command reports them, since they take files and programs.

use kubefit_model::{Rule, rule};

pub static BUNDLE_RULES: &[&Rule] = &[&BUNDLE_ORDER, &BUNDLE_UNCHECKED, &RENDER_FAILED];

rule! {
    /// kustomize or Helm cannot render a bundle, through a fault in the repository.
    ///
    /// Nothing of the bundle can be applied. The usual causes are a path that leads nowhere, a patch that matches no
    /// object, and a mistake in a template. A kustomization's resources are still checked as they are written.
    pub RENDER_FAILED = "render-failed", Error
    symptom {
        messages: &[
            "accumulating resources … no such file or directory",
            "accumulating components … no such file or directory",
            "kustomization path not found",
            "unable to find one of 'kustomization.yaml'",
            "loading KV pairs … no such file or directory",
        ],
        cause: "a kustomization names a path that leads nowhere",
        remedy: "correct the path, which counts from the folder of `kustomization.yaml`, and see that the file is \
            committed",
    }
    symptom {
        messages: &["security; file '{_}' is not in or below"],
        cause: "a kustomization uses a file outside its own folder",
        remedy: "give that file's folder a `kustomization.yaml`, and name the folder",
    }
    symptom {
        messages: &[
            "failed to find unique target for patch",
            "no resource matches strategic merge patch",
            "no matches for Id {_}",
            "operation does not apply: doc is missing",
        ],
        cause: "a patch matches no object, or no place in it",
        remedy: "make the patch's kind, name, namespace and paths those of the object in the base",
    }
    symptom {
        messages: &[
            r#"{file}:{line}:{_}: executing "{_}" at <"#,
            "execution error at ({file}:{line}:{_}",
            "parse error at ({file}:{line}",
            "values don't meet the specifications of the schema",
        ],
        cause: "a template of the chart fails with these values{at_line}",
        remedy: "set the value that the message names, or correct the template; `helm template --debug` shows the same \
            without a cluster",
    }
    symptom {
        messages: &[
            r#"invalid Kustomization: json: unknown field "{field}""#,
            r#"kustomize build failed: json: unknown field "{field}""#,
        ],
        cause: "a kustomization has no such field as {field}",
        remedy: "check its spelling and indentation, and whether the kustomize that builds it is too old for it",
    }
    symptom {
        messages: &["found in Chart.yaml, but missing in charts/ directory"],
        cause: "the chart's dependencies have not been fetched",
        remedy: "run `helm dependency build`",
    }
    symptom {
        messages: &["chart requires kubeVersion"],
        cause: "the chart's `kubeVersion` does not allow the cluster's release",
        remedy: "use another version of the chart; for a provider's release such as `1.29.4-eks`, the range must end \
            in `-0`",
    }
    symptom {
        messages: &[
            "kustomize build failed",
            "accumulating resources",
            "invalid Kustomization",
            "Manifest generation error",
            "failed to generate manifest",
        ],
        cause: "kustomize or Helm cannot render the manifests",
        remedy: "run `kubefit why` in the repository, which renders it and points at the cause",
        is_vague: true,
    }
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
    symptom {
        messages: &["dependency '{needed}' is not ready"],
        cause: "Flux waits for {needed}, on which this depends",
        remedy: "find out why that one fails, with `flux get all -A`",
        is_vague: true,
        cluster: "the dependency probably fails for a reason of its own",
    }
    symptom {
        messages: &["dependency '{needed}' not found", "unable to get '{needed}' dependency"],
        cause: "`dependsOn` names {needed}, which does not exist",
        remedy: "correct the name or its namespace",
    }
}
