# A tag such as v0.3.0 makes a draft release. scripts/release builds and tries every file.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  files:
    strategy:
      matrix:
        # The first also makes the files for Windows, and the pure Python wheel.
        include:
          - { os: ubuntu-24.04 }
          - { os: ubuntu-24.04-arm, parts: native }
          - { os: macos-15, parts: native }
          - { os: macos-15-intel, parts: native }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup update stable && rustup default stable
      # Ubuntu 24.04 forbids the namespaces that the sandbox is made of.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
        if: runner.os == 'Linux'
      - run: scripts/release ${{ matrix.parts }}
        env:
          RELEASE_TAG: ${{ github.ref_name }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: dist

  draft:
    needs: [test, files]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
      - run: cat ./*/SHA256SUMS >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*/gnumber-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
