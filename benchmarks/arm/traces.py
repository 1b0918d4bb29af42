"""The instructions that a call executes under QEMU, and their cycles in LLVM's models of CPUs."""

import itertools
import re
import subprocess
import tempfile
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..gcc import ROOT
from ..points import Points, Results

CLANG = ("clang-19", "--target=aarch64-linux-gnu", "-O3", "-ffp-contract=off", "-fno-math-errno")
QEMU = ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-d", "in_asm,exec,nochain")
BLOCK = re.compile(rb"^IN:.*\n((?:0x.*\n)+)", re.MULTILINE)
WORD = re.compile(rb":  (\w{8})")
EXECUTED = re.compile(rb"^Trace .*?/(\w+)/", re.MULTILINE)
MARK = re.compile(rb"\] mark\n")
# Calls and returns count as jumps. The model would add 100 cycles for an unseen callee.
CALL = re.compile(r"^\t(blr?|ret)\b.*", re.MULTILINE)


@dataclass(frozen=True)
class Trace:
    instructions: list[bytes]  # each in hexadecimal
    results: Results


def output_of(command: Sequence[str | Path], given: bytes) -> bytes:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def trace(
    libraries: Sequence[Path], peer: str, columns: Points, count: int, isas: Sequence[str]
) -> list[Trace]:
    """Of the C function `batch` in `peer`, and then of hotexpr's batch for each of `isas`."""
    workload = columns.workload
    counts = count, len(workload.inputs), len(workload.params), workload.output_count
    given = bytes(columns.params) + b"".join(bytes(view[:count]) for view in columns.input_views)
    with tempfile.TemporaryDirectory() as folder:
        code, driver, log = (Path(folder, name) for name in ("peer.o", "driver", "log"))
        output_of([*CLANG, "-w", "-c", "-xc", "-", "-o", code], peer.encode())
        flags = ["-O2", "-Wall", "-Wextra", "-Werror", *["-DIN_FLOAT"] * (columns.code == "f")]
        flags += [f"-I{ROOT / 'include'}", *(f"-Wl,-rpath,{it.parent}" for it in libraries), "-lm"]
        sources = [Path(__file__).with_name("driver.c"), code, *libraries]
        output_of(["aarch64-linux-gnu-gcc", *sources, *flags, "-o", driver], b"")
        arguments = [workload.source, workload.signature, *map(str, counts), *isas]
        numbers = array(columns.code, output_of([*QEMU, "-D", log, driver, *arguments], given))
        runs = marked_runs(log.read_bytes())
    results = (list(numbers[at : at + count]) for at in range(0, len(numbers), count))
    return [Trace(run, list(itertools.islice(results, workload.output_count))) for run in runs]


def marked_runs(log: bytes) -> list[list[bytes]]:
    """QEMU lists each block of instructions once, and then its address each time that it runs."""
    blocks: dict[int, list[bytes]] = {}
    runs = []
    for at, part in enumerate(MARK.split(log)):
        blocks |= {int(it.split(b":")[0], 16): WORD.findall(it) for it in BLOCK.findall(part)}
        if at % 2:
            runs.append([word for it in EXECUTED.findall(part) for word in blocks[int(it, 16)]])
    return runs


def assembly(trace: Trace) -> str:
    words = sorted(set(trace.instructions))
    in_bytes = (" ".join(map(hex, int(word, 16).to_bytes(4, "little"))) for word in words)
    command = ["llvm-mc-19", "--disassemble", "--triple=aarch64", "--mcpu=neoverse-v2"]
    listing = CALL.sub("\tb\t#0", output_of(command, "\n".join(in_bytes).encode()).decode())
    lines = dict(zip(words, re.findall(r"^\t[^.].*", listing, re.MULTILINE), strict=True))
    return "\n".join(lines[word] for word in trace.instructions)


def cycles(trace: Trace, cpu: str) -> int:
    """As if every branch were foreseen, and every load hit the first cache."""
    command = ["llvm-mca-19", "--mtriple=aarch64", f"--mcpu={cpu}", "--iterations=1"]
    command += ["--all-views=false", "--summary-view"]
    summary = output_of(command, assembly(trace).encode()).decode()
    return int(re.findall(r"Total Cycles: +(\d+)", summary)[0])
