"""The rule for `vmap`. A contract does not say that rows are independent, so each is a call."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

from ..objects.contracts.kernels import joined, split
from ..objects.contracts.slots import Slot


def by_loop(operator: Any, slots: Sequence[Slot], info: Any, axes: Any, *args: Any) -> Any:
    if not info.batch_size:
        raise ValueError(f"{operator} is called for each row, so vmap needs at least one")
    rows = [_call_row(operator, slots, args, axes, index) for index in range(info.batch_size)]
    if not (count := len(operator._schema.returns)):
        return None, None
    columns = zip(*(split(row, count) for row in rows), strict=True)
    return joined([*map(sys.modules["torch"].stack, columns)]), joined([0] * count)


def _call_row(operator: Any, slots: Sequence[Slot], args: Any, axes: Any, index: int) -> Any:
    copies = []

    def row_of(slot: Slot, value: Any, axis: Any) -> Any:
        if not slot.is_tensor or value is None:
            return value
        if isinstance(value, (list, tuple)):
            return [row_of(slot, *pair) for pair in zip(value, axis, strict=True)]
        if axis is None and slot.is_written:
            raise ValueError(f"under vmap, {slot.name} is written to, so it has to be batched too")
        if axis is None:
            return value
        part = value.select(axis, index)
        packed = part.contiguous()
        if slot.is_written and packed is not part:
            copies.append((part, packed))
        return packed

    value = operator(*map(row_of, slots, args, axes))
    for part, packed in copies:
        part.copy_(packed)
    return value
