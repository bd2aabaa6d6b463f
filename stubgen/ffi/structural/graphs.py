"""Comparing and hashing whole graphs of objects."""

# tvm-ffi-stubgen(import-object): ..objects.functions.also_named
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from typing import Any, Final

from ..builtin import prelude as ffi
from ..objects.functions import also_named

_package: ffi.Package = ffi.Package(
    __name__,
    __file__,
    index={
        ".paths": ("ffi.reflection.AccessPath", "ffi.reflection.AccessStep"),
        ".visitors": ("ffi.StructuralMutator", "ffi.StructuralVisitor", "ffi.VisitInterrupt"),
    },
)

_tvm_ffi = _package.library()
# isort: on
# stubgen checksum: a1566e2a
# tvm-ffi-stubgen(end)


@also_named(lhs="left", rhs="right")
def structural_equal(
    left: object, right: object, map_free_vars: bool = False, skip_tensor_content: bool = False
) -> bool:
    """Whether two values have the same structure, by the rules that their types register.

    With `map_free_vars`, variables that are defined outside the values may stand for each other.
    """
    return _equal(left, right, map_free_vars, skip_tensor_content)


def structural_hash(
    value: object, map_free_vars: bool = False, skip_tensor_content: bool = False
) -> int:
    """An unsigned 64-bit hash that is equal for structurally equal values."""
    return _hash(value, map_free_vars, skip_tensor_content) % 2**64


class StructuralKey(ffi.ObjectRef):
    """Wraps a value so that, as a key, it is compared by its structure."""

    # tvm-ffi-stubgen(begin): object/ffi.StructuralKey
    class Obj(ctypes.Structure):
        _fields_ = (
            ("_header_", ffi.ObjectHeader),
            ("key", ffi.AnyCell),
            ("hash_i64", ctypes.c_int64),
        )

    _type_ = _tvm_ffi.type("ffi.StructuralKey")
    __match_args__ = ("key",)

    key: Final[Any] = _type_.field("key")
    hash_i64: Final[int] = _type_.field("hash_i64")

    @_type_.constructor("function")
    def __init__(self, key: Any) -> None: ...

    # stubgen checksum: c36d764a
    # tvm-ffi-stubgen(end)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StructuralKey) and structural_equal(self.key, other.key)

    def __hash__(self) -> int:
        return self.hash_i64


# tvm-ffi-stubgen(begin): function/ffi.StructuralEqual
@_tvm_ffi.function("ffi.StructuralEqual")
def _equal(left: Any, right: Any, map_free_vars: bool, skip_tensor_content: bool) -> bool:
    ffi.native()


# stubgen checksum: c9aaa81a
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/ffi.StructuralHash
@_tvm_ffi.function("ffi.StructuralHash")
def _hash(value: Any, map_free_vars: bool, skip_tensor_content: bool) -> int:
    ffi.native()


# stubgen checksum: c427544e
# tvm-ffi-stubgen(end)
