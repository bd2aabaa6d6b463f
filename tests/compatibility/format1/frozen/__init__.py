"""Bindings as the first release generated them."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, final

from stubgen import ffi

_package: ffi.Package = ffi.Package(
    __name__,
    __file__,
    index={
        ".": (
            "testing.SchemaAllTypes",
            "testing.TestCxxAutoInitChild",
            "testing.TestCxxAutoInitParent",
            "testing.TestCxxClassHiddenField",
            "testing.TestEnumVariant",
            "testing.TestIntPair",
        ),
    },
)

if TYPE_CHECKING:
    from . import abi as abi
else:
    __getattr__ = ffi.submodules(__name__, "abi")

_tvm_ffi_testing = _package.library("tvm_ffi:tvm_ffi_testing")
# isort: on
# stubgen checksum: 31578317
# tvm-ffi-stubgen(end)


class Couple(ffi.ObjectRef):
    # tvm-ffi-stubgen(begin): object/testing.TestIntPair
    """Two integers."""

    class Obj(ctypes.Structure):
        """Memory layout of ``testing.TestIntPair``."""

        _fields_ = (
            ("_header_", ffi.ObjectHeader),
            ("a", ctypes.c_int64),
            ("b", ctypes.c_int64),
        )

    _type_ = _tvm_ffi_testing.type("testing.TestIntPair")
    __match_args__ = ("a", "b")

    a: Final[int] = _type_.field("a")
    """Field `a`"""
    b: Final[int] = _type_.field("b")
    """Field `b`"""

    @_type_.constructor("explicit")
    def __init__(self, first: int, second: int) -> None: ...

    @_type_.method("sum")
    def sum(self) -> int:
        """Method to compute sum of a and b"""
        ffi.native()

    # stubgen checksum: c990390c
    # tvm-ffi-stubgen(end)

    def doubled(self) -> int:
        return 2 * self.sum()


# tvm-ffi-stubgen(begin): object/testing.SchemaAllTypes
class SchemaAllTypesObj(ctypes.Structure):
    """Memory layout of ``testing.SchemaAllTypes``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("v_bool", ctypes.c_bool),
        ("v_int", ctypes.c_int64),
        ("v_float", ctypes.c_double),
        ("v_device", ffi.DLDevice),
        ("v_dtype", ffi.DLDataType),
        ("v_string", ffi.AnyCell),
        ("v_bytes", ffi.AnyCell),
        ("v_opt_int", ctypes.c_ubyte * 16),
        ("v_opt_str", ffi.AnyCell),
        ("v_arr_int", ctypes.c_void_p),
        ("v_arr_str", ctypes.c_void_p),
        ("v_map_str_int", ctypes.c_void_p),
        ("v_map_str_arr_int", ctypes.c_void_p),
        ("v_variant", ffi.AnyCell),
        ("v_opt_arr_variant", ctypes.c_void_p),
    )


