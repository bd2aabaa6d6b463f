"""Python code in which the names from outside a block are still open.

How a file spells ``typing.Any`` or another module's class depends on all the names that it has.
So this pass leaves a `Reference` in the name's place, and the imports pass fills it in.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

# Text, a reference, or a tuple of pieces to be written one after the other.
Code: TypeAlias = "str | Reference | tuple[Code, ...]"


class Reference(NamedTuple):
    """A piece of code that is spelt differently from file to file."""

    kind: Literal[
        "import",  # `name` from the module `detail`, or without a detail the module `name`
        "foreign",  # the class `name` of the package `detail`, which is not to be imported
        "builtin",  # the Python builtin `name`
        "runtime",  # the run time or, with a `name`, that submodule of it
        "library",  # the handle of the library `name` (or libtvm_ffi) and the plug-ins `detail`
        "default",  # what the function `name`, of the library `detail`, makes at each call
        "class",  # in an annotation, the class of the type key `name`
        "entry",  # as a default, the entry `detail` of the enum `name`
        "base",  # that class, as the base of the class of the key `detail`
        "mapped",  # the type that a ty-map directive gives to the key `name`
        "alias",  # a type alias for `detail`, to be called `name`
        "union",  # the pieces of `detail` as a union, without repeats
        "annotation",  # `detail`, in quotes if the file evaluates its annotations
    ]
    name: str = ""
    detail: Any = ""


class Shadowed(NamedTuple):
    """Content in a class or function, whose members or parameters hide the names outside."""

    hidden: frozenset[str]
    content: Any

    @staticmethod
    def by(hidden: Iterable[str], content: Any) -> Shadowed:
        return Shadowed(frozenset(hidden), content)


class View(NamedTuple):
    """All that one block says: a template's name, and the values that it prints."""

    template: str
    values: Mapping[str, Any]
    hidden: frozenset[str] = frozenset()  # the members of the class that the block makes or is in


def ffi(name: str) -> Code:
    return Reference("runtime"), f".{name}"


def ctypes(name: str) -> Code:
    return Reference("import", "ctypes"), f".{name}"


def typing(name: str) -> Code:
    return Reference("import", name, "typing")


def builtin(name: str) -> Code:
    return Reference("builtin", name)


def annotation(code: Code) -> Code:
    return Reference("annotation", detail=code)


def joined(items: Iterable[Code]) -> Code:
    """The items with commas between them."""
    return tuple(piece for item in items for piece in (", ", item))[1:]


def generic(origin: Code, *arguments: Code) -> Code:
    return origin, "[", joined(arguments), "]"
