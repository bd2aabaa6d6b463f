"""Which width belongs to which integer of a type, such as ``ffi.Map[int, ffi.Array[int]]``."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import repeat

from stubgen.schema.model import UNKNOWN_WIDTH, TypeRef, Width
from stubgen.schema.vocabulary import FUNCTIONS


def count_integers(ref: TypeRef) -> int:
    return 1 if ref.name == "int" else sum(map(count_integers, _given_parts(ref)))


def _given_parts(ref: TypeRef) -> tuple[TypeRef, ...]:
    """Those that Python supplies. Of a function's signature, that is only the result."""
    return ref.args[:1] if ref.name in FUNCTIONS else ref.args


def suits(width: Width, ref: TypeRef) -> bool:
    count = count_integers(ref)
    return count > 0 if isinstance(width, str) else count == len(width)


def lacks_width(ref: TypeRef, width: Width | None) -> bool:
    is_known = width is not None and (isinstance(width, str) or UNKNOWN_WIDTH not in width)
    return count_integers(ref) > 0 and not is_known


def with_widths(ref: TypeRef, width: Width | None) -> TypeRef:
    """The type with ``int[int32]`` for each ``int`` whose width is known."""
    if not width or not suits(width, ref):
        return ref
    return _filled(ref, repeat(width) if isinstance(width, str) else iter(width))


def _filled(ref: TypeRef, widths: Iterator[str]) -> TypeRef:
    if ref.name == "int":
        width = next(widths)
        return ref if width == UNKNOWN_WIDTH else TypeRef("int", (TypeRef(width),))
    filled = [_filled(part, widths) for part in _given_parts(ref)]
    return ref._replace(args=(*filled, *ref.args[len(filled) :]))
