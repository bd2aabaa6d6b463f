"""Types as the short strings that schemas hold, such as ``ffi.Map[ffi.String, int]``.

A name that holds a bracket, a comma or other awkward text stands in single quotes, with each
quote inside it doubled.
"""

from __future__ import annotations

import re
from functools import cache

from stubgen.schema.model import TypeRef

MAX_NESTING = 32

# The names that signatures use besides the keys of object types.
VALUE_TYPES = frozenset(
    {"None", "Any", "bool", "int", "float", "void*", "DataType", "Device", "DLTensor*"}
    | {
        "Optional",
        "Variant",
        "Tuple",
        "ObjectRValueRef",
        "Expected",
        "const char*",
        "TVMFFIByteArray*",
    }
    | {"ffi.SmallStr", "ffi.SmallBytes", "ffi.BigInt", "ffi.OpaquePyObject"}
    | {"std::string", "std::string_view", "std::optional", "std::variant", "std::function"}
    | {"std::vector", "std::array", "std::tuple", "std::map", "std::unordered_map"}
)

_WORD = r"(?:[^\s\[\],':]|::)+"
_BARE = re.compile(rf"{_WORD}(?: {_WORD})*")
_TOKEN = re.compile(rf"\s*('(?:[^']|'')*+'|{_BARE.pattern}|\S)")


def format_type(type_ref: TypeRef) -> str:
    name = type_ref.name
    if not _BARE.fullmatch(name):
        name = "'" + name.replace("'", "''") + "'"
    return f"{name}[{', '.join(map(format_type, type_ref.args))}]" if type_ref.args else name


@cache
def parse_type(text: str) -> TypeRef:
    """Read a type. Raises ValueError, with the cause, for malformed text."""
    tokens = ["", *reversed(_TOKEN.findall(text.rstrip()))]
    parsed = _take_type(tokens, 0)
    if tokens[-1]:
        raise ValueError(f"{tokens[-1]!r} follows its end")
    return parsed


def _take_type(tokens: list[str], depth: int) -> TypeRef:
    if depth > MAX_NESTING:
        raise ValueError(f"it is nested deeper than the limit of {MAX_NESTING}")
    name = tokens.pop()
    if name in ("", "[", "]", ",", "'", ":"):
        raise ValueError(f"a name is missing before {repr(name) if name else 'its end'}")
    if name[0] == "'":
        name = name[1:-1].replace("''", "'")
    if tokens[-1] != "[":
        return TypeRef(name)
    args = []
    separator = tokens.pop()
    while separator != "]":
        args.append(_take_type(tokens, depth + 1))
        separator = tokens.pop()
        if separator not in (",", "]"):
            raise ValueError("a ']' is missing")
    return TypeRef(name, tuple(args))
