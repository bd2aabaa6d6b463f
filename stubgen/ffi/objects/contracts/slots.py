"""A contract as generated code declares it. The generator has checked and tidied its text.

Each parameter, in native order, is ``NAME: KIND [ACCESS] [DESCRIPTION]``. A result has no name.
"""

from __future__ import annotations

import ast
import functools
import re
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from ...engine.values.access import Use

_F = TypeVar("_F", bound=Callable[..., Any])

Dimension: TypeAlias = "int | str | tuple[str, Dimension, Dimension]"
SHARED, FREE, ANY_LENGTH = "...", "*", "_"

_SLOT = re.compile(
    r"(?:(?P<name>\w+): )?(?P<kind>\w+)(?P<list>\[\])?(?P<optional>\?)?(?: (?P<access>in|out|inout)\b(?!\.))?"
    r"(?: (?:(?P<like>\w+)\.dtype|(?P<dtypes>[\w|]+))\[(?P<shape>[^]]*)\]"
    r"(?: (?!strided|ali)(?P<devices>[\w|]+))?(?: (?P<layout>strided\w*))?"
    r"(?: aligned\((?P<alignment>\d+)\))?(?: aliases\((?P<aliases>.*)\))?)?"
)
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//"}


def contract(
    *params: str, returns: str | tuple[str, ...] = (), backward: str | None = None
) -> Callable[[_F], _F]:
    """Declare what a wrapper's function does with its tensors, as the schema says."""

    def declare(prototype: _F) -> _F:
        function: Any = getattr(prototype, "__func__", prototype)  # of a static method
        function._contract_ = params, (returns,) if isinstance(returns, str) else returns, backward
        return prototype

    return declare


class Slot:
    """One parameter or result."""

    def __init__(self, text: str, name: str = "") -> None:
        found = _SLOT.fullmatch(text)
        if found is None:
            raise ValueError(f"cannot read the contract's {text!r}; run `ffi-stubgen update`")
        self.name = sys.intern(found["name"] or name)  # as the accelerator expects of keywords
        self.kind: str = found["kind"]  # such as "Tensor", "float" or "object"
        self.is_list, self.is_optional = bool(found["list"]), bool(found["optional"])
        self.is_tensor = self.kind == "Tensor"
        self.holds_tensors = self.is_tensor or self.kind == "any"
        self.access: str | None = found["access"]
        self.is_written = self.access in ("out", "inout")
        self.shape_text: str | None = found["shape"]  # None if it is not described
        self.like: str | None = found["like"]
        self.dtypes = [name for name in (found["dtypes"] or "any").split("|") if name != "any"]
        self.devices: list[str] = found["devices"].split("|") if found["devices"] else []
        self.layout: str | None = found["layout"]
        self.alignment = int(found["alignment"] or 0)
        self.aliases: list[str] = found["aliases"].split(", ") if found["aliases"] else []
        self._axes = self.shape_text.split(", ") if self.shape_text else []
        self.leading = self._axes.pop(0) if self._axes[:1] in ([SHARED], [FREE]) else None

    @property
    def is_described(self) -> bool:
        return self.shape_text is not None

    @property
    def use(self) -> int:
        if self.access:
            return Use.WRITTEN if self.is_written else Use.READ
        return Use.READ if self.kind not in ("Tensor", "any", "object", "other") else Use.UNKNOWN

    @functools.cached_property
    def dimensions(self) -> list[Dimension]:
        """Their text is only parsed, never evaluated."""
        return [_dimension(ast.parse(text, mode="eval").body) for text in self._axes]


def _dimension(node: ast.expr) -> Dimension:
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.Name(name):
            return name
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            return _SIGNS[type(sign)], _dimension(left), _dimension(right)
    raise ValueError(f"{ast.unparse(node)!r} is no dimension; run `ffi-stubgen update`")


