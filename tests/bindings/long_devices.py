"""The device engine from each language, and the examples. scripts/devices.sh sets the scene."""

import math
import os
from pathlib import Path

import pytest
from harness import ROOT, WARNINGS, configure, pkg_config, run

DEVICES = ROOT / "tests/devices"
CUDA = ["-L", os.environ["STAND_IN"]] if "stand_in" in os.environ["LD_LIBRARY_PATH"] else []
CUDA += ["-l:libcuda.so.1"]


def build(prefix, tmp_path, source, *flags):
    program, rpath = tmp_path / source.stem, f"-Wl,-rpath,{prefix / 'lib'}"
    common = ["-std=c++17", "-O1", *WARNINGS.split(), "-pthread", rpath, "-o", program]
    run("g++", *common, source, *flags, *pkg_config(prefix))
    return program


def test_in_place_from_cpp_on_opencl(prefix, tmp_path):
    run(build(prefix, tmp_path, DEVICES / "in_place.cpp", "-lOpenCL"))


def test_in_place_from_cpp_on_cuda(prefix, tmp_path):
    headers = Path(os.environ["NVIDIA"]) / "cuda_runtime/include"
    program = build(
        prefix, tmp_path, DEVICES / "in_place.cpp", "-DCUDA", "-isystem", headers, *CUDA
    )
    run(program)
    if "-L" in CUDA:
        run(program, env={"SECOND_DEVICE": 1})


def test_in_place_from_fortran(consumers, prefix, tmp_path):
    consumers.build(ROOT / "tests/bindings/fortran/errors.f90")
    module = next((ROOT / "target/bindings/consumer-Fortran").rglob("libhotexpr_fortran.a"))
    modules, program = module.parent / "hotexpr_fortran_modules", tmp_path / "in_place"
    flags = [
        "-I",
        modules,
        "-fsanitize=address",
        "-no-pie",
        "-fopenmp",
        f"-Wl,-rpath,{prefix / 'lib'}",
    ]
    run(
        "gfortran",
        *flags,
        DEVICES / "in_place.f90",
        module,
        *pkg_config(prefix),
        *CUDA,
        "-o",
        program,
    )
    run(program, env={"ASAN_OPTIONS": "detect_leaks=0"})


def test_dlpack(python, tmp_path):
    only = ["--confcutdir", DEVICES]
    run(python, "-m", "pytest", "-q", "-Werror", *only, DEVICES / "test_dlpack.py", cwd=tmp_path)


def test_ahead_of_time(prefix, python, tmp_path):
    example = ROOT / "examples-c/ahead"
    flags = f"-O2 -march=native {WARNINGS}"
    configure(example, tmp_path, CMAKE_PREFIX_PATH=prefix, CMAKE_C_FLAGS=flags)
    run("cmake", "--build", tmp_path)
    assert "hotexpr" not in run("readelf", "-d", tmp_path / "game")
    formula = (example / "height.hx").read_text()
    code = f"import hotexpr; print(hotexpr.compile({formula!r}, 'x, y')(1.3, -0.4))"
    assert float(run(tmp_path / "game")) == float(run(python, "-c", code)) != 0


def test_kokkos(prefix, tmp_path):
    kokkos = ["-isystem", "/usr/include/trilinos", "-ltrilinos_kokkoscore"]
    program = build(prefix, tmp_path, ROOT / "examples-c/kokkos/density.cpp", *kokkos)
    assert float(run(program)) == pytest.approx(math.pi / 4, abs=1e-9)
    assert "no function 'gamma'" in run(program, "gamma(x)", status=1)


KERNEL = """#include <hotexpr/evaluator.hpp>
template <class T> __global__ void fill(hotexpr::Evaluator<T> f, T *x) { *x = f(*x, 2); }
template __global__ void fill(hotexpr::Evaluator<double>, double *);
template __global__ void fill(hotexpr::Evaluator<float>, float *);
"""


@pytest.mark.parametrize(("language", "gpu"), [("cuda", "sm_80"), ("hip", "gfx90a")])
def test_the_evaluator_compiles_for_a_gpu(prefix, tmp_path, language, gpu):
    """By Clang, with the few declarations that the toolkits' headers would bring."""
    source, assembly = tmp_path / "kernel.cu", tmp_path / "kernel.s"
    source.write_text(KERNEL)
    target = [
        "-x",
        language,
        f"--offload-arch={gpu}",
        "--cuda-device-only",
        "-nogpuinc",
        "-nogpulib",
    ]
    files = ["-include", DEVICES / "toolkit.hpp", "-I", prefix / "include", source, "-o", assembly]
    run(
        "clang++-19",
        *target,
        "-std=c++17",
        "-O1",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-Wno-unknown-cuda-version",
        "-S",
        *files,
    )
    text = assembly.read_text()
    assert "fma" in text and "mul.f64" not in text and "mul.f32" not in text
