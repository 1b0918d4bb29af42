# Sourced after common.sh: compilers for other systems, and emulators, on x86-64 Debian.
#
# `cross_tools aarch64` or `cross_tools windows` installs what it lacks, points cargo at it, and sets
#   cross_target      Rust's name for the system
#   cross_toolchain   a file for CMake's --toolchain
#   cross_runner      an array: the command that runs a program of that system

cross_folder=$PWD/target/cross

cross_tools() {
    local linker
    case $1 in
    aarch64)
        need {gcc,g++,gfortran}-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
        cross_target=aarch64-unknown-linux-gnu
        linker=aarch64-linux-gnu-gcc
        cross_runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
        ;;
    windows)
        need {gcc,g++,gfortran}-mingw-w64-x86-64-posix wine wine64
        cross_target=x86_64-pc-windows-gnu
        linker=x86_64-w64-mingw32-gcc-posix
        cross_runner=(wine)
        prepare_wine $linker
        ;;
    *) fail "there are cross tools for aarch64 and windows" ;;
    esac
    cross_toolchain=$PWD/cmake/toolchains/$cross_target.cmake
    cross_rust $cross_target
    local setting=CARGO_TARGET_${cross_target//-/_}
    export "${setting^^}_LINKER=$linker" "${setting^^}_RUNNER=${cross_runner[*]}"
}

# cross_rust TARGET: points cargo at a compiler that has TARGET's standard library. It is Debian's
# rustc-web, which works where rustup cannot add a target.
cross_rust() {
    need libz3-4 libedit2 libxml2
    unpack target/cross/rust rustc-web rust-web-src libstd-rust-web-dev{,:arm64} \
        'libstd-rust-web-dev>libstd-rust-web-[0-9]'{,'>libllvm'}
    local usr=$cross_folder/rust/usr tool
    for tool in rustc rustdoc; do
        [[ ! -x $usr/$tool ]] || continue
        cat >"$usr/$tool" <<END
#!/bin/sh
LD_LIBRARY_PATH=\${0%/*}/lib/x86_64-linux-gnu:\$LD_LIBRARY_PATH exec "\${0%/*}/bin/$tool" "\$@"
END
        chmod +x "$usr/$tool"
    done
    export RUSTC=$usr/rustc RUSTDOC=$usr/rustdoc
    [[ -d $usr/lib/rustlib/$1 ]] || build_standard_library "$1" "$usr/lib/rustlib/$1"
}

# build_standard_library TARGET FOLDER: Debian ships it only for Linux, so this compiles its sources.
build_standard_library() {
    echo "dev: building Rust's standard library for $1" >&2
    local work=$cross_folder/std-$1 library=$cross_folder/rust/usr/lib/rustlib/src/rust/library
    mkdir -p "$work/result/lib"
    # Its shared form would need the target's linker.
    sed -i 's/^crate-type = .*/crate-type = ["rlib"]/' "$library/std/Cargo.toml"
    # The first flag is the one that Rust's own build uses, so that programs cannot name these crates.
    RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Zforce-unstable-if-unmarked --cap-lints=allow" \
        cargo build --quiet --release --target "$1" --target-dir "$work" \
        --manifest-path "$library/sysroot/Cargo.toml"
    cp "$work/$1"/release/deps/*.rlib "$work/result/lib"
    mv "$work/result" "$2"
    rm -r "$work"
}

# prepare_wine COMPILER: a Windows of our own, which finds that compiler's run-time libraries.
prepare_wine() {
    local gcc_dlls pthread_dlls
    gcc_dlls=$(dirname "$($1 -print-libgcc-file-name)")
    pthread_dlls=$(dirname "$(realpath "$($1 -print-file-name=libwinpthread-1.dll)")")
    export WINEPREFIX=$cross_folder/wine WINEDEBUG=-all WINEPATH="$gcc_dlls;$pthread_dlls"
    # No downloads of .NET or a browser, no entries in the desktop's menu, and no dialog at a crash.
    export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
    local dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [[ ! -f $dll ]] || return 0
    mkdir -p "$WINEPREFIX"
    DISPLAY= wineboot --init >/dev/null 2>&1
    [[ -f $dll ]] || $1 -shared -Wall -Wextra -Werror scripts/wine_random.c -o "$dll"
}