def names_in(*dimensions: Dimension) -> list[str]:
    parts = (names_in(*one[1:]) if isinstance(one, tuple) else [one] for one in dimensions)
    return [name for part in parts for name in part if isinstance(name, str) and name != ANY_LENGTH]


class Contract:
    """All the slots of one prototype."""

    def __init__(self, prototype: Any) -> None:
        params, results, backward = prototype._contract_
        code = prototype.__code__
        self.title: str = prototype.__qualname__
        self.params = [Slot(text) for text in params]
        self.has_receiver = code.co_argcount + code.co_kwonlyargcount > len(params)
        if self.has_receiver:
            self.params.insert(0, Slot("object", code.co_varnames[0]))
        self.by_name = {slot.name: slot for slot in self.params}
        titles = (
            ["the result"] if len(results) == 1 else [f"result {n}" for n in range(len(results))]
        )
        self.results = [*map(Slot, results, titles)]
        keyword_only = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
        self.outputs = [self.by_name[name] for name in keyword_only]  # which a call may allocate
        self.given = [slot for slot in self.params if slot not in self.outputs]
        self.tensors = [slot for slot in (*self.given, *self.outputs) if slot.is_tensor]
        self.written = [slot for slot in self.params if slot.is_written]
        words = [slot.devices for slot in (*self.params, *self.results) if slot.devices]
        # Tensors that are to stay on the host do not count, if the others are not.
        self.devices = next((each for each in words if each != ["cpu"]), words[0] if words else [])
        name, _, taken = (backward or "").removesuffix(")").partition("(")
        self.backward: str = name
        named = self.by_name | {f"result {n}": slot for n, slot in enumerate(self.results)}
        # What the backward is given: each slot, and whether it is its gradient.
        self.backward_takes = [
            (named[text.removeprefix("grad of ")], text.startswith("grad of "))
            for text in filter(None, taken.split(", "))
        ]
        self.saved = [
            slot for slot, is_gradient in self.backward_takes if slot.is_tensor and not is_gradient
        ]

    @functools.cached_property
    def lengths(self) -> list[Slot]:
        """The integer parameters that some dimension names."""
        named = names_in(*(one for s in (*self.params, *self.results) for one in s.dimensions))
        return [s for s in self.params if s.kind == "int" and not s.is_list and s.name in named]

    def is_placed(self, slot: Slot) -> bool:
        """Whether it has to be on the one device that the described tensors share."""
        return slot.is_described and (slot.devices != ["cpu"] or self.devices == ["cpu"])

    def examples_for(self, output: Slot) -> Sequence[Slot]:
        """The tensors whose framework and device a new output can have, the best first."""
        return sorted(self.tensors, key=lambda slot: self.is_placed(slot) != self.is_placed(output))

    def may_be_floating(self, slot: Slot) -> bool:
        while slot.like:
            slot = self.by_name[slot.like]
        return not slot.dtypes or any("float" in n or "complex" in n for n in slot.dtypes)

    @functools.cached_property
    def obstacle(self) -> str | None:
        """Why a compiler cannot be told all that a call does, and the remedy."""
        for slot in self.params:
            if slot.is_tensor and not slot.access:
                return f"it does not say whether {slot.name} is read or written; give its access"
            if slot.kind in ("any", "other"):
                return f"an operator cannot take the type of {slot.name}; use a plainer one"
        for slot in self.results:
            if not slot.is_tensor or slot.is_list or slot.is_optional:
                return "it returns something other than tensors; write that into an `out` tensor"
            source = slot
            while source.like and self.by_name[source.like] in self.outputs:
                source = self.by_name[source.like]
            is_open = FREE == slot.leading or ANY_LENGTH in slot._axes or slot.layout
            if not slot.is_described or is_open or not (source.like or len(source.dtypes) == 1):
                return f"the dtype and shape of {slot.name} are not fixed; describe it in full"
        if not (self.results or self.written):
            return "it has no output, so a compiler would drop the call; call it outside"
        return None
