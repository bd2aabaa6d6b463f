"""From Python values to what `cuLaunchKernel` takes. Nothing is truncated or guessed."""

from __future__ import annotations

import ctypes
import operator
import struct
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ... import ffi
from ...ffi.builtin.streams import producers_stream, stream_handle
from ...ffi.engine.values.producers import current_stream
from ...ffi.engine.values.stream_order import fork
from ...ffi.native.abi import kDLCUDA
from .context import Context
from .images import Kind, Parameter

POINTER_SIZE = 8

_FLOAT_FORMATS = {2: "<e", 4: "<f", 8: "<d"}
_CTYPES_KINDS: dict[str, Kind] = {
    **dict.fromkeys("?cbBhHiIlLqQP", "integer"),
    **dict.fromkeys("fd", "float"),
}
_NUMPY_KINDS: dict[str, Kind] = {"b": "integer", "i": "integer", "u": "integer", "f": "float"}


def bounded(value: Any, what: str, lowest: int, bits: int) -> int:
    """An integer that ctypes will not cut down to size."""
    number = operator.index(value)
    if not lowest <= number < 2**bits:
        raise ValueError(f"{what} is {number}; use {lowest} to {2**bits - 1}")
    return number


def dimensions(value: Any, what: str) -> list[int]:
    """The x, y and z of a grid or a block."""
    lengths = list(value) if isinstance(value, Iterable) else [value]
    if not 1 <= len(lengths) <= 3:
        raise ValueError(f"the {what} has {len(lengths)} dimensions; give 1 to 3")
    return [bounded(length, f"a length of the {what}", 1, 32) for length in (*lengths, 1, 1)[:3]]


def launch_stream(
    stream: Any, args: Sequence[object], context: Context
) -> tuple[int, Callable[[], None] | None]:
    """The stream that was asked for, else that of a call; and anything to call after the launch."""
    device = kDLCUDA, context.device.index
    own = (producers_stream(value, device[1]) for value in args)
    first = next((handle for handle in own if handle is not None), None)
    chosen = first if stream is None else stream_handle(stream)
    origins = (getattr(x, "_as_argument_", None) for x in args if isinstance(x, ffi.Tensor))
    pending = [each for origin in origins if origin and (each := origin()[3])]
    if not pending:
        return current_stream(*device) if chosen is None else chosen, None
    queue, join = fork(pending, None if chosen is None else (*device, chosen), True)
    return queue[2], join


def pack(value: object, parameter: Parameter) -> bytes:
    """Exactly the bytes of the parameter."""
    typed = _typed(value)
    if typed is None:
        return _pack_number(value, parameter)
    content, kind = typed
    if len(content) != parameter.size or len({kind, parameter.kind} - {None}) > 1:
        raise TypeError(
            f"the kernel takes {_describe(parameter)}, but this {type(value).__name__} is "
            f"{_describe(Parameter(len(content), kind))}; convert it"
        )
    return content


def _typed(value: Any) -> tuple[bytes, Kind | None] | None:
    """The bytes and the kind of a value that has a width of its own."""
    if value is None or isinstance(value, ffi.Tensor):
        address = 0 if value is None else value.data_ptr()
        return address.to_bytes(POINTER_SIZE, "little"), "integer"
    if isinstance(value, bytes | ctypes.Structure | ctypes.Union | ctypes.Array):
        return bytes(value), None
    if isinstance(value, ctypes._SimpleCData):
        code: str = value._type_  # type: ignore[attr-defined]
        if code in _CTYPES_KINDS:
            return bytes(value), _CTYPES_KINDS[code]
    elif hasattr(value, "__array_interface__") and value.dtype.kind != "O":  # a NumPy scalar
        return value.tobytes(), _NUMPY_KINDS.get(value.dtype.kind)
    return None


def _pack_number(value: object, parameter: Parameter) -> bytes:
    size, kind = parameter
    if not isinstance(value, int | float):
        raise TypeError(
            f"a kernel cannot take a {type(value).__name__}; "
            "pass a tensor on the device, a number, or a ctypes or NumPy scalar"
        )
    if kind == "float" and size in _FLOAT_FORMATS:
        return struct.pack(_FLOAT_FORMATS[size], float(value))
    if kind != "integer":
        raise TypeError(
            f"the kernel takes {size} bytes whose type the module does not declare; "
            f"state it, as in ctypes.c_int32({value!r}) or ctypes.c_float({value!r})"
        )
    if isinstance(value, float):
        raise TypeError(f"the kernel takes {_describe(parameter)}, not {value!r}; pass an int")
    # Compilers declare signed parameters as unsigned too, so both ranges are let through.
    if not -(2 ** (8 * size - 1)) <= value < 2 ** (8 * size):
        raise OverflowError(f"{value} does not fit {_describe(parameter)}; widen the parameter")
    return value.to_bytes(size, "little", signed=value < 0)


def _describe(parameter: Parameter) -> str:
    size, kind = parameter
    return f"{'an' if size == 1 else 'a'} {8 * size}-bit {kind}" if kind else f"{size} bytes"
