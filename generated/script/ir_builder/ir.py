"""Bindings for ``script.ir_builder.ir``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from stubgen import ffi

from ... import _package

if TYPE_CHECKING:
    from ... import ir
    from .. import ir_builder
else:
    ir = ffi.lazy_module("...ir", __package__)
    ir_builder = ffi.lazy_module(".", __package__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: 008fab31
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/script.ir_builder.ir
@_tvm_tirx_compiler.function("script.ir_builder.ir.DeclFunction")
@ffi.checked(not_none="func_signature")
def DeclFunction(func_name: str, func_signature: ir.BaseFunc) -> ir.GlobalVar:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.ir.DefFunction")
@ffi.checked(not_none="base_func")
def DefFunction(arg: str, base_func: ir.BaseFunc, /) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.ir.IRModule")
def IRModule() -> ir_builder.IRModuleFrame:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.ir.IRModuleFrameAbort")
@ffi.checked(not_none="ir_module_frame")
def IRModuleFrameAbort(ir_module_frame: ir_builder.IRModuleFrame, /) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.ir.ModuleAttrs")
def ModuleAttrs(attrs: Mapping[str, Any], allow_overwrite: bool = False) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.ir.ModuleGetAttr")
def ModuleGetAttr(attr_key: str) -> Any:
    ffi.native()


@_tvm_tirx_compiler.function("script.ir_builder.ir.ModuleGlobalInfos")
@ffi.checked(not_none="global_infos[value][]")
def ModuleGlobalInfos(global_infos: Mapping[str, Sequence[ir.GlobalInfo]]) -> None: ...


@_tvm_tirx_compiler.function("script.ir_builder.ir.ModuleSetAttr")
def ModuleSetAttr(
    attr_key: str, attr_value: ffi.ObjectLike | None, allow_overwrite: bool = False
) -> None: ...


# stubgen checksum: 7fe5dccf
# tvm-ffi-stubgen(end)
