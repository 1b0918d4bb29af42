"""fidget, which works in float. The crate beside this file drives it."""

import ctypes
import functools
import os
import subprocess
from ctypes import c_bool, c_double, c_size_t, c_void_p
from pathlib import Path

from .. import gcc, timing
from ..points import Points
from ..timing import Contender
from ..translate import ALGEBRAIC, ARITHMETIC, LOGIC, TRANSCENDENTAL, Dialect, Translation

OPERATIONS = dict.fromkeys((*ARITHMETIC, *LOGIC, "powi", "pow", "min", "max", "atan2"), 2)
OPERATIONS |= {name: 1 for name in (*TRANSCENDENTAL, *ALGEBRAIC) if name not in OPERATIONS}
OPERATIONS |= {"negate": 1, "!": 1, "truth": 1, "if": 3}
# Each line is one operation, then its operands.
FORMS = {name: " ".join([name, *["{}"] * arity]) for name, arity in OPERATIONS.items()}
DIALECT = Dialect(FORMS | {"literal": "{}", "number": "{}"}, stored=OPERATIONS)


@functools.cache
def library() -> ctypes.CDLL:
    target = gcc.ROOT / "target" / "fidget"
    command = ["cargo", "build", "--release", "--target-dir", str(target)]
    subprocess.run(command, cwd=Path(__file__).with_name("fidget"), check=True)
    os.environ["RAYON_NUM_THREADS"] = "2"
    peer = ctypes.CDLL(str(target / "release" / "libfidget_peer.so"))
    peer.draw.restype = peer.enclose.restype = peer.time_compile.restype = c_double
    peer.create.restype = c_void_p
    return peer


def fidget(doubles: Points) -> dict[str, Contender]:
    code, peer = Translation(doubles.workload, DIALECT), library()
    lines = [f"{name} input" for name in code.inputs]
    lines += [
        f"{name} copy {value!r}" for name, value in zip(code.params, doubles.params, strict=True)
    ]
    lines += [f"{name} {value.code}" for name, value in code.statements.items()]
    lines += [f"_ output {output}" for output in code.outputs]
    text = "\n".join(lines).encode()
    native, interpreted = (c_void_p(peer.create(text, c_bool(jit))) for jit in (True, False))
    if not native:
        raise ValueError("refused")
    columns = Points(doubles.workload, "float", "columns")
    timed, copying = (
        timing.batch(function, native, columns) for function in (peer.batch, peer.batch_and_copy)
    )
    return {
        "fidget": Contender(timed.run, columns, timed.count, lambda: copying.run(1)),
        # It is the faster on formulas with math functions.
        "fidget/interpreter": timing.batch(peer.batch, interpreted, columns),
        "fidget compile": Contender(lambda n: peer.time_compile(native, c_size_t(n))),
    }
