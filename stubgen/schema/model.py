"""The frozen model of a schema: what the readers produce and the generator consumes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple


class TypeRef(NamedTuple):
    """A type as the registry names it, such as ``ffi.Array`` with the argument ``int``.

    The arguments of a typed ``ffi.Function`` are its result and then its parameters.
    """

    name: str
    args: tuple[TypeRef, ...] = ()


ANY = TypeRef("Any")
ROOT = "ffi.Object"  # the type that all others derive from
WIDTHS = tuple(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))
UNKNOWN_WIDTH = "unknown"
Width = str | tuple[str, ...]  # of all the integers in a type, or of each in turn

Scalar = bool | int | float | str | None
LiteralValue = Scalar | tuple[Scalar, ...]


class Default(NamedTuple):
    """A default value. It is not ``literal`` when only the library can make it."""

    value: LiteralValue = None
    literal: bool = True
    function: str | None = None  # the global function that makes it at each call


EMPTY_MAP = Default(literal=False, function="ffi.Map")


class Param(NamedTuple):
    """A parameter. Without a name it is positional-only."""

    type: TypeRef
    name: str | None = None
    default: Default | None = None
    width: Width | None = None
    nullable: bool | None = None  # False: None is refused even where the type has it
    enum: str | None = None  # the key of the enum that its integer is
    operand_of: str | None = None  # the key of the type whose `literals` make a constant of it
    is_restated: bool = False  # an overlay gave the type, so the library may take more
    access: Literal["in", "out", "inout"] | None = None  # to the tensors that it holds
    tensor: str | None = None  # their description


class Signature(NamedTuple):
    params: tuple[Param, ...]
    returns: TypeRef
    tensor: str | None = None  # the descriptions of the tensors that it returns
    backward: str | None = None  # the function or method that gives its gradients
    result_enum: str | None = None  # as a parameter's `enum`
    deprecated: str | None = None  # the message, which may be empty


class Overload(NamedTuple):
    """One of several signatures under one name. The library tries them in their order."""

    signature: Signature
    doc: str = ""


class Field(NamedTuple):
    """A reflected field. ``offset`` counts from the object header."""

    name: str
    type: TypeRef
    offset: int | None = None
    size: int | None = None
    alignment: int | None = None
    signed: bool | None = None  # integers only
    writable: bool = False
    init: bool = True
    kw_only: bool = False
    default: Default | None = None
    doc: str = ""
    rename: str | None = None
    skip: bool = False
    overlaps: bool = False  # it shares bytes with an earlier field on purpose: an alias or a union
    metadata: tuple[str, ...] = ()  # the keys that the library attached for its own use
    nullable: bool | None = None  # as for a parameter
    enum: str | None = None
    width: Width | None = None
    is_restated: bool = False


class Attachment(NamedTuple):
    """What an overlay makes a member of. With neither source, it is refused or `is_plain`."""

    function: str | None = None
    field: str | None = None
    is_property: bool = False
    further: tuple[Default, ...] = ()  # the arguments that follow those which Python passes
    is_plain: bool = False  # it is that of any object, whatever the class would have had
    refusal: str = ""  # what its TypeError tells the caller to write
    operand_of: str | None = None  # as for a parameter, but of the object itself
    builds: bool = False  # it is an `==` or a `!=` that gives an expression


class Literals(NamedTuple):
    """How a Python number beside an object becomes a constant of that object's dtype."""

    paths: tuple[str, ...]  # of fields, such as "ty.dtype", which may lead to a dtype
    integer: str  # the global functions that make a constant of a dtype and a value
    real: str


class Method(NamedTuple):
    """A method. Its signature leaves out the receiver, and is None when it takes anything.

    With several signatures it has `overloads` instead. A type has two methods of one name if only
    some of those are static.
    """

    name: str
    signature: Signature | None = None
    static: bool = False
    doc: str = ""
    rename: str | None = None
    skip: bool = False
    overloads: tuple[Overload, ...] = ()
    metadata: tuple[str, ...] = ()
    attachment: Attachment | None = None  # if the library has no such method