class SchemaAllTypes(ffi.ObjectRef):
    """The native type ``testing.SchemaAllTypes``."""

    _type_ = _tvm_ffi_testing.type("testing.SchemaAllTypes")
    Obj: ClassVar[Any] = SchemaAllTypesObj
    __match_args__ = (
        "v_bool",
        "v_int",
        "v_float",
        "v_device",
        "v_dtype",
        "v_string",
        "v_bytes",
        "v_opt_int",
        "v_opt_str",
        "v_arr_int",
        "v_arr_str",
        "v_map_str_int",
        "v_map_str_arr_int",
        "v_variant",
        "v_opt_arr_variant",
    )

    v_bool: bool = _type_.field("v_bool")
    """bool field"""
    v_int: int = _type_.field("v_int")
    """int field"""
    v_float: float = _type_.field("v_float")
    """float field"""
    v_device: ffi.Field[ffi.Device, ffi.Device | str] = _type_.field("v_device")
    """device field"""
    v_dtype: ffi.Field[ffi.DataType, ffi.DataType | str] = _type_.field("v_dtype")
    """dtype field"""
    v_string: str = _type_.field("v_string")
    """string field"""
    v_bytes: bytes = _type_.field("v_bytes")
    """bytes field"""
    v_opt_int: int | None = _type_.field("v_opt_int")
    """optional int"""
    v_opt_str: str | None = _type_.field("v_opt_str")
    """optional str"""
    v_arr_int: ffi.Field[ffi.Array[int], Sequence[int]] = _type_.field("v_arr_int")
    """array<int>"""
    v_arr_str: ffi.Field[ffi.Array[str], Sequence[str]] = _type_.field("v_arr_str")
    """array<str>"""
    v_map_str_int: ffi.Field[ffi.Map[str, int], Mapping[str, int]] = _type_.field("v_map_str_int")
    """map<str,int>"""
    v_map_str_arr_int: ffi.Field[ffi.Map[str, ffi.Array[int]], Mapping[str, Sequence[int]]] = (
        _type_.field("v_map_str_arr_int")
    )
    """map<str,array<int>>"""
    v_variant: ffi.Field[
        str | ffi.Array[int] | ffi.Map[str, int], str | Sequence[int] | Mapping[str, int]
    ] = _type_.field("v_variant")
    """variant<str,array<int>,map<str,int>>"""
    v_opt_arr_variant: ffi.Field[ffi.Array[int | str] | None, Sequence[int | str] | None] = (
        _type_.field("v_opt_arr_variant")
    )
    """optional<array<variant<int,str>>>"""

    @_type_.method("add_int")
    def add_int(self, arg: int, /) -> int:
        """add int method"""
        ffi.native()

    @_type_.method("append_int")
    def append_int(self, arg0: Sequence[int], arg1: int, /) -> ffi.Array[int]:
        """append int to array"""
        ffi.native()

    @staticmethod
    @_type_.method("make_with")
    def make_with(arg0: int, arg1: float, arg2: str, /) -> SchemaAllTypes:
        """Constructor with subset of fields"""
        ffi.native()

    @_type_.method("maybe_concat")
    def maybe_concat(self, arg0: str | None, arg1: str | None, /) -> str | None:
        """optional concat"""
        ffi.native()

    @_type_.method("merge_map")
    def merge_map(
        self, arg0: Mapping[str, Sequence[int]], arg1: Mapping[str, Sequence[int]], /
    ) -> ffi.Map[str, ffi.Array[int]]:
        """merge maps"""
        ffi.native()


# stubgen checksum: 53584030
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/testing.TestCxxAutoInitParent
class TestCxxAutoInitParentObj(ctypes.Structure):
    """Memory layout of ``testing.TestCxxAutoInitParent``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("parent_required", ctypes.c_int64),
        ("parent_default", ctypes.c_int64),
    )


class TestCxxAutoInitParent(ffi.ObjectRef):
    """The native type ``testing.TestCxxAutoInitParent``."""

    _type_ = _tvm_ffi_testing.type("testing.TestCxxAutoInitParent")
    Obj: ClassVar[Any] = TestCxxAutoInitParentObj
    __match_args__ = ("parent_required", "parent_default")

    parent_required: int = _type_.field("parent_required")
    parent_default: int = _type_.field("parent_default")

    @_type_.constructor("automatic")
    def __init__(self, parent_required: int, parent_default: int = 5) -> None: ...


# stubgen checksum: 0e4a12f9
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/testing.TestCxxAutoInitChild
class TestCxxAutoInitChildObj(ctypes.Structure):
    """Memory layout of ``testing.TestCxxAutoInitChild``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("parent_required", ctypes.c_int64),
        ("parent_default", ctypes.c_int64),
        ("child_required", ctypes.c_int64),
        ("child_kw_only", ctypes.c_int64),
    )


@final
class TestCxxAutoInitChild(TestCxxAutoInitParent):
    """The native type ``testing.TestCxxAutoInitChild``."""

    _type_ = _tvm_ffi_testing.type("testing.TestCxxAutoInitChild")
    Obj: ClassVar[Any] = TestCxxAutoInitChildObj
    __match_args__ = ("parent_required", "parent_default", "child_required", "child_kw_only")

    child_required: int = _type_.field("child_required")
    child_kw_only: int = _type_.field("child_kw_only")

    @_type_.constructor("automatic")
    def __init__(
        self,
        parent_required: int,
        child_required: int,
        parent_default: int = 5,
        *,
        child_kw_only: int,
    ) -> None: ...


