name: kubefit
description: Tells whether the repository's Kubernetes manifests will apply, and annotates the lines to edit
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: What to check, one path on each line
    default: .
  kubernetes:
    description: The release to check against, in quotes, such as "1.30". The default is that of .kubefit.yaml
    default: ""
  since:
    description: The commit that the manifests are an update of. Empty checks them as a first install
    default: ${{ github.event.pull_request.base.sha }}
  arguments:
    description: More flags for `kubefit check`, one on each line, such as --deny-warnings or --applier=flux
    default: ""

runs:
  using: composite
  steps:
    - run: '"$GITHUB_ACTION_PATH/distribution/github-action"'
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository || github.repository }}
        PATHS: ${{ inputs.paths }}
        KUBERNETES: ${{ inputs.kubernetes }}
        SINCE: ${{ inputs.since }}
        ARGUMENTS: ${{ inputs.arguments }}
