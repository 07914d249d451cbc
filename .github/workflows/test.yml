name: Test

on:
  pull_request:
  # For main, page.yml calls this.
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    name: cargo xtask ${{ matrix.task }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        task: [lint, test]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: lts/*
      - run: rustup update stable && rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.task }}
      - run: cargo xtask ${{ matrix.task }}
      - name: Keep the page that was tested
        if: matrix.task == 'test'
        uses: actions/upload-pages-artifact@v4
        with:
          path: web/dist
