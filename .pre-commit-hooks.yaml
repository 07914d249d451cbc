# Both run the `kubefit` on the PATH. docs/ci.md shows how to use them.
- id: kubefit
  name: kubefit
  description: Checks the bundles that the changed files go into
  entry: kubefit check --containing
  language: system
  # A template's helpers and a generator's inputs may have any name.
  types: [text]
  require_serial: true
- id: kubefit-bundle
  name: kubefit (bundle)
  description: Checks the paths in `args` when any YAML or JSON file changes
  entry: kubefit check
  args: [.]
  language: system
  types_or: [yaml, json]
  pass_filenames: false
