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

# Optimising the dependencies would take longer than it saves.
cross_test() {
    cargo test --target "$cross_target" --config 'profile.dev.package."*".opt-level = 0' "$@"
}

# bindings ISAS [DEFINITION...]: builds and installs with CMake, then runs the tests in C, C++ and
# Fortran against that. The shared library runs under each of ISAS, the static one under the best.
bindings() {
    need ninja-build
    python_tools
    local isas=$1 work=$cross_folder/$cross_target PATH=$PWD/target/venv/bin:$PATH
    local configure=(cmake -G Ninja --toolchain "$cross_toolchain" --log-level=WARNING)
    "${configure[@]}" -S . -B "$work/library" -DCMAKE_C_FLAGS="-Wall -Wextra -Werror" "${@:2}"
    cmake --build "$work/library"
    cmake --install "$work/library" --prefix "$work/prefix" >/dev/null
    "$RUSTC" --target "$cross_target" --crate-type staticlib -O tests/bindings/guests/other.rs \
        -o "$work/other.a"
    "${configure[@]}" -S tests/bindings/emulated -B "$work/tests" -DISAS="$isas" \
        -DCMAKE_PREFIX_PATH="$work/prefix" -DOTHER_RUST_ARCHIVE="$work/other.a"
    cmake --build "$work/tests" -- --quiet
    # Wine's services then stay up between the tests, and hold none of their pipes.
    if [[ $cross_runner == wine ]]; then (wineserver -p10; wine cmd /c exit) >/dev/null 2>&1; fi
    WINEPATH="${WINEPATH:-};$work/prefix/bin" ctest --test-dir "$work/tests" -j"$(nproc)" \
        --output-on-failure --no-tests=error --progress
}

aarch64() {
    cross_test --no-run --lib --test checksum
    # Each takes one core for about a minute.
    HOTEXPR_SEEDS=${HOTEXPR_SEEDS:-1000} cross_test --lib -- crossings:: codegen:: &
    cross_test --test checksum || { wait; exit 1; }
    wait $!
    bindings "neon;portable" -DHOTEXPR_RUST_ARCHIVE="$CARGO_TARGET_DIR/$cross_target/debug/deps/libhotexpr.a"
}

# Wine runs at the CPU's own speed, so nothing needs optimising.
windows() {
    export CARGO_PROFILE_DEV_OPT_LEVEL=0
    cross_test --test checksum committed_checksums
    bindings "avx2;portable" -DHOTEXPR_CARGO_PROFILE="${HOTEXPR_PROFILE:-dev}"
}

cross() {
    cross_tools "$1"
    # One folder, so that the systems share their build scripts and macros.
    export CARGO_TARGET_DIR=$cross_folder/build RUSTFLAGS="--cfg without_mpfr"
    if (($# > 1)); then cross_test "${@:2}"; else "$1"; fi
}

case ${1:-} in
avx512 | nehalem) "$@" ;;
aarch64 | windows) cross "$@" ;;
*) fail "emulate takes avx512, nehalem, aarch64 or windows, then arguments for cargo test" ;;
esac
