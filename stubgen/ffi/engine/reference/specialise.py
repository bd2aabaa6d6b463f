"""The source text of a call that is specialised to a wrapper's annotations.

It saves the general call's look-ups for the arguments that the annotations lead us to expect.
"""

from __future__ import annotations

import ctypes
import struct
from typing import Any

from ... import abi
from ...core import as_pointer
from ...values.decode import decode
from ...values.functions import require_stack
from ...values.memory import FIRST_OBJECT_TAG, HEADER_SIZE, new_result, pointer_at, unpack_cell
from ...values.rules import str_cell
from ..prototypes import Body, Parameters
from .calls import call, cell_of, failure, interruption
from .encode import Frame
from .handles import Handle
from .keepalive import callbacks, pace, sweep, watched

_SCALARS = {
    "int": (abi.kTVMFFIInt, "qq"),
    "bool": (abi.kTVMFFIBool, "qq"),
    "float": (abi.kTVMFFIFloat, "qd"),
}
# `struct` checks a range far quicker than Python compares. An unsigned value is packed in its own
# width. A narrow signed one needs all 64 bits, so it is packed a second time, after the cells.
_UNSIGNED = {"uint8": "qB7x", "uint16": "qH6x", "uint32": "qI4x", "uint64": "qQ"}
_SIGNED = {"int8": "b", "int16": "h", "int32": "i"}


def call_body(
    parameters: Parameters, function: Any, skip: int = 0, finish: str = "{}", shortcut: str = ""
) -> Body:
    """A body that calls `function` with all but `skip` parameters; `finish` wraps its result.

    `shortcut` is a line that may deal with the result first, as `tag__` and `bits__`.
    """
    arguments = parameters.arguments(skip)
    names = {"function__": function, "scope__": function._scope_, "call__": call}
    general = "return " + finish.format(f"call__(function__, ({arguments}), scope__)")
    typed = list(zip(parameters.names, parameters.annotations, strict=True))[skip:]

    # The annotations say what to expect. Any other value still takes the general way.
    guards, values, layout = ["True"], [], ""
    widths = {name: check.kind for name, check in parameters.checks.items() if check.is_width}
    for name, annotation in typed:
        if name in widths or annotation.endswith(".IntLike"):  # whatever the run time is called
            annotation = "int"
        if annotation in _SCALARS:
            tag, codes = _SCALARS[annotation]
            guards.append(f"type__({name}) is {annotation}__")
            values.append(f"{tag}, {name}")
            layout += _UNSIGNED.get(widths.get(name, ""), codes)
        elif annotation == "str":
            guards.append(f"type__({name}) is str__")
            values.append(f"frame__.keep_cell(str_cell__({name}))")
            layout += "16s"
        else:
            guards.append(f"isinstance__({name}, Handle__) and not {name}._as_argument_")
            values.append(f"{name}._cell_")
            layout += "16s"
    for name, width in widths.items():
        if width in _SIGNED and parameters.variadic:  # more cells follow
            guards.append(f"fit_{name}__({name}) is {name}")
        elif width in _SIGNED:
            values.append(name)
            layout += _SIGNED[width]
    cells, count = f"pack__({', '.join(values)})", str(len(typed))
    if parameters.variadic:  # most often a kernel, which takes tensors
        guards.append(
            "rest__ and isinstance__(rest__[0], Handle__) and not rest__[0]._as_argument_"
        )
        cells += " + b''.join(map__(cell_of__, rest__))"
        count += " + len__(rest__)"
    lines = [
        f"if not ({' and '.join(guards)}): {general}",
        "frame__ = Frame__()" * ("frame__" in cells),
        f"try: cells__ = {cells}",
        "except Unpackable__: cells__ = None",
        f"if cells__ is None: {general}",
        "if callbacks__: require_stack__()",
        "result__ = new_result__()",
        f"try: failed__ = safe_call__(handle__, cells__, {count}, result__)",
        "except SystemError__ as error__: raise interruption__(error__) from None",
        "if failed__: raise failure__()",
        "if watched__ and next__(pace__[0]): sweep__()",
        "tag__, bits__ = unpack__(result__)",
        shortcut,
        f"if tag__ == {abi.kTVMFFIInt}: return {finish.format('bits__')}",
        f"if tag__ == {abi.kTVMFFINone}: return {finish.format('None')}",
        f"if {FIRST_OBJECT_TAG} <= tag__ < 2**31: return {finish.format('scope__[tag__](bits__)')}",
        "return " + finish.format("decode__(result__, scope__)"),
    ]
    safe_call = ctypes.CFUNCTYPE(ctypes.c_int)(pointer_at(function._handle_ + HEADER_SIZE))
    names |= _SHARED_NAMES
    names["pack__"] = struct.Struct(layout).pack
    safe_call.argtypes = None  # type: ignore[assignment]  # checking them takes a third of a call
    names["safe_call__"] = safe_call
    names["handle__"] = as_pointer(function._handle_)
    return lines, names


# A parameter may be called `type` or `int`, so the built-ins go by other names too.
_SHARED_NAMES = {
    **{f"{f.__name__}__": f for f in (type, isinstance, len, next, map, int, bool, float, str)},
    **{f"{f.__name__}__": f for f in (Handle, Frame, str_cell, decode, failure, sweep)},
    **{f"{f.__name__}__": f for f in (SystemError, interruption, require_stack)},
    "Unpackable__": (struct.error, AttributeError, TypeError),
    "watched__": watched,
    "callbacks__": callbacks,
    "pace__": pace,
    "cell_of__": cell_of,
    "new_result__": new_result,
    "unpack__": unpack_cell,
}
