"""What a source says about one callable, type or field."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from stubgen.readers.cpp.contracts import Contract, refuse_to_drop
from stubgen.schema.model import Default, TypeRef, Width

_Value = TypeVar("_Value")


class Parameter(NamedTuple):
    """None stands for whatever is unknown or in doubt."""

    name: str | None = None
    type: TypeRef | None = None
    width: Width | None = None
    default: Default | None = None


class Description(NamedTuple):
    """``params`` is None when nothing is known of the parameters, not even their number."""

    params: tuple[Parameter, ...] | None = None
    doc: str = ""
    returns: TypeRef | None = None
    is_cut: bool = False  # an error hides the rest of the parameters, and how many they are
    cause: str = ""  # the first error or condition that hides something
    width: Width | None = None  # of a field
    contract: Contract | None = None


def agreed(descriptions: Sequence[Description]) -> Description:
    """What holds whichever of several descriptions is the right one."""
    doc = _shared(each.doc for each in descriptions) or ""
    cause = next((each.cause for each in descriptions if each.cause), "")
    contract = _shared(each.contract for each in descriptions)
    if disputed := next((d.contract for d in descriptions if d.contract and not contract), None):
        refuse_to_drop(disputed, "another place in the sources registers that name differently")
    lists = [each.params for each in descriptions if each.params is not None]
    if len(lists) < len(descriptions) or len(set(map(len, lists))) != 1:
        width = _shared(each.width for each in descriptions)
        return Description(None, doc, cause=cause, width=width, contract=contract)
    params = (
        Parameter._make(map(_shared, zip(*versions, strict=True)))
        for versions in zip(*lists, strict=True)
    )
    returns = _shared(each.returns for each in descriptions)
    is_cut = any(each.is_cut for each in descriptions)
    return Description(tuple(params), doc, returns, is_cut, cause, contract=contract)


def _shared(values: Iterable[_Value]) -> _Value | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None
