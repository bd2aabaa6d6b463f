"""Bindings for ``codegen``."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

from typing import TYPE_CHECKING

from stubgen import ffi

from .. import _package

if TYPE_CHECKING:
    from . import llvm as llvm
    from .. import ir as _ir, target as _target
else:
    __getattr__ = ffi.submodules(__name__, "llvm")
    _ir = ffi.lazy_module("..ir", __package__)
    _target = ffi.lazy_module("..target", __package__)

_tvm_tirx_compiler_with_plugins = (
    _package.library("tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler")
    .with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
    .with_plugin("tvm_ffi_orcjit:tvm_ffi_orcjit", optional=True)
)
_tvm_tirx_llvm_backend_native = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler", "tvm_tirx:tvm_tirx_llvm_backend_native"
)
# isort: on
# stubgen checksum: 49baaa0f
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/codegen
@_tvm_tirx_compiler_with_plugins.function("codegen.Build")
@ffi.checked(not_none="mod target")
def Build(mod: _ir.IRModule, target: _target.Target) -> ffi.Module:
    """Generate code for a module that is already lowered. `compiler.compile_module` does both."""
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.LLVMModuleCreate")
def LLVMModuleCreate(arg0: str, arg1: str, /) -> ffi.Module:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.codegen_blob")
def codegen_blob(arg0: str, arg1: bool, arg2: str, arg3: str, /) -> ffi.Module:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.llvm_cpu_has_feature")
def llvm_cpu_has_feature(feature: str, target: _target.Target | None) -> bool:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.llvm_get_cpu_archlist")
def llvm_get_cpu_archlist(target: _target.Target | None) -> ffi.Array[str]:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.llvm_get_cpu_features")
def llvm_get_cpu_features(target: _target.Target | None, /) -> ffi.Map[str, str]:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.llvm_get_intrinsic_name")
def llvm_get_intrinsic_name(intrin_id: ffi.IntLike) -> str:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.llvm_get_system_cpu")
def llvm_get_system_cpu() -> str:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.llvm_get_system_triple")
def llvm_get_system_triple() -> str:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.llvm_get_system_x86_vendor")
def llvm_get_system_x86_vendor() -> str:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.llvm_get_targets")
def llvm_get_targets() -> ffi.Array[str]:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.llvm_get_vector_width")
def llvm_get_vector_width(target: _target.Target | None) -> int:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.llvm_is_valid_cpu")
def llvm_is_valid_cpu(cpu: str, triple: str) -> bool:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.llvm_lookup_intrinsic_id")
def llvm_lookup_intrinsic_id(name: str) -> int:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.llvm_target_enabled")
def llvm_target_enabled(arg: str, /) -> bool:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.llvm_version_major")
def llvm_version_major() -> int:
    ffi.native()


@_tvm_tirx_llvm_backend_native.function("codegen.target_has_feature")
def target_has_feature(feature: str, target: _target.Target | None) -> bool:
    ffi.native()


# stubgen checksum: b26fe928
# tvm-ffi-stubgen(end)
