#!/bin/bash
# Type-checks the crate for Windows and macOS, with a compiler and standard libraries that match.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/common.sh

version=1.96.0
targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)
tools=$PWD/target/other-systems
if [[ ! -x $tools/bin/rustc ]]; then
    command -v micromamba >/dev/null || fail "this step needs micromamba"
    packages=(rust rust-std-x86_64-unknown-linux-gnu "${targets[@]/#/rust-std-}")
    micromamba create -qy -p "$tools" -c conda-forge --no-deps "${packages[@]/%/=$version}"
fi
for target in "${targets[@]}"; do
    RUSTC=$tools/bin/rustc cargo check --target "$target" --target-dir "$tools/build"
done
