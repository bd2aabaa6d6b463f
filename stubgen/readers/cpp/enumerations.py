"""A C++ enum, with the names that its entries get in Python."""

from __future__ import annotations

import re

from stubgen.readers import clang, doc_comments
from stubgen.readers.clang import Cursor, CursorKind, TypeKind
from stubgen.readers.cpp.description import Enum
from stubgen.readers.cpp.ffi_types import qualified_name

_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])")


def enum_of(declaration: Cursor) -> Enum | None:
    """None for one without entries, which is only a kind of integer, or without a name."""
    kind = clang.kind(declaration.enum_type.get_canonical())
    # The bindings' `enum_value` takes a `uint8_t` for signed.
    is_unsigned = TypeKind.BOOL.value <= kind.value <= TypeKind.UINT128.value
    entries: dict[str, int] = {}
    deprecated = []
    for child in declaration.get_children():
        if clang.kind(child) == CursorKind.ENUM_CONSTANT_DECL:
            name = entry_name(child.spelling)
            while name in entries:
                name += "_"
            unsigned = clang.library.clang_getEnumConstantDeclUnsignedValue(child)
            signed = clang.library.clang_getEnumConstantDeclValue(child)
            entries[name] = unsigned if is_unsigned else signed
            deprecated += [name] * (clang.deprecation_of(child) is not None)
    if not entries or not declaration.spelling.isidentifier():
        return None
    comment = clang.checked_comment(declaration.raw_comment, declaration.location)
    doc = doc_comments.plain_text(comment)
    return Enum(qualified_name(declaration), (*entries.items(),), doc, (*deprecated,))


def entry_name(spelling: str) -> str:
    """``FAST_GELU`` for ``kFastGelu``, ``FastGelu`` and ``fast_gelu``."""
    name = _WORD_START.sub("_", re.sub(r"^(?:_+|k_?(?=[A-Z]))", "", spelling)).upper()
    return name if name[:1].isalpha() else f"K{name}"
