"""Paths from an object to a value inside it."""

# tvm-ffi-stubgen(import-object): enum.IntEnum
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from enum import IntEnum
from typing import Any, Final

from ..builtin import prelude as ffi

_package: ffi.Package = ffi.Package(
    __name__,
    __file__,
    index={
        ".graphs": ("ffi.StructuralKey",),
        ".visitors": ("ffi.StructuralMutator", "ffi.StructuralVisitor", "ffi.VisitInterrupt"),
    },
)

_tvm_ffi = _package.library()
# isort: on
# stubgen checksum: 7d764e51
# tvm-ffi-stubgen(end)


class AccessKind(IntEnum):
    """What an `AccessStep` reads. The last three name something that is not there."""

    ATTR = 0
    ARRAY_ITEM = 1
    MAP_ITEM = 2
    ATTR_MISSING = 3
    ARRAY_ITEM_MISSING = 4
    MAP_ITEM_MISSING = 5


class AccessStep(ffi.ObjectRef):
    """One step of an `AccessPath`: an `AccessKind`, and a name, an index or a key."""

    # tvm-ffi-stubgen(begin): object/ffi.reflection.AccessStep
    class Obj(ctypes.Structure):
        _fields_ = (
            ("_header_", ffi.ObjectHeader),
            ("kind", ctypes.c_int32),
            ("key", ffi.AnyCell),
        )

    _type_ = _tvm_ffi.type("ffi.reflection.AccessStep")
    __match_args__ = ("kind", "key")

    kind: Final[int] = _type_.field("kind")
    key: Final[Any] = _type_.field("key")
    # stubgen checksum: d245275e
    # tvm-ffi-stubgen(end)


class AccessPath(ffi.ObjectRef):
    """A chain of steps, such as ``AccessPath.root().attr("args").array_item(0)``."""

    # tvm-ffi-stubgen(begin): object/ffi.reflection.AccessPath
    class Obj(ctypes.Structure):
        _fields_ = (
            ("_header_", ffi.ObjectHeader),
            ("parent", ctypes.c_void_p),
            ("step", ctypes.c_void_p),
            ("depth", ctypes.c_int32),
        )

    _type_ = _tvm_ffi.type("ffi.reflection.AccessPath")
    __match_args__ = ("parent", "step", "depth")

    parent: Final[AccessPath | None] = _type_.field("parent")
    step: Final[AccessStep | None] = _type_.field("step")
    depth: Final[int] = _type_.field("depth")

    @_type_.method("_array_item")
    def array_item(self, index: ffi.IntLike) -> AccessPath:
        """This path, then an item."""
        ffi.native()

    @_type_.method("_array_item_missing")
    def array_item_missing(self, index: ffi.IntLike) -> AccessPath:
        """This path, then an absent item."""
        ffi.native()

    @_type_.method("_attr")
    def attr(self, attr_key: str) -> AccessPath:
        """This path, then a field."""
        ffi.native()

    @_type_.method("_attr_missing")
    def attr_missing(self, attr_key: str) -> AccessPath:
        """This path, then a field that is absent."""
        ffi.native()

    @_type_.method("_extend")
    @ffi.checked(not_none="arg")
    def _extend(self, arg: AccessStep, /) -> AccessPath:
        ffi.native()

    @_type_.method("_is_prefix_of")
    @ffi.checked(not_none="other")
    def is_prefix_of(self, other: AccessPath) -> bool:
        """Whether the other starts with this."""
        ffi.native()

    @_type_.method("_map_item")
    def map_item(self, key: Any) -> AccessPath:
        """This path, then a key's value."""
        ffi.native()

    @_type_.method("_map_item_missing")
    def map_item_missing(self, key: Any) -> AccessPath:
        """This path, then an absent key."""
        ffi.native()

    @_type_.method("_path_equal")
    @ffi.checked(not_none="arg")
    def _path_equal(self, arg: AccessPath, /) -> bool:
        ffi.native()

    @staticmethod
    @_type_.method("_root")
    def root() -> AccessPath:
        """The path with no steps."""
        ffi.native()

    @_type_.method("_to_steps")
    def to_steps(self) -> ffi.Array[AccessStep]:
        """The steps, from the root on."""
        ffi.native()

    # stubgen checksum: bc371858
    # tvm-ffi-stubgen(end)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AccessPath) and self._path_equal(other)

    def __hash__(self) -> int:
        # Keys are compared by structure, so only the plain ones can count here.
        steps = self.to_steps()
        return hash(tuple(s.key if type(s.key) in (int, str) else s.kind for s in steps))


def get_first_structural_mismatch(
    lhs: object, rhs: object, map_free_vars: bool = False, skip_tensor_content: bool = False
) -> tuple[AccessPath, AccessPath] | None:
    """Where two values first differ, as a path into each; None if they are structurally equal."""
    return _first_mismatch(lhs, rhs, map_free_vars, skip_tensor_content)


# tvm-ffi-stubgen(begin): function/ffi.GetFirstStructuralMismatch
@_tvm_ffi.function("ffi.GetFirstStructuralMismatch")
@ffi.tuple_at("return")
def _first_mismatch(
    lhs: Any, rhs: Any, map_free_vars: bool, skip_tensor_content: bool
) -> tuple[AccessPath, AccessPath] | None:
    ffi.native()


# stubgen checksum: 604ee2bb
# tvm-ffi-stubgen(end)
