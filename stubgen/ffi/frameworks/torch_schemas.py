"""A kernel's parameters and results, as torch's operators spell and take them."""

from __future__ import annotations

import enum
import json
import math
from collections.abc import Sequence
from typing import Any

from ..objects.contracts.kernels import Kernel
from ..objects.contracts.slots import Slot
from ..objects.references import ObjectRef
from .torch_boxes import box_type

CONVERTED = ("object", "int", "dtype", "device")
_TYPES = {"int": "SymInt", "dtype": "str", "device": "str"}


def schema(kernel: Kernel, slots: Sequence[Slot], tensors_returned: int, writes: bool) -> str:
    texts, has_default = list[str](), True
    for index, slot in reversed(list(enumerate(slots))):
        kind = box_type() if slot.kind == "object" else _TYPES.get(slot.kind, slot.kind)
        mark = f"(a{index}!)" * (writes and slot.is_written)
        text = f"{kind}{mark}{'[]' * slot.is_list}{'?' * slot.is_optional}"
        default = slot not in kernel.contract.outputs and _default(kernel, slot)
        has_default &= bool(default)  # only the last ones can have one
        # torch passes arguments by keyword to functions of its own that have a `self`.
        texts.append(
            f"{text} {slot.name}{'_' * (slot.name == 'self')}{f'={default}' * has_default}"
        )
    return f"({', '.join(reversed(texts))}) -> ({', '.join(['Tensor'] * tensors_returned)})"


def _default(kernel: Kernel, slot: Slot) -> str | None:
    value = as_argument(slot.kind, kernel.parameters.defaults.get(slot.name, ...))
    if type(value) is str and value.isascii() and value.isprintable():
        return json.dumps(value)
    is_plain = value is None or (type(value) in (bool, int, float) and abs(value) < 2**63)
    return repr(value) if is_plain and not (value and math.isnan(value)) else None


def as_argument(kind: str, value: Any) -> Any:
    """torch.compile traces this."""
    if kind == "object" and isinstance(value, ObjectRef):
        return value._torch_box_  # type: ignore[attr-defined]
    if kind == "int" and isinstance(value, enum.Enum):
        return value.value
    if kind in ("dtype", "device") and value is not None and value is not ...:
        return str(value).removeprefix("torch.").replace("_x", "x")
    return value
