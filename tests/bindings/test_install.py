"""What the install holds, and the other ways into a user's build."""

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


def test_static_beside_libm_and_another_rust_archive(prefix, tmp_path):
    other, host = tmp_path / "libother.a", tmp_path / "host"
    run("rustc", "--crate-type=staticlib", "-O", "-Clto", HERE / "guests/other.rs", "-o", other)
    flags = ["-fno-builtin", *pkg_config(prefix, "--cflags"), HERE / "guests/host.c"]
    ours = prefix / "lib/libhotexpr.a"
    # The other archive has a weak fmod of its own, so libm comes before it.
    run("cc", *flags, ours, "-lm", other, "-lpthread", "-ldl", "-o", host)
    run(host)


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


def test_fetched_without_the_jit():
    build = WORK / "embedded"
    cargo = {"HOTEXPR_CARGO_PROFILE": "dev", "HOTEXPR_CARGO_TARGET_DIR": ROOT / "target"}
    configure(HERE / "embedder", build, ROOT=ROOT, HOTEXPR_JIT="OFF", **cargo)
    run("cmake", "--build", build)
    assert not re.search("cranelift|iced_x86", run("nm", build / "functions"))
    for program in ["functions", "columns", "arrays"]:
        run(build / program)
