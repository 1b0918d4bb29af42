"""The slow tests in tests/c, the others under memory checkers, and hardened or careless hosts."""

import re
import sys

import pytest
from harness import HERE, ROOT, name_of, pkg_config, run

C_TESTS = ROOT / "tests/c"


@pytest.fixture
def c_test(prefix, tmp_path):
    def build(name, *flags):
        linking = [*pkg_config(prefix), f"-Wl,-rpath,{prefix}/lib,--as-needed", "-lm", "-pthread"]
        checks = ["-std=c99", "-O1", "-Wall", "-Wextra", "-Werror", "-DHAS_JIT", *flags]
        run("cc", *checks, C_TESTS / f"{name}.c", *linking, "-o", tmp_path / name)
        return tmp_path / name

    return build


@pytest.mark.parametrize(
    ("name", "isa"),
    [
        ("sizes", "avx512"),
        ("sizes", "portable"),
        ("memory", "portable"),
        *((name, "") for name in ["limits", "memory", "endurance", "unloading"]),
    ],
)
def test_large_and_long(c_test, name, isa):
    print(
        run(c_test(name), env={"HOTEXPR_ISA": isa, "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"})
    )


@pytest.mark.parametrize("name", "callbacks concurrency engines modes numbers sweeps traps".split())
def test_under_address_sanitizer(c_test, name):
    program = c_test(name, "-fsanitize=address", "-no-pie")
    for isa in ["avx512", "portable"]:
        run(program, env={"HOTEXPR_ISA": isa})


# Valgrind sees into the library and its generated code too, but has no floating-point modes.
@pytest.mark.parametrize("isa", ["avx2", "portable"])
@pytest.mark.parametrize("name", ["columns", "engines", "errors", "symbolic"])
def test_under_valgrind(c_test, name, isa):
    checks = ["-q", "--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite"]
    run("valgrind", *checks, c_test(name), env={"HOTEXPR_ISA": isa})


@pytest.mark.parametrize("isa", ["avx2", "portable"])
def test_gdb_sees_through_kernels(c_test, isa):
    """It stops at the first fault, in a leaf, and at the fifth, in a kernel with a frame."""
    steps = ["run", "backtrace", "continue", "continue", "continue", "continue", "backtrace"]
    commands = [word for step in steps for word in ("-ex", step)]
    printed = run("gdb", "-nx", "-batch", *commands, c_test("backtraces"), env={"HOTEXPR_ISA": isa})
    frames = "\n".join(re.findall(r"(?m)^#.*", printed))
    stacks = [re.findall(r" in (\S+) \(", stack) for stack in frames.split("#0")[1:]]
    assert len(stacks) == 2, printed
    for names in stacks:
        assert re.fullmatch("hotexpr_(leaf_)?kernel", names[0]), printed
        assert "??" not in names and any(name.startswith("traces_in") for name in names), printed
        assert names[-1] == "main", printed


def test_null_for_every_pointer(prefix):
    run(
        sys.executable,
        HERE / "guests/nulls.py",
        prefix / "lib/libhotexpr.so",
        env={"PYTHONPATH": ROOT},
    )


@pytest.fixture
def hardened(tmp_path):
    run(
        "cc",
        "-shared",
        "-fPIC",
        "-Wall",
        "-Wextra",
        "-Werror",
        HERE / "guests/hardening.c",
        "-o",
        tmp_path / "h.so",
    )
    return {"LD_PRELOAD": tmp_path / "h.so", "ASAN_OPTIONS": "verify_asan_link_order=0"}


@pytest.mark.parametrize(
    "source", [HERE / "cpp/functions.cpp", HERE / "fortran/functions.f90"], ids=name_of
)
def test_hardened_host(consumers, hardened, source):
    assert "refused" in run(consumers.build(source), env=hardened)


def test_hardened_python(python, hardened, tmp_path):
    script = (
        "import hotexpr; f = hotexpr.compile('2*x'); g = hotexpr.compile('d = 3*u', 'u[2]')\n"
        "print(f(3), f([1, 2]), g([1, 2]))"
    )
    assert re.search(
        r"6.0 \[2. 4.\] \[3. 6.\]", printed := run(python, "-c", script, env=hardened, cwd=tmp_path)
    )
    assert "refused" in printed
