#!/bin/bash
# package.sh [PACKAGE...] installs the tools for each package, then has scripts/package make and try it.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/common.sh
. scripts/cross.sh

PACKAGES=(host wheel aarch64 windows source)

make_package() {
    python -m scripts.package "$@"
}

# with_old_glibc CPU ARGUMENT...: Rust supports no glibc older than this one, CentOS 7's.
with_old_glibc() {
    local platform=linux-${1/x86_64/64} folder=$PWD/target/package/glibc-$1
    from_conda "$folder" --no-deps "sysroot_$platform=2.17" "libgcc-devel_$platform=14"
    make_package "${@:2}" --old-glibc "$folder"
}

package_host() {
    need g++ gfortran
    with_old_glibc "$(uname -m)" archive
}

package_wheel() {
    need python3-dev
    with_old_glibc "$(uname -m)" wheel
}

package_aarch64() {
    cross_tools aarch64
    with_old_glibc aarch64 archive --toolchain "$cross_toolchain"
}

package_windows() {
    cross_tools windows
    make_package archive --toolchain "$cross_toolchain" --notice /usr/share/doc/mingw-w64-common/copyright
}

package_source() {
    need git
    make_package source
}

(($#)) || set -- "${PACKAGES[@]}"
for name; do
    [[ $(type -t "package_$name") ]] || fail "no package '$name'; there are: ${PACKAGES[*]}"
done
need ninja-build pkg-config
python_tools
export PATH=$PWD/target/venv/bin:$PATH CMAKE_GENERATOR=Ninja
pip install -q --disable-pip-version-check -r scripts/package/requirements.txt
for name; do
    echo "== $name, at $SECONDS s"
    ("package_$name") # cross_tools changes the environment
done
echo "== passed, in $SECONDS s"
