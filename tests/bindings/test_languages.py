"""Runs the tests in each language's folder, and every example in the docs."""

import sys

import pytest
from harness import EXAMPLES, FORTRAN_MAIN, HERE, PROGRAMS, ROOT, name_of, run


def test_generated_files_are_current():
    run(sys.executable, "-m", "bindings.generator", "--check", cwd=ROOT)


@pytest.mark.parametrize("source", PROGRAMS, ids=name_of)
def test_program(consumers, source):
    program = consumers.build(source)
    for isa in ["avx512", "portable"]:
        run(program, env={"HOTEXPR_ISA": isa, "OMP_NUM_THREADS": 4, "OMP_WAIT_POLICY": "passive"})


@pytest.mark.parametrize("source", sorted(HERE.glob("python/test_*.py")), ids=name_of)
def test_wheel(python, source, tmp_path):
    only_python = ["--confcutdir", source.parent]
    run(python, "-m", "pytest", "-q", "-Werror", *only_python, source, cwd=tmp_path)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.path.name)
def test_docs(request, example, tmp_path):
    if example.path.suffix == ".py":
        command = [request.getfixturevalue("python"), example.path]
    else:
        command = [request.getfixturevalue("consumers").build(example.path)]
    leaks = {"LSAN_OPTIONS": f"suppressions={HERE / 'pocl.supp'}"}
    env = FORTRAN_MAIN if example.path.suffix == ".f90" else leaks
    printed = run(*command, cwd=tmp_path, env=env)
    assert example.output in (None, printed)


@pytest.mark.parametrize(
    ("misuse", "report"),
    [
        ("text", "did you mean 'x'?"),
        ("count", "wrong arity for the inputs: expected 1, got 2"),
        ("outputs", "wrong arity for the outputs: expected 2, got 1"),
        ("parameter", "parameter 'a' has no value"),
        ("array", "array 'q' is not bound"),
        ("empty", "the function is not compiled"),
    ],
)
def test_fortran_stops_with_the_report(consumers, misuse, report):
    program = consumers.build(HERE / "fortran/errors.f90")
    assert report in run(program, misuse, status=1, env=FORTRAN_MAIN)


@pytest.mark.parametrize("language", ["c", "c++"])
@pytest.mark.parametrize(("number", "twin"), [("double", ""), ("float", "_f32")])
def test_a_context_and_parameters_cannot_be_confused(language, number, twin):
    def compile_call(call, status):
        arguments = f"hx_prepared{twin} *p, hx_jit{twin} *j, {number} *x"
        text = f"#include <hotexpr.h>\nvoid f({arguments}) {{ {call}; }}"
        flags = ["-fsyntax-only", "-pedantic-errors", "-I", ROOT / "include", "-x", language, "-"]
        return run("cc", *flags, input=text, status=status)

    prepared, jit = f"hx_prepared{twin}_kernel(p)", f"hx_jit{twin}_kernel(j)"
    context = f"hx_prepared{twin}_context(p)"
    compile_call(f"{prepared}(x, {context}, x); {jit}(x, x, x)", 0)
    for misuse in [
        f"{prepared}(x, x, x)",
        f"{jit}(x, {context}, x)",
        f"hx_kernel{twin} kernel = {prepared}",
    ]:
        assert "hx_context" in compile_call(misuse, 1)
