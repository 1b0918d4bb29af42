# `./dev workflow` checks this file.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: test-x86_64, runner: ubuntu-24.04, command: .ci/run }
          - { name: test-aarch64, runner: ubuntu-24.04-arm, command: ./dev test }
          # The Arm archive comes from the next job, which tries it on hardware.
          - { name: package-x86_64, runner: ubuntu-24.04, command: ./dev package host wheel windows source }
          - { name: package-aarch64, runner: ubuntu-24.04-arm, command: ./dev package host wheel }
          - { name: workflow, runner: ubuntu-24.04, command: ./dev workflow }
    name: linux-${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    # The tasks install Debian 12's packages.
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          generate-run-shell: false
          post-cleanup: none
      # The checkout belongs to the runner's user, and the container runs as root.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: ${{ matrix.command }}
      - if: startsWith(matrix.name, 'package')
        uses: actions/upload-artifact@v6
        with:
          name: linux-${{ matrix.name }}
          path: out/packages
          if-no-files-found: error

  others:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2025, windows-11-arm, macos-15-intel, macos-15]
    name: ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      # The tests compare text with files.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup default 1.95
      - run: cargo test --locked
        env:
          RUSTFLAGS: --cfg without_mpfr
      - name: Make and try the packages
        run: |
          python -m pip install -r scripts/package/requirements.txt
          python -m scripts.package archive
          python -m scripts.package wheel
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: out/packages
          if-no-files-found: error
