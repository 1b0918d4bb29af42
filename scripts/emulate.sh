#!/bin/bash
# emulate.sh CPU [ARGUMENT...] runs `cargo test ARGUMENT...` on an emulated CPU, from x86-64 Debian.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/common.sh

# One boot serves all test programs, so cargo's runner only queues them.
avx512() {
    need libmpfr-dev
    mkdir -p target/bochs
    guest=$(mktemp -d "$PWD/target/bochs/guest.XXX")
    trap 'rm -r "$guest"' EXIT
    cargo test --config "target.'cfg(all())'.runner = ['$PWD/scripts/bochs.sh', 'add', '$guest']" \
        "$@" >/dev/null
    scripts/bochs.sh boot "$guest"
}

# An x86-64 without AVX or FMA.
nehalem() {
    need libmpfr-dev qemu-user
    export HOTEXPR_TEST_WITHOUT_AVX2=1
    cargo test --config "target.'cfg(all())'.runner = 'qemu-x86_64 -cpu Nehalem'" "$@"
}

# Debian's rustc-web has a standard library for arm64, which works where rustup cannot add one.
aarch64() {
    need gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user libz3-4 libedit2 libxml2
    unpack target/aarch64/rust rustc-web libstd-rust-web-dev{,:arm64} \
        'libstd-rust-web-dev>libstd-rust-web-[0-9]'{,'>libllvm'}
    local rust=$PWD/target/aarch64/rust/usr
    export RUSTC=$rust/bin/rustc RUSTDOC=$rust/bin/rustdoc
    export LD_LIBRARY_PATH=$rust/lib/x86_64-linux-gnu
    export RUSTFLAGS="--cfg without_mpfr"
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
    # Optimising the dependencies would take longer than it saves.
    cargo test --target aarch64-unknown-linux-gnu --target-dir target/aarch64/build \
        --config 'profile.dev.package."*".opt-level = 0' "$@"
}

case ${1:-} in
avx512 | nehalem | aarch64) "$@" ;;
*) fail "emulate takes avx512, aarch64 or nehalem, then arguments for cargo test" ;;
esac
