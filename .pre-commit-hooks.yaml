# docs/ci.md shows how to use these.
- id: kubefit
  name: kubefit
  description: Checks the bundles that the changed files go into
  entry: distribution/pre-commit-hook check --containing
  language: script
  # A template's helpers and a generator's inputs may have any name.
  types: [text]
  require_serial: true
- id: kubefit-bundle
  name: kubefit (bundle)
  description: Checks the paths in `args` when any YAML or JSON file changes
  entry: distribution/pre-commit-hook check
  args: [.]
  language: script
  types_or: [yaml, json]
  pass_filenames: false
