"""Bindings for ``target``."""

# tvm-ffi-stubgen(prefix): target
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, Self, final

from stubgen import ffi

from .. import _package

if TYPE_CHECKING:
    from . import build as build
else:
    __getattr__ = ffi.submodules(__name__, "build")

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: 305e855d
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/target.Target
class TargetObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (16 of 88 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class Target(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("target.Target", only_caches=True)
    Obj: ClassVar[Any] = TargetObj
    __match_args__ = ()

    kind: Final[TargetKind] = _type_.field("kind")
    tag: Final[str] = _type_.field("tag")
    keys: Final[ffi.Array[str]] = _type_.field("keys")
    attrs: Final[ffi.Map[str, Any]] = _type_.field("attrs")
    host: Final[ffi.ObjectRef | None] = _type_.field("host")

    @_type_.constructor("function")
    def __init__(self, *args: Any) -> None:
        """What to compile for, given as a name such as `llvm` or as a mapping of options."""

    @_tvm_tirx_compiler.special("target.TargetEnterScope")
    def __enter__(self) -> Self:
        ffi.native()

    @_tvm_tirx_compiler.special("target.TargetExitScope")
    def __exit__(self, *exception: object) -> None: ...


# stubgen checksum: 19dd52ee
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/target.TargetKind
class TargetKindObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (96 of 152 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class TargetKind(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("target.TargetKind")
    Obj: ClassVar[Any] = TargetKindObj
    __match_args__ = ("name", "default_device_type", "default_keys")

    name: Final[str] = _type_.field("name")
    default_device_type: Final[int] = _type_.field("default_device_type")
    default_keys: Final[ffi.Array[str]] = _type_.field("default_keys")

    @_type_.constructor("automatic")
    def __init__(
        self, name: str, default_device_type: ffi.IntLike, default_keys: Sequence[str]
    ) -> None: ...


# stubgen checksum: 339d74aa
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/target
@_tvm_tirx_compiler.function("target.ListTargetKindOptions")
@ffi.checked(not_none="target_kind")
def ListTargetKindOptions(target_kind: TargetKind) -> ffi.Map[str, str]:
    ffi.native()


@_tvm_tirx_compiler.function("target.ListTargetKindOptionsFromName")
def ListTargetKindOptionsFromName(kind_name: str) -> ffi.Map[str, str]:
    ffi.native()


@_tvm_tirx_compiler.function("target.ListTargetKinds")
def ListTargetKinds() -> ffi.Array[str]:
    ffi.native()


@_tvm_tirx_compiler.function("target.TargetAsJSON")
@ffi.checked(not_none="target")
def TargetAsJSON(target: Target) -> str:
    ffi.native()


@_tvm_tirx_compiler.function("target.TargetCurrent")
def TargetCurrent(allow_none: bool = True) -> Target | None:
    ffi.native()


@_tvm_tirx_compiler.function("target.TargetEnterScope")
@ffi.checked(not_none="target")
def TargetEnterScope(target: Target) -> None: ...


@_tvm_tirx_compiler.function("target.TargetExitScope")
@ffi.checked(not_none="target")
def TargetExitScope(target: Target) -> None: ...


@_tvm_tirx_compiler.function("target.TargetExport")
@ffi.checked(not_none="target")
def TargetExport(target: Target) -> ffi.Map[str, Any]:
    ffi.native()


@_tvm_tirx_compiler.function("target.TargetGetDeviceType")
@ffi.checked(not_none="target")
def TargetGetDeviceType(target: Target) -> int:
    ffi.native()


@_tvm_tirx_compiler.function("target.TargetGetFeature")
@ffi.checked(not_none="target")
def TargetGetFeature(target: Target, arg: str, /) -> Any:
    ffi.native()


@_tvm_tirx_compiler.function("target.TargetTagAddTag")
def TargetTagAddTag(name: str, config: Mapping[str, Any], override: bool = False) -> Target:
    ffi.native()


@_tvm_tirx_compiler.function("target.TargetTagListTags")
def TargetTagListTags() -> ffi.Map[str, Target]:
    ffi.native()


@_tvm_tirx_compiler.function("target.WithHost")
@ffi.checked(not_none="target")
def WithHost(target: Target, host: Target | None) -> Target:
    ffi.native()


# stubgen checksum: 7343fed8
# tvm-ffi-stubgen(end)