class Constructor(NamedTuple):
    """How a type is made: by the global with its key, by ``__ffi_init__``, or from its fields."""

    kind: Literal["function", "explicit", "automatic"]
    signature: Signature | None = None  # the fields are the automatic one's signature
    doc: str = ""
    overloads: tuple[Overload, ...] = ()  # of an explicit one, in place of its signature
    incomplete: bool = False  # an automatic one leaves unset a hidden member that the library uses


class EnumEntry(NamedTuple):
    name: str
    value: int
    rename: str | None = None
    skip: bool = False
    library: str | None = None  # only when another library than its type's adds it


class ObjectType(NamedTuple):
    """A registered type with its own members; the inherited ones are in ``parent``."""

    key: str
    parent: str | None = ROOT
    size: int | None = None
    final: bool = False
    doc: str = ""
    fields: tuple[Field, ...] = ()
    methods: tuple[Method, ...] = ()
    constructor: Constructor | None = None
    entries: tuple[EnumEntry, ...] = ()
    library: str | None = None  # a key of `Schema.libraries`; None is libtvm_ffi
    rename: str | None = None
    skip: bool = False
    accepts: tuple[TypeRef, ...] = ()  # what C++ converts to this type in a parameter
    literals: Literals | None = None
    only_caches: bool = False  # its hidden members, which a copy or a pickle may then leave out
    is_integer_enum: bool = False  # no native type, but names for plain integers
    is_in_source: bool = False  # such an enum is one of C++, and not only an overlay's


def source_enum(key: str, entries: Iterable[tuple[str, int]], doc: str) -> ObjectType:
    listed = tuple(EnumEntry(name, value) for name, value in entries)
    return ObjectType(key, doc=doc, entries=listed, is_integer_enum=True, is_in_source=True)


class Function(NamedTuple):
    """A global function, or a function that a library exports as a symbol."""

    name: str
    signature: Signature | None = None
    doc: str = ""
    library: str | None = None
    lookup: Literal["cached", "lazy"] = "cached"
    rename: str | None = None
    skip: bool = False
    metadata: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()  # names of the libraries to load at its first call


def signatures_of(item: Function | Method | Constructor) -> list[Signature]:
    """All that it has; none if it takes anything."""
    if item.signature or isinstance(item, Function):
        return [item.signature] if item.signature else []
    return [overload.signature for overload in item.overloads]


class Library(NamedTuple):
    """A native library. ``location`` is ``PACKAGE:NAME`` or an absolute path.

    Without one it stands for any build of a source, and its exports are bound as a class.
    """

    name: str  # the file name without "lib" and the extension
    location: str = ""
    needs: tuple[str, ...] = ()  # names of the libraries to load first, in order
    exports: tuple[Function, ...] = ()
    plugins: tuple[str, ...] = ()  # names of the libraries to load after it, which may need it
    optional: bool = False  # as a plug-in, it is passed over where it is not installed
    platform: str | None = None  # on which it was dumped, unless that is linux-x86_64
    initialiser: str | None = None  # the export to call once it is loaded
    rename: str | None = None  # of its class
    builds: tuple[str, ...] = ()  # names of the dumped libraries that it stands for

    @property
    def class_name(self) -> str:
        return self.rename or "Kernels"

    def location_from(self, folder: os.PathLike[str]) -> str:
        """The location as a file in that folder records it: with no absolute path."""
        if not os.path.isabs(self.location):
            return self.location
        try:
            path = os.path.relpath(self.location, os.path.realpath(folder)).replace(os.sep, "/")
        except ValueError:  # on Windows, no relative path leads to another drive
            return self.location.replace(os.sep, "/")
        return path if "/" in path else f"./{path}"


class Schema(NamedTuple):
    """One dump of libraries, before any overlay."""

    libraries: Mapping[str, Library]
    types: Mapping[str, ObjectType]
    functions: Mapping[str, Function]
    prefixes: tuple[str, ...] = ()  # what the dump was limited to
    enums: Mapping[str, ObjectType] = {}  # those of C++, which the library passes as integers
