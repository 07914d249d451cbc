name: Install dist
description: Installs the program that builds a release, and tells it where the release will be

runs:
  using: composite
  steps:
    - run: rustup update stable
      shell: bash
    - uses: taiki-e/install-action@v2
      with:
        tool: cargo-dist@0.34.0
    - run: distribution/name-repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      shell: bash
