"""The frozen model of a C header's schema."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

# The types that need no declaration, with their names in ctypes.
SCALARS = {
    "_Bool": "c_bool",
    "char": "c_char",
    "signed char": "c_byte",
    "unsigned char": "c_ubyte",
    "short": "c_short",
    "unsigned short": "c_ushort",
    "int": "c_int",
    "unsigned int": "c_uint",
    "long": "c_long",
    "unsigned long": "c_ulong",
    "long long": "c_longlong",
    "unsigned long long": "c_ulonglong",
    "float": "c_float",
    "double": "c_double",
    "long double": "c_longdouble",
    "size_t": "c_size_t",
    "ssize_t": "c_ssize_t",
    **{f"{u}int{bits}_t": f"c_{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64)},
}
VOID = "void"


class Pointer(NamedTuple):
    target: CType  # void when the header does not say what it points to
    const: bool = False
    incomplete: str = ""  # the tag of the target, if that is a record with no definition


class Array(NamedTuple):
    element: CType
    length: int  # 0 for a flexible array


class Prototype(NamedTuple):
    returns: CType
    params: tuple[CType, ...] = ()
    variadic: bool = False


class Foreign(NamedTuple):
    """A type that ctypes lacks, such as ``__int128`` or a vector."""

    spelling: str
    size: int


# A string is void, a scalar, or the name of an enum, a typedef or a record.
CType: TypeAlias = str | Pointer | Array | Prototype | Foreign


class Constant(NamedTuple):
    """An enumerator or an integer macro."""

    name: str
    value: int
    doc: str = ""


class Real(NamedTuple):
    """A floating-point macro. It is text, since JSON has no infinity."""

    name: str
    digits: str


class Text(NamedTuple):
    """A string macro, with one Latin-1 character for each of its bytes."""

    name: str
    text: str


class Address(NamedTuple):
    """A macro that casts a number to a pointer."""

    name: str
    value: int
    type: CType


class Enum(NamedTuple):
    name: str
    type: str
    constants: tuple[Constant, ...] = ()
    doc: str = ""


class Typedef(NamedTuple):
    name: str
    type: CType
    doc: str = ""


class Member(NamedTuple):
    """A member at a byte offset. One with no name lends its own members to the record."""

    name: str | None
    type: CType
    offset: int
    size: int
    doc: str = ""


class BitField(NamedTuple):
    name: str
    bit_offset: int
    width: int
    signed: bool = False
    doc: str = ""


class Record(NamedTuple):
    """A struct or a union, as the C compiler lays it out."""

    name: str
    size: int
    alignment: int
    members: tuple[Member | BitField, ...] = ()
    union: bool = False
    doc: str = ""


class Function(NamedTuple):
    """A function. It has a ``symbol`` when the library knows it by another name."""

    name: str
    type: Prototype
    param_names: tuple[str, ...] = ()
    symbol: str | None = None
    doc: str = ""


Value: TypeAlias = Constant | Real | Text | Address
Declaration: TypeAlias = Value | Enum | Typedef | Record


class Header(NamedTuple):
    """As in C, a declaration comes before its uses; only a record can be named earlier."""

    declarations: tuple[Declaration, ...]
    functions: tuple[Function, ...]


def names_in(ctype: CType) -> Iterator[str]:
    """The declared names that a type is built from."""
    if isinstance(ctype, Pointer):
        yield from names_in(ctype.target)
    elif isinstance(ctype, Array):
        yield from names_in(ctype.element)
    elif isinstance(ctype, Prototype):
        for part in (ctype.returns, *ctype.params):
            yield from names_in(part)
    elif isinstance(ctype, str) and ctype != VOID and ctype not in SCALARS:
        yield ctype


def types_of(declaration: Declaration | Function) -> list[CType]:
    """The types that a declaration mentions."""
    if isinstance(declaration, Record):
        return [member.type for member in declaration.members if isinstance(member, Member)]
    return [] if isinstance(declaration, Constant | Real | Text) else [declaration.type]
