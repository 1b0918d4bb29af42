from typing import Any

from numpy.typing import ArrayLike

def evaluate(plan: tuple[Any, ...], values: tuple[Any, ...], named: dict[str, Any], /) -> Any: ...

class Callable:
    """Evaluates its subclass's `_plan`, and gives other cases to its `_convert_and_evaluate`."""

    def __call__(self, /, *values: ArrayLike, **named: Any) -> Any: ...
