name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  command:
    strategy:
      matrix:
        include:
          - { target: aarch64-apple-darwin, runner: macos-latest }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-latest }
          - { target: x86_64-pc-windows-msvc, runner: windows-latest }
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-latest }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/install-dist
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: rustup target add "$TARGET"
      # The harness for real servers needs Linux, and the job `test` covers it.
      - run: cargo test --workspace --exclude kubefit-conformance
      # dist refuses a tag that is not the version in Cargo.toml. The manifest gives the installers their checksums.
      - run: |
          dist build --tag "$GITHUB_REF_NAME" --artifacts local --target "$TARGET" --output-format json >manifest.json
          mv manifest.json "target/distrib/$TARGET-dist-manifest.json"
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.target }}
          path: |
            target/distrib/*.tar.gz*
            target/distrib/*.zip*
            target/distrib/*-dist-manifest.json

  packages:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: |
          cargo xtask build --package
          npm pack --ignore-scripts
          npm run build:vscode
          mv editors/vscode/kubefit.vsix .
          for file in kubefit-*.tgz kubefit.vsix; do sha256sum "$file" >"$file.sha256"; done
      - uses: actions/upload-artifact@v4
        with:
          name: release-packages
          path: |
            kubefit-*.tgz*
            kubefit.vsix*

  publish:
    needs: [test, command, packages]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/install-dist
      - uses: actions/download-artifact@v4
        with:
          pattern: release-*
          path: target/distrib
          merge-multiple: true
      - run: dist build --tag "$GITHUB_REF_NAME" --artifacts global
      - run: |
          rm target/distrib/*-dist-manifest.json
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md target/distrib/*.*
        env:
          GH_TOKEN: ${{ github.token }}
