name: Set up
description: Installs Rust, Node and micromamba, and restores the job's build cache

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: lts/*
    - run: rustup update stable && rustup component add clippy rustfmt
      shell: bash
    - uses: Swatinem/rust-cache@v2
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
