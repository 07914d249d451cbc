# Both run the `kubefit` on the PATH. docs/ci.md shows how to use them.
- id: kubefit
  name: kubefit
  description: Checks that each changed Kubernetes manifest will apply
  # A commit's files are no bundle, and not all YAML is meant for Kubernetes.
  entry: kubefit check --separately --rules file-not-manifest=off,objects-missing=off
  language: system
  types: [yaml]
  require_serial: true
  exclude: (^|/)\.kubefit\.yaml$
- id: kubefit-bundle
  name: kubefit (bundle)
  description: Checks the paths in `args` as one bundle, apply order included, when any YAML or JSON file changes
  entry: kubefit check
  args: [.]
  language: system
  types_or: [yaml, json]
  pass_filenames: false
