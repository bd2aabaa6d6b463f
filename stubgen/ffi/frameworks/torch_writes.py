"""How an operator that writes enters a functional graph, where torch's own way goes wrong."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

from ..objects.contracts.slots import Slot
from .torch_twins import OPERATORS


def functionalize(
    slots: Sequence[Slot], mode: Any, operator: Any, types: Any, args: Any, kwargs: Any
) -> Any:
    """torch rebuilds a written view as if its base began the storage; where not, write to a copy."""
    written = [value for slot, value in zip(slots, args, strict=False) if slot.is_written]
    if all(value is None or (isinstance(value, (list, tuple)) and not value) for value in written):
        with mode:  # inductor fails on an operator that may write, but is given nothing to
            return OPERATORS[f"{operator.name()}__pure"](*args)
    copies: list[tuple[Any, Any]] = []

    def placed(value: Any) -> Any:
        if isinstance(value, (list, tuple)):
            return [*map(placed, value)]
        if value is None or not _has_shifted_base(value):
            return value
        copies.append((value, value.clone()))
        return copies[-1][1]

    with mode:
        args = [placed(v) if slot.is_written else v for slot, v in zip(slots, args, strict=False)]
    result = mode.__torch_dispatch__(operator, types, (*args,), kwargs)
    with mode:
        for view, copy in copies:
            view.copy_(copy)
    return result


def _has_shifted_base(tensor: Any) -> bool:
    is_inference = sys.modules["torch"].is_inference_mode_enabled()
    base = getattr(tensor, "_inference_mode_base" if is_inference else "_base", None)
    # That may be the tensor itself, if it is a slice that came in as the graph's input.
    return bool((tensor if base is None else base).storage_offset() != 0)
