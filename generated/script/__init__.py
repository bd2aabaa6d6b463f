"""Bindings for ``script``."""

# tvm-ffi-stubgen(prefix): script
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, final

from stubgen import ffi

from .. import _package

if TYPE_CHECKING:
    from . import ir_builder as ir_builder
    from . import printer as printer
else:
    __getattr__ = ffi.submodules(__name__, "ir_builder", "printer")

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: 2edab00a
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.PrinterConfig
class PrinterConfigObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("binding_names", ctypes.c_void_p),
        ("show_meta", ctypes.c_bool),
        ("verbose_expr", ctypes.c_bool),
        ("indent_spaces", ctypes.c_int32),
        ("print_line_numbers", ctypes.c_bool),
        ("num_context_lines", ctypes.c_int32),
        ("render_invisible_path_info", ctypes.c_bool),
        ("path_to_underline", ctypes.c_void_p),
        ("path_to_annotate", ctypes.c_void_p),
        ("obj_to_underline", ctypes.c_void_p),
        ("obj_to_annotate", ctypes.c_void_p),
        ("extra_config", ctypes.c_void_p),
    )


@final
class PrinterConfig(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("script.PrinterConfig")
    Obj: ClassVar[Any] = PrinterConfigObj
    __match_args__ = (
        "binding_names",
        "show_meta",
        "verbose_expr",
        "indent_spaces",
        "print_line_numbers",
        "num_context_lines",
        "render_invisible_path_info",
        "path_to_underline",
        "path_to_annotate",
        "obj_to_underline",
        "obj_to_annotate",
        "extra_config",
    )

    binding_names: Final[ffi.Array[str]] = _type_.field("binding_names")
    show_meta: Final[bool] = _type_.field("show_meta")
    verbose_expr: Final[bool] = _type_.field("verbose_expr")
    indent_spaces: Final[int] = _type_.field("indent_spaces")
    print_line_numbers: Final[bool] = _type_.field("print_line_numbers")
    num_context_lines: Final[int] = _type_.field("num_context_lines")
    render_invisible_path_info: Final[bool] = _type_.field("render_invisible_path_info")
    path_to_underline: Final[ffi.Array[ffi.AccessPath]] = _type_.field("path_to_underline")
    path_to_annotate: Final[ffi.Map[ffi.AccessPath, str]] = _type_.field("path_to_annotate")
    obj_to_underline: Final[ffi.Array[ffi.ObjectRef]] = _type_.field("obj_to_underline")
    obj_to_annotate: Final[ffi.Map[ffi.ObjectRef, str]] = _type_.field("obj_to_annotate")
    extra_config: Final[ffi.Map[str, Any]] = _type_.field("extra_config")

    @_type_.constructor("automatic")
    @ffi.checked(
        not_none="path_to_underline[] path_to_annotate[key] obj_to_underline[] obj_to_annotate[key]"
    )
    def __init__(
        self,
        binding_names: Sequence[str],
        show_meta: bool,
        verbose_expr: bool,
        indent_spaces: ffi.IntLike,
        print_line_numbers: bool,
        num_context_lines: ffi.IntLike,
        render_invisible_path_info: bool,
        path_to_underline: Sequence[ffi.AccessPath],
        path_to_annotate: Mapping[ffi.AccessPath, str],
        obj_to_underline: Sequence[ffi.ObjectLike],
        obj_to_annotate: Mapping[Any, str],
        extra_config: Mapping[str, Any],
    ) -> None: ...


# stubgen checksum: efc7b3ac
# tvm-ffi-stubgen(end)
