"""The types that generated bindings use for parameters, which take more than one class."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

from ..engine.values.scalars import DataType, Device
from ..objects.references import ObjectRef


class TensorLike(Protocol):
    """Any DLPack producer."""

    @property
    def __dlpack__(self) -> Any: ...


TensorT = TypeVar("TensorT", bound=TensorLike)
"""By default: the class of a call's first tensor, which its results have too."""

_Item_co = TypeVar("_Item_co", covariant=True)

ObjectLike: TypeAlias = (
    ObjectRef | str | bytes | Sequence[Any] | Mapping[Any, Any] | Callable[..., Any] | TensorLike
)
"""What converts to a native object."""


# A method may only be overridden by one that takes at least as much. Type checkers let a protocol
# with a base of unknown type pass for any class, so a subclass can still write `x: int` where the
# generated method has `x: IntLike`. What the protocol accepts as an argument stays the same.
if TYPE_CHECKING:
    _Narrowable: Any
else:

    class _Narrowable(Protocol): ...


class _Index(_Narrowable, Protocol):  # type: ignore[misc]
    def __index__(self) -> int: ...
    @property
    def denominator(self) -> int: ...  # a tensor has `__index__` too, but passes as a tensor


class _Real(_Narrowable, Protocol):  # type: ignore[misc]
    def as_integer_ratio(self) -> tuple[int, int]: ...
    def __mul__(self, other: float, /) -> Any: ...  # which leaves out `Decimal`


class _NumpyArray(_Narrowable, Protocol[_Item_co]):  # type: ignore[misc]
    @property
    def __array_interface__(self) -> Any: ...
    def __len__(self) -> int: ...
    def item(self) -> _Item_co: ...


IntLike: TypeAlias = int | _Index
"""An `int`, or an integer of another class, such as ``numpy.int64``."""
FloatLike: TypeAlias = float | _Real | _Index
"""A `float`, or a real number of another class, such as ``numpy.float32``."""
IntsLike: TypeAlias = Sequence[IntLike] | _NumpyArray[int]
FloatsLike: TypeAlias = Sequence[FloatLike] | _NumpyArray[float]


class _Unmatched(_Narrowable, Protocol):  # type: ignore[misc]
    """No value is one. In a union with it, an editor goes on showing the alias's name."""

    def _is_unmatched_(self) -> None: ...


_T = TypeVar("_T")
In: TypeAlias = _T | _Unmatched
"""The function only reads the tensors of this parameter."""
Out: TypeAlias = _T | _Unmatched
"""The function writes to the tensors of this parameter, and does not read them."""
InOut: TypeAlias = _T | _Unmatched
"""The function changes the tensors of this parameter in place."""


class _FrameworkDataType(_Narrowable, Protocol):  # type: ignore[misc]
    @property
    def itemsize(self) -> int: ...


class _ScalarType(_Narrowable, Protocol):  # type: ignore[misc]
    """A class such as ``numpy.float32`` itself, whose methods take the scalar as an argument."""

    def tobytes(self, scalar: Any, /) -> bytes: ...


class _DLPackDataType(_Narrowable, Protocol):  # type: ignore[misc]
    def __dlpack_data_type__(self) -> tuple[int, int, int]: ...


DataTypeLike: TypeAlias = DataType | str | _FrameworkDataType | _ScalarType | _DLPackDataType
"""A `DataType`, its name, a dtype of NumPy or torch, or a NumPy scalar type."""


class _FrameworkDevice(_Narrowable, Protocol):  # type: ignore[misc]
    @property
    def type(self) -> str: ...
    @property
    def index(self) -> int | None: ...


DeviceLike: TypeAlias = Device | str | _FrameworkDevice
"""A `Device`, its name, or a ``torch.device``."""
