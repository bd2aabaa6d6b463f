"""Says in Python's words what the library says about an argument that it cannot convert."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from .values.access import undeclared
from .values.read_only import ReadOnlyError

_MISMATCH = re.compile(
    r"Mismatched type on argument #(\d+) when calling: `([^`(]*)\([^`]*`\. "
    r"Expected `[^`]*` but got `([^`]*)`"
)
_UNCONVERTED = re.compile(r"Cannot convert from type `([^`]*)` to `([^`]*)`")
_PLAIN = {"IntLike": "int", "FloatLike": "float", "TensorLike": "tensor", "TensorT": "tensor"}


class CopyError(TypeError):
    """C++ would change a copy of a container, which its caller would never see."""

    position = 0  # of the argument


def reword(
    error: BaseException, prototype: Any, names: Sequence[str], arguments: Sequence[Any]
) -> None:
    """Change the message if the call of this wrapper itself has raised the error.

    The names and the arguments are in native order.
    """
    title, trace = prototype.__qualname__, error.__traceback__
    if isinstance(error, ReadOnlyError):
        if error.position is not None and error.position < len(names) and not _is_nested(trace):
            named = f"{title}() argument {names[error.position]!r}"
            ReadOnlyError.__init__(error, re.sub(r"argument \d+", lambda _: named, error.subject))
        return
    if isinstance(error, CopyError) and error.position < len(names) and not _is_nested(trace):
        error.args = (f"{title}() argument {names[error.position]!r}: {error}",)
        return
    found = isinstance(error, TypeError) and _MISMATCH.fullmatch(str(error))
    if not found or int(found[1]) >= len(names) or _is_nested(trace):
        return
    callee = found[2].rpartition(".")[2]
    if callee not in (getattr(prototype, "_native_name_", "").rpartition(".")[2], "__ffi_init__"):
        return  # native code has called another function
    vars(error).pop("__notes__", None)  # the native backtrace has only the library's conversion
    name, value = names[int(found[1])], arguments[int(found[1])]
    if isinstance(error, OverflowError):
        error.args = (f"{title}() argument {name!r} is too large; pass an int of at most 64 bits",)
    else:
        error.args = (f"{title}() {complaint(prototype, name, value, found[3])}",)


def complaint(prototype: Any, name: str, value: Any, native: str = "") -> str:
    """What is wrong with an argument. `native` is the library's name for the type that it got."""
    wanted = _wanted(prototype.__annotations__.get(name), prototype.__qualname__)
    return f"argument {name!r} must be {wanted}, {_got(name, value, native, wanted)}"


def complaint_in(refusal: str, prototype: Any, names: Sequence[str], values: Sequence[Any]) -> str:
    """That of the only overload whose types the library has compared with the values, or nothing."""
    found = _MISMATCH.findall(refusal)
    if len(found) != 1 or (at := int(found[0][0])) >= len(names):
        return ""
    return complaint(prototype, names[at], values[at], found[0][2])


def reword_for_field(error: TypeError, name: str, value: Any, constructor: Any = None) -> None:
    """For a value that was assigned to a field, or given to its automatic constructor."""
    found = _UNCONVERTED.search(str(error))
    if not found or _is_nested(error.__traceback__):
        return
    if constructor:
        text = f"{constructor.__qualname__}() {complaint(constructor, name, value, found[1])}"
    else:
        wanted = found[2].replace("<", "[").replace(">", "]").replace("Tuple[", "tuple[")
        text = f"the field {name!r} must be {wanted}, {_got(name, value, found[1], wanted)}"
    error.args = (text,)


def _is_nested(trace: Any) -> bool:
    """Whether it has come through a callback of the program's."""
    ours = __name__.removesuffix("engine.wording")
    while trace and trace.tb_frame.f_globals.get("__name__", "").startswith(ours):
        trace = trace.tb_next
    return trace is not None


def _wanted(annotation: object, title: str) -> str:
    if annotation is None:  # a receiver
        return title.rpartition(".")[0]
    text = re.sub(r"\b_?ffi\d*\.|['\"]", "", getattr(annotation, "__name__", str(annotation)))
    text = re.sub(r"^(?:In|Out|InOut)\[(.*)\]$", r"\1", text)
    text = re.sub(r"\w+", lambda word: _PLAIN.get(word[0], word[0]), text)
    return re.sub(r"^tensor", "a tensor", text)


def _got(name: str, value: Any, native: str, wanted: str) -> str:
    value = undeclared(value)
    indices = re.findall(r"\[index (\d+):", native.partition("Map[")[0])
    for index in indices:
        if not isinstance(value, Sequence):
            break
        name, value = f"{name}[{index}]", undeclared(value[int(index)])
    if part := re.search(r"some (key|value) is", native):
        return f"but a {part[1]} of {name} is of another type"
    kind = "None" if value is None else type(value).__name__
    # The class alone would not show what is wrong with these.
    if isinstance(value, int) and "BigInt" in native:
        kind = "an int beyond the range of int64"
    elif isinstance(value, tuple | list) and wanted.startswith("tuple") and not indices:
        kind = f"a {kind} of length {len(value)}"
    elif isinstance(value, str) and "Device" in wanted:
        kind = repr(value)
    return f"but {name} is {kind}" if indices else f"not {kind}"
