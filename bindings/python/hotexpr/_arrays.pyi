from typing import Any

from numpy.typing import ArrayLike, NDArray

def evaluate(plan: tuple[Any, ...], values: tuple[Any, ...], named: dict[str, Any], /) -> Any: ...
def broadcast(shapes: list[tuple[int, ...]], /) -> tuple[tuple[int, ...], int]:
    """What the shapes broadcast to, up to the first that does not fit, and how many do."""

def address(array: NDArray[Any], /) -> int:
    """`array.ctypes.data`, in a tenth of the time."""

class Callable:
    """Tries its subclass's `_plans`, and gives other cases to its `_convert_and_evaluate`."""

    def __call__(self, /, *values: ArrayLike, **named: Any) -> Any: ...
