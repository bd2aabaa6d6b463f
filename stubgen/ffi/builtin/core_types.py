"""The types of libtvm_ffi that are only records."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from typing import Any, ClassVar, Final, final

from . import prelude as ffi

_package: ffi.Package = ffi.Package(__name__, __file__, index={})

_tvm_ffi = _package.library()
# isort: on
# stubgen checksum: b6470010
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ffi.EnumState
class EnumStateObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("entries", ctypes.c_void_p),
        ("indexes", ctypes.c_void_p),
        ("attrs", ctypes.c_void_p),
    )


@final
class EnumState(ffi.ObjectRef):
    _type_ = _tvm_ffi.type("ffi.EnumState")
    Obj: ClassVar[Any] = EnumStateObj
    __match_args__ = ()

    entries: Final[ffi.List[ffi.ObjectRef]] = _type_.field("entries", not_none="value[]")
    indexes: Final[ffi.Dict[Any, ffi.ObjectRef]] = _type_.field("indexes", not_none="value[value]")
    attrs: Final[ffi.Dict[str, ffi.Dict[ffi.ObjectRef, Any]]] = _type_.field(
        "attrs", not_none="value[value][key]"
    )

    @_type_.constructor("explicit")
    def __init__(self) -> None: ...


# stubgen checksum: 568f90ec
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/ffi.VisitErrorContext
class VisitErrorContextObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("reverse_visit_pattern", ctypes.c_void_p),
        ("prev_error_context", ctypes.c_void_p),
    )


@final
class VisitErrorContext(ffi.ObjectRef):
    _type_ = _tvm_ffi.type("ffi.VisitErrorContext")
    Obj: ClassVar[Any] = VisitErrorContextObj
    __match_args__ = ("reverse_visit_pattern", "prev_error_context")

    reverse_visit_pattern: Final[ffi.Array[ffi.ObjectRef]] = _type_.field("reverse_visit_pattern")
    prev_error_context: Final[ffi.ObjectRef | None] = _type_.field("prev_error_context")


# stubgen checksum: 7eda0e42
# tvm-ffi-stubgen(end)
