name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  everything:
    name: Linux, every suite
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      # The suites fetch the other versions of Python with it.
      - uses: mamba-org/setup-micromamba@v2
      # Ubuntu 24.04 forbids the namespaces that the sandbox is made of.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: rustup update stable && rustup default stable
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  portable:
    name: ${{ matrix.os }}, Rust and the Python SDK
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup update stable && rustup default stable
      - uses: Swatinem/rust-cache@v2
      - run: cargo clippy --workspace --all-targets --locked -- -D warnings
      - run: cargo test --workspace --locked --no-fail-fast
      - run: python -m pip install pytest "./bot-sdk/python[gym]"
      - run: python -m pytest
        working-directory: bot-sdk/python/tests
