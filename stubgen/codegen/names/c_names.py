"""Python names for the declarations of a C header."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections.abc import Collection, Iterable

from stubgen.schema.c.model import Enum, Header


def defined_names(name: str, header: Header) -> list[str]:
    """The module-level names that the block ``c/NAME`` binds."""
    names = list(module_names(header).values())
    return [*names, library_class(name, names)] if header.functions else names


def module_names(header: Header) -> dict[str, str]:
    names = []
    for item in header.declarations:
        names.append(item.name)
        names += (constant.name for constant in (item.constants if isinstance(item, Enum) else ()))
    return python_names(names)


def python_names(names: list[str], reserved: Collection[str] = ()) -> dict[str, str]:
    """Distinct names that Python neither refuses, mangles nor gives a meaning."""

    def respell(name: str) -> str:
        name = re.sub("^__+", "_", unicodedata.normalize("NFKC", name).replace("$", "_"))
        special = keyword.iskeyword(name) or re.fullmatch("_.*[^_]_", name) or name in reserved
        return f"{name}_" if special else name

    chosen = {name: respell(name) for name in names}
    taken = {name for name, spelling in chosen.items() if name == spelling}
    for name, spelling in chosen.items():
        if name != spelling:
            while spelling in taken or respell(spelling) != spelling:
                spelling += "_" if spelling.strip("_") else "0"
            taken.add(spelling)
            chosen[name] = spelling
    return chosen


def library_class(block_name: str, taken: Iterable[str]) -> str:
    words = re.findall("[A-Za-z0-9]+", block_name)
    name = "".join(word[0].upper() + word[1:] for word in words)
    name, taken = name if name[:1].isalpha() else f"C{name}", set(taken)
    while name in taken or keyword.iskeyword(name):
        name += "_"
    return name
