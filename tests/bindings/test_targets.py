"""CMake's choice of Rust's target, from what a toolchain says of itself."""

import pytest
from harness import ROOT, run

WINDOWS = "WIN32=1 CMAKE_SYSTEM_PROCESSOR=AMD64"
MAC = "APPLE=1 CMAKE_SYSTEM_NAME=Darwin CMAKE_SYSTEM_PROCESSOR=arm64"
IOS = "APPLE=1 IOS=1 CMAKE_SYSTEM_NAME=iOS"
LINUX = "CMAKE_CROSSCOMPILING=1 CMAKE_SYSTEM_NAME=Linux"


def choose(variables, status=0):
    defines = [f"-D{variable}" for variable in variables.split()]
    return run("cmake", *defines, "-P", ROOT / "cmake/rust-target.cmake", status=status)


@pytest.mark.parametrize(
    ("variables", "target"),
    [
        (f"{WINDOWS} CMAKE_C_COMPILER_ARCHITECTURE_ID=x64", "x86_64-pc-windows-msvc"),
        (f"{WINDOWS} CMAKE_C_COMPILER_ARCHITECTURE_ID=ARM64", "aarch64-pc-windows-msvc"),
        (f"{WINDOWS} MINGW=1 CMAKE_C_COMPILER_ID=GNU", "x86_64-pc-windows-gnu"),
        (f"{WINDOWS} MINGW=1 CMAKE_C_COMPILER_ID=Clang", "x86_64-pc-windows-gnullvm"),
        (MAC, "aarch64-apple-darwin"),
        (f"{MAC} CMAKE_OSX_ARCHITECTURES=x86_64", "x86_64-apple-darwin"),
        (f"{MAC} CMAKE_OSX_ARCHITECTURES=arm64;x86_64", "aarch64-apple-darwin;x86_64-apple-darwin"),
        (f"{IOS} CMAKE_OSX_SYSROOT=iphoneos", "aarch64-apple-ios"),
        (f"{IOS} CMAKE_OSX_SYSROOT=iphonesimulator", "aarch64-apple-ios-sim"),
        ("CMAKE_CROSSCOMPILING=1 ANDROID=1 CMAKE_SYSTEM_PROCESSOR=x86_64", "x86_64-linux-android"),
        (f"{LINUX} CMAKE_SYSTEM_PROCESSOR=arm64", "aarch64-unknown-linux-gnu"),
        (
            f"{LINUX} CMAKE_SYSTEM_PROCESSOR=x86_64 CMAKE_C_COMPILER=x86_64-linux-musl-gcc",
            "x86_64-unknown-linux-musl",
        ),
        (f"{MAC} HOTEXPR_CARGO_TARGET=arm64e-apple-darwin", "arm64e-apple-darwin"),
    ],
)
def test_target(variables, target):
    assert choose(variables) == f"-- hotexpr's Rust target: {target}\n"


@pytest.mark.parametrize(
    "variables", [f"{LINUX} CMAKE_SYSTEM_PROCESSOR=riscv64", f"{WINDOWS} CMAKE_SIZEOF_VOID_P=4"]
)
def test_an_unknown_system_is_not_guessed(variables):
    assert "Set HOTEXPR_CARGO_TARGET" in choose(variables, status=1)
