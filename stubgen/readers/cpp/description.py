"""What a source says about one callable, type or field."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from stubgen.readers.cpp.contracts import Contract, refuse_to_drop
from stubgen.schema.model import Default, TypeRef, Width

_Value = TypeVar("_Value")


class Enum(NamedTuple):
    name: str  # in C++, with its scopes
    entries: tuple[tuple[str, int], ...]
    doc: str
    deprecated: tuple[str, ...] = ()  # those of its entries


class Parameter(NamedTuple):
    """None stands for whatever is unknown or in doubt."""

    name: str | None = None
    type: TypeRef | None = None
    width: Width | None = None
    default: Default | None = None
    enum: Enum | None = None
    no_default: str = ""  # why not, although the source gives one
    no_enum: str = ""

    def only_named(self, cause: str) -> Parameter:
        no_default, no_enum = self.no_default or cause * bool(self.default), cause * bool(self.enum)
        return Parameter(self.name, no_default=no_default, no_enum=self.no_enum or no_enum)


class Description(NamedTuple):
    """``params`` is None when nothing is known of the parameters, not even their number."""

    params: tuple[Parameter, ...] | None = None
    doc: str = ""
    returns: TypeRef | None = None
    is_cut: bool = False  # an error hides the rest of the parameters, and how many they are
    cause: str = ""  # the first error or condition that hides something
    width: Width | None = None  # of a field
    enum: Enum | None = None  # of a field or the result
    no_enum: str = ""
    deprecated: str | None = None
    contract: Contract | None = None


def agreed(descriptions: Sequence[Description]) -> Description:
    """What holds whichever of several descriptions is the right one."""
    doc = _shared(each.doc for each in descriptions) or ""
    cause = next((each.cause for each in descriptions if each.cause), "")
    contract = _shared(each.contract for each in descriptions)
    if disputed := next((d.contract for d in descriptions if d.contract and not contract), None):
        refuse_to_drop(disputed, "another place in the sources registers that name differently")
    lists = [each.params for each in descriptions if each.params is not None]
    own = _agreed([Parameter(width=d.width, enum=d.enum, no_enum=d.no_enum) for d in descriptions])
    shared = Description(None, doc, cause=cause, width=own.width, enum=own.enum, contract=contract)
    shared = shared._replace(
        no_enum=own.no_enum, deprecated=_shared(each.deprecated for each in descriptions)
    )
    if len(lists) < len(descriptions) or len(set(map(len, lists))) != 1:
        return shared
    params = map(_agreed, zip(*lists, strict=True))
    returns = _shared(each.returns for each in descriptions)
    is_cut = any(each.is_cut for each in descriptions)
    return shared._replace(params=tuple(params), returns=returns, is_cut=is_cut)


def _agreed(versions: Sequence[Parameter]) -> Parameter:
    # By their text, since NaN differs from itself.
    defaults = {repr(each.default): each.default for each in versions}
    lost = [each.only_named("the sources differ on it") for each in versions]
    default, enum = _shared(defaults.values()), _shared(each.enum for each in versions)
    return Parameter(
        _shared(each.name for each in versions),
        _shared(each.type for each in versions),
        _shared(each.width for each in versions),
        default,
        enum,
        "" if default else next((each.no_default for each in lost if each.no_default), ""),
        "" if enum else next((each.no_enum for each in lost if each.no_enum), ""),
    )


def _shared(values: Iterable[_Value]) -> _Value | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None
