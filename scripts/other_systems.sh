#!/bin/bash
# other_systems.sh [SYSTEM...] builds and links with CMake for systems that x86-64 Debian cannot run:
# macos, ios, android and msvc. It has none of their SDKs, so each function says what stands in.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/common.sh
. scripts/cross.sh

need clang-19 llvm-19 lld ninja-build
python_tools
PATH=$PWD/target/venv/bin:/usr/lib/llvm-19/bin:$PATH
# Nothing is run, so nothing is optimised.
export CARGO_TARGET_DIR=$cross_folder/other-systems CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_INCREMENTAL=0

# configure TARGETS DEFINITION...: CMake must find those Rust targets by itself.
configure() {
    local target
    for target in ${1//;/ }; do cross_rust "$target"; done
    rm -rf "$build"
    cmake -G Ninja -S . -B "$build" -DHOTEXPR_CARGO_PROFILE=dev -DCMAKE_INSTALL_LIBDIR=lib \
        -DHOTEXPR_CRANELIFT="${HOTEXPR_CRANELIFT:-ON}" -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
        "${@:2}" | shows "Rust target: $1\$"
}

# shows PATTERN: fails unless its input has that.
shows() {
    local text
    text=$(cat)
    grep -qE -- "$1" <<<"$text" || fail "$system: expected '$1' in: $text"
}

# Fails unless its input names the header's functions and no others.
lists_the_api() {
    diff <(grep -o 'hx_[a-z0-9_]*(' include/hotexpr.h | tr -d '(' | sort -u) <(sed 's/^_//' | sort -u)
}

defined() { llvm-nm --extern-only --defined-only --format=just-symbols "$@" | grep -v '^$\|:$'; }

# Apple's own linker and archiver, from conda-forge. Zig has macOS's C headers, and the list of what
# its C library exports.
apple_tools() {
    local tools=$cross_folder/apple
    if [[ ! -d $tools/bin ]]; then
        command -v micromamba >/dev/null || fail "this step needs micromamba"
        micromamba create -qy -p "$tools" -c conda-forge ld64_osx-arm64=956.6 cctools_osx-arm64
    fi
    sdk=$tools/MacOSX.sdk
    if [[ ! -d $sdk ]]; then
        pip install -q --disable-pip-version-check --no-compile --target "$tools/zig" ziglang==0.17.1
        local zig=$tools/zig/ziglang/lib/libc
        mkdir -p "$tools/zig/sdk/usr/lib"
        mv "$zig/include/any-darwin-any" "$tools/zig/sdk/usr/include"
        # The list names a CPU that is newer than the linker.
        sed 's/arm64e\.x1-/arm64-/g' "$zig/darwin/libSystem.tbd" >"$tools/zig/sdk/usr/lib/libSystem.tbd"
        mv "$tools/zig/sdk" "$sdk"
        rm -r "$tools/zig"
    fi
    local tool=$tools/bin/arm64-apple-darwin20.0.0
    linker=("--ld-path=$tool-ld" -mlinker-version=956)
    apple=(-DCMAKE_C_COMPILER=clang -DCMAKE_LINKER="$tool-ld" -DCMAKE_AR="$tool-ar"
        -DCMAKE_RANLIB="$tool-ranlib" -DCMAKE_INSTALL_NAME_TOOL="$tool-install_name_tool"
        -DHOTEXPR_LIPO="$tool-lipo" -DCMAKE_SHARED_LINKER_FLAGS="${linker[*]}")
    # The linker signs what it makes with a tool that lies beside it, and the driver calls `lipo`.
    ln -sf "$tool-lipo" "$tools/bin/lipo"
    PATH=$PATH:$tools/bin
}

# Universal libraries, and a program linked with each.
macos() {
    apple_tools
    configure "aarch64-apple-darwin;x86_64-apple-darwin" "${apple[@]}" -DCMAKE_SYSTEM_NAME=Darwin \
        -DCMAKE_OSX_ARCHITECTURES="arm64;x86_64" -DCMAKE_C_COMPILER_TARGET=arm64-apple-macos11 \
        -DCMAKE_OSX_SYSROOT="$sdk" -DCMAKE_OSX_DEPLOYMENT_TARGET=11.0
    cmake --build "$build"
    llvm-otool -D "$build/libhotexpr.dylib" | shows '^@rpath/libhotexpr\.[0-9]+\.[0-9]+\.dylib$'
    local cpu library
    for cpu in arm64 x86_64; do
        defined --arch=$cpu "$build/libhotexpr.a" | grep -vx _rust_eh_personality | lists_the_api
        defined --arch=$cpu "$build/libhotexpr.dylib" | lists_the_api
        for library in "$build"/libhotexpr.{a,dylib}; do
            clang --target=$cpu-apple-macos11 -isysroot "$sdk" "${linker[@]}" \
                -Iinclude examples-c/hello.c "$library" -o "$build/hello"
        done
    done
}

# Only the static library, since there is no list of iOS's exports to link against.
ios() {
    apple_tools
    ln -sfn "$sdk" "${sdk%/*}/iPhoneOS.sdk"
    configure aarch64-apple-ios "${apple[@]}" -DCMAKE_SYSTEM_NAME=iOS -DCMAKE_OSX_ARCHITECTURES=arm64 \
        -DCMAKE_C_COMPILER_TARGET=arm64-apple-ios14 -DCMAKE_OSX_SYSROOT="${sdk%/*}/iPhoneOS.sdk"
    cmake --build "$build" --target hotexpr_static
    defined "$build/libhotexpr.a" | grep -vx _rust_eh_personality | lists_the_api
    llvm-objdump --macho --private-headers "$build/libhotexpr.a" | shows '^ *platform ios$'
}

# Empty libraries stand in for Android's, so the link shows only that it asks for no others.
android() {
    local stubs=$cross_folder/android name
    mkdir -p "$stubs"
    for name in c dl m; do llvm-ar rc "$stubs/lib$name.a"; done
    # Version 1 keeps CMake from looking for an NDK.
    configure aarch64-linux-android -DCMAKE_SYSTEM_NAME=Android -DCMAKE_SYSTEM_VERSION=1 \
        -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_C_COMPILER=clang -DCMAKE_LINKER=ld.lld \
        -DCMAKE_C_COMPILER_TARGET=aarch64-linux-android24 -DCMAKE_SHARED_LINKER_FLAGS="-nostdlib \
        --sysroot=$stubs -L$stubs -Wl,--warn-unresolved-symbols"
    cmake --build "$build" >"$build/log" || fail "$(cat "$build/log")"
    defined "$build/libhotexpr.a" | lists_the_api
    defined --dynamic "$build/libhotexpr.so" | lists_the_api
    llvm-readelf --segments "$build/libhotexpr.so" | shows 'LOAD.* 0x4000$'
}

# LLVM's tools take Microsoft's options. MinGW's headers and import libraries stand in for the SDK's,
# and the C runtime is left unresolved.
msvc() {
    need mingw-w64-x86-64-dev
    local sdk=$cross_folder/msvc name
    mkdir -p "$sdk"
    for name in dbghelp kernel32 ntdll userenv ws2_32; do
        cp "/usr/x86_64-w64-mingw32/lib/lib$name.a" "$sdk/$name.lib"
    done
    ln -sf "$(command -v clang)" "$sdk/clang-cl"
    configure x86_64-pc-windows-msvc -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER="$sdk/clang-cl" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_STANDARD_LIBRARIES= \
        -DCMAKE_C_FLAGS="/W4 /WX -fgnuc-version=12 -D__declspec=__declspec -imsvc /usr/share/mingw-w64/include" \
        -DCMAKE_SHARED_LINKER_FLAGS="/libpath:$sdk /nodefaultlib /noentry /manifest:no /force:unresolved"
    cmake --build "$build" >"$build/log" || fail "$(cat "$build/log")"
    llvm-readobj --coff-exports "$build/hotexpr.dll" | sed -n 's/^ *Name: //p' | lists_the_api
    defined "$build/hotexpr.lib" | sed -n 's/^__imp_//p' | lists_the_api
    defined "$build/hotexpr_static.lib" 2>/dev/null | grep ^hx_ | lists_the_api
}

(($#)) || set -- macos ios android msvc
for system; do
    [[ $system =~ ^(macos|ios|android|msvc)$ ]] || fail "the systems are macos, ios, android and msvc"
    echo "== $system"
    build=$cross_folder/$system-library
    "$system"
done
