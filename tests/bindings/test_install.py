"""What the install holds, and the other ways into a user's build."""

import platform
import re
import shutil
import sys
import tarfile
import tomllib
from pathlib import Path

import pytest
from harness import HERE, ROOT, WORK, configure, pkg_config, run

HELLO = ROOT / "examples-c/hello.c"
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]


@pytest.mark.parametrize(("library", "table"), [("libhotexpr.so", "-D"), ("libhotexpr.a", "-g")])
def test_only_the_header_is_exported(prefix, library, table):
    listing = run("nm", table, "--defined-only", prefix / "lib" / library)
    declared = re.findall(r"\b(hx_\w+)\(", (prefix / "include/hotexpr.h").read_text())
    assert set(re.findall(r"^\w+ \w (\S+)$", listing, re.MULTILINE)) == set(declared)


def test_versions_agree(prefix, wheel):
    soname = "libhotexpr.so." + VERSION.rpartition(".")[0]
    assert f"soname: [{soname}]" in run("readelf", "-d", prefix / "lib/libhotexpr.so")
    assert pkg_config(prefix, "--modversion") == [VERSION]
    assert tomllib.loads((ROOT / "bindings/fortran/fpm.toml").read_text())["version"] == VERSION
    assert wheel.name.startswith(f"hotexpr-{VERSION}-cp311-abi3-")


@pytest.fixture(scope="module", params=["gcc", "clang"])
def archive(request, build, tmp_path_factory):
    """The static library as GNU's tools make it, or as clang and Debian's old lld do."""
    if request.param == "gcc":
        return build / "libhotexpr.a"
    folder = tmp_path_factory.mktemp("clang")
    tools = {"CMAKE_C_COMPILER": "clang-19", "CMAKE_LINKER": shutil.which("ld.lld")}
    configure(ROOT, folder, HOTEXPR_RUST_ARCHIVE=build / "rust/host.a", **tools)
    run("cmake", "--build", folder)
    return folder / "libhotexpr.a"


def test_static_beside_libm_and_another_rust_archive(archive, tmp_path):
    other, host = tmp_path / "libother.a", tmp_path / "host"
    run("rustc", "--crate-type=staticlib", "-O", "-Clto", HERE / "guests/other.rs", "-o", other)
    flags = ["-fno-builtin", "-I", ROOT / "include", HERE / "guests/host.c"]
    # The other archive has a weak fmod of its own, so libm comes before it.
    run("cc", *flags, archive, "-lm", other, "-lpthread", "-ldl", "-o", host)
    run(host)


def test_static_keeps_its_unwind_tables(archive, tmp_path):
    flags = ["-O1", "-I", ROOT / "include", ROOT / "tests/c/backtraces.c"]
    run("cc", *flags, archive, "-lm", "-lpthread", "-ldl", "-o", tmp_path / "host")
    run(tmp_path / "host")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="CET is Intel's")
def test_a_host_keeps_its_shadow_stack(archive, tmp_path):
    """Without the C library's objects, which Debian does not mark."""
    flags = ["-r", "-nostdlib", "-fcf-protection", "-I", ROOT / "include"]
    run("cc", *flags, HELLO, archive, "-o", tmp_path / "host.o")
    assert re.findall("x86 feature: (.*)", run("readelf", "-n", tmp_path / "host.o")) == ["SHSTK"]


def test_tarball(build, tmp_path):
    run("cpack", "-B", tmp_path, cwd=build)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as tarball:
        tarball.extractall(tmp_path / "unpacked")
    prefix = next((tmp_path / "unpacked").iterdir())
    flags = pkg_config(prefix, "--static", "--cflags", "--libs")
    run("cc", "-static", HELLO, *flags, "-o", tmp_path / "hello")
    assert run(tmp_path / "hello") == "5\n"


def test_fpm(prefix, tmp_path):
    shutil.copytree(prefix / "share/hotexpr/fortran", tmp_path / "hotexpr")
    shutil.copytree(ROOT / "examples-fortran", tmp_path / "app")
    (tmp_path / "app/plume.f90").rename(tmp_path / "app/main.f90")
    (tmp_path / "fpm.toml").write_text('name = "user"\ndependencies.hotexpr.path = "hotexpr"\n')
    fpm = Path(sys.executable).with_name("fpm")
    env = {"LIBRARY_PATH": prefix / "lib", "LD_LIBRARY_PATH": prefix / "lib"}
    assert "0.250000" in run(fpm, "run", "--", "app/plume.nml", cwd=tmp_path, env=env)


def test_fetched_without_the_jit(monkeypatch):
    # As conda-forge does. It moves cargo's output.
    monkeypatch.setenv("CARGO_BUILD_TARGET", run("rustc", "--print", "host-tuple").strip())
    build = WORK / "embedded"
    cargo = {"HOTEXPR_CARGO_PROFILE": "dev", "HOTEXPR_CARGO_TARGET_DIR": ROOT / "target"}
    configure(HERE / "embedder", build, ROOT=ROOT, HOTEXPR_JIT="OFF", **cargo)
    run("cmake", "--build", build)
    assert not re.search("cranelift|iced_x86", run("nm", build / "functions"))
    for program in ["functions", "columns", "arrays", "muparser"]:
        run(build / program, input="")
