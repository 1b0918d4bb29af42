"""What a program has become: its tape, and its machine code."""

from dataclasses import dataclass
from functools import cached_property

from . import _c
from ._calls import Handle, counted, make, make_text


@dataclass(frozen=True)
class Instruction:
    """One step of a tape. Its value goes by its position there."""

    op: str
    operands: tuple[int, ...]
    index: int
    value: float
    name: str


class Tape:
    """What a program computes, after folding and sharing. `str` lists it."""

    def __init__(self, program: Handle) -> None:
        self._handle = Handle(make(_c.hx_tape_new, program), _c.hx_tape_free)

    def __str__(self) -> str:
        return make_text(_c.hx_tape_text, self._handle)

    @cached_property
    def instructions(self) -> list[Instruction]:
        """In the order of running."""
        return [
            Instruction(
                it.op.decode(),
                tuple(it.operands[: it.operand_count]),
                it.index,
                it.value,
                it.name.decode(),
            )
            for it in counted(_c.hx_tape_instructions, self._handle)
        ]

    @property
    def outputs(self) -> list[int]:
        """The instruction that gives each output."""
        return counted(_c.hx_tape_outputs, self._handle)

    @property
    def operation_counts(self) -> dict[str, int]:
        """How often each operation occurs."""
        return {
            it.op.decode(): it.count for it in counted(_c.hx_tape_operation_counts, self._handle)
        }

    def table(self, index: int) -> list[float]:
        """The numbers that a "lookup" with this index reads."""
        return counted(_c.hx_tape_table, self._handle, index)


def disassemble(program: Handle, batch: bool) -> str:
    new, listing, free = (
        getattr(_c, f"hx_{'batch' if batch else 'jit'}_{verb}")
        for verb in ("new", "disassemble", "free")
    )
    return make_text(listing, Handle(make(new, program), free))
