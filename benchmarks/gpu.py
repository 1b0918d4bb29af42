"""Times the device engine beside CuPy's fused kernels and `torch.compile`. It needs a CUDA GPU."""

import importlib
import time
from collections.abc import Callable
from typing import Any

import hotexpr

cupy: Any = importlib.import_module("cupy")
torch: Any = importlib.import_module("torch")

POINTS = 1 << 26
# Each is a formula of ours, and of Python's.
FORMULAS = {
    "plain": "2.5*x + y*z",
    "gyroid": "sin(x)*cos(y) + sin(y)*cos(z) + sin(z)*cos(x)",
    "pulse": "exp(-(x*x + y*y)/3)*cos(7*z)",
    "rate": "x**1.7*exp(-2/y)*log(1 + z)",
}


def seconds(work: Callable[..., object], *arrays: object) -> float:
    """The least of some turns, after one that compiles."""
    turns = []
    for _ in range(11):
        start = time.perf_counter()
        work(*arrays)
        cupy.cuda.runtime.deviceSynchronize()
        turns.append(time.perf_counter() - start)
    return min(turns[1:])


def main() -> None:
    print(torch.cuda.get_device_name())
    print("| Formula | Type | ms | Over CuPy | Over torch.compile | Share of a copy's bandwidth |")
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    for dtype in ["float64", "float32"]:
        arrays = [cupy.random.uniform(0.1, 3, POINTS).astype(dtype) for _ in range(3)]
        copy = seconds(cupy.copy, arrays[0])
        for name, text in FORMULAS.items():
            program = hotexpr.compile(text, "x, y, z", hotexpr.Options(device="cuda"))
            in_cupy, in_torch = (
                eval(f"lambda x, y, z: {text}", dict(vars(it))) for it in (cupy, torch)
            )
            cupy.testing.assert_allclose(program(*arrays), in_cupy(*arrays), rtol=1e-4, atol=1e-5)
            ours, fused = seconds(program, *arrays), seconds(cupy.fuse(in_cupy), *arrays)
            compiled = seconds(torch.compile(in_torch), *map(torch.from_dlpack, arrays))
            # A copy moves two arrays, and a formula four.
            ratios = f"{fused / ours:.2f}x | {compiled / ours:.2f}x | {2 * copy / ours:.0%}"
            print(f"| {name} | {dtype} | {ours * 1e3:.2f} | {ratios} |")


main()
