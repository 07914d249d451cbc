name: Version tables

# This downloads an OpenAPI file for each release, so it runs only when the tables or their generator change.
on:
  pull_request:
    paths: &paths
      - crates/kubefit-api/data/**
      - crates/kubefit-api/src/generated/**
      - crates/xtask/src/generate/**
  push:
    branches: [main]
    paths: *paths
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tables:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: cargo xtask generate
      - run: git diff --exit-code
