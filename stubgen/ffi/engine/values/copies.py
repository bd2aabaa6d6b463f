"""Values that come from another copy of the run time, such as the one in a package's wheel."""

from __future__ import annotations

from typing import Any

from ...native import RUN_TIME
from .decode import UNCHANGED


def is_unchanged(cls: type) -> bool:
    """Whether this is the class of any copy's `UNCHANGED`."""
    return cls.__name__ == type(UNCHANGED).__name__ and cls.__module__.endswith(("ffi", "decode"))


def is_foreign_tensor(cls: type) -> bool:
    is_tensor = all(hasattr(cls, name) for name in ("_share_", "read_only", "__dlpack__"))
    return is_tensor and all(base.__module__ != RUN_TIME for base in cls.__mro__)


def stand_in_for_tensor(tensor: Any) -> object:
    """Only its own copy knows that a tensor is read-only, and tells that through DLPack."""
    return _Exporter(tensor) if tensor.read_only else _SameObject(tensor)


class _SameObject:
    def __init__(self, tensor: Any) -> None:
        self._tensor = tensor

    def __chandle__(self) -> Any:
        return self._tensor.__chandle__()


class _Exporter:
    def __init__(self, tensor: Any) -> None:
        self._tensor = tensor

    def __dlpack__(self, **options: Any) -> Any:
        return self._tensor.__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return self._tensor.__dlpack_device__()
