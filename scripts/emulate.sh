#!/bin/bash
# emulate.sh CPU [ARGUMENT...] runs `cargo test ARGUMENT...` on an emulated CPU, from x86-64 Debian.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/common.sh
. scripts/cross.sh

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

cross_test() {
    # Optimising the dependencies would take longer than it saves.
    RUSTFLAGS="--cfg without_mpfr" cargo test --target "$cross_target" --target-dir "$build" \
        --config 'profile.dev.package."*".opt-level = 0' "$@"
}

cross() {
    cross_tools "$1"
    build=$PWD/target/$1/build
    cross_test "${@:2}"
}

case ${1:-} in
avx512 | nehalem) "$@" ;;
aarch64 | windows) cross "$@" ;;
*) fail "emulate takes avx512, nehalem, aarch64 or windows, then arguments for cargo test" ;;
esac
