"""What the library takes of the machine: bandwidth, memory for a kernel, and room on disk."""

import ctypes
import subprocess
import tempfile
from ctypes import byref, c_size_t, c_void_p
from pathlib import Path

import numpy as np

from . import report, timing
from .library import Library, Program
from .scaling import memory_kib
from .workloads import Workload

SPHERE = Workload("sphere", "x*x+y*y+z*z-1", dict.fromkeys("xyz", (0, 1)), {})
POINTS, KERNELS = 1 << 25, 20_000


def bandwidth(library: Library, rounds: int) -> list[str]:
    """Both move 1 GiB, counting each byte read or written once."""
    data = np.ones((4, POINTS))
    starts = [c_void_p(column.ctypes.data) for column in data]
    with Program(library, SPHERE) as program:
        batch, inputs = program.new("batch", program.program), (c_void_p * 3)(*starts[:3])
        arguments = c_size_t(POINTS), inputs, c_size_t(3), None, c_size_t(0), byref(starts[3])
        works = {
            "batch": lambda: library.call("hx_batch_eval", batch, *arguments, c_size_t(1)),
            "copy": lambda: ctypes.memmove(starts[2], starts[0], data.nbytes // 2),
        }
        times = timing.race(
            {name: timing.timed(work, data.nbytes) for name, work in works.items()}, rounds
        )
    share = f"{times['copy'] / times['batch']:.0%} of {1 / times['copy']:.0f} GB/s"
    return ["The sphere over 1 GiB, beside `memmove`", share]


def kernel_memory(library: Library) -> list[str]:
    with Program(library, SPHERE) as program:
        kernels, before = (c_void_p * KERNELS)(), memory_kib("VmRSS")
        for at in range(KERNELS):
            own = c_void_p()
            library.call("hx_compile", *program.texts, None, byref(own))
            library.call("hx_jit_new", own, byref(kernels, 8 * at))
            library.dll.hx_program_free(own)
        each = (memory_kib("VmRSS") - before) / KERNELS
        for kernel in kernels:
            library.dll.hx_jit_free(c_void_p(kernel))
    return ["A live kernel of the sphere, with its program", f"{each:.1f} KiB"]


def file_size(library: Library) -> list[str]:
    with tempfile.NamedTemporaryFile() as stripped:
        subprocess.run(["strip", "-o", stripped.name, library.dll._name], check=True)
        return ["The stripped library", f"{Path(stripped.name).stat().st_size / 2**20:.1f} MiB"]


def run(library: Library, _names: object, rounds: int) -> bool:
    rows = [kernel_memory(library), bandwidth(library, rounds), file_size(library)]
    report.table(["Memory", "Measured"], rows)
    return True
