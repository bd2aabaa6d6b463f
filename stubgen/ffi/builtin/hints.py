"""The types that generated bindings use for parameters, which take more than one class."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar

from ..classes.objects import ObjectRef
from ..values.scalars import Device


class TensorLike(Protocol):
    """Any DLPack producer."""

    @property
    def __dlpack__(self) -> Any: ...


TensorT = TypeVar("TensorT", bound=TensorLike)
"""With ``tensors = "caller"``: the class of a call's first tensor, which its results have too."""

ObjectLike: TypeAlias = (
    ObjectRef | str | bytes | Sequence[Any] | Mapping[Any, Any] | Callable[..., Any] | TensorLike
)
"""What converts to a native object."""


class _FrameworkDataType(Protocol):
    @property
    def itemsize(self) -> int: ...


class _DLPackDataType(Protocol):
    def __dlpack_data_type__(self) -> tuple[int, int, int]: ...


DataTypeLike: TypeAlias = str | _FrameworkDataType | _DLPackDataType | type[_FrameworkDataType]
"""A `DataType`, its name, a dtype of NumPy or torch, or a NumPy scalar type."""


class _FrameworkDevice(Protocol):
    @property
    def type(self) -> str: ...
    @property
    def index(self) -> int | None: ...


DeviceLike: TypeAlias = Device | str | _FrameworkDevice
"""A `Device`, its name, or a ``torch.device``."""
