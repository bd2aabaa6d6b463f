"""Holds one call's arguments and results against a contract. accelerator/contract.c follows it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ...engine.values.scalars import DataType
from .overlap import Facts
from .slots import ANY_LENGTH, SHARED, Contract, Dimension, Slot, names_in

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv}


class _Seen(NamedTuple):
    slot: Slot
    name: str  # with its index, in a list
    facts: Facts


def _differ(first: Any, second: Any) -> bool:
    """Symbolic lengths are let through: the real call is checked when it is made."""
    return (first != second) is True


def _listed(lengths: Sequence[Any]) -> str:
    return f"[{', '.join(map(str, lengths))}]"


class Match:
    """Making one checks the arguments, which are given by name. An absent output is None."""

    def __init__(
        self, contract: Contract, values: Mapping[str, Any], look: Callable[[Any], Facts | None]
    ) -> None:
        self._contract, self._values, self._look = contract, values, look
        self._seen: list[_Seen] = []
        self._lengths: dict[str, Any] = {}  # with the leading ones under SHARED
        self._sources: dict[str, str] = {}  # the argument that gave each
        for slot in contract.lengths:
            if values[slot.name] is not None:
                self._settle(slot.name, self._integer(slot), slot.name)
        self._check([(slot, values[slot.name]) for slot in (*contract.given, *contract.outputs)])

    def check_results(self, results: Sequence[Any]) -> None:
        pairs = zip(self._contract.results, results, strict=True)
        try:
            self._check([(slot, value) for slot, value in pairs if slot.is_described])
        except (TypeError, ValueError) as error:
            raise type(error)(f"{error}; the function contradicts its contract") from None

    def dtype_of(self, slot: Slot) -> str:
        """Of an output or a result."""
        return self._dtypes_for(slot)[0][0]

    def shape_of(self, slot: Slot, unknown: Callable[[], Any] | None = None) -> list[Any]:
        """`unknown` makes a symbol for a length that only the data decides."""
        for name in names_in(*slot.dimensions):
            if name not in self._lengths and unknown:
                self._settle(name, unknown(), slot.name)
        shape = self._expected(slot)
        if shape is None:
            raise self._error(f"the shape of {slot.name} does not follow from these arguments")
        if any((length < 0) is True for length in shape):
            raise self._error(f"{slot.name} cannot have the shape {self._explained(slot, shape)}")
        return shape

    def _error(self, text: str, kind: type[Exception] = ValueError) -> Exception:
        return kind(f"{self._contract.title}: {text}")

    def _integer(self, slot: Slot) -> Any:
        value = self._values[slot.name]
        if type(value).__name__ == "SymInt":  # which would become a constant if it were converted
            return value
        try:
            return operator.index(value)
        except TypeError:
            text = f"{slot.name} must be an int, not {type(value).__name__}"
            raise self._error(text, TypeError) from None

    def _settle(self, name: str, length: Any, source: str) -> None:
        if name not in self._lengths:
            self._lengths[name], self._sources[name] = length, source

    def _check(self, pairs: Sequence[tuple[Slot, Any]]) -> None:
        new = [seen for slot, value in pairs if slot.is_tensor for seen in self._see(slot, value)]
        self._seen += new
        described = [seen for seen in new if seen.slot.is_described]
        for seen in described:
            self._check_dtype(seen)
        self._settle_lengths(described)
        for seen in described:
            self._check_shape(seen)
            self._check_placement(seen)
        for seen in new:
            if seen.slot.is_written or seen.slot in self._contract.results:
                self._check_written(seen)

    def _see(self, slot: Slot, value: Any) -> Iterator[_Seen]:
        if value is None and (slot.is_optional or slot in self._contract.outputs):
            return
        items = [(slot.name, value)]
        if slot.is_list:
            if not isinstance(value, Sequence) or isinstance(value, str):
                text = f"{slot.name} must be a list of tensors, not {type(value).__name__}"
                raise self._error(text, TypeError)
            items = [(f"{slot.name}[{index}]", item) for index, item in enumerate(value)]
        for name, item in items:
            if (facts := self._look(item)) is None:
                shown = "None" if item is None else type(item).__name__
                raise self._error(f"{name} must be a tensor, not {shown}", TypeError)
            yield _Seen(slot, name, facts)

    def _dtypes_for(self, slot: Slot) -> tuple[list[str], str]:
        """The choices, of which there are none if any will do, and words on their origin."""
        while slot.like:
            slot = self._contract.by_name[slot.like]
            if slot.kind == "dtype" and (given := self._values[slot.name]) is not None:
                return [str(DataType(given))], f" (from {slot.name})"
            if seen := next((each for each in self._seen if each.slot is slot), None):
                return [seen.facts.dtype], f" (from {seen.name})"
        return slot.dtypes, ""

    def _check_dtype(self, seen: _Seen) -> None:
        choices, origin = self._dtypes_for(seen.slot)
        if choices and seen.facts.dtype not in choices:
            wanted = " or ".join(choices) + origin
            text = f"{seen.name} must have dtype {wanted}, not {seen.facts.dtype}"
            raise self._error(text, TypeError)

    def _settle_lengths(self, described: Sequence[_Seen]) -> None:
        """A name gets its value where it stands alone, and only then from arithmetic."""
        pending = []
        for slot, name, facts in described:
            split = len(facts.shape) - len(slot.dimensions)
            if split < 0 or (split and not slot.leading):
                continue  # the check of its shape refuses it
            if slot.leading == SHARED:
                self._settle(SHARED, list(facts.shape[:split]), name)
            for one, length in zip(slot.dimensions, facts.shape[split:], strict=True):
                if isinstance(one, tuple):
                    pending.append((one, length, name))
                elif isinstance(one, str) and one != ANY_LENGTH:
                    self._settle(one, length, name)
        for _ in pending:  # each round settles one at least, or none is left
            for each in pending:
                self._solve(*each)
        for each in pending:
            self._solve(*each, is_last=True)

    def _solve(self, one: Dimension, length: Any, source: str, is_last: bool = False) -> None:
        if len([name for name in names_in(one) if name not in self._lengths]) != 1:
            return
        if not isinstance(one, tuple):
            self._settle(str(one), 0 if (length < 0) is True else length, source)
            return
        sign, left, right = one
        is_left_open = (known := self._value(left)) is None
        known, rest = (self._value(right), left) if is_left_open else (known, right)
        if sign == "+":
            self._solve(rest, length - known, source, is_last)
        elif sign == "-":
            self._solve(rest, length + known if is_left_open else known - length, source, is_last)
        elif sign == "*" and (known == 0) is not True:
            self._solve(rest, length // known, source, is_last)
        elif sign == "*" and is_last:  # any value would do, and the product has to be checked
            self._solve(rest, 0, source, is_last)

    def _value(self, one: Dimension) -> Any:
        """None if a name in it has no value."""
        if not isinstance(one, tuple):
            return self._lengths.get(one) if isinstance(one, str) else one
        left, right = self._value(one[1]), self._value(one[2])
        if left is None or right is None:
            return None
        if one[0] == "//" and (right == 0) is True:
            raise self._error(f"its contract divides by {' and '.join(names_in(one[2]))}, here 0")
        return _ARITHMETIC[one[0]](left, right)

    def _expected(self, slot: Slot) -> list[Any] | None:
        leading = self._lengths.get(slot.leading) if slot.leading else []
        lengths = [*map(self._value, slot.dimensions)]
        return None if leading is None or any(n is None for n in lengths) else leading + lengths

    def _explained(self, slot: Slot, shape: Sequence[Any] | None, besides: str = "") -> str:
        """Such as ``[dim] = [4096] (from x)``."""
        names = [*filter(None, [slot.leading]), *names_in(*slot.dimensions)]
        known = [name for name in names if self._sources.get(name, besides) != besides]
        sources = " and ".join(dict.fromkeys(self._sources[name] for name in known))
        if shape is None or len(known) < len(names):
            values = "".join(
                f", with {name} = {self._lengths[name]}" for name in dict.fromkeys(known)
            )
        else:
            values = f" = {_listed(shape)}" if known else ""
        return f"[{slot.shape_text}]{values}{f' (from {sources})' if sources else ''}"

    def _check_shape(self, seen: _Seen) -> None:
        slot, name, facts = seen
        split = len(facts.shape) - len(slot.dimensions)
        is_wrong = split < 0 or (split > 0 and not slot.leading)
        if not is_wrong:
            leading = self._lengths[SHARED] if slot.leading == SHARED else facts.shape[:split]
            wanted = [*leading, *map(self._value, slot.dimensions)]
            is_wrong = len(wanted) != len(facts.shape) or any(
                want is not None and _differ(want, length)
                for want, length in zip(wanted, facts.shape, strict=True)
            )
        if is_wrong:
            wanted_text = self._explained(slot, self._expected(slot), besides=name)
            raise self._error(f"{name} must have shape {wanted_text}, not {_listed(facts.shape)}")

    def _check_placement(self, seen: _Seen) -> None:
        slot, name, facts = seen
        is_placed = self._contract.is_placed
        if facts.device:
            first = next(s for s in (*self._seen, seen) if s is seen or is_placed(s.slot))
            if slot.devices and facts.device.partition(":")[0] not in slot.devices:
                wanted = " or ".join(slot.devices)
                raise self._error(f"{name} must be on {wanted}, not {facts.device}")
            if is_placed(slot) and first.facts.device not in (None, facts.device):
                wanted = f"{first.facts.device} (from {first.name})"
                raise self._error(f"{name} must be on {wanted}, not {facts.device}")
        if slot.alignment and (facts.address or 0) % slot.alignment and 0 not in facts.shape:
            raise self._error(f"{name} must be aligned to {slot.alignment} bytes; pass a copy")
        has_rows = slot.layout == "strided_rows"
        if not (facts.has_packed_rows() if has_rows else slot.layout or facts.is_packed()):
            raise self._error(
                f"{name} must be contiguous{' in its last dimension' * has_rows}, but has shape "
                f"{_listed(facts.shape)} and strides {_listed(facts.strides or ())}; "
                "make a contiguous copy"
            )

    def _check_written(self, seen: _Seen) -> None:
        slot, name, facts = seen
        if facts.is_read_only and slot.is_written:
            raise self._error(f"{name} is written to, but is read-only; pass a writable array")
        if facts.address is None:
            return
        if facts.may_overlap_itself():
            raise self._error(
                f"{name} is written to, but its elements may share memory, with shape "
                f"{_listed(facts.shape)} and strides {_listed(facts.strides or ())}; pass a copy"
            )
        for other in self._seen:
            if other is seen or not facts.may_overlap(other.facts):
                continue
            may_alias = other.slot.name in slot.aliases or slot.name in other.slot.aliases
            if not slot.is_written:
                raise self._error(f"{name} must be new memory, but overlaps {other.name}")
            if not (may_alias and facts.is_same_view(other.facts)):
                allowed = f"be {other.name} itself or apart from it" if may_alias else "not"
                raise self._error(
                    f"{name} is written to and overlaps {other.name}, but must {allowed}; "
                    "pass a copy of one"
                )
