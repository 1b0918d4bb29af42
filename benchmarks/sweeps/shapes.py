"""The corpus's prospero, beside fidget."""

import ctypes
import os
import re
from collections.abc import Callable
from ctypes import c_bool, c_size_t
from functools import partial
from pathlib import Path

import numpy as np

from .. import report
from ..peers.shapes import library as fidget_library
from ..timing import Contender, race, timed
from .calls import Array, Handles, address

SIZE, BOXES = 1024, 1024
OPCODES = {"+": "add", "-": "sub", "*": "mul"}


def for_fidget(source: str) -> bytes:
    """Each line of the source is one operation."""
    lines = ["x var-x", "y var-y", "z var-z"]
    for name, formula in re.findall(r"^(\w+) = (.*)", source, re.MULTILINE):
        if call := re.fullmatch(r"(\w+)\((.*)\)", formula):
            opcode, operands = call[1], call[2].split(", ")
        elif len(words := formula.split()) == 3:
            opcode, operands = OPCODES[words[1]], words[::2]
        elif formula.endswith("^2"):
            opcode, operands = "square", [formula[:-2]]
        else:
            opcode, operands = "neg", [formula.removeprefix("-")]
        lines += [f"{number} const {number}" for number in operands if not number[0].isalpha()]
        lines.append(" ".join([name, opcode, *operands]))
    return "\n".join(lines).encode()


def self_timed(work: Callable[[], float], count: int) -> Contender:
    return Contender(lambda repeats: sum(work() for _ in range(repeats)), count=count)


def draw(outer: Handles, source: str, threads: int, signs: Array) -> None:
    """At fidget's pixels, from the text on."""
    with Handles(outer.library) as handles:
        step = 2 / SIZE
        grid = handles.grid([(-1, step, SIZE), (1 - step, -step, SIZE), (0, 0, 1)])
        arguments = grid, None, c_size_t(0), address(signs), c_size_t(signs.size)
        handles.call("hx_program_signs_f32", handles.program(source, threads), *arguments)


def brute_force(handles: Handles, source: str) -> Array:
    x = np.arange(SIZE, dtype=np.float32) * np.float32(2 / SIZE) - 1
    columns = np.stack(np.meshgrid(x, x[::-1], np.float32(0), indexing="ij")).reshape(3, -1)
    values, inputs = np.empty_like(columns[0]), (ctypes.c_void_p * 3)(*map(address, columns))
    batch = handles.new("batch_f32", "hx_batch_f32_new", handles.program(source))
    arguments = inputs, c_size_t(3), None, c_size_t(0), ctypes.byref(address(values)), c_size_t(1)
    handles.call("hx_batch_f32_eval", batch, c_size_t(values.size), *arguments)
    signs: Array = np.sign(values).reshape(SIZE, SIZE)
    return signs


def shapes(handles: Handles, rounds: int) -> None:
    if "HOTEXPR_CORPUS" not in os.environ:
        report.note("Skipped prospero: HOTEXPR_CORPUS is not set.")
        return
    source = Path(os.environ["HOTEXPR_CORPUS"], "shapes", "prospero.txt").read_text()
    peer, text, expected = fidget_library(), for_fidget(source), brute_force(handles, source)
    signs, inside = np.zeros((SIZE, SIZE), np.int8), np.zeros((SIZE, SIZE), bool)
    rows = {}
    for threads in (1, 2):
        theirs = partial(peer.draw, text, SIZE, c_bool(threads > 1), address(inside))
        ours = partial(draw, handles, source, threads, signs)
        best = race({"ours": timed(ours, 10**6), "fidget": self_timed(theirs, 10**6)}, rounds)
        if not np.array_equal(signs, expected) or np.mean(inside.T != (signs < 0)) > 1e-4:
            raise SystemExit("bench: the pictures of prospero differ")
        rows[f"{SIZE}^2 from text, ms, on {threads} thread(s)"] = best

    corners = np.random.default_rng(1).uniform(-1, 0.9, (BOXES, 3, 1))
    boxes = (corners + np.array([0, 0.1])).astype(np.float32)
    ranges = np.zeros((2, BOXES, 2), np.float32)
    inputs = c_size_t(BOXES), address(boxes), c_size_t(3), None, c_size_t(0)
    arguments = handles.program(source), *inputs, address(ranges[0]), c_size_t(1), None
    ours = partial(handles.call, "hx_eval_intervals_f32", *arguments)
    theirs = partial(peer.enclose, text, c_size_t(BOXES), address(boxes), address(ranges[1]))
    contenders = {"ours": timed(ours, BOXES * 1000), "fidget": self_timed(theirs, BOXES * 1000)}
    rows["intervals, µs a box, beside its interpreter"] = race(contenders, rounds)
    if not np.allclose(ranges[0], ranges[1], 1e-4, 1e-4):
        raise SystemExit("bench: the intervals of prospero differ")
    cells = [
        [name, *map(report.figure, best.values()), report.ratio(best["fidget"] / best["ours"])]
        for name, best in rows.items()
    ]
    report.table(["Prospero in float", "hotexpr", "fidget 0.5.1", "our speed"], cells)
