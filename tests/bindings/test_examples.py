"""The examples give known results, shared and static, under AddressSanitizer where they can."""

import math

import pytest
from harness import FORTRAN_MAIN, ROOT, WARNINGS, pkg_config, run

linkages = pytest.mark.parametrize("linkage", ["shared", "static"])


def build(consumers, path, linkage):
    program = consumers.build(ROOT / path, linkage)
    assert ("libhotexpr" in run("readelf", "-d", program)) == (linkage == "shared")
    return program


@linkages
def test_hello(consumers, linkage):
    assert run(build(consumers, "examples-c/hello.c", linkage)) == "5\n"


@linkages
def test_heat(consumers, linkage, tmp_path):
    heat, deck = build(consumers, "examples-c/heat.cpp", linkage), ROOT / "examples-c/heat.in"
    rows = [tuple(map(float, line.split())) for line in run(heat, deck).splitlines()]
    assert len(rows) == 101
    for x, u in rows:
        exact = x * 0.2 + math.exp(-0.1 * math.pi**2) * math.sin(math.pi * x)
        assert u == pytest.approx(exact, abs=5e-5)
    (tmp_path / "typo.in").write_text(deck.read_text().replace("= sin(", "= sinn("))
    assert "function 'sinn' not found" in run(heat, tmp_path / "typo.in", status=1)


@linkages
def test_plume(consumers, linkage):
    plume = build(consumers, "examples-fortran/plume.f90", linkage)
    printed = run(
        plume, ROOT / "examples-fortran/plume.nml", env=FORTRAN_MAIN | {"OMP_NUM_THREADS": 4}
    )
    assert printed.split() == ["mass", "1.000000", "moment", "0.250000"]


@linkages
def test_equation_of_state(consumers, linkage):
    printed = run(build(consumers, "examples-fortran/eos.f90", linkage), env=FORTRAN_MAIN)
    gases = [(85, [312.2]), (162, [660, 190])]
    for line, (attraction, capacity) in zip(printed.splitlines(), gases, strict=True):
        t, error = (float(line.split()[at]) for at in (-5, -1))
        heat = t * sum(c * (t / 1000) ** k / (k + 1) for k, c in enumerate(capacity))
        assert heat - attraction + 7.5657e-16 * t**4 == pytest.approx(1e6, rel=1e-6)
        assert error < 1e-13


def test_mpi(prefix, tmp_path):
    program, source = tmp_path / "integrate", ROOT / "examples-c/mpi/integrate.c"
    run("mpicc", "-std=c99", *WARNINGS.split(), source, *pkg_config(prefix), "-o", program)
    local = "--host localhost:4 --mca btl self,vader --mca pml ob1 --mca oob_tcp_if_include lo"
    mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", *local.split()]
    env = {"LD_LIBRARY_PATH": prefix / "lib"}
    results = {run(*mpirun, "-n", ranks, program, env=env, timeout=120) for ranks in [1, 2, 4]}
    assert len(results) == 1
    assert float(results.pop()) == pytest.approx(math.pi / 4 * math.erf(1) ** 2, rel=1e-6)


def test_cvode(prefix, tmp_path):
    program, source = tmp_path / "robertson", ROOT / "examples-c/cvode/robertson.c"
    libraries = [*pkg_config(prefix), "-lsundials_cvode", "-lsundials_nvecserial", "-lm"]
    run("cc", "-std=c99", *WARNINGS.split(), source, *libraries, "-o", program)
    assert "y[0] = 2.083340" in run(program, env={"LD_LIBRARY_PATH": prefix / "lib"})


def test_lost_digits(consumers):
    program = consumers.build(ROOT / "examples-c/digits.c")
    rows = [line.split() for line in run(program).splitlines()[1:]]
    assert float(rows[0][-1]) < 3 and float(rows[-1][-1]) > 15
    assert float(rows[-1][2]) == pytest.approx(0.5, rel=1e-14)
