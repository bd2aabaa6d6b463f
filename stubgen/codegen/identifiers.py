"""How a native name becomes a Python name."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections.abc import Callable, Sequence


def namespace_of(key: str) -> str:
    return key.rpartition(".")[0]


def last_part(key: str) -> str:
    return key.rpartition(".")[2]


def identifier(name: str) -> str:
    """The same spelling where Python allows it."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name)  # as the parser does
    if not name.isidentifier():
        name = "".join(char if f"_{char}".isidentifier() else "_" for char in name)
        name = name if name.isidentifier() else f"_{name}"
    return f"{name}_" if keyword.iskeyword(name) or is_special(name, "__") else name


def library_handle(library: str) -> str:
    """The name that an import section gives a library. The empty name is libtvm_ffi."""
    return "_" + identifier(library or "tvm_ffi").strip("_")


def is_special(name: str, mark: str) -> bool:
    """Whether exactly this mark is on both ends, as in ``__dunder__`` and ``_sunder_``."""
    core = name.strip("_")
    return bool(core) and name == f"{mark}{core}{mark}"


def is_mangled(name: str) -> bool:
    """Whether a class body would prefix the name with that of the class."""
    return name.startswith("__") and not name.endswith("__")


def claim(name: str, taken: set[str]) -> str:
    """Take the name, with as many trailing underscores as make it free."""
    while name in taken or is_special(name, "__"):
        name += "_"
    taken.add(name)
    return name


def claim_all(
    wanted: Sequence[str], taken: set[str], spell: Callable[[str], str] = identifier
) -> list[str]:
    """Take a name for each. Those that need no change go first, so ``from_`` keeps its name."""
    names = [spell(name) for name in wanted]
    turns = sorted(range(len(names)), key=lambda i: names[i] != wanted[i] or names[i] in taken)
    for index in turns:
        names[index] = claim(names[index], taken)
    return names


def capitalised(name: str) -> str:
    """As linters want a type alias."""
    name = name.lstrip("_")
    return name[0].upper() + name[1:] if name[:1].isalpha() else f"T{name}"


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def listing_order(name: str) -> tuple[int, list[str | int]]:
    """The order of isort and ruff for ``__all__``: constants, classes, then the rest."""
    group = 0 if len(name) > 1 and name.isupper() else 1 if name[:1].isupper() else 2
    # A run of digits compares as a number, and as a digit against other characters.
    parts: list[str | int] = []
    for piece in re.findall(r"[0-9]+|.", name):
        parts += ["0", int(piece)] if "0" <= piece[0] <= "9" else [piece, 0]
    return group, parts
