"""Where another library's array lies on a CUDA device, by DLPack."""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

_CUDA, _CUDA_MANAGED = 2, 13
_DEFAULT_STREAM = 1
# By DLPack's code and bits. "e" stands for each narrow float, and "l" for each whole number.
_LETTERS = {(2, 64): "d", (2, 32): "f", (2, 16): "e", (4, 16): "e"}
_WHOLE_CODES = 0, 1, 6


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


_tensor_of = ctypes.PYFUNCTYPE(ctypes.POINTER(_Tensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def is_on_cuda(value: Any) -> bool:
    where = getattr(value, "__dlpack_device__", None)
    return where is not None and where()[0] in (_CUDA, _CUDA_MANAGED)


@dataclass(frozen=True)
class Resident:
    """An array, or `source[indices]`. It is a sequence of the views along its first axis."""

    source: Any
    capsule: Any
    """Keeps the memory alive."""
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    letter: str
    """NumPy's letter for its kind of number; empty unless that is real."""
    indices: tuple[int, ...] = ()

    @classmethod
    def of(cls, source: Any) -> "Resident":
        capsule = source.__dlpack__(stream=_DEFAULT_STREAM)
        tensor = _tensor_of(capsule, b"dltensor").contents
        shape = tuple(tensor.shape[: tensor.ndim])
        dense = (math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
        steps = tensor.strides[: len(shape)] if tensor.strides else dense
        strides = tuple(step * tensor.bits // 8 for step in steps)
        letter = (
            "l" if tensor.code in _WHOLE_CODES else _LETTERS.get((tensor.code, tensor.bits), "")
        )
        return cls(source, capsule, (tensor.data or 0) + tensor.byte_offset, shape, strides, letter)

    def at(self, index: int, axis: int = 0) -> "Resident":
        shape, strides = list(self.shape), list(self.strides)
        del shape[axis]
        address, indices = self.address + index * strides.pop(axis), (*self.indices, index)
        return replace(
            self, address=address, shape=tuple(shape), strides=tuple(strides), indices=indices
        )

    def __iter__(self) -> Iterator["Resident"]:
        if not self.shape:
            raise TypeError("an array without axes is no sequence")
        return map(self.at, range(self.shape[0]))