# stubgen checksum: 2005aa82
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/testing.TestCxxClassHiddenField
class TestCxxClassHiddenFieldObj(ctypes.Structure):
    """The header of ``testing.TestCxxClassHiddenField``.

    The layout is opaque: it has a hidden member before the field v_i32.
    """

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class TestCxxClassHiddenField(ffi.ObjectRef):
    """The native type ``testing.TestCxxClassHiddenField``."""

    _type_ = _tvm_ffi_testing.type("testing.TestCxxClassHiddenField")
    Obj: ClassVar[Any] = TestCxxClassHiddenFieldObj
    __match_args__ = ("v_i64", "v_i32")

    v_i64: int = _type_.field("v_i64")
    v_i32: int = _type_.field("v_i32")

    @_type_.constructor("automatic")
    def __init__(self, v_i64: int, v_i32: int) -> None: ...


# stubgen checksum: 3fb34e25
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/testing.TestEnumVariant
class TestEnumVariantObj(ctypes.Structure):
    """Memory layout of ``testing.TestEnumVariant``."""

    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("_int_index", ctypes.c_int64),
        ("_str_index", ffi.AnyCell),
    )


@final
class TestEnumVariant(ffi.Enum):
    """The native type ``testing.TestEnumVariant``."""

    _type_ = _tvm_ffi_testing.type("testing.TestEnumVariant")
    Obj: ClassVar[Any] = TestEnumVariantObj

    Alpha: ClassVar[TestEnumVariant] = _type_.entry("Alpha")
    Beta: ClassVar[TestEnumVariant] = _type_.entry("Beta")


# stubgen checksum: 857c8e8c
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/testing.absent
@_tvm_ffi_testing.function("testing.absent")
def absent(name: str) -> bool:
    """Call ``testing.absent``."""
    ffi.native()


# stubgen checksum: ebdd7a7e
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/testing.add_one
@_tvm_ffi_testing.function("testing.add_one", lazy=True)
def add_one(number: int) -> int:
    """Call ``testing.add_one``."""
    ffi.native()


# stubgen checksum: 1d25e6d8
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/testing.echo
@_tvm_ffi_testing.function("testing.echo")
def echo(*args: Any) -> Any:
    """Call ``testing.echo``."""
    ffi.native()


# stubgen checksum: e16e8206
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/testing.enum_variant_get
@_tvm_ffi_testing.function("testing.enum_variant_get")
def enum_variant_get(arg: str, /) -> ffi.Enum:
    """Call ``testing.enum_variant_get``."""
    ffi.native()


# stubgen checksum: 25889946
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): function/testing.nop
@_tvm_ffi_testing.function("testing.nop")
def nop(*args: Any) -> Any:
    """Call ``testing.nop``."""
    ffi.native()


# stubgen checksum: d27f2fd2
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): module/tvm_ffi_testing
@_tvm_ffi_testing.export("testing_dll_schema_id_int")
def testing_dll_schema_id_int(arg: int, /) -> int:
    """Call ``testing_dll_schema_id_int``."""
    ffi.native()


@_tvm_ffi_testing.export("testing_dll_test_add_with_docstring")
def testing_dll_test_add_with_docstring(arg0: int, arg1: int, /) -> int:
    """Add two integers and return the sum.

    Parameters
    ----------
    a : int
        First integer
    b : int
        Second integer

    Returns
    -------
    result : int
        Sum of a and b
    """
    ffi.native()


# stubgen checksum: 65f1c1b9
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): __all__
__all__ = [
    "Couple",
    "SchemaAllTypes",
    "SchemaAllTypesObj",
    "TestCxxAutoInitChild",
    "TestCxxAutoInitChildObj",
    "TestCxxAutoInitParent",
    "TestCxxAutoInitParentObj",
    "TestCxxClassHiddenField",
    "TestCxxClassHiddenFieldObj",
    "TestEnumVariant",
    "TestEnumVariantObj",
    "absent",
    "add_one",
    "echo",
    "enum_variant_get",
    "nop",
    "testing_dll_schema_id_int",
    "testing_dll_test_add_with_docstring",
]
# stubgen checksum: d2cd2ecc
# tvm-ffi-stubgen(end)
