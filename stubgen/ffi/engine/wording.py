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
_PLAIN = {"IntLike": "int", "FloatLike": "float", "TensorLike": "tensor", "TensorT": "tensor"}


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
    found = isinstance(error, TypeError) and _MISMATCH.fullmatch(str(error))
    if not found or int(found[1]) >= len(names) or _is_nested(trace):
        return
    callee = found[2].rpartition(".")[2]
    if callee not in (getattr(prototype, "_native_name_", "").rpartition(".")[2], "__ffi_init__"):
        return  # native code has called another function
    vars(error).pop("__notes__", None)  # the native backtrace has only the library's conversion
    name, value = names[int(found[1])], undeclared(arguments[int(found[1])])
    subject = f"{title}() argument {name!r}"
    if isinstance(error, OverflowError):
        error.args = (f"{subject} is too large; pass an int of at most 64 bits",)
    else:
        wanted = _wanted(prototype.__annotations__.get(name), title)
        error.args = (f"{subject} must be {wanted}, {_got(name, value, found[3])}",)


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


def _got(name: str, value: Any, native: str) -> str:
    indices = re.findall(r"\[index (\d+):", native.partition("Map[")[0])
    for index in indices:
        if not isinstance(value, Sequence):
            break
        name, value = f"{name}[{index}]", undeclared(value[int(index)])
    if part := re.search(r"some (key|value) is", native):
        return f"but a {part[1]} of {name} is of another type"
    kind = "None" if value is None else type(value).__name__
    return f"but {name} is {kind}" if indices else f"not {kind}"
